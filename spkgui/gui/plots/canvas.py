"""Draws a Figure with pyqtgraph."""

import html
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPen

from engine.figure import Figure, Image, Note, Series, colour_of
from engine.words import shortened
from spkgui.gui.looks import Look
from spkgui.gui.plots.notes import NotesItem

# Longer curves are drawn as separate thin strokes, and then without antialiasing: each is many times faster.
_JOINED_POINTS, _SMOOTH_POINTS = 150, 1000


def series_colours(figure: Figure) -> list[str]:
    return [colour_of(place if series.colour is None else series.colour) for place, series in enumerate(figure.series)]


def image_levels(image: Image) -> tuple[float, float]:
    finite = image.values[np.isfinite(image.values)]
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
    return low, high if high > low else low + 1


def _faded(colour: str, alpha: int) -> QColor:
    result = QColor(colour)
    result.setAlpha(alpha)
    return result


class Canvas(pg.GraphicsView):
    """Its items are reused from figure to figure, which is what makes live plots quick."""

    def __init__(self, look: Look) -> None:
        super().__init__()
        # A PlotItem would give the same, and spend most of its time building menus that are never shown.
        self.box = pg.ViewBox(enableMenu=False)
        self.axes = {side: pg.AxisItem(side, linkView=self.box) for side in ("left", "bottom")}
        self.plot = pg.GraphicsLayout()
        self.plot.setSpacing(0)
        for item, place in ((self.axes["left"], (0, 0)), (self.box, (0, 1)), (self.axes["bottom"], (1, 1))):
            self.plot.addItem(item, *place)
        self.setCentralItem(self.plot)
        self.figure: Figure | None = None
        self._pool: dict[str, list[Any]] = {}
        self._used: Counter[str] = Counter()
        self._drawn_axes: object = None
        self._slide = 0.0
        self.moved = False  # by the user, since the zoom was last reset
        self.box.sigRangeChangedManually.connect(self._note_move)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)
        self.box.disableAutoRange()
        self.set_look(look)

    def set_look(self, look: Look) -> None:
        self.look, self._drawn_axes = look, None
        self._font = QFont(self.font())
        self._font.setPointSize(look.axis_pt)
        self._shades = pg.ColorMap(None, [QColor(shade) for shade in look.shades]).getLookupTable(nPts=256)
        self.plot.setContentsMargins(0, look.axis_pt - 1, 8, 0)  # the top tick's text needs the room
        self.setBackground(look.surface)
        for axis in self.axes.values():
            axis.setPen(look.border)
            axis.setTextPen(look.muted)
            axis.setStyle(tickFont=self._font, maxTickLevel=0, tickLength=4, tickAlpha=255)
            axis.enableAutoSIPrefix(False)
        self.axes["left"].setTickDensity(0.5 if look.projector else 1)
        if self.figure:
            self.draw(self.figure)

    def draw(self, figure: Figure, keep_zoom: bool = False) -> None:
        self.figure = figure
        self.plot.show()  # hidden items would not count when the range is fitted
        self._used.clear()
        self._draw_axes(figure)
        if figure.image:
            self._draw_image(figure.image)
        if figure.spans:
            starts, ends = np.array(figure.spans).T
            low, high = figure.y_range or (-1e4, 1e4)
            self._boxes("spans", _faded(self.look.accent, 34), starts, ends, low, high, depth=-2)
        bars = [series for series in figure.series if series.style == "bars"]
        for series, colour in zip(figure.series, series_colours(figure), strict=True):
            self._draw_series(series, colour, bars)
        if figure.notes:
            self._draw_notes(figure)
        for kind, items in self._pool.items():
            for place, item in enumerate(items):
                item.setVisible(place < self._used[kind])
        if not keep_zoom:
            self.reset_zoom()

    def clear(self) -> None:
        self.figure = None
        self.plot.hide()

    def slide(self, distance: float) -> None:
        """Moves what is drawn along x, and leaves the axes as they are."""
        self._slide = distance
        for kind in ("curves", "spans"):
            for item in self._pool.get(kind, []):
                item.setX(distance)

    def reset_zoom(self) -> None:
        self.moved = False
        if not (figure := self.figure):
            return
        if not (figure.x_range and figure.y_range):
            shown = [item for kind, items in self._pool.items() if kind not in ("notes", "spans") for item in items]
            self.box.autoRange(padding=0 if figure.image else 0.05, items=[item for item in shown if item.isVisible()])
        if figure.x_range or figure.y_range:
            self.box.setRange(xRange=figure.x_range, yRange=figure.y_range, padding=0)

    def _note_move(self) -> None:
        self.moved = True

    def _item(self, kind: str, make: Callable[[], Any], depth: float) -> Any:
        items = self._pool.setdefault(kind, [])
        if self._used[kind] == len(items):
            items.append(make())
            self.box.addItem(items[-1], ignoreBounds=kind in ("notes", "spans"))
        item = items[self._used[kind]]
        item.setZValue(depth or self._used.total())
        self._used[kind] += 1
        return item

    def _draw_axes(self, figure: Figure) -> None:
        axes = figure.x_label, figure.y_label, figure.x_ticks, figure.y_ticks, figure.square
        if axes == self._drawn_axes:
            return
        self._drawn_axes = axes
        self.box.setAspectLocked(figure.square)
        letters = 16 if self.look.projector else 22
        style = {"color": self.look.muted, "font-size": f"{self.look.axis_pt}pt"}
        for side, text, ticks in (("bottom", figure.x_label, figure.x_ticks), ("left", figure.y_label, figure.y_ticks)):
            axis = self.axes[side]
            axis.setLabel(html.escape(text), siPrefixEnableRanges=(), **style)  # or 0.5 could read as 500
            axis.showLabel(bool(text))
            axis.setTicks([[(place, shortened(name, letters)) for place, name in ticks]] if ticks else None)
        metrics = QFontMetrics(self._font)
        names = [shortened(name, letters) for _, name in figure.y_ticks] or ["-0.001"]
        label_room = metrics.height() + 4 if figure.y_label else 0
        self.axes["left"].setWidth(max(map(metrics.horizontalAdvance, names)) + 12 + label_room)
        self.axes["bottom"].setHeight(metrics.height() * (2 if figure.x_label else 1) + 9)

    def _draw_image(self, image: Image) -> None:
        item = self._item("images", pg.ImageItem, -3)
        item.setImage(np.asarray(image.values, np.float32), levels=image_levels(image), lut=self._shades)
        (left, right), (bottom, top) = image.x_range, image.y_range
        item.setRect(QRectF(left, bottom, right - left, top - bottom))

    def _pen(self, colour: str, width: float, dashed: bool = False) -> QPen:
        width *= self.devicePixelRatioF() * (2 if self.look.projector else 1)
        return pg.mkPen(colour, width=width, style=Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)

    def _curve(self, x: np.ndarray, y: np.ndarray, colour: str, dashed: bool = False, connect: str = "finite") -> None:
        joined, smooth = len(x) <= _JOINED_POINTS, len(x) <= _SMOOTH_POINTS
        item = self._item("curves", pg.PlotCurveItem, 0)
        item.setSegmentedLineMode("off" if joined or (dashed and smooth) else "on")
        pen = self._pen(colour, 1.6 if joined else 1, dashed and smooth)
        item.setData(x, y, pen=pen, antialias=smooth, connect=connect)
        item.setX(self._slide)

    def _boxes(self, kind: str, colour: QColor, *edges: Any, depth: float = 0) -> None:
        item = self._item(kind, lambda: pg.BarGraphItem(x0=[0], x1=[0], y0=[0], y1=[0], pen=pg.mkPen(None)), depth)
        x0, x1, y0, y1 = np.nan_to_num(np.broadcast_arrays(*edges))
        item.setOpts(x0=x0, x1=x1, y0=y0, y1=y1, brush=colour)
        item.setX(self._slide)

    def _draw_series(self, series: Series, colour: str, bars: Sequence[Series]) -> None:
        x, y = np.asarray(series.x, float), np.asarray(series.y, float)
        if not len(x):
            return
        if series.style == "rows":
            self._boxes("bars", QColor(colour), 0 if series.low is None else series.low, x, y - 0.33, y + 0.33)
            return
        if series.style == "bars":
            x, width = _beside_each_other(series, bars)
            self._boxes("bars", QColor(colour), x - width / 2, x + width / 2, 0, y)
        elif series.style in ("dots", "marks"):
            marks, scale = series.style == "marks", 1.6 if self.look.projector else 1
            item = self._item("dots", pg.ScatterPlotItem, 0)
            pen, brush = (
                pg.mkPen(self.look.surface if marks else None),
                _faded(colour, 255 if marks or len(x) < 40 else 170),
            )
            item.setData(x, y, size=(11 if marks else 4.5) * scale, symbol="d" if marks else "o", pen=pen, brush=brush)
        else:
            self._curve(x, y, colour, series.style == "dashed")
        if series.low is not None and series.high is not None:
            ends = np.column_stack([series.low, series.high]).ravel()
            self._curve(x.repeat(2), ends, self.look.text if series.style == "bars" else colour, connect="pairs")

    def _draw_notes(self, figure: Figure) -> None:
        image, look = figure.image, self.look
        middle = sum(image_levels(image)) / 2 if image else 0

        def colour(note: Note) -> str:
            shade = image_value(image, note.x, note.y) if image else None
            return look.surface if shade is not None and shade > middle else look.text

        beside_rows = any(series.style == "rows" for series in figure.series)
        notes = [(note, colour(note)) for note in figure.notes]
        self._item("notes", NotesItem, 1000).set_notes(notes, self._font, beside_rows)


def _beside_each_other(series: Series, bars: Sequence[Series]) -> tuple[np.ndarray, float]:
    """The middles and the width of a series' bars, which share their places with those of other series."""
    places = np.concatenate([other.x for other in bars]).astype(float)
    distinct = np.unique(places)
    room = 0.8 * float(np.diff(distinct).min()) if len(distinct) > 1 else 0.8
    if len(distinct) == len(places):
        return np.asarray(series.x, float), room
    place = next(place for place, other in enumerate(bars) if other is series)
    return series.x + room * ((place + 0.5) / len(bars) - 0.5), room / len(bars)


def image_value(image: Image, x: float, y: float) -> float | None:
    shares = [(at - low) / (high - low or 1) for at, (low, high) in ((x, image.x_range), (y, image.y_range))]
    if not image.values.size or not all(0 <= share < 1 for share in shares):
        return None
    return float(image.values[tuple(int(share * n) for share, n in zip(shares, image.values.shape, strict=True))])
