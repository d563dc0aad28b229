"""Listening continuously: who speaks when."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, Signal

from engine.audio.demo import demo_meeting
from engine.audio.files import FileSource, Replay
from engine.errors import EngineError
from engine.live.turn_files import Turn, TurnLog
from engine.types import RATE, Samples, Source
from spkgui import settings
from spkgui.gui.state.capture import Capture
from spkgui.gui.state.notices import Notices
from spkgui.gui.state.player import Player
from spkgui.gui.state.preferences import Preferences
from spkgui.gui.state.roster import Roster
from spkgui.gui.state.stores import Edit
from spkgui.gui.state.trainer import Trainer
from spkgui.gui.worker import Job

if TYPE_CHECKING:
    from engine.live.listen import Listener

Span = tuple[float, float, str]  # start, end and label
_SLIVER_S = 0.3


def log_folder() -> Path:
    return settings.data_folder() / "logs"


class Listening(QObject):
    changed = Signal()  # a turn ended, or somebody else is speaking

    def __init__(
        self,
        capture: Capture,
        trainer: Trainer,
        roster: Roster,
        player: Player,
        notices: Notices,
        preferences: Preferences,
    ) -> None:
        super().__init__()
        self._capture, self._trainer, self._roster = capture, trainer, roster
        self._player, self._notices, self._preferences = player, notices, preferences
        self._listener: Listener | None = None
        self._named: dict[int, str] = {}  # strangers who have been given a name
        self._offset_s = 0.0  # where in the timeline the present stream began
        self.turns: list[Turn] = []
        self.talk_s: dict[str, float] = {}
        self.strangers: dict[str, int] = {}
        self.current: Turn | None = None
        self._unsettled: list[Turn] = []  # over, but not yet reported as turns
        self.file: Path | None = None
        trainer.changed.connect(self._follow_recognizer)
        capture.changed.connect(self._follow_capture)
        roster.wiped.connect(self._forget)

    @property
    def active(self) -> bool:
        return self._capture.activity == "listen"

    @property
    def now_s(self) -> float:
        heard = self._capture.heard if self.active else None
        ends = [turn.end_s for turn in (self.current, *self.turns[-1:]) if turn]
        return max([*ends, self._offset_s + heard.start_s + len(heard.samples) / RATE if heard else 0.0])

    def spans(self, latest: int = 0) -> list[Span]:
        """Every turn so far, or only the `latest`, with those that are not final yet."""
        return [(turn.start_s, turn.end_s, turn.label) for turn in self.turns[-latest:]] + self.provisional()

    def shares(self) -> dict[str, float]:
        """Each voice's seconds, with the turns that are not final yet."""
        seconds = dict.fromkeys(self.strangers, 0.0) | self.talk_s
        for start_s, end_s, label in self.provisional():
            seconds[label] = seconds.get(label, 0) + end_s - start_s
        return seconds

    def provisional(self) -> list[Span]:
        """A change of speaker is noticed late, so each turn is cut to where its neighbours leave room."""
        turns, settled_s = [*self._unsettled, *filter(None, [self.current])], self.turns[-1].end_s if self.turns else 0
        spans, until_s = [], float("inf")
        for turn in reversed(turns):
            start_s, end_s = max(turn.start_s, settled_s), min(turn.end_s, until_s)
            if end_s - start_s > _SLIVER_S:
                spans.append((start_s, end_s, turn.label))
            until_s = min(until_s, start_s)
        return spans[::-1]

    def start(self, file: Path | None = None) -> None:
        """From the microphone, or as fast as a `file` can be read."""
        self._start(FileSource(file) if file else None, file)

    def start_demo(self) -> None:
        def prepare(job: Job) -> None:
            replay.samples = demo_meeting()
            job.post(lambda: self._player.play(replay.samples, optional=True))

        self._start(replay := Replay(np.zeros(0, np.float32)), None, prepare)

    def audio_of(self, label: str) -> Samples | None:
        """What has been kept of a stranger."""
        number = self.strangers.get(label)
        return self._listener.stranger_audio(number) if self._listener and number else None

    def name(self, label: str, name: str) -> None:
        """Enrols a stranger, and gives their turns the name."""
        if (samples := self.audio_of(label)) is None:
            self._notices.warn(f"Too little of {label} has been kept. Let them talk some more.")
            return
        listener, number = self._listener, self.strangers[label]

        def enrolled(edit: Edit) -> None:
            if listener is self._listener:
                self._named[number] = edit.names[0]
                earlier, self.turns = self.turns, []
                self.talk_s, self.strangers = {}, {}
                for turn in earlier:
                    self._keep(turn)
                self.changed.emit()

        self._roster.add(name, samples, enrolled)

    def _start(
        self,
        source: Source | None,
        file: Path | None,
        prepare: Callable[[Job], None] | None = None,
        carry_on: bool = False,
    ) -> None:
        """With `carry_on`, as after a microphone's failure, the timeline and the strangers stay."""
        log_path = log_folder() / f"{date.today()}.csv" if source is None and self._preferences.keep_log else None
        earlier, offset_s = (self._listener, self.now_s) if carry_on else (None, 0.0)

        def work(job: Job, source: Source) -> None:
            from engine.live.listen import Listener

            recognizer, log = self._trainer.wait(job), TurnLog(log_path) if log_path else None
            listener = earlier or Listener(recognizer)
            listener.use(recognizer)
            job.post(partial(self._began, listener, file, offset_s))
            if prepare:
                prepare(job)

            def on_current(turn: Turn | None) -> None:
                job.post(partial(self._set_current, turn and _later(turn, offset_s)))

            for turn in listener.turns(source, job, None if file else self._capture.hear, on_current):
                job.post(partial(self._add, _later(turn, offset_s)))
                try:
                    if log:
                        log.add(turn)
                except EngineError as error:  # a full disk ends the log, and not the listening
                    log = None
                    job.post(partial(self._notices.fail, error))

        def failed(error: Exception) -> None:
            retry = partial(self._start, None, None, carry_on=self.file is None)
            self._notices.fail(error, None if source else ("Try again", retry))

        self._notices.clear()
        self._trainer.resume()
        title = f"Listening to {file.name}" if file else ""
        self._capture.start("listen", work, None, failed, lambda call: call(), source, title)

    def _began(self, listener: "Listener | None", file: Path | None, offset_s: float) -> None:
        if listener is not self._listener:
            self.turns, self.talk_s, self.strangers, self._named = [], {}, {}, {}
        self._listener, self.file, self._offset_s = listener, file, offset_s
        self.current, self._unsettled = None, []
        self.changed.emit()

    def _renamed(self, turn: Turn) -> Turn:
        name = self._named.get(turn.stranger or 0)
        return replace(turn, label=name, stranger=None, confidence=None) if name else turn

    def _keep(self, turn: Turn) -> None:
        self.turns.append(turn := self._renamed(turn))
        self.talk_s[turn.label] = self.talk_s.get(turn.label, 0) + turn.end_s - turn.start_s
        if turn.stranger:
            self.strangers[turn.label] = turn.stranger

    def _add(self, turn: Turn) -> None:
        self._keep(turn)
        self._unsettled = [other for other in self._unsettled if other.end_s > turn.end_s]
        self.changed.emit()

    def _set_current(self, turn: Turn | None) -> None:
        before, self.current = self.current, turn and self._renamed(turn)
        if self.current and self.current.stranger:
            self.strangers[self.current.label] = self.current.stranger
        if (before and before.label) != (self.current and self.current.label):
            if before and not (self.turns and before.end_s <= self.turns[-1].end_s):
                self._unsettled = [*self._unsettled[-3:], before]
            self.changed.emit()

    def _forget(self) -> None:
        if not self.active:
            self._began(None, None, 0.0)

    def _follow_recognizer(self) -> None:
        if self.active and self._listener:
            if self._trainer.recognizer:
                self._listener.use(self._trainer.recognizer)
            else:
                self._capture.stop()

    def _follow_capture(self) -> None:
        if not self.active and (self.current or self._unsettled):
            self.current, self._unsettled = None, []
            self.changed.emit()


def _later(turn: Turn, seconds: float) -> Turn:
    return replace(turn, start_s=turn.start_s + seconds, end_s=turn.end_s + seconds)
