"""The tabs of Explore."""

from functools import partial

from PySide6.QtWidgets import QTabWidget

from spkgui.gui.controller import Controller
from spkgui.gui.explore.answer_strip import AnswerStrip
from spkgui.gui.explore.evidence import EvidenceTab
from spkgui.gui.explore.frames import FramesTab
from spkgui.gui.explore.methods import MethodsTab
from spkgui.gui.explore.strictness import StrictnessTab
from spkgui.gui.explore.tab import Tab
from spkgui.gui.explore.training import TrainingTab
from spkgui.gui.layout import column, panel
from spkgui.gui.pages.voices_page import VoicesPage
from spkgui.gui.steps import steps

TABS = {
    "All methods": MethodsTab,
    "Evidence": EvidenceTab,
    "Frames": FramesTab,
    "Training": TrainingTab,
    "Strictness": StrictnessTab,
}


class ExplorePage(VoicesPage):
    shows_answers = True

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._built: dict[str, Tab] = {}
        self._holders = {name: column() for name in TABS}
        self.tabs, self.strip = QTabWidget(), AnswerStrip(controller)
        self.tabs.setCornerWidget(self.strip)
        for name in TABS:
            self.tabs.addTab(panel(self._holders[name]), name)
            steps().add(self, name, partial(self._build, name))
        self.tabs.currentChanged.connect(self.invalidate)
        self.set_contents(column(self.tabs, margin=12))
        controller.frame_wanted.connect(self._inspect)

    def refresh(self) -> None:
        super().refresh()
        self.show_tab(list(TABS)[self.tabs.currentIndex()])

    def show_tab(self, name: str) -> Tab:
        self._build(name)
        self.tabs.setCurrentIndex(list(TABS).index(name))
        return self._built[name]

    def _build(self, name: str) -> None:
        if name not in self._built:
            self._built[name] = TABS[name](self.controller)
            self._holders[name].addWidget(self._built[name])
            self._built[name].show()

    def _inspect(self, time_s: float) -> None:
        frames = self.show_tab("Frames")
        assert isinstance(frames, FramesTab)
        frames.pick(time_s)
