"""Every method's answer to the last utterance, as it was and after spoiling it."""

from collections import Counter

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QCheckBox, QHeaderView, QTreeWidgetItem

from engine.errors import EngineError
from engine.explain.side_by_side import Judgement, judge
from engine.explain.spoil import Spoiling
from engine.presets import PRESETS
from engine.recipe import Recipe
from engine.recognizer import Recognizer, train
from engine.words import shortened
from spkgui.gui import icons
from spkgui.gui.controller import Controller
from spkgui.gui.explore.tab import Tab
from spkgui.gui.layout import card, column, row, stretched
from spkgui.gui.theme import theme
from spkgui.gui.widgets import button, label, slider, table, tool_tip
from spkgui.gui.wording import outcome, recipe_name
from spkgui.gui.worker import Job

METHOD, ANSWER, CLOSEST, MARGIN, TIME, SPOILED, SPOILED_CLOSEST = range(7)
_HEADINGS = ("Method", "Answer", "Closest voice", "Margin", "Time", "Spoiled: answer", "Spoiled: closest")
_MARK = "≠ "
Result = tuple[int, Judgement | str, bool]  # a row; a judgement, or why there is none; whether it was spoiled


class MethodsTab(Tab):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._trained: dict[Recipe, Recognizer] = {}
        self._recipes: list[Recipe] = []
        self._results: dict[tuple[int, bool], Judgement | str] = {}
        self.table = table("Each method's answer", _HEADINGS)
        header = self.table.header()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        for place in (METHOD, MARGIN, TIME):
            header.setSectionResizeMode(place, QHeaderView.ResizeMode.ResizeToContents)
        self.noise, self.room, self.telephone = QCheckBox("Noise"), QCheckBox("Echoing room"), QCheckBox("Telephone")
        self.level, self._level_text = slider("Noise level", -30, 5, -10, self._change_level), label(role="muted")
        for switch in (self.noise, self.room, self.telephone):
            switch.toggled.connect(self._spoil_again)
        self.level.setToolTip("The signal-to-noise ratio (SNR): how much louder the voice is than the noise")
        self.hear = button("Hear it", self._play, icon="play")
        spoil = row(
            label("Spoil it", "title"),
            self.room,
            self.telephone,
            self.noise,
            self.level,
            self._level_text,
            self.hear,
            spacing=14,
        )
        self.summary = label(role="muted", wrap=True)
        self.set_contents(column(card(stretched(spoil, 0, 0, 0, 0, 1), 10), self.table, self.summary))
        controller.trainer.changed.connect(self._forget_training)
        theme().changed.connect(self._fill)
        self.refresh_on(controller.answers.changed)

    def refresh(self) -> None:
        self._recipes = list(dict.fromkeys([self.controller.trainer.recipe, *PRESETS.values()]))
        self._results = {}
        self.table.clear()
        for recipe in self._recipes:
            item = QTreeWidgetItem(self.table, [recipe_name(recipe) + "   "])
            item.setToolTip(METHOD, tool_tip(recipe.description))
        self._spoil_again()

    def _forget_training(self) -> None:
        self._trained = {}

    def _spoiling(self) -> Spoiling:
        snr_db = -self.level.value() if self.noise.isChecked() else None
        return Spoiling(self.room.isChecked(), snr_db, self.telephone.isChecked())

    def _change_level(self) -> None:
        self.noise.setChecked(True)
        self._spoil_again()

    def _play(self) -> None:
        if (analysis := self.controller.answers.analysis) is not None:
            spoiling = self._spoiling()
            self.controller.player.play(lambda: spoiling.apply(analysis.samples))

    def _spoil_again(self) -> None:
        self._level_text.setText(f"{-self.level.value()} dB SNR")
        if (last := self.utterance("compare every method on that utterance, and spoil it")) is None:
            return
        self._results = {key: result for key, result in self._results.items() if not key[1]}
        roster, trainer = self.controller.roster, self.controller.trainer
        voices, cache, network, closed_set = roster.voices, roster.scratch_cache, trainer.network, trainer.closed_set
        recipes, trained, spoiling, known = self._recipes, self._trained, self._spoiling(), set(self._results)

        def work(job: Job) -> None:
            samples = last.analysis.samples
            versions = {False: samples} | ({True: spoiling.apply(samples)} if spoiling else {})
            for place, recipe in enumerate(recipes):

                def progress(fraction: float, text: str, place: int = place) -> None:
                    job(place / len(recipes), f"Trying {recipes[place].name}")

                progress(0, "")
                try:
                    if recipe not in trained:
                        trained[recipe] = train(recipe, voices, cache, progress, network=network, closed_set=closed_set)
                    for spoiled, version in versions.items():
                        if (place, spoiled) not in known:
                            job.post((place, judge(trained[recipe], version), spoiled))
                except EngineError as error:
                    job.post((place, str(error), False))

        self.compute(work, update=self._take, title="Trying every method")
        self._fill()

    def _take(self, result: Result) -> None:
        place, judgement, spoiled = result
        self._results[place, spoiled] = judgement
        self._fill()

    def _fill(self) -> None:
        clean = [r for (_, spoiled), r in self._results.items() if not spoiled and isinstance(r, Judgement)]
        usual, count = Counter(r.closest for r in clean).most_common(1)[0] if clean else (None, 0)
        for place in (SPOILED, SPOILED_CLOSEST):
            self.table.setColumnHidden(place, not self._spoiling())
        for place in range(len(self._recipes)):
            if item := self.table.topLevelItem(place):
                self._fill_row(item, self._results.get((place, False)), self._results.get((place, True)), clean, usual)
        agreement = f"{count} of {len(clean)} methods find {shortened(usual, 30)} closest. " if usual else ""
        self.summary.setText(
            f"{agreement}{_MARK}marks a difference from most methods or, when spoiled, from the same method before."
            " A margin is the lead over the runner-up, in the method's own units."
        )

    def _fill_row(
        self,
        item: QTreeWidgetItem,
        result: Judgement | str | None,
        spoiled: Judgement | str | None,
        everyone: list[Judgement],
        usual: str | None,
    ) -> None:
        if not isinstance(result, Judgement):
            self._cell(item, ANSWER, "…" if result is None else "Cannot run", result or "")
            return
        usual_answer = Counter(outcome(other.verdict) for other in everyone).most_common(1)[0][0]
        self._cells(item, ANSWER, result, usual_answer, usual)
        item.setText(MARGIN, "" if result.margin is None else f"{result.margin:.2f}   ")
        item.setText(TIME, f"{1000 * result.seconds:.0f} ms   ")
        if isinstance(spoiled, Judgement):
            self._cells(item, SPOILED, spoiled, outcome(result.verdict), result.closest)
        else:
            self._cell(item, SPOILED, "…")
            self._cell(item, SPOILED_CLOSEST, "")

    def _cells(self, item: QTreeWidgetItem, first: int, result: Judgement, answer: str, closest: str | None) -> None:
        """An answer and its closest voice, each marked if it is not the one given."""
        verdict = result.verdict
        self._cell(item, first, outcome(verdict), verdict.reason, outcome(verdict) != answer)
        self._cell(item, first + 1, result.closest or "", "", result.closest != closest)
        item.setIcon(first, icons.dot(self.controller.roster.colour(verdict.name)))

    def _cell(self, item: QTreeWidgetItem, place: int, text: str, hint: str = "", differs: bool = False) -> None:
        look = theme().look
        item.setText(place, _MARK + text if differs and text else text)
        item.setToolTip(place, tool_tip(hint or text))
        item.setForeground(place, QColor(look.danger if differs else look.text))
