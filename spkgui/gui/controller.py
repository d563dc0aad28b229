"""Joins the window's state and its workers. Pages reach everything through this."""

import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from engine.audio.demo import demo_voices
from spkgui import settings
from spkgui.gui.state.answers import Answers
from spkgui.gui.state.capture import Capture
from spkgui.gui.state.enrolment import Enrolment
from spkgui.gui.state.listening import Listening
from spkgui.gui.state.notices import Notices
from spkgui.gui.state.player import Player
from spkgui.gui.state.preferences import Preferences
from spkgui.gui.state.roster import Roster
from spkgui.gui.state.stores import Edit
from spkgui.gui.state.trainer import Trainer
from spkgui.gui.state.voice_model import VoiceModel
from spkgui.gui.worker import Job, Worker

CLOSING_S = 0.7


class Controller(QObject):
    page_wanted = Signal(str)
    answer_coming = Signal()
    frame_wanted = Signal(float)  # the time of a frame to look at closely

    def __init__(self) -> None:
        super().__init__()
        self.preferences = preferences = Preferences()
        self.notices = notices = Notices()
        # Each kind of work has a thread, so that none waits for another kind.
        kinds = "hearing", "library", "explainer", "lab", "network", "devices", "files"
        self.workers = [Worker(kind, notices.fail) for kind in kinds]
        hearing, self._library, self.explainer, self.lab, network, devices, self._files = self.workers
        self.player = Player(devices)
        self.capture = Capture(hearing, devices, self.player, notices, preferences)
        self.roster = Roster(self._library, notices, preferences)
        self.trainer = Trainer(self._library, self.roster, notices, preferences)
        self.voice_model = VoiceModel(network, self.trainer, notices, preferences)
        self.answers = Answers(self.explainer, self.capture, self.trainer, self.roster, self.player, notices)
        self.enrolment = Enrolment(self.explainer, self.capture, self.roster, self.trainer, notices)
        self.listening = Listening(self.capture, self.trainer, self.roster, self.player, notices, preferences)

    def start(self, library: Path | None) -> None:
        """Opens `library`, or else the one of the last run."""
        last = Path(self.preferences.library) if self.preferences.library else None
        usual = last if last and last.exists() else settings.default_library()
        self.voice_model.restore()
        self.roster.open(library or usual, remember=False)
        if library is None and last not in (None, usual):
            self.notices.warn(f"{last} is not there now, so the default library is open.")
        self.capture.rescan(quietly=True)

    @property
    def busy(self) -> bool:
        return any(worker.busy for worker in self.workers)

    def job_in_progress(self) -> Job | None:
        """The latest of those that the status bar shows."""
        jobs = [job for worker in self.workers for job in worker.jobs if job.title]
        return max(jobs, key=lambda job: job.submitted_at, default=None)

    def toggle_identify(self, claim: str | None = None) -> None:
        if self.answers.listening:
            self.capture.stop()
        elif self._has_voices():
            self.answer_coming.emit()
            self.answers.identify(claim)

    def identify_file(self, path: Path, claim: str | None = None) -> None:
        if self._has_voices():
            self.answer_coming.emit()
            self.answers.identify_file(path, claim)

    def toggle_listen(self, file: Path | None = None) -> None:
        if self.listening.active and file is None:
            self.capture.stop()
        elif self._has_voices():
            self.page_wanted.emit("Listen")
            self.listening.start(file)

    def try_demo(self) -> None:
        """Adds the demo voices as guests, and has one of them speak."""

        def speak(edit: Edit) -> None:
            self.answers.identify_as_live(next(iter(demo_voices().values())).clips[0])
            self.notices.tell(
                "Three synthetic voices are here as guests. Hear the others, and a stranger, under Demo voice.",
                ("Remove them", lambda: self.roster.remove(edit.names)),
            )

        self.page_wanted.emit("Identify")
        self.roster.add_demo(speak)

    def inspect_frame(self, time_s: float) -> None:
        if self.answers.last and self.answers.last.fit and not self.answers.listening:
            self.page_wanted.emit("Explore")
            self.frame_wanted.emit(time_s)

    def save(self, path: Path, write: Callable[[], object]) -> None:
        """Writes a file for the user on a worker, and says so."""
        self._files.submit(lambda job: write(), lambda _: self.notices.tell(f"Saved {path}."), essential=True)

    def cancel(self) -> bool:
        """Cancels whatever the user is waiting for. False if there is nothing."""
        self.player.stop()
        if self.enrolment.phase:
            self.enrolment.end()
        elif self.listening.active:  # the turn in progress is worth keeping
            self.capture.stop()
        elif self.capture.activity:
            self.capture.cancel()
        elif job := self.job_in_progress():
            job.cancel()
        else:
            return False
        return True

    def close(self) -> None:
        """A take or a file that is being saved is waited for, however long it takes. Nothing else is."""
        self.enrolment.handover.stop()
        self.capture.stop()
        self.player.stop()
        for worker in self.workers:
            worker.close()
        deadline = time.monotonic() + CLOSING_S
        for worker in (self._library, self._files):
            worker.wait_for_essentials()
        ended = [worker.join(deadline - time.monotonic()) for worker in self.workers]
        if all(ended):
            self.roster.close()
        self.preferences.store.sync()

    def _has_voices(self) -> bool:
        """If there are none, it tells the user."""
        if self.roster.voices or self.roster.changing:
            return True
        self.notices.tell("Nobody is enrolled yet.", ("Enrol a speaker", self.enrolment.ask_name))
        return False
