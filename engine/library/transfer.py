"""Moving speakers between machines. An exported file is itself a library, without a cache."""

import os
import sqlite3
from collections.abc import Collection
from pathlib import Path

from engine.errors import EngineError
from engine.library import rows
from engine.library.names import alternatives, clean_name
from engine.library.store import Library
from engine.saving import draft_of
from engine.types import Voices


def _copy(source: Library, voices: Voices, target: Library) -> dict[str, str]:
    def name_for(sql: sqlite3.Connection, name: str) -> str:
        """A shared recording shows that two speakers of one name are one person."""
        digests = {take.digest for take in voices[name]}
        return next(
            candidate
            for candidate in alternatives(clean_name(name))
            if (speaker := rows.find(sql, candidate)) is None or digests & rows.digests(sql, speaker).keys()
        )

    def copy(sql: sqlite3.Connection) -> dict[str, str]:
        names = {}
        for name, takes in voices.items():
            names[name] = name_for(sql, name)
            for take in takes:
                rows.insert(sql, names[name], source.stored(name, take.id))
        return names

    return target.database.change(copy)


def _refuse_own_file(library: Library, path: Path) -> None:
    if library.path and library.path.resolve() == path.resolve():
        raise EngineError(f"{path} is the library that is open. Choose another file.")


def export_speakers(
    library: Library, path: Path, names: Collection[str] | None = None, overwrite: bool = False
) -> list[str]:
    """Saves `names`, or everybody, and returns who was saved. Recordings in `library.damaged()` are left out."""
    _refuse_own_file(library, path)
    library.damaged()
    voices = library.voices()
    if names is not None:
        if missing := [name for name in names if name not in voices]:
            raise EngineError(f"Nobody called {missing[0]} is enrolled.")
        voices = {name: voices[name] for name in names}
    if not voices:
        raise EngineError("Nobody is enrolled, so there is nothing to export.")
    if os.path.exists(path) and not overwrite:
        raise EngineError(f"{path} exists already. Choose another name.")
    with draft_of(path) as draft, Library(draft) as exported:
        _copy(library, voices, exported)
    return list(voices)


def import_speakers(library: Library, path: Path) -> dict[str, str]:
    """Adds everybody in an exported file or another library, or nobody, and returns each one's name here.

    Somebody whose name is taken by another voice becomes "Ada (2)". Importing a file again adds nothing.
    """
    _refuse_own_file(library, path)
    if not path.is_file():
        raise EngineError(f"There is no file {path}.")
    with Library(path) as source:
        if not (voices := source.voices()):
            raise EngineError(f"{path} holds no speakers.")
        return _copy(source, voices, library)
