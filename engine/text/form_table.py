"""Work that depends on a word's spelling alone, done once for all novels."""

from collections.abc import Callable, Sequence
from threading import Lock

import numpy as np
from numpy.typing import NDArray

_FEWEST_SLOTS, _MOST_SLOTS = 1 << 14, 1 << 20


class FormTable:
    """Remembers a number for each form, by its hash. A newer form may push an older one out.

    A dict of half a million forms takes several times the memory, and as many times longer to ask.
    """

    def __init__(self, number_of: Callable[[str], int]) -> None:
        self._number_of, self._lock = number_of, Lock()
        self._slots = np.zeros((_FEWEST_SLOTS, 2), np.int64)  # a hash, or 0 for none, and a number
        self._worked_out = 0

    def __call__(self, forms: Sequence[str]) -> NDArray[np.int64]:
        hashes = np.fromiter(map(hash, forms), np.int64, len(forms))
        with self._lock:
            found = self._slots.take(hashes % len(self._slots), axis=0)
            new = np.flatnonzero((found[:, 0] != hashes) | (hashes == 0))
            found[new, 0], found[new, 1] = hashes[new], [self._number_of(forms[at]) for at in new.tolist()]
            self._keep(found[new])
        return found[:, 1].copy()

    def _keep(self, entries: NDArray[np.int64]) -> None:
        self._worked_out += len(entries)
        if len(self._slots) < min(4 * self._worked_out, _MOST_SLOTS):
            entries = np.vstack([self._slots[self._slots[:, 0] != 0], entries])
            self._slots = np.zeros((8 * len(self._slots), 2), np.int64)
        slots, firsts = np.unique(entries[:, 0] % len(self._slots), return_index=True)
        self._slots[slots] = entries[firsts]
