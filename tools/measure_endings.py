"""Measure the default ending model against the published method, and print docs/figures.md's tables.

    python -m tools.measure_endings FOLDER

FOLDER is laid out as for tools/train_endings.py. No shipped weight is used: the starting model and its
scale are fitted again inside each fold.
"""

import hashlib
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from functools import partial
from pathlib import Path

import click
import numpy as np
from sklearn.metrics import log_loss, roc_auc_score

from engine.endings.default.features import WHOLE_RECIPE, Recipe, read_ending
from engine.endings.default.method import DefaultMethod, adapt
from engine.endings.default.start import COMPLETE, StartingModel
from engine.endings.method import held_out_happy
from engine.endings.published import PublishedMethod
from engine.endings.settings import Settings
from engine.learning.scores import Groups, author_folds, macro_f1
from engine.statistics import Flags, Floats
from tools.train_endings import examples, languages, numbered

SHUFFLES = 10
LABEL_COUNTS = (10, 20, 40, 80)
WHOLE, PUBLISHED = "whole", "published"
_BANDS = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1)


@dataclass(frozen=True)
class Corpus:
    code: str
    happy: Flags
    groups: Groups
    reserved: Flags
    features: dict[str, Floats]  # WHOLE, PUBLISHED, and the name of each part of the recipe left out
    seconds_a_word: float


Predict = Callable[[Corpus, int], Floats]  # held-out probabilities for one shuffle of the authors
Runs = list[tuple[Corpus, Floats]]  # for each language, shuffles by novels


def is_reserved(author: str) -> bool:
    """Do not read these authors' endings or errors, or choose anything by their scores."""
    return hashlib.sha256(author.encode()).digest()[0] % 3 == 0


def read_corpus(folder: Path, code: str, with_reserved: bool) -> Corpus:
    recipes = {WHOLE: WHOLE_RECIPE} | {part.name: Recipe(**{part.name: False}) for part in fields(Recipe)}
    rows, authors, labels, seconds, words = defaultdict(list), [], [], 0.0, 0
    for author, _, happy, story in examples(folder, code):
        if with_reserved or not is_reserved(author):
            authors.append(author)
            labels.append(happy)
            rows[PUBLISHED].append(PublishedMethod(Settings()).features(story))
            began = time.process_time()
            DefaultMethod(code).features(story)
            seconds, words = seconds + time.process_time() - began, words + len(story.tokens)
            for name, recipe in recipes.items():
                rows[name].append(read_ending(story, recipe).totals())
    reserved = np.array([is_reserved(author) for author in authors])
    features = {name: np.array(found) for name, found in rows.items()}
    return Corpus(code, np.array(labels), numbered(authors), reserved, features, seconds / words)


def published(corpus: Corpus, shuffle: int) -> Floats:
    folds = author_folds(corpus.groups, shuffle)
    return held_out_happy(PublishedMethod(Settings()), corpus.features[PUBLISHED], corpus.happy, folds)


def default(
    corpus: Corpus, shuffle: int, labels: int | None = None, starting_labels: bool = True, recipe: str = WHOLE
) -> Floats:
    """`labels` are drawn from the training folds, and None is all."""
    evidence = corpus.features[recipe]
    features = np.column_stack([evidence, np.full(len(evidence), COMPLETE)])
    folds, chance = author_folds(corpus.groups, shuffle), np.random.default_rng(shuffle)
    probabilities = np.empty(len(folds))
    for fold in np.unique(folds):
        tested = folds == fold
        start = StartingModel.fit(evidence[~tested], corpus.happy[~tested])
        given = chance.permutation(np.flatnonzero(~tested))[:labels]
        model = adapt(start if starting_labels else start.unlabelled(), features[given], corpus.happy[given])
        probabilities[tested] = model.probabilities(features[tested])
    return probabilities


def run(corpora: list[Corpus], predict: Predict) -> Runs:
    return [(corpus, np.array([predict(corpus, seed) for seed in range(SHUFFLES)])) for corpus in corpora]


def figures(happy: Flags, probabilities: Floats) -> list[float]:
    """Macro F1, AUC, log loss, and the share right among the more confident half."""
    confident = np.argsort(-np.abs(probabilities - 0.5), kind="stable")[: len(happy) // 2]
    return [
        float(macro_f1(happy, probabilities >= 0.5)),
        roc_auc_score(happy, probabilities),
        log_loss(happy, probabilities),
        float(((probabilities >= 0.5) == happy)[confident].mean()),
    ]


def by_language(runs: Runs, reserved: bool | None = None) -> Floats:
    """Languages by figures, for all novels or for one of the two parts."""
    means = []
    for corpus, shuffles in runs:
        kept = np.full(len(corpus.happy), True) if reserved is None else corpus.reserved == reserved
        means.append(np.mean([figures(corpus.happy[kept], found[kept]) for found in shuffles], axis=0))
    return np.array(means)


def table(header: list[str], rows: Iterable[list[str]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        click.echo(f"| {' | '.join(row)} |")
    click.echo()


def cell(values: Iterable[float]) -> str:
    return " / ".join(f"{value:.3f}" for value in values)


def print_scores(results: dict[str, Runs], parts: dict[str, bool | None]) -> None:
    for part, reserved in parts.items():
        scores = {name: by_language(runs, reserved) for name, runs in results.items()}
        codes = [corpus.code for corpus, _ in next(iter(results.values()))]
        table(
            [f"{part}: F1 / AUC", *codes, "Mean", "Confident half right"],
            (
                [name, *map(cell, found[:, :2]), cell(found[:, :2].mean(0)), f"{found[:, 3].mean():.1%}"]
                for name, found in scores.items()
            ),
        )


def print_curves(corpora: list[Corpus]) -> None:
    counts, rows = (0, *LABEL_COUNTS, None), []
    for name, starting_labels in (("With the starting model", True), ("From the lexicon alone", False)):
        predictions = (partial(default, labels=count, starting_labels=starting_labels) for count in counts)
        rows.append([name, *(cell([by_language(run(corpora, each))[:, 0].mean()]) for each in predictions)])
    table(["F1 by number of labels", *("All" if count is None else str(count) for count in counts)], rows)


def print_calibration(runs: Runs) -> None:
    said = np.concatenate([shuffles.ravel() for _, shuffles in runs])
    happy = np.concatenate([np.tile(corpus.happy, SHUFFLES) for corpus, _ in runs])
    bands = np.digitize(said, _BANDS[1:-1])
    table(
        ["Probability", "Novels", "Mean probability", "Share happy"],
        (
            [
                f"{_BANDS[band]}–{_BANDS[band + 1]}",
                f"{(bands == band).sum() / SHUFFLES:.0f}",
                *(f"{values[bands == band].mean():.2f}" for values in (said, happy)),
            ]
            for band in np.unique(bands)
        ),
    )


def print_ablation(corpora: list[Corpus], parts: dict[str, bool | None]) -> None:
    rows = []
    for recipe in (WHOLE, *(part.name for part in fields(Recipe))):
        runs = run(corpora, partial(default, labels=0, recipe=recipe))
        cells = [cell(by_language(runs, reserved)[:, :3].mean(0)) for reserved in parts.values()]
        rows.append(["nothing" if recipe == WHOLE else recipe.replace("_", " "), *cells])
    table(["Left out: F1 / AUC / log loss", *parts], rows)


def print_speeds(corpora: list[Corpus]) -> None:
    seconds = {f"Features of 150,000 words, {each.code}": each.seconds_a_word * 150_000 for each in corpora}
    corpus = corpora[0]
    for novels, labels in ((160, 160), (3000, 1000)):
        drawn = np.random.default_rng(0).integers(len(corpus.happy), size=novels)
        features = np.column_stack([corpus.features[WHOLE][drawn], np.full(novels, COMPLETE)])
        began = time.process_time()
        DefaultMethod(corpus.code).fit(features[:labels], corpus.happy[drawn][:labels]).probabilities(
            features
        )
        seconds[f"Fit {labels:,} labels, predict {novels:,} novels"] = time.process_time() - began
    table(["Step", "CPU time"], ([step, f"{1000 * taken:.0f} ms"] for step, taken in seconds.items()))


def report(corpora: list[Corpus]) -> None:
    parts: dict[str, bool | None] = {"Development authors": False}
    if any(corpus.reserved.any() for corpus in corpora):
        parts |= {"Reserved authors": True, "All novels": None}
    for corpus in corpora:
        click.echo(f"{corpus.code}: {len(corpus.happy)} novels, {corpus.reserved.sum()} of them reserved\n")
    results = {
        "Published method, all labels": run(corpora, published),
        "Lexicon alone": run(corpora, partial(default, labels=0, starting_labels=False)),
        "Default, no labels": run(corpora, partial(default, labels=0)),
        "Default, all labels": run(corpora, default),
    }
    print_scores(results, parts)
    print_curves(corpora)
    print_calibration(results["Default, no labels"])
    print_ablation(corpora, parts)
    print_speeds(corpora)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--development", is_flag=True, help="Leave the reserved authors out, while trying things.")
def main(folder: Path, development: bool) -> None:
    report([read_corpus(folder, code, not development) for code in languages()])


if __name__ == "__main__":
    main()
