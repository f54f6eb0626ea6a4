"""What each word of an ending adds to each feature. A novel's features are the sums over its words."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from engine.endings.default.names import find_people
from engine.endings.default.themes import SIGNS, THEMES, Role, ending_lexicon
from engine.endings.lexicon import POLARITY
from engine.endings.story import Story
from engine.errors import Problem
from engine.statistics import Floats
from engine.text.language import Language
from engine.text.tokens import SPACE, Tokens
from store.packing import Arrays

FEATURES = (*THEMES, "emotions")

_STRENGTHS = np.array([0, 1, 1.5, 2])
# A negated joy is a sorrow, but a negated death is still talk of death.
_NEGATED_HAPPY, _NEGATED_UNHAPPY = -0.5, 0.5
_ABOUT_PROTAGONISTS = 2.5
# Distances, in words.
_NEGATION_REACH = 4
_BEFORE_NAME, _AFTER_NAME = 6, 20
_USUAL_NOVEL, _USUAL_ENDING = 100_000, 2400
_READ = 5  # ending lengths
_FEWEST_WEIGHED = 300


@dataclass(frozen=True)
class Recipe:
    """The parts of the reading, which tools/measure_endings.py switches off one by one."""

    phrases: bool = True
    negation: bool = True
    wishes: bool = True
    names: bool = True
    protagonists: bool = True
    own_length: bool = True
    emotions: bool = True


WHOLE_RECIPE = Recipe()


@dataclass(frozen=True)
class Evidence:
    words: Tokens  # the part of the story that was read
    phrase_ends: NDArray[np.intp]  # the offset at which each word ends, or the phrase that it opens
    shares: Floats  # words by FEATURES
    protagonists: list[str]
    length: int  # of the ending, in words

    def totals(self) -> Floats:
        return self.shares.sum(axis=0, dtype=float)

    def _codes(self, story: Story, places: NDArray[np.intp]) -> NDArray[np.uint32]:
        spans = zip(self.words.starts[places].tolist(), self.phrase_ends[places].tolist(), strict=True)
        return word_codes((story.text[start:end] for start, end in spans), story.language)

    def by_word(self, story: Story) -> Arrays:
        """What each word or phrase adds to each feature, so that it can be struck out with no new reading."""
        places, features = np.nonzero(self.shares)
        pairs = self._codes(story, places).astype(np.int64) * len(FEATURES) + features
        pairs, pair_of = np.unique(pairs, return_inverse=True)
        return {
            "codes": (pairs // len(FEATURES)).astype(np.uint32),
            "features": (pairs % len(FEATURES)).astype(np.uint8),
            "shares": np.bincount(pair_of, self.shares[places, features]).astype(np.float32),
        }

    def without(self, story: Story, struck: Iterable[str]) -> "Evidence":
        places, shares = np.flatnonzero(self.shares.any(axis=1)), self.shares.copy()
        shares[places[np.isin(self._codes(story, places), word_codes(struck, story.language))]] = 0
        return replace(self, shares=shares)


def word_codes(words: Iterable[str], language: Language) -> NDArray[np.uint32]:
    """A number for each word or phrase, whatever its case or the age of its spelling."""
    code = cache(lambda word: crc32(language.fold(" ".join(word.split())).encode()))
    return np.fromiter(map(code, words), np.uint32)


def struck_share(by_word: Arrays, prefix: str, struck: NDArray[np.uint32]) -> Floats:
    """What the words with these codes add to each feature."""
    codes, features, shares = (by_word[prefix + name] for name in ("codes", "features", "shares"))
    found = (codes[:, None] == struck).any(axis=1)
    return np.bincount(features[found], shares[found], len(FEATURES)).astype(float)


def as_clues(features: Floats) -> Floats:
    """For other questions about the ending: each theme, damped like a count of words, and their balance."""
    damped = np.sign(features) * np.sqrt(np.abs(features))
    return np.column_stack([damped, damped[:, : len(THEMES)].sum(axis=1) / 2])


def read_ending(story: Story, recipe: Recipe = WHOLE_RECIPE) -> Evidence:
    lexicon = ending_lexicon(story.language.code)
    people = find_people(story.tokens, lexicon, story.hints.protagonists)
    part, length = _ending(story, recipe)
    words = _with_own_forms(story.tokens.take(part))

    records, phrase_ends = lexicon.look_up(words.forms)[words.ids], words.ends.copy()
    if recipe.names:
        records["strength"][_mentions(words, people.names + people.protagonists)] = 0
    for first, end, entry in lexicon.phrases(records["number"], words.pauses) if recipe.phrases else []:
        records["strength"][first:end] = records["roles"][first:end] = 0
        records["theme"][first], records["strength"][first] = entry
        phrase_ends[first] = words.ends[end - 1]
    values = _shifted_values(records, words, recipe)
    if recipe.protagonists:
        values[_near_names(_mentions(words, people.protagonists))] *= _ABOUT_PROTAGONISTS

    distances = np.arange(len(words))[::-1]
    weights = (_fading(distances, length / 4) + _fading(distances, length)) / 2
    shares = np.zeros((len(words), len(FEATURES)), np.float32)
    shares[np.arange(len(words)), records["theme"]] = values * weights
    if recipe.emotions:
        shares[:, -1] = _emotions(story, part) * weights
    return Evidence(words, phrase_ends, shares, people.protagonists, length)


def _shifted_values(records: NDArray[np.void], words: Tokens, recipe: Recipe) -> Floats:
    values = SIGNS[records["theme"]] * _STRENGTHS[records["strength"]]
    if recipe.wishes:
        values[(values > 0) & _follows(Role.CONDITIONALS.among(records), words, len(words))] = 0
    if recipe.negation:
        negated = _follows(Role.NEGATORS.among(records), words, _NEGATION_REACH)
        values[negated] *= np.where(values[negated] > 0, _NEGATED_HAPPY, _NEGATED_UNHAPPY)
    return values


def _ending(story: Story, recipe: Recipe) -> tuple[slice, int]:
    """The words to read, and the ending's length."""
    size = len(story.tokens)
    if story.hints.ending:
        first, end = np.searchsorted(story.tokens.starts, story.hints.ending).tolist()
        if first == end:
            raise Problem("The passage marked as the ending holds no words of the story. Mark it again.")
        length = max(end - first, _USUAL_ENDING)
        return slice(first, end), length
    length = round(_USUAL_ENDING * (size / _USUAL_NOVEL) ** 0.25) if recipe.own_length else _USUAL_ENDING
    return slice(max(0, size - _READ * length), size), length


def _with_own_forms(words: Tokens) -> Tokens:
    """Most of a novel's forms are not in its ending, and need not be looked up."""
    used = np.bincount(words.ids) > 0
    forms = [words.forms[form] for form in np.flatnonzero(used).tolist()]
    return Tokens(
        forms, np.cumsum(used, dtype=np.int32)[words.ids] - 1, words.starts, words.ends, words.pauses
    )


def _mentions(words: Tokens, names: list[str]) -> NDArray[np.bool_]:
    spellings = {name + genitive for name in names for genitive in ("", "s", "'s", "’s")}
    return np.fromiter(map(spellings.__contains__, words.forms), bool)[words.ids]


def _follows(marked: NDArray[np.bool_], words: Tokens, reach: int) -> NDArray[np.bool_]:
    """Does a marked word stand at most `reach` words before, with no punctuation between?"""
    places = np.arange(len(marked))
    last_marked, last_pause = (
        np.maximum.accumulate(np.where(found, places, -1))[:-1] for found in (marked, words.pauses != SPACE)
    )
    return np.concatenate([[False], (last_marked > last_pause) & (places[1:] - last_marked <= reach)])


def _near_names(mentions: NDArray[np.bool_]) -> NDArray[np.bool_]:
    totals = np.cumsum(np.pad(mentions, (_AFTER_NAME + 1, _BEFORE_NAME)))
    return totals[_AFTER_NAME + _BEFORE_NAME + 1 :] > totals[: len(mentions)]


def _fading(distances: NDArray[np.intp], reach: float) -> Floats:
    weights = np.exp(-distances / reach)
    # A short passage is little evidence, however strong its words.
    return weights / max(weights.sum(), min(reach, _FEWEST_WEIGHED))


def _emotions(story: Story, part: slice) -> Floats:
    """Polarity in the project's emotion lexicon, in standard deviations of the novel's own words."""
    positions, rows = story.covered
    emotions = np.zeros(len(story.tokens))
    if POLARITY in story.lexicon.dimensions and len(rows):
        polarity = story.lexicon.values[rows, story.lexicon.dimensions.index(POLARITY)]
        emotions[positions] = (polarity - polarity.mean()) / (polarity.std() or 1)
    return emotions[part]
