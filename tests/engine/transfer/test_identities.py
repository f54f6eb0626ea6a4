import pytest

from engine.errors import Problem
from tests.stories import add_text
from tests.teamwork import (
    copy_of,
    for_this_test,
    handed_to,
    label,
    labels_of,
    novel,
    readings,
    spans_of,
    standing,
)


def started_separately(stocked, name, labels, annotator="Kim"):
    project = for_this_test(stocked.path.with_name(f"{name}.everafter"), create=True)
    project.people.introduce(annotator)
    for number in (1, 0):
        add_text(project, stocked.novels.text(novel(stocked, number)), f"novel{number:02}.txt")
    label(project, labels)
    return project


def tagged(project):
    return f"{project.people.me().name} ({project.people.me().uuid[:4]})"


def other_kim(project):
    [name] = {member.name for member in project.team.members.all()} - {"Kim"}
    return name


def test_two_people_with_one_name_stay_apart_and_are_told_apart(stocked):
    label(stocked, {0: "happy"})
    with started_separately(stocked, "b", {0: "not happy"}, "kim") as other:
        report = stocked.team.merge(other.path)
        assert labels_of(stocked) == {(0, "Kim"): "happy", (0, tagged(other)): "not happy"}
        assert [(doubt.name, doubt.same) for doubt in report.doubts] == [("kim", False)]
        assert report.contributions[0].annotator == tagged(other)
        with pytest.raises(Problem, match="Unite them"):
            stocked.team.merge(other.path, {"kim": True})


def test_namesakes_get_the_same_names_in_either_order(stocked):
    with (
        started_separately(stocked, "b", {0: "happy"}, "Jo") as one,
        started_separately(stocked, "c", {0: "unsure"}, "Jo") as other,
        copy_of(stocked, "twin") as twin,
    ):
        for project, order in [(stocked, (one, other)), (twin, (other, one))]:
            for each in order:
                project.team.merge(each.path)
        assert labels_of(stocked) == {(0, tagged(one)): "happy", (0, tagged(other)): "unsure"}
        assert standing(stocked) == standing(twin)


def test_one_person_in_two_projects_is_recognised_once_and_in_both_directions(stocked):
    label(stocked, {0: "happy"})
    with started_separately(stocked, "laptop", {1: "happy"}) as laptop:
        stocked.team.merge(laptop.path, {"Kim": True})
        label(laptop, {1: "unsure"})
        assert not stocked.team.merge(laptop.path).doubts
        assert not laptop.team.merge(stocked.path).doubts
        assert labels_of(stocked) == labels_of(laptop) == {(0, "Kim"): "happy", (1, "Kim"): "unsure"}
        with pytest.raises(Problem, match="no annotator called Jo"):
            stocked.team.merge(laptop.path, {"Jo": True})


def test_two_names_can_be_united_afterwards_and_parted_by_undo(stocked):
    label(stocked, {0: "happy"})
    with started_separately(stocked, "laptop", {0: "unsure", 1: "happy"}, "K. Lee") as laptop:
        stocked.team.merge(laptop.path)
        apart = standing(stocked)
        stocked.team.members.unite(stocked.people.me().id, stocked.people.find("K. Lee").id)
        assert readings(stocked) == {(0, "Kim", "happy"), (0, "Kim", "unsure"), (1, "Kim", "happy")}
        assert not stocked.team.merge(laptop.path).changed
        laptop.team.merge(stocked.path)
        assert readings(laptop) == {(number, "K. Lee", given) for number, _, given in readings(stocked)}
    stocked.history.undo()
    assert standing(stocked) == apart


def test_a_renamed_colleague_is_still_known(stocked):
    with handed_to(stocked, "Bo") as bo:
        label(bo, {0: "happy"})
        stocked.team.merge(bo.path)
        with pytest.raises(Problem, match="There is a Kim"):
            stocked.team.members.rename(stocked.people.find("Bo").id, "kim")
        stocked.team.members.rename(stocked.people.find("Bo").id, "Bo Lind")
        label(bo, {0: "unsure"})
        stocked.team.merge(bo.path)
    assert labels_of(stocked) == {(0, "Bo Lind"): "unsure"}


def test_one_person_may_go_back_and_forth_between_two_copies(stocked):
    label(stocked, {0: "happy"})
    with copy_of(stocked, "laptop") as laptop:
        for given in ("not happy", "unsure"):
            label(laptop, {0: given})
            stocked.team.merge(laptop.path)
            label(stocked, {0: "happy", 1: given})
            laptop.team.merge(stocked.path)
        assert labels_of(stocked) == labels_of(laptop) == {(0, "Kim"): "happy", (1, "Kim"): "unsure"}


def test_labels_under_one_name_in_two_copies_both_stand_until_their_maker_gives_one(stocked):
    with copy_of(stocked, "copy") as copy:
        label(stocked, {1: "happy"})
        label(copy, {1: "not happy"})
        [doubt] = stocked.team.merge(copy.path).doubts
        assert doubt.same and "differ in 1 decision" in doubt.reason
        assert readings(stocked) == {(1, "Kim", "happy"), (1, "Kim", "not happy")}
        assert stocked.labels.gold() == {}
        label(stocked, {1: "happy"})
        copy.team.merge(stocked.path)
        assert readings(stocked) == readings(copy) == {(1, "Kim", "happy")}


def test_a_copy_can_be_declared_anothers_and_stays_so_in_later_merges(stocked):
    label(stocked, {0: "happy"})
    with copy_of(stocked, "copy") as copy:
        label(stocked, {1: "happy"})
        label(copy, {0: "unsure", 1: "not happy"})
        stocked.team.merge(copy.path, {"Kim": False})
        assert not stocked.team.merge(copy.path).changed
        label(copy, {1: "unsure", 3: "happy"})
        stocked.team.merge(copy.path)
    other = other_kim(stocked)
    theirs = {(0, other, "unsure"), (1, other, "unsure"), (3, other, "happy")}
    assert readings(stocked) == {(0, "Kim", "happy"), (1, "Kim", "happy")} | theirs


def test_an_undo_in_a_copy_does_not_wipe_a_later_label(stocked):
    label(stocked, {0: "happy"})
    with copy_of(stocked, "copy") as copy:
        label(stocked, {0: "unsure"})
        copy.history.undo()
        stocked.team.merge(copy.path)
    assert readings(stocked) == {(0, "Kim", "unsure")}


def test_mentions_that_two_copies_give_to_different_characters_are_a_dispute(stocked):
    book = novel(stocked, 0)
    tam = spans_of(stocked, book, "Tam")[:1]
    stocked.cast.mentions.give(book, tam, "Somebody")
    with copy_of(stocked, "copy") as copy:
        stocked.cast.mentions.give(book, tam, "Tam Vey")
        copy.cast.mentions.give(book, tam, "Thomas")
        stocked.team.merge(copy.path)
    [dispute] = stocked.cast.disputes(book)
    assert {vote.character for vote in dispute.votes} == {"Tam Vey", "Thomas"}
    stocked.cast.mentions.give(book, tam, "Thomas")
    assert stocked.cast.disputes(book) == []
