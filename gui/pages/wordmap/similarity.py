"""The Similar characters tab: a table of how alike each two characters are."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from engine.embeddings import exports
from engine.embeddings.grouping import MOST_CHARACTERS, similarities
from engine.wording import counted
from gui import theme
from gui.pages.wordmap.choosing import cast_choices, chosen_cast
from gui.pages.wordmap.opening import OpenMap
from gui.saving import save_table
from gui.session import Session
from gui.table import Index
from gui.widgets import STRETCH, button, choice, column, fill, label, named, row, shrinkable, tooltip

_Role = Qt.ItemDataRole


class _Cosines(QAbstractTableModel):
    def __init__(self, parent: QWidget, shown: OpenMap, terms: list[int]) -> None:
        super().__init__(parent)
        self._map, self.table = shown.map, similarities(shown.map, terms, shown.stability)
        others = self.table.mean[~np.eye(len(terms), dtype=bool)]
        self._range = np.percentile(others, [2, 98]) if len(others) else (0, 1)

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.table.terms)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.table.terms)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        term = self.table.terms[section]
        if role == _Role.DisplayRole:
            has_room = orientation == Qt.Orientation.Vertical and len(self._map.novels) > 1
            name = self._map.full_name(term) if has_room else self._map.labels[term]
            return "†\N{NO-BREAK SPACE}" * bool(self._map.is_rare[term]) + name
        return tooltip(self._map.full_name(term)) if role == _Role.ToolTipRole else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        cell, table = (index.row(), index.column()), self.table
        if cell[0] == cell[1]:
            return None
        if role == _Role.DisplayRole:
            return f"{table.mean[cell]:.2f}" + ("" if table.spread is None else f" ±{table.spread[cell]:.2f}")
        if role == _Role.BackgroundRole:
            return theme.translucent(
                theme.CATEGORIES[0], float(np.interp(table.mean[cell], self._range, (0, 0.55)))
            )
        if role == _Role.ToolTipRole:
            return tooltip("\n".join(self._map.full_name(table.terms[at]) for at in cell))
        return Qt.AlignmentFlag.AlignCenter if role == _Role.TextAlignmentRole else None


class _Names(QHeaderView):
    """Column heads in two lines, since names are longer than numbers."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal, sectionsClickable=True)
        self.setDefaultAlignment(Qt.AlignmentFlag(Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap))
        self.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 14)


class SimilarityTab(QWidget):
    def __init__(
        self, session: Session, check_seeds: Callable[[], object], show_on_map: Callable[[int], object]
    ) -> None:
        super().__init__()
        self._session = session
        self.which = shrinkable(choice("Characters", {}, lambda _: self._tabulate()), 26)
        self.cosines = named(
            QTableView(showGrid=False, cornerButtonEnabled=False), "Similarity of characters"
        )
        self.cosines.setTabKeyNavigation(False)
        self.cosines.setHorizontalHeader(_Names())
        self.cosines.horizontalHeader().setDefaultSectionSize(
            self.fontMetrics().horizontalAdvance("0.00 ±0.00") + 50
        )
        self.cosines.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 14)
        self.cosines.verticalHeader().setMaximumWidth(360)
        self.cosines.activated.connect(lambda index: show_on_map(self._model.table.terms[index.row()]))
        self.note = label(role="muted", wrap=True)
        self._save = button("Save table…", self._save_table)
        tools = row(self.which, button("Check for chance…", check_seeds), STRETCH, self._save)
        self.setLayout(column(tools, self.cosines, self.note, spacing=6, grow=self.cosines))

    def show_maps(self, maps: list[OpenMap]) -> None:
        self._shown = maps[0]
        fill(self.which, cast_choices([maps[0].map]))
        self._tabulate()

    def _tabulate(self) -> None:
        word_map = self._shown.map
        terms = chosen_cast(word_map, self.which.currentData())[:MOST_CHARACTERS]
        # With each novel's cast together, grouping shows as blocks.
        terms.sort(key=lambda term: [(novel.author, novel.title) for novel in word_map.novels_of(term)])
        before, self._model = self.cosines.model(), _Cosines(self, self._shown, terms)
        self.cosines.setModel(self._model)
        if before:
            before.deleteLater()
        seeds = self._model.table.seeds
        spread = f", as mean ± standard deviation over {counted(seeds, 'training')}" if seeds > 1 else ""
        self.note.setText(
            f"1 means that two characters keep the same company of words (cosine similarity{spread}). "
            "† marks the rarely named. Double-click a row to find its character on the map."
            if terms
            else "This map has no such characters. Choose others, or mark them on the Characters page."
        )
        self._save.setEnabled(len(terms) > 1)

    def _save_table(self) -> None:
        rows = partial(exports.similarity_table, self._shown.map, self._model.table)
        save_table(self._session, f"{self._shown.saved.name} similarities", rows)
