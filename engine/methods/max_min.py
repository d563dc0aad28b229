"""Recognition by max-min composition of fuzzy rules."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.methods.mixture import moments
from engine.methods.pooling import cells, evenly, frames_of, stacked, standardise, standardiser
from engine.types import Arrays, Match, Progress, Speech, param


def max_min(centres: np.ndarray, widths: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Each frame's membership of one speaker: the best over rules of the worst over features."""
    offsets = np.ascontiguousarray(vectors.T) - centres[:, :, None]
    offsets /= widths[:, :, None]
    return np.exp(-0.5 * np.square(offsets, out=offsets).max(axis=1).min(axis=0))


@dataclass(frozen=True)
class MaxMin:
    """Fuzzy rules for each speaker, one from each k-means cell. A score is the mean membership of the frames."""

    rules: int = param(16, low=1, high=128, help="Rules for each speaker")
    narrowest: float = param(1.2, low=0.05, high=3.0, help="Least width of a set, in a typical speaker's deviations")
    seed: int = param(0, low=0, high=999_999, help="Chooses the starting cells")

    def enrol(self, takes: Sequence[Speech]) -> Arrays:
        vectors = frames_of(takes)
        scale = standardiser(vectors)
        counts, means, variances = moments(cells(standardise(vectors, scale), self.rules, self.seed), vectors)
        filled = evenly(np.flatnonzero(counts), self.rules)
        return {"centres": means[filled], "widths": np.sqrt(variances[filled]), "deviations": scale[1]}

    def combine(self, voiceprints: Sequence[Arrays], progress: Progress) -> Arrays:
        everyone = stacked(voiceprints)
        # Wider sets fit any voice better, so the floor is the same for all.
        floor = self.narrowest * everyone["deviations"].mean(axis=0)
        return {"centres": everyone["centres"], "widths": np.maximum(everyone["widths"], floor)}

    def score(self, learned: Arrays, speech: Speech) -> Match:
        speakers = zip(learned["centres"], learned["widths"], strict=True)
        return Match(np.array([max_min(*rules, speech.vectors).mean(dtype=float) for rules in speakers]))
