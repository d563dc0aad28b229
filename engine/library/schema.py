"""The format of a library's file. A change to it needs a new FORMAT, and a new file in tests/libraries."""

import sqlite3

FORMAT = 1
APPLICATION_ID = 0x73706B67  # "spkg"

_STATEMENTS = (
    "CREATE TABLE speakers (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE)",
    # The audio is 16 kHz little-endian int16, times `scale`. It comes last so that listing does not read it.
    """CREATE TABLE recordings (
        id INTEGER PRIMARY KEY AUTOINCREMENT, speaker INTEGER NOT NULL REFERENCES speakers ON DELETE CASCADE,
        digest TEXT NOT NULL, length INTEGER NOT NULL, scale REAL NOT NULL, audio BLOB NOT NULL)""",
    "CREATE INDEX recordings_listed ON recordings (speaker, digest, length)",
    "CREATE TABLE cache (slot TEXT NOT NULL UNIQUE, version TEXT NOT NULL, arrays BLOB NOT NULL)",
    "CREATE TABLE removals (count INTEGER NOT NULL)",
    "INSERT INTO removals VALUES (0)",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)


def create(sql: sqlite3.Connection) -> None:
    for statement in _STATEMENTS:
        sql.execute(statement)


def objects(sql: sqlite3.Connection) -> set[tuple[str, str]]:
    """The kind and name of each table, index, view and trigger, but for SQLite's own."""
    return set(sql.execute("SELECT type, name FROM sqlite_master WHERE name NOT LIKE 'sqlite%'"))


def copy_readable(source: sqlite3.Connection, target: sqlite3.Connection) -> None:
    """All but the cache, into a new library. A recording whose audio is unreadable stays, empty, to be named."""
    target.executemany("INSERT INTO speakers VALUES (?, ?)", source.execute("SELECT id, name FROM speakers"))
    for row in source.execute("SELECT id, speaker, digest, length FROM recordings").fetchall():
        try:
            sound = source.execute("SELECT scale, audio FROM recordings WHERE id = ?", row[:1]).fetchone()
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
            sound = None
        target.execute("INSERT INTO recordings VALUES (?, ?, ?, ?, ?, ?)", (*row, *(sound or (0.0, b""))))
    target.execute("UPDATE removals SET count = ?", source.execute("SELECT max(count) FROM removals").fetchone())
    target.execute("DELETE FROM sqlite_sequence")
    target.executemany("INSERT INTO sqlite_sequence VALUES (?, ?)", source.execute("SELECT * FROM sqlite_sequence"))


def error_code(error: BaseException | None) -> int:
    """SQLite's primary result code, or 0 for an error that is not SQLite's."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def is_damage(error: BaseException | None) -> bool:
    return error_code(error) == sqlite3.SQLITE_CORRUPT
