"""How common a tag is, by group of novels and by tenth of the story. Finds and estimates stay apart."""

from __future__ import annotations

from dataclasses import astuple, dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from engine.codebook.codebook import Asked
from engine.jobs import Progress, quietly
from engine.passages.remainder import FEWEST_CHECKS, tally
from engine.passages.states import Follower, States
from engine.results.grouping import Grouping, name_of
from engine.statistics import Estimate
from engine.wording import counted

if TYPE_CHECKING:
    from engine.project import Project

PER = 1000  # passages
_PARTS = 10


@dataclass(frozen=True)
class Rate:
    name: str
    novels: int
    passages: int
    read: int
    checks: int
    found: int
    found_rate: float  # the least that the rate can be
    estimated_rate: Estimate | None  # None with too few random checks

    def in_words(self) -> str:
        read = f"{self.read:,} of {self.passages:,} read"
        found = f"{self.found:,} found ({self.found_rate:.1f} in {PER:,}), {read}"
        if self.read == self.passages:
            return found
        estimate = f"estimated {self.estimated_rate.text('.1f')}" if self.estimated_rate else "no estimate"
        return f"{found}; {estimate}"


@dataclass(frozen=True)
class TagRates:
    question: str
    by: str
    groups: list[Rate]
    tenths: list[Rate]  # of each story
    notes: list[str]

    def table(self) -> list[list[Any]]:
        names = ["novels", "passages", "read", "checks", "found"]
        rows: list[list[Any]] = [
            ["by", "group", *names, f"found per {PER}", f"estimated per {PER}", "low", "high"]
        ]
        for by, rates in ((self.by, self.groups), ("position", self.tenths)):
            for rate in rates:
                *counts, estimate = astuple(rate)
                rows.append([by, *counts, *(estimate or [None] * 3)])
        return rows

    def lines(self) -> list[str]:
        return [*(f"{rate.name}: {rate.in_words()}" for rate in (*self.groups, *self.tenths)), *self.notes]


def tag_rates(
    project: Project, tag: Asked, grouping: Grouping, code: str | None = None, progress: Progress = quietly
) -> TagRates:
    index = project.passages.index(progress)
    with project.snapshot():
        question, taggings, hidden = (
            project.tags.get(tag),
            project.tags.by_novel(tag),
            project.tags.hidden(tag),
        )
    states = Follower(index, question.id).follow(taggings)
    # Of several editions, the one with most answers speaks for the work.
    books = [novel for novel in index.novels if code in (None, novel.language)]
    books.sort(key=lambda book: len(taggings[book.id].visible) if book.id in taggings else 0)
    books = list({book.work: book for book in books}.values())

    groups, split = [], grouping.split(books)
    for key, members in split.items():
        numbers = np.r_[tuple(index.numbers(index.place_of[book.id]) for book in members)]
        groups.append(_rate(name_of(key), len(members), states.of(numbers)))
    ids = [book.id for book in books]
    tenths = [
        _rate(f"{part / _PARTS:.0%} to {(part + 1) / _PARTS:.0%}", len(ids), states.of(inside))
        for part in range(_PARTS)
        for inside in [index.within(ids, (part / _PARTS, (part + 1) / _PARTS))]
    ]

    notes = []
    if any(rate.read < rate.passages for rate in groups):
        notes.append("The search is unfinished, so the finds are no count: they follow where it has looked.")
    if any(rate.estimated_rate is None for rate in (*groups, *tenths) if rate.passages):
        notes.append(f"An estimate needs {FEWEST_CHECKS} random checks in its own row.")
    if unplaced := len(books) - sum(map(len, split.values())):
        notes.append(f"{grouping.lacking()} for {counted(unplaced, 'novel')}.")
    if hidden:
        notes.append(f"Left out while you work blind: {counted(hidden, 'answer')} by other people.")
    if disputed := sum(each.ruling is None for tagging in taggings.values() for each in tagging.disputes):
        notes.append(f"Left out until settled: {counted(disputed, 'passage')}.")
    groups, tenths = ([rate for rate in rates if rate.passages] for rates in (groups, tenths))
    return TagRates(question.name, ", ".join(grouping.captions), groups, tenths, notes)


def _rate(name: str, novels: int, states: States) -> Rate:
    done, scale = tally(states), PER / max(len(states.state), 1)
    left = done.remaining
    estimate = left and Estimate(
        *((done.found + count) * scale for count in (left.value, left.low, left.high))
    )
    return Rate(name, novels, done.passages, done.read, done.checks, done.found, done.found * scale, estimate)
