"""Raw agreement, Cohen's kappa and Krippendorff's alpha, also for scales, with intervals.

Each is a function of weighted patterns: a pattern is the labels that one novel got, and its weight is how
many novels got them. The interval is a Bayesian bootstrap, which draws those weights at random.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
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
_STEP_RARER = 3.0  # on a scale, each further step between two imagined labels is this much rarer


def _coincidences(patterns: list[Pattern], size: int, weights: Floats) -> Floats:
    """For each draw, how often each label met each other. Every label of a novel counts once in all."""
    counts = np.array([np.bincount(pattern, minlength=size) for pattern in patterns], float)
    met = counts[:, :, None] * (counts[:, None, :] - np.eye(size)) / (counts.sum(1) - 1)[:, None, None]
    return np.tensordot(weights, met, 1)


def _distances(places: Floats) -> Floats:
    return (places[..., :, None] - places[..., None, :]) ** 2


def _beyond_chance(met: Floats, by_chance: Floats, distances: Floats) -> Floats:
    return 1 - (met * distances).sum((1, 2)) / (by_chance * distances).sum((1, 2))


def _raw(patterns: list[Pattern], size: int, weights: Floats) -> Floats:
    met = _coincidences(patterns, size, weights)
    return np.trace(met, axis1=1, axis2=2) / met.sum((1, 2))


def _alpha(ordered: bool, patterns: list[Pattern], size: int, weights: Floats) -> Floats:
    met = _coincidences(patterns, size, weights)
    totals = met.sum(2)
    by_chance = totals[:, :, None] * totals[:, None, :] / (totals.sum(1) - 1)[:, None, None]
    # Krippendorff's ordinal distance is that of the labels' middle ranks.
    distances = _distances(totals.cumsum(1) - totals / 2) if ordered else 1 - np.eye(size)
    return _beyond_chance(met, by_chance, distances)


def _kappa(ordered: bool, patterns: list[Pattern], size: int, weights: Floats) -> Floats:
    met = np.zeros((len(weights), size, size))
    first, second = np.array(patterns).T
    met[:, first, second] = weights / weights.sum(1, keepdims=True)
    by_chance = met.sum(2)[:, :, None] * met.sum(1)[:, None, :]
    distances = _distances(np.arange(size, dtype=float)) if ordered else 1 - np.eye(size)
    return _beyond_chance(met, by_chance, distances)


def _estimate(
    measure: Measure,
    units: Iterable[Sequence[str]],
    labels: Sequence[str],
    fewest: int,
    ordered: bool = False,
) -> Estimate | None:
    """None with fewer than `fewest` different labels in the units."""
    seen = Counter(tuple(map(labels.index, unit)) for unit in units if len(unit) > 1)
    if len({label for pattern in seen for label in pattern}) < fewest:
        return None
    pairs = product(range(len(labels)), repeat=2)
    imagined: dict[Pattern, float] = {(a, b): _STEP_RARER ** -abs(a - b) if ordered else 1 for a, b in pairs}
    patterns = sorted({*imagined, *seen})
    counts = np.array([seen[pattern] for pattern in patterns], float)
    prior = np.array([imagined.get(pattern, 0) for pattern in patterns]) * _PRIOR / sum(imagined.values())
    draws = np.random.default_rng(0).gamma(counts + prior, size=(_DRAWS, len(patterns)))
    draws *= counts.sum() / draws.sum(1, keepdims=True)
    value = float(measure(patterns, len(labels), counts[None])[0])
    low, high = np.nanquantile(measure(patterns, len(labels), draws), [0.025, 0.975]).tolist()
    return Estimate(value, max(min(low, value), -1.0), max(high, value))


def raw_agreement(units: Iterable[Sequence[str]], labels: Sequence[str]) -> Estimate | None:
    """The chance that another reader of a novel gave the same label. None if no novel has two."""
    return _estimate(_raw, map(sorted, units), labels, 1)


def cohens_kappa(
    pairs: Iterable[Sequence[str]], labels: Sequence[str], ordered: bool = False
) -> Estimate | None:
    """With quadratic weights if `ordered`. None where both gave one and the same label throughout."""
    return _estimate(partial(_kappa, ordered), pairs, labels, 2, ordered)


def krippendorffs_alpha(
    units: Iterable[Sequence[str]], labels: Sequence[str], ordered: bool = False
) -> Estimate | None:
    """A unit is the labels of one novel, however many. None where all labels are the same."""
    return _estimate(partial(_alpha, ordered), map(sorted, units), labels, 2, ordered)
