"""The first page: who is speaking, and why."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from spkgui.gui.controller import Controller
from spkgui.gui.layout import centred, column, panel, row, stretched
from spkgui.gui.pages.answer_card import AnswerCard
from spkgui.gui.pages.reason_plots import ReasonPlots
from spkgui.gui.pages.voices_page import VoicesPage
from spkgui.gui.theme import theme
from spkgui.gui.widgets import button, label

_BEFORE_AN_ANSWER = "The reasons for each answer will be drawn here. You can also drop an audio file."
_WITHOUT_MICROPHONE = "Files and the demo voices work without a microphone."


class IdentifyPage(VoicesPage):
    shows_answers = True

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.card, self.plots = AnswerCard(controller), ReasonPlots(controller)
        self._hint = label(role="lead", wrap=True)
        self._enrol = button("Enrol another speaker", controller.enrolment.ask_name, icon="add")
        self._rescue = button("Try the demo voices", controller.try_demo, icon="play")
        self._waiting = self._build_waiting()
        self.set_contents(stretched(column(self.card, self.plots, self._waiting, margin=12), 0, 1, 1))
        self.refresh_on(controller.answers.changed, controller.capture.changed)
        controller.trainer.changed.connect(self.card.refresh)
        theme().changed.connect(self.card.refresh)

    def refresh(self) -> None:
        super().refresh()
        answers = self.controller.answers
        plotted = answers.listening or answers.last is not None
        (self._waiting if plotted else self.plots).hide()
        (self.plots if plotted else self._waiting).show()
        self._hint.setText(_WITHOUT_MICROPHONE if answers.trouble else _BEFORE_AN_ANSWER)
        self._enrol.setVisible(not answers.trouble)
        self._rescue.setVisible(bool(answers.trouble))
        self.card.refresh()
        self.plots.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.invalidate()  # the live plots stop while out of sight

    def _build_waiting(self) -> QWidget:
        self._hint.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        room = button("Check the room", lambda: self.controller.page_wanted.emit("Room check"))
        return panel(centred(column(self._hint, row(None, self._enrol, self._rescue, room, None), spacing=14), 720))
