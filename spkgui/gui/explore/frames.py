"""One frame of the last utterance: its sound, energy, nearest codewords and memberships."""

from PySide6.QtWidgets import QCheckBox

from engine.explain.frame import CloseUp, close_up, sound_of
from engine.explain.reasons import Reasons
from engine.types import HOP_S
from spkgui.gui.controller import Controller
from spkgui.gui.explore.tab import Tab
from spkgui.gui.layout import card, column, row, stretched
from spkgui.gui.plots.deck import PlotDeck
from spkgui.gui.plots.figure_view import FigureView
from spkgui.gui.widgets import button, label, slider


class FramesTab(Tab):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._answer: Reasons | None = None
        self.views = {key: FigureView() for key in ("teo", "memberships", "nearest", "scatter")}
        teo, memberships, nearest, scatter = self.views.values()
        for view in (teo, memberships):
            view.clicked.connect(lambda time_s, _: self.pick(time_s))
        self.frame = slider("Frame", 0, 0, 0, self._draw)
        self.fuzzy = QCheckBox("Fuzziness")
        self.fuzzy.setToolTip("Redraw the memberships as fuzzy c-means would have them. The answer does not change.")
        self.fuzzy.toggled.connect(self._draw)
        self.fuzziness = slider("Fuzziness", 102, 300, 120, self._change_fuzziness)
        self.summary = label(wrap=True)
        controls = row(
            label("Frame"),
            self.frame,
            button("Hear it", self._play, icon="play"),
            self.fuzzy,
            self.fuzziness,
            spacing=12,
        )
        plots = PlotDeck(nearest, {"TEO energy": teo, "Memberships": memberships, "Codewords": scatter})
        top = card(column(stretched(controls, 0, 2, 0, 0, 1), self.summary, spacing=4), 10)
        self.set_contents(stretched(column(top, plots), 0, 1))
        self.refresh_on(controller.answers.changed)

    def refresh(self) -> None:
        self._answer = last = self.utterance("click any frame to hear it and see its nearest codewords")
        if last and last.fit is None:
            self.wait_with("This recipe has no codebook. Choose one that has, such as default or nfvq.")
        elif last:
            self.frame.setMaximum(len(last.selection.mask) - 1)
            self.frame.setValue(int(last.selection.curve.argmax()))
            self._draw()

    def pick(self, time_s: float) -> None:
        self.frame.setValue(int(time_s / HOP_S))
        self._play()

    def _play(self) -> None:
        if self._answer:
            self.controller.player.play(sound_of(self._answer.analysis.samples, self.frame.value()), optional=True)

    def _change_fuzziness(self) -> None:
        self.fuzzy.setChecked(True)
        self._draw()

    def _draw(self) -> None:
        step, fuzziness = self.frame.value(), self.fuzziness.value() / 100
        self.fuzzy.setText(f"Fuzziness m = {fuzziness:.2f}")
        chosen = fuzziness if self.fuzzy.isChecked() else None
        if (answer := self._answer) and (fit := answer.fit):
            self.compute(lambda job: close_up(answer, fit, step, chosen), self._show)

    def _show(self, result: CloseUp) -> None:
        self.summary.setText(result.summary)
        for key, view in self.views.items():
            if key in result.figures:
                view.show_figure_soon(result.figures[key])
            else:
                view.show_message("Only frames of speech are matched.", "Nearest codewords")
