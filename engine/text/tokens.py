"""Cut a text into words, as arrays that every analysis can work on at once."""

import sys
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

# The strongest thing that stands between a word and the next.
SPACE, PUNCTUATION, STOP, LINE_END = 0, 1, 2, 3
_APOSTROPHE, _LETTER, _SIGN = 4, 5, 6
# Chinese and Japanese put no spaces between words, so each of their signs counts as one.
UNSPACED = range(0x3040, 0xA000)
SIGNS = f"{chr(UNSPACED[0])}-{chr(UNSPACED[-1])}"  # for a pattern's brackets
# `flow` fills the gap in a broken word with these soft hyphens. They are in its span, but not in its form.
JOINER = "\xad"
_FIRST_LETTERS = np.array([(1 << 16 * count) - 1 for count in range(5)], np.uint64)  # masks
_ODD = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Tokens:
    """Word i is `forms[ids[i]]`, found at `starts[i]:ends[i]` and followed by `pauses[i]`.

    An apostrophe between letters belongs to the word (`don't`, `Orla's`); a hyphen separates words.
    Work that depends on spelling alone is done once per form and spread with `values[tokens.ids]`.
    """

    forms: list[str]
    ids: NDArray[np.int32]
    starts: NDArray[np.intp]
    ends: NDArray[np.intp]
    pauses: NDArray[np.uint8]

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, chosen: NDArray[np.bool_] | slice) -> "Tokens":
        """Some of the words, with their offsets and form ids unchanged."""
        return Tokens(
            self.forms, self.ids[chosen], self.starts[chosen], self.ends[chosen], self.pauses[chosen]
        )

    def passing(self, test: Callable[[str], bool], words: NDArray[np.intp]) -> NDArray[np.bool_]:
        """For each of these words, whether its form passes the test."""
        ids, form_of = np.unique(self.ids[words], return_inverse=True)
        return np.array([test(self.forms[each]) for each in ids.tolist()], bool)[form_of]

    def within(self, ranges: list[tuple[int, int]]) -> "Tokens":
        """The words inside the ranges, such as a novel's story."""
        chosen = np.zeros(len(self), bool)
        for start, end in ranges:
            chosen[np.searchsorted(self.starts, start) : np.searchsorted(self.ends, end, "right")] = True
        return self.take(chosen)


def lower_case(form: str) -> str:
    """With one kind of apostrophe, as word lists have it."""
    return form.lower().replace("’", "'")


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def is_one_of(codes: NDArray[np.uint32], characters: str) -> NDArray[np.bool_]:
    # For a few characters, NumPy's own choice of method takes many times as long.
    return np.isin(codes, code_points(characters), kind="sort")


@cache
def _kinds() -> NDArray[np.uint8]:
    kinds = np.full(sys.maxunicode + 1, PUNCTUATION, np.uint8)
    categories = np.array([unicodedata.category(chr(code))[0] for code in range(0x10000)])
    kinds[:0x10000][np.isin(categories, ["L", "M", "N"])] = _LETTER
    kinds[UNSPACED] = np.where(kinds[UNSPACED] == _LETTER, _SIGN, PUNCTUATION)
    kinds[:0x10000][categories == "Z"] = SPACE
    for characters, kind in [
        ("\t-\u2010\u2011_*", SPACE),
        (".!?…。！？", STOP),
        ("\n", LINE_END),
        ("'’", _APOSTROPHE),
        (JOINER, _LETTER),
    ]:
        kinds[code_points(characters)] = kind
    return kinds


def _classified(text: str) -> tuple[NDArray[np.uint32], NDArray[np.uint8]]:
    """The code points, with a space at either end, and the kind of each."""
    codes = code_points(f" {text} ")
    kinds = _kinds().take(codes)
    apostrophes = np.flatnonzero(kinds == _APOSTROPHE)
    inside = (kinds[apostrophes - 1] == _LETTER) & (kinds[apostrophes + 1] == _LETTER)
    kinds[apostrophes] = np.where(inside, _LETTER, PUNCTUATION)
    return codes, kinds


def word_starts(text: str) -> NDArray[np.intp]:
    """The same as `tokenise(text).starts`, several times faster."""
    return _spans(_classified(text)[1])[0]


def word_edges(text: str) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.uint8]]:
    """The `starts`, `ends` and `pauses` of `tokenise(text)`, several times faster."""
    return _edges(_classified(text)[1])


def _spans(kinds: NDArray[np.uint8]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    letters = kinds == _LETTER
    edges = np.flatnonzero(letters[1:] != letters[:-1])
    starts, ends = edges[0::2], edges[1::2]
    if kinds.max() < _SIGN:
        return starts, ends
    signs = np.flatnonzero(kinds == _SIGN)
    return np.sort(np.r_[starts, signs - 1]), np.sort(np.r_[ends, signs])


def _edges(kinds: NDArray[np.uint8]) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.uint8]]:
    starts, ends = _spans(kinds)
    pauses = np.zeros(len(starts) + 1, np.uint8)
    marks = np.flatnonzero((kinds != SPACE) & (kinds < _LETTER))
    np.maximum.at(pauses, np.searchsorted(ends, marks), kinds[marks])
    return starts, ends, pauses[1:]


def tokenise(text: str) -> Tokens:
    """Pass `flow(text)`, so that a line end means the end of a paragraph and broken words are whole."""
    codes, kinds = _classified(text)
    starts, ends, pauses = _edges(kinds)
    firsts, ids = _distinct(_hashes(codes[1:], starts, ends))
    spans = zip(starts[firsts].tolist(), ends[firsts].tolist(), strict=True)
    forms = [text[start:end] for start, end in spans]
    if JOINER in text:
        numbers: dict[str, int] = {}
        whole = [numbers.setdefault(form.replace(JOINER, "") or form, len(numbers)) for form in forms]
        forms, ids = list(numbers), np.array(whole, np.int32)[ids]
    return Tokens(forms, ids, starts, ends, pauses)


def _hashes(
    codes: NDArray[np.uint32], starts: NDArray[np.intp], ends: NDArray[np.intp]
) -> NDArray[np.uint64]:
    """One for each word: numbers are faster to compare than strings. Four letters are read at a time."""
    letters = np.zeros(len(codes) + 4, "<u2")
    letters[:-4] = codes
    fours = np.ndarray(len(codes), "<u8", letters, strides=2)
    hashes, words, left = np.zeros(len(starts), np.uint64), np.arange(len(starts)), ends - starts
    while len(words):
        mixed = (hashes[words] ^ fours[starts] & _FIRST_LETTERS.take(left, mode="clip")) * _ODD
        mixed = (mixed ^ mixed >> 32) * _ODD
        hashes[words] = mixed ^ mixed >> 29
        longer = np.flatnonzero(left > 4)
        words, starts, left = words[longer], starts[longer] + 4, left[longer] - 4
    return hashes


def _distinct(hashes: NDArray[np.uint64]) -> tuple[NDArray[np.intp], NDArray[np.int32]]:
    """The first word of each form, and each word's form."""
    words, bits = np.arange(len(hashes)), len(hashes).bit_length()
    # Faster than sorting all: a table finds the first word of most forms, and only the rest are sorted.
    slots, table = (hashes >> (64 - bits)).view(np.int64), np.full(1 << bits, len(hashes))
    np.minimum.at(table, slots, words)
    firsts = table[slots]
    rest = np.flatnonzero(hashes[firsts] != hashes)
    _, first, form = np.unique(hashes[rest], return_index=True, return_inverse=True)
    firsts[rest] = rest[first][form]
    is_first = firsts == words
    return np.flatnonzero(is_first), np.cumsum(is_first, dtype=np.int32)[firsts] - 1
