"""What has been said of each passage of an index, for one tag."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.passages.index import Index
from engine.passages.labels import CHECK, DISPUTED, NO, OVERRULED, YES
from engine.passages.tags import Tagging
from store.cache import key_of

# Where labels of one passage differ, the later state here holds.
UNREAD, PASSED_OVER, LACKS, HAS = range(4)


@dataclass(frozen=True)
class States:
    state: NDArray[np.int8]
    turn: NDArray[np.int64]  # rises with the order in which they were first answered
    was_check: NDArray[np.bool_]
    lot: NDArray[np.uint32]  # a random check takes the unread passage with the lowest

    def of(self, chosen: NDArray[Any] | slice) -> States:
        return States(self.state[chosen], self.turn[chosen], self.was_check[chosen], self.lot[chosen])


class Follower:
    """Keeps the States up to date, going over only those novels in which something has changed."""

    def __init__(self, index: Index, tag: str) -> None:
        self.index, self._tag = index, tag
        self._followed: dict[int, Tagging] = {}

    @cached_property
    def _states(self) -> States:
        index, count = self.index, len(self.index)
        lots = [
            _lots(int(key_of(self._tag, novel.last.hash)[:16], 16), part.starts) for novel, part, _ in index
        ]
        return States(
            np.zeros(count, np.int8),
            np.zeros(count, np.int64),
            np.zeros(count, bool),
            index.joined(lots, np.uint32),
        )

    def follow(self, taggings: dict[int, Tagging]) -> States:
        for novel in (taggings.keys() | self._followed.keys()) & self.index.place_of.keys():
            if taggings.get(novel) is not self._followed.get(novel):
                self._read(self.index.place_of[novel], taggings.get(novel))
        self._followed = taggings
        return self._states

    def _read(self, place: int, tagging: Tagging | None) -> None:
        part, here = self.index.parts[place], self._states.of(self.index.numbers(place))
        here.state[:] = UNREAD
        for given in tagging.visible if tagging else ():
            is_sure = given.standing not in (DISPUTED, OVERRULED)
            state = {YES: HAS, NO: LACKS}.get(given.label if is_sure else "", PASSED_OVER)
            for at in part.meant_by(given.span):
                if here.state[at] == UNREAD:
                    here.turn[at], here.was_check[at] = given.rank, given.how == CHECK
                here.state[at] = max(here.state[at], state)


def _lots(seed: int, starts: NDArray[Any]) -> NDArray[np.uint32]:
    """The same for a passage in every copy of the project, so that colleagues draw the same checks."""
    mixed = starts.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(seed)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):  # SplitMix64
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return (mixed >> np.uint64(32)).astype(np.uint32)
