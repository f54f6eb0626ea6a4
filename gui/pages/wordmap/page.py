"""The Word map page: the chosen map, perhaps beside another, in one view a tab."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from engine.embeddings import maps
from gui.focus import pass_focus
from gui.jobs import Job
from gui.pages.page import Page
from gui.pages.wordmap.axis import AxisTab
from gui.pages.wordmap.differences import DifferencesTab
from gui.pages.wordmap.explorer import Explorer
from gui.pages.wordmap.groups import GroupsTab
from gui.pages.wordmap.map_actions import TRAINING, Manager
from gui.pages.wordmap.opening import OpenMap, open_maps
from gui.pages.wordmap.similarity import SimilarityTab
from gui.session import Session
from gui.widgets import (
    STRETCH,
    Elided,
    EmptyState,
    action,
    button,
    choice,
    column,
    fill,
    label,
    menu_button,
    named,
    panel,
    row,
    shrinkable,
)

MAP, SIMILARITY, GROUPS = "Map", "Similar characters", "Character groups"
AXIS, DIFFERENCES = "Your own axis", "Differences"
_INVITATION = (
    "A word map places words and characters near those that are used in the same way. Make one for an "
    "author, a period or all novels. You can go on labelling meanwhile."
)
_NONE = 0  # no map has this id
_LULL = 2000  # milliseconds


class WordMapPage(Page):
    topics = maps.TOPICS

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.maps: list[OpenMap] = []
        self._reading: Job | None = None
        self._must_read_again = False
        self._after_a_lull = QTimer(self, interval=_LULL, singleShot=True)
        self._after_a_lull.timeout.connect(lambda: self._on_change(set(maps.STORED)))
        self.manager = manager = Manager(self, session, lambda: self.maps[0], self.choose)

        self._makers: dict[str, Callable[[], QWidget]] = {
            MAP: lambda: Explorer(session, manager.check_seeds),
            AXIS: lambda: AxisTab(session, self._show_on_map),
            SIMILARITY: lambda: SimilarityTab(session, manager.check_seeds, self._show_on_map),
            GROUPS: lambda: GroupsTab(session, manager.new_map),
            DIFFERENCES: lambda: DifferencesTab(session, self._show_on_map),
        }
        self._views: dict[str, Any] = {}
        self._shown: dict[str, list[OpenMap]] = {}  # by each of the views
        self.tabs, self._stack = named(QTabBar(expanding=False), "Views of the map"), QStackedWidget()
        for title in self._makers:
            self.tabs.addTab(title)
        self.tabs.currentChanged.connect(self._present)
        self._first_map = button("New map…", manager.new_map, "primary")
        self.empty = EmptyState("No word map yet", _INVITATION, self._first_map)
        self._opening = EmptyState("", "Opening…")
        self._training = EmptyState(f"{TRAINING}…", "It appears here. You can go on labelling meanwhile.")
        session.job_started.connect(self._on_job)
        session.job_ended.connect(self._on_job)
        self._stack.addWidget(self._opening)
        self._stack.addWidget(self._training)
        self._stack.addWidget(self.empty)

        self.chosen = shrinkable(choice("Map", {}, lambda _: self.choose()), 22)
        self.other = shrinkable(choice("Compare with", {}, lambda _: self.choose()), 18)
        self._save_right = action(self, "Picture of the right map…", lambda: self.view(MAP).save_picture(1))
        picture = action(self, "Picture (PNG or SVG)…", lambda: self.view(MAP).save_picture(0))
        saves = [picture, self._save_right, *manager.exports]
        self._menus = menu_button("This map", manager.edits), menu_button("Save", saves)
        self._comparison = panel(row(label("Compare with"), self.other))
        new = button("New map…", manager.new_map, "primary")
        self._header = panel(row(self.chosen, self._menus[0], self._comparison, STRETCH, self._menus[1], new))
        self.contents, self.notice = Elided("muted"), label(wrap=True)
        self.contents.setAlignment(Qt.AlignmentFlag.AlignRight)
        again = button("Train again", lambda: manager.train_again(self._flawed), "link")
        advice = row(self.notice, again, grow=self.notice)
        advice.setContentsMargins(10, 2, 6, 2)
        self._notice_bar = panel(advice, "notice")
        bar = row(self.tabs, self.contents, grow=self.contents)
        parts = self._header, self._notice_bar, bar, self._stack
        self.setLayout(column(*parts, margin=10, spacing=6, grow=self._stack))
        self._notice_bar.hide()
        action(self, "Find on the map", self._find, QKeySequence.StandardKey.Find)
        action(self, "Show the whole map", lambda: self._on_the_map(Explorer.fit), "Home")
        action(self, "Clear the selection", lambda: self._on_the_map(lambda view: view.select(0, [])), "Esc")

    def refresh(self, changed: set[str]) -> None:
        # Finding names changes the casts again and again, and one look at the end is enough.
        if self.session.jobs and changed.isdisjoint(maps.STORED):
            self._after_a_lull.start()
        else:
            self.choose()

    def choose(self, wanted: int | None = None) -> None:
        """List the stored maps, and show the wanted one or else what the lists have chosen."""
        names = {each.id: each.name for each in reversed(self.project.maps.all())}
        fill(self.chosen, names, wanted)
        others = {key: name for key, name in names.items() if key != self.chosen.currentData()}
        fill(self.other, {_NONE: "Nothing"} | others)
        self._comparison.setVisible(bool(others))
        self._header.setVisible(bool(names))
        self._must_read_again = self._reading in self.session.jobs
        if self._must_read_again:
            return
        if names:
            self._read()
        else:
            self._show({})

    def view(self, title: str) -> Any:
        """A tab's content, showing the open maps. It is built and filled only when it is needed."""
        if title not in self._views:
            self._views[title] = self._makers[title]()
            self._stack.addWidget(self._views[title])
        if self.maps and self._shown.get(title) != self.maps:
            self._shown[title] = self.maps
            self._views[title].show_maps(self.maps)
        return self._views[title]

    def show_view(self, title: str) -> Any:
        self.tabs.setCurrentIndex(list(self._makers).index(title))
        return self.view(title)

    def _read(self) -> None:
        wanted, already = [self.chosen.currentData(), self.other.currentData()], self.maps
        self._reading = self.session.run(
            "Opening the map", lambda project, _: open_maps(project, wanted, already), self._show, self
        )
        if not already:
            self._present()
            # In a turn of its own, so that building it and filling it do not add up to a long wait.
            QTimer.singleShot(0, self, lambda: self.view(MAP))

    def _show(self, changes: dict[OpenMap, str]) -> None:
        self.maps = list(changes)
        self._save_right.setVisible(len(self.maps) > 1)
        self._describe(changes)
        differences = list(self._makers).index(DIFFERENCES)
        if len(self.maps) < 2 and self.tabs.currentIndex() == differences:
            self.tabs.setCurrentIndex(0)
        self.tabs.setTabVisible(differences, len(self.maps) > 1)
        self._present()
        if self._must_read_again:
            self.choose()

    def _present(self) -> None:
        title = list(self._makers)[self.tabs.currentIndex()]
        for menu in self._menus:
            menu.setEnabled(bool(self.maps))
        self.tabs.setVisible(bool(self.chosen.count()))
        pass_focus(self, self.tabs if self.chosen.count() else self._first_map)
        if self.maps:
            self._stack.setCurrentWidget(self.view(title))
        elif self.chosen.count():
            self._stack.setCurrentWidget(self._opening)
        else:
            is_training = any(job.title == TRAINING for job in self.session.jobs)
            self._stack.setCurrentWidget(self._training if is_training else self.empty)

    def _on_job(self) -> None:
        if not self.maps:
            self._present()

    def _describe(self, changes: dict[OpenMap, str]) -> None:
        flaws = {each: flaw for each, changed in changes.items() if (flaw := _flaw(each, changed))}
        self._notice_bar.setVisible(bool(flaws))
        if flaws:
            self._flawed = next(iter(flaws))
            self.notice.setText(f"“{self._flawed.saved.name}” {flaws[self._flawed]}")
        self.contents.set_text(self.maps[0].contents if self.maps else "")

    def _find(self) -> None:
        if self.maps:
            self.show_view(MAP).start_search()

    def _on_the_map(self, act: Callable[[Explorer], object]) -> None:
        if isinstance(view := self._stack.currentWidget(), Explorer):
            act(view)

    def _show_on_map(self, term: int) -> None:
        self.show_view(MAP).go_to(0, term)


def _flaw(shown: OpenMap, changed: str) -> str:
    if changed:
        return f"is out of date: since it was trained, {changed} changed."
    return "needs longer training: nearly all its words are still alike." if shown.map.is_undertrained else ""
