"""The stage protocols, and the plain data that flows between them. Time is axis 0; higher scores are better."""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, TypeVar

import numpy as np

RATE = 16000
HOP = 160  # masks and plots share this 10 ms grid
HOP_S = HOP / RATE

Samples = np.ndarray  # mono float32 at RATE
Arrays = dict[str, np.ndarray]  # what a method learns; stored without pickle
Progress = Callable[[float, str], None]  # (fraction done, text); may raise Cancelled
Outcome = Literal["known", "unknown", "unsure", "no_speech"]
Measure = TypeVar("Measure")


def no_progress(fraction: float, text: str) -> None:
    """For callers who neither watch nor cancel."""


def param(
    default: Any, *, help: str, low: float | None = None, high: float | None = None, choices: Sequence[Any] = ()
) -> Any:
    """A setting of a method. Forms, recipe files, range checks and sweeps are all made from these."""
    return field(default=default, metadata={"help": help, "low": low, "high": high, "choices": tuple(choices)})


@dataclass(frozen=True)
class Selection:
    """Which frames are speech, and why. Each array has `len(samples) // HOP` values."""

    curve: np.ndarray
    threshold: np.ndarray
    mask: np.ndarray


@dataclass(frozen=True)
class Speech:
    samples: Samples
    selection: Selection
    vectors: np.ndarray  # (selected frames, dimensions)
    _measured: dict[object, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    def measured(self, measure: Callable[["Speech"], Measure]) -> Measure:
        """`measure(self)`, worked out once however many branches ask."""
        if measure not in self._measured:
            self._measured[measure] = measure(self)
        return self._measured[measure]


@dataclass(frozen=True)
class Match:
    """How one clip fits each enrolled speaker."""

    scores: np.ndarray
    distortions: np.ndarray | None = None  # from codebooks; lower is better
    details: Arrays = field(default_factory=dict)  # whatever else fusion or a figure needs


class Selector(Protocol):
    def select(self, samples: Samples) -> Selection: ...


class Features(Protocol):
    def extract(self, samples: Samples, mask: np.ndarray) -> np.ndarray:
        """One float32 vector for each selected frame."""


class Transform(Protocol):
    def fit(self, speakers: Iterable[Sequence[Speech]], progress: Progress) -> Arrays:
        """Learn from every speaker's takes. They are computed only if iterated."""

    def apply(self, learned: Arrays, speech: Speech) -> Speech: ...


class Model(Protocol):
    def enrol(self, takes: Sequence[Speech]) -> Arrays:
        """One speaker's voiceprint."""

    def combine(self, voiceprints: Sequence[Arrays], progress: Progress) -> Arrays:
        """What scoring needs of the whole library."""

    def score(self, learned: Arrays, speech: Speech) -> Match: ...


@dataclass(frozen=True)
class Branch:
    selector: Selector
    features: Features
    model: Model
    transforms: tuple[Transform, ...] = ()
    only_in_doubt: bool = False  # a costly branch, skipped when those before it leave no doubt

    @property
    def front_end(self) -> tuple[object, ...]:
        """Branches with the same one hear a clip alike."""
        return self.selector, self.features, self.transforms


@dataclass(frozen=True)
class Opinion:
    """What one branch made of a clip."""

    label: str
    branch: Branch
    speech: Speech
    match: Match


class Fusion(Protocol):
    def fuse(self, opinions: Sequence[Opinion]) -> np.ndarray:
        """One score for each speaker."""


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    name: str | None = None  # only when known
    confidence: float | None = None  # the probability that the closest voice is the speaker
    reason: str = ""  # in plain words, with the next step


@dataclass(frozen=True)
class Analysis:
    """An answer with its reasons. For `no_speech` there are no opinions, scores or evidence."""

    samples: Samples  # as heard, with long pauses shortened
    speakers: tuple[str, ...]
    opinions: tuple[Opinion, ...]
    scores: np.ndarray  # the recipe's own, one for each speaker
    evidence: np.ndarray | None  # log likelihood ratios against a stranger; None for the papers' closed set
    verdict: Verdict

    def ranking(self, count: int | None = None) -> list[tuple[str, float]]:
        """Names and scores, best first."""
        return [(self.speakers[i], float(self.scores[i])) for i in np.argsort(-self.scores, kind="stable")[:count]]


@dataclass(frozen=True)
class Recording:
    digest: str
    seconds: float
    load: Callable[[], Samples]
    id: int = 0  # its place in a library


Voices = Mapping[str, Sequence[Recording]]


class Cache(Protocol):
    """Keys are `slot/version`; a store may drop a slot's older versions. A dict will do."""

    def get(self, key: str, /) -> Arrays | None: ...
    def update(self, entries: dict[str, Arrays], /) -> None: ...


class Source(Protocol):
    def blocks(self) -> Generator[Samples, None, None]: ...

    def stop(self) -> None:
        """End `blocks()`. Any thread may call this."""
