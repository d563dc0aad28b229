"""The Lab page."""

from functools import cached_property
from pathlib import Path

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QStackedWidget

from engine.errors import EngineError
from engine.lab.corpus import folder_corpus
from engine.lab.results import Results
from engine.lab.run import evaluate
from spkgui.gui.controller import Controller
from spkgui.gui.lab.form import ExperimentForm
from spkgui.gui.lab.results_view import ResultsView
from spkgui.gui.layout import card, column, row, scrolling, stretched
from spkgui.gui.pages.page import Page, dropped_paths
from spkgui.gui.steps import steps
from spkgui.gui.widgets import PROGRESS_STEPS, announce, button, label, progress_bar
from spkgui.gui.worker import Job

_INVITATION = (
    "Choose some speech and the recipes to compare, or a paper's own experiment, and press Run."
    " No audio is ever used both to enrol and to test, and your enrolled speakers stay as they are."
)
_FORM_CHARACTERS = 38


def _folder_in(event: QDropEvent) -> Path | None:
    return next(filter(Path.is_dir, dropped_paths(event)), None)


class LabPage(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.job: Job | None = None
        self._has_results = False
        self.form = ExperimentForm(controller)
        self.run_button = button("Run", self.run, primary=True, large=True)
        self._heading, self._text = label(role="heading"), label(role="muted", wrap=True)
        for text in (self._heading, self._text):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._bar = progress_bar("Progress of the experiment")
        self._bar.setFixedWidth(320)
        self._waiting = card(column(None, self._heading, self._text, row(None, self._bar, None), None, spacing=12))
        self._stack = QStackedWidget()
        self._stack.addWidget(self._waiting)
        (inset := column(self.form)).setContentsMargins(0, 0, 6, 0)
        self._area = scrolling(inset)
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        sidebar = column(self._area, self.run_button, spacing=10)
        self.setLayout(stretched(row(sidebar, self._stack, margin=16, spacing=12), 0, 1))
        self.setAcceptDrops(True)
        controller.lab.changed.connect(self._arrange)
        self.form.speech.changed.connect(self._arrange)
        self.refresh_on(controller.roster.changed, controller.trainer.recipe_changed)

    @cached_property
    def view(self) -> ResultsView:
        self._stack.addWidget(view := ResultsView(self.controller))
        return view

    def refresh(self) -> None:
        self.form.speech.refresh()
        self.form.recipes.refresh()

    def run(self) -> None:
        """Starts the experiment, or cancels the one that is running."""
        if self.job and self.job.active:
            self.job.cancel()
            return
        if (corpus := self.form.speech.corpus) is None:
            return
        try:
            experiment, network = self.form.experiment(corpus), self.controller.trainer.network
        except EngineError as error:
            self.controller.notices.fail(error)
            return
        self.controller.notices.clear()
        folder = self.form.speech.folder

        def work(job: Job) -> Results:
            # Files may have come or gone since the folder was chosen.
            return evaluate(folder_corpus(folder) if folder else corpus, experiment, job, network=network)

        self.job = self.controller.lab.submit(work, self._done, title="Running the experiment")
        steps().add(self, "results", lambda: self.view.ensurePolished())  # while there is time
        self._arrange()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._area.setFixedWidth(_FORM_CHARACTERS * self.fontMetrics().horizontalAdvance("0"))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _folder_in(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        """A folder that is dropped here is experimented on, not enrolled."""
        if folder := _folder_in(event):
            self.form.speech.use_folder(folder)
            event.acceptProposedAction()

    def _done(self, results: Results) -> None:
        self._has_results = True
        self.view.show_results(results)
        announce(self, f"The experiment has finished: {results.summary}.")

    def _arrange(self) -> None:
        job = self.job if self.job and self.job.active else None
        self.run_button.setText("Cancel" if job else "Run")
        self.run_button.setEnabled(bool(job or self.form.speech.corpus))
        self._stack.setCurrentWidget(self.view if self._has_results and not job else self._waiting)
        self._heading.setText("Running the experiment" if job else "Which method works best?")
        self._text.setText((job.text or "Starting") if job else _INVITATION)
        self._bar.setVisible(job is not None)
        self._bar.setValue(round(PROGRESS_STEPS * job.fraction) if job else 0)
