"""Everything that people decide, in one table, so that undo and merging work for every kind at once."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from store.database import Database
from store.packing import now, parse_all, to_json

WHOLE_PROJECT = 0


class Decision(NamedTuple):
    text: int
    subject: str
    annotator: int
    made_at: int
    value: Any


class Decisions:
    def __init__(self, db: Database) -> None:
        self._db = db

    def read(self, kind: str, text: int | None = None) -> list[Decision]:
        """Everyone's standing decisions, oldest first, in the same order in every copy of the project."""
        return [Decision(row[0], row[1], row[2], row[3], value) for row, value in self._standing(kind, text)]

    def latest(self, kind: str, text: int | None = None) -> dict[tuple[int, str], Any]:
        """For each text and subject, the value that anyone decided last."""
        return {row[:2]: value for row, value in self._standing(kind, text)}

    def _standing(self, kind: str, text: int | None) -> Iterable[tuple[Any, Any]]:
        rows = self._db.rows(
            f"""SELECT text, subject, annotator, made_at, value
                FROM decisions JOIN annotators ON annotators.id = annotator
                WHERE kind = :kind AND value IS NOT NULL {"" if text is None else "AND text = :text"}
                ORDER BY made_at, uuid""",
            {"kind": kind, "text": text},
        )
        return zip(rows, parse_all(row[4] for row in rows), strict=True)

    def kinds(self, text: int) -> list[str]:
        return [
            kind for (kind,) in self._db.rows("SELECT DISTINCT kind FROM decisions WHERE text = ?", [text])
        ]

    def was_made(self, kind: str, text: int, annotator: int) -> bool:
        """True also if it was withdrawn later, but not if it was undone."""
        query = "SELECT 1 FROM decisions WHERE kind = ? AND text = ? AND annotator = ? AND made_at > 0"
        return bool(self._db.value(query, [kind, text, annotator]))

    def write(self, kind: str, annotator: int, decided: Iterable[tuple[int, str, Any]]) -> None:
        """Store (text, subject, value) rows. A value of None withdraws. Call it inside a journal step.

        A decision is dated after all others on its subject, whatever their makers' clocks said. Repeating
        one's own decision changes nothing, unless somebody else has decided since.
        """
        if self._db.value("SELECT step FROM recording") is None:
            raise RuntimeError("A decision was made outside a step")
        moment = now()
        changed = self._db.run_many(
            """INSERT INTO decisions
               SELECT ?1, ?2, ?3, ?4, ?5, max(?6, coalesce(max(made_at), 0) + 1), ?6
               FROM decisions WHERE kind = ?1 AND text = ?2 AND subject = ?3
               HAVING CASE WHEN ?5 IS NULL THEN total(annotator = ?4 AND value IS NOT NULL)
                      ELSE coalesce(max(iif(annotator = ?4 AND value = ?5, made_at, -1)) < max(made_at), 1)
                      END
               ON CONFLICT DO UPDATE SET
                   value = excluded.value, made_at = excluded.made_at, revision = max(revision + 1, ?6)""",
            (
                (kind, text, subject, annotator, None if value is None else to_json(value), moment)
                for text, subject, value in decided
            ),
        )
        if changed:
            self._db.touch(kind)
