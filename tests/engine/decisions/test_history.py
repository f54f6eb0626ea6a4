import random

import pytest

from engine.errors import Problem
from engine.project import Project
from tests.edits import random_edit
from tests.stories import add_text


def standing(project):
    return project.store.db.rows(
        "SELECT kind, text, subject, annotator, value, made_at FROM decisions WHERE state = 'standing'"
    )


@pytest.mark.parametrize("seed", range(4))
def test_any_edits_undo_and_redo_to_the_same_tables_after_a_restart(stocked, seed):
    chance, first_step = random.Random(seed), stocked.history.next_undo()
    before, novels = standing(stocked), stocked.novels.all()
    for _ in range(40):
        random_edit(stocked, chance)
    after = standing(stocked)
    assert after != before

    with Project(stocked.path) as reopened:
        while reopened.history.next_undo() != first_step:
            reopened.history.undo()
        assert standing(reopened) == before and reopened.novels.all() == novels
        while reopened.history.redo():
            pass
        assert standing(reopened) == after


@pytest.mark.parametrize("label", ["happy", "unsure"])
def test_a_label_given_after_an_undo_is_stored(project, label):
    novel = add_text(project, "Orla wept.")
    project.labels.set(novel, "happy")
    project.history.undo()
    project.labels.set(novel, label)
    assert project.labels.gold() == {novel: label} and not project.labels.mine()[novel].revised


def test_an_import_is_one_step(stocked):
    assert [step.name for step in stocked.history.steps()] == ["Add 24 novels with details from novels.csv"]
    stocked.history.undo()
    assert stocked.novels.all() == []
    stocked.history.redo()
    assert len(stocked.novels.all()) == 24


def test_a_new_edit_ends_redo_and_an_empty_one_does_not(project):
    novel = add_text(project, "Orla wept.")
    project.labels.set(novel, "happy")
    project.history.undo()
    project.labels.withdraw(novel)
    assert project.history.next_redo()
    project.labels.set(novel, "unsure")
    assert project.history.redo() is None
    assert [step.state for step in project.history.steps()] == ["done", "dropped", "done"]


def test_an_undo_whose_rows_have_changed_is_refused(stocked, corpus):
    novel = stocked.novels.all()[0].id
    stocked.labels.set(novel, "unsure")
    with Project(stocked.path, annotator="Lee") as lee:
        assert lee.history.undo() is None
        lee.labels.import_table(corpus / "novels.csv", annotator="Kim", overwrite=True)
    with pytest.raises(Problem, match="cannot be undone"):
        stocked.history.undo()
    assert stocked.labels.mine()[novel].label == "happy"
    assert stocked.history.next_undo().name.startswith("Add 24 novels")


def test_a_failed_edit_leaves_no_trace(project):
    novel = add_text(project, "Orla wept.")
    with pytest.raises(Problem, match="not a year"), project.edit("Two things"):
        project.labels.set(novel, "happy")
        assert project.labels.gold()
        project.novels.describe({novel: {"year": "soon"}})
    assert project.labels.gold() == {} and len(project.history.steps()) == 1


def test_the_history_does_not_tell_another_persons_label(stocked):
    stocked.labels.set(1, "not happy")
    title = stocked.novels.get(1).title
    stocked.people.introduce("Bo")
    assert stocked.history.steps()[0].name == f"Label “{title}”"
