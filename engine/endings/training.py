"""Train one language's model. Runs in a worker, on plain inputs."""

from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.endings.default.method import DefaultMethod, seen_by_start
from engine.endings.method import Method, method_for
from engine.endings.settings import Settings
from engine.errors import Problem
from engine.learning.scores import Groups, author_folds, held_out, score
from engine.statistics import Flags, Floats
from store.packing import Arrays


@dataclass(frozen=True)
class Task:
    """A row for each novel that has features, in an order that does not depend on the order of import."""

    key: str
    language: str
    settings: Settings
    novels: NDArray[np.intp]
    features: Floats
    labelled: Flags  # happy or not happy; unsure never trains
    happy: Flags
    groups: Groups

    @property
    def method(self) -> Method:
        return method_for(self.settings.model, self.settings, self.language)

    @property
    def examples(self) -> tuple[Floats, Flags, Groups]:
        """The features, labels and author groups of the labelled novels."""
        return self.features[self.labelled], self.happy[self.labelled], self.groups[self.labelled]


@dataclass(frozen=True)
class Outcome:
    key: str
    info: dict[str, Any]  # scored, score, no score (why), no model (why), overlap
    arrays: Arrays  # novels, probabilities (NaN for none), and the model's own


def train(task: Task, scored: bool) -> Outcome:
    """Predict the unlabelled novels. `scored` adds the slower part: held-out predictions and the score."""
    features, happy, groups = task.examples
    probabilities = np.full(len(task.novels), np.nan)
    arrays: dict[str, NDArray[Any]] = {"novels": task.novels, "probabilities": probabilities}
    info: dict[str, Any] = {"scored": scored}
    try:
        model = task.method.fit(features, happy)
        arrays |= {f"model {name}": array for name, array in model.arrays().items()}
        if not task.labelled.all():
            probabilities[~task.labelled] = model.probabilities(task.features[~task.labelled])
    except Problem as problem:
        info["no model"] = str(problem)
    if scored:
        probabilities[task.labelled] = held_out(task.method, features, happy, author_folds(groups))
        try:
            info["score"] = asdict(score(happy, probabilities[task.labelled], groups))
        except Problem as problem:
            info["no score"] = str(problem)
        if isinstance(task.method, DefaultMethod) and seen_by_start(task.features).any():
            info["overlap"] = _overlap(task)
    return Outcome(task.key, info, arrays)


def _overlap(task: Task) -> dict[str, Any]:
    """How many novels the starting model was fitted on, and the score without its labels."""
    features, happy, groups = task.examples
    unaided = DefaultMethod(task.language, starting_labels=False)
    overlap: dict[str, Any] = {"novels": int(seen_by_start(task.features).sum()), "score": None}
    with suppress(Problem):
        probabilities = held_out(unaided, features, happy, author_folds(groups))
        overlap["score"] = asdict(score(happy, probabilities, groups))
    return overlap


def warm_up() -> None:
    """Load the libraries in a new worker, before the first label waits for them."""
    import sklearn.model_selection
    import sklearn.svm  # noqa: F401
