"""Undo, redo and the list of edits. Each person undoes their own steps only."""

from contextlib import suppress

from engine.decisions.kinds import KINDS, Scope
from engine.decisions.ledger import value_of
from engine.errors import StorageProblem
from engine.manager import Manager
from store.journal import Step

__all__ = ["History", "Step"]


class History(Manager):
    def steps(self) -> list[Step]:
        """Everyone's steps, newest first."""
        return self.store.journal.steps()

    def next_undo(self) -> Step | None:
        me = self.project.people.current()
        return self.store.journal.next_to(True, me.id) if me else None

    def next_redo(self) -> Step | None:
        me = self.project.people.current()
        return self.store.journal.next_to(False, me.id) if me else None

    def undo(self) -> Step | None:
        """Undoing a label brings its novel back to the review."""
        if step := self._turn(undo=True):
            # The undo is saved by now, and must not be reported as failed and tried again.
            with suppress(StorageProblem):
                undone = self.store.journal.decisions(step.id)
                self.project.review.after_undo(row._replace(value=value_of(row)) for row in undone)
        return step

    def redo(self) -> Step | None:
        return self._turn(undo=False)

    def _turn(self, undo: bool) -> Step | None:
        me = self.project.people.me()
        return self.store.journal.turn(undo, me.id, lambda kind: KINDS[kind].scope != Scope.PERSONAL)
