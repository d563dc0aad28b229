"""Listening continuously: the present speaker, a timeline, and each person's share of the talk."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, QTimer, QUrl
from PySide6.QtGui import QDesktopServices, QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QMenu

from engine.explain.timeline import timeline_figure
from engine.live.turn_files import FORMS, write_turns
from engine.words import counted
from spkgui.gui import dialogs
from spkgui.gui.controller import Controller
from spkgui.gui.headline import Headline
from spkgui.gui.layout import card, column, row, stretched
from spkgui.gui.pages.talk_shares import TalkShares
from spkgui.gui.pages.voices_page import VoicesPage
from spkgui.gui.plots.figure_view import FigureView
from spkgui.gui.state.listening import log_folder
from spkgui.gui.theme import theme
from spkgui.gui.widgets import (
    add_entry,
    button,
    label,
    menu_button,
    show_running,
    switch,
    tool_tip,
)
from spkgui.gui.wording import clock

SHOWN_S = 60
_LIVE_TURNS = 200  # drawn while it scrolls, so that drawing stays quick for hours
_FEWEST_LANES = 6  # that there is always room for
_TALKING_MS, _SILENT_MS = 200, 1000  # between redraws
_FORM_NAMES = {"csv": "CSV", "rttm": "RTTM", "audacity": "Audacity labels"}


class ListenPage(VoicesPage):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._listening = listening = controller.listening
        preferences = controller.preferences
        self.speaker = Headline()
        self.detail = label(role="lead", wrap=True)
        self.start = button("Listen", controller.toggle_listen, primary=True, icon="microphone", large=True)
        self.start.setToolTip("Start or stop listening (Ctrl+L)")
        ask_file = partial(dialogs.ask_open, self, "Listen to a file", controller.toggle_listen, dialogs.AUDIO)
        self.demo, self.export = button("Demo meeting", listening.start_demo), menu_button("Export", self._fill_export)
        self.keep_log = switch("Keep a log of turns", partial(setattr, preferences, "keep_log"), preferences.keep_log)
        self.keep_log.setToolTip(
            tool_tip(f"Names and times, and no sound, in a CSV file for each day, in {log_folder()}")
        )
        self._logs = button("Show the logs", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(log_folder())))
        self._logs.setProperty("role", "link")
        self.timeline, self.shares = FigureView(), TalkShares(controller)
        self.timeline.canvas.box.setMouseEnabled(x=True, y=False)
        self.timeline.clicked.connect(self._click_lane)
        words = column(self.speaker, self.detail, None, spacing=0)
        asking = column(
            self.start, row(button("Open a file…", ask_file), self.demo, self.export, spacing=6), None, spacing=6
        )
        top = card(column(stretched(row(words, asking, spacing=20), 1), row(self.keep_log, self._logs, None)))
        self.set_contents(stretched(column(top, stretched(row(self.timeline, self.shares), 5, 2), margin=12), 0, 1))
        self._ticker = QTimer(self, singleShot=True)
        self._ticker.timeout.connect(self._draw)
        listening.changed.connect(self._follow)
        self.refresh_on(controller.capture.changed)

    def refresh(self) -> None:
        active, roster = self._listening.active, self.controller.roster
        super().refresh()
        show_running(self.start, active, "Listen")
        self.demo.setVisible(roster.has_demo)
        self.keep_log.setEnabled(not active)
        self._logs.setVisible(log_folder().exists())
        self._draw()

    def showEvent(self, event: QShowEvent) -> None:
        self.invalidate()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.invalidate()

    def hideEvent(self, event: QHideEvent) -> None:
        self._ticker.stop()

    def take_files(self, files: list[Path], point: QPoint) -> None:
        if self.controller.roster.voices:
            self.controller.toggle_listen(files[0])
        else:
            super().take_files(files, point)

    def _follow(self) -> None:
        """A file gives turns faster than they can be drawn, so those wait for the ticker."""
        if self.isVisible() and not (self._listening.active and self._listening.file and self._ticker.isActive()):
            self._draw()

    def _draw(self) -> None:
        listening, roster = self._listening, self.controller.roster
        self._show_speaker()
        self.export.setEnabled(bool(listening.turns))
        self.shares.refresh()
        scrolling = listening.active and not listening.file
        now_s, spans = listening.now_s, listening.spans(_LIVE_TURNS if scrolling else 0)
        if listening.active:
            self._ticker.start(_TALKING_MS if listening.current or listening.file else _SILENT_MS)
        if spans or listening.active:
            x_range = (max(0, now_s - SHOWN_S), max(now_s, SHOWN_S / 2)) if scrolling else (0, max(now_s, 1))
            looking_back = listening.active and bool(spans) and self.timeline.canvas.moved
            lanes = max(_FEWEST_LANES, self.timeline.height() // (3 * theme().look.axis_pt))
            self.timeline.show_figure(timeline_figure(spans, roster.colours, x_range, lanes), keep_zoom=looking_back)
        else:
            self.timeline.show_message("Each voice gets a lane here, as it is heard.", "Who spoke when")

    def _show_speaker(self) -> None:
        listening = self._listening
        turn = None if listening.file else listening.current
        so_far = f"{counted(len(listening.turns) + len(listening.provisional()), 'turn')} in {clock(listening.now_s)}"
        so_far += f" of {listening.file.name}." if listening.file else "."
        if listening.active and self.timeline.canvas.moved:
            so_far += " Double-click the timeline to follow it again."
        if listening.active:
            text, detail = turn.label if turn else "Listening…", so_far
        elif listening.turns:
            text, detail = counted(len(listening.talk_s.keys() - {"Unknown"}), "voice"), so_far
        else:
            text, detail = "Who speaks when?", "Follow a conversation for as long as you like. No sound is saved."
        self.speaker.say(text, "" if turn else "muted", self.controller.roster.colour(turn.label) if turn else "")
        self.detail.setText(detail)

    def _click_lane(self, time_s: float, y: float) -> None:
        if self.timeline.figure and (name := dict(self.timeline.figure.y_ticks).get(round(y))):
            self.shares.pick(name)

    def _fill_export(self, menu: QMenu) -> None:
        for form, name in _FORM_NAMES.items():
            add_entry(menu, f"{name}…", partial(self._ask_where, form))

    def _ask_where(self, form: str) -> None:
        def save(path: Path) -> None:
            self.controller.save(path, partial(write_turns, path, list(self._listening.turns), form))

        stem = self._listening.file.stem if self._listening.file else "turns"
        dialogs.ask_save(self, "Export the turns", stem + FORMS[form], save, f"{_FORM_NAMES[form]} (*{FORMS[form]})")
