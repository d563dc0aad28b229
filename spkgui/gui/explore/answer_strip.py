"""The last answer, small, and the button that asks for another."""

from PySide6.QtWidgets import QWidget

from engine.words import shortened
from spkgui.gui.controller import Controller
from spkgui.gui.layout import row
from spkgui.gui.widgets import button, label, show_running
from spkgui.gui.wording import headline


class AnswerStrip(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._answers = controller.answers
        self.answer, self.reveal = label(role="title"), button("Reveal", controller.answers.reveal)
        self.identify = button("Identify", controller.toggle_identify, primary=True, icon="microphone")
        self.setLayout(row(self.answer, self.reveal, self.identify, spacing=12))
        controller.answers.changed.connect(self._refresh)
        controller.capture.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        answers = self._answers
        self.answer.setText("Listening…" if answers.listening else shortened(headline(answers), 22))
        self.reveal.setVisible(answers.hidden and not answers.listening)
        show_running(self.identify, answers.listening, "Identify")
