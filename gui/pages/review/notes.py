"""The optional remarks on a judgement. They are saved as they are typed."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QPlainTextEdit

from engine.codebook.labels import BASES, Remarks
from engine.codebook.questions import ENDING
from engine.library.novel import Novel
from gui.session import Session
from gui.widgets import Card, action, choice, named, row, shared, shrinkable, typed_choice

_REASONS = ("", "mixed fates", "open ending", "unclear protagonist", "text incomplete", "need to read more")
_PAUSE = 1200  # milliseconds


class NotesCard(Card):
    def __init__(self, session: Session, back_to_text: Callable[[], None]) -> None:
        super().__init__()
        self._session = session
        self._novel: int | None = None
        self._question, self._saved = ENDING, Remarks()
        self.note = named(QPlainTextEdit(placeholderText="Note (T)", tabChangesFocus=True), "Note")
        self.note.setFixedHeight(self.fontMetrics().height() * 3 + 16)
        bases = {"": "How do you know?"} | {basis: basis for basis in BASES}
        self.basis = shrinkable(choice("Basis of the judgement", bases, lambda _: self.save()), 8)
        self.basis.activated.connect(lambda: back_to_text())
        self.reason = shrinkable(typed_choice("Reason for being unsure", _REASONS, "Why unsure?"), 8)
        self._typing = QTimer(self, singleShot=True, interval=_PAUSE)
        self._typing.timeout.connect(self.save)
        self.note.textChanged.connect(self._typing.start)
        self.reason.currentTextChanged.connect(lambda: self._typing.start())
        self.reason.activated.connect(lambda: back_to_text())
        action(self, "Leave the note", back_to_text, "Escape")
        self.arrange(self.note, shared(row(self.basis, self.reason), 6, 5))
        session.keep_draft(self, self.save)

    def _entered(self) -> Remarks:
        return Remarks(self.note.toPlainText(), self.reason.currentText(), self.basis.currentData())

    def save(self) -> bool:
        self._typing.stop()
        novel, entered, before = self._novel, self._entered(), self._saved
        if entered == before or novel is None:
            return True
        self._saved = entered
        labels = self._session.project.labels
        if not self._session.perform(lambda: labels.of(self._question).remark(novel, entered)):
            self._saved = before
        return self._saved == entered

    def show_for(self, novel: Novel | None, question: str) -> None:
        self.setVisible(novel is not None)
        is_other = (novel and novel.id, question) != (self._novel, self._question)
        if is_other:
            self.save()
        stored = self._session.project.labels.of(question).my_remarks(novel.id) if novel else Remarks()
        if is_other or stored != self._saved:
            self._novel, self._question, self._saved = novel.id if novel else None, question, stored
            self.note.setPlainText(stored.note)
            self.reason.setCurrentText(stored.reason)
            self.basis.setCurrentIndex(max(self.basis.findData(stored.basis), 0))
            self._typing.stop()
