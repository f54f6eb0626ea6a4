"""The `record` of a JSON line as it is read: decisions for the merge, in any format that was released."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from engine import declarations  # noqa: F401
from engine.decisions.kinds import KINDS
from engine.decisions.ledger import is_sound
from engine.errors import Problem
from store import format_1
from store.annotators import Annotator
from store.decisions import WHOLE_PROJECT, Row
from store.packing import to_json

RECORD_FORMAT = 2
TOO_NEW = "It comes from a newer version of Everafter. Update Everafter to import it."


class Recorded(NamedTuple):
    kind: str
    subject: str
    annotator: int  # a position in the record's `annotators`
    id: str
    rank: int
    made_at: int
    replaces: str
    value: Any
    source: str
    turns: int
    is_partial: bool


class Record(NamedTuple):
    people: dict[int, Annotator]
    rows: list[Row]  # a row's text is the number of its volume, from 1


def read_record(record: dict[str, Any]) -> Record:
    if record.get("format", 1) > RECORD_FORMAT:
        raise Problem(TOO_NEW)
    people = {place: Annotator(place, *person) for place, person in enumerate(record["annotators"])}
    parts = [record["project"], *(volume["decisions"] for volume in record["volumes"])]
    read = _rows if "format" in record else _first_rows
    rows = [row for text, part in enumerate(parts, WHOLE_PROJECT) for row in read(part, text, people)]
    if any(row.kind not in KINDS for row in rows):
        raise Problem(TOO_NEW)
    if not all(is_sound(row) and row.annotator in people for row in rows):
        raise Problem("Its “record” is damaged. Export the dataset again, or remove that field.")
    return Record(people, rows)


def _rows(decisions: Any, text: int, _: dict[int, Annotator]) -> Iterator[Row]:
    for one in msgspec.convert(decisions, list[Recorded]):
        fields: dict[str, Any] = one._asdict() | {"text": text, "value": to_json(one.value)}
        yield Row(**fields)


def _first_rows(decisions: Any, text: int, people: dict[int, Annotator]) -> Iterator[Row]:
    """They are listed oldest first, and of several on one shared fact the last applied."""
    earlier = dict[tuple[str, int, str], list[str]]()
    for kind, subject, who, value, made_at, revision in decisions:
        old = Row(kind, text, subject, who, "", 0, made_at, "", to_json(value))
        if row := format_1.upgraded(old, people[who].uuid, revision):
            ids = [] if row.kind in format_1.PERSONAL else earlier.setdefault(row.place, [])
            yield row._replace(replaces=" ".join(ids))
            ids.append(row.id)
