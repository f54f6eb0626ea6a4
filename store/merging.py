"""Moving decisions and texts between project files, with their dates and revisions unchanged."""

import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from store import schema
from store.database import Database
from store.errors import Problem
from store.project_file import ProjectFile
from store.texts import NewText

_CACHE_KILOBYTES = 200_000
REPLACING = "Replace the text of"  # how the name of that step begins, in every version
Key = tuple[str, int, str, int]  # kind, text, subject, annotator


class Row(NamedTuple):
    """A decision as it is stored. Revision 0 means that it was never in this file."""

    kind: str
    text: int
    subject: str
    annotator: int
    value: str | None
    made_at: int
    revision: int

    def outranks(self, other: "Row | None") -> bool:
        """The same in every file, so that the order of merges cannot matter."""
        return other is None or (self.revision, self.value or "") > (other.revision, other.value or "")

    def erased(self) -> "Row":
        """Unlike a withdrawal, this does not spread to other files."""
        return self._replace(value=None, made_at=0, revision=0)


class Activity(NamedTuple):
    """The decisions of one kind on one text. It differs whenever they do."""

    kind: str
    text: int
    checksum: tuple[int, int]
    makers: list[int]  # of those that stand


class Trace(NamedTuple):
    """What the journal remembers of one write."""

    step_made_at: int
    copied: bool
    annotator: int
    revision: int
    made_at: int
    replaced_made_at: int | None


@contextmanager
def only_reading(path: Path, patience: float = 30) -> Iterator[ProjectFile]:
    """Somebody else's file. If its format is older, a temporary copy is upgraded in its place."""
    if not path.is_file():
        cause = "is a folder" if path.is_dir() else "does not exist"
        raise Problem(f"{path.name} {cause}. Choose the project file that your colleague sent.")
    with ExitStack() as stack:
        mode = "ro"
        with closing(Database(path, mode, patience)) as db:
            if db.value("PRAGMA application_id") != schema.APPLICATION_ID:
                raise Problem(
                    f"{path.name} is not an Everafter project. Choose your colleague's project file."
                )
            if db.value("PRAGMA user_version") < schema.VERSION:
                path, mode = Path(stack.enter_context(TemporaryDirectory())) / path.name, "rw"
                db.copy_to(path)
        file = ProjectFile(path, mode, patience)
        stack.callback(file.db.close)
        yield file


def all_rows(file: ProjectFile) -> list[Row]:
    """Withdrawals included."""
    return list(map(Row._make, file.db.rows("SELECT * FROM decisions WHERE revision > 0")))


def rows_of(file: ProjectFile, text: int) -> list[Row]:
    """Withdrawals included."""
    return list(map(Row._make, file.db.rows("SELECT * FROM decisions WHERE text = ?", [text])))


def standing_rows(file: ProjectFile, kinds: Iterable[str]) -> list[Row]:
    query = "SELECT * FROM decisions WHERE kind IN (SELECT value FROM json_each(?)) AND value NOTNULL"
    return list(map(Row._make, file.db.rows(query, [json.dumps(list(kinds))])))


def put_rows(file: ProjectFile, rows: list[Row]) -> None:
    # With the usual small cache, a large merge would write the same pages over and over.
    file.db.run(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
    file.db.run_many(
        """INSERT INTO decisions VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
           SET value = excluded.value, made_at = excluded.made_at, revision = excluded.revision""",
        rows,
    )
    for kind in {row.kind for row in rows}:
        file.db.touch(kind)


def is_sound(file: ProjectFile) -> bool:
    """Does every decision hold JSON, and belong to an annotator and a text that exist?"""
    return not file.db.value(
        """SELECT 1 FROM decisions
           WHERE CASE WHEN value IS NULL THEN false  -- versions of SQLite differ on whether it is valid
                      WHEN NOT json_valid(value) THEN true
                      WHEN kind = 'label' THEN json_type(value, '$.label') IS NOT 'text' END
              OR annotator NOT IN (SELECT id FROM annotators)
              OR text != 0 AND text NOT IN (SELECT text FROM bodies)"""
    )


def step_dates(file: ProjectFile) -> list[int]:
    """Oldest first. Copies of a file share the dates of the steps from before they parted."""
    return [made_at for (made_at,) in file.db.rows("SELECT made_at FROM steps ORDER BY id")]


def traces(file: ProjectFile) -> list[Trace]:
    """Those of undone merges are left out."""
    rows = file.db.rows(
        """SELECT DISTINCT steps.made_at, copied, journal.annotator, new_revision, new_made_at, old_made_at
           FROM journal JOIN steps ON steps.id = step
           WHERE NOT copied OR state IN ('done', 'kept')"""
    )
    return list(map(Trace._make, rows))


def overwritten(file: ProjectFile) -> list[Row]:
    """The decisions that merges have replaced, newest first."""
    rows = file.db.rows(
        """SELECT kind, text, subject, journal.annotator, old_value, old_made_at, old_revision
           FROM steps CROSS JOIN journal ON steps.id = step
           WHERE copied AND state IN ('done', 'kept') AND old_value NOTNULL ORDER BY steps.id DESC"""
    )
    return list(map(Row._make, rows))


def successors(file: ProjectFile) -> dict[int, int]:
    """For each text that was replaced and has not come back, the edition that stands in its place now."""
    # Only the history tells a replaced text from one that was removed beside another edition.
    rows = file.db.rows(
        """SELECT sum(iif(new_value = 'false', text, 0)) AS old, sum(iif(new_value = 'true', text, 0)) AS new
           FROM steps CROSS JOIN journal ON steps.id = step AND kind = 'present'
           WHERE name GLOB ? AND state IN ('done', 'kept') GROUP BY steps.id ORDER BY steps.id""",
        [f"{REPLACING} *"],
    )
    if not rows:
        return {}
    present = {text for (text, _), is_there in file.decisions.latest("present").items() if is_there}
    found: dict[int, int] = {}
    for old, new in rows:
        found = {text: new if later == old else later for text, later in found.items()} | {old: new}
    return {old: new for old, new in found.items() if old not in present and new in present}


def residents(file: ProjectFile) -> set[int]:
    """The annotators whose work was entered in this file, and did not only come by merging."""
    rows = file.db.rows(
        """SELECT annotator FROM steps
           UNION SELECT journal.annotator FROM journal JOIN steps ON steps.id = step WHERE NOT copied"""
    )
    return {annotator for (annotator,) in rows}


def shared_subjects(file: ProjectFile, kind: str) -> list[tuple[int, str]]:
    """Each text and subject on which several annotators have a standing decision of that kind."""
    return file.db.rows(
        """SELECT text, subject FROM decisions WHERE kind = ? AND value NOTNULL
           GROUP BY text, subject HAVING count(*) > 1""",
        [kind],
    )


def activity(file: ProjectFile, kinds: Iterable[str]) -> list[Activity]:
    rows = file.db.rows(
        """SELECT kind, text, count(*), sum(revision % 1000003),
                  json_group_array(DISTINCT annotator) FILTER (WHERE typeof(value) = 'text')
           FROM decisions WHERE kind IN (SELECT value FROM json_each(?)) GROUP BY kind, text""",
        [json.dumps(list(kinds))],
    )
    return [
        Activity(kind, text, (count, total), json.loads(makers)) for kind, text, count, total, makers in rows
    ]


def unindexed_texts(file: ProjectFile, texts: Iterable[int]) -> Iterator[NewText]:
    """As import made them, but for their vocabulary."""
    known, fingerprints = file.texts.all(), file.texts.fingerprints()
    for text in (known[each] for each in texts):
        yield NewText(
            hash=text.hash,
            file=text.file,
            length=text.length,
            words=text.words,
            story=text.story,
            metadata=text.metadata,
            chapters=file.texts.chapters(text.id),
            fingerprint=fingerprints[text.id],
            body=file.texts.body(text.id),
            vocabulary="",
        )
