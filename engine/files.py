"""Write a file whole or not at all, under a name that every system allows, and over nobody's work."""

import hashlib
import os
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from secrets import token_hex

from platformdirs import user_data_path

from engine.errors import Problem

SUFFIX = ".everafter"
_ABANDONED_AFTER = 24 * 3600  # seconds


def data_folder() -> Path:
    return Path(os.environ.get("EVERAFTER_DATA") or user_data_path("Everafter", appauthor=False)).resolve()


def path_key(path: Path) -> str:
    """A short name that stands for a place on this computer."""
    return hashlib.sha256(os.fsencode(os.path.normcase(path.resolve()))).hexdigest()[:16]


@contextmanager
def whole(target: Path) -> Iterator[Path]:
    """A scratch path to write a file or folder to. It takes the target's place only if all went well."""
    # Not tempfile's: on Windows, what is written in its private folders stays unreadable to colleagues.
    folder = target.parent / f".everafter-{token_hex(4)}"
    try:
        _remove_abandoned(target.parent)
        folder.mkdir()
        yield (scratch := folder / target.name)
        if scratch.is_file():
            # Otherwise a power cut could leave an empty file in the old one's place.
            with scratch.open("r+b") as file:
                os.fsync(file.fileno())
        scratch.replace(target)
    except OSError as error:
        raise Problem(
            f"{target.name} could not be written ({error.strerror or error}). Choose another name or place."
        ) from error
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _remove_abandoned(parent: Path) -> None:
    """The scratch folders of programs that were killed."""
    for folder in parent.glob(".everafter-" + "[0-9a-f]" * 8):
        with suppress(OSError):
            if (
                time.time() - max(path.stat().st_mtime for path in [folder, *folder.iterdir()])
                > _ABANDONED_AFTER
            ):
                shutil.rmtree(folder)


def note_written(path: Path) -> None:
    """Remember the file's content. If that fails, replacing the file merely needs force."""
    with suppress(OSError):
        _note_of(path).parent.mkdir(parents=True, exist_ok=True)
        _note_of(path).write_bytes(_digest(path))


def is_replaceable(path: Path) -> bool:
    """Is the file empty, or still as Everafter wrote it?"""
    with suppress(OSError):
        return path.stat().st_size == 0 or _note_of(path).read_bytes() == _digest(path)
    return False


def _note_of(path: Path) -> Path:
    return data_folder() / "written" / path_key(path)


def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def dated(path: Path, remark: str) -> Path:
    """A free name beside the file, such as “Novels rescued 2027-01-02 1705.everafter”."""
    stem = f"{path.stem[:60]} {remark} {datetime.now():%Y-%m-%d %H%M}"
    paths = (path.with_name(f"{stem}{f' ({n})' if n > 1 else ''}{path.suffix}") for n in count(1))
    return next(each for each in paths if not each.exists())


def safe_name(name: str) -> str:
    """With `_` for each character that some system forbids in a file's name."""
    return re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", name)
