"""What every page shares."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, SignalInstance
from PySide6.QtGui import QDropEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from spkgui.gui import dialogs
from spkgui.gui.controller import Controller
from spkgui.gui.theme import theme

_ROOMY_HEIGHT = 540


def dropped_paths(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]


class Page(QWidget):
    """A page that is out of sight does no work: it catches up when it is next shown."""

    shows_answers = False  # so that identifying need not turn to another page

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self._stale = True

    @property
    def roomy(self) -> bool:
        """Whether there is room for what can be done without, such as a waveform below a prompt."""
        return not theme().look.projector and self.height() >= _ROOMY_HEIGHT

    def refresh(self) -> None:
        """Redraws from the controller's state."""

    def take_files(self, files: list[Path], point: QPoint) -> None:
        """Audio files were dropped at `point`. Unless a page knows better, they are somebody to identify or enrol."""
        roster = self.controller.roster
        if self.shows_answers and roster.voices:
            self.controller.identify_file(files[0])
        else:
            enrol = partial(roster.add_files, paths=files)
            dialogs.ask_name(self, "Enrol", "Whose voice is this?", files[0].stem, enrol, roster.voices)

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
