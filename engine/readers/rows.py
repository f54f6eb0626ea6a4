"""The rows of CSV, TSV and XLSX files as people save them."""

import csv
import datetime
import io
import itertools
import re
import unicodedata
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from engine.errors import Problem
from engine.readers.decoding import decode
from engine.spreadsheets import unguarded

MAX_MEGABYTES = 30
MAX_ROWS = 500_000
MAX_CELLS = 5_000_000
HEADER_WITHIN = 100

SEPARATORS = "\t;,|"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[\t;,]*\n', re.IGNORECASE)
_INVISIBLE = re.compile("[\ufeff\u200b\x1a]|_x000D_")
_RESAVE = "Open it in your spreadsheet program and save it as XLSX or CSV."


class Row(NamedTuple):
    """`number` is the row's number in a spreadsheet program."""

    number: int
    cells: list[str]


def read_sheets(path: Path) -> Iterator[list[Row]]:
    """The rows that are not empty, sheet by sheet. A text file is one sheet."""
    source = open_table(path)
    return (
        iter([split_rows(path, source, _likeliest_separator(source))]) if isinstance(source, str) else source
    )


def open_table(path: Path) -> str | Iterator[list[Row]]:
    """A text file's text, or a workbook's sheets."""
    try:
        _check_size(path, path.stat().st_size)
        data = path.read_bytes()
    except OSError as error:
        raise Problem(f"{path.name} cannot be read ({error.strerror}). Choose the file again.") from error
    if not data:
        raise Problem(f"{path.name} is empty. Check that it was saved or downloaded completely.")
    if data.startswith(b"PK\x03\x04"):
        return _sheets(path, data)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Problem(f"{path.name} is an old Excel file or has a password. {_RESAVE}")
    try:
        text = decode(data)
    except Problem as error:
        raise Problem(f"{path.name} is not a table in a known encoding. {_RESAVE}") from error
    if "\0" in text or data.startswith(b"%PDF"):
        raise Problem(f"{path.name} is not a table. {_RESAVE}")
    text = _visible(text)
    if text.count("\n") > MAX_ROWS:
        raise Problem(f"{path.name} has more than {MAX_ROWS:,} rows, the limit for a table. Split it up.")
    # Excel obeys a first line `sep=;` and does not count it as a row.
    hint = _SEPARATOR_LINE.match(text)
    return text[hint.end() :] if hint else text


def _visible(text: str) -> str:
    """Cells that look the same must be the same."""
    return _INVISIBLE.sub("", text).replace("\xa0", " ")


def _check_size(path: Path, size: int) -> None:
    if size > MAX_MEGABYTES * 1_000_000:
        raise Problem(
            f"{path.name} holds more than {MAX_MEGABYTES} MB, the limit for a table. "
            "Save only the rows and columns that you need, as CSV."
        )


def _rows(records: Iterable[Iterable[str]]) -> Iterator[Row]:
    for number, record in enumerate(records, 1):
        cells = [unguarded(cell.strip()) for cell in record]
        if any(cells):
            yield Row(number, cells)


def first_rows(text: str, separator: str) -> list[Row]:
    records = csv.reader(io.StringIO(text[:100_000]), delimiter=separator, skipinitialspace=True)
    return list(itertools.islice(_rows(records), HEADER_WITHIN))


def _likeliest_separator(text: str) -> str:
    def evenness(separator: str) -> float:
        rows = first_rows(text, separator)
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        # Unlike commas, tabs hardly ever stand inside a cell.
        if separator == "\t" and 2 * widths.total() >= len(rows):
            return len(rows)
        # A bar is more often part of a cell, as in SentiWS's `Mut|NN`.
        return max(widths.values(), default=0) * (0.4 if separator == "|" else 1)

    return max(SEPARATORS, key=evenness)


def split_rows(path: Path, text: str, separator: str) -> list[Row]:
    # An unpaired quotation mark would swallow the rows after it, so then the rules are kept strictly.
    strict = '"' in text and any(line.count('"') % 2 for line in text.split("\n"))
    records = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
    rows: list[Row] = []
    try:
        rows.extend(_rows(_within_limit(path, records)))
    except csv.Error as error:
        number = rows[-1].number + 1 if rows else 1
        cause = "a cell that is too long" if "limit" in str(error) else "an unpaired quotation mark"
        raise Problem(
            f"{path.name} has {cause} in or after row {number}, or is no table. "
            "Correct that row, or choose another file."
        ) from error
    check_cells(path, _width(rows) * len(rows))
    return rows


def _width(rows: list[Row]) -> int:
    return max((len(row.cells) for row in rows), default=0)


def _sheets(path: Path, data: bytes) -> Iterator[list[Row]]:
    import openpyxl

    try:
        _check_size(path, sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()))
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible":
                # Some programs state a sheet's size wrongly.
                sheet.reset_dimensions()
                with warnings.catch_warnings(action="ignore"):
                    rows = list(_rows(map(_shown, record) for record in _within_limit(path, sheet.values)))
                width = _width(rows)
                check_cells(path, width * len(rows))
                yield [Row(number, cells + [""] * (width - len(cells))) for number, cells in rows]
    except Problem:
        raise
    except Exception as error:  # A damaged workbook makes openpyxl fail in any number of ways.
        raise Problem(f"{path.name} is damaged or is not an XLSX workbook. {_RESAVE}") from error


def check_cells(path: Path, cells: int) -> None:
    if cells > MAX_CELLS:
        raise Problem(
            f"{path.name} spans more than {MAX_CELLS:,} cells, the limit for a table. "
            "Copy the rows and columns that you need into a new one."
        )


def _within_limit(path: Path, records: Iterable[Sequence[Any]]) -> Iterator[Sequence[Any]]:
    cells = 0
    for record in records:
        cells += len(record) or 1
        check_cells(path, cells)
        yield record


def _shown(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case float():
            return f"{value:.15g}"
        case datetime.datetime():
            return value.isoformat(" ").removesuffix(" 00:00:00")
    return _visible(unicodedata.normalize("NFC", str(value))).replace("_x005F_", "_")
