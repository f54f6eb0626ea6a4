"""The Differences tab: the words whose company differs most between two maps."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QStackedWidget

from engine.embeddings import exports
from engine.embeddings.comparison import Comparison, compare
from engine.embeddings.model import WordMap
from engine.errors import Problem
from gui.pages.wordmap.opening import OpenMap
from gui.saving import save_table
from gui.session import Session
from gui.table import Column, Table
from gui.widgets import EmptyState, button, column, label, panel, row


class DifferencesTab(QStackedWidget):
    def __init__(self, session: Session, show_on_map: Callable[[int], object]) -> None:
        super().__init__()
        self._session = session
        self.summary, self.table = label(wrap=True), Table("Words whose use differs", [])
        self.table.opened.connect(lambda shift: show_on_map(shift.terms[0]))
        tools = row(self.summary, button("Save table…", self._save_table), spacing=20, grow=self.summary)
        self._results = panel(column(tools, self.table, grow=self.table))
        self._comparing = EmptyState("", "Comparing…")
        self.empty = EmptyState("", "")
        for each in (self.empty, self._comparing, self._results):
            self.addWidget(each)

    def show_maps(self, maps: list[OpenMap]) -> None:
        self._maps = maps
        self.setCurrentWidget(self._comparing)
        one, other = (each.map for each in maps)
        self._session.run(
            "Comparing the maps", lambda *_: _outcome(one, other), partial(self._show, maps), self
        )

    def _show(self, maps: list[OpenMap], outcome: Comparison | str) -> None:
        if maps is not self._maps:
            return
        if isinstance(outcome, str):
            self.empty.say("These maps cannot be compared", outcome)
            self.setCurrentWidget(self.empty)
            return
        self._comparison = outcome
        self.setCurrentWidget(self._results)
        left, right = (each.saved.name for each in self._maps)
        self.summary.setText(
            f"The maps share {outcome.shared:,} words, of which {outcome.compared:,} are frequent in both. "
            f"On average these keep {outcome.mean_overlap:.0%} of their {outcome.neighbourhood} nearest "
            "neighbours. Those that keep fewest come first; double-click one to see it on both maps."
        )
        self.table.set_columns(
            [
                Column("Word", lambda shift: shift.name, 170),
                Column(
                    "Kept", lambda shift: shift.overlap, 60, lambda shift: f"{shift.overlap:.0%}", right=True
                ),
                Column(
                    "Counts",
                    lambda shift: min(shift.counts),
                    120,
                    lambda shift: "{:,} / {:,}".format(*shift.counts),
                    right=True,
                ),
                Column(f"Near it only in {left}", lambda shift: ", ".join(shift.only[0])),
                Column(f"Near it only in {right}", lambda shift: ", ".join(shift.only[1])),
            ]
        )
        self.table.set_rows(outcome.shifts)

    def _save_table(self) -> None:
        name = " against ".join(each.saved.name for each in self._maps)
        save_table(self._session, name, partial(exports.comparison_table, self._comparison))


def _outcome(one: WordMap, other: WordMap) -> Comparison | str:
    try:
        return compare(one, other)
    except Problem as problem:
        return str(problem)
