"""The passages that a language model read, and how each swayed it."""

import textwrap
from functools import partial

from engine.codebook.questions import ENDING, Question
from engine.library.novel import Novel
from engine.reading.close_reading import Sway
from gui import theme
from gui.reading.pane import ReadingPane
from gui.session import Session
from gui.word_links import Link, WordLinks, plain

_STRENGTHS = ((1.0, "strongly towards"), (0.4, "towards"), (0.1, "slightly towards"))
_LONGEST_TIP = 300  # letters


class Sways(WordLinks):
    def __init__(self, session: Session, pane: ReadingPane) -> None:
        super().__init__("What the language model read")
        self._project, self._pane = session.project, pane
        self.hide()

    def show_for(self, novel: Novel | None, question: Question) -> None:
        self.begin()
        if not novel or not (found := self._project.reading.sways(novel.id, question)):
            self.finish([])
            return
        model, sways = found
        heading = plain(f"Read closely by {model.name.rpartition('/')[2]}", theme.colours().muted)
        self.finish([heading, *(self._line(sway, question) for sway in sways)])

    def _line(self, sway: Sway, question: Question) -> str:
        colours, name = theme.colours(), question.names[sway.towards.argmax()]
        quoted = textwrap.shorten(
            self._pane.reader.text[sway.start : sway.end], _LONGEST_TIP, placeholder="…"
        )
        tip = f"…{quoted}\nClick to read it in the text."
        link = self.link(Link(sway.what, partial(self._select, sway), tip, colours.ink))
        if not (how := next((words for least, words in _STRENGTHS if sway.towards.max() >= least), None)):
            return link + plain(": neither way", colours.muted)
        colour = theme.label_colour(name) if question.id == ENDING else colours.accent
        return f"{link}: {plain(f'{how} {name}', colour, bold=True)}"

    def _select(self, sway: Sway) -> None:
        self._pane.reader.select(sway.start, sway.end)
        self._pane.reader.setFocus()
