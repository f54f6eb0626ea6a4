"""A colleague's changes to the codebook: the leader sees what they are, and loses no label by them."""

from dataclasses import replace

import pytest

from engine.errors import Problem
from tests.teamwork import handed_to, novel


@pytest.fixture
def ann(stocked):
    stocked.codebook.ask("fate", "ending", "What becomes of the heroine in the end? " * 3, ["wed", "alone"])
    with handed_to(stocked, "Ann") as opened:
        yield opened


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda codebook: codebook.ask("fate", "opening"), "opening"),
        (lambda codebook: codebook.ask("fate", scale=True), "scale"),
        (lambda codebook: codebook.ask("fate", answers=["abroad"]), "abroad"),
        (lambda codebook: codebook.change_answer("fate", "wed", key="M"), "M"),
    ],
)
def test_an_offer_says_what_would_change(stocked, ann, change, said):
    change(ann.codebook)
    [sentence] = stocked.team.merge(ann.path).offers
    before, after = sentence.split("→")
    assert said in after and said not in before


def test_accepting_a_colleagues_answer_keeps_the_one_that_was_added_here(stocked, ann):
    for person, number, answer in ((stocked, 0, "abroad"), (ann, 1, "dead")):
        person.codebook.ask("fate", answers=[answer])
        person.labels.of("fate").set(novel(person, number), answer)
    stocked.team.merge(ann.path, accept=True)
    assert sorted(stocked.labels.of("fate").gold().values()) == ["abroad", "dead"]
    assert not stocked.team.offers.all() and not stocked.team.merge(ann.path).changed


def test_a_colleagues_tag_cannot_take_the_place_of_a_question(stocked, ann):
    stocked.labels.of(stocked.codebook.ask("marriage", "ending")).set(novel(stocked, 0), "yes")
    ann.tags.create("marriage")
    stocked.team.merge(ann.path)
    with pytest.raises(Problem, match="Decline"):
        stocked.team.offers.accept()
    assert stocked.codebook.get("marriage").about == "ending"


def test_no_two_questions_get_one_name(stocked, ann):
    stocked.codebook.save(replace(stocked.codebook.get("fate"), name="lot"))
    ann.codebook.ask("lot", "novel")
    stocked.team.merge(ann.path)
    with pytest.raises(Problem, match="Decline"):
        stocked.team.offers.accept()
    assert [question.name for question in stocked.codebook.questions()] == ["ending", "lot"]


def test_a_ruling_on_a_passage_is_shown_to_one_who_may_see_all(stocked):
    stocked.tags.create("meal")
    stocked.tags.add("meal", novel(stocked, 0), 20, 200)
    with handed_to(stocked, "Ann") as ann:
        ann.tags.write("Turn down", ann.tags.get("meal"), [(novel(ann, 0), (20, 200), "no", "hand")])
        stocked.team.merge(ann.path)
        ann.team.merge(stocked.path)
        for person, answer in ((stocked, "yes"), (ann, "no")):
            person.tags.rule("meal", novel(person, 0), (20, 200), answer)
        stocked.team.merge(ann.path)
    assert "Hidden" in stocked.team.offers.all()[0].after
    stocked.visibility.finish()
    assert [(offer.before, offer.after) for offer in stocked.team.offers.all()] == [("yes", "no")]
