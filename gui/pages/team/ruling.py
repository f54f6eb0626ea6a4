"""Under a novel: the answers to rule with, and the reason for the ruling."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from engine.codebook.questions import Question
from gui.answer_buttons import AnswerButtons
from gui.widgets import action, column, label, named, row

_LETTERS_A_ROW = 56


class RulingBar(QWidget):
    """Its keys work anywhere inside `owner`, while it is shown."""

    chosen = Signal(str)  # an answer's id

    def __init__(self, owner: QWidget) -> None:
        super().__init__()
        self.reason = named(QLineEdit(placeholderText="Your reason, if any  (T)"), "Reason for the ruling")
        self._type = action(owner, "Give a reason for the ruling", self.reason.setFocus, "T")
        self._grid = AnswerButtons(owner, self.chosen.emit, _LETTERS_A_ROW)
        self.setLayout(column(self.reason, row(label("Gold label:", "muted"), self._grid, grow=self._grid)))

    @property
    def buttons(self) -> dict[str, QPushButton]:
        return self._grid.buttons

    def offer(self, question: Question | None) -> None:
        if question:
            self._grid.offer(question, self.reason)
        self.setVisible(question is not None)
        for key in (*self._grid.keys, self._type):
            key.setEnabled(question is not None)
