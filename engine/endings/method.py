"""What a way of predicting endings has to offer. One is made per language, from plain settings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from engine.endings.settings import DEFAULT, Settings
from engine.endings.story import Story
from engine.learning.method import Answers
from engine.learning.scores import Groups, Score, held_out, score
from engine.statistics import Flags, Floats


class Model(Protocol):
    def probabilities(self, features: Floats) -> Floats:
        """Of a happy ending, for each row."""


class Method(Protocol):
    @property
    def key(self) -> Any:
        """JSON that changes whenever `features` would, apart from the story, its lexicon and its hints."""

    def feature_names(self, dimensions: Sequence[str]) -> list[str]:
        """In the order of `features`. The dimensions are the emotion lexicon's."""

    def features(self, story: Story) -> Floats:
        """A vector of fixed length. Raises a Problem that says why, if there can be none."""

    def fit(self, features: Floats, happy: NDArray[np.bool_]) -> Model:
        """Raises a Problem that says what is missing, if the labels are too few."""


@dataclass(frozen=True)
class CountedModel:
    model: Model
    sides: tuple[int, ...]

    def probabilities(self, features: Floats) -> Floats:
        """Answers that count alike share their chance. One that counts as neither lies between the two."""
        happy, sides = self.model.probabilities(features), np.array(self.sides)
        chances = np.column_stack([np.sqrt(happy * (1 - happy)), happy, 1 - happy])[:, sides]
        chances /= (sides[:, None] == sides).sum(axis=0)
        return chances / chances.sum(axis=1, keepdims=True)


@dataclass(frozen=True)
class Counted:
    """An ending method as one for the question's answers, which count as happy (1), not (-1) or neither."""

    method: Method
    sides: tuple[int, ...] = (1, -1)

    @property
    def answers(self) -> int:
        return len(self.sides)

    def fit(self, features: Floats, answers: Answers) -> CountedModel:
        sides = np.array(self.sides)[answers]
        return CountedModel(self.method.fit(features[sides != 0], sides[sides != 0] > 0), self.sides)


def held_out_happy(method: Method, features: Floats, happy: Flags, folds: Groups) -> Floats:
    """`held_out` for plain flags: each novel's probability of a happy ending."""
    return held_out(Counted(method), features, np.where(happy, 0, 1), folds)[0][:, 0]


def score_happy(happy: Flags, probabilities: Floats, groups: Groups) -> Score:
    return score(np.where(happy, 0, 1), np.column_stack([probabilities, 1 - probabilities]), groups)


def method_for(name: str, settings: Settings, language: str) -> Method:
    """A language that has only an imported lexicon gets the published method under either name."""
    from engine.endings.default.method import DefaultMethod, has_default
    from engine.endings.published import PublishedMethod

    if name == DEFAULT and has_default(language):
        return DefaultMethod(language)
    return PublishedMethod(settings)
