"""Fit the paragraph model and the networks of `engine.readers.bounds_model`."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from engine.readers.bounds_model import Network, ParagraphModel, places, word_shares
from engine.readers.edges import Edge, Numbers

_FEWEST_BOOKS = 16
_LEAST_WEIGHT = 0.1
_MOST_COPIES = 40
_RIVALS = 36
_UNITS, _EPOCHS, _BATCH = 24, 16, 32
_DROPPED, _DECAY = 0.04, 0.2


@dataclass(frozen=True)
class Example:
    edge: Edge
    is_matter: NDArray[np.bool_]
    # The paragraphs that give the right bound.
    is_right: NDArray[np.bool_]
    file: str
    fold: int
    is_real: bool


@dataclass(frozen=True)
class Paragraphs:
    """Some of each example's paragraphs, as the regression takes them."""

    vocabulary: list[str]
    rows: sparse.csr_matrix
    is_matter: NDArray[np.bool_]
    folds: NDArray[np.intp]

    @classmethod
    def of(cls, examples: list[Example]) -> "Paragraphs":
        chance = np.random.default_rng(0)
        chosen = [_telling_paragraphs(example, chance) for example in examples]
        books: defaultdict[str, set[str]] = defaultdict(set)
        for example, rows in zip(examples, chosen, strict=True):
            for word in np.unique(example.edge.words[np.isin(example.edge.owners, rows)]).tolist():
                books[example.edge.vocabulary[word]].add(example.file)
        vocabulary = sorted(
            word for word, files in books.items() if len(files) >= _FEWEST_BOOKS and word[:1].isalpha()
        )
        numbers = {word: number for number, word in enumerate(vocabulary, 1)}
        blocks = []
        for example, rows in zip(examples, chosen, strict=True):
            edge = example.edge
            known = np.array([numbers.get(word, 0) for word in edge.vocabulary])[edge.words]
            columns = known * 2 + edge.column("title").astype(np.intp)[edge.owners]
            shape = len(edge.table), 2 * len(numbers) + 2
            blocks.append(
                sparse.csr_matrix((word_shares(edge) * (known > 0), (edge.owners, columns)), shape)[rows]
            )
        wording = sparse.vstack(blocks, "csr")
        pairs = list(zip(examples, chosen, strict=True))
        form = np.concatenate([example.edge.table[rows] for example, rows in pairs])
        is_matter = np.concatenate([example.is_matter[rows] for example, rows in pairs])
        folds = np.concatenate([np.full(len(rows), example.fold) for example, rows in pairs])
        kept = _without_copies(
            (wording @ chance.random(wording.shape[1])).round(9).tolist(), is_matter.tolist()
        )
        return cls(vocabulary, sparse.hstack([wording, form], "csr")[kept], is_matter[kept], folds[kept])

    def fit(self, without: int | None) -> ParagraphModel:
        used = self.folds != without
        fitted = LogisticRegression(C=0.4, solver="liblinear", tol=0.003).fit(
            self.rows[used], self.is_matter[used]
        )
        weights, size = fitted.coef_[0].astype(np.float32), 2 * len(self.vocabulary) + 2
        word_weights = weights[:size].reshape(-1, 2)
        telling = np.flatnonzero(np.abs(word_weights).max(axis=1) >= _LEAST_WEIGHT)
        rows = {self.vocabulary[number - 1]: row for row, number in enumerate(telling.tolist(), 1)}
        return ParagraphModel(
            rows, word_weights[[0, *telling]].round(2), weights[size:], float(fitted.intercept_[0])
        )


def _without_copies(wordings: list[float], labels: list[bool]) -> list[bool]:
    """A passage that many imitations share must not outweigh the others. It counts as what it mostly is:
    that a story may hold a footnote is for the network to learn."""
    pairs = list(zip(wordings, labels, strict=True))
    totals, seen, kept = Counter(pairs), Counter[float](), []
    for wording, label in pairs:
        is_usual = totals[wording, label] >= totals[wording, not label]
        seen[wording] += is_usual
        kept.append(not wording or (is_usual and seen[wording] <= _MOST_COPIES))
    return kept


def _telling_paragraphs(example: Example, chance: np.random.Generator) -> NDArray[np.intp]:
    """Those around the bound, and a few others of each kind."""
    bound, many = int(example.is_right.argmax()), 60 if example.is_real else 6
    near = np.arange(max(bound - 4, 0), min(bound + 5, len(example.is_matter)))
    others = [chance.permutation(np.flatnonzero(example.is_matter == kind))[:many] for kind in (False, True)]
    titles = chance.permutation(np.flatnonzero(example.edge.column("title") * ~example.is_matter))[:many]
    return np.unique(np.concatenate([near, titles, *others]))


def contest(
    example: Example, paragraphs: ParagraphModel, chance: np.random.Generator
) -> tuple[Numbers, NDArray[np.int8]]:
    """The right places (1) and their likeliest rivals (0), filled up to one size (-1)."""
    edge, count = example.edge, len(example.is_right)
    odds, wording = paragraphs.judge(edge)
    step = 1 if edge.side == "end" else -1
    rise = np.roll(odds, -step) - odds
    appeal = (
        rise / 3
        + 2 * edge.column("chapter")
        + np.roll(edge.column("title"), -step)
        + 3 * chance.random(count)
    )
    right = np.flatnonzero(example.is_right)[::-step][:6]
    appeal[np.abs(np.arange(count) - right[0]) < 5] += 10
    appeal[-1 if edge.side == "end" else 0] += 10
    appeal[edge.column("end_mark") + edge.column("first_chapter") > 0] += 4
    rivals = [row for row in np.argsort(-appeal).tolist() if not example.is_right[row]]
    rows = [*right, *rivals][:_RIVALS]
    marks = np.full(_RIVALS, -1, np.int8)
    marks[: len(rows)] = example.is_right[rows]
    return np.pad(places(edge, odds, wording)[rows], ((0, _RIVALS - len(rows)), (0, 0))), marks


def fit_network(features: Numbers, marks: NDArray[np.int8], weights: Numbers, members: int) -> Network:
    """The mean of several networks, which is again one network."""
    real = features[marks >= 0]
    centre, scale = real.mean(axis=0), np.maximum(real.std(axis=0), 0.25)
    fitted = [_descend((features - centre) / scale, marks, weights, seed) for seed in range(members)]
    hidden, biases, output = (np.concatenate(layers, axis=-1) for layers in zip(*fitted, strict=True))
    return Network(hidden / scale[:, None], biases - (centre / scale) @ hidden, output / members)


def _descend(features: Numbers, marks: NDArray[np.int8], weights: Numbers, seed: int) -> list[Numbers]:
    """Adam on the log of the right places' summed chance, with weight decay and some inputs dropped."""
    chance, size = np.random.default_rng(seed), features.shape[2]
    layers = [
        chance.normal(0, spread, shape).astype(np.float32)
        for spread, shape in [(0.05, (size, _UNITS)), (0.05, (_UNITS,)), (0.2, (_UNITS,))]
    ]
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    batches = [
        batch
        for _ in range(_EPOCHS)
        for batch in np.array_split(chance.permutation(len(marks)), len(marks) // _BATCH)
    ]
    for step, batch in enumerate(batches, 1):
        kept = (chance.random((len(batch), 1, size)) > _DROPPED).astype(np.float32) / np.float32(1 - _DROPPED)
        inputs = (features[batch] * kept).reshape(-1, size)
        units = np.maximum(inputs @ layers[0] + layers[1], 0)
        scores = np.where(marks[batch] >= 0, (units @ layers[2]).reshape(len(batch), -1), -np.inf)
        slopes = _softmax(scores) - _softmax(np.where(marks[batch] > 0, scores, -np.inf))
        slopes = (slopes * weights[batch, None]).ravel() / len(batch)
        inner = slopes[:, None] * layers[2] * (units > 0)
        rate = 0.006 * (1 - step / len(batches))
        for layer, mean, square, slope in zip(
            layers, means, squares, [inputs.T @ inner, inner.sum(axis=0), slopes @ units], strict=True
        ):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            layer -= rate * (mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8) + _DECAY * layer)
    return layers


def _softmax(scores: Numbers) -> Numbers:
    raised = np.exp(scores - scores.max(axis=1, keepdims=True))
    return raised / raised.sum(axis=1, keepdims=True)
