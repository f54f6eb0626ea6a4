"""Find the files to import, and refuse those that cannot be novels before reading them."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from engine.errors import Problem
from engine.readers.limits import LARGEST_FILE, MEGABYTES
from engine.readers.packages import ARCHIVE, archived_files, book_format, locked, open_archive, unpack

SUFFIXES = (
    ".txt", ".text", ".xml", ".tei", ".epub", ".html", ".htm", ".xhtml", ".docx", ".odt", ".pdf", ".zip",
)  # fmt: skip
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
WAY_OUT = "Save the novel as plain text (.txt), DOCX or EPUB and add that."
_WORD = "this word processor's format"
_OTHER_SUFFIXES = {
    **dict.fromkeys((".doc", ".rtf", ".pages"), _WORD),
    **dict.fromkeys((".mobi", ".azw", ".azw3"), "a Kindle book"),
}
_OTHER_OPENINGS = {
    b"{\\rtf": "a word processor's RTF file",
    b"\xd0\xcf\x11\xe0": "an old Word document or one with a password",
}
_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}
_EPUB_CONTAINER = "/META-INF/container.xml"


@dataclass(frozen=True)
class Source:
    """A file, or one in a ZIP archive."""

    path: Path
    member: str = ""

    @property
    def name(self) -> str:
        return readable(PurePosixPath(self.member).name or self.path.name)


def novel_files(paths: Iterable[Path]) -> list[Path]:
    """The files given and those in the folders given. What is no novel stays, to be refused."""
    found = [file for path in paths for file in _within(path)]
    return list(dict.fromkeys(file for file in found if not _is_hidden(file.name)))


def _within(path: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """`above` keeps a link to an outer folder from being followed for ever."""
    try:
        entries = (
            None if _is_unpacked_epub(path) else sorted(path.iterdir(), key=lambda each: _natural(each.name))
        )
    except OSError:
        entries = None
    if entries is None:
        yield path
    elif (folder := path.resolve()) not in above:
        for entry in entries:
            if not _is_hidden(entry.name):
                yield from _within(entry, above | {folder})


def _natural(name: str) -> list[str | int]:
    return [int(piece) if piece.isdecimal() else piece for piece in re.split(r"(\d+)", name.casefold())]


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _SYSTEM_FILES


def _is_unpacked_epub(path: Path) -> bool:
    """Apple Books keeps a book as a folder that looks like a file. Its chapters are no novels."""
    return (path / "META-INF" / "container.xml").is_file()


def sources(files: Iterable[Path]) -> list[Source]:
    """With each archive's files in its place. One that cannot be opened stays, to be refused."""
    found = []
    for file in files:
        try:
            members = _members(file) if file.suffix.lower() == ".zip" else []
        except Problem:
            members = []
        found += [Source(file, member) for member in members or [""]]
    return found


def _members(path: Path) -> list[str]:
    """Nothing if the archive is one book under the wrong name."""
    with open_archive(path) as archive:
        if book_format(archive):
            return []
        names = list(archived_files(archive))
    books = tuple(name.removesuffix(_EPUB_CONTAINER[1:]) for name in names if name.endswith(_EPUB_CONTAINER))
    shown = [name for name in names if not name.startswith(books)] + [book[:-1] for book in books]
    shown = [name for name in shown if not any(map(_is_hidden, name.replace("../", "").split("/")))]
    if not shown:
        raise Problem(f"The {ARCHIVE} holds no files. Check that it was made completely.")
    return sorted(shown, key=_natural)


def contents(source: Source) -> bytes:
    try:
        data = _unpacked(source) if source.member else _read(source.path)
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
    if _is_unpacked_epub(path):
        parts = [part for part in path.rglob("*") if part.is_file()]
        _check_size(sum(part.stat().st_size for part in parts))
        return _packed((readable(part.relative_to(path).as_posix()), part.read_bytes()) for part in parts)
    size = path.stat().st_size
    if not path.is_file():
        raise Problem("This is not a file, or is a folder that cannot be opened. Check its permissions.")
    _check_suffix(path.suffix.lower())
    if path.suffix.lower() == ".zip" and _members(path):
        raise Problem(f"This is a {ARCHIVE}. Unpack it and choose one of its files.")
    _check_size(size)
    return path.read_bytes()


def _unpacked(source: Source) -> bytes:
    with open_archive(source.path) as archive:
        entries, suffix = archived_files(archive), PurePosixPath(source.member).suffix.lower()
        file, folder = entries.get(source.member), f"{source.member}/"
        parts = {"": file} if file else {name: at for name, at in entries.items() if name.startswith(folder)}
        if any(entry.flag_bits & 1 for entry in parts.values()):
            raise locked(ARCHIVE)
        _check_size(sum(entry.file_size for entry in parts.values()))
        if not file:
            return _packed((name.removeprefix(folder), unpack(archive, at)) for name, at in parts.items())
        if suffix in (".zip", ".jsonl", *TABLE_SUFFIXES):
            raise Problem(f"Only novels are read from a {ARCHIVE}. Unpack it and add this file by itself.")
        _check_suffix(suffix)
        return unpack(archive, file)


def _packed(parts: Iterable[tuple[str, bytes]]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in parts:
            archive.writestr(name, content)
    return data.getvalue()


def _check_suffix(suffix: str) -> None:
    if suffix in TABLE_SUFFIXES:
        raise Problem(
            "This is a table, not a novel. Import it as details or as labels in the Library, or with "
            "`add --metadata` or `labels` on the command line."
        )
    if suffix not in SUFFIXES:
        raise Problem(f"Everafter cannot read {_OTHER_SUFFIXES.get(suffix, 'this kind of file')}. {WAY_OUT}")


def _check_size(size: int) -> None:
    if size > LARGEST_FILE:
        raise Problem(f"The file is larger than the limit of {MEGABYTES} MB. Split it into single novels.")


def readable(name: str) -> str:
    """A name from the system, which may hold bytes that it could not decode, or accents apart (macOS)."""
    return unicodedata.normalize("NFC", name.encode(errors="surrogateescape").decode(errors="replace"))


def readable_name(path: Path) -> str:
    return readable(path.name)
