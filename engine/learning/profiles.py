"""A novel's profile: how much of each word it has at the ending, at the opening and as a whole.

It is made once, at import, so that a new question need not read the novels again.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from contextlib import suppress
from functools import lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from engine.codebook.questions import AT_ENDING, AT_OPENING, WHOLE_NOVEL
from engine.errors import StorageProblem
from engine.jobs import Progress, in_parallel
from engine.learning.vectors import Rows, Vectors
from engine.library import novels
from engine.library.novel import Novel
from engine.manager import Manager
from engine.statistics import Flags, Floats
from engine.text.paragraphs import flow
from engine.text.tokens import LINE_END, Tokens, code_points, is_one_of, tokenise
from store.cache import key_of
from store.packing import Arrays

if TYPE_CHECKING:
    from engine.project import Project

_CACHE = "profile"
_PARTS = (AT_ENDING, AT_OPENING, WHOLE_NOVEL)
# Raise it when the counting changes, so that stored profiles are made again.
_VERSION = 1
COMMON = 300  # so many of the commonest words tell how a story is told, rather than what about
_USUAL_NOVEL, _USUAL_END = 100_000, 2400  # words
_READ = 4  # lengths of an end
_QUOTES = "\"“”„»«‘’'‚›‹"
_BEFORE_QUOTE, _GAPS = " \n\t([:—–-", " \n"
# Any edit of one novel asks for the keys of all.
_key_of = lru_cache(maxsize=50_000)(key_of)


class Bag(NamedTuple):
    """Some words, each with the square root of its share of them: a repeated word says less each time."""

    rows: Rows
    values: Floats

    @classmethod
    def of(cls, rows: Rows, weights: Floats | None = None) -> Bag:
        counts = np.bincount(rows + 1, weights, 1)[1:]
        found = np.flatnonzero(counts).astype(np.int32)
        return cls(found, np.sqrt(counts[found] / (counts.sum() or 1)))

    def arrays(self) -> Arrays:
        # The gaps between rows are small numbers, which pack well.
        return {
            "gaps": np.diff(self.rows, prepend=0).astype(np.uint16),
            "values": self.values.astype(np.float16),
        }

    @classmethod
    def stored(cls, arrays: Arrays) -> Bag:
        return cls(np.cumsum(arrays["gaps"], dtype=np.int32), arrays["values"].astype(np.float32))


class Profile(NamedTuple):
    key: str
    bags: dict[str, Bag]  # by what a question is about


def profile_key(story_key: Hashable, vectors: Vectors) -> str:
    return _key_of(_VERSION, vectors.key, story_key)


def is_spoken(flowed: str, tokens: Tokens) -> Flags:
    """Does the word stand in quotation marks, of any country's kind? They end with the paragraph."""
    codes = code_points(f" {flowed} ")
    marks = np.flatnonzero(is_one_of(codes, _QUOTES)) - 1
    following = np.searchsorted(tokens.starts, marks)
    is_apostrophe = (following > 0) & (np.r_[0, tokens.ends][following] > marks)
    opens = is_one_of(codes[marks], _BEFORE_QUOTE) & ~is_one_of(codes[marks + 2], _GAPS)
    closes = ~(is_apostrophe | opens | is_one_of(codes[marks], _GAPS))
    turns = np.zeros(len(tokens) + 1, np.int8)
    turns[np.r_[0, np.flatnonzero(tokens.pauses == LINE_END) + 1, following[closes]]] = -1
    turns[following[opens]] = 1
    return turns[np.maximum.accumulate(np.where(turns, np.arange(len(turns)), 0))][:-1] > 0


def weighted_words(flowed: str, story: Tokens, vectors: Vectors) -> dict[str, tuple[Rows, Floats, int]]:
    """For each part: its words' rows and weights, and the place of the first of them in the story."""
    rows = vectors.rows(story.forms)[story.ids]
    # A character's “I” is not the narrator's.
    told = np.where((rows < COMMON) & is_spoken(flowed, story), -1, rows)
    length = _USUAL_END * (max(len(rows), 1) / _USUAL_NOVEL) ** 0.25
    distances = np.arange(min(len(rows), round(_READ * length))) / length
    fading, first = 4 * np.exp(-4 * distances) + np.exp(-distances), len(rows) - len(distances)
    return {
        AT_ENDING: (rows[first:], fading[::-1], first),
        AT_OPENING: (told[: len(fading)], fading, 0),
        WHOLE_NOVEL: (told, np.ones(len(rows)), 0),
    }


def make_profile(key: str, flowed: str, story: Tokens, vectors: Vectors) -> Profile:
    parts = weighted_words(flowed, story, vectors)
    return Profile(key, {part: Bag.of(rows, weights) for part, (rows, weights, _) in parts.items()})


def _read(vectors: Vectors, work: tuple[str, list[bytes], list[tuple[int, int]]]) -> Profile:
    key, bodies, ranges = work
    flowed = flow(novels.join_bodies(bodies))
    return make_profile(key, flowed, tokenise(flowed).within(ranges), vectors)


class Profiles(Manager):
    """Only jobs load them: the window knows their keys alone."""

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._unsaved: dict[str, Profile] = {}

    def keep(self, novel: int, profile: Profile) -> None:
        with self.store.db.transaction():
            for part in _PARTS:
                self.store.cache.put(
                    f"{_CACHE} {part}", str(novel), profile.key, None, profile.bags[part].arrays()
                )

    def bags(self, books: list[Novel], part: str, vectors: Vectors, progress: Progress) -> list[Bag]:
        """Novels that lack a current profile are read now."""
        keys = {book.id: profile_key(book.story_key, vectors) for book in books}
        found = {novel: self._unsaved[key].bags[part] for novel, key in keys.items() if key in self._unsaved}
        for some in _batches([novel for novel in keys if novel not in found]):
            progress(len(found), len(keys), "Counting words")
            stored = self.store.cache.get_many(
                f"{_CACHE} {part}", {str(novel): keys[novel] for novel in some}
            )
            found |= {int(owner): Bag.stored(arrays) for owner, (_, arrays) in stored.items()}
        missing = [book for book in books if book.id not in found]
        work = ((keys[book.id], self.project.novels.bodies(book.id), book.story) for book in missing)
        made = in_parallel(partial(_read, vectors), work, len(missing), progress, "Counting words")
        for book, profile in zip(missing, made, strict=True):
            found[book.id], self._unsaved[profile.key] = Bag.stored(profile.bags[part].arrays()), profile
            # A read-only project can still be evaluated and exported.
            with suppress(StorageProblem):
                self.keep(book.id, profile)
                del self._unsaved[profile.key]
        return [found[novel] for novel in keys]


def _batches(novels: list[int]) -> Iterable[list[int]]:
    """A label is never kept waiting by one long reading of the file."""
    return (novels[at : at + 100] for at in range(0, len(novels), 100))
