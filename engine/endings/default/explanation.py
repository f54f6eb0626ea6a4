"""Why the model says what it says. It is linear, so its log-odds are a sum over the ending's words."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from engine.endings.default.features import FEATURES, Evidence, read_ending
from engine.endings.default.method import DefaultMethod, DefaultModel
from engine.endings.story import Story
from engine.endings.training import Task
from engine.learning.scores import author_folds
from engine.statistics import Floats
from engine.text.tokens import SPACE, STOP

PASSAGES, WORDS = 3, 8  # each way
_SHORTEST_PASSAGE, _LONG_PASSAGE, _LONGEST_PASSAGE = 10, 45, 80  # in words
_FAINTEST = 0.005
_MEANINGS = {
    "reunion": "being together",
    "future": "looking ahead",
    "epilogue": "the voice of an epilogue",
    "emotions": "emotion lexicon",
}


@dataclass(frozen=True)
class Push:
    """A part of the text, and what it added to the log-odds of a happy ending."""

    text: str
    start: int
    end: int
    log_odds: float


@dataclass(frozen=True)
class WordPush(Push):
    theme: str  # the one of FEATURES through which it added most

    @property
    def meaning(self) -> str:
        """What the word counts as, which a faint one such as “their” or “has” does not show by itself."""
        return _MEANINGS.get(self.theme, self.theme)


AnyPush = TypeVar("AnyPush", bound=Push)


@dataclass(frozen=True)
class Explanation:
    """`base` plus all of `themes` gives the log-odds of `probability`, unless that is at its limit."""

    probability: float
    base: float  # the log-odds of an ending that holds no telling word
    themes: dict[str, float]
    # Strongest first. Those towards a happy ending are positive.
    passages: list[Push]
    words: list[WordPush]
    protagonists: list[str]
    ending: tuple[int, int]  # the offsets of the passage that weighs most


def explain_novel(task: Task, novel: int, story: Story) -> Explanation:
    """Explain the prediction that training on the task gives: for a labelled novel, that of its fold."""
    row = task.novels.tolist().index(novel)
    features, happy, groups = task.examples
    if task.labelled[row]:
        folds = author_folds(groups)
        others = folds != folds[task.labelled[:row].sum()]
        features, happy = features[others], happy[others]
    return explain(DefaultMethod(task.language).fit(features, happy), story, task.features[row])


def explain(model: DefaultModel, story: Story, features: Floats) -> Explanation:
    """`features` is the story's own row."""
    evidence = read_ending(story)
    weights = model.scale.per_feature(model.weights[int(features[-1])])
    pushes = evidence.shares @ weights
    blank = np.append(np.zeros(len(FEATURES)), features[-1])
    words = evidence.words
    return Explanation(
        probability=float(model.probabilities(features[None])[0]),
        base=float(model.log_odds(blank[None])[0]),
        themes=dict(zip(FEATURES, (evidence.totals() * weights).tolist(), strict=True)),
        passages=_strongest(_passages(story, evidence, pushes), PASSAGES),
        words=_strongest(_words(story, evidence, weights), WORDS),
        protagonists=evidence.protagonists,
        ending=(int(words.starts[-min(evidence.length, len(words))]), int(words.ends[-1])),
    )


def _strongest(pushes: list[AnyPush], count: int) -> list[AnyPush]:
    ordered = sorted(pushes, key=lambda push: -abs(push.log_odds))
    happy = [push for push in ordered if push.log_odds > _FAINTEST][:count]
    unhappy = [push for push in ordered if push.log_odds < -_FAINTEST][:count]
    return sorted(happy + unhappy, key=lambda push: -abs(push.log_odds))


def _passages(story: Story, evidence: Evidence, pushes: Floats) -> list[Push]:
    passages = []
    for first, last in _cut(story.language.pauses(evidence.words)):
        start, end = int(evidence.words.starts[first]), int(evidence.words.ends[last])
        passages.append(Push(story.text[start:end], start, end, float(pushes[first : last + 1].sum())))
    return passages


def _cut(pauses: NDArray[np.uint8]) -> list[tuple[int, int]]:
    """The first and last words of sentences. Short ones are joined, and long ones split."""
    passages, first = [], 0
    for last, pause in enumerate(pauses.tolist()):
        enough = _SHORTEST_PASSAGE if pause >= STOP else _LONGEST_PASSAGE if pause == SPACE else _LONG_PASSAGE
        if last + 1 - first >= enough or last == len(pauses) - 1:
            passages.append((first, last))
            first = last + 1
    return passages


def _words(story: Story, evidence: Evidence, weights: Floats) -> list[WordPush]:
    """Each word or phrase where it weighs most. Summed up, faint common words would crowd out the rest."""
    strongest: dict[str, WordPush] = {}
    pushes = evidence.shares @ weights
    themes = np.argmax(evidence.shares * weights * np.sign(pushes)[:, None], axis=1)
    for place in np.argsort(-np.abs(pushes))[: np.count_nonzero(pushes)].tolist():
        start, end = int(evidence.words.starts[place]), int(evidence.phrase_ends[place])
        word = story.text[start:end]
        push = WordPush(word, start, end, float(pushes[place]), FEATURES[themes[place]])
        strongest.setdefault(story.language.fold(word), push)
    return list(strongest.values())
