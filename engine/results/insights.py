"""What the labels and the ending models show. Each language has its own model, so most methods take one."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from engine.codebook.labels import HAPPY, NOT_HAPPY
from engine.endings import endings
from engine.endings.default.method import DefaultMethod
from engine.endings.training import Task
from engine.errors import Problem
from engine.learning.scores import Score
from engine.library.novel import Novel
from engine.manager import Manager, remembered
from engine.results import outlook
from engine.results.arcs import MeanArc, mean_arc
from engine.results.caveats import familiar
from engine.results.discretion import countable
from engine.results.earlier import EarlierLabel, EarlierModel, curve
from engine.results.experiments import Experiments
from engine.results.outlook import Drift, Outlook
from engine.results.performance import Judged, Performance, assess
from engine.results.reasons import Question, Reasons, answer
from engine.results.shares import Shares
from engine.text.language import language

if TYPE_CHECKING:
    from engine.project import Project

HISTORY = f"models:{endings.HISTORY}"


class Insights(Manager):
    """Figures follow the latest training: outside the window, call `project.endings.train()` first.

    Nothing here gives away a suggestion that blind mode hides, or a colleague's label of a novel that
    one has not labelled oneself.
    """

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self.experiments = Experiments(project)
        self.study, self.replay = self.experiments.study, self.experiments.replay
        self._earlier: dict[int, EarlierModel] = {}

    def languages(self) -> list[str]:
        """Those of the included novels, the most frequent first."""
        counts = Counter(novel.language for novel in self.project.novels.included() if novel.language)
        return [code for code, _ in counts.most_common()]

    def _novels(self, code: str | None) -> list[Novel]:
        return [novel for novel in self.project.novels.included() if code in (None, novel.language)]

    def task(self, code: str, model: str | None = None) -> Task:
        """Raises a Problem that says why, if the language has no model."""
        for task in self.project.endings.tasks(model):
            if task.language == code:
                return task
        if not (novels := self._novels(code)):
            raise Problem(f"The project has no novel in the language “{code}”. Choose another, or add some.")
        if self.project.lexicons.source(code) is None:
            raise Problem(
                f"There is no emotion lexicon for {language(code).name}. Import one to get a model."
            )
        raise Problem(self.project.endings.why_no_prediction(novels[0].id))

    def performance(self, code: str) -> Performance:
        task, predictions = self.task(code), self.project.endings.predictions()
        novels, (_, happy, groups) = task.novels[task.labelled], task.examples
        probabilities = np.array([predictions.get(novel, np.nan) for novel in novels.tolist()])
        hidden = ~np.isin(novels, list(self.project.labels.mine()))
        judged = Judged(novels, happy, probabilities, groups, hidden, familiar(task)[task.labelled])
        judged = judged.take(~np.isnan(probabilities))
        kept = countable(judged.hidden, judged.happy, judged.suggested)
        standing = self.project.endings.standings()[code]
        unstarted = (standing.overlap or {}).get("score")
        return assess(
            judged.take(kept),
            int((~kept).sum()),
            Score(**unstarted) if unstarted else None,
            standing.score if kept.all() else None,
        )

    def outlook(self, code: str) -> Outlook:
        now, first, gold = (
            self.project.labels.all(),
            self.project.labels.first_blind(),
            self.project.labels.gold(),
        )
        novels, picks, swayed = self.task(code).novels.tolist(), [], 0
        for novel in now.keys() & novels:
            # One's first, blind label counts even if it was changed once the suggestion had been seen.
            given = [first.get(novel, {}).get(who, label) for who, label in now[novel].items()]
            tests = list(filter(outlook.is_test, given))
            if pick := next(filter(outlook.is_unswayed, tests), None):
                picks.append(pick)
            elif tests:
                swayed += 1
        unlabelled = sum(novel not in gold for novel in novels)
        return Outlook(unlabelled, len(picks), swayed, outlook.accuracy_on(picks), self.drift(code))

    def drift(self, code: str) -> Drift | None:
        """What the latest labels did to the suggestions. None while it is too early to tell."""
        gold, (labels_since, then, now) = self.project.labels.gold(), self._recent_verdicts(code)
        known = min(len(then), len(now))
        novels = [novel.id for novel in self._novels(code) if novel.id not in gold and novel.id < known]
        return outlook.drift(then[novels], now[novels], labels_since)

    def stopped_helping(self, code: str) -> str | None:
        """A sentence for the desk, once further labels no longer change the suggestions."""
        drift = self.drift(code)
        return (
            f"Further labels have stopped helping the model. {drift.effect}"
            if drift and drift.has_stopped
            else None
        )

    def _recent_verdicts(self, code: str) -> tuple[int, NDArray[np.int8], NDArray[np.int8]]:
        """How many labels came in lately, and the verdicts by novel id before and after them."""
        way = curve(self.history(code))
        count = way[-1].labels if way else 0
        earlier = [model for model in way if model.labels <= count - outlook.recent(count)]
        if count < outlook.FEWEST_LABELS or not earlier:
            return 0, np.zeros(0, np.int8), np.zeros(0, np.int8)
        then, now = (self.store.models.arrays(model.id)["verdicts"] for model in (earlier[-1], way[-1]))
        return count - earlier[-1].labels, then, now

    @remembered(HISTORY)
    def _history(self) -> dict[str, list[EarlierModel]]:
        found: dict[str, list[EarlierModel]] = {}
        for stored in self.store.models.all(endings.HISTORY):
            if stored.id not in self._earlier:
                self._earlier[stored.id] = EarlierModel.of(stored)
            found.setdefault(stored.info["language"], []).append(self._earlier[stored.id])
        return found

    def history(self, code: str) -> list[EarlierModel]:
        """Every model that the language has had, oldest first."""
        return self._history().get(code, [])

    def labels_of(self, model: EarlierModel) -> list[EarlierLabel]:
        """What it was trained on, of the novels that are still there and that one has labelled oneself."""
        arrays, novels = self.store.models.arrays(model.id), self.project.novels.by_id()
        mine, gold = self.project.labels.mine(), self.project.labels.gold()
        return [
            EarlierLabel(novels[novel], HAPPY if happy else NOT_HAPPY, gold.get(novel))
            for novel, happy in zip(arrays["novels"].tolist(), arrays["happy"].tolist(), strict=True)
            if novel in mine
        ]

    def question(self, novel: int) -> Question:
        """What a worker needs to explain a suggestion. Raises a Problem that says why, if it cannot."""
        book, analyses = self.project.novels.get(novel), self.project.endings.analyses
        if novel not in self.project.review.revealed():
            raise Problem("In blind mode, a suggestion is explained once you have labelled the novel.")
        task = self.task(book.language)
        if novel not in task.novels:
            raise Problem(self.project.endings.why_no_prediction(novel))
        if not isinstance(task.method, DefaultMethod):
            raise Problem("The published method weighs whole sections, and cannot point to passages.")
        return Question(
            task, book, self.project.novels.bodies(novel), analyses.analyser(), analyses.hints()[novel]
        )

    def explain(self, novel: int) -> Reasons:
        """The passages and words that pushed the novel's suggestion each way."""
        return answer(self.question(novel))

    def fields(self) -> list[str]:
        """What `shares` can group by."""
        return self.project.results.fields()

    def shares(self, field: str, code: str | None = None, reveal: bool = False) -> Shares:
        """The share of happy endings for each value of a field. `project.results` has every question's."""
        return self.project.results.shares(field, code, reveal)

    def arcs(self, code: str) -> list[MeanArc]:
        """The mean emotion arc of the novels labelled happy, and of the others, where there are enough."""
        gold, mine = self.project.labels.gold(), self.project.labels.mine()
        analysed, novels = self.project.endings.analyses.current(), self.task(code).novels.tolist()
        found = []
        for label in (HAPPY, NOT_HAPPY):
            arcs = {novel: analysed[novel].arrays["arc"] for novel in novels if gold.get(novel) == label}
            shown = [arc for novel, arc in arcs.items() if novel in mine]
            found.append(mean_arc(label, shown, [arc for novel, arc in arcs.items() if novel not in mine]))
        return list(filter(None, found))
