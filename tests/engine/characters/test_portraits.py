import random
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from engine.characters.keyness import Spread, keyness, q_values
from engine.characters.portraits import Who
from engine.errors import Problem
from tests.casts import add_cast_novel

NAMES = {"Orla Quill": ["Orla"], "Tam": ["Tam"], "Lolly": ["Lolly"]}
ORLA, TAM = "Orla was proud and walked home. ", "Tam was humble and walked to the ship. "


def counts(portrait):
    return {word.word: word.counts for word in portrait.all}


@pytest.fixture
def novel(project):
    return add_cast_novel(project, (ORLA + TAM + "Lolly was there. ") * 30, aliases=NAMES)


def test_one_character_against_another_or_the_rest(project, novel):
    portrait = project.portraits.of(Who("Orla"), Who("Tam"))
    assert {word.word for word in portrait.words(0) if word.stands_out} == {"proud", "home"}
    assert counts(portrait)["was"] == (30, 30) and "ship" not in counts(portrait)
    assert counts(project.portraits.of(Who("Orla"), window=9))["was"] == (30, 60)
    assert [word.word for word in portrait.words(1, "adjective")] == ["humble"]
    [proud] = portrait.words(0, "adjective")
    hits = project.portraits.passages(portrait, proud)
    assert len(hits) == 30 and all(hit.before.endswith("Orla was ") and hit.match == "proud" for hit in hits)
    assert ["proud", "adjective", 30, 0] in [row[:4] for row in portrait.table()]


def test_dictionary_forms_and_headings(project):
    add_cast_novel(project, "CHAPTER of Orla\n\nOrla walks. Tam walked. Orla walk.\n\n" * 6, aliases=NAMES)
    assert counts(project.portraits.of(Who("Orla"), lemmas=True)) == {"walk": (12, 6)}


def test_groups_across_novels_and_by_own_fields(project, novel):
    other = add_cast_novel(project, ("Orla sang. " + TAM) * 10, "Other", NAMES)
    project.novels.describe({other: {"genre": "sea"}})
    for each in (novel, other):
        project.cast.characters.describe(each, "Tam", gender="male", fields={"fate": "drowns"})
    of, women = project.portraits.of, Who(having={"gender": "female"})
    portrait = of(women, Who(having={"gender": "male"}))
    assert [(side.name, side.characters, side.mentions) for side in portrait.sides] == [
        ("women", 2, 40),
        ("men", 2, 40),
    ]
    assert counts(of(Who(having={"character:fate": "Drowns", "novel:genre": "sea"})))["humble"] == (10, 30)
    across = counts(of(Who("Orla", [other]), Who("Orla", [novel])))
    assert (across["sang"], across["proud"]) == ((10, 0), (0, 30))


def test_what_cannot_be_compared_is_said(project, novel):
    with pytest.raises(Problem, match="no words for “Nobody”"):
        project.portraits.of(Who("Nobody"))
    with pytest.raises(Problem, match="no words for “Orla”"):
        project.portraits.of(Who("Orla Quill"), Who("Orla"))
    with pytest.raises(Problem, match="window"):
        project.portraits.of(Who("Orla"), window=0)
    french = add_cast_novel(project, "Orla dort. Tam part. " * 9, "Là", NAMES, language="fr")
    with pytest.raises(Problem, match="English and French"):
        project.portraits.of(Who("Orla"))
    with pytest.raises(Problem, match="not known for French"):
        project.portraits.of(Who("Orla", [french])).words(0, "noun")


@pytest.mark.parametrize("window", [1, 3, 8])
def test_the_counts_equal_a_plain_count(project, window):
    chance, expected = random.Random(window), [Counter(), Counter()]
    sentences = [
        chance.choices(["Orla", "Tam", "Lolly", *"abcdefg"], k=chance.randint(1, 14)) for _ in range(150)
    ]
    for words in sentences:
        names = [at for at, word in enumerate(words) if len(word) > 1]
        for at, word in enumerate(words):
            nearest = min(names, key=lambda name: abs(name - at), default=at)
            if 0 < abs(nearest - at) <= window and words[nearest] != "Lolly":
                expected[words[nearest] == "Tam"][word] += 1
    add_cast_novel(project, "\n\n".join(map(" ".join, sentences)), aliases=NAMES)
    found = counts(project.portraits.of(Who("Orla"), Who("Tam"), window))
    assert found == {word: (expected[0][word], expected[1][word]) for word in "abcdefg"}


def scored(words, samples, parts):
    spread = Spread()
    spread.add(words, samples, parts, words.max() + 1)
    return keyness([spread])


def test_log_likelihood_and_q_are_scipys():
    words, samples = np.repeat([0, 1, 0, 1], [30, 170, 20, 480]), np.repeat([0, 1], [200, 500])
    expected = stats.chi2_contingency([[30, 170], [20, 480]], False, "log-likelihood").statistic
    assert scored(words, samples, 0 * words).corrected == pytest.approx([expected] * 2)
    scores = np.random.default_rng(0).chisquare(2, 50)
    assert q_values(scores) == pytest.approx(stats.false_discovery_control(stats.chi2.sf(scores, 1)))


def test_a_word_of_one_scene_does_not_stand_out_but_a_habit_does():
    chance = np.random.default_rng(0)
    words, samples, parts = chance.integers(2, 50, 8000), np.arange(8000) % 2, np.arange(8000) // 200
    words[0:60:2], words[100::266] = 0, 1
    found = scored(words, samples, parts)
    assert found.uses[:, :2].tolist() == [[30, 30], [0, 0]]
    assert np.flatnonzero(found.q < 0.05).tolist() == [1]
