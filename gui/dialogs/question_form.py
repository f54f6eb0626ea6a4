"""A question as a form: its wording, its answers with their keys and words, and its guideline."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QMenu, QPlainTextEdit, QWidget

from engine.codebook.codebook import merged, separated
from engine.codebook.questions import (
    AT_ENDING,
    AT_OPENING,
    ENDING,
    FIRST_QUESTION,
    HAPPY,
    LONGEST_NAME,
    NOT_HAPPY,
    PASSAGE,
    UNSURE,
    WHOLE_NOVEL,
    Answer,
    Question,
    id_of,
)
from engine.errors import Problem
from gui.dialogs.common import tell
from gui.widgets import STRETCH, button, choice, column, fill, label, literal, named, panel, row, scrolling

_ABOUT = {AT_ENDING: "The ending", AT_OPENING: "The opening", WHOLE_NOVEL: "The whole novel"}
_TAG = {PASSAGE: "A passage"}
_COUNTS = {HAPPY: "Counts as happy", NOT_HAPPY: "Counts as not happy", UNSURE: "Counts as neither"}


def _box(name: str, placeholder: str = "", text: str = "") -> QLineEdit:
    made = named(QLineEdit(text, placeholderText=placeholder), name)
    made.setCursorPosition(0)
    return made


def _words(box: QLineEdit) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, box.text().split(","))))


class AnswerLine(QWidget):
    """An answer that has not been saved has no id yet."""

    def __init__(self, answer: Answer, is_ending: bool) -> None:
        super().__init__()
        self._answer, self._is_ending = answer, is_ending
        self.name, self.key = _box("Answer", "Answer", answer.name), _box("Its key", "Key", answer.key)
        self.words = _box("Typical words", "Typical words", ", ".join(answer.words))
        self.counts_as = choice("How it counts", {})
        fill(self.counts_as, _COUNTS, answer.counts_as or UNSURE)
        self.key.setToolTip("The key that gives this answer in Review")
        self.words.setToolTip("Optional: a few words that such a novel would use, with commas between")
        self.counts_as.setToolTip("Where only happy or not happy will do, as in the published study")
        self.name.setFixedWidth(150)
        self.name.setMaxLength(LONGEST_NAME)
        self.key.setFixedWidth(44)
        self.key.setMaxLength(1)
        self.key.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.more, self.menu = button("More", lambda: None, "menu"), QMenu(self)
        self.more.setMenu(self.menu)
        self.setLayout(row(self.name, self.key, self.words, self.counts_as, self.more, grow=self.words))
        self.counts_as.setVisible(is_ending)

    def entered(self) -> Answer:
        return replace(
            self._answer,
            id=self._answer.id or id_of(self.name.text()),
            name=self.name.text(),
            key=self.key.text(),
            words=self._answer.words
            if self.words.text() == ", ".join(self._answer.words)
            else _words(self.words),
            counts_as=self.counts_as.currentData() if self._is_ending else "",
        )


class QuestionForm(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.question = FIRST_QUESTION
        self.lines: list[AnswerLine] = []
        self._before: tuple[Question, str] | None = None
        self.name = _box("Name", "A word or two, for columns and tables")
        self.name.setMaxLength(LONGEST_NAME)
        self.wording = _box("Wording", "Does the novel end in a marriage?")
        self.about = choice("About", {})
        self.scale = QCheckBox("The answers are a scale, from low to high")
        self.struck = _box("Struck-out words", "Words that the model must not lean on")
        self.guideline = named(QPlainTextEdit(tabChangesFocus=True), "Guideline")
        self.guideline.setPlaceholderText(
            "How to decide, for you and your colleagues. Each change is a version."
        )
        self.add_answer = button("Add an answer", self._add_answer, "link")
        self._lines = column(spacing=4)
        form = QFormLayout()
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow("Name", self.name)
        form.addRow("Wording", self.wording)
        form.addRow("About", row(self.about, self.scale, STRETCH, spacing=16))
        adding = row(self.add_answer, STRETCH, label("“Unsure” (U) is always offered too.", "muted"))
        form.addRow("Answers", scrolling(panel(column(self._lines, adding, STRETCH))))
        form.addRow("Struck out", self.struck)
        form.addRow("Guideline", self.guideline)
        form.setContentsMargins(0, 0, 0, 0)
        self.setLayout(form)

    def show_for(self, question: Question, guideline: str, is_new: bool) -> None:
        self.question = question
        self.name.setText(question.name)
        self.wording.setText(question.wording)
        kinds = _ABOUT | _TAG if is_new else _TAG if question.about == PASSAGE else _ABOUT
        fill(self.about, kinds, question.about)
        for each in (self.name, self.about):
            each.setEnabled(question.id != ENDING)
        self.scale.setChecked(question.scale)
        self.struck.setText(", ".join(question.struck))
        self.guideline.setPlainText(guideline)
        self._show_answers(question.answers)
        self._before = self.entered(), self.guideline_text()

    def _show_answers(self, answers: tuple[Answer, ...]) -> None:
        for old in self.lines:
            self._lines.removeWidget(old)
            old.hide()
            old.deleteLater()
        self.lines, last = [AnswerLine(one, self.question.id == ENDING) for one in answers], self.scale
        order: list[QWidget] = [last]
        for line in self.lines:
            self._lines.addWidget(line)
            line.menu.aboutToShow.connect(partial(self._offer, line))
            order += [line.name, line.key, line.words, line.counts_as, line.more]
        for one, other in zip(order, [*order[1:], self.add_answer], strict=True):
            self.setTabOrder(one, other)

    def guideline_text(self) -> str:
        return self.guideline.toPlainText().strip()

    def entered(self) -> Question:
        answers = (line.entered() for line in self.lines)
        return replace(
            self.question,
            name=self.name.text(),
            wording=self.wording.text(),
            about=self.about.currentData(),
            scale=self.scale.isChecked(),
            answers=tuple(one for one in answers if one.id or one.words),
            struck=_words(self.struck),
        )

    def is_changed(self) -> bool:
        return self._before != (self.entered(), self.guideline_text())

    def _rearrange(self, answers: tuple[Answer, ...]) -> None:
        """Unsaved answers go without an id again, so that they get it from the name that they end with."""
        saved = {id for one in self.question.answers for id in (one.id, *one.merged)}
        self._show_answers(tuple(one if one.id in saved else replace(one, id="") for one in answers))

    def _add_answer(self) -> None:
        self._rearrange((*self.entered().answers, Answer("", "")))
        self.lines[-1].name.setFocus()

    def _offer(self, line: AnswerLine) -> None:
        question, answer = self.entered(), line.entered()
        others = [one for one in question.answers if one != answer]

        def offer(text: str, change: Callable[[], Question]) -> None:
            line.menu.addAction(literal(text), lambda: self._apply(change))

        line.menu.clear()
        if answer in question.answers[1:]:
            place = question.answers.index(answer) - 1
            offer("Move up", lambda: replace(question, answers=(*others[:place], answer, *others[place:])))
        if answer.id in self.question.ids and len(others) > 1:
            for other in others:
                offer(f"Merge into “{other.name}”", partial(merged, question, answer.id, other.id))
        for former in answer.merged:
            offer(f"Separate “{former}” again", partial(separated, question, former))
        offer("Remove", lambda: replace(question, answers=tuple(others)))

    def _apply(self, change: Callable[[], Question]) -> None:
        try:
            self._rearrange(change().answers)
        except Problem as problem:
            tell(self, str(problem))
