"""The library, the voice model, and the progress of a long job."""

import time
from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QStatusBar

from engine.words import counted, shortened
from spkgui.gui.controller import Controller
from spkgui.gui.layout import panel, row
from spkgui.gui.widgets import PROGRESS_STEPS, FittedLabel, button, menu_text, progress_bar, tool_tip

_UNNOTICED_S = 0.25  # a job that ends sooner is never shown


class StatusBar(QStatusBar):
    def __init__(self, controller: Controller, show_settings: Callable[[], object]) -> None:
        super().__init__()
        self._controller = controller
        self.setSizeGripEnabled(False)
        self.library, self.task = FittedLabel(role="muted"), FittedLabel()
        self.library.setContentsMargins(12, 0, 0, 0)
        self._bar = progress_bar("Progress")
        self._bar.setFixedWidth(160)
        self.cancel, self.model = button("Cancel", self._cancel), button("", show_settings)
        for link in (self.cancel, self.model):
            link.setProperty("role", "link")
        self._progress = panel(row(self.task, self._bar, self.cancel))
        self.addWidget(self.library, 1)
        self.addPermanentWidget(self._progress)
        self.addPermanentWidget(self.model)
        self._later = QTimer(self, singleShot=True, interval=round(1000 * _UNNOTICED_S))
        self._later.timeout.connect(self._show_job)
        for worker in controller.workers:
            worker.changed.connect(self._show_job)
        controller.roster.changed.connect(self._show_library)
        controller.voice_model.changed.connect(self._show_model)
        self._show_job()
        self._show_model()

    def _cancel(self) -> None:
        if job := self._controller.job_in_progress():
            job.cancel()

    def _show_job(self) -> None:
        job = self._controller.job_in_progress()
        shown = job is not None and (self._progress.isVisible() or time.monotonic() - job.submitted_at >= _UNNOTICED_S)
        self._progress.setVisible(shown)
        if job and shown:
            self.task.setText(shortened(job.text or job.title, 70))
            self._bar.setValue(round(PROGRESS_STEPS * job.fraction))
        elif job and not self._later.isActive():
            self._later.start()

    def _show_library(self) -> None:
        listing = self._controller.roster.listing
        saved = counted(len(listing.voices) - len(listing.guests), "speaker")
        text = f"{saved} in {listing.path.name}" if listing.path else "No library is open: voices will not be saved"
        self.library.setText(text + (f", and {counted(len(listing.guests), 'guest')}" if listing.guests else ""))
        self.library.setToolTip(tool_tip(str(listing.path or "")))

    def _show_model(self) -> None:
        self.model.setText(f"Voice model: {menu_text(self._controller.voice_model.label)}")
