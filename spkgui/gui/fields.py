"""Lists and numbers to choose. The wheel scrolls their form, and never changes a value on the way."""

import math
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QSpinBox

_DECIMALS = 6
_WIDEST_LIST = 600


class Choice(QComboBox):
    """As narrow as its place, however long its entries."""

    def __init__(self, name: str, characters: int = 8) -> None:
        super().__init__(maxVisibleItems=20, minimumContentsLength=characters)
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that Space still identifies after a click

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(_WIDEST_LIST, self.view().sizeHintForColumn(0) + 24))
        super().showPopup()

    def offer(self, entries: dict[str, Any]) -> None:
        """Texts and their data. The choice stays if it is still on offer."""
        chosen = self.currentText()
        with QSignalBlocker(self):
            self.clear()
            for text, data in entries.items():
                self.addItem(text, data)
            self.setCurrentIndex(max(0, self.findText(chosen)))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class WholeNumber(QSpinBox):
    def __init__(self, name: str, low: int, high: int, value: int, lowest_means: str = "") -> None:
        super().__init__(minimum=low, maximum=high, value=value)
        self.setSpecialValueText(lowest_means)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Number(QDoubleSpinBox):
    def __init__(self, name: str, low: float, high: float, value: float) -> None:
        super().__init__(decimals=_DECIMALS)
        self.setRange(low, high)
        self.setValue(value)
        self.setSingleStep(10 ** math.floor(math.log10(min(high - low, abs(value) or high - low) / 5)))
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def textFromValue(self, value: float) -> str:
        return super().textFromValue(value).rstrip("0").removesuffix(self.locale().decimalPoint())

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
