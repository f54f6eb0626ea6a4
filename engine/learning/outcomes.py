"""Keep what one question's trainings gave: the latest predictions, and a record of each earlier model."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from engine.errors import StorageProblem
from engine.learning.method import NO_ANSWER
from engine.learning.training import Outcome, Task, taught
from engine.manager import Manager, remembered

if TYPE_CHECKING:
    from engine.project import Project

_CACHE = "model"
RESULTS = f"cache:{_CACHE}"
HISTORY = "ending"  # the kind under which every question's earlier models are stored


@dataclass(frozen=True)
class Change:
    """What the latest answer, word or evidence did to the suggestions for unlabelled novels."""

    question: str
    changed: int
    compared: int


class Outcomes(Manager):
    def __init__(self, project: Project, id: str) -> None:
        super().__init__(project)
        self.id = id
        self._unsaved: dict[str, Outcome] = {}
        self._recorded: dict[str, str] = {}

    def _owner(self, code: str, variant: str) -> str:
        return f"{variant} {code} {self.id}"

    @remembered(RESULTS)
    def _loaded(self) -> dict[str, Outcome | None]:
        return {}

    def latest(self, code: str, variant: str) -> Outcome | None:
        """The training for the question's present answers, even if labels have come in since."""
        owner, loaded = self._owner(code, variant), self._loaded()
        if owner not in loaded:
            stored = self.store.cache.get(_CACHE, owner, None)
            loaded[owner] = Outcome(stored[0].pop("key"), *stored) if stored else None
        found = self._unsaved.get(owner) or loaded[owner]
        return found if found and found.info["answers"] == self.project.codebook.get(self.id).ids else None

    def is_trained(self, task: Task, scored: bool) -> bool:
        outcome = self.latest(task.language, task.variant)
        return outcome is not None and outcome.key == task.key and outcome.info["scored"] >= scored

    def keep(self, task: Task, outcome: Outcome) -> None:
        owner, earlier = self._owner(task.language, task.variant), self.latest(task.language, task.variant)
        if earlier and not outcome.info["scored"]:
            if taught(earlier.key) != taught(task.key):
                self.project.models.last_change = _change(task, earlier, outcome)
            outcome = _with_earlier_scores(outcome, earlier, task)
        self._unsaved[owner] = outcome
        # A read-only project can still be evaluated and exported.
        with suppress(StorageProblem):
            with self.store.db.transaction():
                info = outcome.info | {"key": outcome.key}
                self.store.cache.put(_CACHE, owner, outcome.key, info, outcome.arrays)
                is_new = self._recorded.get(owner) != taught(task.key)
                if is_new and outcome.info["scored"] and task.labelled.any():
                    self._record(task, outcome)
                    self._recorded[owner] = taught(task.key)
            del self._unsaved[owner]

    def _record(self, task: Task, outcome: Outcome) -> None:
        own = self.project.models.specialists.get(self.id)
        info = {
            "question": self.id,
            "answers": task.question.ids,
            "language": task.language,
            "labels": int(task.labelled.sum()),
            "score": outcome.info.get("score"),
            **(own.setup(task.language, task.variant) if own else {}),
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
