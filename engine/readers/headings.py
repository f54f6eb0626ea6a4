"""Understand one line as a heading: `CHAPTER XII. The Mill`, `Zwölftes Kapitel`, `12.` or `Epilogue`."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, lru_cache
from itertools import groupby
from operator import itemgetter

from engine.readers.layout import ORNAMENTS, any_of, layouts, plain_words

_ROMAN = r"(?=[IVXLC])C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,4})"
_ROMAN_VALUES = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}
# What scans make of a Roman number.
_MISREAD = str.maketrans(
    {"l": "I", "1": "I", "T": "I", "Y": "V", "H": "II", "U": "II", "n": "II", "m": "III"}
)
_MISREAD_ROMAN = r"(?-i:[IVXLl1TYHUnm]{1,7})(?=[.,]?[ \t]*(?![^\n]))"
_LONGEST = 250
ROMAN_STYLE = "I"


class Rank(IntEnum):
    """From the outside in. A section has a number but no heading word."""

    VOLUME = 0
    PART = 1
    OPENING = 2
    CLOSING = 3
    CHAPTER = 4
    SECTION = 5


@dataclass(frozen=True)
class Heading:
    rank: Rank
    number: int
    # What follows the number on the same line.
    name: str
    # The heading word or, for a bare number, how it is written: the same for all headings of one series.
    style: str


@lru_cache(2000)
def heading(line: str) -> Heading | None:
    line = line.strip(ORNAMENTS)
    match = _grammar().match(line) if len(line) <= _LONGEST and not line[:1].islower() else None
    if match is None:
        return None
    found = {key: value for key, value in match.groupdict().items() if value}
    rest = line[match.end() :]
    name = rest.lstrip(ORNAMENTS + ".:,)")
    word = found.get("word") or found.get("later_word") or found.get("unnumbered")
    number = found.get("number") or found.get("ordinal") or found.get("bare", "")
    set_off = rest.lstrip()[:1] in ".:—–-"
    if name[:1].islower() or (not set_off and plain_words(name) > (1 if word and number else 0)):
        return None
    # Without a stop, `I AM` and `Conclusion Of The Sale` are no headings.
    if name and not set_off and not (word and number) and not number.isdecimal():
        return None
    if word:
        is_sentence = not number and plain_words(name) > 0 and name.endswith(".")
        return None if is_sentence else Heading(_rank(word.lower()), _value(number), name, word.lower())
    style = f"1{'.' if set_off else ' '}name" if name else "1"
    return Heading(Rank.SECTION, _value(number), name, style if number.isdecimal() else ROMAN_STYLE)


def number_of(word: str) -> int | None:
    """2 for `2`, `ii`, `two` or `zweiter`."""
    is_number = word.isdecimal() or re.fullmatch(f"{_ROMAN}|{_spelt()}", word, re.IGNORECASE)
    return _value(word) if is_number else None


@cache
def possible_headings() -> re.Pattern[str]:
    """Finds the lines worth passing to `heading`, fast enough for a whole novel."""
    margin = f"[{re.escape(ORNAMENTS)}]*+"
    return re.compile(
        rf"\n{margin}(?=[A-Z0-9À-Ý])(?=[^\n]{{1,{_LONGEST}}}+(?![^\n])){_grammar().pattern}[^\n]*"
    )


@cache
def _grammar() -> re.Pattern[str]:
    word = "|".join(any_of(f"headings.{name}") for name in ("volume", "part", "chapter"))
    article = f"(?:{any_of('headings.article')} )?"
    spelt = _spelt()
    return re.compile(
        rf"(?:(?i:(?P<word>{word})[ \xa0]+{article}(?P<number>\d{{1,3}}|{_ROMAN}|{spelt}|{_MISREAD_ROMAN})"
        rf"|{article}(?P<ordinal>(?:\d{{1,3}}|{_ROMAN})\.|{spelt}) +(?P<later_word>{word})"
        rf"|(?P<unnumbered>{any_of('headings.opening')}|{any_of('headings.closing')}))"
        rf"|(?P<bare>\d{{1,3}}|{_ROMAN}))(?<=[\w.])(?![^\W_]|['’])"
    )


@cache
def _spelt() -> str:
    stem = f"(?:{_stems().pattern})"
    return f"{stem}(?:{any_of('headings.number_joint')}?{stem})?{any_of('headings.ordinal_ending')}?"


@cache
def _number_words() -> dict[str, int]:
    tables = [layout.get("numbers", {}) for layout in layouts().values()]
    return {word: int(value) for table in tables for value, names in table.items() for word in names.split()}


@cache
def _stems() -> re.Pattern[str]:
    """Grouped by their first letter, which spares the search most of them."""
    groups = groupby(sorted(_number_words(), key=lambda word: (word[0], -len(word))), itemgetter(0))
    return re.compile(
        "|".join(f"{first}(?:{'|'.join(word[1:] for word in words)})" for first, words in groups)
    )


@cache
def _rank(word: str) -> Rank:
    ranks = (rank for rank in Rank if re.fullmatch(any_of(f"headings.{rank.name.lower()}"), word))
    return next(ranks, Rank.CHAPTER)


def _value(number: str) -> int:
    number = number.rstrip(".")
    if number.isdecimal():
        return int(number)
    roman = (number if number.islower() else number.translate(_MISREAD)).upper()
    if set(roman) <= _ROMAN_VALUES.keys():
        values = [_ROMAN_VALUES[letter] for letter in roman]
        return sum(-value if value < max(values[i:]) else value for i, value in enumerate(values))
    return sum(_number_words()[stem] for stem in _stems().findall(number.lower()))
