"""Train one question's model of one language. Runs in a worker, on plain inputs."""

from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.codebook.questions import Question
from engine.errors import Problem
from engine.jobs import Progress, quietly
from engine.learning.learner import Blend, Learner
from engine.learning.method import NO_ANSWER, Answers, Method
from engine.learning.scores import Groups, auc, author_folds, held_out, score
from engine.statistics import Flags, Floats
from store.packing import Arrays

_CURVE_COUNTS, _CURVE_REPEATS, _CURVE_FOLDS = (0, 2, 5, 10, 20, 40, 80, 160, 320, 640, 1280), 4, 5


@dataclass(frozen=True)
class Task:
    """A row for each novel that has features, in an order that does not depend on the order of import."""

    key: str
    question: Question
    variant: str
    language: str
    method: Learner
    novels: NDArray[np.intp]
    groups: Groups
    features: Floats
    unaided: Floats  # see OwnFeatures
    familiar: Flags
    unstarted: Method | None
    answers: Answers

    @property
    def labelled(self) -> Flags:
        """An unsure label never trains."""
        return self.answers != NO_ANSWER

    @property
    def examples(self) -> tuple[Floats, Answers, Groups]:
        """The features, answers and author groups of the labelled novels."""
        return self.features[self.labelled], self.answers[self.labelled], self.groups[self.labelled]

    def model_for(self, row: int) -> Blend:
        """The one that predicts the novel: for a labelled novel, that of its fold."""
        features, answers, groups = self.examples
        if not self.labelled[row]:
            return self.method.fit(features, answers)
        folds = author_folds(groups)
        others = folds != folds[self.labelled[:row].sum()]
        return self.method.fit(features[others], answers[others])


def taught(key: str) -> str:
    """A task's key without its close readings. They come by the hundred, and are no step of a person's."""
    return key.partition(" ")[0]


@dataclass(frozen=True)
class Outcome:
    key: str
    info: dict[str, Any]  # answers, scored, score, no score (why), no model (why), overlap, leaning, sources
    arrays: Arrays  # novels; probabilities and unaided, which are novels by answers, with NaN for none


def train(task: Task, scored: bool, progress: Progress = quietly) -> Outcome:
    """Predict the unlabelled novels. `scored` adds the slower part: held-out predictions and the score."""
    (features, answers, groups), labelled = task.examples, task.labelled
    probabilities, unaided = np.full((2, len(task.novels), task.method.answers), np.nan)
    info: dict[str, Any] = {"answers": task.question.ids, "scored": scored}
    try:
        model = task.method.fit(features, answers)
        info |= {"leaning": model.leaning(), "sources": model.sources(task.features)}
        if not labelled.all():
            probabilities[~labelled] = model.probabilities(task.features[~labelled])
            unaided[~labelled] = model.probabilities(task.unaided[~labelled])
    except Problem as problem:
        info["no model"] = _why_words_fail(task) or str(problem)
    if scored:
        probabilities[labelled], unaided[labelled] = held_out(
            task.method, features, answers, author_folds(groups), task.unaided[labelled], progress=progress
        )
        try:
            info["score"] = asdict(score(answers, unaided[labelled], groups))
        except Problem as problem:
            info["no score"] = str(problem)
        if task.familiar.any():
            info["overlap"] = _overlap(task, progress)
    return Outcome(
        task.key, info, {"novels": task.novels, "probabilities": probabilities, "unaided": unaided}
    )


def _why_words_fail(task: Task) -> str | None:
    if not task.method.lens or not any(answer.words for answer in task.question.answers):
        return None
    if len(task.novels) == 1:
        return "The model compares novels, and this is the only one in its language. Add more novels."
    return "None of the typical words tells these novels apart. Give others, or label more novels."


def _overlap(task: Task, progress: Progress) -> dict[str, Any]:
    """How many novels the starting model was fitted on, and the score without its labels."""
    (features, answers, groups), method = task.examples, replace(task.method, own=task.unstarted)
    overlap: dict[str, Any] = {"novels": int(task.familiar.sum()), "score": None}
    with suppress(Problem):
        found = held_out(
            method, features, answers, author_folds(groups), task.unaided[task.labelled], progress=progress
        )
        overlap["score"] = asdict(score(answers, found[1], groups))
    return overlap


@dataclass(frozen=True)
class LearningCurve:
    """The same labelled novels, judged by models of ever more answers. The first has none."""

    novels: int
    answers: list[int]
    right: list[float]  # the share of the suggestions
    auc: list[float]


def learning_curve(task: Task, progress: Progress = quietly) -> LearningCurve:
    """Each model learns from a random part of other authors' novels."""
    (features, answers, groups), tested = task.examples, task.unaided[task.labelled]
    shuffles = [author_folds(groups, repeat) % _CURVE_FOLDS for repeat in range(_CURVE_REPEATS)]
    most = len(answers) - max(np.bincount(folds).max() for folds in shuffles)
    counts = [count for count in _CURVE_COUNTS if count < 0.8 * most] + [int(most)]
    # Without a model, every answer is as likely.
    found = np.full((len(counts), len(shuffles), len(answers), task.method.answers), 1 / task.method.answers)
    for repeat, folds in enumerate(shuffles):
        for fold in np.unique(folds).tolist():
            order = np.random.default_rng([repeat, fold]).permutation(np.flatnonzero(folds != fold))
            for place, count in enumerate(counts):
                progress(repeat, len(shuffles), "Drawing the learning curve")
                with suppress(Problem):
                    model = task.method.fit(features[order[:count]], answers[order[:count]])
                    found[place, repeat, folds == fold] = model.probabilities(tested[folds == fold])
    best = found == found.max(axis=-1, keepdims=True)
    right = (best / best.sum(axis=-1, keepdims=True))[:, :, np.arange(len(answers)), answers]
    areas = [float(np.mean([auc(answers, each) for each in repeats])) for repeats in found]
    return LearningCurve(len(answers), counts, right.mean(axis=(1, 2)).tolist(), areas)
