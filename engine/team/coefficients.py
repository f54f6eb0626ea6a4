"""Raw agreement, Cohen's kappa and Krippendorff's alpha for nominal labels, with intervals.

Each is a function of weighted patterns: a pattern is the labels that one novel got, and its weight is how
many novels got them. The interval is a Bayesian bootstrap, which draws those weights at random.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

from engine.statistics import Estimate

Floats = NDArray[np.float64]
Pattern = tuple[int, ...]
Measure = Callable[[list[Pattern], int, Floats], Floats]

_DRAWS = 4000
# This many imagined novels, spread over every pair of labels, join each draw. Without them, three novels
# on which two people agree would give an interval from 1 to 1.
_PRIOR = 2.0


def _coincidences(patterns: list[Pattern], size: int, weights: Floats) -> tuple[Floats, Floats]:
    """How many pairable labels agree, and how many there are of each label."""
    counts = np.array([np.bincount(pattern, minlength=size) for pattern in patterns], float)
    agreeing = (counts * (counts - 1)).sum(1) / (counts.sum(1) - 1)
    return weights @ agreeing, weights @ counts


def _raw(patterns: list[Pattern], size: int, weights: Floats) -> Floats:
    agreeing, totals = _coincidences(patterns, size, weights)
    return agreeing / totals.sum(1)


def _alpha(patterns: list[Pattern], size: int, weights: Floats) -> Floats:
    agreeing, totals = _coincidences(patterns, size, weights)
    pairable = totals.sum(1)
    return 1 - (pairable - 1) * (pairable - agreeing) / (pairable**2 - (totals**2).sum(1))


def _kappa(patterns: list[Pattern], size: int, weights: Floats) -> Floats:
    shares = weights / weights.sum(1, keepdims=True)
    first, second = (shares @ np.eye(size)[list(labels)] for labels in zip(*patterns, strict=True))
    by_chance = (first * second).sum(1)
    return (_raw(patterns, size, weights) - by_chance) / (1 - by_chance)


def _estimate(
    measure: Measure, units: Iterable[Sequence[str]], labels: Sequence[str], fewest: int
) -> Estimate | None:
    """None with fewer than `fewest` different labels in the units."""
    seen = Counter(tuple(map(labels.index, unit)) for unit in units if len(unit) > 1)
    if len({label for pattern in seen for label in pattern}) < fewest:
        return None
    imagined = set(product(range(len(labels)), repeat=2))
    patterns = sorted(imagined.union(seen))
    counts = np.array([seen[pattern] for pattern in patterns], float)
    prior = np.array([pattern in imagined for pattern in patterns]) * _PRIOR / len(imagined)
    draws = np.random.default_rng(0).gamma(counts + prior, size=(_DRAWS, len(patterns)))
    draws *= counts.sum() / draws.sum(1, keepdims=True)
    value = float(measure(patterns, len(labels), counts[None])[0])
    low, high = np.nanquantile(measure(patterns, len(labels), draws), [0.025, 0.975]).tolist()
    return Estimate(value, max(min(low, value), -1.0), max(high, value))


def raw_agreement(units: Iterable[Sequence[str]], labels: Sequence[str]) -> Estimate | None:
    """The chance that another reader of a novel gave the same label. None if no novel has two."""
    return _estimate(_raw, map(sorted, units), labels, 1)


def cohens_kappa(pairs: Iterable[Sequence[str]], labels: Sequence[str]) -> Estimate | None:
    """None where it is undefined: both gave one and the same label throughout."""
    return _estimate(_kappa, pairs, labels, 2)


def krippendorffs_alpha(units: Iterable[Sequence[str]], labels: Sequence[str]) -> Estimate | None:
    """A unit is the labels of one novel, however many. None where all labels are the same."""
    return _estimate(_alpha, map(sorted, units), labels, 2)
