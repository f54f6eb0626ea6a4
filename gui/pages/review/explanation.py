"""Why the model suggests what it does: the passages and words that pushed each way."""

import textwrap
from collections import defaultdict
from concurrent.futures import Future
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from engine.codebook.questions import ENDING, Question
from engine.errors import Problem, StorageProblem
from engine.insights.reasons import explain
from engine.jobs import result_of
from engine.learning import explanation
from engine.learning.explanation import Push
from engine.library.novel import Novel
from gui import theme
from gui.reading.pane import ReadingPane
from gui.session import Session
from gui.widgets import column, label, say
from gui.word_links import Link, WordLinks, plain
from gui.worker import Worker

_AFTER_PAINTING = 60  # milliseconds
_PASSAGES, _WORDS, _PASSAGE_LENGTH = 2, 5, 85
_CONTEXT = 60  # characters


class Explanation(QWidget):
    """The work is done by a worker, on one novel at a time, and only for the novel on show."""

    def __init__(self, session: Session, pane: ReadingPane) -> None:
        super().__init__()
        self._session, self._project, self._pane = session, session.project, pane
        self._novel: int | None = None
        self._question, self._suggestion = ENDING, ""
        self._asked: str | None = None  # the key of the last inquiry, unless the novel has changed since
        self._worker = Worker(self, session)
        self._worker.finished.connect(self._receive)
        self.sides = {
            True: WordLinks("What speaks for one answer"),
            False: WordLinks("What speaks for another"),
        }
        self.remark = label("", "muted", wrap=True)
        self._column = column(*self.sides.values(), self.remark, spacing=6)
        self.setLayout(self._column)
        self._timer = QTimer(self, singleShot=True, interval=_AFTER_PAINTING)
        self._timer.timeout.connect(self._ask)
        self.hide()

    def is_idle(self) -> bool:
        return not self._worker.is_busy and not self._timer.isActive()

    def show_for(self, novel: Novel | None, question: Question, suggestion: str) -> None:
        self._suggestion = suggestion
        wanted = novel.id if novel and novel.id in self._project.review.revealed(question) else None
        if (wanted, question.id) != (self._novel, self._question):
            self._novel, self._question, self._asked = wanted, question.id, None
            self.hide()
        if wanted is not None:
            self._timer.start()

    def _ask(self) -> None:
        if self._novel is None or self._worker.is_busy:
            return
        try:
            with self._project.snapshot():
                inquiry = self._project.insights.inquiry(self._novel, self._question)
        except StorageProblem:
            return
        except Problem as problem:
            self._asked = None
            self._show(None, str(problem))
            return
        if inquiry.key != self._asked:
            self._asked = inquiry.key
            self._worker.run(explain, inquiry)

    def _receive(self, future: Future) -> None:
        if self._asked is not None:
            try:
                self._show(result_of(future), "")
            except Problem as problem:
                self._show(None, str(problem))
        self._timer.start()

    def _show(self, found: explanation.Explanation | None, remark: str) -> None:
        for is_first, side in self.sides.items():
            side.begin()
            side.finish(self._lines(side, found, is_first) if found else [])
        # What speaks for the suggestion comes first.
        self._column.insertWidget(0, self.sides[not found or found.sides[1] != self._suggestion])
        say(
            self.remark, "No word tells either way." if found and not found.passages + found.words else remark
        )
        self.show()

    def _lines(self, side: WordLinks, found: explanation.Explanation, is_first: bool) -> list[str]:
        colours, name = theme.colours(), found.sides[not is_first]
        colour = theme.label_colour(name) if self._question == ENDING else colours.accent
        passages = [push for push in found.passages if (push.log_odds > 0) == is_first][:_PASSAGES]
        words = [push for push in found.words if (push.log_odds > 0) == is_first][:_WORDS]
        if not passages and not words:
            return []
        by_meaning = defaultdict(list)
        for word in words:
            strike = Link(
                "\xa0×", partial(self._strike, word.text), f"Strike out “{word.text}”", colours.muted, False
            )
            by_meaning[word.meaning].append(
                side.link(self._link(word, word.text, colour)) + side.link(strike)
            )
        listed = "; ".join(
            ", ".join(links) + (plain(f" ({meaning})", colours.muted) if meaning else "")
            for meaning, links in by_meaning.items()
        )
        lines = [f"{plain(f'Towards {name}:', colour, bold=True)} {listed}"]
        for push in passages:
            shortened = textwrap.shorten(push.text, _PASSAGE_LENGTH, placeholder="…")
            lines.append(
                side.link(self._link(push, f"“{shortened}”", colours.ink)._replace(underlined=False))
            )
        return lines

    def _link(self, push: Push, text: str, colour: str) -> Link:
        """Its tip is a passage in full, or a word among its neighbours."""
        more = _CONTEXT if push.end - push.start < _CONTEXT else 0
        words = self._pane.reader.text[max(push.start - more, 0) : push.end + more].split()
        tip = f"…{' '.join(words[1:-1] if more else words)}…\nClick to read it in the text."
        return Link(text, partial(self._select, push), tip, colour)

    def _select(self, push: Push) -> None:
        self._pane.reader.select(push.start, push.end)
        self._pane.reader.setFocus()

    def _strike(self, word: str) -> None:
        if self._session.perform(lambda: self._project.codebook.strike_word(self._question, word)):
            self._session.announced.emit(f"“{word}” is struck out: the model ignores it in every novel.")
        self._pane.reader.setFocus()
