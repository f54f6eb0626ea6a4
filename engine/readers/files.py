"""Find the files to import, and refuse those that cannot be novels before reading them."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from engine.errors import Problem
from engine.readers.limits import LARGEST_FILE, MEGABYTES

SUFFIXES = (".txt", ".text", ".xml", ".tei", ".epub", ".html", ".htm", ".xhtml")
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
WAY_OUT = "Save the novel as plain text (.txt), TEI, EPUB or HTML and add that."
_WORD = "a word processor's document"
_OTHER_SUFFIXES = {
    ".pdf": "a PDF",
    **dict.fromkeys((".doc", ".docx", ".odt", ".rtf", ".pages"), _WORD),
    **dict.fromkeys((".mobi", ".azw", ".azw3"), "a Kindle book"),
}
_OTHER_OPENINGS = {b"%PDF-": "a PDF", b"{\\rtf": _WORD, b"\xd0\xcf\x11\xe0": _WORD}
_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}


def novel_files(paths: Iterable[Path]) -> list[Path]:
    """The files given and those in the folders given. What is no novel stays, to be refused."""
    found = [file for path in paths for file in _within(path)]
    return list(dict.fromkeys(file for file in found if not _is_hidden(file.name)))


def _within(path: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """`above` keeps a link to an outer folder from being followed for ever."""
    try:
        entries = None if _is_unpacked_epub(path) else sorted(path.iterdir(), key=_in_natural_order)
    except OSError:
        entries = None
    if entries is None:
        yield path
    elif (folder := path.resolve()) not in above:
        for entry in entries:
            if not _is_hidden(entry.name):
                yield from _within(entry, above | {folder})


def _in_natural_order(path: Path) -> list[str | int]:
    return [int(piece) if piece.isdecimal() else piece for piece in re.split(r"(\d+)", path.name.casefold())]


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _SYSTEM_FILES


def _is_unpacked_epub(path: Path) -> bool:
    """Apple Books keeps a book as a folder that looks like a file. Its chapters are no novels."""
    return (path / "META-INF" / "container.xml").is_file()


def contents(path: Path) -> bytes:
    try:
        data = _packed(path) if _is_unpacked_epub(path) else _read(path)
    except FileNotFoundError as error:
        raise Problem("The file does not exist. Check its name and folder.") from error
    except OSError as error:
        raise Problem(f"The file cannot be opened ({error.strerror}). Check that you may read it.") from error
    if not data or data.isspace():
        raise Problem("The file is empty. Check that it was saved or downloaded completely.")
    for opening, kind in _OTHER_OPENINGS.items():
        if data.startswith(opening):
            raise Problem(f"Despite its name, this is {kind}, which cannot be read. {WAY_OUT}")
    return data


def _read(path: Path) -> bytes:
    size, suffix = path.stat().st_size, path.suffix.lower()
    if not path.is_file():
        raise Problem("This is not a file, or is a folder that cannot be opened. Check its permissions.")
    if suffix in TABLE_SUFFIXES:
        raise Problem(
            "This is a table, not a novel. Import it as details or as labels in the Library, or with "
            "`add --metadata` or `labels` on the command line."
        )
    if suffix == ".zip":
        raise Problem("This is a ZIP archive. Unpack it and add the folder.")
    if suffix not in SUFFIXES:
        raise Problem(f"Everafter cannot read {_OTHER_SUFFIXES.get(suffix, 'this kind of file')}. {WAY_OUT}")
    _check_size(size)
    return path.read_bytes()


def _packed(book: Path) -> bytes:
    parts = [part for part in book.rglob("*") if part.is_file()]
    _check_size(sum(part.stat().st_size for part in parts))
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for part in parts:
            archive.writestr(readable(part.relative_to(book).as_posix()), part.read_bytes())
    return data.getvalue()


def _check_size(size: int) -> None:
    if size > LARGEST_FILE:
        raise Problem(f"The file is larger than the limit of {MEGABYTES} MB. Split it into single novels.")


def readable(name: str) -> str:
    """A name from the system, which may hold bytes that it could not decode, or accents apart (macOS)."""
    return unicodedata.normalize("NFC", name.encode(errors="surrogateescape").decode(errors="replace"))


def readable_name(path: Path) -> str:
    return readable(path.name)
