"""Carry everybody's work from one edition of a text to another. A decision keeps its id on the way."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from engine.codebook.kinds import LABEL
from engine.decisions.editions import Editions, stay
from engine.decisions.kinds import KINDS, Holder
from engine.decisions.ledger import value_of
from engine.decisions.merging import merged, travelling
from engine.jobs import Progress, quietly
from engine.library.kinds import PRESENT, SUCCESSOR
from engine.library.lineage import Lineage, Route
from engine.text.alignment import Alignment
from engine.text.language import language
from store.decisions import STANDING, Row
from store.packing import to_json

if TYPE_CHECKING:
    from engine.project import Project


class Carrier:
    def __init__(self, project: Project, progress: Progress = quietly) -> None:
        self._project, self._store, self._progress = project, project.store, progress
        self.alignments: dict[tuple[int, int], Alignment] = {}  # slow to make, so they can be given

    def editions(self, route: Route) -> Editions:
        texts, pair = self._store.texts, route[:2]
        old, new = map(texts.all().__getitem__, pair)
        if pair not in self.alignments:
            self._progress(0, 1, "Comparing editions")
            tongue = language(str(new.metadata.get("language", "")))
            self.alignments[pair] = Alignment(texts.read(old.id), texts.read(new.id), tongue)
        starts = ([start for _, start in texts.chapters(text)] for text in pair)
        return Editions(old, new, next(starts), next(starts), self.alignments[pair], *route[2:])

    def count_unplaced(self, rows: Iterable[Row], route: Route) -> int:
        """How many of the passages and mentions in these decisions have no place in the new text."""
        editions, lost = self.editions(route), 0
        for row in rows:
            kind = KINDS[row.kind]
            if kind.move and kind.move is not stay and row.state == STANDING and (value := value_of(row)):
                moved = [len(kind.passages(new)) for _, new in kind.move(row.subject, value, editions) if new]
                lost += max(len(kind.passages(value)) - sum(moved), not moved)
        return lost

    def count_left_labels(self, rows: Iterable[Row], route: Route) -> int:
        """How many of the labels among these decisions are not of the new text."""
        applies = self._applies(route)
        return sum(row.kind == LABEL and bool(row.value) and not applies(row) for row in rows)

    def _applies(self, route: Route) -> Callable[[Row], bool]:
        """Does a decision on the old text hold for the new one, which may have another opening or ending?"""
        successors, with_hash = self._project.decisions.latest(SUCCESSOR), self._store.texts.with_hash
        is_earlier_volume = any(
            parts and parts["ending"] and old != route.old and with_hash(digest) == route.new
            for (old, digest), parts in successors.items()
        )

        def applies(row: Row) -> bool:
            holder = KINDS[row.kind].holder
            if holder == Holder.LAST_VOLUME and not route.shares_ending:
                return not is_earlier_volume and not self._project.codebook.is_about_ending(row.subject)
            return holder != Holder.FIRST_VOLUME or route.shares_opening

        return applies

    def carry(self, route: Route, is_seen: Callable[[Row], bool], only: set[str] | None = None) -> None:
        """Inside a step: merge the old text's decisions, or `only` these ids, into the new one's."""
        decisions = self._store.decisions
        rows = [
            row for row in travelling(decisions.rows(KINDS, [route.old])) if only is None or row.id in only
        ]
        ours = decisions.rows(KINDS, [route.new])
        changes = merged(ours, self._moved(rows, ours, route), self._store.texts.all(), is_seen)
        decisions.merge(changes.added, changes.removed)

    def _moved(self, rows: list[Row], ours: list[Row], route: Route) -> Iterator[Row]:
        editions, subjects = self.editions(route), {row.id: row.subject for row in ours}
        for row in filter(self._applies(route), rows):
            kind = KINDS[row.kind]
            if kind.move is None:
                yield row._replace(text=route.new)
                continue
            moved = kind.move(row.subject, value_of(row), editions)
            # A passage that has travelled there and back may have other edges than the one that it replaces.
            earlier = {subjects[old] for old in row.replaces.split() if old in subjects}
            for subject, value in moved:
                subject = min(earlier) if len(moved) == len(earlier) == 1 else subject
                yield row._replace(
                    text=route.new, subject=subject, value=None if value is None else to_json(value)
                )

    def pass_on(self, arrived: Iterable[Row], is_seen: Callable[[Row], bool]) -> None:
        """Inside a step: carry work that has come for a text to the edition of it that is in the Library."""
        ids: dict[int, set[str]] = defaultdict(set)
        for row in arrived:
            ids[row.text] |= {row.id, *row.replaces.split()}
        # A dataset comes here with each line, so all texts are read only if need be.
        successors, with_hash = self._store.decisions.rows([SUCCESSOR]), self._store.texts.with_hash
        if not any(row.text in ids or with_hash(row.subject) in ids for row in successors):
            return
        lineage, present = Lineage.of(self._project), self._present()
        for text in ids.keys() - present:
            for route in lineage.routes(text):
                if route.new in present:
                    self.carry(route, is_seen, ids[text])
        self.follow_replacements()

    def follow_replacements(self) -> None:
        """Inside a step: put each text that a standing decision names in the place of its forerunner."""
        ids, passed = {text.hash: text.id for text in self._store.texts.all().values()}, set[int]()
        present = self._present()
        while routes := [
            Route(old, ids[digest], parts["opening"], parts["ending"])
            for (old, digest), parts in self._project.decisions.latest(SUCCESSOR).items()
            if parts and digest in ids and ids[digest] not in passed and old in present
        ]:
            route = routes[0]
            passed.add(route.old)
            present = present - {route.old} | {route.new}
            self._project.decide(PRESENT, [(route.old, "", False), (route.new, "", True)])
            self.carry(route, is_seen=lambda _: True)

    def _present(self) -> set[int]:
        return {text for (text, _), is_there in self._project.decisions.latest(PRESENT).items() if is_there}
