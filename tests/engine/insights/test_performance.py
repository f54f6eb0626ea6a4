import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

from engine.errors import Problem
from engine.insights.performance import Judged, assess
from engine.project import Project
from tests.stories import add_text

IDS = ["happy", "not happy"]
cases = st.lists(st.tuples(st.booleans(), st.floats(0, 1), st.integers(0, 6)), min_size=1, max_size=60)


def judged(happy, probabilities, groups, familiar=()):
    novels = np.arange(len(happy))
    hidden = np.zeros(len(happy), bool)
    chances = np.c_[probabilities, 1 - np.array(probabilities)]
    return Judged(novels, np.where(happy, 0, 1), chances, np.array(groups), hidden, np.isin(novels, familiar))


@given(cases)
def test_figures_are_those_of_scikit_learn_and_lie_in_their_intervals(rows):
    novels = judged(*zip(*rows, strict=True))
    result, sides = assess(novels, IDS, 0, None), [0, 1]
    expected = precision_recall_fscore_support(
        novels.answers, novels.suggested, labels=sides, average=None, zero_division=0
    )
    for place, scored in enumerate(result.classes):
        for figure, wanted in zip((scored.precision, scored.recall, scored.f1), expected, strict=False):
            assert (figure.value if figure else 0) == pytest.approx(wanted[place])
            assert figure is None or (
                0 <= figure.low <= figure.value <= figure.high <= 1 and figure.low < figure.high
            )
    counts = confusion_matrix(novels.answers, novels.suggested, labels=sides).ravel().tolist()
    assert [cell.count for cell in result.confusion] == counts
    assert sorted(novel for cell in result.confusion for novel in cell.novels) == novels.novels.tolist()
    assert sum(each.right.total for each in result.calibration) == len(rows)


def test_intervals_widen_when_the_mistakes_are_one_authors():
    happy, probabilities = [True] * 40, [0.1] * 10 + [0.9] * 30
    apart = assess(judged(happy, probabilities, range(40)), IDS, 0, None).classes[0].recall
    together = assess(judged(happy, probabilities, np.arange(40) // 10), IDS, 0, None).classes[0].recall
    assert together.value == apart.value == 0.75
    assert together.low < apart.low - 0.2


def test_calibration_shows_an_overconfident_model():
    result = assess(judged([True, False] * 15, [0.05] * 14 + [0.95] * 16, range(30)), IDS, 0, None)
    assert result.calibration[-1].claimed == pytest.approx(0.95)
    assert result.calibration[-1].right.high < 0.8


def test_the_score_is_also_given_without_the_starting_models_novels():
    happy = [True, False] * 15
    probabilities = [float(each) for each in happy[:20]] + [0.9] * 10
    result = assess(judged(happy, probabilities, range(30), familiar=range(20)), IDS, 0, None)
    assert (result.familiar, result.unfamiliar_score.novels) == (20, 10)
    assert result.unfamiliar_score.accuracy == 0.5 < result.score.accuracy


def test_the_score_is_the_one_that_evaluate_reports(labelled):
    labelled.labels.set(labelled.novels.all()[0].id, "not happy")
    reported = labelled.endings.evaluate()
    performance = labelled.insights.performance("en")
    assert np.mean([scored.f1.value for scored in performance.classes]) == pytest.approx(reported["f1"])
    wrong = [cell.novels for cell in performance.confusion if cell.label != cell.suggestion]
    assert wrong == [[], [labelled.novels.all()[0].id]]


@pytest.mark.parametrize(("labelled_by_bo", "counted", "withheld"), [(0, 24, 0), (21, 21, 3)])
def test_a_colleagues_labels_are_counted_only_in_a_crowd_and_never_listed(
    labelled, labelled_by_bo, counted, withheld
):
    gold = labelled.labels.gold()
    with Project(labelled.path, annotator="Bo") as project:
        own = list(gold)[:labelled_by_bo]
        for novel in own:
            project.labels.set(novel, gold[novel])
        project.endings.train()
        performance = project.insights.performance("en")
    assert (performance.novels, performance.withheld) == (counted, withheld)
    assert sorted(novel for cell in performance.confusion for novel in cell.novels) == sorted(own)


def test_a_language_without_a_model_says_why(project):
    add_text(project, "Elle était une fois. " * 100, language="fr")
    with pytest.raises(Problem, match="too little text"):
        project.insights.performance("fr")
    with pytest.raises(Problem, match="no novel in the language"):
        project.insights.performance("de")
