"""Shares in groups of novels of which only some are labelled, with 95% intervals. Arithmetic only.

A share has two doubts. One is what the unlabelled novels of the project would answer: a random sample of
them tells, and the model's predictions sharpen it (prediction-powered inference). The other is whether
other authors would have answered alike. Each gives a Wilson interval, and the two are added in squares.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import hypot, inf, isfinite

import numpy as np
from numpy.typing import NDArray

from engine.statistics import Estimate, Flags, Floats, wilson

FEWEST_PICKS = 5  # a smaller sample of a group is counted, but does not speak for its other novels
_FEWEST_TO_WEIGH = 10  # degrees of freedom, below which the predictions get no weight
_GREATEST_WEIGHT = 2.0
# Until pairs of novels by one author say otherwise, this many imagined pairs are this much alike.
_IMAGINED_PAIRS, _USUAL_KINSHIP = 4, 0.25
_IMAGINED_NOVELS = 3  # with the widest spread that a scale allows


@dataclass(frozen=True)
class Sample:
    """A row for each novel, and a column for each answer. A row that is known adds up to 1."""

    answers: Floats  # NaN without a label
    predictions: Floats  # NaN without one; none comes from a model that saw the novel's label
    is_random: Flags  # labelled, and picked by chance
    authors: NDArray[np.intp]

    @classmethod
    def joined(cls, samples: list["Sample"]) -> "Sample":
        return cls(*map(np.concatenate, zip(*(vars(sample).values() for sample in samples), strict=True)))

    def weighted(self, weights: Sequence[float]) -> "Sample":
        """As if there were two answers, and each of today's were so much of the first."""
        both = np.c_[weights, 1 - np.array(weights)]
        return replace(self, answers=self.answers @ both, predictions=self.predictions @ both)

    def take(self, rows: NDArray[np.intp]) -> "Sample":
        return Sample(self.answers[rows], self.predictions[rows], self.is_random[rows], self.authors[rows])

    @property
    def is_labelled(self) -> Flags:
        return ~np.isnan(self.answers[:, 0])

    @property
    def is_predicted(self) -> Flags:
        return ~np.isnan(self.predictions[:, 0])

    def guesses(self) -> Floats:
        """A novel without a prediction gets the others' mean, which moves nothing."""
        known = self.is_predicted
        usual = self.predictions[known].mean(0) if known.any() else 0
        return np.where(known[:, None], self.predictions, usual)


@dataclass(frozen=True)
class Basis:
    """All that one share's interval depends on."""

    value: float
    novels: int
    labelled: int
    hits: float  # among the labelled
    picks: int  # those of the labelled that were picked by chance
    picked_hits: float
    unexplained: float  # the part of the answers' variance that the predictions leave
    spread: float  # that variance, as a part of the greatest possible: 1, except for the mean of a scale
    independent: float  # as how many unrelated novels the group counts; infinite for the project's own share

    @property
    def is_guessed(self) -> bool:
        """Nothing checks the unlabelled novels, so the interval allows them any answer."""
        return self.labelled < self.novels and self.picks < FEWEST_PICKS

    def _in_project(self) -> tuple[float, float]:
        unlabelled = self.novels - self.labelled
        if not unlabelled:
            return self.value, self.value
        least, most = self.hits / self.novels, (self.hits + unlabelled) / self.novels
        if self.is_guessed:
            return least, most
        pool, chosen = unlabelled + self.picks, self.hits - self.picked_hits
        worth = self.picks * (pool - 1) / unlabelled / (self.unexplained * self.spread)
        share = min(max((self.value * self.novels - chosen) / pool, 0), 1)
        low, high = ((chosen + pool * end) / self.novels for end in wilson(share * worth, worth))
        return max(low, least), min(high, most)

    def unchecked(self) -> Estimate:
        """The part of the interval that is not chance: how far a guess may be wrong."""
        return Estimate(self.value, *self._in_project() if self.is_guessed else (self.value, self.value))

    def estimate(self) -> Estimate:
        low, high = self._in_project()
        if isfinite(self.independent):
            worth = self.independent / self.spread
            if self.is_guessed:
                low, high = wilson(low * worth, worth)[0], wilson(high * worth, worth)[1]
            else:
                below, above = wilson(self.value * worth, worth)
                low = self.value - hypot(self.value - low, self.value - below)
                high = self.value + hypot(high - self.value, above - self.value)
        return Estimate(self.value, max(min(low, self.value), 0.0), min(max(high, self.value), 1.0))

    def of_the_labelled(self) -> Estimate | None:
        """Their own share, which says nothing of the others unless they are a random draw."""
        if not self.labelled:
            return None
        siblings = (self.novels / self.independent - 1) * (self.labelled - 1) / max(self.novels - 1, 1)
        independent = self.labelled / (1 + siblings) if isfinite(self.independent) else inf
        value = min(self.hits / self.labelled, 1.0)
        return replace(self, value=value, novels=self.labelled, independent=independent).estimate()

    def reach_with(self, more: int) -> float:
        """Half the interval's likely width after so many more random labels."""
        # A share of 0 or 1 in a few labels is unlikely to last.
        share = (self.value * self.labelled + 1) / (self.labelled + 2) if more else self.value
        hits = self.hits + more * share
        value = (hits + (self.novels - self.labelled - more) * share) / self.novels if more else share
        later = replace(
            self,
            value=value,
            labelled=self.labelled + more,
            hits=hits,
            picks=self.picks + more,
            picked_hits=self.picked_hits + more * share,
        ).estimate()
        return (later.high - later.low) / 2

    def labels_for(self, reach: float) -> int:
        """The fewest further random labels that give this reach. If none do, all that are left."""
        counts = range(self.novels - self.labelled)
        if not counts or self.reach_with(0) <= reach:
            return 0
        return bisect_left(counts, True, lo=1, key=lambda more: self.reach_with(more) <= reach)

    def labels_saved(self) -> float:
        """How many more random labels would give as narrow an interval without the predictions."""
        if self.is_guessed or self.labelled == self.novels:
            return 0
        pool = self.novels - self.labelled + self.picks
        return 1 / (self.unexplained * (1 / self.picks - 1 / pool) + 1 / pool) - self.picks


def bases(groups: list[Sample], kinship: Floats | None) -> list[list[Basis]]:
    """For each group and answer. Without `kinship`, the shares are those of these very novels."""
    weight, unexplained = _weigh(groups)
    spread, found = _spread(groups), []
    for group in groups:
        count, labelled = len(group.authors), group.is_labelled
        hits, picked = group.answers[labelled].sum(0), group.answers[group.is_random].sum(0)
        values = (hits + _of_the_unlabelled(group, weight) * (~labelled).sum()) / count
        siblings = (np.bincount(group.authors) ** 2).sum() / count - 1
        found.append(
            [
                Basis(
                    min(float(values[answer]), 1.0),
                    count,
                    int(labelled.sum()),
                    float(hits[answer]),
                    int(group.is_random.sum()),
                    float(picked[answer]),
                    float(unexplained[answer]) if group.is_predicted.any() else 1.0,
                    spread,
                    inf if kinship is None else float(count / (1 + siblings * kinship[answer])),
                )
                for answer in range(len(values))
            ]
        )
    return found


def _of_the_unlabelled(group: Sample, weight: float) -> Floats:
    picks, rest, guesses = group.is_random, ~group.is_labelled, group.guesses()
    if picks.sum() >= FEWEST_PICKS and rest.any():
        shares = group.answers[picks].mean(0) + weight * (guesses[rest].mean(0) - guesses[picks].mean(0))
        return shares.clip(0) / shares.clip(0).sum()
    if (rest & group.is_predicted).any():
        return group.predictions[rest & group.is_predicted].mean(0)
    return np.full(guesses.shape[1], 1 / guesses.shape[1]) if rest.all() else group.answers[~rest].mean(0)


def _weigh(groups: list[Sample]) -> tuple[float, Floats]:
    """The predictions' weight, and for each answer the variance that they leave.

    It is the slope of the random labels on their predictions within groups, so a useless model gets none.
    One weight serves all answers, so that their shares add up.
    """
    usable = [group for group in groups if group.is_random.sum() > 1 and group.is_predicted.any()]
    freedom = sum(int(group.is_random.sum()) - 1 for group in usable)
    nothing = 0.0, np.ones(groups[0].answers.shape[1] if groups else 0)
    if freedom < _FEWEST_TO_WEIGH:
        return nothing
    answers = np.concatenate([_centred(group.answers[group.is_random]) for group in usable])
    guesses = np.concatenate([_centred(group.guesses()[group.is_random]) for group in usable])
    if (together := (answers * guesses).sum()) <= 1e-9:
        return nothing
    weight = min(together / (guesses**2).sum(), _GREATEST_WEIGHT)
    # One imagined novel that the model gets wrong keeps a lucky sample from looking certain.
    left, whole = ((answers - weight * guesses) ** 2).sum(0) + 0.5, (answers**2).sum(0) + 0.5
    # The weight was fitted on the same labels, and is itself uncertain.
    return float(weight), left / whole * freedom / (freedom - 2)


def _spread(groups: list[Sample]) -> float:
    given = [group.answers[group.is_labelled, 0] for group in groups if group.is_labelled.any()]
    greatest = sum(len(each) * each.mean() * (1 - each.mean()) for each in given) + _IMAGINED_NOVELS / 4
    return float(1 - sum((each * (1 - each)).sum() for each in given) / greatest)


def _centred(values: Floats) -> Floats:
    return values - values.mean(0)


def kinship(sample: Sample) -> Floats:
    """For each answer, how alike two novels of one author are: their correlation, from 0 to 1."""
    answers, authors = sample.answers[sample.is_labelled], sample.authors[sample.is_labelled]
    counts = np.bincount(authors)
    if not (counts > 1).any():
        return np.full(answers.shape[1], _USUAL_KINSHIP)
    sums = np.array([np.bincount(authors, column) for column in answers.T]).T
    within = ((answers - sums[authors] / counts[authors, None]) ** 2).sum(0)
    pairs, variance = len(authors) - (counts > 0).sum(), answers.var(0, ddof=1)
    alike = np.where(variance > 0, 1 - within / pairs / variance.clip(1e-9), _USUAL_KINSHIP)
    return ((pairs * alike + _IMAGINED_PAIRS * _USUAL_KINSHIP) / (pairs + _IMAGINED_PAIRS)).clip(0, 1)


def difference(both: Sequence[Estimate], unchecked: Sequence[Estimate]) -> Estimate:
    """The first less the second, with Newcombe's interval. What is `unchecked` of each is added in full."""
    (one, other), (one_bound, other_bound) = both, unchecked
    down = hypot(one_bound.low - one.low, other.high - other_bound.high)
    up = hypot(one.high - one_bound.high, other_bound.low - other.low)
    low, high = one_bound.low - other_bound.high - down, one_bound.high - other_bound.low + up
    return Estimate(one.value - other.value, low, high)
