"""A moment of quiet, then a voice. It ends in Ready, or in the one thing to fix."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent

from engine.errors import MicrophoneError
from engine.explain.room import QUIET_S, SPEECH_S, RoomReport, check_room
from engine.live.takes import record
from engine.types import Source
from spkgui.gui.controller import Controller
from spkgui.gui.headline import Headline
from spkgui.gui.layout import centred, column, row
from spkgui.gui.pages.page import Page
from spkgui.gui.plots.figure_view import FigureView
from spkgui.gui.plots.live import LivePlots
from spkgui.gui.theme import theme
from spkgui.gui.widgets import announce, button, label
from spkgui.gui.worker import Job

_LONGEST_S = 14


class RoomCheckPage(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._report: RoomReport | None = None
        self.headline, self.advice = Headline(), label(role="reading", wrap=True)
        self.levels, self._waveform = label(role="lead", wrap=True), FigureView()
        self._waveform.setFixedHeight(190)
        self._live = LivePlots(controller.capture, self._waveform)
        self.again = button("Check again", self._start, primary=True, icon="microphone", large=True)
        self._close = button("Close", lambda: controller.page_wanted.emit("Identify"), large=True)
        parts = label("Room check", "lead"), self.headline, self.advice, self.levels, self._waveform
        self.setLayout(centred(column(*parts, row(self.again, None, self._close), spacing=10), 900))
        self._ticker = QTimer(self, interval=100)
        self._ticker.timeout.connect(self.refresh)
        self.refresh_on(controller.capture.changed, theme().changed)

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():  # as when the window is restored
            self._start()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.controller.capture.activity == "room":
            self.controller.capture.cancel()
        self._ticker.stop()
        self._live.run(False)

    def refresh(self) -> None:
        capture, report = self.controller.capture, self._report
        running = capture.activity == "room"
        self._live.run(running)
        self._waveform.setVisible(self.roomy)
        self.again.setEnabled(not running)
        if running and capture.live and capture.live.end_s > QUIET_S:
            who = "Somebody who is enrolled" if self.controller.roster.voices else "Anybody"
            report = RoomReport(
                False, "Now speak", f"{who} should talk for a few seconds, from where people will stand."
            )
        elif running:
            report = RoomReport(False, "Quiet, please", "spkgui is listening to the room.")
        else:
            self._ticker.stop()
            report = report or RoomReport(False, "Cancelled", "The check takes about six seconds.")
        if report.headline != self.headline.text():
            announce(self, f"{report.headline}. {report.advice}")
        self.headline.say(report.headline, "" if running else "good" if report.ready else "warning")
        self._close.setText("Done" if report.ready else "Close")
        self.advice.setText(report.advice)
        self.levels.setText(report.levels)

    def _start(self) -> None:
        capture, recognizer = self.controller.capture, self.controller.trainer.recognizer

        def work(job: Job, source: Source) -> RoomReport:
            return check_room(
                record(source, capture.hear_and_plot, job, speech_s=SPEECH_S, max_s=_LONGEST_S), recognizer
            )

        def failed(error: Exception) -> None:
            headline = "Microphone trouble" if isinstance(error, MicrophoneError) else "The check failed"
            self._report = RoomReport(False, headline, self.controller.notices.describe(error))

        self._report = None
        self._waveform.show_message("", "Waveform")
        capture.start("room", work, lambda report: setattr(self, "_report", report), failed)
        self._ticker.start()
