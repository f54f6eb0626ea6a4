import pytest

from engine.endings.settings import PUBLISHED, Settings
from engine.errors import Problem
from engine.project import Project


@pytest.fixture
def half_labelled(labelled):
    labelled.endings.configure(Settings(PUBLISHED))
    for novel in labelled.novels.all()[13:]:
        labelled.labels.withdraw(novel.id)
    labelled.endings.train()
    return labelled


def test_every_novel_comes_up_once_and_skipped_ones_last(stocked):
    review, seen = stocked.review, []
    skipped = review.desk().novel
    review.skip()
    while (novel := review.desk().novel) is not None:
        seen.append(novel)
        review.label("happy")
    assert sorted(seen) == sorted(stocked.novels.by_id()) and seen[-1] == skipped


def test_back_and_undo_return_to_the_novel_and_the_review_resumes(stocked):
    review, first = stocked.review, stocked.review.desk().novel
    review.label("happy")
    second = review.desk().novel
    review.back()
    assert review.desk().novel == first
    review.label("not happy")
    assert review.desk().novel == second
    stocked.history.undo()
    with Project(stocked.path) as reopened:
        assert reopened.review.desk().novel == first and reopened.labels.gold() == {first: "happy"}


def test_an_undone_random_pick_is_still_a_random_pick(stocked):
    stocked.review.start("random")
    stocked.review.label("happy")
    stocked.history.undo()
    stocked.review.label("not happy")
    assert [label.random_pick for label in stocked.labels.mine().values()] == [True]


def test_blind_mode_reveals_labelled_novels_only(half_labelled):
    review = half_labelled.review
    assert review.suggestions().keys() == review.arcs().keys() == half_labelled.labels.mine().keys()
    with pytest.raises(Problem, match="assisted"):
        review.start("likely happy")
    review.set_mode("assisted")
    assert len(review.suggestions()) == len(review.arcs()) == 24
    review.start("likely happy")
    review.set_mode("blind")
    assert review.desk().order == "uncertain"


@pytest.mark.parametrize(("order", "target"), [("uncertain", 0.5), ("likely happy", 1), ("likely not", 0)])
def test_orders_follow_the_predictions_and_labels_record_them(half_labelled, order, target):
    review, predictions = half_labelled.review, half_labelled.endings.predictions()
    review.set_mode("assisted")
    review.start(order)
    novel = review.desk().novel
    assert novel == min(
        predictions.keys() - half_labelled.labels.mine().keys(),
        key=lambda each: abs(predictions[each] - target),
    )
    review.label("happy")
    given = half_labelled.labels.mine()[novel]
    assert (given.mode, given.order, given.prediction) == ("assisted", order, predictions[novel])


def test_every_fourth_uncertain_pick_is_random(stocked):
    stocked.review.start("uncertain")
    for _ in range(12):
        stocked.review.label("happy")
    assert sum(label.random_pick for label in stocked.labels.mine().values()) == 3


def test_orders_that_revisit_labels_end(labelled):
    review, (unsure, wrong, *_) = labelled.review, list(labelled.novels.by_id())
    labelled.endings.configure(Settings(PUBLISHED))
    labelled.guideline.revise("Only weddings count.")
    labelled.labels.set(unsure, "unsure")
    labelled.labels.set(wrong, "happy")
    labelled.endings.train()
    review.set_mode("assisted")
    review.start("outdated")
    assert len(review.queue()) == 22
    review.set_mode("blind")
    assert review.revealed() == labelled.novels.by_id().keys() - {review.desk().novel}
    review.set_mode("assisted")
    for order, selection, novel, label in [
        ("unsure", [], unsure, "unsure"),
        ("doubted", [], wrong, "happy"),
        ("selection", [wrong], wrong, "happy"),
    ]:
        review.start(order, selection)
        assert review.queue() == [novel]
        review.label(label)
        assert review.desk().novel is None


def test_a_label_for_a_novel_that_is_gone_never_lands_on_another(stocked):
    shown = stocked.review.desk().novel
    stocked.novels.remove([shown])
    with pytest.raises(Problem, match="no longer"):
        stocked.review.label("happy", shown)
    assert stocked.labels.all() == {}


def test_a_label_given_anew_after_seeing_the_suggestion_is_no_blind_one(stocked):
    review, labels = stocked.review, stocked.labels
    novel = review.desk().novel
    review.label("happy")
    stocked.history.undo()  # a slip, mended before anything was shown
    review.label("unsure")
    assert labels.mine()[novel].mode == "blind" and novel in labels.first_blind()
    review.open(novel)
    stocked.history.undo()
    review.label("not happy")
    assert labels.mine()[novel].mode == "assisted" and novel not in labels.first_blind()
