"""The Review page: one novel at its ending, and a key for each verdict."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QPushButton, QStackedWidget

from engine.codebook.labels import HAPPY, NOT_HAPPY, UNSURE
from engine.endings import endings
from engine.endings.endings import verdict
from engine.learning import review
from engine.library.novel import Novel
from gui.focus import pass_focus
from gui.pages.page import Page
from gui.pages.review.cards import GuidelineCard, QueueCard, SuggestionCard
from gui.pages.review.notes import NotesCard
from gui.pages.review.passages import Passages
from gui.reading.pane import ReadingPane
from gui.session import Session
from gui.widgets import STRETCH, Elided, EmptyState, action, button, column, label, panel, row, scrolling

_VERDICTS = {HAPPY: ("Happy", "H"), NOT_HAPPY: ("Not happy", "N"), UNSURE: ("Unsure", "U")}
_SIDE_WIDTH = 330


class ReviewPage(Page):
    topics = (*endings.INPUTS, endings.RESULTS, review.DESK, review.MODE, "remarks", "evidence", "guideline")

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.novel: Novel | None = None
        self._given: str | None = None
        self.pane = ReadingPane()
        self.title, self.byline = Elided("title"), label("", "muted")
        self.byline.setMaximumWidth(460)
        self.passages = Passages(session, self.pane)
        self.queue, self.notes = QueueCard(session, self.setFocus), NotesCard(session, self.setFocus)
        self.suggestion, self.guideline = (
            SuggestionCard(session, self.pane, self._accept),
            GuidelineCard(session),
        )

        desk = self.project.review
        self.verdicts = {
            given: self._key(caption, key, partial(self._label, given), given)
            for given, (caption, key) in _VERDICTS.items()
        }
        for each in self.verdicts.values():
            each.setCheckable(True)
        self._back = self._key("Back", "B", lambda: self._move(desk.back))
        self._skip = self._key("Skip", "S", lambda: self._move(desk.skip))
        action(self.pane.reader, "Accept the suggestion (assisted mode)", self._accept, "Return", "Enter")
        action(self, "Write a note", self._write_note, "T")
        action(self, "Switch between blind and assisted", self.queue.switch_mode, "Ctrl+Shift+A")

        self.empty = EmptyState(
            "", "", button("Go to the Library", lambda: session.page_wanted.emit("Library"))
        )
        self._views = QStackedWidget()
        self._views.addWidget(self.pane)
        self._views.addWidget(self.empty)
        keys = row(self._back, STRETCH, *self.verdicts.values(), STRETCH, self._skip)
        main = column(row(self.title, self.byline, grow=self.title), self._views, keys, grow=self._views)
        side = self._side = scrolling(
            panel(column(self.queue, self.suggestion, self.notes, self.guideline, STRETCH))
        )
        side.setFixedWidth(_SIDE_WIDTH)
        self.setLayout(row(main, side, margin=10, spacing=10, grow=main))
        pass_focus(self, self.pane)

    def _key(self, caption: str, key: str, run: Callable[[], object], role: str = "") -> QPushButton:
        made = button(f"{caption}  ({key})", run, role)
        action(self, caption, lambda: made.isEnabled() and run(), key)
        return made

    def _write_note(self) -> None:
        self.notes.note.setFocus()
        self.notes.note.moveCursor(QTextCursor.MoveOperation.End)
        self._side.ensureWidgetVisible(self.notes)

    def _move(self, change: Callable[[], None]) -> bool:
        is_done = self.session.perform(change)
        self._show_label()
        self.setFocus()
        return is_done

    def _label(self, given: str) -> None:
        novel = self.novel
        if novel and self._move(partial(self.project.review.label, given, novel.id)):
            self.session.announced.emit(f"“{novel.title}” is labelled {given}.")

    def _accept(self) -> None:
        if self.suggestion.acceptable is not None:
            self._label(verdict(self.suggestion.acceptable))

    def refresh(self, changed: set[str]) -> None:
        desk = self.project.review.desk()
        self.novel = novel = None if desk.novel is None else self.project.novels.get(desk.novel)
        if novel:
            if self.pane.show_novel(self.project, novel):
                self.pane.reader.go_to_ending()
                self._side.verticalScrollBar().setValue(0)
            self.pane.map.set_arc(self.project.review.arcs().get(novel.id))
            self.passages.show_for(novel)
        elif self.project.novels.included():
            self.empty.say(
                "This queue is done",
                "Choose another order on the right, or export your labels from the File menu. "
                "If a colleague sent you this file, close Everafter and send it back.",
            )
        else:
            self.empty.say("Nothing to review yet", "Add novels in the Library, or drop them on this window.")
        had_focus = self._views.isAncestorOf(self.focusWidget() or self)
        self._views.setCurrentWidget(self.pane if novel else self.empty)
        pass_focus(self, self.pane if novel else self._back if desk.trail else self.queue.order)
        self.title.set_text(novel.title if novel else "")
        self.byline.setText(_byline(novel) if novel else "")
        self._back.setEnabled(bool(desk.trail))
        for each in (*self.verdicts.values(), self._skip):
            each.setEnabled(novel is not None)
        if had_focus:
            self.setFocus()
        given = self.project.labels.mine().get(novel.id) if novel else None
        self._given = given.label if given else None
        self._show_label()
        self.queue.show_for(desk, novel)
        self.suggestion.show_for(novel)
        self.notes.show_for(novel)
        self.guideline.update_text()

    def _show_label(self) -> None:
        """Only what is saved: a click alone must not leave its button down."""
        for given, each in self.verdicts.items():
            each.setChecked(given == self._given)


def _byline(novel: Novel) -> str:
    parts = [
        novel.author,
        novel.year,
        f"{novel.words:,} words",
        novel.exclusion and f"excluded: {novel.exclusion}",
    ]
    return "  ·  ".join(str(part) for part in parts if part)
