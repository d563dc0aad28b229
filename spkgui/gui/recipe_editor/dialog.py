"""Editing the recipe in use. Each change that fits takes effect, and the last utterance is analysed again."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QPoint, QSignalBlocker, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QCheckBox, QDialog, QMenu, QTabBar, QWidget

from engine import catalog
from engine.errors import EngineError
from engine.lab.cautions import UNWEIGHED, has_unweighed_branch
from engine.lab.results import slug
from engine.presets import PRESETS
from engine.recipe import MAX_BRANCHES, MAX_TRANSFORMS, Recipe
from spkgui.gui import dialogs
from spkgui.gui.controller import Controller
from spkgui.gui.fields import Choice
from spkgui.gui.layout import column, row, scrolling, stretched
from spkgui.gui.recipe_editor.draft import Draft, StageData, new_stage
from spkgui.gui.recipe_editor.outcome import outcome
from spkgui.gui.recipe_editor.stage_card import StageCard
from spkgui.gui.theme import theme
from spkgui.gui.widgets import FittedLabel, button, icon_button, label, menu_button, set_tone

RECIPE_FILES = "Recipes (*.json);;All files (*)"
TABS = ("Frames", "Features", "Transforms", "Model")
_SETTLE_MS = 300  # so that holding down an arrow trains once


class RecipeEditor(QDialog):
    def __init__(self, controller: Controller, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Edit the recipe")
        self.controller, self._trainer = controller, controller.trainer
        self._in_use = self._trainer.recipe
        self.draft = Draft(self._in_use)
        self.cards: list[StageCard] = []
        self._timer = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._timer.timeout.connect(self._apply)
        self.name, self.status = FittedLabel(role="heading", least=0.7), label(wrap=True)
        self.caution = label(UNWEIGHED, wrap=True)
        set_tone(self.caution, "warning")
        self.parts = Choice("Part of the recipe")
        self.parts.currentIndexChanged.connect(self._show_part)
        self.copy_button = button("Copy", self._copy_branch)
        self.remove_button = button("Remove", self._remove_branch)
        self.everywhere = QCheckBox("Change every branch alike")
        self.everywhere.setToolTip("A setting changes in each branch that has the same method")
        self.save_button = button("Save as…", self._ask_where)
        self.tabs = QTabBar(expanding=False)
        self.tabs.setAccessibleName("Stages of the branch")
        for tab in TABS:
            self.tabs.addTab(tab)
        self.tabs.setCurrentIndex(TABS.index("Model"))
        self.tabs.currentChanged.connect(self._show_part)
        self._area = scrolling(column())
        presets = menu_button("Start from", self._offer_presets)
        heading = row(self.name, presets, button("Open…", self._ask_file), self.save_button)
        part = row(self.parts, self.copy_button, self.remove_button)
        foot = row(self.status, button("Close", self.reject))
        parts = stretched(heading, 1), stretched(part, 1), self.tabs, self._area, self.everywhere, self.caution
        self.setLayout(stretched(column(*parts, stretched(foot, 1), margin=14, spacing=10), 0, 0, 0, 1))
        theme().dress(self)
        # Narrow, and over the window's lists, so that the plots stay in sight.
        self.resize(70 * self.fontMetrics().horizontalAdvance("0"), 620)
        if parent:
            self.move(parent.geometry().topLeft() + QPoint(8, 40))
        self.parts.setFocus()
        self._trainer.recipe_changed.connect(self._follow)
        self._trainer.changed.connect(self._report)
        controller.answers.changed.connect(self._report)
        self._list_parts(0)
        self._report()

    def open_file(self, path: Path) -> None:
        self.controller.explainer.submit(lambda job: Recipe.load(path), self._start_from, self._complain)

    def save_file(self, path: Path) -> None:
        """The recipe takes the name of its file."""
        recipe = replace(self.draft.recipe(), name=path.stem)

        def saved(nothing: None) -> None:
            self._start_from(recipe)
            self.controller.notices.tell(f"Saved {path}.")

        self.controller.explainer.submit(lambda job: recipe.save(path), saved, self._complain, essential=True)

    def hideEvent(self, event: QHideEvent) -> None:
        """Changes that do not fit are dropped on closing, so that the editor always opens on the recipe in use."""
        if self._timer.isActive():
            self._apply()
        if not event.spontaneous():
            self._show(self._trainer.recipe)

    def _ask_file(self) -> None:
        dialogs.ask_open(self, "Open a recipe", self.open_file, RECIPE_FILES)

    def _ask_where(self) -> None:
        dialogs.ask_save(self, "Save the recipe", f"{slug(self.name.text())}.json", self.save_file, RECIPE_FILES)

    def _offer_presets(self, menu: QMenu) -> None:
        for name, recipe in PRESETS.items():
            menu.addAction(name, partial(self._start_from, recipe))

    def _start_from(self, recipe: Recipe) -> None:
        self._show(recipe)
        self._apply()

    def _follow(self) -> None:
        if self._trainer.recipe != self._in_use:
            self._show(self._trainer.recipe)

    def _show(self, recipe: Recipe) -> None:
        self._timer.stop()
        self._in_use, self.draft = recipe, Draft(recipe)
        self._list_parts(0)
        self._report()

    def _branch(self) -> dict[str, Any] | None:
        """The one that is chosen; None for the fusion and decision."""
        number = self.parts.currentIndex()
        return self.draft.branches[number] if number < len(self.draft.branches) else None

    def _titles(self) -> list[str]:
        count = len(self.draft.branches)
        branches = [f"Branch {i + 1} of {count}: {self.draft.branch_title(i)}" for i in range(count)]
        return [*branches, "Fusion and decision"]

    def _list_parts(self, chosen: int) -> None:
        with QSignalBlocker(self.parts):
            self.parts.clear()
            self.parts.addItems(self._titles())
            self.parts.setCurrentIndex(chosen)
        self._show_part()

    def _show_part(self) -> None:
        branch, count = self._branch(), len(self.draft.branches)
        self.copy_button.setEnabled(branch is not None and count < MAX_BRANCHES)
        self.remove_button.setEnabled(branch is not None and count > 1)
        self.everywhere.setVisible(branch is not None and count > 1)
        self.tabs.setVisible(branch is not None)
        self.cards = []
        if branch is None:
            items = [
                self._card("fusion", self.draft.data["fusion"]),
                self._card("decision", self.draft.data["decision"]),
            ]
        else:
            items = self._branch_items(branch)
        (content := QWidget()).setLayout(column(*items, None))
        # The old cards may hold the button that was just clicked.
        self._area.takeWidget().deleteLater()
        self._area.setWidget(content)

    def _branch_items(self, branch: dict[str, Any]) -> list[Any]:
        tab = TABS[self.tabs.currentIndex()]
        if tab == "Frames":
            return [self._card("selector", branch["selector"])]
        if tab == "Features":
            return [self._card("features", branch["features"])]
        if tab == "Transforms":
            return self._transform_items(branch["transforms"])
        items: list[Any] = [self._card("model", branch["model"])]
        if len(self.draft.branches) > 1 or branch["only_in_doubt"]:
            items.append(costly := QCheckBox("Run this branch only when the others leave doubt"))
            costly.setChecked(branch["only_in_doubt"])
            costly.toggled.connect(lambda checked: branch.update(only_in_doubt=checked))
            costly.toggled.connect(self._edited)
        return items

    def _transform_items(self, transforms: list[StageData]) -> list[Any]:
        items: list[Any] = []
        for number, data in enumerate(transforms):
            remove = icon_button("delete", "Remove this transform", partial(self._remove_transform, transforms, number))
            items.append(self._card("transform", data, remove))
        add = menu_button("Add a transform", partial(self._offer_transforms, transforms))
        add.setEnabled(len(transforms) < MAX_TRANSFORMS)
        return [*items, row(add, label("Transforms change the features, in this order.", "muted"), None)]

    def _card(self, stage: catalog.Stage, data: StageData, *buttons: QWidget) -> StageCard:
        def set_alike(setting: str) -> None:
            if self.everywhere.isChecked():
                self.draft.set_everywhere(data["method"], setting, data[setting])
            self._edited()

        self.cards.append(card := StageCard(stage, data, *buttons))
        card.method_changed.connect(self._edited)
        card.setting_changed.connect(set_alike)
        return card

    def _offer_transforms(self, transforms: list[StageData], menu: QMenu) -> None:
        def add(method: catalog.Method) -> None:
            transforms.append(new_stage(method))
            self._restructured(self.parts.currentIndex())

        for method in catalog.methods("transform"):
            menu.addAction(method.label, partial(add, method))

    def _remove_transform(self, transforms: list[StageData], number: int) -> None:
        del transforms[number]
        self._restructured(self.parts.currentIndex())

    def _copy_branch(self) -> None:
        self.draft.copy_branch(self.parts.currentIndex())
        self._restructured(self.parts.currentIndex() + 1)

    def _remove_branch(self) -> None:
        del self.draft.branches[self.parts.currentIndex()]
        self._restructured(max(0, self.parts.currentIndex() - 1))

    def _restructured(self, chosen: int) -> None:
        self._list_parts(chosen)
        self._edited()

    def _edited(self) -> None:
        for number, title in enumerate(self._titles()):
            self.parts.setItemText(number, title)
        self._timer.start()
        self._report()

    def _apply(self) -> None:
        self._timer.stop()
        with suppress(EngineError):  # which `_report` shows
            self._in_use = self.draft.recipe()
            self._trainer.set_recipe(self._in_use)
        self._report()

    def _report(self) -> None:
        try:
            recipe = self.draft.recipe()
        except EngineError as error:
            self.save_button.setEnabled(False)
            self._say(f"Not in use yet. {error}", "danger")
            return
        self.save_button.setEnabled(True)
        self.name.setText(recipe.name)
        self.caution.setVisible(has_unweighed_branch(recipe))
        self._say(*outcome(self.controller, recipe))

    def _complain(self, error: Exception) -> None:
        self._say(self.controller.notices.describe(error), "danger")

    def _say(self, text: str, tone: str) -> None:
        self.status.setText(text)
        set_tone(self.status, tone)
