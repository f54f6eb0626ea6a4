"""Beside the text: what each annotator says, with their notes and evidence."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPixmap
from PySide6.QtWidgets import QLabel, QPushButton, QSizePolicy

from engine.team.disagreement import BOUNDS, ENDING, Disagreement, Side
from gui import theme
from gui.widgets import STRETCH, Card, Elided, button, label, literal, row, tooltip

MOST_KEYS = 9
_QUOTED = 200  # characters
_LINK_WIDTH = 215
_COLOURS = (2, 3, 7, 6)


def side_colour(place: int) -> str:
    """Not blue or orange, which stand for the labels."""
    return theme.CATEGORIES[_COLOURS[place % len(_COLOURS)]]


def _swatch(colour: str) -> QLabel:
    picture = QPixmap(10, 10)
    picture.fill(QColor(colour))
    return QLabel(pixmap=picture)


class SideCard(Card):
    def __init__(
        self,
        disagreement: Disagreement,
        place: int,
        text: str,
        take: Callable[[Side], object],
        go_to: Callable[[int], object],
    ) -> None:
        super().__init__()
        side = disagreement.sides[place]
        name, self.reading = Elided("heading"), label(side.reading, "figure", wrap=True)
        name.set_text(side.name)
        if disagreement.topic == ENDING and disagreement.asked:
            self.reading.setStyleSheet(f"color: {theme.answer_colour(disagreement.asked, side.value)}")
        key = f"  ({place + 1})" if place < MOST_KEYS else ""
        self.take = button(f"Take{key}", partial(take, side), tip=f"Settle it as {side.name} says")
        # A label is settled with the answers' own buttons.
        self.take.setHidden(disagreement.asked is not None)
        self.note = label(side.note, wrap=True)
        self.note.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        for long in (self.reading, self.note):
            long.setMinimumWidth(1)
        self.links: list[QPushButton] = []
        for start, end in side.passages:
            opening = f"“{text[start : min(end, start + _QUOTED)].strip()}”"
            if disagreement.topic == BOUNDS:
                self._add_link(f"Starts {opening}", partial(go_to, start))
                closing = " ".join(text[max(start, end - _QUOTED) : end].split()[-3:])
                self._add_link(f"Ends “… {closing}”", partial(go_to, end))
            else:
                self._add_link(opening, partial(go_to, start))
        heading = row(_swatch(side_colour(place)), name, self.take, grow=name)
        self.arrange(heading, self.reading, *([self.note] if side.note else []), *self.links, STRETCH)

    def _add_link(self, words: str, go: Callable[[], object]) -> None:
        words = " ".join(words.split())
        link = button("", go, "link")
        link.setText(literal(link.fontMetrics().elidedText(words, Qt.TextElideMode.ElideRight, _LINK_WIDTH)))
        link.setToolTip(tooltip(words))
        link.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.links.append(link)
