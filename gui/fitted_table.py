"""A short table in a card or a dialog."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from gui.table import Column, Table

_MOST_ROWS = 6


class FittedTable(Table):
    """As high as its rows. Beyond a few of them, it scrolls."""

    def __init__(self, name: str, columns: Sequence[Column], key: Callable[[Any], Hashable] = id) -> None:
        super().__init__(name, columns, key)
        self.setSelectionMode(Table.SelectionMode.SingleSelection)

    def set_rows(self, rows: Sequence[Any]) -> None:
        super().set_rows(rows)
        self.horizontalHeader().ensurePolished()
        height = self.verticalHeader().defaultSectionSize() * min(len(rows), _MOST_ROWS)
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + height + 2)
