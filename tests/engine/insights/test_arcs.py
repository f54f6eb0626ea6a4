import numpy as np
import pytest
from scipy import stats

from engine.codebook.labels import HAPPY
from engine.insights.arcs import mean_arc


def test_happy_novels_end_brighter(labelled):
    happy, other = labelled.insights.arcs("en")
    assert (happy.label, happy.novels, other.novels) == (HAPPY, 12, 12)
    assert happy.mean[-1] - happy.reach[-1] > other.mean[-1] + other.reach[-1]


def test_a_few_of_a_colleagues_novels_make_no_arc(stocked):
    for novel in stocked.novels.all()[:4]:
        stocked.labels.set(novel.id, HAPPY)
    assert len(stocked.insights.arcs("en")) == 1
    stocked.people.introduce("Bo")
    assert stocked.insights.arcs("en") == []


@pytest.mark.parametrize("count", [2, 3, 4, 6, 12, 200])
def test_an_arcs_band_is_students_interval(count):
    arcs = np.random.default_rng(0).normal(size=(count, 3))
    expected = stats.sem(arcs) * stats.t.ppf(0.975, count - 1)
    assert mean_arc(HAPPY, list(arcs), []).reach == pytest.approx(expected, rel=0.02)
