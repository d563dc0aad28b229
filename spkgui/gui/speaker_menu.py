"""Choosing a speaker from a menu, however many there are."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QMenu

from spkgui.gui import dialogs, icons
from spkgui.gui.fields import Choice
from spkgui.gui.state.roster import Roster
from spkgui.gui.widgets import add_entry, label, menu_text

_MOST_LISTED = 12


def add_speakers(menu: QMenu, roster: Roster, then: Callable[[str], object], order: Sequence[str] = ()) -> None:
    names = [name for name in order or roster.voices if name in roster.voices]
    for name in names[:_MOST_LISTED]:
        add_entry(menu, menu_text(name), partial(then, name)).setIcon(icons.dot(roster.colour(name)))
    if len(names) > _MOST_LISTED:
        menu.addAction("Somebody else…", lambda: _ask(menu, sorted(names, key=str.casefold), then))


def _ask(menu: QMenu, names: list[str], then: Callable[[str], object]) -> None:
    box = Choice("Speaker", 30)
    box.addItems(names)
    owner = menu.parentWidget()
    while isinstance(owner, QMenu):
        owner = owner.parentWidget()
    assert owner
    dialogs.form(owner, "Choose a speaker", "Choose", lambda: then(box.currentText()), label("Who is it?"), box)
