"""Asks for the names of a roll call."""

from pathlib import Path

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from engine.audio.class_list import parse_names, read_names
from engine.errors import EngineError
from engine.words import counted
from spkgui.gui import dialogs
from spkgui.gui.controller import Controller
from spkgui.gui.guest_switch import guest_switch
from spkgui.gui.layout import panel, row, stretched
from spkgui.gui.widgets import button, label


def ask_class_list(parent: QWidget, controller: Controller) -> None:
    field, count = QPlainTextEdit(tabChangesFocus=True), label(role="muted", wrap=True)
    field.setAccessibleName("Class list")
    field.setPlaceholderText("One name a line, or a column from a spreadsheet")
    names: list[str] = []

    def read(path: Path | None = None) -> None:
        try:
            if path:
                field.setPlainText("\n".join(read_names(path)))
            names[:] = parse_names(field.toPlainText())
            count.setText(counted(len(names), "name"))
        except EngineError as error:
            names.clear()
            count.setText(str(error))
        dialogs.accept_button(dialog).setEnabled(bool(names))

    from_file = button("Open a list…", lambda: dialogs.ask_open(field, "Open a class list", read))
    intro = label("Paste the class list. Each person in turn gets a large prompt and a text to read.", wrap=True)
    parts = intro, field, panel(stretched(row(count, from_file), 1)), guest_switch(controller.roster)
    dialog = dialogs.form(parent, "Roll call", "Start", lambda: controller.enrolment.begin(names), *parts)
    field.textChanged.connect(read)
    read()
