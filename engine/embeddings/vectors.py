"""Train word2vec, and find nearest neighbours by cosine."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.embeddings.corpus import Corpus
from engine.embeddings.settings import MapSettings
from engine.errors import Problem
from engine.jobs import Progress, quietly

Vectors = NDArray[np.float32]

FEWEST_WORDS = 3
_SENTENCES_AT_ONCE = 2000
# How many similarities a thread holds at a time.
_BLOCK = 4_000_000


@dataclass(frozen=True)
class Sentences:
    """All that word2vec needs of a corpus."""

    terms: NDArray[np.int32]
    ends: NDArray[np.intp]
    counts: NDArray[np.intp]

    @classmethod
    def of(cls, corpus: Corpus) -> "Sentences":
        return cls(corpus.terms, corpus.sentence_ends(), corpus.counts)


def require_words(corpus: Corpus, min_count: int) -> int:
    """The number of terms that reach the minimum count, which must be enough for a map."""
    size = corpus.size(min_count)
    if size >= FEWEST_WORDS:
        return size
    need = f"and a map needs at least {FEWEST_WORDS}"
    if len(corpus.keys) < FEWEST_WORDS:
        raise Problem(f"These novels have too few different words ({len(corpus.keys)}), {need}. Add novels.")
    raise Problem(
        f"Too few words ({size}) occur {min_count} times or more in these novels, {need}. "
        "Lower the minimum count or add novels."
    )


class _Epochs:
    """The sentences as gensim reads them, once an epoch."""

    def __init__(self, sentences: Sentences, keys: list[str], epochs: int, progress: Progress) -> None:
        # Rare words become a key that gensim does not know, and so skips.
        self._keys = np.array([*keys, ""], object)
        self._sentences, self._progress = sentences, progress
        self._done, self._total = 0, epochs * len(sentences.ends)

    def __iter__(self) -> Iterator[list[str]]:
        edges = np.r_[0, self._sentences.ends]
        for first in range(0, len(edges) - 1, _SENTENCES_AT_ONCE):
            self._progress(100 * self._done // self._total, 100, "Learning the words")
            some = edges[first : first + _SENTENCES_AT_ONCE + 1]
            words = self._keys.take(self._sentences.terms[some[0] : some[-1]], mode="clip").tolist()
            cuts = (some - some[0]).tolist()
            yield from map(words.__getitem__, map(slice, cuts, cuts[1:]))
            self._done += len(cuts) - 1


def train_vectors(
    sentences: Sentences, settings: MapSettings, threads: int = 1, progress: Progress = quietly
) -> Vectors:
    """A vector for each term that reaches the minimum count."""
    from engine.embeddings.skip_gram import SkipGram, suits

    settings, threads = settings.suited_to(len(sentences.terms)), 1 if settings.repeatable else threads
    if suits(settings, int((sentences.counts >= settings.min_count).sum())):
        return SkipGram(sentences, settings).train(threads, progress)
    return train_with_gensim(sentences, settings, threads, progress)


def train_with_gensim(
    sentences: Sentences, settings: MapSettings, threads: int = 1, progress: Progress = quietly
) -> Vectors:
    """The epochs must be settled. gensim hangs if `progress` raises."""
    from gensim.models import Word2Vec

    counts = sentences.counts[sentences.counts >= settings.min_count].tolist()
    keys = [str(term) for term in range(len(counts))]
    model = Word2Vec(
        sg=int(settings.architecture == "sg"),
        vector_size=settings.dimensions,
        window=settings.window,
        min_count=settings.min_count,
        epochs=settings.epochs,
        negative=settings.negative,
        sample=settings.sample,
        alpha=settings.learning_rate,
        seed=settings.seed,
        workers=threads,
        sorted_vocab=0,
    )
    model.build_vocab_from_freq(dict(zip(keys, counts, strict=True)))
    epochs = _Epochs(sentences, keys, settings.epochs, progress)
    model.train(epochs, total_examples=len(sentences.ends), epochs=settings.epochs)
    if not np.isfinite(model.wv.vectors).all():
        raise Problem("Training did not settle with these settings. Lower the learning rate.")
    return model.wv.vectors


def unit_length(vectors: Vectors) -> Vectors:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), np.float32(1e-12))


def nearest(
    units: Vectors, count: int, threads: int = 1, among: NDArray[np.intp] | None = None
) -> tuple[NDArray[np.int32], Vectors]:
    """For each unit vector, the `count` others that are nearest to it, nearest first, and their cosines."""
    among = np.arange(len(units)) if among is None else among
    count = max(min(count, len(among) - 1), 0)
    candidates = units[among].T
    step = max(_BLOCK // len(units), 1)

    def block(first: int) -> tuple[NDArray[np.int32], Vectors]:
        opposites = -units[first : first + step] @ candidates
        selves = np.flatnonzero((among >= first) & (among < first + step))
        opposites[among[selves] - first, selves] = np.inf
        best = np.argpartition(opposites, count, axis=1)[:, :count]
        best = np.take_along_axis(best, np.argsort(np.take_along_axis(opposites, best, 1), axis=1), 1)
        return among[best].astype(np.int32), -np.take_along_axis(opposites, best, 1)

    with ThreadPoolExecutor(threads) as pool:
        neighbours, cosines = zip(*pool.map(block, range(0, len(units), step)), strict=True)
    return np.concatenate(neighbours), np.concatenate(cosines)
