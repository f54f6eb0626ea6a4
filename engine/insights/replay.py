"""Label a project again under each queue order, with its own labels as the answers."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from engine.codebook.labels import Label
from engine.codebook.questions import FIRST_QUESTION, UNSURE, Question
from engine.errors import Problem
from engine.insights.caveats import authorless_note, overlap_note
from engine.jobs import Progress, in_parallel
from engine.learning.method import NO_ANSWER, Answers, Method
from engine.learning.queues import RANDOM, Facts, is_random_pick, orders_for
from engine.learning.scores import FEWEST_AUTHORS, Groups, author_folds, macro_f1, resampled
from engine.statistics import Estimate, Flags, Floats, around

MOST_LABELS, REPEATS = 80, 5
FOLDS = 5
_POINTS = 16
# Of several orders, one may well clear zero by luck.
_NEGLIGIBLE_F1 = 0.005


@dataclass(frozen=True)
class Collection:
    """The labelled novels. An unsure one costs a turn and teaches nothing, as it did on the desk."""

    question: Question
    features: Floats  # unaided: the replay's model must not know what a reader marked later
    answers: Answers
    groups: Groups

    @property
    def sure(self) -> Flags:
        return self.answers != NO_ANSWER

    @property
    def orders(self) -> list[str]:
        """The others only revisit labels."""
        return [name for name, order in orders_for(self.question).items() if not order.revisits]


@dataclass(frozen=True)
class Curve:
    order: str
    title: str
    f1: list[float]  # on the held-out authors, at each of the replay's label counts
    wrong: list[float]  # the share of the queue's novels that are unlabelled and wrongly suggested
    f1_gain: Estimate  # over random order, as a mean over the counts above 0
    wrong_gain: Estimate  # below 0 is better


@dataclass(frozen=True)
class Replay:
    model: str
    novels: int
    familiar: int  # of those, how many the starting model was fitted on
    repeats: int
    labels: list[int]
    curves: list[Curve]
    without_author: int = 0

    @classmethod
    def of(cls, stored: dict[str, Any]) -> "Replay":
        # Format 1 stored no titles.
        titles = {name: order.title for name, order in orders_for(FIRST_QUESTION).items()}
        curves = [
            Curve(
                **{"title": titles.get(curve["order"])}
                | curve
                | {gain: Estimate(**curve[gain]) for gain in ("f1_gain", "wrong_gain")}
            )
            for curve in stored.pop("curves")
        ]
        return cls(**stored, curves=curves)

    def findings(self) -> list[str]:
        """An order is called better only if its whole interval says so."""
        learns = [curve for curve in self.curves if curve.f1_gain.low > _NEGLIGIBLE_F1]
        corrects = [curve for curve in self.curves if curve.wrong_gain.high < 0]
        found = [
            "No order measurably teaches the model faster than random order.",
            "No order measurably leaves fewer wrong suggestions than random order.",
        ]
        if best := max(learns, key=lambda curve: curve.f1_gain.value, default=None):
            found[0] = (
                f"“{best.title}” teaches the model fastest: F1 {best.f1_gain.text('+.3f')} against random."
            )
        if best := min(corrects, key=lambda curve: curve.wrong_gain.value, default=None):
            gain = best.wrong_gain
            fewer = Estimate(-100 * gain.value, -100 * gain.high, -100 * gain.low)
            found[1] = (
                f"“{best.title}” leaves the fewest wrong suggestions: {fewer.text('.1f')} fewer in 100 "
                "novels than random order."
            )
        return found + overlap_note(self.familiar, self.novels) + authorless_note(self.without_author)

    def table(self) -> list[list[Any]]:
        return [["order", "labels", "F1 on held-out authors", "share wrongly suggested"]] + [
            [curve.title, *point]
            for curve in self.curves
            for point in zip(self.labels, curve.f1, curve.wrong, strict=True)
        ]


def label_in_order(
    method: Method, collection: Collection, queue: list[int], order: str
) -> Iterator[tuple[list[int], Floats]]:
    """Before the first label and after each: the novels labelled, and every novel's probabilities or NaN."""
    mine: dict[int, Label] = {}
    probabilities = np.full((len(collection.answers), method.answers), np.nan)
    orders, ids = orders_for(collection.question), [*collection.question.ids, UNSURE]
    while True:
        taught = [novel for novel in mine if collection.sure[novel]]
        with suppress(Problem):
            model = method.fit(collection.features[taught], collection.answers[taught])
            probabilities = model.probabilities(collection.features)
        yield list(mine), probabilities
        predictions = {} if np.isnan(probabilities).any() else dict(enumerate(probabilities.tolist()))
        turn = RANDOM if is_random_pick(order, len(mine)) else order
        if not (waiting := orders[turn].arrange(Facts(queue, mine, predictions, "", []))):
            return
        mine[waiting[0]] = Label(ids[collection.answers[waiting[0]]])


def folds_of(collection: Collection, repeat: int) -> Groups:
    return author_folds(collection.groups, repeat) % FOLDS


def play(method: Method, collection: Collection, counts: list[int], turn: tuple[str, int, int]) -> Answers:
    """Counts by novels: the novel's answer, by its label or else by the suggestion."""
    order, repeat, fold = turn
    # Every order meets the same folds and the same shuffle, so that their differences are not luck.
    queue = np.random.default_rng([repeat, fold]).permutation(
        np.flatnonzero(folds_of(collection, repeat) != fold)
    )
    taken = []
    for labelled, probabilities in label_in_order(method, collection, queue.tolist(), order):
        if len(labelled) in counts:
            # Without a model, the best guess is the answer that has been met most often.
            met = np.bincount(collection.answers[labelled] + 1, minlength=method.answers + 1)[1:]
            taken.append(np.where(np.isnan(probabilities), met, probabilities).argmax(axis=1))
            taken[-1][labelled] = collection.answers[labelled]
        if len(labelled) == counts[-1]:
            break
    return np.array(taken)


def plan(
    collection: Collection, most_labels: int, repeats: int
) -> tuple[list[int], list[tuple[str, int, int]]]:
    """The label counts to measure at, and each (order, repeat, fold) to play."""
    if len(np.unique(collection.groups)) < FEWEST_AUTHORS:
        raise Problem(
            f"The replay holds authors out, and takes {FEWEST_AUTHORS}. Label novels by more authors."
        )
    sizes = [np.bincount(folds_of(collection, repeat)) for repeat in range(repeats)]
    most = min(most_labels, len(collection.answers) - max(each.max() for each in sizes))
    counts = np.unique(np.linspace(0, most, _POINTS + 1).round().astype(int)).tolist()
    return counts, [
        (order, repeat, fold)
        for order in collection.orders
        for repeat in range(repeats)
        for fold in np.flatnonzero(sizes[repeat]).tolist()
    ]


def curves_from(collection: Collection, played: dict[tuple[str, int, int], Answers]) -> list[Curve]:
    """Intervals resample both the authors and the repeats, alike for every order."""
    answers, sure, repeats = collection.answers, collection.sure, 1 + max(repeat for _, repeat, _ in played)
    weights = np.vstack([np.ones(len(answers)), resampled(collection.groups)]) * sure
    draws = np.vstack([np.ones(repeats), resampled(np.arange(repeats))]) / repeats

    def measure(order: str, repeat: int) -> Floats:
        """F1 and the share of wrong suggestions, by counts by resamples."""
        folds = folds_of(collection, repeat)
        plays = {fold: played[order, repeat, fold] for fold in np.unique(folds).tolist()}
        held_out = np.sum([taken * (folds == fold) for fold, taken in plays.items()], axis=0)
        wrong = sum((taken != answers) & (folds != fold) for fold, taken in plays.items()) / (len(plays) - 1)
        f1 = [macro_f1(answers[sure], taken[sure], weights[:, sure]) for taken in held_out]
        return np.array([f1, wrong @ weights.T / np.maximum(weights.sum(axis=1), 1)])

    measured = {
        order: np.sum([measure(order, repeat) * draws[:, repeat] for repeat in range(repeats)], axis=0)
        for order in collection.orders
    }
    curves = []
    for order, figures in measured.items():
        f1, wrong = figures[:, :, 0].tolist()
        gains = (figures - measured[RANDOM])[:, 1:].mean(axis=1)
        curves.append(
            Curve(
                order,
                orders_for(collection.question)[order].title,
                f1,
                wrong,
                *(around(gain[0], gain[1:]) for gain in gains),
            )
        )
    return curves


def learning_curves(
    method: Method, collection: Collection, most_labels: int, repeats: int, progress: Progress
) -> tuple[list[int], list[Curve]]:
    counts, turns = plan(collection, most_labels, repeats)
    played = in_parallel(partial(play, method, collection, counts), turns, len(turns), progress, "Replaying")
    return counts, curves_from(collection, dict(zip(turns, played, strict=True)))
