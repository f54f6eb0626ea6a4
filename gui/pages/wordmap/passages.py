"""The passages in which a word or character occurs. A click opens the reader there."""

import html

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QShowEvent, QTextDocument
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from engine.embeddings.model import Place
from engine.errors import StorageProblem
from engine.library.search import Hit
from gui import theme
from gui.session import Session
from gui.table import ROW, Column, Index, Table

# Passages are read from the project a few at a time, as the list is scrolled.
_AT_ONCE = 25
_LINES = 4


class _Passage(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        title, hit = index.data(ROW)
        self.initStyleOption(option, index)
        option.text = ""
        option.widget.style().drawControl(
            QStyle.ControlElement.CE_ItemViewItem, option, painter, option.widget
        )
        colours, box = theme.colours(), option.rect.adjusted(4, 2, -4, 0)
        # As many letters on either side as the lines hold, less what wrapping wastes.
        room = max(
            (int((_LINES - 1.5) * box.width() / option.fontMetrics.averageCharWidth()) - len(hit.match)) // 2,
            1,
        )
        before, after = hit.before[-room:].partition(" ")[2], hit.after[:room].rpartition(" ")[0]
        title = option.fontMetrics.elidedText(title, Qt.TextElideMode.ElideRight, box.width() - 10)
        text = QTextDocument(defaultFont=option.font, textWidth=box.width())
        text.setHtml(
            f'<div style="color:{colours.muted}">{html.escape(title)}</div><div style="color:{colours.ink}">'
            f'…{html.escape(before)}<span style="background:{colours.marker}">{html.escape(hit.match)}</span>'
            f"{html.escape(after)}…</div>"
        )
        painter.save()
        painter.translate(box.topLeft())
        text.drawContents(painter, QRectF(0, 0, box.width(), box.height()))
        painter.restore()


class PassageList(Table):
    def __init__(self, session: Session) -> None:
        whole = Column("Passage", lambda row: f"{row[0]}: …{row[1].before}{row[1].match}{row[1].after}…")
        super().__init__("Passages", [whole])
        self._session = session
        self._waiting: list[Place] = []
        self.horizontalHeader().hide()
        self.setItemDelegate(_Passage(self))
        self.setVerticalScrollMode(Table.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setDefaultSectionSize(_LINES * self.fontMetrics().lineSpacing() + 14)
        self.verticalScrollBar().valueChanged.connect(self._read_more)
        self.clicked.connect(lambda index: self._read(self.rows[index.row()]))
        self.opened.connect(self._read)

    def show_places(self, places: list[Place]) -> None:
        self._waiting = []
        self.set_rows([])
        self.scrollToTop()
        self._waiting = places
        self._read_more()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._read_more()

    def _read_more(self) -> None:
        bar = self.verticalScrollBar()
        if not self.isVisible() or (self.rows and bar.value() < bar.maximum() - bar.pageStep()):
            return
        hits: list[Hit] = []
        while self._waiting and len(hits) < _AT_ONCE:
            places = self._waiting[:_AT_ONCE]
            try:
                hits += self._session.project.maps.passages(places)
            except StorageProblem as problem:
                self._session.announced.emit(str(problem))
                break
            self._waiting = self._waiting[_AT_ONCE:]
        if hits:
            self.set_rows([*self.rows, *((self._whereabouts(hit), hit) for hit in hits)])

    def _whereabouts(self, hit: Hit) -> str:
        novels = self._session.project.novels
        passed = [chapter.title for chapter in novels.chapters(hit.novel) if chapter.start <= hit.start]
        return " · ".join([novels.get(hit.novel).title, *passed[-1:]])

    def _read(self, row: tuple[str, Hit]) -> None:
        self._session.passage_wanted.emit(row[1].novel, row[1].start, row[1].end)
