"""Measure how well a new question is learnt, beside a TF-IDF SVM.

    python -m tools.measure_questions DATA [--development] [--project FILE]

DATA holds `novels/en/`, `novels/en.csv` (file, author) and `questions/novels-en.csv` (file, and a column for
each ready-made question), and the same for German. The words are those of the ready-made questions.
"""

import csv
import hashlib
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from engine.codebook.sharing import ready_made
from engine.errors import Problem
from engine.learning.method import NO_ANSWER, Answers
from engine.learning.scores import auc, author_folds
from engine.learning.training import Task
from engine.project import Project
from engine.statistics import Flags, Floats

LANGUAGES = ("en", "de")
COUNTS = (0, 5, 10, 20, 40, 80, None)  # None is all
WORDS, NO_WORDS, TF_IDF = "with words", "without words", "TF-IDF SVM"
_ENDING_WORDS = 3000

Predict = Callable[[Answers], Floats]  # from the rows to learn from, to every novel's scores by answers


def is_reserved(author: str) -> bool:
    """A third of the authors, who had no part in choosing the learner's constants."""
    return hashlib.sha256(author.encode()).digest()[0] % 3 == 0


def _rows(path: Path) -> dict[str, dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as table:
        return {row["file"]: row for row in csv.DictReader(table)}


def _prepare(project: Project, data: Path) -> None:
    project.people.introduce("Measurer")
    for code in LANGUAGES:
        project.novels.add([data / "novels" / code], code, data / "novels" / f"{code}.csv")
    for entry in ready_made():
        question = project.codebook.add_ready_made(entry.question.name)
        bare = project.codebook.ask(f"bare {question.name}", question.about, answers=question.names)
        for code in LANGUAGES:
            given = _rows(data / "questions" / f"novels-{code}.csv")
            with project.edit("Answer"):
                for novel in project.novels.all():
                    for one in (question, bare) if novel.file in given else ():
                        project.labels.of(one).set(novel.id, given[novel.file][question.name])


def _learner(task: Task) -> Predict:
    def predict(rows: Answers) -> Floats:
        with suppress(Problem):
            return task.method.fit(task.features[rows], task.answers[rows]).probabilities(task.unaided)
        return np.full((len(task.novels), 2), 0.5)

    return predict


def _tf_idf(project: Project, task: Task) -> Floats:
    """The usual way: of the whole story, or of its last words for a question about the ending."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    def texts() -> Iterator[str]:
        for novel in task.novels.tolist():
            story = project.novels.text(novel)[slice(*project.novels.get(novel).story[0])]
            is_ending = task.question.about == "ending"
            yield " ".join(story.rsplit(maxsplit=_ENDING_WORDS)[1:]) if is_ending else story

    features = TfidfVectorizer(sublinear_tf=True, min_df=2, token_pattern=r"\w+").fit_transform(texts())
    return (features @ features.T).toarray()


def _plain_svm(kernel: Floats, answers: Answers) -> Predict:
    from sklearn.svm import SVC

    def predict(rows: Answers) -> Floats:
        if len(np.unique(answers[rows])) < 2:
            return np.zeros((len(answers), 2))
        svm = SVC(kernel="precomputed", class_weight="balanced").fit(
            kernel[np.ix_(rows, rows)], answers[rows]
        )
        return svm.decision_function(kernel[:, rows])[:, None] * [-1, 1]

    return predict


def _curves(predict: Predict, task: Task, parts: dict[str, Flags], shuffles: int) -> dict[str, Floats]:
    """For each part of the novels, the AUC at each count. The folds' predictions are pooled."""
    rows = np.flatnonzero(task.labelled)
    found = np.zeros((len(COUNTS), shuffles, len(task.novels), 2))
    for shuffle in range(shuffles):
        folds = author_folds(task.groups[rows], shuffle)
        for fold in np.unique(folds).tolist():
            others, tested = (
                np.random.default_rng([shuffle, fold]).permutation(rows[folds != fold]),
                rows[folds == fold],
            )
            for place, count in enumerate(COUNTS):
                found[place, shuffle, tested] = predict(others[:count])[tested]
    return {
        name: np.array([[auc(task.answers[kept], each[kept]) for each in row] for row in found]).mean(axis=1)
        for name, part in parts.items()
        if (kept := part & task.labelled).any()
    }


def _measure(project: Project, data: Path, development: bool, shuffles: int) -> None:
    results: dict[tuple[str, str], dict[str, Floats]] = {}
    kernels = {}
    project.models.complete()
    for code in LANGUAGES:
        authors = _rows(data / "novels" / f"{code}.csv")
        for name in (entry.question.name for entry in ready_made()):
            task, bare = (project.insights.task(code, question=one) for one in (name, f"bare {name}"))
            files = [project.novels.get(novel).file for novel in task.novels.tolist()]
            reserved = np.array([is_reserved(authors[file]["author"]) for file in files])
            if development:
                task = replace(task, answers=np.where(reserved, NO_ANSWER, task.answers))
            if (part := (code, task.question.about)) not in kernels:
                kernels[part] = _tf_idf(project, task)
            parts = (
                {"development": ~reserved}
                if development
                else {"all": np.ones_like(reserved), "reserved": reserved}
            )
            learners = {
                WORDS: _learner(task),
                NO_WORDS: _learner(bare),
                TF_IDF: _plain_svm(kernels[part], task.answers),
            }
            for learner, predict in learners.items():
                for scored, curve in _curves(predict, task, parts, shuffles).items():
                    results.setdefault((scored, learner), {})[f"{name} {code}"] = curve

    click.echo(
        f"{'AUC by answers':32}" + "".join(f"{'all' if count is None else count:>7}" for count in COUNTS)
    )
    for (scored, learner), curves in sorted(results.items()):
        lines = {f"{scored}, {learner}": np.mean(list(curves.values()), axis=0)}
        for name, curve in (lines | {f"    {name}": curve for name, curve in curves.items()}).items():
            click.echo(f"{name:32}" + "".join(f"{figure:7.3f}" for figure in curve))


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--development", is_flag=True, help="Leave the reserved authors' answers unseen.")
@click.option(
    "--project", "kept", type=click.Path(path_type=Path), help="Keep the project here, and use it again."
)
@click.option("--shuffles", default=5, show_default=True, help="Of the ten author-wise folds.")
def main(data: Path, development: bool, kept: Path | None, shuffles: int) -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        Project(kept or Path(folder, "novels.everafter"), create=True) as project,
    ):
        if not project.novels.all():
            _prepare(project, data)
        _measure(project, data, development, shuffles)


if __name__ == "__main__":
    main()
