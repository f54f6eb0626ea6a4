import numpy as np
import pytest

from engine.endings.default.explanation import explain
from engine.endings.default.method import DefaultMethod
from tests.stories import add_text


def explained(story):
    method = DefaultMethod("en")
    features = method.features(story)
    return explain(method.fit(features[None][:0], np.zeros(0, bool)), story, features)


@pytest.fixture
def mixed(story_ending):
    return story_ending(
        "In the month of May the miller breathed his last in the mill. "
        "In the month of June there was a wedding in the town."
    )


def test_the_parts_add_up_to_the_prediction(mixed):
    found = explained(mixed)
    log_odds = np.log(found.probability / (1 - found.probability))
    assert found.base + sum(found.themes.values()) == pytest.approx(log_odds)
    # No other sentence holds a telling word, apart from faint ones in the emotion lexicon.
    assert sum(push.log_odds for push in found.passages) == pytest.approx(log_odds - found.base, abs=0.2)


def test_passages_and_words_point_into_the_text(mixed):
    found = explained(mixed)
    assert all(mixed.text[push.start : push.end] == push.text for push in found.passages + found.words)
    assert {(push.text, push.log_odds > 0) for push in found.words[:2]} == {
        ("breathed his last", False),
        ("wedding", True),
    }
    assert {(push.text.split()[4], push.log_odds > 0) for push in found.passages[:2]} == {
        ("May", False),
        ("June", True),
    }


def test_each_word_says_what_it_counts_as(story_ending):
    words = explained(story_ending("The miller has a mill, and their cart stood by the coffin.")).words
    assert {"has": "the voice of an epilogue", "their": "being together", "coffin": "burial"}.items() <= {
        push.text: push.meaning for push in words
    }.items()


def test_a_text_without_stops_still_gives_short_passages(story_ending):
    passages = explained(story_ending("grief and more grief " * 200)).passages
    assert passages and all(len(push.text.split()) <= 80 for push in passages)


def test_it_explains_the_prediction_that_is_shown(project):
    novels = []
    for number in range(12):
        filler = " ".join(f"item{number}x{place}" for place in range(3000))
        text = f"{filler} {['joy', 'grief', 'hope'][number % 3]}"
        novels.append(add_text(project, text, f"{number}.txt", author=f"Writer{chr(97 + number // 2)}"))
    for place, novel in enumerate(novels[2:]):
        project.labels.set(novel, "happy" if place % 2 else "not happy")
    project.endings.train()
    project.review.set_mode("assisted")
    shown = project.endings.predictions()
    found = {novel: project.insights.explain(novel) for novel in novels}
    assert {novel: each.probability for novel, each in found.items()} == pytest.approx(shown)
    # At their limits, the probabilities of any two models would agree.
    assert 0.02 < min(shown.values()) < max(shown.values()) < 0.98
