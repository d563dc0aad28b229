"""The numbers behind a plot, for the keyboard and the screen reader."""

from typing import cast

from PySide6.QtWidgets import QWidget

from engine.figure import Figure
from engine.lab.results import Column, Table, Value
from spkgui.gui import dialogs
from spkgui.gui.table_view import TableView
from spkgui.gui.widgets import label


def show_table(parent: QWidget, figure: Figure) -> None:
    header, rows = figure.table()
    columns = Column(header[0]), *(Column(name, ".5g") for name in header[1:])
    view = TableView()
    view.setMinimumHeight(340)
    view.show_table(Table(figure.title, "", columns, cast(tuple[tuple[Value, ...], ...], rows)))
    dialogs.show(parent, figure.title, 640, label(figure.caption, "muted", wrap=True), view)
