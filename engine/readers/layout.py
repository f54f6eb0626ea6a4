"""The words by which books mark their parts, from every language's `layout.toml`.

All languages apply to every file, since a German novel often comes with English notes.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from engine.resources import by_language

# What e-texts put around a heading to centre or stress it.
ORNAMENTS = " \t\f\xa0_*=#~+|[]—–-"
_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_SENTENCE_LINE = re.compile(r"^.*[.!?…][^\w\n]{0,5}$", re.MULTILINE)
_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")


def layouts() -> dict[str, dict[str, Any]]:
    return by_language("layout.toml")


def any_of(key: str) -> str:
    """One regular expression for a list such as `back.contents`."""
    table, name = key.split(".")
    patterns = [pattern for layout in layouts().values() for pattern in layout.get(table, {}).get(name, [])]
    return f"(?:{'|'.join(patterns)})"


@cache
def cue(*keys: str, match_case: bool = False) -> re.Pattern[str]:
    return re.compile("|".join(map(any_of, keys)), re.NOFLAG if match_case else re.IGNORECASE)


def is_heading(line: str, *keys: str) -> bool:
    """Whether the line holds one of the cues and nothing else."""
    return len(line) < 150 and bool(cue(*keys).fullmatch(line.strip(ORNAMENTS + ".:!")))


def is_end_mark(line: str) -> bool:
    """`THE END` and its like, but not a sentence that wrapping has left with those words."""
    return not line[:1].islower() and is_heading(line, "back.end_mark")


@cache
def small_words() -> frozenset[str]:
    return frozenset(word for layout in layouts().values() for word in layout.get("small_words", "").split())


def words(text: str) -> list[str]:
    return _WORD.findall(text)


def plain_words(text: str) -> int:
    """How many words are in lower case that a title or an imprint would not leave so."""
    return sum(len(word) > 2 and word.islower() and word not in small_words() for word in words(text))


def has_sentence(text: str) -> bool:
    return any(plain_words(line) for line in _SENTENCE_LINE.findall(text))


def lines(text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    """The lines that are not blank, without their margins."""
    return _LINE.finditer(text, start, end)


def trim(text: str, start: int, end: int) -> tuple[int, int]:
    while start < end and text[start].isspace():
        start += 1
    while start < end and text[end - 1].isspace():
        end -= 1
    return start, end
