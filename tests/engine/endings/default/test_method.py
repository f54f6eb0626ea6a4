import numpy as np
import pytest

from engine.endings.default.features import FEATURES
from engine.endings.default.method import DefaultMethod
from engine.endings.default.start import COMPLETE, starting_model
from engine.endings.method import method_for
from engine.endings.published import PublishedMethod
from engine.endings.settings import DEFAULT, Settings

METHOD = DefaultMethod("en")


@pytest.fixture(scope="module")
def novels():
    """Features that vary as real novels' do, with moods from sad to glad."""
    chance, scale = np.random.default_rng(0), starting_model("en").scale
    spreads = 0.5 * chance.normal(size=(600, 1)) + 0.7 * chance.normal(size=(600, len(FEATURES)))
    return np.column_stack([scale.mean[1:] + scale.spread[1:] * spreads, np.full(600, COMPLETE)])


def predicted(novels, happy=()):
    return METHOD.fit(novels[: len(happy)], np.array(happy, bool)).probabilities(novels)


@pytest.mark.parametrize(
    ("code", "glad", "sad"),
    [
        (
            "en",
            "They were married, and their children filled the home with joy.",
            "She died alone in despair.",
        ),
        (
            "de",
            "Sie feierten Hochzeit und lebten glücklich mit den Kindern.",
            "Sie starb einsam in Verzweiflung.",
        ),
    ],
)
def test_suggestions_need_no_labels(story_ending, code, glad, sad):
    method = method_for(DEFAULT, Settings(), code)
    features = np.array([method.features(story_ending(f"{last} " * 3, code)) for last in (glad, sad)])
    high, low = method.fit(features[:0], np.zeros(0, bool)).probabilities(features)
    assert high > 0.9 and low < 0.1
    assert len(method.feature_names([])) == features.shape[1]


def test_a_language_without_a_starting_model_uses_the_published_method():
    assert isinstance(method_for(DEFAULT, Settings(), "fr"), PublishedMethod)


def test_one_label_moves_the_model_a_little_its_way(novels):
    before, up, down = predicted(novels), predicted(novels, [True]), predicted(novels, [False])
    assert up[0] > down[0]
    assert np.abs([up - before, down - before]).max() < 0.03


def test_enough_labels_overrule_the_start(novels):
    contrary = predicted(novels) < 0.5
    agreement = [((predicted(novels, contrary[:count]) >= 0.5) == contrary).mean() for count in (3, 60)]
    assert agreement[0] < 0.05 and agreement[1] > 0.8


@pytest.mark.parametrize("happy", [True, False])
def test_labels_of_one_class_pull_ever_further(novels, happy):
    shares = [((predicted(novels, [happy] * count) >= 0.5) == happy).mean() for count in (0, 30, 150)]
    assert shares[0] < shares[1] <= shares[2] and shares[2] > 0.95


def test_labels_can_teach_another_idea_of_happy(novels):
    marriage = novels[:, FEATURES.index("marriage")]
    happy = marriage > np.median(marriage)
    before, after = (((predicted(novels, given) >= 0.5) == happy)[400:].mean() for given in ((), happy[:400]))
    assert after > before + 0.1


def test_labels_that_the_text_cannot_tell_make_it_unsure(novels):
    tossed = np.random.default_rng(1).random(400) < 0.5
    assert np.abs(predicted(novels, tossed) - 0.5).mean() < np.abs(predicted(novels) - 0.5).mean() / 2
