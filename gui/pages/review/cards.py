"""Beside the text: the queue, and the guideline."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer

from engine.codebook.labels import ASSISTED, BLIND
from engine.codebook.questions import Question
from engine.learning.queues import DEFAULT_ORDER, SAMPLE, SELECTION
from engine.learning.review import ALL_QUESTIONS, ReviewState
from gui.dialogs.blind import set_mode
from gui.dialogs.codebook import CodebookDialog
from gui.dialogs.guideline import GuidelineDialog
from gui.session import Session
from gui.widgets import STRETCH, Card, button, choice, fill, label, row, shrinkable, tooltip

_MODES = {
    BLIND: "The model's suggestion stays hidden until you have labelled a novel.",
    ASSISTED: "The model's suggestion is shown, and Enter accepts it.",
}
_LOCKED = "This hand-out is to be labelled blind, without the model's suggestions."
_ORDER = "Which novel comes next. The uncertain ones are those that the model finds hardest."


class QueueCard(Card):
    def __init__(self, session: Session, back_to_text: Callable[[], None]) -> None:
        super().__init__()
        self._session, self._review, self._back_to_text = session, session.project.review, back_to_text
        self.modes = {
            mode: button(mode.capitalize(), partial(self._set_mode, mode), "switch", tip)
            for mode, tip in _MODES.items()
        }
        for each in self.modes.values():
            each.setCheckable(True)
        self._mode, self._offered = "", object()
        # The count follows a moment later, so that it never delays the next novel.
        self._counting = QTimer(self, singleShot=True, interval=30)
        self._counting.timeout.connect(self._count)
        self.order = shrinkable(choice("Queue order", {}, self._set_order))
        self.asked = shrinkable(choice("What is asked", {}, self._set_asked))
        self._edit = button("Codebook…", self._open_codebook, "link", "Add or change questions (Ctrl+B)")
        self.order.setToolTip(tooltip(_ORDER))
        self.left, self.about_mode = label("", "muted"), label("", "muted", wrap=True)
        self.arrange(
            row(self.asked, self._edit, grow=self.asked),
            row(self.order, self.left, grow=self.order),
            row(*self.modes.values(), spacing=4),
            self.about_mode,
        )

    def switch_mode(self) -> None:
        if self.modes[ASSISTED].isEnabled():
            self._set_mode(BLIND if self._mode == ASSISTED else ASSISTED)

    def _set_mode(self, mode: str) -> None:
        set_mode(self._session, mode)
        self._show_mode()
        self._back_to_text()

    def _set_order(self, order: str) -> None:
        selection = self._session.library_selection() if order == SELECTION else []
        self._session.perform(lambda: self._review.start(order, selection))
        self._back_to_text()

    def _set_asked(self, asked: str) -> None:
        desk = self._review.desk()
        # A sample was drawn for one question, and the likely answers are one question's too.
        order = (
            DEFAULT_ORDER
            if desk.order == SAMPLE or self._review.orders()[desk.order].assisted_only
            else desk.order
        )
        self._session.perform(lambda: self._review.start(order, desk.selection, asked))
        self._back_to_text()

    def _open_codebook(self) -> None:
        if self._session.flush():
            CodebookDialog(self._session, self._review.desk().question).open()

    def _show_mode(self) -> None:
        for mode, each in self.modes.items():
            each.setChecked(mode == self._mode)

    def show_for(self, desk: ReviewState) -> None:
        mode, project = self._review.mode(), self._session.project
        questions = project.codebook.of_novels()
        orders = {
            name: order.title
            for name, order in self._review.orders().items()
            if name == desk.order or (name != SAMPLE and (mode == ASSISTED or not order.assisted_only))
        }
        asked = {one.id: f"Only “{one.name}”" for one in questions}
        asked = {ALL_QUESTIONS: "All questions"} | asked if len(asked) > 1 else {desk.asked: "The ending"}
        # Filling a list anew would close it under the mouse.
        if (offered := (orders, asked, desk.order, desk.asked)) != self._offered:
            self._offered = offered
            fill(self.order, orders, desk.order)
            fill(self.asked, asked, desk.asked)
        is_locked = project.visibility.is_locked()
        self.modes[ASSISTED].setEnabled(not is_locked)
        self.about_mode.setText(_LOCKED if is_locked else _MODES[mode])
        self._edit.setVisible(not is_locked)
        self._mode = mode
        self._show_mode()
        self._counting.start()

    def _count(self) -> None:
        project = self._session.project
        if project.is_locked():
            self._counting.start()
            return
        with project.snapshot():
            self.left.setText(f"{len(self._review.queue()):,} left")


class GuidelineCard(Card):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._guideline = session.project.guideline
        self._heading, self.text = label("", "heading"), label("", wrap=True)
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        edit = button("Edit…", lambda: GuidelineDialog(session, self._guideline.id).open(), "link")
        self.arrange(row(self._heading, STRETCH, edit), self.text)

    def show_for(self, question: Question) -> None:
        self._guideline = self._guideline.of(question)
        version = self._guideline.current()
        self._heading.setText(f"Guideline, version {version.number}" if version.text else "Guideline")
        self.text.setText(version.text or "None yet. Write down how you decide, so that others decide alike.")
