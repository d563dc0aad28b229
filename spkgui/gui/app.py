"""Starts the window."""

import gc
import os
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from spkgui.gui import icons
from spkgui.gui.controller import Controller
from spkgui.gui.window import Window

PREPARE_AFTER_MS = 1000  # by when the voices are usually ready


def open_window(library: Path | None) -> Window:
    """Needs a QApplication."""
    # A worker that is busy in Python would otherwise hold up each of the GUI thread's calls for 5 ms.
    sys.setswitchinterval(0.0005)
    controller = Controller()
    window = Window(controller)
    controller.start(library)
    window.show()
    gc.freeze()  # or each full collection would walk all that was imported, and stall the plots
    return window


def run_window(library: Path | None) -> int:
    app = QApplication(sys.argv[:1])
    app.setApplicationName("spkgui")
    app.setDesktopFileName("spkgui")
    app.setWindowIcon(icons.icon("spkgui"))
    window = open_window(library)
    gc.enable()
    QTimer.singleShot(PREPARE_AFTER_MS, window, window.prepare_pages)
    sys.excepthook = lambda kind, error, trace: window.controller.notices.fail(error)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python would not see Ctrl+C while Qt waits
    status = app.exec()
    window.close()
    # Everything is saved by now. Tearing Qt down under a thread that is stuck in a driver or a network would crash.
    os._exit(status)
