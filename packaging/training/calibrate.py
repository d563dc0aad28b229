"""Calibrate the encoders and the evidence on speakers that they never heard, and write the results to resources/models.

usage: python packaging/training/calibrate.py SPEECH WORK_FOLDER CAMPPLUS.onnx

The shipped encoder has heard everybody, so WORK_FOLDER/encoder.onnx, trained without the held-out speakers, stands in
for it. Run this after any change to the built-in encoder, the voice detector, or what `Evidence` weighs.
"""

import copy
import sys
from collections import Counter, defaultdict
from dataclasses import asdict, replace
from functools import partial
from itertools import chain, groupby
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
from weights import Trial

import resources
from engine.dsp import capture, voice
from engine.dsp.spectrum import kaldi_filterbank
from engine.dsp.surroundings import everywhere
from engine.methods import evidence
from engine.methods.decision import Decision
from engine.methods.encoder import kinship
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
GROUP_SIZES = (1, 2, 3, 5, 10, 20, 45)
STRANGER_CODEBOOKS = 36
CAPTURE_REPEATS = 4  # few groups hold just one of those who share a capture, and they are the ones at risk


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


def _of_group(details: Arrays, group: np.ndarray) -> Arrays:
    """An encoder's details, had only these been enrolled."""
    own = {key: details[key][group] for key in ("cosines", "speakers", "shared_colour", "shared_hum")}
    return details | own | {"kinship": kinship(details["voices"][group, 0])}


def _columns(name: str, details: Arrays, group: np.ndarray) -> evidence.Columns:
    if name == "nfvq":
        return evidence.codebook_columns(
            details["distortions"][group], details["training_distortions"][group], details["strangers"]
        )
    return evidence.encoder_columns(_of_group(details, group))


def trials(clips: list[Heard], branches: list[str]) -> list[Trial]:
    """Each clip against a random group that holds its speaker, and against one that does not."""
    random = np.random.default_rng(0)
    clips = [clip for clip in clips if set(branches) <= set(clip.details)]
    clips += [clip for clip in clips if clip.situation[0] in scenes.CAPTURES] * (CAPTURE_REPEATS - 1)
    counts = Counter(clip.situation for clip in clips)
    made = []
    for clip in clips:
        others = np.delete(np.arange(clip.cast_size), clip.speaker)
        for truth in (0, None):
            group = random.choice(others, min(random.choice(GROUP_SIZES), len(others)), replace=False)
            if truth is not None:
                group[truth] = clip.speaker
            cues, conditions = evidence.tables([_columns(name, clip.details[name], group) for name in branches])
            weight = scenes.SITUATIONS[clip.situation] / counts[clip.situation]
            heard = _of_group(clip.details[branches[0]], group)
            caution, shortness = evidence.caution(heard), evidence.shortness(heard)
            made.append(Trial(cues, conditions, caution, truth, weight, clip.situation, shortness))
    return made


def report(fitted: Arrays, tried: list[Trial]) -> None:
    outcomes = defaultdict(list)
    for trial in tried:
        scores = trial.evidence(fitted)
        named = Decision().decide([str(i) for i in range(len(scores))], scores, scores).name
        situation = tuple(way.rstrip(" 0123456789") for way in trial.situation)  # all captures as one, and classrooms
        if trial.truth is None:
            outcomes[situation, "strangers named"].append(named is not None)
        else:
            outcomes[situation, "not named"].append(named != str(trial.truth))
            outcomes[situation, "misnamed"].append(named not in (None, str(trial.truth)))
    for situation in sorted({situation for situation, _ in outcomes}):
        figures = [
            f"{k} {100 * np.mean(outcomes[situation, k]):4.1f}" for k in ("not named", "misnamed", "strangers named")
        ]
        print(f"  {' > '.join(situation):24}", "  ".join(figures), flush=True)


def _pairs(embeddings: np.ndarray, speakers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The cosines of every two that are of one speaker, and of every two that are not."""
    first, second = np.triu_indices(len(speakers), 1)
    cosines, same = (embeddings @ embeddings.T)[first, second], speakers[first] == speakers[second]
    return cosines[same], cosines[~same]


def with_thresholds(learned: Space, kind: str, clips: list[Heard]) -> Space:
    """Adds the line for two clips in one room, and the cosine that two people's enrolments almost never reach."""
    clips = [clip for clip in clips if kind in clip.details]
    in_class = [clip for clip in clips if clip.situation == ("classroom", "classroom")]
    pairs = []
    for _, of_scene in groupby(in_class, lambda clip: clip.scene):
        heard = [(clip.details[kind]["embedding"], clip.speaker) for clip in of_scene]
        pairs.append(_pairs(*map(np.array, zip(*heard, strict=True))))
    own, others = map(np.concatenate, zip(*pairs, strict=True))
    slope = (own.mean() - others.mean()) / ((own.var() + others.var()) / 2)
    line = np.array([slope, -slope * (own.mean() + others.mean()) / 2])
    casts = {(clip.scene, clip.situation[0]): clip.details[kind]["voices"][:, 0] for clip in clips}
    closest = [_pairs(voices, np.arange(len(voices)))[1] for voices in casts.values()]
    same_voice = np.quantile(np.concatenate(closest), 0.9995)
    print(f"{kind}: line {line.round(1)}, one voice above {same_voice:.2f}")
    return replace(learned, line=line, same_voice=np.array(same_voice))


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
        report(fitted, tried)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
