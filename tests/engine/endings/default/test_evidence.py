import tomllib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.endings.default.features import FEATURES, Recipe, read_ending
from engine.endings.default.names import find_people
from engine.endings.default.themes import THEMES, ending_lexicon, lexicon_file
from engine.errors import Problem
from engine.text.tokens import tokenise
from tools.train_endings import languages


def totals(story, **recipe):
    return dict(zip(FEATURES, read_ending(story, Recipe(**recipe)).totals(), strict=True))


def themes(story):
    return {name: np.sign(total) for name, total in totals(story).items() if total and name in THEMES}


@pytest.mark.parametrize(
    ("code", "last_words", "expected"),
    [
        ("en", "The bridegrooms stood.", {"marriage": 1}),
        ("en", "He breathed his last.", {"death": -1}),
        ("en", "At last it was so.", {}),
        ("en", "Give it up, he said; dead, silence.", {"death": -1, "solitude": -1}),
        ("en", "There was a dead silence.", {}),
        ("en", "It is she who was not happy.", {"joy": -1}),
        ("en", "No, it is she who was happy.", {"joy": 1}),
        ("en", "If she were happy.", {}),
        ("en", "She didn’t rejoice.", {"joy": -1}),
        ("de", "Er war todt.", {"death": -1}),
        ("de", "Das Hochzeitskleid.", {"marriage": 1}),
        ("de", "Es war ein Fest.", {"cheer": 1}),
        ("de", "Er hielt es fest.", {}),
    ],
)
def test_themes_are_read_in_context(story_ending, code, last_words, expected):
    assert themes(story_ending(last_words, code)) == expected


def test_later_words_weigh_more(story_ending):
    late, early = story_ending("A funeral."), story_ending("A table.", before="A funeral. ")
    assert totals(late)["burial"] < totals(early)["burial"] < 0


def test_a_name_is_no_emotion(story_ending):
    story = story_ending("And so Hope went with Hope, as Hope did. " * 3)
    assert totals(story)["future"] == 0 < totals(story, names=False)["future"]


def test_the_fate_of_protagonists_counts_more(story_ending):
    aside = "A cart went up the lane and down the lane and up it. " * 2
    theirs, other = (totals(story_ending(f"{aside}There {name} died.")) for name in ("Orla", "Brin"))
    assert theirs["death"] == pytest.approx(2.5 * other["death"])

    chosen = story_ending(f"{aside}There Brin died.", protagonists=("Mr. Brin", "the miller"))
    assert read_ending(chosen).protagonists == ["Brin"]
    assert totals(chosen)["death"] == pytest.approx(theirs["death"])


def test_german_nouns_are_no_names():
    tokens = tokenise("Da gab die Mutter dem Hund das alte Brot, und Orla sah Tam und Orla an. " * 6)
    assert find_people(tokens, ending_lexicon("de")).names == ["Orla", "Tam"]


def test_a_marked_ending_replaces_the_last_pages(story_ending):
    opening = "Their wedding was in May. "
    assert themes(story_ending("A funeral.", before=opening, ending=(0, len(opening)))) == {"marriage": 1}


def test_a_marked_ending_without_words_is_refused(story_ending):
    with pytest.raises(Problem, match="holds no words"):
        read_ending(story_ending("A funeral.", before="* * * ", ending=(0, 5)))


def test_a_longer_novel_has_a_longer_ending(story_ending):
    assert read_ending(story_ending("word " * 20_000)).length > read_ending(story_ending("")).length


@given(st.lists(st.sampled_from(["not", "so", "happy", "he", "died", "if", "Orla", ",", ".", "\n\n", "𝔄"])))
def test_any_words_give_finite_features(story_ending, words):
    found = read_ending(story_ending(" ".join(words))).totals()
    assert found.shape == (len(FEATURES),) and np.isfinite(found).all()


@pytest.mark.parametrize("code", languages())
def test_every_theme_of_a_lexicon_is_read(code):
    written = tomllib.loads(lexicon_file(code).read_text("utf-8"))
    assert (*written["unhappy"], *written["happy"]) == THEMES
