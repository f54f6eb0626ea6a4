"""Find a phrase in one text or in all."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from engine.library.novels import Novels

_WORD = re.compile(r"[^\W_]+\*?")
_GAP = re.compile(r"\s{2,}|[^\S ]")
_CONTEXT = 90


class Hit(NamedTuple):
    novel: int
    start: int
    end: int
    before: str
    match: str
    after: str


def _words(phrase: str) -> list[str]:
    return _WORD.findall(_lower(unicodedata.normalize("NFC", phrase)))


def _lower(text: str) -> str:
    # The dotted capital I is the one letter whose lower case is longer, which would shift the offsets.
    return text.replace("İ", "i").lower()


def find(phrase: str, text: str) -> list[tuple[int, int]]:
    """Where the phrase's words stand in a row, whatever their case and the punctuation between them."""
    words = _words(phrase)
    if not words:
        return []
    pattern = r"[\W_]+".join(word.replace("*", r"[^\W_]*") for word in words) + r"(?![^\W_])"
    # A pattern that begins with plain letters is searched many times faster than one that looks behind.
    spans = (match.span() for match in re.finditer(pattern, _lower(text)))
    return [(start, end) for start, end in spans if not text[start - 1 : start].isalnum()]


def in_context(novel: int, text: str, start: int, end: int) -> Hit:
    pieces = text[max(start - _CONTEXT, 0) : start], text[start:end], text[end : end + _CONTEXT]
    return Hit(novel, start, end, *(_GAP.sub(" ", piece) for piece in pieces))


def search(novels: Novels, phrase: str) -> Iterator[list[Hit]]:
    words = _words(phrase)
    candidates = novels.store.texts.containing(words) if words else set()
    for novel in novels.all():
        if any(volume.id in candidates for volume in novel.volumes):
            text = novels.text(novel.id)
            yield [in_context(novel.id, text, start, end) for start, end in find(phrase, text)]
