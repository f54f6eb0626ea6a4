"""How many passages with a tag are still unread, estimated from random checks.

A check is drawn evenly from the passages that are unread at that moment. So its chance of being a find is
(remaining now + found since) / (unread then), however the search chose the passages in between.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.passages.states import HAS, PASSED_OVER, UNREAD, States
from engine.statistics import Estimate
from engine.wording import counted

FEWEST_CHECKS = 20
ENOUGH = 0.95  # of a tag's passages
_COVERAGE, _STEPS = 0.95, 500


@dataclass(frozen=True)
class Tally:
    """How far a search has come."""

    passages: int
    unread: int
    finds: NDArray[np.bool_]  # for each passage read, in order
    checks: int  # those that the estimate rests on
    remaining: Estimate | None  # None with too few checks

    @property
    def read(self) -> int:
        return len(self.finds)

    @property
    def found(self) -> int:
        return int(self.finds.sum())

    @property
    def can_stop(self) -> bool:
        return self.remaining is not None and self.found >= ENOUGH * (self.found + self.remaining.high)

    def advice(self) -> str:
        if not self.unread:
            return "Every passage has been read."
        if (left := self.remaining) is None:
            more = counted(FEWEST_CHECKS - self.checks, "more random check")
            return f"An estimate of how many remain needs {more}."
        value, low, high = (f"{float(f'{count:.3g}'):,.0f}" for count in (left.value, left.low, left.high))
        estimate = f"About {value} remain ({low} to {high})."
        if self.can_stop:
            return f"{estimate} You can stop: you have found {ENOUGH:.0%} or more."
        if self.found * 100 < self.found + left.high:
            return estimate
        least = f"You have found at least {self.found * 100 // (self.found + left.high):.0f}%"
        if self.found < ENOUGH * (self.found + left.value):
            return f"{estimate} {least}. Go on."
        return f"{estimate} {least}. Few seem to be left; more checks will narrow the range."


def tally(states: States) -> Tally:
    answered = np.flatnonzero(states.state != UNREAD)
    unread = len(states.state) - len(answered)
    # Checks count as far as they have left no gap, which a wider search or a new novel opens.
    reached = np.min(states.lot, where=states.state == UNREAD, initial=np.iinfo(np.uint32).max)
    read = states.of(answered[np.argsort(states.turn[answered], kind="stable")])
    finds, told = read.state == HAS, read.state != PASSED_OVER
    checks = np.flatnonzero(read.was_check & (read.lot <= reached) & told)
    found_since, read_since = (np.cumsum(each[::-1])[::-1][checks] for each in (finds, told))
    remaining = None if unread else Estimate(0, 0, 0)
    if unread and len(checks) >= FEWEST_CHECKS:
        remaining = _likeliest(unread, finds[checks], found_since, unread + read_since)
    return Tally(len(states.state), unread, finds, len(checks), remaining)


def _likeliest(unread: int, hits: NDArray[np.bool_], since: NDArray[Any], among: NDArray[Any]) -> Estimate:
    """The likeliest count, and the range of counts that holds 95% of the likelihood."""
    counts = np.unique(np.geomspace(1, unread + 1, _STEPS).round()) - 1
    chances = (counts[:, None] + since) / among
    likelihood = np.log(np.where(hits, chances, 1 - chances)).sum(axis=1)
    order = np.argsort(-likelihood)
    held = np.cumsum((np.exp(likelihood - likelihood.max()) * np.gradient(counts))[order])
    likely = counts[order[: np.searchsorted(held, _COVERAGE * held[-1]) + 1]]
    return Estimate(float(likely[0]), float(likely.min()), float(likely.max()))
