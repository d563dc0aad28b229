"""The results of an experiment: a figure above a table, and the ways to save them."""

from itertools import count
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QSplitter, QWidget

from engine.lab.report import write_report, write_tables
from engine.lab.results import Results
from engine.words import shortened
from spkgui.gui import dialogs
from spkgui.gui.controller import Controller
from spkgui.gui.fields import Choice
from spkgui.gui.layout import column, panel, row, stretched
from spkgui.gui.plots.figure_view import FigureView
from spkgui.gui.table_view import TableView
from spkgui.gui.widgets import FittedLabel, button, label, set_tone, tool_tip

_NOTES_SHOWN = 2


class ResultsView(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.results: Results | None = None
        self.summary, self.notes = FittedLabel(role="title"), label(role="small", wrap=True)
        set_tone(self.notes, "warning")
        self.figure_choice, self.table_choice = Choice("Figure", 18), Choice("Table", 18)
        self.figure_view, self.table_view = FigureView(), TableView()
        self.figure_view.about.setChecked(True)
        self._table_caption = label(role="small", wrap=True)
        for choice, show in ((self.figure_choice, self._show_figure), (self.table_choice, self._show_table)):
            choice.currentIndexChanged.connect(show)
        actions = (
            button("Copy command", self.copy_command),
            button("Save tables…", lambda: dialogs.ask_folder(self, "Save the tables in", self.save_tables)),
            button("Save report…", self._ask_where),
        )
        table_heading = stretched(row(self.table_choice, self._table_caption, spacing=10), 0, 1)
        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=8)
        splitter.addWidget(self.figure_view)
        splitter.addWidget(panel(stretched(column(table_heading, self.table_view), 0, 1)))
        splitter.setSizes([3200, 1900])
        toolbar = row(self.figure_choice, None, *actions)
        self.setLayout(stretched(column(self.summary, self.notes, toolbar, splitter), 0, 0, 0, 1))

    def show_results(self, results: Results) -> None:
        self.results, notes = results, results.notes
        self.summary.setText(f"{results.summary}, in {results.seconds:.0f} s")
        more = [f"See the Notes table for {len(notes) - _NOTES_SHOWN} more."] * (len(notes) > _NOTES_SHOWN)
        self.notes.setText(" ".join([*(shortened(note, 160) for note in notes[:_NOTES_SHOWN]), *more]))
        self.notes.setToolTip(tool_tip(" ".join(notes)))
        self.notes.setVisible(bool(notes))
        self.figure_choice.clear()
        self.figure_choice.offer({figure.title: place for place, figure in enumerate(results.figures)})
        self.table_choice.offer({table.title: place for place, table in enumerate(results.every_table)})
        self._show_figure()
        self._show_table()

    def copy_command(self) -> None:
        if results := self.results:
            QApplication.clipboard().setText(results.command)
            self._controller.notices.tell(f"Copied: {results.command}")

    def save_report(self, path: Path) -> None:
        if results := self.results:
            self._controller.lab.submit(
                lambda job: write_report(results, path, job),
                lambda nothing: self._controller.notices.tell(f"Saved {path}.", ("Open it", lambda: _open(path))),
                title="Saving the report",
                essential=True,
            )

    def save_tables(self, folder: Path) -> None:
        """In a new subfolder, so that no earlier table is written over."""
        if results := self.results:
            self._controller.explainer.submit(
                lambda job: write_tables(results, _unused(folder)),
                lambda saved: self._controller.notices.tell(f"Saved the tables in {saved}."),
                essential=True,
            )

    def _ask_where(self) -> None:
        dialogs.ask_save(self, "Save the report", "report.html", self.save_report, "Web pages (*.html)")

    def _show_figure(self) -> None:
        if self.results and self.figure_choice.count():
            self.figure_view.show_figure_soon(self.results.figures[self.figure_choice.currentData()])

    def _show_table(self) -> None:
        if self.results:
            table = self.results.every_table[self.table_choice.currentData()]
            self._table_caption.setText(table.caption)
            self.table_view.show_table(table)


def _open(path: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(path))


def _unused(folder: Path) -> Path:
    return next(path for number in count(1) if not (path := folder / f"tables-{number}").exists())
