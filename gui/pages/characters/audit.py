"""Judge a random sample of a novel's mentions and passages, one key each."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from engine.characters.audit import Item
from gui.dialogs.common import Dialog
from gui.pages.characters.cast_state import CastState
from gui.pages.characters.passages import Line, with_marks
from gui.widgets import STRETCH, action, button, card, label, panel, row, scrolling

_REACH = 450
_MOST_MISSED = 9


class AuditDialog(Dialog):
    def __init__(self, parent: QWidget, casting: CastState) -> None:
        super().__init__(parent, "Audit the names")
        self._casting, self._novel, self._audit = casting, casting.novel, casting.project.cast.audit
        self.item: Item | None = None
        self.question, self.progress = label("", "title", wrap=True), label("", "muted", wrap=True)
        self.passage, self.result_in_words = label("", wrap=True), label("", wrap=True)
        self.passage.setTextFormat(Qt.TextFormat.RichText)
        self.result_in_words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        verdicts = []
        for wrong, (caption, key) in enumerate([("Yes", "Y"), ("No: somebody else, or nobody", "N")]):
            judge = partial(self._judge, "mention", wrong)
            verdicts.append(button(f"{caption} ({key})", judge, "primary"))
            action(self, f"In the audit, {caption.lower()}", judge, key)
        counts = []
        for missed in range(_MOST_MISSED + 1):
            judge = partial(self._judge, "passage", missed)
            counts.append(button(str(missed), judge))
            action(self, f"In the audit, {missed} without a mark", judge, str(missed))
        self._answers = {"mention": panel(row(*verdicts)), "passage": panel(row(*counts, spacing=4))}
        self._back = button("Back (B)", self._go_back)
        action(self, "In the audit, go back", self._back.click, "B")
        self._again = button("Start again", self._restart, tip="Judge a new sample, as after corrections")
        self._judged = 0
        self._text = scrolling(card(self.passage, self.result_in_words, STRETCH), "Passage")
        bottom = row(self._back, self._again, STRETCH)
        answers = self._answers.values()
        self.arrange(
            self.question, self.progress, self._text, *answers, bottom, grow=self._text, width=760, height=500
        )
        self._show_next()

    def _show_next(self) -> None:
        self.item = item = self._audit.next(self._novel)
        cast, result = self._casting.cast, self._audit.result([self._novel])
        for of, answers in self._answers.items():
            answers.setVisible(item is not None and item.of == of)
        self._back.setEnabled(self._judged > 0)
        self._again.setEnabled(result is not None)
        self.passage.setVisible(item is not None)
        self.result_in_words.setVisible(item is None)
        self._text.setFocus()
        if item is None:
            self.question.setText("The audit is complete")
            self.progress.setText("An exported dataset reports these figures.")
            self.result_in_words.setText(result.in_words() if result else "This novel has no story to audit.")
            return
        self.progress.setText(f"{item.number} of {item.total}  ·  {cast.place_of(item.span[0])}")
        if item.of == "mention":
            line = Line(cast, *item.span)
            self.question.setText(f"Is this {line.owner.name}?")
            self.passage.setText(line.marked_up(self._casting.colour(line.owner.key), _REACH))
        else:
            self.question.setText("How many names of people have no mark here?")
            colours = [self._casting.colour(cast.characters[owner].key) for owner in item.marked.owners]
            self.passage.setText(with_marks(cast.text, item.span, item.marked.spans(), colours))

    def _judge(self, of: str, wrong: int) -> None:
        if (
            (item := self.item)
            and item.of == of
            and self._casting.edit(lambda: self._audit.judge(item, wrong))
        ):
            self._judged += 1
            self._show_next()

    def _go_back(self) -> None:
        if self._casting.session.perform(self._casting.project.history.undo):
            self._judged -= 1
            self._show_next()

    def _restart(self) -> None:
        if self._casting.edit(lambda: self._audit.restart(self._novel)):
            self._judged = 0
            self._show_next()
