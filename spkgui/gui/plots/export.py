"""A figure as a picture on white, whatever the theme."""

import html
from collections.abc import Callable
from functools import cache, partial

from PySide6.QtCore import QBuffer, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QTextDocument
from PySide6.QtWidgets import QApplication

from engine.figure import Figure
from engine.live.turn_files import csv_line
from spkgui.gui.looks import LIGHT
from spkgui.gui.plots.canvas import Canvas
from spkgui.gui.plots.legend import legend

SIZE = QSize(760, 460)
_MARGIN = 12
_PNG_SCALE = 2


@cache
def _canvas() -> Canvas:
    canvas = Canvas(LIGHT)
    canvas.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    canvas.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
    return canvas


def _paint(figure: Figure, painter: QPainter) -> None:
    heading = QTextDocument()
    heading.setDefaultFont(QApplication.font())
    heading.setDocumentMargin(_MARGIN)
    heading.setTextWidth(SIZE.width())
    heading.setHtml(f'<div style="color: {LIGHT.text}"><b>{html.escape(figure.title)}</b><br>{legend(figure, LIGHT)}')
    area = QRect(0, 0, SIZE.width(), SIZE.height())
    painter.fillRect(area, Qt.GlobalColor.white)
    heading.drawContents(painter)
    area.adjust(_MARGIN, int(heading.size().height()), -_MARGIN, -_MARGIN)
    canvas = _canvas()
    canvas.resize(area.size())
    canvas.show()
    canvas.draw(figure)
    canvas.plot.layout.activate()
    canvas.reset_zoom()
    canvas.scene().prepareForPaint()
    canvas.scene().render(painter, QRectF(area), QRectF(canvas.rect()))
    canvas.hide()


def picture(figure: Figure) -> QImage:
    image = QImage(SIZE * _PNG_SCALE, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(_PNG_SCALE, _PNG_SCALE)
        _paint(figure, painter)
    return image


def encoder(figure: Figure, form: str) -> Callable[[], bytes]:
    """Draws now, on the GUI thread. What it returns does the slow rest, on any thread."""
    if form == "csv":
        return partial(_csv, figure)
    return partial(_png, picture(figure)) if form == "png" else partial(bytes, _svg(figure))


def _csv(figure: Figure) -> bytes:
    header, rows = figure.table()
    return "".join([csv_line(header), *map(csv_line, rows)]).encode("utf-8-sig")


def _png(image: QImage) -> bytes:
    image.save(buffer := QBuffer(), "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def _svg(figure: Figure) -> bytes:
    from PySide6.QtSvg import QSvgGenerator

    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default version cannot clip
    generator.setOutputDevice(buffer := QBuffer())
    generator.setResolution(_canvas().logicalDpiX())
    generator.setSize(SIZE)
    generator.setViewBox(QRect(0, 0, SIZE.width(), SIZE.height()))
    with QPainter(generator) as painter:
        _paint(figure, painter)
    return bytes(buffer.data().data())
