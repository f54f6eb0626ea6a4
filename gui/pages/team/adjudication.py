"""The queue of disagreements."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from engine.team.disagreement import TOPICS, Disagreement
from gui.pages.team.case import Case
from gui.session import Session
from gui.table import Column, Table
from gui.widgets import EmptyState, action, choice, column, fill, panel, row, shared

_OPEN, _SETTLED = "open", "settled"
_LIST_WIDTHS = (170, 340)


class Adjudication(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._project = session.project
        self._lists: dict[str, list[Disagreement]] = {}
        self._titles: dict[int, str] = {}
        self._is_whole = False
        self.filter = choice("Which disagreements", {}, lambda _: self._list(0))
        self.table = Table(
            "Disagreements",
            [
                Column("Novel", lambda each: self._titles[each.novel]),
                Column("About", lambda each: each.about, 110),
            ],
            key=lambda each: each.id,
        )
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.case, self.empty = Case(session), EmptyState("", "")
        self._views = QStackedWidget()
        self._views.addWidget(self.case)
        self._views.addWidget(self.empty)
        queue = panel(column(self.filter, self.table))
        queue.setMinimumWidth(_LIST_WIDTHS[0])
        queue.setMaximumWidth(_LIST_WIDTHS[1])
        queue.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setLayout(shared(row(queue, self._views, spacing=10), 1, 3))
        self.table.selected.connect(self._show_selected)
        self.table.opened.connect(lambda _: self.case.pane.setFocus())
        self.table.clicked.connect(lambda _: self.case.pane.setFocus())
        self.case.settled.connect(self.case.pane.setFocus)
        action(self, "Skip to the next disagreement", lambda: self._step(1), "S")
        action(self, "Back to the previous disagreement", lambda: self._step(-1), "B")

    def show_queue(self, waiting: list[Disagreement], settled: list[Disagreement], is_whole: bool) -> None:
        place, self._is_whole = self._place(), is_whole
        self._titles = {novel.id: novel.title for novel in self._project.novels.all()}
        by_topic = {topic: [each for each in waiting if each.topic == topic] for topic in TOPICS}
        self._lists = {_OPEN: waiting, **by_topic, _SETTLED: settled}
        captions = {_OPEN: "All that are open", _SETTLED: "Settled"} | {
            topic: f"On {name}" for topic, name in TOPICS.items()
        }
        fill(self.filter, {key: f"{captions[key]} ({len(found):,})" for key, found in self._lists.items()})
        self._list(place)

    def novels_in_hand(self) -> set[int]:
        """The one that is being adjudicated, if any."""
        return {each.novel for each in self.table.selected_rows() if self.isVisible()}

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        # The page may have news for the queue first.
        QTimer.singleShot(0, self, self._show_selected)

    def _place(self) -> int:
        chosen = self.table.selected_rows()
        return self.table.rows.index(chosen[0]) if chosen else 0

    def _list(self, place: int) -> None:
        """When the selected one is gone, that at `place` follows it."""
        self.table.blockSignals(True)
        self.table.set_rows(self._lists[self.filter.currentData()])
        if self.table.rows and not self.table.selected_rows():
            self.table.select({self.table.rows[min(place, len(self.table.rows) - 1)].id})
        self.table.blockSignals(False)
        self._show_selected()

    def _step(self, by: int) -> None:
        if rows := self.table.rows:
            self.table.select({rows[(self._place() + by) % len(rows)].id})
            self.table.scrollTo(self.table.currentIndex())

    def _show_selected(self) -> None:
        chosen = self.table.selected_rows()
        if not self.isVisible():
            return  # Setting a novel takes a while.
        if chosen:
            self.case.show_case(chosen[0])
        elif self.table.rows:
            self.empty.say("Choose a disagreement", "Click one in the list on the left.")
        elif not self._is_whole:
            self.empty.say("Comparing names…", "Any disagreements on them will be listed in a moment.")
        elif self._lists[_OPEN] or self.filter.currentData() == _SETTLED:
            self.empty.say("None of these", "Choose another list at the top left.")
        elif self._lists[_SETTLED]:
            self.empty.say(
                "Everything is settled",
                "See the Results page, choose Export at the top right, or merge more work.",
            )
        else:
            self.empty.say(
                "No disagreements",
                "Where colleagues differ on a label, a name, story bounds or a detail, it is listed here.",
            )
        self._views.setCurrentWidget(self.case if chosen else self.empty)
