"""Which words one sample of text has more of than another, beyond chance."""

from dataclasses import dataclass
from math import erfc, sqrt

import numpy as np
from numpy.typing import NDArray

from engine.statistics import Floats

Counts = NDArray[np.int64]
FEWEST_USES = 5  # in both samples together, for a word to be tested
# With fewer parts than this, a sample's spread says nothing.
_FEWEST_PARTS = 3


class Spread:
    """The words of two samples, summed over parts of the text so as to tell how they bunch."""

    def __init__(self) -> None:
        self.uses: Floats = np.zeros((2, 0))
        self.sizes, self._parts = np.zeros(2, np.int64), np.zeros(2, np.int64)
        # For each two samples, the sums over the parts of: a word's uses in the one times its uses in the
        # other, its uses times the other's size, and size times size.
        self._by_uses: Floats = np.zeros((2, 2, 0))
        self._by_size: Floats = np.zeros((2, 2, 0))
        self._size_by_size = np.zeros((2, 2))

    def add(self, words: Counts, samples: Counts, parts: Counts, vocabulary: int) -> None:
        """Each use's word, sample and part, by number. A part must come whole, in one call."""
        cells, cell_of = np.unique(parts.astype(np.int64) << 32 | words, return_inverse=True)
        uses = np.array([np.bincount(cell_of, samples == sample, len(cells)) for sample in (0, 1)], float)
        sizes = np.array([np.bincount(parts, samples == sample) for sample in (0, 1)])

        def grown(sums: Floats, values: Floats) -> Floats:
            rows = values.reshape(np.prod(values.shape[:-1]), len(cells))
            added = np.array([np.bincount(cells & 0xFFFFFFFF, row, vocabulary) for row in rows], float)
            added = added.reshape(*sums.shape[:-1], vocabulary)
            added[..., : sums.shape[-1]] += sums
            return added

        self.uses = grown(self.uses, uses)
        self._by_uses = grown(self._by_uses, uses[:, None] * uses)
        self._by_size = grown(self._by_size, uses[:, None] * sizes[:, cells >> 32])
        self._size_by_size += sizes @ sizes.T
        self.sizes += sizes.sum(1).astype(np.int64)
        self._parts += np.count_nonzero(sizes, axis=1)

    def design_effect(self, words: Counts) -> Floats:
        """How many times more the gap between a word's two rates varies than if its uses were independent."""
        if self._parts.max() < _FEWEST_PARTS:
            return np.ones(len(words))
        rates, sizes = self.uses[:, words] / self.sizes[:, None], self._size_by_size[..., None]
        crossed = self._by_size[..., words] * rates
        scatter = (
            self._by_uses[..., words] - crossed - crossed.swapaxes(0, 1) + rates[:, None] * rates * sizes
        )
        scatter /= np.outer(self.sizes, self.sizes)[..., None]
        own = np.array([scatter[0, 0], scatter[1, 1]])
        freedom = (1 - self._size_by_size.diagonal() / self.sizes**2) * (self._parts >= _FEWEST_PARTS)
        expected = rates * (1 - rates) * (freedom / self.sizes)[:, None]
        # A sample in which a word hardly occurs cannot show how it bunches, so the larger effect counts.
        effect = _ratio(own, expected).max(0)
        # What both samples have in the same parts, such as an author's pet word, leaves the gap alone.
        return np.maximum(effect * _ratio(own.sum(0) - 2 * scatter[0, 1], own.sum(0)), 1)


@dataclass(frozen=True, eq=False)
class Keyness:
    """Arrays over the words that are used often enough to be tested."""

    words: Counts
    uses: Counts  # a row for each sample
    log_ratio: Floats  # binary logarithm of the first rate over the second
    log_likelihood: Floats  # G², which takes every use for independent
    corrected: Floats
    q: Floats  # the false discovery rate at which the word would be accepted


def keyness(spreads: list[Spread]) -> Keyness:
    """The same samples, cut into parts in one or more ways. The way that shows most bunching counts.

    G² is divided by the design effect (Rao and Scott), so that one scene or novel cannot make a word key.
    """
    tested = np.flatnonzero(spreads[0].uses.sum(0) >= FEWEST_USES)
    uses, sizes = spreads[0].uses[:, tested].astype(np.int64), spreads[0].sizes[:, None]
    cells = np.array([uses, sizes - uses])
    expected = cells.sum(1, keepdims=True) * sizes / sizes.sum()
    likelihood = np.maximum(2 * (cells * np.log(_ratio(np.maximum(cells, 1), expected))).sum((0, 1)), 0)
    corrected = likelihood / np.max([spread.design_effect(tested) for spread in spreads], 0)
    # Half a use stands in for none.
    rates = np.maximum(uses, 0.5) / sizes
    return Keyness(tested, uses, np.log2(rates[0] / rates[1]), likelihood, corrected, q_values(corrected))


def q_values(scores: Floats) -> Floats:
    """Benjamini and Hochberg's, from χ² with one degree of freedom."""
    weakest_first = np.argsort(scores)
    chances = np.array([erfc(sqrt(score / 2)) for score in scores[weakest_first].tolist()])
    adjusted = chances * len(scores) / np.arange(len(scores), 0, -1)
    return np.minimum.accumulate(np.minimum(adjusted, 1))[np.argsort(weakest_first)]


def _ratio(above: Floats, below: Floats) -> Floats:
    return np.divide(above, below, out=np.ones(above.shape), where=below > 1e-18)
