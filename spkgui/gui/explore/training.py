"""Steps through the training of a speaker's codebook."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent

from engine.explain.training_steps import codebook_branch, training_steps
from engine.figure import Figure
from engine.presets import PRESETS
from spkgui.gui.controller import Controller
from spkgui.gui.explore.tab import Tab
from spkgui.gui.fields import Choice
from spkgui.gui.layout import card, column, row, stretched
from spkgui.gui.plots.figure_view import FigureView
from spkgui.gui.widgets import button, label, slider

_TRAINERS = ("nfvq", "fvq2", "fcm", "kmeans", "lbg")


class TrainingTab(Tab):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._steps: list[tuple[Figure, Figure]] = []
        self.speaker, self.method = Choice("Speaker", 14), Choice("Method", 6)
        self.method.addItems([name for name in _TRAINERS if name in PRESETS])
        for box in (self.speaker, self.method):
            box.activated.connect(self._train)
        self.iteration = slider("Iteration", 0, 0, 0, self._draw)
        self.step, self.run = button("Step", self._advance), button("Run", self._toggle_run, icon="play")
        self.codewords, self.objective = FigureView(), FigureView()
        controls = row(self.speaker, self.method, label("Iteration"), self.iteration, self.step, self.run, spacing=10)
        plots = stretched(row(self.codewords, self.objective), 3, 2)
        self.set_contents(stretched(column(card(stretched(controls, 0, 0, 0, 1), 10), plots), 0, 1))
        self._runner = QTimer(self, interval=250)
        self._runner.timeout.connect(self._advance)
        self.refresh_on(controller.roster.changed)

    def refresh(self) -> None:
        last, names = self.controller.answers.last, list(self.controller.roster.voices)
        chosen = self.speaker.currentText() or (last and last.closest) or ""
        self.speaker.clear()
        self.speaker.addItems(names)
        self.speaker.setCurrentText(chosen)
        if names:
            self.show_contents()
            self._train()

    def hideEvent(self, event: QHideEvent) -> None:
        self._set_running(False)
        super().hideEvent(event)

    def _train(self) -> None:
        roster, name = self.controller.roster, self.speaker.currentText()
        self._set_running(False)
        if branch := codebook_branch(PRESETS[self.method.currentText()]):
            takes, colour = roster.voices[name], roster.colours[name]
            self.compute(lambda job: training_steps(branch, name, takes, colour, job), self._begin)

    def _begin(self, steps: list[tuple[Figure, Figure]]) -> None:
        self._steps = []
        self.iteration.setValue(0)
        self.iteration.setMaximum(len(steps) - 1)
        self._steps = steps
        self._draw(keep_zoom=False)

    def _draw(self, keep_zoom: bool = True) -> None:
        if self._steps:
            codewords, objective = self._steps[self.iteration.value()]
            self.codewords.show_figure(codewords, keep_zoom)
            self.objective.show_figure(objective, keep_zoom)

    def _advance(self) -> None:
        """From the last iteration, it starts again."""
        self.iteration.setValue((self.iteration.value() + 1) % (self.iteration.maximum() + 1))
        if self.iteration.value() == self.iteration.maximum():
            self._set_running(False)

    def _toggle_run(self) -> None:
        self._set_running(not self._runner.isActive())

    def _set_running(self, running: bool) -> None:
        self.run.setText(" Pause" if running else " Run")
        self._runner.stop()
        if running:
            self._runner.start()
