"""One speaker's takes, and all that can be done to them."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QListWidget, QSizePolicy, QWidget

from engine.explain.signal import take_figure
from engine.live.takes import GOOD_ENROLMENT_S
from engine.types import Recording
from engine.words import counted
from spkgui.gui import dialogs
from spkgui.gui.controller import Controller
from spkgui.gui.headline import Headline
from spkgui.gui.layout import card, column, row, stretched
from spkgui.gui.plots.figure_view import FigureView
from spkgui.gui.widgets import button, label


class SpeakerCard(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.name = ""
        self._recordings: Sequence[Recording] = ()
        self.heading, self.summary = Headline("heading"), label(role="muted", wrap=True)
        self.takes, self.waveform = QListWidget(), FigureView()
        self.takes.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.takes.setMinimumHeight(60)
        self.takes.setProperty("role", "list")
        self.takes.setAccessibleName("Takes")
        self.takes.currentRowChanged.connect(self._draw_take)
        self.takes.itemActivated.connect(self._play)
        self.rename, self.remove = button("Rename…", self.ask_new_name), button("Delete", self.delete, icon="delete")
        self.erase = button("Erase for good…", self._ask_to_erase)
        self.record = button("Record a take", lambda: controller.enrolment.begin([self.name]), icon="microphone")
        self.add_files = button("Add files…", self._ask_files, icon="file")
        self.play, self.remove_take = (
            button("Play", self._play, icon="play"),
            button("Delete the take", self._delete_take),
        )
        QShortcut(
            QKeySequence.StandardKey.Delete, self.takes, self._delete_take, context=Qt.ShortcutContext.WidgetShortcut
        )
        top = stretched(row(self.heading, self.rename, self.remove, self.erase), 1)
        actions = row(self.record, self.add_files, None, self.play, self.remove_take)
        details = stretched(column(top, self.summary, self.takes, actions), 0, 0, 1)
        self.setLayout(stretched(column(card(details), self.waveform), 1, 1))

    def show_speaker(self, name: str) -> None:
        roster = self._controller.roster
        self.name, self._recordings = name, roster.voices.get(name, ())
        self.setEnabled(bool(self._recordings))
        seconds = sum(take.seconds for take in self._recordings)
        summary = f"{counted(len(self._recordings), 'take')}, {seconds:.0f} s in all. "
        if name in roster.listing.guests:
            summary += "A guest: nothing of this voice is on disk. "
        if seconds < GOOD_ENROLMENT_S * 0.8:
            summary += f"Add more: about {GOOD_ENROLMENT_S:.0f} s of speech works best."
        elif len(self._recordings) == 1:
            summary += "A take from another day or room makes mistakes rarer."
        self.heading.say(name or "Nobody has that name", colour=roster.colour(name) if name else "")
        self.summary.setText(summary if name else "")
        self.takes.clear()
        for number, take in enumerate(self._recordings, 1):
            self.takes.addItem(f"Take {number}  ·  {take.seconds:.1f} s")
        self.takes.setCurrentRow(len(self._recordings) - 1)

    def ask_new_name(self) -> None:
        if name := self.name:
            dialogs.ask_name(self, "Rename", "New name", name, partial(self._controller.roster.rename, name))

    def delete(self) -> None:
        if self.name:
            self._controller.roster.remove([self.name])

    def _ask_to_erase(self) -> None:
        question = f"Erase {self.name} for good? This cannot be undone, and nor can any earlier change."
        dialogs.confirm(self, "Erase", question, partial(self._controller.roster.erase, [self.name]))

    def _ask_files(self) -> None:
        dialogs.ask_files(self, "Add takes", partial(self._controller.roster.add_files, self.name), dialogs.AUDIO)

    def _chosen(self) -> Recording | None:
        place = self.takes.currentRow()
        return self._recordings[place] if 0 <= place < len(self._recordings) else None

    def _play(self) -> None:
        if take := self._chosen():
            self._controller.player.play(take.load)

    def _delete_take(self) -> None:
        if take := self._chosen():
            self._controller.roster.remove([self.name], take.id)

    def _draw_take(self) -> None:
        def failed(error: Exception) -> None:
            self.waveform.show_message(self._controller.notices.describe(error), "Waveform")

        if take := self._chosen():
            load = take.load
            self._controller.explainer.submit(
                lambda job: take_figure(load()), self.waveform.show_figure, failed, key="take"
            )
        else:
            self._controller.explainer.cancel("take")
            self.waveform.show_message("", "Waveform")
