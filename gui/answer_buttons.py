"""A button and a key for each answer of a question, and for Unsure."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from engine.codebook.questions import HAPPY, NOT_HAPPY, UNSURE, UNSURE_KEY, Question, capitalised
from gui.widgets import action, button, literal

_LONGEST_CAPTION = 28


class AnswerButtons(QGridLayout):
    """The keys belong to `owner`, so that they work wherever its focus is."""

    def __init__(self, owner: QWidget, answer: Callable[[str], object], letters_a_row: int) -> None:
        super().__init__()
        self._owner, self._answer, self._letters = owner, answer, letters_a_row
        self._shown: object = None
        self.keys: list[QAction] = []
        self.buttons: dict[str, QPushButton] = {}  # by answer id

    def offer(self, question: Question, after: QWidget) -> None:
        """Tab leads to the buttons from `after`."""
        if self._shown == question.definition():
            return
        for unused in self.keys:
            self._owner.removeAction(unused)
            unused.deleteLater()
        for old in self.buttons.values():
            self.removeWidget(old)
            old.hide()
            old.deleteLater()
        self._shown, self.keys, self.buttons = question.definition(), [], {}
        offered = [
            (one.id, one.name, one.key, one.counts_as if one.counts_as in (HAPPY, NOT_HAPPY) else "answer")
            for one in question.answers
        ]
        offered.append((UNSURE, UNSURE, UNSURE_KEY, UNSURE))
        widths = [min(len(name), _LONGEST_CAPTION) + 9 for _, name, _, _ in offered]
        across = len(offered) if sum(widths) <= self._letters else self._letters // max(widths)
        for place, (id, name, key, role) in enumerate(offered):
            shortened = name if len(name) <= _LONGEST_CAPTION else f"{name[: _LONGEST_CAPTION - 1]}…"
            tip = "Cannot tell" if id == UNSURE else name * (name != shortened)
            made = button(f"{capitalised(shortened)}  ({key})", partial(self._answer, id), role, tip)
            self.addWidget(made, *divmod(place, across))
            made.show()
            QWidget.setTabOrder(after, made)
            self.buttons[id] = after = made
            self.keys.append(action(self._owner, literal(capitalised(name)), partial(self._answer, id), key))
