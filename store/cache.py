"""Derived data, safe to drop. Each owner has one entry of a kind, so the cache cannot grow stale copies."""

import hashlib
from typing import Any

from store.database import Database
from store.packing import Arrays, pack, to_json, unpack


def key_of(*inputs: Any) -> str:
    """A short name for everything that a result depends on, given as JSON values."""
    return hashlib.sha256(to_json(inputs).encode()).hexdigest()[:24]


class Cache:
    """A change is stamped `cache:<kind>`."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def put(self, kind: str, owner: str, key: str, info: Any, arrays: Arrays) -> None:
        row = [kind, owner, key, pack(info, arrays)]
        with self._db.transaction():
            self._db.run("INSERT OR REPLACE INTO cache VALUES (?, ?, ?, ?)", row)
            self._db.touch(f"cache:{kind}")

    def get(self, kind: str, owner: str, key: str | None) -> tuple[Any, Arrays] | None:
        """The entry if it was made from these inputs. A key of None takes it whatever it was made from."""
        packed = self._db.value(
            "SELECT value FROM cache WHERE kind = ? AND owner = ? AND key = coalesce(?, key)",
            [kind, owner, key],
        )
        return None if packed is None else unpack(packed)

    def get_many(self, kind: str, keys: dict[str, str]) -> dict[str, tuple[Any, Arrays]]:
        """`get` for many owners at once, each with its key."""
        rows = self._db.rows(
            """SELECT owner, cache.value FROM json_each(?) AS wanted CROSS JOIN cache
               ON kind = ? AND owner = wanted.key AND cache.key = wanted.value""",
            [to_json(keys), kind],
        )
        return {owner: unpack(packed) for owner, packed in rows}

    def keys(self, kind: str) -> dict[str, str]:
        return dict(self._db.rows("SELECT owner, key FROM cache WHERE kind = ?", [kind]))
