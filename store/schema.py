"""The project file's format. A released migration never changes: a new format adds another."""

from datetime import datetime

import sqlite_utils

from store.database import Database
from store.errors import Problem
from store.format_1 import upgrade

APPLICATION_ID = 0x45564146  # "EVAF"
VERSION = 2

migrations = sqlite_utils.Migrations("everafter")

_FORMAT_1 = """
CREATE TABLE texts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    hash TEXT NOT NULL UNIQUE,
    file TEXT NOT NULL,
    length INTEGER NOT NULL,
    words INTEGER NOT NULL,
    story_start INTEGER NOT NULL,
    story_end INTEGER NOT NULL,
    metadata TEXT NOT NULL
);
CREATE TABLE bodies (
    text INTEGER PRIMARY KEY REFERENCES texts,
    fingerprint BLOB NOT NULL,
    chapters TEXT NOT NULL,
    body BLOB NOT NULL
);
CREATE TABLE editions (
    text INTEGER NOT NULL REFERENCES texts,
    other INTEGER NOT NULL REFERENCES texts,
    PRIMARY KEY (text, other)
) WITHOUT ROWID;
CREATE VIRTUAL TABLE search USING fts5(words, content='', detail=none, columnsize=0);
CREATE TABLE lexicons (hash TEXT PRIMARY KEY, body BLOB NOT NULL);
CREATE TABLE origins (path TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE TABLE annotators (id INTEGER PRIMARY KEY, uuid TEXT NOT NULL UNIQUE, name TEXT NOT NULL);
CREATE TABLE decisions (
    kind TEXT NOT NULL,
    text INTEGER NOT NULL,  -- 0 for a decision about the whole project
    subject TEXT NOT NULL,
    annotator INTEGER NOT NULL REFERENCES annotators,
    value TEXT,  -- JSON; NULL is a withdrawal
    made_at INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    PRIMARY KEY (kind, text, subject, annotator)
) WITHOUT ROWID;

CREATE TABLE steps (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    annotator INTEGER NOT NULL REFERENCES annotators,
    made_at INTEGER NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('done', 'undone', 'kept', 'dropped')),
    copied INTEGER NOT NULL
);
CREATE INDEX steps_by_state ON steps (annotator, state);
CREATE TABLE recording (step INTEGER NOT NULL);
CREATE TABLE journal (
    step INTEGER NOT NULL REFERENCES steps,
    kind TEXT NOT NULL,
    text INTEGER NOT NULL,
    subject TEXT NOT NULL,
    annotator INTEGER NOT NULL,
    old_value TEXT,
    old_made_at INTEGER,
    old_revision INTEGER,
    new_value TEXT,
    new_made_at INTEGER,
    new_revision INTEGER,
    PRIMARY KEY (step, kind, text, subject, annotator)
) WITHOUT ROWID;

CREATE TABLE models (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    made_at INTEGER NOT NULL,
    info TEXT NOT NULL,
    arrays BLOB NOT NULL
);
CREATE INDEX models_by_kind ON models (kind);
CREATE TABLE cache (
    kind TEXT NOT NULL,
    owner TEXT NOT NULL,
    key TEXT NOT NULL,
    value BLOB NOT NULL,
    UNIQUE (kind, owner)
);
CREATE TABLE state (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE stamps (topic TEXT PRIMARY KEY, stamp INTEGER NOT NULL) WITHOUT ROWID
"""

_JOURNAL_TRIGGER = """
CREATE TRIGGER journal_{event} AFTER {event} ON decisions BEGIN
    INSERT INTO journal
    SELECT step, new.kind, new.text, new.subject, new.annotator, {old}, new.value, new.made_at, new.revision
    FROM recording WHERE true
    ON CONFLICT DO UPDATE SET new_value = new.value, new_made_at = new.made_at, new_revision = new.revision;
END
"""


@migrations()
def format_1(db: sqlite_utils.Database) -> None:
    for statement in _FORMAT_1.split(";\n"):
        db.execute(statement)
    db.execute(_JOURNAL_TRIGGER.format(event="insert", old="NULL, NULL, NULL"))
    db.execute(_JOURNAL_TRIGGER.format(event="update", old="old.value, old.made_at, old.revision"))


_FORMAT_2 = """
DROP TRIGGER journal_insert;
DROP TRIGGER journal_update;
DROP TABLE recording;
ALTER TABLE decisions RENAME TO decisions_1;
ALTER TABLE journal RENAME TO journal_1;
CREATE TABLE decisions (
    kind TEXT NOT NULL,
    text INTEGER NOT NULL,  -- 0 for a decision about the whole project
    subject TEXT NOT NULL,
    annotator INTEGER NOT NULL REFERENCES annotators,
    id TEXT NOT NULL,
    rank INTEGER NOT NULL,
    made_at INTEGER NOT NULL,
    replaces TEXT NOT NULL,
    value TEXT,  -- JSON, or NULL for a withdrawal
    source TEXT NOT NULL,
    turns INTEGER NOT NULL,
    is_held INTEGER NOT NULL,
    is_partial INTEGER NOT NULL,
    state TEXT NOT NULL,
    number INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE INDEX decisions_by_place ON decisions (kind, text, subject, state);
CREATE TABLE counter (rank INTEGER NOT NULL);
CREATE TABLE recording (step INTEGER NOT NULL, source TEXT NOT NULL);
CREATE TABLE journal (
    step INTEGER NOT NULL REFERENCES steps,
    decision INTEGER NOT NULL,
    change TEXT NOT NULL,
    PRIMARY KEY (step, decision)
) WITHOUT ROWID
"""


@migrations()
def format_2(db: sqlite_utils.Database) -> None:
    for statement in _FORMAT_2.split(";\n"):
        db.execute(statement)
    upgrade(db)
    for statement in (
        "DROP TABLE decisions_1",
        "DROP TABLE journal_1",
        "ALTER TABLE steps DROP COLUMN copied",
    ):
        db.execute(statement)


def prepare(db: Database, create: bool) -> Database:
    """Bring the file to the current format, or refuse it untouched.

    Of an older file that may only be read, a temporary copy is upgraded and returned in its place.
    """
    # Reading first rolls back a creation that was killed halfway.
    is_new = create and db.value("PRAGMA page_count") == 0 and db.path.stat().st_size == 0
    if not is_new and db.value("PRAGMA application_id") != APPLICATION_ID:
        raise Problem(f"{db.path.name} is not an Everafter project. Choose a project file, or a new name.")
    version = db.value("PRAGMA user_version")
    if version > VERSION:
        raise Problem(f"{db.path.name} comes from a newer version of Everafter. Update Everafter to open it.")
    if version == VERSION:
        return db
    if not is_new and not db.is_writable():
        return db.changed_copy(_migrate)
    backup = db.path.with_stem(f"{db.path.stem} before upgrade {datetime.now():%Y-%m-%d %H%M%S}")
    if not is_new and not backup.exists():
        db.copy_to(backup)
    _migrate(db)
    return db


def _migrate(db: Database) -> None:
    with db.plain_errors(), db.utils.atomic():
        migrations.apply(db.utils)
        db.run(f"PRAGMA application_id = {APPLICATION_ID}")
        db.run(f"PRAGMA user_version = {VERSION}")
