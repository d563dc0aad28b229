"""The plots that give an answer's reasons."""

from collections.abc import Mapping

from PySide6.QtGui import QHideEvent

from engine.figure import Figure
from spkgui.gui.controller import Controller
from spkgui.gui.plots.deck import PlotDeck
from spkgui.gui.plots.figure_view import FigureView
from spkgui.gui.plots.live import LivePlots

TITLES = {
    "waveform": "Waveform",
    "teo": "TEO energy",
    "memberships": "Fuzzy memberships",
    "scatter": "Frames and codewords",
    "bars": "Distortion",
}
_OVER_TIME = ("waveform", "teo", "memberships")


class ReasonPlots(PlotDeck):
    def __init__(self, controller: Controller) -> None:
        views = {key: FigureView() for key in TITLES}
        waveform, teo, memberships, scatter, bars = views.values()
        super().__init__(
            bars, {"Waveform": waveform, "TEO energy": teo, "Memberships": memberships, "Codewords": scatter}
        )
        self._controller, self.views = controller, views
        self.live = LivePlots(controller.capture, waveform, teo)
        for key in _OVER_TIME:
            self.views[key].click_hint = "click for this frame"
            self.views[key].clicked.connect(lambda time_s, _: controller.inspect_frame(time_s))
            self.views[key].canvas.box.setMouseEnabled(x=True, y=False)
            self.views[key].canvas.box.sigRangeChangedManually.connect(lambda _, key=key: self._share_time_axis(key))
        controller.answers.looked.connect(self._show_glance)

    def refresh(self) -> None:
        answers = self._controller.answers
        self.live.run(answers.listening)
        if answers.listening:
            self._show({}, "This comes with the answer.")
            for key in ("waveform", "teo"):
                self.views[key].show_message("", TITLES[key])
            self._show_glance()
        elif answers.last and answers.hidden:
            self._show({key: answers.last.figures[key] for key in ("waveform", "teo")}, "Hidden until you reveal it.")
        elif answers.last:
            spoken = answers.last.closest is not None
            self._show(answers.last.figures, "This recipe has no codebook." if spoken else "This needs some speech.")

    def hideEvent(self, event: QHideEvent) -> None:
        self.live.run(False)

    def _show(self, figures: Mapping[str, Figure], otherwise: str) -> None:
        for key, view in self.views.items():
            if key not in figures:
                view.show_message(otherwise, TITLES[key])
        for key, figure in figures.items():
            self.views[key].show_figure_soon(figure)

    def _show_glance(self) -> None:
        answers = self._controller.answers
        if answers.glance and not answers.guess_first and self.isVisible():
            self.views["bars"].show_figure(answers.glance.bars)

    def _share_time_axis(self, moved: str) -> None:
        for key in _OVER_TIME:
            self.views[key].canvas.box.setXRange(*self.views[moved].canvas.box.viewRange()[0], padding=0)
