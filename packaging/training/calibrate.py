"""Calibrate the encoders and the evidence on speakers that they never heard, and write the results to resources/models.

usage: python packaging/training/calibrate.py SPEECH WORK_FOLDER CAMPPLUS.onnx

The shipped encoder has heard everybody, so WORK_FOLDER/encoder.onnx, trained without the held-out speakers, stands in
for it. Run this after any change to the built-in encoder, the voice detector, or what `Evidence` weighs.
"""

import copy
import sys
from dataclasses import asdict
from functools import partial
from itertools import chain
from pathlib import Path

import augment
import corpus
import numpy as np
import scenes
import space
import torch
import weights
from hearing import Heard, hear_scene
from network import DEEP_SIZE, EMBEDDING_SIZE
from thresholds import with_thresholds
from trials import report, shortfall_of_the_average, trials

import resources
from engine.dsp import capture, voice
from engine.dsp.spectrum import kaldi_filterbank
from engine.dsp.surroundings import everywhere
from engine.methods import evidence
from engine.methods.network import Network, Space
from engine.pretrained import probe
from engine.threads import in_threads
from engine.training import hear
from engine.types import RATE, Arrays, no_progress

SCENES = 8
SCENES_WITH_CAMPPLUS = 4  # it is ten times as slow
WIDE_SCENES = 8
PARTS = {
    "built-in": [space.Part(DEEP_SIZE, 160, 1.0), space.Part(EMBEDDING_SIZE - DEEP_SIZE, 560, 0.1)],
    "campplus": [space.Part(192, 160, 2.0)],
}
CROP_SPEEDS = {"built-in": (1, 0.92, 1.08), "campplus": (1,)}  # the larger embedding needs more crops
STRANGER_CODEBOOKS = 36


def usual_colours(speech: corpus.Corpus) -> Arrays:
    random = np.random.default_rng(0)
    clips = (augment.piece(takes[0], 3 * RATE, random) for takes in speech.training.values() for _ in range(4))
    colours = np.array([capture.colour(kaldi_filterbank(voice.levelled(clip))) for clip in clips])
    precision = []
    for shape in colours.transpose(1, 2, 0):
        variances, directions = np.linalg.eigh(np.cov(shape))
        precision.append(directions / (variances + 0.1 * np.median(variances)) @ directions.T)
    return {"mean": colours.mean(axis=0), "precision": np.array(precision, np.float32)}


def stranger_codebooks(speech: corpus.Corpus) -> np.ndarray:
    branch = evidence.CODEBOOK_BRANCH
    voices = [takes[0][: 10 * RATE] for takes in speech.training.values() if len(takes[0]) >= 10 * RATE]
    chosen = voices[:: len(voices) // STRANGER_CODEBOOKS][:STRANGER_CODEBOOKS]
    places = [everywhere(samples, number)[(0, 1, 3, 0, 2, 3)[number % 6]] for number, samples in enumerate(chosen)]
    voiceprints = [branch.model.enrol([hear(branch, (), voice.levelled(samples))]) for samples in places]
    return branch.model.combine(voiceprints, no_progress)["codebooks"]


def hear_held_out(
    speech: corpus.Corpus, around: augment.Surroundings, networks: list[Network], codebooks: np.ndarray, number: int
) -> list[Heard]:
    scene = scenes.scene(speech.calibrating, speech.rooms[number % len(speech.rooms)], around, number)
    return list(hear_scene(scene, networks if number < SCENES_WITH_CAMPPLUS else networks[:1], codebooks))


def hear_wide(
    speech: corpus.Corpus, around: augment.Surroundings, campplus: Network, crops: np.ndarray, share: int
) -> list[Heard]:
    """CAM++ never heard the training speakers either, so a share of them is a cast too, in a space made of the rest."""
    sittings = list(speech.training.values())
    returning = [i for i, takes in enumerate(sittings) if len(takes) > 1]
    others = [i for i, takes in enumerate(sittings) if len(takes) == 1 and len(takes[0]) >= 10 * RATE]
    cast = [*returning, *np.random.default_rng(5).permutation(others)[share::WIDE_SCENES]]
    network = copy.copy(campplus)
    network.space = space.learn_space(np.delete(crops, cast, axis=1), PARTS["campplus"])
    number = SCENES + share
    scene = scenes.scene([sittings[i] for i in cast], speech.rooms[number % len(speech.rooms)], around, number)
    return list(hear_scene(scene.without(scenes.CAPTURES + scenes.CLASSROOMS[1:]), [network]))


def crops_of(network: Network, speech: corpus.Corpus, around: augment.Surroundings) -> np.ndarray:
    return np.array([space.crop_embeddings(network, speech, around, speed) for speed in CROP_SPEEDS[network.kind]])


def save(kind: str, learned: Space) -> None:
    arrays = asdict(learned) | {name: getattr(learned, name).astype(np.float16) for name in ("cohort", "nuisance")}
    np.savez_compressed(resources.MODELS / f"{kind}-space.npz", **arrays)


def main(speech_folder: Path, work: Path, campplus_file: Path) -> None:
    torch.set_num_threads(1)
    speech = corpus.load(speech_folder)
    around = augment.Surroundings(speech, np.random.default_rng(3), 200)
    stand_in = space.Remembering(work / "encoder.onnx", "built-in", work)
    campplus = space.Remembering(campplus_file, "campplus", work)
    stand_in.space = space.learn_space(crops_of(stand_in, speech, around), PARTS["built-in"])
    campplus_crops = crops_of(campplus, speech, around)
    campplus.space = space.learn_space(campplus_crops, PARTS["campplus"])
    np.save(resources.MODELS / "campplus-probe.npy", campplus.embed(probe()))
    np.savez(resources.MODELS / "colours.npz", **usual_colours(speech))
    codebooks = stranger_codebooks(speech)
    np.savez(resources.MODELS / "stranger-codebooks.npz", codebooks=codebooks)

    held_out = in_threads(partial(hear_held_out, speech, around, [stand_in, campplus], codebooks), range(SCENES))
    clips = list(chain(*held_out))
    save("campplus", with_thresholds(campplus.space, "campplus", clips))
    shipped = space.Remembering(resources.MODELS / "encoder.onnx", "built-in", work)
    of_everybody = space.learn_space(crops_of(shipped, speech.with_nobody_held_out(), around), PARTS["built-in"])
    save("built-in", with_thresholds(of_everybody, "built-in", clips))

    clips += chain(*in_threads(partial(hear_wide, speech, around, campplus, campplus_crops), range(WIDE_SCENES)))
    for name in evidence.CALIBRATED:
        print(name)
        tried = trials(clips, name.split("+"))
        fitted = weights.held_to_the_limit(weights.fit(tried), tried)
        np.savez(resources.MODELS / f"evidence-{name}.npz", **fitted)
        report(tried, [trial.evidence(fitted) for trial in tried])
    np.savez(resources.MODELS / "evidence-averaged.npz", shortfall=shortfall_of_the_average(clips))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
