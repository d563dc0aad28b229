"""How alike two embeddings must be to be taken for one voice: of two clips, and of two enrolments."""

from dataclasses import replace
from itertools import groupby

import numpy as np
from hearing import Heard
from scipy import optimize, special

from engine.methods.encoder import pair_conditions
from engine.methods.network import Space
from engine.types import Arrays

# The share of pairs of different people that may pass as one voice.
ALIKE_OVERALL, ALIKE_OF_TWO, ALIKE_IN_A_CROWD = 0.0005, 0.005, 0.0002
CROWD = 100
SMOOTHING = 0.003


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


def _seldom_reached(cosines: np.ndarray, conditions: np.ndarray) -> np.ndarray:
    """By quantile regression on pairs of different people."""

    def loss(weights: np.ndarray) -> float:
        above = cosines - conditions @ weights
        return float(np.mean(SMOOTHING * special.softplus(above / SMOOTHING) / ALIKE_OF_TWO - above))

    weights = optimize.minimize(loss, 0.5 * np.eye(conditions.shape[1])[0]).x
    for_a_crowd = np.quantile(cosines - conditions @ weights, 1 - ALIKE_IN_A_CROWD) / np.log(CROWD - 1)
    return np.append(for_a_crowd, weights)


def with_thresholds(learned: Space, kind: str, clips: list[Heard]) -> Space:
    clips = [clip for clip in clips if kind in clip.details]
    casts = {(clip.scene, clip.situation[0]): clip.details[kind] for clip in clips}
    cosines, conditions = map(np.concatenate, zip(*map(_enrolled_pairs, casts.values()), strict=True))
    line, seldom_reached = _line(clips, kind), _seldom_reached(cosines, conditions)
    # In a class that shares a room, `seldom_reached` alone would lie above most people's likeness to themselves.
    same_voice = np.array(np.quantile(cosines, 1 - ALIKE_OVERALL))
    print(f"{kind}: line {line.round(1)}, one voice above {same_voice:.2f} or {seldom_reached.round(3)}")
    return replace(learned, line=line, same_voice=same_voice, seldom_reached=seldom_reached)
