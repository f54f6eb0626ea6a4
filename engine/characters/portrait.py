"""The words near the names of some characters, against those near the names of others."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.characters.keyness import Keyness, Spread, keyness
from engine.characters.model import Mentions, NovelCast, Span
from engine.errors import Problem
from engine.text.headings import in_headings
from engine.text.language import language
from engine.text.paragraphs import flow
from engine.text.tagging import Occurrence, tag_names, tagger_for, usual_tag
from engine.text.tokens import STOP, Tokens, lower_case, tokenise

DEFAULT_WINDOW, WIDEST_WINDOW = 5, 50
WORD_CLASSES = ("noun", "verb", "adjective", "adverb")
FALSE_DISCOVERIES = 0.05
MOST_PASSAGES = 200  # of a word, on each side
NEITHER = -1
# A word's uses are checked for bunching in stretches of this many words, and in novels.
_STRETCH = 2000
_TAGGED_USES, _TAGGER_REACH = 5, 3


@dataclass(frozen=True)
class KeyWord:
    """Each pair is of the first side and the second."""

    word: str
    counts: tuple[int, int]
    rates: tuple[float, float]  # in 10,000 words near the side's names
    log_ratio: float  # 1 means twice as frequent near the first side, and -1 near the second
    keyness: float
    log_likelihood: float  # before the correction for bunching
    q: float
    number: int = field(repr=False)

    @property
    def stands_out(self) -> bool:
        return self.q <= FALSE_DISCOVERIES


@dataclass(frozen=True)
class Side:
    name: str
    characters: int
    mentions: int
    proposed: int  # of the mentions
    words: int


@dataclass(frozen=True, eq=False)
class _Uses:
    """A sample of the words' uses, each with the written forms around it and their pauses."""

    rows: NDArray[np.int32]  # word, side, novel, start and end
    forms: NDArray[np.int32]
    pauses: NDArray[np.uint8]


class Portrait:
    def __init__(self, sitting: Sitting, sides: tuple[Side, Side], scores: Keyness, uses: _Uses) -> None:
        self.sides, self.language, self.window = sides, sitting.language, sitting.window
        self._forms, self._uses, self._classes = list(sitting.forms), uses, dict[int, str]()
        self._by_word = np.argsort(uses.rows[:, 0], kind="stable")
        self._edges = np.searchsorted(uses.rows[self._by_word, 0], np.arange(len(sitting.words) + 1))
        spellings = sitting.spellings()
        columns = (
            scores.uses.T,
            10_000 * scores.uses.T / [side.words for side in sides],
            scores.log_ratio,
            scores.corrected,
            scores.log_likelihood,
            scores.q,
            scores.words,
        )
        found = [
            KeyWord(spellings[number], tuple(counts), tuple(rates), ratio, score, plain, q, number)
            for counts, rates, ratio, score, plain, q, number in zip(
                *(c.tolist() for c in columns), strict=True
            )
        ]
        self.all = sorted(found, key=lambda word: (-word.keyness, word.word))

    def words(self, side: int = 0, word_class: str = "", most: int | None = 100) -> list[KeyWord]:
        """Those that are more frequent near the first side (0) or the second (1), the most key first."""
        if word_class and word_class not in WORD_CLASSES:
            raise Problem(f"“{word_class}” is no word class. Choose one of: {', '.join(WORD_CLASSES)}.")
        if word_class and not tag_names(self.language):
            raise Problem(f"Word classes are not known for {language(self.language).name}. Take all words.")
        own = (word for word in self.all if (word.rates[1] > word.rates[0]) == side)
        return list(islice((one for one in own if not word_class or self.class_of(one) == word_class), most))

    def class_of(self, word: KeyWord) -> str:
        """Its usual part of speech in these passages. Tagging is slow, so it waits until it is asked for."""
        if word.number not in self._classes:
            tagger = tagger_for(self.language)
            tag = usual_tag(tagger, self._occurrences(word)) if tagger else ""
            self._classes[word.number] = tag_names(self.language).get(tag, "").partition(",")[0]
        return self._classes[word.number]

    def places(self, word: KeyWord, side: int) -> list[tuple[int, int, int]]:
        """Novel, start and end of its uses near a side: all of them, or a sample of MOST_PASSAGES."""
        rows = self._uses.rows[self._of(word)]
        return sorted(map(tuple, rows[rows[:, 1] == side, 2:][:MOST_PASSAGES].tolist()))

    def table(self) -> list[list[Any]]:
        one, other = (side.name for side in self.sides)
        header = ["word", "class", f"near {one}", f"near {other}", f"per 10,000 near {one}"]
        header += [f"per 10,000 near {other}", "log_ratio", "keyness", "log_likelihood", "q"]
        return [header] + [
            [
                word.word,
                self.class_of(word),
                *word.counts,
                *(
                    round(value, 2)
                    for value in (*word.rates, word.log_ratio, word.keyness, word.log_likelihood)
                ),
                float(f"{word.q:.3g}"),
            ]
            for word in self.all
        ]

    def _of(self, word: KeyWord) -> NDArray[np.intp]:
        return self._by_word[self._edges[word.number] : self._edges[word.number + 1]]

    def _occurrences(self, word: KeyWord) -> Iterator[Occurrence]:
        for use in self._of(word)[:_TAGGED_USES].tolist():
            forms = [self._forms[form] for form in self._uses.forms[use].tolist()]
            yield forms, self._uses.pauses[use].tolist(), _TAGGER_REACH


class Sitting:
    """Gathers a portrait novel by novel, and keeps no text."""

    def __init__(self, code: str, window: int, lemmas: bool, novels: int) -> None:
        if not 1 <= window <= WIDEST_WINDOW:
            raise Problem(f"A window of {window} words will not do. Choose one from 1 to {WIDEST_WINDOW}.")
        self.language, self.window, self._lemmas = code, window, lemmas
        self._key = language(code).lemma if lemmas else language(code).fold
        self.forms: dict[str, int] = {}
        self.words: dict[str, int] = {}
        self._written: Counter[str] = Counter()
        self._spreads = [Spread(), Spread()]  # by stretch, and by novel
        self._tallies = np.zeros((2, 3), np.int64)  # characters, mentions and proposed ones
        self._uses: list[_Uses] = []
        self._kept = np.zeros(0, np.int64)  # uses, for each word and side
        self._kept_of_a_novel = max(2 * MOST_PASSAGES // novels, _TAGGED_USES)
        self._random = np.random.default_rng(0)

    def add(self, cast: NovelCast, mentions: Mentions, sides: NDArray[np.int64]) -> None:
        """`sides` says for each mention whether it is of side 0, side 1 or NEITHER."""
        chapters = tuple((part.title, part.start) for part in cast.sections)
        tokens = _story_words(cast.text, tuple(cast.novel.story), chapters, self.language)
        near, nearest = _near(tokens, mentions, self.window)
        near, side_of = near[sides[nearest] != NEITHER], sides[nearest][sides[nearest] != NEITHER]
        if not len(near):
            return
        present, form_of, counts = np.unique(tokens.ids[near], return_inverse=True, return_counts=True)
        forms = [tokens.forms[form] for form in present.tolist()]
        self._written.update(dict(zip(forms, counts.tolist(), strict=True)))
        numbers = [self.words.setdefault(self._key(form), len(self.words)) for form in forms]
        words = np.array(numbers, np.int64)[form_of]
        for spread, parts in zip(self._spreads, (near // _STRETCH, 0 * near), strict=True):
            spread.add(words, side_of, parts, len(self.words))
        for side in (0, 1):
            named = mentions.take(sides == side)
            self._tallies[side] += len(np.unique(named.owners)), len(named), named.undecided.sum()
        kept = self._sample(2 * words + side_of)
        near, novel = near[kept], np.full(len(kept), cast.novel.id)
        around = (near[:, None] + np.arange(-_TAGGER_REACH, _TAGGER_REACH)).clip(0, len(tokens) - 1)
        renumbered = np.array(
            [self.forms.setdefault(form, len(self.forms)) for form in tokens.forms], np.int32
        )
        rows = np.column_stack([words[kept], side_of[kept], novel, tokens.starts[near], tokens.ends[near]])
        self._uses.append(_Uses(rows.astype(np.int32), renumbered[tokens.ids[around]], tokens.pauses[around]))

    def _sample(self, cells: NDArray[np.int64]) -> NDArray[np.intp]:
        """At random, and so that thousands of novels still fit in memory."""
        shuffled = self._random.permutation(len(cells))
        order = shuffled[np.argsort(cells[shuffled], kind="stable")]
        turn = np.arange(len(order)) - np.searchsorted(cells[order], cells[order])
        self._kept = np.pad(self._kept, (0, 2 * len(self.words) - len(self._kept)))
        kept = order[turn < np.minimum(MOST_PASSAGES - self._kept[cells[order]], self._kept_of_a_novel)]
        self._kept += np.bincount(cells[kept], minlength=len(self._kept))
        return self._random.permutation(kept)

    def spellings(self) -> dict[int, str]:
        """Each word as it is most often written, in small letters if it is ever written so."""
        fold, shown = language(self.language).fold, dict[int, str]()
        commonest_first = [form for form, _ in self._written.most_common()]
        if self._lemmas:
            commonest_first.sort(key=lambda form: fold(form) != self._key(form))
        for form in commonest_first:
            small = form.lower() in self._written
            shown.setdefault(self.words[self._key(form)], lower_case(form) if small else form)
        return shown

    def portrait(self, names: tuple[str, str]) -> Portrait:
        tallies = np.column_stack([self._tallies, self._spreads[0].sizes]).tolist()
        one, other = Side(names[0], *tallies[0]), Side(names[1], *tallies[1])
        for side in (one, other):
            if not side.words:
                raise Problem(
                    f"There are no words for “{side.name}”: nobody like that is named in these novels. "
                    "Choose others, or mark their names and details on the Characters page."
                )
        columns = zip(*((uses.rows, uses.forms, uses.pauses) for uses in self._uses), strict=True)
        scores = keyness(self._spreads)
        return Portrait(self, (one, other), scores, _Uses(*map(np.concatenate, columns)))


@lru_cache(2)
def _story_words(
    text: str, story: tuple[Span, ...], chapters: tuple[tuple[str, int], ...], code: str
) -> Tokens:
    words = tokenise(flow(text)).within(list(story))
    return replace(words, pauses=language(code).pauses(words)).take(~in_headings(words, chapters))


def _near(tokens: Tokens, mentions: Mentions, window: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The words within the window of a name and in its sentence, each with its nearest name.

    So no word is counted twice, or for both sides. Of two names as near, the earlier has it.
    """
    # A mention takes in every word that it touches, so `Orla` takes `Orla's`.
    first = np.searchsorted(tokens.ends, mentions.starts, "right")
    last = np.searchsorted(tokens.starts, mentions.ends) - 1
    named = np.flatnonzero(first <= last)
    first, last = first[named], last[named]
    sentences = np.r_[0, np.cumsum(tokens.pauses >= STOP)[:-1]]
    edges = np.bincount(first, minlength=len(tokens) + 1) - np.bincount(last + 1, minlength=len(tokens) + 1)
    is_free, nearest = np.cumsum(edges)[:-1] == 0, np.full(len(tokens), -1)
    for distance in range(1, window + 1):
        for name, word in ((last, last + distance), (first, first - distance)):
            word = word.clip(0, len(tokens) - 1)
            is_near = is_free[word] & (sentences[word] == sentences[name])
            nearest[word[is_near]], is_free[word[is_near]] = named[is_near], False
    near = np.flatnonzero(nearest >= 0)
    return near, nearest[near]
