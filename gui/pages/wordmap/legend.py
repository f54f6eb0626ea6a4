"""A legend that filters."""

from functools import cache

from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from gui import theme
from gui.pages.wordmap.colouring import Group
from gui.widgets import tooltip

_SWATCH, _BOX_AND_SWATCH = 24, 60
_LINES, _WIDTH = 2, 215
_HINT = "Untick to hide. Double-click or press Enter to show it alone, and again for all."


class Legend(QListWidget):
    filtered = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setAccessibleName("Legend")
        self.setSpacing(2)
        self.setIconSize(QSize(_SWATCH // 2, _SWATCH // 2))
        self.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setStyleSheet(
            "QListWidget { border: none; background: transparent }"
            f"QListWidget::item:focus {{ background: {theme.colours().selection}; color: palette(text) }}"
        )
        self.itemChanged.connect(self.filtered)
        self.itemActivated.connect(self._show_alone)

    def set_groups(self, groups: list[Group]) -> None:
        """Groups that were hidden stay so."""
        hidden, metrics = self.hidden_names(), self.fontMetrics()
        ticks = {True: Qt.CheckState.Unchecked, False: Qt.CheckState.Checked}
        self.clear()
        for group in groups:
            item = QListWidgetItem(_swatch(group.shape, group.colour, group.background), group.name)
            item.setCheckState(ticks[group.name in hidden])
            item.setToolTip(tooltip(f"{group.name}\n{_HINT}"))
            item.setSizeHint(
                QSize(metrics.horizontalAdvance(group.name) + _BOX_AND_SWATCH, metrics.height() + 4)
            )
            self.addItem(item)

    def set_upright(self, upright: bool) -> None:
        self.setFlow(QListWidget.Flow.TopToBottom if upright else QListWidget.Flow.LeftToRight)
        self.setWrapping(not upright)
        self.setMinimumSize(_WIDTH if upright else 0, 0)
        unlimited, lines = self.screen().size() * 4, _LINES * (self.fontMetrics().height() + 9)
        self.setMaximumSize(
            _WIDTH if upright else unlimited.width(), unlimited.height() if upright else lines
        )

    def hidden_names(self) -> set[str]:
        return {item.text() for item in self._items() if item.checkState() != Qt.CheckState.Checked}

    def _items(self) -> list[QListWidgetItem]:
        return [self.item(row) for row in range(self.count())]

    def _show_alone(self, chosen: QListWidgetItem) -> None:
        was_alone = len(self.hidden_names() - {chosen.text()}) == self.count() - 1
        self.blockSignals(True)
        for item in self._items():
            item.setCheckState(
                Qt.CheckState.Checked if was_alone or item is chosen else Qt.CheckState.Unchecked
            )
        self.blockSignals(False)
        self.filtered.emit()


@cache
def _swatch(shape: str, colour: str, faint: bool) -> QIcon:
    picture = QPixmap(_SWATCH, _SWATCH)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setOpacity(0.45 if faint else 1)
        painter.translate(_SWATCH / 2, _SWATCH / 2)
        painter.scale(_SWATCH, _SWATCH)
        painter.fillPath(Symbols[shape], QColor(colour))
    return QIcon(picture)
