import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.results.estimation import Sample, bases, difference, kinship
from engine.statistics import Estimate, share
from tools.check_shares import Design, simulate


def sample_of(answers, chances=np.nan, is_random=True, authors=None):
    answers = np.array(answers, float)
    chances = np.broadcast_to(chances, answers.shape)
    authors = np.arange(len(answers)) if authors is None else np.array(authors)
    picks = ~np.isnan(answers) & is_random
    return Sample(np.c_[answers, 1 - answers], np.c_[chances, 1 - chances], picks, authors)


def estimate(sample):
    return bases([sample], kinship(sample))[0][0].estimate()


def width(found):
    return found.high - found.low


def made_up(chance, count=200):
    """Four novels an author, and a model that ranks them well but says yes too often."""
    authors = np.arange(count) // 4
    leaning = chance.normal(size=count // 4)[authors] + chance.normal(size=count)
    return (leaning > 0) * 1.0, 1 / (1 + np.exp(-1 - 2 * leaning - chance.normal(size=count))), authors


def test_unrelated_novels_have_wilsons_interval():
    found, expected = estimate(sample_of([1] * 30 + [0] * 10)), share(30, 40)
    assert (found.low, found.high) == pytest.approx((expected.low, expected.high))


def test_novels_that_follow_their_author_count_nearly_as_one():
    found = estimate(sample_of([1] * 50 + [0] * 50, authors=np.arange(100) // 10))
    assert width(found) == pytest.approx(width(share(5, 10)), rel=0.03)


def test_newcombes_example_of_a_difference():
    both = share(56, 70), share(48, 80)
    found = difference(both, [Estimate(each.value, each.value, each.value) for each in both])
    assert (found.value, found.low, found.high) == pytest.approx((0.2, 0.0524, 0.3339), abs=1e-4)


def test_random_labels_correct_a_biased_model_and_it_narrows_their_interval():
    answers, chances, authors = made_up(np.random.default_rng(0), 2000)
    seen = np.where(np.arange(2000) % 10 == 0, answers, np.nan)
    aided, alone = (estimate(sample_of(seen, each, authors=authors)) for each in (chances, np.nan))
    assert aided.low < answers.mean() < aided.high < chances.mean()
    assert width(aided) < 0.85 * width(alone)
    assert estimate(sample_of(seen, 1 - chances, authors=authors)) == alone


def test_labels_that_chance_did_not_pick_speak_for_no_other_novel():
    found = bases([sample_of([1] * 30 + [np.nan] * 70, is_random=False)], None)[0][0]
    assert found.is_guessed and (found.estimate().low, found.estimate().high) == (0.3, 1)


@pytest.mark.parametrize("beyond", [False, True])
def test_the_intervals_hold_the_true_share_95_times_in_100(beyond):
    chance = np.random.default_rng(1)
    answers, chances, authors = made_up(chance)
    found = simulate(sample_of(answers, chances, authors=authors), authors < 25, Design(40, beyond), chance)
    assert 0.92 <= found["share"] <= 0.98 and 0.92 <= found["difference"] <= 0.98


@given(st.integers(0, 10**6), st.integers(1, 60), st.floats(0, 1), st.floats(0, 1), st.booleans())
def test_shares_add_up_and_lie_in_their_intervals(seed, count, labelled, picked, beyond):
    chance = np.random.default_rng(seed)
    answers = np.eye(3)[chance.choice(3, count, p=chance.dirichlet([0.3] * 3))]
    chances = (answers + chance.dirichlet([1] * 3, count)) / 2
    answers[chance.random(count) > labelled] = chances[chance.random(count) < 0.1] = np.nan
    is_random = ~np.isnan(answers[:, 0]) & (chance.random(count) < picked)
    sample = Sample(answers, chances, is_random, chance.integers(10, size=count))
    [found] = bases([sample], kinship(sample) if beyond else None)
    assert sum(each.value for each in found) == pytest.approx(1)
    for basis in found:
        assert 0 <= basis.estimate().low <= basis.value <= basis.estimate().high <= 1
        more = basis.labels_for(0.2)
        assert basis.reach_with(more) <= 0.2 or more == basis.novels - basis.labelled
