"""Why a model says what it says. It is linear, so each word of a novel adds something to the odds."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.learning.learner import Blend
from engine.learning.lens import Lens
from engine.learning.profiles import Bag, weighted_words
from engine.statistics import Floats
from engine.text.language import Language, language
from engine.text.tokens import SPACE, STOP, Tokens

PASSAGES, WORDS = 3, 8  # each way
_SHORTEST_PASSAGE, _LONG_PASSAGE, _LONGEST_PASSAGE = 10, 45, 80  # in words
_FAINTEST = 0.005


@dataclass(frozen=True)
class Push:
    """A part of the text, and what it added to the log-odds of the first side against the second."""

    text: str
    start: int
    end: int
    log_odds: float
    meaning: str = ""  # what a word counts as, where it does not show that by itself


@dataclass(frozen=True)
class Explanation:
    sides: tuple[str, str]  # the names of two answers
    probability: float  # of the first
    # Strongest first.
    passages: list[Push]
    words: list[Push]


def word_pushes(
    model: Blend, lens: Lens, contrast: Floats, flowed: str, story: Tokens
) -> tuple[list[Push], list[Push]]:
    """The passages and words that push most. `contrast` weighs the answers: above 0 for the first side.

    A word counts as far as the novel has more of it than the project's others.
    """
    rows, weights, first = weighted_words(flowed, story, lens.vectors)[lens.about]
    words, bag = story.take(slice(first, first + len(rows))), Bag.of(rows, weights)
    by_row = np.zeros(len(lens.vectors) + 1)  # the last is for unknown words
    by_row[bag.rows] = (
        np.maximum(bag.values - lens.usual[bag.rows], 0) * (model.word_weights() @ contrast)[bag.rows]
    )
    totals = np.bincount(rows + 1, weights, len(by_row))
    pushes = by_row[rows] * weights / totals[rows + 1]
    found = []
    for row in np.r_[np.argsort(by_row)[:WORDS], np.argsort(-by_row)[:WORDS]].tolist():
        if by_row[row]:
            place = np.where(rows == row, weights, 0).argmax()
            start, end = int(words.starts[place]), int(words.ends[place])
            found.append(Push(flowed[start:end], start, end, float(by_row[row])))
    return strongest(passages(flowed, words, pushes, language(lens.vectors.code)), PASSAGES), strongest(
        found, WORDS
    )


def strongest(pushes: list[Push], count: int) -> list[Push]:
    """So many each way."""
    ordered = sorted(pushes, key=lambda push: -abs(push.log_odds))
    towards = [push for push in ordered if push.log_odds > _FAINTEST][:count]
    against = [push for push in ordered if push.log_odds < -_FAINTEST][:count]
    return sorted(towards + against, key=lambda push: -abs(push.log_odds))


def passages(text: str, words: Tokens, pushes: Floats, language: Language) -> list[Push]:
    found = []
    for first, last in _cut(language.pauses(words)):
        start, end = int(words.starts[first]), int(words.ends[last])
        found.append(Push(text[start:end], start, end, float(pushes[first : last + 1].sum())))
    return found


def _cut(pauses: NDArray[np.uint8]) -> list[tuple[int, int]]:
    """The first and last words of sentences. Short ones are joined, and long ones split."""
    passages, first = [], 0
    for last, pause in enumerate(pauses.tolist()):
        enough = _SHORTEST_PASSAGE if pause >= STOP else _LONGEST_PASSAGE if pause == SPACE else _LONG_PASSAGE
        if last + 1 - first >= enough or last == len(pauses) - 1:
            passages.append((first, last))
            first = last + 1
    return passages
