"""A name in large type, beside the colour of its speaker."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy

from spkgui.gui.widgets import FittedLabel, set_tone


class Headline(FittedLabel):
    def __init__(self, role: str = "answer") -> None:
        super().__init__(role=role, least=0.4 if role == "answer" else 0.7)
        self._colour = ""
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def say(self, text: str, tone: str = "", colour: str = "") -> None:
        """Without a `colour` there is no dot."""
        self.setText(text)
        set_tone(self, tone)
        if colour != self._colour:
            self._colour = colour
            self.update()

    def text_area(self) -> QRect:
        return self.contentsRect().adjusted(self.height() * 3 // 4 if self._colour else 0, 0, 0, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._colour:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(self._colour))
                painter.drawEllipse(QRectF(1, self.height() / 4, self.height() / 2, self.height() / 2))
