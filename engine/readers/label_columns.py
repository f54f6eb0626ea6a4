"""Tell which columns of a table hold labels, and what their cells mean."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, cast

from engine.readers.tables import Table
from engine.text.table_words import meanings, plain, spellings, words

Label = Literal["happy", "not happy", "unsure"]

_SIGNS: list[tuple[re.Pattern[str], Label]] = [
    (re.compile(r"\+?1([.,]0+)?"), "happy"),
    (re.compile(r"0([.,]0+)?"), "not happy"),
    (re.compile(r"\?+"), "unsure"),
]
_PREFIXED = re.compile(r"([^\W\d_]+)[\s:_.(\[-]*(?<![^\W\d_])(\w.*)", re.DOTALL)


@dataclass(frozen=True)
class Scheme:
    """A question, as far as a table shows it."""

    is_ending: bool
    name: str
    headers: set[str]  # its names, in lower case
    other_headers: set[str]  # those of the codebook's other questions
    find: Callable[[str], str | None]  # an answer's id, by its name
    choices: str

    def read(self, cell: str) -> str | None:
        """An answer's id. Its own name comes first, then other ways to write it."""
        whole = re.sub(r"(?<=\d)[.,]0+$", "", cell)  # as spreadsheets write the points of a scale
        if found := self.find(cell) or self.find(whole):
            return found
        label = read_label(cell)
        if label is None or label == "unsure" or self.is_ending:
            return label and self.find(label)
        says_yes_or_no = plain(cell) not in meanings("labels")
        return self.find("yes" if label == "happy" else "no") if says_yes_or_no else None

    def owns(self, column: str) -> bool:
        return _is_headed(column, self.headers)

    def is_anothers(self, column: str) -> bool:
        return not self.owns(column) and _is_headed(column, self.other_headers)


@dataclass(frozen=True)
class LabelColumns:
    """`shared` holds the labels of whoever a row names; `personal` maps columns to their annotators.

    `doubtful` columns hold only answers such as yes and no, under a header that does not say to what.
    `hidden` columns give an ending away, so they must not be shown as metadata.
    """

    shared: list[str]
    personal: dict[str, str]
    doubtful: list[str]
    hidden: set[str]


def is_missing(cell: str) -> bool:
    """Empty, or what spreadsheets, R and catalogues write for that."""
    return not cell.strip("-–—") or plain(cell) in words("cells", "missing")


def read_label(cell: str) -> Label | None:
    for sign, label in _SIGNS:
        if sign.fullmatch(cell):
            return label
    # `happy?` and `(happy)` hedge, and `+/- happy` is anyone's guess.
    if not re.fullmatch(r"\w[\w\s'’-]*[.!]?", cell):
        return None
    return cast(Label | None, meanings("labels").get(plain(cell)) or meanings("answers").get(plain(cell)))


def named_after(column: str, prefixes: frozenset[str]) -> str | None:
    """`kim` for `label: kim`, `label_kim`, `Label (kim)` or `kim label`."""
    prefix, colon, name = column.partition(": ")
    if colon and plain(prefix) in prefixes:
        return name.strip()
    if (found := _PREFIXED.fullmatch(column)) and plain(found[1]) in prefixes:
        name = found[2]
        return name[:-1] if name.endswith((")", "]")) and not re.search(r"[(\[]", name) else name
    found = re.fullmatch(r"(.+?)(?:['’]s)?[\s:_-]+(\w+)", column)
    return found[1] if found and plain(found[2]) in prefixes else None


def _mostly_labels(cells: list[str], read: Callable[[str], str | None]) -> bool:
    """A slip of the keyboard does not stop a column from being one of labels."""
    return 2 * sum(read(cell) is not None for cell in cells) > len(cells)


def find_label_columns(table: Table, scheme: Scheme) -> LabelColumns:
    """Those of the ending. The columns of the codebook's other questions are hidden."""
    read = scheme.read
    hidden = {column for column in table.columns if words("headers", "suggestion") & {*plain(column).split()}}
    hidden |= {column for column in table.columns if scheme.is_anothers(column)}
    shared = list(dict.fromkeys(filter(None, (table.find([name]) for name in spellings("columns")["label"]))))
    others = [
        column
        for column in table.columns
        if column not in hidden and plain(column) not in meanings("columns")
    ]
    filled = {
        column: [row.cells[column] for row in table.rows if not is_missing(row.cells[column])]
        for column in others
    }
    personal, doubtful = {}, []
    for column, cells in filled.items():
        if name := named_after(column, words("headers", "before_annotator")):
            hidden.add(column)
            # Beside a gold column, `ending length` is no annotator, but `label: kim` always is.
            certain = not shared or not cells or ":" in column or _mostly_labels(cells, read)
            if certain and not _is_remark(name, cells, read):
                personal[column] = name
    headed = bool(shared or personal)
    for column, cells in filled.items():
        if column in hidden or not _mostly_labels(cells, read):
            continue
        if any(meanings("labels").get(plain(cell)) in ("happy", "not happy") for cell in cells):
            hidden.add(column)
            if not headed:
                personal[column] = column
        elif not headed and all(map(read_label, cells)):
            doubtful.append(column)
    if shared or personal:
        remarks = words("columns", "note") | words("columns", "annotator")
        hidden |= {column for column in table.columns if plain(column) in remarks}
        hidden |= {column for column in others if named_after(column, words("columns", "note"))}
    return LabelColumns(shared, personal, doubtful, hidden | {*shared})


def _after_header(column: str, headers: Iterable[str]) -> str | None:
    """`kim` for `marriage: kim` or `marriage (kim)`."""
    found = re.fullmatch(r"(.+?)\s*(?::\s*(.+)|\((.+)\))", column)
    return (found[2] or found[3]) if found and plain(found[1]) in map(plain, headers) else None


def _is_headed(column: str, headers: set[str]) -> bool:
    return plain(column) in map(plain, headers) or _after_header(column, headers) is not None


def columns_of(scheme: Scheme, table: Table) -> LabelColumns:
    """A question of one's own is under its name, or else under `label`."""
    if scheme.is_ending:
        return find_label_columns(table, scheme)
    for headers in (scheme.headers, {"label"}):
        shared = [column for column in table.columns if plain(column) in map(plain, headers)]
        personal = {
            column: name
            for column in table.columns
            if column not in shared
            and (name := _after_header(column, headers))
            and not _is_remark(name, [row.cells[column] for row in table.rows], scheme.read)
        }
        if shared or personal:
            break
    return LabelColumns(shared, personal, [], set(table.columns))


def note_columns(table: Table, scheme: Scheme) -> dict[str, str]:
    """By annotator, with "" for anybody. Beside other questions, one's own has `marriage: note: kim`."""
    notes, columns = words("columns", "note"), {column: column for column in table.columns}
    if not scheme.is_ending:
        own = {rest: column for column in columns if (rest := _after_header(column, scheme.headers))}
        is_shared = any(map(scheme.owns, columns)) and (
            any(map(scheme.is_anothers, columns)) or table.find(spellings("columns")["label"])
        )
        columns = own if is_shared else columns | own
    else:
        columns = {column: column for column in columns if not scheme.is_anothers(column)}
    anybodys = [column for header, column in columns.items() if plain(header) in notes]
    named = {
        plain(name): column for header, column in columns.items() if (name := named_after(header, notes))
    }
    return named | ({"": anybodys[0]} if anybodys else {})


def _is_remark(name: str, cells: list[str], read: Callable[[str], str | None]) -> bool:
    """Is that, after a question's name, something other than an annotator? One may be called Source."""
    first = plain(name.partition(":")[0])
    if first in words("headers", "about_label"):
        spelt_out = [cell for cell in cells if not is_missing(cell)]
        return not spelt_out or not all(read(cell) and not _is_number(cell) for cell in spelt_out)
    return first in words("headers", "suggestion") | words("columns", "note") | words("columns", "annotator")


def _is_number(cell: str) -> bool:
    return not any(map(str.isalpha, cell))
