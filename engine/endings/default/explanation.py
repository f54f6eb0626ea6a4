"""Why the default model says what it says: its log-odds are a sum over the ending's words."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from engine.codebook.questions import HAPPY, NOT_HAPPY
from engine.endings.default.features import FEATURES, Evidence, read_ending
from engine.endings.default.method import DefaultModel
from engine.endings.story import Story
from engine.learning.explanation import PASSAGES, WORDS, Explanation, Push, passages, strongest
from engine.statistics import Floats

_MEANINGS = {
    "reunion": "being together",
    "future": "looking ahead",
    "epilogue": "the voice of an epilogue",
    "emotions": "emotion lexicon",
}


@dataclass(frozen=True)
class EndingExplanation(Explanation):
    """`base` plus all of `themes` gives the log-odds of `probability`, unless that is at its limit."""

    base: float  # the log-odds of an ending that holds no telling word
    themes: dict[str, float]
    protagonists: list[str]
    ending: tuple[int, int]  # the offsets of the passage that weighs most


def explain(
    model: DefaultModel, story: Story, features: Floats, struck: Iterable[str] = ()
) -> EndingExplanation:
    """`features` is the story's own row."""
    evidence = read_ending(story).without(story, struck)
    weights = model.scale.per_feature(model.weights[int(features[-1])])
    blank = np.append(np.zeros(len(FEATURES)), features[-1])
    words = evidence.words
    return EndingExplanation(
        sides=(HAPPY, NOT_HAPPY),
        probability=float(model.probabilities(features[None])[0]),
        base=float(model.log_odds(blank[None])[0]),
        themes=dict(zip(FEATURES, (evidence.totals() * weights).tolist(), strict=True)),
        passages=strongest(passages(story.text, words, evidence.shares @ weights, story.language), PASSAGES),
        words=strongest(_words(story, evidence, weights), WORDS),
        protagonists=evidence.protagonists,
        ending=(int(words.starts[-min(evidence.length, len(words))]), int(words.ends[-1])),
    )


def _words(story: Story, evidence: Evidence, weights: Floats) -> list[Push]:
    """Each word or phrase where it weighs most. Summed up, faint common words would crowd out the rest."""
    found: dict[str, Push] = {}
    pushes = evidence.shares @ weights
    themes = np.argmax(evidence.shares * weights * np.sign(pushes)[:, None], axis=1)
    for place in np.argsort(-np.abs(pushes))[: np.count_nonzero(pushes)].tolist():
        start, end = int(evidence.words.starts[place]), int(evidence.phrase_ends[place])
        word, theme = story.text[start:end], FEATURES[themes[place]]
        push = Push(word, start, end, float(pushes[place]), _MEANINGS.get(theme, theme))
        found.setdefault(story.language.fold(word), push)
    return list(found.values())
