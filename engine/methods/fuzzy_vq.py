"""Fuzzy codebook trainers (Singh, Kumar and Kolluri, 2016). Distances and memberships are (centres, vectors)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.methods.codebook import Codebook, Step, kmeans_steps, squared_distances, until_settled, weighted_centres
from engine.types import param

FUZZINESS_HELP = "The exponent m; near 1 is crisp, and at 2 the codewords of speech collapse together"
_LOG_NEGLIGIBLE = -60.0  # smaller memberships would be subnormal floats, which are slow


def _closeness(distances: np.ndarray, fuzziness: float) -> tuple[np.ndarray, np.ndarray]:
    """Each distance over its vector's least, and the memberships before they are scaled to sum to 1."""
    ratios = distances.min(axis=0) / distances
    closeness = np.log(ratios)
    closeness /= fuzziness - 1
    return ratios, np.exp(np.maximum(closeness, _LOG_NEGLIGIBLE, out=closeness), out=closeness)


def fcm_memberships(distances: np.ndarray, fuzziness: float, active: np.ndarray | bool = True) -> np.ndarray:
    """Fuzzy c-means memberships within each vector's active centres."""
    closeness = _closeness(distances, fuzziness)[1] * active
    return closeness / closeness.sum(axis=0)


def fvq2_shrink(distances: np.ndarray, active: np.ndarray) -> np.ndarray:
    """Keeps the active centres that are no farther than their mean."""
    mean = (distances * active).sum(axis=0) / active.sum(axis=0)
    return active & (distances <= mean * (1 + 1e-6))


def nfvq_memberships(distances: np.ndarray, active: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Memberships, and the active sets that remain once those of zero or less are dropped."""
    inverse = _with_crisp_vectors_moved(distances, active) / distances
    while True:
        counts = (inverse > 0).sum(axis=0, dtype=distances.dtype)
        cut_off = inverse.sum(axis=0) / (counts + 2)
        kept = inverse > cut_off
        if np.count_nonzero(kept) == counts.sum():
            return (inverse / (2 * cut_off) - 0.5) * kept, kept
        inverse *= kept


def _with_crisp_vectors_moved(distances: np.ndarray, active: np.ndarray) -> np.ndarray:
    """A vector with one centre left belongs to whichever is nearest."""
    crisp = np.flatnonzero(active.sum(axis=0) == 1)
    active = active.copy()
    active[:, crisp] = False
    active[distances[:, crisp].argmin(axis=0), crisp] = True
    return active


def _step(vectors: np.ndarray, centres: np.ndarray, weights: np.ndarray, distances: np.ndarray) -> Step:
    return weighted_centres(vectors, weights, centres), float(np.vdot(weights, distances)) / len(vectors)


@dataclass(frozen=True)
class Fcm(Codebook):
    """Fuzzy c-means: every frame belongs a little to every codeword. The paper gives no m; 1.2 is ours."""

    fuzziness: float = param(1.2, low=1.02, high=4.0, help=FUZZINESS_HELP)

    def steps(self, vectors: np.ndarray, centres: np.ndarray) -> Iterator[Step]:
        if self.fuzziness > 2:
            # A centre that starts on a vector would stay there, since that one outweighs all the others.
            centres = 0.9 * centres + 0.1 * vectors.mean(axis=0)
        return until_settled(self._iterate(vectors, centres), self.iterations)

    def _iterate(self, vectors: np.ndarray, centres: np.ndarray) -> Iterator[Step]:
        while True:
            distances = squared_distances(vectors, centres)
            ratios, weights = _closeness(distances, self.fuzziness)
            # This is u**m without a second power, since closeness**(m - 1) is the ratio.
            scale = weights.sum(axis=0) ** -self.fuzziness
            weights *= ratios
            weights *= scale
            centres, objective = _step(vectors, centres, weights, distances)
            yield centres, objective


@dataclass(frozen=True)
class Fvq2(Codebook):
    """Starts as fuzzy c-means, and each frame sheds its far codewords until it is crisp (Karayiannis and Pai, 1995)."""

    fuzziness: float = param(1.2, low=1.02, high=4.0, help=FUZZINESS_HELP)

    def steps(self, vectors: np.ndarray, centres: np.ndarray) -> Iterator[Step]:
        return until_settled(self._iterate(vectors, centres), self.iterations)

    def _iterate(self, vectors: np.ndarray, centres: np.ndarray) -> Iterator[Step]:
        active = np.ones((len(centres), len(vectors)), bool)
        while np.count_nonzero(active) > len(vectors):
            distances = squared_distances(vectors, centres)
            active = _with_crisp_vectors_moved(distances, active)
            weights = fcm_memberships(distances, self.fuzziness, active) ** self.fuzziness
            active = fvq2_shrink(distances, active)
            centres, objective = _step(vectors, centres, weights, distances)
            yield centres, objective
        yield from kmeans_steps(vectors, centres)


@dataclass(frozen=True)
class Nfvq(Codebook):
    """Novel fuzzy VQ: joins fuzzy and crisp decisions, then finishes as k-means.

    Our copy of the paper lacks its equations; the weight u/2 + u^2/2 follows Tsekouras.
    """

    def steps(self, vectors: np.ndarray, centres: np.ndarray) -> Iterator[Step]:
        latest = centres
        for latest, objective in until_settled(self._iterate(vectors, centres), self.iterations):
            yield latest, objective
        yield from until_settled(kmeans_steps(vectors, latest), self.iterations)

    def _iterate(self, vectors: np.ndarray, centres: np.ndarray) -> Iterator[Step]:
        active = np.ones((len(centres), len(vectors)), bool)
        while True:
            distances = squared_distances(vectors, centres)
            memberships, active = nfvq_memberships(distances, active)
            centres, objective = _step(vectors, centres, memberships * (1 + memberships) / 2, distances)
            yield centres, objective
