"""How often the 95% intervals of Results hold the true share, and how many labels the predictions save.

    python -m tools.check_shares DATA PROJECT

DATA holds `novels/` and `questions/`. PROJECT is made from them, unless it exists. For each question and
language, a run hides all labels but a part, and estimates the first answer's share, and its difference
between the newer and the older half. The truth is what all labels give. For “novels like these”, a run first
draws the authors anew, with replacement. Most designs reuse the held-out predictions of all labels; the last
refits the model on each run's labels, as a project does. The ending model does without its starting labels.
"""

import sys
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from engine.learning.method import NO_ANSWER
from engine.learning.queues import RANDOM_EVERY
from engine.learning.training import Task, train
from engine.project import Project
from engine.results.estimation import Sample, bases, difference, kinship
from engine.statistics import Estimate, Flags, Floats

QUESTIONS = {
    "marriage": ("ending", {"yes": "wedding married bride Hochzeit Braut Heirat", "no": ""}),
    "death": ("ending", {"yes": "died grave dead starb Grab Leiche", "no": ""}),
    "narration": ("novel", {"first": "I my me ich mein mich", "third": ""}),
    "period": ("novel", {"historical": "king sword castle König Schwert Ritter", "contemporary": ""}),
}


@dataclass(frozen=True)
class Design:
    labels: int
    beyond: bool  # of novels like these, and not of this corpus alone
    by_queue: bool = False  # Review's default order, and not a random one
    refitted: bool = False
    runs: int = 500

    def __str__(self) -> str:
        how = "default queue" if self.by_queue else "random, refitted" if self.refitted else "random"
        return f"{'novels like these' if self.beyond else 'this corpus'}, {self.labels} {how}"


DESIGNS = [
    *(Design(labels, beyond, labels == 60) for beyond in (True, False) for labels in (20, 40, 80, 60)),
    Design(40, beyond=False, refitted=True, runs=100),
]


def _of_other_authors(authors: np.ndarray, chance: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    known = np.unique(authors)
    shelves = [np.flatnonzero(authors == author) for author in chance.choice(known, len(known))]
    return np.concatenate(shelves), np.repeat(np.arange(len(shelves)), list(map(len, shelves)))


def _label(whole: Sample, design: Design, chance: np.random.Generator) -> tuple[Flags, Flags]:
    """Which novels get a label, and which of those by chance."""
    labelled, picked = np.zeros((2, len(whole.authors)), bool)
    shuffled, uncertain = chance.permutation(len(labelled)), np.argsort(whole.guesses().max(1))
    for turn in range(min(design.labels, len(labelled))):
        is_random = not design.by_queue or turn % RANDOM_EVERY == 0
        order = shuffled if is_random else uncertain
        novel = order[labelled[order].argmin()]
        labelled[novel], picked[novel] = True, is_random
    return labelled, picked


def _holds(estimate: Estimate, true: float) -> bool:
    return estimate.low - 1e-9 <= true <= estimate.high + 1e-9


def simulate(
    whole: Sample,
    is_newer: Flags,
    design: Design,
    chance: np.random.Generator,
    refit: Callable[[Flags], Floats] | None = None,
) -> dict[str, float]:
    """In `whole`, a novel without an answer is one whose reader cannot tell. Labelling it takes it out."""
    first, found = whole.answers[:, 0], defaultdict[str, list[float]](list)
    true, true_gap = np.nanmean(first), np.nanmean(first[is_newer]) - np.nanmean(first[~is_newer])
    for _ in range(design.runs):
        rows, authors = np.arange(len(first)), whole.authors
        if design.beyond:
            rows, authors = _of_other_authors(authors, chance)
        corpus = whole.take(rows)
        labelled, picked = _label(corpus, design, chance)
        answers = np.where(labelled[:, None], corpus.answers, np.nan)
        predictions = refit(labelled) if refit and design.refitted else corpus.predictions
        kept = np.flatnonzero(corpus.is_labelled | ~labelled)
        seen, newer = Sample(answers, predictions, picked, authors).take(kept), is_newer[rows][kept]
        alike = kinship(seen) if design.beyond else None
        [[basis, *_]] = bases([seen], alike)
        [[unaided, *_]] = bases([replace(seen, predictions=seen.predictions * np.nan)], alike)
        halves = [each[0] for each in bases([seen.take(np.flatnonzero(x)) for x in (newer, ~newer)], alike)]
        gap = difference([half.estimate() for half in halves], [half.unchecked() for half in halves])
        found["share"].append(_holds(basis.estimate(), float(true)))
        found["difference"].append(_holds(gap, float(true_gap)))
        found["reach"].append(basis.reach_with(0))
        found["unaided"].append(unaided.reach_with(0))
        found["saved"].append(basis.labels_saved())
    return {name: float(np.mean(values)) for name, values in found.items()}


def _predict(task: Task, labelled: Flags) -> Floats:
    method = replace(task.method, own=task.unstarted or task.method.own)
    answers, familiar = np.where(labelled, task.answers, NO_ANSWER), np.zeros_like(task.familiar)
    return train(replace(task, method=method, answers=answers, familiar=familiar), True).arrays["unaided"]


def _fill(project: Project, data: Path) -> None:
    for name, (about, answers) in QUESTIONS.items():
        project.codebook.ask(name, about, answers={each: words.split() for each, words in answers.items()})
    for code in ("en", "de"):
        project.novels.add([data / "novels" / code], code, data / "novels" / f"{code}.csv")
        project.labels.import_table(data / "novels" / f"{code}.csv")
        for name in QUESTIONS:
            project.labels.of(name).import_table(data / "questions" / f"novels-{code}.csv")


def main(data: Path, path: Path) -> None:
    with Project(path, create=True) as project:
        if not project.novels.all():
            _fill(project, data)
        project.models.complete()
        tasks = [task for models in project.models.all() for task in models.tasks()]
        years = {novel.id: novel.year or 0 for novel in project.novels.all()}
    chance, cases = np.random.default_rng(1), []
    for task in tasks:
        answers = np.where(task.labelled[:, None], np.eye(2)[task.answers], np.nan)
        whole = Sample(answers, _predict(task, task.labelled), task.labelled, task.groups)
        year = np.array([years[novel] for novel in task.novels.tolist()])
        cases.append((whole, year > np.median(year), partial(_predict, task)))
    print(*(f"{task.question.name} {task.language}" for task in tasks), sep=", ")
    for design in DESIGNS:
        found = [simulate(whole, is_newer, design, chance, refit) for whole, is_newer, refit in cases]
        print(design)
        for figure in found[0]:
            values = [each[figure] * (1 if figure == "saved" else 100) for each in found]
            print(
                f"  {figure:10} mean {np.mean(values):5.1f}  ",
                *(f"{each:5.1f}" for each in values),
                flush=True,
            )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:3]))
