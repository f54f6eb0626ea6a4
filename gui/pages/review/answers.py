"""Below the text: the questions about this novel, and a button and a key for each answer."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QTabBar, QWidget

from engine.codebook.questions import Question, capitalised
from gui.answer_buttons import AnswerButtons
from gui.widgets import STRETCH, action, column, label, literal, named, row

_LETTERS_A_ROW = 70


class Answers(QWidget):
    """The keys belong to `page`, so that they work wherever its focus is."""

    def __init__(
        self,
        page: QWidget,
        answer: Callable[[str], None],
        turn_to: Callable[[str], object],
        before: QPushButton,
        after: QPushButton,
    ) -> None:
        super().__init__()
        self._turn_to = turn_to
        self._questions: list[Question] = []
        self._given: str | None = None
        self.tabs, self.wording = (
            named(QTabBar(expanding=False), "Questions"),
            label("", "heading", wrap=True),
        )
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabs.tabBarClicked.connect(self._turn)
        self.wording.setAlignment(Qt.AlignmentFlag.AlignCenter)
        action(page, "Next question about this novel", lambda: self._turn(self.tabs.currentIndex() + 1), "Q")
        self._grid, self._after = AnswerButtons(page, answer, _LETTERS_A_ROW), after
        asking = row(before, self.wording, after, grow=self.wording)
        self.setLayout(column(self.tabs, asking, row(STRETCH, self._grid, STRETCH), spacing=6))

    @property
    def buttons(self) -> dict[str, QPushButton]:
        return self._grid.buttons

    def keys(self) -> set[str]:
        return {key.shortcut().toString() for key in self._grid.keys}

    def _turn(self, place: int) -> None:
        if len(self._questions) > 1 and place >= 0:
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
        self._grid.offer(question, self._after)
        for each in self.buttons.values():
            each.setCheckable(True)
            each.setEnabled(given is not None)
        self.show_saved()

    def show_saved(self) -> None:
        """Only what is saved: a click alone must not leave its button down."""
        for id, each in self.buttons.items():
            each.setChecked(id == self._given)
