"""What a blind reader may see, and what a sight does to their later labels."""

import pytest

from engine.codebook.labels import Remarks
from engine.errors import Problem
from engine.project import Project
from tests.teamwork import copy_of, handed_to, novel


@pytest.fixture
def shared(stocked):
    """Ann has labelled novels 1 and 2, and Kim none."""
    with Project(stocked.path, annotator="Ann") as ann:
        ann.labels.set(1, "happy")
        ann.labels.set(2, "not happy")
    return stocked


def first_labels(project, question=""):
    me = project.people.me().id
    return {book: by[me] for book, by in project.visibility.independent(question).items() if me in by}


def test_a_hand_out_is_locked_to_blind_unless_the_leader_says_otherwise(stocked):
    with handed_to(stocked, "Ann") as ann:
        for older_hand_out in (False, True):
            if older_hand_out:
                ann.store.state.set("blind only", None)
            with pytest.raises(Problem, match="labelled blind"):
                ann.review.set_mode("assisted")
            with pytest.raises(Problem, match="labelled blind"):
                ann.visibility.finish()
    [path] = stocked.team.hand_out(stocked.path.parent, stocked.team.share_out(["Bo"]), assisted=True)
    with Project(path) as bo:
        bo.review.set_mode("assisted")
        assert len(bo.visibility.suggestions()) == 24


def test_a_hand_out_has_the_questions_and_their_guidelines_but_no_words(stocked):
    stocked.codebook.add_ready_made("marriage")
    with handed_to(stocked, "Ann", [1, 2]) as ann:
        assert [one.words for one in ann.codebook.get("marriage").answers] == [(), ()]
        assert ann.guideline.of("marriage").current() == stocked.guideline.of("marriage").current()
        for answer in ("happy", "yes", "happy"):
            ann.review.label(answer)
        assert "answer 2 questions about 1 novel" in ann.team.assignment().summary
        ann.codebook.change_answer("marriage", "yes", name="wed")
        stocked.team.merge(ann.path)
    assert list(stocked.labels.of("marriage").gold().values()) == ["yes"]
    assert stocked.codebook.get("marriage").names == ["yes", "no"] and len(stocked.team.offers.all()) == 1


def test_a_sight_outlasts_undo_and_is_no_step_of_it(shared):
    shared.review.label("happy", 1)
    shared.team.reveal([1])
    assert shared.history.undo().name.startswith("Label")
    shared.review.label("happy", 1)
    shared.visibility.see_labels([2])
    shared.labels.set(2, "not happy")
    shared.labels.set(3, "happy")
    assert first_labels(shared) == {3: "happy"}


def test_a_label_set_from_python_after_a_sight_is_no_blind_one(shared):
    shared.visibility.see_suggestions([1])
    shared.labels.set(1, "happy")
    assert shared.labels.mine()[1].mode == "assisted" and first_labels(shared) == {}


def test_a_label_given_after_adjudicate_has_revealed_is_no_first_blind_one(stocked, everafter):
    for name, answer in (("Ann", "happy"), ("Bo", "not happy")):
        with handed_to(stocked, name) as colleague:
            colleague.labels.set(novel(colleague, 0), answer)
        stocked.team.merge(colleague.path)
    assert "Ann: Happy" not in everafter("adjudicate", stocked.path).stdout
    assert "Ann: Happy" in everafter("adjudicate", stocked.path, "--reveal").stdout
    stocked.labels.set(novel(stocked, 0), "happy")
    assert stocked.people.me().id not in stocked.visibility.independent()[novel(stocked, 0)]


def test_an_assisted_hand_out_has_the_words_that_its_suggestions_need(stocked, tmp_path):
    stocked.codebook.ask("marriage", "ending", answers={"yes": ["married"]})
    with Project(stocked.team.hand_out(tmp_path, assisted=True)[0]) as colleague:
        assert colleague.codebook.get("marriage").answers[0].words == ("married",)


def test_each_question_is_blind_by_itself(shared):
    marriage = shared.labels.of(shared.codebook.ask("marriage", "ending"))
    shared.visibility.see_labels([1])
    shared.labels.set(1, "happy")
    assert shared.visibility.labels("marriage") == shared.visibility.suggestions("marriage") == set()
    marriage.set(1, "yes")
    assert first_labels(shared, "marriage") == {1: "yes"}


def test_who_has_finished_labelling_blind_sees_all_and_gives_no_more_blind_labels(shared):
    shared.review.label("happy", 1)
    assert shared.visibility.hidden() == {2}
    shared.visibility.finish()
    assert not shared.visibility.hidden() and len(shared.review.revealed()) == 24
    shared.review.label("happy", 2)
    assert first_labels(shared) == {1: "happy"}
    assert not shared.visibility.has_finished(shared.codebook.ask("marriage", "ending"))
    shared.people.introduce("Bo")
    assert shared.visibility.hidden() == {1, 2}


def test_a_colleagues_outcome_passage_is_hidden_until_one_has_labelled(stocked):
    stocked.endings.mark_ending(2, (200, 400))
    with Project(stocked.path, annotator="Ann") as ann:
        ann.endings.mark_ending(1, (200, 400))
    assert [stocked.visibility.hides("ending", book) for book in (1, 2)] == [True, False]
    stocked.labels.set(1, "happy")
    assert not stocked.visibility.hides("ending", 1) and stocked.visibility.hides("ending", 1, afresh=True)


def test_one_persons_two_labels_withhold_gold_and_both_notes_show(stocked):
    with copy_of(stocked, "laptop") as laptop:
        for project, label in ((stocked, "happy"), (laptop, "not happy")):
            project.labels.set(1, label)
            project.labels.remark(1, Remarks(f"It is {label}."))
        stocked.team.merge(laptop.path)
    assert (stocked.labels.gold(), stocked.labels.contested()) == ({}, {1})
    assert set(stocked.labels.my_remarks(1).note.split("\n")) == {"It is happy.", "It is not happy."}
    assert "happy and not happy" in stocked.review.caveats(1)[0]
    stocked.labels.rule(1, "happy")
    assert stocked.labels.gold() == {1: "happy"}


def test_a_label_of_a_volume_that_was_joined_meanwhile_is_shown_as_about_it(stocked):
    first, second = novel(stocked, 0), novel(stocked, 1)
    with handed_to(stocked, "Ann") as ann:
        ann.labels.set(novel(ann, 0), "not happy")
        stocked.novels.join([first, second])
        stocked.team.merge(ann.path)
    assert stocked.review.caveats(first) == ["Ann labelled the volume novel00.txt alone."]
    stocked.labels.set(first, "happy")
    stocked.review.open(first)
    assert stocked.review.caveats(first) == ["Ann labelled the volume novel00.txt alone: not happy."]
    assert stocked.labels.gold() == {first: "happy"}
