"""How alike two embeddings must be to be taken for one voice: of two clips, and of two enrolments."""

from dataclasses import replace
from itertools import groupby

import numpy as np
from hearing import Heard
from scipy import optimize, special

from engine.methods.encoder import pair_conditions
from engine.methods.network import Space
from engine.types import Arrays

# The share of pairs of different people that may pass as one voice: of two enrolled, and in a crowd.
ALIKE_OF_TWO, ALIKE_IN_A_CROWD, CROWD = 0.005, 0.0002, 100
SMOOTHING = 0.003

Casts = dict[tuple[int, str], Arrays]  # the enrolled, by scene and way of enrolling


def _line(clips: list[Heard], kind: str) -> np.ndarray:
    """From a cosine to a log likelihood ratio, for two clips in one room."""
    in_class = [clip for clip in clips if clip.situation == ("classroom", "classroom")]
    pairs = []
    for _, of_scene in groupby(in_class, lambda clip: clip.scene):
        heard = [(clip.details[kind]["embedding"], clip.speaker) for clip in of_scene]
        embeddings, speakers = map(np.array, zip(*heard, strict=True))
        first, second = np.triu_indices(len(speakers), 1)
        cosines, same = (embeddings @ embeddings.T)[first, second], speakers[first] == speakers[second]
        pairs.append((cosines[same], cosines[~same]))
    own, others = map(np.concatenate, zip(*pairs, strict=True))
    slope = (own.mean() - others.mean()) / ((own.var() + others.var()) / 2)
    return np.array([slope, -slope * (own.mean() + others.mean()) / 2])


def _enrolled_pairs(cast: Arrays) -> tuple[np.ndarray, np.ndarray]:
    voices, traits = cast["voices"][:, 0], cast["speakers"]
    first, second = np.triu_indices(len(voices), 1)
    # The crowd is weighed afterwards.
    return (voices @ voices.T)[first, second], pair_conditions(traits[first], traits[second], 1)[:, 1:]


def _seldom_reached(casts: Casts) -> np.ndarray:
    """By quantile regression on pairs of different people."""
    cosines, conditions = map(np.concatenate, zip(*map(_enrolled_pairs, casts.values()), strict=True))

    def loss(weights: np.ndarray) -> float:
        above = cosines - conditions @ weights
        return float(np.mean(SMOOTHING * special.softplus(above / SMOOTHING) / ALIKE_OF_TWO - above))

    weights = optimize.minimize(loss, 0.5 * np.eye(conditions.shape[1])[0]).x
    for_a_crowd = np.quantile(cosines - conditions @ weights, 1 - ALIKE_IN_A_CROWD) / np.log(CROWD - 1)
    return np.append(for_a_crowd, weights)


def _same_voice(casts: Casts) -> np.ndarray:
    """What most people reach with themselves in another room. Any higher, and a class could enrol somebody twice."""
    own = [
        (cast["voices"][:, 0] * casts[scene, "long"]["voices"][:, 0]).sum(axis=1)
        for (scene, way), cast in casts.items()
        if way == "classroom"
    ]
    return np.array(np.quantile(own, 0.25))


def with_thresholds(learned: Space, kind: str, clips: list[Heard]) -> Space:
    clips = [clip for clip in clips if kind in clip.details]
    casts = {(clip.scene, clip.situation[0]): clip.details[kind] for clip in clips}
    line, same_voice, seldom_reached = _line(clips, kind), _same_voice(casts), _seldom_reached(casts)
    print(f"{kind}: line {line.round(1)}, one voice above {same_voice:.2f} or {seldom_reached.round(3)}")
    return replace(learned, line=line, same_voice=same_voice, seldom_reached=seldom_reached)
