"""Choosing the recipes to compare: the presets, the one in use, and saved files."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QSizePolicy, QWidget

from engine.presets import PRESETS
from engine.recipe import Recipe
from spkgui.gui import dialogs
from spkgui.gui.controller import Controller
from spkgui.gui.layout import column, row
from spkgui.gui.recipe_editor.dialog import RECIPE_FILES
from spkgui.gui.widgets import button, label, menu_text, tool_tip

_AT_FIRST = ("default", "nfvq")


class RecipePicker(QWidget):
    changed = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.files: dict[Recipe, str] = {}
        self.boxes: dict[Recipe, QCheckBox] = {}
        presets = QGridLayout()
        presets.setSpacing(6)
        for place, recipe in enumerate(PRESETS.values()):
            self.boxes[recipe] = self._box(recipe.name, recipe.description, recipe.name in _AT_FIRST)
            presets.addWidget(self.boxes[recipe], *divmod(place, 2))
        self.in_use = self._box("", "As it stands in the recipe editor", True)
        add = button("Add a file…", lambda: dialogs.ask_open(self, "Add a recipe", self.add_file, RECIPE_FILES))
        self._column = column(row(label("Recipes", "title"), None, add), presets, self.in_use, spacing=6)
        self.setLayout(self._column)

    @property
    def recipes(self) -> tuple[Recipe, ...]:
        ticked = [recipe for recipe, box in self.boxes.items() if box.isChecked()]
        own = self._controller.trainer.recipe
        return tuple(ticked + [own] * (own not in self.boxes and self.in_use.isChecked()))

    def refresh(self) -> None:
        own = self._controller.trainer.recipe
        self.in_use.setText(menu_text(f"In use: {own.name}"))
        self.in_use.setVisible(own not in self.boxes)
        self.changed.emit()

    def add_file(self, path: Path) -> None:
        def add(recipe: Recipe) -> None:
            if recipe not in self.boxes:
                self.files[recipe], self.boxes[recipe] = str(path.absolute()), self._box(recipe.name, str(path), True)
                self._column.addWidget(self.boxes[recipe])
            self.boxes[recipe].setChecked(True)
            self.refresh()

        self._controller.explainer.submit(lambda job: Recipe.load(path), add)

    def _box(self, text: str, tip: str, checked: bool) -> QCheckBox:
        box = QCheckBox(menu_text(text))
        box.setToolTip(tool_tip(tip))
        box.setChecked(checked)
        box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        box.toggled.connect(self.changed)
        return box
