"""`project.decisions`: read and write decisions of the declared kinds."""

from collections.abc import Collection, Iterable
from functools import cache
from typing import Any

import msgspec

from engine.decisions.kinds import KINDS, Scope, declared
from engine.manager import Manager
from store.decisions import STANDING, Activity, Decision, Row
from store.packing import parse_all, to_json

TABLE = "table"  # the source of what an imported table wrote


@cache
def _decoder(kind: str) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(declared(kind).value)


def value_of(row: Row) -> Any:
    return None if row.value is None else msgspec.json.decode(row.value)


def is_sound(row: Row) -> bool:
    """Is its kind declared, and its value of that kind's type?"""
    try:
        return row.kind in KINDS and (row.value is None or _decoder(row.kind).decode(row.value) is not None)
    except (msgspec.DecodeError, TypeError, RecursionError):
        return False


class Ledger(Manager):
    def read(self, kind: str, text: int | None = None) -> list[Decision]:
        """The standing decisions, earlier ones first.

        One annotator may have several on one subject, made in copies that did not know of each other.
        """
        return self.store.decisions.read(kind, text)

    def latest(self, kind: str, text: int | None = None) -> dict[tuple[int, str], Any]:
        """For a shared kind: the value of each text and subject."""
        return self.store.decisions.latest(kind, text)

    def made_by(self, annotator: int, kind: str, text: int) -> list[Decision]:
        """What would stand if nobody else had decided anything."""
        rows = self.store.decisions.rows([kind], [text])
        own = [row for row in rows if row.annotator == annotator and not row.is_undone]
        replaced = {old for row in own for old in row.replaces.split()}
        own = [row for row in own if row.value and row.id not in replaced]
        values = parse_all(row.value or "" for row in own)
        return [Decision(*row[1:4], row.rank, value) for row, value in zip(own, values, strict=True)]

    def was_made(self, kind: str, text: int, annotator: int, subject: str = "") -> bool:
        """True also if it was withdrawn later, but not if it was undone."""
        rows = self.store.decisions.at([(kind, text, subject)]).get((kind, text, subject), ())
        return any(row.annotator == annotator and not row.is_undone for row in rows)

    def by_hand(self, kind: str) -> list[Row]:
        """The standing decisions and withdrawals that no table wrote, and that none may replace unasked."""
        return [row for row in self.store.decisions.rows([kind], None, [STANDING]) if row.source != TABLE]

    def activity(self, kinds: Iterable[str], text: int | None = None) -> list[Activity]:
        """Where there are decisions of these kinds, and by whom. It reads no values."""
        return self.store.decisions.activity(kinds, text)

    def write(
        self, kind: str, annotator: int, decided: Iterable[tuple[int, str, Any]], offers: Collection[str] = ()
    ) -> None:
        """Inside a step: store (text, subject, value) rows, each in place of what stands. None withdraws.

        They also replace the `offers` with these ids, which their maker must have seen.
        """
        self.store.decisions.write(kind, annotator, _checked(kind, decided), _is_shared(kind), offers)

    def record(self, kind: str, decided: Iterable[tuple[int, str, Any]]) -> None:
        """Like `Project.decide`, for what cannot be undone, such as having seen something. It is no step."""
        with self.store.db.transaction():
            me = self.project.people.me().id
            self.store.decisions.write(kind, me, _checked(kind, decided), _is_shared(kind), is_undoable=False)


def _is_shared(kind: str) -> bool:
    return declared(kind).scope != Scope.PERSONAL


def _checked(kind: str, decided: Iterable[tuple[int, str, Any]]) -> dict[tuple[int, str], str | None]:
    check = _decoder(kind).decode
    values = {(text, subject): None if value is None else to_json(value) for text, subject, value in decided}
    for value in filter(None, set(values.values())):
        check(value)
    return values
