"""Beside the text: the queue with the model's score, its suggestion, and the guideline."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer

from engine.codebook.labels import ASSISTED, BLIND
from engine.codebook.questions import ENDING, Question
from engine.endings.endings import ModelStatus, describe_prediction, verdict
from engine.learning.queues import DEFAULT_ORDER, SAMPLE, SELECTION
from engine.learning.review import ALL_QUESTIONS, ReviewState
from engine.library.novel import Novel
from engine.text.language import language
from engine.wording import counted
from gui.dialogs.blind import set_mode
from gui.dialogs.codebook import CodebookDialog
from gui.dialogs.guideline import GuidelineDialog
from gui.pages.review.explanation import Explanation
from gui.reading.pane import ReadingPane
from gui.session import Session
from gui.widgets import STRETCH, Card, button, choice, fill, label, row, shrinkable, tooltip

_MODES = {
    BLIND: "The suggestion and the arc stay hidden until you have labelled a novel.",
    ASSISTED: "The suggestion and the arc are shown, and Enter accepts the suggestion.",
}
_LOCKED = "This hand-out is to be labelled blind."
_ABOUT_THE_SCORE = (
    "Macro F1 with its 95% interval, where 1 is perfect. Each labelled novel is judged by a model that saw "
    "no novel by the same author."
)


def _score_line(code: str, standing: ModelStatus) -> str:
    name, score = language(code).name, standing.score
    if score is None:
        return f"{name}: {standing.no_score}"
    low, high = score.interval
    line = f"{name}: F1 {score.f1:.2f} ({low:.2f}–{high:.2f}) on {score.novels:,} labels."
    line += f" Always guessing the larger class: {score.baseline:.2f}."
    if standing.without_author:
        line += f" No author is known for {counted(standing.without_author, 'novel')}, which may flatter it."
    return line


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
        self._language: str | None = None
        # The figures follow a moment later, so that they never delay the next novel.
        self._counting = QTimer(self, singleShot=True, interval=30)
        self._counting.timeout.connect(self._count)
        self.order = shrinkable(choice("Queue order", {}, self._set_order))
        self.asked = shrinkable(choice("What is asked", {}, self._set_asked))
        self._edit = button("Codebook…", self._open_codebook, "link", "Add or change questions (Ctrl+K)")
        self.left, self.score = label("", "muted"), label("", wrap=True)
        self.score.setToolTip(tooltip(_ABOUT_THE_SCORE))
        self.arrange(
            row(*self.modes.values(), spacing=4),
            row(self.asked, self._edit, grow=self.asked),
            row(self.order, self.left, grow=self.order),
            self.score,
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

    def show_for(self, desk: ReviewState, novel: Novel | None) -> None:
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
        self.modes[ASSISTED].setToolTip(tooltip(_LOCKED if is_locked else _MODES[ASSISTED]))
        self._edit.setVisible(not is_locked)
        self._mode = mode
        self._show_mode()
        self._language = novel.language if novel else None
        self._counting.start()

    def _count(self) -> None:
        project = self._session.project
        if project.is_locked():
            self._counting.start()
            return
        with project.snapshot():
            self.left.setText(f"{len(self._review.queue()):,} left")
            lines = [_score_line(code, standing) for code, standing in project.endings.standings().items()]
            if self._language and (enough := project.insights.stopped_helping(self._language)):
                lines.append(enough)
        self.score.setText("\n".join(lines))
        self.score.setVisible(bool(lines))


class SuggestionCard(Card):
    def __init__(self, session: Session, pane: ReadingPane, accept: Callable[[], None]) -> None:
        super().__init__()
        self._project = session.project
        self.acceptable: str | None = None  # the answer on show, if Enter may take it
        self.verdict, self.remark = label("", "figure"), label("", "muted", wrap=True)
        self._accept = button("Accept  (Enter)", accept)
        self.explanation = Explanation(session, pane)
        self.arrange(self.remark, row(self.verdict, STRETCH, self._accept), self.explanation)

    def show_for(self, novel: Novel | None, question: Question) -> None:
        review, self.acceptable = self._project.review, None
        novel = novel if question.id == ENDING else None
        probability = review.suggestions().get(novel.id) if novel else None
        self.explanation.show_for(None if probability is None else novel)
        self.setVisible(novel is not None)
        if novel is None:
            return
        if review.mode() == ASSISTED and probability is not None:
            self.acceptable = verdict(probability)
        if probability is not None:
            self.verdict.setText(describe_prediction(probability).capitalize())
            self.remark.setText("The model's suggestion")
        elif novel.id in review.revealed():
            self.remark.setText(f"No suggestion. {self._project.endings.why_no_prediction(novel.id)}")
        else:
            self.remark.setText(_MODES[BLIND])
        self.verdict.setVisible(probability is not None)
        self._accept.setVisible(self.acceptable is not None)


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
