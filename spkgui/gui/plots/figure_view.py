"""A plot on a card, with its title, legend, caption, cursor readout and menu."""

import re
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QFrame, QMenu, QSizePolicy

from engine import saving
from engine.figure import Figure
from spkgui.gui import dialogs
from spkgui.gui.layout import column, row, stretched
from spkgui.gui.plots import export
from spkgui.gui.plots.canvas import Canvas, image_value
from spkgui.gui.plots.legend import legend
from spkgui.gui.steps import steps
from spkgui.gui.theme import theme
from spkgui.gui.widgets import FittedLabel, add_entry, icon_button, label, refill_on_show

_BESIDE_TITLE = 110  # pixels for the margins and the buttons


class FigureView(QFrame):
    clicked = Signal(float, float)  # in the plot's own units

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.figure: Figure | None = None
        self.click_hint = ""  # what a click does, for the readout
        self.canvas = Canvas(theme().look)
        self.canvas.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.canvas.setMinimumSize(120, 50)
        self._title, self._readout = FittedLabel(role="title"), FittedLabel(role="small")
        self._readout.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._readout.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.caption, self.message = label(role="muted", wrap=True), label(role="muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        # It lies over the canvas, since swapping the two would lay out the whole window again.
        self.message.setParent(self.canvas)
        self.message.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.canvas.sigDeviceRangeChanged.connect(self._fit_message)
        self._legend, self._short_legend = label(role="small", wrap=True), label(role="small")
        self._short_legend.setMinimumWidth(1)
        for part in (self._legend, self._short_legend):
            part.setTextFormat(Qt.TextFormat.RichText)
        self.about = icon_button("about", "What does this plot show?")
        self.about.setCheckable(True)
        self.about.toggled.connect(self._arrange)
        self.menu = QMenu(self)
        refill_on_show(self.menu, self._fill_menu)
        self._more = icon_button("more", "Table, copy and save", self._open_menu)
        heading = stretched(
            row(self._title, self._readout, self._short_legend, self.about, self._more, spacing=6), 0, 1
        )
        layout = column(heading, self.caption, self._legend, self.canvas, spacing=0)
        layout.setContentsMargins(10, 5, 5, 5)
        self.setLayout(stretched(layout, 0, 0, 0, 1))
        self.canvas.scene().sigMouseMoved.connect(self._read_out)
        self.canvas.scene().sigMouseClicked.connect(self._click)
        theme().changed.connect(self._follow_theme)
        self.show_message("")

    def show_figure(self, figure: Figure, keep_zoom: bool = False) -> None:
        steps().drop(self, "draw")
        before, self.figure = self.figure, figure
        self.canvas.draw(figure, keep_zoom)
        if (
            self._set_legend(legend(figure, theme().look))
            or before is None
            or (before.title, before.caption) != (figure.title, figure.caption)
        ):
            self._name(figure.title, figure.caption)
            self._arrange()

    def show_figure_soon(self, figure: Figure) -> None:
        """For one of several, which would stall the window if they were drawn together."""
        steps().add(self, "draw", lambda: None if figure is self.figure else self.show_figure(figure))

    def show_message(self, text: str, title: str = "") -> None:
        """In place of a figure."""
        steps().drop(self, "draw")
        self.figure = None
        self.canvas.clear()
        self._set_legend("")
        self.message.setText(text)
        self._name(title, text)
        self._arrange()

    def save(self, path: Path, form: str) -> None:
        """`form` is png, svg or csv. The file is written by a worker, and a failure shows in the banner."""
        if (figure := self.figure) is None:
            return
        encode = export.encoder(figure, form)
        window: Any = self.window()
        window.controller.save(path, lambda: saving.save(path, encode()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_legend()

    def showEvent(self, event: QShowEvent) -> None:
        self._restyle()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.figure:
            self.menu.popup(event.globalPos())

    def leaveEvent(self, event: QEvent) -> None:
        self._readout.clear()

    def _name(self, title: str, caption: str) -> None:
        self._title.setText(title)
        self.caption.setText(caption)
        self.setAccessibleName(title)
        self.setAccessibleDescription(caption)
        self._more.setAccessibleName(f"Table, copy and save: {title}")

    def _arrange(self) -> None:
        drawn = self.figure is not None
        self.message.setVisible(not drawn)
        for part in (self.about, self._more):
            part.setEnabled(drawn)
        self.caption.setVisible(drawn and self.about.isChecked())
        self._place_legend()

    def _place_legend(self) -> None:
        """Beside the title if there is room, and else on a line of its own."""
        needed = self._title.sizeHint().width() + self._short_legend.sizeHint().width() + _BESIDE_TITLE
        self._short_legend.setVisible(needed <= self.width())
        self._legend.setVisible(bool(self._legend.text()) and needed > self.width())

    def _fit_message(self) -> None:
        self.message.setGeometry(self.canvas.rect().adjusted(12, 0, -12, 0))

    def _set_legend(self, markup: str) -> bool:
        """Whether it changed."""
        before = self._legend.text()
        for part in (self._legend, self._short_legend):
            part.setText(markup)
        return before != markup

    def _follow_theme(self) -> None:
        if self.isVisible():
            steps().add(self, "restyle", self._restyle)

    def _restyle(self) -> None:
        if self.canvas.look == theme().look:
            return
        self.canvas.set_look(theme().look)
        if self.figure:
            self._set_legend(legend(self.figure, theme().look))
            self._place_legend()

    def _open_menu(self) -> None:
        self.menu.popup(self._more.mapToGlobal(self._more.rect().bottomLeft()))

    def _fill_menu(self, menu: QMenu) -> None:
        from spkgui.gui.plots.table import show_table  # it brings in the Lab, which the start can do without

        if (figure := self.figure) is None:
            return
        menu.addAction("Show as a &table", lambda: show_table(self, figure))
        menu.addAction("Reset &zoom", self.canvas.reset_zoom)
        menu.addSeparator()
        menu.addAction("&Copy", lambda: QApplication.clipboard().setImage(export.picture(figure)))
        stem = re.sub(r"\W+", "-", figure.title.lower()).strip("-")[:60]
        for form in ("png", "svg", "csv"):
            add_entry(menu, f"Save as {form.upper()}…", partial(self._ask_where, f"{stem}.{form}", form))

    def _ask_where(self, name: str, form: str) -> None:
        dialogs.ask_save(self, "Save the plot", name, lambda path: self.save(path, form), f"{form.upper()} (*.{form})")

    def _point(self, place: QPointF) -> QPointF | None:
        inside = self.figure and self.canvas.box.sceneBoundingRect().contains(place)
        return self.canvas.box.mapSceneToView(place) if inside else None

    def _read_out(self, place: QPointF) -> None:
        if not (figure := self.figure) or (point := self._point(place)) is None:
            self._readout.clear()
            return
        parts = [
            _reading(point.x(), figure.x_label, figure.x_ticks),
            _reading(point.y(), figure.y_label, figure.y_ticks),
        ]
        if figure.image and (value := image_value(figure.image, point.x(), point.y())) is not None:
            parts.append(_reading(value, figure.image.label, ()))
        self._readout.setText(",  ".join(parts) + (f"  ({self.click_hint})" if self.click_hint else ""))

    def _click(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (point := self._point(event.scenePos())) is not None:
            if event.double():
                self.canvas.reset_zoom()
            else:
                self.clicked.emit(point.x(), point.y())


def _reading(value: float, axis_label: str, ticks: tuple[tuple[float, str], ...]) -> str:
    if ticks:
        return min(ticks, key=lambda tick: abs(tick[0] - value))[1]
    unit = re.search(r"\((.{1,6})\)$", axis_label)
    return f"{value:.4g} {unit[1]}" if unit else f"{value:.4g}"
