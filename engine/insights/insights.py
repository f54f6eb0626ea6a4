"""`project.insights`: how the models are doing. Each language has its own, so most methods take one."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from engine.codebook.codebook import Asked
from engine.codebook.labels import BLIND
from engine.codebook.questions import ENDING
from engine.endings.default.method import has_default
from engine.endings.settings import PUBLISHED
from engine.errors import Problem
from engine.insights import outlook
from engine.insights.arcs import MeanArc, mean_arc
from engine.insights.earlier import EarlierLabel, EarlierModel, curve, kept_arrays
from engine.insights.experiments import Experiments
from engine.insights.outlook import Drift, Outlook
from engine.insights.performance import Judged, Performance, assess, countable
from engine.insights.reasons import Inquiry, explain
from engine.learning import outcomes
from engine.learning.explanation import Explanation
from engine.learning.scores import FEWEST_AUTHORS, FEWEST_OF_EACH, Score, has_enough
from engine.learning.training import LearningCurve, Task, learning_curve
from engine.library.novel import Novel
from engine.manager import Manager, remembered
from engine.text.language import language
from engine.wording import counted

if TYPE_CHECKING:
    from engine.project import Project
    from engine.results.shares import Shares

HISTORY = f"models:{outcomes.HISTORY}"
_BLIND_STEP = 5  # answers
_FEWEST_COMPARED = 10


class Insights(Manager):
    """Figures follow the latest training: outside the window, call `project.models.train()` first.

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

    def task(self, code: str, model: str | None = None, question: Asked = ENDING) -> Task:
        """Raises a Problem that says why, if the language has no model."""
        trained = self.project.models.of(question)
        for task in trained.tasks(model):
            if task.language == code:
                return task
        if not (novels := self._novels(code)):
            raise Problem(f"The project has no novel in the language “{code}”. Choose another, or add some.")
        if trained.variant(model) == PUBLISHED and self.project.lexicons.source(code) is None:
            raise Problem(
                f"There is no emotion lexicon for {language(code).name}. Import one to get a model."
            )
        raise Problem(trained.why_no_prediction(novels[0].id))

    def performance(self, code: str, question: Asked = ENDING) -> Performance:
        task, trained = self.task(code, question=question), self.project.models.of(question)
        novels, (_, answers, groups) = task.novels[task.labelled], task.examples
        predictions, none = trained.predictions(unaided=True), (np.nan,) * task.method.answers
        probabilities = np.array([predictions.get(novel, none) for novel in novels.tolist()]).reshape(
            -1, len(none)
        )
        hidden = ~np.isin(novels, list(self.project.visibility.labels(question)))
        judged = Judged(novels, answers, probabilities, groups, hidden, task.familiar[task.labelled])
        judged = judged.take(~np.isnan(probabilities[:, 0]))
        kept, standing = countable(judged), trained.standings()[code]
        unstarted = (standing.overlap or {}).get("score")
        return assess(
            judged.take(kept),
            task.question.ids,
            int((~kept).sum()),
            Score(**unstarted) if unstarted else None,
            standing.score if kept.all() else None,
        )

    def agreement_with_me(self, question: Asked = ENDING) -> tuple[int, int]:
        """On how many of one's own answers the model is right, and of how many.

        While suggestions are hidden it moves in steps, or it would tell what was suggested for the last one.
        """
        ids, found = self.project.codebook.get(question).ids, self.project.models.predictions(question, True)
        given = self.project.labels.of(question).mine()
        mine = [(novel, one.label) for novel, one in given.items() if one.label in ids]
        if len(self.project.visibility.suggestions(question)) < len(self.project.novels.included()):
            mine = mine[: len(mine) - len(mine) % _BLIND_STEP]
        right = [
            found[novel][ids.index(label)] == max(found[novel]) for novel, label in mine if novel in found
        ]
        return sum(right), len(right)

    def describe_change(self, change: outcomes.Change) -> str | None:
        """None while suggestions are hidden and few: a change after “yes” would tell what they are."""
        is_blind = self.project.visibility.mode() == BLIND
        if change.compared < (_FEWEST_COMPARED if is_blind else 1):
            return None
        return f"{counted(change.changed, 'suggestion') if change.changed else 'No suggestion'} changed."

    def curve_task(self, code: str, question: Asked = ENDING) -> Task:
        """What a worker needs for `learning_curve`. Raises a Problem that says what is missing."""
        task = self.task(code, question=question)
        _, answers, groups = task.examples
        if not has_enough(answers) or len(np.unique(groups)) < FEWEST_AUTHORS:
            raise Problem(
                f"The curve takes {FEWEST_OF_EACH} labels each of two answers, by {FEWEST_AUTHORS} authors."
            )
        return task

    def learning_curve(self, code: str, question: Asked = ENDING) -> LearningCurve:
        """How the model does with ever more of the answers, from none to all."""
        return learning_curve(self.curve_task(code, question))

    def outlook(self, code: str, question: Asked = ENDING) -> Outlook:
        labels = self.project.labels.of(question)
        now, first, gold = labels.all(), labels.first_blind(), labels.gold()
        novels, picks, swayed = self.task(code, question=question).novels.tolist(), [], 0
        for novel in now.keys() & novels:
            # One's first, blind label counts even if it was changed once the suggestion had been seen.
            given = [first.get(novel, {}).get(who, label) for who, label in now[novel].items()]
            tests = list(filter(outlook.is_test, given))
            if pick := next(filter(outlook.is_unswayed, tests), None):
                picks.append(pick)
            elif tests:
                swayed += 1
        unlabelled, accuracy = (
            sum(novel not in gold for novel in novels),
            outlook.accuracy_on(picks, labels.question),
        )
        return Outlook(unlabelled, len(picks), swayed, accuracy, self.drift(code, question))

    def drift(self, code: str, question: Asked = ENDING) -> Drift | None:
        """What the latest labels did to the suggestions. None while it is too early to tell."""
        gold = self.project.labels.of(question).gold()
        labels_since, then, now = self._recent_suggestions(code, question)
        known = min(len(then), len(now))
        novels = [novel.id for novel in self._novels(code) if novel.id not in gold and novel.id < known]
        return outlook.drift(then[novels], now[novels], labels_since)

    def stopped_helping(self, code: str, question: Asked = ENDING) -> str | None:
        """A sentence for the desk, once further labels no longer change the suggestions."""
        drift = self.drift(code, question)
        return (
            f"Further labels have stopped helping the model. {drift.effect}"
            if drift and drift.has_stopped
            else None
        )

    def _recent_suggestions(
        self, code: str, question: Asked
    ) -> tuple[int, NDArray[np.int8], NDArray[np.int8]]:
        """How many labels came in lately, and the suggestions by novel id before and after them."""
        way = curve(self.history(code, question))
        count = way[-1].labels if way else 0
        earlier = [model for model in way if model.labels <= count - outlook.recent(count)]
        if count < outlook.FEWEST_LABELS or not earlier:
            return 0, np.zeros(0, np.int8), np.zeros(0, np.int8)
        then, now = (
            kept_arrays(self.store.models.arrays(one.id))["suggested"] for one in (earlier[-1], way[-1])
        )
        return count - earlier[-1].labels, then, now

    @remembered(HISTORY)
    def _history(self) -> dict[tuple[str, str], list[EarlierModel]]:
        found: dict[tuple[str, str], list[EarlierModel]] = {}
        for stored in self.store.models.all(outcomes.HISTORY):
            if stored.id not in self._earlier:
                self._earlier[stored.id] = EarlierModel.of(stored)
            model = self._earlier[stored.id]
            found.setdefault((model.question, model.language), []).append(model)
        return found

    def history(self, code: str, question: Asked = ENDING) -> list[EarlierModel]:
        """Every model that the question has had in the language, oldest first."""
        return self._history().get((self.project.codebook.get(question).id, code), [])

    def labels_of(self, model: EarlierModel) -> list[EarlierLabel]:
        """What it was trained on, of the novels that are still there and whose labels one may see."""
        arrays, novels = kept_arrays(self.store.models.arrays(model.id)), self.project.novels.by_id()
        labels, shown = self.project.labels.of(model.question), self.project.visibility.labels(model.question)
        name_of, gold = labels.question.name_of, labels.gold()
        return [
            EarlierLabel(
                novels[novel], name_of(model.answers[answer]), name_of(gold[novel]) if novel in gold else None
            )
            for novel, answer in zip(arrays["novels"].tolist(), arrays["answers"].tolist(), strict=True)
            if novel in shown and novel in novels
        ]

    def inquiry(self, novel: int, question: Asked = ENDING) -> Inquiry:
        """What a worker needs to explain a suggestion. Raises a Problem that says why, if it cannot."""
        book, analyses = self.project.novels.get(novel), self.project.endings.analyses
        if novel not in self.project.review.revealed(question):
            raise Problem("In blind mode, a suggestion is explained once you have labelled the novel.")
        task = self.task(book.language, question=question)
        if novel not in task.novels:
            raise Problem(self.project.models.why_no_prediction(question, novel))
        has_themes = task.method.own is not None and task.variant != PUBLISHED and has_default(book.language)
        if not has_themes and task.method.lens is None:
            raise Problem("The published method weighs whole sections, and cannot point to passages.")
        reader = (analyses.analyser(), analyses.hints()[novel]) if has_themes else None
        return Inquiry(task, book, self.project.novels.bodies(novel), reader)

    def explain(self, novel: int, question: Asked = ENDING) -> Explanation:
        """The passages and words that pushed the novel's suggestion each way."""
        return explain(self.inquiry(novel, question))

    def shares(self, field: str, code: str | None = None, reveal: bool = False) -> Shares:
        """The share of happy endings for each value of a field. `project.results` has every question's."""
        return self.project.results.shares(field, code, reveal)

    def arcs(self, code: str, question: Asked = ENDING) -> list[MeanArc]:
        """The mean emotion arc of each answer's novels, where there are enough."""
        if self.project.lexicons.source(code) is None:
            raise Problem(f"There is no emotion lexicon for {language(code).name}. Import one to get arcs.")
        labels, seen = self.project.labels.of(question), self.project.visibility.labels(question)
        analysed, gold, found = self.project.endings.analyses.current(), labels.gold(), []
        novels = [
            one.id for one in self._novels(code) if one.id in analysed and "arc" in analysed[one.id].arrays
        ]
        for label in labels.question.ids:
            arcs = {novel: analysed[novel].arrays["arc"] for novel in novels if gold.get(novel) == label}
            shown = [arc for novel, arc in arcs.items() if novel in seen]
            found.append(mean_arc(label, shown, [arc for novel, arc in arcs.items() if novel not in seen]))
        return list(filter(None, found))
