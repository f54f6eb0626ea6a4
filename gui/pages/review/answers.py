"""Below the text: the questions about this novel, and a button and a key for each answer."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QPushButton, QTabBar, QWidget

from engine.codebook.questions import UNSURE, UNSURE_KEY, Question, capitalised
from gui.widgets import STRETCH, action, button, column, label, literal, named, row

_LETTERS_A_ROW, _LONGEST_CAPTION = 88, 28


class Answers(QWidget):
    """The keys belong to `page`, so that they work wherever its focus is."""

    def __init__(
        self,
        page: QWidget,
        answer: Callable[[str], None],
        turn_to: Callable[[str], None],
        before: QPushButton,
        after: QPushButton,
    ) -> None:
        super().__init__()
        self._page, self._answer, self._turn_to = page, answer, turn_to
        self._questions: list[Question] = []
        self._shown: object = None
        self._given: str | None = None
        self._keys: list[QAction] = []
        self.buttons: dict[str, QPushButton] = {}  # by answer id
        self.tabs, self.wording = (
            named(QTabBar(expanding=False), "Questions"),
            label("", "heading", wrap=True),
        )
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabs.tabBarClicked.connect(lambda place: place >= 0 and self._turn(place))
        self.wording.setAlignment(Qt.AlignmentFlag.AlignCenter)
        action(page, "Next question about this novel", lambda: self._turn(self.tabs.currentIndex() + 1), "Q")
        self._grid, self._after = QGridLayout(), after
        keys = row(before, STRETCH, self._grid, STRETCH, after)
        self.setLayout(column(self.tabs, self.wording, keys, spacing=6))

    def keys(self) -> set[str]:
        return {key.shortcut().toString() for key in self._keys}

    def _turn(self, place: int) -> None:
        if len(self._questions) > 1:
            self._turn_to(self._questions[place % len(self._questions)].id)

    def show_for(self, questions: list[Question], question: Question, given: dict[str, str] | None) -> None:
        """`given` holds one's own answers by question. It is None if there is no novel."""
        self._questions, self._given = questions, (given or {}).get(question.id)
        while self.tabs.count() != len(questions):
            self.tabs.addTab("") if self.tabs.count() < len(questions) else self.tabs.removeTab(0)
        for place, one in enumerate(questions):
            answer = f": {one.name_of(given[one.id])}" if given and one.id in given else ""
            self.tabs.setTabText(place, literal(capitalised(one.name) + answer))
        self.tabs.setCurrentIndex(questions.index(question))
        self.tabs.setVisible(len(questions) > 1 and given is not None)
        self.wording.setText(question.wording if given is not None else "")
        if self._shown != question.definition():
            self._shown = question.definition()
            self._build(question)
        for each in self.buttons.values():
            each.setEnabled(given is not None)
        self.show_saved()

    def show_saved(self) -> None:
        """Only what is saved: a click alone must not leave its button down."""
        for id, each in self.buttons.items():
            each.setChecked(id == self._given)

    def _build(self, question: Question) -> None:
        for key in self._keys:
            self._page.removeAction(key)
            key.deleteLater()
        for old in self.buttons.values():
            self._grid.removeWidget(old)
            old.hide()
            old.deleteLater()
        self._keys, self.buttons = [], {}
        offered = [(one.id, one.name, one.key, one.counts_as or "answer") for one in question.answers]
        offered.append((UNSURE, UNSURE, UNSURE_KEY, UNSURE))
        widths = [min(len(name), _LONGEST_CAPTION) + 9 for _, name, _, _ in offered]
        across = len(offered) if sum(widths) <= _LETTERS_A_ROW else _LETTERS_A_ROW // max(widths)
        for place, (id, name, key, role) in enumerate(offered):
            shortened = name if len(name) <= _LONGEST_CAPTION else f"{name[: _LONGEST_CAPTION - 1]}…"
            tip = "Cannot tell" if id == UNSURE else name * (name != shortened)
            made = button(f"{capitalised(shortened)}  ({key})", partial(self._answer, id), role, tip)
            made.setCheckable(True)
            self._grid.addWidget(made, *divmod(place, across))
            made.show()
            self.setTabOrder(self._after.previousInFocusChain(), made)
            self.buttons[id] = made
            self._keys.append(action(self._page, literal(capitalised(name)), partial(self._answer, id), key))
