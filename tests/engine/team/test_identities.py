import shutil

import hypothesis
import pytest
from hypothesis import settings
from hypothesis import strategies as st

from engine.codebook.labels import LABELS
from engine.errors import Problem
from engine.project import Project
from tests.stories import add_text
from tests.teamwork import copy_of, handed_to, label, labels_of, novel, spans_of, standing


def started_separately(stocked, name, labels, annotator="Kim"):
    project = Project(stocked.path.with_name(f"{name}.everafter"), create=True)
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
        assert labels_of(stocked) == {(0, "Kim"): "unsure", (1, "Kim"): "happy"}
        assert not stocked.team.merge(laptop.path).changed
        laptop.team.merge(stocked.path)
        assert labels_of(laptop) == {(0, "K. Lee"): "unsure", (1, "K. Lee"): "happy"}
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


def test_clashing_work_under_one_name_in_two_copies_is_kept_apart(stocked):
    label(stocked, {0: "happy"})
    with copy_of(stocked, "copy") as copy:
        label(stocked, {1: "happy"})
        label(copy, {1: "not happy", 2: "unsure"})
        [doubt] = stocked.team.merge(copy.path).doubts
        assert not doubt.same
        assert "1 decision would be replaced" in doubt.reason
        assert not stocked.team.merge(copy.path).changed
        label(copy, {3: "happy"})
        copy.team.merge(stocked.path)
        stocked.team.merge(copy.path)
        assert len(copy.team.members.all()) == 2
    other = other_kim(stocked)
    theirs = {(1, other): "not happy", (2, other): "unsure", (3, other): "happy"}
    assert labels_of(stocked) == {(0, "Kim"): "happy", (1, "Kim"): "happy"} | theirs


def test_an_undo_in_the_other_copy_does_not_wipe_a_label_here(stocked):
    with copy_of(stocked, "copy") as copy:
        label(stocked, {1: "happy"})
        label(copy, {1: "not happy"})
        copy.history.undo()
        stocked.team.merge(copy.path)
    assert labels_of(stocked) == {(1, "Kim"): "happy"}


def test_a_clash_may_be_declared_one_persons_and_then_the_newer_label_counts(stocked):
    with copy_of(stocked, "copy") as copy:
        label(copy, {1: "not happy", 2: "happy"})
        label(stocked, {1: "happy"})
        stocked.team.merge(copy.path, {"Kim": True})
        assert not stocked.team.merge(copy.path).changed
        label(stocked, {3: "happy"})
        label(copy, {3: "unsure"})
        assert "in both copies" in stocked.team.preview(copy.path).remarks[0]
    assert labels_of(stocked) == {(1, "Kim"): "happy", (2, "Kim"): "happy", (3, "Kim"): "happy"}


def test_work_that_was_taken_for_one_persons_moves_once_it_proves_to_be_anothers(stocked):
    with copy_of(stocked, "copy") as copy:
        label(stocked, {0: "happy"})
        label(copy, {1: "unsure"})
        assert stocked.team.merge(copy.path).doubts[0].same
        label(copy, {0: "not happy"})
        stocked.team.merge(copy.path)
    other = other_kim(stocked)
    assert labels_of(stocked) == {(0, "Kim"): "happy", (0, other): "not happy", (1, other): "unsure"}


@pytest.mark.parametrize("from_handout", [False, True])
def test_one_file_sent_to_two_people_loses_neither_ones_labels(stocked, from_handout):
    source = handed_to(stocked, "Bo") if from_handout else stocked
    with source, copy_of(source, "b") as one, copy_of(source, "c") as other, Project(stocked.path) as home:
        label(one, {0: "happy"})
        label(other, {0: "not happy"})
        home.team.merge(one.path)
        home.team.merge(other.path)
        one.team.merge(other.path)
        assert sorted(labels_of(home).values()) == sorted(labels_of(one).values()) == ["happy", "not happy"]


def test_a_second_hand_out_is_a_new_round_by_the_same_person(stocked):
    for given in ("happy", "not happy"):
        with handed_to(stocked, "Bo") as bo:
            label(bo, {0: given})
            assert not stocked.team.merge(bo.path).doubts
        bo.path.unlink()
    assert labels_of(stocked) == {(0, "Bo"): "not happy"}


def test_each_copy_gets_an_answer_of_its_own(stocked):
    with copy_of(stocked, "theirs") as theirs, copy_of(stocked, "laptop") as laptop:
        for project, given in ((stocked, "happy"), (theirs, "not happy"), (laptop, "unsure")):
            label(project, {0: given})
        stocked.team.merge(theirs.path)
        stocked.team.merge(laptop.path, {"Kim": True})
        assert not stocked.team.merge(laptop.path, {"Kim": True}).changed
    assert labels_of(stocked) == {(0, "Kim"): "unsure", (0, other_kim(stocked)): "not happy"}


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("by_way_of_ann", [None, 0, 1])
def test_a_file_copied_in_mid_work_loses_neither_ones_labels(stocked, first, by_way_of_ann):
    with handed_to(stocked, "Bo") as bo, handed_to(stocked, "Ann") as ann:
        label(bo, {0: "happy"})
        with copy_of(bo, "early") as early, copy_of(bo, "second") as second:
            label(bo, {1: "happy"})
            label(second, {1: "not happy"})
            files = [bo, second]
            if by_way_of_ann is not None:
                ann.team.merge(files[by_way_of_ann].path)
                files[by_way_of_ann] = ann
            assert not stocked.team.merge(files[first].path).doubts
            [doubt] = stocked.team.merge(files[1 - first].path).doubts
            assert not doubt.same
            assert not any(stocked.team.merge(each.path).changed for each in (early, *files, bo, second))
    assert sorted((book, given) for (book, _), given in labels_of(stocked).items()) == [
        (0, "happy"),
        (1, "happy"),
        (1, "not happy"),
    ]
    assert [each.novel for each in stocked.team.disagreements()] == [novel(stocked, 1)]


def test_two_copies_that_agree_on_a_novel_are_two_readings(stocked):
    with copy_of(stocked, "copy") as copy:
        for project in (stocked, copy):
            label(project, {0: "happy"})
        stocked.team.merge(copy.path)
        label(copy, {0: "unsure"})
        stocked.team.merge(copy.path)
    assert labels_of(stocked) == {(0, "Kim"): "happy", (0, other_kim(stocked)): "unsure"}


def test_a_copy_that_was_kept_apart_knows_its_own_work_when_it_comes_back(stocked):
    with handed_to(stocked, "Bo") as bo:
        label(bo, {0: "happy"})
        with copy_of(bo, "second") as second:
            label(bo, {1: "happy"})
            label(second, {1: "not happy"})
            for each in (bo, second):
                stocked.team.merge(each.path)
            second.team.merge(stocked.path)
            stocked.team.merge(second.path)
            assert second.labels.mine()[novel(second, 1)].label == "not happy"
            assert len(labels_of(second)) == len(labels_of(stocked)) == 3


def test_an_undo_alone_in_a_copy_does_not_wipe_a_later_label(stocked):
    label(stocked, {0: "happy"})
    with copy_of(stocked, "copy") as copy:
        label(stocked, {0: "unsure"})
        copy.history.undo()
        stocked.team.merge(copy.path)
    assert labels_of(stocked) == {(0, "Kim"): "unsure"}


def test_a_label_that_a_copy_changed_returns_once_the_copy_proves_to_be_anothers(stocked):
    label(stocked, {0: "happy"})
    with copy_of(stocked, "copy") as copy:
        label(stocked, {1: "happy"})
        for given in ("unsure", "not happy"):
            label(copy, {0: given})
            stocked.team.merge(copy.path)
        label(copy, {1: "unsure"})
        stocked.team.merge(copy.path)
    assert {book: given for (book, name), given in labels_of(stocked).items() if name == "Kim"} == {
        0: "happy",
        1: "happy",
    }


def test_mentions_that_two_copies_give_to_different_characters_are_a_dispute(stocked):
    with copy_of(stocked, "copy") as copy:
        for project, name in ((stocked, "Tam"), (copy, "Thomas")):
            book = novel(project, 0)
            project.cast.mentions.give(book, spans_of(project, book, "Tam")[:1], name)
        stocked.team.merge(copy.path)
    assert len(stocked.cast.disputes(book)) == 1


MOVES = st.tuples(
    st.integers(0, 3),
    st.sampled_from(["label", "label", "label", "copy", "send"]),
    st.integers(0, 1),
    st.sampled_from(LABELS),
)


@settings(max_examples=25)
@hypothesis.given(st.lists(MOVES, min_size=8, max_size=20))
def test_a_label_is_only_ever_replaced_by_somebody_who_saw_it(tmp_path_factory, stocked_file, moves):
    home = Project(shutil.copy(stocked_file, tmp_path_factory.mktemp("copies")))
    files = [handed_to(home, "Bo", [novel(home, 0), novel(home, 1)])]
    last, replaced = [{}], set()  # for each file, the move that gave each novel its label
    for turn, (who, move, number, given) in enumerate(moves):
        who %= len(files)
        if move == "copy":
            files.append(copy_of(files[who], f"copy {turn}"))
            last.append(dict(last[who]))
        elif move == "send":
            home.team.merge(files[who].path)
        elif labels_of(files[who]).get((number, "Bo")) != given:
            label(files[who], {number: given})
            replaced.add(last[who].get(number))
            last[who][number] = turn
    for each in files:
        home.team.merge(each.path)
    unseen = {moves[turn][2:] for each in last for turn in each.values() if turn not in replaced}
    assert unseen <= {(number, given) for (number, _), given in labels_of(home).items()}
    assert not any(home.team.merge(each.path).changed for each in files)
    for project in [home, *files]:
        project.close()
