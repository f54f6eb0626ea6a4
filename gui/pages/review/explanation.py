"""Why the model suggests what it does: the passages and words that pushed each way."""

import html
import textwrap
from collections import defaultdict
from concurrent.futures import Future

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLabel, QWidget

from engine.endings.default.explanation import Push
from engine.errors import Problem, StorageProblem
from engine.jobs import result_of
from engine.library.novel import Novel
from engine.results.reasons import Reasons, answer
from gui import theme
from gui.reading.pane import ReadingPane
from gui.session import Session
from gui.widgets import column, label, named, tooltip
from gui.worker import Worker

_AFTER_PAINTING = 60  # milliseconds
_PASSAGES, _WORDS, _PASSAGE_LENGTH = 2, 5, 85
_CONTEXT = 60  # characters


class Explanation(QWidget):
    """The work is done by a process of its own, on one novel at a time, and only for the novel on show."""

    def __init__(self, session: Session, pane: ReadingPane) -> None:
        super().__init__()
        self._project, self._pane = session.project, pane
        self._novel: int | None = None
        self._asked: str | None = None  # the key of the last question, unless the novel has changed since
        self._worker = Worker(self)
        self._worker.finished.connect(self._receive)
        self.sides = {happy: self._links(happy) for happy in (True, False)}
        self.remark = label("", "muted", wrap=True)
        self.setLayout(column(*self.sides.values(), self.remark, spacing=6))
        self._timer = QTimer(self, singleShot=True, interval=_AFTER_PAINTING)
        self._timer.timeout.connect(self._ask)
        self.hide()

    def _links(self, happy: bool) -> QLabel:
        made = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        made.setTextInteractionFlags(
            Qt.TextInteractionFlag.LinksAccessibleByMouse | Qt.TextInteractionFlag.LinksAccessibleByKeyboard
        )
        made.linkActivated.connect(self._select)
        made.linkHovered.connect(lambda link: made.setToolTip(self._context(link)))
        return named(made, f"What speaks {'for' if happy else 'against'} a happy ending")

    def is_idle(self) -> bool:
        return not self._worker.is_busy and not self._timer.isActive()

    def show_for(self, novel: Novel | None) -> None:
        is_revealed = novel is not None and novel.id in self._project.review.revealed()
        wanted = novel.id if novel and is_revealed else None
        if wanted != self._novel:
            self._novel, self._asked = wanted, None
            self.hide()
        if wanted is not None:
            self._timer.start()

    def _ask(self) -> None:
        if self._novel is None or self._worker.is_busy:
            return
        try:
            with self._project.snapshot():
                question = self._project.insights.question(self._novel)
        except StorageProblem:
            return
        except Problem as problem:
            self._asked = None
            self._show(None, str(problem))
            return
        if question.key != self._asked:
            self._asked = question.key
            self._worker.run(answer, question)

    def _receive(self, future: Future) -> None:
        if self._asked is not None:
            try:
                self._show(result_of(future), "")
            except Problem as problem:
                self._show(None, str(problem))
        self._timer.start()

    def _show(self, reasons: Reasons | None, remark: str) -> None:
        for happy, side in self.sides.items():
            side.setText(_markup(reasons, happy) if reasons else "")
            side.setVisible(bool(side.text()))
        if reasons and not reasons.passages:
            remark = "The ending holds no word that tells either way."
        self.remark.setText(remark)
        self.remark.setVisible(bool(remark))
        self.show()

    def _context(self, link: str) -> str:
        """A passage in full, or a word among its neighbours."""
        if not link:
            return ""
        start, end = map(int, link.split("-"))
        more = _CONTEXT if end - start < _CONTEXT else 0
        words = self._pane.reader.text[max(start - more, 0) : end + more].split()
        return tooltip(f"…{' '.join(words[1:-1] if more else words)}…\nClick to read it in the text.")

    def _select(self, link: str) -> None:
        self._pane.reader.select(*map(int, link.split("-")))
        self._pane.reader.setFocus()


def _markup(reasons: Reasons, happy: bool) -> str:
    colours = theme.colours()
    colour = colours.happy if happy else colours.not_happy
    passages = [push for push in reasons.passages if (push.log_odds > 0) == happy]
    words = [push for push in reasons.words if (push.log_odds > 0) == happy]
    if not passages and not words:
        return ""

    def link(push: Push, text: str, style: str) -> str:
        return f'<a href="{push.start}-{push.end}" style="{style}">{html.escape(text)}</a>'

    by_meaning = defaultdict(list)
    for word in words[:_WORDS]:
        by_meaning[word.meaning].append(link(word, word.text, f"color: {colour}"))
    listed = "; ".join(
        f'{", ".join(links)} <span style="color: {colours.muted}">({meaning})</span>'
        for meaning, links in by_meaning.items()
    )
    lines = [f'<b style="color: {colour}">Towards {"happy" if happy else "not happy"}:</b> {listed}']
    for push in passages[:_PASSAGES]:
        shortened = textwrap.shorten(push.text, _PASSAGE_LENGTH, placeholder="…")
        lines.append(link(push, f"“{shortened}”", f"color: {colours.ink}; text-decoration: none"))
    return "".join(f'<p style="margin: 0 0 3px 0">{line}</p>' for line in lines)
