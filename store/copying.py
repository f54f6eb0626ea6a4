"""Copy large parts of a project without keeping its user waiting. A source text never changes."""

import json
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from store.database import Database, uri

_CHANGING = ("annotators", "texts", "editions", "decisions", "counter", "state", "cache", "stamps")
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
        db.run("CREATE INDEX temp.frozen_by_place ON decisions (kind, text, subject, state)")


def vocabularies(db: Database, texts: Collection[int]) -> dict[int, str]:
    """The texts' words from the search index, which is faster than reading them."""
    if not texts:
        return {}
    db.run("CREATE VIRTUAL TABLE IF NOT EXISTS temp.words USING fts5vocab(main, search, instance)")
    query = f"SELECT doc, group_concat(term, ' ') FROM temp.words WHERE doc {_AMONG} GROUP BY doc"
    return dict(db.rows(query, [json.dumps(list(texts))]))


def copy_texts(source: Path, fresh: Path, texts: list[int], on_copied: Callable[[int], object]) -> None:
    """Under the same ids. `on_copied` hears how many are in."""
    with filling(fresh, source) as db:
        for done in range(0, len(texts), _TEXTS_AT_ONCE):
            on_copied(done)
            some = [json.dumps(texts[done : done + _TEXTS_AT_ONCE])]
            db.run(f"INSERT INTO main.texts SELECT * FROM source.texts WHERE id {_AMONG}", some)
            db.run(f"INSERT INTO main.bodies SELECT * FROM source.bodies WHERE text {_AMONG}", some)
        db.run(
            f"INSERT INTO main.editions SELECT * FROM source.editions WHERE text {_AMONG} AND other {_AMONG}",
            [json.dumps(texts)],
        )


def keep_details(db: Database, fields: Collection[str]) -> None:
    """Drop all others from the texts of a new file."""
    db.run("PRAGMA secure_delete = ON")
    kept = f"SELECT json_group_object(key, value) FROM json_each(metadata) WHERE key {_AMONG}"
    db.run(f"UPDATE texts SET metadata = ({kept})", [json.dumps(list(fields))])


def copy_index(source: Path, fresh: Path, only: set[int] | None = None) -> None:
    """Indexing is slow, so the search index is copied whole, and then cut down to `only` these texts."""
    with filling(fresh, source) as db:
        with db.transaction():
            for table in _INDEX_TABLES:
                db.run(f"DELETE FROM main.{table}")
                db.run(f"INSERT INTO main.{table} SELECT * FROM source.{table}")
            # A text that is added later must not get an id that the index has.
            db.run(
                "INSERT INTO main.sqlite_sequence SELECT * FROM source.sqlite_sequence WHERE name = 'texts'"
            )
        last = db.value("SELECT seq FROM main.sqlite_sequence WHERE name = 'texts'")
        if only is not None and (others := set(range(1, last + 1)) - only):
            _cut_index(db, only, others)


def _cut_index(db: Database, kept: set[int], others: set[int]) -> None:
    """By taking the others out, or by starting anew if that is less work."""
    with db.transaction():
        db.run("INSERT INTO main.search (search, rank) VALUES ('hashsize', ?)", [_INDEX_BUFFER])
        if len(others) < len(kept):
            query = "INSERT INTO main.search (search, rowid, words) VALUES ('delete', ?, ?)"
            db.run_many(query, vocabularies(db, others).items())
        else:
            words = vocabularies(db, kept)
            db.run("INSERT INTO main.search (search) VALUES ('delete-all')")
            db.run_many("INSERT INTO main.search (rowid, words) VALUES (?, ?)", words.items())
        db.run("INSERT INTO main.search (search) VALUES ('optimize')")
        db.run("DELETE FROM main.search_config WHERE k = 'hashsize'")


@contextmanager
def filling(fresh: Path, source: Path) -> Iterator[Database]:
    """A new file that nobody else has open, and that is thrown away if anything fails."""
    with closing(Database(fresh, "rwc", patience=30)) as db:
        db.run("PRAGMA main.journal_mode = OFF")
        # Nothing that was cut may linger in a free page.
        db.run("PRAGMA main.secure_delete = ON")
        db.run("PRAGMA main.synchronous = OFF")
        db.run("ATTACH ? AS source", [uri(source, "ro")])
        yield db
