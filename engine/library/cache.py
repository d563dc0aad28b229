"""What methods have learned, kept beside the recordings. Losing it costs only time."""

import json
import math
import sqlite3
import zlib
from contextlib import suppress

import numpy as np

from engine.errors import EngineError
from engine.library.database import Database
from engine.types import Arrays

MAX_BYTES = 400_000_000


def _removals(sql: sqlite3.Connection) -> int:
    return sql.execute("SELECT max(count) FROM removals").fetchone()[0]


def _checksum(packed: bytes) -> bytes:
    return zlib.crc32(packed).to_bytes(4)


def _pack(arrays: Arrays) -> bytes:
    """A line of JSON, and then the arrays' bytes. An npz file takes far longer to open than to read."""
    listing = [(name, array.dtype.str, array.shape) for name, array in arrays.items()]
    return b"".join([json.dumps(listing).encode(), b"\n", *(array.tobytes() for array in arrays.values())])


def _unpack(packed: bytes) -> Arrays:
    arrays, start = {}, packed.index(b"\n") + 1
    for name, dtype, shape in json.loads(packed[:start]):
        arrays[name] = np.frombuffer(packed, dtype, math.prod(shape), start).reshape(shape).copy()
        start += arrays[name].nbytes
    return arrays


class StoredCache:
    """An entry is a checksum and then the packed arrays."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._removals = database.read(_removals)

    def get(self, key: str) -> Arrays | None:
        """None for a damaged entry too, which is then rebuilt."""
        query = "SELECT arrays FROM cache WHERE slot = ? AND version = ?"
        with suppress(Exception):
            (entry,) = self._database.read(lambda sql: sql.execute(query, key.split("/")).fetchone())
            if entry[:4] == _checksum(packed := entry[4:]):
                return _unpack(packed)
        return None

    def update(self, entries: dict[str, Arrays]) -> None:
        """Does nothing where the library cannot be written, or once a voice has been removed since this was made."""

        def store(sql: sqlite3.Connection) -> None:
            if _removals(sql) != self._removals:
                return
            for key, arrays in entries.items():
                entry = _checksum(packed := _pack(arrays)) + packed
                sql.execute("INSERT OR REPLACE INTO cache VALUES (?, ?, ?)", (*key.split("/"), entry))
            sql.execute(
                """DELETE FROM cache WHERE rowid IN (SELECT id FROM
                (SELECT rowid AS id, sum(length(arrays)) OVER (ORDER BY rowid DESC) AS newer FROM cache)
                WHERE newer > ?)""",
                (MAX_BYTES,),
            )

        # Voiceprints must not bring back a file that its owner has deleted.
        if self._database.path is None or self._database.path.exists():
            with suppress(EngineError):
                self._database.change(store)
