"""What `tools/train_names.py` fitted for a language, stored and applied as plain numbers."""

import json
import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from engine.text.language import language

WORDS_FILE, WEIGHTS_FILE = "names-everyday.txt", "names-weights.json"

# Of a logistic regression: one for each feature, then the intercept.
Weights = list[float]


@dataclass(frozen=True)
class NounModel:
    """Where every noun has a capital. Each pair is for a person against a noun and a place."""

    contexts: dict[str, dict[str, tuple[float, float]]]  # by the place near the word, then by what is there
    spellings: dict[str, tuple[float, float]]
    reputations: dict[str, float]
    name: Weights

    def spelling_odds(self, cues: list[str]) -> tuple[float, float]:
        noun = place = 0.0
        for pair in map(self.spellings.get, cues):
            if pair:
                noun += pair[0]
                place += pair[1]
        return noun, place


@dataclass(frozen=True)
class Model:
    everyday: frozenset[str]
    # How much a neighbouring word or an ending speaks for a person, as log odds.
    cues: dict[str, float]
    # From -1 to 1: whether a word names a person in the novels of several other authors.
    reputations: dict[str, float]
    person: Weights
    same_person: Weights
    # Where capitals do not mark names, this takes the place of the cues, the reputations and `person`.
    nouns: NounModel | None = None


@cache
def model(code: str) -> Model:
    folder = language(code).folder
    everyday = frozenset((folder / WORDS_FILE).read_text("utf-8").split())
    weights = json.loads((folder / WEIGHTS_FILE).read_text("utf-8"))
    nouns = weights.pop("nouns", None)
    return Model(everyday, **weights, nouns=nouns and NounModel(**nouns))


def log_odds(weights: Weights, features: NDArray[np.float64]) -> NDArray[np.float64]:
    """One value for each row of features."""
    return features @ weights[:-1] + weights[-1]


def chance(odds: float) -> float:
    return 1 / (1 + math.exp(min(-odds, 50)))
