"""Running Qt's event loop, and timing what it does, for the window's benchmark."""

import time
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer


def report(what, figure):
    print(f"{what:<72}{figure}", flush=True)


def run_until(condition):
    loop, timer = QEventLoop(), QTimer(interval=2)
    timer.timeout.connect(lambda: condition() and loop.quit())
    timer.start()
    loop.exec()


def run_for(seconds):
    QTimer.singleShot(round(1000 * seconds), (loop := QEventLoop()).quit)
    loop.exec()


@contextmanager
def stalls(what):
    """Reports the longest time for which the GUI thread served no event.

    The most CPU time that the thread itself used in one go stands beside it: other programs hardly change that.
    """

    def tick():
        ticks.append((time.perf_counter(), time.thread_time()))

    ticks, timer = [], QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(tick)
    tick()
    timer.start()
    yield
    timer.stop()
    tick()
    waited, worked = 1000 * np.diff(ticks, axis=0).max(axis=0)
    report(f"Longest stall, {what}", f"{waited:.0f} ms (its own work: {worked:.0f})")


class Paints(QObject):
    """When a widget was painted."""

    def __init__(self, widget):
        super().__init__()
        self.times = []
        widget.installEventFilter(self)

    def eventFilter(self, widget, event):
        if event.type() == QEvent.Type.Paint:
            self.times.append(time.perf_counter())
        return False
