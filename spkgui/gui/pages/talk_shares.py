"""Each voice's share of the talk. This is also where a stranger is heard and named."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidgetItem, QWidget

from spkgui.gui import dialogs, icons
from spkgui.gui.controller import Controller
from spkgui.gui.layout import column, row
from spkgui.gui.widgets import button, label, table, tool_tip
from spkgui.gui.wording import clock

_MOST_ROWS = 60


class TalkShares(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller, self._listening = controller, controller.listening
        self._rows: list[tuple[str, str, str]] = []
        self.table = table("Share of the talk", ["Voice", "Time", "Share"])
        header = self.table.header()
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.table.currentItemChanged.connect(self._enable)
        self.table.itemClicked.connect(self._hear)
        self.hear, self.name = button("Hear", self._hear, icon="play"), button("Give a name…", self._ask_name)
        self._hint = label("Click an unknown voice to hear it and name it.", "small", wrap=True)
        self.setMinimumWidth(250)
        self.setLayout(column(self.table, self._hint, row(self.hear, self.name)))

    def refresh(self) -> None:
        talk_s = self._listening.shares()
        labels = sorted(talk_s, key=lambda name: -talk_s[name])
        total = sum(talk_s.values()) or 1
        rows = [(name, clock(talk_s[name]), f"{talk_s[name] / total:.0%}") for name in labels[:_MOST_ROWS]]
        if rows != self._rows:
            chosen, self._rows = self._chosen(), rows
            while self.table.topLevelItemCount() > len(rows):
                self.table.takeTopLevelItem(len(rows))
            for line, cells in enumerate(rows):
                # Rows are reused, since one that is replaced between the press and the release loses the click.
                self._fill(self.table.topLevelItem(line) or QTreeWidgetItem(self.table), cells)
            self._select(chosen)
        self._enable()

    def pick(self, name: str) -> None:
        self._select(name)
        self._hear()

    def _fill(self, item: QTreeWidgetItem, cells: tuple[str, str, str]) -> None:
        if item.text(0) != cells[0]:
            item.setIcon(0, icons.dot(self._controller.roster.colour(cells[0])))
            item.setToolTip(0, tool_tip(cells[0]))
        for place, text in enumerate(cells):
            item.setText(place, text)
        for place in (1, 2):
            item.setTextAlignment(place, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)

    def _select(self, name: str) -> None:
        for item in self.table.findItems(name, Qt.MatchFlag.MatchExactly):
            self.table.setCurrentItem(item)

    def _chosen(self) -> str:
        item = self.table.currentItem()
        return item.text(0) if item else ""

    def _enable(self) -> None:
        for part in (self.hear, self.name):
            part.setEnabled(self._chosen() in self._listening.strangers)
            part.setVisible(bool(self._listening.strangers))
        self._hint.setVisible(bool(self._listening.strangers))

    def _hear(self) -> None:
        if (samples := self._listening.audio_of(self._chosen())) is not None:
            self._controller.player.play(samples)
        elif self._chosen() in self._listening.strangers:
            self._controller.notices.tell(f"No sound of {self._chosen()} is kept now. Wait until they talk again.")

    def _ask_name(self) -> None:
        stranger = self._chosen()
        question = f"Who is {stranger}? Their latest speech will be enrolled under this name."
        dialogs.ask_name(
            self, "Enrol", question, "", partial(self._listening.name, stranger), self._controller.roster.voices
        )
