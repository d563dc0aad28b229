"""The answer in large type, with the buttons that ask for one and that correct it."""

from collections.abc import Iterator
from functools import partial
from itertools import cycle
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QMenu, QPushButton, QSizePolicy

from engine.audio.demo import demo_stranger, demo_voices
from engine.words import counted, shortened
from spkgui.gui import dialogs
from spkgui.gui.controller import Controller
from spkgui.gui.headline import Headline
from spkgui.gui.layout import column, panel, row, stretched
from spkgui.gui.speaker_menu import add_speakers
from spkgui.gui.theme import theme
from spkgui.gui.widgets import FittedLabel, add_entry, button, label, menu_button, show_running, tool_tip
from spkgui.gui.wording import explanation, headline

_TONES = {"known": "", "unknown": "warning", "unsure": "warning", "no_speech": "muted"}


class AnswerCard(QFrame):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller, answers = controller, controller.answers
        self.setProperty("role", "card")
        self.answer = Headline()
        self.detail, self.opinions = label(role="lead", wrap=True), FittedLabel(role="small")
        self.opinions.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.identify = button("Identify", controller.toggle_identify, primary=True, icon="microphone", large=True)
        self.identify.setToolTip("Listen until it is sure who is speaking (Space or Ctrl+I)")
        ask_file = partial(dialogs.ask_open, self, "Identify a file", controller.identify_file, dialogs.AUDIO)
        self._file, self.verify = button("Open a file…", ask_file), menu_button("Verify", self._fill_verify)
        self.verify.setToolTip("Check one claim: is this that person?")
        self.demo = menu_button("Demo voice", self._fill_demo)
        self.play = button("Play", self._play, icon="play")
        self.correct = menu_button("That was me", self._fill_correct)
        self.correct.setToolTip("Add this utterance to the takes of the person who really spoke")
        self.reveal = button("Reveal", answers.reveal, primary=True)
        self._scores = panel(row(*(_tally(side) for side in ("Audience", "spkgui"))))
        words = column(self.answer, self.detail, None, spacing=0)
        asking = column(self.identify, row(self._file, self.verify, self.demo, spacing=6), None, spacing=6)
        after = stretched(row(self.opinions, self._scores, self.reveal, self.play, self.correct, spacing=6), 1)
        layout = column(stretched(row(words, asking, spacing=20), 1), after, spacing=4)
        layout.setContentsMargins(18, 12, 12, 10)
        self.setLayout(layout)
        clips = {name: voice.clips for name, voice in demo_voices().items()} | {"A stranger": demo_stranger()}
        self._demo_clips = {name: cycle(paths[1:] + paths[:1]) for name, paths in clips.items()}

    def refresh(self) -> None:
        answers, roster = self._controller.answers, self._controller.roster
        last = None if answers.listening else answers.last
        shown = last if last and not answers.hidden else None
        name = shown.analysis.verdict.name if shown else None
        text, detail, tone = self._words()
        self.answer.say(text, tone, roster.colour(name) if name else "")
        self.detail.setText(shortened(detail, 260))
        opinions = shown.opinions() if shown else []
        self.opinions.setText("   ·   ".join(opinions))
        self.opinions.setToolTip("<br>".join(map(tool_tip, opinions)))
        show_running(self.identify, answers.listening, "Identify")
        self.demo.setVisible(roster.has_demo)
        for part in (self._file, self.verify):
            part.setVisible(not theme().look.projector)
        for part in (self.play, self.correct):
            part.setVisible(answers.listening or last is not None)
        self.play.setEnabled(last is not None)
        stranger = shown and shown.claim is None and shown.analysis.verdict.outcome == "unknown"
        self.correct.setText("Give a name" if stranger else "That was me")
        self.correct.setEnabled(bool(shown and shown.closest) and not answers.learned_as)
        self.reveal.setVisible(last is not None and answers.hidden)
        self._scores.setVisible(answers.guess_first)

    def _words(self) -> tuple[str, str, str]:
        answers, capture = self._controller.answers, self._controller.capture
        if answers.listening and not self._controller.trainer.ready:
            return "One moment…", "spkgui is still learning the voices.", "muted"
        if answers.listening:
            request = f"Is it {answers.claim}? " if answers.claim else ""
            return "Listening…", request + ("Say a sentence or two." if capture.microphone_open else ""), "muted"
        if not headline(answers):
            voices = counted(len(self._controller.roster.voices), "voice")
            return "Who is speaking?", f"spkgui knows {voices}. Press Identify, and talk.", "muted"
        tone = _TONES[answers.last.analysis.verdict.outcome] if answers.last else "danger"
        return headline(answers), explanation(answers), "" if answers.hidden else tone

    def _play(self) -> None:
        if (analysis := self._controller.answers.analysis) is not None:
            self._controller.player.play(analysis.samples)

    def _fill_verify(self, menu: QMenu) -> None:
        controller = self._controller

        def ask_file(name: str) -> None:
            dialogs.ask_open(self, "Verify a file", partial(controller.identify_file, claim=name), dialogs.AUDIO)

        add_speakers(menu, controller.roster, controller.answers.identify)
        menu.addSeparator()
        add_speakers(menu.addMenu("From a file"), controller.roster, ask_file)

    def _fill_demo(self, menu: QMenu) -> None:
        for name, clips in self._demo_clips.items():
            add_entry(menu, name, partial(self._speak, clips))

    def _speak(self, clips: Iterator[Path]) -> None:
        self._controller.answers.identify_as_live(next(clips))

    def _fill_correct(self, menu: QMenu) -> None:
        answers = self._controller.answers
        menu.addAction("Somebody new…", lambda: dialogs.ask_name(self, "Enrol", "Who was it?", "", answers.correct))
        menu.addSeparator()
        ranking = [name for name, _ in answers.analysis.ranking()] if answers.analysis else []
        add_speakers(menu, self._controller.roster, answers.correct, ranking)


def _tally(side: str) -> QPushButton:
    """Counts the right guesses of one side: a click adds one, and a right click starts again."""

    def show(points: int) -> None:
        result.setProperty("points", points)
        result.setText(f"{side}: {points}")

    result = button("", lambda: show(result.property("points") + 1))
    result.setToolTip("Click for a right guess. Right-click to start again.")
    result.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    result.customContextMenuRequested.connect(lambda: show(0))
    show(0)
    return result
