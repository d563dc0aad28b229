"""Calibrate the encoders and the evidence on held-out speakers, and write the results to resources/models.

usage: python packaging/training/calibrate.py SPEECH WORK_FOLDER CAMPPLUS.onnx

Run it after any change to the built-in encoder, the voice detector, or what `Evidence` weighs.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from itertools import groupby
from pathlib import Path

import augment
import corpus
import numpy as np
import scenes
import space
import torch
import weights
from network import DEEP_SIZE, EMBEDDING_SIZE
from weights import Trial

import resources
from engine.dsp import capture, voice
from engine.dsp.spectrum import kaldi_filterbank
from engine.dsp.surroundings import everywhere
from engine.methods import evidence
from engine.methods.decision import Decision
from engine.methods.encoder import Encoder, kinship
from engine.methods.mel import LogMel
from engine.methods.network import Network, Space
from engine.methods.selectors import EveryFrame
from engine.pretrained import probe
from engine.recognizer import LEAST_SPEECH_S, prepare
from engine.training import hear, recording_of, train_branch
from engine.types import RATE, Arrays, Branch, no_progress

SCENES = 8
SCENES_WITH_CAMPPLUS = 4  # it is ten times as slow
PARTS = {
    "built-in": [space.Part(DEEP_SIZE, 160, 1.0), space.Part(EMBEDDING_SIZE - DEEP_SIZE, 560, 0.1)],
    "campplus": [space.Part(192, 160, 2.0)],
}
CROP_SPEEDS = {"built-in": (1, 0.92, 1.08), "campplus": (1,)}  # the larger embedding needs more crops
GROUP_SIZES = (1, 2, 3, 5, 10, 20, 45)
STRANGER_CODEBOOKS = 36
CAPTURE_REPEATS = 4  # few groups hold just one of those who share a capture, and they are the ones at risk


@dataclass(frozen=True)
class Heard:
    """One clip against all the held-out speakers."""

    scene: int
    situation: tuple[str, str]
    speaker: int
    details: dict[str, Arrays]  # by branch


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


def hear_scene(
    scene: scenes.Scene, networks: list[Network], codebooks: np.ndarray, closest: dict[str, list[np.ndarray]]
) -> Iterator[Heard]:
    """Also adds the cosines between different people's enrolments to `closest`."""
    branches = {network.kind: Branch(EveryFrame(), LogMel(), Encoder(network=network)) for network in networks}
    branches["nfvq"] = evidence.CODEBOOK_BRANCH
    trained, cache = {}, {}
    for way, enrolments in scene.enrolments.items():
        voices = {str(i): [recording_of(prepare(samples).samples)] for i, samples in enumerate(enrolments)}
        trained[way] = {name: train_branch(branch, voices, cache) for name, branch in branches.items()}
        for network in networks:
            overall = trained[way][network.kind].learned["voices"][:, 0]
            closest[network.kind].append(_pairs(overall, np.arange(len(overall)))[1])
    for heard, clips in scene.clips.items():
        for speaker, samples in clips:
            if (utterance := prepare(samples)).speech_s < LEAST_SPEECH_S:
                continue
            speeches = {name: hear(branch, (), utterance.levelled) for name, branch in branches.items()}
            strangers = evidence.stranger_distortions(speeches["nfvq"].vectors, codebooks)
            for way in (way for way in trained if (way, heard) in scenes.SITUATIONS):
                matches = {name: t.branch.model.score(t.learned, speeches[name]) for name, t in trained[way].items()}
                details = {name: match.details for name, match in matches.items()}
                for network in networks:
                    details[network.kind]["voices"] = trained[way][network.kind].learned["voices"]
                details["nfvq"] = details["nfvq"] | {"distortions": -matches["nfvq"].scores, "strangers": strangers}
                yield Heard(scene.number, (way, heard), speaker, details)


def _columns(name: str, details: Arrays, group: np.ndarray) -> evidence.Columns:
    if name == "nfvq":
        return evidence.codebook_columns(
            details["distortions"][group], details["training_distortions"][group], details["strangers"]
        )
    of_group = {key: details[key][group] for key in ("cosines", "speakers", "shared_colour")}
    return evidence.encoder_columns(details | of_group | {"kinship": kinship(details["voices"][group, 0])})


def trials(clips: list[Heard], branches: list[str]) -> list[Trial]:
    """Each clip against a random group that holds its speaker, and against one that does not."""
    random = np.random.default_rng(0)
    clips = [clip for clip in clips if set(branches) <= set(clip.details)]
    clips += [clip for clip in clips if clip.situation[0] in scenes.CAPTURES] * (CAPTURE_REPEATS - 1)
    counts = defaultdict(int)
    for clip in clips:
        counts[clip.situation] += 1
    made = []
    for clip in clips:
        others = np.delete(np.arange(len(clip.details["nfvq"]["distortions"])), clip.speaker)
        for truth in (0, None):
            group = random.choice(others, random.choice(GROUP_SIZES), replace=False)
            if truth is not None:
                group[truth] = clip.speaker
            cues, conditions = evidence.tables([_columns(name, clip.details[name], group) for name in branches])
            weight = scenes.SITUATIONS[clip.situation] / counts[clip.situation]
            made.append(Trial(cues, conditions, truth, weight, clip.situation, clip.speaker))
    return made


def report(fitted: Arrays, tried: list[Trial]) -> None:
    outcomes = defaultdict(list)
    for trial in tried:
        scores = evidence.weighed(fitted, trial.cues, trial.conditions)
        named = Decision().decide([str(i) for i in range(len(scores))], scores, scores).name
        situation = ("capture", "capture") if trial.situation[0] in scenes.CAPTURES else trial.situation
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


def with_thresholds(network: Network, clips: list[Heard], closest: list[np.ndarray]) -> Space:
    """Adds the line for two clips in one room, and the cosine that two people's enrolments almost never reach."""
    in_class = [clip for clip in clips if clip.situation == ("classroom", "classroom") and network.kind in clip.details]
    pairs = []
    for _, of_scene in groupby(in_class, lambda clip: clip.scene):
        heard = [(clip.details[network.kind]["embedding"], clip.speaker) for clip in of_scene]
        pairs.append(_pairs(*map(np.array, zip(*heard, strict=True))))
    own, others = map(np.concatenate, zip(*pairs, strict=True))
    slope = (own.mean() - others.mean()) / ((own.var() + others.var()) / 2)
    line = np.array([slope, -slope * (own.mean() + others.mean()) / 2])
    same_voice = np.quantile(np.concatenate(closest), 0.9995)
    print(f"{network.kind}: line {line.round(1)}, one voice above {same_voice:.2f}")
    return replace(network.space, line=line, same_voice=np.array(same_voice))


def main(speech_folder: Path, work: Path, campplus: Path) -> None:
    torch.set_num_threads(1)
    work.mkdir(parents=True, exist_ok=True)
    speech = corpus.load(speech_folder)
    around = augment.Surroundings(speech, np.random.default_rng(3), 200)
    networks = [
        space.Remembering(resources.MODELS / "encoder.onnx", "built-in", work),
        space.Remembering(campplus, "campplus", work),
    ]
    for network in networks:
        crops = [space.crop_embeddings(network, speech, around, speed) for speed in CROP_SPEEDS[network.kind]]
        network.space = space.learn_space(speech, np.concatenate(crops), PARTS[network.kind])
    np.save(resources.MODELS / "campplus-probe.npy", networks[1].embed(probe()))
    np.savez(resources.MODELS / "colours.npz", **usual_colours(speech))
    codebooks = stranger_codebooks(speech)
    np.savez(resources.MODELS / "stranger-codebooks.npz", codebooks=codebooks)
    clips: list[Heard] = []
    closest: dict[str, list[np.ndarray]] = defaultdict(list)
    for number in range(SCENES):
        in_use = networks if number < SCENES_WITH_CAMPPLUS else networks[:1]
        clips += hear_scene(scenes.scene(speech, around, number), in_use, codebooks, closest)
    for network in networks:
        learned = asdict(with_thresholds(network, clips, closest[network.kind]))
        learned |= {name: learned[name].astype(np.float16) for name in ("cohort", "nuisance")}
        np.savez_compressed(resources.MODELS / f"{network.kind}-space.npz", **learned)
    for name in evidence.CALIBRATED:
        print(name)
        tried = trials(clips, name.split("+"))
        fitted = weights.held_to_the_limit(weights.fit(tried), tried)
        np.savez(resources.MODELS / f"evidence-{name}.npz", **fitted)
        report(fitted, tried)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
