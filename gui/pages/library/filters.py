"""The Library's filter: words, `field:value`, and ranges such as `1860-1880` or `words:-50000`."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from engine.codebook.questions import UNSURE, Question
from engine.errors import Problem
from gui.pages.library.columns import Field
from gui.pages.library.rows import NOT_SETTLED, Row

Test = Callable[[Row], object]
NOTHING = "none"  # the value that finds empty cells

_QUOTED = r'["“„](?:[^"“”]|"")*["”“]?'
_TERM = re.compile(rf"(?:({_QUOTED}|[^\s:]+):(?=\S))?({_QUOTED}|\S+)")
_RANGE = re.compile(r"(\d[\d,]*)?[-–](\d[\d,]*)?")
_YEARS = re.compile(r"(?=.*\d)(\d{4})?[-–](\d{4})?")
_BY_WORDS = ("title", "author", "file")  # nobody types these in full
# Scripts that do not part their words are searched anywhere.
_WORD_START = r"(?<![a-z\u00df-\u04ff])"


def kinds_of_novels(questions: Sequence[Question]) -> dict[str, Test]:
    return {
        "All novels": lambda row: True,
        "Not labelled yet": lambda row: not row.novel.exclusion and not all(map(row.label, questions)),
        "Unsure": lambda row: UNSURE in map(row.label, questions),
        "With a note": lambda row: row.notes,
        "Not settled": lambda row: any(
            row.gold(one) == NOT_SETTLED or (row.label(one) and not row.gold(one)) for one in questions
        ),
        "Without an author": lambda row: not row.novel.author,
        "In several editions": lambda row: row.editions > 1,
        "Start or end in doubt": lambda row: row.doubts,
        "Poor scans": lambda row: row.is_poor_scan,
        "Excluded": lambda row: row.novel.exclusion,
    }


def term(field: Field, value: str) -> str:
    """What to type in order to find that value."""

    def quoted(text: str) -> str:
        return text if re.fullmatch(r"[\w-]+", text) else '"{}"'.format(text.replace('"', '""'))

    return f"{quoted(field.name)}:{quoted(value or NOTHING)}"


def parse(text: str, fields: Sequence[Field]) -> Test:
    """All terms must hold, but of several values of one field any will do."""
    by_name = {name.casefold(): one for one in fields if one.name for name in (one.title, one.name)}
    groups: dict[object, list[Test]] = defaultdict(list)
    for name, value in (map(_unquoted, found) for found in _TERM.findall(text.casefold())):
        if not name and _YEARS.fullmatch(value):
            name = "year"
        if not name:
            words = _words(value)
            groups[len(groups)].append(lambda row, words=words: words.search(row.searchable))  # type: ignore[misc]
        elif name in by_name:
            groups[by_name[name].name].append(_has(by_name[name], value))
        else:
            names = ", ".join(one.name for one in fields if one.name)
            raise Problem(f"There is no field “{name}”. Choose one of: {names}")
    return lambda row: all(any(test(row) for test in tests) for tests in groups.values())


def _unquoted(text: str) -> str:
    if re.fullmatch(_QUOTED, text):
        return re.sub('["”“]$', "", text[1:]).replace('""', '"')
    return text


def _words(value: str) -> re.Pattern[str]:
    """From the start of a word, unless it begins with `*`."""
    return re.compile(_WORD_START * (not value.startswith("*")) + re.escape(value.strip("*")))


def _has(field: Field, value: str) -> Test:
    span, words = _RANGE.fullmatch(value), _words(value)
    low, high = (_number(end or "") for end in span.groups()) if span else (None, None)

    def test(row: Row) -> object:
        cell = field.shown(row).casefold()
        if cell == value or (not cell and value == NOTHING):
            return True
        if span and (number := _number(cell)) is not None:
            return (low is None or low <= number) and (high is None or number <= high)
        return (field.name in _BY_WORDS or "*" in value) and words.search(cell)

    return test


def _number(text: str) -> float | None:
    return float(text.replace(",", "")) if re.fullmatch(r"\d[\d,]*(\.\d+)?", text) else None
