import json

import pytest

from engine.codebook.labels import Remarks
from engine.errors import Problem
from engine.project import Project
from engine.team.disagreement import BOUNDS, DETAILS
from tests.teamwork import handed_to, label, labels_of, novel, spans_of


def as_person(project, name, labels):
    project.people.introduce(name)
    label(project, labels)


def test_a_ruling_becomes_gold_and_the_single_labels_remain(stocked):
    book = novel(stocked, 0)
    as_person(stocked, "Bo", {0: "not happy", 1: "happy"})
    stocked.labels.remark(book, Remarks("He drowns.", basis="read it"))
    stocked.labels.mark_evidence(book, 20, 60)
    as_person(stocked, "Kim", {0: "happy", 1: "happy"})
    singles, [question] = labels_of(stocked), stocked.team.disagreements()
    bo, kim = question.sides
    assert (bo.reading, bo.note, bo.passages) == ("Not happy", "He drowns.\n(read it)", ((20, 60),))
    assert stocked.labels.gold() == {novel(stocked, 1): "happy"}

    stocked.team.settle(question, bo)
    assert (stocked.labels.gold()[book], labels_of(stocked)) == ("not happy", singles)
    assert not stocked.team.disagreements()
    [settled] = stocked.team.disagreements(settled=True)
    assert (settled.id, settled.ruling) == (question.id, "Not happy")
    stocked.team.reopen(settled)
    assert book not in stocked.labels.gold()
    with pytest.raises(Problem, match="no label"):
        stocked.team.settle(question, "sad")
    stocked.team.settle(question, kim)
    as_person(stocked, "Cy", {0: "not happy"})
    assert len(stocked.team.disagreements()[0].sides) == 3


def test_labels_are_hidden_until_you_give_yours_or_choose_to_look(stocked):
    as_person(stocked, "Ann", {0: "happy", 1: "happy", 2: "happy"})
    as_person(stocked, "Bo", {0: "not happy", 1: "not happy", 2: "not happy"})
    stocked.team.settle(stocked.team.disagreements()[2], "happy")
    stocked.people.introduce("Kim")
    waiting = stocked.team.disagreements() + stocked.team.disagreements(settled=True)
    assert [each.is_hidden for each in waiting] == [True] * 3
    assert "happy" not in repr(waiting).lower().replace("is the ending happy?", "")
    label(stocked, {0: "unsure"})
    assert [each.is_hidden for each in stocked.team.disagreements()] == [False, True]
    stocked.team.reveal([novel(stocked, 1)])
    assert [each.is_hidden for each in stocked.team.disagreements()] == [False, False]
    stocked.people.introduce("Cy")
    assert all(each.is_hidden for each in stocked.team.disagreements())


def test_the_project_sets_how_many_agreeing_labels_make_gold(stocked):
    as_person(stocked, "Bo", {0: "happy", 2: "happy", 3: "unsure"})
    as_person(stocked, "Kim", {0: "happy", 1: "happy", 2: "not happy"})
    stocked.team.require_for_gold(2)
    assert stocked.team.standing() == {
        "gold": 1,
        "disputed": 1,
        "too few labels": 1,
        "unsure": 1,
        "unlabelled": 20,
    }
    stocked.history.undo()
    assert stocked.team.standing()["gold"] == 2
    with pytest.raises(Problem, match="from 1 to"):
        stocked.team.require_for_gold(0)


def test_bounds_and_details_are_settled_and_a_later_edit_against_it_asks_again(stocked):
    book = novel(stocked, 0)
    with handed_to(stocked, "Bo") as bo:
        stocked.novels.move_story(book, end=3000)
        bo.novels.move_story(novel(bo, 0), end=2000)
        bo.novels.describe({novel(bo, 0): {"year": 1901}})
        stocked.team.merge(bo.path)
        bounds, year = stocked.team.disagreements()
        assert (bounds.topic, year.topic) == (BOUNDS, DETAILS)
        assert [(side.name, side.reading) for side in year.sides] == [("Kim", "1800"), ("Bo", "1901")]
        with pytest.raises(Problem, match="not a year"):
            stocked.team.settle(year, "soon")
        stocked.team.settle(bounds, bounds.sides[0])
        stocked.team.settle(year, "1850")
        assert (stocked.novels.get(book).story[0][1], stocked.novels.get(book).year) == (3000, 1850)
        assert not stocked.team.disagreements()
        assert not stocked.team.merge(bo.path).changed
        bo.novels.describe({novel(bo, 0): {"year": 1902}})
        stocked.team.merge(bo.path)
    assert [each.about for each in stocked.team.disagreements()] == ["year"]


@pytest.fixture
def differing_names(stocked):
    with handed_to(stocked, "Bo") as bo:
        for project, name, words in ((stocked, "Tam", "Orla Vey"), (bo, "Thomas", "Orla")):
            book = novel(project, 0)
            project.cast.mentions.give(book, spans_of(project, book, "Tam")[:3], name)
            project.cast.mentions.give(book, spans_of(project, book, words)[:1], "Orla")
        stocked.team.merge(bo.path)
    return stocked


def confirmed(project):
    cast = project.cast.of(novel(project, 0))
    owners = [cast.characters[owner].name for owner in cast.confirmed.owners]
    return [
        (cast.text[start:end], name)
        for (start, end), name in zip(cast.confirmed.spans(), owners, strict=True)
    ]


def test_alike_disputes_on_names_are_one_question_settled_together_or_singly(differing_names):
    team = differing_names.team
    who, edges = team.disagreements()
    assert who.question == "Who is “Tam”? (3 mentions)"
    assert [side.reading for side in who.sides + edges.sides] == ["Thomas", "Tam", "“Orla” is Orla", "Orla"]
    assert confirmed(differing_names) == []
    team.settle(edges, edges.sides[1])
    team.settle(who, None, only=0)
    [rest] = team.disagreements()
    assert rest.id == who.id
    team.settle(rest, rest.sides[0])
    assert confirmed(differing_names) == [("Orla Vey", "Orla"), ("Tam", "Thomas"), ("Tam", "Thomas")]
    assert not team.disagreements()


def test_two_names_for_one_character_are_united(differing_names):
    who, edges = differing_names.team.disagreements()
    with pytest.raises(Problem, match="different characters"):
        differing_names.team.names.unite(edges)
    differing_names.team.names.unite(who)
    assert confirmed(differing_names) == [("Tam", "Thomas")] * 3


def test_a_ruling_on_any_question_keeps_its_reason(stocked, everafter):
    stocked.codebook.ask("narrator", "opening", answers=["first", "third", "several"])
    book = novel(stocked, 0)
    for name, answer in (("Bo", "first"), ("Kim", "third")):
        stocked.people.introduce(name)
        stocked.labels.of("narrator").set(book, answer)
        stocked.labels.set(book, "happy" if name == "Bo" else "not happy")
    listed = json.loads(everafter("adjudicate", stocked.path, "--question", "narrator", "--json").stdout)
    [entry] = listed["disagreements"]
    assert ([side["says"] for side in entry["sides"]], listed["novels"]["disputed"]) == (
        ["First", "Third"],
        1,
    )
    assert (
        "no label of “narrator”"
        in everafter("adjudicate", stocked.path, "--rule", entry["id"], "happy").stderr
    )
    everafter("adjudicate", stocked.path, "--rule", entry["id"], "Several", "--reason", "Letters.")
    [settled] = stocked.team.disagreements(settled=True)
    assert (settled.ruling, settled.reason) == ("Several", "Letters.")
    assert [each.about for each in stocked.team.disagreements()] == ["ending"]


def test_one_annotators_labels_from_two_hand_outs_are_two_sides(stocked, everafter, tmp_path):
    label(stocked, {0: "unsure"})
    shares = stocked.team.share_out(["Ann"], [novel(stocked, 0)])
    files = [stocked.team.hand_out(tmp_path / f"{name}.everafter", shares)[0] for name in "ab"]
    for file, answer in zip(files, ("happy", "not happy"), strict=True):
        with Project(file) as ann:
            label(ann, {0: answer})
        stocked.team.merge(file)
    [case] = stocked.team.disagreements()
    assert [(side.name, side.reading) for side in case.sides[:2]] == [("Ann", "Happy"), ("Ann", "Not happy")]
    assert "several sides" in everafter("adjudicate", stocked.path, "--take", case.id, "Ann").stderr
    everafter("adjudicate", stocked.path, "--take", case.id, "2")
    assert stocked.labels.gold() == {novel(stocked, 0): "not happy"}


def test_a_novel_that_nobody_has_labelled_can_be_ruled_on(stocked):
    stocked.team.settle(stocked.team.label_disputes.case(novel(stocked, 0)), "happy", reason="Well known.")
    [row] = [each for each in stocked.team.label_disputes.readings() if each.state != "unlabelled"]
    assert (row.gold, row.reason, row.answers) == ("happy", "Well known.", {})


def test_labels_that_were_listed_spoil_a_label_that_is_undone_and_given_anew(stocked):
    for name, answer in (("Bo", "happy"), ("Kim", "not happy")):
        stocked.people.introduce(name)
        label(stocked, {0: answer})
    assert stocked.team.disagreements()[0].sides
    stocked.history.undo()
    stocked.review.label("happy", novel(stocked, 0))
    assert not stocked.team.agreement().with_unsure.novels


def test_a_ruling_outlasts_uniting_two_names(stocked):
    book, tag = novel(stocked, 0), stocked.tags.create("meal")
    stocked.labels.set(book, "happy")
    stocked.tags.write("Turn down", tag, [(book, (20, 200), "no", "hand")])
    for name, number in (("Ann", 1), ("A. Vey", 0)):
        with handed_to(stocked, name) as colleague:
            colleague.labels.set(novel(colleague, number), "not happy")
            colleague.tags.add(tag, novel(colleague, number), 20, 200)
        stocked.team.merge(colleague.path)
    stocked.labels.rule(book, "happy")
    stocked.tags.rule(tag, book, (20, 200), "no")
    stocked.team.members.unite(stocked.people.find("A. Vey").id, stocked.people.find("Ann").id)
    assert stocked.labels.gold().get(book) == "happy" and not stocked.team.disagreements()
