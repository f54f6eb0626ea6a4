"""`project.models`: a model for each question and language. Training them, and what they say."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from engine.codebook import labels
from engine.codebook.codebook import Asked
from engine.codebook.questions import ENDING, Question
from engine.jobs import Progress, quietly
from engine.learning import features
from engine.learning.evaluation import ModelStatus, report
from engine.learning.learner import Leaning
from engine.learning.method import JUDGED, Probabilities, Specialist
from engine.learning.outcomes import RESULTS, Change, Outcomes
from engine.learning.profiles import Profiles
from engine.learning.tasks import Tasks
from engine.learning.training import Outcome, train
from engine.manager import Manager

if TYPE_CHECKING:
    from engine.project import Project

INPUTS = (*features.TOPICS, *labels.TOPICS, JUDGED)
TOPICS = (*INPUTS, RESULTS)


def suggested(question: Question, chances: Probabilities) -> str:
    """The id of the likeliest answer."""
    return question.ids[chances.index(max(chances))]


def describe_suggestion(question: Question, chances: Probabilities) -> str:
    return f"{question.name_of(suggested(question, chances))}, {min(max(chances), 0.99):.0%}"


class Models(Manager):
    """Methods take a question, its id or its name. `of` gives all that there is to know of one's models."""

    def __init__(self, project: Project, specialists: dict[str, Specialist]) -> None:
        super().__init__(project)
        self.profiles = Profiles(project)
        self.specialists = specialists
        self.last_change: Change | None = None  # of the models that were kept through this object
        self._by_question: dict[str, QuestionModels] = {}

    def of(self, question: Asked = ENDING) -> QuestionModels:
        found = self.project.codebook.about_novels(question)
        if found.id not in self._by_question:
            self._by_question[found.id] = QuestionModels(self.project, found.id)
        return self._by_question[found.id]

    def specialists_in(self, question: Question) -> list[Specialist]:
        """Its own, and those of other questions about the same part of a novel."""
        return [
            one
            for id, one in self.specialists.items()
            if self.project.codebook.get(id).about == question.about
        ]

    def all(self) -> list[QuestionModels]:
        return list(map(self.of, self.project.codebook.of_novels()))

    def complete(self, progress: Progress = quietly) -> None:
        """Read whatever the models need and lack."""
        for each in self.all():
            each.complete(progress)

    def train(self, question: Asked | None = None, progress: Progress = quietly) -> None:
        """Bring the predictions and scores up to date, of one question or of all."""
        for each in self.all() if question is None else [self.of(question)]:
            each.train(progress=progress)

    def predictions(self, question: Asked = ENDING, unaided: bool = False) -> dict[int, Probabilities]:
        return self.of(question).predictions(unaided=unaided)

    def why_no_prediction(self, question: Asked, novel: int) -> str:
        return self.of(question).why_no_prediction(novel)


class QuestionModels(Manager):
    """Where a method takes `variant`, one of the question's own methods, None means the one in use."""

    def __init__(self, project: Project, id: str) -> None:
        super().__init__(project)
        self.id = id
        self._tasks, self._outcomes = tasks, outcomes = Tasks(project, id), Outcomes(project, id)
        self.tasks, self.variant, self.is_whole = tasks.current, tasks.variant, tasks.is_whole
        self.missing, self.complete = tasks.missing, tasks.complete
        self.is_trained, self.keep = outcomes.is_trained, outcomes.keep

    def outcome(self, code: str, variant: str | None = None) -> Outcome | None:
        return self._outcomes.latest(code, self.variant(variant))

    def train(self, variant: str | None = None, progress: Progress = quietly) -> None:
        """Bring the models, their predictions and their scores up to date."""
        self.complete(progress, variant)
        tasks = [task for task in self.tasks(variant) if not self.is_trained(task, scored=True)]
        for done, task in enumerate(tasks):
            progress(done, len(tasks), "Training")
            self.keep(task, train(task, scored=True))

    def predictions(self, variant: str | None = None, unaided: bool = False) -> dict[int, Probabilities]:
        """Those of the latest training. None comes from a model that saw the novel's label.

        `unaided` ones, which scores and estimates need, also ignore what readers have marked in the novel.
        """
        found = dict[int, Probabilities]()
        for code, ids in self._tasks.judged(self.variant(variant)).items():
            if outcome := self.outcome(code, variant):
                novels = outcome.arrays["novels"]
                rows = outcome.arrays["unaided" if unaided else "probabilities"]
                known = np.isin(novels, ids) & ~np.isnan(rows[:, 0])
                found.update(zip(novels[known].tolist(), map(tuple, rows[known].tolist()), strict=True))
        return found

    def why_no_prediction(self, novel: int) -> str:
        book = self.project.novels.get(novel)
        if reason := self._tasks.why_not(book):
            return reason
        outcome = self.outcome(book.language)
        if outcome and novel in outcome.arrays["novels"]:
            if "no model" in outcome.info:
                return outcome.info["no model"]
            if outcome.info["scored"]:
                return "Other authors' novels have too few labels."
        return "The model is still learning."

    def leaning(self, code: str) -> list[Leaning]:
        """The words that sway the latest model most, for each answer."""
        outcome = self.outcome(code)
        return [Leaning(*each) for each in outcome.info.get("leaning", [])] if outcome else []

    def sources(self, code: str) -> dict[str, float]:
        """Each source's share of the say in the latest model."""
        outcome = self.outcome(code)
        return outcome.info.get("sources", {}) if outcome else {}

    def standings(self, variant: str | None = None) -> dict[str, ModelStatus]:
        """The latest score of each language that has a model."""
        books = self.project.novels.by_id()
        return {
            task.language: ModelStatus.of(task, self.outcome(task.language, variant), books)
            for task in self.tasks(variant)
        }

    def evaluate(self, variant: str | None = None, progress: Progress = quietly) -> dict[str, Any]:
        """Train, and report each language's score and their mean."""
        self.train(variant, progress)
        asked = {"question": self.project.codebook.get(self.id).name, "model": self.variant(variant)}
        return asked | report(self.tasks(variant), self.standings(variant))
