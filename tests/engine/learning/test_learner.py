import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from engine.codebook.questions import Answer, Question
from engine.learning.learner import Learner
from engine.learning.lens import Lens
from engine.learning.profiles import Bag
from engine.learning.scores import auc
from engine.learning.vectors import shipped


@given(st.integers(2, 5), st.integers(1, 12), st.booleans(), st.integers(0, 99))
def test_any_few_novels_and_answers_give_probabilities(count, novels, is_scale, seed):
    chance = np.random.default_rng(seed)
    answers = (Answer.named("a", ["she"]), *(Answer.named(str(place)) for place in range(count - 1)))
    # A novel may have no known word, and two may be alike.
    bags = [Bag.of(chance.integers(-1, 40, chance.choice([0, 1, 200]))) for _ in range(novels)]
    lens, features = Lens.focus(Question("q", "q", "", "novel", answers), shipped("en"), bags)
    if not lens.has_words:
        return
    evidence = [lens.topics_of(bag) for bag in bags]
    features, taught = (
        np.hstack([features, evidence]),
        chance.integers(count, size=chance.integers(novels + 1)),
    )
    model = Learner(count, is_scale, lens=lens).fit(features[: len(taught)], taught)
    found = model.probabilities(features)
    assert (found > 0).all() and found.sum(axis=1) == pytest.approx(1)
    assert sum(model.sources(features).values()) == pytest.approx(1)


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(1, 4), st.integers(1, 4)), max_size=30))
def test_auc_agrees_with_scikit_learn_also_with_ties(rows):
    answers, *scores = np.array([(0, 1, 1), (1, 2, 1), (2, 1, 1), *rows]).T
    chances = np.column_stack([*scores, np.ones(len(answers))])
    chances /= chances.sum(axis=1, keepdims=True)
    assert auc(answers, chances) == pytest.approx(roc_auc_score(answers, chances, multi_class="ovr"))


def test_the_shipped_vectors_know_inflections_old_spellings_and_compounds():
    english, german = shipped("en"), shipped("de")
    assert english.row("Married") == english.row("marries") >= 0 > english.row("xqzt")
    assert german.row("Thränen") == german.row("Träne") >= 0
    assert german.row("Hochzeitsglockengeläut") >= 0
    assert german.known(["braut"]).tolist() == [german.row("Braut")]
    assert "coffin" in english.related(["funeral", "grave"]) and "Sarg" in german.related(["Leiche"])


def test_a_list_for_two_languages_is_parted():
    words = ["she", "her", "grave", "Grab", "Leiche", "glücklich"]
    assert (shipped("en").native(words), shipped("de").native(words)) == (words[:3], words[3:])
    assert shipped("en").native(["die", "war", "xqzt"]) == ["die", "war"]
