"""Compare two word maps. Their spaces share no axes, so what is compared is the company that a word keeps."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.embeddings.model import WordMap
from engine.embeddings.vectors import FEWEST_WORDS, nearest
from engine.errors import Problem

# Ten neighbours change too much from seed to seed to rank words by; fifty are steadier.
NEIGHBOURHOOD = 50
_EXAMPLES = 5


@dataclass(frozen=True)
class Shift:
    """A term of both maps, with the share of its neighbours that they agree on, and some that they do not."""

    terms: tuple[int, int]
    name: str
    overlap: float
    counts: tuple[int, int]
    only: tuple[list[str], list[str]]


@dataclass(frozen=True)
class Comparison:
    shared: int
    compared: int
    neighbourhood: int
    mean_overlap: float
    # The term whose use differs most is first.
    shifts: list[Shift]


def counterpart(term: int, one: WordMap, other: WordMap) -> int | None:
    """The same word or character on the other map."""
    if one is other:
        return term
    if term not in one.characters and one.settings.spelling != other.settings.spelling:
        return other.terms_by_key.get(other.key_of(one.names[term]))
    return other.terms_by_key.get(one.keys[term])


def shared_neighbours(term: int, one: WordMap, other: WordMap, count: int = 10) -> list[int]:
    """Those of a term's nearest words on one map that are also among its nearest on the other."""
    there = counterpart(term, one, other)
    theirs = set() if there is None else {neighbour.term for neighbour in other.neighbours(there, count)}
    return [each.term for each in one.neighbours(term, count) if counterpart(each.term, one, other) in theirs]


def compare(one: WordMap, other: WordMap) -> Comparison:
    """Only terms that are on both maps and rare on neither count, as words and as neighbours."""
    if one.language != other.language:
        raise Problem("These maps are in different languages. Choose two maps in the same language.")
    pairs = {there: term for term in range(len(one)) if (there := counterpart(term, one, other)) is not None}
    left, right = np.array(list(pairs.values()), np.intp), np.array(list(pairs), np.intp)
    frequent = ~one.is_rare[left] & ~other.is_rare[right]
    left, right = left[frequent], right[frequent]
    if len(left) < FEWEST_WORDS:
        raise Problem("These maps share too few frequent words to compare. Train them on more novels.")

    # In a small vocabulary, fifty neighbours would be most of it.
    count = min(NEIGHBOURHOOD, max(len(left) // 10, 1))
    ours, theirs = nearest(one.units[left], count)[0], nearest(other.units[right], count)[0]
    kept_here, kept_there = _among(ours, theirs), _among(theirs, ours)
    overlaps = kept_here.mean(1)
    rarer_counts = np.minimum(one.counts[left], other.counts[right])

    def names(word_map: WordMap, terms: NDArray[np.intp]) -> list[str]:
        return [word_map.names[term] for term in terms[:_EXAMPLES].tolist()]

    shifts = [
        Shift(
            (int(left[row]), int(right[row])),
            one.full_name(int(left[row])),
            float(overlaps[row]),
            (int(one.counts[left[row]]), int(other.counts[right[row]])),
            (
                names(one, left[ours[row][~kept_here[row]]]),
                names(other, right[theirs[row][~kept_there[row]]]),
            ),
        )
        for row in np.lexsort((-rarer_counts, overlaps))
    ]
    return Comparison(len(pairs), len(left), count, float(overlaps.mean()), shifts)


def _among(these: NDArray[np.int32], those: NDArray[np.int32]) -> NDArray[np.bool_]:
    return (these[:, :, None] == those[:, None, :]).any(2)
