"""A project as a backup holds it, whatever its format: every table but the large, unchanging values.

Those are *pieces*, stored once under a name that their row gives. The cache and search index are left out.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from store.copying import filling
from store.database import Database, journal_of
from store.errors import StorageProblem
from store.schema import APPLICATION_ID

_STEPS_BETWEEN_LOOKS = 50_000  # of SQLite's machine: a few milliseconds
_PIECE_COLUMNS = {"bodies": "body", "models": "arrays"}
_TABLES = """SELECT name FROM {} WHERE type = 'table' AND name != 'cache' AND name NOT GLOB 'sqlite_stat*'
             AND name != 'search' AND name NOT GLOB 'search_*'"""
_MODEL_NAME = "'model-' || id || '-' || made_at"


class Contents(NamedTuple):
    format: int
    texts: int
    edits: int


class GaveWay(StorageProblem):
    """Somebody wants to save, and must not wait for a backup."""


def pieces(db: Database) -> dict[str, tuple[str, int, int]]:
    """By name, each piece's table, row and size. A file that is no project has none."""
    if not db.value("SELECT 1 FROM pragma_table_info('bodies')"):
        return {}
    query = f"""SELECT hash, 'bodies', text, length(body) FROM texts JOIN bodies ON text = id
                UNION ALL SELECT {_MODEL_NAME}, 'models', id, length(arrays) FROM models"""
    return {name: (table, row, size) for name, table, row, size in db.rows(query)}


def model_name(db: Database, row: int) -> str:
    return db.value("SELECT name FROM models WHERE id = ?", [row])


def read_piece(db: Database, table: str, row: int) -> bytes | None:
    return db.value(f"SELECT CAST({_PIECE_COLUMNS[table]} AS BLOB) FROM {table} WHERE rowid = ?", [row])


def put_piece(db: Database, table: str, row: int, piece: bytes) -> None:
    db.run(f"UPDATE {table} SET {_PIECE_COLUMNS[table]} = ? WHERE rowid = ?", [piece, row])


def copy_tables(project: Path, copy: Path, give_way: bool) -> tuple[Contents, list[str]]:
    """As of one moment. Also returns the names of the pieces."""
    with filling(copy, project) as db, db.snapshot(), _watching(db, project, give_way):
        db.run("CREATE TABLE main.definitions AS SELECT type, name, sql FROM source.sqlite_master")
        for (table,) in db.rows(_TABLES.format("main.definitions")):
            columns = [
                f"x'' AS {column}" if column == _PIECE_COLUMNS.get(table) else _quoted(column)
                for column in _columns(db, "source", table)
            ]
            query = f"SELECT {', '.join(columns)} FROM source.{_quoted(table)}"
            db.run(f"CREATE TABLE main.{_kept(table)} AS {query}")
        contents = Contents(
            db.value("PRAGMA source.user_version"),
            db.value("SELECT count(*) FROM source.texts"),
            db.value("SELECT count(*) FROM source.steps"),
        )
        return contents, list(pieces(db))


def rebuild(copy: Path, format: int, project: Path, piece: Callable[[str, str], bytes | None]) -> None:
    """Make a project. Without its `piece(table, name)`, a model is dropped and a text is damaged."""
    with filling(project, copy) as db:
        db.run("PRAGMA foreign_keys = OFF")
        definitions = db.rows(
            """SELECT type, sql FROM source.definitions
               WHERE sql NOTNULL AND name NOT GLOB 'sqlite_*' AND name NOT GLOB 'search_*'"""
        )
        for kind, sql in definitions:
            if kind == "table":
                db.run(sql)
        tables = [table for (table,) in db.rows(_TABLES.format("source.definitions"))]
        # The counters go last, since filling a table sets its counter.
        for table in sorted(tables, key="sqlite_sequence".__eq__):
            columns = ", ".join(map(_quoted, _columns(db, "main", table)))
            db.run(f"DELETE FROM main.{_quoted(table)}")
            db.run(
                f"INSERT INTO main.{_quoted(table)} ({columns}) SELECT {columns} FROM source.{_kept(table)}"
            )
        for name, (table, row, _) in pieces(db).items():
            if found := piece(table, name):
                put_piece(db, table, row, found)
        db.run("DELETE FROM main.models WHERE arrays = x''")
        for kind, sql in definitions:
            if kind != "table":
                db.run(sql)
        db.run(f"PRAGMA main.application_id = {APPLICATION_ID}")
        db.run(f"PRAGMA main.user_version = {format:d}")


@contextmanager
def _watching(db: Database, project: Path, give_way: bool) -> Iterator[None]:
    """A writer, in whatever process, shows itself by its journal before it has to wait for a reader."""

    def journal() -> int | None:
        try:
            return journal_of(project).stat().st_mtime_ns
        except OSError:
            return None

    # One that a crash has left may lie there for good.
    harmless = (None, journal())
    db.connection.set_progress_handler(lambda: give_way and journal() not in harmless, _STEPS_BETWEEN_LOOKS)
    try:
        yield
    except db.connection.OperationalError as error:
        if error.sqlite_errorname == "SQLITE_INTERRUPT":
            raise GaveWay from error
        raise
    finally:
        db.connection.set_progress_handler(None, 0)


def _columns(db: Database, schema: str, table: str) -> list[str]:
    return [row[1] for row in db.rows(f"PRAGMA {schema}.table_info({_quoted(table)})")]


def _quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))


def _kept(table: str) -> str:
    return _quoted(f"kept {table}")
