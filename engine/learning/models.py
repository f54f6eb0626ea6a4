"""`project.models`: a model for each question and language. Training them, and what they say."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from statistics import mean
from typing import TYPE_CHECKING, Any

import numpy as np

from engine.codebook import labels
from engine.codebook.codebook import Asked
from engine.codebook.questions import ENDING, PASSAGE, Question
from engine.errors import Problem, StorageProblem
from engine.jobs import Progress, quietly
from engine.learning import features
from engine.learning.features import Features
from engine.learning.learner import Leaning, Learner
from engine.learning.method import JUDGED, NO_ANSWER, Reading, Specialist
from engine.learning.profiles import Profiles
from engine.learning.scores import Score, author_groups
from engine.learning.training import Outcome, Task, train
from engine.library import novels
from engine.manager import Manager, remembered
from engine.wording import counted
from store.cache import key_of

if TYPE_CHECKING:
    from engine.project import Project

_CACHE = "model"
HISTORY = "ending"  # the kind under which every question's earlier models are stored
INPUTS = (*features.TOPICS, *labels.TOPICS, JUDGED)
RESULTS = f"cache:{_CACHE}"
TOPICS = (*INPUTS, RESULTS)
DEFAULT = "default"

Probabilities = tuple[float, ...]  # in the order of a question's answers


def suggested(question: Question, chances: Sequence[float]) -> str:
    """The id of the likeliest answer."""
    return question.ids[chances.index(max(chances))]


def describe_suggestion(question: Question, chances: Sequence[float]) -> str:
    return f"{question.name_of(suggested(question, chances))}, {min(max(chances), 0.99):.0%}"


@dataclass(frozen=True)
class ModelStatus:
    """How one language's model is doing."""

    score: Score | None
    no_score: str | None  # why
    without_author: int  # labelled novels, each of which counts as an author of its own
    # How many labelled novels the starting model was fitted on, and the score without its labels.
    overlap: dict[str, Any] | None = None


@dataclass(frozen=True)
class Change:
    """What the latest answer, word or evidence did to the suggestions for unlabelled novels."""

    question: str
    changed: int
    compared: int


class Models(Manager):
    """Methods take a question, its id or its name. `of` gives all that there is to know of one's models."""

    def __init__(self, project: Project, specialists: dict[str, Specialist]) -> None:
        super().__init__(project)
        self.profiles = Profiles(project)
        self.specialists = specialists
        self.last_change: Change | None = None  # of the models that were kept through this object
        self._by_question: dict[str, QuestionModels] = {}

    def of(self, question: Asked = ENDING) -> QuestionModels:
        found = self.project.codebook.get(question)
        if found.about == PASSAGE:
            raise Problem(f"“{found.name}” is asked of passages, not of whole novels.")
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
        self.features = Features(project, id)
        self._own = project.models.specialists.get(id)
        self._corpora: dict[tuple[str, str], Task] = {}
        self._unsaved: dict[str, Outcome] = {}
        self._recorded: dict[str, str] = {}

    def variant(self, chosen: str | None = None) -> str:
        if not self._own and chosen not in (None, DEFAULT):
            name = self.project.codebook.get(self.id).name
            raise Problem(f"The {chosen} method cannot answer “{name}”. Leave the model as it is.")
        return chosen or (self._own.variant() if self._own else DEFAULT)

    def _specialists(self) -> list[Specialist]:
        return self.project.models.specialists_in(self.project.codebook.get(self.id))

    def _readings(self, variant: str) -> dict[str, Reading]:
        return self._own.readings(self.project.codebook.get(self.id), variant) if self._own else {}

    def _is_covered(self, code: str, variant: str) -> bool:
        return self._own is not None and self._own.covers(code, variant)

    def _needs_words(self, variant: str) -> list[str]:
        """The languages. A question's own method needs no help until the scholar has taught it something."""
        readings, is_taught = self._readings(variant), self.features.is_taught()
        return [
            code
            for code in self.features.readable()
            if not self._is_covered(code, variant)
            or (is_taught and code in readings and not readings[code].is_fixed)
        ]

    def missing(self) -> set[str]:
        """A key for each thing that `complete` would read."""
        unread = (key for one in self._specialists() for key in one.missing().values())
        return {*unread, *self.features.missing(self._needs_words(self.variant())).values()}

    def is_whole(self) -> bool:
        """A score of the labelled novels that happen to be read already would mislead."""
        return not self._own or self.project.labels.of(self.id).gold().keys().isdisjoint(self._own.missing())

    def complete(self, progress: Progress = quietly, variant: str | None = None) -> None:
        for specialist in self._specialists():
            specialist.complete(progress)
        self.features.complete(self._needs_words(self.variant(variant)), progress)

    @remembered(*novels.TOPICS)
    def _novels_key(self) -> str:
        return key_of([(novel.id, novel.author, novel.work) for novel in self.project.novels.included()])

    def _corpus(self, code: str, variant: str, own: Reading | None, words: features.Sheet | None) -> Task:
        """A task without its answers, which change far more often than the rest."""
        question = self.project.codebook.get(self.id)
        judged = None if own and own.is_fixed else self.project.reading.judgements(question, code)
        key = key_of(self.id, question.ids, variant, own and own.key, words and words.key, self._novels_key())
        key += f" {judged.key}" if judged else ""
        if (known := self._corpora.get((variant, code))) and known.key == key:
            return replace(known, question=question)
        readable = [part.novels for part in (own, words) if part]
        shared = set.intersection(*map(set, readable))
        ids = [novel for novel in readable[0] if novel in shared]
        parts = [part for part in (own, judged and judged.of(ids), words) if part]
        rows = [np.isin(part.novels, ids) for part in parts]
        books = self.project.novels.by_id()
        self._corpora[variant, code] = task = Task(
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

    def tasks(self, variant: str | None = None) -> list[Task]:
        """What each language's model is trained on now, if `complete` has read what it needs."""
        variant, gold = self.variant(variant), self.project.labels.of(self.id).gold()
        readings, needy, tasks = self._readings(variant), self._needs_words(variant), []
        for code in sorted({*readings, *needy}):
            words = self.features.sheet(code) if code in needy else None
            if code in needy and not words:
                continue
            task = self._corpus(code, variant, readings.get(code), words)
            place = {answer: place for place, answer in enumerate(task.question.ids)}
            answers = [place.get(gold.get(novel, ""), NO_ANSWER) for novel in task.novels.tolist()]
            key = task.key.replace(_taught(task.key), key_of(_taught(task.key), answers))
            tasks.append(replace(task, key=key, answers=np.array(answers, np.intp)))
        return tasks

    def _owner(self, code: str, variant: str | None) -> str:
        return f"{self.variant(variant)} {code} {self.id}"

    @remembered(RESULTS)
    def _loaded(self) -> dict[str, Outcome | None]:
        return {}

    def outcome(self, code: str, variant: str | None = None) -> Outcome | None:
        """The latest training for the question's present answers, even if labels have come in since."""
        owner, loaded = self._owner(code, variant), self._loaded()
        if owner not in loaded:
            stored = self.store.cache.get(_CACHE, owner, None)
            loaded[owner] = Outcome(stored[0].pop("key"), *stored) if stored else None
        found = self._unsaved.get(owner) or loaded[owner]
        return found if found and found.info["answers"] == self.project.codebook.get(self.id).ids else None

    def is_trained(self, task: Task, scored: bool) -> bool:
        outcome = self.outcome(task.language, task.variant)
        return outcome is not None and outcome.key == task.key and outcome.info["scored"] >= scored

    def keep(self, task: Task, outcome: Outcome) -> None:
        owner, earlier = self._owner(task.language, task.variant), self.outcome(task.language, task.variant)
        if earlier and not outcome.info["scored"]:
            if _taught(earlier.key) != _taught(task.key):
                self.project.models.last_change = _change(task, earlier, outcome)
            outcome = _with_earlier_scores(outcome, earlier, task)
        self._unsaved[owner] = outcome
        # A read-only project can still be evaluated and exported.
        with suppress(StorageProblem):
            with self.store.db.transaction():
                info = outcome.info | {"key": outcome.key}
                self.store.cache.put(_CACHE, owner, outcome.key, info, outcome.arrays)
                if (
                    outcome.info["scored"]
                    and task.labelled.any()
                    and self._recorded.get(owner) != _taught(task.key)
                ):
                    self._record(task, outcome)
                    self._recorded[owner] = _taught(task.key)
            del self._unsaved[owner]

    def _record(self, task: Task, outcome: Outcome) -> None:
        info = {
            "question": self.id,
            "answers": task.question.ids,
            "language": task.language,
            "labels": int(task.labelled.sum()),
            "score": outcome.info.get("score"),
            **(self._own.setup(task.language, task.variant) if self._own else {}),
        }
        # By novel id, so that it shows later how much a label changed.
        suggested = np.full(task.novels.max() + 1, NO_ANSWER, np.int8)
        suggested[task.novels] = _suggested(outcome.arrays["probabilities"])
        arrays: dict[str, np.ndarray] = {
            "novels": task.novels[task.labelled].astype(np.int32),
            "answers": task.answers[task.labelled].astype(np.int8),
            "suggested": suggested,
        }
        self.store.models.add(HISTORY, task.variant, info, arrays)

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
        variant, found = self.variant(variant), dict[int, Probabilities]()
        judged = {
            code: ids for code, ids in self.features.readable().items() if not self._is_covered(code, variant)
        }
        judged |= {code: reading.novels for code, reading in self._readings(variant).items()}
        for code, ids in judged.items():
            if outcome := self.outcome(code, variant):
                novels, rows = (
                    outcome.arrays["novels"],
                    outcome.arrays["unaided" if unaided else "probabilities"],
                )
                known = np.isin(novels, ids) & ~np.isnan(rows[:, 0])
                found.update(zip(novels[known].tolist(), map(tuple, rows[known].tolist()), strict=True))
        return found

    def why_no_prediction(self, novel: int) -> str:
        book = self.project.novels.get(novel)
        if book.exclusion:
            return "The novel is excluded."
        is_covered = self._is_covered(book.language, self.variant())
        if reason := self._own.why_not(novel) if self._own and is_covered else self.features.why_not(book):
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
        books, found = self.project.novels.by_id(), {}
        for task in self.tasks(variant):
            outcome = self.outcome(task.language, variant)
            info = outcome.info if outcome else {}
            score = Score(**info["score"]) if "score" in info else None
            found[task.language] = ModelStatus(
                score,
                None if score else info.get("no score", "The score is being worked out."),
                sum(not books[novel].author for novel in task.novels[task.labelled].tolist()),
                info.get("overlap"),
            )
        return found

    def evaluate(self, variant: str | None = None, progress: Progress = quietly) -> dict[str, Any]:
        """Train, and report each language's score and their mean. Without a score, the figures are None."""
        self.train(variant, progress)
        standings, tasks, question = (
            self.standings(variant),
            self.tasks(variant),
            self.project.codebook.get(self.id),
        )
        scores = [standing.score for standing in standings.values() if standing.score]
        notes = [f"{code}: {standing.no_score}" for code, standing in standings.items() if standing.no_score]
        if not standings:
            notes.append("There is no novel that the model can judge.")
        if nameless := sum(standing.without_author for standing in standings.values()):
            notes.append(
                f"No author is known for {counted(nameless, 'labelled novel')}. Each counts as an author of "
                "its own, which may flatter the score."
            )
        languages = {}
        for task in tasks:
            counts, score = Counter(task.answers.tolist()), standings[task.language].score
            given = {name: counts[place] for place, name in enumerate(question.names)}
            languages[task.language] = score and asdict(score) | {"answers": given}
        means = {
            figure: mean(getattr(score, figure) for score in scores) if scores else None
            for figure in ("f1", "auc", "baseline")
        }
        return {
            "question": question.name,
            "model": self.variant(variant),
            **means,
            "novels": sum(int(task.labelled.sum()) for task in tasks),
            "languages": languages,
            "overlap": {code: standing.overlap for code, standing in standings.items() if standing.overlap},
            "notes": notes,
        }


def _taught(key: str) -> str:
    """A task's key without the close readings. They come by the hundred, and are no step of a person's."""
    return key.partition(" ")[0]


def _suggested(probabilities: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(probabilities[:, 0]), NO_ANSWER, probabilities.argmax(axis=1))


def _before(task: Task, earlier: Outcome, array: str) -> np.ndarray:
    """An earlier outcome's probabilities, for the task's novels."""
    found = np.full((len(task.novels), task.method.answers), np.nan)
    _, now, then = np.intersect1d(task.novels, earlier.arrays["novels"], return_indices=True)
    found[now] = earlier.arrays[array][then]
    return found


def _change(task: Task, earlier: Outcome, outcome: Outcome) -> Change:
    then, now = (
        _suggested(_before(task, earlier, "probabilities")),
        _suggested(outcome.arrays["probabilities"]),
    )
    both = (then != NO_ANSWER) & (now != NO_ANSWER)
    return Change(task.question.id, int((then != now)[both].sum()), int(both.sum()))


def _with_earlier_scores(outcome: Outcome, earlier: Outcome, task: Task) -> Outcome:
    """Until the folds are run again, show the last score and the labelled novels' last predictions."""
    arrays = {
        name: np.where(task.labelled[:, None], _before(task, earlier, name), outcome.arrays[name])
        for name in ("probabilities", "unaided")
    }
    scores = {name: earlier.info[name] for name in ("score", "no score", "overlap") if name in earlier.info}
    return Outcome(outcome.key, outcome.info | scores, {**outcome.arrays, **arrays})
