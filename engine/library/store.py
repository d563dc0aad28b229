"""Speakers and their recordings. Each change is one transaction, saved before the call returns."""

import sqlite3
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np

from engine.errors import DamagedRecording, EngineError
from engine.library import erasing, rows, schema
from engine.library.cache import StoredCache
from engine.library.database import Database, Result
from engine.library.names import alternatives, clean_name
from engine.library.rows import Stored
from engine.types import RATE, Recording, Samples


@dataclass(frozen=True)
class Removed:
    """What `remove` took away. It lives in memory alone, for Undo."""

    name: str
    speaker_id: int
    takes: Mapping[int, Stored]


class Library:
    """`path` None keeps the voices in memory, as for guests. Any thread may call."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.database = Database(path)
        self._sound: dict[int, bool] = {}  # for each recording that has been read
        try:
            self.voices()
        except EngineError:
            self.close()
            raise
        erasing.rewrite_if_owed(self.database)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.close()

    @property
    def cache(self) -> StoredCache:
        """Take it anew just before each `voices()`. After a removal it stores nothing, lest that voice come back."""
        return StoredCache(self.database)

    def voices(self) -> dict[str, list[Recording]]:
        """Each speaker's recordings in order of enrolment, but for those found damaged. This reads no audio."""
        voices: dict[str, list[Recording]] = {}
        for name, take, digest, length in self.database.read(rows.listing):
            if self._sound.get(take, True):
                load = partial(self._load, name, take)
                voices.setdefault(name, []).append(Recording(digest, length / RATE, load, take))
        return voices

    def with_voices(self, work: Callable[[dict[str, list[Recording]]], Result]) -> Result:
        """`work(voices())`, begun again without the damaged recordings if it meets one."""
        try:
            return work(self.voices())
        except DamagedRecording:
            self.damaged()
            return work(self.voices())

    def damaged(self, check_all: bool = True) -> list[tuple[str, int]]:
        """The speaker and id of each damaged recording. Without `check_all`, only of those met so far."""
        listing = self.database.read(rows.listing)
        for _, take, _, _ in listing:
            if check_all and take not in self._sound:
                self._read(take)
        return [(name, take) for name, take, _, _ in listing if not self._sound.get(take, True)]

    def speaker_numbers(self) -> dict[str, int]:
        """A number for each speaker, from 0, that stays theirs through renames and others' removal."""
        return self.database.read(lambda sql: dict(sql.execute("SELECT name, id - 1 FROM speakers")))

    def _read(self, take: int) -> Stored | None:
        """None if it is damaged or gone."""
        try:
            if (stored := self.database.read(lambda sql: rows.stored(sql, take))) is None:
                return None
            self._sound[take] = stored.is_sound()
        except EngineError as error:
            if not schema.is_damage(error.__cause__):
                raise
            self._sound[take] = False
        return stored if self._sound[take] else None

    def stored(self, name: str, take: int) -> Stored:
        if (stored := self._read(take)) is None:
            raise DamagedRecording(f"A recording of {name} in {self.path} is damaged or gone.")
        return stored

    def _load(self, name: str, take: int) -> Samples:
        return self.stored(name, take).samples()

    def add(self, name: str, samples: Samples) -> int:
        """Adds a recording to a speaker, new or existing, and returns its id. The same audio is kept once."""
        return self.add_all({name: [samples]})[0]

    def add_all(self, speakers: Mapping[str, Sequence[Samples]]) -> list[int]:
        takes = [(clean_name(name), samples) for name, recordings in speakers.items() for samples in recordings]
        for name, samples in takes:
            if len(samples) < RATE // 10 or not np.isfinite(samples).all():
                raise EngineError(f"That recording of {name} holds no usable audio.")
        return self.database.change(lambda sql: [rows.insert(sql, name, Stored.of(audio)) for name, audio in takes])

    def rename(self, old: str, new: str) -> None:
        new = clean_name(new)

        def update(sql: sqlite3.Connection) -> None:
            speaker = rows.existing(sql, old)
            if rows.find(sql, new) not in (None, speaker):
                raise EngineError(f"Somebody called {new} is enrolled already. Choose another name.")
            sql.execute("UPDATE speakers SET name = ? WHERE id = ?", (new, speaker))

        self.database.read(lambda sql: rows.existing(sql, old))  # a mistyped path must not create a library
        self.database.change(update)

    def remove(self, name: str, recording_id: int | None = None) -> Removed:
        """Erases a speaker, or one recording, and all that was learned: no byte of it stays in the file."""
        return self.remove_all([(name, recording_id)])[0]

    def remove_all(self, chosen: Sequence[tuple[str, int | None]]) -> list[Removed]:
        """Far quicker than `remove` for each, since the file is rewritten once."""

        def erase(sql: sqlite3.Connection) -> list[Removed]:
            removed = [Removed(clean_name(name), *rows.delete(sql, name, take)) for name, take in chosen]
            sql.execute("DELETE FROM speakers WHERE id NOT IN (SELECT speaker FROM recordings)")
            sql.execute("DELETE FROM cache")
            sql.execute("UPDATE removals SET count = count + 1")
            erasing.owe_rewrite(sql)
            return removed

        if not self.database.read(lambda sql: [rows.existing(sql, name) for name, _ in chosen]):
            return []
        removed = self.database.change(erase)
        erasing.wipe(self.database)
        return removed

    def restore(self, removed: Removed) -> None:
        """Undoes `remove`. If somebody else has taken the name since, the two stay apart."""

        def put_back(sql: sqlite3.Connection) -> None:
            still = sql.execute("SELECT name FROM speakers WHERE id = ?", (removed.speaker_id,)).fetchone()
            name = still[0] if still else next(n for n in alternatives(removed.name) if not rows.find(sql, n))
            for recording_id, take in removed.takes.items():
                if rows.stored(sql, recording_id) is None:
                    rows.insert(sql, name, take, removed.speaker_id, recording_id)

        self.database.change(put_back)
