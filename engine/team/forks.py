"""Plain copies of a file, in which two people may have worked as one annotator.

Taking the newer of two edits is right for one person with two computers, and would lose work otherwise.
So each copy's own work is told from what it inherited or merged, and searched for edits that clash.

Copies share the dates of the steps from before they parted. A merge keeps those of the other file, so that
a copy of that file is recognised later on. A line of work is named after the first step that is its own.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from engine.characters.votes import MENTION
from engine.team.kinds import APART, NEVER_MERGED
from engine.team.snapshot import Snapshot
from store.cache import key_of
from store.merging import Row


class Line(NamedTuple):
    """One annotator's work in one copy, however often it is merged."""

    uuid: str
    handout: str  # a second hand-out to one person is a new round of work, not a copy of the first
    first_step: str

    def __str__(self) -> str:
        return " ".join(self)

    @classmethod
    def named(cls, name: str) -> "Line":
        return cls(*name.rsplit(" ", 2))

    @property
    def stand_in(self) -> str:
        """The UUID under which it is kept apart."""
        return key_of(str(self))


@dataclass(frozen=True)
class Fork:
    """What one annotator did in another copy since it parted."""

    line: Line
    rows: list[Row]
    since: int  # when it parted
    steps: list[int] | None = None  # the copy's, if they are news here
    has_rival: bool = False  # the same annotator has also worked here, or in a third copy
    clashes: int = 0  # decisions on one thing, neither made in knowledge of the other


class _Parting(NamedTuple):
    first_step: int | None
    since: int | None  # an undo is no step, and may come before the first

    @classmethod
    def of(cls, steps: list[int], other: list[int]) -> "_Parting":
        shared = set(steps) & set(other)
        own, others = (next((date for date in each if date not in shared), None) for each in (steps, other))
        return cls(own, min(filter(None, (own, others)), default=None) if shared else own)

    def later(self, rows: list[Row]) -> list[Row]:
        return [row for row in rows if self.since and row.revision >= self.since]


class _Side:
    def __init__(self, file: Snapshot, other: Snapshot) -> None:
        self.parting = _Parting.of(file.step_dates, other.step_dates)
        shared = set(file.step_dates) & set(other.step_dates)
        merged = {(trace.annotator, trace.revision) for trace in file.traces if trace.copied}
        inherited = {(each.annotator, each.revision) for each in file.traces if each.step_made_at in shared}
        self.own: dict[int, list[Row]] = defaultdict(list)
        self.merged: dict[int, list[Row]] = defaultdict(list)
        for row in file.rows:
            if row.kind in NEVER_MERGED:
                continue
            if (row.annotator, row.revision) in merged:
                self.merged[row.annotator].append(row)
            elif (row.annotator, row.revision) not in inherited:
                self.own[row.annotator].append(row)
        self._seen = {
            (trace.annotator, date)
            for trace in file.traces
            for date in (trace.made_at, trace.replaced_made_at)
        }

    def saw(self, annotator: int, row: Row) -> bool:
        return (annotator, row.made_at) in self._seen


class Forks:
    def __init__(self, ours: Snapshot, theirs: Snapshot) -> None:
        self._ours, self._theirs, self._texts = ours, theirs, theirs.texts_in(ours)
        self._here, self._there = _Side(ours, theirs), _Side(theirs, ours)

    def returning(self) -> dict[str, str]:
        """Stand-in to UUID, for work that is known here under its maker's name and may be apart there."""
        ours, first_step = self._ours, str(self._here.parting.first_step)
        known = [steps for line, steps in ours.line_steps.items() if ours.lines.get(line) != APART]
        dates = {str(date) for steps in [ours.step_dates, *known] for date in steps}
        lines = [Line(uuid, ours.handout, first_step) for uuid in ours.by_uuid]
        lines += [line for line in map(Line.named, self._theirs.lines) if line.first_step in dates]
        return {line.stand_in: line.uuid for line in lines}

    def of(self, annotator: int) -> Iterator[Fork]:
        """Their work in the other file itself, and that which it has merged from further files."""
        theirs, uuid = self._theirs, self._theirs.people[annotator].uuid
        yield from self._follow(annotator, theirs.handout, theirs.step_dates, self._there.own[annotator])
        person = self._ours.by_uuid.get(uuid)
        news = [
            row for row in self._there.merged[annotator] if not (person and self._here.saw(person.id, row))
        ]
        for name, steps in theirs.line_steps.items():
            line = Line.named(name)
            is_ours = set(steps) <= set(self._ours.step_dates)
            if line.uuid == uuid and theirs.lines.get(name) != APART and not is_ours:
                yield from self._follow(annotator, line.handout, steps, news)

    def _follow(self, annotator: int, handout: str, steps: list[int], rows: list[Row]) -> Iterator[Fork]:
        """A copy of a file that was merged before holds that file's line of work, and then its own."""
        uuid, parting = self._theirs.people[annotator].uuid, _Parting.of(steps, self._ours.step_dates)
        while rows := parting.later(rows):
            line, since = Line(uuid, handout, str(parting.first_step)), parting.since or 0
            earlier = self._ours.line_steps.get(str(line), [])
            if set(earlier) <= set(steps):
                is_news = parting.first_step and len(steps) > len(earlier)
                yield Fork(line, rows, since, steps if is_news else None, *self._rivalry(line, steps, rows))
                return
            parting = _Parting.of(steps, earlier)
            later = set(parting.later(rows))
            yield Fork(line, [row for row in rows if row not in later], since)

    def corrections(self, fork: Fork) -> list[Row]:
        """Where an earlier merge took the fork's decisions for this annotator's: what stood there before."""
        if (person := self._ours.by_uuid.get(fork.line.uuid)) is None:
            return []
        traces = self._theirs.traces
        entered = {each.made_at for each in traces if not each.copied and each.made_at >= fork.since}
        before = {old[:4]: old for old in reversed(self._ours.overwritten) if old.made_at not in entered}
        found = []
        for row in fork.rows:
            own = self._ours.by_key.get((*self._key(row), person.id))
            if own and own.revision and (own.revision == row.revision or own.made_at in entered):
                found.append(before.get(own[:4], own.erased()))
        return found

    def _key(self, theirs: Row) -> tuple[str, int, str]:
        return theirs.kind, self._texts.get(theirs.text, -1), theirs.subject

    def _rivalry(self, line: Line, steps: list[int], rows: list[Row]) -> tuple[bool, int]:
        ours, person = self._ours, self._ours.by_uuid.get(line.uuid)
        if person is None:
            return False, 0
        is_copy = set(steps) & set(ours.step_dates) or (line.handout and line.handout == ours.handout)
        rivals = _Parting.of(ours.step_dates, steps).later(self._here.own[person.id]) if is_copy else []
        others = (Line.named(name) for name, answer in ours.lines.items() if answer != APART)
        has_third_copy = any(other[:2] == line[:2] and other != line for other in others)
        if has_third_copy:
            rivals = [row for row in ours.rows if row.annotator == person.id]
        return bool(rivals) or has_third_copy, self._clashes(rivals, rows) if rivals else 0

    def _clashes(self, ours: list[Row], theirs: list[Row]) -> int:
        by_key = {row[:3]: row for row in ours}
        pairs = ((by_key.get(self._key(row)), row) for row in theirs)
        clashes = sum(self._would_lose_work(own, row) for own, row in pairs if own)
        # Each edit of mentions is a row of its own, and a later one overrides it span by span.
        here, there = ours[0].annotator, theirs[0].annotator
        own_marks = _marks([row for row in ours if not self._there.saw(there, row)])
        unseen = (row for row in theirs if not self._here.saw(here, row))
        marks = _marks([row._replace(text=self._key(row)[1]) for row in unseen])
        return clashes + sum(own_marks.get(span, key) != key for span, key in marks.items())

    def _would_lose_work(self, ours: Row, theirs: Row) -> bool:
        # Two labels are two readings even if they agree, and either may change later.
        if ours.kind in ("present", "first label") or (ours.kind != "label" and ours.value == theirs.value):
            return False
        loser, winner, side = (
            (ours, theirs, self._there) if theirs.outranks(ours) else (theirs, ours, self._here)
        )
        return loser.value is not None and not side.saw(winner.annotator, loser)


def _marks(rows: list[Row]) -> dict[tuple[int, int, int], str | None]:
    """The character of each text, start and length."""
    edits = sorted(row for row in rows if row.kind == MENTION)
    return {
        (row.text, *span): key
        for row in edits
        if row.value
        for key, _, places in json.loads(row.value)["marks"]
        for span in zip(places[::2], places[1::2], strict=True)
    }
