"""The microphone and the recipe, which every page shares."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame

from engine.presets import PRESETS
from spkgui.gui import icons
from spkgui.gui.commands import Commands
from spkgui.gui.controller import Controller
from spkgui.gui.fields import Choice
from spkgui.gui.layout import panel, row
from spkgui.gui.level_meter import LevelMeter
from spkgui.gui.theme import theme
from spkgui.gui.widgets import button, icon_button, label, switch, tool_tip
from spkgui.gui.wording import recipe_name

_CLOSED_SET, _CLOSED_SET_SHORT = "Only enrolled people will speak", "Enrolled only"
_ROOMY_WIDTH = 1120


class Toolbar(QFrame):
    def __init__(self, controller: Controller, commands: Commands) -> None:
        super().__init__()
        self._controller, capture = controller, controller.capture
        self.setProperty("role", "toolbar")
        self.microphone = Choice("Microphone", 13)
        self.microphone.activated.connect(lambda: capture.choose(self.microphone.currentData()))
        self.test = button("Test", capture.check_level, icon="microphone")
        self.test.setToolTip("Open the microphone to check its level. Nothing is kept.")
        self.meter, self.sign = LevelMeter(capture), button(" Microphone on", capture.stop)
        self.sign.setProperty("role", "live")
        self.sign.setIcon(icons.icon("microphone", "white"))
        self.sign.setToolTip("Click to stop")
        self._recipes = list(PRESETS.values())
        self.recipe = Choice("Recipe", 9)
        self.recipe.activated.connect(lambda: controller.trainer.set_recipe(self._recipes[self.recipe.currentIndex()]))
        self.closed_set = switch(_CLOSED_SET, controller.trainer.set_closed_set)
        self.closed_set.setToolTip("Any speech gets the closest name, as in the papers. A stranger gets one too.")
        self.closed_set.setAccessibleName(_CLOSED_SET)
        rescan = icon_button("rescan", "Look for microphones again", capture.rescan)
        self._edit = button("Edit…", commands.edit_recipe)
        self._edit.setAccessibleName("Edit the recipe")
        self._recipe_label = label("Recipe", "muted")
        self._inputs = panel(row(self.microphone, rescan, spacing=4))
        self._method = row(self._recipe_label, self.recipe, self._edit, self.closed_set)
        guess_first = switch("Guess first", controller.answers.set_guess_first)
        commands.guess_first.toggled.connect(guess_first.setChecked)
        leave = button("Leave (F11)", commands.projector.trigger)
        leave.setAccessibleName("Leave projector mode")
        self._projecting = panel(row(guess_first, leave))
        layout = row(self._inputs, self.meter, self.test, self.sign, None, self._method, self._projecting, spacing=10)
        layout.setContentsMargins(12, 7, 12, 7)
        self.setLayout(layout)
        capture.devices_changed.connect(self._list_microphones)
        capture.changed.connect(self._show_state)
        theme().changed.connect(self._fit)
        controller.trainer.recipe_changed.connect(self._list_recipes)
        self.setMinimumWidth(1)  # `_fit` makes room
        self._fit()
        self._list_microphones()
        self._list_recipes()
        self._show_state()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        projector, roomy = theme().look.projector, self.width() >= _ROOMY_WIDTH
        self.closed_set.setText(_CLOSED_SET if roomy else _CLOSED_SET_SHORT)
        for part in (self._recipe_label, self._edit):
            part.setVisible(roomy and not projector)
        self.closed_set.setVisible(not projector)
        self._projecting.setVisible(projector)

    def _show_state(self) -> None:
        capture = self._controller.capture
        for part in (self.test, self.sign):
            part.hide()
        (self.sign if capture.microphone_open else self.test).show()
        self.test.setEnabled(not capture.activity)
        self._inputs.setEnabled(capture.activity in ("", "level"))

    def _list_microphones(self) -> None:
        devices, chosen = self._controller.capture.devices, self._controller.preferences.microphone
        names = list(dict.fromkeys(device.name for device in devices or []))
        self.microphone.clear()
        self.microphone.addItem("No microphone found" if devices == [] else "Default microphone", "")
        for name in names:
            self.microphone.addItem(name, name)
        if chosen and chosen not in names:
            self.microphone.addItem(chosen if devices is None else f"{chosen} (not connected)", chosen)
        self.microphone.setCurrentIndex(self.microphone.findData(chosen))

    def _list_recipes(self) -> None:
        trainer = self._controller.trainer
        if trainer.recipe not in self._recipes:
            self._recipes[len(PRESETS) :] = [trainer.recipe]
        self.recipe.clear()
        for place, recipe in enumerate(self._recipes):
            self.recipe.addItem(recipe_name(recipe))
            self.recipe.setItemData(place, tool_tip(recipe.description), Qt.ItemDataRole.ToolTipRole)
        self.recipe.setCurrentIndex(self._recipes.index(trainer.recipe))
        self.recipe.setToolTip(tool_tip(trainer.recipe.description or "The methods that recognise a voice"))
        self.closed_set.setChecked(trainer.closed_set)
