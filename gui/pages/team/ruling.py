"""Under a novel: a button and a key for each answer of a question, and the reason for the ruling."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QLineEdit, QPushButton, QWidget

from engine.codebook.questions import UNSURE, UNSURE_KEY, Question
from gui.widgets import action, button, column, label, named, row, tooltip

_COLUMNS, _LONGEST_CAPTION, _NARROWEST = 4, 18, 60


class RulingBar(QWidget):
    """Its keys work anywhere inside `owner`, while it is shown."""

    chosen = Signal(str)  # an answer's id

    def __init__(self, owner: QWidget) -> None:
        super().__init__()
        self._owner = owner
        self._question: Question | None = None
        self._keys: list[QAction] = []
        self.buttons: dict[str, QPushButton] = {}
        self.reason = named(QLineEdit(placeholderText="Your reason, if any  (T)"), "Reason for the ruling")
        self._type = action(owner, "Give a reason for the ruling", self.reason.setFocus, "T")
        self._grid = QGridLayout(spacing=6)
        self.setLayout(column(self.reason, row(label("Gold label:", "muted"), self._grid, grow=self._grid)))

    def offer(self, question: Question | None) -> None:
        if question and question != self._question:
            self._build(question)
        self.setVisible(question is not None)
        for key in (*self._keys, self._type):
            key.setEnabled(question is not None)

    def _build(self, question: Question) -> None:
        for old in self.buttons.values():
            old.hide()
            old.deleteLater()
        for key in self._keys:
            self._owner.removeAction(key)
            key.deleteLater()
        self._question, self.buttons, self._keys = question, {}, []
        answers = [(one.id, one.name, one.key) for one in question.answers] + [(UNSURE, UNSURE, UNSURE_KEY)]
        for place, (id, name, shortcut) in enumerate(answers):
            short = name if len(name) <= _LONGEST_CAPTION else f"{name[: _LONGEST_CAPTION - 1]}…"
            choose, role = partial(self.chosen.emit, id), question.counts_as(id) or UNSURE
            self.buttons[id] = made = button(f"{short[0].upper()}{short[1:]}  ({shortcut})", choose, role)
            made.setToolTip(tooltip(name))
            made.setMinimumWidth(_NARROWEST)
            self._grid.addWidget(made, *divmod(place, _COLUMNS))
            made.show()
            self._keys.append(action(self._owner, f"Rule: {name}", choose, shortcut))
        for one, other in pairwise([self.reason, *self.buttons.values()]):
            self.setTabOrder(one, other)
