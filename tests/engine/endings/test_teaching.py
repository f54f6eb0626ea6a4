import random
from dataclasses import replace

import pytest

from engine.codebook.questions import HAPPY, NOT_HAPPY, Answer
from engine.endings.settings import MODELS, PUBLISHED
from tests.asking import SETTINGS, add_settings, share_right
from tests.stories import add_text, make_story


@pytest.mark.parametrize("model", MODELS)
def test_marking_the_outcome_of_misjudged_novels_does_not_raise_the_score(labelled, model):
    chance, misjudged = random.Random(3), {}
    for name in ("Ames", "Ames"):
        glad = make_story(chance, True)
        novel = add_text(labelled, glad + make_story(chance, False)[-1500:], author=name)
        labelled.labels.set(novel, HAPPY)
        misjudged[novel] = (len(glad) - 1500, len(glad))
    before, shown = labelled.endings.evaluate(model), labelled.endings.predictions(model)
    for novel, outcome in misjudged.items():
        labelled.endings.mark_ending(novel, outcome)
        labelled.labels.mark_evidence(novel, *outcome)
    after, unaided = labelled.endings.evaluate(model), labelled.endings.predictions(model, unaided=True)
    assert after["f1"] == before["f1"] < 0.95
    assert all(shown[novel] < 0.5 and unaided[novel] < 0.5 for novel in misjudged)
    if model != PUBLISHED:
        assert all(labelled.endings.predictions()[novel] > 0.5 for novel in misjudged)
        assert (
            sum(
                one.count
                for one in labelled.insights.performance("en").confusion
                if one.label != one.suggestion
            )
            == 2
        )


def test_the_suggestion_on_record_has_no_help_from_the_reader(project):
    glad = make_story(random.Random(3), True)
    novel = add_text(project, glad + make_story(random.Random(4), False)[-1500:])
    project.endings.mark_ending(novel, (len(glad) - 1500, len(glad)))
    project.endings.train()
    project.review.label(HAPPY, novel)
    assert project.labels.mine()[novel].suggestion == NOT_HAPPY


def test_words_teach_the_ending_but_leave_the_published_method_alone(labelled):
    truth = add_settings(labelled, 6, {place: SETTINGS[place] for place in ("sea", "farm")})

    def trained():
        for model in MODELS:
            labelled.endings.train(model)
        return [labelled.endings.predictions(model) for model in MODELS]

    before = trained()
    labelled.codebook.keep_word("ending", "ship", NOT_HAPPY)
    labelled.codebook.keep_word("ending", "harvest", HAPPY)
    after = trained()
    assert all((after[0][novel] > before[0][novel]) == (place == "farm") for novel, place in truth.items())
    assert after[1] == before[1]


def test_a_struck_word_leaves_the_prediction_and_its_explanation(project):
    novel = add_text(
        project, f"{'The cart stood in the yard of the mill. ' * 40} The Coffin stood in the yard."
    )
    project.review.set_mode("assisted")
    project.endings.train()
    before = project.endings.predictions()[novel]
    assert project.insights.explain(novel).words[0].text == "Coffin"
    project.codebook.strike_word("ending", "coffin")
    project.endings.train()
    found = project.insights.explain(novel)
    assert "Coffin" not in [push.text for push in found.words]
    assert (
        found.probability == pytest.approx(project.endings.predictions()[novel])
        and found.probability > before
    )


@pytest.mark.parametrize("counts_as", [HAPPY, NOT_HAPPY, ""])
def test_a_third_answer_is_learnt_and_counted_as_chosen(labelled, counts_as):
    ending = labelled.codebook.get()
    third = Answer.named("bittersweet", counts_as=counts_as)
    labelled.codebook.save(replace(ending, answers=(*ending.answers, third)))
    chance = random.Random(5)
    for number in range(10):
        text = make_story(chance, True) + " ".join(
            chance.choices(["grave", "farewell", "wedding", "ship"], k=150)
        )
        labelled.labels.set(
            add_text(labelled, text, f"{number}.txt", author=f"Other{chr(97 + number)}"), "bittersweet"
        )
    score = labelled.endings.evaluate()["languages"]["en"]
    assert share_right(labelled, "ending", labelled.labels.gold()) > 0.85
    assert score["happy"] == 12 + 10 * (counts_as == HAPPY)
    novel, chances = max(labelled.models.predictions().items())
    happy, other = (
        chances[0] + chances[2] * (counts_as == HAPPY),
        chances[1] + chances[2] * (counts_as == NOT_HAPPY),
    )
    assert labelled.endings.predictions()[novel] == pytest.approx(happy / (happy + other))
    assert labelled.insights.explain(novel).probability == pytest.approx(happy / (happy + other))
