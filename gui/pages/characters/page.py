"""The Characters page: a novel's text, concordance, checks or network, beside its cast."""

from contextlib import suppress
from functools import partial
from importlib import import_module

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QProgressBar, QSplitter, QStackedWidget, QTabBar, QWidget

from engine.characters import cast as cast_topic
from engine.characters.cast_list import read_cast_list
from engine.characters.model import DISPUTED, NovelCast, Span
from engine.characters.teaching import Lesson
from engine.characters.words import can_find
from engine.errors import Problem, StorageProblem
from engine.library import novels as novels_topic
from engine.text.language import language
from engine.wording import counted
from gui.dialogs.common import TABLES, file_to_open
from gui.focus import pass_focus
from gui.pages.characters.audit import AuditDialog
from gui.pages.characters.cast_panel import CastPanel
from gui.pages.characters.cast_state import CastState
from gui.pages.characters.checks import ChecksView
from gui.pages.characters.concordance import ConcordanceView
from gui.pages.characters.dialogs import CastListDialog, DoneDialog, RejectedDialog
from gui.pages.characters.give import NarrationDialog
from gui.pages.characters.novel_box import NovelBox
from gui.pages.characters.text import TextView
from gui.pages.characters.view import View
from gui.pages.page import Page
from gui.session import Session
from gui.widgets import (
    STRETCH,
    Elided,
    EmptyState,
    action,
    button,
    column,
    label,
    menu_button,
    named,
    panel,
    row,
)

_ABOUT_VIEWS = {
    "Text": "The novel, with each name in its character's colour",
    "Concordance": "Every mention of the selected characters, a line each",
    "Checks": "Questions about the likeliest mistakes in the cast",
    "Unmarked": "Words that may be names, but belong to nobody yet",
    "Network": "Who is named near whom",
    "Portrait": "The words that are used near a character",
}
_VIEWS = tuple(_ABOUT_VIEWS)
_FOR_STUDY = ("Network", "Portrait")  # Nothing is corrected there.
_LAST_NOVEL, _LAST_REVIEWED = "characters page", "characters page followed"


class CharactersPage(Page):
    topics = cast_topic.TOPICS

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.casting = casting = CastState(session, self)
        self._wanted = self._followed = 0
        self.text, self.concordance = TextView(casting), ConcordanceView(casting)
        self.panel, self.novels = CastPanel(casting, self.find_names), NovelBox()
        self.views: dict[str, View] = {
            "Text": self.text,
            "Concordance": self.concordance,
            "Checks": ChecksView(casting),
        }
        self.novels.chosen.connect(self.open_novel)
        self.tabs, self._stack = named(QTabBar(expanding=False), "Views of the cast"), QStackedWidget()
        for number, title in enumerate(_VIEWS, 1):
            self.tabs.setTabToolTip(self.tabs.addTab(title), f"{_ABOUT_VIEWS[title]} (Alt+{number})")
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
        self._guesses = action(self, "Accept all proposed genders and kinds", self._accept_guesses)
        more = [
            self._find,
            self._find_all,
            action(self, "Import a cast list…", self._import),
            action(self, "Who narrates…", self._narrate),
            self._guesses,
            self._rejected,
        ]
        done = [
            action(self, "This chapter is done…", self._finish_chapter, "Ctrl+D"),
            action(self, "The whole novel is done…", self.finish_novel, "Ctrl+Shift+D"),
            action(self, "Choose the chapters that are done…", lambda: DoneDialog(self, casting, []).open()),
            action(self, "Audit the names…", self._audit),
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
        self.lesson = LessonBar(casting)
        splitter.addWidget(panel(column(self.lesson, self._stack, grow=self._stack)))
        splitter.addWidget(self.panel)
        splitter.setSizes([800, 450])
        for view in (*self.views.values(), self._opening):
            self._stack.addWidget(view)
        pass_focus(self, self.text)
        casting.passage_wanted.connect(self.show_passage)
        casting.concordance_wanted.connect(self._show_concordance)
        casting.mentions_wanted.connect(self._show_mentions)
        casting.narration_wanted.connect(self._narrate)
        casting.audit_wanted.connect(self._audit)
        casting.finish_wanted.connect(self.finish_novel)
        session.keep_draft(self, self.panel.details.save)

    def open_novel(self, novel: int) -> None:
        if not self.panel.details.save():
            return
        self._newly_reviewed()  # This choice comes later, and holds.
        self._wanted = novel
        self.panel.search.clear()
        self.session.perform(lambda: self.refresh(set() if novel in self.novels.listed else set(self.topics)))
        with suppress(StorageProblem):  # A read-only project can still be read.
            self.project.bookmarks.set(_LAST_NOVEL, novel)
        self.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        if reviewed := self._newly_reviewed():
            self._wanted = reviewed
            self._stale |= set(self.topics)
        super().showEvent(event)

    def _newly_reviewed(self) -> int | None:
        """The novel on the Review page, if that has moved on. A mere glance at it interrupts no work here."""
        is_new = False
        with suppress(Problem):
            reviewed, bookmarks = self.project.review.desk().novel, self.project.bookmarks
            if reviewed and reviewed != self._followed:
                is_new = reviewed != bookmarks.get(_LAST_REVIEWED, reviewed)
                self._followed = reviewed
                bookmarks.set(_LAST_REVIEWED, reviewed)
        return self._followed if is_new else None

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
        self.panel.nothing_yet = _nothing_yet(cast, is_unsearched)
        self.panel.start.setVisible(is_unsearched and not cast.characters)
        self._find.setEnabled(is_unsearched)
        self._guesses.setEnabled(
            any(one.gender_is_proposed or one.kind_is_proposed for one in cast.characters)
        )
        self._rejected.setEnabled(bool(cast.rejected))
        is_outdated = is_unsearched and bool(cast.characters) and not cast.is_done
        self.notice.setText(_notice(cast, is_outdated))
        self.notice.setVisible(bool(self.notice.text()))
        self._renew.setVisible(is_outdated)
        self.progress.setText(_progress(cast))
        self._bar.setVisible(bool(self.progress.text()))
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
        self.panel.table.show_digits(title != "Checks")  # There, digits are answers.
        if title in _FOR_STUDY:
            self.lesson.hide()
        if not self.tabs.hasFocus():
            self.setFocus()
        if title not in self.views:
            # Some views' libraries take half a second to import, so they are loaded when first wanted.
            module = f"{__package__}.{title.lower()}"
            self.session.load(module, partial(self._add_view, title, module), self)

    def _add_view(self, title: str, module: str) -> None:
        if title not in self.views:
            self.views[title] = getattr(import_module(module), f"{title}View")(self.casting)
            self._stack.addWidget(self.views[title])
        if _VIEWS[self.tabs.currentIndex()] == title and self._stack.currentWidget() is self._opening:
            self.show_view(title)

    def show_passage(self, start: int, end: int) -> None:
        self.show_view("Text")
        self.text.select(start, end)

    def _show_concordance(self) -> None:
        self.show_view("Concordance")
        self.concordance.show_choice()

    def _show_mentions(self, title: str, spans: list[Span]) -> None:
        self.show_view("Concordance")
        self.concordance.show_only(title, spans)

    def _narrate(self, name: str = "", start: int = 0) -> None:
        here = (self.text.reader.selection() if start else None) or (start, start)
        NarrationDialog(self, self.casting, name, here).open()

    def _accept_guesses(self) -> None:
        self.casting.edit(lambda: self.project.cast.characters.accept_guesses(self.casting.novel))

    def _audit(self) -> None:
        self.session.perform(lambda: AuditDialog(self, self.casting).open())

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
                lambda: CastListDialog(
                    self, self.casting, read_cast_list(path, novel, self.project.cast.fields())
                ).open()
            )

    def _switch_side(self) -> None:
        if self.panel.isAncestorOf(self.focusWidget() or self):
            self.setFocus()
        else:
            self.panel.enter()


class LessonBar(QFrame):
    """Says what followed from the last correction."""

    def __init__(self, casting: CastState) -> None:
        super().__init__()
        self.setProperty("role", "notice")
        self._casting, self._lesson, self._name = casting, Lesson("", [], []), ""
        self.summary = Elided()
        self.moved, self.alike = (
            button("Show them", self._show_moved, "link"),
            button("More like this", self._show_alike, "link"),
        )
        self.setLayout(row(self.summary, self.moved, self.alike, margin=6, spacing=14, grow=self.summary))
        self.hide()
        casting.taught.connect(self._show_lesson)
        casting.changed.connect(self.hide)

    def _show_lesson(self, lesson: Lesson | None) -> None:
        self.setVisible(lesson is not None and bool(lesson.moved or lesson.alike))
        if lesson is None:
            return
        self._lesson, self._name = lesson, self._casting.cast.get(lesson.character).name
        moved = counted(len(lesson.moved), "more mention")
        self.summary.set_text(
            f"Now proposed for {self._name}: {moved}" if lesson.moved else "Nothing else moved"
        )
        self.moved.setVisible(bool(lesson.moved))
        self.alike.setVisible(bool(lesson.alike))
        self.alike.setText(f"{len(lesson.alike)} more like this")

    def _show_moved(self) -> None:
        self._casting.mentions_wanted.emit(f"Now proposed for {self._name}", self._lesson.moved)

    def _show_alike(self) -> None:
        self._casting.mentions_wanted.emit(f"Perhaps {self._name} too", self._lesson.alike)


def _progress(cast: NovelCast) -> str:
    if cast.is_done:
        return f"Done ✓  {counted(len(cast.mentions), 'mention')}"
    done, disputed = sum(part.done for part in cast.sections), int((cast.mentions.status == DISPUTED).sum())
    parts = [
        f"{disputed:,} disputed" * bool(disputed),
        f"{done} of {counted(len(cast.sections), 'chapter')} done" * bool(done or cast.is_sample),
        f"{int(100 * cast.share_confirmed)}% confirmed" * bool(len(cast.mentions)),
    ]
    return "  ·  ".join(filter(None, parts))


def _nothing_yet(cast: NovelCast, is_unsearched: bool) -> str:
    by_hand = "select a name in the text and press G, or import a list from the Cast menu."
    if is_unsearched:
        return f"Let Everafter propose the cast, for you to correct.\nOr {by_hand}"
    if not cast.is_sample and not can_find(cast.novel.language):
        name = language(cast.novel.language).name
        return f"Names cannot be found in this language ({name}).\n\nTo begin, {by_hand}"
    return f"The cast is empty. To begin, {by_hand}"


def _notice(cast: NovelCast, is_outdated: bool) -> str:
    if cast.is_sample:
        titles = "; ".join(part.caption + " ✓" * part.done for part in cast.sections)
        return f"To measure agreement, this copy has no proposals. Mark the names in these chapters: {titles}"
    if is_outdated:
        return "This novel's proposals are missing or out of date. Finding names keeps all your decisions."
    return ""
