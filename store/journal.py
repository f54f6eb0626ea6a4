"""Named steps, and their undo and redo. The journal lists the decisions that each step made or merged."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from store.database import Database
from store.decisions import ABSENT, ADDED, MADE, REMOVED, Decisions, Row
from store.errors import Problem
from store.packing import now

_STEPS = """SELECT steps.id, steps.name, annotators.name, made_at, state
    FROM steps JOIN annotators ON annotators.id = annotator"""
_IN_STEP = "number IN (SELECT decision FROM journal WHERE step = ? AND change = ?)"


class Step(NamedTuple):
    id: int
    name: str
    annotator: str
    made_at: int
    state: str  # done, undone, kept (done for good) or dropped (undone for good)

    @property
    def is_in_force(self) -> bool:
        return self.state in ("done", "kept")


class Journal:
    def __init__(self, db: Database) -> None:
        self._db, self._decisions = db, Decisions(db)

    @contextmanager
    def step(
        self, name: str, annotator: int, resume: int | None = None, source: str | None = None
    ) -> Iterator[int]:
        """One transaction and one undo step. Inside another step it becomes part of that one.

        `resume` adds to an earlier step, so that a long import can commit novel by novel. `source` says
        where the block's decisions come from, if they are not made by hand.
        """
        with self._db.transaction():
            if outer := self._db.rows("SELECT step, source FROM recording"):
                self._db.run("UPDATE recording SET source = ?", [outer[0][1] if source is None else source])
                yield outer[0][0]
                self._db.run("UPDATE recording SET source = ?", [outer[0][1]])
                return
            step = self._db.value(
                "UPDATE steps SET name = ? WHERE id = ? AND state = 'done' RETURNING id", [name, resume]
            ) or self._db.value(
                "INSERT INTO steps VALUES (NULL, ?, ?, ?, 'done') RETURNING id", [name, annotator, now()]
            )
            self._db.run("INSERT INTO recording VALUES (?, ?)", [step, source or ""])
            yield step
            self._db.run("DELETE FROM recording")
            if self._db.value("SELECT 1 FROM journal WHERE step = ? LIMIT 1", [step]):
                query = "UPDATE steps SET state = 'dropped' WHERE annotator = ? AND state = 'undone'"
                self._db.run(query, [annotator])
                self._db.touch("history")
            else:
                self._db.run("DELETE FROM steps WHERE id = ?", [step])

    def steps(self) -> list[Step]:
        return [Step(*row) for row in self._db.rows(f"{_STEPS} ORDER BY steps.id DESC")]

    def next_to(self, undo: bool, annotator: int) -> Step | None:
        state, direction = ("done", "DESC") if undo else ("undone", "ASC")
        rows = self._db.rows(
            f"{_STEPS} WHERE annotator = ? AND state = ? ORDER BY steps.id {direction} LIMIT 1",
            [annotator, state],
        )
        return Step(*rows[0]) if rows else None

    def decisions(self, step: int, change: str = MADE) -> list[Row]:
        return list(
            map(Row._make, self._db.rows(f"SELECT * FROM decisions WHERE {_IN_STEP}", [step, change]))
        )

    def residents(self) -> set[int]:
        """The annotators whose work was entered in this file, and did not only come by merging."""
        rows = self._db.rows(
            """SELECT annotator FROM steps
               UNION SELECT annotator FROM journal JOIN decisions ON number = decision
               WHERE change = 'made'"""
        )
        return {annotator for (annotator,) in rows}

    def turn(self, undo: bool, annotator: int, is_shared: Callable[[str], bool]) -> Step | None:
        """Undo or redo the annotator's next step, if there is one.

        An undone decision stays in the file, so that other copies learn of the undo. What a step only
        merged is taken out without such a trace, and can be merged again.
        """
        with self._db.transaction():
            step = self.next_to(undo, annotator)
            if step is None:
                return None
            made, added, removed = (self.decisions(step.id, change) for change in (MADE, ADDED, REMOVED))
            if is_overtaken := self._is_overtaken(made, added, undo, is_shared):
                state = "kept" if undo else "dropped"
            else:
                state = "undone" if undo else "done"
                self._db.run(f"UPDATE decisions SET turns = turns + 1 WHERE {_IN_STEP}", [step.id, MADE])
                for change, is_out in ((ADDED, undo), (REMOVED, not undo)):
                    query = f"UPDATE decisions SET state = ? WHERE {_IN_STEP}"
                    self._db.run(query, ["absent" if is_out else "past", step.id, change])
                self._decisions.refresh({row.place for row in (*made, *added, *removed)})
            self._db.run("UPDATE steps SET state = ? WHERE id = ?", [state, step.id])
            self._db.touch("history")
        if is_overtaken:
            raise Problem(
                f"“{step.name}” cannot be {'undone' if undo else 'redone'}, because somebody has changed "
                "the same things since. It is passed over from now on; make that change by hand."
            )
        return step

    def _is_overtaken(
        self, made: list[Row], added: list[Row], undo: bool, is_shared: Callable[[str], bool]
    ) -> bool:
        if any(row.state == ABSENT or row.is_undone == undo for row in made):
            return True
        own = [*made, *added]
        last, there = (
            max((row.number or 0 for row in own), default=0),
            self._decisions.at({r.place for r in own}),
        )
        return any(
            row.id in other.replaces.split()
            if undo
            else is_shared(row.kind) or other.annotator == row.annotator
            for row in own
            for other in there.get(row.place, ())
            if (other.number or 0) > last and not other.is_undone and not other.is_held
        )

    def close_steps(self) -> None:
        """No step so far can be undone or redone any more, and none keeps a name that could quote it."""
        self._db.run(
            "UPDATE steps SET name = 'An edit', state = iif(state IN ('done', 'kept'), 'kept', 'dropped')"
        )
        self._db.touch("history")
