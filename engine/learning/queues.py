"""Queue orders. Each only turns what is known about the novels into an order."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.codebook.labels import Label
from engine.codebook.questions import FIRST_QUESTION, NOT_HAPPY, UNSURE, Question
from engine.learning.method import Probabilities


@dataclass(frozen=True)
class Facts:
    novels: list[int]  # in the annotator's own fixed random order
    mine: dict[int, Label]
    predictions: Mapping[int, Probabilities]
    guideline: str
    selection: list[int]

    @property
    def unlabelled(self) -> list[int]:
        return [novel for novel in self.novels if novel not in self.mine]

    def labelled(self, test: Callable[[Label], bool]) -> list[int]:
        return [novel for novel in self.novels if novel in self.mine and test(self.mine[novel])]

    def ranked(self, rank: Callable[[np.ndarray], np.ndarray]) -> list[int]:
        """The unlabelled novels, by a number for each row of probabilities. Those without any come last."""
        unlabelled = self.unlabelled
        if not (known := [novel for novel in unlabelled if novel in self.predictions]):
            return unlabelled
        order = np.argsort(rank(np.array([self.predictions[novel] for novel in known])), kind="stable")
        return np.array(known)[order].tolist() + [one for one in unlabelled if one not in self.predictions]


def _uncertain(facts: Facts) -> list[int]:
    """By how far the likeliest answer is ahead of the next."""
    return facts.ranked(lambda rows: np.diff(np.sort(rows))[:, -1])


def _likely(place: int, facts: Facts) -> list[int]:
    return facts.ranked(lambda rows: -rows[:, place])


def _doubted(answers: list[str], facts: Facts) -> list[int]:
    doubt = {
        novel: max(facts.predictions[novel])
        - facts.predictions[novel][answers.index(facts.mine[novel].label)]
        for novel in facts.labelled(lambda given: given.label in answers)
        if novel in facts.predictions
    }
    return sorted((novel for novel in doubt if doubt[novel] > 0), key=doubt.__getitem__, reverse=True)


def _selected(facts: Facts) -> list[int]:
    included = set(facts.novels)
    return [novel for novel in facts.selection if novel in included]


@dataclass(frozen=True)
class Order:
    title: str
    arrange: Callable[[Facts], list[int]]
    assisted_only: bool = False  # because a novel's place in it gives the suggestion away
    revisits: bool = False  # it holds labelled novels too, once each


UNCERTAIN, RANDOM, SELECTION, SAMPLE = "uncertain", "random", "selection", "sample"
DEFAULT_ORDER = UNCERTAIN


def orders_for(question: Question) -> dict[str, Order]:
    likely = {
        f"likely {'not' if answer.id == NOT_HAPPY else answer.id}": Order(
            f"Most likely {answer.name}", partial(_likely, place), assisted_only=True
        )
        for place, answer in enumerate(question.answers)
    }
    return {
        UNCERTAIN: Order("Most uncertain first", _uncertain),
        RANDOM: Order("Random", lambda facts: facts.unlabelled),
        "unsure": Order(
            "The unsure ones", lambda facts: facts.labelled(lambda one: one.label == UNSURE), revisits=True
        ),
        "outdated": Order(
            "Labelled under an older guideline",
            lambda facts: facts.labelled(lambda given: (given.guideline or "first") != facts.guideline),
            revisits=True,
        ),
        SELECTION: Order("The Library's current filter", _selected, revisits=True),
        SAMPLE: Order("Drawn for the results", _selected, revisits=True),
        **likely,
        "doubted": Order(
            "Labels that the model doubts", partial(_doubted, question.ids), assisted_only=True, revisits=True
        ),
    }


ORDERS = orders_for(FIRST_QUESTION)

# Labels picked by uncertainty are no fair sample, so every fourth pick of that queue is random.
RANDOM_EVERY = 4


def is_random_pick(order: str, labels_so_far: int) -> bool:
    return order == RANDOM or (order == UNCERTAIN and labels_so_far % RANDOM_EVERY == 0)
