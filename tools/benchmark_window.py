"""Time the window on a project, which it changes. Prints JSON, in milliseconds.

Usage: python -m tools.benchmark_window PROJECT
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.endings.endings import RESULTS
from engine.project import Project
from gui.window import Window
from gui.workspace import PAGES
from tools.driving import pause, settle, start_window, wait_until
from tools.measuring import PeakMemory, seconds

_LABELS = 30
_DIALOGS = ("History", "Authors", "Lexicons", "Export", "Hand out work", "Keyboard shortcuts")
# The real program, which says when it has painted the project's first page.
_LAUNCH = """
import os, sys, main
from PySide6.QtCore import QSettings, QTimer
from gui.workspace import Workspace
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, sys.argv.pop())
Workspace.paintEvent = lambda self, event: QTimer.singleShot(0, lambda: os._exit(0))
main.main()
"""


class Stalls:
    """The longest time for which the window answered nothing."""

    def __init__(self) -> None:
        self._last, self._longest = time.perf_counter(), 0.0
        self._timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._timer.start()

    def _tick(self) -> None:
        self._longest, self._last = max(self._longest, time.perf_counter() - self._last), time.perf_counter()

    def take(self) -> float:
        self._tick()
        longest, self._longest = self._longest, 0.0
        return longest


def painted(window: Window, change: Callable[[], object]) -> float:
    def change_and_paint() -> None:
        change()
        window.repaint()

    return seconds(change_and_paint)


def time_labelling(window: Window, project: Project) -> dict[str, float]:
    assert window.workspace and window.session
    window.workspace.show_page("Review")
    page, shown, predicted = window.workspace.page("Review"), [], []
    changed: set[str] = set()
    window.session.changed.connect(changed.update)
    page.session.perform(lambda: project.review.set_mode("assisted"))
    for number in range(min(_LABELS, len(project.review.queue()) - 1)):
        settle(window)
        changed.clear()
        novel, start = page.novel, time.perf_counter()
        shown.append(painted(window, page.verdicts["happy" if number % 2 else "not happy"].click))
        assert page.novel != novel
        wait_until(lambda: RESULTS in changed)
        predicted.append(time.perf_counter() - start)
        assert all(project.models.of().is_trained(task, scored=False) for task in project.endings.tasks())
    return {
        "label to next novel, median": statistics.median(shown),
        "label to next novel, slowest": max(shown),
        "label to new predictions, median": statistics.median(predicted),
        "label to new predictions, slowest": max(predicted),
    }


def time_library(window: Window) -> dict[str, float]:
    assert window.workspace
    window.workspace.show_page("Library")
    page = window.workspace.page("Library")
    pause(0.2)
    columns = range(len(page.table.columns))
    sorts = [
        painted(window, partial(page.table.sortByColumn, at, Qt.SortOrder.AscendingOrder)) for at in columns
    ]
    filters = [painted(window, partial(QTest.keyClick, page.filter, letter)) for letter in "the"]
    page.filter.clear()

    def search() -> None:
        page.search.setText("in the morning")
        wait_until(lambda: page.hits.table.rows or "Nothing" in page.hits.summary.text())

    times = {
        "sort, slowest": max(sorts),
        "filter, slowest": max(filters),
        "first search hits": seconds(search),
    }
    page.search.clear()
    return times


def time_stalls(window: Window) -> dict[str, float]:
    """How long each of these holds the window, with all that follows from it."""
    session, workspace = window.session, window.workspace
    assert session and workspace
    novels, stalls, times = session.project.novels, Stalls(), {}
    everything = {novel: {"shelf": "A"} for novel in novels.by_id()}
    menu = {each.text().replace("&", "").rstrip("…"): each.trigger for each in window.actions()}
    actions: dict[str, Callable[[], object]] = {
        "editing a novel": partial(
            session.perform, lambda: novels.describe({min(everything): {"year": 1066}})
        ),
        "undo": window.menus.undo.trigger,
        "editing all novels": partial(session.perform, lambda: novels.describe(everything)),
        **{f"opening {title}": partial(workspace.show_page, title) for title in PAGES},
        **{f"opening {title}": menu[title] for title in _DIALOGS},
        "opening the project": partial(window.open_project, session.project.path),
    }
    for name, act in actions.items():
        settle(window)
        stalls.take()
        act()
        settle(window)
        times[f"longest stall on {name}"] = stalls.take()
        if dialog := QApplication.activeModalWidget():
            dialog.close()
    return times


def measure(path: Path, scratch: Path) -> dict[str, float]:
    launch = [sys.executable, "-c", _LAUNCH, str(path), str(scratch)]
    times = {
        "launch": statistics.median(seconds(lambda: subprocess.run(launch, check=True)) for _ in range(3))
    }
    window = start_window(scratch)
    window.open_project(path)
    assert window.session and window.workspace
    settle(window)
    window.workspace.show_page("Review")
    settle(window)
    pause(3)  # for the workers to load their libraries, as they do while the first ending is read
    stalls = Stalls()
    with PeakMemory() as memory:
        times |= time_labelling(window, window.session.project)
    times["longest stall while labelling"] = stalls.take()
    times |= time_library(window)
    times |= time_stalls(window)
    window.close()
    QApplication.processEvents()
    return {name: round(value * 1000) for name, value in times.items()} | {
        "MB while labelling": round(memory.megabytes)
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print(json.dumps(measure(Path(sys.argv[1]), Path(folder)), indent=1))
