"""The window stays alive when its file cannot be written, and shows nothing as saved that is not."""

import sqlite3
from contextlib import closing
from functools import partial

import pytest

from engine.project import Project
from gui import importing, jobs


def read_only(database):
    """Permissions would not stop a test that runs as root."""
    database.run("PRAGMA query_only = ON")
    return lambda: database.run("PRAGMA query_only = OFF")


def full(database):
    database.run("CREATE TABLE filler (bytes)")
    database.run(
        "CREATE TRIGGER fill AFTER INSERT ON stamps BEGIN INSERT INTO filler SELECT zeroblob(1e6); END"
    )
    database.run(f"PRAGMA max_page_count = {database.value('PRAGMA page_count')}")
    return lambda: database.run("PRAGMA max_page_count = 1000000")


@pytest.mark.parametrize(("spoil", "cause"), [(read_only, "read-only"), (full, "disk that is full")])
def test_a_label_that_cannot_be_saved_offers_retry(open_window, stocked, messages, spoil, cause):
    window = open_window(stocked.path, "Review")
    page = window.workspace.page("Review")
    novel, mend = page.novel.id, spoil(window.session.project.store.db)
    page.verdicts["happy"].click()
    assert cause in messages[0] and stocked.labels.gold() == {}
    assert page.novel.id == novel and not page.verdicts["happy"].isChecked()
    assert window.workspace.progress.text() == "0 of 24 labelled"
    messages.answers = [lambda: (mend(), "Retry")[1]]
    page.verdicts["happy"].click()
    assert stocked.labels.gold() == {novel: "happy"} and page.novel.id != novel


def test_a_job_that_outwaits_a_lock_offers_retry(qtbot, open_window, stocked, corpus, messages, monkeypatch):
    monkeypatch.setattr(jobs, "Project", partial(Project, patience=0.05))
    window = open_window(stocked.path)
    with closing(sqlite3.connect(stocked.path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        messages.answers = [lambda: other.rollback() or "Retry"]
        importing.add_labels(window.session, corpus / "novels.csv")
        qtbot.waitUntil(lambda: window.workspace.progress.text() == "24 of 24 labelled", timeout=120_000)
    assert len(messages) == 1 and "in use by another program" in messages[0]
