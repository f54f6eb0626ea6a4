"""The Results page: what the answers show. One view a tab."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from engine.results.shares import Group
from gui.focus import pass_focus
from gui.pages.page import Page
from gui.pages.results.arcs import ArcsView
from gui.pages.results.readings import ReadingsView
from gui.pages.results.shares import SharesView
from gui.pages.results.tags import TagsView
from gui.session import Session
from gui.widgets import STRETCH, column, named, row

SHARES, NOVELS = "Answers", "Novel by novel"
VIEWS: dict[str, Callable[[Session], Page]] = {
    SHARES: SharesView,
    NOVELS: ReadingsView,
    "Tagged passages": TagsView,
    "Emotion arcs": ArcsView,
}


class ResultsPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.views: dict[str, Any] = {}
        self.tabs, self._stack = named(QTabBar(expanding=False), "Views of the results"), QStackedWidget()
        for title in VIEWS:
            self.tabs.addTab(title)
        self.setLayout(column(row(self.tabs, STRETCH), self._stack, margin=10, grow=self._stack))
        pass_focus(self, self.tabs)
        self.tabs.currentChanged.connect(lambda place: self.show_view(list(VIEWS)[place]))
        self.show_view(SHARES).novels_wanted.connect(self._list)

    def show_view(self, title: str) -> Any:
        if title not in self.views:
            self.views[title] = VIEWS[title](self._session)
            self._stack.addWidget(self.views[title])
        self._stack.setCurrentWidget(self.views[title])
        self.tabs.setCurrentIndex(list(VIEWS).index(title))
        return self.views[title]

    def _list(self, question: str, group: Group) -> None:
        self.show_view(NOVELS).show_group(question, group)
