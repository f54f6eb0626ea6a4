"""`project.insights.experiments`: the long runs, whose last results are kept until they are run again."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from engine.codebook import labels
from engine.codebook.labels import HAPPY, NOT_HAPPY
from engine.endings.lexicon import read_source
from engine.endings.settings import PUBLISHED
from engine.errors import Problem, StorageProblem
from engine.jobs import Progress, quietly
from engine.learning.scores import FEWEST_OF_EACH
from engine.manager import Manager
from engine.results import replay, study
from engine.results.caveats import familiar
from engine.results.replay import Collection, Replay
from engine.results.study import Study
from store.cache import key_of

STUDY, REPLAY = "study", "replay"


class Experiments(Manager):
    def check_labels(self, code: str, model: str | None = None) -> None:
        """Raises a Problem that says what is missing, if the study and the replay cannot run."""
        with self.project.snapshot():
            task, books = self.project.insights.task(code, model), self.project.novels.by_id()
        happy = study.one_edition_a_work(task, books).examples[1]
        if min(happy.sum(), (~happy).sum()) < FEWEST_OF_EACH:
            # The counts themselves could give a colleague's first labels away.
            raise Problem(
                f"It takes {FEWEST_OF_EACH} happy and {FEWEST_OF_EACH} other labels. Label more novels first."
            )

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
        self.project.endings.analyses.complete(progress)
        self.check_labels(code, PUBLISHED)
        key, result = self._inputs(STUDY, code), study.conduct(self.project, code, others, repeats, progress)
        self._keep(STUDY, code, key, result)
        return result

    def replay(
        self,
        code: str,
        model: str | None = None,
        most_labels: int = replay.MOST_LABELS,
        repeats: int = replay.REPEATS,
        progress: Progress = quietly,
    ) -> Replay:
        """The learning curve of each queue order."""
        _check_positive(labels=most_labels, repeats=repeats)
        self.project.endings.analyses.complete(progress)
        self.check_labels(code, model)
        with self.project.snapshot():
            key, task = self._inputs(REPLAY, code), self.project.insights.task(code, model)
            rows = np.isin(task.novels, list(self.project.labels.gold()))
            books = self.project.novels.by_id()
            is_in_use = task.settings == self.project.endings.settings()
        collection = Collection(task.features[rows], task.happy[rows], task.labelled[rows], task.groups[rows])
        counts, curves = replay.learning_curves(task.method, collection, most_labels, repeats, progress)
        known = int(familiar(task)[rows].sum())
        without_author = sum(not books[novel].author for novel in task.novels[rows].tolist())
        result = Replay(task.settings.model, int(rows.sum()), known, repeats, counts, curves, without_author)
        if is_in_use:
            self._keep(REPLAY, code, key, result)
        return result

    def last_study(self, code: str) -> Study | None:
        stored = self.store.cache.get(STUDY, code, None)
        return Study.of(stored[0]) if stored else None

    def last_replay(self, code: str) -> Replay | None:
        stored = self.store.cache.get(REPLAY, code, None)
        return Replay.of(stored[0]) if stored else None

    def is_current(self, kind: str, code: str) -> bool:
        """Is the last STUDY or REPLAY still that of the project's labels, novels and settings?"""
        return self.store.cache.keys(kind).get(code) == self._inputs(kind, code)

    def _inputs(self, kind: str, code: str) -> str:
        gold, analyses = self.project.labels.gold(), self.project.endings.analyses.keys()
        used = labels.LABELS if kind == REPLAY else (HAPPY, NOT_HAPPY)
        novels = [
            novel
            for novel in self.project.novels.included()
            if novel.language == code and gold.get(novel.id) in used
        ]
        return key_of(
            [(analyses[novel.id], gold[novel.id], novel.author, novel.work) for novel in novels],
            kind == REPLAY and asdict(self.project.endings.settings()),
        )

    def _keep(self, kind: str, code: str, key: str, result: Any) -> None:
        # A read-only project can still be studied.
        with suppress(StorageProblem):
            self.store.cache.put(kind, code, key, asdict(result), {})


def _check_positive(**numbers: int) -> None:
    for name, number in numbers.items():
        if number < 1:
            raise Problem(f"The number of {name} must be at least 1.")
