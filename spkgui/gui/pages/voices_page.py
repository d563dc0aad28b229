"""What the pages that need enrolled voices share."""

from functools import cached_property

from PySide6.QtWidgets import QLayout, QStackedWidget, QWidget

from spkgui.gui.controller import Controller
from spkgui.gui.layout import column, panel
from spkgui.gui.pages.page import Page
from spkgui.gui.pages.welcome import Welcome


class VoicesPage(Page):
    """Blank while the library is being read. Then, until somebody is enrolled, it is the welcome."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._stack = QStackedWidget()
        self._stack.addWidget(QWidget())
        self.setLayout(column(self._stack))
        self.refresh_on(controller.roster.changed)

    @cached_property
    def welcome(self) -> Welcome:
        self._stack.addWidget(welcome := Welcome(self.controller))
        return welcome

    def set_contents(self, layout: QLayout) -> None:
        self._contents = panel(layout)
        self._stack.addWidget(self._contents)

    def refresh(self) -> None:
        if (roster := self.controller.roster).loaded:
            self._stack.setCurrentWidget(self._contents if roster.voices else self.welcome)
