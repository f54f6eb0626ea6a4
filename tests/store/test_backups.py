import json
import shutil
import sqlite3
import threading
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import pytest

from engine import backups as automatic
from engine.backups import LATEST, Backups
from engine.errors import Cancelled, Damaged, Problem
from engine.project import Project
from store import backups as tables
from store import schema
from store.database import journal_of
from tests import damage
from tests.stories import add_text


def content(path):
    """All but what is derived."""
    with closing(sqlite3.connect(path)) as connection:
        defined = sorted(connection.execute("SELECT type, name, sql FROM sqlite_master"))
        names = [
            name for kind, name, _ in defined if kind == "table" and not name.startswith(("search", "cache"))
        ]
        return defined, {
            name: sorted(connection.execute(f"SELECT * FROM {name}"), key=repr) for name in names
        }


def test_a_restored_project_equals_the_original_and_the_present_file_is_kept(labelled):
    labelled.store.models.add("map", "Mine", {}, {"vectors": np.arange(9.0)})
    labelled.labels.set(1, "unsure")
    labelled.backups.make()
    then = content(labelled.path)
    labelled.labels.set(2, "unsure")
    labelled.close()
    present = labelled.path.read_bytes()
    aside = labelled.backups.restore(labelled.backups.get(1))
    assert aside.read_bytes() == present and content(labelled.path) == then
    with Project(labelled.path) as restored:
        assert len(list(restored.novels.search("married"))) == 12 and restored.check().faults == []
        restored.history.undo()
        assert restored.labels.gold()[1] == "happy"
    assert labelled.backups.restore(labelled.backups.get(1)) != aside and aside.read_bytes() == present


@pytest.mark.parametrize(
    "spoil",
    [damage.lose_the_end, damage.lose_a_page, damage.lose_the_header, damage.lose_everything, Path.unlink],
)
def test_a_command_backs_up_and_a_damaged_project_is_restored(stocked, corpus, everafter, spoil):
    stocked.close()
    everafter("labels", stocked.path, corpus / "novels.csv")
    spoil(stocked.path)
    failed = everafter("check", stocked.path)
    assert failed.exit_code == 1 and "everafter restore" in failed.stderr
    listed = json.loads(everafter("restore", stocked.path, "--json").stdout)["backups"]
    assert [(each["number"], each["texts"]) for each in listed][-2:] == [(2, 24), (1, 24)]
    assert everafter("restore", stocked.path, "--latest").exit_code == 0
    with Project(stocked.path) as restored:
        assert len(restored.labels.gold()) == 24
        assert restored.novels.text(1) == (corpus / "novels" / "novel00.txt").read_text("utf-8")


def test_restoring_to_another_file_replaces_nothing(labelled, everafter, tmp_path):
    labelled.backups.make()
    assert everafter("restore", labelled.path, 1, "--to", tmp_path / "old.everafter").exit_code == 0
    assert content(tmp_path / "old.everafter") == content(labelled.path)
    assert "never replaced" in everafter("restore", labelled.path, 1, "--to", labelled.path).stderr
    assert "no backup 7" in everafter("restore", labelled.path, 7).stderr


def test_nothing_is_repeated(labelled):
    def pieces():
        return {file: file.stat().st_mtime_ns for file in labelled.backups.folder.glob("pieces/" + "?" * 64)}

    labelled.backups.make()
    first = pieces()
    labelled.review.set_mode("blind")
    labelled.backups.make()
    assert len(labelled.backups.all()) == 1
    labelled.labels.set(1, "unsure")
    labelled.backups.make()
    assert len(labelled.backups.all()) == 2 and pieces() == first and len(first) == 24


def test_old_backups_thin_out_and_a_wrong_clock_cannot_displace_the_latest(project, monkeypatch):
    novel, start = add_text(project, "Orla wept."), datetime(2030, 1, 1, 9)
    times = [start + timedelta(days=3 * n) for n in range(30)] + [datetime(2001, 1, 1)] * 15
    for number, time in enumerate(times):
        monkeypatch.setattr(automatic, "now", lambda time=time: int(time.timestamp() * 1e6))
        project.labels.set(novel, ["happy", "unsure"][number % 2])
        project.backups.make()
    kept = [backup.number for backup in project.backups.all()]
    assert kept[:LATEST] == list(range(45, 35, -1)) and {1, 30, 31} <= set(kept)
    assert not {2, 32} & set(kept) and len(kept) < 30


def test_renewing_leaves_one_backup_and_no_deleted_model(labelled):
    model = labelled.store.models.add("map", "Mine", {}, {"vectors": np.arange(9.0)})
    labelled.backups.make()
    assert list(labelled.backups.folder.rglob("model-*"))
    labelled.store.models.delete(model)
    labelled.backups.renew()
    assert [backup.number for backup in labelled.backups.all()] == [2]
    assert len(list(labelled.backups.folder.glob("*.backup"))) == 1
    assert not list(labelled.backups.folder.rglob("model-*"))


def test_a_damaged_project_or_text_does_not_get_into_the_backups(labelled):
    labelled.backups.make()
    intact = labelled.novels.text(1)
    damage.flip_bit(labelled.path)
    labelled.labels.set(1, "unsure")
    labelled.backups.make()
    labelled.close()
    damage.lose_a_page(labelled.path)
    with pytest.raises(Damaged):
        labelled.backups.renew()
    labelled.backups.restore(labelled.backups.all()[0])
    with Project(labelled.path) as restored:
        assert restored.novels.text(1) == intact and restored.labels.gold()[1] == "unsure"


def test_texts_that_the_backups_lack_come_from_the_present_file_or_are_reported(labelled):
    labelled.backups.make()
    shutil.rmtree(labelled.backups.folder / "pieces")
    labelled.close()
    damage.flip_bit(labelled.path)
    labelled.backups.restore(labelled.backups.get(1))
    with Project(labelled.path) as restored:
        assert restored.check().faults == ["The text of novel00.txt is damaged. Add that file again."]
        assert len(restored.labels.gold()) == 24


def test_a_damaged_backup_or_cancel_leaves_the_project_alone(labelled):
    def cancel(done, total, doing):
        raise Cancelled

    labelled.backups.make()
    backup, before = labelled.backups.get(1), labelled.path.read_bytes()
    with pytest.raises(Cancelled):
        labelled.backups.restore(backup, progress=cancel)
    whole = backup.file.read_bytes()
    for spoilt in (whole[:-30], whole[:-30] + bytes([whole[-30] ^ 1]) + whole[-29:]):
        backup.file.write_bytes(spoilt)
        with pytest.raises(Problem, match="Backup 1 is damaged"):
            labelled.backups.restore(backup)
    assert labelled.path.read_bytes() == before and list(labelled.path.parent.iterdir()) == [labelled.path]


def test_the_journal_of_a_crash_goes_aside_with_its_file(labelled):
    labelled.backups.make()
    labelled.close()
    labelled.path.unlink()
    journal_of(labelled.path).write_bytes(b"of the file that is gone")
    labelled.backups.restore(labelled.backups.get(1))
    assert not journal_of(labelled.path).exists()


@pytest.mark.parametrize("released", sorted(Path(__file__).with_name("fixtures").glob("format-1*.everafter")))
def test_a_backup_of_an_earlier_format_is_upgraded_on_restoring(released, tmp_path):
    backups = Backups(shutil.copy(released, tmp_path))
    backups.make()
    with Project(backups.path) as project:
        gold = project.labels.gold()
    backups.restore(backups.get(1))
    with Project(backups.path, read_only=True) as restored:
        assert restored.store.db.value("PRAGMA user_version") == schema.VERSION
        assert gold and restored.labels.gold() == gold


def test_a_backup_gives_way_to_an_edit(labelled, monkeypatch):
    """The edit is begun while the backup holds its lock, and would fail if the backup kept it."""
    columns, attempts = tables._columns, []

    def label():
        with Project(labelled.path) as other:
            other.labels.set(1, "unsure")

    def meanwhile(db, schema, table):
        if not attempts:
            attempts.append(threading.Thread(target=label))
            attempts[0].start()
            db.rows("WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 2e8) SELECT sum(i) FROM n")
        return columns(db, schema, table)

    monkeypatch.setattr(tables, "_columns", meanwhile)
    labelled.backups.make()
    attempts[0].join()
    assert labelled.backups.get(1).edits == len(labelled.history.steps())
    assert labelled.labels.gold()[1] == "unsure"


def test_a_command_works_though_no_backup_can_be_made(stocked, corpus, everafter, data_folder):
    (data_folder / "backups").write_text("A file is in the way.")
    result = everafter("labels", stocked.path, corpus / "novels.csv")
    assert result.exit_code == 0 and result.stderr.count("No backup could be made") == 1
    assert len(stocked.labels.gold()) == 24
