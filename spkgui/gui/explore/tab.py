"""What the tabs of Explore share."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QLayout, QStackedWidget

from engine.explain.reasons import Reasons
from spkgui.gui.controller import Controller
from spkgui.gui.layout import centred, column, panel
from spkgui.gui.pages.page import Page
from spkgui.gui.widgets import label
from spkgui.gui.wording import explanation
from spkgui.gui.worker import Job


class Tab(Page):
    """Shows its contents, or else says what it is waiting for. It runs one job at a time, and none out of sight."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._job: Job | None = None
        self.message = label(role="lead", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self._stack = QStackedWidget()
        self._stack.addWidget(panel(centred(column(self.message), 560)))
        self.setLayout(column(self._stack))

    def set_contents(self, layout: QLayout) -> None:
        layout.setContentsMargins(0, 10, 0, 0)
        self._stack.addWidget(panel(layout))

    def show_contents(self) -> None:
        self._stack.setCurrentIndex(1)

    def wait_with(self, text: str) -> None:
        self.cancel()
        self.message.setText(text)
        self._stack.setCurrentIndex(0)

    def utterance(self, purpose: str) -> Reasons | None:
        """The last answer, if it had speech. If not, the tab says that it needs one."""
        answers = self.controller.answers
        if answers.hidden:
            self.wait_with("Let the audience guess, then press Reveal.")
        elif answers.last is None or answers.last.closest is None:
            self.wait_with(explanation(answers) or f"Identify somebody first. Then you can {purpose}.")
        else:
            self.show_contents()
            return answers.last
        return None

    def compute(
        self,
        work: Callable[[Job], Any],
        done: Callable[[Any], object] | None = None,
        failed: Callable[[str], object] | None = None,
        update: Callable[[Any], object] | None = None,
        title: str = "",
    ) -> None:
        def fail(error: Exception) -> None:
            (failed or self.wait_with)(self.controller.notices.describe(error))

        self.cancel()
        self._job = self.controller.explainer.submit(work, done, fail, update, title=title)

    def hideEvent(self, event: QHideEvent) -> None:
        if self._job and self._job.active:
            self.cancel()
            self.invalidate()

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()
