"""A novel's text, set like a book. All offsets are code points in the whole novel."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QMimeData, QPoint, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFontMetrics,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QApplication, QMenu, QTextEdit

from gui import theme
from gui.reading.typesetting import Excerpt, typeset

# Only this many characters either side of the view are laid out, so a long novel opens as fast as a short.
_REACH = 9000
_MEASURE = 68  # characters a line


class Mark(NamedTuple):
    start: int
    end: int
    colour: QColor
    underline: QTextCharFormat.UnderlineStyle = QTextCharFormat.UnderlineStyle.NoUnderline
    caption: str = ""  # shown in the margin, beside a bar


Marks = Callable[[int, int], Iterable[Mark]]  # those that overlap a range


class Reader(QTextEdit):
    moved = Signal(int, int)  # the range in view
    clicked = Signal(int)
    menu_opening = Signal(QMenu, int)  # add actions to it; with the offset under the pointer

    def __init__(self) -> None:
        super().__init__(readOnly=True, undoRedoEnabled=False)
        self.setAcceptDrops(False)
        self.setAccessibleName("Text of the novel")
        self.setProperty("role", "book")
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.text = ""
        self._story: Sequence[tuple[int, int]] = []
        self._headings: Sequence[int] = []
        self._excerpt = Excerpt("", 0, 0)
        self._layers: dict[str, Marks] = {}
        self._captioned: list[Mark] = []
        self._anchor = (0, 0.0)  # an offset, and how far down the view it stands
        self._placing = False
        self.verticalScrollBar().valueChanged.connect(self._on_scroll)

    def set_text(self, flowed: str, story: Sequence[tuple[int, int]], headings: Sequence[int]) -> None:
        """Follow it with `go_to`."""
        self.text, self._story, self._headings = flowed, story, headings
        self._excerpt = Excerpt("", 0, 0)
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def set_story(self, story: Sequence[tuple[int, int]]) -> None:
        self._story = story
        self.go_to(*self._anchor)

    def set_type_size(self, points: int) -> None:
        self._placing = True
        self.document().setDefaultFont(theme.book_font(points))
        self.go_to(*self._anchor)

    def set_marks(self, layer: str, marks: Marks) -> None:
        self._layers[layer] = marks
        self._highlight()

    def go_to(self, offset: int, height: float = 0.3) -> None:
        """Scroll so that the offset stands at that share of the view's height."""
        self._anchor = (offset, height)
        self._placing = True
        self._load(offset)
        self._set_margins()
        bar = self.verticalScrollBar()
        bar.setMaximum(max(0, round(self.document().size().height()) - self.viewport().height()))
        bar.setValue(bar.value() + self._top_of(offset) - round(height * self.viewport().height()))
        self._placing = False
        self._on_move()

    def select(self, start: int, end: int) -> None:
        first, last = self.in_view()
        if not first <= start <= end <= last:
            self.go_to(start)
        self._set_selection(start, end)

    def selection(self) -> tuple[int, int] | None:
        """Without the white space at its edges."""
        cursor = self.textCursor()
        start, end = (
            self._excerpt.offset(cursor.selectionStart()),
            self._excerpt.offset(cursor.selectionEnd()),
        )
        chosen = self.text[start:end]
        if not chosen.strip():
            return None
        return end - len(chosen.lstrip()), start + len(chosen.rstrip())

    def passage(self, shortest: int = 1) -> tuple[int, int]:
        """The selection, brought into view so that nothing changes unseen, or else the caret's paragraph."""
        if selection := self.selection():
            self.select(*selection)
            return selection
        text, caret = self.text, self.caret()
        start, end = text.rfind("\n", 0, caret) + 1, text.find("\n", caret)
        # The gap after a paragraph, or a line of under `shortest` words such as THE END.
        while start and len(text[start : len(text) if end < 0 else end].split()) < shortest:
            end = len(text[:start].rstrip())
            start = text.rfind("\n", 0, end) + 1
        return start, len(text) if end < 0 else end

    def caret(self) -> int:
        return self._excerpt.offset(self.textCursor().position())

    def offset_at(self, point: QPoint) -> int:
        return self._excerpt.offset(self.cursorForPosition(point).position())

    def point_at(self, offset: int) -> QPoint:
        return self.cursorRect(self._excerpt.cursor(self.document(), offset, offset)).center()

    def in_view(self) -> tuple[int, int]:
        return self.offset_at(QPoint(0, 0)), self.offset_at(self.viewport().rect().bottomRight())

    def _top_of(self, offset: int) -> int:
        return self.cursorRect(self._excerpt.cursor(self.document(), offset, offset)).top()

    def _set_selection(self, start: int, end: int) -> None:
        # Qt would scroll to the cursor.
        placing, self._placing, scrolled = self._placing, True, self.verticalScrollBar().value()
        self.setTextCursor(self._excerpt.cursor(self.document(), start, end))
        self.verticalScrollBar().setValue(scrolled)
        self._placing = placing

    def _load(self, offset: int) -> None:
        selection = self.selection()
        start, end = max(offset - _REACH, 0), min(offset + _REACH, len(self.text))
        # Starting at a paragraph keeps its lines broken in the same places.
        start = self.text.rfind("\n", max(start - _REACH, 0), start) + 1 or (start if start > _REACH else 0)
        self._excerpt = Excerpt(self.text, start, end)
        edges = [0, *(edge for bounds in self._story for edge in bounds), len(self.text)]
        self.setExtraSelections([])
        typeset(
            self.document(), self._excerpt, list(zip(edges[::2], edges[1::2], strict=True)), self._headings
        )
        is_kept = selection is not None and start <= selection[0] and selection[1] <= end
        self._set_selection(*(selection if selection and is_kept else (offset, offset)))
        self._highlight()

    def _set_margins(self) -> None:
        measure = (
            QFontMetrics(self.document().defaultFont()).horizontalAdvance("the rain set in ") * _MEASURE / 15
        )
        measure *= max(1, 13 / self.document().defaultFont().pointSizeF())  # small type fills the same column
        side = max((self.viewport().width() - measure) / 2, 24)
        frame = self.document().rootFrame().frameFormat()
        frame.setMargin(side)
        frame.setTopMargin(28)
        frame.setBottomMargin(self.viewport().height() / 4)
        if frame != self.document().rootFrame().frameFormat():
            self.document().rootFrame().setFrameFormat(frame)

    def _highlight(self) -> None:
        selections, reach = [], (self._excerpt.start, self._excerpt.end)
        marks = [mark for layer in self._layers.values() for mark in layer(*reach)]
        for mark in marks:
            look = QTextCharFormat()
            look.setBackground(mark.colour)
            look.setUnderlineStyle(mark.underline)
            selection = QTextEdit.ExtraSelection()
            selection.cursor = self._excerpt.cursor(self.document(), mark.start, mark.end)
            selection.format = look
            selections.append(selection)
        self.setExtraSelections(selections)
        self._captioned = [mark for mark in marks if mark.caption]
        self.viewport().update()

    def _on_scroll(self, value: int) -> None:
        if self._placing or not self.text:
            return
        first, height = self.in_view()[0], self.viewport().height()
        self._anchor = (first, self._top_of(first) / height)
        near_top = value < height and self._excerpt.start > 0
        near_bottom = self.verticalScrollBar().maximum() - value < 1.5 * height and self._excerpt.end < len(
            self.text
        )
        if (near_top or near_bottom) and not self._is_dragging():
            self.go_to(*self._anchor)
        else:
            self._on_move()

    def _on_move(self) -> None:
        """Keys act at the caret, so it stays in view."""
        first, last = self.in_view()
        if not first <= self.caret() <= last and not self.textCursor().hasSelection():
            middle = self.offset_at(self.viewport().rect().center())
            self._set_selection(middle, middle)
        self.moved.emit(first, last)

    def _is_dragging(self) -> bool:
        return self.underMouse() and QApplication.mouseButtons() != Qt.MouseButton.NoButton

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._placing = True
        super().resizeEvent(event)
        self.go_to(*self._anchor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Arrows and pages scroll. With Shift, and sideways, they move the caret and select."""
        line, page = self.fontMetrics().height() * 3, round(self.viewport().height() * 0.9)
        key, bar = Qt.Key, self.verticalScrollBar()
        steps = {key.Key_Up: -line, key.Key_Down: line, key.Key_PageUp: -page, key.Key_PageDown: page}
        steps[key.Key_Space] = page
        pressed = Qt.Key(event.key())
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier or pressed in (key.Key_Left, key.Key_Right):
            super().keyPressEvent(event)
        elif pressed in steps:
            bar.setValue(bar.value() + steps[pressed])
        elif pressed == key.Key_Home and self._story:
            self.go_to(self._story[0][0], 0.05)
        elif pressed == key.Key_End:
            self.go_to_ending()
        else:
            super().keyPressEvent(event)

    def go_to_ending(self) -> None:
        self.go_to(self._story[-1][1] if self._story else 0, 0.82)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and not self.textCursor().hasSelection():
            self.clicked.emit(self.offset_at(event.position().toPoint()))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.addAction("Copy", self.copy).setEnabled(self.selection() is not None)
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        self.menu_opening.emit(menu, self.offset_at(event.pos()) if by_mouse else self.caret())
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(event.globalPos())

    def createMimeDataFromSelection(self) -> QMimeData:
        data = QMimeData()
        data.setText(self.text[slice(*(self.selection() or (0, 0)))])
        return data

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._captioned:
            self._paint_margin()
        if self._story and self._excerpt.start <= (end := self._story[-1][1]) <= self._excerpt.end:
            last_line = self.cursorRect(self._excerpt.cursor(self.document(), end - 1, end - 1))
            with QPainter(self.viewport()) as painter:
                rule = QRectF(self.viewport().width() / 2 - 60, last_line.bottom() + 9, 120, 1.5)
                painter.fillRect(rule, QColor(theme.colours().accent))

    def _paint_margin(self) -> None:
        """Bars of marks that overlap stand side by side, and their captions one below the other."""
        margin, line = self.document().rootFrame().frameFormat().leftMargin(), self.fontMetrics().height()
        lanes: list[int] = []  # how far down each is taken
        bars = []
        for mark in self._captioned:
            last = self.cursorRect(self._excerpt.cursor(self.document(), mark.end, mark.end))
            top, bottom = self._top_of(mark.start), last.bottom()
            lane = next((lane for lane, taken in enumerate(lanes) if taken < top), len(lanes))
            lanes[lane : lane + 1] = [bottom]
            bars.append((mark, QRectF(margin - 10 - 5 * lane, top, 3, bottom - top)))
        room, free = round(margin) - 18 - 5 * len(lanes), 0.0
        with QPainter(self.viewport()) as painter:
            painter.setPen(QColor(theme.colours().muted))
            for mark, bar in bars:
                painter.fillRect(bar, QColor(mark.colour.name()))
                if bar.bottom() > 0 and room > 2 * line:
                    place = QRectF(4, max(bar.top(), free), room, line)
                    caption = self.fontMetrics().elidedText(mark.caption, Qt.TextElideMode.ElideRight, room)
                    painter.drawText(place, Qt.AlignmentFlag.AlignRight, caption)
                    free = place.bottom()
