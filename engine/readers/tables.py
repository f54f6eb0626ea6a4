"""Find a table's header, and give each row's cells by their column."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from engine.errors import Problem
from engine.readers.rows import HEADER_WITHIN, SEPARATORS, Row, first_rows, open_table, split_rows
from engine.text.table_words import plain

MAX_COLUMNS = 1000


@dataclass(frozen=True)
class TableRow:
    """`cells` has an entry for every column; `extra` holds whatever stands beyond the header's end."""

    number: int
    cells: dict[str, str]
    extra: list[str]


@dataclass(frozen=True)
class Table:
    """Key columns are spelled as the caller spelled them, the others as in the file."""

    columns: list[str]
    rows: list[TableRow]

    def find(self, names: Iterable[str]) -> str | None:
        """The column that bears the first of these names."""
        columns = {plain(column): column for column in reversed(self.columns)}
        return next((columns[key] for key in map(plain, names) if key in columns), None)


def read_table(path: Path, key_columns: Collection[str]) -> Table:
    """The table whose header holds at least one of `key_columns`, wherever it starts."""
    keys = {plain(name): name for name in reversed(list(key_columns))}

    def weight(row: Row | None) -> int:
        return _header_weight(row, keys) if row else 0

    source = open_table(path)
    if isinstance(source, str):
        # The header shows the separator more surely than any count does.
        text = source
        best = max(SEPARATORS, key=lambda mark: weight(_header(first_rows(text, mark), keys)))
        source = iter([split_rows(path, text, best)])
    for rows in source:
        if header := _header(rows, keys):
            return _table(path, header, [row for row in rows if row.number > header.number], keys)
    wanted = " or ".join(f"“{name}”" for name in list(key_columns)[:2])
    raise Problem(f"{path.name} has no column headed {wanted}. Add a row that names the columns.")


def _header_weight(row: Row, keys: Collection[str]) -> int:
    """The filled cells, of which key columns count twice; 0 without a key column."""
    named = sum(key in keys for key in set(map(plain, row.cells)))
    return named and named + sum(map(bool, row.cells))


def _header(rows: list[Row], keys: Collection[str]) -> Row | None:
    """A title row may hold a column's name, and so may a novel's row: a later row must be clearly better."""
    header, needed = None, 1
    for row in rows[:HEADER_WITHIN]:
        if (weight := _header_weight(row, keys)) >= needed:
            header, needed = row, weight + min(2, sum(map(bool, row.cells)))
    return header


def _table(path: Path, header: Row, rows: list[Row], keys: dict[str, str]) -> Table:
    columns: dict[str, int] = {}
    for place, cell in enumerate(header.cells):
        name = keys.get(plain(cell), " ".join(cell.split()))
        if name in columns:
            raise Problem(f"{path.name} has two columns headed “{cell}”. Rename or remove one of them.")
        if name:
            columns[name] = place
    if len(columns) > MAX_COLUMNS:
        raise Problem(f"{path.name} has more than {MAX_COLUMNS:,} columns, the limit. Remove some.")
    width = len(header.cells)
    return Table(
        list(columns),
        [
            TableRow(
                number,
                {name: cells[place] if place < len(cells) else "" for name, place in columns.items()},
                list(filter(None, cells[width:])),
            )
            for number, cells in rows
            if cells != header.cells
        ],
    )
