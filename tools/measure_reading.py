"""Measure close reading on the reserved authors, and print the tables of docs/figures.md.

    python -m tools.measure_reading read DATA PROJECT     # stop it at any time, and start it again
    python -m tools.measure_reading score DATA PROJECT    # the novels that are read so far
    python -m tools.measure_reading time DATA             # speed and memory, on the first few

DATA holds novels/en.csv, novels/en/ and questions/novels-en.csv, and the same for de.
Set EVERAFTER_DATA to a folder, so that the model is downloaded only once.
"""

import csv
import random
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click
import numpy as np
import psutil

from engine.codebook.questions import UNSURE
from engine.learning.training import Task
from engine.project import Project
from engine.reading.sources import DEFAULT_MODEL
from engine.statistics import Flags, Floats
from tools.measure_endings import is_reserved, table

LANGUAGES, QUESTIONS, SEED = ("en", "de"), ("marriage", "death"), 15
ANSWERS, DRAWS, RESAMPLES, TIMED = 20, 10, 1000, 4
# A model-written list of the reserved authors whose plots a language model may have read about.
FAMOUS = (
    *("Blackmore", "Brontë", "Cather", "Chesterton", "Defoe", "Doyle", "Eliot", "Fitzgerald", "Galsworthy"),
    *("Maugham", "Shelley", "Stevenson", "Swift", "Trollope", "Twain"),
    *("Hauff", "Hesse", "Kafka", "May", "Meyrink", "Rilke"),
)
Row = dict[str, str]


class Scored(NamedTuple):
    """One language's novels."""

    truth: Flags
    chances: Floats
    authors: np.ndarray


def is_famous(row: Row) -> bool:
    return row["author"].split(",")[0] in FAMOUS


def _rows(path: Path) -> list[Row]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def in_order(data: Path) -> list[Row]:
    """The languages take turns. In each, the little-known novels come first, and otherwise chance decides."""
    lists = []
    for code in LANGUAGES:
        answers = {row["file"]: row for row in _rows(data / "questions" / f"novels-{code}.csv")}
        rows = [row | answers[row["file"]] for row in _rows(data / "novels" / f"{code}.csv")]
        rows = [row for row in rows if is_reserved(row["author"]) and row["label"] != UNSURE]
        random.Random(SEED).shuffle(rows)
        lists.append(sorted(rows, key=is_famous))
    return list(filter(None, chain.from_iterable(zip_longest(*lists))))


def _by_id(project: Project, data: Path) -> dict[int, Row]:
    rows = in_order(data)
    if not project.novels.all():
        for code in LANGUAGES:
            files = [data / "novels" / code / row["file"] for row in rows if row["language"] == code]
            project.novels.add(files, code)
        for question in QUESTIONS:
            project.codebook.add_ready_made(question)
    ids = {novel.file: novel.id for novel in project.novels.all()}
    return {ids[row["file"]]: row for row in rows}


@contextmanager
def _copy_of(path: Path) -> Iterator[Project]:
    with TemporaryDirectory() as folder, Project(shutil.copy(path, folder)) as project:
        yield project


def _figures(truth: Flags, chances: Floats) -> list[float]:
    said = chances >= 0.5
    f1 = np.mean([2 * (a & b).sum() / (a.sum() + b.sum()) for a, b in ((truth, said), (~truth, ~said))])
    confident = np.argsort(-np.abs(chances - 0.5), kind="stable")[: len(truth) // 2]
    auc = (1 + np.sign(chances[truth, None] - chances[~truth]).mean()) / 2
    return [float(f1), auc, (said == truth)[confident].mean()]


def _resampled(parts: list[Scored]) -> Floats:
    """The mean figures of the parts, and then those for each resampling of the authors."""
    chance, found = np.random.default_rng(SEED), [np.mean([_figures(*part[:2]) for part in parts], axis=0)]
    for _ in range(RESAMPLES):
        drawn = []
        for truth, chances, authors in parts:
            names = np.unique(authors)
            rows = np.concatenate(
                [np.flatnonzero(authors == one) for one in chance.choice(names, len(names))]
            )
            drawn += [_figures(truth[rows], chances[rows])] if len(set(truth[rows])) == 2 else []
        found += [np.mean(drawn, axis=0)] if len(drawn) == len(parts) else []
    return np.array(found)


def _cells(found: Floats) -> list[str]:
    low, high = np.percentile(found[1:], [2.5, 97.5], axis=0)
    return [f"{value:.2f} ({a:.2f} to {b:.2f})" for value, a, b in zip(found[0], low, high, strict=True)]


def _unlabelled(task: Task, rows: dict[int, Row]) -> Floats:
    return task.method.fit(task.features[:0], task.answers[:0]).probabilities(task.features)[:, 0]


def _alone(task: Task, rows: dict[int, Row]) -> Floats:
    return 1 / (1 + np.exp(-task.method.split(task.features).judged[:, 0]))


def _taught(task: Task, rows: dict[int, Row]) -> Floats:
    """Each novel's mean over several models, which learnt from other authors' novels among `rows`."""
    known = [rows.get(novel, {}) for novel in task.novels.tolist()]
    answers = np.array([{"yes": 0, "no": 1}.get(row.get(task.question.id, ""), -1) for row in known])
    authors, chance = np.array([row.get("author", "") for row in known]), np.random.default_rng(SEED)
    found = np.zeros(len(known))
    for author in sorted(set(authors) - {""}):
        for _ in range(DRAWS):
            given = chance.permutation(np.flatnonzero((authors != author) & (answers >= 0)))[:ANSWERS]
            model = task.method.fit(task.features[given], answers[given])
            found[authors == author] += model.probabilities(task.features[authors == author])[:, 0] / DRAWS
    return found


def _scored(
    project: Project, question: str, predict: Callable[[Task, dict[int, Row]], Floats], rows: dict[int, Row]
) -> list[Scored]:
    column, sides = ("label", ("happy", "not happy")) if question == "ending" else (question, ("yes", "no"))
    project.models.of(question).complete()
    found = []
    for task in project.models.of(question).tasks():
        known = [rows.get(novel, {}) for novel in task.novels.tolist()]
        kept = [place for place, row in enumerate(known) if row.get(column) in sides]
        truth = np.array([known[place][column] == sides[0] for place in kept])
        found.append(Scored(truth, predict(task, rows)[kept], np.array([known[at]["author"] for at in kept])))
    return found


_DATA = click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
_PROJECT = click.argument("path", metavar="PROJECT", type=click.Path(path_type=Path))
_MODEL = click.option("--model", default=DEFAULT_MODEL)
main = click.Group(help=__doc__)


@main.command()
@_DATA
@_PROJECT
@_MODEL
def read(data: Path, path: Path, model: str) -> None:
    with Project(path, create=True) as project:
        order = list(_by_id(project, data))
        project.reading.read(project.reading.plan(model), only=order)


@main.command()
@_DATA
@_PROJECT
def score(data: Path, path: Path) -> None:
    with _copy_of(path) as project:
        judged = (project.reading.judgements(project.codebook.get(), code) for code in LANGUAGES)
        ids = {novel for each in judged if each for novel in each.novels}
        rows = {novel: row for novel, row in _by_id(project, data).items() if novel in ids}
        parts = {"All read": rows, "Little known": {n: row for n, row in rows.items() if not is_famous(row)}}
        for name, part in list(parts.items())[len(parts["Little known"]) == len(rows) :]:
            _print_endings(project, name, part)
        for answers, predict in ((0, _unlabelled), (ANSWERS, _taught)):
            lines = []
            for used in (False, True):
                project.reading.use(used)
                found = [_scored(project, question, predict, rows) for question in QUESTIONS]
                cells = [_cells(_resampled(each))[1] for each in (*found, list(chain(*found)))]
                lines.append(["With close reading" if used else "Typical words", *cells])
            table([f"AUC with {answers} answers", *QUESTIONS, "Mean"], lines)


def _print_endings(project: Project, name: str, rows: dict[int, Row]) -> None:
    found = {}
    for caption, used, predict in (
        ("Counting words", False, _unlabelled),
        ("The language model alone", True, _alone),
        ("Both", True, _unlabelled),
    ):
        project.reading.use(used)
        found[caption] = _scored(project, "ending", predict, rows)
    figures = {caption: _resampled(parts) for caption, parts in found.items()}
    figures["Gain over counting words"] = figures["Both"] - figures["Counting words"]
    table([name, "Macro F1", "AUC", "Confident half right"], ([k, *_cells(v)] for k, v in figures.items()))
    for code, part in zip(sorted(LANGUAGES), found["Both"], strict=True):
        counts = f"{len(part.truth)} novels by {len(set(part.authors))} authors, {part.truth.sum()} happy"
        click.echo(f"{code}: {counts}; both: {np.round(_figures(*part[:2]), 2)}\n")


@main.command("time")
@_DATA
@_MODEL
def time_reading(data: Path, model: str) -> None:
    """With one question and with three. Finding the names is included."""
    for questions in ((), QUESTIONS):
        with TemporaryDirectory() as folder, Project(Path(folder, "timed.everafter"), create=True) as project:
            for row in in_order(data)[:TIMED]:
                project.novels.add([data / "novels" / row["language"] / row["file"]], row["language"])
            for question in questions:
                project.codebook.add_ready_made(question)
            click.echo(f"{1 + len(questions)} questions: {_timed(project, model)}")


def _timed(project: Project, model: str) -> str:
    began, peak = dict[str, float](), 0

    def watch(done: int, total: int, doing: str) -> None:
        nonlocal peak
        began.setdefault(doing.split()[0], time.monotonic())
        peak = max([peak, *(child.memory_info().rss for child in psutil.Process().children())])

    count = project.reading.read(project.reading.plan(model), watch)
    loading, each = began["Reading"] - began["Loading"], (time.monotonic() - began["Reading"]) / count
    return f"{loading:.0f} s to load, {each:.1f} s a novel, {peak / 1e9:.1f} GB at most"


if __name__ == "__main__":
    main()
