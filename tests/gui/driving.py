"""Using the window as a person would."""

import threading
import time
from collections import deque
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit

from engine.audio.demo import demo_stranger, demo_voices
from engine.audio.files import read
from engine.types import RATE
from spkgui.gui.dialogs import accept_button

SOPRANO, BASS, ALTO = demo_voices()
PATIENCE_S = 60


def enrolment(name):
    return demo_voices()[name].enrolment


def clip(name, number=0):
    """`name` None is the stranger."""
    clips = demo_voices()[name].clips if name else demo_stranger()
    return clips[number % len(clips)]


def hush(seconds, level=1e-4):
    return np.random.default_rng(0).normal(0, level, round(seconds * RATE)).astype(np.float32)


class Script:
    """A source of sounds, files and errors. An Event holds the stream open until it is set, or the source stopped."""

    def __init__(self, parts):
        self._parts, self._stopped = parts, threading.Event()

    def blocks(self):
        for part in self._parts:
            if isinstance(part, Exception):
                raise part
            if isinstance(part, threading.Event):
                while not part.is_set() and not self._stopped.wait(0.01):
                    pass
                continue
            samples = read(part) if isinstance(part, Path) else part
            for start in range(0, len(samples), 1600):
                if self._stopped.is_set():
                    return
                yield samples[start : start + 1600]

    def stop(self):
        self._stopped.set()


class FakeMicrophone:
    def __init__(self):
        self.devices, self.opened, self._scripts = [], [], deque()

    def say(self, *parts):
        self._scripts.append(parts)

    def open(self, name, on_notice, patient):
        self.opened.append(name)
        self.notify, self.patient = on_notice, patient
        return Script(self._scripts.popleft() if self._scripts else [hush(0.5), threading.Event()])


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        time.sleep(0.004)  # QTest.qWait would keep the workers from running


def settle(window):
    """Until every job has ended, and those that followed from them, and the plots are drawn."""
    QApplication.processEvents()
    wait_for(lambda: not window.busy)


def press(window, keys):
    if not window.isActiveWindow():
        window.activateWindow()
        wait_for(window.isActiveWindow)
    QTest.keySequence(window.focusWidget() or window, QKeySequence(keys))


def click(widget):
    assert widget.isVisible() and widget.isEnabled()
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton)


def click_plot(view, x, y):
    QApplication.processEvents()
    point = view.canvas.mapFromScene(view.canvas.box.mapViewToScene(QPointF(x, y)))
    QTest.mouseClick(view.canvas.viewport(), Qt.MouseButton.LeftButton, pos=point)


def choose(menu, *texts):
    """Triggers an entry of a menu, a button's menu or a menu bar, going through submenus."""
    menu = menu.menu() if callable(getattr(menu, "menu", None)) else menu
    for text in texts:
        if hasattr(menu, "aboutToShow"):
            menu.aboutToShow.emit()
        action = next(action for action in menu.actions() if action.text().replace("&", "").startswith(text))
        assert action.isEnabled()
        menu = action.menu() or action
    action.trigger()


def dialog():
    found = QApplication.activeModalWidget()
    assert isinstance(found, QDialog)
    return found


def answer(text=None):
    """Fills in the open dialog with a name or a path, and accepts it."""
    if isinstance(asking := dialog(), QFileDialog):
        asking.findChild(QLineEdit, "fileNameEdit").setText(str(text))
        asking.accept()
        return
    if text is not None:
        asking.findChild(QLineEdit).setText(text)
    click(accept_button(asking))


def drop(window, paths, point=None):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    details = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    point = point or QPoint(700, 400)
    QApplication.sendEvent(window, QDragEnterEvent(QPointF(point), *details))
    QApplication.sendEvent(window, QDropEvent(QPointF(point), *details))


def banner(window):
    return window.banner.text.text() if window.banner.isVisible() else ""


def names(window):
    return list(window.controller.roster.voices)
