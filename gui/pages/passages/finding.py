"""The search: the likeliest passage in its novel, and a key for yes, no and skip."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QPushButton, QStackedWidget

from engine.codebook import codebook
from engine.codebook.kinds import GUIDELINE
from engine.errors import Problem
from engine.passages import passages
from engine.passages.cutting import nudged
from engine.passages.index import Index
from engine.passages.remainder import Tally
from engine.passages.search import Found, Round, Search
from gui import theme
from gui.focus import pass_focus
from gui.pages.page import Page
from gui.pages.passages.cards import ProgressCard, StartCard
from gui.pages.review.cards import GuidelineCard
from gui.reading.pane import ReadingPane, marks_of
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
    panel,
    row,
    scrolling,
)

_SIDE_WIDTH = 320
_LONG = 700  # characters, which leave little room for the text before them
Chosen = tuple[Round, Found | None, Tally, list[str]]


class Finding(Page):
    topics = (*passages.TOPICS, *codebook.TOPICS, GUIDELINE)
    _chosen = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.found: Found | None = None
        self.edges = (0, 0)
        self._tag = ""
        self._search: Search | None = None
        self._round: Round | None = None
        self._trail: list[Found] = []
        self._asked: object = None
        self._answers = 0
        self._is_preparing = self._is_choosing = self._is_behind = self._moves_on = False
        # Ranking millions of passages takes longer than the window may wait.
        self._thread = ThreadPoolExecutor(1)
        self._chosen.connect(self._on_chosen, Qt.ConnectionType.QueuedConnection)

        self.pane, self.title, self.byline = ReadingPane(session), Elided("title"), label("", "muted")
        self.byline.setMaximumWidth(360)
        self.reason, self.wording = Elided("muted"), label("", "heading", wrap=True)
        self.wording.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.start = StartCard(session, self.mark_stale, self.setFocus)
        self.progress = ProgressCard(session, self.mark_stale)
        self.progress.checks.activated.connect(lambda: self.setFocus())
        self.guideline = GuidelineCard(session)
        self.back = self._key("Back", "B", self._go_back)
        self.yes = self._key("Yes", "Y", partial(self._answer, True), "primary")
        self.no = self._key("No", "N", partial(self._answer, False))
        self.skip = self._key("Skip", "S", partial(self._answer, None))
        reader = self.pane.reader
        edges = [
            action(reader, "Start a sentence earlier", partial(self._nudge, 0, -1), "Alt+Left"),
            action(reader, "Start a sentence later", partial(self._nudge, 0, 1), "Alt+Right"),
            action(reader, "End a sentence earlier", partial(self._nudge, 1, -1), "Alt+Shift+Left"),
            action(reader, "End a sentence later", partial(self._nudge, 1, 1), "Alt+Shift+Right"),
            action(reader, "Start at the selection or this paragraph", partial(self._move_edge, 0), "["),
            action(reader, "End at the selection or this paragraph", partial(self._move_edge, 1), "]"),
        ]
        self.pane.tools.insertWidget(2, menu_button("Start and end", edges))

        self._retry = button("Try again", self.mark_stale, "primary")
        self.empty, self._views = EmptyState("", "", self._retry), QStackedWidget()
        self._views.addWidget(self.empty)
        self._views.addWidget(self.pane)
        keys = row(self.back, STRETCH, self.yes, self.no, STRETCH, self.skip)
        heading = row(self.title, self.byline, grow=self.title)
        main = column(heading, self._views, self.reason, self.wording, keys, spacing=6, grow=self._views)
        side = scrolling(panel(column(self.start, self.progress, self.guideline, STRETCH)))
        side.setFixedWidth(_SIDE_WIDTH)
        self.setLayout(row(main, side, spacing=10, grow=main))
        self._show(None)

    def _key(self, caption: str, key: str, run: Callable[[], object], role: str = "") -> QPushButton:
        made = button(f"{caption}  ({key})", run, role)
        action(self, caption, lambda: made.isEnabled() and run(), key)
        return made

    @property
    def is_busy(self) -> bool:
        return self._is_preparing or self._is_choosing

    def show_tag(self, tag: str) -> None:
        if tag != self._tag and self.session.flush():
            self._tag, self._search, self._trail = tag, None, []
            self._show(None)
            self.mark_stale()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self.start.filtered.isChecked():
            self.mark_stale()

    def refresh(self, changed: set[str]) -> None:
        if not (tag := self.project.codebook.find(self._tag) if self._tag else None):
            return
        self.start.show_for(tag)
        self.guideline.show_for(tag)
        self.wording.setText(tag.wording)
        self._is_behind = self.is_busy
        if self.is_busy:
            return
        if not self.project.passages.is_ready():
            self._prepare()
            return
        search = self._search = self._search or self.project.passages.search(tag)
        search.limit(self.start.novels, self.start.part)
        search.check_every = self.progress.checks.currentData()
        now = search.now()
        # Tagging by hand in this reader must not take the passage away. An undo brings the last one back.
        asked, answers = (
            (tag, now.index.key, self.start.novels, self.start.part, search.check_every),
            now.answers,
        )
        self._moves_on |= not self.found or asked != self._asked or answers < self._answers
        self._moves_on |= answers > self._answers and bool(self.found and now.is_answered(self.found))
        self._asked, self._answers, self._is_choosing = asked, answers, True
        self._thread.submit(lambda: (now, now.next(), now.tally(), now.notes())).add_done_callback(
            self._hand_over
        )

    def _hand_over(self, done: "Future[Chosen]") -> None:
        with suppress(RuntimeError):  # the project was closed meanwhile
            self._chosen.emit(done)

    def _on_chosen(self, done: "Future[Chosen]") -> None:
        self._is_choosing = False
        if self.session.signalsBlocked():
            return
        self._round, found, tally, notes = done.result()
        if self._is_behind:
            self.mark_stale()
            return
        self.progress.show_tally(tally)
        self.start.notes.setText(" ".join(notes))
        self.start.notes.setVisible(bool(notes))
        if self._moves_on and found:
            try:
                self._show(found)
            except Problem as problem:
                self._say("The passage cannot be shown", str(problem))
                self._retry.show()
        elif self._moves_on and tally.passages:
            self._say("Every passage has been read", "The skipped ones are listed under Tagged.")
        elif self._moves_on:
            self._say("No passages to search", "Add novels in the Library, or look in more of them.")
        self._moves_on = False

    def _prepare(self) -> None:
        def ready(index: Index) -> None:
            self._is_preparing = False
            self.project.passages.adopt(index)
            self.mark_stale()

        def ended() -> None:
            if job.error:
                self._is_preparing = False
                self._say("Not ready to search", "What was finished is kept.")
                self._retry.show()

        self._is_preparing = True
        self._say("Getting ready", "The novels are being cut into passages. That is done once.")
        job = self.session.run(
            "Getting ready to search", lambda project, progress: project.passages.index(progress), ready, self
        )
        job.ended.connect(ended)

    def _say(self, title: str, advice: str) -> None:
        self.empty.say(title, advice)
        self._retry.hide()
        self._show(None)

    def _show(self, found: Found | None) -> None:
        had_focus = self._views.isAncestorOf(self.focusWidget() or self) or self.hasFocus()
        book = self.project.novels.get(found.novel) if found else None
        if found and book and self._round:
            self.pane.show_novel(self.project, book)
            words = self._round.reasons(found, self.pane.reader.text)
            self._set_edges(found.start, found.end)
            self.pane.reader.set_marks("words", marks_of(words, QColor(theme.colours().marker)))
            self.pane.reader.go_to(found.start, 0.2 if found.end - found.start < _LONG else 0.07)
            self.pane.reader.select(found.start, found.start)
            spelt = ", ".join(dict.fromkeys(self.pane.reader.text[slice(*word)] for word in words))
            check = "A random check. Judge it as you would any other."
            self.reason.set_text(check if found.is_check else spelt and f"These words spoke for it: {spelt}")
        else:
            self.reason.set_text("")
        self.found = found
        self.title.set_text(book.title if book else "")
        self.byline.setText(
            "  ·  ".join(str(part) for part in (book.author, book.year) if part) if book else ""
        )
        self._views.setCurrentWidget(self.pane if found else self.empty)
        for each in (self.yes, self.no, self.skip):
            each.setEnabled(found is not None)
        self.back.setEnabled(bool(self._trail))
        pass_focus(self, self.pane if found else self.start.words)
        if found and (had_focus or (self.start.words.hasFocus() and not self.start.words.isModified())):
            self.setFocus()

    def _set_edges(self, start: int, end: int) -> None:
        if start < end:
            self.edges, accent = (start, end), theme.colours().accent
            self.pane.reader.set_marks("offered", marks_of([self.edges], theme.translucent(accent, 0.14)))
            self.pane.map.set_ticks("offered", [start], accent)

    def _place_edge(self, edge: int, offset: int) -> None:
        if self.found:
            volume = self.project.novels.get(self.found.novel).volume_at(self.found.start)
            offset = min(max(offset, volume.offset), volume.offset + volume.length)
            self._set_edges(*((self.edges[0], offset) if edge else (offset, self.edges[1])))
            self.pane.reader.select(offset, offset)
            self.setFocus()

    def _nudge(self, edge: int, by: int) -> None:
        if book := self.pane.novel:
            self._place_edge(
                edge, nudged(self.pane.reader.text, book.language, self.edges[edge], by, bool(edge))
            )

    def _move_edge(self, edge: int) -> None:
        self._place_edge(edge, self.pane.reader.passage()[edge])

    def _answer(self, has_tag: bool | None) -> None:
        # A key pressed before the next passage shows was not meant for that one.
        if (found := self.found) and (search := self._search) and not self._moves_on:
            self._moves_on = True
            if self.session.perform(lambda: search.answer(found, has_tag, self.edges)):
                self._trail.append(found)
                self.mark_stale()
            else:
                self._moves_on = False
            self.setFocus()

    def _go_back(self) -> None:
        present = self._round.index.place_of if self._round else {}
        self._trail = [each for each in self._trail if each.novel in present]
        if self._trail and not self.is_busy:
            self._show(self._trail.pop())
            self.reason.set_text("You have answered this one. A new answer replaces that.")
