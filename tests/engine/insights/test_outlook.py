import pytest

from engine.codebook.labels import ASSISTED, HAPPY, NOT_HAPPY, UNSURE, Label
from engine.endings.settings import Settings
from engine.insights import outlook
from engine.insights.earlier import curve


def truth(novel):
    return NOT_HAPPY if int(novel.title[-2:]) % 2 else HAPPY


def pick(label, prediction=0.9, **how):
    return Label(label, **{"random_pick": True, "prediction": prediction} | how)


def test_only_blind_random_picks_with_a_prediction_count(stocked):
    given = [
        *[pick(HAPPY)] * 4,
        pick(NOT_HAPPY),
        pick(HAPPY, mode=ASSISTED),
        pick(NOT_HAPPY, random_pick=False),
        pick(NOT_HAPPY, None),
        pick(UNSURE),
    ]
    for novel, label in zip(stocked.novels.all(), given, strict=False):
        stocked.labels.set(novel.id, label)
    found = stocked.insights.outlook("en")
    assert (found.picks, found.swayed, found.unlabelled, found.accuracy.value) == (5, 1, 15, 0.8)


def test_a_label_changed_after_seeing_the_suggestion_still_counts_as_a_miss(stocked):
    novels = stocked.novels.all()[:5]
    for novel in novels:
        stocked.labels.set(novel.id, pick(NOT_HAPPY))
    stocked.labels.set(novels[0].id, HAPPY)
    assert stocked.insights.outlook("en").accuracy.value == 0
    stocked.labels.withdraw(novels[0].id)
    assert stocked.insights.outlook("en").accuracy is None


def test_the_desk_supplies_the_picks(stocked):
    stocked.endings.train()
    for _ in range(17):
        stocked.review.label(truth(stocked.novels.get(stocked.review.desk().novel)))
    accuracy = stocked.insights.outlook("en").accuracy
    assert (accuracy.hits, accuracy.total) == (5, 5)


@pytest.fixture
def few_are_enough(monkeypatch):
    for name in ("FEWEST_LABELS", "_FEWEST_RECENT", "_FEWEST_COMPARED"):
        monkeypatch.setattr(outlook, name, 6)


def teach(project, novels, answer=truth):
    for novel in novels:
        project.labels.set(novel.id, answer(novel))
    project.endings.train()


def test_labels_that_change_no_suggestion_have_stopped_helping(stocked, few_are_enough):
    novels = stocked.novels.all()
    teach(stocked, novels[:6])
    assert stocked.insights.stopped_helping("en") is None
    teach(stocked, novels[6:12])
    assert "last 6 labels changed none of the 12" in stocked.insights.stopped_helping("en")


def test_labels_that_turn_the_model_are_still_helping(stocked, few_are_enough):
    novels = stocked.novels.all()
    teach(stocked, novels[:1])
    teach(stocked, novels[1:18], lambda novel: HAPPY if truth(novel) == NOT_HAPPY else NOT_HAPPY)
    assert stocked.insights.drift("en").changed > 0
    assert stocked.insights.stopped_helping("en") is None


def test_earlier_models_keep_their_labels_and_settings(stocked):
    novels = stocked.novels.all()
    teach(stocked, novels[:4])
    teach(stocked, novels[4:12])
    stocked.history.undo()
    teach(stocked, novels[:1], lambda _: NOT_HAPPY)
    assert [model.labels for model in curve(stocked.insights.history("en"))] == [4, 11]
    stocked.endings.configure(Settings("published", c=3))
    stocked.endings.train()
    models = stocked.insights.history("en")
    assert [(model.labels, model.settings.c) for model in models] == [(4, 1), (12, 1), (11, 1), (11, 3)]
    assert curve(models) == models[-1:]
    changed = [row for row in stocked.insights.labels_of(models[0]) if row.then != row.now]
    assert [(row.novel, row.then, row.now) for row in changed] == [(novels[0], HAPPY, NOT_HAPPY)]


def test_an_earlier_model_lists_no_colleagues_label(labelled):
    labelled.endings.train()
    labelled.people.introduce("Bo")
    assert labelled.insights.labels_of(labelled.insights.history("en")[0]) == []
