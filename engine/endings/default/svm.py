"""A linear SVM that begins at the lexicon's own verdict, and leaves it as far as the labels demand."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.endings.default.features import FEATURES
from engine.endings.default.themes import THEMES
from engine.statistics import Floats

# The SVM's inputs: 1 for the intercept, the balance of all themes, then each feature on its own.
INPUTS = ("intercept", "balance", *FEATURES)
# Log-odds of a happy ending for each standard deviation of the balance, before any label.
LEXICON_WEIGHTS = np.array([0, 2.5] + [0] * len(FEATURES))
# A smaller input needs a larger weight, which the SVM resists: single themes move only for many labels.
_FREEDOM = np.array([1, 1] + [0.045] * len(FEATURES))
_ANCHORS = 20
_NEWTON_STEPS = 8
# Keeps the slope finite when every label is on the right side.
_SLOPE_PENALTY = 1 / 16


@dataclass(frozen=True)
class Scale:
    """The mean and spread of the balance and of each feature, among a language's novels."""

    mean: Floats
    spread: Floats

    @classmethod
    def of(cls, features: Floats) -> "Scale":
        columns = _with_balance(features)
        spread = columns.std(axis=0)
        return cls(columns.mean(axis=0), np.where(spread > 0, spread, 1))

    def inputs(self, features: Floats) -> Floats:
        return np.column_stack([np.ones(len(features)), (_with_balance(features) - self.mean) / self.spread])

    def per_feature(self, weights: Floats) -> Floats:
        """How much the log-odds rise with each of the features, as they are before scaling."""
        unscaled = weights[1:] / self.spread
        return unscaled[1:] + unscaled[0] * (np.arange(len(FEATURES)) < len(THEMES))


def _with_balance(features: Floats) -> Floats:
    return np.column_stack([features[:, : len(THEMES)].sum(axis=1, dtype=float), features])


def chance(log_odds: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -log_odds))


def fit_weights(inputs: Floats, happy: NDArray[np.bool_], trust: float = 1) -> Floats:
    """Weights of INPUTS that give log-odds.

    Beside the labels, the SVM learns from anchors: imagined novels, labelled by the lexicon alone, that
    each weigh as much as `trust` labels. So it needs neither many labels nor both classes.
    """
    from sklearn.svm import LinearSVC

    anchors = np.zeros((_ANCHORS, len(INPUTS)))
    anchors[:, 0], anchors[:, 1] = 1, np.linspace(-1.7, 1.7, _ANCHORS)
    expected = chance(anchors @ LEXICON_WEIGHTS)
    examples = np.vstack([inputs, anchors, anchors])
    signs = np.concatenate([np.where(happy, 1, -1), np.repeat([1, -1], _ANCHORS)])
    counts = np.concatenate([np.ones(len(happy)), np.r_[expected, 1 - expected] * trust])
    svm = LinearSVC(C=1, dual=False, fit_intercept=False).fit(examples * _FREEDOM, signs, counts)
    weights = svm.coef_[0] * _FREEDOM
    return weights * _calibration(signs * (examples @ weights), counts)


def _calibration(margins: Floats, counts: Floats) -> float:
    """Platt's slope from margins to log-odds. With no intercept, the verdict stays the SVM's own."""
    slope = 0.0
    for _ in range(_NEWTON_STEPS):
        wrong = chance(-slope * margins)
        rise = counts @ (margins * wrong) - slope * _SLOPE_PENALTY
        slope += float(rise / (counts @ (margins**2 * wrong * (1 - wrong)) + _SLOPE_PENALTY))
    return slope
