import pytest

from engine.codebook.labels import ASSISTED, Label, Remarks
from engine.errors import Problem
from engine.project import Project
from tests.stories import add_text


@pytest.mark.parametrize(
    ("given", "gold"),
    [
        (["happy", "happy"], "happy"),
        (["happy", "unsure"], None),
        (["happy", "unsure", "unsure"], None),
        (["happy", "happy", "unsure"], "happy"),
        (["happy", "not happy"], None),
        (["unsure", "unsure"], "unsure"),
    ],
)
def test_gold_follows_from_the_single_labels(project, given, gold):
    novel = add_text(project, "Orla wept.")
    for name, label in zip(["Kim", "Lee", "Bo"], given, strict=False):
        with Project(project.path, annotator=name) as theirs:
            theirs.labels.set(novel, label)
    assert project.labels.gold().get(novel) == gold
    assert project.labels.mine()[novel].label == given[0]


def test_the_first_blind_label_outlasts_a_change_of_mind(project):
    blind, swayed = add_text(project, "Orla wept."), add_text(project, "Tam sang.")
    project.labels.set(blind, "happy")
    project.labels.set(blind, "not happy")
    project.labels.set(swayed, Label("happy", ASSISTED))
    project.labels.withdraw(swayed)
    project.labels.set(swayed, "happy")
    me = project.people.me().id
    assert {novel: by[me].label for novel, by in project.labels.first_blind().items()} == {blind: "happy"}
    assert project.labels.mine()[blind].revised


def test_an_unknown_label_is_refused(project):
    with pytest.raises(Problem, match="is no label"):
        project.labels.set(add_text(project, "Orla wept."), "sad")


def test_a_table_as_excel_saves_it_gives_its_labels_and_reports_the_rest(project, tmp_path):
    salt, mill = add_text(project, "One.", title="Salt; Smoke"), add_text(project, "Two.", title="Mühle, Die")
    table = tmp_path / "labels.csv"
    table.write_bytes('title;ending\r\n"Salt; Smoke";Happy\r\nMühle, Die;sad\r\nLost;yes'.encode("cp1252"))
    report = project.labels.import_table(table, "Lee")
    assert project.labels.gold() == {salt: "happy", mill: "not happy"}
    assert project.labels.mine() == {}
    assert len(report.problems) == 1 and "row 4" in report.problems[0]


def test_importing_the_same_label_keeps_how_it_was_made(stocked, corpus):
    novel = stocked.novels.all()[0].id
    stocked.labels.set(novel, Label("happy", ASSISTED))
    stocked.labels.import_table(corpus / "novels.csv")
    assert stocked.labels.mine()[novel].mode == ASSISTED
    assert stocked.labels.progress() == (24, 24)


def test_a_note_typed_in_pieces_is_undone_whole(project):
    novel = add_text(project, "Orla wept.")
    for note in ("She", "She lives"):
        project.labels.remark(novel, Remarks(note))
    assert project.labels.my_remarks(novel).note == "She lives"
    project.history.undo()
    assert project.labels.my_remarks(novel) == Remarks()


def test_a_name_is_asked_once_and_takes_over_earlier_labels(tmp_path):
    with Project(tmp_path / "new.everafter", create=True) as project:
        novel = add_text(project, "Orla wept.")
        project.labels.set(novel, "happy")
        assert not project.people.is_introduced()
        project.people.introduce("Kim")
        assert project.people.is_introduced() and novel in project.labels.mine()
        project.people.introduce("Lee")
        assert project.labels.mine() == {}
        assert [person.name for person in project.people.all().values()] == ["Kim", "Lee"]


def test_a_deleted_note_comes_back_with_undo(project):
    novel = add_text(project, "Orla wept.")
    project.labels.remark(novel, Remarks("She lives, but at what a price"))
    project.labels.remark(novel, Remarks())
    project.history.undo()
    assert project.labels.my_remarks(novel).note == "She lives, but at what a price"
