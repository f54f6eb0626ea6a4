"""Honest scores: every prediction comes from a model that saw no novel by the same author."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from engine.errors import Problem
from engine.library.novel import Novel
from engine.library.shelf import linked_groups
from engine.statistics import Flags, Floats, wilson

if TYPE_CHECKING:
    from engine.endings.method import Method

Groups = NDArray[np.intp]

FOLDS = 10
FEWEST_OF_EACH = 5
FEWEST_AUTHORS = 3
_RESAMPLES = 1000


@dataclass(frozen=True)
class Score:
    f1: float  # macro
    interval: tuple[float, float]  # 95%
    auc: float
    accuracy: float
    baseline: float  # the macro F1 of always choosing the larger class
    novels: int
    happy: int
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


def held_out(method: "Method", features: Floats, happy: Flags, folds: Groups) -> Floats:
    """Each novel's probability from a model of the other folds. NaN where those have too few labels."""
    probabilities = np.full(len(happy), np.nan)
    for fold in np.unique(folds):
        tested = folds == fold
        with suppress(Problem):
            probabilities[tested] = method.fit(features[~tested], happy[~tested]).probabilities(
                features[tested]
            )
    return probabilities


def macro_f1(happy: Flags, predicted: Flags, weights: Floats | None = None) -> Floats:
    """One score, or one for each row of weights."""
    weights = np.ones(len(happy)) if weights is None else weights
    wrong = weights @ (happy != predicted)
    right = [2 * (weights @ (happy & predicted)), 2 * (weights @ (~happy & ~predicted))]
    return np.mean([hits / np.maximum(hits + wrong, 1) for hits in right], axis=0)


def resampled(groups: Groups) -> Floats:
    """Bootstrap weights, resamples by novels. Whole authors are drawn, since their novels are alike."""
    names, group_of = np.unique(groups, return_inverse=True)
    picks = np.random.default_rng(0).integers(len(names), size=(_RESAMPLES, len(names)))
    return np.array([np.bincount(row, minlength=len(names)) for row in picks], float).take(group_of, axis=1)


def score(happy: Flags, probabilities: Floats, groups: Groups) -> Score:
    """Raises a Problem that says what is missing, if the labels are too few for a score."""
    counts, authors = (int(happy.sum()), int((~happy).sum())), len(np.unique(groups))
    if min(counts) < FEWEST_OF_EACH:
        # Without the counts, which could give a colleague's labels away.
        raise Problem(f"Too few labels for a score. It takes {FEWEST_OF_EACH} of each kind.")
    if authors < FEWEST_AUTHORS or np.isnan(probabilities).any():
        raise Problem("Too few authors for a score. Label both kinds of ending by more authors.")
    predicted = probabilities >= 0.5
    f1 = float(macro_f1(happy, predicted))
    low, high = np.percentile(macro_f1(happy, predicted, resampled(groups)), [2.5, 97.5])
    # Resampling a few novels that are all right would claim certainty, so it is never narrower than this.
    least_low, least_high = wilson(f1 * len(happy), len(happy))
    return Score(
        f1=f1,
        interval=(min(float(low), least_low), max(float(high), least_high)),
        auc=float((np.sign(probabilities[happy][:, None] - probabilities[~happy]).mean() + 1) / 2),
        accuracy=float((happy == predicted).mean()),
        baseline=float(macro_f1(happy, np.full(len(happy), counts[0] >= counts[1]))),
        novels=len(happy),
        happy=counts[0],
        authors=authors,
    )
