"""Figures with their 95% intervals."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from math import sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

Flags = NDArray[np.bool_]
Floats = NDArray[np.floating[Any]]
SMALLEST_GROUP = 5


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    def text(self, style: str = ".0%") -> str:
        return f"{self.value:{style}} ({self.low:{style}} to {self.high:{style}})"


@dataclass(frozen=True)
class Share(Estimate):
    hits: float
    total: int


def wilson(hits: float, total: float) -> tuple[float, float]:
    """The 95% interval of a share."""
    share, spread = hits / total, 1.96**2 / total
    middle, reach = share + spread / 2, sqrt(spread * share * (1 - share) + spread**2 / 4)
    return float((middle - reach) / (1 + spread)), float((middle + reach) / (1 + spread))


def share(hits: float, total: int) -> Share | None:
    if not total:
        return None
    low, high = wilson(hits, total)
    return Share(
        hits / total, max(min(low, hits / total), 0.0), min(max(high, hits / total), 1.0), hits, total
    )


def share_by_authors(hits: Flags, among: Flags, weights: Floats) -> Share | None:
    """Widened as far as resampling whole authors demands, since an author's novels are alike."""
    if (plain := share(int((hits & among).sum()), int(among.sum()))) is None:
        return None
    totals = weights @ among
    drawn = around(plain.value, (weights @ (hits & among))[totals > 0] / totals[totals > 0])
    return Share(plain.value, min(plain.low, drawn.low), max(plain.high, drawn.high), plain.hits, plain.total)


def can_hide(hidden: Iterable[Hashable]) -> bool:
    """A summary gives no hidden answer away if they are enough to hide among, and not all alike."""
    answers = list(hidden)
    return not answers or (len(answers) >= SMALLEST_GROUP and len(set(answers)) > 1)


def around(value: float, resamples: Floats) -> Estimate:
    low, high = np.percentile(resamples, [2.5, 97.5]).tolist()
    return Estimate(float(value), low, high)
