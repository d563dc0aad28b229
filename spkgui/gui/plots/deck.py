"""Several plots in two columns or, where they would be cramped, two at a time."""

from collections.abc import Mapping

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QTabBar, QWidget

from spkgui.gui.layout import column, row, stretched
from spkgui.gui.plots.figure_view import FigureView
from spkgui.gui.theme import theme

_LEAST_HEIGHT = 14  # of a plot, in pixels for each point of its axes' type


class PlotDeck(QWidget):
    """`main` is always at the top right. The last of `others` is below it, and the rest are on the left.

    On a projector or in a small window, tabs with their names choose one of `others`.
    """

    def __init__(self, main: FigureView, others: Mapping[str, FigureView]) -> None:
        super().__init__()
        self._others, self._tabbed = list(others.values()), False
        self.tabs = QTabBar(expanding=False)
        self.tabs.setAccessibleName("Plot")
        for name in others:
            self.tabs.addTab(name)
        self.tabs.currentChanged.connect(self._show_chosen)
        *left, last = self._others
        self._left = stretched(column(self.tabs, *left), 0, *[1] * len(left))
        self._right = stretched(column(main, last), 1, 1)
        self.setLayout(stretched(row(self._left, self._right), 3, 2))
        self.tabs.hide()
        theme().changed.connect(self._arrange)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        tabbed = self.height() < (len(self._others) - 1) * _LEAST_HEIGHT * theme().look.axis_pt
        if tabbed != self._tabbed:
            self._tabbed, last = tabbed, self._others[-1]
            (self._right if tabbed else self._left).removeWidget(last)
            (self._left if tabbed else self._right).addWidget(last, 1)
            self.tabs.setVisible(tabbed)
            self._show_chosen()

    def _show_chosen(self) -> None:
        for place, view in enumerate(self._others):
            view.setVisible(not self._tabbed or place == self.tabs.currentIndex())
