"""Rows, columns and the frames around them."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QLayout, QScrollArea, QWidget

Item = QWidget | QLayout | None  # None is a stretch


def _box(direction: QBoxLayout.Direction, items: tuple[Item, ...], margin: int, spacing: int) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(spacing)
    for item in items:
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item)
        else:
            box.addWidget(item)
    return box


def row(*items: Item, margin: int = 0, spacing: int = 8) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, margin, spacing)


def column(*items: Item, margin: int = 0, spacing: int = 8) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, margin, spacing)


def stretched(box: QBoxLayout, *shares: int) -> QBoxLayout:
    """Gives each item its share of the spare room."""
    for place, share in enumerate(shares):
        box.setStretch(place, share)
    return box


def panel(layout: QLayout, role: str = "") -> QFrame:
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def centred(layout: QLayout, width: int) -> QBoxLayout:
    """In the middle of the room, and at most `width` wide."""
    middle = panel(column(None, layout, None))
    middle.setMaximumWidth(width)
    return stretched(row(None, middle, None, margin=16), 1, 100, 1)


def card(layout: QLayout, margin: int = 14) -> QFrame:
    layout.setContentsMargins(margin, margin, margin, margin)
    return panel(layout, "card")


def scrolling(layout: QLayout) -> QScrollArea:
    area, content = QScrollArea(widgetResizable=True), QWidget()
    content.setLayout(layout)
    area.setWidget(content)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return area
