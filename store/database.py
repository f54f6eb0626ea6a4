"""The connection to a project file: transactions, change stamps, and SQLite's failures in plain words."""

import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import Any

from store.errors import Damaged, Problem, StorageProblem
from store.imports import import_without_pandas

sqlite_utils = import_without_pandas("sqlite_utils")

Parameters = Sequence[Any] | Mapping[str, Any]

OLDEST_SQLITE = (3, 37)
_CIRCUMSTANCES = {
    sqlite3.SQLITE_BUSY: "is in use by another program. Wait or close that program, then try again",
    sqlite3.SQLITE_READONLY: "is read-only. Allow changes to the file and its folder, then try again",
    sqlite3.SQLITE_READONLY_DBMOVED: "was moved or renamed, replaced or deleted while open, "
    "and takes no more changes",
    sqlite3.SQLITE_READONLY_ROLLBACK: "was being saved when a program stopped. "
    "Allow changes to the file and its folder so that it can recover, then try again",
    sqlite3.SQLITE_FULL: "is on a disk that is full. Free some space, then try again",
    sqlite3.SQLITE_IOERR: "could not be read or written. Check that its disk is connected and has space",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that its folder exists and allows changes",
}


def uri(path: PurePath, mode: str) -> str:
    """SQLite takes no host in a URI, so a Windows share's server becomes part of the path."""
    address = path.as_uri().removeprefix("file://")
    return f"file://{'' if address.startswith('/') else '//'}{address}?mode={mode}"


def journal_of(path: Path) -> Path:
    """It exists while a change is being saved, or after a crash during one."""
    return path.with_name(f"{path.name}-journal")


def is_database(path: Path) -> bool:
    """SQLite has to do the looking: closing a file in any other way drops this process's locks on it."""
    try:
        with closing(sqlite3.connect(f"{uri(path.resolve(), 'ro')}&immutable=1", uri=True)) as connection:
            return connection.execute("PRAGMA schema_version").fetchone()[0] != 0
    except sqlite3.Error as error:
        return error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_CORRUPT


class Database:
    def __init__(self, path: Path, mode: str, patience: float) -> None:
        """`mode` is SQLite's: ro, rw or rwc. `patience` is how many seconds to wait for a lock."""
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            raise Problem(
                f"Everafter needs SQLite {OLDEST_SQLITE[0]}.{OLDEST_SQLITE[1]} or newer, but this Python has "
                f"{sqlite3.sqlite_version}. Install Everafter with a newer Python."
            )
        self.path, self._mode, self._patience = path, mode, patience
        self._in_snapshot = self._was_read_only = False
        self._stamps: dict[str, int] | None = None  # kept while no other connection can change them
        self._scratch: TemporaryDirectory[str] | None = None
        self._connect()
        self._mode = mode.removesuffix("c")  # a file that has vanished must not be made anew

    def _connect(self) -> None:
        if self._mode == "ro" and os.path.lexists(journal_of(self.path)):
            # Only a connection that may write can roll back what a crash left half done.
            with suppress(Problem), closing(Database(self.path, "rw", self._patience)) as writer:
                writer.value("PRAGMA schema_version")
        with self.plain_errors():
            self.connection = sqlite3.connect(
                uri(self.path, self._mode), timeout=self._patience, uri=True, isolation_level=None
            )
            self._inode = self._find_inode()
            self.utils = sqlite_utils.Database(self.connection, execute_plugins=False)
            self.connection.execute("PRAGMA foreign_keys = ON")
            self.connection.execute("PRAGMA trusted_schema = OFF")
            # On macOS, a plain sync leaves the data in the drive's cache.
            self.connection.execute("PRAGMA fullfsync = ON")

    def _find_inode(self) -> int | None:
        try:
            return self.path.stat().st_ino
        except OSError:
            return None

    def is_displaced(self) -> bool:
        """Is the open file no longer the one under its name? Windows lets nobody do that."""
        return os.name == "posix" and self._find_inode() != self._inode

    def reconnect(self, path: Path) -> None:
        earlier, self.path, self._was_read_only = self.connection, path, False
        self._connect()
        earlier.close()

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
            if code == sqlite3.SQLITE_NOTADB:
                raise Problem(
                    f"{self.path.name} is not an Everafter project. Choose a project file, or a new name."
                ) from error
            if code == sqlite3.SQLITE_CORRUPT or "Could not decode to UTF-8" in str(error):
                raise Damaged(self.path) from error
            raise

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing; may be nested. Keep it short, since a writer blocks readers."""
        self._end_snapshot()
        if self._was_read_only and not self.connection.in_transaction and not self.is_displaced():
            # A connection stays read-only for life, even once the file allows changes.
            self.reconnect(self.path)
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
        self._end_snapshot()
        self.run("VACUUM INTO ?", [str(path)])

    def is_writable(self) -> bool:
        return self._mode != "ro" and os.access(self.path, os.W_OK) and os.access(self.path.parent, os.W_OK)

    def changed_copy(self, change: Callable[["Database"], None]) -> "Database":
        """Close this file, and open for reading a copy that lasts until it is closed."""
        scratch = TemporaryDirectory(prefix="everafter-", ignore_cleanup_errors=True)
        path = Path(scratch.name).resolve() / self.path.name
        self.copy_to(path)
        self.close()
        with closing(Database(path, "rw", 0)) as writer:
            change(writer)
        copy = Database(path, "ro", self._patience)
        copy._scratch = scratch
        return copy

    def close(self) -> None:
        self._end_snapshot()
        self.connection.close()
        if self._scratch:
            self._scratch.cleanup()
