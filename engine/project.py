"""The one way to read and change a project, and Everafter's Python API."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine import declarations  # noqa: F401
from engine.backups import Backups
from engine.checking import CheckReport, check
from engine.codebook.codebook import Codebook
from engine.codebook.guideline import Guideline
from engine.codebook.labels import Labels
from engine.codebook.questions import ENDING
from engine.codebook.visibility import Visibility
from engine.decisions.history import History
from engine.decisions.ledger import Ledger
from engine.decisions.people import People
from engine.endings.endings import Endings
from engine.endings.lexicons import Lexicons
from engine.errors import Problem
from engine.files import data_folder, dated, is_replaceable, note_written, whole
from engine.jobs import Progress, quietly
from engine.learning.models import Models
from engine.learning.review import Review
from engine.learning.word_vectors import WordVectors
from engine.library.authors import Authors
from engine.library.bookmarks import Bookmarks
from engine.library.lineage import outdated_copies
from engine.library.novels import Novels
from engine.passages.tags import Tags
from engine.readers.files import readable
from engine.team.kinds import SENT_BACK
from store.database import is_database
from store.project_file import ProjectFile

if TYPE_CHECKING:
    from engine.characters.cast import Cast
    from engine.characters.portraits import Portraits
    from engine.embeddings.maps import Maps
    from engine.exports.exports import Exports
    from engine.insights.insights import Insights
    from engine.passages.passages import Passages
    from engine.reading.close_reading import CloseReading
    from engine.results.results import Results
    from engine.team.team import Team
    from engine.transfer.transfer import Transfer


def is_project(path: Path) -> bool:
    """By its look alone. Opening it tells for sure."""
    return os.path.isfile(path) and is_database(path)  # noqa: PTH113 (Path.is_file may raise)


class Project:
    """An open project file. Every change is saved at once. Use one Project per thread."""

    def __init__(
        self,
        path: str | Path,
        *,
        create: bool = False,
        read_only: bool = False,
        annotator: str | None = None,
        patience: float = 30,
    ) -> None:
        """`create` starts the file if it is missing. `patience` is how many seconds to wait for a lock."""
        self.path = Path(path).resolve()
        self.store = ProjectFile(self.path, "ro" if read_only else "rwc" if create else "rw", patience)
        self.backups = Backups(self.path)
        if self.store.state.get(SENT_BACK) is not None:
            self.store.db.close()
            raise Problem(
                f"{self.path.name} holds work without its texts. Merge it into the project that it came from."
            )
        self.decisions = Ledger(self)
        self.people = People(self, annotator)
        self.history = History(self)
        self.novels = Novels(self)
        self.bookmarks = Bookmarks(self)
        self.authors = Authors(self)
        self.codebook = Codebook(self)
        self.labels = Labels(self)
        self.visibility = Visibility(self)
        self.guideline = Guideline(self)
        self.lexicons = Lexicons(self)
        self.vectors = WordVectors(self)
        self.endings = Endings(self)
        self.tags = Tags(self)
        self.models = Models(self, {ENDING: self.endings})
        self.review = Review(self)

    # The larger topics load on first use, to keep the way to the first window short.

    @cached_property
    def insights(self) -> Insights:
        from engine.insights.insights import Insights

        return Insights(self)

    @cached_property
    def results(self) -> Results:
        from engine.results.results import Results

        return Results(self)

    @cached_property
    def cast(self) -> Cast:
        from engine.characters.cast import Cast

        return Cast(self)

    @cached_property
    def passages(self) -> Passages:
        from engine.passages.passages import Passages

        return Passages(self)

    @cached_property
    def reading(self) -> CloseReading:
        from engine.reading.close_reading import CloseReading

        return CloseReading(self)

    @cached_property
    def portraits(self) -> Portraits:
        from engine.characters.portraits import Portraits

        return Portraits(self)

    @cached_property
    def maps(self) -> Maps:
        from engine.embeddings.maps import Maps

        return Maps(self)

    @cached_property
    def team(self) -> Team:
        from engine.team.team import Team

        return Team(self)

    @cached_property
    def transfer(self) -> Transfer:
        from engine.transfer.transfer import Transfer

        return Transfer(self)

    @cached_property
    def exports(self) -> Exports:
        from engine.exports.exports import Exports

        return Exports(self)

    @contextmanager
    def edit(self, name: str, resume: int | None = None, source: str | None = None) -> Iterator[int]:
        """Make all changes inside the block one named undo step, stored whole or not at all."""
        with (
            self.store.db.transaction(),
            self.store.journal.step(readable(name), self.people.me().id, resume, source) as step,
        ):
            yield step

    def decide(self, kind: str, decided: Iterable[tuple[int, str, Any]]) -> None:
        """Inside `edit`: store (text id, subject, value) rows as the current annotator's. None withdraws."""
        self.decisions.write(kind, self.people.me().id, decided)

    def stamps(self) -> dict[str, int]:
        """A value per topic that differs whenever the topic has changed."""
        return self.store.db.stamps()

    def snapshot(self) -> AbstractContextManager[None]:
        """Inside the block, no job or other window changes the project between two reads. Keep it short."""
        return self.store.db.snapshot()

    def is_locked(self) -> bool:
        return self.store.db.is_locked()

    @contextmanager
    def writing(self, target: str | Path, force: bool = False) -> Iterator[Path]:
        """A path to write to, which becomes `target` once whole.

        It never replaces a project or a source, and somebody's own file only by `force`.
        """
        target = Path(target)
        with whole(target) as scratch:
            self._check_target(target, force)
            yield scratch
            # The file may have been saved by hand meanwhile.
            self._check_target(target, force)
        if target.is_file() and not is_project(target):
            note_written(target)

    def _check_target(self, target: Path, force: bool) -> None:
        if is_project(target):
            raise Problem(f"{target.name} is a project, and is never replaced. Choose another name.")
        if target.exists() and self.store.state.is_origin(target):
            raise Problem(f"{target.name} was imported, and is never replaced. Choose another name.")
        if target.is_file() and not force and not is_replaceable(target):
            raise Problem(
                f"{target.name} exists already, and is not an unchanged export. "
                "Choose another name, or replace it with --force."
            )

    def back_up(self, target: str | Path, force: bool = False) -> None:
        with self.writing(target, force) as scratch:
            self.store.db.copy_to(scratch)

    def check(self, progress: Progress = quietly) -> CheckReport:
        """Read everything. Damaged texts and models are mended from the backups, where these have them."""
        return check(self.store, progress)

    def is_displaced(self) -> bool:
        """Has the open file been replaced, moved or deleted? Then only this Project may have the work."""
        return self.store.db.is_displaced()

    def rescue(self) -> Path:
        """Save the open file's content as a new project, and go on in that. See `put_back`."""
        try:
            self._move_to(dated(self.path, "rescued"))
        except Problem:
            # Its folder may have gone with it.
            with suppress(OSError):
                data_folder().mkdir(parents=True, exist_ok=True)
            self._move_to(dated(data_folder() / self.path.name, "rescued"))
        return self.path

    def _move_to(self, path: Path) -> None:
        with whole(path) as scratch:
            self.store.db.copy_to(scratch)
        self.store.db.reconnect(path)
        self.path = path

    def compact(self) -> None:
        """Give unused space back to the disk. Nothing is removed."""
        self.store.compact()

    def purge(self) -> int:
        """Erase all wording that was deleted or replaced, and with it Undo. Returns how many values went."""
        with self.store.db.transaction():
            self.store.journal.close_steps()
            count = self.store.decisions.purge(outdated_copies(self))
        self.compact()
        self.backups.renew()
        return count

    def close(self) -> None:
        self.store.db.close()

    def __enter__(self) -> Project:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def put_back(rescued: Path, path: Path, progress: Progress = quietly) -> str:
    """Bring rescued work into the project at `path`, or make it that project again. Says what was done."""
    try:
        if not path.exists():
            with whole(path) as scratch:
                shutil.copyfile(rescued, scratch)
            rescued.unlink()
            return (
                f"{path.name} was deleted or moved while open. It has been saved again, with all your work."
            )
        with Project(path) as project:
            project.team.merge(rescued, progress=progress)
    except Problem as problem:
        raise Problem(
            f"{path.name} was replaced or removed while open, and your work could not be put back: {problem} "
            f"All of it is in {rescued}."
        ) from problem
    return (
        f"Another program replaced {path.name} while it was open. Your work is merged into the new file. "
        f"The project as you had it is kept as {rescued.name}."
    )
