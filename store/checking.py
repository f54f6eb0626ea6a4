"""What is wrong with a project file, apart from its texts."""

from store.database import Database
from store.errors import Damaged
from store.packing import is_intact

_JSON_COLUMNS = {"decisions": "value", "texts": "metadata", "models": "info", "state": "value"}


def is_sound(db: Database) -> bool:
    """Do the pages, indexes and references agree with each other, and can every value be read?"""
    try:
        return (
            db.rows("PRAGMA integrity_check(1)") == [("ok",)]
            and not db.rows("PRAGMA foreign_key_check")
            and not any(
                db.value(f"SELECT 1 FROM {table} WHERE {column} NOTNULL AND NOT json_valid({column})")
                for table, column in _JSON_COLUMNS.items()
            )
        )
    except Damaged:
        return False


def drop_damaged_cache(db: Database) -> int:
    """Returns how many entries went. They are computed again when needed."""
    dropped = 0
    for row, kind in db.rows("SELECT rowid, kind FROM cache"):
        packed = db.value("SELECT CAST(value AS BLOB) FROM cache WHERE rowid = ?", [row])
        if packed is not None and not is_intact(packed):
            with db.transaction():
                dropped += db.run("DELETE FROM cache WHERE rowid = ?", [row])
                db.touch(f"cache:{kind}")
    return dropped
