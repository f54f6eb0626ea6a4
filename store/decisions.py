"""Everything that people decide, in one table, so that undo and merging work for every kind at once.

A decision never changes its value. It names every decision that its maker saw and replaced, so two files
are merged by putting their decisions together, and no clock is asked.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from secrets import token_hex
from typing import Any, NamedTuple

from store.database import Database
from store.packing import now, parse_all, to_json

WHOLE_PROJECT = 0
# A past decision is replaced or undone. An absent one was taken out again, as by undoing a merge.
STANDING, OFFERED, PAST, ABSENT = "standing", "offered", "past", "absent"
MADE, ADDED, REMOVED = "made", "added", "removed"  # what a step did to a decision
Place = tuple[str, int, str]  # kind, text, subject
_AMONG = "IN (SELECT value FROM json_each(?))"


class Decision(NamedTuple):
    text: int
    subject: str
    annotator: int
    rank: int
    value: Any


class Row(NamedTuple):
    """A decision as it is stored."""

    kind: str
    text: int
    subject: str
    annotator: int
    id: str  # the same in every file, and in every edition of its text
    rank: int  # above that of all that its file held when it was made
    made_at: int  # for display only
    replaces: str = ""  # ids, apart by spaces, with all that those replaced
    value: str | None = None  # JSON, or None for a withdrawal
    source: str = ""  # empty if it was made by hand
    turns: int = 0  # rises with each undo and redo, and is odd while it is undone
    is_held: bool = False  # it came from a colleague, and has no effect here
    is_partial: bool = False  # its wording is purged or withheld
    state: str = STANDING
    number: int | None = None  # in this file

    @property
    def place(self) -> Place:
        return self[:3]

    @property
    def is_undone(self) -> bool:
        return self.turns % 2 == 1


class Activity(NamedTuple):
    """The standing decisions of one kind on one text. It differs whenever they do."""

    kind: str
    text: int
    checksum: tuple[int, int]
    makers: list[int]


def with_states(rows: Sequence[Row]) -> list[Row]:
    """Of all the decisions in one place."""
    in_force = [row for row in rows if row.state != ABSENT and not row.is_undone]
    replaced = {old for row in in_force if not row.is_held for old in row.replaces.split()}
    outbid = {old for row in in_force if row.is_held for old in row.replaces.split()}

    def state(row: Row) -> str:
        if row.is_undone or row.id in replaced or (row.is_held and row.id in outbid):
            return PAST
        return OFFERED if row.is_held else STANDING

    return [row if row.state in (ABSENT, new := state(row)) else row._replace(state=new) for row in rows]


def by_place(rows: Iterable[Row]) -> dict[Place, list[Row]]:
    found = defaultdict(list)
    for row in rows:
        found[row[:3]].append(row)
    return found


class Decisions:
    def __init__(self, db: Database) -> None:
        self._db, self._moment = db, 0

    def read(self, kind: str, text: int | None = None) -> list[Decision]:
        return [Decision(row[0], row[1], row[2], row[3], value) for row, value in self._standing(kind, text)]

    def latest(self, kind: str, text: int | None = None) -> dict[tuple[int, str], Any]:
        return {row[:2]: value for row, value in self._standing(kind, text)}

    def _standing(self, kind: str, text: int | None) -> Iterable[tuple[Any, Any]]:
        rows = self._db.rows(
            f"""SELECT text, subject, annotator, rank, value FROM decisions
                WHERE kind = :kind {"" if text is None else "AND text = :text"}
                  AND state = 'standing' AND value NOTNULL ORDER BY rank, id""",
            {"kind": kind, "text": text},
        )
        return zip(rows, parse_all(row[4] for row in rows), strict=True)

    def rows(
        self,
        kinds: Iterable[str],
        texts: Iterable[int] | None = None,
        states: Iterable[str] = (STANDING, OFFERED, PAST),
    ) -> list[Row]:
        """Withdrawals included, earlier ones first."""
        among = {"kind": kinds, "text": texts, "state": states}
        given = {column: to_json(list(values)) for column, values in among.items() if values is not None}
        conditions = " AND ".join(f"{column} {_AMONG}" for column in given)
        rows = self._db.rows(f"SELECT * FROM decisions WHERE {conditions}", list(given.values()))
        return sorted(map(Row._make, rows), key=lambda row: (row.rank, row.id))

    def at(self, places: Collection[Place]) -> dict[Place, list[Row]]:
        rows = self._db.rows(
            """SELECT decisions.* FROM json_each(?) AS place CROSS JOIN decisions
               ON kind = json_extract(place.value, '$[0]') AND text = json_extract(place.value, '$[1]')
                  AND subject = json_extract(place.value, '$[2]') AND state != 'absent'""",
            [to_json(list(places))],
        )
        return by_place(map(Row._make, rows))

    def kinds(self) -> set[str]:
        return {kind for (kind,) in self._db.rows("SELECT DISTINCT kind FROM decisions")}

    def activity(self, kinds: Iterable[str], text: int | None = None) -> list[Activity]:
        # An anonymous dataset's decisions have no date, and a partial one keeps its date when it is filled.
        rows = self._db.rows(
            f"""SELECT kind, text, count(*), sum(iif(made_at, made_at % 1000003, number) + is_partial),
                       json_group_array(DISTINCT annotator)
                FROM decisions WHERE kind {_AMONG} {"" if text is None else "AND text = ?"}
                 AND state IN ('standing', 'offered') AND typeof(value) = 'text' GROUP BY kind, text""",
            [to_json(list(kinds)), *([] if text is None else [text])],
        )
        makers = parse_all(row[4] for row in rows)
        return [Activity(row[0], row[1], row[2:4], each) for row, each in zip(rows, makers, strict=True)]

    def top_rank(self) -> int:
        return self._db.value("SELECT rank FROM counter")

    def raise_rank(self, rank: int) -> None:
        self._db.run("UPDATE counter SET rank = ? WHERE rank < ?", [rank, rank])

    def write(
        self,
        kind: str,
        annotator: int,
        values: dict[tuple[int, str], str | None],
        is_shared: bool,
        offers: Collection[str] = (),
        is_undoable: bool = True,
    ) -> None:
        """Inside a step: decide in place of what stands, and of the `offers` with these ids."""
        step, source = self._recording() if is_undoable else (0, "")
        earlier, rank = self.at([(kind, *key) for key in values]), self.top_rank() + 1
        # On a coarse clock too, each edit must change the checksum of `activity`.
        moment = self._moment = max(now(), self._moment + 1)
        stem, made, replaced = token_hex(6), list[Row](), list[Row]()
        for (text, subject), value in values.items():
            here = earlier.get((kind, text, subject), ())
            seen = [
                row for row in here if row.state == STANDING and (is_shared or row.annotator == annotator)
            ]
            seen += [row for row in here if row.state == OFFERED and row.id in offers]
            if ({row.value for row in seen} or {None}) != {value} or any(row.is_held for row in seen):
                ids = " ".join(sorted({old for row in seen for old in (row.id, *row.replaces.split())}))
                name = f"{stem}{len(made):x}"
                made.append(Row(kind, text, subject, annotator, name, rank, moment, ids, value, source))
                replaced += seen
        if replaced:
            numbers = to_json([row.number for row in replaced])
            # What one step wrote and replaced, such as a note being typed, need not be kept.
            drafts = self._db.rows(
                f"""DELETE FROM journal WHERE step = ? AND change = 'made' AND decision {_AMONG}
                    RETURNING decision""",
                [step, numbers],
            )
            self._db.run_many("DELETE FROM decisions WHERE number = ?", drafts)
            self._db.run(f"UPDATE decisions SET state = 'past' WHERE number {_AMONG}", [numbers])
        if is_undoable:
            self._insert(made, MADE)
        else:
            self.copy_in(made)

    def merge(self, added: Sequence[Row], removed: Sequence[Row] = ()) -> None:
        """Inside a step: put in decisions that were made elsewhere, and take out copies that they update."""
        step, numbers = self._recording()[0], [(row.number,) for row in removed]
        self._db.run_many("UPDATE decisions SET state = 'absent' WHERE number = ?", numbers)
        self._db.run_many(
            f"INSERT INTO journal VALUES ({step}, ?, 'removed') ON CONFLICT DO UPDATE SET change = 'passed'",
            numbers,
        )
        self._insert(added, ADDED)
        self.refresh({row.place for row in (*added, *removed)})

    def copy_in(self, rows: Sequence[Row]) -> None:
        """Without history, as a new file gets them."""
        self._db.run_many(f"INSERT INTO decisions VALUES ({'?, ' * 14}NULL)", (row[:-1] for row in rows))
        self.raise_rank(max((row.rank for row in rows), default=0))
        for kind in {row.kind for row in rows}:
            self._db.touch(kind)

    def _insert(self, rows: Sequence[Row], change: str) -> None:
        if rows:
            last = self._db.value("SELECT coalesce(max(number), 0) FROM decisions")
            self.copy_in(rows)
            self._db.run(
                "INSERT INTO journal SELECT step, number, ? FROM recording, decisions WHERE number > ?",
                [change, last],
            )

    def refresh(self, places: Collection[Place]) -> None:
        """Work out anew what stands there."""
        changed = [
            (new.state, new.number)
            for rows in self.at(places).values()
            for old, new in zip(rows, with_states(rows), strict=True)
            if old is not new
        ]
        self._db.run_many("UPDATE decisions SET state = ? WHERE number = ?", changed)
        for kind in {place[0] for place in places}:
            self._db.touch(kind)

    def purge(self, outdated: Sequence[Row]) -> int:
        """Erase the value of each decision that is past, or is among the `outdated`. Its id stays."""
        # What was made here stays known, for `Journal.residents`.
        self._db.run("DELETE FROM journal WHERE change != 'made'")
        self._db.run("DELETE FROM decisions WHERE state = 'absent'")
        for kind in {row.kind for row in outdated}:
            self._db.touch(kind)
        return self._db.run(
            f"""UPDATE decisions SET value = NULL, is_partial = true
                WHERE value NOTNULL AND (state = 'past' OR number {_AMONG})""",
            [to_json([row.number for row in outdated])],
        )

    def _recording(self) -> tuple[int, str]:
        if not (rows := self._db.rows("SELECT step, source FROM recording")):
            raise RuntimeError("A decision was made outside a step")
        return rows[0]
