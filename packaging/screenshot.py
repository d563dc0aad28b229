"""Makes docs/screenshot.png from the synthetic demo voices. It needs no screen and no microphone."""

import os
import tempfile
from pathlib import Path

os.environ.update(QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR="1.5")

from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

from engine.audio.demo import demo_voices
from spkgui.gui.app import open_window
from spkgui.gui.window import Window

TARGET = Path(__file__).parents[1] / "docs" / "screenshot.png"


def finish(window: Window) -> None:
    while window.busy:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    QApplication.processEvents()


def main() -> None:
    app = QApplication([])
    with tempfile.TemporaryDirectory() as home:
        os.environ["SPKGUI_HOME"] = home
        window = open_window(None)
        window.resize(1280, 800)
        controller, voices = window.controller, demo_voices()
        for name, voice in voices.items():
            controller.roster.add_files(name, [voice.enrolment])
        finish(window)
        controller.capture.devices = None  # the picture should not depend on this computer's microphones
        controller.capture.devices_changed.emit()
        controller.identify_file(next(iter(voices.values())).clips[0])
        finish(window)
        app.processEvents()
        if not window.grab().save(str(TARGET)):
            raise SystemExit(f"Cannot write {TARGET}")
        window.close()


if __name__ == "__main__":
    main()
