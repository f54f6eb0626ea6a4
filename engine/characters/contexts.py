"""What stands around the mentions of a name, and how alike that makes two of them."""

from __future__ import annotations

import re
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.characters.model import tidy
from engine.characters.occurrences import phrases_in
from engine.characters.quotations import quotations
from engine.characters.words import can_find, listed
from engine.text.paragraphs import flow

Numbers = NDArray[np.int64]
Values = NDArray[np.float64]
PLAIN, YOUNGER, OLDER = range(3)

# What each thing that two mentions share adds to their likeness. Set by judgement, not fitted.
_NAME, _SCENE, _PART, _NEIGHBOURS, _SPEECH, _WORD, _EPITHET = 0.08, 0.28, 0.24, 0.16, 0.07, 0.12, 2.0
_SCENE_LENGTH, _PART_SHARE = 4000, 0.15  # characters, and a share of the novel
_NEAR, _MOST_NEIGHBOURS = 1500, 40
_WORD_BEFORE, _WORD_AFTER = re.compile(r"([^\W_]+)[\s_]+$"), re.compile(r",?\s+(?:the |der |die )?([^\W_]+)")
_REACH = 20


class Contexts(NamedTuple):
    """A row for each of some mentions."""

    places: Numbers
    spoken: NDArray[np.bool_]
    epithets: Numbers
    befores: Numbers  # a number for the word before, or 0 if there is none
    neighbours: Values  # who is named nearby, more or less than is usual for these mentions
    length: int  # of the novel

    def take(self, chosen: NDArray[np.bool_] | Numbers) -> Contexts:
        columns: list[Any] = [self.places, self.spoken, self.epithets, self.befores, self.neighbours]
        places, spoken, epithets, befores, neighbours = (column[chosen] for column in columns)
        return Contexts(places, spoken, epithets, befores, neighbours, self.length)

    def likeness(self, others: Contexts) -> Values:
        """A kernel: a row for each of these, a column for each of the others."""
        apart = np.abs(self.places[:, None] - others.places).astype(np.float32)
        is_alike = self.epithets[:, None] == others.epithets
        return (
            _NAME
            + _SCENE * np.exp(-apart / _SCENE_LENGTH) * is_alike
            + _PART * np.exp(-apart / (_PART_SHARE * self.length))
            + _NEIGHBOURS * self.neighbours @ others.neighbours.T
            + _SPEECH * (self.spoken[:, None] == others.spoken)
            + _WORD * ((self.befores[:, None] == others.befores) & (others.befores > 0))
            + _EPITHET * (is_alike & (others.epithets != PLAIN))
        )

    @property
    def own_likeness(self) -> Values:
        return _NAME + _SCENE + _PART + _NEIGHBOURS + _SPEECH + _WORD + _EPITHET * (self.epithets != PLAIN)

    def resemblance(self, others: Contexts) -> Values:
        """The likeness, scaled so that a mention resembles itself by 1."""
        return self.likeness(others) / np.sqrt(self.own_likeness[:, None] * others.own_likeness)


class Prose:
    """What a novel's text tells about its mentions. Each part is worked out when it is first wanted."""

    def __init__(self, text: str, language: str) -> None:
        self.text, self.language = text, language
        self.phrases = phrases_in(text, language)
        self.name_words = cache(self._name_words)
        self.has_in_lower_case = cache(lambda word: f" {word.lower()} " in text)
        self._before = cache(self._word_before)
        self._epithet = cache(self._find_epithet)
        self._epithets = dict.fromkeys(listed("younger", language), YOUNGER)
        self._epithets |= dict.fromkeys(listed("older", language), OLDER)

    @cached_property
    def flowed(self) -> str:
        return flow(self.text)

    @cached_property
    def speech(self) -> Numbers:
        """Where quotations open and close, in turn."""
        return np.array(quotations(self.flowed), np.int64).ravel()

    def _name_words(self, alias: str) -> tuple[str, str]:
        """An alias's title, and its own words."""
        if not can_find(self.language):
            return "", alias.casefold()
        from engine.characters.detection.lexicon import lexicon
        from engine.characters.detection.names import parse_name

        name = parse_name(alias, lexicon(self.language))
        return (name.title_word, " ".join(name.words)) if name.words else ("", name.title_word)

    def _word_before(self, start: int) -> str:
        before = _WORD_BEFORE.search(self.text[max(start - _REACH, 0) : start])
        return before[1].lower() if before else ""

    def _find_epithet(self, start: int, end: int) -> int:
        if epithet := self._epithets.get(self._before(start)):
            return epithet
        after = _WORD_AFTER.match(self.text, end, end + _REACH)
        word = after[1].lower() if after else ""
        return self._epithets.get(word, PLAIN) if word in listed("after_names", self.language) else PLAIN

    def epithets(self, starts: Numbers, ends: Numbers) -> Numbers:
        """Whether each mention is that of `little Arthur`, of `the late Mr. Vey`, or plain."""
        return np.fromiter(map(self._epithet, starts.tolist(), ends.tolist()), np.int64, len(starts))

    def with_epithet(self, start: int, end: int) -> str:
        if (before := self._before(start)) in self._epithets:
            return f"{before} {tidy(self.text[start:end])}"
        after = _WORD_AFTER.match(self.text, end, end + _REACH)
        return tidy(self.text[start : after.end() if after else end])

    def neighbours(self, starts: Numbers, others: Numbers, owners: Numbers) -> Values:
        """How much each leading character is named near each place, given where `others` name whom."""
        leading = np.argsort(-np.bincount(owners), kind="stable")[:_MOST_NEIGHBOURS]
        near = np.zeros((len(starts), len(leading)))
        for column, owner in enumerate(leading.tolist()):
            own = others[owners == owner]
            near[:, column] = np.searchsorted(own, starts + _NEAR) - np.searchsorted(own, starts - _NEAR)
        return np.sqrt(near)

    def contexts(self, starts: Numbers, ends: Numbers, others: Numbers, owners: Numbers) -> Contexts:
        """`others` are the sorted starts of the mentions of other names, and `owners` say whose they are."""
        near = self.neighbours(starts, others, owners)
        near -= near.mean(0)
        near /= np.linalg.norm(near, axis=1, keepdims=True) + 0.3
        spoken = np.searchsorted(self.speech, starts, "right") % 2 == 1
        befores = np.unique(["", *map(self._before, starts.tolist())], return_inverse=True)[1][1:]
        return Contexts(starts, spoken, self.epithets(starts, ends), befores, near, len(self.text))


@lru_cache(2)
def prose_of(text: str, language: str) -> Prose:
    """Shared, so that the window finds ready what a job has worked out."""
    return Prose(text, language)
