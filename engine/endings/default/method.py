"""The default method: the starting model's log-odds, blended with those of an SVM on the project's labels."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.endings.default import start
from engine.endings.default.features import FEATURES, read_ending
from engine.endings.default.start import COMPLETE, StartingModel
from engine.endings.default.svm import LEXICON_WEIGHTS, Scale, chance, fit_weights
from engine.endings.default.themes import lexicon_file
from engine.endings.story import Story
from engine.statistics import Floats
from store.packing import Arrays

# Raise it when the reading of an ending changes, so that stored features are made again.
_VERSION = 6
# Irony and open ends mislead a count of words now and then, however clear the words are.
_MOST_CERTAIN = 0.99


@cache
def has_default(code: str) -> bool:
    """Whether the language comes with a lexicon of endings and a starting model."""
    return code.isalpha() and start.model_file(code).is_file()


def seen_by_start(features: Floats) -> NDArray[np.bool_]:
    """For each row: is the novel one of the starting model's training novels?"""
    return features[:, -1] != COMPLETE


@dataclass(frozen=True)
class DefaultModel:
    scale: Scale
    weights: Floats  # a row for each version of the starting model

    def log_odds(self, features: Floats) -> Floats:
        weights = self.weights[features[:, -1].astype(np.intp)]
        return np.einsum("ij,ij->i", self.scale.inputs(features[:, :-1]), weights)

    def probabilities(self, features: Floats) -> Floats:
        return np.clip(chance(self.log_odds(features)), 1 - _MOST_CERTAIN, _MOST_CERTAIN)


def adapt(starting: StartingModel, features: Floats, happy: NDArray[np.bool_]) -> DefaultModel:
    """The project's SVM never sees the starting model, so no training novel's label reaches it that way."""
    if not len(happy):
        return DefaultModel(starting.scale, starting.weights)
    inputs = starting.scale.inputs(features[:, :-1])
    trust = _trust(inputs, happy)
    say = len(happy) / (len(happy) + trust * starting.worth)
    own = fit_weights(inputs, happy, trust)
    return DefaultModel(starting.scale, say * own + (1 - say) * starting.weights)


def _trust(inputs: Floats, happy: NDArray[np.bool_]) -> float:
    """Near 1, until the lexicon foretells the labels worse than a coin: the project means something else."""
    foretold = np.clip(chance(np.where(happy, 1, -1) * (inputs @ LEXICON_WEIGHTS)), 0.05, 0.95)
    return max(float(chance(4 + np.log(2 * foretold).sum() / 4)), 0.01)


@dataclass(frozen=True)
class DefaultMethod:
    """A row of features is the ending's evidence, then the version of the starting model to use for it."""

    language: str
    starting_labels: bool = True  # False starts from the lexicon alone

    @property
    def key(self) -> Any:
        return _VERSION, _resources_hash(self.language)

    def feature_names(self, dimensions: Sequence[str]) -> list[str]:
        return [*FEATURES, "version of the starting model"]

    def features(self, story: Story) -> Floats:
        return self.read(story)[0]

    def read(self, story: Story) -> tuple[Floats, Arrays]:
        """The features, and each word's part in them."""
        version = start.version_for(story.fingerprint, start.training_novels(self.language))
        evidence = read_ending(story)
        return np.append(evidence.totals(), [version]), evidence.by_word(story)

    def fit(self, features: Floats, happy: NDArray[np.bool_]) -> DefaultModel:
        starting = start.starting_model(self.language)
        return adapt(starting if self.starting_labels else starting.unlabelled(), features, happy)


@cache
def _resources_hash(code: str) -> str:
    files = lexicon_file(code), start.model_file(code), start.novels_file(code)
    return hashlib.sha256("".join(file.read_text("utf-8") for file in files).encode()).hexdigest()
