"""What a merge brings. It never tells anybody's label."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from engine.decisions.kinds import KINDS
from engine.decisions.ledger import value_of
from engine.decisions.merging import Changes
from engine.transfer.identities import Doubt
from engine.wording import counted
from store.decisions import PAST, WHOLE_PROJECT, Row


@dataclass(frozen=True)
class Contribution:
    annotator: str
    summary: str


def contributions(changes: Changes, name_of: Callable[[int], str]) -> list[Contribution]:
    """For each person, how much of each sort of work is new or different."""
    items: dict[int, dict[tuple[str, str], set[object]]] = defaultdict(lambda: defaultdict(set))
    for place, annotator in dict.fromkeys((row.place, row.annotator) for row in changes.added):
        kind = KINDS[place[0]]
        before, after = (_said(rows[place], annotator) for rows in (changes.before, changes.after))
        if kind.reported_as and before != after:
            how = ("new" if not before else "changed" if after else "withdrawn") * kind.is_itemised
            items[annotator][how, kind.reported_as].add(place if how else place[1])
    found = [
        Contribution(
            name_of(annotator), ", ".join(_phrase(*sort, sorts[sort]) for sort in sorted(sorts, key=_order))
        )
        for annotator, sorts in items.items()
    ]
    return sorted(found, key=lambda each: each.annotator.casefold())


def _said(rows: list[Row], annotator: int) -> set[str]:
    own = (row for row in rows if row.annotator == annotator and row.state != PAST and row.value)
    return {
        KINDS[row.kind].in_words(value_of(row)) if KINDS[row.kind].is_itemised else row.value or ""
        for row in own
    }


def _order(sort: tuple[str, str]) -> tuple[int, str]:
    return ["new", "changed", "withdrawn", ""].index(sort[0]), sort[1]


def _phrase(how: str, what: str, items: set[object]) -> str:
    if how:
        return counted(len(items), f"{how} {what.removesuffix('s')}")
    return what if items == {WHOLE_PROJECT} else f"{what} for {counted(len(items), 'novel')}"


@dataclass(frozen=True)
class MergeReport:
    file: str
    changed: bool  # false if the project already holds all that the file has
    matched: int  # novels that both have
    added: int  # novels that come along
    contributions: list[Contribution]
    doubts: list[Doubt]
    remarks: list[str]
    offers: list[str]  # each change to a shared fact, which applies only once it is accepted

    @property
    def summary(self) -> str:
        if not self.changed:
            return f"{self.file} holds nothing new."
        added = f" and {counted(self.added, 'novel')} that {'is' if self.added == 1 else 'are'} new here"
        return (
            f"{self.file} has {counted(self.matched, 'novel')} of this project{added if self.added else ''}."
        )

    def sentences(self) -> list[str]:
        work = [f"{each.annotator}: {each.summary}." for each in self.contributions]
        return [self.summary, *work, *self.remarks, *self.offers]
