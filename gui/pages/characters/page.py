"""The Characters page: a novel's text, concordance, review or network, beside its cast."""

from contextlib import suppress
from functools import partial
from importlib import import_module

from PySide6.QtWidgets import QProgressBar, QSplitter, QStackedWidget, QTabBar, QWidget

from engine.characters import cast as cast_topic
from engine.characters.cast_list import read_cast_list
from engine.errors import StorageProblem
from engine.library import novels as novels_topic
from engine.wording import counted
from gui.dialogs.common import TABLES, file_to_open
from gui.focus import pass_focus
from gui.pages.characters import status
from gui.pages.characters.cast_panel import CastPanel
from gui.pages.characters.cast_state import CastState
from gui.pages.characters.concordance import ConcordanceView
from gui.pages.characters.dialogs import CastListDialog, DoneDialog, RejectedDialog
from gui.pages.characters.novel_box import NovelBox
from gui.pages.characters.review import ReviewView
from gui.pages.characters.text import TextView
from gui.pages.characters.view import View
from gui.pages.page import Page
from gui.session import Session
from gui.widgets import STRETCH, EmptyState, action, button, column, label, menu_button, named, panel, row

_VIEWS = ("Text", "Concordance", "Questions", "Network")
# Its libraries take half a second to import, so it is loaded when it is first wanted.
_NETWORK = f"{__package__}.network"
_LAST_NOVEL = "characters page"


class CharactersPage(Page):
    topics = cast_topic.TOPICS

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.casting = casting = CastState(session, self)
        self._wanted = 0
        self.text, self.concordance = TextView(casting), ConcordanceView(casting)
        self.panel, self.novels = CastPanel(casting, self.find_names), NovelBox()
        self.views: dict[str, View] = {
            "Text": self.text,
            "Concordance": self.concordance,
            "Questions": ReviewView(casting),
        }
        self.novels.chosen.connect(self.open_novel)
        self.tabs, self._stack = named(QTabBar(expanding=False), "Views of the cast"), QStackedWidget()
        for number, title in enumerate(_VIEWS, 1):
            self.tabs.setTabToolTip(self.tabs.addTab(title), f"Alt+{number}")
            action(self, f"Show the {title.lower()}", partial(self.show_view, title), f"Alt+{number}")
        self.tabs.currentChanged.connect(lambda index: self.show_view(_VIEWS[index]))
        self._opening = EmptyState("", "Opening…")
        self.progress, self._bar = label("", "muted"), named(QProgressBar(maximum=1000), "Share confirmed")
        self._bar.setFixedWidth(70)
        self.notice, self._renew = (
            label("", "muted", wrap=True),
            button("Find names", self.find_names, "link"),
        )

        self._find = action(self, "Find names in this novel", self.find_names)
        self._find_all = action(self, "Find names in all novels", partial(self.find_names, True))
        self._rejected = action(self, "Rejected characters…", lambda: RejectedDialog(self, casting).open())
        more = [self._find, self._find_all, action(self, "Import a cast list…", self._import), self._rejected]
        done = [
            action(self, "This chapter is done…", self._finish_chapter, "Ctrl+D"),
            action(self, "The whole novel is done…", self.finish_novel, "Ctrl+Shift+D"),
            action(self, "Choose the chapters that are done…", lambda: DoneDialog(self, casting, []).open()),
        ]
        action(self, "Choose another novel", self.novels.start_typing, "Ctrl+L")
        action(self.novels, "Stay with this novel", self.setFocus, "Escape")
        action(self, "Go to the cast, and back", self._switch_side, "F6")
        action(self, "Find a character", self.panel.search.setFocus, "Ctrl+K")

        menus = (menu_button("Done", done), menu_button("Cast", more))
        bar = row(self.novels, self.tabs, STRETCH, self.progress, self._bar, *menus)
        splitter = QSplitter(childrenCollapsible=False, handleWidth=10)
        notice = row(self.notice, self._renew, grow=self.notice)
        self._editor = panel(column(bar, notice, splitter, margin=10, grow=splitter))
        library = button("Go to the Library", lambda: session.page_wanted.emit("Library"), "primary")
        self.empty = EmptyState(
            "No novels yet", "Add novels in the Library, or drop them on this window.", library
        )
        self.setLayout(column(self._editor, self.empty))
        # Each change of parent styles a widget's children again, so the large parts go in last.
        splitter.addWidget(self._stack)
        splitter.addWidget(self.panel)
        splitter.setSizes([800, 450])
        for view in (*self.views.values(), self._opening):
            self._stack.addWidget(view)
        pass_focus(self, self.text)
        casting.passage_wanted.connect(self.show_passage)
        casting.concordance_wanted.connect(self._show_concordance)
        casting.finish_wanted.connect(self.finish_novel)
        session.keep_draft(self, self.panel.details.save)

    def open_novel(self, novel: int) -> None:
        if not self.panel.details.save():
            return
        self._wanted = novel
        self.panel.search.clear()
        self.session.perform(lambda: self.refresh(set() if novel in self.novels.listed else set(self.topics)))
        with suppress(StorageProblem):  # A read-only project can still be read.
            self.project.bookmarks.set(_LAST_NOVEL, novel)
        self.setFocus()

    def refresh(self, changed: set[str]) -> None:
        novels = self.project.novels.by_id()
        self._editor.setVisible(bool(novels))
        self.empty.setVisible(not novels)
        for each in self.actions():
            each.setEnabled(bool(novels))
        if not novels:
            return
        if not (self.novels.listed and changed.isdisjoint(novels_topic.TOPICS)):
            self.novels.list_novels(list(novels.values()))
        self._wanted = novel = self._wanted if self._wanted in novels else self._first_novel()
        self.novels.show_novel(novel)
        cast, is_unsearched = self.project.cast.of(novel), bool(self.project.cast.unsearched([novel]))
        self.panel.nothing_yet = status.nothing_yet(cast, is_unsearched)
        self.panel.start.setVisible(is_unsearched and not cast.characters)
        self._find.setEnabled(is_unsearched)
        self._rejected.setEnabled(bool(cast.rejected))
        is_outdated = is_unsearched and bool(cast.characters) and not cast.is_done
        self.notice.setText(status.notice(cast, is_outdated))
        self.notice.setVisible(bool(self.notice.text()))
        self._renew.setVisible(is_outdated)
        self.progress.setText(status.progress(cast))
        self._bar.setValue(int(1000 * cast.share_confirmed))
        self.casting.read(novel)

    def _first_novel(self) -> int:
        """The one that was last open here, or else the one under review."""
        last, listed = self.project.bookmarks.get(_LAST_NOVEL), self.novels.listed
        return last if last in listed else self.project.review.desk().novel or listed[0]

    def show_view(self, title: str) -> None:
        if title != _VIEWS[self.tabs.currentIndex()]:
            self.tabs.setCurrentIndex(_VIEWS.index(title))
            return
        view: QWidget = self.views.get(title, self._opening)
        self._stack.setCurrentWidget(view)
        pass_focus(self, view)
        self.panel.table.show_digits(title != "Questions")  # There, digits are answers.
        if not self.tabs.hasFocus():
            self.setFocus()
        if title not in self.views:
            self.session.load(_NETWORK, self._add_network, self)

    def _add_network(self) -> None:
        if "Network" not in self.views:
            self.views["Network"] = import_module(_NETWORK).NetworkView(self.casting)
            self._stack.addWidget(self.views["Network"])
        if self._stack.currentWidget() is self._opening:
            self.show_view("Network")

    def show_passage(self, start: int, end: int) -> None:
        self.show_view("Text")
        self.text.select(start, end)

    def _show_concordance(self, alias: str) -> None:
        self.show_view("Concordance")
        self.concordance.show_alias(alias)

    def find_names(self, in_all: bool = False) -> None:
        novels, session = None if in_all else [self.casting.novel], self.session
        self.setFocus()  # The button is about to be hidden, and would hand the focus out of the page.
        session.run(
            "Finding names",
            lambda project, progress: project.cast.find(novels, progress),
            lambda searched: session.announced.emit(
                f"Found the names in {counted(len(searched), 'novel')}."
                if searched
                else "No novel needed it."
            ),
        )

    def finish_novel(self) -> None:
        DoneDialog(self, self.casting, self.casting.cast.sections).open()

    def _finish_chapter(self) -> None:
        middle, parts = sum(self.text.reader.in_view()) // 2, self.casting.cast.sections
        dialog = DoneDialog(
            self, self.casting, [part for part in parts if part.start <= middle][-1:] or parts[:1]
        )
        dialog.accepted.connect(lambda: self.text.go_to_unfinished(middle))
        dialog.open()

    def _import(self) -> None:
        if path := file_to_open(self, "Import a cast list", TABLES):
            novel = self.casting.cast.novel
            self.session.perform(
                lambda: CastListDialog(self, self.casting, read_cast_list(path, novel)).open()
            )

    def _switch_side(self) -> None:
        if self.panel.isAncestorOf(self.focusWidget() or self):
            self.setFocus()
        else:
            self.panel.enter()
