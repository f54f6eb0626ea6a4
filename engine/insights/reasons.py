"""A request to explain one suggestion, in a form that a worker can answer."""

from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from engine.endings.analysis import Analyser
from engine.endings.default import explanation as themes
from engine.endings.default.method import DefaultModel
from engine.endings.endings import sides
from engine.endings.method import CountedModel
from engine.endings.story import Hints
from engine.learning.explanation import PASSAGES, WORDS, Explanation, Push, strongest, word_pushes
from engine.learning.training import Task
from engine.library.novel import Novel
from engine.library.novels import join_bodies
from engine.statistics import Floats
from engine.text.paragraphs import flow
from engine.text.tokens import tokenise

_TAUGHT = "what you taught it"
_REST = "what you taught it, and close reading"


@dataclass(frozen=True)
class Inquiry:
    task: Task
    novel: Novel
    bodies: list[bytes]
    reader: tuple[Analyser, Hints] | None  # if the default model of endings has a say

    @property
    def key(self) -> str:
        """It differs whenever the answer may."""
        return f"{self.task.key} {self.novel.id}"


def explain(inquiry: Inquiry) -> Explanation:
    task, novel, lens = inquiry.task, inquiry.novel, inquiry.task.method.lens
    row = task.novels.tolist().index(novel.id)
    model, features = task.model_for(row), task.features[row : row + 1]
    chances, flowed = model.probabilities(features)[0], flow(join_bodies(inquiry.bodies))
    tokens = tokenise(flowed).within(novel.story)

    def pushes(contrast: Floats) -> tuple[list[Push], list[Push]]:
        return word_pushes(model, lens, contrast, flowed, tokens) if lens else ([], [])

    if inquiry.reader is None:
        first, second = np.argsort(-chances, kind="stable")[:2].tolist()
        names, each = task.question.names, np.eye(len(chances))
        return Explanation(
            (names[first], names[second]), float(chances[first]), *pushes(each[first] - each[second])
        )

    story = inquiry.reader[0].story_of(flowed, tokens, novel.language, inquiry.reader[1])
    own = cast(DefaultModel, cast(CountedModel, model.own).model)
    found = themes.explain(own, story, task.method.own_part(features)[0], task.question.struck)
    if not model.weights:
        return found
    side = np.array(sides(task.question))
    passages, words = pushes((side > 0) / (side > 0).sum() - (side < 0) / (side < 0).sum())
    happy, other = chances[side > 0].sum(), chances[side < 0].sum()
    rest = _REST if task.method.is_judged else _TAUGHT
    listed = {story.language.fold(word.text) for word in found.words}
    words = [replace(word, meaning=_TAUGHT) for word in words if story.language.fold(word.text) not in listed]
    passages = [
        one for one in passages if all(one.end <= had.start or had.end <= one.start for had in found.passages)
    ]
    return replace(
        found,
        probability=float(happy / (happy + other)),
        themes=found.themes | {rest: float(np.log(happy / other) - found.base - sum(found.themes.values()))},
        passages=strongest(found.passages + passages, PASSAGES),
        words=strongest(found.words + words, WORDS),
    )
