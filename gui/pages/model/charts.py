"""The few kinds of drawing that the Model page's plots are made of."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph
from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.statistics import Share
from gui import theme
from gui.plots import Plot
from gui.session import Session
from gui.widgets import STRETCH, Card, Part, button, column, label, named, row

PERCENTS = {step / 4: f"{step / 4:.0%}" for step in range(5)}
_GRID_OPACITY, _LARGEST_DOT = 0.35, 14


class Chart(Plot):
    """Its key stands above the plot, where it covers nothing and is saved with the picture."""

    def __init__(
        self, session: Session, name: str, bottom: str = "", left: str = "", key_columns: int = 3
    ) -> None:
        super().__init__(session, name, bottom, left)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumSize(220, 110)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._key = pyqtgraph.LegendItem(
            labelTextColor=theme.colours().ink, colCount=key_columns or 1, horSpacing=6, frame=False
        )
        if key_columns:
            self.getPlotItem().setContentsMargins(6, 34 if key_columns > 2 else 58, 14, 6)
            self._key.setParentItem(self.getPlotItem())
            self._key.anchor((0.5, 0), (0.5, 0))
            self._key.setEnabled(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # It is for the scroll area around the chart.

    def wipe(self) -> None:
        self.clear()
        self._key.clear()

    def ticks(self, side: str, captions: dict[Any, str], grid: bool = False) -> None:
        axis = self.getAxis(side)
        axis.setTicks([list(captions.items()), []])
        axis.setStyle(hideOverlappingLabels=False, tickAlpha=_GRID_OPACITY)
        axis.setGrid(255 if grid else False)
        axis.setZValue(-1000)

    def percent_axis(self, side: str, padding: float = 0.07) -> None:
        self.ticks(side, PERCENTS, grid=True)
        (self.setYRange if side == "left" else self.setXRange)(0, 1, padding=padding)

    def line(
        self, x: Any, y: Any, colour: str, name: str = "", dashed: bool = False, symbol: str = ""
    ) -> None:
        style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        marks = (
            {"symbol": symbol, "symbolSize": 7, "symbolBrush": colour, "symbolPen": None} if symbol else {}
        )
        pen = pyqtgraph.mkPen(colour, width=1 if dashed else 2, style=style)
        self._add(pyqtgraph.PlotDataItem(x, y, pen=pen, antialias=True, **marks), name)

    def band(self, x: Any, low: Any, high: Any, colour: str) -> None:
        edges = (pyqtgraph.PlotCurveItem(np.asarray(x), np.asarray(edge)) for edge in (low, high))
        self.addItem(pyqtgraph.FillBetweenItem(*edges, brush=theme.translucent(colour, 0.18)))

    def points(
        self,
        places: Sequence[float],
        estimates: Sequence[Share],
        colour: str,
        name: str = "",
        hollow: bool = False,
        upright: bool = True,
    ) -> None:
        """Each share with a whisker for its interval, and larger the more novels it rests on."""
        if not estimates:
            return
        along = np.array(places, float)
        values, ends = (
            [each.value for each in estimates],
            np.ravel([(each.low, each.high) for each in estimates]),
        )
        order = 1 if upright else -1
        pen = pyqtgraph.mkPen(theme.translucent(colour, 0.55), width=2)
        self.addItem(pyqtgraph.PlotCurveItem(*(along.repeat(2), ends)[::order], connect="pairs", pen=pen))
        outline = pyqtgraph.mkPen(colour, width=1.5)
        brush = pyqtgraph.mkBrush(theme.colours().paper if hollow else colour)
        dots = pyqtgraph.ScatterPlotItem(*(along, values)[::order], pen=outline, brush=brush)
        dots.setSize([min(5 + 2 * each.total**0.5, _LARGEST_DOT) // 1 for each in estimates])
        self._add(dots, name)

    def _add(self, item: Any, name: str) -> None:
        self.addItem(item)
        if name:
            self._key.addItem(item, name)


class ChartCard(Card):
    """A chart under its heading, with the button that saves it and words on how to read it."""

    def __init__(
        self, heading: str, chart: Plot, about: str, *tools: Part, holder: QWidget | None = None
    ) -> None:
        super().__init__()
        self.heading, self.about = label(heading, "heading"), label(about, "muted", wrap=True)
        self.save = button("Save…", chart.save_as, "link", "As a PNG picture, an SVG drawing or a CSV table")
        named(self.save, f"Save the plot: {chart.title}")
        top, plot = row(self.heading, *tools, STRETCH, self.save), holder or chart
        self.arrange(column(top, plot, self.about, spacing=6, grow=plot))
