"""Cut a text into words, as arrays that every analysis can work on at once."""

import sys
import unicodedata
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

# The strongest thing that stands between a word and the next.
SPACE, PUNCTUATION, STOP, LINE_END = 0, 1, 2, 3
_LETTER, _APOSTROPHE = 4, 5
# `flow` fills the gap in a broken word with these soft hyphens. They are in its span, but not in its form.
JOINER = "\xad"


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


@cache
def _kinds() -> NDArray[np.uint8]:
    kinds = np.full(sys.maxunicode + 1, PUNCTUATION, np.uint8)
    categories = np.array([unicodedata.category(chr(code))[0] for code in range(0x10000)])
    kinds[:0x10000][np.isin(categories, ["L", "M", "N"])] = _LETTER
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
    letters = _classified(text)[1] == _LETTER
    return np.flatnonzero(letters[1:] > letters[:-1])


def word_edges(text: str) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.uint8]]:
    """The `starts`, `ends` and `pauses` of `tokenise(text)`, several times faster."""
    return _edges(_classified(text)[1])


def _edges(kinds: NDArray[np.uint8]) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.uint8]]:
    letters = kinds == _LETTER
    edges = np.flatnonzero(letters[1:] != letters[:-1])
    starts, ends = edges[0::2], edges[1::2]
    pauses = np.zeros(len(starts) + 1, np.uint8)
    marks = np.flatnonzero((kinds != SPACE) & ~letters)
    np.maximum.at(pauses, np.searchsorted(ends, marks), kinds[marks])
    return starts, ends, pauses[1:]


def tokenise(text: str) -> Tokens:
    """Pass `flow(text)`, so that a line end means the end of a paragraph and broken words are whole."""
    codes, kinds = _classified(text)
    starts, ends, pauses = _edges(kinds)
    firsts, ids = _distinct(codes[kinds == _LETTER], ends - starts)
    spans = zip(starts[firsts].tolist(), ends[firsts].tolist(), strict=True)
    forms = [text[start:end] for start, end in spans]
    if JOINER in text:
        numbers: dict[str, int] = {}
        whole = [numbers.setdefault(form.replace(JOINER, "") or form, len(numbers)) for form in forms]
        forms, ids = list(numbers), np.array(whole, np.int32)[ids]
    return Tokens(forms, ids, starts, ends, pauses)


def _distinct(
    letters: NDArray[np.uint32], lengths: NDArray[np.intp]
) -> tuple[NDArray[np.intp], NDArray[np.int32]]:
    """The first word of each form, and each word's form. 64-bit hashes are faster to compare than strings."""
    if not len(lengths):
        return np.zeros(0, np.intp), np.zeros(0, np.int32)
    offsets = np.cumsum(lengths) - lengths
    places = np.arange(len(letters)) - np.repeat(offsets, lengths)
    factors = np.random.PCG64(0).random_raw(lengths.max())
    hashes = np.add.reduceat(factors.take(places) * letters, offsets)
    order = np.argsort(hashes)
    is_new = np.append(True, np.diff(hashes[order]) != 0)
    firsts = np.minimum.reduceat(order, np.flatnonzero(is_new))
    ids = np.empty(len(order), np.int32)
    ids[order] = np.argsort(np.argsort(firsts))[np.cumsum(is_new) - 1]
    return np.sort(firsts), ids
