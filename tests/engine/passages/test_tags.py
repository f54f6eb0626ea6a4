import json

import pytest
from click.testing import CliRunner

from engine.cli import cli
from engine.errors import Problem
from engine.passages.labels import DISPUTED, GOLD, NO, OVERRULED, SEARCH, WAITING, YES
from engine.passages.tags import Tags
from engine.project import Project
from tests.teamwork import copy_of, handed_to, novel


def say(project, number, span, label):
    project.tags.write("Answer", project.tags.get("death"), [(novel(project, number), span, label, SEARCH)])


def spans(project, tag="death", label=YES):
    return [(each.span, each.standing) for each in project.tags.given(tag, label)]


@pytest.fixture
def kim(stocked):
    stocked.tags.create("death", "died, grave")
    return stocked


def test_tags_overlap_keep_their_comments_and_are_undone(kim):
    book = novel(kim, 1)
    kim.tags.create("sea voyage")
    kim.tags.add("death", book, 100, 400, "Her last words.")
    kim.tags.add("sea voyage", book, 300, 600)
    assert [(each.tag, each.span, each.comment) for each in kim.tags.in_novel(book)] == [
        ("death", (100, 400), "Her last words."),
        ("sea voyage", (300, 600), ""),
    ]
    kim.tags.comment(kim.tags.given("death")[0], "")
    assert kim.tags.given("death")[0].comment == ""
    kim.tags.remove(kim.tags.given("death"))
    assert spans(kim) == []
    kim.history.undo()
    kim.history.undo()
    assert kim.tags.given("death")[0].comment == "Her last words."
    assert kim.tags.by_novel("death") == Tags(kim).by_novel("death")


def test_a_new_answer_replaces_ones_own_contrary_one(kim):
    say(kim, 1, (100, 700), NO)
    kim.tags.add("death", novel(kim, 1), 200, 260)
    assert (spans(kim), spans(kim, label=NO)) == ([((200, 260), GOLD)], [])
    assert kim.team.disagreements() == []


def test_hits_are_tagged_in_one_step_and_only_once(kim):
    hits = [hit for found in kim.novels.search("died alone") for hit in found]
    assert kim.tags.add_all("death", hits) == len(hits) == 12
    assert kim.tags.add_all("death", hits) == 0
    kim.history.undo()
    assert spans(kim) == []


def test_what_cannot_be_tagged_is_refused(kim):
    book = novel(kim, 1)
    for start, end in [(50, 50), (60, 50), (-5, 10), (10**7, 10**7 + 5)]:
        with pytest.raises(Problem, match="No passage is selected"):
            kim.tags.add("death", book, start, end)
    with pytest.raises(Problem, match="whole novels"):
        kim.tags.add("ending", book, 0, 10)
    with pytest.raises(Problem, match="another tag"):
        kim.tags.create("Death")


def test_tags_stay_on_their_words_when_volumes_are_joined(kim):
    first, second = novel(kim, 0), novel(kim, 1)
    words = kim.novels.text(second)[100:200]
    kim.tags.add("death", second, 100, 200)
    kim.novels.join([first, second])
    (given,) = kim.tags.given("death")
    assert kim.novels.text(first)[given.start : given.end] == words


def test_tags_are_carried_to_a_new_edition(kim, tmp_path):
    book = novel(kim, 1)
    text = kim.novels.text(book)
    start = text.index("She died")
    kim.tags.add("death", book, start, start + 30, "At last.")
    (tmp_path / "new.txt").write_text(f"A preface of some length.\n\n{text}", "utf-8")
    kim.novels.replace_text(book, tmp_path / "new.txt")
    (given,) = kim.tags.given("death")
    assert given.start != start and given.comment == "At last."
    assert kim.novels.text(given.novel)[given.start : given.end] == text[start : start + 30]


@pytest.fixture
def merged(kim):
    """Both tag the first passage, they differ on the second, and only Lee has read the third."""
    say(kim, 1, (100, 700), YES)
    say(kim, 1, (800, 1400), NO)
    with handed_to(kim, "Lee") as lee:
        assert lee.tags.in_novel(novel(lee, 1), everybody=True) == []
        assert (
            lee.tags.get("death").answers[0].words == ("died", "grave")
            and "death" in lee.team.assignment().summary
        )
        say(lee, 1, (400, 700), YES)
        say(lee, 1, (900, 1000), YES)
        say(lee, 1, (2000, 2600), YES)
    kim.team.merge(lee.path)
    return kim


def test_a_colleagues_tags_are_hidden_until_one_has_answered_that_passage(merged):
    assert [span for span, _ in spans(merged)] == [(100, 700), (400, 700), (900, 1000)]
    assert merged.tags.hidden("death") == 1
    with pytest.raises(Problem, match="Only the person"):
        merged.tags.remove(merged.tags.given("death"))
    merged.visibility.finish("death")
    assert (len(spans(merged)), merged.tags.hidden("death")) == (4, 0)
    merged.team.require_for_gold(2)
    assert [standing for _, standing in spans(merged)] == [GOLD, GOLD, DISPUTED, WAITING]


def test_a_dispute_is_settled_and_a_new_voice_against_the_ruling_opens_it(merged):
    (case,) = merged.team.disagreements()
    assert [(side.name, side.reading) for side in case.sides] == [("Kim", "No"), ("Lee", "Yes")]
    merged.team.settle(case, "no", reason="A faint.")
    assert merged.team.disagreements() == []
    assert ((900, 1000), OVERRULED) in spans(merged)
    assert [(each.ruling, each.reason) for each in merged.team.disagreements(settled=True)] == [
        ("No", "A faint.")
    ]
    with Project(merged.path, annotator="Sam") as sam:
        assert sam.team.disagreements(settled=True)[0].is_hidden
        say(sam, 1, (800, 1400), YES)
    (case,) = merged.team.disagreements()
    merged.team.settle(case, case.sides[1])
    assert spans(merged, label=NO) == [((800, 1400), OVERRULED)]
    merged.team.reopen(case)
    assert len(merged.team.disagreements()) == 1


def test_agreement_is_of_what_was_said_blind(merged):
    say(merged, 1, (800, 1400), YES)
    ran = CliRunner().invoke(cli, ["agreement", str(merged.path), "--question", "death", "--json"])
    (pair,) = json.loads(ran.stdout)["pairs"]
    assert (pair["annotators"], pair["passages"], pair["raw"]["value"]) == (["Kim", "Lee"], 2, 0.5)
    assert (pair["both"], pair["only_one"], pair["edges"]) == (1, 2, 0.5)


def test_differing_answers_from_two_copies_are_a_dispute(kim):
    with copy_of(kim, "laptop") as laptop:
        say(laptop, 1, (100, 700), NO)
    say(kim, 1, (100, 700), YES)
    kim.team.merge(laptop.path)
    assert len(kim.team.disagreements()) == 1
    say(kim, 1, (100, 700), YES)
    assert (kim.team.disagreements(), spans(kim)) == ([], [((100, 700), GOLD)])


def test_a_tags_words_can_be_given_with_its_answers_in_any_order(project):
    project.tags.create("meal")
    changed = project.codebook.ask("meal", answers={"no": ["grave"], "yes": ["dinner"]})
    assert [answer.words for answer in changed.answers] == [("dinner",), ("grave",)]


def test_an_answer_after_undo_is_not_blind_if_a_colleagues_was_shown(kim):
    with copy_of(kim, "Lee") as other:
        other.people.introduce("Lee")
        say(other, 1, (100, 700), NO)
    kim.team.merge(other.path)
    say(kim, 1, (100, 700), YES)
    assert [each.blind for each in kim.tags.given("death")] == [YES]
    kim.history.undo()
    assert kim.tags.hidden("death") == 1
    say(kim, 1, (100, 700), NO)
    assert {each.blind for each in kim.tags.given("death", NO)} == {NO, None}
