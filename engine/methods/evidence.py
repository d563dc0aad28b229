"""Calibrated fusion: how much likelier each enrolled speaker is than a stranger, as a log likelihood ratio.

The branches give *cues*, each higher for the right speaker. The evidence is their weighted sum, and the weights
follow the *conditions*: the lengths of clip and enrolment, noise, channel, and how well everybody else matches.
There are two such sums, and either is enough: the same sitting, where every branch matches, or another day or
channel, where only some do. So NFVQ can speak for a name without its mismatch counting much against one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

import resources
from engine.methods.codebook import nearest_squared_distances
from engine.methods.encoder import Encoder
from engine.methods.fuzzy_vq import Nfvq
from engine.methods.mel import Mfcc
from engine.methods.selectors import Teo
from engine.types import Arrays, Branch, Opinion, Speech

# Any other settings give other distortions, which the calibration knows nothing of, so they are not weighed.
CODEBOOK_BRANCH = Branch(
    Teo(speech_ratio=0.0005, noise_ratio=1.2), Mfcc(filters=32, lifter=0.4), Nfvq(capped=False, iterations=15)
)
CALIBRATED = ("built-in", "campplus", "built-in+nfvq", "built-in+campplus+nfvq")
# Calibration heard few other days, and trusts the weaker branches too far on them. CAM++ drifts least.
AVERAGED = ("built-in+campplus+nfvq", "campplus")

# How much of an oddity is shared, and the caution that holds held-out strangers who share it to about 2%.
ODD_COLOUR = (0.08, 0.2, 0.45, 0.8), (0, 0.6, 2.5, 3.8)
BROAD_COLOUR = (0.35, 0.55, 1.0), (0, 0.4, 1.4)
HUM = (0.1, 0.15, 0.35), (0, 1.6, 2.8)
MOST_CAUTION = 4.0
SHORT_S = 2.0  # on shorter clips, calibrated evidence would name more than 2% of strangers
ROUGH_CAUTION = 1.6  # for a network that was calibrated on the spot, on synthetic voices alone

Ramp = tuple[tuple[float, ...], tuple[float, ...]]
Columns = tuple[list[np.ndarray], list[np.ndarray]]  # cues and conditions, each one value or one for each speaker


@cache
def _shipped(name: str) -> Arrays:
    with np.load(resources.MODELS / f"{name}.npz", allow_pickle=False) as saved:
        return {key: values.astype(np.float32) for key, values in saved.items()}


def _of_the_others(values: np.ndarray) -> np.ndarray:
    """For each speaker, the mean over the rest, shrunk towards 0 while they are few."""
    return (values.sum() - values) / (len(values) + 0.5)


def _best_of_the_others(values: np.ndarray, least: float) -> np.ndarray:
    second, first = np.sort(np.append(values, [least, least]))[-2:]
    return np.where(values >= first, float(second), float(first))


class _Shared(NamedTuple):
    """What each enrolment's capture has in common with the clip's, which makes anybody sound alike."""

    noisy: np.ndarray
    narrow: np.ndarray
    steady: np.ndarray
    broad_colour_of_loud: np.ndarray
    broad_colour_of_all: np.ndarray
    odd_colour_of_loud: np.ndarray
    odd_colour_of_all: np.ndarray


def _shared(details: Arrays) -> _Shared:
    # Both hold commonness, the channel's measures, and length.
    channel = np.minimum(details["speakers"][:, 1:-1], details["clip"][1:-1])
    return _Shared(*channel.T, *details["shared_colour"].T)


def encoder_columns(details: Arrays) -> Columns:
    parts, cosines = details["cosines"].T, details["cosines"].sum(axis=2)
    cues = [cosines[:, 1:].max(axis=1)]
    for overall, as_recorded, room, noisy_room, telephone in parts:
        cues += [overall, as_recorded, (room + noisy_room) / 2, telephone]
    others = [
        *map(_of_the_others, (*parts[:, 0], cosines[:, 1])),
        _best_of_the_others(cosines[:, 0], details["clip"][0]),
        details["kinship"],
        details["kinship"].mean(),
    ]
    shared = _shared(details)
    return cues, [*others, *details["speakers"].T, *details["clip"], *shared, *map(_of_the_others, shared)]


def codebook_columns(distortions: np.ndarray, training: np.ndarray, of_strangers: np.ndarray) -> Columns:
    usual = np.sort(np.log(of_strangers + 1e-3))[: len(of_strangers) // 4].mean()
    gains = usual - np.log(distortions + 1e-3)
    mismatch = np.log(distortions + 1e-3) - 0.5 * np.log(training + 1e-3)
    return [gains], [_of_the_others(gains), _best_of_the_others(gains, 0), mismatch, usual]


def stranger_distortions(vectors: np.ndarray, codebooks: np.ndarray) -> np.ndarray:
    return np.sqrt(nearest_squared_distances(vectors, codebooks)).mean(axis=1)


def tables(columns: Sequence[Columns]) -> tuple[np.ndarray, np.ndarray]:
    """All the cues and all the conditions, with a row for each speaker."""
    cues = np.column_stack([cue for own, _ in columns for cue in own])
    conditions = [
        np.array(1 / (len(cues) + 0.5)),
        np.log(len(cues)),
        *(condition for _, own in columns for condition in own),
    ]
    table = np.empty((len(cues), len(conditions)))
    for index, condition in enumerate(conditions):
        table[:, index] = condition
    return cues, table


def shortness(details: Arrays) -> float:
    return max(float(np.log(SHORT_S) - details["clip"][-1]), 0)


def weighed(weights: Arrays, cues: np.ndarray, conditions: np.ndarray, short: float) -> np.ndarray:
    # Beyond the conditions that calibration saw, the weights stay as they were at the edge.
    conditions = (np.clip(conditions, weights["lowest"], weights["highest"]) - weights["mean"]) / weights["spread"]
    hidden = np.tanh(conditions @ weights["hidden"] + weights["hidden_bias"])
    outputs = np.hstack([conditions, hidden]) @ weights["output"] + weights["output_bias"]
    cues = (cues - weights["cue_mean"]) / weights["cue_spread"]
    outputs = outputs.reshape(len(cues), 2, -1)
    sums = (np.logaddexp(0, outputs[..., 1:]) * cues[:, None]).sum(axis=2) + outputs[..., 0]
    return np.logaddexp(*sums.T) - weights["short_caution"] * short


def caution(details: Arrays) -> np.ndarray:
    """Taken from whoever, more than the others, was recorded in the same odd way as the clip.

    Calibration cannot learn all of this: most of its speakers own their microphone, so there it does tell who speaks.
    """

    def for_sharing(shared: np.ndarray, ramp: Ramp) -> np.ndarray:
        return np.interp(shared - _of_the_others(shared), *ramp)

    common = _shared(details)
    broad = for_sharing(common.broad_colour_of_all, BROAD_COLOUR)
    odd = for_sharing(common.odd_colour_of_loud, ODD_COLOUR)
    # A steady ripple means echoes, and calibration has heard enough of those.
    for_colour = (broad + odd) * (1 - common.steady)
    needed = np.minimum(for_colour + for_sharing(details["shared_hum"], HUM), MOST_CAUTION)
    # That holds among two people. Among more, a name needs more evidence anyway, and this risk is no greater.
    return np.maximum(needed - np.log(max(len(needed), 2) / 2), 0)


def _shipped_strangers(speech: Speech) -> np.ndarray:
    return stranger_distortions(speech.vectors, _shipped("stranger-codebooks")["codebooks"])


def _codebook_columns_of(opinion: Opinion) -> Columns:
    strangers = opinion.speech.measured(_shipped_strangers)
    return codebook_columns(-opinion.match.scores, opinion.match.details["training_distortions"], strangers)


def _calibrated(name: str, known: dict[str, Columns], short: float) -> np.ndarray:
    return weighed(_shipped(f"evidence-{name}"), *tables([known[part] for part in name.split("+")]), short)


def _estimate(name: str, known: dict[str, Columns], short: float) -> np.ndarray:
    if name != AVERAGED[0]:
        return _calibrated(name, known, short)
    # The mean of two calibrated estimates errs less than either, and so is more modest than it need be.
    average = np.mean([_calibrated(each, known, short) for each in AVERAGED], axis=0)
    return average + _shipped("evidence-averaged")["shortfall"]


@dataclass(frozen=True)
class Evidence:
    """Weighs the voice encoders and the NFVQ codebooks by what each is worth on this clip."""

    def fuse(self, opinions: Sequence[Opinion]) -> np.ndarray:
        known: dict[str, Columns] = {}
        estimates = []
        for opinion in opinions:
            model = opinion.branch.model
            if opinion.branch == CODEBOOK_BRANCH:
                known["nfvq"] = _codebook_columns_of(opinion)
            elif isinstance(model, Encoder) and model.in_use.kind == "other":
                estimates.append(np.polyval(model.in_use.space.line, opinion.match.scores) - ROUGH_CAUTION)
            elif isinstance(model, Encoder):
                known[model.in_use.kind] = encoder_columns(opinion.match.details)
                of_clip = opinion.match.details  # length and capture are the same from every encoder
        if usable := [name for name in CALIBRATED if set(name.split("+")) <= set(known)]:
            name = max(usable, key=lambda name: ("campplus" in name, len(name)))
            estimates.append(_estimate(name, known, shortness(of_clip)) - caution(of_clip))
        return np.mean(estimates, axis=0)
