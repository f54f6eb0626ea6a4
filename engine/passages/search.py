"""Find the passages that have a tag: offer the likeliest, take the answer, refit, and offer the next."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.codebook.questions import Question
from engine.errors import Problem
from engine.library.search import Hit
from engine.passages.index import Index
from engine.passages.labels import CHECK, NO, SEARCH, SKIPPED, YES, Span, finder, is_same_passage
from engine.passages.model import Learner, Model
from engine.passages.ranking import Ranking
from engine.passages.remainder import Tally, tally
from engine.passages.states import HAS, LACKS, UNREAD, Follower, States
from engine.passages.tags import Tagging
from engine.passages.terms import Typed, typed
from engine.text.language import language

if TYPE_CHECKING:
    from engine.project import Project


class Found(NamedTuple):
    novel: int
    start: int
    end: int
    is_check: bool = False  # drawn at random


class Search:
    """It keeps nothing that the project does not: a new one goes on where the last has stopped."""

    def __init__(self, project: Project, tag: str, check_every: int) -> None:
        self._project, self.tag, self.check_every = project, tag, check_every
        self._novels: Sequence[int] | None = None
        self._part: tuple[float, float] = (0, 1)
        self._follower: Follower | None = None
        self._learners: dict[str, tuple[Learner, Ranking]] = {}

    def limit(self, novels: Sequence[int] | None = None, part: tuple[float, float] = (0, 1)) -> None:
        """Where to look from now on. The model learns from the answers elsewhere too."""
        if not 0 <= part[0] < part[1] <= 1:
            raise Problem("A part of a novel runs from one share to a higher one, such as 0.9 to 1.")
        self._novels, self._part = None if novels is None else list(novels), (part[0], part[1])

    def now(self) -> Round:
        project, index = self._project, self._project.passages.index()
        if self._follower is None or self._follower.index is not index:
            self._follower, self._learners = Follower(index, self.tag), {}
        with project.snapshot():
            tag, taggings = project.tags.get(self.tag), project.tags.by_novel(self.tag)
        return Round(
            self._follower, self._learners, tag, taggings, self._novels, self._part, self.check_every
        )

    def next(self) -> Found | None:
        """The same again until it is answered. None when every passage has been."""
        return self.now().next()

    def tally(self) -> Tally:
        return self.now().tally()

    def answer(self, found: Found | Hit, has_tag: bool | None, edges: Span | None = None) -> None:
        """None skips it. `edges` are where the scene really starts and ends, if it has the tag."""
        project, offered = self._project, (found.start, found.end)
        question, book = project.tags.get(self.tag), project.novels.get(found.novel)
        how = CHECK if isinstance(found, Found) and found.is_check else SEARCH
        span = edges if has_tag and edges else offered
        given = [(book.id, span, SKIPPED if has_tag is None else YES if has_tag else NO, how)]
        if not is_same_passage(span, offered):
            given = [(book.id, span, YES, SEARCH), (book.id, offered, NO, how)]
        tagging, me = project.tags.by_novel(question).get(book.id), project.people.me().id
        earlier = finder(tagging.visible if tagging else [])(offered)
        revised = [each for each in earlier if each.annotator == me and each.how in (SEARCH, CHECK)]
        project.tags.write(
            f"Answer “{question.name}” for a passage of “{book.title}”", question, given, revised
        )


@dataclass(frozen=True)
class Round:
    """A search as it stands. It reads no more from the project, so one other thread may work it out."""

    follower: Follower
    learners: dict[str, tuple[Learner, Ranking]]  # by language
    tag: Question
    taggings: dict[int, Tagging]
    novels: Sequence[int] | None
    part: tuple[float, float]
    check_every: int
    _models: dict[str, Model | None] = field(default_factory=dict)

    @property
    def index(self) -> Index:
        return self.follower.index

    @property
    def answers(self) -> int:
        return sum(len(tagging.visible) for tagging in self.taggings.values())

    def is_answered(self, found: Found) -> bool:
        tagging = self.taggings.get(found.novel)
        return bool(tagging and finder(tagging.visible)((found.start, found.end)))

    @cached_property
    def _states(self) -> States:
        return self.follower.follow(self.taggings)

    @cached_property
    def _within(self) -> NDArray[np.bool_]:
        return self.index.within(self.novels, self.part)

    @cached_property
    def _answered(self) -> NDArray[np.intp]:
        """In the order of the answers."""
        numbers = np.flatnonzero(self._states.state)
        return numbers[np.argsort(self._states.turn[numbers], kind="stable")]

    @cached_property
    def _words(self) -> dict[str, Typed]:
        yes, no = self.tag.answers
        return typed(self.index.terms, yes.words, no.words, self.tag.struck)

    def tally(self) -> Tally:
        return tally(self._states if self._within.all() else self._states.of(self._within))

    def next(self) -> Found | None:
        is_open = self._within & (self._states.state == UNREAD)
        if not is_open.any():
            return None
        recent = self._states.was_check[self._answered[::-1][: max(self.check_every - 1, 0)]]
        is_check = len(recent) == self.check_every - 1 and not recent.any()
        if is_check or (number := self._likeliest(is_open)) is None:
            numbers = np.flatnonzero(is_open)
            number, is_check = int(numbers[self._states.lot[numbers].argmin()]), True
        place, at = self.index.locate(number)
        part = self.index.parts[place]
        return Found(self.index.novels[place].id, int(part.starts[at]), int(part.ends[at]), is_check)

    def _likeliest(self, is_open: NDArray[np.bool_]) -> int | None:
        models = {code: model for code in self.index.terms if (model := self._model(code))}
        best = (self.learners[code][1].best(model, is_open) for code, model in models.items())
        score, number = max(best, default=(-np.inf, 0))
        return number if np.isfinite(score) else None

    def _model(self, code: str) -> Model | None:
        """Each language has its own words, and so its own model."""
        if code not in self._models:
            index, state = self.index, self._states.state
            answered = self._answered[index.languages_of(self._answered) == code]
            yes, no = (answered[state[answered] == kind] for kind in (HAS, LACKS))
            self._models[code] = None
            if self._words[code].typical or len(yes):
                self.learners[code] = self.learners.get(code) or (Learner(index, code), Ranking(index, code))
                self._models[code] = self.learners[code][0].fit(self._words[code], yes, no)
        return self._models[code]

    def reasons(self, found: Found, text: str) -> list[Span]:
        """Where the words stand that spoke most for a passage. `text` is its novel's."""
        code = self.index.novels[self.index.place_of[found.novel]].language
        model = None if found.is_check else self._model(code)
        spans = model.reasons(text[found.start : found.end]) if model else []
        return [(found.start + start, found.start + end) for start, end in spans]

    def notes(self) -> list[str]:
        """What the search lacks."""
        index, words = self.index, self._words
        books = [book for book in index.novels if self.novels is None or book.id in self.novels]
        tagged = {
            book.language
            for book in index.novels
            if book.id in self.taggings and self.taggings[book.id].count
        }
        codes = sorted({book.language for book in books})
        lacking = [code for code in codes if code not in tagged and not words[code].typical]
        if lacking == codes:
            return ["Give a few typical words, or tag one passage. Until then, passages come at random."]
        notes = [
            f"The novels in {language(code).name} come last until you give words in that language."
            for code in lacking
        ]
        if rare := [
            word for word in self.tag.answers[0].words if all(word in words[code].rare for code in words)
        ]:
            notes.append(f"Too rare to suggest related words, and matched only as typed: {', '.join(rare)}.")
        return notes
