"""Real books whose story bounds are known. All the labels are model-labelled."""

import csv
import re
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.readers.document import Document
from engine.readers.novel import read_marked
from engine.text.tokens import code_points

FOLDS = 5
# In letters: a bound is right if it cuts no story, and keeps no more than a heading and motto, or `THE END`.
SLACK = {"start": 600, "end": 120}


@dataclass(frozen=True)
class Labelled:
    file: str
    collection: str
    document: Document  # with the bounds of its markup alone
    is_tei: bool
    language: str
    fold: int  # one for all books of an author
    # The offsets of the story's first letter and after its last, where they are known.
    start: int | None
    end: int | None

    def verdict(self, side: str, found: int) -> str | None:
        known = self.start if side == "start" else self.end
        if known is None:
            return None
        between = len(_letters(self.document.text[min(known, found) : max(known, found)]))
        if between and (found < known) == (side == "end"):
            return "story cut"
        return "too much kept" if between > SLACK[side] else "right"


def labelled_books(data: Path) -> list[Labelled]:
    """`bounds.csv` quotes a story's first and last words. Our `novels.csv` counts the letters outside it."""
    books = []
    for row in _rows(data / "bounds" / "bounds.csv"):
        document, kind = read_marked(data / "bounds" / "texts" / row["file"])
        at, letters = _letter_offsets(document.text), _letters(document.text)
        first, last = _letters(row["first"]), _letters(row["last"])
        bounds = int(at[letters.index(first)]), int(at[letters.rindex(last) + len(last) - 1]) + 1
        fold = _fold(_surname(document, row["file"]))
        books.append(Labelled(row["file"], "bounds", document, kind == "tei", row["language"], fold, *bounds))
    outside = {row["file"]: row for row in _rows(Path(__file__).with_name("novels.csv"))}
    for table in sorted((data / "novels").glob("*.csv")):
        for row in _rows(table):
            document, kind = read_marked(table.with_suffix("") / row["file"])
            at, counts = _letter_offsets(document.text), outside[row["file"]]
            start = int(at[int(counts["start"])]) if counts["start"] else None
            end = int(at[-1 - int(counts["end"])]) + 1 if counts["end"] else None
            fold = _fold(row["author"].split(",")[0])
            books.append(
                Labelled(row["file"], "novels", document, kind == "tei", table.stem, fold, start, end)
            )
    return books


def _rows(table: Path) -> list[dict[str, str]]:
    with table.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines))


def _letters(text: str) -> str:
    return re.sub("[^a-zA-Z]+", "", text).lower()


def _letter_offsets(text: str) -> NDArray[np.intp]:
    codes = code_points(text) | 32
    return np.flatnonzero((codes >= ord("a")) & (codes <= ord("z")))


def _surname(document: Document, file: str) -> str:
    """From a header or a file name, which for scans has the surname's first letters after the volume."""
    if named := re.search(r"^GSW\d+_([a-z]+)|\d\d([a-z]{4})[^.]*\.txt$", file):
        return named[1] or named[2]
    header = re.search(r"^Author: ([^\n,(]+)", document.text[:20_000], re.MULTILINE)
    author = header[1] if header else str(document.metadata.get("author", "")).split(",")[0]
    return author.split()[-1] if author.strip() else file


def _fold(surname: str) -> int:
    return zlib.crc32(surname.lower()[:4].encode()) % FOLDS
