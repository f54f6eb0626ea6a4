"""The connection to a project file: transactions, change stamps, and SQLite's failures in plain words."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlite_utils

from store.errors import Problem, StorageProblem

Parameters = Sequence[Any] | Mapping[str, Any]

_CIRCUMSTANCES = {
    sqlite3.SQLITE_BUSY: "is in use by another program. Wait or close that program, then try again",
    sqlite3.SQLITE_READONLY: "is read-only. Allow changes to the file and its folder, then try again",
    sqlite3.SQLITE_READONLY_DBMOVED: "was moved or renamed while open. Put it back, or open it again",
    sqlite3.SQLITE_FULL: "is on a disk that is full. Free some space, then try again",
    sqlite3.SQLITE_IOERR: "could not be read or written. Check that its disk is connected and has space",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that its folder exists and allows changes",
}
_REFUSALS = {
    sqlite3.SQLITE_NOTADB: "is not an Everafter project. Choose a project file, or a new name",
    sqlite3.SQLITE_CORRUPT: "is damaged. Open a backup of it instead",
}


class Database:
    def __init__(self, path: Path, mode: str, patience: float) -> None:
        """`mode` is SQLite's: ro, rw or rwc. `patience` is how many seconds to wait for a lock."""
        self.path, self._mode, self._patience = path, mode, patience
        self._in_snapshot = self._was_read_only = False
        self._stamps: dict[str, int] | None = None  # kept while no other connection can change them
        self._connect()
        self._mode = mode.removesuffix("c")  # a file that has vanished must not be made anew

    def _connect(self) -> None:
        with self.plain_errors():
            self.connection = sqlite3.connect(
                f"{self.path.as_uri()}?mode={self._mode}",
                timeout=self._patience,
                uri=True,
                isolation_level=None,
            )
            self.utils = sqlite_utils.Database(self.connection, execute_plugins=False)
            self.connection.execute("PRAGMA foreign_keys = ON")
            self.connection.execute("PRAGMA trusted_schema = OFF")

    @contextmanager
    def plain_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", 0)
            code = code if code in _CIRCUMSTANCES else code & 0xFF
            self._was_read_only |= code == sqlite3.SQLITE_READONLY and self._mode != "ro"
            if code in _CIRCUMSTANCES:
                raise StorageProblem(f"{self.path.name} {_CIRCUMSTANCES[code]}.") from error
            if code in _REFUSALS:
                raise Problem(f"{self.path.name} {_REFUSALS[code]}.") from error
            raise

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing; may be nested. Keep it short, since a writer blocks readers."""
        self._end_snapshot()
        if self._was_read_only and not self.connection.in_transaction:
            # A connection stays read-only for life, even once the file allows changes.
            earlier, self._was_read_only = self.connection, False
            self._connect()
            earlier.close()
        with self.plain_errors(), self.utils.atomic():
            # SQLite waits for the write lock only if the transaction has not read anything yet.
            self.connection.execute("DELETE FROM stamps WHERE 0")
            try:
                yield
            finally:
                self._stamps = None

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Reads that agree with each other: other writers wait. A transaction of one's own ends it."""
        if self.connection.in_transaction:
            yield
            return
        self.run("BEGIN")
        self._in_snapshot = True
        try:
            yield
        finally:
            self._end_snapshot()

    def _end_snapshot(self) -> None:
        if self._in_snapshot:
            self._in_snapshot, self._stamps = False, None
            with self.plain_errors():
                self.connection.commit()

    def rows(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        with self.plain_errors():
            return self.connection.execute(sql, parameters).fetchall()

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, parameters)
        return rows[0][0] if rows else None

    def run(self, sql: str, parameters: Parameters = ()) -> int:
        """Returns how many rows changed."""
        with self.plain_errors():
            return self.connection.execute(sql, parameters).rowcount

    def run_many(self, sql: str, rows: Iterable[Parameters]) -> int:
        with self.plain_errors():
            return self.connection.executemany(sql, rows).rowcount

    def touch(self, topic: str) -> None:
        """Announce a change to every reader of the file. Random, so that a rollback cannot reuse a stamp."""
        self.run("INSERT OR REPLACE INTO stamps VALUES (?, random())", [topic])
        self._stamps = None

    def stamps(self) -> dict[str, int]:
        stamps = self._stamps or dict(self.rows("SELECT topic, stamp FROM stamps"))
        self._stamps = stamps if self.connection.in_transaction else None
        return stamps

    def is_locked(self) -> bool:
        """Would reading have to wait? Asking does not."""
        self.run("PRAGMA busy_timeout = 0")
        try:
            self.stamps()
        except StorageProblem:
            return True
        finally:
            self.run(f"PRAGMA busy_timeout = {round(self._patience * 1000)}")
        return False

    def copy_to(self, path: Path) -> None:
        self.run("VACUUM INTO ?", [str(path)])

    def close(self) -> None:
        self._end_snapshot()
        self.connection.close()
