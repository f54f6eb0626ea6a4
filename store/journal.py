"""Named steps, and their undo and redo. Triggers fill the journal while a step is being recorded."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from store.database import Database
from store.errors import Problem
from store.packing import now

_SAME_ROW = """journal.step = :step AND decisions.kind = journal.kind AND decisions.text = journal.text
    AND decisions.subject = journal.subject AND decisions.annotator = journal.annotator"""
_STEPS = """SELECT steps.id, steps.name, annotators.name, made_at, state
    FROM steps JOIN annotators ON annotators.id = annotator"""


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
        self._db = db

    @contextmanager
    def step(
        self, name: str, annotator: int, resume: int | None = None, copied: bool = False
    ) -> Iterator[int]:
        """One transaction and one undo step. Inside another step it becomes part of that one.

        `resume` adds to an earlier step, so that a long import can commit novel by novel. `copied` marks
        rows taken from another file: undoing them must not outrank their makers' own revisions.
        """
        with self._db.transaction():
            if (outer := self._db.value("SELECT step FROM recording")) is not None:
                yield outer
                return
            step = self._db.value(
                "UPDATE steps SET name = ? WHERE id = ? AND state = 'done' RETURNING id", [name, resume]
            ) or self._db.value(
                "INSERT INTO steps VALUES (NULL, ?, ?, ?, 'done', ?) RETURNING id",
                [name, annotator, now(), copied],
            )
            self._db.run("INSERT INTO recording VALUES (?)", [step])
            yield step
            self._db.run("DELETE FROM recording")
            if self._db.value("SELECT 1 FROM journal WHERE step = ? LIMIT 1", [step]):
                self._drop_undone(annotator)
                self._db.touch("history")
            else:
                self._db.run("DELETE FROM steps WHERE id = ?", [step])

    def _drop_undone(self, annotator: int) -> None:
        undone = "annotator = ? AND state = 'undone'"
        self._db.run(f"DELETE FROM journal WHERE step IN (SELECT id FROM steps WHERE {undone})", [annotator])
        self._db.run(f"UPDATE steps SET state = 'dropped' WHERE {undone}", [annotator])

    def steps(self) -> list[Step]:
        return [Step(*row) for row in self._db.rows(f"{_STEPS} ORDER BY steps.id DESC")]

    def next_to(self, undo: bool, annotator: int) -> Step | None:
        state, direction = ("done", "DESC") if undo else ("undone", "ASC")
        rows = self._db.rows(
            f"{_STEPS} WHERE annotator = ? AND state = ? ORDER BY steps.id {direction} LIMIT 1",
            [annotator, state],
        )
        return Step(*rows[0]) if rows else None

    def kinds(self, step: int) -> set[str]:
        return {kind for (kind,) in self._db.rows("SELECT DISTINCT kind FROM journal WHERE step = ?", [step])}

    def turn(self, undo: bool, annotator: int) -> Step | None:
        """Undo or redo the annotator's next step, if there is one."""
        with self._db.transaction():
            step = self.next_to(undo, annotator)
            if step is None:
                return None
            current, wanted = ("new", "old") if undo else ("old", "new")
            is_overtaken = self._db.value(
                f"SELECT 1 FROM journal, decisions WHERE {_SAME_ROW} AND value IS NOT {current}_value",
                {"step": step.id},
            )
            if is_overtaken:
                state = "kept" if undo else "dropped"
            else:
                state = "undone" if undo else "done"
                self._restore(step.id, wanted)
            self._db.run("UPDATE steps SET state = ? WHERE id = ?", [state, step.id])
            self._db.touch("history")
        if is_overtaken:
            raise Problem(
                f"“{step.name}” cannot be {'undone' if undo else 'redone'}, because somebody has changed "
                "the same things since. It is passed over from now on; make that change by hand."
            )
        return step

    def _restore(self, step: int, side: str) -> None:
        copied = self._db.value("SELECT copied FROM steps WHERE id = ?", [step])
        revision = f"coalesce({side}_revision, 0)" if copied else "max(revision + 1, :now)"
        self._db.run(
            f"""UPDATE decisions
                SET value = {side}_value, made_at = coalesce({side}_made_at, 0), revision = {revision}
                FROM journal WHERE {_SAME_ROW}""",
            {"step": step, "now": now()},
        )
        for kind in self.kinds(step):
            self._db.touch(kind)
