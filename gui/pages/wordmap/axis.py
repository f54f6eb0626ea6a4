"""The Own axis tab: the characters, ranked from some words to others."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QLineEdit, QStackedWidget, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from engine.embeddings import exports
from engine.embeddings.axis import Axis, Position, axis
from engine.errors import Problem
from gui import theme
from gui.pages.wordmap.choosing import cast_choices, chosen_cast
from gui.pages.wordmap.opening import OpenMap
from gui.saving import save_table
from gui.session import Session
from gui.table import ROW, Column, Index, Table
from gui.widgets import EmptyState, button, choice, column, fill, label, named, panel, row, say, shrinkable

_INVITATION = (
    "Give a word for each end, such as proud and humble, and press Enter. Several words with commas between "
    "them make a steadier axis."
)
_SIGNIFICANT = 0.05
_VERDICTS = {
    True: "These characters differ along this axis more than by chance",
    False: "This ranking could be chance",
}


class _Dot(QStyledItemDelegate):
    """A character's place between the ends, on a line for how far it moves with the choice of words."""

    span = 0.0, 1.0

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        position, box, colours = index.data(ROW), QRectF(option.rect).adjusted(12, 0, -12, 0), theme.colours()

        def at(score: float) -> QPointF:
            share = (score - self.span[0]) / (self.span[1] - self.span[0] or 1)
            return QPointF(box.left() + share * box.width(), box.center().y())

        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if position.reach:
            painter.setPen(QPen(theme.translucent(colours.accent, 0.45), 2))
            painter.drawLine(*map(at, position.reach))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.accent))
        painter.drawEllipse(at(position.score), 5, 5)
        painter.restore()


class AxisTab(QWidget):
    def __init__(self, session: Session, show_on_map: Callable[[int], object]) -> None:
        super().__init__()
        self._session = session
        self.ends = [
            named(QLineEdit(placeholderText=example), f"Words at the {end} end")
            for end, example in (("first", "proud, haughty"), ("second", "humble, modest"))
        ]
        for end in self.ends:
            end.returnPressed.connect(self.rank)
        self.which = shrinkable(choice("Characters", {}, lambda _: self.rank()), 20)
        self.table = Table("Characters along the axis", [], key=lambda position: position.term)
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.table.opened.connect(lambda position: show_on_map(position.term))
        self._dots = _Dot(self.table)
        self.table.setItemDelegateForColumn(2, self._dots)
        self.meaning, self.note = label(wrap=True), label(role="muted", wrap=True)
        self.verdict = label(role="heading", wrap=True)
        self._results = panel(
            column(self.verdict, self.meaning, self.table, self.note, spacing=6, grow=self.table)
        )
        self.empty, self._views = EmptyState("An axis of your own", _INVITATION), QStackedWidget()
        self._views.addWidget(self.empty)
        self._views.addWidget(self._results)
        self._save = button("Save table…", self._save_table)
        self._save.setEnabled(False)
        words = label("From"), self.ends[0], label("to"), self.ends[1]
        tools = row(*words, button("Rank", self.rank, "primary"), self.which, self._save)
        self.setLayout(column(tools, self._views, spacing=6, grow=self._views))

    def show_maps(self, maps: list[OpenMap]) -> None:
        self._shown = maps[0]
        fill(self.which, cast_choices([maps[0].map]))
        self.rank()

    def rank(self) -> None:
        word_map, words = self._shown.map, [end.text() for end in self.ends]
        terms = chosen_cast(word_map, self.which.currentData())
        self._views.setCurrentWidget(self.empty)
        self._save.setEnabled(False)
        if not terms:
            self.empty.say(
                "No such characters on this map", "Choose others, or mark them on the Characters page."
            )
        elif not all(map(str.strip, words)):
            self.empty.say("An axis of your own", _INVITATION)
        else:
            try:
                self._show(axis(word_map, words[0], words[1], terms))
            except Problem as problem:
                self.empty.say("No axis from these words", str(problem))

    def _show(self, found: Axis) -> None:
        self._axis, word_map = found, self._shown.map
        first, second = (", ".join(words) for words in found.ends)
        scores = [score for each in found.ranking for score in (each.score, *(each.reach or ()))]
        self._dots.span = min(scores), max(scores)

        def name(position: Position) -> str:
            return "† " * bool(word_map.is_rare[position.term]) + position.name

        self.table.set_rows([])
        self.table.set_columns(
            [
                Column("Character", lambda each: each.name, 340, name),
                Column("Score", lambda each: each.score, 70, lambda each: f"{each.score:+z.3f}", right=True),
                Column(
                    f"From {first} (left) to {second} (right)", lambda each: each.score, text=lambda _: ""
                ),
            ]
        )
        self.table.set_rows(found.ranking)
        self.meaning.setText(
            "\n".join(
                f"Towards {end}: {', '.join(words)}"
                for end, words in zip((first, second), found.end_words, strict=True)
            )
        )
        rare = [word for end in found.ends for word in end if word_map.is_rare[word_map.term(word)]]
        sentences = [
            "The score says whose name keeps the company of which words, not what a character is like.",
            "" if found.p is None else _share_by_chance(found.p),
            "A line shows how far a score moves if one word is left out." * bool(found.ranking[0].reach),
            f"Not on this map, and left out: {', '.join(found.left_out)}." * bool(found.left_out),
            f"Too rare to trust: {', '.join(rare)}." * bool(rare),
            "† marks the rarely named." * any(word_map.is_rare[each.term] for each in found.ranking),
        ]
        say(self.verdict, None if found.p is None else _VERDICTS[found.p < _SIGNIFICANT])
        self.note.setText(" ".join(filter(None, sentences)))
        self._views.setCurrentWidget(self._results)
        self._save.setEnabled(True)

    def _save_table(self) -> None:
        name = " to ".join(words[0] for words in self._axis.ends)
        save_table(self._session, name, partial(exports.axis_table, self._shown.map, self._axis))


def _share_by_chance(p: float) -> str:
    return f"Of axes between random words, {p:.1%} spread these characters as widely (p = {p:.3f})."
