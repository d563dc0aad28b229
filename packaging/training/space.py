"""Learns where a network's embeddings vary by room and channel rather than by voice, and a cohort of strangers."""

import hashlib
import shelve
import threading
from dataclasses import dataclass, replace
from pathlib import Path

import augment
import captures
import numpy as np
from corpus import Corpus
from scipy import linalg

from engine.dsp import degrade
from engine.methods.network import Kind, Network, Space
from engine.types import RATE

CROPS = 12


@dataclass(frozen=True)
class Part:
    """A run of an embedding's numbers, and how its variation within speakers is whitened."""

    size: int
    nuisances: int  # directions shrunk
    shrinkage: float  # with more, less is trusted to so few speakers


class Remembering(Network):
    """Keeps embeddings on disk, so that a second run does not pay for them again."""

    def __init__(self, path: Path, kind: Kind, work: Path) -> None:
        super().__init__(path, kind, kind)
        self._shelf = shelve.open(str(work / hashlib.sha256(path.read_bytes()).hexdigest()[:12]))  # noqa: SIM115
        self._lock = threading.Lock()

    def embed(self, bands: np.ndarray) -> np.ndarray:
        key = hashlib.sha256(bands.tobytes()).hexdigest()[:24]
        with self._lock:
            embedding = self._shelf.get(key)
        if embedding is None:
            embedding = super().embed(bands)
            with self._lock:
                self._shelf[key] = embedding
        return embedding


def crop_embeddings(network: Network, speech: Corpus, around: augment.Surroundings, speed: float) -> np.ndarray:
    """Shape (training speakers, CROPS, size). The first two crops are as recorded."""
    random = np.random.default_rng([2, round(100 * speed)])

    def in_room(clip: np.ndarray, snr_db: float) -> np.ndarray:
        return degrade.with_noise(degrade.in_room(clip, around.room(random)), around.noise(len(clip), random), snr_db)

    def crops(samples: np.ndarray) -> list[np.ndarray]:
        clips = [augment.piece(samples, 2 * RATE, random, speed) for _ in range(CROPS)]
        clips[2] = degrade.over_telephone(clips[2])
        clips[3:7] = map(in_room, clips[3:7], (25, 20, 14, 10))
        clips[7:10] = [degrade.filtered(around.spoil(c, random), degrade.colouring(random, 3)) for c in clips[7:10]]
        clips[10:] = [captures.any_one(random)(clip) for clip in clips[10:]]
        return [network.embed_samples(clip) for clip in clips]

    return np.array([crops(takes[0]) for takes in speech.training.values()])


def _nuisance(crops: np.ndarray, part: Part) -> np.ndarray:
    within = (crops - crops.mean(axis=1, keepdims=True)).reshape(-1, crops.shape[-1])
    variances, directions = np.linalg.eigh(np.cov(within.T))
    deviations = np.sqrt(variances / variances.mean() + part.shrinkage)[-part.nuisances :]
    return directions[:, -part.nuisances :] * np.sqrt(1 - deviations[0] / deviations)


def learn_space(at_speeds: np.ndarray, parts: list[Part]) -> Space:
    """From crops at each speed, the first being the speakers' own. The thresholds are left to calibration."""
    crops = np.concatenate(at_speeds)
    of_parts = np.split(crops, np.cumsum([part.size for part in parts[:-1]], dtype=int), axis=-1)
    space = Space(
        centre=crops.mean(axis=(0, 1)),
        parts=linalg.block_diag(*(np.ones(part.size, np.float32) for part in parts)),
        nuisance=linalg.block_diag(*map(_nuisance, of_parts, parts)).astype(np.float32),
        cohort=np.zeros(0),
        line=np.zeros(2),
        same_voice=np.ones(()),
        seldom_reached=np.zeros(0),
    )
    crops = at_speeds[0]
    clean, telephone, noisy = crops[:, :2].mean(1), crops[:, 2], crops[:, 3:7].mean(1)
    strangers = np.concatenate([clean[::2], noisy[1::2], telephone[::4], crops[2::4, 4]])
    return replace(space, cohort=space.place(strangers))
