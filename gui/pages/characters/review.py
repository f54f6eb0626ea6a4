"""One question at a time, each answered with a key."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QPushButton, QSizePolicy, QStackedWidget

from engine.characters.questions import MOST_PASSAGES
from engine.characters.reviewing import Prompt
from engine.project import Project
from engine.wording import counted
from gui.pages.characters.cast_state import CastState
from gui.pages.characters.passages import Line, shortened
from gui.pages.characters.picker import PickDialog, Picker
from gui.pages.characters.view import SlowView
from gui.widgets import (
    STRETCH,
    Elided,
    EmptyState,
    action,
    button,
    column,
    label,
    literal,
    panel,
    row,
    scrolling,
)

_MOST_ANSWERS = 6
_ANSWERS_IN_A_ROW = 3
_LONGEST_HEADING = 24
_HEADING_WIDTH = 100
_KEYS = {"Yes": "Y", "No": "N"}


class _Reply(NamedTuple):
    caption: str
    key: str
    run: Callable[[], object]


class ReviewView(SlowView):
    def __init__(self, casting: CastState) -> None:
        super().__init__(casting)
        self.prompt: Prompt | None = None
        self._skipped: dict[int, set[str]] = defaultdict(set)
        self.question, self.remark = label("", "title", wrap=True), Elided("muted")
        self.passages = [self._passage(at) for at in range(MOST_PASSAGES)]
        self._headings = [label("", "muted", wrap=True) for _ in self.passages]
        for each in self._headings:
            each.setFixedWidth(_HEADING_WIDTH)
        self._rows = [
            panel(row(*pair, margin=8, grow=pair[1]), "card")
            for pair in zip(self._headings, self.passages, strict=True)
        ]
        self.answers = [self._answer_button(at) for at in range(_MOST_ANSWERS)]
        for word, key in _KEYS.items():
            action(self, f"Answer {word.lower()}", partial(self._answer_by_key, key), key)
        self._other = self._key("Somebody else…", "G", self._choose_other)
        self._nobody = self._key("Not a person", "X", self._reject)
        keys = [
            self._other,
            self._nobody,
            self._key("See all", "C", self._see_all),
            self._key("Skip", "S", self._skip),
        ]
        first, second = self.answers[:_ANSWERS_IN_A_ROW], self.answers[_ANSWERS_IN_A_ROW:]
        answers = column(row(*first, spacing=6), row(*second, spacing=6), spacing=6)
        passages = scrolling(panel(column(*self._rows, STRETCH, spacing=6)))
        self._scroll = passages.verticalScrollBar()
        action(self, "Scroll the passages down", partial(self._turn_page, 1), "Down", "PgDown")
        action(self, "Scroll the passages up", partial(self._turn_page, -1), "Up", "PgUp")
        heading = column(self.question, self.remark, spacing=2)
        self._asking = panel(column(heading, passages, answers, row(*keys, spacing=6), grow=passages))
        self._finish = button("Mark the novel as done…", casting.finish_wanted.emit, "primary")
        self._again = button("Ask the skipped ones again", self._ask_again)
        self.empty, self._views = EmptyState("", "", self._again, self._finish), QStackedWidget()
        self._views.addWidget(self._asking)
        self._views.addWidget(self.empty)
        self.setLayout(column(self._views))
        # The focus rests on the view and not on an answer, so that a stray Space answers nothing.
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Questions")

    def _passage(self, at: int) -> QLabel:
        made = label("", wrap=True)
        made.setTextFormat(Qt.TextFormat.RichText)
        made.linkActivated.connect(lambda: self._open(at))
        return made

    def _answer_button(self, at: int) -> QPushButton:
        action(self, f"Give answer {at + 1}", partial(self._answer, at), str(at + 1))
        made = button("", partial(self._answer, at), "primary")
        made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        return made

    def _key(self, caption: str, key: str, run: Callable[[], object]) -> QPushButton:
        action(self, f"In the questions, {caption.lower()}", run, key)
        return button(f"{caption} ({key})", run)

    def show_choice(self) -> None:
        """The questions do not depend on who is selected."""

    @staticmethod
    def prepare(project: Project, novel: int) -> None:
        project.cast.review.next(novel)

    def show_waiting(self) -> None:
        self._show_prompt(None)
        self.empty.say("", "Looking for the first question…")
        self._again.hide()
        self._finish.hide()

    def show_prepared(self) -> None:
        novel = self.casting.novel
        self._show_prompt(self.project.cast.review.next(novel, self._skipped[novel]))
        if self.prompt is None:
            self._show_end()

    def _show_prompt(self, prompt: Prompt | None) -> None:
        if not (prompt and self.prompt and prompt.key == self.prompt.key):
            self._scroll.setValue(0)
        self.prompt = prompt
        had_focus = self.isAncestorOf(self.focusWidget() or self)
        self._views.setCurrentWidget(self._asking if prompt else self.empty)
        if had_focus and self.window().focusWidget() is self.focusWidget():
            self.setFocus()
        if prompt is None:
            return
        self.question.setText(prompt.text)
        self.setAccessibleDescription(prompt.text)
        self.remark.set_text(prompt.remark)
        self._other.setText("Same as another… (G)" if prompt.kind == "same" else "Somebody else… (G)")
        self._other.setVisible(prompt.kind != "who")  # There it is among the answers.
        self._nobody.setVisible(prompt.kind != "person")  # There No says the same.
        self._show_passages(prompt)
        self._show_replies()

    def _show_passages(self, prompt: Prompt) -> None:
        cast = self.project.cast.of(self.casting.novel)
        for at, frame in enumerate(self._rows):
            frame.setVisible(at < len(prompt.passages))
        reach = self.width() * 9 // (10 * max(len(prompt.passages), 3))
        for at, span in enumerate(prompt.passages):
            line, is_own = Line(cast, *span), at < prompt.own_passages
            heading = shortened(line.chapter, _LONGEST_HEADING) if is_own else f"Compare {line.owner.name}"
            self._headings[at].setText(heading)
            self.passages[at].setText(line.marked_up(self.casting.colour(line.owner.key), reach, True))

    def _replies(self) -> list[_Reply]:
        if self.prompt is None:
            return []
        replies = [
            _Reply(caption, _KEYS.get(caption, str(number)), partial(self.casting.edit, apply))
            for number, (caption, apply) in enumerate(self.prompt.answers, 1)
        ]
        # N always says that what is offered is wrong.
        if self.prompt.kind == "confirm":
            replies.append(_Reply("No, sort them out", "N", self._see_all))
        elif self.prompt.kind == "who":
            replies.append(_Reply("Somebody else…", "N", self._choose_other))
        return replies

    def _show_replies(self) -> None:
        replies = self._replies()
        room = self.width() // min(len(replies), _ANSWERS_IN_A_ROW) - 5 * self.fontMetrics().height()
        for at, each in enumerate(self.answers):
            each.setVisible(at < len(replies))
        for each, reply in zip(self.answers, replies, strict=False):
            caption = self.fontMetrics().elidedText(reply.caption, Qt.TextElideMode.ElideRight, room)
            each.setText(literal(f"{caption} ({reply.key})"))

    def _show_end(self) -> None:
        cast = self.casting.cast
        left = int(cast.mentions.undecided.sum())
        if cast.is_done:
            self.empty.say("This novel is done", "Choose the next one above, or export from the File menu.")
        elif not len(cast.mentions) or cast.is_sample:
            self.empty.say("Nothing to ask", "Questions are about proposed names, and this novel has none.")
        else:
            rest = f"{counted(left, 'proposal')} still to decide." if left else "Every proposal is decided."
            self.empty.say("No more questions", f"{rest} Look through the text for names that were missed.")
        self._again.setVisible(bool(self._skipped[cast.novel.id]) and not cast.is_done)
        self._finish.setVisible(bool(len(cast.mentions)) and not cast.is_done)

    def _turn_page(self, by: int) -> None:
        self._scroll.setValue(self._scroll.value() + by * self._scroll.pageStep() // 2)

    def _answer(self, at: int) -> None:
        for reply in self._replies()[at : at + 1]:
            reply.run()

    def _answer_by_key(self, key: str) -> None:
        for reply in self._replies():
            if reply.key == key:
                reply.run()

    def _choose_other(self) -> None:
        if not (prompt := self.prompt):
            return
        name = self.casting.cast.get(prompt.character).name
        question = f"Who is {name}?" if prompt.kind == "same" else f"Who is “{prompt.alias or name}” here?"
        picker = Picker(self.casting, "", [prompt.character])
        PickDialog(
            self, question, picker, "Choose", lambda name: self.casting.edit(partial(prompt.other, name))
        ).open()

    def _open(self, passage: int) -> None:
        if self.prompt:
            self.casting.passage_wanted.emit(*self.prompt.passages[passage])

    def _see_all(self) -> None:
        if self.prompt:
            self.casting.choose([self.prompt.character])
            self.casting.concordance_wanted.emit(self.prompt.alias)

    def _reject(self) -> None:
        if self.prompt:
            self.casting.edit(self.prompt.reject)

    def _skip(self) -> None:
        if self.prompt:
            self._skipped[self.casting.novel].add(self.prompt.key)
            self.show_cast()

    def _ask_again(self) -> None:
        self._skipped.clear()
        self.show_cast()
