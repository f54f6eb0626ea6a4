"""How a question looks at words: a linear map from a novel's bag of words to a few dozen features."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from engine.codebook.questions import Question
from engine.learning.profiles import Bag
from engine.learning.vectors import Rows, Vectors
from engine.statistics import Floats
from store.packing import Arrays

_TOPICS, _STYLES, _STYLE_WORDS = 32, 24, 2000
_COMMON_WORD = 1e-3  # at this frequency, a word says half as much of the topic as a rare one
_NEAR = 0.35  # from this cosine on, a word counts for a typical one
_SAMPLE = 400  # so many novels show along which lines they differ


@dataclass(frozen=True)
class Lens:
    """Its columns are a score for each answer's typical words, then topics, then style.

    A topic is a direction among the word vectors, and a style a mixture of the commonest words. They are
    those in which the project's novels differ most, so they need no label.
    """

    about: str
    vectors: Vectors
    struck: Rows
    typical: Floats  # words by answers
    topics: Floats  # dimensions of the vectors by topics
    topic_variances: Floats
    styles: Floats  # the commonest words by styles
    usual: Floats  # each word's mean value in the novels
    variation: Floats  # and how far they stray from it

    @classmethod
    def focus(cls, question: Question, vectors: Vectors, bags: list[Bag]) -> tuple["Lens", Floats]:
        """The lens, and the novels' features."""
        novels, struck = _matrix(bags, len(vectors)), vectors.known(question.struck)
        novels.data[np.isin(np.arange(len(vectors)), struck)[novels.indices]] = 0
        usual = (np.ones(len(bags), np.float32) @ novels) / len(bags)
        above = np.maximum(novels.data - usual[novels.indices], 0)
        meanings, sample = novels @ _meanings(vectors), slice(None, None, 1 + len(bags) // _SAMPLE)
        native = set(vectors.native([word for answer in question.answers for word in answer.words]))
        topics = _directions(meanings[sample], _TOPICS)
        lens = cls(
            question.about,
            vectors,
            struck,
            np.column_stack(
                [
                    _typical(native.intersection(answer.words), struck, vectors, novels)
                    for answer in question.answers
                ]
            ),
            topics,
            (meanings @ topics).var(axis=0),
            _directions(novels[sample, :_STYLE_WORDS].toarray(), _STYLES),
            usual,
            (2 * np.bincount(novels.indices, above, len(vectors)) / len(bags)).astype(np.float32),
        )
        features = np.hstack(
            [novels @ lens.typical, meanings @ lens.topics, novels[:, :_STYLE_WORDS] @ lens.styles]
        )
        return lens, features - features.mean(axis=0)

    @cached_property
    def has_words(self) -> bool:
        return bool(self.typical.any())

    def topics_of(self, passages: Bag) -> Floats:
        """The direction in which they lie from the usual novel."""
        if not len(passages.rows):
            return np.zeros(self.topics.shape[1])
        # A short passage has few words with large values. Its topics are in what it has more of than usual.
        excess = np.maximum(passages.values - self.usual[passages.rows], 0) * ~np.isin(
            passages.rows, self.struck
        )
        found = (
            (excess * _rarity(self.vectors)[passages.rows]) @ self.vectors.values[passages.rows] @ self.topics
        )
        return found / (np.linalg.norm(found) or 1)

    def word_weights(self, weights: Floats) -> Floats:
        """Weights of the lens's columns as weights of words."""
        typical, topics, styles = np.split(weights, np.cumsum([self.typical.shape[1], self.topics.shape[1]]))
        found = (
            self.vectors.values @ (self.topics @ topics).astype(np.float32) * _rarity(self.vectors)[:, None]
        )
        found += self.typical @ typical
        found[: len(self.styles)] += self.styles @ styles
        found[self.struck] = 0
        return found

    def arrays(self) -> Arrays:
        return {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}


def _matrix(bags: list[Bag], words: int) -> Any:
    from scipy.sparse import csr_array

    ends = np.cumsum([0, *(len(bag.rows) for bag in bags)], dtype=np.int32)
    rows, values = (np.concatenate(parts) for parts in zip(*bags, strict=True))
    return csr_array((values.astype(np.float32, copy=False), rows, ends), (len(bags), words))


def _rarity(vectors: Vectors) -> Floats:
    return (_COMMON_WORD / (_COMMON_WORD + vectors.frequency)).astype(np.float32)


def _meanings(vectors: Vectors) -> Floats:
    return vectors.values * _rarity(vectors)[:, None]


def _typical(words: set[str], struck: Rows, vectors: Vectors, novels: Any) -> Floats:
    """Weights that give the novels a spread of 1. Each word, with its neighbours, has an equal say."""
    rows = np.setdiff1d(vectors.known(words), struck)
    nearness = np.clip((vectors.values @ vectors.values[rows].T - _NEAR) / (1 - _NEAR), 0, 1)
    # A neighbour that is far commoner than the word would drown it.
    weights = nearness * np.minimum(1, vectors.frequency[rows] / vectors.frequency[:, None]) ** 0.5
    weights = _standardised(weights.astype(np.float32), novels).sum(axis=1, keepdims=True)
    return _standardised(weights, novels)[:, 0]


def _standardised(weights: Floats, novels: Any) -> Floats:
    spread = (novels @ weights).std(axis=0)
    return weights / np.where(spread > 1e-6, spread, np.inf)


def _directions(rows: Floats, count: int) -> Floats:
    """The principal ones, scaled so that the rows have a variance of 1 in all of them together."""
    centred = (rows - rows.mean(axis=0)).astype(float)
    variances, mixtures = np.linalg.eigh(centred @ centred.T)
    kept = np.flatnonzero(variances > 1e-9)[::-1][:count]
    directions = centred.T @ mixtures[:, kept] / np.sqrt(variances[kept])
    return (directions / np.sqrt(variances[kept].sum() / len(rows) or 1)).astype(np.float32)
