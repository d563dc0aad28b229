"""A table of numbers, which Copy puts on the clipboard for a spreadsheet."""

import csv
import io
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QApplication, QTableView

from engine.lab.report import csv_text
from engine.lab.results import Table
from spkgui.gui.widgets import tool_tip

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_ROWS_MEASURED = 100
_WIDEST = 240  # or one long name would push the numbers out of sight


class _Model(QAbstractTableModel):
    table = Table("", "", (), ())

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.table.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.table.columns)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            text = self.table.columns[index.column()].shown(self.table.rows[index.row()][index.column()])
            return text if role == Qt.ItemDataRole.DisplayRole else tool_tip(text)
        return self._alignment(index.column(), role)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.table.columns):
            return None
        return self.table.header[section] if role == Qt.ItemDataRole.DisplayRole else self._alignment(section, role)

    def _alignment(self, column: int, role: int) -> Qt.AlignmentFlag | None:
        side = Qt.AlignmentFlag.AlignRight if self.table.columns[column].form else Qt.AlignmentFlag.AlignLeft
        return side | Qt.AlignmentFlag.AlignVCenter if role == Qt.ItemDataRole.TextAlignmentRole else None


class TableView(QTableView):
    def __init__(self) -> None:
        super().__init__()
        self._model = _Model(self)
        self.setModel(self._model)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setAlternatingRowColors(True)
        self.setWordWrap(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setStyleSheet("QTableView::item { padding: 0 3px; } QHeaderView::section { padding: 5px; }")
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setResizeContentsPrecision(_ROWS_MEASURED)

    def show_table(self, table: Table) -> None:
        self._model.beginResetModel()
        self._model.table = table
        self._model.endResetModel()
        self.setAccessibleName(table.title)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self._fit_columns()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _fit_columns(self) -> None:
        """Each gets what its text needs, and a share of what is left."""
        self.horizontalHeader().setMaximumSectionSize(_WIDEST if self._model.columnCount() > 1 else -1)
        self.resizeColumnsToContents()
        self.horizontalHeader().setMaximumSectionSize(-1)
        count, spare = self._model.columnCount(), self.viewport().width() - self.horizontalHeader().length()
        for column in range(count if spare > 0 else 0):
            self.setColumnWidth(column, self.columnWidth(column) + spare // count)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.matches(QKeySequence.StandardKey.Copy):
            super().keyPressEvent(event)
            return
        table = self._model.table
        chosen = sorted(index.row() for index in self.selectionModel().selectedRows()) or range(len(table.rows))
        lines = csv.reader(io.StringIO(csv_text(replace(table, rows=tuple(table.rows[row] for row in chosen)))))
        csv.writer(text := io.StringIO(), delimiter="\t", lineterminator="\n").writerows(lines)
        QApplication.clipboard().setText(text.getvalue())
