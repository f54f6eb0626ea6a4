"""Read the text layer of a PDF, line by line, with each line's place and size."""

from __future__ import annotations

import ctypes
import math
import re
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import pairwise
from typing import TYPE_CHECKING

from engine.errors import Problem
from engine.readers.document import Document
from engine.readers.limits import LARGEST_FILE, MEGABYTES, MOST_PAGES
from engine.readers.packages import damaged, locked
from engine.readers.printed_pages import Line, paragraphs_of
from engine.readers.typescript import typescript

if TYPE_CHECKING:
    from pypdfium2 import PdfTextPage

_NEEDS_OCR = "It needs OCR (text recognition) first, as Acrobat or OCRmyPDF does it. Add the result."
_TOO_LARGE = f"The PDF unpacks to more than the limit of {MEGABYTES} MB. Add the novel as plain text."
_STREAM = re.compile(rb">>\s*stream\r?\n")
# PDFium puts one of these for a hyphen that ends a line, and runs on with the next line.
_HYPHENS = "\x02\ufffe"
_PIECE = re.compile(f"[^\\s{_HYPHENS}][^\\r\\n{_HYPHENS}]*[{_HYPHENS}]?")
_WORD = re.compile(r"\d+|[^\s\0\d]+")
_MAY_BE_MARK = re.compile(r"[\d*†‡§]+\)?|[ivx]+(?!\w)")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
# A scan may carry a stamp or a library's notice on each page.
_FEWEST_CHARACTERS = 120


def read_pdf(data: bytes) -> Document:
    import pypdfium2 as pdfium

    _check_streams(data)
    try:
        with closing(pdfium.PdfDocument(data)) as book:
            if len(book) > MOST_PAGES:
                raise Problem(f"The PDF has more than the limit of {MOST_PAGES:,} pages. Split it up.")
            pages, pictures, length = [], 0, 0
            for page in book:
                with closing(page), closing(page.get_textpage()) as layer:
                    if (length := length + layer.count_chars()) > LARGEST_FILE:
                        raise Problem(_TOO_LARGE)
                    pages.append(_Letters(layer, page.get_bbox()).lines())
                    if layer.count_chars() < _FEWEST_CHARACTERS:
                        pictures += any(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]))
            title, author = (book.get_metadata_value(key) for key in ("Title", "Author"))
    except (pdfium.PdfiumError, UnicodeError) as error:
        raise (locked if "password" in str(error).lower() else damaged)("PDF") from error
    if 2 * pictures > len(pages) or not any(pages):
        raise Problem(f"The PDF holds pictures of pages, not text. {_NEEDS_OCR}")
    sample = "".join("".join(line.text.split()) for page in pages[:: len(pages) // 20 + 1] for line in page)
    if 2 * sum(map(str.isalpha, sample)) < len(sample):
        raise Problem(f"The PDF's text is not stored as letters, and cannot be read. {_NEEDS_OCR}")
    return typescript(paragraphs_of(pages), title, author)


def _check_streams(data: bytes) -> None:
    """PDFium would unpack a gigabyte before anything could be counted. It never unpacks the pictures."""
    room, view = LARGEST_FILE, memoryview(data)
    for stream in _STREAM.finditer(data):
        described = data[max(stream.start() - 2000, 0) : stream.start()].rpartition(b" obj")[2]
        if not re.search(rb"/Subtype\s*/Image", described):
            inflater, at = zlib.decompressobj(), stream.end()
            with suppress(zlib.error):
                while not inflater.eof and at < len(data) and room >= 0:
                    room -= len(inflater.decompress(view[at : at + 8192]))
                    at += 8192
        if room < 0:
            raise Problem(_TOO_LARGE)


class _Letters:
    """One page's characters. Asking where each of them stands would take too long, so only some are asked."""

    def __init__(self, layer: PdfTextPage, box: tuple[float, float, float, float]) -> None:
        from pypdfium2 import raw

        self._raw, self._layer, self._box = raw, layer, box
        count = layer.count_chars()
        self._text = layer.get_text_range() if count else ""
        if len(self._text) != count:
            codes = (raw.FPDFText_GetUnicode(self._layer, index) for index in range(count))
            self._text = "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)
        # The page may lie on its side.
        matrix = self._matrix(len(self._text[: count // 2].rstrip()) - 1) if count > 1 else raw.FS_MATRIX(1)
        turn = round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) * math.pi / 2
        self._cos, self._sin = round(math.cos(turn)), round(math.sin(turn))

    def lines(self) -> list[Line]:
        marks = dict(self._note_marks())
        text = self._text
        for start, mark in marks.items():
            text = text[:start] + "\0" * len(mark) + text[start + len(mark) :]
        lines: list[Line] = []
        for piece in _PIECE.finditer(text):
            words = [word.start() for word in _WORD.finditer(text, *piece.span())]
            starts = [piece.start(), *self._line_starts(words), piece.end()]
            for start, end in pairwise(starts):
                if self._is_on_page(start) and (line := self._line(text[start:end], start)):
                    lines.append(
                        _joined(lines.pop(), line) if lines and _carries_on(lines[-1], line) else line
                    )
                if lines:
                    lines[-1].marks += [mark for at, mark in marks.items() if start <= at < end]
        return lines

    def _line_starts(self, words: list[int]) -> list[int]:
        """Those of the words before which PDFium has overlooked a line's end."""
        if len(words) < 2 or abs(self._origin(words[0])[1] - self._origin(words[-1])[1]) < 0.6 * self._size(
            words[-1]
        ):
            return []
        half = len(words) // 2
        return (
            words[1:]
            if len(words) == 2
            else self._line_starts(words[: half + 1]) + self._line_starts(words[half:])
        )

    def _is_on_page(self, index: int) -> bool:
        """Printers' marks lie beyond the edge, and so do the lines that some programs draw on two pages."""
        x, y = self._place(index)
        across, up = sorted(self._box[::2]), sorted(self._box[1::2])
        return across[0] - 1 <= x <= across[1] and up[0] - 1 <= y <= up[1]

    def _line(self, piece: str, start: int) -> Line | None:
        if not (words := list(_WORD.finditer(piece))):
            return None
        # Either end may be an initial or a note's number.
        middle = start + words[len(words) // 2].end() - 1
        shown = _LIGATURE.sub(lambda sign: unicodedata.normalize("NFKC", sign[0]), piece)
        shown = (
            shown.replace(" \0", "")
            .replace("\0", "")
            .encode("utf-16", "surrogatepass")
            .decode("utf-16", "replace")
        )
        shown = " ".join(re.sub(f"[{_HYPHENS}]", "-", shown).split())
        size, right = self._size(middle), self._origin(start + words[-1].end() - 1)[0]
        return Line(shown, self._origin(start)[0], right + size / 2, self._origin(middle)[1], size)

    def _note_marks(self) -> Iterator[tuple[int, str]]:
        """Signs that are smaller than the character before them, and raised above it."""
        for found in _MAY_BE_MARK.finditer(self._text):
            for start in range(found.start(), min(found.end(), found.start() + 6)):
                reach = max(start - 4, 0)
                before = reach + len(self._text[reach:start].rstrip()) - 1
                if before < reach:
                    continue
                size = self._size(before)
                rise = self._origin(start)[1] - self._origin(before)[1]
                if 0.15 * size < rise < 0.7 * size and self._size(start) < 0.9 * size:
                    yield start, self._text[start : found.end()]
                    break

    def _matrix(self, index: int) -> ctypes.Structure:
        matrix = self._raw.FS_MATRIX()
        self._raw.FPDFText_GetMatrix(self._layer, index, matrix)
        return matrix

    def _size(self, index: int) -> float:
        matrix = self._matrix(index)
        return abs(self._raw.FPDFText_GetFontSize(self._layer, index)) * math.hypot(matrix.c, matrix.d) or 1

    def _place(self, index: int) -> tuple[float, float]:
        x, y = ctypes.c_double(), ctypes.c_double()
        self._raw.FPDFText_GetCharOrigin(self._layer, index, x, y)
        return x.value, y.value

    def _origin(self, index: int) -> tuple[float, float]:
        """With the page turned upright."""
        x, y = self._place(index)
        return x * self._cos + y * self._sin, y * self._cos - x * self._sin


def _is_initial(line: Line, following: Line) -> bool:
    is_beside = -0.3 * following.size < following.baseline - line.baseline < line.size
    return len(line.text) < 3 and line.size > 1.5 * following.size and is_beside


def _carries_on(line: Line, following: Line) -> bool:
    is_level = abs(line.baseline - following.baseline) < 0.6 * max(line.size, following.size)
    return following.left > line.left and (is_level or _is_initial(line, following))


def _joined(line: Line, following: Line) -> Line:
    touches = _is_initial(line, following) or following.text[0] in ".,;:!?)”’"
    main = max(line, following, key=lambda each: len(each.text))
    text = line.text + " " * (not touches) + following.text
    return Line(text, line.left, following.right, main.baseline, main.size, line.marks + following.marks)
