"""Recognise the spellings of one author's name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from engine.text.table_words import plain, words

_BRACKETS = re.compile(r"\(([^()]*)\)?|\[[^\[\]]*\]?")
_DATES = re.compile(r"(?:\b(?:b|d|c|ca|fl|geb|gest)\.\s*|[*†]\s*|[-–—]\s*)?\d{4}\??(?:\s*[-–—]\s*\d*\??)?")
_LIFE = re.compile(r"(\d{4})\??\s*[-–—]\s*(?:\d{4})?")
_INITIAL = re.compile(r"[^\W\d]\.")
_WORD = re.compile(r"[^\s.,_]+\.?(?:-[^\s.,_]+\.?)*")
# Catalogues disagree by a year or two on when an author was born.
_SAME_BIRTH = 3
_LONGEST_NAME = 500


@dataclass(frozen=True)
class _Name:
    """`given` and `surname` are keys; the surname is the last word, wherever the comma stood."""

    given: tuple[str, ...]
    surname: str
    written: tuple[str, ...]
    # How many of the written words are the surname, or 0 where no comma tells.
    surname_words: int = 0
    generation: str = ""
    life: str = ""

    def fits(self, fuller: "_Name") -> bool:
        same_name = self.surname == fuller.surname and _abbreviates(self.given, fuller.given)
        return same_name and not _are_namesakes(self, fuller)


def group_spellings(names: Iterable[str]) -> dict[str, str]:
    """Each spelling with the name under which its author is shown, or "" if it names nobody.

    Namesakes whose dates differ stay apart, and keep their dates so that they can be told apart.
    """
    parsed = {spelling: _parse(spelling) for spelling in names}
    families: defaultdict[str, set[_Name]] = defaultdict(set)
    for name in filter(None, parsed.values()):
        families[name.surname].add(name)
    shown: dict[_Name | None, str] = {None: ""}
    for family in families.values():
        shown.update(_shown(frozenset(family)))
    return {spelling: shown[name] for spelling, name in parsed.items()}


@lru_cache(maxsize=20_000)
def _shown(family: frozenset[_Name]) -> list[tuple[_Name, str]]:
    authors = _authors(family)
    displays, shown = [_display(author) for author in authors], []
    for author, display in zip(authors, displays, strict=True):
        life = next((name.life for name in author if name.life), "")
        namesake = life and displays.count(display) > 1
        shown += [(name, f"{display} ({life})" if namesake else display) for name in author]
    return shown


def is_nobody(spelling: str) -> bool:
    return _parse(spelling) is None


def could_be_same(one: str, other: str) -> bool:
    """Whether one spelling fits the other, as `Brontë` fits each of the sisters."""
    first, second = _parse(one), _parse(other)
    return bool(first and second and (first.fits(second) or second.fits(first)))


def _authors(family: frozenset[_Name]) -> list[list[_Name]]:
    """The names of one surname, grouped. Each group starts with its fullest."""
    authors: list[list[_Name]] = []
    # What fits several authors is none of them, but is still itself in another spelling.
    undecided: defaultdict[tuple[object, ...], list[_Name]] = defaultdict(list)
    for name in sorted(family, key=_fullness, reverse=True):
        fitting = [
            author
            for author in authors
            if name.fits(author[0]) and not any(_are_namesakes(name, other) for other in author)
        ]
        if len(fitting) > 1:
            undecided[name.given, name.life[:4], name.generation[:1]].append(name)
        elif fitting:
            fitting[0].append(name)
        else:
            authors.append([name])
    return [*authors, *undecided.values()]


def _are_namesakes(one: _Name, other: _Name) -> bool:
    if one.life and other.life and abs(int(one.life[:4]) - int(other.life[:4])) > _SAME_BIRTH:
        return True
    return bool(one.generation and other.generation and one.generation[0] != other.generation[0])


def _fullness(name: _Name) -> tuple[object, ...]:
    return (
        len(name.given),
        len("".join(name.given).replace(".", "")),
        name.life,
        name.generation,
        name.written,
        name.surname_words,
    )


def _abbreviates(short: tuple[str, ...], full: tuple[str, ...]) -> bool:
    """`G. K.` and `Gilbert` abbreviate `Gilbert Keith`, and so does `Keith`, but not `K.`."""
    if short and full and len(short[0]) == 1 and not full[0].startswith(short[0]):
        return False
    # `Eliza Lynn` is `Elizabeth Lynn`, but `Paul` alone is not `Pauline`.
    supported = any(len(word) > 2 and word in full for word in short)
    rest = iter(full)
    return all(
        any(
            word == other.rstrip(".")
            or (other.startswith(word.rstrip(".")) and (supported or _is_short(word)))
            for other in rest
        )
        for word in short
    )


def _is_short(word: str) -> bool:
    return len(word) == 1 or word.endswith(".")


def _display(author: list[_Name]) -> str:
    def quality(name: _Name) -> tuple[object, ...]:
        text = "".join(name.written)
        accents = sum(not letter.isascii() for letter in text)
        clean = not _is_wifes_title(name.written[0]), -sum(key.endswith(".") for key in name.given)
        return (
            _fullness(name)[:2],
            clean,
            accents,
            not text.islower(),
            name.surname_words > 0,
            len(text),
            text,
        )

    best = max(author, key=quality)
    split = best.surname_words or min(
        (name.surname_words for name in author if name.surname_words), default=0
    )
    parts = [best.written[-split:], best.written[:-split]] if split else [best.written]
    generation = max(name.generation for name in author)
    return ", ".join(filter(None, [*map(" ".join, parts), generation]))


@lru_cache(20_000)
def _parse(spelling: str) -> _Name | None:
    text = unicodedata.normalize("NFC", spelling[:_LONGEST_NAME])
    life = found[0] if (found := _LIFE.search(text)) else ""
    # A catalogue brackets a whole name that is not on the title page.
    bare = _DATES.sub("", _BRACKETS.sub(" ", text).lstrip(" .,") or text.strip("[]() ."))
    key = plain(bare).removeprefix("by ")
    if not key or key in words("names", "nobody"):
        return None
    if (
        ";" in bare.strip("; ")
        or "&" in bare
        or not words("names", "between_authors").isdisjoint(key.split())
    ):
        return _Name((), key, tuple(bare.strip(" ,;").split()))

    parts = [_words(part) for part in bare.replace(";", "").split(",")]
    parts = [part for part in parts if part]
    if not parts:
        return None
    if len(parts[0]) > 2 and plain(parts[0][0]) in words("names", "before_author"):
        del parts[0][0]
    generation = ""
    if sum(map(len, parts)) > 1 and plain(parts[-1][-1]) in words("names", "generations"):
        generation = parts[-1].pop()
    # What follows a second comma is a rank or an office.
    surname, given = [*parts, []][:2]
    known = bool(_untitled(given))
    if (
        not known
        and len(surname) > 1
        and not _INITIAL.fullmatch(surname[0])
        and all(map(_INITIAL.fullmatch, surname[1:]))
    ):
        given, surname, known = surname[1:], surname[:1], True
    elif not known:
        given, surname = surname[:-1], surname[-1:]
    given = _untitled(given)
    for fuller in _BRACKETS.findall(text):
        # Library catalogues write `Wells, H. G. (Herbert George)`.
        if given and not _DATES.search(fuller) and _abbreviates(_keys(given), _keys(_words(fuller))):
            given = _words(fuller)
    surname[-1] = surname[-1] if _INITIAL.fullmatch(surname[-1]) else surname[-1].rstrip(".")
    *first, last = _keys(given) + _keys(surname) or (key,)
    life = re.sub(r"\??\s*[-–—]\s*", "-", life)
    return _Name(tuple(first), last, (*given, *surname), len(surname) if known else 0, generation, life)


def _words(part: str) -> list[str]:
    """Shouted words are calmed, and a closing full stop is dropped unless it shortens a name."""
    found = []
    for word in _WORD.findall(part):
        if (
            word.isupper()
            and len(word) in (2, 3)
            and not re.search(r"[AEIOUY.]|[^A-Z]", word)
            and not (_is_title(word) or _is_wifes_title(word))
        ):
            found += [f"{letter}." for letter in word]
        elif plain(word):
            word = word.title() if word.isupper() else word
            found.append(word.removesuffix(".") if len(word) > 4 and "-" not in word else word)
    return found


def _is_title(word: str) -> bool:
    return plain(word) in words("names", "titles")


def _is_wifes_title(word: str) -> bool:
    """It is shown, since `Mrs. Humphry Ward` without it would be her husband."""
    return plain(word) in words("names", "wifes_titles")


def _untitled(given: list[str]) -> list[str]:
    return [word for word in given if not _is_title(word)]


def _keys(written: list[str]) -> tuple[str, ...]:
    return tuple(key for word in written for key in _word_keys(word))


@lru_cache(20_000)
def _word_keys(word: str) -> tuple[str, ...]:
    """Particles are left out, and a shortened name such as `Geo.` keeps its full stop."""
    if word == "v." or _is_wifes_title(word):
        return ()
    keys = [key for key in plain(re.sub("['’]", "", word)).split() if key not in words("names", "particles")]
    if keys and word.endswith(".") and len(keys[-1]) > 1:
        keys[-1] += "."
    return tuple(keys)
