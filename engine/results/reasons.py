"""A request to explain one suggestion, in a form that a worker can answer."""

from dataclasses import dataclass

from engine.endings.analysis import Analyser
from engine.endings.default.explanation import Explanation as Reasons
from engine.endings.default.explanation import explain_novel
from engine.endings.story import Hints
from engine.endings.training import Task
from engine.library.novel import Novel
from engine.library.novels import join_bodies

__all__ = ["Question", "Reasons", "answer"]


@dataclass(frozen=True)
class Question:
    task: Task
    novel: Novel
    bodies: list[bytes]
    analyser: Analyser
    hints: Hints

    @property
    def key(self) -> str:
        """It differs whenever the answer may."""
        return f"{self.task.key} {self.novel.id}"


def answer(question: Question) -> Reasons:
    novel = question.novel
    story = question.analyser.story(join_bodies(question.bodies), novel.story, novel.language, question.hints)
    return explain_novel(question.task, novel.id, story)
