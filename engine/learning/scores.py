"""Honest scores: every prediction comes from a model that saw no novel by the same author."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.errors import Problem
from engine.jobs import Progress, quietly
from engine.learning.method import Answers, Method
from engine.library.novel import Novel
from engine.library.shelf import linked_groups
from engine.statistics import Flags, Floats, wilson

Groups = NDArray[np.intp]

FOLDS = 10
FEWEST_OF_EACH = 5
FEWEST_AUTHORS = 3
_RESAMPLES = 1000


@dataclass(frozen=True)
class Score:
    f1: float  # macro
    interval: tuple[float, float]  # 95%
    auc: float  # the mean over the answers, each against the rest
    accuracy: float
    baseline: float  # the macro F1 of always choosing the commonest answer
    novels: int
    authors: int


def author_groups(novels: Sequence[Novel]) -> Groups:
    """A number for each novel, shared by all of one author and by all editions of one work."""
    links = [(f"author {novel.author}", f"work {novel.work}") for novel in novels if novel.author]
    linked = linked_groups(links)
    numbers: dict[str, int] = {}
    names = (linked.get(f"work {novel.work}", f"work {novel.work}") for novel in novels)
    return np.array([numbers.setdefault(name, len(numbers)) for name in names], np.intp)


def author_folds(groups: Groups, seed: int = 0) -> Groups:
    """Each novel's fold. Shuffled authors, the most prolific first, each join the smallest fold."""
    names, group_of, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    fold_of, filled = np.zeros(len(names), np.intp), np.zeros(FOLDS, np.intp)
    shuffled = np.random.default_rng(seed).permutation(len(names))
    for group in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
        fold_of[group] = filled.argmin()
        filled[fold_of[group]] += sizes[group]
    return fold_of[group_of]


def held_out(
    method: Method,
    features: Floats,
    answers: Answers,
    folds: Groups,
    *others: Floats,
    progress: Progress = quietly,
) -> list[Floats]:
    """Each novel's probabilities from a model of the other folds. NaN where those have too few labels.

    One array for the features, and one for each other reading of the same novels.
    """
    found = [np.full((len(answers), method.answers), np.nan) for _ in (features, *others)]
    for fold in np.unique(folds):
        progress(int(fold), FOLDS, "Scoring")
        tested = folds == fold
        with suppress(Problem):
            model = method.fit(features[~tested], answers[~tested])
            for probabilities, rows in zip(found, (features, *others), strict=True):
                probabilities[tested] = model.probabilities(rows[tested])
    return found


def macro_f1(answers: Answers | Flags, suggested: Answers | Flags, weights: Floats | None = None) -> Floats:
    """The mean over the answers that were given. One score, or one for each row of weights."""
    weights = np.ones(len(answers)) if weights is None else weights
    each = []
    for answer in np.unique(answers):
        given, claimed = answers == answer, suggested == answer
        each.append(2 * (weights @ (given & claimed)) / np.maximum(weights @ given + weights @ claimed, 1))
    return np.mean(each, axis=0)


def auc(answers: Answers, probabilities: Floats) -> float:
    """How often a novel with an answer is ranked above one without it."""
    each = []
    for answer in np.unique(answers):
        ranked = probabilities[:, answer]
        given, others = ranked[answers == answer], np.sort(ranked[answers != answer])
        below = np.searchsorted(others, given) + np.searchsorted(others, given, "right")
        each.append(below.mean() / 2 / len(others))
    return float(np.mean(each))


def resampled(groups: Groups) -> Floats:
    """Bootstrap weights, resamples by novels. Whole authors are drawn, since their novels are alike."""
    names, group_of = np.unique(groups, return_inverse=True)
    picks = np.random.default_rng(0).integers(len(names), size=(_RESAMPLES, len(names)))
    return np.array([np.bincount(row, minlength=len(names)) for row in picks], float).take(group_of, axis=1)


def has_enough(answers: Answers) -> bool:
    return (np.bincount(answers) >= FEWEST_OF_EACH).sum() >= 2


def score(answers: Answers, probabilities: Floats, groups: Groups) -> Score:
    """Raises a Problem that says what is missing, if the labels are too few for a score."""
    authors = len(np.unique(groups))
    if not has_enough(answers):
        # Without the counts, which could give a colleague's labels away.
        raise Problem(f"Too few labels for a score. It takes {FEWEST_OF_EACH} each of two answers.")
    if authors < FEWEST_AUTHORS or np.isnan(probabilities).any():
        raise Problem("Too few authors for a score. Each answer needs novels by more authors.")
    suggested = probabilities.argmax(axis=1)
    f1 = float(macro_f1(answers, suggested))
    low, high = np.percentile(macro_f1(answers, suggested, resampled(groups)), [2.5, 97.5])
    # Resampling a few novels that are all right would claim certainty, so it is never narrower than this.
    least_low, least_high = wilson(f1 * len(answers), len(answers))
    return Score(
        f1=f1,
        interval=(min(float(low), least_low), max(float(high), least_high)),
        auc=auc(answers, probabilities),
        accuracy=float((answers == suggested).mean()),
        baseline=float(macro_f1(answers, np.full(len(answers), np.bincount(answers).argmax()))),
        novels=len(answers),
        authors=authors,
    )
