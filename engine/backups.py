"""Automatic backups of a project, in the user's data folder.

A backup is a line of JSON that describes it, a line that names its pieces, and the compressed tables.
"""

import json
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import asdict, dataclass
from datetime import datetime
from itertools import count
from pathlib import Path
from secrets import token_hex

import zstandard

from engine.errors import Damaged, Problem
from engine.files import data_folder, dated, path_key, safe_name, whole
from engine.jobs import Progress, in_parallel, quietly
from engine.text.paragraphs import flow
from engine.text.tokens import tokenise
from engine.wording import counted
from store import backups as tables
from store.cache import key_of
from store.database import Database, journal_of
from store.packing import StoredBody, is_intact, now, stored_body
from store.project_file import ProjectFile

LATEST = 10
# Also kept: the first backup of each of the last so many hours, days, weeks and months of work.
_PERIODS = {"%Y %j %H": 8, "%Y %j": 7, "%G %V": 8, "%Y %m": 6}
_MOST_WAITS, _WAIT = 20, 0.5  # for a pause in the editing, in seconds
_one_at_a_time = threading.RLock()


@dataclass(frozen=True)
class Backup:
    file: Path
    number: int  # which gives the order, since a clock may be wrong
    made_at: int
    format: int
    texts: int
    edits: int
    key: str  # the same for as long as the project is

    @property
    def time(self) -> datetime:
        return datetime.fromtimestamp(self.made_at / 1e6)

    @property
    def description(self) -> str:
        return f"{self.time:%Y-%m-%d %H:%M}: {counted(self.texts, 'text')}, {counted(self.edits, 'edit')}"


class Backups:
    """Of the project at that path, which may be damaged or gone. Any thread may use it."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).resolve()
        self.folder = data_folder() / "backups" / f"{safe_name(self.path.stem)[:40]} {path_key(self.path)}"
        self._pieces = self.folder / "pieces"

    def all(self) -> list[Backup]:
        """The latest first."""
        found = []
        for file in self.folder.glob("*.backup"):
            with suppress(OSError, ValueError, TypeError), file.open("rb") as opened:
                found.append(Backup(file, **json.loads(opened.readline())))
        return sorted(found, key=lambda backup: backup.number, reverse=True)

    def get(self, number: int) -> Backup:
        for backup in self.all():
            if backup.number == number:
                return backup
        raise Problem(f"{self.path.name} has no backup {number}. Choose one from the list.")

    def make(self) -> None:
        """Back the project up, unless it is empty or as it was last time, and thin out the older backups."""
        with self._reading() as db:
            earlier = self.all()
            if db.stamps().get("history") and (not earlier or earlier[0].key != _key(db)):
                self._write(db)
                self._keep_only(_worth_keeping(self.all()))
            self._copy_pieces(db)

    def renew(self) -> None:
        """Make a backup and drop all others, so that what was purged from the project is nowhere."""
        with self._reading() as db:
            self._write(db)
            self._keep_only(self.all()[:1])
            for unfinished in self.folder.glob(".everafter-*"):
                shutil.rmtree(unfinished, ignore_errors=True)
            self._copy_pieces(db)

    def piece(self, table: str, name: str) -> bytes | None:
        """A text or a model, if it is here and intact."""
        with suppress(OSError):
            return _if_intact(table, name, (self._pieces / safe_name(name)).read_bytes())
        return None

    def restore(self, backup: Backup, to: Path | None = None, progress: Progress = quietly) -> Path | None:
        """Put the backup in the project's place, or in a new file. Returns where the present file went."""
        target, aside = (to or self.path).resolve(), None
        if target.is_dir() or (to and target.exists()):
            raise Problem(f"{target.name} exists already, and is never replaced. Choose another name.")
        with _one_at_a_time, whole(target) as scratch:
            self._rebuild(backup, scratch, progress)
            _index(scratch, progress)
            if target.exists():
                aside = target.rename(dated(target, "before restoring"))
            # A crash's journal belongs to the present file, and would wreck the restored one.
            if journal_of(target).exists():
                journal_of(target).rename(journal_of(aside or dated(target, "before restoring")))
        return aside

    @contextmanager
    def _reading(self) -> Iterator[Database]:
        with _one_at_a_time, closing(Database(self.path, "ro", patience=30)) as db:
            try:
                yield db
            except Damaged as error:
                raise Damaged(self.path) from error
            except OSError as error:
                raise Problem(f"{self.folder} could not be written ({error.strerror}).") from error

    def _write(self, db: Database) -> None:
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        number = max((backup.number for backup in self.all()), default=0) + 1
        with whole(self.folder / f"{number}-{token_hex(4)}.backup") as scratch:
            copy = scratch.with_name("The backup")  # as a message about it begins
            for waits in count():
                key = _key(db)
                try:
                    contents, pieces = tables.copy_tables(self.path, copy, give_way=waits < _MOST_WAITS)
                    break
                except tables.GaveWay:
                    copy.unlink()
                    time.sleep(_WAIT)
            about = asdict(Backup(scratch, number, now(), *contents, key))
            del about["file"]
            with copy.open("rb") as source, scratch.open("wb") as file:
                file.write(f"{json.dumps(about)}\n{json.dumps(pieces)}\n".encode())
                packer = zstandard.ZstdCompressor(1, write_checksum=True)
                packer.copy_stream(source, file)

    def _copy_pieces(self, db: Database) -> None:
        """One at a time, so that the project is never locked for long."""
        key, copied = _key(db), self._pieces / "copied as of"
        if copied.exists() and copied.read_bytes() == key.encode():
            return
        for name, (table, row, size) in tables.pieces(db).items():
            file = self._pieces / safe_name(name)
            is_there = file.exists() and file.stat().st_size == size
            if not is_there and (piece := _if_intact(table, name, tables.read_piece(db, table, row))):
                self._pieces.mkdir(parents=True, exist_ok=True)
                file.write_bytes(piece)
        if self._pieces.exists():
            copied.write_bytes(key.encode())

    def _keep_only(self, kept: list[Backup]) -> None:
        dropped = set(self.folder.glob("*.backup")) - {backup.file for backup in kept}
        for file in dropped:
            file.unlink(missing_ok=True)
        if dropped:
            needed = set()
            for backup in self.all():
                with suppress(ValueError), backup.file.open("rb") as opened:
                    opened.readline()
                    needed.update(json.loads(opened.readline()))
            for file in self._pieces.glob("*"):
                if file.name not in needed:
                    file.unlink(missing_ok=True)

    def _rebuild(self, backup: Backup, project: Path, progress: Progress) -> None:
        copy, unpacker = (
            project.with_name(f"{project.name} tables"),
            zstandard.ZstdDecompressor().decompressobj(),
        )
        with (
            suppress(FileNotFoundError, zstandard.ZstdError),
            backup.file.open("rb") as file,
            copy.open("wb") as unpacked,
        ):
            file.readline()
            file.readline()
            while chunk := file.read(1 << 20):
                unpacked.write(unpacker.decompress(chunk))
        if not unpacker.eof:
            raise Problem(f"Backup {backup.number} is damaged or gone. Choose another.")
        with ExitStack() as stack:
            present, places, done = None, {}, count()
            with suppress(Problem):
                present = stack.enter_context(closing(Database(self.path, "ro", patience=30)))
                places = tables.pieces(present)

            def piece(table: str, name: str) -> bytes | None:
                """What the backups lack, the present file may still have."""
                progress(min(next(done), backup.texts), backup.texts, "Restoring texts")
                found = self.piece(table, name)
                if not found and present and name in places:
                    with suppress(Problem):
                        return _if_intact(table, name, tables.read_piece(present, *places[name][:2]))
                return found

            tables.rebuild(copy, backup.format, project, piece)


def _key(db: Database) -> str:
    """Browsing and retraining are no reason for a backup."""
    stamps = {
        topic: stamp for topic, stamp in db.stamps().items() if not topic.startswith(("cache:", "state:"))
    }
    return key_of(stamps, db.value("PRAGMA user_version"))


def _worth_keeping(backups: list[Backup]) -> list[Backup]:
    kept = backups[:LATEST]
    for period, most in _PERIODS.items():
        firsts = {backup.time.strftime(period): backup for backup in backups}
        kept += list(firsts.values())[:most]
    return kept


def _if_intact(table: str, name: str, piece: bytes | None) -> bytes | None:
    if not piece:
        return None
    return (
        piece
        if (stored_body(piece, name, "").is_intact() if table == "bodies" else is_intact(piece))
        else None
    )


def _index(project: Path, progress: Progress) -> None:
    """Opening the project also brings it to the current format."""
    file = ProjectFile(project, "rw", patience=0)
    with closing(file.db), file.db.transaction():
        texts = list(file.texts.all())
        found = in_parallel(
            _vocabulary, map(file.texts.body, texts), len(texts), progress, "Preparing the search"
        )
        with closing(found):
            for text, vocabulary in zip(texts, found, strict=True):
                file.texts.index(text, vocabulary)


def _vocabulary(body: StoredBody) -> str:
    return " ".join(tokenise(flow((body.content() or b"").decode())).forms)
