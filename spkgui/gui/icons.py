"""Icons. Their files are drawn in one grey that suits both themes."""

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap

import resources

_SIDE = 64


@cache
def icon(name: str, colour: str = "") -> QIcon:
    drawn = QIcon(str(resources.ICONS / f"{name}.svg"))
    if not colour:
        return drawn
    pixmap = drawn.pixmap(_SIDE)
    with QPainter(pixmap) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
        painter.fillRect(pixmap.rect(), QColor(colour))
    result = QIcon(pixmap)
    result.addPixmap(drawn.pixmap(_SIDE), QIcon.Mode.Disabled)
    return result


@cache
def dot(colour: str) -> QIcon:
    """A speaker's colour, to go beside the name."""
    pixmap = QPixmap(_SIDE, _SIDE)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        painter.drawEllipse(pixmap.rect().adjusted(10, 10, -10, -10))
    result = QIcon(pixmap)
    result.addPixmap(pixmap, QIcon.Mode.Selected)
    return result
