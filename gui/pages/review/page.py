"""The Review page: one novel at the place that a question is about, and a key for each answer."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QPushButton, QStackedWidget

from engine.codebook import codebook, visibility
from engine.codebook.kinds import EVIDENCE, GUIDELINE, REMARKS
from engine.codebook.questions import AT_ENDING, FIRST_QUESTION, Question
from engine.endings import endings
from engine.learning import review
from engine.library import inspections
from engine.library.novel import Novel
from gui.focus import pass_focus
from gui.pages.page import Page
from gui.pages.review.answers import Answers
from gui.pages.review.cards import GuidelineCard, QueueCard
from gui.pages.review.doubts import DoubtBar
from gui.pages.review.model_card import ModelCard, SuggestionCard
from gui.pages.review.notes import NotesCard
from gui.pages.review.passages import Passages
from gui.pages.review.stray_typing import StrayTyping
from gui.pages.review.who_is_who import WhoIsWhoCard
from gui.reading.pane import ReadingPane
from gui.session import Session
from gui.widgets import STRETCH, Elided, EmptyState, action, button, column, label, panel, row, scrolling

_SIDE_WIDTH = 330


class ReviewPage(Page):
    topics = (
        *endings.INPUTS,
        endings.RESULTS,
        *codebook.TOPICS,
        *visibility.TOPICS,
        review.DESK,
        REMARKS,
        EVIDENCE,
        GUIDELINE,
        *inspections.TOPICS,
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.novel: Novel | None = None
        self.question = FIRST_QUESTION
        self.pane = ReadingPane(session)
        self.title, self.byline = Elided("title"), label("", "muted")
        self.byline.setMaximumWidth(460)
        self.caveats = label("", "muted", wrap=True)
        self.passages = Passages(session, self.pane)
        self.doubts = DoubtBar(self, session, self.pane)
        self.queue, self.notes = QueueCard(session, self.setFocus), NotesCard(session, self.setFocus)
        self.suggestion = SuggestionCard(session, self.pane, self._accept)
        self.model = ModelCard(session)
        self.guideline, self.who = GuidelineCard(session), WhoIsWhoCard(session, self.pane)

        desk = self.project.review
        self._back = self._key("Back", "B", lambda: self._move(desk.back))
        self._skip = self._key("Skip", "S", lambda: self._move(desk.skip))
        self.answers = Answers(
            self, self._label, lambda id: self._move(partial(desk.turn_to, id)), self._back, self._skip
        )
        StrayTyping(self, session, self.answers.keys, self._rescue_note)
        action(self.pane.reader, "Accept the suggestion (assisted mode)", self._accept, "Return", "Enter")
        action(self, "Show or hide who is who", self.who.toggle, "W")
        action(self, "Write a note", self._write_note, "T")
        action(self, "Go to the start of the last chapter", self._show_last_chapter, "Ctrl+L")
        action(self, "Switch between blind and assisted", self.queue.switch_mode, "Ctrl+Shift+A")

        self._library, self._results = (
            button(caption, partial(session.page_wanted.emit, page))
            for caption, page in (("Go to the Library", "Library"), ("See the results", "Results"))
        )
        self.empty = EmptyState("", "", self._results, self._library)
        self._views = QStackedWidget()
        self._views.addWidget(self.pane)
        self._views.addWidget(self.empty)
        heading = row(self.title, self.byline, grow=self.title)
        main = column(heading, self.caveats, self._views, self.doubts, self.answers, grow=self._views)
        side = self._side = scrolling(
            panel(
                column(self.queue, self.who, self.suggestion, self.notes, self.guideline, self.model, STRETCH)
            )
        )
        side.setFixedWidth(_SIDE_WIDTH)
        self.setLayout(row(main, side, margin=10, spacing=10, grow=main))
        pass_focus(self, self.pane)

    @property
    def verdicts(self) -> dict[str, QPushButton]:
        return self.answers.buttons

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Hide, QEvent.Type.WindowBlocked):
            self.project.review.pause()
        return super().event(event)

    def _key(self, caption: str, key: str, run: Callable[[], object]) -> QPushButton:
        made = button(f"{caption}  ({key})", run)
        action(self, caption, lambda: made.isEnabled() and run(), key)
        return made

    def _write_note(self) -> None:
        self.notes.note.setFocus()
        self.notes.note.moveCursor(QTextCursor.MoveOperation.End)
        self._side.ensureWidgetVisible(self.notes)

    def _rescue_note(self, words: str) -> None:
        if self.novel:
            self._write_note()
            self.notes.note.insertPlainText(" " * bool(self.notes.note.toPlainText()) + words)
            self.session.announced.emit(
                "That looked like a note, so it labelled nothing. Esc leaves the note."
            )

    def _show_last_chapter(self) -> None:
        if self.novel:
            start, end = self.novel.story[-1]
            starts = [chapter.start for chapter in self.pane.chapters if chapter.start < end]
            self.pane.reader.go_to(max([start, *starts]), 0.08)

    def _move(self, change: Callable[[], None]) -> bool:
        is_done = self.session.perform(change)
        self.answers.show_saved()
        self.setFocus()
        return is_done

    def _label(self, answer: str) -> None:
        novel, question = self.novel, self.question
        if novel and self._move(partial(self.project.review.label, answer, novel.id, question.id)):
            about = f" ({question.name})" if question.id else ""
            self.session.announced.emit(f"“{novel.title}” is labelled {question.name_of(answer)}{about}.")

    def _accept(self) -> None:
        if self.suggestion.acceptable is not None:
            self._label(self.suggestion.acceptable)

    def refresh(self, changed: set[str]) -> None:
        project, desk = self.project, self.project.review.desk()
        questions, question = project.codebook.of_novels(), project.codebook.get(desk.question)
        self.novel = novel = None if desk.novel is None else project.novels.get(desk.novel)
        if novel:
            self._show_text(novel, question)
        else:
            self._say_what_follows()
        self.question = question
        had_focus = self._views.isAncestorOf(self.focusWidget() or self)
        self._views.setCurrentWidget(self.pane if novel else self.empty)
        pass_focus(self, self.pane if novel else self._back if desk.trail else self.queue.order)
        self.title.set_text(novel.title if novel else "")
        self.byline.setText(_byline(novel) if novel else "")
        self.caveats.setText(" ".join(project.review.caveats(novel.id, question)) if novel else "")
        self.caveats.setVisible(bool(self.caveats.text()))
        self._back.setEnabled(bool(desk.trail))
        self._skip.setEnabled(novel is not None)
        if had_focus:
            self.setFocus()
        mine = {one.id: project.labels.of(one).mine().get(desk.novel or 0) for one in questions}
        given = {id: one.label for id, one in mine.items() if one}
        self.answers.show_for(questions, question, given if novel else None)
        self.queue.show_for(desk)
        self.doubts.show_for(novel)
        self.suggestion.show_for(novel, question)
        self.model.show_for(novel, question)
        self.notes.show_for(novel, question.id)
        self.guideline.show_for(question)
        self.who.show_for(novel)

    def _say_what_follows(self) -> None:
        (done, total), is_hand_out = self.project.review.progress(), self.project.visibility.is_hand_out()
        self._results.setVisible(done > 0 and not is_hand_out)
        if not total:
            self.empty.say("Nothing to review yet", "Add novels in the Library, or drop them on this window.")
        elif done < total:
            self.empty.say("This queue is done", "Choose another question or order on the right.")
        else:
            way_out = "Send back" if is_hand_out else "Export"
            self.empty.say(
                "You have labelled every novel", f"To pass your work on, choose {way_out} at the top right."
            )

    def _show_text(self, novel: Novel, question: Question) -> None:
        is_at_ending = question.about == AT_ENDING
        if self.pane.show_novel(self.project, novel) or is_at_ending != (self.question.about == AT_ENDING):
            if is_at_ending:
                self.pane.reader.go_to_ending()
            else:
                self.pane.reader.go_to(novel.story[0][0], 0.05)
            self._side.verticalScrollBar().setValue(0)
        self.pane.map.set_arc(self.project.review.arcs().get(novel.id))
        self.passages.show_for(novel, question.id)


def _byline(novel: Novel) -> str:
    parts = [
        novel.author,
        novel.year,
        f"{novel.words:,} words",
        novel.exclusion and f"excluded: {novel.exclusion}",
    ]
    return "  ·  ".join(str(part) for part in parts if part)
