"""The look in use, and putting it on the widgets."""

from functools import cache, partial
from typing import cast

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QWidget

from spkgui.gui.looks import DARK, LIGHT, PROJECTOR, Look, palette_of, style_sheet_of
from spkgui.gui.steps import steps

CHOICES = ("System", "Light", "Dark")


class Theme(QObject):
    """Each part of the window has its own copy of the style sheet, so that only those in sight are restyled.

    Changing one sheet for the whole application takes Qt ten times as long.
    """

    changed = Signal()  # there is another `look`
    settled = Signal()  # and everything in sight wears it

    def __init__(self) -> None:
        super().__init__()
        self._app = cast(QApplication, QApplication.instance())
        self._app.setStyle("Fusion")
        self._choice, self._projector = CHOICES[0], False
        self._adopt(LIGHT)
        self._app.styleHints().colorSchemeChanged.connect(self._follow_system)

    def use(self, choice: str, projector: bool = False) -> None:
        self._choice, self._projector = choice, projector
        system_is_dark = self._app.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = choice == "Dark" or (choice == "System" and system_is_dark)
        look = PROJECTOR if projector else DARK if dark else LIGHT
        if look != self.look:
            self._adopt(look)
            for part in self._app.allWidgets():
                if part.isVisible() and part.property("dressed"):
                    steps().add(part, "dress", partial(self._put_on, part))
            self.changed.emit()
            steps().add(self, "settle", self.settled.emit)

    def dress(self, part: QWidget) -> None:
        """Keeps a page, a bar or a dialog in the look, with all that it holds."""
        part.setProperty("dressed", True)
        part.installEventFilter(self)
        self._put_on(part)

    def eventFilter(self, part: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._put_on(cast(QWidget, part))
        return False

    def _follow_system(self) -> None:
        self.use(self._choice, self._projector)

    def _adopt(self, look: Look) -> None:
        self.look, self._sheet = look, style_sheet_of(look, self._app.font().pointSizeF())
        self._app.setPalette(palette_of(look))

    def _put_on(self, part: QWidget) -> None:
        if part.styleSheet() != self._sheet:
            part.setStyleSheet(self._sheet)


@cache
def theme() -> Theme:
    return Theme()
