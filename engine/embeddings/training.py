"""From novels to a finished word map."""

import numpy as np
from numpy.typing import NDArray

from engine.embeddings.classes import clusters, word_classes
from engine.embeddings.corpus import Corpus, build_corpus
from engine.embeddings.model import WordMap, authors_of
from engine.embeddings.projection import layouts
from engine.embeddings.settings import MapSettings
from engine.embeddings.silhouette import cosine_silhouette
from engine.embeddings.sources import Source
from engine.embeddings.vectors import Sentences, require_words, train_vectors
from engine.jobs import Progress, Workers, cores, quietly

MOST_PLACES = 200
# A term is typical of a novel or author that uses it this many times as often as the rest, per word of text.
_TYPICAL = 4


def make_map(
    sources: list[Source], code: str, settings: MapSettings, progress: Progress = quietly
) -> WordMap:
    """Two workers share the work, so that neither slow imports nor tagging keep the map waiting."""
    with Workers(progress) as drawer, Workers(progress) as trainer:
        drawer.load("openTSNE", "sklearn.decomposition")
        corpus = trainer.run(build_corpus, sources, code, settings.spelling)
        size = require_words(corpus, settings.min_count)
        settings = settings.suited_to(len(corpus.terms))
        vectors = trainer.run(train_vectors, Sentences.of(corpus), settings, cores())
        tagging = trainer.start(word_classes, corpus, size)
        pca, tsne = drawer.run(layouts, vectors, settings.perplexity, cores())
        classes = trainer.finish(tagging)
    authors = authors_of(corpus.novels)
    places = list(corpus.spread_tokens(size, MOST_PLACES))
    tokens = np.concatenate(places)
    novels = np.searchsorted(corpus.novel_ends, tokens, "right")
    return WordMap(
        settings=settings,
        language=code,
        novels=corpus.novels,
        tokens=len(corpus.terms),
        keys=corpus.keys[:size],
        names=corpus.names[:size],
        classes=classes,
        characters={term: character for term, character in corpus.characters.items() if term < size},
        silhouette=cosine_silhouette(vectors, clusters(classes)),
        counts=corpus.counts[:size],
        vectors=vectors,
        tsne=tsne,
        pca=pca,
        typical_novels=_typical(corpus, size, list(range(len(corpus.novels)))),
        typical_authors=_typical(corpus, size, [authors.index(novel.author) for novel in corpus.novels]),
        place_rows=np.column_stack([novels, corpus.starts[tokens], corpus.ends[tokens]]).astype(np.int32),
        place_edges=np.cumsum([0, *map(len, places)]),
    )


def _typical(corpus: Corpus, size: int, groups: list[int]) -> NDArray[np.int32]:
    """For each term, the group of novels that it is typical of, or -1."""
    counts = np.zeros((max(groups) + 1, size), np.float32)
    for group, terms in zip(groups, np.split(corpus.terms, corpus.novel_ends[:-1]), strict=True):
        counts[group] += np.bincount(terms, minlength=size)[:size]
    lengths = np.maximum(counts.sum(1), 1)
    best = (counts / lengths[:, None]).argmax(0)
    own = counts[best, np.arange(size)]
    others_rate = (counts.sum(0) - own) / np.maximum(lengths.sum() - lengths[best], 1)
    # One use in a short novel is a high rate by chance, so the group must also hold a fair part of all uses.
    typical = (own / lengths[best] >= _TYPICAL * others_rate) & (own >= counts.sum(0) / 3)
    return np.where(typical, best, -1).astype(np.int32)
