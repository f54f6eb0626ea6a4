"""A sortable table over plain Python rows."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableView

from gui.widgets import tooltip

Index = QModelIndex | QPersistentModelIndex
ROW = Qt.ItemDataRole.UserRole  # gives a delegate the row itself
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
# Looking these up on Qt costs more than the rest of `data` together.
_TEXT, _TIP, _ALIGNMENT, _COLOUR = (
    Qt.ItemDataRole.DisplayRole,
    Qt.ItemDataRole.ToolTipRole,
    Qt.ItemDataRole.TextAlignmentRole,
    Qt.ItemDataRole.ForegroundRole,
)


@dataclass(frozen=True)
class Column:
    title: str
    value: Callable[[Any], Any]  # of a row; what is sorted by. None and "" come last
    width: int = 0  # 0 takes a share of the spare room
    text: Callable[[Any], str] | None = None  # of a row, if the value is not shown as it is
    colour: Callable[[Any], str | None] | None = None
    right: bool = False
    about: str = ""  # what the title means, as its tooltip

    def shown(self, row: Any) -> str:
        if self.text:
            return self.text(row)
        value = self.value(row)
        return "" if value is None else str(value)


class _Rows(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.columns: Sequence[Column] = []
        self.rows: list[Any] = []

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _TEXT) -> Any:
        if orientation != Qt.Orientation.Horizontal or role not in (_TEXT, _ALIGNMENT, _TIP):
            return None
        column = self.columns[section]
        if role == _ALIGNMENT:
            return _RIGHT if column.right else _LEFT
        return column.title if role == _TEXT else tooltip(column.about)

    def data(self, index: Index, role: int = _TEXT) -> Any:
        if role not in (_TEXT, _ALIGNMENT, _COLOUR, _TIP, ROW):
            return None
        row, column = self.rows[index.row()], self.columns[index.column()]
        if role == _TEXT:
            return column.shown(row)
        if role == _ALIGNMENT:
            return _RIGHT if column.right else _LEFT
        if role == _COLOUR:
            return QColor(colour) if column.colour and (colour := column.colour(row)) else None
        return tooltip(column.shown(row)) if role == _TIP else row


class Table(QTableView):
    """`key` tells which new row is which old one, so that the selection survives `set_rows`."""

    opened = Signal(object)  # a row, on double click or Enter
    selected = Signal()

    def __init__(self, name: str, columns: Sequence[Column], key: Callable[[Any], Hashable] = id) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.setAccessibleName(name)
        self._key, self._model = key, _Rows(self)
        self._given: Sequence[Any] = []
        self.setModel(self._model)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 12)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self._sort)
        self.activated.connect(self._open)
        self.selectionModel().selectionChanged.connect(self.selected)
        self.set_columns(columns)

    @property
    def rows(self) -> list[Any]:
        """In the order shown."""
        return self._model.rows

    @property
    def columns(self) -> Sequence[Column]:
        return self._model.columns

    def set_columns(self, columns: Sequence[Column]) -> None:
        self._model.beginResetModel()
        self._model.columns = columns
        self._model.endResetModel()
        for section, column in enumerate(columns):
            mode = QHeaderView.ResizeMode.Interactive if column.width else QHeaderView.ResizeMode.Stretch
            self.horizontalHeader().setSectionResizeMode(section, mode)
            if column.width:
                self.setColumnWidth(section, column.width)

    def wrap_text(self) -> None:
        """For short tables of long sentences."""
        self.setWordWrap(True)
        self.setProperty("role", "sentences")
        self.verticalHeader().setMinimumSectionSize(self.verticalHeader().defaultSectionSize())
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)

    def set_rows(self, rows: Sequence[Any]) -> None:
        self._given = rows
        self._sort()

    def selected_rows(self) -> list[Any]:
        spans = self.selectionModel().selection()
        places = {place for span in spans.toList() for place in range(span.top(), span.bottom() + 1)}
        return [self.rows[place] for place in sorted(places)]

    def select(self, keys: set[Hashable]) -> None:
        places = [place for place, row in enumerate(self.rows) if self._key(row) in keys] if keys else []
        chosen, flags = set(places), QItemSelectionModel.SelectionFlag
        firsts = [place for place in places if place - 1 not in chosen]
        lasts = [place for place in places if place + 1 not in chosen]
        selection = QItemSelection()
        for first, last in zip(firsts, lasts, strict=True):
            selection.select(self._model.index(first, 0), self._model.index(last, 0))
        if places:
            self.selectionModel().setCurrentIndex(self._model.index(places[0], 0), flags.NoUpdate)
        self.selectionModel().select(selection, flags.ClearAndSelect | flags.Rows)

    def _open(self, index: QModelIndex) -> None:
        self.opened.emit(self.rows[index.row()])

    def _sort(self) -> None:
        rows, header = list(self._given), self.horizontalHeader()
        if 0 <= header.sortIndicatorSection() < len(self.columns):
            value = self.columns[header.sortIndicatorSection()].value
            valued = [(value(row), row) for row in rows]
            known = [(each.casefold() if isinstance(each, str) else each, row) for each, row in valued]
            known = [pair for pair in known if pair[0] not in (None, "")]
            known.sort(
                key=lambda pair: pair[0], reverse=header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            )
            rows = [row for _, row in known] + [row for each, row in valued if each in (None, "")]
        keys = {self._key(row) for row in self.selected_rows()}
        was_blocked, scrolled = self.blockSignals(True), self.verticalScrollBar().value()
        self._model.beginResetModel()
        self._model.rows = rows
        self._model.endResetModel()
        self.select(keys)
        self.verticalScrollBar().setValue(scrolled)
        self.blockSignals(was_blocked)
        if keys != {self._key(row) for row in self.selected_rows()}:
            self.selected.emit()
