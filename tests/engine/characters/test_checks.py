import pytest

from engine.characters.checks import MOST_PASSAGES, NOT_A_PERSON
from engine.characters.model import IN_BULK, INSPECTED, WAYS
from engine.errors import Problem
from tests.casts import FAMILY, add_cast_novel, add_family_novel, counts

SISTERS = (
    '"Come in, Lizzy," said Mr. Crale.\n\nElizabeth came in and sat down.\n\nNobody spoke for a while.\n\n'
    * 12
    + "Then Jane Crale left Harbury, and Miss Crale was missed at Harbury.\n\n" * 3
)
TURN = FAMILY.index("With his hoop")


@pytest.fixture
def sisters(project):
    aliases = {
        "Elizabeth": ["Elizabeth", "Miss Crale"],
        "Lizzy": ["Lizzy"],
        "Mr. Crale": [r"Mr\. Crale"],
        "Harbury": ["Harbury"],
        "Jane Crale": ["Jane Crale"],
    }
    return add_cast_novel(project, SISTERS, aliases=aliases, doubtful=["Harbury", "Miss Crale"])


def prompts(project, novel, exhaustive=True):
    skipped = set()
    while prompt := project.cast.review.next(novel, skipped, exhaustive):
        yield prompt
        skipped.add(prompt.key)


def asking(project, novel, words):
    return next((prompt for prompt in prompts(project, novel) if words in prompt.text), None)


def test_the_merge_that_mends_most_comes_first_and_confirms_nothing(project, sisters):
    prompt, before = project.cast.review.next(sisters), project.cast.review.outlook(sisters)
    assert prompt.text == "Is Lizzy the same person as Elizabeth, under another name?"
    assert {SISTERS[a:b] for a, b in prompt.passages} == {"Lizzy", "Elizabeth"}
    prompt.answers[0].apply()
    assert counts(project, sisters)["Elizabeth"] == (27, 0)
    assert project.cast.review.outlook(sisters).wrong < before.wrong
    assert asking(project, sisters, "“Lizzy”") is None


def test_a_person_of_their_own_is_not_asked_about_again_under_any_name(project, sisters):
    project.cast.review.next(sisters).answers[-1].apply()
    project.cast.characters.rename(sisters, "Lizzy", "Lizzy Ash")
    assert not [one for one in prompts(project, sisters) if one.kind == "same" and "Lizzy" in one.text]


def test_merging_keeps_the_fuller_name(project, sisters):
    asking(project, sisters, "Is Lizzy").other("Jane Crale")
    assert counts(project, sisters)["Jane Crale"] == (15, 0)


def test_a_doubtful_name_is_offered_to_its_other_bearer(project, sisters):
    prompt = asking(project, sisters, "Who is “Miss Crale” here?")
    assert [answer.caption for answer in prompt.answers] == ["Elizabeth", "Jane Crale"]
    prompt.answers[1].apply()
    assert counts(project, sisters)["Jane Crale"] == (6, 3)


def test_an_answer_confirms_what_was_shown_and_its_like_and_only_proposes_the_rest(project):
    novel = add_family_novel(project)
    prompt = asking(project, novel, "little Arthur")
    prompt.other("Artie")
    mentions = project.cast.of(novel).mentions_of("Artie")
    assert mentions.take(mentions.ways == WAYS.index(INSPECTED)).spans() == prompt.passages[:5]
    assert set(prompt.stake) <= set(mentions.spans()) and mentions.starts.min() > TURN
    assert asking(project, novel, "little Arthur") is None
    project.history.undo()
    assert "Artie" not in counts(project, novel)


def test_the_least_typical_are_shown_and_unlike_ones_stay_proposals(project):
    filler = "Nobody came to the door that day. " * 300
    text = ("Then Quill spoke. " + filler) * 30 + "But little Quill wept. So Orla Quill came to Tam Quill."
    aliases = {
        "Tam Quill": ["Tam Quill", "(?<!Orla )Quill"],
        "Orla Quill": ["Orla Quill"],
        "Bo Quill": ["Bo"],
    }
    novel = add_cast_novel(project, text, aliases=aliases)
    prompt = next(one for one in prompts(project, novel) if len(one.stake) == 31)
    assert any(text[:start].endswith("little ") for start, _ in prompt.passages)
    prompt.answers[0].apply()
    mentions = project.cast.of(novel).mentions.at(prompt.stake)
    assert mentions.undecided.sum() == 26 and WAYS.index(IN_BULK) not in mentions.ways


def test_a_name_that_passes_to_a_child_is_cut_where_it_does(project):
    novel = add_family_novel(project)
    prompt = asking(project, novel, "“Arthur” two people")
    prompt.answers[-1].apply()
    cast = project.cast.of(novel)
    son = cast.mentions_of("Arthur Vey the younger")
    assert abs(len(son) - 60) <= 4 and (son.starts > TURN).mean() > 0.9
    assert asking(project, novel, "Is Arthur Vey the younger the same") is None
    assert "Mr. Vey" not in cast.get("Arthur Vey the younger").aliases and son.undecided.sum() > 50
    project.history.undo()
    prompt.answers[0].apply()
    assert asking(project, novel, "“Arthur” two people") is None


def test_one_answer_parts_the_young_from_the_old_bearer_of_a_name(project):
    novel = add_family_novel(project)
    assert asking(project, novel, "“old Arthur”") is None
    answer = asking(project, novel, "“little Arthur”").answers[-1]
    assert answer.caption == "Another: Little Arthur"
    answer.apply()
    cast = project.cast.of(novel)
    assert cast.mentions_of("Little Arthur").starts.min() > TURN and cast.get("Little Arthur").count >= 30
    assert asking(project, novel, "“old Arthur”") is None


@pytest.mark.parametrize(("between", "is_asked"), [(".\n\nSo", True), (" when", False)])
def test_two_who_share_sentences_are_not_taken_for_one(project, between, is_asked):
    text = f"Then Elizabeth sat down{between} Lizzy laughed.\n\n" * 12 + "And Elizabeth left."
    novel = add_cast_novel(project, text, aliases={"Elizabeth": ["Elizabeth"], "Lizzy": ["Lizzy"]})
    assert (asking(project, novel, "as Elizabeth") is not None) == is_asked


def test_a_name_whose_passages_differ_is_not_offered_as_a_second_name_again(project, sisters):
    asking(project, sisters, "Is Lizzy").each(["Lizzy", "Lizzy", "The maid"])
    assert asking(project, sisters, "Is Lizzy") is None


def test_each_passage_can_have_its_own_answer(project, sisters):
    prompt = asking(project, sisters, "“Miss Crale”")
    with pytest.raises(Problem, match="one answer for each"):
        prompt.each(["Jane Crale"])
    prompt.each(["Jane Crale", None, NOT_A_PERSON])
    mentions = project.cast.of(sisters).mentions.at(prompt.stake)
    assert mentions.spans() == prompt.stake[:2] and mentions.undecided.tolist() == [False, True]


def test_not_a_person_spares_what_is_confirmed(project, sisters):
    asking(project, sisters, "Is Harbury a person?").answers[1].apply()
    assert list(project.cast.of(sisters).rejected) == ["Harbury"]
    project.cast.mentions.accept(sisters, project.cast.of(sisters).mentions_of("Lizzy").spans()[:1])
    asking(project, sisters, "Is Lizzy").reject()
    assert counts(project, sisters)["Lizzy"] == (1, 1)


@pytest.mark.parametrize("choice", [0, -1])
def test_the_review_ends_whatever_is_answered(project, sisters, choice):
    for novel in (sisters, add_family_novel(project)):
        for _ in range(25):
            if prompt := project.cast.review.next(novel):
                assert 0 < prompt.own_passages <= len(prompt.passages) <= MOST_PASSAGES
                prompt.answers[choice].apply()
        assert project.cast.review.next(novel) is None and not project.cast.review.outlook(novel).checks


def test_there_is_nothing_to_ask_without_names_or_when_done_and_little_without_names_data(project, sisters):
    assert project.cast.review.next(add_cast_novel(project, "Nobody is here.", "Empty", None)) is None
    french = add_cast_novel(project, "Puis Quill vint. " * 9, "French", language="fr")
    assert [prompt.kind for prompt in prompts(project, french)] == ["person"]
    project.cast.mentions.mark_done(sisters, accept_rest=True)
    assert project.cast.review.next(sisters, exhaustive=True) is None
