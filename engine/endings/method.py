"""What a way of predicting endings has to offer. One is made per language, from plain settings."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from engine.endings.settings import DEFAULT, Settings
from engine.endings.story import Story
from engine.statistics import Floats


class Model(Protocol):
    def probabilities(self, features: Floats) -> Floats:
        """Of a happy ending, for each row."""

    def arrays(self) -> dict[str, NDArray[Any]]:
        """The fitted numbers, to be stored in the project."""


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


def method_for(name: str, settings: Settings, language: str) -> Method:
    """A language that has only an imported lexicon gets the published method under either name."""
    from engine.endings.default.method import DefaultMethod, has_default
    from engine.endings.published import PublishedMethod

    if name == DEFAULT and has_default(language):
        return DefaultMethod(language)
    return PublishedMethod(settings)
