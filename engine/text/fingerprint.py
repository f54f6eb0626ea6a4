"""Recognise a novel in another edition, from a small sample of its phrases.

A fingerprint is the smallest hashes among those of all the text's runs of five words. Editions share
most of their runs, and so most of these hashes. Fingerprints are stored in projects: a change to the
hashing means that they must all be made again.
"""

import unicodedata
from collections import Counter
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from engine.text.tokens import Tokens, code_points

_RUN = 5
_KEPT = 256
_STORED = np.dtype("<u4")
_ID = np.uint64(0xFFFFFFFF)
# A text with fewer different runs than this is too short to tell.
_FEWEST_RUNS = 100
# The smaller text must be this much of the larger, and have this much of its runs in it.
_SMALLEST_PART = 1 / 8
_SHARED = 0.5

# Editions differ in vowels, `h`, apostrophes and accents (`colour`, `Thür`, `seyn`), and in `c`, `k` and `z`.
_LETTERS = np.arange(0x2020, dtype=np.uint32)
_LETTERS[code_points("aeiouyhæœ'’ ")] = 0
_LETTERS[0x300:0x370] = 0
_LETTERS[code_points("ckz")] = ord("s")


def fingerprint(tokens: Tokens) -> bytes:
    """At most 1 kB; empty for a text too short to recognise."""
    if len(tokens) < _FEWEST_RUNS:
        return b""
    words = _form_hashes(tokens.forms)[tokens.ids]
    runs = np.zeros(len(words) - _RUN + 1, np.uint32)
    for place in range(_RUN):
        runs = runs * np.uint32(0x01000193) + words[place : place + len(runs)]
    runs = np.sort(_scramble(runs))
    distinct = runs[1:][runs[1:] != runs[:-1]]
    return distinct[:_KEPT].astype(_STORED).tobytes() if len(distinct) >= _FEWEST_RUNS else b""


class Works:
    """Fingerprints by their texts' ids. Adding and asking take about as long among many as among few."""

    def __init__(self, fingerprints: Mapping[int, bytes]) -> None:
        self._fingerprints: dict[int, bytes] = {}
        # Sorted runs of hashes with an id in their lower half, each at most half as long as the one before.
        self._runs: list[NDArray[np.uint64]] = []
        self.add(fingerprints)

    def add(self, fingerprints: Mapping[int, bytes]) -> None:
        self._fingerprints |= fingerprints
        hashes = np.frombuffer(b"".join(fingerprints.values()), _STORED).astype(np.uint64)
        counts = [len(each) // _STORED.itemsize for each in fingerprints.values()]
        run = hashes << np.uint64(32) | np.repeat(np.array(list(fingerprints), np.uint64), counts)
        while self._runs and len(self._runs[-1]) <= 2 * len(run):
            run = np.concatenate([self._runs.pop(), run])
        self._runs.append(np.sort(run))

    def like(self, given: bytes) -> list[int]:
        """The ids of the texts that are this one in another edition, or of which one is a large part."""
        own, hits = np.frombuffer(given, _STORED), Counter[int]()
        lowest = own.astype(np.uint64) << np.uint64(32)
        for run in self._runs:
            firsts, lasts = np.searchsorted(run, lowest), np.searchsorted(run, lowest | _ID, "right")
            for at in np.flatnonzero(firsts < lasts):
                hits.update((run[firsts[at] : lasts[at]] & _ID).tolist())
        likely = sorted(text for text in hits if hits[text] >= _FEWEST_RUNS * _SHARED * _SMALLEST_PART)
        return [text for text in likely if _overlap(own, np.frombuffer(self._fingerprints[text], _STORED))]


def _overlap(one: NDArray[np.uint32], other: NDArray[np.uint32]) -> bool:
    # Below the lower of the two last hashes, both fingerprints are complete.
    limit = min(one[-1], other[-1])
    smaller, larger = sorted((one[one <= limit], other[other <= limit]), key=len)
    shared = len(np.intersect1d(smaller, larger, assume_unique=True))
    return len(smaller) >= _SMALLEST_PART * len(larger) and shared >= _SHARED * len(smaller)


def _form_hashes(forms: list[str]) -> NDArray[np.uint32]:
    """A sum over each form's consonants, in which a doubled one counts once."""
    codes = code_points(unicodedata.normalize("NFKD", "\n" + "\n".join(forms)).casefold())
    letters = np.where(codes < len(_LETTERS), _LETTERS.take(codes, mode="clip"), codes)
    letters[1:][letters[1:] == letters[:-1]] = 0
    return np.add.reduceat(_scramble(letters), np.flatnonzero(codes == ord("\n")), dtype=np.uint32)


def _scramble(values: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """MurmurHash3's finaliser, which keeps 0 as 0."""
    values = (values ^ (values >> 16)) * np.uint32(0x85EBCA6B)
    values = (values ^ (values >> 13)) * np.uint32(0xC2B2AE35)
    values ^= values >> 16
    return values
