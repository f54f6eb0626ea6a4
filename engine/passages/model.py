"""The SVM of a passage search, for one language.

Two passages are as alike as their words, pair by pair. Two words are as alike as the square of the product
of their vectors, so that near relations count and the many distant ones do not. The fitted SVM comes down to
one weight for each term, which makes scoring a passage a sum, and shows which words spoke for it.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, cg
from threadpoolctl import ThreadpoolController

from engine.passages.index import Index
from engine.passages.labels import Span
from engine.passages.terms import NO_TERM, TERMS, Floats, Terms, Typed
from engine.text.tokens import tokenise

# The latest answers of each kind. More would slow each answer and teach little.
MOST_YES, MOST_NO = 500, 900
COST = 0.2
_SHIFT = 0.1  # added to the product, so that opposite words are less alike than related ones
_SAME_WORD = 0.3  # how much more alike a word is to itself
# The weight of the typical words before any answer, and how far answers may move it.
_TRUST, _DOUBT = 0.2, 0.07
_TYPED_ALONE = 20  # the worth of a typed word that has no vector, against 1 for the spread of other words
_NEWTON_STEPS, _MOST_REASONS = 8, 8
_THREADS = ThreadpoolController()
_NO_TERMS = np.zeros(0, np.int32), np.zeros(0, np.float32)


@dataclass(frozen=True)
class Model:
    terms: Terms
    words: Typed
    weights: Floats
    intercept: float

    def reasons(self, text: str) -> list[Span]:
        tokens = tokenise(text)
        terms = self.terms.of(tokens.forms)
        said = np.where(terms == NO_TERM, 0, self.weights[terms])
        best = np.argsort(-said)[:_MOST_REASONS]
        chosen = tokens.take(np.isin(tokens.ids, best[said[best] > said.max(initial=0) / 4]))
        return list(zip(chosen.starts.tolist(), chosen.ends.tolist(), strict=True))


class Learner:
    """Keeps its examples' features and their products, since each answer adds only one."""

    def __init__(self, index: Index, code: str) -> None:
        self._index, self._terms = index, index.terms[code]
        terms, room = self._terms, MOST_YES + MOST_NO
        values = terms.vectors.values if terms.vectors else np.zeros((0, 0), np.float32)
        self._vectors = np.c_[values, np.full(terms.known, _SHIFT**0.5, np.float32)]
        self._pairs = np.triu_indices(self._vectors.shape[1])
        self._pair_weights = np.where(self._pairs[0] == self._pairs[1], 1, np.float32(2**0.5))
        usual = terms.frequency * terms.weights[: terms.known] * terms.is_counted
        self._usual = (usual / max(usual.sum(), 1e-9)).astype(np.float32)  # each word's share of a passage

        self._numbers = np.full(room, -1)  # the passage in each slot
        self._features = np.zeros((room, len(self._pair_weights)), np.float32)
        self._words = [_NO_TERMS] * room
        self._products = np.zeros((room, room), np.float32)
        self._start: tuple[Typed, Floats] | None = None
        self._last: tuple[object, Model] | None = None

    def fit(self, words: Typed, yes: NDArray[np.intp], no: NDArray[np.intp]) -> Model:
        """From the numbers of passages, in the order of their answers."""
        yes, no = yes[-MOST_YES:], no[-MOST_NO:]
        asked = words, yes.tolist(), no.tolist()
        if self._last is None or self._last[0] != asked:
            # Products this small gain little from threads, and take seconds with them on a busy computer.
            with _THREADS.limit(limits=1):
                self._last = asked, self._fit(words, yes, no)
        return self._last[1]

    def _fit(self, words: Typed, yes: NDArray[np.intp], no: NDArray[np.intp]) -> Model:
        known, (used, matrix) = self._terms.known, self._take_in(np.r_[yes, no])
        numbers, start = self._numbers[:used], self._start_from(words)
        signs = np.isin(numbers, yes).astype(np.float32) - np.isin(numbers, no)
        begun = matrix @ start
        # The intercept and the weight of the typical words are learnt as two more features.
        more = np.stack([np.ones(used, np.float32), _DOUBT * begun], axis=1)
        shares = solve(self._products[:used, :used], more, signs, _TRUST * begun - 1)
        intercept, trust = shares @ more

        weights = (_TRUST + _DOUBT * trust) * start + _SAME_WORD * (shares @ matrix)
        weights[:known] += self._word_weights(shares @ self._features[:used])
        weights[words.struck] = 0
        return Model(
            self._terms, words, (weights * self._terms.weights).astype(np.float32), float(intercept) - 1
        )

    def _squares(self, rows: NDArray[np.int32] | slice, amounts: Floats) -> Floats:
        vectors = self._vectors[rows]
        return ((vectors.T * amounts) @ vectors)[self._pairs] * self._pair_weights

    @cached_property
    def _centre(self) -> Floats:
        return self._squares(slice(None), self._usual)

    def _word_weights(self, direction: Floats) -> Floats:
        form = np.zeros((self._vectors.shape[1],) * 2, np.float32)
        form[self._pairs] = direction * self._pair_weights
        return np.einsum("ij,ij->i", self._vectors @ form, self._vectors) - direction @ self._centre

    def _take_in(self, numbers: NDArray[np.intp]) -> tuple[int, csr_array]:
        """Gives each a slot. Returns how many slots are in use, and the weighted terms in each."""
        new = np.setdiff1d(numbers, self._numbers)
        slots = np.flatnonzero(~np.isin(self._numbers, numbers))[: len(new)]
        for slot, number in zip(slots.tolist(), new.tolist(), strict=True):
            place, at = self._index.locate(number)
            terms = self._index.parts[place].terms(at)
            amounts = self._terms.weights[terms] / self._index.parts[place].lengths[at]
            known = terms < self._terms.known
            self._features[slot] = (
                self._squares(terms[known], amounts[known]) - amounts[known].sum() * self._centre
            )
            self._numbers[slot], self._words[slot] = number, (terms, amounts)
        used = int((self._numbers >= 0).sum())
        matrix = _rows(self._words[:used])
        products = (
            self._features[slots] @ self._features[:used].T
            + _SAME_WORD * (matrix @ matrix[slots].T).T.toarray()
        )
        self._products[slots, :used], self._products[:used, slots] = products, products.T
        return used, matrix

    def _start_from(self, words: Typed) -> Floats:
        """A weight for each term, from the typed words alone."""
        if self._start is None or self._start[0] != words:
            weights = self._widened(words.typical)
            weights -= self._widened(words.untypical) / 2
            self._start = words, weights
        return self._start[1]

    def _widened(self, typed: list[int]) -> Floats:
        weights, known = np.zeros(TERMS, np.float32), self._terms.known
        weights[typed] = _TYPED_ALONE
        if rows := [term for term in typed if term < known]:
            vectors = self._vectors[:, :-1]
            near = np.maximum(vectors @ vectors[rows].sum(axis=0), 0) ** 2
            near -= self._usual @ near
            weights[:known] = near / max(np.sqrt(self._usual @ near**2), 1e-9)
        return weights


def _rows(rows: list[tuple[NDArray[np.int32], Floats]]) -> csr_array:
    terms, amounts = zip(_NO_TERMS, *rows, strict=True)
    bounds = np.cumsum(list(map(len, terms)))
    return csr_array((np.concatenate(amounts), np.concatenate(terms), bounds), shape=(len(rows), TERMS))


def solve(products: Floats, more: Floats, signs: Floats, offsets: Floats) -> Floats:
    """Each example's share in an SVM with squared hinge loss, whose scores start from `offsets`.

    scikit-learn's take no offsets. This is Newton's method: least squares on the examples inside the margin,
    until those stay the same. An example with a sign of 0 is left out.
    """

    def scores(shares: Floats) -> Floats:
        return products @ shares + more @ (shares @ more)

    shares, inside = np.zeros(len(signs), np.float32), signs != 0
    system = LinearOperator(
        products.shape, lambda each: inside * scores(each) + each / COST, dtype=np.float32
    )
    for _ in range(_NEWTON_STEPS if len(signs) else 0):
        shares = cg(system, inside * (signs - offsets), shares * inside, rtol=1e-3)[0]
        now = (signs * (scores(shares) + offsets) < 1) & (signs != 0)
        if (now == inside).all():
            break
        inside[:] = now
    return shares
