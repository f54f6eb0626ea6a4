"""Words as the passage search counts them, and the work of getting one novel ready."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from engine.learning.vectors import Vectors, is_shipped, shipped
from engine.library.novels import join_bodies
from engine.passages.cutting import cut
from engine.text.form_table import FormTable
from engine.text.language import language
from engine.text.paragraphs import flow
from engine.text.tokens import Tokens, tokenise
from store.packing import Arrays, StoredBody

Floats = NDArray[np.float32]
Recipe = tuple[str, bytes | None]  # a language, and its vectors unless they are shipped

VERSION = 1
# A word with a vector is known by its row, and any other by a hash above those.
TERMS = 1 << 18
_COMMON = 1e-3  # a word with this share of all words counts half
_TOO_COMMON = 3e-3  # and one above this is left out, which saves a third of the index
_RARE_WEIGHT = 0.7  # of a word without a vector, which is mostly a name
_LIGHTEST = 20  # a passage of a few words counts as if its terms weighed this much
_FAR_RARER = 0.05
NO_TERM = -1


class Terms:
    """Those of one language. Without vectors, words match only as they are spelt."""

    def __init__(self, code: str, vectors: Vectors | None) -> None:
        self.code, self.vectors = code, vectors
        self.key = f"{code} {vectors.key if vectors else ''}"
        self.known = len(vectors) if vectors else 0
        self.frequency = vectors.frequency if vectors else np.zeros(0)
        # In a few short texts, any word may seem common.
        self.is_counted = (self.frequency <= _TOO_COMMON) | (np.arange(self.known) >= self.known // 200)
        self.of = FormTable(self._of)

    @property
    def recipe(self) -> Recipe:
        return self.code, self.vectors.packed if self.vectors and not is_shipped(self.code) else None

    @cached_property
    def weights(self) -> Floats:
        weights = np.full(TERMS, _RARE_WEIGHT, np.float32)
        weights[: self.known] = _COMMON / (_COMMON + self.frequency)
        return weights

    def _of(self, form: str) -> int:
        """Its term, unless it is too common."""
        if self.vectors and (row := self.vectors.row(form)) >= 0:
            return row if self.is_counted[row] else NO_TERM
        return self.known + zlib.crc32(language(self.code).fold(form).encode()) % (TERMS - self.known)

    def of_words(self, words: Iterable[str]) -> list[int]:
        return sorted(set(self.of([form for word in words for form in _forms(word)]).tolist()) - {NO_TERM})

    def matrix(self, tokens: Tokens, spans: NDArray[np.int32]) -> csr_array:
        """A row for each span, true for each term in it."""
        words, pairs = self._matrix(tokens, spans), _pairs(tokens)
        return words + self._matrix(pairs, spans) if len(pairs) else words

    def _matrix(self, tokens: Tokens, spans: NDArray[np.int32]) -> csr_array:
        meanings = self.of(tokens.forms).astype(np.int32)
        flat, bounds = meanings[meanings != NO_TERM], np.cumsum(np.r_[0, meanings != NO_TERM], dtype=np.int32)
        forms = csr_array((np.ones(len(flat), bool), flat, bounds), shape=(len(meanings), TERMS))
        firsts = np.r_[tokens.starts.searchsorted(spans[:, 0]), len(tokens)].astype(np.int32)
        firsts[0] = 0
        words = csr_array((np.ones(len(tokens), bool), tokens.ids, firsts), shape=(len(spans), len(meanings)))
        return words @ forms


def _pairs(tokens: Tokens) -> Tokens:
    """Each two signs that touch, as one word. Most Chinese words have two."""
    at, count = np.flatnonzero(tokens.ends[:-1] == tokens.starts[1:]), len(tokens.forms)
    both, ids = np.unique(tokens.ids[at].astype(np.int64) * count + tokens.ids[at + 1], return_inverse=True)
    forms = [tokens.forms[pair // count] + tokens.forms[pair % count] for pair in both.tolist()]
    return Tokens(forms, ids.astype(np.int32), tokens.starts[at], tokens.ends[at + 1], tokens.pauses[at + 1])


@lru_cache(1000)
def _forms(word: str) -> list[str]:
    tokens = tokenise(word)
    return tokens.forms + _pairs(tokens).forms


@lru_cache(8)
def terms_of(code: str, vectors: Vectors | None) -> Terms:
    return Terms(code, vectors)


@lru_cache(4)
def _from_recipe(code: str, packed: bytes | None) -> Terms:
    return Terms(code, Vectors(packed) if packed else shipped(code) if is_shipped(code) else None)


def describe(work: tuple[list[StoredBody], list[tuple[int, int]], Recipe]) -> Arrays:
    """In a worker: a novel's passages, and the terms of each."""
    bodies, story, recipe = work
    terms, text = _from_recipe(*recipe), flow(join_bodies(bodies))
    tokens = tokenise(text).within(story)
    spans = cut(text, story, tokens, language(terms.code))
    matrix = terms.matrix(tokens, spans)
    return {
        "spans": spans,
        "terms": matrix.indices.astype(np.int32),
        "bounds": matrix.indptr.astype(np.int32),
        "lengths": np.sqrt(np.maximum(matrix @ terms.weights, _LIGHTEST), dtype=np.float32),
    }


class Typed(NamedTuple):
    """A tag's words, as one language's terms."""

    typical: list[int]
    untypical: list[int]
    struck: list[int]
    rare: set[str]  # the typical words that have no vector


def typed(
    languages: Mapping[str, Terms], typical: Sequence[str], untypical: Sequence[str], struck: Sequence[str]
) -> dict[str, Typed]:
    """One list serves all languages. A word is not taken for one in which it is far rarer than in another."""

    def frequency(word: str, terms: Terms) -> float:
        return min(
            (terms.frequency[term] if term < terms.known else 0 for term in terms.of_words([word])), default=0
        )

    found = {
        word: {code: frequency(word, terms) for code, terms in languages.items()}
        for word in (*typical, *untypical)
    }

    def chosen(words: Sequence[str], code: str) -> list[int]:
        kept = (word for word in words if found[word][code] >= _FAR_RARER * max(found[word].values()))
        return languages[code].of_words(kept)

    return {
        code: Typed(
            chosen(typical, code),
            chosen(untypical, code),
            terms.of_words(struck),
            {word for word in typical if not found[word][code]},
        )
        for code, terms in languages.items()
    }
