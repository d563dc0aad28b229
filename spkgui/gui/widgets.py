"""Small parts that pages are built from. Labels are plain text, so that no name is ever read as markup."""

import html
from collections.abc import Callable, Sequence

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QAction, QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QLabel,
    QMenu,
    QProgressBar,
    QPushButton,
    QSlider,
    QToolButton,
    QTreeWidget,
    QWidget,
)

from engine.words import shortened
from spkgui.gui import icons

PROGRESS_STEPS = 1000


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Roles are styled in resources/themes: muted, small, title, lead, heading, reading."""
    result = QLabel()
    result.setTextFormat(Qt.TextFormat.PlainText)
    result.setText(text)
    result.setProperty("role", role)
    result.setWordWrap(wrap)
    if wrap:
        result.setMinimumWidth(60)  # or one long word would widen the window
    return result


class FittedLabel(QLabel):
    """One line that never widens the window: its type shrinks as far as `least`, and then the text is cut short."""

    def __init__(self, text: str = "", role: str = "", least: float = 1.0) -> None:
        super().__init__()
        self._least = least
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setProperty("role", role)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def text_area(self) -> QRect:
        return self.contentsRect()

    def paintEvent(self, event: QPaintEvent) -> None:
        font, area = QFont(self.font()), self.text_area()
        share = area.width() / max(1, self.fontMetrics().horizontalAdvance(self.text()))
        if share < 1:
            font.setPointSizeF(font.pointSizeF() * max(self._least, share * 0.96))
        with QPainter(self) as painter:
            painter.setFont(font)
            text = QFontMetrics(font).elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width() + 1)
            painter.drawText(area, self.alignment(), text)


def button(
    text: str, on_click: Callable[[], object] | None = None, primary: bool = False, icon: str = "", large: bool = False
) -> QPushButton:
    result = QPushButton(f" {text}" if icon else text)  # Qt leaves no gap after an icon
    result.setAutoDefault(False)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that Space still identifies after a click
    result.setProperty("role", "primary" if primary else "")
    result.setProperty("large", large)
    if icon:
        result.setIcon(icons.icon(icon, "white" if primary else ""))
    if on_click:
        result.clicked.connect(lambda: on_click())
    return result


def show_running(start: QPushButton, running: bool, verb: str) -> None:
    """The button that starts the microphone also stops it."""
    start.setText(" Stop" if running else f" {verb}")
    start.setIcon(icons.icon("stop" if running else "microphone", "white"))


def menu_button(text: str, fill: Callable[[QMenu], object]) -> QPushButton:
    """`fill` adds the entries each time that the menu opens."""
    result = button(text)
    result.setProperty("menu", True)
    result.setMenu(menu := QMenu(result))
    menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
    refill_on_show(menu, fill)
    return result


def refill_on_show(menu: QMenu, fill: Callable[[QMenu], object]) -> None:
    def refill() -> None:
        menu.clear()
        fill(menu)

    menu.aboutToShow.connect(refill)


def add_entry(menu: QMenu, text: str, run: Callable[[], object]) -> QAction:
    action = menu.addAction(text)
    action.triggered.connect(lambda: run())  # Qt would pass on whether it is checked
    return action


def icon_button(icon: str, name: str, on_click: Callable[[], object] | None = None) -> QToolButton:
    result = QToolButton()
    result.setIcon(icons.icon(icon))
    result.setToolTip(name)
    result.setAccessibleName(name)
    if on_click:
        result.clicked.connect(lambda: on_click())
    return result


def progress_bar(name: str, steps: int = PROGRESS_STEPS) -> QProgressBar:
    result = QProgressBar(maximum=steps, textVisible=False)
    result.setAccessibleName(name)
    return result


def slider(name: str, low: int, high: int, value: int, on_change: Callable[[], object]) -> QSlider:
    result = QSlider(Qt.Orientation.Horizontal)
    result.setRange(low, high)
    result.setValue(value)
    result.setAccessibleName(name)
    result.valueChanged.connect(lambda: on_change())
    return result


def switch(text: str, on_click: Callable[[bool], object], checked: bool = False) -> QCheckBox:
    result = QCheckBox(text)
    result.setChecked(checked)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.clicked.connect(lambda: on_click(result.isChecked()))
    return result


def table(name: str, headings: Sequence[str]) -> QTreeWidget:
    result = QTreeWidget()
    result.setProperty("role", "list")
    result.setAccessibleName(name)
    result.setHeaderLabels(headings)
    result.setRootIsDecorated(False)
    result.setAllColumnsShowFocus(True)
    result.header().setStretchLastSection(False)
    return result


def set_tone(widget: QWidget, tone: str) -> None:
    """Colours it as muted, good, warning or danger; "" is plain."""
    if widget.property("tone") != tone:
        widget.setProperty("tone", tone)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def menu_text(name: str) -> str:
    """Menus and buttons would take an ampersand for a shortcut."""
    return shortened(name, 60).replace("&", "&&")


def tool_tip(text: str) -> str:
    """Tool tips would take angle brackets for markup."""
    return f"<qt>{html.escape(text)}</qt>"


def announce(widget: QWidget, text: str) -> None:
    """Has a screen reader say it."""
    QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(widget, text))
