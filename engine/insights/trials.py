"""The study's experiments. They run in workers, on plain inputs."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from engine.endings.lexicon import POLARITY, LexiconSource, load
from engine.endings.method import Method, held_out_happy, score_happy
from engine.endings.published import classifier
from engine.endings.settings import Settings
from engine.endings.story import Story
from engine.errors import Problem
from engine.learning.scores import FOLDS, Groups, author_folds
from engine.library.novels import join_bodies
from engine.statistics import Estimate, Flags, Floats
from engine.text.language import language
from engine.text.paragraphs import flow
from engine.text.tokens import tokenise

STUDY = Settings()
SEGMENT_COUNTS = (10, 25, 50, 75, 100, 150)
MAIN_SHARES = (0.75, 0.8, 0.85, 0.9, 0.95, 0.98)
SVM, RANDOM, LARGER_CLASS = "SVM", "Guessing at random", "Always the larger class"
OTHER_CLASSIFIERS = ("Random forest", "Naive Bayes", "Linear SVM", "k nearest neighbours", "Decision tree")

# A classifier by its name, or one of Everafter's methods, and the features that it gets.
Trial = tuple[str | Method, Floats]


@dataclass(frozen=True)
class Segments:
    """One novel's segments by dimensions, cut and read in each of the ways that the study compares."""

    by_count: dict[int, Floats]  # 1 is the whole novel
    unnegated: Floats
    polarity: Floats | None
    by_lexicon: list[Floats]  # the other lexicons


def read(lexicons: list[LexiconSource], novel: tuple[list[bytes], list[tuple[int, int]]]) -> Segments:
    flowed = flow(join_bodies(novel[0]))
    story = Story(
        flowed, tokenise(flowed).within(novel[1]), language(lexicons[0].language), load(lexicons[0])
    )
    by_count: dict[int, Floats] = {count: story.segments(count) for count in (1, *SEGMENT_COUNTS)}
    dimensions = story.lexicon.dimensions
    has_more = POLARITY in dimensions and len(dimensions) > 1
    return Segments(
        by_count,
        story.segments(STUDY.segments, negation=False),
        by_count[STUDY.segments][:, [dimensions.index(POLARITY)]] if has_more else None,
        [replace(story, lexicon=load(other)).segments(STUDY.segments) for other in lexicons[1:]],
    )


def main_segments(count: int, main_share: float) -> int:
    return min(round(count * main_share), count - 1)


def _makers(happy: Flags, seed: int) -> dict[str, Callable[[], Any]]:
    from sklearn.dummy import DummyClassifier
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.naive_bayes import GaussianNB
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.svm import SVC
    from sklearn.tree import DecisionTreeClassifier

    others = (
        partial(RandomForestClassifier, class_weight="balanced", random_state=0),
        partial(GaussianNB, priors=[0.5, 0.5]),
        partial(SVC, kernel="linear", class_weight="balanced"),
        KNeighborsClassifier,
        partial(DecisionTreeClassifier, class_weight="balanced", random_state=0),
    )
    return dict(zip(OTHER_CLASSIFIERS, others, strict=True)) | {
        SVM: lambda: classifier(STUDY)[-1],
        # One generator for all folds, or each fold would make the same guesses.
        RANDOM: partial(DummyClassifier, strategy="uniform", random_state=np.random.RandomState(seed)),
        LARGER_CLASS: partial(DummyClassifier, strategy="constant", constant=int(happy.mean() >= 0.5)),
    }


def _verdicts(make: Callable[[], Any], features: Floats, happy: Flags, folds: Groups) -> Floats:
    """1 or 0 for each novel, from a classifier of the other folds. NaN where those cannot train one."""
    verdicts = np.full(len(happy), np.nan)
    for fold in np.unique(folds):
        trained = folds != fold
        if len(np.unique(happy[trained])) == 2:
            spread = features[trained].std(axis=0)
            scaled = (features - features[trained].mean(axis=0)) / np.where(spread > 0, spread, 1)
            # Nearest neighbours refuses fewer novels than it has neighbours.
            with suppress(ValueError):
                verdicts[~trained] = make().fit(scaled[trained], happy[trained]).predict(scaled[~trained])
    return verdicts


def fold_count(happy: Flags) -> int:
    """Each fold needs both kinds of ending, or its training set leans towards the kind that it lacks."""
    return int(min(FOLDS, happy.sum(), (~happy).sum()))


def plain_folds(happy: Flags, seed: int) -> Groups:
    """Folds with a like share of happy endings, whoever the authors are."""
    shuffled = np.random.default_rng(seed).permutation(len(happy))
    folds = np.empty(len(happy), np.intp)
    folds[shuffled[np.argsort(happy[shuffled], kind="stable")]] = np.arange(len(happy)) % fold_count(happy)
    return folds


def judge(happy: Flags, groups: Groups, turn: tuple[Trial, int]) -> Floats:
    """Each novel's held-out verdict in one round: author-wise in round 0, then in plain folds."""
    from sklearn import config_context

    (learner, features), number = turn
    folds = plain_folds(happy, number) if number else author_folds(groups)
    with config_context(assume_finite=True, skip_parameter_validation=True):
        if isinstance(learner, str):
            return _verdicts(_makers(happy, number)[learner], features, happy, folds)
        return held_out_happy(learner, features, happy, folds)


def figures(happy: Flags, groups: Groups, rounds: Sequence[Floats]) -> dict[str, Any]:
    """What `judge` found for one trial, round after round."""
    plain = np.array(rounds[1:]) >= 0.5
    sides = _class_figures(happy, plain), _class_figures(~happy, ~plain)
    f1 = (sides[0][2] + sides[1][2]) / 2
    by_authors = None
    with suppress(Problem):
        scored = score_happy(happy, rounds[0], groups)
        by_authors = Estimate(scored.f1, *scored.interval)
    return {
        "f1": float(f1.mean()),
        "spread": float(f1.std()),
        "accuracy": float((plain == happy).mean()),
        "happy": sides[0].mean(axis=1).tolist(),
        "not_happy": sides[1].mean(axis=1).tolist(),
        "by_authors": by_authors,
    }


def _class_figures(given: Flags, suggested: Flags) -> Floats:
    """Precision, recall and F1, by rounds."""
    hits, claimed = (given & suggested).sum(axis=1), suggested.sum(axis=1)
    return np.array([hits / np.maximum(claimed, 1), hits / given.sum(), 2 * hits / (claimed + given.sum())])
