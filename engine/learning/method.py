"""What a way of predicting answers has to offer, and how a question brings one of its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from engine.codebook.questions import Question
from engine.jobs import Progress
from engine.statistics import Flags, Floats

Answers = NDArray[np.intp]  # for each novel, a place among the question's answers
Probabilities = Sequence[float]  # in the order of a question's answers
NO_ANSWER = -1
JUDGED = "reading"  # the stamp of what a language model has read


class Model(Protocol):
    def probabilities(self, features: Floats) -> Floats:
        """Novels by answers."""


class Method(Protocol):
    """Plain data, which a worker can be sent."""

    @property
    def answers(self) -> int:
        """How many the question has."""

    def fit(self, features: Floats, answers: Answers) -> Model:
        """Raises a Problem that says what is missing, if the answers are too few."""


@dataclass(frozen=True)
class OwnFeatures:
    """What a question's own method makes of one language's novels. A row for each that it can judge."""

    key: str
    method: Method
    novels: list[int]
    features: Floats
    unaided: Floats  # the same, without what the novels' readers have marked in them
    familiar: Flags  # the method was fitted on these novels before it was shipped
    unstarted: Method | None  # the method without what it learnt from those
    is_fixed: bool  # a published method, to which nothing may be added


@dataclass(frozen=True)
class Clues:
    """Features that a question's own method lends to other questions about the same part of a novel."""

    key: str
    novels: list[int]
    features: Floats

    def of(self, novels: list[int]) -> Floats:
        """Centred, with a variance of 1 in all. A novel that has none counts as usual."""
        centred = self.features - self.features.mean(axis=0)
        centred /= np.sqrt(centred.var(axis=0).sum()) or 1
        row_of = {novel: row for row, novel in enumerate(self.novels)}
        return np.vstack([centred, np.zeros(centred.shape[1])])[[row_of.get(novel, -1) for novel in novels]]


@dataclass(frozen=True)
class Judgements:
    """What a language model made of one question. A row for each novel read, and a column for each answer."""

    key: str
    novels: list[int]
    features: Floats  # standardised
    unaided: Floats  # see OwnFeatures

    def of(self, novels: list[int]) -> "Judgements":
        """An unread novel has zeros."""
        row_of = {novel: row for row, novel in enumerate(self.novels)}
        rows = [row_of.get(novel, -1) for novel in novels]
        padded = (np.pad(each, ((0, 1), (0, 0)))[rows] for each in (self.features, self.unaided))
        return Judgements(self.key, novels, *padded)


class Specialist(Protocol):
    """A question's own methods. A `variant` names one of them."""

    def variant(self) -> str:
        """The one in use."""

    def setup(self, code: str, variant: str) -> dict[str, Any]:
        """JSON for the list of earlier models: all that shapes the method."""

    def missing(self) -> dict[int, str]:
        """The novels that `complete` would read, each with a key of what it would read."""

    def complete(self, progress: Progress) -> None: ...

    def covers(self, code: str, variant: str) -> bool:
        """False leaves the language to the learner that every question has."""

    def own_features(self, question: Question, variant: str) -> dict[str, OwnFeatures]:
        """By language."""

    def clues(self, question: Question, code: str) -> Clues | None: ...

    def why_not(self, novel: int) -> str | None:
        """Why the variant in use cannot judge the novel."""
