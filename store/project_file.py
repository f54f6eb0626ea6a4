"""An open project file, with its queries by topic."""

from pathlib import Path

from store import schema
from store.annotators import Annotators
from store.cache import Cache
from store.database import Database
from store.decisions import Decisions
from store.errors import Damaged, Problem
from store.journal import Journal
from store.lexicons import Lexicons
from store.models import Models
from store.state import State
from store.texts import Texts


class ProjectFile:
    def __init__(self, path: Path, mode: str, patience: float) -> None:
        if mode != "rwc" and not path.is_file():
            raise Problem(f"{path.name} does not exist. Check the name, or start a new project.")
        if path.is_dir():
            raise Problem(f"{path.name} is a folder. Give the name of a project file.")
        is_new = not path.exists()
        if mode != "rwc" and _is_empty(path):
            raise Damaged(path, "is empty, and so not an Everafter project")
        self.db = Database(path, mode, patience)
        try:
            self.db = schema.prepare(self.db, create=mode == "rwc")
        except BaseException:
            self.db.close()
            if is_new and _is_empty(path):
                path.unlink()
            raise
        self.annotators = Annotators(self.db)
        self.cache = Cache(self.db)
        self.decisions = Decisions(self.db)
        self.journal = Journal(self.db)
        self.lexicons = Lexicons(self.db)
        self.models = Models(self.db)
        self.state = State(self.db)
        self.texts = Texts(self.db)

    def compact(self) -> None:
        self.db.run("INSERT INTO search (search) VALUES ('optimize')")
        self.db.run("VACUUM")


def _is_empty(path: Path) -> bool:
    return path.is_file() and path.stat().st_size == 0
