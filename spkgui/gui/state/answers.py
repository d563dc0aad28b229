"""Identifying, and the last utterance with its answer."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Signal

from engine.audio.files import FileSource, Replay, read
from engine.errors import MicrophoneError
from engine.explain.bars import bars_figure
from engine.explain.reasons import Reasons, reasons
from engine.explain.running_evidence import RunningEvidence
from engine.figure import Figure
from engine.live.identify import identify
from engine.live.takes import gather
from engine.recognizer import Recognizer
from engine.types import RATE, Analysis, Samples, Source
from spkgui.gui.state.capture import Capture
from spkgui.gui.state.notices import Notices
from spkgui.gui.state.player import Player
from spkgui.gui.state.roster import Roster
from spkgui.gui.state.stores import Edit
from spkgui.gui.state.trainer import Trainer
from spkgui.gui.worker import Job, Worker

_USUAL_UTTERANCE_S = 3


@dataclass(frozen=True)
class Glance:
    """How things stand while the person is still talking."""

    bars: Figure
    evidence: Figure


class Answers(QObject):
    changed = Signal()  # the answer, or whether it is hidden
    looked = Signal()  # there is another `glance`, while the person is still talking

    def __init__(
        self, worker: Worker, capture: Capture, trainer: Trainer, roster: Roster, player: Player, notices: Notices
    ) -> None:
        super().__init__()
        self._worker, self._capture, self._trainer = worker, capture, trainer
        self._roster, self._player, self._notices = roster, player, notices
        self.last: Reasons | None = None
        self.glance: Glance | None = None
        self.claim: str | None = None  # the name that is being verified
        self.trouble = ""  # with the microphone, in place of an answer
        self.learned_as = ""  # the last utterance is among this speaker's takes
        self._takes_then: set[str] = set()
        self.guess_first = False
        self.hidden = False
        trainer.changed.connect(self._analyse_again)
        roster.wiped.connect(self._forget)

    @property
    def analysis(self) -> Analysis | None:
        return self.last.analysis if self.last else None

    @property
    def listening(self) -> bool:
        return self._capture.activity == "identify"

    def identify(self, claim: str | None = None) -> None:
        """From the microphone. With `claim`, verifies that name."""
        self._start(lambda job, recognizer, source: self._live(job, recognizer, source, claim), None, claim)

    def identify_file(self, path: Path, claim: str | None = None) -> None:
        def work(job: Job, recognizer: Recognizer, source: Source) -> Analysis:
            return _judge(recognizer, gather(source, progress=job), claim)

        self._start(work, FileSource(path), claim)

    def identify_as_live(self, path: Path) -> None:
        """Plays a demo clip aloud and listens to it, as if it came from the microphone."""

        def work(job: Job, recognizer: Recognizer, source: Source) -> Analysis:
            replay.samples = read(path)
            job.post(replay.samples)
            return self._live(job, recognizer, source, None)

        self._start(work, replay := Replay(np.zeros(0, np.float32)), None)

    def correct(self, name: str) -> None:
        """That was me: adds the last utterance to a speaker's takes."""
        if (analysis := self.analysis) is not None:
            samples = analysis.samples

            def learned(edit: Edit) -> None:
                if self.analysis is analysis:
                    self._takes_then = {take.digest for take in self._roster.voices.get(edit.names[0], [])}
                    self.learned_as = edit.names[0]

            self._roster.add(name, samples, learned)

    def set_guess_first(self, guess_first: bool) -> None:
        self.guess_first = guess_first
        self.hidden = guess_first and self.listening
        self.changed.emit()

    def reveal(self) -> None:
        self.hidden = False
        self.changed.emit()

    def _live(self, job: Job, recognizer: Recognizer, source: Source, claim: str | None) -> Analysis:
        colours = self._roster.colours
        running = RunningEvidence(recognizer, colours)

        def on_look(analysis: Analysis) -> None:
            if analysis.opinions:
                running.add(analysis)
                job.post(Glance(bars_figure(analysis, colours), running.figure(_USUAL_UTTERANCE_S)))

        return identify(recognizer, source, self._capture.hear_and_plot, on_look, job, claim=claim)

    def _start(
        self, judge: Callable[[Job, Recognizer, Source], Analysis], source: Source | None, claim: str | None
    ) -> None:
        def work(job: Job, source: Source) -> Reasons:
            recognizer = self._trainer.wait(job)
            return reasons(recognizer, judge(job, recognizer, source), self._roster.colours, claim)

        self._notices.clear()
        self._trainer.resume()
        self.glance, self.claim = None, claim
        self._capture.start("identify", work, self._answered, self._failed, self._update, source)

    def _update(self, value: Glance | Samples) -> None:
        if isinstance(value, Glance):
            self.glance = value
            self.looked.emit()
        else:
            self._player.play(value, optional=True)

    def _answered(self, answer: Reasons) -> None:
        self._worker.cancel("again")
        self.trouble = self.learned_as = ""
        self.hidden = self.guess_first and bool(answer.analysis.opinions)
        self._show(answer)
        if answer.recognizer is not self._trainer.recognizer:
            self._analyse_again()

    def _failed(self, error: Exception) -> None:
        if not isinstance(error, MicrophoneError):
            self._notices.fail(error)
            return
        self.trouble, self.hidden = str(error), False
        self._show(None)
        if len(heard := error.heard) >= RATE and heard.any():
            claim = self.claim

            def use() -> None:
                self._start(lambda job, recognizer, source: _judge(recognizer, heard, claim), Replay(heard), claim)

            self._notices.warn(
                f"The microphone had recorded {len(heard) / RATE:.1f} s by then.", ("Identify that", use)
            )

    def _show(self, answer: Reasons | None) -> None:
        self.last = answer
        self.changed.emit()

    def _forget(self) -> None:
        self.glance = None
        self._worker.cancel("again")
        self.hidden, self.trouble = False, ""
        self._show(None)

    def _analyse_again(self) -> None:
        """The answer on screen always comes from the voices and the recipe in use."""
        recognizer, last, colours = self._trainer.recognizer, self.last, self._roster.colours
        if last is None:
            return
        if recognizer is None:
            self._forget()
            return
        if self.learned_as and not self._takes_then <= {t.digest for t in self._roster.voices.get(self.learned_as, [])}:
            self.learned_as = ""
        claim = last.claim if last.claim in recognizer.speakers else None

        def work(job: Job) -> Reasons:
            return reasons(recognizer, _judge(recognizer, last.analysis.samples, claim), colours, claim)

        self._worker.submit(work, self._show, key="again")


def _judge(recognizer: Recognizer, samples: Samples, claim: str | None) -> Analysis:
    return recognizer.analyse(samples) if claim is None else recognizer.verify(claim, samples)
