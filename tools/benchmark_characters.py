"""Time name detection and the Characters page on one long novel with all its mentions.

    python -m tools.benchmark_characters TWELVE/texts/bleak-house.txt

Each edit is timed from the call until the window is painted again, its write to the disk included.
"""

import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click
import numpy as np
from PySide6.QtWidgets import QApplication

from engine.characters.detection import find_characters
from engine.characters.model import IN_BULK
from engine.characters.occurrences import occurrences
from engine.project import Project
from gui.pages.characters.page import CharactersPage
from tools.driving import settle, start_window, wait_until
from tools.measuring import seconds

_SCROLL_STEPS, _SCROLL_PIXELS = 600, 60
Times = dict[str, list[tuple[float, float]]]


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the clock, and of this thread's processor time, which a busy machine disturbs less."""
    start = time.thread_time()
    return seconds(work), time.thread_time() - start


def painted(work: Callable[[], object]) -> tuple[float, float]:
    return timed(lambda: [step() for step in (work, QApplication.processEvents, QApplication.processEvents)])


def prepare(project: Project, novel_file: Path, runs: int, times: Times) -> int:
    """Import the novel, and confirm every proposal."""
    project.people.introduce("Benchmark")
    [novel] = project.novels.add([novel_file]).added
    book, text = project.novels.get(novel), project.novels.text(novel)
    share = 100_000 / book.words
    for _ in range(runs):
        clock, processor = timed(lambda: find_characters(text, book.story, book.language))
        times["Detection, per 100,000 words"].append((clock * share, processor * share))
    project.cast.find()
    time_teaching(project, novel, times)
    project.cast.characters.accept(novel, list(project.cast.of(novel).positions))
    click.echo(f"{book.title}: {book.words:,} words, {len(project.cast.of(novel).mentions):,} mentions")
    return novel


def time_teaching(project: Project, novel: int, times: Times) -> None:
    """With every proposal still open. A correction to the commonest name has the most to decide again."""
    cast, review = project.cast.of(novel), project.cast.review
    first, second = cast.characters[:2]
    spans = cast.mentions_of(first.key, list(first.aliases)[:1]).spans()

    def correct(span: tuple[int, int]) -> None:
        before = project.cast.of(novel)
        project.cast.mentions.give(novel, [span], second.name)
        project.cast.lesson(before, project.cast.of(novel))

    def answer_and_go_on(answer: Callable[[], object]) -> None:
        answer()
        review.next(novel)

    corrected = spans[:: 1 + len(spans) // 10]
    for span in corrected:
        times["From a correction to new proposals"].append(timed(partial(correct, span)))
    for _ in corrected:
        project.history.undo()
    times["The first check, in a job"].append(timed(partial(review.next, novel)))
    for _ in range(10):
        if prompt := review.next(novel):
            answer = prompt.answers[-1 if prompt.kind == "same" else 0].apply
            times["From an answer to the next check"].append(timed(partial(answer_and_go_on, answer)))


def time_page(path: Path, novel: int, phrase: str, times: Times) -> None:
    """In a new window each time, so that nothing is remembered from the run before."""
    window = start_window(path.parent)
    window.open_project(path)
    settle(window)
    workspace = window.workspace
    assert workspace is not None
    times["Open the page"].append(painted(lambda: workspace.show_page("Characters")))
    page = workspace.page("Characters")
    assert isinstance(page, CharactersPage)
    casting, project = page.casting, page.project
    first, second = casting.cast.characters[:2]
    spans: list[tuple[int, int]] = []
    taken = timed(lambda: spans.extend(occurrences(casting.cast, phrase, first.name).spans))
    times[f"Count “{phrase}” ({len(spans):,} places)"].append(taken)
    edits: dict[str, Callable[[], object]] = {
        "Mark them all": lambda: project.cast.mentions.give(novel, spans, first.name, IN_BULK),
        f"Merge {second.count:,} mentions": lambda: project.cast.characters.merge(
            novel, [second.key], first.key
        ),
        "Mark one mention": lambda: project.cast.mentions.give(novel, spans[:1], second.name),
    }
    for name, edit in edits.items():
        times[name].append(painted(partial(casting.edit, edit)))
        times[f"Undo: {name.lower()}"].append(painted(lambda: page.session.perform(project.history.undo)))

    casting.edit(edits["Mark them all"])
    bar = page.text.reader.verticalScrollBar()
    for _ in range(_SCROLL_STEPS):
        times["Scroll one frame, with those marked"].append(
            painted(lambda: bar.setValue(bar.value() + _SCROLL_PIXELS))
        )
    page.session.perform(project.history.undo)
    casting.choose([first.key])

    def open_view(title: str) -> None:
        page.show_view(title)
        wait_until(lambda: title in page.views and not page.session.jobs)

    for view in ("Concordance", "Checks", "Network", "Unmarked"):
        times[f"Open the {view.lower()}"].append(painted(partial(open_view, view)))
    window.close()


@click.command()
@click.argument("novel_file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--phrase", default="I", help="What to mark everywhere.")
@click.option("--runs", default=5)
def main(novel_file: Path, phrase: str, runs: int) -> None:
    times: Times = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "benchmark.everafter"
        with Project(path, create=True) as project:
            novel = prepare(project, novel_file, runs, times)
        for _ in range(runs):
            time_page(path, novel, phrase, times)
    click.echo(f"{'Milliseconds':<44}{'median':>8}{'slowest':>9}{'processor':>11}")
    for name, taken in times.items():
        clock, processor = 1000 * np.array(taken).T
        click.echo(f"{name:<44}{np.median(clock):>8.0f}{clock.max():>9.0f}{np.median(processor):>11.0f}")


if __name__ == "__main__":
    main()
