"""How sure spkgui must be to give a name, over histograms that show what that costs."""

import pyqtgraph as pg
from PySide6.QtCore import QTimer

from engine.explain.strictness import Trials, held_out_trials, log_odds, probability_of
from engine.presets import PRESETS
from spkgui.gui.controller import Controller
from spkgui.gui.explore.tab import Tab
from spkgui.gui.layout import card, column, row, stretched
from spkgui.gui.plots.figure_view import FigureView
from spkgui.gui.theme import theme
from spkgui.gui.widgets import button, label, slider

_STEPS = 10  # of the slider, for each unit of log odds
_STRICTEST = 92


class StrictnessTab(Tab):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._trials: Trials | None = None
        self._tried: object = None
        self.view = FigureView()
        self.view.about.setChecked(True)
        self.strictness = slider("Strictness", 0, _STRICTEST, 0, self._move)
        self.line = pg.InfiniteLine(movable=True, bounds=(0, _STRICTEST / _STEPS))
        self.line.setZValue(2000)
        self.line.sigDragged.connect(lambda: self.strictness.setValue(round(self.line.value() * _STEPS)))
        self.view.canvas.box.addItem(self.line, ignoreBounds=True)
        self.setting, self.rates = label(role="title", wrap=True), label(role="lead", wrap=True)
        self.reset = button("Reset", self._reset)
        controls = stretched(row(label("Lenient"), self.strictness, label("Strict"), self.reset, spacing=12), 0, 1)
        self.set_contents(stretched(column(card(column(self.setting, controls, self.rates), 10), self.view), 0, 1))
        self.applying = QTimer(self, singleShot=True, interval=300)  # once the hand has come to rest
        self.applying.timeout.connect(lambda: controller.trainer.set_strictness(self._confidence()))
        self.refresh_on(controller.trainer.changed, controller.trainer.recipe_changed, theme().changed)

    def refresh(self) -> None:
        trainer, voices = self.controller.trainer, self.controller.roster.voices
        recipe, network = trainer.recipe, trainer.network
        self.show_contents()
        self.line.setPen(theme().look.text, width=3)
        if not self.applying.isActive():
            self.strictness.blockSignals(True)
            self.strictness.setValue(round(log_odds(recipe.decision.confidence) * _STEPS))
            self.strictness.blockSignals(False)
        if self._trials is None or self._tried != (voices, recipe.branches, recipe.fusion, network):
            self._trials, self._tried = None, (voices, recipe.branches, recipe.fusion, network)
            self.view.show_message("Scoring held-out pieces of the enrolments…")
            self.compute(
                lambda job: held_out_trials(recipe, voices, network, job),
                self._show,
                self.view.show_message,
                title="Scoring",
            )
        self._describe()

    def _confidence(self) -> float:
        return round(probability_of(self.strictness.value() / _STEPS), 4 if self.strictness.value() > 30 else 2)

    def _reset(self) -> None:
        trainer = self.controller.trainer
        self.applying.stop()
        trainer.set_strictness(PRESETS.get(trainer.recipe.name, PRESETS["default"]).decision.confidence)
        self.refresh()

    def _show(self, trials: Trials) -> None:
        self._trials = trials
        self.view.show_figure(trials.figure())
        self._describe()

    def _move(self) -> None:
        self.applying.start()
        self._describe()

    def _describe(self) -> None:
        trainer = self.controller.trainer
        confidence = self._confidence() if self.applying.isActive() else trainer.recipe.decision.confidence
        unused = " It has no effect while only enrolled people will speak." if trainer.closed_set else ""
        self.setting.setText(f"A name needs {100 * confidence:.4g}% confidence, which is the line below.{unused}")
        if not self.line.moving:
            self.line.setValue(log_odds(confidence))
        self.rates.setVisible(self._trials is not None)
        if self._trials:
            missed, named = self._trials.error_rates(confidence)
            pieces = len(self._trials.own)
            self.rates.setText(
                f"Own voices given no name: {missed:.0%}.   Strangers given a name: {named:.0%}.   ({pieces} pieces)"
            )
