"""The SQLite file itself: its transactions, its locks and its errors."""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from engine.errors import EngineError
from engine.library import schema

LOCK_PATIENCE_S = 20

Result = TypeVar("Result")


def _connect(target: Path | str) -> sqlite3.Connection:
    # SQLite's own wait for a lock is deaf to Ctrl+C, so it is short, and `_begin` repeats it.
    sql = sqlite3.connect(target, timeout=0.2, isolation_level=None, check_same_thread=False)
    sql.text_factory = lambda text: text.decode(errors="replace")
    for setting in ("foreign_keys", "fullfsync", "cell_size_check"):
        sql.execute(f"PRAGMA {setting} = ON")
    sql.execute("PRAGMA secure_delete = FAST")  # erasing.py does the rest
    sql.execute("PRAGMA trusted_schema = OFF")
    sql.execute("PRAGMA temp_store = MEMORY")
    return sql


def _in_memory() -> sqlite3.Connection:
    sql = _connect(":memory:")
    schema.create(sql)
    return sql


def _begin(sql: sqlite3.Connection, write: bool) -> None:
    """Takes every lock that the transaction will need, so that nothing later in it has to wait."""
    deadline = time.monotonic() + LOCK_PATIENCE_S
    while True:
        try:
            sql.execute("BEGIN EXCLUSIVE" if write else "BEGIN")
            sql.execute("SELECT count(*) FROM sqlite_master").fetchall()
            return
        except sqlite3.Error as error:
            sql.rollback()
            if schema.error_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise


class Database:
    """The file is created when first written; until then it reads as empty. Any thread may call."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._blank = _in_memory()
        self._objects = schema.objects(self._blank)

    def _not_a_library(self) -> EngineError:
        return EngineError(f"{self.path} is not a spkgui library. It was left untouched.")

    def _is_set_up(self, sql: sqlite3.Connection) -> bool:
        """False for an empty file. Raises for one that is not ours to touch."""
        application, version = (
            sql.execute(f"PRAGMA {key}").fetchone()[0] for key in ("application_id", "user_version")
        )
        objects = schema.objects(sql)
        if not (application or version or objects):
            return False
        if application == schema.APPLICATION_ID and version > schema.FORMAT:
            raise EngineError(f"{self.path} is from a newer spkgui. Update spkgui to open it.")
        # A view or a trigger would be somebody else's SQL, run by us.
        if application != schema.APPLICATION_ID or objects != self._objects:
            raise self._not_a_library()
        return True

    def _open(self, write: bool) -> sqlite3.Connection:
        if self.path is None:
            return self._blank
        if not self.path.exists():
            self.close()
            if not write:
                return self._blank
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.path.touch(mode=0o600)
        self._connection = self._connection or _connect(self.path.absolute())
        return self._connection

    @contextmanager
    def _worded(self, action: str) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
            if schema.error_code(error) == sqlite3.SQLITE_NOTADB:
                raise self._not_a_library() from error
            cause = {
                sqlite3.SQLITE_BUSY: "another program is using it",
                sqlite3.SQLITE_CORRUPT: "the file is damaged",
                sqlite3.SQLITE_FULL: "the disk is full",
                sqlite3.SQLITE_READONLY: "the file or its folder is read-only",
            }.get(schema.error_code(error), getattr(error, "strerror", None) or error)
            raise EngineError(f"Cannot {action} the library {self.path}: {cause}. Nothing was changed.") from error

    @contextmanager
    def _transaction(self, write: bool) -> Iterator[sqlite3.Connection]:
        with self._worded("save to" if write else "read"), self._open(write) as sql:
            _begin(sql, write)
            set_up = self._is_set_up(sql)
            if self.path and write and not set_up:
                with suppress(OSError):  # a memory stick has no permissions
                    self.path.chmod(0o600)
                schema.create(sql)
            yield sql if set_up or write else self._blank

    def read(self, query: Callable[[sqlite3.Connection], Result]) -> Result:
        with self._transaction(write=False) as sql:
            return query(sql)

    def change(self, operation: Callable[[sqlite3.Connection], Result]) -> Result:
        """All of it happens, or none. Damage that stands in its way is cleared, and it is tried once more."""
        try:
            with self._transaction(write=True) as sql:
                return operation(sql)
        except EngineError as error:
            if not schema.is_damage(error.__cause__):
                raise
        self._rebuild()
        with self._transaction(write=True) as sql:
            return operation(sql)

    def _rebuild(self) -> None:
        """SQLite cannot even delete a row whose pages are damaged. This rewrites the file, in one transaction."""
        with self._worded("repair"), closing(self), closing(_in_memory()) as sound:
            sql = self._open(write=True)
            sql.execute("PRAGMA locking_mode = EXCLUSIVE")  # nobody writes between the copy out and the copy back
            with self._transaction(write=True):
                schema.copy_readable(sql, sound)
                sql.rollback()  # a transaction that has met damage cannot commit
            sound.backup(sql)

    def compact(self) -> None:
        """Rewrites the file without its free space, in one transaction."""
        with self._worded("compact"):
            self._open(write=True).execute("VACUUM")

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
                self._connection = None
