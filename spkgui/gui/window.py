"""The main window: the toolbar, the list of pages, the banner and the status bar."""

import gc
from collections.abc import Callable
from functools import partial
from importlib import import_module

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QButtonGroup, QMainWindow, QPushButton, QStackedWidget, QWidget

from spkgui.gui.banner import Banner
from spkgui.gui.commands import Commands
from spkgui.gui.controller import Controller
from spkgui.gui.layout import column, panel, row, stretched
from spkgui.gui.pages.catalog import ENGINE_MODULES, LISTED, PAGES, build_page
from spkgui.gui.pages.page import Page, dropped_paths
from spkgui.gui.status_bar import StatusBar
from spkgui.gui.steps import steps
from spkgui.gui.theme import theme
from spkgui.gui.toolbar import Toolbar
from spkgui.gui.widgets import announce, button
from spkgui.gui.wording import headline

USUAL_SIZE, LEAST_SIZE = QSize(1280, 800), QSize(940, 480)  # the least fits a 1080p screen at 200%


class Window(QMainWindow):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self.page_name = self._listed_page = LISTED[0]
        self._pages: dict[str, Page] = {}
        theme().use(controller.preferences.theme)
        self.commands = Commands(self, controller, self.show_page)
        self.toolbar, self.banner = Toolbar(controller, self.commands), Banner(controller.notices)
        self._stack = QStackedWidget()
        self._stack.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._page_buttons = QButtonGroup(self)
        self._sidebar = self._build_sidebar()
        pages = stretched(column(self.toolbar, self.banner, self._stack, spacing=0), 0, 0, 1)
        self.setCentralWidget(panel(stretched(row(self._sidebar, pages, spacing=0), 0, 1)))
        self.setStatusBar(StatusBar(controller, self.commands.show_settings))
        for part in (self.menuBar(), self._sidebar, self.toolbar, self.banner, self.statusBar()):
            theme().dress(part)
        self.setAcceptDrops(True)
        self.setMinimumSize(LEAST_SIZE)  # set outright, so that no page can push the window off the screen
        self.setWindowTitle("spkgui")
        # Qt moves a remembered window back onto a screen that exists.
        if not self.restoreGeometry(controller.preferences.geometry):
            self.resize(USUAL_SIZE.boundedTo(self.screen().availableSize()))
        controller.page_wanted.connect(self.show_page)
        controller.answer_coming.connect(self._make_way_for_answer)
        controller.enrolment.changed.connect(self._follow_enrolment)
        controller.answers.changed.connect(self._title_with_answer)
        controller.listening.changed.connect(self._title_with_speaker)
        theme().changed.connect(self._follow_theme)
        theme().changed.connect(self._hold_still)
        theme().settled.connect(self._paint_again)
        self._follow_theme()
        self.show_page(self.page_name)

    @property
    def page(self) -> Page:
        return self._pages[self.page_name]

    @property
    def busy(self) -> bool:
        """Whether anything is still being computed or drawn."""
        return self.controller.busy or steps().busy

    def prepare_pages(self) -> None:
        """Builds the other pages step by step, so that each opens at once. One that is wanted sooner is built then."""

        def build(imported: object) -> None:
            for name in PAGES:
                steps().add(self, f"build {name}", partial(self._build, name))
            steps().add(self, "freeze", gc.freeze)  # the pages stay, so full collections need not walk them

        self.controller.lab.submit(lambda job: list(map(import_module, ENGINE_MODULES)), build)

    def show_page(self, name: str) -> Page:
        self._build(name)
        left, self.page_name = self.page_name, name
        self._listed_page = name if name in LISTED else self._listed_page
        self._page_buttons.button(LISTED.index(self._listed_page)).setChecked(True)
        self._stack.setFocus()
        self._stack.setCurrentWidget(self.page)
        if left != name and left == "Enrol":
            self.controller.enrolment.end()
        return self.page

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Space arrives here only when no field or button has taken it."""
        if event.key() != Qt.Key.Key_Space or event.isAutoRepeat():
            super().keyPressEvent(event)
        elif self.controller.capture.activity in ("enrol", "listen"):
            self.controller.capture.stop()
        elif self.controller.answers.hidden and not self.controller.answers.listening:
            self.controller.answers.reveal()
        elif not self.controller.enrolment.phase:
            self.controller.toggle_identify()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_paths(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = dropped_paths(event)
        libraries, folders = [p for p in paths if p.suffix == ".spkgui"], [p for p in paths if p.is_dir()]
        for library in libraries:
            self.controller.roster.merge(library)
        for folder in folders:
            self.controller.roster.add_folder(folder)
        if files := [path for path in paths if path not in libraries + folders]:
            self.page.take_files(files, self.page.mapFrom(self, event.position().toPoint()))
        event.acceptProposedAction()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow() and self.controller.roster.loaded:
            self.controller.roster.reload()
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.isVisible():
            if not self.isFullScreen():
                self.controller.preferences.geometry = self.saveGeometry()
            self.controller.close()

    def _build(self, name: str) -> None:
        if name not in self._pages:
            page = self._pages[name] = build_page(name, self.controller)
            self._stack.addWidget(page)
            theme().dress(page)

    def _build_sidebar(self) -> QWidget:
        def entry(name: str, on_click: Callable[[], object]) -> QPushButton:
            result = button(name, on_click, icon=name.lower())
            result.setProperty("role", "page")
            result.setIconSize(QSize(20, 20))
            result.setAccessibleName(name)
            return result

        for place, name in enumerate(LISTED):
            page_button = entry(name, lambda name=name: self.show_page(name))  # type: ignore[misc]
            page_button.setCheckable(True)
            self._page_buttons.addButton(page_button, place)
        settings = entry("Settings", self.commands.show_settings)
        return panel(column(*self._page_buttons.buttons(), None, settings, margin=8, spacing=2), "sidebar")

    def _make_way_for_answer(self) -> None:
        self.show_page(self.page_name if self.page.shows_answers else "Identify")

    def _follow_enrolment(self) -> None:
        if self.controller.enrolment.phase and self.page_name != "Enrol":
            self.show_page("Enrol")
        elif not self.controller.enrolment.phase and self.page_name == "Enrol":
            self.show_page(self._listed_page)

    def _follow_theme(self) -> None:
        """On a projector the sidebar shrinks to its icons."""
        projector = theme().look.projector
        self._sidebar.setMinimumWidth(0 if projector else 140)
        for entry in self._sidebar.findChildren(QPushButton):
            entry.setText("" if projector else f" {entry.accessibleName()}")
            entry.setToolTip(entry.accessibleName() if projector else "")

    def _hold_still(self) -> None:
        """Or it would be seen half in one look and half in another."""
        self.setUpdatesEnabled(False)

    def _paint_again(self) -> None:
        self.setUpdatesEnabled(True)

    def _title_with_answer(self) -> None:
        self._set_title(headline(self.controller.answers))

    def _title_with_speaker(self) -> None:
        listening = self.controller.listening
        if listening.active and listening.file is None:
            self._set_title(listening.current.label if listening.current else "")

    def _set_title(self, answer: str) -> None:
        # Qt reads [*] as the place for a sign of unsaved changes, unless it is doubled.
        self.setWindowTitle(f"{answer} - spkgui".replace("[*]", "[*][*]") if answer else "spkgui")
        if answer:
            announce(self, answer)
