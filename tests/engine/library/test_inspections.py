import pytest

from engine.project import Project
from engine.readers.document import Document
from engine.transfer.importing import Importer
from engine.transfer.preparing import prepare
from tests.doubtful import AFTER, STORY, add_doubtful
from tests.engine.readers.novel_samples import novel


def story_of(project, id):
    return project.novels.text(id)[slice(*project.novels.get(id).story[0])]


def test_a_clear_novel_is_not_in_doubt(project, tmp_path):
    (tmp_path / "salt.txt").write_text(f"{novel()}\n\nTHE END\n\nPrinted by Kamm and Sons, Leith.")
    (id,) = project.novels.add([tmp_path / "salt.txt"]).added
    inspections = project.novels.inspections
    assert (inspections.missing(), inspections.doubts(), inspections.cleanliness()) == ([], {}, {id: 1})


@pytest.mark.parametrize(("settle", "story"), [("move_bound", STORY), ("keep_bound", STORY + AFTER)])
def test_a_doubt_is_settled_either_way_and_undone(project, settle, story):
    id, inspections = add_doubtful(project), project.novels.inspections
    (doubt,) = inspections.doubts()[id]
    assert (doubt.side, doubt.span, doubt.would_add) == ("end", (len(STORY), len(STORY + AFTER)), False)
    getattr(inspections, settle)(doubt)
    assert (story_of(project, id), inspections.doubts()) == (story, {})
    project.history.undo()
    assert (story_of(project, id), inspections.doubts()) == (STORY + AFTER, {id: [doubt]})


def test_moving_the_start_leaves_the_end_in_doubt(project):
    id = add_doubtful(project)
    project.novels.move_story(id, start=40)
    assert [doubt.side for doubt in project.novels.inspections.doubts()[id]] == ["end"]


def test_a_doubt_in_a_later_volume_has_the_novels_offsets(project):
    first, second = add_doubtful(project, "Vol. 1. "), add_doubtful(project)
    project.novels.join([first, second])
    project.novels.inspections.move_bound(project.novels.inspections.doubts()[first][1])
    assert project.novels.text(first)[slice(*project.novels.get(first).story[1])] == STORY


def test_a_text_stored_without_inspection_keeps_its_bounds_and_gets_its_doubt(project, tmp_path):
    notes = "\n\n\nFOOTNOTES:\n\n[1] A kind of boat, used on the east coast until 1850."
    notes += "\n\n[2] See the Leith Annals, vol. ii. p. 14, for the whole account."
    text = novel() + notes
    document = Document(text, (0, len(text)), metadata={"language": "en"})
    id = Importer(project).add(prepare(document, "old.txt", project.endings.analyses.analyser()), tmp_path)
    project.store.db.run("DELETE FROM cache")
    with Project(project.path) as opened:
        inspections = opened.novels.inspections
        assert inspections.missing() == [id]
        inspections.complete()
        assert story_of(opened, id) == text
        assert [doubt.other for doubt in inspections.doubts()[id]] == [len(novel())]
    with Project(project.path) as opened:
        assert opened.novels.inspections.missing() == []


def test_a_text_that_another_job_adds_meanwhile_is_not_missing(project, monkeypatch):
    read = project.store.cache.get_many

    def read_and_let_the_job_add(*arguments):
        found = read(*arguments)
        with Project(project.path) as job:
            add_doubtful(job)
        return found

    monkeypatch.setattr(project.store.cache, "get_many", read_and_let_the_job_add)
    assert project.novels.inspections.missing() == []
    assert len(project.novels.all()) == 1
