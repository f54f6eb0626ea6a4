"""One map's points: drag to move, scroll to zoom, click to select, Shift-drag for a lasso."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pyqtgraph
from numpy.typing import NDArray
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QToolTip

from engine.embeddings.vectors import Vectors
from engine.wording import counted
from gui import theme
from gui.pages.wordmap.labels import Labels
from gui.pages.wordmap.layers import Layer, Scenery
from gui.widgets import tooltip

_REACH = 8  # pixels between the pointer and a point that it hits
_STEPS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}
_ZOOMS = {Qt.Key.Key_Plus: 0.75, Qt.Key.Key_Equal: 0.75, Qt.Key.Key_Minus: 1 / 0.75}


class _View(pyqtgraph.ViewBox):
    """Tells of clicks and lassos, in the map's coordinates."""

    clicked = Signal(QPointF)
    lasso_moved = Signal(list, bool)  # its corners, and whether it is finished

    def __init__(self) -> None:
        super().__init__(lockAspect=True, enableMenu=False)
        self.disableAutoRange()
        self.always_lasso = False
        self._corners: list[QPointF] = []

    def mouseClickEvent(self, event: Any) -> None:
        event.accept()
        self.clicked.emit(self.mapToView(event.pos()))

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if event.isStart() and (self.always_lasso or event.modifiers() & Qt.KeyboardModifier.ShiftModifier):
            self._corners = [self.mapToView(event.buttonDownPos())]
        if not self._corners:
            super().mouseDragEvent(event, axis)
            return
        event.accept()
        self._corners.append(self.mapToView(event.pos()))
        self.lasso_moved.emit(self._corners, event.isFinish())
        if event.isFinish():
            self._corners = []


class _Dots(pyqtgraph.ScatterPlotItem):
    def show_layer(self, layer: Layer) -> None:
        """pyqtgraph styles point by point, in Python. So it gets one of each look, and those are copied."""
        pens = [look.pen() for look in layer.looks]
        for pen in pens:
            pen.setCosmetic(True)
        self.setData(
            pos=np.zeros((len(layer.looks), 2)),
            symbol=[look.shape for look in layer.looks],
            size=[look.size for look in layer.looks],
            brush=[look.brush() for look in layer.looks],
            pen=pens,
        )
        self.data: NDArray[Any] = self.data[layer.kinds]
        self.data["x"], self.data["y"] = layer.points.T


class _Names(pyqtgraph.GraphicsObject):
    labels: Labels | None = None

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def viewTransformChanged(self) -> None:
        self.prepareGeometryChange()
        super().viewTransformChanged()

    def paint(self, painter: QPainter, *_: Any) -> None:
        if self.labels:
            to_pixels = painter.transform()
            painter.resetTransform()
            self.labels.paint(painter, to_pixels, to_pixels.mapRect(self.boundingRect()))


class Canvas(pyqtgraph.GraphicsView):
    """Give it a scenery with `draw` before it is shown."""

    picked = Signal(list)  # terms
    scenery: Scenery
    labels: Labels

    def __init__(self) -> None:
        colours = theme.colours()
        super().__init__(background=colours.paper)
        self.view = _View()
        self.setCentralItem(self.view)
        self._words, self._characters, self._rings, self._names = _Dots(), _Dots(), _Dots(), _Names()
        self._lasso = pyqtgraph.PlotCurveItem(pen=pyqtgraph.mkPen(colours.accent, width=2), antialias=True)
        for item in (self._words, self._characters, self._rings, self._names, self._lasso):
            item.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
            self.view.addItem(item, ignoreBounds=True)
        self.view.clicked.connect(self._click)
        self.view.lasso_moved.connect(self._draw_lasso)

    def draw(self, scenery: Scenery) -> None:
        self.scenery = scenery
        self._words.show_layer(scenery.words())
        self._characters.show_layer(scenery.characters())

    def select(self, terms: list[int], related: list[int]) -> None:
        """Ring the terms, and label the map anew."""
        self.scenery = replace(self.scenery, selected=terms, related=related)
        self._rings.show_layer(self.scenery.rings())
        self.labels = self._names.labels = Labels(self.scenery, self.font())
        self._names.update()

    def fit(self) -> None:
        if bounds := self.scenery.bounds():
            self.view.setRange(bounds, padding=0)

    def reveal(self, term: int) -> None:
        point = QPointF(*self.scenery.points[term].tolist())
        if not self.view.viewRect().contains(point):
            self.view.translateBy(point - self.view.viewRect().center())

    def term_at(self, place: QPointF) -> int | None:
        """The term whose label or point is there. Characters are larger, and on top."""
        shown, pixel = self.scenery.shown, self.mapFromScene(self.view.mapViewToScene(place))
        distances = np.hypot(*(self.scenery.points[shown] - (place.x(), place.y())).T)
        near = distances <= _REACH * self.view.viewPixelSize()[0]
        weighed = distances[near] / np.where(self.scenery.word_map.is_character[shown[near]], 3, 1)
        labelled = (term for term, box in self.labels.placed if box.contains(pixel))
        return next(labelled, int(shown[near][weighed.argmin()]) if near.any() else None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if event.buttons():
            return
        term = self.term_at(self.view.mapSceneToView(self.mapToScene(event.position().toPoint())))
        if term is None:
            QToolTip.hideText()
        else:
            word_map = self.scenery.word_map
            text = f"{word_map.full_name(term)}\n{counted(int(word_map.counts[term]), 'time')}"
            QToolTip.showText(event.globalPosition().toPoint() + QPoint(4, 4), tooltip(text), self)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _STEPS:
            step = self.view.viewRect().height() / 8
            self.view.translateBy(x=_STEPS[key][0] * step, y=_STEPS[key][1] * step)
        elif key in _ZOOMS:
            chosen = self.scenery.points[self.scenery.selected]
            self.view.scaleBy((_ZOOMS[key],) * 2, QPointF(*chosen.mean(0).tolist()) if len(chosen) else None)
        else:
            event.ignore()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self.viewport().update()
        return super().event(event)

    def drawForeground(self, painter: QPainter, _: QRectF) -> None:
        colours = theme.colours()
        painter.setPen(pyqtgraph.mkPen(colours.accent if self.hasFocus() else colours.line, width=2))
        painter.drawRect(self.mapToScene(self.viewport().rect()).boundingRect())

    def _click(self, place: QPointF) -> None:
        term = self.term_at(place)
        self.picked.emit([] if term is None else [term])

    def _draw_lasso(self, corners: list[QPointF], finished: bool) -> None:
        outline = np.array([corner.toTuple() for corner in [*corners, corners[0]]])
        self._lasso.setData(*(outline[:0] if finished else outline).T)
        if finished:
            shown = self.scenery.shown
            self.picked.emit(shown[_inside(self.scenery.points[shown], outline)].tolist())


def _inside(points: Vectors, outline: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Which points a closed outline winds around."""
    (x, y), windings = np.ascontiguousarray(points.T), np.zeros(len(points), np.intp)
    for (x0, y0), (x1, y1) in pairwise(outline.tolist()):
        level = np.flatnonzero((y >= y0) != (y >= y1))
        crossed = level[x[level] < x0 + (y[level] - y0) * (x1 - x0) / (y1 - y0)]
        windings[crossed] += 1 if y1 > y0 else -1
    return windings != 0
