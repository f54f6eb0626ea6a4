from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import KDTree

from engine.embeddings.classes import word_classes
from engine.embeddings.corpus import build_corpus
from engine.embeddings.projection import layouts
from engine.embeddings.settings import MapSettings
from engine.embeddings.skip_gram import suits
from engine.embeddings.sources import MapCharacter, MapNovel, Source
from engine.embeddings.vectors import (
    Sentences,
    nearest,
    require_words,
    train_vectors,
    train_with_gensim,
    unit_length,
)
from engine.errors import Problem


def source(text, mentions=(), story=None, novel=1, key=None):
    cast = [MapCharacter(key or f"{novel}:tam", "Tam Vey", (novel,))]
    rows = [(start, end, 0) for start, end in mentions]
    return Source(MapNovel(novel, f"Novel {novel}"), lambda: text, story or [(0, len(text))], cast, rows)


def corpus_of(text, code="en", spelling="folded", **options):
    return build_corpus([source(text, **options)], code, spelling)


def stream(corpus):
    return [corpus.names[term] for term in corpus.terms]


def test_a_mention_of_several_words_or_with_a_possessive_is_one_token():
    corpus = corpus_of("🌹 Mr.\nTam Vey took Tam's hat. He left.", mentions=[(2, 13), (19, 22)])
    assert stream(corpus) == ["Tam Vey", "took", "Tam Vey", "hat", "He", "left"]
    assert (corpus.starts[0], corpus.ends[0]) == (2, 13)
    assert corpus.sentence_ends().tolist() == [4, 6]


def test_only_the_story_is_used():
    corpus = corpus_of("Licence. Tam wept. Tam advertises.", mentions=[(9, 12), (19, 22)], story=[(9, 18)])
    assert stream(corpus) == ["Tam Vey", "wept"]
    assert sorted(corpus.names) == ["Tam Vey", "wept"]


@pytest.mark.parametrize(("key", "homes"), [(None, [(1,), (2,)]), ("figure", [(1, 2)])])
def test_a_character_has_a_token_for_each_novel_unless_linked(key, homes):
    sources = [source("Tam wept.", [(0, 3)], novel=novel, key=key) for novel in (1, 2)]
    assert [each.novels for each in build_corpus(sources, "en", "folded").characters.values()] == homes


@pytest.mark.parametrize(
    ("spelling", "names"),
    [("written", ["Tür", "Thür", "Türen"]), ("folded", ["Tür", "Türen"]), ("lemmas", ["Tür"])],
)
def test_spellings(spelling, names):
    assert corpus_of("Tür, Thür, Tür, TÜR, Thür, Türen", "de", spelling).names == names


@given(st.lists(st.tuples(st.integers(0, 40), st.integers(1, 12))))
def test_any_mentions_leave_tokens_in_order_and_lose_no_word(spans):
    text = "one two, three four's five. six seven eight"
    corpus = corpus_of(text, mentions=[(start, start + length) for start, length in spans])
    assert (corpus.starts[1:] > corpus.ends[:-1]).all()
    assert (
        " ".join(text[start:end] for start, end in zip(corpus.starts, corpus.ends, strict=True)).translate(
            {ord(","): None, ord("."): None}
        )
        == "one two three four's five six seven eight"
    )
    assert corpus.counts.sum() == len(corpus.terms) == corpus.sentence_ends()[-1]


def test_words_past_the_ten_thousandth_of_a_sentence_are_trained():
    filler = " ".join(f"w{number}" for number in np.random.default_rng(0).integers(0, 200, 12_000))
    corpus = corpus_of(filler + " orla tam" * 50)
    settings = MapSettings(dimensions=16, sample=0, repeatable=True)
    units = unit_length(train_vectors(Sentences.of(corpus), settings))
    orla, tam = corpus.keys.index("orla"), corpus.keys.index("tam")
    assert np.argsort(units @ units[orla])[-2] == tam
    assert units[orla] @ units[tam] > 0.9


def test_a_repeatable_run_repeats_and_the_seed_matters():
    sentences = Sentences.of(corpus_of(". ".join(f"W{n % 7} w{n % 11} w{n % 13}" for n in range(9000))))
    one, again, other = (
        train_vectors(sentences, MapSettings(dimensions=8, seed=seed, repeatable=True), threads=4)
        for seed in (1, 1, 2)
    )
    assert np.array_equal(one, again)
    assert not np.allclose(one, other)


TOPIC_WORDS, TOPICS = 50, 40
QUICK = MapSettings(dimensions=24, epochs=5)


@pytest.fixture(scope="module")
def by_topic():
    """Each sentence keeps to one topic, whose words are numbered in a row."""
    chance = np.random.default_rng(0)
    terms = chance.integers(TOPICS, size=(15_000, 1)) * TOPIC_WORDS + chance.integers(
        TOPIC_WORDS, size=(15_000, 7)
    )
    terms = terms.ravel().astype(np.int32)
    return Sentences(terms, np.arange(7, len(terms) + 1, 7), np.bincount(terms))


def share_on_topic(neighbours):
    return np.mean(neighbours // TOPIC_WORDS == np.arange(len(neighbours))[:, None] // TOPIC_WORDS)


def test_skip_gram_in_blocks_learns_what_gensim_learns(by_topic):
    assert suits(QUICK, len(by_topic.counts))
    ours, theirs = train_vectors(by_topic, QUICK, threads=2), train_with_gensim(by_topic, QUICK)
    found, expected = (share_on_topic(nearest(unit_length(each), 10)[0]) for each in (ours, theirs))
    assert found > max(expected - 0.02, 0.9)
    assert np.linalg.norm(ours) == pytest.approx(np.linalg.norm(theirs), rel=0.05)


def test_skip_gram_in_blocks_repeats(by_topic):
    one, again, other = (
        train_vectors(by_topic, replace(QUICK, epochs=1, seed=seed, repeatable=True), threads=4)
        for seed in (1, 1, 2)
    )
    assert np.array_equal(one, again) and not np.allclose(one, other)


def test_a_large_layout_keeps_groups_together():
    chance = np.random.default_rng(0)
    centres = np.repeat(chance.normal(size=(TOPICS, 24)), TOPIC_WORDS, axis=0)
    _, layout = layouts((centres + chance.normal(scale=0.5, size=centres.shape)).astype(np.float32), 30)
    assert share_on_topic(KDTree(layout).query(layout, 11)[1][:, 1:]) > 0.95


@pytest.mark.parametrize("size", [30, 5, 3])
def test_tiny_maps_are_laid_out(size):
    corpus = corpus_of(" ".join(f"w{number}" for number in range(size)) + ". ")
    assert require_words(corpus, 1) == size
    vectors = train_vectors(Sentences.of(corpus), MapSettings(min_count=1))
    for layout in layouts(vectors, 30):
        assert np.isfinite(layout).all()
        assert len(np.unique(layout, axis=0)) == size


@pytest.mark.parametrize(
    ("text", "way_out"),
    [
        ("* * *", "Add novels"),
        ("rain " * 9, "Add novels"),
        ("rain, wind and snow", "Lower the minimum count"),
    ],
)
def test_too_few_words_say_why(text, way_out):
    with pytest.raises(Problem, match=way_out):
        require_words(corpus_of(text), 5)


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        (
            "en",
            "Tam walked slowly to the snarkish houses. They will walk. They must walk. It was a walk.",
            {"Tam Vey": "character", "walked": "VBD", "slowly": "RB", "snarkish": "JJ", "walk": "VB"},
        ),
        (
            "de",
            "Tam öffnete die alte Thür. Er hatte die Schnarkung gesehen.",
            {"öffnete": "VVFIN", "alte": "ADJA", "Thür": "NN", "Schnarkung": "NN", "gesehen": "VVPP"},
        ),
        ("fr", "Tam ouvrit la porte.", {"Tam Vey": "character", "porte": "word"}),
    ],
)
def test_a_words_class_is_its_usual_tag(code, text, expected):
    corpus = corpus_of(text, code, mentions=[(0, 3)])
    classes = dict(zip(corpus.names, word_classes(corpus, len(corpus.names)), strict=True))
    assert {word: classes[word] for word in expected} == expected
