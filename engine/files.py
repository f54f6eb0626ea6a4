"""Write a file whole or not at all, under a name that every system allows."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex

from engine.errors import Problem


@contextmanager
def whole(target: Path) -> Iterator[Path]:
    """A scratch path to write a file or folder to. It takes the target's place only if all went well."""
    # Not tempfile's: on Windows, what is written in its private folders stays unreadable to colleagues.
    folder = target.parent / f".everafter-{token_hex(4)}"
    try:
        folder.mkdir()
        yield folder / target.name
        (folder / target.name).replace(target)
    except OSError as error:
        raise Problem(
            f"{target.name} could not be written ({error.strerror or error}). Choose another name or place."
        ) from error
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def safe_name(name: str) -> str:
    """With `_` for each character that some system forbids in a file's name."""
    return re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", name)
