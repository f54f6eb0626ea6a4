"""Where else a selected phrase stands in a novel."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from engine.characters.model import (
    IN_BULK,
    WAYS,
    Mentions,
    NovelCast,
    Section,
    Span,
    as_rows,
    inside,
    overlapping,
    tidy,
)
from engine.characters.quotations import quoted_ranges
from engine.characters.words import is_pronoun, listed, opens_description
from engine.text.tokens import tokenise

_WORD = re.compile(r"[^\W_]+")
_NEARBY = 100
_FEW_PHRASES = 25
_STRAY = ' \t\n\xa0_*,;:!?"“”„«»‹›()[]—–'


def trimmed(text: str, start: int, end: int) -> Span:
    """Without the spaces and punctuation that a selection picks up at its ends."""
    selected = text[start:end]
    start += len(selected) - len(selected.lstrip(_STRAY))
    return start, start + len(selected.strip(_STRAY))


def all_trimmed(text: str, spans: Iterable[Span]) -> NDArray[np.int64]:
    """As sorted rows, each once. Few of thousands need trimming, and only those pay for it."""
    clean = (
        (start, end)
        if 0 <= start < end <= len(text) and text[start] not in _STRAY and text[end - 1] not in _STRAY
        else trimmed(text, start, end)
        for start, end in spans
    )
    return as_rows(dict.fromkeys(sorted(clean)))


def word_at(text: str, offset: int) -> Span | None:
    words = _WORD.finditer(text, max(offset - _NEARBY, 0), offset + _NEARBY)
    return next((word.span() for word in words if word.start() <= offset <= word.end()), None)


def moved_edge(text: str, span: Span, edge: int, by: int) -> Span:
    """The span with its start (edge 0) or end (1) a word earlier (by -1) or later (1). One word stays."""
    words = _WORD.finditer(text, max(span[0] - _NEARBY, 0), span[1] + _NEARBY)
    stops = [word.span()[edge] for word in words if (word.span()[edge] - span[edge]) * by > 0]
    stop = (stops[0] if by > 0 else stops[-1]) if stops else span[edge]
    start, end = (span[0], stop) if edge else (stop, span[1])
    return (start, end) if start < end else span


@dataclass(frozen=True)
class Occurrences:
    """Where a phrase can be marked, and how many more of its places were passed over."""

    spans: list[Span]
    own: int  # confirmed for the character already
    decided: int  # a person gave them to somebody else, or said that they are no mention
    quoted: int
    in_longer: int  # part of a longer mention, as `Bennet` is of `Mr. Bennet`


class Phrases:
    """Finds phrases in a text as whole words, also across line breaks, and remembers where."""

    def __init__(self, text: str, language: str) -> None:
        self.text, self.language = text, language
        self._found: dict[tuple[str, bool], NDArray[np.int64]] = {}

    @cached_property
    def _index(self) -> dict[str, NDArray[np.intp]]:
        """Where each word starts, in any letter case. An apostrophe ends a word here."""
        tokens = tokenise(self.text.replace("'", " ").replace("’", " "))
        numbers: dict[str, int] = {}
        ids = np.array([numbers.setdefault(form.upper(), len(numbers)) for form in tokens.forms], np.intp)
        ids = ids[tokens.ids]
        starts = np.split(tokens.starts[np.argsort(ids, kind="stable")], np.cumsum(np.bincount(ids))[:-1])
        return dict(zip(numbers, starts, strict=False))

    def find(self, phrase: str, match_case: bool = True, by_index: bool = False) -> NDArray[np.int64]:
        """Rows of start and end. Even with `match_case` a phrase may open a sentence or stand in capitals.

        The index takes as long to make as some dozen searches, and then makes each of them next to free.
        """
        if (phrase, match_case) not in self._found:
            found: set[Span] = set()
            stretches = self._stretches(phrase) if by_index else [(0, len(self.text))]
            for pattern in self._patterns(phrase, match_case) if stretches else []:
                for start, end in stretches:
                    # The text goes on after a stretch, so a word that it cuts is no whole word.
                    matches = pattern.finditer(self.text, start, end + 1)
                    found.update(match.span() for match in matches if match.end() <= end)
            spans = as_rows(sorted(found))
            self._found[phrase, match_case] = spans[
                np.append(True, spans[1:, 0] >= spans[:-1, 1])[: len(spans)]
            ]
        return self._found[phrase, match_case]

    def longest_first(self, phrases: Collection[str]) -> list[tuple[Span, str]]:
        """Sorted places that do not overlap, each with its phrase: `Tam` does not break up `Tam Vey`."""
        by_index = sum((phrase, True) not in self._found for phrase in phrases) > _FEW_PHRASES
        taken, found = bytearray(len(self.text)), []
        for phrase in sorted(phrases, key=len, reverse=True):
            for start, end in self.find(phrase, by_index=by_index).tolist():
                if taken.find(1, start, end) < 0:
                    taken[start:end] = b"\1" * (end - start)
                    found.append(((start, end), phrase))
        return sorted(found)

    def _stretches(self, phrase: str) -> list[Span]:
        """Around each place of the phrase's rarest word."""
        words = tokenise(phrase.replace("'", " ").replace("’", " ")).forms
        rarest = min((self._index.get(word.upper(), ()) for word in words), key=len, default=())
        reach = len(phrase) + _NEARBY
        return [(max(int(start) - reach, 0), int(start) + reach) for start in rarest]

    def _patterns(self, phrase: str, match_case: bool) -> Iterator[re.Pattern[str]]:
        if not (words := tidy(phrase).split()):
            return
        openings = {words[0], words[0][0].upper() + words[0][1:]}
        if len(words) > 1 and opens_description(words[0], self.language):
            openings.add(words[0].lower())
        spellings = {tuple(map(str.upper, words)), *((opening, *words[1:]) for opening in openings)}
        for first, *rest in spellings if match_case else [tuple(words)]:
            # With the look-behind after the first word, the search can skip ahead to that word.
            pattern = rf"{_spelt(first)}(?<![^\W_].{{{len(first)}}})"
            pattern += "".join(rf"[\s_]+{_spelt(word)}" for word in rest) + r"(?![^\W_])"
            yield re.compile(pattern, 0 if match_case else re.IGNORECASE)


@lru_cache(2)
def phrases_in(text: str, language: str) -> Phrases:
    return Phrases(text, language)


def places(cast: NovelCast, phrase: str, match_case: bool = True) -> NDArray[np.int64]:
    """Rows of start and end: the phrase as whole words in the story."""
    language = cast.novel.language
    spans = phrases_in(cast.text, language).find(phrase, match_case)
    # The I of “Chapter I” is nobody.
    skips_headings = is_pronoun(phrase, language)
    ranges = [
        (_after_heading(cast.text, part) if skips_headings else part.start, part.end)
        for part in cast.sections
    ]
    return spans[inside(spans[:, 0], ranges)]


def _after_heading(text: str, part: Section) -> int:
    words = r"\W+".join(_WORD.findall(part.title))
    heading = re.compile(rf"\W*{words}", re.I).match(text, part.start, part.end)
    return heading.end() if heading else part.start


def _spelt(word: str) -> str:
    return re.sub("['’]", "['’]", re.escape(word))


def occurrences(
    cast: NovelCast,
    phrase: str,
    name: str = "",
    parts: Sequence[Section] | None = None,
    outside_quotes: bool = False,
    match_case: bool = True,
    overrule: bool = False,
) -> Occurrences:
    """The places in these sections, or in all, that can be given to the character of that name.

    What a person has decided otherwise is passed over, unless `overrule` is set.
    """
    spans = places(cast, phrase, match_case)
    if parts is not None:
        spans = spans[inside(spans[:, 0], [(part.start, part.end) for part in parts])]
    return markable(cast, spans, name, outside_quotes, overrule)


def markable(
    cast: NovelCast, spans: NDArray[np.int64], name: str, outside_quotes: bool, overrule: bool
) -> Occurrences:
    quoted = inside(spans[:, 0], quoted_ranges(cast.text, cast.novel.volumes) if outside_quotes else [])
    spans, mentions, character = spans[~quoted], cast.mentions, cast.named(name)
    starts, ends = spans.T
    marked = mentions.rows
    # The last mention that starts at or before each place; the added row stands for none.
    at = np.searchsorted(mentions.starts, starts, "right") - 1
    around = np.append(marked, [[-1, -1]], axis=0)[at]
    is_same = (around == spans).all(axis=1)
    in_longer = (around[:, 1] >= ends) & ~is_same
    is_own = mentions.owners == (cast.positions[character.key] if character else -1)
    own = is_same & np.append(is_own & ~mentions.undecided, False)[at]
    decided = overlapping(starts, ends, marked[~is_own & ~mentions.undecided])
    decided |= np.isin(starts << 32 | ends, cast.rejected_spans[:, 0] << 32 | cast.rejected_spans[:, 1])
    decided &= ~in_longer & ~own & (not overrule)
    free = list(zip(*spans[~(in_longer | own | decided)].T.tolist(), strict=True))
    return Occurrences(free, *(int(passed.sum()) for passed in (own, decided, quoted, in_longer)))


def first_person(cast: NovelCast, start: int, end: int, name: str) -> list[Span]:
    """A narrator's pronouns outside speech. Those of an earlier narrator, marked in bulk, are taken over."""
    pronouns = listed("first_person", cast.novel.language)
    spans = np.concatenate([as_rows([]), *(places(cast, pronoun) for pronoun in pronouns)])
    spans = np.unique(spans[(start <= spans[:, 0]) & (spans[:, 1] <= end)], axis=0)
    in_bulk = cast.mentions.take(cast.mentions.ways == WAYS.index(IN_BULK))
    is_taken_over = np.isin(spans[:, 0], in_bulk.starts)
    parts = (markable(cast, spans[is_taken_over == over], name, True, over) for over in (True, False))
    return sorted(span for part in parts for span in part.spans)


def near_words(text: str, mentions: Mentions, typed: str, reach: int) -> NDArray[np.bool_]:
    """Which mentions have a word that starts with each typed word within so many characters."""
    is_near = np.ones(len(mentions), bool)
    for word in typed.split():
        search = re.compile(rf"(?<![^\W_]){_spelt(word)}", re.IGNORECASE).search
        around = mentions.take(is_near).spans()
        is_near[is_near] = [bool(search(text, max(start - reach, 0), end + reach)) for start, end in around]
    return is_near
