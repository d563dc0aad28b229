"""The form that describes an experiment."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLayout, QLineEdit, QMenu, QWidget

from engine.errors import EngineError
from engine.lab.conditions import CLEAN, KINDS
from engine.lab.corpus import Corpus
from engine.lab.experiment import RANGES, Experiment
from engine.lab.papers import PAPERS, paper_experiment
from engine.lab.sweeps import Sweep, settings_of, spelt, suggested_values, worded
from spkgui.gui.controller import Controller
from spkgui.gui.fields import Choice, WholeNumber
from spkgui.gui.lab.recipe_picker import RecipePicker
from spkgui.gui.lab.speech_picker import SpeechPicker
from spkgui.gui.layout import column, panel, row
from spkgui.gui.recipe_editor.setting_field import setting_help
from spkgui.gui.widgets import icon_button, label, refill_on_show

_MOST_SESSIONS = 30  # offered by name


def _words(field: QLineEdit) -> tuple[str, ...]:
    return tuple(word.strip() for word in field.text().split(",") if word.strip())


def _numbers(field: QLineEdit) -> tuple[float, ...]:
    try:
        return tuple(map(float, _words(field)))
    except ValueError as error:
        raise EngineError(f"{field.accessibleName()} takes numbers with commas between them, as in 1.5, 3.") from error


def _text_field(name: str, text: str, tip: str) -> QLineEdit:
    field = QLineEdit(text)
    field.setAccessibleName(name)
    field.setToolTip(tip)
    return field


def _count(name: str, setting: str, tip: str, lowest_means: str = "") -> WholeNumber:
    low, high = RANGES[setting]
    field = WholeNumber(name, int(low), high, getattr(Experiment, setting), lowest_means)
    field.setToolTip(tip)
    return field


def _rows(*fields: QWidget) -> QLayout:
    """Each field beside its name."""
    form = QFormLayout(fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    form.setSpacing(6)
    for field in fields:
        name = label(field.accessibleName())
        name.setMinimumWidth(12 * name.fontMetrics().horizontalAdvance("0"))
        form.addRow(name, field)
    return form


class ExperimentForm(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.speech = SpeechPicker(controller)
        self.paper = Choice("Experiment")
        self.paper.offer({"Your own": ""} | {f"Paper: {paper.title}": key for key, paper in PAPERS.items()})
        self._about_paper = label(role="muted", wrap=True)
        self.recipes = RecipePicker(controller)
        self._own = panel(column(self.recipes, *self._variations(), *self._division(), spacing=10))
        self.speakers = _count("Speakers", "speakers", "Use only this many, drawn by the seed", "All")
        self.seed = _count("Seed", "seed", "Draws the speakers, the recordings and the noise")
        speech = column(label("Speech", "title"), self.speech, _rows(self.speakers, self.seed), spacing=6)
        design = column(label("Experiment", "title"), self.paper, self._about_paper, spacing=6)
        self.setLayout(column(speech, design, self._own, None, spacing=14))
        self.speech.changed.connect(self._offer_sessions)
        self.recipes.changed.connect(self._offer_settings)
        self.paper.currentIndexChanged.connect(self._show_paper)
        self.setting.currentIndexChanged.connect(self._suggest_values)
        self._show_paper()
        self._suggest_values()

    def experiment(self, corpus: Corpus) -> Experiment:
        """Raises EngineError for a form that makes no sense."""
        if key := self.paper.currentData():
            return replace(paper_experiment(key, corpus), speakers=self.speakers.value(), seed=self.seed.value())
        recipes, setting = self.recipes.recipes, self.setting.currentData()
        if not recipes:
            raise EngineError("Tick at least one recipe.")
        return Experiment(
            recipes,
            Sweep.parse(f"{setting}={','.join(_words(self.values))}", recipes) if setting else None,
            lift_cap=self.lift_cap.isChecked(),
            conditions=_words(self.conditions) or (CLEAN,),
            enrol_seconds=_numbers(self.enrol_seconds),
            test_seconds=_numbers(self.test_seconds),
            tests=self.tests.value(),
            speakers=self.speakers.value(),
            strangers=self.strangers.value(),
            train_sessions=tuple(self.train_on.currentData() or ()),
            test_sessions=tuple(self.test_on.currentData() or ()),
            turns=self.turns.value(),
            seed=self.seed.value(),
            recipe_files=dict(self.recipes.files),
        )

    def _variations(self) -> list[QWidget | QLayout]:
        several = "Several, with commas between them, are each tried"
        self.enrol_seconds = _text_field("Enrolment (s)", spelt(Experiment.enrol_seconds[0]), several)
        self.test_seconds = _text_field("Test clip (s)", spelt(Experiment.test_seconds[0]), several)
        self.conditions = _text_field("Conditions", CLEAN, f"What test clips go through. {several}; + joins two")
        menu = QMenu(self)
        refill_on_show(menu, self._offer_conditions)
        add = icon_button("add", "Add a condition", lambda: menu.popup(add.mapToGlobal(add.rect().bottomLeft())))
        self.setting = Choice("Setting")
        self.values = _text_field("Values", "", several)
        self.lift_cap = QCheckBox("Lift the cap on codebook size")
        self.lift_cap.setToolTip("Codebooks otherwise shrink to a quarter of the shortest enrolment's frames")
        conditions = column(row(label("Conditions"), None, add), self.conditions, spacing=2)
        heading = row(label("Vary", "title"), None, label("List values with commas: 1, 2, 4", "small"))
        return [
            heading,
            _rows(self.enrol_seconds, self.test_seconds, self.setting, self.values),
            self.lift_cap,
            conditions,
        ]

    def _division(self) -> list[QWidget | QLayout]:
        self.tests = _count("Clips each", "tests", "Most test clips for each speaker, or each of their sessions")
        self.strangers = _count("Strangers", "strangers", "Speakers who are tested but not enrolled", "None")
        self.train_on, self.test_on = Choice("Train on"), Choice("Test on")
        self.turns = _count("Turns", "turns", "Also follow a conversation of this many test clips, for WER", "None")
        return [label("Trials", "title"), _rows(self.tests, self.strangers, self.train_on, self.test_on, self.turns)]

    def _offer_conditions(self, menu: QMenu) -> None:
        def add(condition: str) -> None:
            self.conditions.setText(", ".join(dict.fromkeys([*_words(self.conditions), condition])))

        for name, kind in KINDS.items():
            condition = f"{name}:{kind.default:g}" if kind.limits else name
            menu.addAction(f"{condition}\t{kind.help}", partial(add, condition))

    def _offer_sessions(self) -> None:
        if self.speech.corpus is None:
            return
        sessions = self.speech.corpus.sessions[:_MOST_SESSIONS]
        each = {f"Session {session}": [session] for session in sessions if len(sessions) > 1}
        self.train_on.offer({"Any session": []} | each | ({"Each session in turn": sessions} if each else {}))
        self.test_on.offer({"The rest": []} | each)

    def _offer_settings(self) -> None:
        chosen = self.setting.currentData()
        names = {
            f"{name.partition('.')[0].capitalize()}: {worded(setting.name)}": name
            for name, setting in settings_of(self.recipes.recipes).items()
        }
        self.setting.offer({"None": ""} | dict(sorted(names.items())))
        if self.setting.currentData() != chosen:
            self._suggest_values()

    def _suggest_values(self) -> None:
        setting = settings_of(self.recipes.recipes).get(self.setting.currentData())
        self.values.setEnabled(setting is not None)
        self.values.setText(", ".join(map(spelt, suggested_values(setting))) if setting else "")
        self.values.setToolTip(setting_help(setting) if setting else "")

    def _show_paper(self) -> None:
        paper = PAPERS.get(self.paper.currentData())
        self._own.setVisible(paper is None)
        self._about_paper.setVisible(paper is not None)
        self._about_paper.setText(f"{paper.protocol}\n\n{paper.claim}" if paper else "")
