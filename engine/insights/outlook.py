"""How good the suggestions for the unlabelled novels are, and whether more labels still change them."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.codebook.labels import BLIND, UNSURE, Label
from engine.codebook.questions import HAPPY, NOT_HAPPY, Question
from engine.learning.method import NO_ANSWER
from engine.statistics import Share, share
from engine.wording import counted

FEWEST_PICKS = 5
FEWEST_LABELS = 40
_FEWEST_RECENT, _RECENT_SHARE = 20, 0.25
_FEWEST_COMPARED = 20
_HARDLY_ANY = 0.02


@dataclass(frozen=True)
class Drift:
    """What the latest labels did to the suggestions for the other novels."""

    labels: int
    changed: int
    compared: int

    @property
    def has_stopped(self) -> bool:
        return self.changed <= _HARDLY_ANY * self.compared

    @property
    def effect(self) -> str:
        return (
            f"The last {self.labels:,} labels changed {self.changed or 'none'} of the "
            f"{counted(self.compared, 'suggestion')} for unlabelled novels."
        )


@dataclass(frozen=True)
class Outlook:
    unlabelled: int
    picks: int  # novels picked at random and labelled blind
    swayed: int  # random picks that do not count, because the suggestion was on show
    accuracy: Share | None  # on the picks, of the suggestions made before they were labelled
    drift: Drift | None  # None while it is too early to tell


def is_test(label: Label) -> bool:
    """Was the novel picked by chance, with a prediction on record?"""
    return label.random_pick and label.prediction is not None and label.label != UNSURE


def is_unswayed(label: Label) -> bool:
    return label.mode == BLIND and not label.revised


def _suggestion(label: Label) -> str:
    """Labels of format 1 hold only the probability of a happy ending."""
    return label.suggestion or (HAPPY if (label.prediction or 0) >= 0.5 else NOT_HAPPY)


def accuracy_on(picks: Iterable[Label], question: Question) -> Share | None:
    right = [question.current(_suggestion(pick)) == pick.label for pick in picks]
    return share(sum(right), len(right)) if len(right) >= FEWEST_PICKS else None


def recent(labels: int) -> int:
    """How many of the latest labels are judged together. One more label means less among many."""
    return max(_FEWEST_RECENT, round(labels * _RECENT_SHARE))


def drift(before: NDArray[np.int8], now: NDArray[np.int8], labels: int) -> Drift | None:
    """From two models' suggestions for the same unlabelled novels."""
    both = (before != NO_ANSWER) & (now != NO_ANSWER)
    if both.sum() < _FEWEST_COMPARED:
        return None
    return Drift(labels, int((before != now)[both].sum()), int(both.sum()))
