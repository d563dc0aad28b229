"""Scrolls the waveform and the TEO energy while somebody talks."""

import time

from PySide6.QtCore import QObject, Qt, QTimer

from spkgui.gui.plots.figure_view import FigureView
from spkgui.gui.state.capture import Capture, Live

_FRAME_MS = 16
_LONGEST_LAG_S = 0.3


class LivePlots(QObject):
    """Audio arrives in bursts, so the plots move by the clock, and the newest sound fills in at the right."""

    def __init__(self, capture: Capture, waveform: FigureView, teo: FigureView | None = None) -> None:
        super().__init__(waveform)
        self._capture = capture
        self._views = [view for view in (waveform, teo) if view]
        self._drawn: Live | None = None
        self._began = 0.0  # the time on the clock at which the audio began
        self.timer = QTimer(self, interval=_FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(self._draw)

    def run(self, running: bool) -> None:
        self._drawn = None  # the caller may have cleared the plots
        if running and not self.timer.isActive():
            self.timer.start()
        elif not running:
            self.timer.stop()
            for view in self._views:
                view.canvas.slide(0)

    def _draw(self) -> None:
        if (live := self._capture.live) is None:
            return
        on_time = time.monotonic() - live.end_s
        self._began = on_time if self._drawn is None else max(min(self._began, on_time), on_time - _LONGEST_LAG_S)
        for view, figure in zip(self._views, (live.waveform, live.teo), strict=False):
            if view.isVisible():
                if live is not self._drawn:
                    view.show_figure(figure)
                view.canvas.slide(self._began - on_time)
        self._drawn = live
