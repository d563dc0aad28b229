"""The voices that are not enrolled, told apart while listening. They are kept in memory alone."""

import itertools
from dataclasses import dataclass

import numpy as np

from engine.types import RATE, Samples

REMEMBERED = 20
KEPT_S = 15


@dataclass(frozen=True)
class Stranger:
    voice: np.ndarray  # embeddings, each times the seconds that it heard
    samples: Samples  # the latest speech


class Strangers:
    """One thread changes it; any may read `known`, which is replaced rather than changed."""

    def __init__(self) -> None:
        self.known: dict[int, Stranger] = {}  # the one heard longest ago comes first
        self._numbers = itertools.count(1)

    def add(self, number: int | None, embedding: np.ndarray, samples: Samples) -> int:
        """Adds speech to a stranger, or to a new one for None, and returns their number."""
        known, voice = dict(self.known), embedding * len(samples) / RATE
        if number in known:
            before = known.pop(number)
            voice, samples = voice + before.voice, np.concatenate([before.samples, samples])
        number = number or next(self._numbers)
        known[number] = Stranger(voice, samples[-KEPT_S * RATE :].copy())
        self.known = dict(list(known.items())[-REMEMBERED:])
        return number

    def forget(self, number: int) -> None:
        self.known = {other: stranger for other, stranger in self.known.items() if other != number}
