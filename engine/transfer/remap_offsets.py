"""Carry everybody's work from one edition of a text to another, on replacing it and in later merges."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from engine.characters import carrying, sections
from engine.characters.sections import DONE
from engine.characters.votes import MENTION
from engine.text.alignment import Alignment
from store import merging
from store.merging import Key, Row
from store.packing import to_json

if TYPE_CHECKING:
    from engine.project import Project

# A chapter with more new words than this may hold names that nobody has marked.
_MOST_NEW_WORDS = 0.01


def _moved_evidence(subject: str, value: Any, alignment: Alignment) -> tuple[str, Any] | None:
    span = alignment.passage(*map(int, subject.split("-")))
    return (f"{span[0]}-{span[1]}", value) if span else None


def _moved_ending(subject: str, value: Any, alignment: Alignment) -> tuple[str, Any] | None:
    span = value and alignment.passage(*value)
    return subject, list(span) if span else False


def _moved_bounds(subject: str, value: Any, alignment: Alignment) -> tuple[str, Any] | None:
    if not (span := value and alignment.passage(value["start"], value["end"])):
        return None
    return subject, {"start": span[0], "end": span[1], "words": len(alignment.new.within([span]))}


# The kinds of decision that hold offsets. All others are copied as they are.
_MOVERS: dict[str, Callable[[str, Any, Alignment], tuple[str, Any] | None]] = {
    "evidence": _moved_evidence,
    "ending": _moved_ending,
    "bounds": _moved_bounds,
    **carrying.MOVERS,
}


def count_unplaced(rows: Iterable[Row], alignment: Alignment) -> int:
    """How many of the passages and mentions in these decisions have no place in the new text."""

    def marks(kind: str, value: Any) -> int:
        return sum(len(places) // 2 for *_, places in value["marks"]) if kind == MENTION else bool(value)

    lost = 0
    for row in rows:
        if row.value and row.kind in _MOVERS:
            moved = _MOVERS[row.kind](row.subject, value := json.loads(row.value), alignment)
            lost += marks(row.kind, value) - (marks(row.kind, moved[1]) if moved else 0)
    return lost


class Carrier:
    """Use it inside a step, once the new text is present."""

    def __init__(self, project: Project, old: int, new: int, alignment: Alignment) -> None:
        self._project, self._old, self._new, self._alignment = project, old, new, alignment

    def carry_all(self) -> None:
        self._carry([], force=True)

    def carry_changes(self, before: list[Row]) -> None:
        """`before` are the old text's decisions as last carried. Later work on the new text stays."""
        self._carry(before, force=False)

    def _carry(self, before: list[Row], force: bool) -> None:
        store = self._project.store
        after, here = (merging.rows_of(store, text) for text in (self._old, self._new))
        changed_at = max((row.revision for row in set(after) - set(before)), default=0)
        targets = {row[:4]: row for row in here}
        # Done marks come second, since they depend on the story's bounds.
        for move in (self._moved, self._done_marks):
            earlier, now, rows = move(before), move(after), []
            for key in earlier.keys() | now.keys():
                row = now.get(key) or earlier[key]._replace(value=None, revision=changed_at)
                was, target = earlier[key].value if key in earlier else None, targets.get(key)
                if row.value == was:
                    continue
                if target is None:
                    rows.append(row)
                elif force or target.value == was or row.outranks(target):
                    rows.append(row._replace(revision=max(row.revision, target.revision + 1)))
            merging.put_rows(store, rows)

    def _moved(self, rows: list[Row]) -> dict[Key, Row]:
        found = []
        for row in rows:
            if row.value is None or row.kind in ("present", DONE):
                continue
            if row.kind not in _MOVERS:
                found.append(row._replace(text=self._new))
            elif moved := _MOVERS[row.kind](row.subject, json.loads(row.value), self._alignment):
                found.append(row._replace(text=self._new, subject=moved[0], value=to_json(moved[1])))
        return {row[:4]: row for row in found}

    def _done_marks(self, rows: list[Row]) -> dict[Key, Row]:
        """Each annotator's word on a chapter holds for the new chapters that its words fill."""
        marks = [row for row in rows if row.kind == DONE and row.value]
        novel, offset = next(
            (book, volume.offset)
            for book in self._project.novels.all()
            for volume in book.volumes
            if volume.id == self._new
        )
        chapters = [part for part in sections.sections(self._project, novel) if part.volume == self._new]
        found = []
        for annotator in {row.annotator for row in marks}:
            own = [row for row in marks if row.annotator == annotator]
            sources = self._sources(own)
            for part in chapters:
                span = [part.start - offset, part.end - offset]
                words = sources[slice(*np.searchsorted(self._alignment.new.starts, span))]
                places, counts = np.unique(words, return_counts=True)
                weighty = places[counts > _MOST_NEW_WORDS * len(words)].tolist()
                if weighty and -1 not in weighty:
                    # A chapter that was reopened outweighs those that are done.
                    row = min(
                        (own[at] for at in weighty), key=lambda row: (row.value != "false", row.made_at)
                    )
                    mark = json.loads(row.value or "false")
                    value = to_json(mark and mark | {"range": span})
                    found.append(row._replace(text=self._new, subject=part.subject, value=value))
        return {row[:4]: row for row in found}

    def _sources(self, marks: list[Row]) -> np.ndarray:
        """For each new word, which of the marks covered it in the old text, or -1."""
        alignment = self._alignment
        starts = [start for _, start in self._project.store.texts.chapters(self._old)]
        sources = np.full(len(alignment.new), -1)
        for place, row in enumerate(marks):
            mark, start = json.loads(row.value or "false"), int(row.subject)
            span = (
                mark["range"] if mark else [start, min((at for at in starts if at > start), default=np.inf)]
            )
            partners = alignment.partner[slice(*np.searchsorted(alignment.old.starts, span))]
            sources[partners[partners >= 0]] = place
        return sources
