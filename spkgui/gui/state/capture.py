"""The microphone, and the one job at a time that listens to it or to a recording in its place."""

import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from typing import Any, Literal

from PySide6.QtCore import QObject, Signal

from engine.audio import devices
from engine.explain.signal import teo_figure, waveform_figure
from engine.figure import Figure
from engine.live.monitor import SHOWN_S, Heard, Monitor
from engine.types import RATE, Source
from spkgui.gui.state.notices import Notices
from spkgui.gui.state.player import Player
from spkgui.gui.state.preferences import Preferences
from spkgui.gui.worker import Job, Worker

Activity = Literal["", "level", "identify", "enrol", "listen", "room"]
LEVEL_CHECK_S = 60
_PATIENT = ("level", "listen", "room")  # these may begin with quiet, which a noise gate turns into exact zeros


@dataclass(frozen=True)
class Live:
    end_s: float
    waveform: Figure
    teo: Figure


class Capture(QObject):
    changed = Signal()  # an activity began or ended
    devices_changed = Signal()

    def __init__(
        self, worker: Worker, scanner: Worker, player: Player, notices: Notices, preferences: Preferences
    ) -> None:
        super().__init__()
        self._worker, self._scanner, self._player = worker, scanner, player
        self._notices, self._preferences = notices, preferences
        self._source: Source | None = None
        self._warning = ""
        self.job: Job | None = None
        self.activity: Activity = ""
        self.microphone_open = False
        self.devices: list[devices.Device] | None = None  # None until the first scan
        # The worker writes these three, and meters and plots read them on their own timers.
        self.heard: Heard | None = None
        self.live: Live | None = None
        self.clipped_at = 0.0

    def open_microphone(self, patient: bool) -> Source:
        """Tests put a recording in its place."""

        def on_notice(text: str) -> None:
            self._worker.deliver(lambda: self._warn(text))

        return devices.Microphone(self._preferences.microphone or None, on_notice, patient)

    def _warn(self, text: str) -> None:
        """Of trouble that does not end the stream; "" when it is over. The room check gives its own report."""
        if text and self.microphone_open and self.activity != "room":
            self._notices.warn(text)
        elif self._notices.current and self._notices.current.text == self._warning:
            self._notices.clear()
        self._warning = text

    def choose(self, name: str) -> None:
        self._preferences.microphone = name
        if self.activity == "level":
            self.check_level()

    def rescan(self, quietly: bool = False) -> None:
        def found(microphones: list[devices.Device]) -> None:
            self.devices = microphones
            self.devices_changed.emit()

        def failed(error: Exception) -> None:
            found([])
            if not quietly:
                self._notices.fail(error)

        if self.activity == "level":  # devices are not looked for while a stream is open
            self.cancel()
        self._scanner.submit(lambda job: devices.microphones(), found, failed, key="scan")

    def hear(self, heard: Heard) -> None:
        """On the worker: what a job passes as `on_heard`."""
        self.heard = heard
        if heard.clipped:
            self.clipped_at = time.monotonic()

    def hear_and_plot(self, heard: Heard) -> None:
        self.hear(heard)
        waveform = waveform_figure(heard.samples, heard.selection.mask, SHOWN_S)
        self.live = Live(heard.start_s + len(heard.samples) / RATE, waveform, teo_figure(heard.selection, SHOWN_S))

    def start(
        self,
        activity: Activity,
        work: Callable[[Job, Source], Any],
        done: Callable[[Any], object] | None = None,
        failed: Callable[[Exception], object] | None = None,
        update: Callable[[Any], object] | None = None,
        source: Source | None = None,
        title: str = "",
    ) -> None:
        """Takes the place of whatever was listening. Without a `source`, it opens the microphone."""

        def ended() -> None:
            opened.stop()
            if self.job is job:
                self.job = self._source = self.heard = self.live = None
                self.activity, self.microphone_open = "", False
                self._warn("")
                self.changed.emit()

        self.cancel()
        self._player.stop()
        opened = self._source = source or self.open_microphone(patient=activity in _PATIENT)
        self.activity, self.microphone_open = activity, source is None
        self.heard = self.live = None
        job = self.job = self._worker.submit(
            lambda job: work(job, opened), done, failed, update, ended=ended, title=title
        )
        self.changed.emit()

    def stop(self) -> None:
        """Keeps what was heard."""
        if self._source:
            self._source.stop()
            self._player.stop()

    def cancel(self) -> None:
        """Discards what was heard."""
        if self.job:
            self.job.cancel()
            self._player.stop()

    def check_level(self) -> None:
        """Opens the microphone for the meter alone, for a minute at most."""

        def work(job: Job, source: Source) -> None:
            monitor, length = Monitor(), 0
            with closing(source.blocks()) as blocks:
                for block in blocks:
                    self.hear(monitor.push(block))
                    if (length := length + len(block)) > LEVEL_CHECK_S * RATE:
                        return

        self._notices.clear()
        self.start("level", work, failed=lambda error: self._notices.fail(error, ("Try again", self.check_level)))
