"""The Character groups tab: whether characters group by author, role or any field more than by chance."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QGridLayout, QStackedWidget

from engine.characters.traits import OF_NOVEL, trait_name
from engine.embeddings import exports
from engine.embeddings.grouping import (
    GROUPINGS,
    PERMUTATIONS,
    GroupingTest,
    grouping_tests,
    method,
    well_attested,
)
from engine.embeddings.model import RARE_CHARACTER
from engine.wording import counted
from gui.pages.wordmap.opening import OpenMap
from gui.saving import save_table
from gui.session import Session
from gui.widgets import STRETCH, Card, EmptyState, button, column, label, panel, row, scrolling

_SIGNIFICANT = 0.05
_MARK = "on the Characters page."
_FEWEST_PAIRS = 3
# The question, the pairs within a group, the other pairs, and what to do if there are no such pairs.
_WORDING = {
    "author": (
        "Are an author's characters alike?",
        "two by the same author",
        "two by different authors",
        "Train a map on two authors or more, with several novels of each.",
    ),
    "novel": (
        "Are a novel's characters alike?",
        "two from the same novel",
        "two from different novels",
        "Train a map on two novels or more by the same author.",
    ),
    "role": (
        "Are the protagonists alike?",
        "two protagonists",
        "a protagonist and another character",
        f"Mark the protagonists of two novels or more {_MARK}",
    ),
    "gender": (
        "Are characters of one gender alike?",
        "two of the same gender",
        "two of different genders",
        f"Give more characters a gender {_MARK}",
    ),
}
_ABOUT = (
    f"Each answer compares the real groups with {PERMUTATIONS} shuffled ones, and p is the share of those "
    "that do as well. A similarity of 1 means the same company of words. Only characters who are named "
    f"{RARE_CHARACTER} times or more count."
)
_TOO_RARE = (
    f"Whether characters group by author, novel, role or gender can be tested only on those who are named "
    f"{RARE_CHARACTER} times or more. Train a map on several whole novels."
)


def _wording(by: str) -> tuple[str, str, str, str]:
    if by in _WORDING:
        return _WORDING[by]
    name = trait_name(by)
    advice = (
        "It takes novels by different authors that share a value, and others that differ in it."
        if by.startswith(OF_NOVEL)
        else f"Give more of the often named characters a value for it {_MARK}"
    )
    return f"Do characters group by {name}?", "two that agree in it", "two that differ", advice


class _Answer(Card):
    def __init__(self, by: str) -> None:
        super().__init__()
        question, self._within, self._between, self._advice = _wording(by)
        self.verdict, self.figures = label(role="figure"), label(wrap=True)
        self._method = label(method(by), "muted", wrap=True)
        self.arrange(label(question, "heading", wrap=True), self.verdict, self.figures, self._method, STRETCH)

    def show_test(self, test: GroupingTest | None) -> None:
        self._method.setVisible(test is not None)
        self.verdict.setVisible(test is not None)
        if test is None:
            self.figures.setText(f"This map cannot tell. {self._advice}")
            return
        gap = test.within - test.between
        verdict = "Yes, more than by chance" if test.p < _SIGNIFICANT else "It could be chance"
        self.verdict.setText("Too few to tell" if test.pairs_within < _FEWEST_PAIRS else verdict)
        self.figures.setText(
            f"The mean similarity of {self._within} is {test.within:.3f}, over "
            f"{counted(test.pairs_within, 'pair')} of {test.grouped:,} characters. That of {self._between} "
            f"is {test.between:.3f}, over {counted(test.pairs_between, 'pair')}. The gap is {gap:z.3f}, and "
            f"shuffling gives {test.gap_by_chance:z.3f} (p = {test.p:.3f})."
        )


class GroupsTab(QStackedWidget):
    def __init__(self, session: Session, new_map: Callable[[], object]) -> None:
        super().__init__()
        self._session = session
        self.answers: dict[str, _Answer] = {}
        self._grid = grid = QGridLayout()
        for side in (0, 1):
            grid.setColumnStretch(side, 1)
        about = label(_ABOUT, "muted", wrap=True)
        tools = row(about, button("Save table…", self._save), grow=about)
        self._results = scrolling(panel(column(tools, grid, STRETCH)), "Answers")
        self._testing = EmptyState("", "Testing…")
        self.empty = EmptyState("Too few characters to test", _TOO_RARE, button("New map…", new_map))
        for each in (self._testing, self._results, self.empty):
            self.addWidget(each)

    def show_maps(self, maps: list[OpenMap]) -> None:
        self._shown = shown = maps[0]
        self.setCurrentWidget(self._testing)
        self._session.run(
            "Testing how characters group",
            lambda *_: grouping_tests(shown.map, shown.stability),
            partial(self._show, shown),
            self,
        )

    def _show(self, shown: OpenMap, tests: list[GroupingTest]) -> None:
        if shown is self._shown:
            self._tests = {test.by: test for test in tests}
            for answer in self.answers.values():
                answer.hide()
                answer.deleteLater()
            self.answers = {by: _Answer(by) for by in (*GROUPINGS, *shown.map.traits)}
            for at, by in enumerate(sorted(self.answers, key=lambda by: by not in self._tests)):
                self._grid.addWidget(self.answers[by], *divmod(at, 2))
                self.answers[by].show_test(self._tests.get(by))
            self.setCurrentWidget(self._results if len(well_attested(shown.map)) > 2 else self.empty)

    def _save(self) -> None:
        rows = partial(exports.grouping_table, list(self._tests.values()))
        save_table(self._session, f"{self._shown.saved.name} tests", rows)
