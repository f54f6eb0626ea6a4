"""Tables that open rightly in a spreadsheet, and in which text stays text."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from engine.errors import Problem
from engine.xml_text import printable

AddRow = Callable[[Sequence[Any]], object]

# Excel's limits. It counts a cell's length in UTF-16 units.
LONGEST_CELL = 32_767
_MOST_ROWS = 1_048_576
CUT = " […]"
_FORMULA = re.compile(r"'*\s*[=+\-@]")
_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")  # Excel reads `_x0041_` as `A`
_WIDE_COLUMNS = ("file", "title", "author", "character", "aliases", "source", "note")


class Chance(float):
    """The probability of a happy ending. A workbook shows 0.93 as `93% happy`."""


def write_csv(path: Path, rows: Iterable[Sequence[Any]]) -> None:
    with _csv(path) as add:
        for row in rows:
            add(row)


@contextmanager
def table(path: Path, title: str, header: Sequence[str], on_cut: Callable[[], object]) -> Iterator[AddRow]:
    """Rows go to a workbook or a CSV file, as the path ends. `on_cut` hears of each cell that is too long."""

    def add_fitted(row: Sequence[Any]) -> None:
        for cell in row:
            if isinstance(cell, str) and _fitted(cell) is not cell:
                on_cut()
        add(row)

    with _xlsx(path, title, header) if path.suffix.lower() == ".xlsx" else _csv(path) as add:
        add(header)
        yield add_fitted


def unguarded(cell: str) -> str:
    """A cell of a CSV file as a workbook has it, which needs no apostrophe against formulas."""
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def _fitted(text: str) -> str:
    """Excel calls a workbook with a longer cell damaged, and in a CSV file spills it into new rows."""
    if len(text) < LONGEST_CELL // 2 or len(units := text.encode("utf-16-le")) // 2 < LONGEST_CELL:
        return text
    return units[: 2 * (LONGEST_CELL - len(CUT) - 1)].decode("utf-16-le", "ignore") + CUT


@contextmanager
def _csv(path: Path) -> Iterator[AddRow]:
    """The byte order mark makes Excel read UTF-8, and an apostrophe keeps it from running a formula."""

    def guarded(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        text = printable(_fitted(value))
        return f"'{text}" if _FORMULA.match(text) else text

    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        yield lambda row: writer.writerow(map(guarded, row))


@contextmanager
def _xlsx(path: Path, title: str, header: Sequence[str]) -> Iterator[AddRow]:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    workbook = Workbook(write_only=True)
    workbook.properties.creator = "Everafter"
    sheet, rows = workbook.create_sheet(title), 0
    sheet.freeze_panes = "A2"
    for number, name in enumerate(header, 1):
        width = 32 if name.partition(":")[0] in _WIDE_COLUMNS else max(len(name) + 5, 11)
        sheet.column_dimensions[get_column_letter(number)].width = min(width, 40)

    def as_cell(value: Any) -> Any:
        if isinstance(value, Chance):
            cell = WriteOnlyCell(sheet, float(value))
            cell.number_format = '0%" happy"'
            return cell
        if not isinstance(value, str) or not value:
            return None if value == "" else value
        cell = WriteOnlyCell(sheet, _ESCAPE.sub("_x005F_", printable(_fitted(value))))
        # Left to itself, openpyxl makes a formula of `=A1` and an error of `#N/A`.
        cell.data_type = "s"
        if _FORMULA.match(value):
            cell.quotePrefix = True
        if not rows:
            cell.font = Font(name="Calibri", size=11, bold=True)
        return cell

    def add(row: Sequence[Any]) -> None:
        nonlocal rows
        if rows == _MOST_ROWS:
            raise Problem(f"A workbook holds {_MOST_ROWS:,} rows at most. Export fewer novels, or as CSV.")
        sheet.append([as_cell(value) for value in row])
        rows += 1

    with closing(sheet):
        yield add
        sheet.auto_filter.ref = f"A1:{get_column_letter(len(header))}{rows}"
    workbook.save(path)
