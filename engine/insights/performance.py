"""How well one language's model judges the labelled novels."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.errors import Problem
from engine.learning.method import Answers
from engine.learning.scores import Groups, Score, resampled, score
from engine.statistics import Estimate, Flags, Floats, Share, can_hide, share, share_by_authors

_NOVELS_A_BIN, _FEWEST_BINS, _MOST_BINS = 15, 2, 8


@dataclass(frozen=True)
class Judged:
    """Labelled novels, each with the probabilities from a model that saw nothing by its author."""

    novels: NDArray[np.intp]
    answers: Answers
    probabilities: Floats  # novels by answers
    groups: Groups
    hidden: Flags  # labelled by colleagues alone
    familiar: Flags  # the starting model was fitted on them

    @property
    def suggested(self) -> Answers:
        return self.probabilities.argmax(axis=1)

    def take(self, kept: Flags) -> "Judged":
        return Judged(*(array[kept] for array in vars(self).values()))


@dataclass(frozen=True)
class ClassScore:
    """A figure is None if there is no novel to count it on."""

    label: str
    precision: Share | None
    recall: Share | None
    f1: Estimate | None


@dataclass(frozen=True)
class Cell:
    label: str
    suggestion: str
    count: int
    novels: list[int]  # those that the reader has labelled, the surest suggestion first


@dataclass(frozen=True)
class Bin:
    claimed: float  # the mean probability of the suggested answer
    right: Share


@dataclass(frozen=True)
class Performance:
    novels: int
    withheld: int  # labelled by colleagues alone, and left out so as not to give their labels away
    score: Score | None
    no_score: str | None  # why
    classes: list[ClassScore]
    confusion: list[Cell]
    calibration: list[Bin]
    surer_half: Share | None  # how often the more confident half of the suggestions is right
    familiar: int  # how many of the novels the starting model was fitted on
    familiar_shown: list[int]  # those of them that the reader has labelled
    unfamiliar_score: Score | None  # on the other novels
    unstarted_score: Score | None  # on all, of a model that has none of the starting model's labels


def countable(judged: Judged) -> Flags:
    """Colleagues' novels count only if that gives neither their labels nor their suggestions away."""
    return ~judged.hidden | all(can_hide(each[judged.hidden]) for each in (judged.answers, judged.suggested))


def assess(
    judged: Judged, ids: list[str], withheld: int, unstarted_score: Score | None, known: Score | None = None
) -> Performance:
    """`ids` are the answers'. `known` is the score of these very novels, if training has it already."""
    overall, no_score = (known, None) if known else _scored(judged)
    right = judged.answers == judged.suggested
    surest = np.argsort(-judged.probabilities.max(axis=1), kind="stable")
    surer = surest[: len(surest) // 2]
    return Performance(
        novels=len(judged.novels),
        withheld=withheld,
        score=overall,
        no_score=no_score,
        classes=_classes(judged, ids) if len(judged.novels) else [],
        confusion=_confusion(judged, ids, surest),
        calibration=_calibration(judged, surest),
        surer_half=share(int(right[surer].sum()), len(surer)),
        familiar=int(judged.familiar.sum()),
        familiar_shown=judged.novels[judged.familiar & ~judged.hidden].tolist(),
        unstarted_score=unstarted_score,
        unfamiliar_score=_scored(judged.take(~judged.familiar))[0] if judged.familiar.any() else overall,
    )


def _scored(judged: Judged) -> tuple[Score | None, str | None]:
    try:
        return score(judged.answers, judged.probabilities, judged.groups), None
    except Problem as problem:
        return None, str(problem)


def _sides(answers: Answers, ids: list[str]) -> dict[str, Flags]:
    return {id: answers == place for place, id in enumerate(ids)}


def _classes(judged: Judged, ids: list[str]) -> list[ClassScore]:
    weights, scores = resampled(judged.groups), []
    for label, given in _sides(judged.answers, ids).items():
        suggested = _sides(judged.suggested, ids)[label]
        # F1 rises with the share on which label and suggestion agree, so that share's interval gives F1's.
        both = share_by_authors(given & suggested, given | suggested, weights)
        f1 = Estimate(*(2 * end / (1 + end) for end in (both.value, both.low, both.high))) if both else None
        precision = share_by_authors(given, suggested, weights)
        scores.append(ClassScore(label, precision, share_by_authors(suggested, given, weights), f1))
    return scores


def _confusion(judged: Judged, ids: list[str], surest: NDArray[np.intp]) -> list[Cell]:
    cells = []
    for label, given in _sides(judged.answers, ids).items():
        for suggestion, suggested in _sides(judged.suggested, ids).items():
            inside = given & suggested
            shown = surest[(inside & ~judged.hidden)[surest]]
            cells.append(Cell(label, suggestion, int(inside.sum()), judged.novels[shown].tolist()))
    return cells


def _calibration(judged: Judged, surest: NDArray[np.intp]) -> list[Bin]:
    """Bins of equal size, so that no point rests on a novel or two."""
    count = np.clip(len(judged.novels) // _NOVELS_A_BIN, _FEWEST_BINS, _MOST_BINS)
    return [
        Bin(float(judged.probabilities[part].max(axis=1).mean()), right)
        for part in np.array_split(surest[::-1], count)
        if (right := share(int((judged.answers == judged.suggested)[part].sum()), len(part)))
    ]
