"""Who speaks when, in a stream of any length, with memory and delay that stay flat."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace

import numpy as np

from engine.errors import MicrophoneError
from engine.live.labels import NEW_STRANGER_S, SOMEONE_NEW, Judged, Label, Labeller
from engine.live.monitor import Monitor
from engine.live.segments import CLOSING_PAUSE_S, Segment, Segmenter, joined
from engine.live.takes import OnHeard
from engine.live.turn_files import Turn
from engine.recognizer import Recognizer
from engine.threads import in_threads
from engine.types import RATE, Progress, Samples, Source, no_progress

__all__ = ["Listener", "Turn"]

MARGIN_S = 0.2  # a turn reaches this far into the pause on each side
LEAST_S = 0.3  # of speech worth judging
SHORT_S = 2.0  # a stretch shorter than this is doubtful, however well it matches
LONGEST_DOUBT_S = 4.0
JOINING = 0.5  # the evidence of being one voice at which a doubtful stretch joins the next
SWITCHING = 0.8  # the live label changes only at this probability, so that it does not flicker
KEEPING, KEEPING_S = 0.5, 0.6  # a live name goes once it is less likely than this, on this much speech

OnCurrent = Callable[[Turn | None], None]


def _turn(start_s: float, end_s: float, label: Label, confidence: float | None) -> Turn:
    if isinstance(label, str):
        return Turn(start_s, end_s, label, None, confidence)
    return Turn(start_s, end_s, f"Unknown {label}" if label else "Unknown", label, confidence if label else None)


class Listener:
    """Segments are labelled as they end. A doubtful one waits for the next, which may be more of the same voice."""

    def __init__(self, recognizer: Recognizer) -> None:
        self._labeller = Labeller(recognizer)
        self._wanted = recognizer
        self._reset()

    def _reset(self) -> None:
        self._segmenter = Segmenter()
        self._doubtful: Judged | None = None
        self._open: Turn | None = None
        self._current: Turn | None = None
        self._reported_s = 0.0

    def use(self, recognizer: Recognizer) -> None:
        """Carry on with another recognizer, as after an enrolment. Any thread may call this."""
        self._wanted = recognizer

    def stranger_audio(self, number: int) -> Samples | None:
        """A stranger's latest speech, while they are remembered. Any thread may call this."""
        stranger = self._labeller.strangers.known.get(number)
        return stranger.samples if stranger else None

    def turns(
        self,
        source: Source,
        progress: Progress = no_progress,
        on_heard: OnHeard | None = None,
        on_current: OnCurrent | None = None,
    ) -> Iterator[Turn]:
        """Yields each turn as it ends. `on_current` follows the turn in progress: None in a pause, or in doubt."""
        self._reset()
        monitor, heard = Monitor(), 0
        try:
            with closing(source.blocks()) as blocks:
                for block in blocks:
                    heard += len(block)
                    progress(min(1, heard / RATE / (getattr(source, "seconds", None) or np.inf)), "Listening")
                    if on_heard:
                        on_heard(monitor.push(block))
                    yield from self._hear(block, heard / RATE, on_current)
        except MicrophoneError:
            yield from self._hear(None, heard / RATE, on_current)
            raise
        yield from self._hear(None, heard / RATE, on_current)

    def _hear(self, block: Samples | None, now_s: float, on_current: OnCurrent | None) -> Iterator[Turn]:
        if self._wanted is not self._labeller.recognizer:
            yield from self._close(now_s)
            self._labeller.use(self._wanted)
        stepped = False
        # A file's blocks hold many steps. Their segments are judged on other threads while the next are being cut.
        steps = ((segments, self._segmenter.pause_s) for segments in self._segmenter.steps(block))
        for judgements, pause_s in in_threads(self._judge, steps):
            stepped = True
            for judged in judgements:
                yield from self._label(judged)
            if pause_s >= CLOSING_PAUSE_S:
                yield from self._close(now_s)
        if block is None:
            yield from self._close(now_s)
        # Once a block, so that a computer that has fallen behind catches up.
        if on_current and stepped and (current := self._follow()) is not self._current:
            on_current(current)
            self._current = current

    def _follow(self) -> Turn | None:
        current, latest = self._current, self._segmenter.latest()
        if latest is None:
            return None
        if len(latest.samples) < LEAST_S * RATE or (current and current.end_s == latest.end_s):
            return current
        labeller = self._labeller
        judged = labeller.judge(latest)
        label, probability = labeller.likeliest(judged)
        sure = probability >= SWITCHING and self._placed(label, probability, judged, NEW_STRANGER_S)
        found = _turn(latest.start_s, latest.end_s, label, probability if labeller.weighs_evidence else None)
        # Every step is another chance for a stranger to pass, so a live name gets none of a turn's allowances.
        if sure and not (current and current.label == found.label) and labeller.proven(label, judged):
            return found
        if current is None:
            return None
        testable = current.stranger is None and judged.seconds >= KEEPING_S
        doubted = testable and labeller.probabilities(judged).get(current.label, 0) < KEEPING
        return None if doubted else replace(current, end_s=latest.end_s)

    def _placed(self, label: Label, probability: float, judged: Judged, new_stranger_s: float) -> bool:
        if isinstance(label, str):
            return self._labeller.may_name(label, probability, judged)
        return label != SOMEONE_NEW or judged.seconds >= new_stranger_s

    def _judge(self, step: tuple[list[Segment], float]) -> tuple[list[Judged], float]:
        segments, pause_s = step
        worth_judging = (segment for segment in segments if len(segment.samples) >= LEAST_S * RATE / 2)
        return [judged for segment in worth_judging for judged in self._labeller.judge_apart(segment)], pause_s

    def _label(self, judged: Judged) -> Iterator[Turn]:
        labeller = self._labeller
        if doubtful := self._doubtful:
            if labeller.same_voice(doubtful, judged) > JOINING:
                judged = labeller.judge(joined([doubtful.segment, judged.segment]))
            else:
                yield from self._settle(doubtful)
        label, probability = labeller.likeliest(judged)
        self._doubtful = judged
        sure = probability >= labeller.recognizer.recipe.decision.confidence and judged.seconds >= SHORT_S
        if (sure and self._placed(label, probability, judged, 2 * NEW_STRANGER_S)) or judged.seconds >= LONGEST_DOUBT_S:
            yield from self._settle(judged)

    def _settle(self, judged: Judged) -> Iterator[Turn]:
        labeller, segment, self._doubtful = self._labeller, judged.segment, None
        label, probability = labeller.settle(judged)
        if label == SOMEONE_NEW and judged.seconds < LEAST_S:
            return
        turn = _turn(segment.start_s, segment.end_s, label, probability if labeller.weighs_evidence else None)
        if self._open and (self._open.label, self._open.stranger) == (turn.label, turn.stranger):
            self._open = replace(self._open, end_s=turn.end_s)
        else:
            if self._open:
                yield self._report(self._open, (self._open.end_s + turn.start_s) / 2)
            self._open = turn

    def _close(self, now_s: float) -> Iterator[Turn]:
        if self._doubtful:
            yield from self._settle(self._doubtful)
        if turn := self._open:
            self._open = None
            yield self._report(turn, now_s)

    def _report(self, turn: Turn, limit_s: float) -> Turn:
        start_s = max(turn.start_s - MARGIN_S, self._reported_s)
        self._reported_s = min(turn.end_s + MARGIN_S, limit_s)
        return replace(turn, start_s=start_s, end_s=self._reported_s)
