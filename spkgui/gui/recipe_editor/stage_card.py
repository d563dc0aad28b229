"""One stage of a recipe: its method, and each setting with its help and range."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from engine import catalog
from engine.lab.sweeps import worded
from spkgui.gui.fields import Choice
from spkgui.gui.layout import column, row, stretched
from spkgui.gui.recipe_editor.draft import StageData, change_method
from spkgui.gui.recipe_editor.setting_field import setting_field, setting_help
from spkgui.gui.widgets import label

TITLES = {
    "selector": "Frames",
    "features": "Features",
    "transform": "Transform",
    "model": "Model",
    "fusion": "Fusion",
    "decision": "Decision",
}
_NAME_CHARACTERS, _FIELD_CHARACTERS = 14, 16


class StageCard(QFrame):
    """It edits `data` in place."""

    method_changed = Signal()
    setting_changed = Signal(str)

    def __init__(self, stage: catalog.Stage, data: StageData, *buttons: QWidget) -> None:
        super().__init__()
        self.stage, self.data = stage, data
        self.setProperty("role", "card")
        self._character = self.fontMetrics().horizontalAdvance("0")
        self.choice = Choice(TITLES[stage])
        self.choice.offer({method.label: method.key for method in catalog.methods(stage)})
        self.choice.setCurrentIndex(self.choice.findData(data["method"]))
        self.choice.currentIndexChanged.connect(self._choose)
        title = label(TITLES[stage], "title")
        title.setFixedWidth(_NAME_CHARACTERS * self._character)
        self._settings = self._grid()
        self._column = column(stretched(row(title, self.choice, *buttons), 0, 1), self._settings, margin=14)
        self.setLayout(self._column)

    def _grid(self) -> QWidget:
        method, holder = catalog.find(self.stage, self.data["method"]), QWidget()
        grid = QGridLayout(holder)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(8)
        grid.setColumnMinimumWidth(0, _NAME_CHARACTERS * self._character)
        grid.setColumnStretch(2, 1)
        grid.addWidget(label(method.help, "muted", wrap=True), 0, 0, 1, 3)
        for line, setting in enumerate(method.settings, 1):
            field = setting_field(setting, self.data[setting.name], partial(self._set, setting.name))
            field.setFixedWidth(_FIELD_CHARACTERS * self._character)
            field.setAccessibleDescription(setting_help(setting))
            field.setObjectName(f"{self.stage}.{setting.name}")
            grid.addWidget(label(worded(setting.name)), line, 0)
            grid.addWidget(field, line, 1, Qt.AlignmentFlag.AlignVCenter)
            grid.addWidget(label(setting_help(setting), "small", wrap=True), line, 2)
        return holder

    def _set(self, name: str, value: object) -> None:
        self.data[name] = value
        self.setting_changed.emit(name)

    def _choose(self) -> None:
        change_method(self.data, self.stage, self.choice.currentData())
        old, self._settings = self._settings, self._grid()
        self._column.replaceWidget(old, self._settings)
        old.setParent(None)
        old.deleteLater()
        previous: QWidget = self.choice
        for field in self._settings.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
            if field.objectName():
                QWidget.setTabOrder(previous, previous := field)
        self.method_changed.emit()
