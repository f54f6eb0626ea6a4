"""The study of Zehe and colleagues (2016), repeated on a project's labels."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, replace
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from engine.endings.default.method import DefaultMethod, has_default
from engine.endings.endings import sides
from engine.endings.lexicon import LexiconSource, built_in
from engine.endings.published import section_features
from engine.endings.settings import DEFAULT, PUBLISHED
from engine.insights import trials
from engine.insights.caveats import authorless_note, overlap_note
from engine.insights.trials import MAIN_SHARES, SEGMENT_COUNTS, STUDY, SVM, Segments, Trial, main_segments
from engine.jobs import Progress, in_parallel
from engine.learning.method import NO_ANSWER
from engine.learning.scores import FOLDS
from engine.statistics import Estimate, Flags, Floats
from engine.wording import counted

if TYPE_CHECKING:
    from engine.learning.training import Task
    from engine.library.novel import Novel
    from engine.project import Project

REPEATS = 20
FEW_NOVELS = 40
TOO_FEW = "With so few labels the figures are mostly chance, and can fall below guessing."
BASELINES, FEATURES, CLASSIFIERS = "Baselines", "Features", "Classifiers"
LEXICONS, OWN, SWEEP = "Lexicons", "Everafter", "Sweep"
ALL_FEATURES = "All features (the published method)"
_REPORTED = {
    trials.RANDOM: "accuracy 0.50",
    trials.LARGER_CLASS: "accuracy 0.50",
    "Whole-novel means only": "0.54",
    "Whole-novel means and the last segment": "0.66",
    ALL_FEATURES: "0.73",
    "Random forest": "about the same",
    "Naive Bayes": "about the same",
    "Linear SVM": "slightly worse",
    "k nearest neighbours": "worse",
    "Decision tree": "worse",
    "Polarity alone": "worse (SentiWS)",
}
_DEPARTURES = (
    "Words are reduced to their lemmas by simplemma, and negation follows Everafter's rule: from a negating "
    "word to the next punctuation mark, values are multiplied by −0.5.",
    "The study's classes were of equal size. Here the classifiers weight them to be so, except k nearest "
    "neighbours; the other classifiers otherwise have scikit-learn's defaults.",
    "Author-wise folds are an addition. In plain folds, a classifier can score by recognising an author.",
    "The sweep's best cell is picked on the labels that score it, so it flatters that setting.",
)


@dataclass(frozen=True)
class Result:
    """Plain ten-fold figures are means over the repeats. F1 is the mean of the two classes'."""

    section: str
    name: str
    f1: float
    spread: float  # F1's standard deviation between the repeats
    accuracy: float
    happy: Sequence[float]  # precision, recall and F1
    not_happy: Sequence[float]
    by_authors: Estimate | None  # F1 in author-wise folds; None with too few authors

    @classmethod
    def of(cls, stored: dict[str, Any]) -> Result:
        by_authors = stored.pop("by_authors")
        return cls(**stored, by_authors=by_authors and Estimate(**by_authors))

    @property
    def reported(self) -> str:
        """What the study found on its own novels."""
        return _REPORTED.get(self.name, "")


@dataclass(frozen=True)
class Study:
    novels: int
    folds: int  # ten, unless one kind of ending is rarer than that
    repeats: int
    results: list[Result]
    departures: list[str]
    without_author: int = 0

    @classmethod
    def of(cls, stored: dict[str, Any]) -> Study:
        results = [Result.of(result) for result in stored.pop("results")]
        return cls(**stored, results=results)

    @property
    def comparisons(self) -> list[Result]:
        return [result for result in self.results if result.section != SWEEP]

    def swept(self, count: int, main_share: float) -> Result:
        return next(result for result in self.results if result.name == _cell(count, main_share))

    def table(self) -> list[list[Any]]:
        classes = [
            f"{side} {name}" for side in ("happy", "not happy") for name in ("precision", "recall", "F1")
        ]
        header = ["part", "setting", "F1", "F1 standard deviation", "accuracy", *classes]
        return [[*header, "author-wise F1", "author-wise low", "author-wise high", "the study reported"]] + [
            [
                *(row.section, row.name, row.f1, row.spread, row.accuracy, *row.happy, *row.not_happy),
                *(astuple(row.by_authors) if row.by_authors else ("", "", "")),
                row.reported,
            ]
            for row in self.results
        ]


def _cell(count: int, main_share: float) -> str:
    return f"n = {count}, m = {main_segments(count, main_share)}"


def _sections(segments: Iterable[Any], main: int = STUDY.main_segments) -> Floats:
    return np.array([section_features(each, main) for each in segments])


def _trials(segmented: list[Segments], lexicons: list[LexiconSource]) -> dict[tuple[str, str], Trial]:
    means = np.array([each.by_count[1][0] for each in segmented])
    segments = np.array([each.by_count[STUDY.segments] for each in segmented])
    everything = _sections(segments)
    found: dict[tuple[str, str], Trial] = {
        (BASELINES, trials.RANDOM): (trials.RANDOM, means),
        (BASELINES, trials.LARGER_CLASS): (trials.LARGER_CLASS, means),
        (FEATURES, "Whole-novel means only"): (SVM, means),
        (FEATURES, "Whole-novel means and the last segment"): (SVM, np.hstack([means, segments[:, -1]])),
        (FEATURES, ALL_FEATURES): (SVM, everything),
        (FEATURES, "All features, without negation"): (SVM, _sections(each.unnegated for each in segmented)),
        **{(CLASSIFIERS, name): (name, everything) for name in trials.OTHER_CLASSIFIERS},
        (LEXICONS, f"In use: {lexicons[0].name}"): (SVM, everything),
    }
    if segmented[0].polarity is not None:
        found[LEXICONS, "Polarity alone"] = (SVM, _sections(each.polarity for each in segmented))
    for place, other in enumerate(lexicons[1:]):
        name = f"{other.name} ({place + 2})" if (LEXICONS, other.name) in found else other.name
        found[LEXICONS, name] = (SVM, _sections(each.by_lexicon[place] for each in segmented))
    for count in SEGMENT_COUNTS:
        for main_share in MAIN_SHARES:
            features = _sections(
                (each.by_count[count] for each in segmented), main_segments(count, main_share)
            )
            found[SWEEP, _cell(count, main_share)] = (SVM, features)
    return found


def one_edition_a_work(task: Task, books: dict[int, Novel]) -> Task:
    """Plain folds would test one edition on a classifier that has learnt the other.

    Endings that count neither as happy nor as not happy go too.
    """
    rows = np.flatnonzero(task.labelled & (np.array(sides(task.question))[task.answers] != 0))
    _, firsts = np.unique([books[novel].work for novel in task.novels[rows].tolist()], return_index=True)
    kept = np.isin(np.arange(len(task.novels)), rows[firsts])
    return replace(task, answers=np.where(kept, task.answers, NO_ANSWER))


def is_happy(task: Task) -> Flags:
    """For each labelled novel."""
    return np.array(sides(task.question))[task.examples[1]] > 0


def _text_of(project: Project, novel: int) -> tuple[list[bytes], list[tuple[int, int]]]:
    with project.snapshot():
        return project.novels.bodies(novel), project.novels.get(novel).story


def conduct(
    project: Project, code: str, others: Sequence[LexiconSource], repeats: int, progress: Progress
) -> Study:
    # Labelling goes on meanwhile, and every experiment must have the same labels.
    with project.snapshot():
        books, in_use = project.novels.by_id(), project.lexicons.source(code)
        task = one_edition_a_work(project.insights.task(code, PUBLISHED), books)
        own_tasks = [one_edition_a_work(each, books) for each in project.endings.tasks(DEFAULT)]
    novels, happy, groups = task.novels[task.labelled], is_happy(task), task.examples[2]
    distinct: dict[str, LexiconSource] = {}
    for source in filter(None, [in_use, built_in(code), *others]):
        distinct.setdefault(source.hash, source)
    lexicons = list(distinct.values())

    texts = (_text_of(project, novel) for novel in novels.tolist())
    segmented = list(
        in_parallel(partial(trials.read, lexicons), texts, len(novels), progress, "Reading novels")
    )
    planned = _trials(segmented, lexicons)
    departures = [
        f"The study had 212 German novels, half of them happy. Here there are {len(novels):,} by "
        f"{counted(len(np.unique(groups)), 'author')}, and {happy.mean():.0%} are happy.",
        f"The study used the German NRC Emotion Lexicon. Here it is {lexicons[0].name}.",
        *_DEPARTURES,
    ]
    without_author = sum(not books[novel].author for novel in novels.tolist())
    departures += authorless_note(without_author)
    if len(novels) < FEW_NOVELS:
        departures.append(TOO_FEW)
    folds = trials.fold_count(happy)
    if (folds, repeats) != (FOLDS, REPEATS):
        departures.append(
            f"The study ran {FOLDS} folds {REPEATS} times. Here {folds} ran {counted(repeats, 'time')}."
        )
    for own in own_tasks:
        if has_default(code) and np.array_equal(own.novels[own.labelled], novels):
            planned[OWN, "Everafter's own model"] = (
                DefaultMethod(code),
                own.method.own_part(own.unaided[own.labelled]),
            )
            departures += overlap_note(int(own.familiar[own.labelled].sum()), len(novels))

    turns = list(product(planned.values(), range(repeats + 1)))
    rounds = list(
        in_parallel(partial(trials.judge, happy, groups), turns, len(turns), progress, "Experiments")
    )
    results = [
        Result(*key, **trials.figures(happy, groups, list(own)))
        for key, own in zip(planned, np.split(np.array(rounds), len(planned)), strict=True)
    ]
    return Study(len(novels), folds, repeats, results, departures, without_author)
