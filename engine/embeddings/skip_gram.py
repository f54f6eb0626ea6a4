"""word2vec's skip-gram with negative sampling, as products of small matrices.

gensim takes one pair of words at a time and draws negative samples for each. Here the text is cut into
blocks, whose words share their negative samples and are all weighed at once. On average each word is moved
just as in gensim, in half the time or less.
"""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from scipy.sparse._sparsetools import csc_matvecs

from engine.embeddings.settings import MapSettings
from engine.jobs import Progress

if TYPE_CHECKING:
    from engine.embeddings.vectors import Sentences, Vectors

Terms = NDArray[np.int32]

_BLOCK, _SHARED_NEGATIVES, _BLOCKS_A_STEP = 32, 32, 8
_BLOCKS_A_SHARE = 160  # that a thread takes on at a time
_STRETCH, _STRETCHES_A_PART = 4000, 500  # words, and stretches
_LAST_RATE, _NOISE_POWER = 0.0001, 0.75  # word2vec's own
# More would mostly wait for each other in Python.
_MOST_THREADS = 4
_FEWEST_TERMS = 2000
_USUAL = MapSettings()


def suits(settings: MapSettings, terms: int) -> bool:
    """A step adds up all the moves of a word, which overshoots if they are many or large."""
    steps = (settings.negative, settings.sample, settings.learning_rate)
    return (
        settings.architecture == "sg"
        and settings.window <= _USUAL.window
        and steps == (_USUAL.negative, _USUAL.sample, _USUAL.learning_rate)
        and terms >= _FEWEST_TERMS
    )


class SkipGram:
    def __init__(self, sentences: Sentences, settings: MapSettings) -> None:
        self._settings, self._chance = settings, np.random.default_rng(settings.seed)
        counts = sentences.counts[sentences.counts >= settings.min_count]
        self._size = size = len(counts)
        is_known = sentences.terms < size
        self._terms = sentences.terms[is_known]
        lengths = np.diff(sentences.ends, prepend=0)
        self._sentences = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)[is_known]
        rarity = settings.sample * counts.sum() / counts
        self._kept = (np.sqrt(rarity) + rarity).astype(np.float32)
        self._noise = np.cumsum(counts**_NOISE_POWER)
        # Each term's own vector, and then each one's vector as another word's company.
        self._weights = np.zeros((2 * size, settings.dimensions), np.float32)
        self._weights[:size] = self._chance.uniform(-1, 1, (size, settings.dimensions)) / settings.dimensions
        # word2vec narrows its window at random, and pairs that straddle two blocks must be made up for.
        apart = np.abs(np.arange(_BLOCK)[:, None] - np.arange(_BLOCK))
        in_window = (apart > 0) * (1 - (apart - 1) / settings.window).clip(0)
        self._pair_weights = (in_window * _BLOCK / (_BLOCK - apart)).astype(np.float32)

    def train(self, threads: int, progress: Progress) -> Vectors:
        parts = list(self._parts())
        with ThreadPoolExecutor(min(threads, _MOST_THREADS)) as pool:
            for number, stretches in enumerate(parts):
                rows, sentences = self._blocks(stretches)
                passed = (number + np.arange(len(rows)) / len(rows)) / len(parts)
                rates = np.maximum(self._settings.learning_rate * (1 - passed), _LAST_RATE)
                shares = [
                    slice(first, first + _BLOCKS_A_SHARE) for first in range(0, len(rows), _BLOCKS_A_SHARE)
                ]
                work = [pool.submit(self._take_steps, rows[at], sentences[at], rates[at]) for at in shares]
                for share, steps in zip(shares, work, strict=True):
                    steps.result()
                    progress(int(100 * passed[share.start]), 100, "Learning the words")
        return self._weights[: self._size].copy()

    def _parts(self) -> Iterator[NDArray[np.intp]]:
        """The starts of random stretches of text, as many at a time as take little memory."""
        starts = np.arange(0, len(self._terms), _STRETCH)
        for _ in range(self._settings.epochs):
            yield from np.array_split(self._chance.permutation(starts), 1 + len(starts) // _STRETCHES_A_PART)

    def _blocks(self, stretches: NDArray[np.intp]) -> tuple[Terms, Terms]:
        """In random order: for each block its rows of the weights, and the sentence of each word."""
        chance = self._chance
        tokens = (stretches[:, None] + np.arange(_STRETCH)).ravel()
        tokens = tokens[tokens < len(self._terms)]
        tokens = tokens[chance.random(len(tokens), np.float32) < self._kept[self._terms[tokens]]]
        count, spare = divmod(len(tokens), _BLOCK)
        tokens = chance.permutation(tokens[spare:].reshape(count, _BLOCK))
        # Each block draws once from every band of frequency, which leaves less to chance than free draws.
        draws = np.linspace(0, self._noise[-1], count * _SHARED_NEGATIVES, endpoint=False)
        negatives = np.searchsorted(self._noise, draws).astype(np.int32).reshape(_SHARED_NEGATIVES, count)
        terms, negatives = self._terms[tokens], chance.permuted(negatives, axis=1).T
        return np.hstack([terms, terms + self._size, negatives + self._size]), self._sentences[tokens]

    def _take_steps(self, rows: Terms, sentences: Terms, rates: NDArray[np.float64]) -> None:
        for first in range(0, len(rows), _BLOCKS_A_STEP):
            blocks = slice(first, first + _BLOCKS_A_STEP)
            self._step(rows[blocks], sentences[blocks], float(rates[first]))

    def _step(self, rows: Terms, sentences: Terms, rate: float) -> None:
        vectors = self._weights.take(rows, axis=0)
        words, company = vectors[:, :_BLOCK], vectors[:, _BLOCK:]
        # The logistic function is (1 + tanh(x / 2)) / 2.
        errors = np.tanh(words @ company.transpose(0, 2, 1) / 2)
        pairs = (sentences[:, :, None] == sentences[:, None, :]) * (self._pair_weights * (rate / 2))
        against = pairs.sum(2, keepdims=True) * (self._settings.negative / _SHARED_NEGATIVES)
        errors[:, :, :_BLOCK] = pairs * (1 - errors[:, :, :_BLOCK])
        errors[:, :, _BLOCK:] = against * (-1 - errors[:, :, _BLOCK:])
        moves = np.empty_like(vectors)
        np.matmul(errors, company, out=moves[:, :_BLOCK])
        np.matmul(errors.transpose(0, 2, 1), words, out=moves[:, _BLOCK:])
        # As in gensim, the threads write to the same vectors without locks.
        _add_rows(self._weights, rows.ravel(), moves)


def _add_rows(matrix: Vectors, rows: Terms, moves: Vectors) -> None:
    """`np.add.at`, by SciPy's inner loop. Its public product cannot add in place, and costs a third more."""
    columns, ones = np.arange(len(rows) + 1, dtype=np.int32), np.ones(len(rows), np.float32)
    csc_matvecs(len(matrix), len(rows), matrix.shape[1], columns, rows, ones, moves.ravel(), matrix.ravel())
