"""Queue orders. Each only turns what is known about the novels into an order."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.codebook.labels import HAPPY, NOT_HAPPY, UNSURE, Label


@dataclass(frozen=True)
class Facts:
    novels: list[int]  # in the annotator's own fixed random order
    mine: dict[int, Label]
    predictions: dict[int, float]
    guideline: str
    selection: list[int]

    @property
    def unlabelled(self) -> list[int]:
        return [novel for novel in self.novels if novel not in self.mine]

    def labelled(self, test: Callable[[Label], bool]) -> list[int]:
        return [novel for novel in self.novels if novel in self.mine and test(self.mine[novel])]

    def nearest(self, probability: float) -> list[int]:
        """Novels without a prediction come last."""
        novels = self.unlabelled
        distances = np.abs(np.array([self.predictions.get(novel, 9) for novel in novels]) - probability)
        return np.array(novels, int)[np.argsort(distances, kind="stable")].tolist()


def _doubted(facts: Facts) -> list[int]:
    doubt = {
        novel: abs((facts.mine[novel].label == HAPPY) - facts.predictions[novel])
        for novel in facts.labelled(lambda given: given.label in (HAPPY, NOT_HAPPY))
        if novel in facts.predictions
    }
    return sorted((novel for novel in doubt if doubt[novel] > 0.5), key=doubt.__getitem__, reverse=True)


def _selected(facts: Facts) -> list[int]:
    included = set(facts.novels)
    return [novel for novel in facts.selection if novel in included]


@dataclass(frozen=True)
class Order:
    title: str
    arrange: Callable[[Facts], list[int]]
    assisted_only: bool = False  # because a novel's place in it gives the suggestion away
    rejudges: bool = False


UNCERTAIN, RANDOM, SELECTION = "uncertain", "random", "selection"
ORDERS = {
    UNCERTAIN: Order("Most uncertain first", lambda facts: facts.nearest(0.5)),
    RANDOM: Order("Random", lambda facts: facts.unlabelled),
    "unsure": Order(
        "The unsure ones", lambda facts: facts.labelled(lambda given: given.label == UNSURE), rejudges=True
    ),
    "outdated": Order(
        "Labelled under an older guideline",
        lambda facts: facts.labelled(lambda given: (given.guideline or "first") != facts.guideline),
        rejudges=True,
    ),
    SELECTION: Order("The Library's current filter", _selected),
    "likely happy": Order("Most likely happy", lambda facts: facts.nearest(1), assisted_only=True),
    "likely not": Order("Most likely not happy", lambda facts: facts.nearest(0), assisted_only=True),
    "doubted": Order("Labels that the model doubts", _doubted, assisted_only=True),
}
DEFAULT_ORDER = UNCERTAIN

# Labels picked by uncertainty are no fair sample, so every fourth pick of that queue is random.
RANDOM_EVERY = 4


def is_random_pick(order: str, labels_so_far: int) -> bool:
    return order == RANDOM or (order == UNCERTAIN and labels_so_far % RANDOM_EVERY == 0)
