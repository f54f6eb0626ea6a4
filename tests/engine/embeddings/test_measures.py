from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import silhouette_score

from engine.embeddings.axis import axis
from engine.embeddings.comparison import compare, shared_neighbours
from engine.embeddings.grouping import grouping_test, similarities
from engine.embeddings.projection import layouts
from engine.embeddings.silhouette import GridRow, Study, cosine_silhouette
from engine.embeddings.sources import MapCharacter, MapNovel
from engine.embeddings.vectors import nearest, unit_length
from engine.errors import Problem
from tests.word_maps import FARM, SEA


def noise(seed, rows, columns=12):
    return np.random.default_rng(seed).normal(size=(rows, columns)).astype(np.float32)


@given(st.integers(0, 999), st.lists(st.integers(-1, 4), min_size=2, max_size=40))
def test_the_silhouette_is_scikit_learns(seed, labels):
    vectors, groups = noise(seed, len(labels)), np.array(labels)
    counted = groups >= 0
    if 2 <= len(set(groups[counted])) < counted.sum():
        expected = silhouette_score(vectors[counted], groups[counted], metric="cosine")
        assert cosine_silhouette(vectors, groups) == pytest.approx(expected, abs=1e-5)
    else:
        assert cosine_silhouette(vectors, groups) is None


def test_nearest_is_exact_across_blocks():
    units = unit_length(noise(0, 2500))
    among = np.arange(0, 2500, 3)
    cosines = units @ units.T - 9 * np.eye(2500)
    _, found = nearest(units, 5, threads=2, among=among)
    assert np.allclose(found, -np.sort(-cosines[:, among])[:, :5], atol=1e-5)


def test_tsne_keeps_clusters_together_and_is_not_random():
    groups = np.arange(200) % 4
    vectors = noise(0, 200) + 4 * noise(1, 4)[groups]
    layout = layouts(vectors, 30)[1]
    distances = np.linalg.norm(layout[:, None] - layout, axis=2)
    assert (groups[np.argsort(distances)[:, 1]] == groups).all()
    assert np.array_equal(layout, layouts(vectors, 30)[1])


def test_window_sensitivity_takes_the_minimum_counts_that_both_windows_have():
    scores = [(2, 1, 0.1), (5, 1, 0.2), (2, 3, 0.4), (5, 3, 0.1), (2, 5, 0.9), (5, 5, None)]
    study = Study([GridRow("sg", window, count, 9, score, None) for window, count, score in scores])
    assert study.sensitivity() == {"SG": pytest.approx(0.2)}
    assert study.sensitivity("euclidean") == {}


def cast_map(word_map, seed, by_novel=0.0, by_author=0.0, by_role=0.0):
    """Four authors with three novels each, and five characters in each novel."""
    novels = np.arange(60) // 5
    leads = np.arange(60) % 5 == 0
    shifts = by_novel * noise(seed + 1, 12)[novels] + by_author * noise(seed + 2, 4)[novels // 3]
    return replace(
        word_map,
        keys=list(map(str, range(60))),
        counts=np.full(60, 100),
        vectors=noise(seed, 60) + shifts + by_role * leads[:, None],
        novels=[MapNovel(novel, str(novel), f"Author {novel // 3}") for novel in range(12)],
        characters={at: MapCharacter(str(at), str(at), (at // 5,), "", bool(leads[at])) for at in range(60)},
    )


@pytest.mark.parametrize("planted", ["novel", "author", "role"])
def test_the_permutation_test_finds_the_grouping_that_is_there_and_no_other(word_map, planted):
    planted_map = cast_map(word_map, 0, **{f"by_{planted}": 2})
    found = {by for by in ("novel", "author", "role") if grouping_test(planted_map, by).p < 0.01}
    assert found == {planted}
    assert grouping_test(planted_map, "gender") is None


def test_casts_that_are_alike_within_novels_do_not_pass_for_authors(word_map):
    chances = [grouping_test(cast_map(word_map, 3 * seed, by_novel=2), "author").p for seed in range(12)]
    assert 0.25 < np.mean(chances) < 0.75


def test_an_author_with_a_large_unlike_cast_does_not_turn_the_means_round(word_map):
    novels = np.r_[np.zeros(28, int), [1, 1], 2 + np.arange(30) // 3]
    vectors = noise(0, 60) + 0.5 * noise(1, 12)[novels] + 4 * (novels > 1)[:, None]
    uneven = replace(
        cast_map(word_map, 0),
        vectors=vectors,
        novels=[MapNovel(novel, str(novel), f"Author {novel > 1}") for novel in range(12)],
        characters={at: MapCharacter(str(at), str(at), (int(novels[at]),)) for at in range(60)},
    )
    test = grouping_test(uneven, "novel")
    assert test.within > test.between
    assert test.gap_by_chance == pytest.approx(0, abs=0.002)


def test_similarities_spread_over_the_seeds(mapped, word_map):
    orla, brannoch, jory = terms = [word_map.term(name) for name in ("Orla", "Brannoch", "Jory")]
    table = similarities(word_map, terms, mapped.maps.stability(1))
    assert table.seeds == 3
    assert table.cosines[0, 1] == pytest.approx(word_map.units[orla] @ word_map.units[brannoch])
    assert table.mean[0, 1] > table.mean[0, 2] + 3 * table.spread[0, 2] > table.mean[0, 2]
    assert similarities(word_map, [orla, jory]).spread is None


def test_neighbours_share_a_topic_and_recur(mapped, word_map):
    ship, stability = word_map.term("SHIP"), mapped.maps.stability(1)
    neighbours = word_map.neighbours(ship, 8)
    assert {each.name for each in neighbours} < set(SEA)
    assert sum(stability.recurrence(ship, each.term) for each in neighbours) > 8
    assert stability.recurrence(ship, word_map.term("cow")) == 0
    assert all(word_map.is_character[each.term] for each in word_map.neighbours(ship, characters=True))


def test_the_word_whose_company_changed_differs_most(word_map):
    vectors = word_map.vectors.copy()
    vectors[word_map.term("gull")] = -vectors[word_map.term("gull")]
    moved = replace(word_map, vectors=vectors)
    shifts = compare(word_map, moved).shifts
    assert "gull" in [shift.name for shift in shifts if shift.overlap == 0]
    assert [shift.overlap for shift in shifts] == sorted(shift.overlap for shift in shifts)
    assert compare(word_map, word_map).mean_overlap == 1
    assert len(shared_neighbours(word_map.term(FARM[0]), word_map, moved)) >= 9
    with pytest.raises(Problem, match="different languages"):
        compare(word_map, replace(word_map, language="de"))


def with_trait(planted, trait, value):
    return replace(
        planted,
        characters={at: replace(one, traits={trait: value(at)}) for at, one in planted.characters.items()},
    )


def test_own_fields_are_tested_apart_from_novels_and_authors(word_map):
    leads = with_trait(cast_map(word_map, 0, by_role=2), "character:part", lambda at: str(at % 5 == 0))
    assert grouping_test(leads, "character:part").p < 0.05
    # An author's likeness alone must not pass for that of a field which goes with the author.
    authors = with_trait(cast_map(word_map, 0, by_author=3), "novel:gender", lambda at: str(at < 30))
    assert grouping_test(authors, "novel:gender").p > 0.2
    genres = with_trait(cast_map(word_map, 0), "novel:genre", lambda at: str(at // 5 % 3 == 0))
    genres = replace(genres, vectors=genres.vectors + np.where(np.arange(60) // 5 % 3, 1, -1)[:, None])
    assert grouping_test(genres, "novel:genre").p < 0.05
    role = grouping_test(leads, "role")
    assert (role.grouped, role.pairs_within, role.pairs_between) == (12, 66, 12 * 44)


def test_an_axis_ranks_the_characters(word_map):
    found = axis(word_map, "ship, sail", ["cow", "barn"])
    authors = [word_map.novels_of(each.term)[0].author for each in found.ranking]
    assert authors == ["Marsh, Ada"] * 6 + ["Hale, Ben"] * 6
    assert not set(found.end_words[0][:5]) & set(FARM) and len(set(found.end_words[1][:5]) & set(FARM)) > 3
    assert all(each.reach[0] <= each.reach[1] for each in found.ranking)
    assert found.p < axis(word_map, "ship", "sail").p
    with pytest.raises(Problem, match="both ends"):
        axis(word_map, "ship", "SHIP")
