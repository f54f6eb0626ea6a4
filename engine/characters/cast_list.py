"""Take a novel's characters and their aliases from a table."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.characters.model import (
    ENTRY_KINDS,
    GENDERS,
    IN_BULK,
    LONGEST_NAME,
    Character,
    NovelCast,
    Span,
    alias_key,
    as_rows,
    inside,
    tidy,
)
from engine.characters.occurrences import Phrases, markable
from engine.characters.roster import ANYBODY, write_aliases
from engine.characters.words import in_any_language, is_pronoun
from engine.errors import Problem
from engine.library.novel import Novel
from engine.readers.tables import Table, TableRow, read_table
from engine.text.table_words import plain, spellings, words
from engine.wording import counted

if TYPE_CHECKING:
    from engine.project import Project

MOST_CHARACTERS = 2000


@dataclass
class Listed:
    name: str
    aliases: list[str] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)  # as `describe` takes them


@dataclass(frozen=True)
class CastList:
    path: Path
    characters: list[Listed]
    problems: list[str]

    def forms(self) -> dict[str, list[str]]:
        """Each character's name and aliases, less those that the list gives to several."""
        own = {
            one.name: {alias_key(form): form for form in (*one.aliases, one.name)} for one in self.characters
        }
        uses = Counter(key for forms in own.values() for key in forms)
        return {name: [form for key, form in forms.items() if uses[key] == 1] for name, forms in own.items()}


def read_cast_list(path: str | Path, novel: Novel, fields: Iterable[str] = ()) -> CastList:
    """A character may take one row or several. Of a table for many novels, this novel's rows count.

    Columns that are headed like one of `fields` are read as fields of the project's own.
    """
    path, names = Path(path), in_any_language("columns", "name")
    table = read_table(path, names)
    name_column = table.find(names) or ""
    alias_headers = set(map(plain, in_any_language("columns", "aliases")))
    alias_columns = [
        column for column in table.columns if plain(column).rstrip(" 0123456789") in alias_headers
    ]
    own_headers = set(map(plain, [*fields, *in_any_language("columns", "own")]))
    own_columns = [column for column in table.columns if plain(column) in own_headers]
    found: dict[str, Listed] = {}
    problems = []
    for row in _rows_of(table, novel, path):
        name = tidy(row.cells[name_column])
        cells = [*(row.cells[column] for column in alias_columns), *(row.extra if alias_columns else [])]
        if not _is_name(name):
            problems.append(f"Row {row.number} has no name, or too long a one, and is left out.")
            continue
        listed = found.setdefault(alias_key(name), Listed(name))
        # A comma separates aliases only where nothing else does: `Smith, Jr.; Jack`.
        aliases = [
            tidy(alias)
            for cell in cells
            for alias in re.split("[;|\n]" if re.search("[;|\n]", cell) else ",", cell)
        ]
        listed.aliases += [
            alias for alias in dict.fromkeys(aliases) if _is_name(alias) and alias not in listed.aliases
        ]
        listed.details |= _details(table, row, problems)
        if filled := {column: row.cells[column] for column in own_columns if _is_name(row.cells[column])}:
            listed.details["fields"] = listed.details.get("fields", {}) | filled
    if not 0 < len(found) <= MOST_CHARACTERS:
        raise Problem(
            f"{path.name} lists {counted(len(found), 'character')}. Give from 1 to {MOST_CHARACTERS:,}."
        )
    return CastList(path, list(found.values()), problems)


def _is_name(cell: str) -> bool:
    """People fill empty cells with a dash or n/a."""
    return len(cell) <= LONGEST_NAME and cell.casefold() != "n/a" and any(map(str.isalnum, cell))


def _rows_of(table: Table, novel: Novel, path: Path) -> list[TableRow]:
    known = {"file": {plain(volume.file) for volume in novel.volumes}, "title": {plain(novel.title)}}
    for meaning, own in known.items():
        column = table.find(spellings("columns")[meaning])
        if column and (rows := [row for row in table.rows if plain(row.cells[column]) in own]):
            return rows
    # A column headed `title` may well hold Mr. and Mrs.
    column = table.find(
        name for meaning in known for name in spellings("columns")[meaning] if name != "title"
    )
    if column and len({row.cells[column] for row in table.rows} - {""}) > 1:
        raise Problem(
            f"{path.name} lists several novels, but not “{novel.title}”. Check its “{column}” column."
        )
    return table.rows


def _details(table: Table, row: TableRow, problems: list[str]) -> dict[str, Any]:
    headers = {
        detail: in_any_language("columns", detail)
        for detail in ("gender", "protagonist", "narrator", "figure", "kind")
    }
    headers["note"] = list(spellings("columns")["note"])
    details: dict[str, Any] = {}
    for detail, names in headers.items():
        if not (cell := row.cells.get(table.find(names) or "", "").strip()):
            continue
        meanings: dict[str, Any] = {plain(cell): cell}
        if detail == "gender":
            meanings = {
                plain(word): gender for gender in GENDERS for word in in_any_language("genders", gender)
            }
        elif detail == "kind":
            meanings = {plain(word): kind for kind in ENTRY_KINDS for word in in_any_language("kinds", kind)}
        elif detail in ("protagonist", "narrator"):
            meanings = dict.fromkeys({"1", *words("marks", "set")}, True)
            meanings |= dict.fromkeys({"0", *words("marks", "unset")}, False)
        if plain(cell) in meanings:
            details[detail] = meanings[plain(cell)]
        else:
            problems.append(f"Row {row.number}: “{cell}” was not understood under {detail}, and is left out.")
    return details


def matches(cast: NovelCast, cast_list: CastList) -> dict[str, list[Character]]:
    """For each listed name, who it is: those named as it is listed, and proposals mostly called so."""
    listed = {alias_key(one.name): one.name for one in cast_list.characters}
    owner = {alias_key(form): name for name, forms in cast_list.forms().items() for form in forms}
    found: dict[str, list[Character]] = {name: [] for name in listed.values()}
    for character in cast.characters:
        uses: Counter[str] = Counter()
        for alias, count in character.aliases.items():
            uses[owner.get(alias_key(alias), "")] += count
        commonest = next((name for name, count in uses.items() if 2 * count > character.count), "")
        if name := listed.get(alias_key(character.name)):
            found[name].insert(0, character)
        elif name := owner.get(alias_key(character.name), commonest if character.is_proposed else ""):
            found[name].append(character)
    return found


def import_cast_list(project: Project, novel: int, cast_list: CastList, mark: bool = False) -> None:
    """Proposals under the listed aliases move to their characters, and stay proposals.

    With `mark`, every occurrence of a listed name or alias on which nobody has decided is confirmed.
    """
    cast, edits = project.cast.of(novel), project.cast.characters
    matched, forms = matches(cast, cast_list), cast_list.forms()
    found = _unmarked(cast, forms) if mark else {}
    with project.edit(f"Import {counted(len(forms), 'character')} from {cast_list.path.name}"):
        project.store.state.add_origin(cast_list.path)
        keys = edits.enlist(novel, {name: [one.key for one in known] for name, known in matched.items()})
        rules = [(form, ANYBODY, keys[name]) for name, own in forms.items() for form in own]
        write_aliases(project, cast.novel, rules)
        spans = as_rows(found)
        project.cast.mentions.write(cast, spans, [keys[name] for name in found.values()], IN_BULK)
        edits.describe_all(novel, {keys[one.name]: one.details for one in cast_list.characters})


def _unmarked(cast: NovelCast, forms: dict[str, list[str]]) -> dict[Span, str]:
    """The places of the listed forms on which nobody has decided, each with its character's name."""
    language = cast.novel.language
    names = {form: name for name, own in forms.items() for form in own if not is_pronoun(form, language)}
    found = dict(Phrases(cast.text, language).longest_first(names))
    spans = as_rows(found)
    spans = spans[inside(spans[:, 0], [(part.start, part.end) for part in cast.sections])]
    return {span: names[found[span]] for span in markable(cast, spans, "", False, False).spans}
