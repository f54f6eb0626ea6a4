"""The learner that every question has: a least-squares SVM that weighs its sources by the answers.

It starts from what the typical words, the evidence, a language model and the question's own method say.
Each group of features has its own regularisation, which MacKay's evidence rule fits: a source that the
answers do not bear out fades, and a few answers cannot drown one that is good.
"""

from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.errors import Problem
from engine.learning.lens import Lens
from engine.learning.method import Answers, Method, Model
from engine.statistics import Flags, Floats

OWN, WORDS, EVIDENCE, ANSWERS, READING = "own", "words", "evidence", "answers", "reading"

# Before any answer: how much of the answers' variance each group may explain, beyond its starting weights.
_FREEDOM = {"typical": 0.02, "topics": 0.05, "styles": 0.05, "clues": 0.1, "marked": 0.02, "offset": 0.02}
_FREEDOM |= {"judged": 0.05}
_BESIDE_OWN = 0.3  # a question's own method leaves less to explain
_WORDS_WEIGHT, _EVIDENCE_WEIGHT = 0.7, 0.3
# Where a language model has read a novel, it takes over a little more than half of the others' say.
_JUDGED_WEIGHT, _DISPLACED = 0.6, {OWN: 0.52, WORDS: 0.6}
_HALF_TRUSTED = 3  # novels with evidence
_NOISE = 0.6
# The starting values weigh as much as so many observations.
_FIRMNESS, _NOISE_FIRMNESS, _SHARE_FIRMNESS = 4, 40, 3
_ROUNDS = 6
_LEAST_LIKELY = 0.01
_LEANING = 12  # words for each answer


class Leaning(NamedTuple):
    word: str
    answer: int  # its place


class _Columns(NamedTuple):
    own: Floats
    judged: Floats
    typical: Floats
    topics: Floats
    styles: Floats
    evidence: Floats
    clues: Floats


@dataclass(frozen=True)
class Blend:
    """The log-probabilities of the own method, plus a linear function of the lens's columns and the clues."""

    learner: "Learner"
    own: Model | None
    weights: dict[str, Floats]  # for each kind of column, by answers. Evidence has weights on the topics
    bias: Floats

    def _scores(self, features: Floats) -> dict[str, Floats]:
        columns, weights = self.learner.split(features), self.weights
        scores = {OWN: np.log(np.maximum(self.own.probabilities(columns.own), 1e-9))} if self.own else {}
        if self.learner.lens:
            scores[WORDS] = columns.typical @ weights["typical"]
            scores[EVIDENCE] = columns.topics @ weights["evidence"]
            learnt = [getattr(columns, name) @ weights[name] for name in ("topics", "styles", "clues")]
            scores[ANSWERS] = np.sum(learnt, axis=0)
        if self.learner.is_judged:
            scores[READING] = columns.judged @ weights["judged"]
            for source, part in self.learner.displaced(columns, self.own).items():
                scores[source] -= part @ weights["judged"]
        return scores

    def probabilities(self, features: Floats) -> Floats:
        if self.own and not self.weights:
            return self.own.probabilities(self.learner.own_part(features))
        scores = self.bias + sum(self._scores(features).values())
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        # No count of words can be certain.
        floor = _LEAST_LIKELY / (len(self.bias) - 1)
        return floor + (1 - floor * len(self.bias)) * odds / odds.sum(axis=1, keepdims=True)

    def sources(self, features: Floats) -> dict[str, float]:
        """Each source's share in what tells these novels apart."""
        spreads = {
            name: float((scores - scores.mean(axis=1, keepdims=True)).std(axis=0).mean())
            for name, scores in self._scores(features).items()
        }
        return {name: spread / sum(spreads.values()) for name, spread in spreads.items() if spread > 1e-9}

    def word_weights(self) -> Floats:
        """Words by answers."""
        assert self.learner.lens
        weights = self.weights
        return self.learner.lens.word_weights(
            np.vstack([weights["typical"], weights["topics"] + weights["evidence"], weights["styles"]])
        )

    def leaning(self) -> list[Leaning]:
        """The words that move most novels towards each answer, the strongest first."""
        if not (lens := self.learner.lens):
            return []
        weights = self.word_weights()
        sway = (weights - weights.mean(axis=1, keepdims=True)) * np.sqrt(lens.variation)[:, None]
        sway[sway < sway.max(axis=1, keepdims=True)] = 0
        return [
            Leaning(lens.vectors.words[row], answer)
            for answer, column in enumerate(sway.T)
            for row in np.argsort(-column)[:_LEANING].tolist()
            if column[row] > 1e-9
        ]


@dataclass(frozen=True)
class Learner:
    """A row of features is the own method's, the Judgements', then the Sheet's. Any may be missing."""

    answers: int
    is_scale: bool
    own: Method | None = None
    own_width: int = 0
    lens: Lens | None = None
    is_judged: bool = False

    def own_part(self, features: Floats) -> Floats:
        return features[:, : self.own_width]

    def split(self, features: Floats) -> _Columns:
        lens = self.lens
        topics, styles = (lens.topics.shape[1], lens.styles.shape[1]) if lens else (0, 0)
        widths = [self.own_width, self.answers * self.is_judged, self.answers, topics, styles, topics]
        return _Columns(*np.split(features, np.cumsum(widths), axis=1))

    def displaced(self, columns: _Columns, own: Model | None) -> dict[str, Floats]:
        """By source, what a language model's judgement stands in for. Nothing, for an unread novel."""
        is_read, parts = columns.judged.any(axis=1, keepdims=True), {}
        if own and len(columns.judged):
            scores = np.log(np.maximum(own.probabilities(columns.own), _LEAST_LIKELY))
            parts[OWN] = scores - scores.mean(axis=1, keepdims=True)
        if self.lens:
            parts[WORDS] = columns.typical * (_BESIDE_OWN if own else 1)
        return {source: _DISPLACED[source] * is_read * part for source, part in parts.items()}

    def _targets(self) -> Floats:
        """A point for each answer: along a line for a scale, or else all equally far apart."""
        points = np.arange(self.answers, dtype=float)[:, None] if self.is_scale else np.eye(self.answers)
        points -= points.mean(axis=0)
        return points / np.sqrt((points**2).sum() / self.answers)

    def fit(self, features: Floats, answers: Answers) -> Blend:
        own = None
        if self.own and not self.lens and not self.is_judged:
            return Blend(self, self.own.fit(self.own_part(features), answers), {}, np.zeros(self.answers))
        if self.own:
            with suppress(Problem):
                own = self.own.fit(self.own_part(features), answers)
        columns = self.split(features.astype(float))
        if not (own or self.is_judged or (self.lens and self.lens.has_words) or len(np.unique(answers)) > 1):
            raise Problem("Give a few typical words for the answers, or label two novels differently.")

        counts, points = np.bincount(answers, minlength=self.answers), self._targets()
        room = _BESIDE_OWN if own else 1
        shares = (counts + _SHARE_FIRMNESS) / (counts + _SHARE_FIRMNESS).sum()
        groups: dict[str, Floats] = {"offset": np.ones((len(answers), 1))}
        starts = {}
        if self.lens:
            directions, groups["marked"] = self._evidence(columns, answers)
            groups |= {name: getattr(columns, name) for name in ("typical", "topics", "styles", "clues")}
            starts["typical"] = room * _WORDS_WEIGHT * _pulls(points, self.lens.typical.max(axis=0) > 0)
            evident = np.bincount(answers, columns.evidence.any(axis=1), self.answers)[:, None]
            trust = evident / (evident + _HALF_TRUSTED)
            starts["marked"] = room * _EVIDENCE_WEIGHT * _pulls(points, evident[:, 0] > 0) * trust
        if self.is_judged:
            groups["judged"] = columns.judged - sum(self.displaced(columns, own).values())
            starts["judged"] = _JUDGED_WEIGHT * _pulls(points, np.ones(self.answers, bool))
        starts = {
            name: starts.get(name, np.zeros((groups[name].shape[1], points.shape[1]))) for name in groups
        }

        widths = [len(start) for start in starts.values()]
        inputs, start = np.hstack(list(groups.values())), np.vstack(list(starts.values()))
        left = points[answers] - inputs @ start
        if own and len(answers):
            left -= own.probabilities(columns.own) @ points
        # An own method knows how common each answer is. Otherwise that is added only at the end.
        emphasis = np.ones(len(answers)) if own else _emphasis(counts, shares)[answers]
        freedom = room / self._directions * np.array([_FREEDOM[name] for name in groups])
        learnt, error = _regress(inputs, left, emphasis, widths, freedom, self._directions)

        # As in discriminant analysis: each answer's novels scatter about its point, by the error.
        slopes = points.T * self._directions / error
        weights = dict(zip(groups, np.split((start + learnt) @ slopes, np.cumsum(widths)[:-1]), strict=True))
        if self.lens:
            weights["evidence"] = directions @ weights.pop("marked")
        bias = weights.pop("offset")[0]
        if not own:
            bias = bias + np.log(shares) - (1 - error) * (points.T * slopes).sum(axis=0) / 2
        return Blend(self, own, weights, bias)

    @property
    def _directions(self) -> int:
        """In how many directions the answers differ."""
        return 1 if self.is_scale else self.answers - 1

    def _evidence(self, columns: _Columns, answers: Answers) -> tuple[Floats, Floats]:
        """Each answer's direction among the topics, and the novels' scores in those.

        A novel's own evidence would surely suit it, so its score is by that of the others.
        """
        assert self.lens
        mine = np.eye(self.answers)[answers]
        sums = columns.evidence.T @ mine
        spread = np.sqrt(self.lens.topic_variances @ sums**2)
        scale = 1 / np.where(spread > 1e-9, spread, np.inf)
        own = (columns.topics * columns.evidence).sum(axis=1, keepdims=True) * mine
        return sums * scale, (columns.topics @ sums - own) * scale


def _emphasis(counts: Answers, shares: Floats) -> Floats:
    """For each answer, what one of its novels counts as. A rare answer's count more."""
    if not counts.any():
        return np.ones(len(counts))
    # Uneven emphasis makes fewer novels count in effect, and novels with one answer tell nothing apart.
    effective = (counts @ (1 / shares)) / (counts @ (1 / shares**2))
    variety = (1 - ((counts / counts.sum()) ** 2).sum()) / (1 - (shares**2).sum())
    return effective * variety / shares


def _pulls(points: Floats, has_score: Flags) -> Floats:
    """Each answer's score pulls towards its point. Where few answers have one, each pulls the more."""
    pulls = points * has_score[:, None]
    return pulls / (np.linalg.norm(pulls, axis=1).sum() or 1)


def _regress(
    inputs: Floats, targets: Floats, emphasis: Floats, widths: list[int], freedom: Floats, directions: int
) -> tuple[Floats, float]:
    """Weights, and the squared error to expect on a new novel. `freedom` is each group's variance."""
    inputs, targets, novels = (
        inputs * emphasis[:, None] ** 0.5,
        targets * emphasis[:, None] ** 0.5,
        emphasis.sum(),
    )
    group = np.repeat(np.arange(len(widths)), widths)
    gram, pull = inputs.T @ inputs, inputs.T @ targets
    variances, scatter = freedom, _NOISE
    for _ in range(_ROUNDS):
        inverse = np.linalg.inv(gram + np.diag(scatter / directions / variances[group]))
        weights = inverse @ pull
        used = np.bincount(group, (inverse * gram).sum(axis=1), len(widths))
        sizes = np.bincount(group, (weights**2).sum(axis=1), len(widths)) / directions
        misses = ((targets - inputs @ weights) ** 2).sum(axis=1)
        variances = (sizes + _FIRMNESS * freedom) / (used + _FIRMNESS)
        scatter = (misses.sum() + _NOISE_FIRMNESS * _NOISE) / (max(novels - used.sum(), 0) + _NOISE_FIRMNESS)
    left_out = misses / (1 - (inputs @ inverse * inputs).sum(axis=1)) ** 2
    return weights, min(float((left_out.sum() + _NOISE_FIRMNESS * _NOISE) / (novels + _NOISE_FIRMNESS)), 1)
