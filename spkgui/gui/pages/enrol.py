"""Enrolling by recording: a name, a text to read, and a meter of the speech so far."""

import time
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QLineEdit

from engine.library.names import MAX_NAME
from engine.live.takes import GOOD_ENROLMENT_S
from engine.types import HOP_S
from spkgui.gui import dialogs
from spkgui.gui.controller import Controller
from spkgui.gui.guest_switch import guest_switch
from spkgui.gui.headline import Headline
from spkgui.gui.layout import card, centred, column, panel, row
from spkgui.gui.pages.page import Page
from spkgui.gui.plots.figure_view import FigureView
from spkgui.gui.plots.live import LivePlots
from spkgui.gui.theme import theme
from spkgui.gui.widgets import announce, button, label, progress_bar, set_tone

# Any words will do. These have most of the sounds of English, and take about fifteen seconds.
PASSAGES = (
    "On Thursday morning we took the early ferry to the island. The sea was rough, but the view of the old lighthouse"
    " was worth it. We bought fresh bread, cheese and a jar of honey, and ate them on the beach while the gulls watched"
    " every move.",
    "My neighbour grows huge yellow pumpkins behind her garage. Each autumn she wheels the biggest one to the village"
    " show, where five judges weigh it with great care. She has never won a prize, though her soup is famous for miles"
    " around.",
    "Just before midnight, a quiet knock woke the whole house. Nobody was at the door, only a parcel wrapped in purple"
    " paper. Inside we found a brass key, a map of the zoo, and a short note which said: enjoy your journey, and bring"
    " warm shoes.",
)
_SILENT_FOR_TOO_LONG_S = 4


class EnrolPage(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._enrolment = enrolment = controller.enrolment
        self._phase = ""
        self.step, self.prompt = label(role="lead", wrap=True), Headline()
        self.name = QLineEdit(maxLength=MAX_NAME, placeholderText="Name")
        self.name.setProperty("large", True)
        self.name.setAccessibleName("Name of the speaker to enrol")
        self.name.returnPressed.connect(self._begin)
        self.name.textChanged.connect(self._enable)
        self.guest = guest_switch(controller.roster)
        self._naming = panel(column(self.name, self.guest))
        self.passage, self.status = label(role="reading", wrap=True), label(role="lead", wrap=True)
        self.meter = progress_bar("Speech collected", round(10 * GOOD_ENROLMENT_S))
        self._waveform = FigureView()
        self._waveform.setMinimumHeight(150)
        self._waveform.setMaximumHeight(190)
        self._live = LivePlots(controller.capture, self._waveform)
        self.start = button("Start recording", self._begin, primary=True, icon="microphone", large=True)
        self.stop = button("Stop and save", controller.capture.stop, primary=True, icon="stop", large=True)
        self._files = button("Use files instead…", self._ask_files, large=True)
        self.redo, self.skip = button("Redo", enrolment.redo, large=True), button("Skip", enrolment.skip, large=True)
        self.cancel = button("Cancel", enrolment.end, large=True)
        reading = card(column(label("Read this aloud, or say anything you like", "small"), self.passage), 18)
        buttons = row(self.start, self.stop, self._files, self.redo, self.skip, None, self.cancel)
        heading = column(self.step, self.prompt, self._naming, spacing=4)
        progress = column(self.status, self.meter, spacing=6)
        self.setLayout(centred(column(heading, reading, progress, self._waveform, buttons, spacing=12), 1000))
        self._ticker = QTimer(self, interval=100)
        self._ticker.timeout.connect(self._show_progress)
        enrolment.changed.connect(self.refresh)
        theme().changed.connect(self.refresh)

    def refresh(self) -> None:
        enrolment, phase = self._enrolment, self._enrolment.phase
        entered, self._phase = phase != self._phase, phase
        recording, naming = phase == "recording", phase == "naming"
        self._live.run(recording)
        self._ticker.stop()
        if phase in ("recording", "waiting"):
            self._ticker.start()
        if not phase:
            self._waveform.show_message("")
            return
        self.step.setText(self._step_text())
        self.prompt.setText(enrolment.name)
        taken = len(self.controller.roster.voices.get(enrolment.name, ()))
        self.passage.setText(PASSAGES[taken % len(PASSAGES)])
        self.start.setText({"naming": " Start recording", "waiting": " Start now"}.get(phase, " Try again"))
        self.cancel.setText("End the roll call" if enrolment.roll_call else "Cancel")
        self.redo.setText("Redo the last one" if enrolment.previous else "Redo")
        self.stop.setEnabled(recording)
        shown = {
            self._naming: naming,
            self._files: naming,
            self.prompt: not naming,
            self.meter: not naming,
            self.status: not naming,
            self._waveform: not naming and self.roomy,
            self.start: phase in ("naming", "waiting", "failed"),
            self.stop: phase in ("recording", "saving"),
            self.redo: recording or bool(enrolment.previous),
            self.skip: enrolment.roll_call,
        }
        for part in sorted(shown, key=shown.__getitem__):  # hiding first, so that the window never has to grow
            part.setVisible(shown[part])
        if entered or naming:
            self._enter(phase)
        self._enable()
        self._show_progress()

    def _enter(self, phase: str) -> None:
        if phase == "naming":
            self.guest.setChecked(self.controller.roster.guest_mode)
            self.name.setText(self._enrolment.name)
            self.name.setFocus()
        elif phase != "saving":
            (self.stop if phase == "recording" else self.start).setFocus()
            announce(self, self._enrolment.problem or f"{self._enrolment.name}. {self.step.text()}")
            if phase != "failed":
                self._waveform.show_message("", "Waveform")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._waveform.setVisible(self._phase != "naming" and self.roomy)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter presses the main button."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._phase in ("waiting", "failed"):
            self._begin()
        else:
            event.ignore()

    def _step_text(self) -> str:
        enrolment = self._enrolment
        if enrolment.phase == "naming":
            return "Enrol a speaker: who is it?"
        if not enrolment.roll_call:
            return "Adding a take to" if enrolment.name in self.controller.roster.voices else "Enrolling"
        thanks = f"Thank you, {enrolment.previous}. Next is number" if enrolment.previous else "Number"
        return f"{thanks} {enrolment.place + 1} of {len(enrolment.names)}"

    def _enable(self) -> None:
        for part in (self.start, self._files):
            part.setEnabled(self._phase != "naming" or bool(self.name.text().strip()))

    def _begin(self) -> None:
        if self._phase != "naming":
            self._enrolment.record()
        elif self.name.text().strip():
            self._enrolment.begin([self.name.text()])

    def _ask_files(self) -> None:
        def chosen(files: list[Path]) -> None:
            self._enrolment.end()
            self.controller.roster.add_files(name, files)

        name = self.name.text()
        dialogs.ask_files(self, "Enrol from files", chosen, dialogs.AUDIO)

    def _show_progress(self) -> None:
        capture, heard = self.controller.capture, self.controller.capture.heard
        speech_s = heard.speech_s if heard and self._phase == "recording" else 0.0
        text, tone = f"{speech_s:.1f} of {GOOD_ENROLMENT_S:.0f} s of speech. It stops by itself.", ""
        if self._phase == "failed":
            text, tone = self._enrolment.problem, "danger"
        elif self._phase == "waiting":
            text = f"Get ready: recording starts in {self._enrolment.handover.remainingTime() // 1000 + 1} s."
        elif self._phase == "saving":
            text, speech_s = "Saving…", self.meter.value() / 10
        elif time.monotonic() - capture.clipped_at < 2:
            text, tone = "Too loud: the sound is clipped. Move back a little.", "warning"
        elif heard and not speech_s and len(heard.selection.mask) * HOP_S > _SILENT_FOR_TOO_LONG_S:
            text, tone = "No voice yet. Speak up, or cancel and choose another microphone.", "warning"
        self.status.setText(text)
        set_tone(self.status, tone)
        self.meter.setValue(min(self.meter.maximum(), round(10 * speech_s)))
