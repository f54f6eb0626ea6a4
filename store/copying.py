"""Copy large parts of a project without keeping its user waiting. A source text never changes."""

import json
from collections.abc import Callable, Collection
from contextlib import closing
from pathlib import Path

from store.database import Database

_CHANGING = ("annotators", "texts", "editions", "decisions", "state", "cache", "stamps")
_INDEX_TABLES = ("search_data", "search_idx")
_TEXTS_AT_ONCE = 50
_INDEX_BUFFER = 100_000_000  # bytes
_AMONG = "IN (SELECT value FROM json_each(?1))"


def freeze(db: Database) -> None:
    """From now on this connection sees the project as it is now, and what it writes is thrown away.

    SQLite looks for a table among the temporary ones first.
    """
    db.run("PRAGMA foreign_keys = OFF")
    with db.snapshot():
        for table in _CHANGING:
            definition = db.value("SELECT sql FROM main.sqlite_master WHERE name = ?", [table])
            db.run(definition.replace("CREATE TABLE", "CREATE TEMP TABLE"))
            db.run(f"INSERT INTO temp.{table} SELECT * FROM main.{table}")


def vocabularies(db: Database, texts: Collection[int]) -> dict[int, str]:
    """The texts' words from the search index, which is faster than reading them."""
    if not texts:
        return {}
    db.run("CREATE VIRTUAL TABLE IF NOT EXISTS temp.words USING fts5vocab(main, search, instance)")
    query = f"SELECT doc, group_concat(term, ' ') FROM temp.words WHERE doc {_AMONG} GROUP BY doc"
    return dict(db.rows(query, [json.dumps(list(texts))]))


def copy_texts(source: Path, fresh: Path, texts: list[int], on_copied: Callable[[int], object]) -> None:
    """Into an empty project that nobody has open, under the same ids. `on_copied` hears how many are in."""
    with closing(Database(fresh, "rw", patience=30)) as db:
        # Nothing of the other texts may linger in a free page, and a failed copy is thrown away.
        db.run("PRAGMA main.secure_delete = ON")
        db.run("PRAGMA main.journal_mode = OFF")
        db.run("PRAGMA main.synchronous = OFF")
        db.run("ATTACH ? AS source", [f"{source.as_uri()}?mode=ro"])
        on_copied(0)
        _copy_index(db, set(texts))
        for done in range(0, len(texts), _TEXTS_AT_ONCE):
            on_copied(done)
            some = [json.dumps(texts[done : done + _TEXTS_AT_ONCE])]
            db.run(f"INSERT INTO main.texts SELECT * FROM source.texts WHERE id {_AMONG}", some)
            db.run(f"INSERT INTO main.bodies SELECT * FROM source.bodies WHERE text {_AMONG}", some)
        db.run(
            f"INSERT INTO main.editions SELECT * FROM source.editions WHERE text {_AMONG} AND other {_AMONG}",
            [json.dumps(texts)],
        )


def _copy_index(db: Database, wanted: set[int]) -> None:
    """Indexing is slow, so the index is copied whole, and then the fewer texts are taken out or put in."""
    with db.transaction():
        others = {text for (text,) in db.rows("SELECT id FROM source.texts")} - wanted
        for table in _INDEX_TABLES:
            db.run(f"DELETE FROM main.{table}")
            db.run(f"INSERT INTO main.{table} SELECT * FROM source.{table}")
    if not others:
        return
    with db.transaction():
        db.run("INSERT INTO main.search (search, rank) VALUES ('hashsize', ?)", [_INDEX_BUFFER])
        if len(others) < len(wanted):
            query = "INSERT INTO main.search (search, rowid, words) VALUES ('delete', ?, ?)"
            db.run_many(query, vocabularies(db, others).items())
        else:
            words = vocabularies(db, wanted)
            db.run("INSERT INTO main.search (search) VALUES ('delete-all')")
            db.run_many("INSERT INTO main.search (rowid, words) VALUES (?, ?)", words.items())
        db.run("INSERT INTO main.search (search) VALUES ('optimize')")
        db.run("DELETE FROM main.search_config WHERE k = 'hashsize'")
