"""`project.decisions`: read and write decisions of the declared kinds."""

from collections.abc import Iterable
from typing import Any

from engine.manager import Manager
from store.decisions import Decision


class Ledger(Manager):
    def read(self, kind: str, text: int | None = None) -> list[Decision]:
        """The standing decisions, earlier ones first.

        One annotator may have several on one subject, made in copies that did not know of each other.
        """
        return self.store.decisions.read(kind, text)

    def latest(self, kind: str, text: int | None = None) -> dict[tuple[int, str], Any]:
        """For a shared kind: the value of each text and subject."""
        return self.store.decisions.latest(kind, text)

    def was_made(self, kind: str, text: int, annotator: int, subject: str = "") -> bool:
        """True also if it was withdrawn later, but not if it was undone."""
        return self.store.decisions.was_made(kind, text, annotator)

    def write(self, kind: str, annotator: int, decided: Iterable[tuple[int, str, Any]]) -> None:
        """Inside a step: store (text, subject, value) rows, each in place of what stands. None withdraws."""
        self.store.decisions.write(kind, annotator, decided)
