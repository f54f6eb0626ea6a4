"""Read tables with a row per novel: metadata and labels."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.errors import Problem
from engine.readers.label_columns import (
    LabelColumns,
    Scheme,
    columns_of,
    find_label_columns,
    is_missing,
    note_columns,
)
from engine.readers.languages import language_code
from engine.readers.novel_matching import Catalogue, Known, narrow
from engine.readers.tables import TableRow, read_table
from engine.text.author_spellings import could_be_same, is_nobody
from engine.text.table_words import plain, spellings

_STANDARD_FIELDS = ("title", "author", "year", "language", "gender", "source", "licence")


@dataclass(frozen=True)
class MetadataTable:
    fields: dict[int, dict[str, str | int]]
    has_labels: bool
    problems: list[str]


@dataclass(frozen=True)
class TableLabel:
    novel: int
    label: str
    annotator: str | None
    note: str


@dataclass(frozen=True)
class LabelTable:
    labels: list[TableLabel]
    problems: list[str]


def read_metadata(path: Path, novels: Sequence[Known], ending: Scheme) -> MetadataTable:
    """Each novel's fields, by its id. Labels and suggestions are never among them."""
    sheet = _Sheet(path)
    labels = find_label_columns(sheet.table, ending)
    standard = {sheet.column[key]: key for key in _STANDARD_FIELDS}
    skipped = labels.hidden | {sheet.column["file"]}
    columns = [column for column in sheet.table.columns if column not in skipped]
    own = [column for column in columns if column not in standard]
    if empty := [column for column in own if not any(row.cells[column] for row in sheet.table.rows)]:
        sheet.report(
            [], f"no field was made of {', '.join(map(_quoted, empty))}, as all its cells are empty."
        )
    found: defaultdict[tuple[Known, str], dict[int, str | int]] = defaultdict(dict)
    for row, novel in sheet.matches(novels):
        for column in columns:
            key, cell = standard.get(column, column), row.cells[column]
            if not cell or (key != "title" and column in standard and is_missing(cell)):
                continue
            cell = re.sub(r",(?=[^\W\d])", ", ", cell) if key == "author" else cell
            if key == "title" and _names_file(cell, novel) and not sheet.cell(row, "file"):
                continue
            value = _year(cell) if key == "year" else language_code(cell) if key == "language" else cell
            if not value:
                example = "1815" if key == "year" else "English, German or a code such as fr"
                sheet.report([row.number], f"{_quoted(cell)} is not a {key}. Write it like {example}.")
            else:
                found[novel, key][row.number] = value
    fields: defaultdict[int, dict[str, str | int]] = defaultdict(dict)
    for (novel, key), values in found.items():
        if len(set(values.values())) > 1:
            sheet.report(list(values), f"they differ on the {key} of {_quoted(novel.title)}. Keep one.")
        else:
            fields[novel.id][key] = next(iter(values.values()))
    answers = any(map(ending.is_anothers, sheet.table.columns))
    has_labels = bool(labels.shared or labels.personal or answers)
    return MetadataTable(dict(fields), has_labels, sheet.problems())


def headed_in(path: Path, schemes: Sequence[Scheme]) -> list[Scheme]:
    """Those questions for which the table has a column of its own."""
    table = _Sheet(path).table

    def has_column(scheme: Scheme) -> bool:
        found = find_label_columns(table, scheme) if scheme.is_ending else None
        return bool(found.shared or found.personal) if found else any(map(scheme.owns, table.columns))

    return list(filter(has_column, schemes))


def read_labels(path: Path, novels: Sequence[Known], scheme: Scheme) -> LabelTable:
    """At most one label per novel and annotator. Whatever is in doubt is left out and reported."""
    sheet = _Sheet(path)
    columns = columns_of(scheme, sheet.table)
    read = scheme.read
    if not scheme.is_ending and not columns.shared and not columns.personal:
        raise Problem(f"{sheet.name} has no column “{scheme.name}” or “label”. Head the answers with either.")

    def is_blank(cell: str) -> bool:
        return is_missing(cell) and not read(cell)  # a scale may have the answer “-”

    annotators = _annotators(sheet, columns)
    notes = note_columns(sheet.table, scheme)
    names: dict[str, str] = {}
    found: defaultdict[tuple[Known, str], list[tuple[int, str, str]]] = defaultdict(list)
    for row, novel in sheet.matches(novels, check_author=True):
        gold = columns.shared and read(row.cells[columns.shared[0]])
        if gold and columns.personal and all(is_blank(row.cells[column]) for column in annotators):
            sheet.report([row.number], "its label is in no annotator's column. Copy it into one.")
        for column, annotator in annotators.items():
            cell = row.cells[column]
            if is_blank(cell):
                continue
            if (label := read(cell)) is None:
                advice = f"Write {scheme.choices}."
                sheet.report([row.number], f"{_quoted(cell)} under “{column}” is not a label. {advice}")
                continue
            name = annotator or sheet.cell(row, "annotator")
            note = row.cells.get(notes.get(plain(name), notes.get("", "")), "")
            found[novel, names.setdefault(name.casefold(), name)].append((row.number, label, note))
    labels = []
    for (novel, name), given in found.items():
        numbers, values, remarks = zip(*given, strict=True)
        if len(set(values)) > 1:
            whose = f" by {name}" if name else ""
            sheet.report(numbers, f"{_quoted(novel.title)} has different labels{whose}. Keep one.")
        else:
            note = "\n".join(dict.fromkeys(filter(None, remarks)))
            labels.append(TableLabel(novel.id, values[0], name or None, note))
    return LabelTable(labels, sheet.problems())


class _Sheet:
    """A table about novels, and what has been found wrong with it."""

    def __init__(self, path: Path) -> None:
        names = spellings("columns")
        self.name = path.name
        self.table = read_table(path, ["file", "title", *names["file"], *names["title"]])
        self.column = {meaning: self.table.find(spelled) for meaning, spelled in names.items()}
        self.column["year"] = self.column["year"] or self._dates_as_years()
        self._problems: list[tuple[int, str]] = []
        if not self.column["file"] and not self.column["title"]:
            raise Problem(f"{self.name} does not say which novels it means. Add a column “file” or “title”.")
        if not self.table.rows:
            raise Problem(f"{self.name} has no rows below its header. Add a row for each novel.")

    def _dates_as_years(self) -> str | None:
        """A column `date` holds the novels' years, unless its days are those on which somebody worked."""
        cells = [cell for row in self.table.rows if not is_missing(cell := self.cell(row, "date"))]
        years = sum(1 for cell in cells if (year := _year(cell)) and (year < 2000 or cell == str(year)))
        return self.column["date"] if years and 2 * years >= len(cells) else None

    def cell(self, row: TableRow, meaning: str) -> str:
        return row.cells.get(self.column[meaning] or "", "")

    def report(self, rows: Sequence[int], message: str) -> None:
        numbers = sorted(set(rows))
        *others, last = [str(number) for number in numbers] or [""]
        where = f", rows {', '.join(others)} and {last}" if others else f", row {last}" if last else ""
        self._problems.append((min(numbers, default=0), f"{self.name}{where}: {message}"))

    def problems(self) -> list[str]:
        return [message for _, message in sorted(self._problems)]

    def matches(
        self, novels: Sequence[Known], check_author: bool = False
    ) -> Iterator[tuple[TableRow, Known]]:
        """The rows that mean exactly one novel. The others are reported."""
        catalogue = Catalogue(novels)
        by_file = [catalogue.by_file(self.cell(row, "file")) for row in self.table.rows]
        claimed = {found[0].id for found in by_file if len(found) == 1}
        for row, filed in zip(self.table.rows, by_file, strict=True):
            file, title, author = (self.cell(row, meaning) for meaning in ("file", "title", "author"))
            found = filed or catalogue.by_title(title or file) or catalogue.by_file(title)
            if file and not filed:
                # A novel that has a row under its own file name is not meant by another file's row.
                found = [novel for novel in found if novel.id not in claimed]
            found = narrow(found, title, author, _year(self.cell(row, "year")))
            named = _quoted(file or title)
            if row.extra:
                fault = "it has more cells than the header. Put quotation marks round cells with a separator."
            elif not file and not title:
                fault = "it names no novel. Fill in the file name or the title."
            elif not found:
                fault = f"{named} matches no novel in the project. Correct it, or add the novel first."
            elif len(found) > 1:
                fault = f"{named} matches {len(found)} novels. Give the file name, the author or the year."
            elif check_author and not filed and _other_author(author, found[0].author):
                fault = (
                    f"the project's {_quoted(title)} is by {found[0].author}. If it is meant, give its file."
                )
            else:
                yield row, found[0]
                continue
            self.report([row.number], fault)


def _annotators(sheet: _Sheet, columns: LabelColumns) -> dict[str, str | None]:
    """The columns to read, each with its annotator if its header names one."""
    doubtful = ", ".join(map(_quoted, columns.doubtful))
    advice = "If a column holds someone's labels, head it “label” or “label: name”."
    if columns.personal:
        if doubtful:
            sheet.report([], f"{doubtful} was left out, as yes and no may mean something else. {advice}")
        return dict(columns.personal)
    if columns.shared:
        for column in columns.shared[1:]:
            sheet.report([], f"“{column}” was left out in favour of “{columns.shared[0]}”. {advice}")
        return {columns.shared[0]: None}
    rest = set(sheet.table.columns) - {*sheet.column.values()} - columns.hidden
    if len(columns.doubtful) > 1 and rest == set(columns.doubtful):
        sheet.report([], f"{doubtful} were read as annotators' labels. If they are not, undo this import.")
        return {column: column for column in columns.doubtful}
    unclear = f", and {doubtful} may be about something else" if doubtful else ""
    raise Problem(f"{sheet.name} has no column of labels{unclear}. {advice}")


def _other_author(one: str, other: str) -> bool:
    return not (is_nobody(one) or is_nobody(other) or could_be_same(one, other))


def _names_file(title: str, novel: Known) -> bool:
    """A column headed `novel` or `title` may hold file names, which would make poor titles."""
    return plain(title) != plain(novel.title) and bool(Catalogue([novel]).by_file(title))


def _year(cell: str) -> int | None:
    """The first year in `1815`, `1,815`, `c. 1815`, `1871-72` or `23.12.1815`."""
    found = re.search(r"(?<!\d)(1\d|20)\d\d(?!\d)", re.sub(r"^([12])[,.'’\s](?=\d{3}\b)", r"\1", cell))
    return int(found[0]) if found else None


def _quoted(text: str) -> str:
    line = " ".join(text.split())
    return f"“{line}”" if len(line) <= 80 else f"“{line[:79]}…”"
