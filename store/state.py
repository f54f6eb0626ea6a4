"""What belongs to this file alone and is neither undone nor merged, such as where a review stopped."""

import json
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from store.database import Database
from store.packing import to_json

# True in a project of format 1 until its texts have been looked through, and then what was found.
MISREAD = "misread"


class State:
    """A change is stamped `state:<key>`."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def get(self, key: str, default: Any = None) -> Any:
        value = self._db.value("SELECT value FROM state WHERE key = ?", [key])
        return default if value is None else json.loads(value)

    def set(self, key: str, value: Any) -> None:
        with self._db.transaction():
            self._db.run("INSERT OR REPLACE INTO state VALUES (?, ?)", [key, to_json(value)])
            self._db.touch(f"state:{key}")

    def add_origin(self, path: Path) -> None:
        """Remember a file that was imported, so that no export replaces it."""
        self._db.run("INSERT OR IGNORE INTO origins VALUES (?)", [path.resolve().as_uri()])

    def origins(self) -> list[Path]:
        from urllib.request import url2pathname

        uris = (urlsplit(uri) for (uri,) in self._db.rows("SELECT path FROM origins"))
        return [Path(url2pathname(f"//{uri.netloc}{uri.path}" if uri.netloc else uri.path)) for uri in uris]

    def is_origin(self, path: Path) -> bool:
        return bool(self._db.value("SELECT 1 FROM origins WHERE path = ?", [path.resolve().as_uri()]))
