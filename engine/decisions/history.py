"""Undo, redo and the list of edits. Each person undoes their own steps only."""

import re
from contextlib import suppress

from engine.codebook.labels import LABELS
from engine.errors import StorageProblem
from engine.manager import Manager
from store.journal import Step

__all__ = ["History", "Step"]

_VERDICT = re.compile(f"” as (?:{'|'.join(LABELS)})$")


class History(Manager):
    def steps(self) -> list[Step]:
        """Everyone's steps, newest first. Other people's do not say which label they gave."""
        me = self.project.people.current()
        return [
            step if me and step.annotator == me.name else step._replace(name=_VERDICT.sub("”", step.name))
            for step in self.store.journal.steps()
        ]

    def next_undo(self) -> Step | None:
        me = self.project.people.current()
        return self.store.journal.next_to(True, me.id) if me else None

    def next_redo(self) -> Step | None:
        me = self.project.people.current()
        return self.store.journal.next_to(False, me.id) if me else None

    def undo(self) -> Step | None:
        """Undoing a label brings its novel back to the desk."""
        before = self.project.labels.mine()
        step = self.store.journal.turn(True, self.project.people.me().id)
        # The undo is saved by now, and must not be reported as failed and tried again.
        with suppress(StorageProblem):
            after = self.project.labels.mine()
            changed = [novel for novel in before | after if before.get(novel) != after.get(novel)]
            if step and len(changed) == 1 and self.store.journal.kinds(step.id) <= {"label", "first label"}:
                self.project.review.reopen(
                    changed[0], changed[0] in before and before[changed[0]].random_pick
                )
        return step

    def redo(self) -> Step | None:
        return self.store.journal.turn(False, self.project.people.me().id)
