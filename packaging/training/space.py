"""Learns where a network's embeddings vary by room and channel rather than by voice, and a cohort of strangers."""

import hashlib
import shelve
from pathlib import Path

import augment
import numpy as np
from corpus import Corpus

from engine.dsp import degrade
from engine.methods.network import Kind, Network, Space, unit
from engine.types import RATE

CROPS = 10


class Remembering(Network):
    """Keeps embeddings on disk, so that a second run does not pay for them again."""

    def __init__(self, path: Path, kind: Kind, work: Path) -> None:
        super().__init__(path, kind, kind)
        self._shelf = shelve.open(str(work / hashlib.sha256(path.read_bytes()).hexdigest()[:12]))  # noqa: SIM115

    def embed(self, bands: np.ndarray) -> np.ndarray:
        key = hashlib.sha256(bands.tobytes()).hexdigest()[:24]
        if key not in self._shelf:
            self._shelf[key] = super().embed(bands)
        return self._shelf[key]


def crop_embeddings(network: Network, speech: Corpus, around: augment.Surroundings, speed: float = 1.0) -> np.ndarray:
    """Shape (training speakers, CROPS, size). The first two crops are as recorded."""
    random = np.random.default_rng(2)

    def in_room(clip: np.ndarray, snr_db: float) -> np.ndarray:
        return degrade.with_noise(degrade.in_room(clip, around.room(random)), around.noise(len(clip), random), snr_db)

    def crops(samples: np.ndarray) -> list[np.ndarray]:
        clips = [augment.piece(samples, 2 * RATE, random, speed) for _ in range(CROPS)]
        clips[2] = degrade.over_telephone(clips[2])
        clips[3:7] = map(in_room, clips[3:7], (25, 20, 14, 10))
        clips[7:] = [degrade.filtered(around.spoil(clip, random), degrade.colouring(random, 3)) for clip in clips[7:]]
        return [network.embed_samples(clip) for clip in clips]

    return np.array([crops(takes[0]) for takes in speech.training.values()])


def learn_space(crops: np.ndarray, shrinkage: float) -> Space:
    """Whitens the variation within speakers, in part: with more `shrinkage`, less is trusted to so few of them."""
    centre = crops.mean(axis=(0, 1))
    within = (crops - crops.mean(axis=1, keepdims=True)).reshape(-1, len(centre))
    variances, directions = np.linalg.eigh(np.cov(within.T))
    projection = directions / np.sqrt(variances / variances.mean() + shrinkage)
    clean, telephone, noisy = crops[:, :2].mean(1), crops[:, 2], crops[:, 3:7].mean(1)
    strangers = np.concatenate([clean, noisy, telephone[::2], crops[::2, 4]])
    cohort = unit((strangers - centre) @ projection)
    return Space(*(part.astype(np.float32) for part in (centre, projection, cohort, np.zeros(2), np.ones(()))))
