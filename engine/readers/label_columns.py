"""Tell which columns of a table hold labels, and what their cells mean."""

import re
from collections.abc import Callable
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
    if (found := _PREFIXED.fullmatch(column)) and plain(found[1]) in prefixes:
        name = found[2]
        return name[:-1] if name.endswith((")", "]")) and not re.search(r"[(\[]", name) else name
    found = re.fullmatch(r"(.+?)(?:['’]s)?[\s:_-]+(\w+)", column)
    return found[1] if found and plain(found[2]) in prefixes else None


def _mostly_labels(cells: list[str]) -> bool:
    """A slip of the keyboard does not stop a column from being one of labels."""
    return 2 * sum(read_label(cell) is not None for cell in cells) > len(cells)


def find_label_columns(table: Table) -> LabelColumns:
    hidden = {column for column in table.columns if words("headers", "suggestion") & {*plain(column).split()}}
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
    about_labels = words("headers", "about_label") | words("columns", "note") | words("columns", "annotator")
    personal, doubtful = {}, []
    for column, cells in filled.items():
        if name := named_after(column, words("headers", "before_annotator")):
            hidden.add(column)
            # Beside a gold column, `ending length` is no annotator, but `label: kim` always is.
            certain = not shared or not cells or ":" in column or _mostly_labels(cells)
            if certain and plain(name) not in about_labels:
                personal[column] = name
    headed = bool(shared or personal)
    for column, cells in filled.items():
        if column in hidden or not _mostly_labels(cells):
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
