import csv
import json
import re
from dataclasses import replace

import numpy as np
import pytest
from gensim.models import KeyedVectors

from engine.embeddings import exports
from engine.embeddings.casting import source_of
from engine.embeddings.corpus import build_corpus
from engine.embeddings.dataset import Dataset
from engine.embeddings.settings import MapSettings
from engine.errors import Cancelled, Problem
from engine.project import Project
from tests.casts import add_cast_novel
from tests.stories import add_text
from tests.word_maps import SMALL


def test_a_stored_map_has_a_token_for_each_character_and_leads_back_to_the_text(mapped, word_map):
    assert [saved.name for saved in mapped.maps.all()] == ["All", "Marsh, window 2"]
    assert word_map.settings == SMALL
    assert word_map.summary()["characters"] == 12
    assert word_map.summary()["proposed_casts"] == []
    with pytest.raises(Problem, match=r"Tam Vey \(Salt\)"):
        word_map.term("Tam Vey")
    hits = mapped.maps.passages(word_map.places("Tam Vey (Salt)"))
    assert [(hit.start, hit.end) for hit in hits] == [
        found.span() for found in re.finditer("Tam Vey", mapped.novels.text(1))
    ]
    assert {hit.novel for hit in mapped.maps.passages(word_map.places("the"))} == {1, 2, 3, 4}
    assert word_map.search("kerra") == [word_map.term("Kerra")] == [word_map.term("Kerensa Day")]
    assert word_map.is_rare[word_map.term("curlew")]
    assert word_map.authors[word_map.typical_authors[word_map.term("cow")]] == "Hale, Ben"
    assert word_map.typical_authors[word_map.term("bank")] == -1


def test_a_map_says_what_put_it_out_of_date(mapped, word_map):
    maps = mapped.maps
    mapped.labels.set(1, "happy")
    assert (maps.change(1), maps.change(2)) == ("", "")
    mapped.cast.characters.reject(4, [mapped.cast.of(4).named("Kerensa Day").key])
    assert (maps.change(1), maps.change(2)) == ("the characters' names", "")
    with pytest.raises(Problem, match="Train it again"):
        maps.check_seeds(1, 3)
    mapped.novels.move_story(1, end=500)
    assert maps.change(2) == "the story bounds"
    mapped.novels.remove([1])
    assert maps.change(2) == "the choice of novels"
    assert maps.passages(word_map.places("Orla")) == []


def test_rename_and_delete(mapped):
    mapped.maps.rename(2, " All ")
    assert mapped.maps.get(2).name == "All (2)"
    mapped.maps.delete(1)
    assert mapped.maps.stability(1) is None
    with pytest.raises(Problem, match="no longer"):
        mapped.maps.open(1)


def test_datasets(mapped):
    def titles(**conditions):
        return [novel.title for novel in Dataset(**conditions).require(mapped.novels.all())]

    mapped.novels.exclude([2], "a fragment")
    assert titles(author="MARSH") == ["Salt"]
    assert titles(first_year=1815, last_year=1880) == ["=SUM(A1)"]
    assert len(titles(novels=(1, 2))) == 2
    add_text(mapped, "Es regnete lange.", "regen.txt", language="de")
    assert titles(language="de") == ["regen"]
    with pytest.raises(Problem, match=r"German \(de\) and English \(en\)"):
        mapped.maps.train()
    with pytest.raises(Problem, match="No novel fits"):
        titles(author="Nobody")
    with pytest.raises(Problem, match="between 1 and 50"):
        MapSettings(window=0)


def test_linked_figures_pronouns_and_proposals(mapped):
    for novel in (1, 2):
        mapped.cast.characters.describe(novel, mapped.cast.of(novel).named("Tam Vey").key, figure="Tam")
    text = "Then I saw Mr. Quennell, and Mr. Quennell said that I was late. " * 20
    novel = add_text(mapped, text, "diary.txt")
    mapped.cast.mentions.give(novel, [found.span() for found in re.finditer(r"\bI\b", text)], "Narrator")
    assert len(source_of(mapped, novel, SMALL).mentions) == 0

    word_map = mapped.maps.open(mapped.maps.train(settings=replace(SMALL, link_figures=True, pronouns=True)))
    assert word_map.characters[word_map.term("Tam")].novels == (1, 2)
    assert word_map.counts[word_map.term("Narrator")] == 40
    assert word_map.summary()["proposed_casts"] == ["diary"]
    assert any("Quennell" in character.name for character in word_map.characters.values())


def test_little_text_is_trained_for_longer_unless_the_epochs_are_given(mapped):
    assert [MapSettings().suited_to(tokens).epochs for tokens in (10**3, 10**5, 10**8)] == [40, 11, 5]
    assert MapSettings(epochs=3).suited_to(10**4).epochs == 3
    saved = mapped.maps.train(Dataset(author="Hale"))
    assert (mapped.maps.get(saved).name, mapped.maps.get(saved).settings.epochs) == ("Hale", 40)


def test_a_story_moved_while_the_novels_are_gathered_is_read_as_it_is_now(mapped):
    def edit(done, total, doing):
        if doing == "Gathering the novels":
            mapped.novels.move_story(4, end=500)

    word_map = mapped.maps.open(mapped.maps.train(Dataset(novels=(4,)), SMALL, progress=edit))
    assert max(place.end for place in word_map.places("the")) <= 500


def test_cancel_stores_nothing(mapped):
    def cancel(done, total, doing):
        if doing == "Learning the words":
            raise Cancelled

    with pytest.raises(Cancelled):
        mapped.maps.train(settings=MapSettings(epochs=200), progress=cancel)
    assert len(mapped.maps.all()) == 2


def test_the_study_resumes_and_keeps_only_scores(mapped):
    settings, size, steps = replace(SMALL, epochs=1), mapped.path.stat().st_size, []

    def cancel(done, total, doing):
        if total == 24 and done == 5:
            raise Cancelled

    with pytest.raises(Cancelled):
        mapped.maps.run_study(settings=settings, progress=cancel)
    begun = mapped.maps.study(settings=settings)
    assert len(begun.rows) == 5
    study = mapped.maps.run_study(settings=settings, progress=lambda *step: steps.append(step))
    assert study.complete
    assert study.rows[:5] == begun.rows
    assert min(done for done, total, _ in steps if total == 24) == 5
    assert set(study.sensitivity()) == {"CBOW", "SG"}
    assert mapped.path.stat().st_size - size < 20_000
    mapped.novels.move_story(1, end=500)
    assert mapped.maps.study(settings=settings).out_of_date


@pytest.mark.parametrize("name", ["vectors.txt", "vectors.bin"])
def test_gensim_loads_the_exported_vectors(mapped, word_map, tmp_path, name):
    mapped.maps.export_vectors(word_map, tmp_path / name)
    loaded = KeyedVectors.load_word2vec_format(tmp_path / name, binary=name.endswith("bin"))
    assert np.allclose(loaded.vectors, word_map.vectors, atol=1e-5)
    assert loaded.key_to_index["Tam_Vey_(Salt)"] == word_map.term("Tam Vey (Salt)")


def test_the_neighbour_table_agrees_with_the_lists(mapped, word_map):
    rows = exports.neighbour_table(word_map, mapped.maps.stability(1))
    listed = [each.name for each in word_map.neighbours("ship")]
    assert [row[3] for row in rows if row[0] == "ship"] == listed


def test_the_command_repeats_a_map_exactly(mapped, everafter, tmp_path):
    options = "--author Marsh --window 2 --dimensions 16 --epochs 12 --sample 0 --repeatable --json"
    result = everafter("embed", mapped.path, *options.split(), "--table", tmp_path / "words.csv")
    answer, before = json.loads(result.stdout), mapped.maps.open(2)
    assert (answer["words"], answer["characters"], answer["silhouette"]) == (22, 6, before.silhouette)
    with Project(mapped.path) as project:
        assert np.array_equal(project.maps.open(answer["id"]).tsne, before.tsne)
    with (tmp_path / "words.csv").open(encoding="utf-8-sig") as table:
        assert [row["name"] for row in csv.DictReader(table)] == before.names


def test_the_command_names_a_way_out(mapped, everafter):
    result = everafter("embed", mapped.path, "--min-count", 5000)
    assert result.exit_code == 1
    assert "Lower the minimum count" in result.stderr


def test_describing_characters_and_novels_needs_no_new_map(mapped):
    key = mapped.cast.of(1).named("Orla").key
    mapped.cast.characters.describe(1, key, protagonist=True, gender="female", fields={"fate": "dies"})
    mapped.novels.describe({1: {"genre": "sea"}})
    word_map = mapped.maps.open(1)
    orla = word_map.characters[word_map.term("Orla")]
    assert (orla.protagonist, orla.gender) == (True, "female")
    assert (orla.traits, mapped.maps.change(1)) == ({"character:fate": "dies", "novel:genre": "sea"}, "")
    mapped.cast.characters.rename(1, key, "Orla Quill")
    assert mapped.maps.change(1) == "the characters' names"


def test_headings_are_not_trained(project):
    novel = add_cast_novel(project, "CHAPTER I\n\nOrla read a chapter.\n\nCHAPTER II\n\nSo did I.")
    corpus = build_corpus([source_of(project, novel, SMALL)], "en", "folded")
    counts = dict(zip(corpus.keys, corpus.counts.tolist(), strict=True))
    assert (counts["chapter"], counts["i"], counts.get("ii")) == (1, 1, None)
