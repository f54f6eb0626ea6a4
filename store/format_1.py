"""Turn the decisions of format 1 into those of format 2. Copies of a file arrive at the same ids apart.

Format 1 had one row for each kind, text, subject and annotator, and a journal of its earlier values.
Of several annotators' rows on a shared fact, the latest applied.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import sqlite_utils

from store.cache import key_of
from store.decisions import ABSENT, ADDED, MADE, REMOVED, STANDING, Row, by_place, with_states
from store.packing import to_json
from store.state import MISREAD

PERSONAL = {
    *("label", "first label", "remarks", "evidence", "saw labels"),
    *("mention", "character note", "name answer", "names done"),
}
_LABEL_GIVEN = re.compile("” as (happy|not happy|unsure)$")
_FROM_A_TABLE = re.compile(r"(Import|Add .* with) details from |Import [\d,]+ labels? from ")


class _Entry(NamedTuple):
    step: int
    name: str
    state: str
    copied: bool
    old: tuple[str | None, int | None, int | None]  # value, date and revision
    new: tuple[str | None, int, int]


@dataclass
class _Decision:
    row: Row
    changes: dict[int, str] = field(default_factory=dict)  # by step
    is_current: bool = False


def upgraded(row: Row, uuid: str, revision: int) -> Row | None:
    """Give it with its date, and any id and rank. None if format 2 has no use for it."""
    kind, subject, value, rank = row.kind, row.subject, row.value, row.made_at
    if kind == "line of work" or (kind == "ruling" and subject != "label"):
        return None
    if kind == "ruling":
        subject = ""
    elif kind == "steps of a line":
        person, handout, _ = subject.rsplit(" ", 2)
        kind, subject, value = "came back", f"{handout} {person}", value and str(row.made_at)
    elif kind == "mention":
        subject, rank = key_of(subject, uuid)[:12], int(subject)
    elif kind == "character" and subject.startswith("note:"):
        kind = "character note"
    elif kind == "character" and subject.startswith(("into:", "rejected:", "anchor:", "defaults:")):
        kind = "character link"
    # An anonymous dataset has neither real dates nor revisions.
    name = key_of(row.kind, row.subject, row.made_at, row.value, uuid * (revision == 1))[:14]
    is_imported = kind == "label" and value is not None and json.loads(value).get("mode") == "imported"
    source = "table" if is_imported else row.source
    return row._replace(
        kind=kind, subject=subject, value=value, id=name, rank=rank, source=source, turns=2 * revision
    )


def upgrade(db: sqlite_utils.Database) -> None:
    """From the tables `decisions_1`, `journal_1` and `steps`."""
    db.execute("INSERT INTO state SELECT ?, 'true' FROM texts LIMIT 1", [MISREAD])
    uuids = dict(db.execute("SELECT id, uuid FROM annotators"))
    entries = defaultdict(list)
    for row in db.execute(
        """SELECT journal_1.*, name, state, copied FROM journal_1 JOIN steps ON id = step
           WHERE state != 'dropped' ORDER BY step"""
    ):
        entries[row[1:5]].append(_Entry._make((row[0], *row[11:], row[5:8], row[8:11])))
    places, rulings = defaultdict(list), {}
    for row in db.execute("SELECT * FROM decisions_1 ORDER BY made_at").fetchall():
        for made in _history(row[:4], row[4:], entries[row[:4]], uuids[row[3]]):
            places[made.row.place].append(made)
        if row[0] == "ruling" and row[2] != "label" and row[4]:
            rulings[row[1], row[2]] = json.loads(row[4]) | {"by": row[3]}
    decisions = [*_replacements(db), *_sights(db, uuids)]
    for (kind, text, subject), here in places.items():
        if kind not in PERSONAL:
            ruling = rulings.get((text, f"{kind}:{subject}" if subject else kind))
            here = _one_value(here, ruling, uuids)
        decisions += here
    rows = [made.row._replace(number=number) for number, made in enumerate(_in_order(decisions), 1)]
    db.conn.executemany(
        f"INSERT INTO decisions VALUES ({'?, ' * 14}?)",
        (row for here in by_place(rows).values() for row in with_states(here)),
    )
    db.conn.executemany(
        "INSERT INTO journal VALUES (?, ?, ?)",
        (
            (step, number, change)
            for number, made in enumerate(_in_order(decisions), 1)
            for step, change in made.changes.items()
        ),
    )
    steps = db.execute("SELECT name, id FROM steps").fetchall()
    db.conn.executemany(
        "UPDATE steps SET name = ? WHERE id = ?", [(_LABEL_GIVEN.sub("”", name), id) for name, id in steps]
    )
    db.execute("INSERT INTO counter SELECT coalesce(max(rank), 0) FROM decisions")


def _in_order(decisions: list[_Decision]) -> list[_Decision]:
    return sorted(decisions, key=lambda made: min(made.changes, default=0))


def _history(key: Any, current: Any, entries: list[_Entry], uuid: str) -> list[_Decision]:
    """One annotator's values in one place, each replacing those before it."""
    blank = Row(key[0], key[1], key[2], key[3], "", 0, 0)
    if upgraded(blank, uuid, 0) is None:
        return []
    found, line = list[_Decision](), list[_Decision]()

    def extend(value: str | None, made_at: int, revision: int, source: str = "") -> _Decision:
        earlier = " ".join(made.row.id for made in line)
        row = upgraded(
            blank._replace(made_at=made_at, replaces=earlier, value=value, source=source), uuid, revision
        )
        assert row
        if not line or line[-1].row.id != row.id:
            found.append(_Decision(row))
            line.append(found[-1])
        return line[-1]

    def take_back(made_at: int) -> Iterator[_Decision]:
        while line and line[-1].row.made_at > made_at:
            yield line.pop()

    for entry in entries:
        is_undone = entry.state == "undone"
        if entry.old[1]:
            extend(entry.old[0], entry.old[1], entry.old[2] or 0)
        # A merge could go back to an earlier value, or to none.
        for made in take_back(entry.new[1]) if entry.copied and not is_undone else ():
            made.changes[entry.step], made.row = REMOVED, made.row._replace(state=ABSENT)
        known = len(found)
        if entry.new[1]:
            made = extend(*entry.new, "table" if _FROM_A_TABLE.match(entry.name) else "")
            if len(found) > known:
                made.changes[entry.step] = ADDED if entry.copied else MADE
                if is_undone:
                    undone = {"state": ABSENT} if entry.copied else {"turns": 2 * current[2] + 1}
                    made.row = made.row._replace(**undone)
    line[:] = [made for made in line if made.row.state != ABSENT and not made.row.is_undone]
    if current[1]:
        made = extend(*current)
        made.row, made.is_current = made.row._replace(turns=max(made.row.turns, 2 * current[2])), True
    else:
        for made in line:
            made.row = made.row._replace(state=ABSENT)
    return found


def _one_value(here: list[_Decision], ruling: Any, uuids: dict[int, str]) -> list[_Decision]:
    """The latest replaces the others. One that it met only in a merge is still offered against it."""
    here.sort(key=lambda made: (made.row.made_at, uuids[made.row.annotator]))
    for count, made in enumerate(here):
        if count and made.row.value:
            made.row = made.row._replace(replaces=" ".join(old.row.id for old in here[:count]))
    current = [made for made in here if made.is_current and made.row.value]
    for withdrawn in here:
        # A withdrawal let the other annotators' rows apply again.
        if withdrawn.is_current and not withdrawn.row.value and current:
            for made in here:
                if made.row.annotator == withdrawn.row.annotator:
                    made.row = made.row._replace(replaces="", state=ABSENT)
    kind, _, subject = here[0].row.place
    if len(current) < 2 or not (kind in ("bounds", "metadata") or subject.startswith("gender:")):
        return here
    *others, latest = current
    for other in others:
        row, value = other.row, json.loads(other.row.value or "")
        merged = [step for made in (other, latest) for step, how in made.changes.items() if how == ADDED]
        was_seen = max(merged, default=0) <= max(
            (s for s, how in latest.changes.items() if how == MADE), default=0
        )
        is_settled = ruling and (
            ruling["by"] == row.annotator or ruling["saw"].get(uuids[row.annotator]) == value
        )
        if row.value != latest.row.value and not was_seen and not is_settled:
            offer = row._replace(id=key_of(row.id)[:14], replaces="", is_held=True, state=STANDING)
            here.append(_Decision(offer, {max(merged): ADDED}))
    return here


def _replacements(db: sqlite_utils.Database) -> Iterator[_Decision]:
    """Only the name of a step told a replaced text from a removed one."""
    steps = db.execute(
        """SELECT steps.id, steps.annotator, made_at, state,
                  sum(iif(new_value = 'false', text, 0)), sum(iif(new_value = 'true', text, 0))
           FROM steps CROSS JOIN journal_1 ON steps.id = step AND kind = 'present'
           WHERE name GLOB 'Replace the text of *' AND state != 'dropped'
           GROUP BY steps.id ORDER BY steps.id"""
    ).fetchall()
    hashes, value = dict(db.execute("SELECT id, hash FROM texts")), to_json({"opening": True, "ending": True})
    for count, (step, annotator, made_at, state, old, new) in enumerate(steps, 1):
        came_back = any(later[5] == old and later[3] != "undone" for later in steps[count:])
        if old in hashes and new in hashes:
            name = key_of("successor", made_at)[:14]
            row = Row("successor", old, hashes[new], annotator, name, made_at, made_at)
            row = row._replace(value=None if came_back else value, turns=int(state == "undone"))
            yield _Decision(row, {step: MADE})


def _sights(db: sqlite_utils.Database, uuids: dict[int, str]) -> Iterator[_Decision]:
    """The file's state listed, for each person, the novels whose suggestion or labels they had seen."""
    state = dict(db.execute("SELECT key, value FROM state WHERE key IN ('seen', 'seen labels')"))
    joins = db.execute(
        "SELECT text, json_extract(value, '$.set') FROM decisions_1 WHERE kind = 'volume' ORDER BY made_at"
    )
    sets = dict(joins)
    labelled = set(
        db.execute("SELECT text, annotator FROM decisions_1 WHERE kind = 'first label' AND value NOTNULL")
    )
    for key, kind in (("seen", "saw suggestion"), ("seen labels", "saw labels")):
        for who, uuid in uuids.items():
            novels = json.loads(state.get(key, "{}")).get(uuid, {}).get("novels", [])
            joined = {sets.get(novel) for novel in novels} - {None}
            for text in sorted({*novels, *(text for text in sets if sets[text] in joined)}):
                value = True if key == "seen" else {"first": (text, who) not in labelled}
                yield _Decision(Row(kind, text, "", who, key_of(kind, uuid)[:14], 0, 0, "", to_json(value)))
    db.execute("DELETE FROM state WHERE key IN ('seen', 'seen labels')")
