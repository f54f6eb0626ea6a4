"""Read a novel from a file, whatever its format."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath

from engine.errors import Problem
from engine.readers import gutenberg
from engine.readers.document import Document, Metadata
from engine.readers.epub import read_epub
from engine.readers.files import WAY_OUT, Source, contents
from engine.readers.html import read_html
from engine.readers.languages import novel_language
from engine.readers.layout import is_heading
from engine.readers.office import read_docx, read_odt
from engine.readers.packages import ZIP_OPENING, package_format
from engine.readers.pdf import read_pdf
from engine.readers.plain import read_plain
from engine.readers.story import with_story
from engine.readers.tei import tei_readers
from engine.readers.title_page import capitalised, title_page_metadata

_READERS: dict[str, Callable[[bytes], Document]] = {
    "epub": read_epub, "docx": read_docx, "odt": read_odt, "pdf": read_pdf, "html": read_html,
    "plain": read_plain,
}  # fmt: skip
_ROOT_TAG = re.compile(rb"<(?:\w+:)?(?:(tei(?:corpus)?\b)|html\b|!doctype html)", re.IGNORECASE)
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0e-\x19]")
_LIFE_DATES = re.compile(r"[\s,]*[(\[]?\b\d{4}\??\s*[-–]\s*(?:\d{4}\??)?[)\]]?\.?")
_LONGEST_DETAIL = 2000


def read_novel(path: Path, language: str | None = None) -> Document:
    """Raises Problem with the cause and the way out, to which the caller adds the file's name."""
    (_, read), *others = read_novels(Source(path), language)
    if others:
        raise Problem(f"This TEI corpus holds {len(others) + 1} texts. Choose a file that holds one.")
    if isinstance(read, Problem):
        raise read
    return read


def read_novels(source: Source, language: str | None = None) -> Iterator[tuple[str, Document | Problem]]:
    """A name for each of the file's novels, with the novel or the reason why it is refused.

    Only a TEI corpus holds several. Raises Problem if the whole file is refused.
    """
    data, name = contents(source), PurePath(source.name)
    kind = _format_of(data, name.suffix.lower())
    readers = tei_readers(data) if kind == "tei" else [partial(_READERS[kind], data)]
    for number, read in enumerate(readers, 1):
        own_name = f"{name.stem} ({number}){name.suffix}" if len(readers) > 1 else source.name
        try:
            document = read()
            _check_is_text(document.text)
        except Problem as problem:
            yield own_name, problem
        else:
            bounded = with_story(document, start_is_marked=kind == "tei")
            yield own_name, _described(bounded, kind, PurePath(own_name).stem, language)


def read_marked(path: Path) -> tuple[Document, str]:
    """A file's first novel with no bounds but its markup's, and the file's format."""
    data = contents(Source(path))
    kind = _format_of(data, path.suffix.lower())
    return tei_readers(data)[0]() if kind == "tei" else _READERS[kind](data), kind


def _described(document: Document, kind: str, file_stem: str, language: str | None) -> Document:
    metadata = _metadata(document, kind, file_stem)
    stated = str(metadata.get("language", ""))
    metadata["language"] = language or novel_language(stated, document.text, *document.story)
    return replace(document, metadata=metadata)


def _format_of(data: bytes, suffix: str) -> str:
    """The contents count for more than the name: browsers and editors save markup as `.txt`."""
    opening = data[:5000].lstrip(b"\xef\xbb\xbf \t\r\n")
    if data.startswith(ZIP_OPENING) and (package := package_format(data)):
        return package
    if opening.startswith(b"%PDF-"):
        return "pdf"
    if suffix in (".epub", ".docx", ".odt", ".pdf"):
        return suffix[1:]
    if opening.startswith(b"<") and (root := _ROOT_TAG.search(opening)):
        return "tei" if root[1] else "html"
    if suffix in (".xml", ".tei"):
        return "tei"
    return "html" if "htm" in suffix and b"<" in data else "plain"


def _check_is_text(text: str) -> None:
    if not text or text.isspace():
        raise Problem("The file holds no text. Check that it was saved or downloaded completely.")
    sample = text[:10_000]
    if len(_CONTROL_CHARACTERS.findall(sample)) > len(sample) / 100:
        raise Problem(f"The file holds binary data, or text in an unknown encoding. {WAY_OUT}")


def _metadata(document: Document, kind: str, file_stem: str) -> Metadata:
    text = document.text
    page = title_page_metadata(text, gutenberg.book_bounds(text, 0, len(text))[0], file_stem)
    header = gutenberg.header_metadata(text)
    # Project Gutenberg dates the printing that it scanned, which may be a late one.
    if "year" in header and page["year"]:
        header["year"] = min(int(header["year"]), int(page["year"]))
    # A catalogue's record is surer than a sentence that sounds like Project Gutenberg's header.
    record = {key: document.metadata[key] for key in ("title", "author")} if kind in ("epub", "tei") else {}
    return _merged(page, document.metadata, header, record)


def _merged(*sources: Metadata) -> Metadata:
    """Later sources win, where they say something."""
    metadata: Metadata = {}
    for source in sources:
        for key, value in source.items():
            if isinstance(value, str):
                value = unicodedata.normalize("NFC", " ".join(value.split())[:_LONGEST_DETAIL])
                value = _LIFE_DATES.sub("", value) if key == "author" else value
                value = capitalised(value) if key == "title" and value.isupper() else value
            if value and not (key == "author" and is_heading(str(value), "front.nobody")):
                metadata[key] = value
    return metadata
