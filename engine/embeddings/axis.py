"""An axis of one's own, from some words to others, with the characters ranked along it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.embeddings.model import WordMap
from engine.embeddings.vectors import Vectors, unit_length
from engine.errors import Problem

RANDOM_AXES = 999
_END_WORDS = 12
# A random axis takes its words from the so many that are next in frequency to the given ones.
_LIKE_FREQUENT = 400


@dataclass(frozen=True)
class Position:
    term: int
    name: str
    score: float  # the cosine with the axis: below 0 towards its first end, above 0 towards its second
    # The least and greatest score with one of the given words left out. None if each end has only one.
    reach: tuple[float, float] | None


@dataclass(frozen=True)
class Axis:
    ends: tuple[list[str], list[str]]
    ranking: list[Position]  # from the first end to the second
    # The words that lie furthest towards each end, which show what the axis has come to mean.
    end_words: tuple[list[str], list[str]]
    # The share of random axes along which these characters spread at least as widely.
    p: float | None
    left_out: list[str]  # given words that are not on the map


def axis(
    word_map: WordMap, first: str | Sequence[str], second: str | Sequence[str], terms: list[int] | None = None
) -> Axis:
    """Each end is a word, or several. `terms` are the characters to rank; by default, all."""
    (low, absent), (high, more_absent) = (_pole(word_map, words) for words in (first, second))
    poles = [low, high]
    if set(poles[0]) & set(poles[1]):
        raise Problem("The same word stands at both ends. Give opposites, such as “proud” and “humble”.")
    terms = sorted(word_map.characters) if terms is None else terms
    units = word_map.units

    def direction(low: list[int], high: list[int]) -> Vectors:
        return unit_length((units[high].mean(0) - units[low].mean(0))[None])[0]

    along = units @ direction(*poles)
    lessened = [[[term for term in pole if term != left] for pole in poles] for left in poles[0] + poles[1]]
    others = np.array([units[terms] @ direction(*each) for each in lessened if all(each)])
    ranking = [
        Position(
            term,
            word_map.full_name(term),
            float(along[term]),
            (float(others[:, at].min()), float(others[:, at].max())) if len(others) else None,
        )
        for at, term in enumerate(terms)
    ]
    is_plain = (
        ~word_map.is_character & ~word_map.is_rare & ~np.isin(np.arange(len(units)), poles[0] + poles[1])
    )
    words = [word_map.names[term] for term in np.flatnonzero(is_plain)[np.argsort(along[is_plain])].tolist()]
    some = min(_END_WORDS, len(words) // 2)
    return Axis(
        ([word_map.names[term] for term in poles[0]], [word_map.names[term] for term in poles[1]]),
        sorted(ranking, key=lambda position: position.score),
        (words[:some], words[::-1][:some]),
        _chance(word_map, poles, terms, float(along[terms].std())) if len(terms) > 2 else None,
        absent + more_absent,
    )


def _pole(word_map: WordMap, words: str | Sequence[str]) -> tuple[list[int], list[str]]:
    """The terms, and the words that are not on the map. Those are an error only if there are no others."""
    given = [word.strip() for word in (words.split(",") if isinstance(words, str) else words) if word.strip()]
    if not given:
        raise Problem("Each end of an axis needs a word, such as “proud” and “humble”.")
    names = {
        name
        for term, one in word_map.characters.items()
        for name in (one.name, word_map.full_name(term), *one.aliases)
    }
    absent = [
        word for word in given if word_map.key_of(word) not in word_map.terms_by_key and word not in names
    ]
    present = [word for word in given if word not in absent] or given
    return list(dict.fromkeys(map(word_map.term, present))), absent


def _chance(word_map: WordMap, poles: list[list[int]], terms: list[int], spread: float) -> float | None:
    words, random = np.flatnonzero(~word_map.is_character), np.random.default_rng(0)
    if len(words) < 2:
        return None
    directions = np.zeros((RANDOM_AXES, word_map.units.shape[1]), np.float32)
    for sign, pole in zip((-1, 1), poles, strict=True):
        for term in pole:
            alike = words[np.argsort(abs(words - term))[:_LIKE_FREQUENT]]
            directions += sign * word_map.units[random.choice(alike, RANDOM_AXES)] / len(pole)
    spreads = (word_map.units[terms] @ unit_length(directions).T).std(0)
    return (int((spreads >= spread).sum()) + 1) / (RANDOM_AXES + 1)
