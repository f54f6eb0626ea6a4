"""The cast as a table, with a strip for where in the novel each character appears."""

import numpy as np
from PySide6.QtCore import QModelIndex, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QCursor, QImage, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from engine.characters.model import PERSON, Character
from gui import theme
from gui.pages.characters.cast_state import CastState
from gui.table import ROW, Column, Index, Table

_BINS = 60
_KEY, _STRIP = 0, 4
_ABOUT_KEYS = "Press this digit to give the selected words to the character."


def _state(character: Character) -> str:
    if not character.confirmed:
        return ""
    share = character.confirmed / character.count
    return "✓" if share == 1 else f"{min(max(share, 0.01), 0.99):.0%}"


def _named(character: Character) -> int:
    """Pronouns are mentions too, but thousands of them would say nothing about the name."""
    return character.count - character.pronouns


def _caption(character: Character) -> str:
    kind = f" · {character.kind}" * (character.kind != PERSON)
    return character.name + " ★" * character.protagonist + kind


class CastTable(Table):
    place_clicked = Signal(str, int)  # a character's key, and the offset that a click on its strip means

    def __init__(self, casting: CastState) -> None:
        self.casting = casting
        self.strips = np.zeros((0, _BINS), np.intp)
        self._shows_digits = True
        columns = [
            Column(
                "Key",
                lambda one: casting.digits.get(one.key) if self._shows_digits else None,
                38,
                about=_ABOUT_KEYS,
            ),
            Column("Character", lambda one: one.name, text=_caption),
            Column(
                "Named",
                _named,
                62,
                lambda one: f"{_named(one):,}",
                right=True,
                about="How often, under any name",
            ),
            Column(
                "✓",
                lambda one: one.confirmed / max(one.count, 1),
                54,
                _state,
                lambda _: theme.colours().accent,
                True,
                "How many of these mentions are confirmed. The rest are proposals.",
            ),
            Column("Appears", self._first, 84, lambda _: "", about="Where in the novel. Click to go there."),
        ]
        super().__init__("Cast", columns, key=lambda one: one.key)
        self.setItemDelegateForColumn(_KEY, _Swatch(self))
        self.setItemDelegateForColumn(_STRIP, _Strip(self))
        self.clicked.connect(self._on_click)

    def _first(self, character: Character) -> int | None:
        row = self.strips[self.casting.cast.positions[character.key]]
        return int(np.flatnonzero(row)[0]) if row.any() else None

    def show_digits(self, shown: bool) -> None:
        self._shows_digits = shown
        self.viewport().update()

    def measure(self) -> None:
        """Count each character's mentions along the novel."""
        cast = self.casting.cast
        start, end = cast.novel.story[0][0], cast.novel.story[-1][1]
        bins = ((cast.mentions.starts - start) * _BINS // max(end - start, 1)).clip(0, _BINS - 1)
        counts = np.bincount(cast.mentions.owners * _BINS + bins, minlength=len(cast.characters) * _BINS)
        self.strips = counts.reshape(-1, _BINS)

    def _on_click(self, index: QModelIndex) -> None:
        if index.column() == _STRIP:
            story, cell = self.casting.cast.novel.story, self.visualRect(index)
            share = (self.viewport().mapFromGlobal(QCursor.pos()).x() - cell.left()) / cell.width()
            self.place_clicked.emit(
                index.data(ROW).key, round(story[0][0] + share * (story[-1][1] - story[0][0]))
            )


class _Swatch(QStyledItemDelegate):
    """The character's colour as it is in the text: strong once confirmed, faint while proposed."""

    def __init__(self, table: CastTable) -> None:
        super().__init__(table)
        self._casting = table.casting

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.displayAlignment = Qt.AlignmentFlag.AlignCenter

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        character = index.data(ROW)
        colour, box = self._casting.colour(character.key), QRectF(0, 0, 20, option.rect.height() - 9)
        box.moveCenter(QRectF(option.rect).center())
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(colour))
        painter.setBrush(theme.translucent(colour, 0.14 if character.is_proposed else 0.4))
        painter.drawRoundedRect(box, 4, 4)
        painter.restore()


class _Strip(QStyledItemDelegate):
    def __init__(self, table: CastTable) -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        casting, key = self._table.casting, index.data(ROW).key
        if key not in casting.cast.positions:
            return
        counts = self._table.strips[casting.cast.positions[key]]
        pixels = np.tile(np.array(QColor(casting.colour(key)).getRgb(), np.uint8), (_BINS, 1))
        pixels[:, 3] = np.where(counts, 70 + 185 * counts / max(counts.max(), 1), 14)
        image = QImage(pixels.tobytes(), _BINS, 1, QImage.Format.Format_RGBA8888)
        painter.drawImage(option.rect.adjusted(3, 7, -3, -7), image)
