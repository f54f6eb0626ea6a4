"""Everyday work in the window: launching, labelling, the Library, and what holds the window longest."""

import statistics
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from engine.endings.endings import RESULTS
from gui.workspace import PAGES
from tools.benchmark.bench import Bench
from tools.benchmark.measuring import Figures, PeakMemory, in_ms, in_seconds, median_and_slowest, seconds
from tools.benchmark.watching import Watched
from tools.driving import settle, wait_until

_LABELS = 15
_DIALOGS = ("History", "Authors", "Export", "Hand out work", "Keyboard shortcuts")
# The real program, which ends when it has painted the project's first page.
_LAUNCH = """
import os, sys, gui, main
from PySide6.QtCore import QSettings, QTimer
from gui.table import Table
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, sys.argv.pop())
Table.paintEvent = lambda self, event: QTimer.singleShot(0, lambda: os._exit(0))
main.main()
"""


def measure(bench: Bench) -> Figures:
    path = bench.built()
    launches = [bench.python("-c", _LAUNCH, path, bench.scratch) for _ in range(3)]
    yield "Launch to the painted Library", in_seconds(statistics.median(launches))
    watched = Watched(path, "Review")
    yield "Block on opening the project", in_ms(watched.opening)
    yield from _labelling(watched)
    yield from _library(watched)
    yield from _blocks(watched)
    watched.window.close()


def _labelling(watched: Watched) -> Figures:
    page, review = watched.page, watched.session.project.review
    shown, suggested, changed = list[float](), list[float](), set[str]()
    watched.session.changed.connect(changed.update)
    watched.session.perform(lambda: review.set_mode("assisted"))

    def label(answer: str) -> None:
        novel = page.novel
        changed.clear()
        shown.append(watched.painted(page.verdicts[answer].click))
        assert page.novel != novel
        wait_until(lambda: RESULTS in changed)

    def label_all() -> None:
        for number in range(min(_LABELS, len(review.queue()) - 1)):
            suggested.append(seconds(partial(label, "happy" if number % 2 else "not happy")))
            settle(watched.window)

    with PeakMemory() as memory:
        block = watched.block(label_all)
    yield "Label to the next novel, painted", median_and_slowest(shown)
    yield "Label to new suggestions, stored", median_and_slowest(suggested)
    yield "Memory of all processes while labelling", str(memory)
    yield "Block while labelling", in_ms(block)


def _library(watched: Watched) -> Figures:
    page = watched.show("Library")
    sort, rising = page.table.sortByColumn, Qt.SortOrder.AscendingOrder
    sorts = [watched.painted(partial(sort, column, rising)) for column in range(len(page.table.columns))]
    yield "Sort the Library, slowest column", in_ms(max(sorts))
    filters = [watched.painted(partial(QTest.keyClick, page.filter, letter)) for letter in "the"]
    yield "Filter it, slowest key", in_ms(max(filters))
    page.filter.clear()
    page.search.setText("in the morning")
    took = seconds(lambda: wait_until(lambda: page.hits.table.rows or "Nothing" in page.hits.summary.text()))
    yield "First search hits, with the pause for typing", in_ms(took)
    page.search.clear()


def _blocks(watched: Watched) -> Figures:
    window, project = watched.window, watched.session.project
    everything = {novel: {"shelf": "A"} for novel in project.novels.by_id()}
    menu = {each.text().replace("&", "").rstrip("…"): each.trigger for each in window.actions()}

    def describe(details: dict) -> None:
        watched.session.perform(lambda: project.novels.describe(details))

    acts: dict[str, dict[str, Callable[[], object]]] = {
        "editing a novel, or undoing that": {
            "": partial(describe, {min(everything): {"year": 1066}}),
            "undo": window.menus.undo.trigger,
        },
        "editing all novels": {"": partial(describe, everything)},
        "first opening a page": {title: partial(window.workspace.show_page, title) for title in PAGES},
        "opening a dialog": {title: menu[title] for title in _DIALOGS},
        "closing the project and opening it again": {"": partial(window.open_project, project.path)},
    }
    for title, each in acts.items():
        longest, which = max((watched.block(act), name) for name, act in each.items())
        yield f"Block on {title}", in_ms(longest) + (f" ({which})" if which else "")
