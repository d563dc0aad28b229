"""Choosing the speech for an experiment."""

from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

import resources
from engine.lab.corpus import Corpus, folder_corpus, library_corpus
from spkgui.gui import dialogs
from spkgui.gui.controller import Controller
from spkgui.gui.fields import Choice
from spkgui.gui.layout import column, row, stretched
from spkgui.gui.widgets import button, label, set_tone


class SpeechPicker(QWidget):
    changed = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.corpus: Corpus | None = None
        self._chosen = False
        self.choice = Choice("Speech")
        self.choice.offer({"Enrolled speakers": "", "Demo voices (synthetic)": str(resources.DEMO)})
        self.choice.currentIndexChanged.connect(self._choose)
        self.found = label(role="small", wrap=True)
        folder = button("Folder…", lambda: dialogs.ask_folder(self, "Choose a folder of speech", self.use_folder))
        folder.setToolTip("A subfolder for each speaker; train and test folders; or TIMIT, LibriSpeech or KING")
        self.setLayout(column(stretched(row(self.choice, folder), 1), self.found, spacing=4))

    @property
    def folder(self) -> Path | None:
        """None for the enrolled speakers."""
        return Path(self.choice.currentData()) if self.choice.currentData() else None

    def use_folder(self, folder: Path) -> None:
        if self.choice.findData(str(folder)) < 0:
            self.choice.addItem(folder.name or str(folder), str(folder))
        self.choice.setCurrentIndex(self.choice.findData(str(folder)))
        self._choose()

    def refresh(self) -> None:
        """Until the user chooses, it is the enrolled speakers, or the demo voices while those are too few."""
        if not self._chosen:
            with QSignalBlocker(self.choice):
                self.choice.setCurrentIndex(0 if len(self._controller.roster.voices) > 1 else 1)
        if not (self._chosen and self.folder and self.corpus):
            self._look()

    def _choose(self) -> None:
        self._chosen = True
        self._look()

    def _look(self) -> None:
        """Lists the recordings of what is chosen."""
        explainer, roster = self._controller.explainer, self._controller.roster
        explainer.cancel("corpus")
        if folder := self.folder:
            self._settle(None, "Looking…")
            explainer.submit(lambda job: folder_corpus(folder), self._found, self._failed, key="corpus")
        elif len(roster.voices) < 2:
            self._settle(None, "Enrol two speakers or more, or choose a folder.", "warning")
        else:
            self._found(library_corpus(roster.voices, roster.listing.path))

    def _found(self, corpus: Corpus) -> None:
        self._settle(corpus, str(corpus))

    def _failed(self, error: Exception) -> None:
        self._settle(None, self._controller.notices.describe(error), "danger")

    def _settle(self, corpus: Corpus | None, text: str, tone: str = "") -> None:
        self.corpus = corpus
        self.found.setText(text)
        set_tone(self.found, tone)
        self.changed.emit()
