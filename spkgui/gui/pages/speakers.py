"""Who is enrolled: names on the left, and the chosen speaker's takes on the right."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QPoint, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QListView

from spkgui.gui import dialogs, icons
from spkgui.gui.controller import Controller
from spkgui.gui.layout import column, panel, row, stretched
from spkgui.gui.pages.speaker_card import SpeakerCard
from spkgui.gui.pages.voices_page import VoicesPage
from spkgui.gui.roll_call import ask_class_list
from spkgui.gui.state.roster import Roster
from spkgui.gui.widgets import button, tool_tip

_ROOT = QModelIndex()


class Names(QAbstractListModel):
    def __init__(self, roster: Roster) -> None:
        super().__init__()
        self._roster = roster
        self.names: list[str] = []

    def show(self, search: str) -> None:
        self.beginResetModel()
        found = (name for name in self._roster.voices if search.strip().casefold() in name.casefold())
        self.names = sorted(found, key=str.casefold)
        self.endResetModel()

    def rowCount(self, parent: QModelIndex | QPersistentModelIndex = _ROOT) -> int:
        return len(self.names)

    def data(self, index: QModelIndex | QPersistentModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        name = self.names[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return name + ("  · guest" if name in self._roster.listing.guests else "")
        if role == Qt.ItemDataRole.DecorationRole:
            return icons.dot(self._roster.colour(name))
        return tool_tip(name) if role == Qt.ItemDataRole.ToolTipRole else None


class SpeakersPage(VoicesPage):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.card, self._names = SpeakerCard(controller), Names(controller.roster)
        self._known: set[str] = set()
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the speakers")
        self.search.textChanged.connect(self.invalidate)
        self.list = QListView(uniformItemSizes=True)
        self.list.setProperty("role", "list")
        self.list.setAccessibleName("Speakers")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setModel(self._names)
        self.list.selectionModel().currentChanged.connect(lambda index: self.card.show_speaker(self._name_at(index)))
        QShortcut(QKeySequence("F2"), self, self.card.ask_new_name)
        QShortcut(
            QKeySequence.StandardKey.Delete, self.list, self.card.delete, context=Qt.ShortcutContext.WidgetShortcut
        )
        enrol = button("Enrol a speaker", controller.enrolment.ask_name, primary=True, icon="add")
        roll_call = button("Roll call…", partial(ask_class_list, self, controller))
        folder = button("Folder…", partial(dialogs.ask_folder, self, "Enrol a folder", controller.roster.add_folder))
        folder.setToolTip("Enrol a folder that has a subfolder for each speaker")
        left = panel(column(enrol, row(roll_call, folder), self.search, self.list))
        left.setMinimumWidth(260)
        self.set_contents(stretched(row(left, self.card, margin=12, spacing=12), 1, 3))

    def refresh(self) -> None:
        """Turns to whoever is new or newly named, and otherwise stays where it was."""
        voices, place = self.controller.roster.voices, self.list.currentIndex().row()
        super().refresh()
        wanted = [*(name for name in voices if name not in self._known), self.card.name]
        self._known = set(voices)
        self._names.show(self.search.text())
        names = self._names.names
        place = next((names.index(name) for name in wanted if name in names), min(max(place, 0), len(names) - 1))
        self.list.setCurrentIndex(self._names.index(place))
        if not names:
            self.card.show_speaker("")

    def take_files(self, files: list[Path], point: QPoint) -> None:
        """Onto a person, they become that person's takes."""
        in_list = self.list.viewport().mapFrom(self, point)
        name = self._name_at(self.list.indexAt(in_list)) if self.list.viewport().rect().contains(in_list) else ""
        if not name and self.card.isVisible() and self.card.rect().contains(self.card.mapFrom(self, point)):
            name = self.card.name
        if name:
            self.controller.roster.add_files(name, files)
        else:
            super().take_files(files, point)

    def _name_at(self, index: QModelIndex) -> str:
        return self._names.names[index.row()] if index.isValid() else ""
