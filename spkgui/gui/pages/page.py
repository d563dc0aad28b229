"""What every page shares."""

from pathlib import Path

from PySide6.QtCore import QPoint, SignalInstance
from PySide6.QtGui import QDropEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from spkgui.gui import dialogs
from spkgui.gui.controller import Controller


def dropped_paths(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]


class Page(QWidget):
    """A page that is out of sight does no work: it catches up when it is next shown."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self._stale = True

    def refresh(self) -> None:
        """Redraws from the controller's state."""

    def take_files(self, files: list[Path], point: QPoint) -> None:
        """Audio files were dropped at `point`. Unless a page knows better, they are somebody to enrol."""
        question = "Whose voice is this?"
        dialogs.ask_name(
            self, "Enrol", question, files[0].stem, lambda name: self.controller.roster.add_files(name, files)
        )

    def refresh_on(self, *signals: SignalInstance) -> None:
        for signal in signals:
            signal.connect(self.invalidate)

    def invalidate(self) -> None:
        self._stale = not self.isVisible()
        if not self._stale:
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self.invalidate()
