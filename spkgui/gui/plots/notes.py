"""The words and numbers that are written on a plot."""

from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QPainter

from engine.figure import Note

_REACH = 1000  # pixels: more than any text needs
_GAP = 4


class NotesItem(pg.UIGraphicsItem):
    """All of a plot's notes. A pg.TextItem for each would take a millisecond to make, and a matrix has hundreds."""

    def __init__(self) -> None:
        super().__init__()
        self.set_notes([], QFont(), False)

    def set_notes(self, notes: Sequence[tuple[Note, str]], font: QFont, beside: bool) -> None:
        """Each comes with its colour. It is centred on its point, or stands `beside` it on the right."""
        self._notes, self._font, self._beside = notes, font, beside
        self.update()

    def paint(self, painter: QPainter, *options: object) -> None:
        # Text is drawn in the view box's pixels, or it would be stretched with the data.
        to_pixels = self.itemTransform(self.getViewBox())[0]
        painter.setTransform(to_pixels.inverted()[0], combine=True)
        painter.setFont(self._font)
        side = Qt.AlignmentFlag.AlignLeft if self._beside else Qt.AlignmentFlag.AlignHCenter
        room = QRectF(_GAP if self._beside else -_REACH, -_REACH, 2 * _REACH, 2 * _REACH)
        for note, colour in self._notes:
            painter.setPen(colour)
            place = room.translated(to_pixels.map(QPointF(note.x, note.y)))
            painter.drawText(place, side | Qt.AlignmentFlag.AlignVCenter, note.text)
