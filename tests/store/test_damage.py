"""Damage, crashes, and other programs that touch the project or an export."""

import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from pathlib import Path, PureWindowsPath

import numpy as np
import pytest

from engine.errors import Problem, StorageProblem
from engine.jobs import in_parallel, quietly
from engine.library.novels import join_bodies
from engine.project import Project, is_project, put_back
from store.database import Database, journal_of, uri
from store.packing import compress, decompress, stored_body, text_hash
from tests import damage
from tests.stories import add_text

posix_only = pytest.mark.skipif(os.name != "posix", reason="Windows guards open files, and has no SIGTERM")
ROOT = Path(__file__).parents[2]


def python(code, *arguments):
    return subprocess.run([sys.executable, "-c", code, *arguments], cwd=ROOT, capture_output=True, text=True)


def test_no_flipped_bit_gives_wrong_words_or_a_raw_error():
    text = "Orla wept, and the sea went out. " * 3 + "Then Tam came home."
    body, noticed = compress(text), 0
    for bit in range(8 * len(body)):
        flipped = bytearray(body)
        flipped[bit // 8] ^= 1 << bit % 8
        try:
            assert decompress(stored_body(flipped, text_hash(text), "orla.txt")) == text
        except Problem:
            noticed += 1
    assert noticed > 7 * len(body)


def test_a_damaged_text_is_noticed_everywhere_and_adding_its_file_mends_it(labelled, corpus, tmp_path):
    intact = labelled.novels.text(1)
    damage.flip_bit(labelled.path)
    for read in (
        lambda: labelled.novels.text(1),
        lambda: list(in_parallel(join_bodies, [labelled.novels.bodies(1)], 1, quietly, "")),
        lambda: labelled.exports.write(tmp_path / "out.jsonl", predictions=False),
    ):
        with pytest.raises(Problem, match=r"text of novel00\.txt is damaged"):
            read()
    assert not (tmp_path / "out.jsonl").exists()
    report = labelled.novels.add([corpus / "novels" / "novel00.txt"], "en")
    assert "Mended 1" in report.summary and labelled.novels.text(1) == intact
    assert len(labelled.novels.all()) == len(labelled.labels.gold()) == 24


def test_an_unreadable_chapter_list_is_reported_and_mended(stocked, corpus):
    chapters = stocked.novels.chapters(1)
    stocked.store.db.run("UPDATE bodies SET chapters = substr(chapters, 2) WHERE text = 1")
    assert "chapter list of novel00.txt" in stocked.check().faults[0]
    stocked.novels.add([corpus / "novels" / "novel00.txt"], "en")
    assert stocked.novels.chapters(1) == chapters


def test_check_reports_a_text_that_no_backup_has(stocked, everafter):
    damage.flip_bit(stocked.path, row=3)
    result = everafter("check", stocked.path, "--json")
    assert result.exit_code == 1
    assert json.loads(result.stdout)["faults"] == ["The text of novel02.txt is damaged. Add that file again."]


def test_check_mends_texts_and_models_from_the_backups_and_drops_damaged_results(stocked, everafter):
    model = stocked.store.models.add("map", "Mine", {}, {"vectors": np.arange(99.0)})
    intact = stocked.novels.text(1)
    assert everafter("check", stocked.path).stdout == "Checked 24 texts. The project is sound.\n"
    damage.flip_bit(stocked.path)
    damage.flip_bit(stocked.path, table="models", column="arrays", row=model)
    damage.flip_bit(stocked.path, table="cache", column="value")
    with pytest.raises(Problem, match="damaged"):
        stocked.store.models.arrays(model)
    assert (
        everafter("check", stocked.path).stdout
        == "Checked 24 texts. Mended 3 faults. The project is sound.\n"
    )
    assert stocked.novels.text(1) == intact and stocked.store.models.arrays(model)["vectors"][98] == 98


def test_check_notices_a_decision_that_cannot_be_read(labelled):
    labelled.store.db.run("UPDATE decisions SET value = substr(value, 2) WHERE kind = 'present'")
    with pytest.raises(Problem, match="is damaged"):
        labelled.check()


@posix_only
@pytest.mark.parametrize("fate", ["replaced", "deleted", "gone with its folder"])
def test_the_work_in_a_displaced_file_is_put_back(stocked_file, tmp_path, fate):
    (folder := tmp_path / "synced").mkdir()
    path, remote = (Path(shutil.copy(stocked_file, place)) for place in (folder, tmp_path))
    with Project(remote, annotator="Ann") as other:
        other.labels.set(2, "unsure")
    with Project(path) as project:
        project.labels.set(1, "happy")
        project.novels.describe({1: {"title": "My own title"}})
        add_text(project, "Orla wept.")
        assert not project.is_displaced()
        remote.replace(path) if fate == "replaced" else path.unlink()
        if fate == "gone with its folder":
            folder.rmdir()
        assert project.is_displaced()
        rescued = project.rescue()
        project.labels.set(3, "happy")
    if fate == "gone with its folder":
        with pytest.raises(Problem, match="All of it is in"):
            put_back(rescued, path)
        path = rescued
    else:
        put_back(rescued, path)
    with Project(path) as project:
        assert project.novels.get(1).title == "My own title" and project.novels.text(25) == "Orla wept."
        assert project.labels.gold() == {1: "happy", 3: "happy"} | (
            {2: "unsure"} if fate == "replaced" else {}
        )


@posix_only
def test_a_command_puts_its_work_back_too(stocked, stocked_file, corpus, everafter, monkeypatch):
    from engine.codebook.labels import Labels

    import_table = Labels.import_table

    def import_then_sync(*arguments, **options):
        report = import_table(*arguments, **options)
        Path(shutil.copy(stocked_file, stocked.path.with_name("download"))).replace(stocked.path)
        return report

    monkeypatch.setattr(Labels, "import_table", import_then_sync)
    assert "merged into the new file" in everafter("labels", stocked.path, corpus / "novels.csv").stderr
    with Project(stocked.path) as project:
        assert len(project.labels.gold()) == 24


def crash_while_writing(path):
    python(
        """import os, sqlite3, sys
connection = sqlite3.connect(sys.argv[1])
connection.executescript("PRAGMA cache_size = 1; BEGIN; DELETE FROM decisions")
connection.execute("UPDATE bodies SET body = zeroblob(99999)")
os._exit(1)""",
        path,
    )
    assert journal_of(path).stat().st_size


def test_reading_commands_recover_from_a_crash(stocked, corpus, everafter, tmp_path):
    with Project(shutil.copy(stocked.path, tmp_path / "ann.everafter"), annotator="Ann") as ann:
        ann.labels.import_table(corpus / "novels.csv")
    crash_while_writing(ann.path)
    assert everafter("merge", stocked.path, ann.path).exit_code == 0
    stocked.labels.import_table(corpus / "novels.csv")
    crash_while_writing(stocked.path)
    assert everafter("agreement", stocked.path).exit_code == 0
    assert [len(given) for given in stocked.labels.all().values()] == [2] * 24


@posix_only
def test_a_path_on_a_windows_share_opens(stocked):
    # Here `//tmp/…` is a local file, but SQLite parses the address as it does on Windows.
    share = PureWindowsPath(f"/{stocked.path}")
    assert share.drive.startswith("\\\\")
    connection = sqlite3.connect(uri(share, "ro"), uri=True)
    assert connection.execute("SELECT count(*) FROM texts").fetchone() == (24,)
    connection.close()
    assert uri(PureWindowsPath(r"C:\My novels\a#1"), "rw") == "file:///C:/My%20novels/a%231?mode=rw"


def test_too_old_an_sqlite_gets_a_plain_message(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 36, 0))
    with pytest.raises(Problem, match=r"needs SQLite 3\.37 or newer"):
        Project(tmp_path / "new.everafter", create=True)
    assert not list(tmp_path.iterdir())


def test_looking_at_an_open_project_keeps_its_lock(project, tmp_path):
    with project.edit("Hold the lock"):
        assert is_project(project.path)
        other = python(
            "import sqlite3, sys; sqlite3.connect(sys.argv[1], timeout=0).execute('BEGIN IMMEDIATE')",
            project.path,
        )
    assert "database is locked" in other.stderr
    for content in ("", "x", "It was a dark night. " * 400):
        (tmp_path / "text").write_text(content)
        assert not is_project(tmp_path / "text")
    assert not is_project(tmp_path) and not is_project(tmp_path / "missing")


@pytest.mark.parametrize("spoil", [damage.lose_the_end, damage.lose_a_page])
def test_a_damaged_project_still_counts_as_one(stocked, spoil):
    stocked.close()
    spoil(stocked.path)
    assert is_project(stocked.path)


def test_saving_empties_the_drives_cache_on_macos(project):
    assert project.store.db.value("PRAGMA fullfsync") == 1


def test_creating_on_a_full_disk_names_the_cause_and_leaves_nothing(tmp_path, monkeypatch):
    connect = Database._connect
    monkeypatch.setattr(Database, "_connect", lambda db: (connect(db), db.run("PRAGMA max_page_count = 2")))
    with pytest.raises(StorageProblem, match="disk that is full"):
        Project(tmp_path / "new.everafter", create=True)
    assert not list(tmp_path.iterdir())


@posix_only
def test_a_terminated_export_leaves_nothing(labelled, tmp_path):
    (folder := tmp_path / "out").mkdir()
    stalling = """import time, main, engine.exports.corpus as module
def stall(corpus, writer, path, novels):
    path.write_text("half")
    print(flush=True)
    time.sleep(600)
module.Corpus.write = stall
main.main()"""
    command = [sys.executable, "-c", stalling, "export", labelled.path, folder / "a.csv", "--no-predictions"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as export:
        assert export.stdout.readline() and list(folder.iterdir())
        export.send_signal(signal.SIGTERM)
    assert export.returncode == 143 and not list(folder.iterdir())


def test_what_a_killed_export_left_goes_with_a_later_one(project, tmp_path):
    old, running = tmp_path / ".everafter-0123abcd", tmp_path / ".everafter-4567abcd"
    for folder in (old, running):
        folder.mkdir()
    os.utime(old, (0, time.time() - 2 * 24 * 3600))
    project.back_up(tmp_path / "copy.everafter")
    assert running.exists() and not old.exists()


@pytest.mark.parametrize("command", [["export", "--no-predictions"], ["shares", "--csv"]])
def test_somebodys_own_file_is_replaced_only_by_force(labelled, everafter, tmp_path, command):
    def write(*more):
        return everafter(command[0], labelled.path, *command[1:], thesis, *more)

    (thesis := tmp_path / "thesis.csv").write_text("Three years of work")
    refused = write()
    assert refused.exit_code == 1 and "--force" in refused.stderr
    assert thesis.read_text() == "Three years of work"
    assert write("--force").exit_code == 0 and write().exit_code == 0
    thesis.write_bytes(annotated := thesis.read_bytes().replace(b"1", b"2"))
    assert write().exit_code == 1 and thesis.read_bytes() == annotated


def test_force_replaces_no_project_and_a_file_saved_meanwhile_stays(project, tmp_path):
    add_text(project, "Orla wept.")
    with pytest.raises(Problem, match="is a project"):
        project.exports.write(project.path, "csv", force=True)
    with pytest.raises(Problem, match="exists already"), project.writing(tmp_path / "a.txt") as scratch:
        scratch.write_text("exported")
        (tmp_path / "a.txt").write_text("typed")
    assert (tmp_path / "a.txt").read_text() == "typed"
