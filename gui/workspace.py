"""An open project's pages, and the tabs that lead to them."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import Any

from PySide6.QtCore import QObject, QSignalBlocker, Qt
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from engine.codebook import labels
from engine.decisions import people
from engine.errors import Problem
from engine.learning import review
from gui import preferences
from gui.dialogs.annotator import Introduction, ask_annotator
from gui.dialogs.passage import PassageWindow
from gui.notice import Notice, NoticeBar
from gui.pages.page import Page, after_a_frame, in_steps
from gui.session import Session
from gui.widgets import STRETCH, EmptyState, button, column, label, literal, named, panel, row

# Each is loaded when it is first opened, to keep the way to the first window short.
PAGES = {
    "Library": ("gui.pages.library.page", "LibraryPage"),
    "Review": ("gui.pages.review.page", "ReviewPage"),
    "Results": ("gui.pages.results.page", "ResultsPage"),
    "Passages": ("gui.pages.passages.page", "PassagesPage"),
    "Characters": ("gui.pages.characters.page", "CharactersPage"),
    "Word map": ("gui.pages.wordmap.page", "WordMapPage"),
    "Team": ("gui.pages.team.page", "TeamPage"),
    "Model": ("gui.pages.model.page", "ModelPage"),
}

_AT_ONCE = ("Library", "Review")  # the others load in the background
_BEYOND_A_TASK = ("Results", "Word map", "Model")  # a blind hand-out leaves these to the View menu


class Workspace(Page):
    topics = (*labels.TOPICS, *people.TOPICS, review.DESK)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._task = self.project.team.assignment() if self.project.visibility.is_hand_out() else None
        self._inspected: set[int] = set()
        self.pages: dict[str, QWidget] = {}
        self.passage: PassageWindow | None = None
        self._tabs, self._stack = named(QTabBar(expanding=False), "Pages"), QStackedWidget()
        self._opening = EmptyState("", "Opening…")
        self._stack.addWidget(self._opening)
        for title in PAGES:
            place = self._tabs.addTab(title)
            if title in _BEYOND_A_TASK and self.project.visibility.is_locked():
                self._tabs.setTabVisible(place, False)
        self.progress = label("", "muted")
        self._annotator = button("", lambda: ask_annotator(session), "link", "Change who is labelling")
        self.introduction = Introduction(session)
        # The task has a bar of its own, so that no other notice takes its place.
        self.task, self.notices = NoticeBar(), NoticeBar()
        session.noticed.connect(self.notices.post)
        if self._task:
            self._show_task()
            self.way_out = button("Send back…", self.send_back, tip="Write a small file with your work")
        else:
            self.way_out = button("Export…", self.export, tip="Your labels for Excel, a dataset, and more")
        # The menus reach them. Here they would catch the focus whenever a page hides a button.
        for each in (self._tabs, self._annotator, self.way_out):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        bar = row(self._tabs, STRETCH, self.progress, self._annotator, self.way_out, spacing=10)
        bar.setContentsMargins(8, 0, 10, 0)
        bars = (panel(bar, "bar"), self.introduction, self.task, self.notices)
        self.setLayout(column(*bars, self._stack, spacing=0, grow=self._stack))
        self._tabs.currentChanged.connect(self._open_tab)
        session.page_wanted.connect(self.show_page)
        session.cast_wanted.connect(self._show_cast)
        session.tag_wanted.connect(self._find_more)
        session.passage_wanted.connect(self._show_passage)

    @property
    def title(self) -> str:
        """Of the page in view."""
        return list(PAGES)[self._tabs.currentIndex()]

    def first_page(self) -> str:
        """A review goes on where it stopped, and a hand-out opens on its task."""
        if preferences.get("reviewing", "") == str(self.project.path):
            return "Review"
        return "Review" if self._task and self._task.unlabelled else "Library"

    def begin_on(self, title: str) -> None:
        """Reading a project and building its first page would together hold the window."""

        def read_ahead(read: Callable[[], object]) -> None:
            # The page reads it again, and reports any trouble.
            with suppress(Problem):
                if not self.project.is_locked():
                    read()

        def show() -> None:
            if self._stack.currentWidget() is self._opening:
                self.show_page(self.title)

        with QSignalBlocker(self._tabs):
            self._choose_tab(title)
        in_steps(
            self,
            partial(read_ahead, self.project.novels.inspections.doubts),
            partial(read_ahead, self.project.endings.analyses.keys),
            partial(read_ahead, self.project.review.arcs),
            lambda: self.with_page(self.title, lambda _: after_a_frame(self, show), self),
        )

    def page(self, title: str) -> Any:
        if title not in self.pages:
            module, name = PAGES[title]
            self.pages[title] = getattr(import_module(module), name)(self.session)
            self._stack.addWidget(self.pages[title])
        return self.pages[title]

    def show_page(self, title: str) -> None:
        if title == self.title:
            self._open_tab()
        else:
            self._choose_tab(title)

    def _choose_tab(self, title: str) -> None:
        place = list(PAGES).index(title)
        if not self._tabs.isTabVisible(place):
            self._tabs.setTabVisible(place, True)
        self._tabs.setCurrentIndex(place)

    def export(self) -> None:
        if self.session.flush():
            novel = self.page("Characters").casting.novel if self.title == "Characters" else None
            import_module("gui.dialogs.export").ExportDialog(self.session, novel or None).open()

    def send_back(self) -> None:
        import_module("gui.pages.team.handout").send_back(self.session)

    def _show_task(self) -> None:
        if task := self.project.team.assignment():
            self.task.post(Notice(f"This file was handed out to you. {task.summary}"))

    def with_page(self, title: str, then: Callable[[Any], object], owner: QObject) -> None:
        """Hand the page to `then`, without holding the window while its code loads."""

        def build() -> None:
            page = self.page(title)
            after_a_frame(owner, lambda: then(page))

        if title in _AT_ONCE or title in self.pages or self.session.has_loaded(PAGES[title][0]):
            then(self.page(title))
        else:
            self.session.load(PAGES[title][0], build, owner)

    def _open_tab(self) -> None:
        if self.title not in self.pages:
            self._stack.setCurrentWidget(self._opening)
        self.with_page(self.title, self._present, self)

    def _present(self, page: QWidget) -> None:
        if page is self.pages.get(self.title):
            self._stack.setCurrentWidget(page)
            preferences.put("reviewing", str(self.project.path) if self.title == "Review" else "")
            page.setFocus()

    def _show_cast(self, novel: int) -> None:
        def show(page: Any) -> None:
            page.open_novel(novel)
            self.show_page("Characters")

        self.with_page("Characters", show, self)

    def _find_more(self, tag: str) -> None:
        def show(page: Any) -> None:
            self.show_page("Passages")
            page.find_more(tag)

        if self.passage:
            self.passage.close()
        self.with_page("Passages", show, self)

    def _show_passage(self, novel: int, start: int, end: int) -> None:
        self.passage = self.passage or PassageWindow(self, self.session)
        self.passage.show_passage(novel, start, end)

    def _inspect_texts(self) -> None:
        """Those of an older project or a colleague. Each is tried once, so that Cancel holds."""
        if self.project.is_locked():
            after_a_frame(self, self._inspect_texts)
        elif missing := set(self.project.novels.inspections.missing()) - self._inspected:
            self._inspected |= missing
            self.session.run(
                "Checking bounds and scans",
                lambda project, progress: project.novels.inspections.complete(progress),
            )

    def refresh(self, changed: set[str]) -> None:
        after_a_frame(self, self._inspect_texts)
        done, total = self.project.review.progress()
        self.progress.setText(f"{done:,} of {total:,} labelled" if total else "")
        me, is_introduced = self.project.people.current(), self.project.people.is_introduced()
        self._annotator.setText(literal(f"Labelling as {me.name}") if me else "")
        self._annotator.setVisible(is_introduced)
        self.way_out.setVisible(total > 0)
        if not self.task.isHidden():
            self._show_task()
        self.introduction.setVisible(not is_introduced and total > 0)
