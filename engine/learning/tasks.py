"""What one question's models are trained on: a Task for each language, from every source that it has."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from engine.errors import Problem
from engine.jobs import Progress, quietly
from engine.learning.features import Features, Sheet
from engine.learning.learner import Learner
from engine.learning.method import NO_ANSWER, OwnFeatures, Specialist
from engine.learning.scores import author_groups
from engine.learning.training import Task, taught
from engine.library import novels
from engine.library.novel import Novel
from engine.manager import Manager, remembered
from store.cache import key_of

if TYPE_CHECKING:
    from engine.project import Project

DEFAULT = "default"


class Tasks(Manager):
    """Where a method takes `variant`, one of the question's own methods, None means the one in use."""

    def __init__(self, project: Project, id: str) -> None:
        super().__init__(project)
        self.id = id
        self.features = Features(project, id)
        self.own = project.models.specialists.get(id)
        self._unanswered: dict[tuple[str, str], Task] = {}

    def variant(self, chosen: str | None = None) -> str:
        if not self.own and chosen not in (None, DEFAULT):
            name = self.project.codebook.get(self.id).name
            raise Problem(f"The {chosen} method cannot answer “{name}”. Leave the model as it is.")
        return chosen or (self.own.variant() if self.own else DEFAULT)

    def _specialists(self) -> list[Specialist]:
        return self.project.models.specialists_in(self.project.codebook.get(self.id))

    def _own_features(self, variant: str) -> dict[str, OwnFeatures]:
        return self.own.own_features(self.project.codebook.get(self.id), variant) if self.own else {}

    def _is_covered(self, code: str, variant: str) -> bool:
        return self.own is not None and self.own.covers(code, variant)

    def _needs_words(self, variant: str) -> list[str]:
        """The languages. A question's own method needs no help until the scholar has taught it something."""
        owns, is_taught = self._own_features(variant), self.features.is_taught()
        return [
            code
            for code in self.features.readable()
            if not self._is_covered(code, variant) or (is_taught and code in owns and not owns[code].is_fixed)
        ]

    def missing(self) -> set[str]:
        """A key for each thing that `complete` would read."""
        unread = (key for one in self._specialists() for key in one.missing().values())
        return {*unread, *self.features.missing(self._needs_words(self.variant())).values()}

    def is_whole(self) -> bool:
        """A score of the labelled novels that happen to be read already would mislead."""
        return not self.own or self.project.labels.of(self.id).gold().keys().isdisjoint(self.own.missing())

    def complete(self, progress: Progress = quietly, variant: str | None = None) -> None:
        for specialist in self._specialists():
            specialist.complete(progress)
        self.features.complete(self._needs_words(self.variant(variant)), progress)

    @remembered(*novels.TOPICS)
    def _novels_key(self) -> str:
        return key_of([(novel.id, novel.author, novel.work) for novel in self.project.novels.included()])

    def _without_answers(self, code: str, variant: str, own: OwnFeatures | None, words: Sheet | None) -> Task:
        """The answers change far more often than the rest."""
        question = self.project.codebook.get(self.id)
        judged = None if own and own.is_fixed else self.project.reading.judgements(question, code)
        asked = self.id, question.ids, question.scale, variant
        key = key_of(asked, own and own.key, words and words.key, self._novels_key())
        key = f"{key} {judged.key}" if judged else key
        if (known := self._unanswered.get((variant, code))) and known.key == key:
            return replace(known, question=question)
        readable = [part.novels for part in (own, words) if part]
        shared = set.intersection(*map(set, readable))
        ids = [novel for novel in readable[0] if novel in shared]
        parts = [part for part in (own, judged and judged.of(ids), words) if part]
        rows = [np.isin(part.novels, ids) for part in parts]
        books = self.project.novels.by_id()
        self._unanswered[variant, code] = task = Task(
            key,
            question,
            variant,
            code,
            Learner(
                len(question.answers),
                question.scale,
                own.method if own else None,
                own.features.shape[1] if own else 0,
                words.lens if words else None,
                judged is not None,
            ),
            np.array(ids, np.intp),
            author_groups([books[novel] for novel in ids]),
            np.hstack([part.features[kept] for part, kept in zip(parts, rows, strict=True)]),
            np.hstack([part.unaided[kept] for part, kept in zip(parts, rows, strict=True)]),
            own.familiar[rows[0]] if own else np.zeros(len(ids), bool),
            own.unstarted if own else None,
            np.zeros(0, np.intp),
        )
        return task

    def current(self, variant: str | None = None) -> list[Task]:
        """What each language's model is trained on now, if `complete` has read what it needs."""
        variant, gold = self.variant(variant), self.project.labels.of(self.id).gold()
        owns, needy, tasks = self._own_features(variant), self._needs_words(variant), []
        for code in sorted({*owns, *needy}):
            words = self.features.sheet(code) if code in needy else None
            if code in needy and not words:
                continue
            task = self._without_answers(code, variant, owns.get(code), words)
            place = {answer: place for place, answer in enumerate(task.question.ids)}
            answers = [place.get(gold.get(novel, ""), NO_ANSWER) for novel in task.novels.tolist()]
            key = task.key.replace(taught(task.key), key_of(taught(task.key), answers))
            tasks.append(replace(task, key=key, answers=np.array(answers, np.intp)))
        return tasks

    def judged(self, variant: str) -> dict[str, list[int]]:
        """By language, the novels that can have a prediction."""
        readable = self.features.readable()
        found = {code: readable[code] for code in readable if not self._is_covered(code, variant)}
        return found | {code: own.novels for code, own in self._own_features(variant).items()}

    def why_not(self, novel: Novel) -> str | None:
        """Why no model can judge it, however many labels there are."""
        if novel.exclusion:
            return "The novel is excluded."
        if self.own and self._is_covered(novel.language, self.variant()):
            return self.own.why_not(novel.id)
        return self.features.why_not(novel)
