"""One check at a time, each answered with a key."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QPushButton, QSizePolicy, QStackedWidget

from engine.characters.checks import MOST_PASSAGES, NOT_A_PERSON, Checks, Prompt
from engine.characters.model import Span
from engine.wording import counted
from gui.pages.characters.cast_state import CastState
from gui.pages.characters.passages import Line
from gui.pages.characters.picker import PickDialog, Picker
from gui.pages.characters.view import View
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
    tooltip,
)

_MOST_ANSWERS, _ANSWERS_IN_A_ROW = 8, 4
_HEADING_WIDTH = 110
_MOST_LINES, _LINES_TO_COMPARE = 9, 2
_KEYS = {"Yes": "Y", "No": "N", "A person of their own": "N", "One person": "N", "Two people": "Y"}


class _Reply(NamedTuple):
    caption: str
    key: str
    run: Callable[[], object]


class ChecksView(View):
    def __init__(self, casting: CastState) -> None:
        super().__init__(casting)
        self._shown: Prompt | None = None
        self._checks: Checks | None = None  # once they are worked out
        self._spans: list[Span] = []  # of the passages in view
        self.is_waiting = False
        # While the passages are answered one by one: the answers so far.
        self._each: list[str | None] | None = None
        self._exhaustive: set[int] = set()
        self.outlook = Elided("muted")
        self._skipped: dict[int, set[str]] = defaultdict(set)
        self.question, self.remark = label("", "title", wrap=True), label("", "muted", wrap=True)
        self.passages = [self._passage(at) for at in range(MOST_PASSAGES)]
        self._headings = [label("", "muted", wrap=True) for _ in self.passages]
        for each in self._headings:
            each.setFixedWidth(_HEADING_WIDTH)
        self._rows = [
            panel(row(*pair, margin=8, grow=pair[1]), "card")
            for pair in zip(self._headings, self.passages, strict=True)
        ]
        self.answers = [self._answer_button(at) for at in range(_MOST_ANSWERS)]
        for word, key in [("yes", "Y"), ("no", "N")]:
            action(self, f"Answer {word}", partial(self._answer_by_key, key), key)
        self._differ = self._key("They differ", "D", self._one_by_one)
        self._differ.setToolTip(tooltip("The passages mean different people: answer for each in turn"))
        action(self, "Stop answering passage by passage", self._all_at_once, "Escape")
        self._other = self._key("Somebody else…", "G", self._choose_other)
        self._nobody = self._key("Not a person", "X", self._reject)
        keys = [
            self._other,
            self._differ,
            self._nobody,
            self._key("See all", "C", self._see_all),
            self._key("Skip", "S", self._skip),
        ]
        first, second = self.answers[:_ANSWERS_IN_A_ROW], self.answers[_ANSWERS_IN_A_ROW:]
        answers = column(row(*first, spacing=6), row(*second, spacing=6), spacing=6)
        self._to_compare, self._list = (
            label("For comparison", "heading"),
            column(*self._rows, STRETCH, spacing=6),
        )
        self._list.addWidget(self._to_compare)
        passages = scrolling(panel(self._list))
        self._scroll = passages.verticalScrollBar()
        action(self, "Scroll the passages down", partial(self._turn_page, 1), "Down", "PgDown")
        action(self, "Scroll the passages up", partial(self._turn_page, -1), "Up", "PgUp")
        heading = column(self.outlook, self.question, self.remark, spacing=2)
        self._asking = panel(column(heading, passages, answers, row(*keys, spacing=6), grow=passages))
        self._finish = button("Mark the novel as done…", casting.finish_wanted.emit, "primary")
        self._again = button("Skipped ones", self._ask_again)
        self._more = button("Keep asking", self._keep_asking, tip="Also where little is likely to be mended")
        self._audit = button(
            "Audit…", casting.audit_wanted.emit, tip="Measure what is left, on a random sample"
        )
        self._offers = (self._again, self._more, self._audit, self._finish)
        self.empty, self._views = EmptyState("", "", *self._offers), QStackedWidget()
        self._views.addWidget(self._asking)
        self._views.addWidget(self.empty)
        self.setLayout(column(self._views))
        # The focus rests on the view and not on an answer, so that a stray Space answers nothing.
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Checks")

    def _passage(self, at: int) -> QLabel:
        made = label("", wrap=True)
        made.setTextFormat(Qt.TextFormat.RichText)
        made.linkActivated.connect(lambda: self._open(at))
        return made

    def _answer_button(self, at: int) -> QPushButton:
        action(self, f"Give answer {at + 1}", partial(self._answer, at), str(at + 1))
        made = button(f"Answer {at + 1}", partial(self._answer, at), "primary")
        made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        return made

    def _key(self, caption: str, key: str, run: Callable[[], object]) -> QPushButton:
        action(self, f"In the checks, {caption.lower()}", run, key)
        made = button(f"{caption} ({key})", run)
        made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        return made

    def show_choice(self) -> None:
        """The checks do not depend on who is selected."""

    @property
    def prompt(self) -> Prompt | None:
        """An answered check stays in view until the next is ready, but takes no second answer."""
        return None if self.is_waiting else self._shown

    def show_cast(self) -> None:
        if self.is_waiting:
            return
        novel = self.casting.novel
        checks = self.project.cast.review.checks(novel)
        if checks is self._checks:
            self._show_next(checks)
            return

        def done(_: object) -> None:
            self._checks, self._shown, self.is_waiting = checks, None, False
            self._on_change()

        if not self._checks or self._checks.cast.novel.id != novel:
            self._show_prompt(None)
            self.empty.say("", "Looking for the first check…")
            for offer in self._offers:
                offer.hide()
        self.is_waiting = True
        self.casting.session.run_quietly(lambda *_: checks.outlook(), done, self)

    def _show_next(self, checks: Checks) -> None:
        novel = checks.cast.novel.id
        self._show_prompt(prompt := checks.next(self._skipped[novel], novel in self._exhaustive))
        if prompt is None:
            self._show_end(checks)
            return
        wrong, names, left = checks.outlook()
        self.outlook.set_text(
            f"About {wrong:,} of {counted(names, 'mention')} may be wrong  ·  "
            f"{counted(left, 'check')} worth asking"
        )
        self._show_question(prompt)

    def _show_prompt(self, prompt: Prompt | None) -> None:
        if not prompt or prompt.passages != self._spans:
            self._scroll.setValue(0)
            self._each = None
        self._shown, self._spans = prompt, prompt.passages if prompt else []
        had_focus = self.isAncestorOf(self.focusWidget() or self)
        self._views.setCurrentWidget(self._asking if prompt else self.empty)
        if had_focus and self.window().focusWidget() is self.focusWidget():
            self.setFocus()

    def _show_question(self, prompt: Prompt) -> None:
        is_whole = self._each is None
        text = (
            prompt.text
            if self._each is None
            else f"Who is it in passage {len(self._each) + 1} of {prompt.own_passages}?"
        )
        self.question.setText(text)
        self.setAccessibleDescription(text)
        hint = " If the passages mean different people, press D." * (
            prompt.kind == "who" and prompt.own_passages > 1
        )
        self.remark.setText(
            prompt.remark + hint
            if is_whole
            else "The other mentions of the name follow your answers, as proposals. Esc goes back."
        )
        self._other.setText(
            "Same as another… (G)" if prompt.kind == "same" and is_whole else "Somebody else… (G)"
        )
        self._nobody.setVisible(prompt.kind != "person" or not is_whole)  # There No says the same.
        self._differ.setVisible(prompt.own_passages > 1 and is_whole)
        self._show_passages(prompt)
        self._show_replies()

    def _show_passages(self, prompt: Prompt) -> None:
        cast, each = self.project.cast.of(self.casting.novel), self._each
        for at, frame in enumerate(self._rows):
            frame.setVisible(at < len(prompt.passages) if each is None else at == len(each))
        compared = len(prompt.passages) - prompt.own_passages
        self._list.removeWidget(self._to_compare)
        self._list.insertWidget(prompt.own_passages, self._to_compare)
        self._to_compare.setVisible(each is None and compared > 0)
        lines = self._lines_each(prompt.own_passages, compared) if each is None else _MOST_LINES
        # Letters on either side of the name that fill a line, less what wrapping wastes.
        reach = int(0.42 * (self.width() - _HEADING_WIDTH) / self.fontMetrics().averageCharWidth())
        for at, span in enumerate(prompt.passages):
            line, is_own = Line(cast, *span), at < prompt.own_passages
            heading = cast.place_of(span[0])
            if not is_own:
                heading = line.owner.name + " (proposed)" * bool(cast.mentions.at([span]).undecided.any())
            elif prompt.kind == "turn":
                heading = f"{'After' if span >= prompt.stake[0] else 'Before'}:\n{heading}"
            self._headings[at].setText(heading)
            self._headings[at].setToolTip(tooltip(line.chapter))
            letters = reach * (lines if is_own else _LINES_TO_COMPARE)
            self.passages[at].setText(line.marked_up(self.casting.colour(line.owner.key), letters, True))

    def _lines_each(self, own: int, compared: int) -> int:
        """As many as leave all the passages in view. A frame takes 2 lines, and question and buttons 13."""
        room = self.height() // self.fontMetrics().lineSpacing() - 13 - compared * (_LINES_TO_COMPARE + 2)
        return min(max(room // own - 2, 2), _MOST_LINES)

    def _replies(self) -> list[_Reply]:
        if (prompt := self.prompt) is None:
            return []
        answers = prompt.answers
        # Whoever has the name now must not move to the front, or the same digit would mean somebody else.
        order = self.casting.places
        if self._each is not None:
            keys = sorted(
                {prompt.character, *(answer.character for answer in answers)} - {""}, key=order.__getitem__
            )
            names = dict.fromkeys(
                [*(self.casting.cast.get(key).name for key in keys), *filter(None, self._each)]
            )
            return [_Reply(name, str(n), partial(self._answer_one, name)) for n, name in enumerate(names, 1)]
        if prompt.kind == "who":
            answers = sorted(answers, key=lambda answer: order.get(answer.character, len(order)))
        is_yes_or_no = prompt.kind == "same" and len(prompt.answers) == 2
        return [
            _Reply(
                caption,
                _KEYS.get(caption, "Y" if is_yes_or_no else str(number)),
                partial(self.casting.edit, apply),
            )
            for number, (caption, apply, _) in enumerate(answers, 1)
        ]

    def _show_replies(self) -> None:
        replies = self._replies()
        room = self.width() // min(len(replies), _ANSWERS_IN_A_ROW) - 4 * self.fontMetrics().height()
        for at, each in enumerate(self.answers):
            each.setVisible(at < len(replies))
        for each, reply in zip(self.answers, replies, strict=False):
            caption = self.fontMetrics().elidedText(reply.caption, Qt.TextElideMode.ElideRight, room)
            each.setText(literal(f"{caption} ({reply.key})"))
            each.setToolTip(tooltip(reply.caption))

    def _show_end(self, checks: Checks) -> None:
        cast = checks.cast
        novel, is_open = cast.novel.id, bool(len(cast.mentions)) and not (cast.is_done or cast.is_sample)
        if cast.is_done:
            self.empty.say("This novel is done", "Choose the next one above, or export from the File menu.")
        elif not is_open:
            self.empty.say("Nothing to ask", "Checks are about proposed names, and this novel has none.")
        else:
            wrong, names, _ = checks.outlook()
            self.empty.say(
                "No check is left that is worth your time",
                f"About {wrong:,} of {counted(names, 'mention')} may still be wrong. That is an estimate, "
                "which an audit can test. Next, look under Unmarked for names that were missed.",
            )
        self._again.setVisible(bool(self._skipped[novel]) and is_open)
        self._more.setVisible(is_open and checks.next(self._skipped[novel], True) is not None)
        self._audit.setVisible(bool(len(cast.mentions)))
        self._finish.setVisible(bool(len(cast.mentions)) and not cast.is_done)

    def _turn_page(self, by: int) -> None:
        self._scroll.setValue(self._scroll.value() + by * self._scroll.pageStep() // 2)

    def _answer(self, at: int) -> None:
        for reply in self._replies()[at : at + 1]:
            reply.run()

    def _answer_by_key(self, key: str) -> None:
        reply = next((reply for reply in self._replies() if reply.key == key), None)
        if reply:
            reply.run()
        elif key == "N":  # It always says that what is offered is wrong.
            self._choose_other()

    def _one_by_one(self) -> None:
        if self.prompt and self._differ.isVisible():
            self._each = []
            self._show_question(self.prompt)

    def _all_at_once(self) -> None:
        if self.prompt:
            self._each = None
            self._show_question(self.prompt)

    def _answer_one(self, name: str | None) -> bool:
        if not (prompt := self.prompt) or self._each is None:
            return False
        names = [*self._each, name]
        if len(names) < prompt.own_passages:
            self._each = names
            self._show_question(prompt)
            return True
        if all(name is None for name in names):
            self._each = None
            self._skip()
            return True
        return self.casting.edit(partial(prompt.each, names))

    def _choose_other(self) -> None:
        if not (prompt := self.prompt):
            return
        name = self.casting.cast.get(prompt.character).name
        questions = {"same": f"Who is {name}?", "turn": "Who is the later one?"}
        question = questions.get(prompt.kind, "Who is it?") if self._each is None else "Who is it here?"

        def answer(name: str) -> bool:
            return (
                self.casting.edit(partial(prompt.other, name))
                if self._each is None
                else self._answer_one(name)
            )

        PickDialog(self, question, Picker(self.casting, "", [prompt.character]), "Choose", answer).open()

    def _open(self, passage: int) -> None:
        if self.prompt:
            self.casting.passage_wanted.emit(*self.prompt.passages[passage])

    def _see_all(self) -> None:
        if self.prompt:
            self.casting.mentions_wanted.emit(self.prompt.text, self.prompt.stake)

    def _reject(self) -> None:
        if self._each is not None:
            self._answer_one(NOT_A_PERSON)
        elif self.prompt:
            self.casting.edit(self.prompt.reject)

    def _skip(self) -> None:
        if self._each is not None:
            self._answer_one(None)
        elif self.prompt:
            self._skipped[self.casting.novel].add(self.prompt.key)
            self.show_cast()

    def _ask_again(self) -> None:
        self._skipped.clear()
        self.show_cast()

    def _keep_asking(self) -> None:
        self._exhaustive.add(self.casting.novel)
        self.show_cast()
