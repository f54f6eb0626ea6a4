import sqlite3
import sys

import numpy as np
import pytest

from engine.errors import Problem, StorageProblem
from engine.project import Project
from store import schema
from store.packing import pack, unpack
from tests.stories import add_text


def test_an_awkward_folder_works_and_no_side_file_stays(tmp_path):
    folder = tmp_path / "Bücher 小説" / "#1 100% o'brien"
    folder.mkdir(parents=True)
    with Project(folder / "p%3F.everafter", create=True) as project:
        project.labels.set(add_text(project, "Orla wept."), "happy")
        assert [file.name for file in folder.iterdir()] == ["p%3F.everafter"]
    with Project(folder / "p%3F.everafter") as project:
        assert list(project.labels.gold().values()) == ["happy"]


def test_a_missing_project_is_not_created_by_opening(tmp_path):
    with pytest.raises(Problem, match="does not exist"):
        Project(tmp_path / "missing.everafter")
    assert not list(tmp_path.iterdir())


def foreign_database(path):
    connection = sqlite3.connect(path)
    connection.executescript("CREATE TABLE recipes (name)")
    connection.close()


def newer_project(path):
    with Project(path, create=True) as project:
        project.store.db.run(f"PRAGMA user_version = {schema.VERSION + 1}")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: path.write_text("It was a dark night. " * 40), "not an Everafter project"),
        (lambda path: path.write_text("x"), "not an Everafter project"),
        (foreign_database, "not an Everafter project"),
        (newer_project, "newer version"),
    ],
)
def test_another_file_is_refused_and_untouched(tmp_path, make, cause):
    make(path := tmp_path / "other")
    before = path.read_bytes()
    with pytest.raises(Problem, match=cause):
        Project(path, create=True)
    assert path.read_bytes() == before


def test_a_migration_is_preceded_by_a_backup(project, monkeypatch):
    project.labels.set(add_text(project, "Orla wept."), "happy")
    monkeypatch.setattr(schema, "VERSION", schema.VERSION + 1)
    Project(project.path).close()
    monkeypatch.undo()
    [backup] = project.path.parent.glob("* before upgrade *")
    with Project(backup) as earlier:
        assert list(earlier.labels.gold().values()) == ["happy"]


def test_a_lock_is_named_and_nothing_is_saved(project):
    novel = add_text(project, "Orla wept.")
    other = sqlite3.connect(project.path)
    with Project(project.path, patience=0.01) as impatient:
        other.execute("BEGIN EXCLUSIVE")
        assert impatient.is_locked()
        with pytest.raises(StorageProblem, match="in use by another program"):
            impatient.labels.set(novel, "happy")
        other.close()
        assert impatient.labels.gold() == {}
        impatient.labels.set(novel, "happy")
    assert project.labels.gold() == {novel: "happy"}


def test_a_full_disk_is_named_and_leaves_no_half(project):
    project.store.db.run(f"PRAGMA max_page_count = {project.store.db.value('PRAGMA page_count')}")
    text = " ".join(map(str, np.random.default_rng(0).integers(10**9, size=5000)))
    with pytest.raises(StorageProblem, match="full"):
        add_text(project, text)
    assert project.novels.all() == [] and project.history.steps() == []


def test_a_read_only_project_refuses_edits_but_can_be_evaluated(labelled):
    before = labelled.path.read_bytes()
    with Project(labelled.path, read_only=True) as project:
        with pytest.raises(StorageProblem, match="read-only"):
            project.labels.set(project.novels.all()[0].id, "unsure")
        assert project.endings.evaluate("published")["f1"] > 0.9
    assert labelled.path.read_bytes() == before


def test_an_edit_succeeds_once_the_file_allows_changes_again(stocked, monkeypatch):
    # What SQLite does with a write-protected file. Real permissions would not bind an administrator.
    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda name, **more: connect(name.replace("=rw", "=ro"), **more))
    with Project(stocked.path) as project:
        for _ in range(2):
            with pytest.raises(StorageProblem, match="read-only"):
                project.labels.set(1, "happy")
        monkeypatch.undo()
        project.labels.set(1, "happy")
    assert stocked.labels.gold() == {1: "happy"}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not let an open file be moved")
def test_a_project_that_is_moved_while_open_says_so(stocked):
    moved = stocked.path.rename(stocked.path.with_stem("moved"))
    with pytest.raises(StorageProblem, match="moved or renamed"):
        stocked.labels.set(1, "happy")
    moved.rename(stocked.path)
    stocked.labels.set(1, "happy")
    assert stocked.labels.gold() == {1: "happy"}


def test_a_backup_is_whole_and_replaces_no_project_or_source(labelled, corpus, tmp_path):
    labelled.compact()
    labelled.back_up(tmp_path / "copy.everafter")
    with Project(tmp_path / "copy.everafter") as copy:
        assert copy.labels.gold() == labelled.labels.gold()
        assert len(list(copy.novels.search("married"))) == 12
    for precious in (labelled.path, corpus / "novels" / "novel00.txt", corpus / "novels.csv"):
        with pytest.raises(Problem, match="never replaced"):
            labelled.back_up(precious)


def test_a_failed_write_leaves_the_old_file(project, tmp_path):
    (target := tmp_path / "out.txt").write_text("old")
    with (
        pytest.raises(Problem, match=r"out\.txt could not be written"),
        project.writing(target, True) as scratch,
    ):
        scratch.write_text("half")
        raise OSError(28, "No space left on device")
    assert target.read_text() == "old"
    assert {file.name for file in tmp_path.iterdir()} == {"out.txt", project.path.name}


def test_arrays_come_back_as_they_were_and_objects_never_do():
    arrays = {"empty": np.zeros((0, 3)), "grid": np.arange(6, dtype=np.int16).reshape(2, 3).T}
    info, back = unpack(pack({"line": "a\nb"}, arrays))
    assert info == {"line": "a\nb"}
    assert all(np.array_equal(back[name], arrays[name]) for name in arrays)
    with pytest.raises(ValueError, match="OBJECT"):
        unpack(pack(None, {"code": np.array([print], object)}))


def test_a_snapshot_holds_other_writers_back_but_not_ones_own_edit(project):
    novel = add_text(project, "Orla wept.")
    with Project(project.path, patience=0.01) as other, project.snapshot():
        assert project.labels.gold() == {}
        with pytest.raises(StorageProblem):
            other.labels.set(novel, "unsure")
        project.labels.set(novel, "happy")
        assert other.labels.gold() == {novel: "happy"}
