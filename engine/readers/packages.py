"""Open ZIP files: archives of novels, and the EPUB, DOCX and ODT files that are packed the same way."""

import io
import lzma
import posixpath
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote, unquote

from engine.errors import Problem
from engine.readers.limits import LARGEST_FILE, MEGABYTES, MOST_PAGES, TIGHTEST_PACKING

ARCHIVE = "ZIP archive"
ZIP_OPENING = b"PK\x03\x04"
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError, NotImplementedError)
# The part that shows which format a package has.
MAIN_PARTS = {"epub": "meta-inf/container.xml", "docx": "_rels/.rels", "odt": "meta-inf/manifest.xml"}
_NAME_IS_UTF_8 = 0x800


class Package:
    """The parts of one book, by the paths that `resolve` gives."""

    def __init__(self, archive: zipfile.ZipFile, kind: str) -> None:
        self._archive, self._kind = archive, kind
        self.parts = {resolve("", quote(entry.filename)): entry for entry in archive.infolist()}

    def read(self, path: str) -> bytes:
        entry = self.parts.get(path)
        if entry is None:
            raise damaged(self._kind)
        if entry.flag_bits & 1:
            raise locked(self._kind)
        return unpack(self._archive, entry)


@contextmanager
def open_package(data: bytes, kind: str) -> Iterator[Package]:
    """`kind` is what messages call the file."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > LARGEST_FILE:
                limit = f"the limit of {MEGABYTES} MB"
                raise Problem(f"The {kind} unpacks to more than {limit}. Add the novel as plain text.")
            yield Package(archive, kind)
    except _DAMAGE as error:
        raise damaged(kind) from error


@contextmanager
def open_archive(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            size, entries = path.stat().st_size, archive.infolist()
            unpacked = sum(entry.file_size for entry in entries)
            if size > LARGEST_FILE or unpacked > max(LARGEST_FILE, TIGHTEST_PACKING * size):
                raise Problem(
                    f"The {ARCHIVE} unpacks to more than the limit of {MEGABYTES} MB. "
                    "If you trust it, unpack it and add the folder."
                )
            if len(entries) > MOST_PAGES:
                raise Problem(
                    f"The {ARCHIVE} holds more than the limit of {MOST_PAGES:,} files. "
                    "Unpack it and add the folder."
                )
            yield archive
    except _DAMAGE as error:
        raise damaged(ARCHIVE) from error


def archived_files(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    entries = {}
    for entry in archive.infolist():
        name = entry.filename
        # macOS writes names in UTF-8 without saying so.
        if not entry.flag_bits & _NAME_IS_UTF_8:
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        name = name.replace("\\", "/").removeprefix("./")
        if name and not name.endswith("/"):
            entries[name] = entry
    return entries


def unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    """No more than the entry's stated size, which `ZipFile.read` checks only after unpacking it all."""
    with archive.open(entry) as packed:
        return packed.read(entry.file_size + 1)


def package_format(data: bytes) -> str | None:
    """Which kind of book a ZIP file is, if any."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return book_format(archive)
    except _DAMAGE:
        return None


def book_format(archive: zipfile.ZipFile) -> str | None:
    names = {name.lower() for name in archive.namelist()}
    return next((kind for kind, part in MAIN_PARTS.items() if part in names), None)


def resolve(base: str, link: str) -> str:
    """Books made on Windows or macOS are careless about case and accents."""
    path = posixpath.join(posixpath.dirname(base), unquote(link.partition("#")[0]))
    return unicodedata.normalize("NFC", posixpath.normpath(path)).lower().lstrip("/")


def damaged(kind: str) -> Problem:
    return Problem(f"The {kind} is damaged or incomplete. Get a new copy of it.")


def locked(kind: str) -> Problem:
    return Problem(
        f"The {kind} is locked by a password or DRM, so its text cannot be read. Use a copy without that."
    )
