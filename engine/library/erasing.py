"""Wiping what deleted rows leave behind in the file.

Deleting only marks pages as free, so that its journal is small enough for a disk that is nearly full.
"""

import sqlite3
from contextlib import suppress

from engine.errors import EngineError
from engine.library.database import Database

_OWED = "rewrite owed"  # a slot in the cache, there from a deletion until the file has been rewritten
_ZEROS = "zeros"


def owe_rewrite(sql: sqlite3.Connection) -> None:
    """In the deletion's own transaction, so that neither a kill nor a full disk makes us forget."""
    sql.execute("INSERT INTO cache VALUES (?, '', x'')", (_OWED,))


def _drop(database: Database, slot: str) -> None:
    database.change(lambda sql: sql.execute("DELETE FROM cache WHERE slot = ?", (slot,)))


def rewrite_if_owed(database: Database) -> bool:
    """False if it is still owed: a rewrite needs as much free space as the file takes."""
    with suppress(EngineError):
        if database.read(lambda sql: sql.execute("SELECT 1 FROM cache WHERE slot = ?", (_OWED,)).fetchone()):
            database.compact()
            _drop(database, _OWED)
        return True
    return False


def _fill_free_pages(sql: sqlite3.Connection) -> None:
    """SQLite reuses free pages without a journal. Each holds all but 4 bytes, and the row's own page the odd 1000."""
    pages, size = (sql.execute(f"PRAGMA {key}").fetchone()[0] for key in ("freelist_count", "page_size"))
    sql.execute("INSERT OR REPLACE INTO cache VALUES (?, '', zeroblob(?))", (_ZEROS, pages * (size - 4) + 1000))


def wipe(database: Database) -> None:
    """Only a rewrite also reaches the scraps that moving rows between pages leaves, so that stays owed."""
    if rewrite_if_owed(database):
        return
    try:
        database.change(_fill_free_pages)
        _drop(database, _ZEROS)
    except EngineError as error:
        raise EngineError(
            f"It is deleted, but could not yet be wiped from {database.path}. Free some disk space and open it again."
        ) from error
