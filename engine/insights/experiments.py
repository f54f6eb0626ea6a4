"""`project.insights.experiments`: the long runs, whose last results are kept until they are run again."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from engine.codebook.codebook import Asked
from engine.codebook.questions import ENDING, UNSURE
from engine.endings.lexicon import read_source
from engine.endings.settings import PUBLISHED
from engine.errors import Problem, StorageProblem
from engine.insights import replay, study
from engine.insights.replay import Collection, Replay
from engine.insights.study import Study
from engine.jobs import Progress, quietly
from engine.learning.scores import FEWEST_OF_EACH, has_enough
from engine.manager import Manager
from store.cache import key_of

STUDY, REPLAY = "study", "replay"


class Experiments(Manager):
    def check_labels(self, kind: str, code: str, question: Asked = ENDING, model: str | None = None) -> None:
        """Raises a Problem that says what is missing, if the STUDY or the REPLAY cannot run."""
        with self.project.snapshot():
            task = self.project.insights.task(code, PUBLISHED if kind == STUDY else model, question)
            books = self.project.novels.by_id()
        # The counts themselves could give a colleague's first labels away.
        if kind == STUDY and not has_enough(
            study.is_happy(study.one_edition_a_work(task, books)).astype(np.intp)
        ):
            raise Problem(
                f"It takes {FEWEST_OF_EACH} happy and {FEWEST_OF_EACH} other labels. Label more novels first."
            )
        if not has_enough(task.examples[1]):
            raise Problem(f"It takes {FEWEST_OF_EACH} labels each of two answers. Label more novels first.")

    def study(
        self,
        code: str,
        lexicons: Sequence[Sequence[str | Path]] = (),
        repeats: int = study.REPEATS,
        progress: Progress = quietly,
    ) -> Study:
        """Repeat the published study. `lexicons` are further ones to compare, each given as its files."""
        _check_positive(repeats=repeats)
        others = [read_source([Path(file) for file in files], code) for files in lexicons]
        self.project.endings.complete(progress)
        self.check_labels(STUDY, code)
        key, result = (
            self._inputs(STUDY, code, ENDING),
            study.conduct(self.project, code, others, repeats, progress),
        )
        self._keep(STUDY, code, key, result)
        return result

    def replay(
        self,
        code: str,
        model: str | None = None,
        most_labels: int = replay.MOST_LABELS,
        repeats: int = replay.REPEATS,
        progress: Progress = quietly,
        question: Asked = ENDING,
    ) -> Replay:
        """The learning curve of each queue order."""
        _check_positive(labels=most_labels, repeats=repeats)
        models = self.project.models.of(question)
        models.complete(progress, model)
        self.check_labels(REPLAY, code, question, model)
        with self.project.snapshot():
            key, task = (
                self._inputs(REPLAY, code, question),
                self.project.insights.task(code, model, question),
            )
            rows = np.isin(task.novels, list(self.project.labels.of(question).gold()))
            books, is_in_use = self.project.novels.by_id(), task.variant == models.variant()
        collection = Collection(task.question, task.unaided[rows], task.answers[rows], task.groups[rows])
        counts, curves = replay.learning_curves(task.method, collection, most_labels, repeats, progress)
        known = int(task.familiar[rows].sum())
        without_author = sum(not books[novel].author for novel in task.novels[rows].tolist())
        result = Replay(task.variant, int(rows.sum()), known, repeats, counts, curves, without_author)
        if is_in_use:
            self._keep(REPLAY, self._owner(code, question), key, result)
        return result

    def _owner(self, code: str, question: Asked) -> str:
        return f"{code} {self.project.codebook.get(question).id}".strip()

    def last_study(self, code: str) -> Study | None:
        stored = self.store.cache.get(STUDY, code, None)
        return Study.of(stored[0]) if stored else None

    def last_replay(self, code: str, question: Asked = ENDING) -> Replay | None:
        stored = self.store.cache.get(REPLAY, self._owner(code, question), None)
        return Replay.of(stored[0]) if stored else None

    def is_current(self, kind: str, code: str, question: Asked = ENDING) -> bool:
        """Is the last STUDY or REPLAY still that of the project's labels, novels and settings?"""
        return self.store.cache.keys(kind).get(self._owner(code, question)) == self._inputs(
            kind, code, question
        )

    def _inputs(self, kind: str, code: str, question: Asked) -> str:
        labels = self.project.labels.of(question)
        if kind == REPLAY:
            tasks = [task for task in self.project.models.of(question).tasks() if task.language == code]
            # A task has no unsure labels, which cost the replay a turn each.
            return key_of([(task.key, sorted(labels.gold().keys() & task.novels.tolist())) for task in tasks])
        gold, analyses = labels.happy_or_not(), self.project.endings.analyses.keys()
        novels = [
            (analyses[novel.id], gold[novel.id], novel.author, novel.work)
            for novel in self.project.novels.included()
            if novel.language == code and gold.get(novel.id, UNSURE) != UNSURE
        ]
        return key_of(novels, False)

    def _keep(self, kind: str, owner: str, key: str, result: Any) -> None:
        # A read-only project can still be studied.
        with suppress(StorageProblem):
            self.store.cache.put(kind, owner, key, asdict(result), {})


def _check_positive(**numbers: int) -> None:
    for name, number in numbers.items():
        if number < 1:
            raise Problem(f"The number of {name} must be at least 1.")
