"""Find a phrase in one text or in all."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from engine.text.tokens import SIGNS

if TYPE_CHECKING:
    from engine.library.novels import Novels

_WORD = re.compile(r"[^\W_]+(?:-[^\W_]+)*\*?")
# Accents that stand apart, and the soft hyphens of a word that a line's end has broken.
_WITHIN_WORD = "\u0300-\u036f\xad"
_LETTER = re.compile(rf"[^\W_{SIGNS}]|[{_WITHIN_WORD}]")
_HYPHEN = r"(?:\xad+|[-‐‑¬⸗]\s*)?"
_OLD_UMLAUTS = {"ä": "a\u0364", "ö": "o\u0364", "ü": "u\u0364"}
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
    folded = _fold(unicodedata.normalize("NFC", phrase)).replace("\xad", "")
    for umlaut, old in _OLD_UMLAUTS.items():
        folded = folded.replace(old, umlaut)
    return _WORD.findall(folded)


def _fold(text: str) -> str:
    # The dotted capital I is the one letter whose lower case is longer, which would shift the offsets.
    return text.replace("İ", "i").lower().replace("ſ", "s").replace("ꝛ", "r")


def find(phrase: str, text: str) -> list[tuple[int, int]]:
    """Where the phrase's words stand in a row, whatever their case, old letters, hyphens and punctuation."""
    words = _words(phrase)
    if not words:
        return []
    pattern = r"[\W_]+".join(map(_pattern, words)) + f"(?!{_LETTER.pattern})"
    # A pattern that begins with a plain letter is searched many times faster than one that looks behind.
    spans = (match.span() for match in re.finditer(pattern, _fold(text)))
    return [(start, end) for start, end in spans if not _LETTER.match(text[start - 1 : start])]


def _pattern(word: str) -> str:
    parts = (
        _HYPHEN.join(f"(?:{each}|{_OLD_UMLAUTS[each]})" if each in _OLD_UMLAUTS else each for each in part)
        for part in word.removesuffix("*").split("-")
    )
    return r"[\W_]*".join(parts) + f"(?:{_LETTER.pattern})*" * word.endswith("*")


def _indexed_as(word: str) -> set[str]:
    """The words that the index may hold for it. It parts them at a hyphen and at an old umlaut's small e."""
    whole = word.replace("-", "")
    cuts = range(1, len(whole.removesuffix("*")))
    forms = {whole, word.replace("-", " "), *(f"{whole[:cut]} {whole[cut:]}" for cut in cuts)}
    forms |= {f"{whole[:at]}ꝛ{whole[at + 1 :]}" for at, letter in enumerate(whole) if letter == "r"}
    forms.add(whole.replace("r", "ꝛ"))
    parted = {ord(umlaut): f"{old[0]} " for umlaut, old in _OLD_UMLAUTS.items()}
    return forms | {form.translate(parted).replace(" *", "*") for form in forms}


def in_context(novel: int, text: str, start: int, end: int) -> Hit:
    pieces = text[max(start - _CONTEXT, 0) : start], text[start:end], text[end : end + _CONTEXT]
    return Hit(novel, start, end, *(_GAP.sub(" ", piece) for piece in pieces))


def search(novels: Novels, phrase: str) -> Iterator[list[Hit]]:
    holders = [
        set().union(*(novels.store.texts.containing(form.split()) for form in _indexed_as(word)))
        for word in _words(phrase)
    ]
    candidates = set.intersection(*holders) if holders else set()
    # The index takes a whole run of Chinese signs for one word, so it cannot tell.
    is_unspaced = re.search(f"[{SIGNS}]", phrase)
    for novel in novels.all():
        if is_unspaced or any(volume.id in candidates for volume in novel.volumes):
            text = novels.text(novel.id)
            yield [in_context(novel.id, text, start, end) for start, end in find(phrase, text)]
