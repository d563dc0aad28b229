"""Puts a scene's clips to every branch of `default`, and keeps what the evidence is made from."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import scenes

from engine.methods import evidence
from engine.methods.encoder import Encoder
from engine.methods.mel import LogMel
from engine.methods.network import Network
from engine.methods.selectors import EveryFrame
from engine.recognizer import LEAST_SPEECH_S, prepare
from engine.training import TrainedBranch, hear, recording_of, train_branch
from engine.types import Arrays, Branch, Speech


@dataclass(frozen=True)
class Heard:
    """One clip against all of its scene's speakers."""

    scene: int
    situation: tuple[str, str]
    speaker: int
    cast_size: int
    details: dict[str, Arrays]  # by branch


def _details(trained: TrainedBranch, speech: Speech, codebooks: np.ndarray | None) -> Arrays:
    match = trained.branch.model.score(trained.learned, speech)
    if isinstance(trained.branch.model, Encoder):
        return match.details | {"voices": trained.learned["voices"]}
    strangers = evidence.stranger_distortions(speech.vectors, codebooks)
    return match.details | {"distortions": -match.scores, "strangers": strangers}


def hear_scene(scene: scenes.Scene, networks: list[Network], codebooks: np.ndarray | None = None) -> Iterator[Heard]:
    """NFVQ is left out unless there are strangers' `codebooks`."""
    branches = {network.kind: Branch(EveryFrame(), LogMel(), Encoder(network=network)) for network in networks}
    if codebooks is not None:
        branches["nfvq"] = evidence.CODEBOOK_BRANCH
    trained, cache = {}, {}
    for way, enrolments in scene.enrolments.items():
        voices = {str(i): [recording_of(prepare(samples).samples)] for i, samples in enumerate(enrolments)}
        trained[way] = {name: train_branch(branch, voices, cache) for name, branch in branches.items()}
    for heard, clips in scene.clips.items():
        for speaker, samples in clips:
            if (utterance := prepare(samples)).speech_s < LEAST_SPEECH_S:
                continue
            speeches = {name: hear(branch, (), utterance.levelled) for name, branch in branches.items()}
            for way in (way for way in trained if (way, heard) in scenes.SITUATIONS):
                details = {name: _details(each, speeches[name], codebooks) for name, each in trained[way].items()}
                yield Heard(scene.number, (way, heard), speaker, len(scene.enrolments[way]), details)
