"""Gathering speakers' frames for methods that learn from everyone at once, in a bounded time."""

from collections.abc import Sequence

import numpy as np

from engine.methods.codebook import KMeans, squared_distances
from engine.types import Arrays, Speech

MOST_KEPT_FRAMES = 3000


def evenly(vectors: np.ndarray, count: int) -> np.ndarray:
    """Exactly `count` rows, evenly spaced; they repeat where there are too few."""
    return vectors[np.arange(count) * len(vectors) // count]


def frames_of(takes: Sequence[Speech], most: int = MOST_KEPT_FRAMES) -> np.ndarray:
    vectors = np.concatenate([take.vectors for take in takes])
    return evenly(vectors, min(most, len(vectors)))


def balanced(speakers: Sequence[np.ndarray], most: int) -> np.ndarray:
    """As many frames of each speaker as of any other, about `most` in all; shape (speakers, frames, dimensions)."""
    count = min(max(map(len, speakers)), max(most // len(speakers), 16))
    return np.stack([evenly(vectors, count) for vectors in speakers])


def stacked(voiceprints: Sequence[Arrays]) -> Arrays:
    """Each array, with the speakers along a new first axis."""
    return {key: np.stack([voiceprint[key] for voiceprint in voiceprints]) for key in voiceprints[0]}


def standardiser(vectors: np.ndarray) -> np.ndarray:
    """The mean and the deviation of each dimension, as two rows."""
    flat = vectors.reshape(-1, vectors.shape[-1])
    return np.stack([flat.mean(axis=0), np.maximum(flat.std(axis=0), 1e-3)])


def standardise(vectors: np.ndarray, by: np.ndarray) -> np.ndarray:
    return (vectors - by[0]) / by[1]


def cells(vectors: np.ndarray, count: int, seed: int = 0) -> np.ndarray:
    """k-means cells, as a 1 for the cell of each vector; shape (count, vectors). A cell may be empty."""
    *_, (centres, _) = KMeans(size=count, iterations=15, seed=seed).history(vectors)
    return (squared_distances(vectors, centres).argmin(axis=0) == np.arange(count)[:, None]).astype(vectors.dtype)
