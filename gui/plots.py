"""Plots in the window's colours, which save as a picture or as their numbers. Importing this is slow."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pyqtgraph
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from engine.spreadsheets import write_csv
from gui import theme
from gui.saving import PICTURES, TABLE, Write, painted, save_file
from gui.session import Session


class Plot(pyqtgraph.PlotWidget):
    """Set `table`, a header and rows, to the numbers that are drawn; then it also saves as CSV."""

    def __init__(self, session: Session, name: str, bottom: str = "", left: str = "") -> None:
        super().__init__(background=theme.colours().paper, enableMenu=False)
        self.session, self.title = session, name
        self.table: Iterable[Sequence[Any]] | None = None
        self.setAccessibleName(name)
        self.setAntialiasing(True)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.getPlotItem().setContentsMargins(6, 10, 14, 6)
        self._colour_axes(1)
        for side, caption in (("bottom", bottom), ("left", left)):
            self.getAxis(side).enableAutoSIPrefix(False)
            if caption:
                self.setLabel(side, caption)

    def _colour_axes(self, width: float) -> None:
        for axis in map(self.getAxis, ("bottom", "left", "top")):
            axis.setPen(theme.colours().line, width=width)
            axis.setTextPen(theme.colours().muted)

    def save_as(self) -> None:
        kinds = PICTURES if self.table is None else f"{PICTURES};;{TABLE}"
        save_file(self.session, f"{self.title}.png", kinds, self._writer)

    def _writer(self, path: Path) -> Write:
        if path.suffix.lower() == ".csv":
            rows = self.table or []
            return lambda target: write_csv(target, rows)
        return painted(path, self.title, self.size(), self._paint)

    def _paint(self, painter: QPainter) -> None:
        # In export mode, points are drawn as shapes and not from a cache of small pictures.
        items = [item for item in self.scene().items() if hasattr(item, "setExportMode")]
        for item in items:
            item.setExportMode(True, {"antialias": True})
        # Axes draw with a painter of their own.
        self._colour_axes(painter.device().devicePixelRatio())
        self.scene().render(painter, QRectF(self.rect()), self.mapToScene(self.rect()).boundingRect())
        self._colour_axes(1)
        for item in items:
            item.setExportMode(False)
