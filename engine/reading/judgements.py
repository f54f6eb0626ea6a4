"""From a model's scores to features, which are 0 for a toss-up and about ±1 for a usual novel."""

from typing import NamedTuple

import numpy as np

from engine.reading.kinds import Stored
from engine.statistics import Floats

# In log-odds. A model that says much the same of every novel is given little say.
_FAINT_SPREAD = 0.25
_HALF_TRUSTED = 2  # other novels
_FURTHEST = 3  # standard deviations


class Calibration(NamedTuple):
    """Of a model's log-odds for the first of two answers."""

    toss_up: float
    spread: float


class Comparison:
    """What one model said to one question, of the novels of one language.

    A novel's judgement is the mean of the scores after its page and those after all its passages. Models lean
    to some answers, so without a calibration each novel is set against the others.
    """

    def __init__(self, readings: dict[int, Stored], calibration: Calibration | None = None) -> None:
        self.readings = readings
        first, last = (_centred([each["passages"][at][2] for each in readings.values()]) for at in (0, -1))
        judgements, others = (first + last) / 2, len(readings) - 1
        if calibration:
            self._usual, self._scale = _centred([[calibration.toss_up, 0]])[0], 2 / calibration.spread
        else:
            spread = np.sqrt(judgements.var(axis=0).mean() + _FAINT_SPREAD**2)
            self._usual, self._scale = judgements.mean(axis=0), others / (others + _HALF_TRUSTED) / spread
        differences = judgements - self._usual
        self.features = dict(zip(readings, differences * self._scales(differences), strict=True))

    def _scales(self, differences: Floats) -> Floats:
        furthest = np.abs(differences).max(axis=-1, keepdims=True) * self._scale
        return self._scale / np.maximum(furthest / _FURTHEST, 1)

    def sways(self, novel: int) -> Floats:
        """Passages by answers. Their sum is the novel's features."""
        scores = _centred([scores for _, _, scores in self.readings[novel]["passages"]])
        steps = np.vstack([scores[0] - self._usual, np.diff(scores, axis=0) / 2])
        return steps * self._scales(steps.sum(axis=0))


def _centred(scores: list[list[float]]) -> Floats:
    rows = np.array(scores, float)
    return rows - rows.mean(axis=1, keepdims=True)
