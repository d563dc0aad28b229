"""What stands in for a page until somebody is enrolled."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QWidget

from spkgui.gui import icons
from spkgui.gui.controller import Controller
from spkgui.gui.layout import card, centred, column, row
from spkgui.gui.network_panel import OFFER, NetworkPanel
from spkgui.gui.widgets import button, label

_LINES_WITH_LOGO = 30


class Welcome(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._model = controller.voice_model
        self._logo = logo = QLabel()
        logo.setPixmap(icons.icon("spkgui").pixmap(64))
        heading = label("Nobody is enrolled yet", "heading")
        lead = label(
            "Record each person for ten seconds. Then spkgui tells you who is speaking, and why.", "lead", True
        )
        hint = label(
            "The demo voices are synthetic, and need no microphone. You can also drop audio files here.", "small", True
        )
        for part in (logo, heading, lead, hint):
            part.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.enrol = button(
            "Enrol a speaker", controller.enrolment.ask_name, primary=True, icon="microphone", large=True
        )
        self.demo = button("Try the demo voices", controller.try_demo, icon="play", large=True)
        self.decline = button("Not now", self._model.decline)
        self.network = NetworkPanel(self._model, self.decline)
        self.offer = card(
            column(label("More accuracy, if you like", "title"), label(OFFER, "muted", True), self.network)
        )
        start = column(logo, heading, lead, row(None, self.enrol, self.demo, None, spacing=12), hint, spacing=14)
        self.setLayout(centred(column(start, self.offer, spacing=28), 640))
        self._model.changed.connect(self._show_offer)
        self._show_offer()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._logo.setVisible(self.height() >= _LINES_WITH_LOGO * self.fontMetrics().height())

    def _show_offer(self) -> None:
        self.offer.setVisible(self._model.worth_offering)
