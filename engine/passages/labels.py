"""What one person says of one passage, and what follows when several have spoken."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from engine.library.novel import Novel

Span = tuple[int, int]

YES, NO, SKIPPED = "yes", "no", "unsure"
BY_HAND, HIT, SEARCH, CHECK = "hand", "hit", "search", "check"
# How a label stands: enough people agree, too few have answered, they differ, or a ruling went against it.
GOLD, WAITING, DISPUTED, OVERRULED = "gold", "waiting", "disputed", "overruled"
_LEAST_OVERLAP = 1 / 3


class PassageLabel(NamedTuple):
    novel: int
    start: int
    end: int
    tag: str  # its id in the codebook
    annotator: int
    label: str
    how: str
    rank: int  # higher for a later one
    comment: str = ""
    blind: str | None = None
    standing: str = GOLD

    @property
    def span(self) -> Span:
        return self.start, self.end


def is_same_passage(one: Span, other: Span) -> bool:
    """People choose different edges. Two spans mean one passage if they share a third of the shorter."""
    shared = min(one[1], other[1]) - max(one[0], other[0])
    return shared > 0 and shared >= _LEAST_OVERLAP * min(one[1] - one[0], other[1] - other[0])


def position(novel: Novel, offsets: Any) -> Any:
    """How far into the story an offset is, from 0 to 1. Takes arrays too."""
    before = sum(np.clip(offsets, start, end) - start for start, end in novel.story)
    return before / max(1, sum(end - start for start, end in novel.story))


def finder(labels: Sequence[PassageLabel]) -> Callable[[Span], list[PassageLabel]]:
    """For the labels of one tag in one novel: gives those that mean the same passage as a span."""
    ordered = sorted(labels)
    starts = [each.start for each in ordered]
    longest = max((each.end - each.start for each in ordered), default=0)

    def find(span: Span) -> list[PassageLabel]:
        near = ordered[bisect_right(starts, span[0] - longest) : bisect_left(starts, span[1])]
        return [each for each in near if is_same_passage(each.span, span)]

    return find


class Dispute(NamedTuple):
    """A passage that somebody turned down and somebody tagged."""

    span: Span  # as it was turned down
    labels: list[PassageLabel]
    ruling: str | None = None
    reason: str = ""


def disputes(
    labels: Sequence[PassageLabel], rulings: Mapping[Span, Any], uuids: Mapping[int, str]
) -> list[Dispute]:
    """A ruling settles the labels that it saw. Another person's label against it opens the question again."""
    find, found = finder([each for each in labels if each.label != SKIPPED]), []
    for span in sorted({each.span for each in labels if each.label == NO}):
        votes = [each for each in find(span) if each.label == YES or each.span == span]
        if any(each.label == YES for each in votes):
            ruling = rulings.get(span)
            holds = ruling and all(
                each.label == ruling["label"] or uuids[each.annotator] in ruling["saw"] for each in votes
            )
            settled = (ruling["label"], ruling.get("reason", "")) if ruling and holds else ()
            found.append(Dispute(span, votes, *settled))
    return found


def with_standings(
    labels: Sequence[PassageLabel], contested: Sequence[Dispute], needed: int
) -> list[PassageLabel]:
    """`needed` is how many people must agree for gold."""
    if not contested and needed == 1:
        return list(labels)
    outcomes: dict[PassageLabel, set[str | None]] = {}
    for dispute in contested:
        for each in dispute.labels:
            outcomes.setdefault(each, set()).add(dispute.ruling)
    find = finder(labels)

    def standing(given: PassageLabel) -> str:
        if ruled := outcomes.get(given):
            return DISPUTED if None in ruled else GOLD if ruled == {given.label} else OVERRULED
        agreeing = {each.annotator for each in find(given.span) if each.label == given.label}
        return GOLD if len(agreeing) >= needed else WAITING

    return [each._replace(standing=standing(each)) for each in labels]
