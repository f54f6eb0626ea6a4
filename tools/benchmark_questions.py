"""Time a project with five questions in a real window, in milliseconds.

    python -m tools.benchmark_questions PROJECT

It works on a copy, to which it adds the four ready-made questions, one after another.
"""

import json
import statistics
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

from engine.codebook.sharing import ready_made
from engine.learning.review import ALL_QUESTIONS
from engine.project import Project
from gui.window import Window
from tools.driving import pause, settle, start_window, wait_until
from tools.measuring import seconds

_ANSWERS = 30


def _has_suggestions(project: Project, question: str, codes: list[str]) -> bool:
    return all(map(project.models.of(question).outcome, codes))


def _is_retrained(project: Project, earlier: object) -> bool:
    return project.models.last_change is not earlier


def time_new_questions(window: Window, project: Project) -> list[float]:
    """Until the novels of every language have suggestions."""
    assert window.session
    times, codes = [], project.insights.languages()
    for question in (entry.question for entry in ready_made()):
        # Under its own name it would get its earlier labels back.
        name, start = f"new {question.name}", time.perf_counter()
        window.session.perform(partial(project.codebook.save, replace(question, id=name, name=name)))
        wait_until(partial(_has_suggestions, project, name, codes))
        times.append(time.perf_counter() - start)
        assert project.models.predictions(name)
        settle(window)
    return times


def time_answers(window: Window, project: Project) -> tuple[list[float], list[float]]:
    """Until the next question or novel is painted, and until the new suggestions are kept."""
    assert window.workspace and window.session
    page, shown, suggested = window.workspace.page("Review"), [], []
    window.session.perform(lambda: project.review.start("uncertain", question=ALL_QUESTIONS))
    for number in range(_ANSWERS):
        settle(window)
        earlier, answers, start = project.models.last_change, page.question.ids, time.perf_counter()
        shown.append(seconds(page.verdicts[answers[number // 5 % 2]].click) + seconds(window.repaint))
        wait_until(partial(_is_retrained, project, earlier))
        suggested.append(time.perf_counter() - start)
    return shown, suggested


def measure(path: Path, scratch: Path) -> dict[str, int]:
    with Project(path, read_only=True) as original:
        original.back_up(copy := scratch / "copy.everafter")
    with Project(copy) as project:
        project.people.introduce("Benchmark")
        for question in project.codebook.questions()[1:]:
            project.codebook.remove(question)
        project.review.set_mode("assisted")
    window = start_window(scratch)
    window.open_project(copy)
    assert window.session and window.workspace
    window.workspace.show_page("Review")
    settle(window)
    pause(3)  # for the workers to load their libraries, as they do while the first ending is read
    times = {"new question to suggestions": time_new_questions(window, window.session.project)}
    times["answer to next"], times["answer to new suggestions"] = time_answers(window, window.session.project)
    window.close()
    return {
        f"{name}, {kind}": round(1000 * summary(each))
        for name, each in times.items()
        for kind, summary in (("median", statistics.median), ("slowest", max))
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print(json.dumps(measure(Path(sys.argv[1]), Path(folder)), indent=1))
