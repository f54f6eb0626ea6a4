"""The ending models of a project, one per language: training them, and what they say."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from statistics import mean
from typing import TYPE_CHECKING, Any

import numpy as np

from engine.codebook import labels
from engine.codebook.labels import HAPPY, NOT_HAPPY
from engine.endings import analyses
from engine.endings.settings import Settings
from engine.endings.training import Outcome, Task, train
from engine.errors import Problem, StorageProblem
from engine.jobs import Progress, quietly
from engine.learning.scores import Score, author_groups
from engine.library.novel import Novel
from engine.manager import Manager, remembered
from engine.wording import counted
from store.cache import key_of
from store.decisions import WHOLE_PROJECT

if TYPE_CHECKING:
    from engine.project import Project

_CACHE = "ending model"
HISTORY = "ending"  # the kind under which earlier models' labels, settings and scores are stored
INPUTS = (*analyses.TOPICS, *labels.TOPICS)
RESULTS = f"cache:{_CACHE}"


def verdict(probability: float) -> str:
    return HAPPY if probability >= 0.5 else NOT_HAPPY


def describe_prediction(probability: float) -> str:
    return f"{verdict(probability)}, {min(max(probability, 1 - probability), 0.99):.0%}"


@dataclass(frozen=True)
class ModelStatus:
    """How one language's model is doing."""

    score: Score | None
    no_score: str | None  # why
    without_author: int  # labelled novels, each of which counts as an author of its own
    # How many labelled novels the starting model was fitted on, and the score without its labels.
    overlap: dict[str, Any] | None = None


class Endings(Manager):
    """Where a method takes `model`, None means the one chosen in the settings."""

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self.analyses = analyses.Analyses(project)
        self._unsaved: dict[str, Outcome] = {}

    @remembered("settings")
    def settings(self) -> Settings:
        return Settings(**self.project.decisions.latest("settings").get((WHOLE_PROJECT, "endings"), {}))

    def configure(self, settings: Settings) -> None:
        if settings != self.settings():
            with self.project.edit("Change the model's settings"):
                self.project.decide("settings", [(WHOLE_PROJECT, "endings", asdict(settings))])

    def mark_ending(self, novel: int, passage: tuple[int, int] | None) -> None:
        """Say which passage tells the outcome, as in a story told out of order. None means the last."""
        book = self.project.novels.get(novel)
        marks: dict[int, Any] = {volume.id: False for volume in book.volumes}
        if passage:
            volume = book.volume_at(passage[0])
            start, end = (
                max(passage[0] - volume.offset, volume.story[0]),
                min(passage[1] - volume.offset, volume.story[1]),
            )
            if start >= end:
                raise Problem("The ending must lie within the story. Move the story's bounds first.")
            marks[volume.id] = [start, end]
        with self.project.edit(f"Set the ending of “{book.title}”"):
            self.project.decide("ending", [(text, "", mark) for text, mark in marks.items()])

    @remembered(*analyses.TOPICS)
    def _judged(self, model: str) -> dict[str, list[Novel]]:
        """By language, the novels for which the model has features."""
        analysed, by_language = self.analyses.current(), defaultdict(list)
        for novel in sorted(self.project.novels.included(), key=lambda novel: novel.last.hash):
            if novel.id in analysed and model in analysed[novel.id].arrays:
                by_language[novel.language].append(novel)
        return dict(sorted(by_language.items()))

    @remembered(*analyses.TOPICS)
    def _corpora(self, model: str) -> list[Task]:
        """Tasks without their labels, which change far more often than the rest."""
        analysed, settings, tasks = self.analyses.current(), replace(self.settings(), model=model), []
        for code, novels in self._judged(model).items():
            groups, nothing = author_groups(novels), np.zeros(len(novels), bool)
            ids = [novel.id for novel in novels]
            key = key_of(asdict(settings), ids, [analysed[novel].key for novel in ids], groups.tolist())
            features = np.array([analysed[novel].arrays[model] for novel in ids])
            tasks.append(Task(key, code, settings, np.array(ids), features, nothing, nothing, groups))
        return tasks

    def tasks(self, model: str | None = None) -> list[Task]:
        """What each language's model is trained on now."""
        gold, tasks = self.project.labels.gold(), []
        for task in self._corpora(model or self.settings().model):
            given = [gold.get(novel) for novel in task.novels.tolist()]
            happy, other = (np.array([label == wanted for label in given]) for wanted in (HAPPY, NOT_HAPPY))
            key = key_of(task.key, np.flatnonzero(happy).tolist(), np.flatnonzero(other).tolist())
            tasks.append(replace(task, key=key, labelled=happy | other, happy=happy))
        return tasks

    def outcome(self, language: str, model: str | None = None) -> Outcome | None:
        """The latest training, even if labels have come in since."""
        owner = f"{model or self.settings().model} {language}"
        if owner in self._unsaved:
            return self._unsaved[owner]
        stored = self.store.cache.get(_CACHE, owner, None)
        return Outcome(stored[0].pop("key"), *stored) if stored else None

    def is_trained(self, task: Task, scored: bool) -> bool:
        outcome = self.outcome(task.language, task.settings.model)
        return outcome is not None and outcome.key == task.key and outcome.info["scored"] >= scored

    def keep(self, task: Task, outcome: Outcome) -> None:
        owner = f"{task.settings.model} {task.language}"
        if not outcome.info["scored"] and (earlier := self.outcome(task.language, task.settings.model)):
            outcome = _with_earlier_scores(outcome, earlier, task)
        self._unsaved[owner] = outcome
        # A read-only project can still be evaluated and exported.
        with suppress(StorageProblem):
            with self.store.db.transaction():
                self.store.cache.put(
                    _CACHE, owner, outcome.key, outcome.info | {"key": outcome.key}, outcome.arrays
                )
                if outcome.info["scored"] and task.labelled.any():
                    self._record(task, outcome)
            del self._unsaved[owner]

    def _record(self, task: Task, outcome: Outcome) -> None:
        lexicon = self.project.lexicons.source(task.language)
        info = {
            "language": task.language,
            "settings": asdict(task.settings),
            "lexicon": lexicon and lexicon.name,
            "labels": int(task.labelled.sum()),
            "score": outcome.info.get("score"),
        }
        # By novel id: 1 for happy, -1 for not, 0 for none. So it shows later how much a label changed.
        verdicts = np.zeros(task.novels.max() + 1, np.int8)
        verdicts[task.novels] = np.nan_to_num(np.sign(outcome.arrays["probabilities"] - 0.5))
        novels, happy = task.novels[task.labelled].astype(np.int32), task.happy[task.labelled]
        arrays = {"novels": novels, "happy": happy, "verdicts": verdicts}
        self.store.models.add(HISTORY, task.settings.model, info, arrays)

    def train(self, model: str | None = None, progress: Progress = quietly) -> None:
        """Bring the models, their predictions and their scores up to date."""
        self.analyses.complete(progress)
        tasks = [task for task in self.tasks(model) if not self.is_trained(task, scored=True)]
        for done, task in enumerate(tasks):
            progress(done, len(tasks), "Training")
            self.keep(task, train(task, scored=True))

    def predictions(self, model: str | None = None) -> dict[int, float]:
        """The latest probabilities of a happy ending. None comes from a model that saw the novel's label."""
        found: dict[int, float] = {}
        for code, judged in self._judged(model or self.settings().model).items():
            if outcome := self.outcome(code, model):
                novels, probabilities = outcome.arrays["novels"], outcome.arrays["probabilities"]
                known = np.isin(novels, [novel.id for novel in judged]) & ~np.isnan(probabilities)
                found.update(zip(novels[known].tolist(), probabilities[known].tolist(), strict=True))
        return found

    def why_no_prediction(self, novel: int) -> str:
        book, analysis = self.project.novels.get(novel), self.analyses.current().get(novel)
        if book.exclusion:
            return "The novel is excluded."
        if analysis and (reason := analysis.reasons.get(self.settings().model)):
            return reason
        outcome = self.outcome(book.language)
        if analysis and outcome and outcome.info["scored"] and novel in outcome.arrays["novels"]:
            return outcome.info.get("no model", "Other authors' novels have too few labels.")
        return "The model is still learning."

    def standings(self, model: str | None = None) -> dict[str, ModelStatus]:
        """The latest score of each language that has a model."""
        novels, found = self.project.novels.by_id(), {}
        for task in self.tasks(model):
            outcome = self.outcome(task.language, model)
            info = outcome.info if outcome else {}
            score = Score(**info["score"]) if "score" in info else None
            found[task.language] = ModelStatus(
                score,
                None if score else info.get("no score", "The score is being worked out."),
                sum(not novels[novel].author for novel in task.novels[task.labelled].tolist()),
                info.get("overlap"),
            )
        return found

    def evaluate(self, model: str | None = None, progress: Progress = quietly) -> dict[str, Any]:
        """Train, and report each language's score and their mean. Without a score, the figures are None."""
        self.train(model, progress)
        standings = self.standings(model)
        scores = [standing.score for standing in standings.values() if standing.score]
        notes = [f"{code}: {standing.no_score}" for code, standing in standings.items() if standing.no_score]
        if not standings:
            notes.append("There is no novel that the model can judge.")
        if nameless := sum(standing.without_author for standing in standings.values()):
            notes.append(
                f"No author is known for {counted(nameless, 'labelled novel')}. Each counts as an author of "
                "its own, which may flatter the score."
            )
        means = {
            figure: mean(getattr(score, figure) for score in scores) if scores else None
            for figure in ("f1", "auc", "baseline")
        }
        return {
            "model": model or self.settings().model,
            **means,
            "novels": sum(int(task.labelled.sum()) for task in self.tasks(model)),
            "languages": {
                code: standing.score and asdict(standing.score) for code, standing in standings.items()
            },
            "overlap": {code: standing.overlap for code, standing in standings.items() if standing.overlap},
            "notes": notes,
        }


def _with_earlier_scores(outcome: Outcome, earlier: Outcome, task: Task) -> Outcome:
    """Until the folds are run again, show the last score and the labelled novels' last predictions."""
    before = dict(
        zip(earlier.arrays["novels"].tolist(), earlier.arrays["probabilities"].tolist(), strict=True)
    )
    kept = np.array([before.get(novel, np.nan) for novel in task.novels.tolist()])
    probabilities = np.where(task.labelled, kept, outcome.arrays["probabilities"])
    scores = {name: earlier.info[name] for name in ("score", "no score", "overlap") if name in earlier.info}
    return Outcome(outcome.key, outcome.info | scores, {**outcome.arrays, "probabilities": probabilities})
