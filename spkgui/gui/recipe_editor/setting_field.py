"""The field and the help for a method's setting."""

from collections.abc import Callable
from dataclasses import Field
from typing import Any

from PySide6.QtWidgets import QCheckBox, QWidget

from engine.lab.sweeps import worded
from spkgui.gui.fields import Choice, Number, WholeNumber


def setting_help(setting: Field[Any]) -> str:
    limits = setting.metadata
    bounds = "" if limits["low"] is None else f" From\xa0{limits['low']:g}\xa0to\xa0{limits['high']:g}."
    return f"{limits['help']}.{bounds}"


def setting_field(setting: Field[Any], value: Any, changed: Callable[[Any], object]) -> QWidget:
    name, limits = worded(setting.name), setting.metadata
    if limits["choices"]:
        choice = Choice(name)
        choice.offer({str(entry): entry for entry in limits["choices"]})
        choice.setCurrentIndex(choice.findData(value))
        choice.currentIndexChanged.connect(lambda: changed(choice.currentData()))
        return choice
    if isinstance(setting.default, bool):
        box = QCheckBox()
        box.setChecked(value)
        box.setAccessibleName(name)
        box.toggled.connect(changed)
        return box
    number = (WholeNumber if isinstance(setting.default, int) else Number)(name, limits["low"], limits["high"], value)
    number.setKeyboardTracking(False)  # or typing 128 would train on 12 first
    number.valueChanged.connect(changed)
    return number
