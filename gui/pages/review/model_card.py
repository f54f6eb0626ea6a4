"""Beside the text: the model's suggestion, and what the model has learnt from the reader."""

from collections.abc import Callable

from PySide6.QtCore import QTimer

from engine.codebook.labels import ASSISTED
from engine.codebook.questions import ENDING, FIRST_QUESTION, Question, capitalised
from engine.learning.learner import OWN
from engine.learning.models import describe_suggestion, suggested
from engine.learning.outcomes import Change
from engine.library.novel import Novel
from engine.wording import counted
from gui.dialogs.words import LeaningLinks, WordsDialog
from gui.pages.review.explanation import Explanation
from gui.pages.review.sways import Sways
from gui.reading.pane import ReadingPane
from gui.session import Session
from gui.widgets import STRETCH, Card, button, label, row, say, tooltip

_ABOUT_THE_COUNT = (
    "Each novel that you have labelled is judged by a model that saw no novel by the same author. In blind "
    "mode the count moves every five labels, so that it gives no suggestion away."
)
_MOST_OF_THE_SAY = 0.5
_AFTER_PAINTING = 30  # milliseconds


class SuggestionCard(Card):
    def __init__(self, session: Session, pane: ReadingPane, accept: Callable[[], None]) -> None:
        super().__init__()
        self._project = session.project
        self.acceptable: str | None = None  # the answer on show, if Enter may take it
        self.verdict, self.remark = label("", "figure", wrap=True), label("", "muted", wrap=True)
        self._accept = button("Accept  (Enter)", accept)
        self.explanation = Explanation(session, pane)
        self.sways = Sways(session, pane)
        verdict = row(self.verdict, self._accept, grow=self.verdict)
        self.arrange(self.remark, verdict, self.sways, self.explanation)

    def show_for(self, novel: Novel | None, question: Question) -> None:
        review, self.acceptable = self._project.review, None
        is_revealed = novel is not None and novel.id in review.revealed(question)
        chances = review.predictions(question).get(novel.id) if novel and is_revealed else None
        answer = suggested(question, chances) if chances else ""
        self.explanation.show_for(novel if chances else None, question, question.name_of(answer))
        self.sways.show_for(novel if chances else None, question)
        self.setVisible(is_revealed)
        if chances:
            self.acceptable = answer if review.mode() == ASSISTED else None
            self.verdict.setText(capitalised(describe_suggestion(question, chances)))
            self.remark.setText("The model's suggestion")
        elif novel and is_revealed:
            self.remark.setText(
                f"No suggestion. {self._project.models.why_no_prediction(question, novel.id)}"
            )
        self.verdict.setVisible(bool(chances))
        self._accept.setVisible(self.acceptable is not None)


class ModelCard(Card):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._project = session, session.project
        self._question, self._language = FIRST_QUESTION, ""
        self.change, self.record, self.advice = (
            label("", wrap=True),
            label("", wrap=True),
            label("", "muted", wrap=True),
        )
        self.record.setToolTip(tooltip(_ABOUT_THE_COUNT))
        self.leaning = LeaningLinks(session)
        self.teach = button(
            "Typical words…", self._open_words, "link", "Give typical words, or strike words out"
        )
        # The figures follow a moment later, so that they never delay the next novel.
        self._timer = QTimer(self, singleShot=True, interval=_AFTER_PAINTING)
        self._timer.timeout.connect(self._fill)
        heading = row(label("The model", "heading"), STRETCH, self.teach)
        self.arrange(heading, self.change, self.record, self.leaning, self.advice)

    def is_idle(self) -> bool:
        return not self._timer.isActive()

    def show_for(self, novel: Novel | None, question: Question) -> None:
        if question.id != self._question.id:
            self.leaning.hide()
        self._question, self._language = question, novel.language if novel else self._language
        # In a hand-out that must be labelled blind, even the model's words could sway the reader.
        self.setVisible(bool(self._language) and not self._project.visibility.is_locked())
        self._timer.start()

    def _open_words(self) -> None:
        if self._session.flush():
            WordsDialog(self._session, self._question, self._language).open()

    def _fill(self) -> None:
        project = self._project
        if project.is_locked():
            self._timer.start()
            return
        with project.snapshot():
            if self.isHidden() or not (question := project.codebook.find(self._question)):
                return
            right, total = project.insights.agreement_with_me(question)
            trained = project.models.of(question)
            # Words with little say would pass for the model's reasons.
            by_words = trained.sources(self._language).get(OWN, 0) < _MOST_OF_THE_SAY
            leaning = trained.leaning(self._language) if by_words else []
            enough = project.insights.stopped_helping(self._language, question)
            say(self.change, self._describe(project.models.last_change))
        say(self.record, f"Right on {right:,} of your {counted(total, 'label')}." if total else None, enough)
        self.leaning.show_for(question, leaning)
        has_start = question.id == ENDING or any(answer.words for answer in question.answers)
        say(self.advice, None if has_start else "It learns faster from a few typical words for each answer.")

    def _describe(self, change: Change | None) -> str | None:
        question = self._project.codebook.find(change.question) if change else None
        if not (change and question and (told := self._project.insights.describe_change(change))):
            return None
        return told if question.id == self._question.id else f"{capitalised(question.name)}: {told.lower()}"
