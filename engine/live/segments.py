"""Cutting a stream of audio where the speaker may have changed, without knowing who anybody is."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from engine.dsp import teo, voice
from engine.methods.network import built_in
from engine.types import HOP, RATE, Samples

STEP = 20 * HOP  # the stream is judged in steps of 0.2 s, however it arrives
_BEFORE, _AFTER = 4 * STEP, STEP  # what the voice detector hears around a step
_LEAST_VOICED = 6 * HOP
ABOVE_FLOOR = 2.5  # times the energy of the quietest recent step
_FIRST_LEVELS, _RECENT_LEVELS = 10, 75
REACH = 2  # a cell's embedding hears this many cells on each side
SETTLING = 8  # a cut is final once this many cells follow it
LONGEST = 30  # cells; a longer stretch is cut anyway, at its best pause
CLOSING_PAUSE_S = 0.9
CUT_COST = 3.2  # what a cut must explain, in squared distance between embeddings
SAVED_AT_A_PAUSE = 0.55  # of that cost
FULL_PAUSE_S = 0.4
NEARLY = 0.8  # share of the cost at which a cut is offered to whoever knows the voices
HASTY = 0.33  # share of the cost at which a change is suspected, so that the live name can follow at once


@dataclass
class _Cell:
    """The voiced part of one step."""

    start: int
    samples: Samples
    pause_s: float  # before it
    embedding: np.ndarray | None = None


@dataclass(frozen=True)
class Segment:
    """Speech that is most likely one person's, without its pauses."""

    start_s: float
    end_s: float
    samples: Samples
    pause_s: float  # before it
    parts: tuple["Segment", ...] = ()  # where it was nearly cut


def joined(segments: Sequence[Segment]) -> Segment:
    first, last = segments[0], segments[-1]
    return Segment(first.start_s, last.end_s, np.concatenate([each.samples for each in segments]), first.pause_s)


def _segment(cells: list[_Cell]) -> Segment:
    end = cells[-1].start + len(cells[-1].samples)
    return Segment(cells[0].start / RATE, end / RATE, np.concatenate([c.samples for c in cells]), cells[0].pause_s)


def best_cuts(embeddings: np.ndarray, costs: np.ndarray) -> list[int]:
    """Where to cut so that the scatter within the parts, plus the cost of each cut, is least."""
    sums = np.vstack([np.zeros(embeddings.shape[1]), np.cumsum(embeddings, axis=0)])
    products = sums @ sums.T
    squares = products.diagonal()
    gain, previous = np.zeros(len(sums)), np.zeros(len(sums), int)
    for end in range(1, len(sums)):
        options = gain[:end] + (squares[end] + squares[:end] - 2 * products[end, :end]) / (end - np.arange(end))
        options[1:] -= costs[1:end]
        previous[end] = options.argmax()
        gain[end] = options[previous[end]]
    cuts = [int(previous[-1])]
    while cuts[-1]:
        cuts.append(int(previous[cuts[-1]]))
    return cuts[-2::-1]


def _with_parts(cells: list[_Cell], costs: np.ndarray) -> Segment:
    cuts = best_cuts(np.array([cell.embedding for cell in cells]), NEARLY * costs) if len(cells) > 1 else []
    parts = tuple(_segment(cells[start:end]) for start, end in pairwise([0, *cuts, len(cells)]))
    return replace(joined(parts), parts=parts if cuts else ())


class Segmenter:
    """Keeps only the last few seconds. Time comes from counting samples."""

    def __init__(self) -> None:
        self._audio = np.zeros(0, np.float32)
        self._dropped = 0  # samples before `_audio`
        self._judged = 0
        self._voice_ended = 0
        self._levels: deque[float] = deque(maxlen=_RECENT_LEVELS)
        self._cells: list[_Cell] = []
        self._suspected: list[int] = []

    @property
    def pause_s(self) -> float:
        """Since the voice was last heard."""
        return (self._judged - self._voice_ended) / RATE

    def steps(self, block: Samples | None) -> Iterator[list[Segment]]:
        """For each step that the block completes, the segments that ended with it. None ends the stream."""
        if block is not None:
            self._audio = np.concatenate([self._audio, block])
        while self._dropped + len(self._audio) - self._judged >= (HOP if block is None else STEP + _AFTER):
            self._listen_to_step()
            yield self._finished(everything=self.pause_s >= CLOSING_PAUSE_S)
        if block is None:
            yield self._finished(everything=True)

    def latest(self, most_cells: int = 10) -> Segment | None:
        """The speech in progress, since the last likely change of speaker."""
        pauses = [i for i, cell in enumerate(self._cells) if cell.pause_s >= 0.25]
        first = max(0, len(self._cells) - most_cells, *self._suspected, *pauses)
        return _segment(self._cells[first:]) if self._cells else None

    def _listen_to_step(self) -> None:
        offset = self._judged - self._dropped
        heard, step = self._audio[: offset + STEP + _AFTER], slice(offset // HOP, (offset + STEP) // HOP)
        # In a pause the detector would follow the chatter in the background, which never rises far above its own level.
        energies = teo.frame_energies(heard, 4 * HOP)
        self._levels.append(float(energies[step].mean()))
        floor = min(self._levels) if len(self._levels) > _FIRST_LEVELS else 0
        mask = voice.widened(energies > ABOVE_FLOOR * floor, 6)[step]
        voiced = np.flatnonzero(mask & voice.voice_mask(heard)[step] if mask.any() else mask) * HOP
        if len(voiced) * HOP >= _LEAST_VOICED:
            start, end = self._judged + int(voiced[0]), self._judged + int(voiced[-1]) + HOP
            samples = self._audio[start - self._dropped : end - self._dropped].copy()
            self._cells.append(_Cell(start, samples, (start - self._voice_ended) / RATE))
            self._voice_ended = end
        self._judged += STEP
        spare = max(0, offset + STEP - _BEFORE)
        self._audio, self._dropped = self._audio[spare:], self._dropped + spare

    def _embedded(self, count: int) -> np.ndarray:
        for index, cell in enumerate(self._cells[:count]):
            if cell.embedding is None:
                around = np.concatenate([c.samples for c in self._cells[max(0, index - REACH) : index + REACH + 1]])
                cell.embedding = built_in().place(around)
        return np.array([cell.embedding for cell in self._cells[:count]])

    def _finished(self, everything: bool) -> list[Segment]:
        cells = self._cells
        ready = len(cells) if everything else len(cells) - REACH
        pauses = np.array([cell.pause_s for cell in cells])
        costs = CUT_COST * (1 - SAVED_AT_A_PAUSE * np.minimum(pauses / FULL_PAUSE_S, 1))
        cuts, self._suspected = [], []
        if ready > 1:
            embeddings = self._embedded(ready)
            cuts, self._suspected = best_cuts(embeddings, costs), best_cuts(embeddings, HASTY * costs)
        final = [cut for cut in cuts if everything or cut <= len(cells) - SETTLING]
        if everything and cells:
            final.append(len(cells))
        elif not final and len(cells) >= LONGEST:
            final = [LONGEST // 2 + int(pauses[LONGEST // 2 : -SETTLING].argmax())]
        if final:
            self._cells = cells[final[-1] :]
            self._suspected = [cut - final[-1] for cut in self._suspected if cut > final[-1]]
        return [_with_parts(cells[start:end], costs[start:end]) for start, end in pairwise([0, *final])]
