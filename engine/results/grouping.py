"""Novels in groups, by one or two fields and by periods of one's own."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from engine.errors import Problem
from engine.library.novel import Novel
from engine.text.language import language

DECADE, AUTHOR, LANGUAGE, YEAR = STANDARD_FIELDS = ("decade", "author", "language", "year")
MOST_FIELDS = 2
PERIODS_EXAMPLE = "-1836, Victorian 1837-1901, 1902-"
_PERIOD = re.compile(r"(?P<name>.*?)[\s:=]*(?<!\d)(?P<years>(\d{1,4})?\s*[-–—]\s*(\d{1,4})?|\d{1,4})")
_EARLIEST, _LATEST = 0, 9999
Key = tuple[str, ...]  # a group's value in each field


class Period(NamedTuple):
    first: int
    last: int
    name: str


def read_periods(text: str) -> tuple[Period, ...]:
    """From a list such as `PERIODS_EXAMPLE`. Both years belong to a period."""
    periods = sorted(_period(part.strip()) for part in re.split(r"[,;\n]", text) if part.strip())
    for one, other in pairwise(periods):
        if other.first <= one.last:
            raise Problem(f"“{one.name}” and “{other.name}” overlap. Give each year to one period.")
    return tuple(periods)


def _period(text: str) -> Period:
    if not (match := _PERIOD.fullmatch(text)) or not re.search(r"\d", match["years"]):
        raise Problem(f"“{text}” is no period. Write periods like this: {PERIODS_EXAMPLE}")
    years = [year.strip() for year in re.split("[-–—]", match["years"])]
    first, last = int(years[0] or _EARLIEST), int(years[-1] or _LATEST)
    if last < first:
        raise Problem(f"“{text}” ends before it starts. Write both years in full, the earlier one first.")
    span = "–".join(years) if all(years) else f"from {first}" if years[0] else f"up to {last}"
    return Period(first, last, match["name"] or span)


@dataclass(frozen=True)
class Grouping:
    """With no field, all novels are one group. The periods, if any, divide the field `year`."""

    fields: tuple[str, ...] = ()
    periods: tuple[Period, ...] = ()

    @classmethod
    def of(cls, fields: Sequence[str], periods: str, known: Sequence[str]) -> "Grouping":
        """From what a person typed."""
        spelt = {name.casefold(): name for name in known}
        for field in fields:
            if field.casefold() not in spelt:
                raise Problem(f"The novels have no field “{field}”. Choose one of: {', '.join(known)}.")
        chosen = tuple(dict.fromkeys(each if each in known else spelt[each.casefold()] for each in fields))
        if len(chosen) > MOST_FIELDS:
            raise Problem("Novels can be grouped by one field or by two. Leave the others out.")
        if periods.strip() and YEAR not in chosen:
            raise Problem(f"Periods divide the field “{YEAR}”. Group by that field too.")
        return cls(chosen, read_periods(periods))

    @property
    def captions(self) -> list[str]:
        return ["period" if field == YEAR and self.periods else field for field in self.fields]

    def split(self, novels: Iterable[Novel]) -> dict[Key, list[Novel]]:
        """Times in their order, other values by size. A novel that lacks a value is in no group."""
        placed = [(novel, [self._value(novel, field) for field in self.fields]) for novel in novels]
        placed = [(novel, values) for novel, values in placed if all(values)]
        ranked = [
            _ranked(field, [(novel, values[place]) for novel, values in placed])
            for place, field in enumerate(self.fields)
        ]
        groups = defaultdict(list)
        for novel, values in placed:
            groups[tuple(ranks[each.casefold()] for ranks, each in zip(ranked, values, strict=True))].append(
                novel
            )
        return {tuple(value for _, value in key): members for key, members in sorted(groups.items())}

    def _value(self, novel: Novel, field: str) -> str:
        if field == LANGUAGE:
            return novel.language and language(novel.language).name
        if field not in (DECADE, YEAR):
            return novel.author if field == AUTHOR else novel.fields.get(field, "").strip()
        if (year := novel.year) is None:
            return ""
        if field == DECADE:
            return f"{year // 10 * 10}s"
        within = (period.name for period in self.periods if period.first <= year <= period.last)
        return next(within, "" if self.periods else str(year))

    def lacking(self) -> str:
        """Why a novel may be in no group."""
        year = "year within the periods" if self.periods else YEAR
        fields = dict.fromkeys(year if field in (DECADE, YEAR) else field for field in self.fields)
        return f"No {' or '.join(fields)} is known"


def _ranked(field: str, placed: list[tuple[Novel, str]]) -> dict[str, tuple[int, str]]:
    """Each value's rank and first spelling, whatever its capitals."""
    members = defaultdict(list)
    for novel, value in placed:
        members[value.casefold()].append((novel.year or 0, value))
    is_time = field in (DECADE, YEAR)
    return {value: (min(each)[0] if is_time else -len(each), each[0][1]) for value, each in members.items()}


def name_of(key: Key) -> str:
    return ", ".join(key) or "All novels"
