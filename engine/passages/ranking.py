"""Which passage a model likes best, in a time that hardly grows with the corpus."""

import numpy as np
from numpy.typing import NDArray

from engine.passages.index import Index
from engine.passages.model import Model

# One answer changes the model little. Beyond this many passages, each answer has only those scored anew
# that have waited longest, and the leading ones of the rest.
SCORED_AT_ONCE = 400_000
_LEADING = 500


class Ranking:
    """Of one language's passages."""

    def __init__(self, index: Index, code: str) -> None:
        self._index = index
        self._places = [place for place, novel in enumerate(index.novels) if novel.language == code]
        self._scores = np.full(len(index), -np.inf, np.float32)
        self._model: Model | None = None
        self._scored: dict[int, int] = {}  # by the place of a novel: with the how-manieth model
        self._models = 0

    def best(self, model: Model, is_open: NDArray[np.bool_]) -> tuple[float, int]:
        """The highest score among the open passages, and that passage's number."""
        self._score(model, is_open)
        scores = np.where(is_open, self._scores, -np.inf)
        if min(self._scored.values(), default=self._models) == self._models:
            leading = np.array([scores.argmax()])
        else:
            leading = np.argpartition(scores, -min(_LEADING, len(scores)))[-_LEADING:]
        fresh = [
            (self._score_of(model, number), number)
            for number in leading[np.isfinite(scores[leading])].tolist()
        ]
        return max(fresh, default=(-np.inf, 0))

    def _score(self, model: Model, is_open: NDArray[np.bool_]) -> None:
        index, room = self._index, 0
        if model is not self._model:
            if self._model is None or model.words != self._model.words:
                self._scored = {}
            self._model, self._models, room = model, self._models + 1, SCORED_AT_ONCE
        places = [place for place in self._places if is_open[index.numbers(place)].any()]
        self._scored = {place: self._scored.get(place, 0) for place in places}
        for place in sorted(places, key=self._scored.__getitem__):
            if room <= 0 and self._scored[place]:
                break
            part = index.parts[place]
            self._scores[index.numbers(place)] = part.matrix @ model.weights / part.lengths + model.intercept
            self._scored[place], room = self._models, room - len(part)

    def _score_of(self, model: Model, number: int) -> float:
        place, at = self._index.locate(number)
        part = self._index.parts[place]
        return float(model.weights[part.terms(at)].sum() / part.lengths[at] + model.intercept)
