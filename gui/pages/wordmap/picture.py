"""A map set out for print, with its legend and a caption. It uses no widget, so a job can paint it."""

import numpy as np
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QTransform

from gui import theme
from gui.pages.wordmap.labels import Labels
from gui.pages.wordmap.layers import Layer, Look, Scenery

SIZE = QSize(1200, 860)
_MARGIN, _CAPTION_HEIGHT = 14, 44
_LEGEND_WIDTH, _LEGEND_ROWS, _MOST_LEGEND_COLUMNS, _LINE = 220, 36, 2, 22


def paint_picture(scenery: Scenery, view: QRectF | None, caption: str, painter: QPainter) -> None:
    """Of the points within `view`, or of all."""
    page = QRectF(0, 0, SIZE.width(), SIZE.height()).adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
    painter.setPen(QColor(theme.colours().muted))
    painter.drawText(page, Qt.AlignmentFlag.AlignBottom | Qt.TextFlag.TextWordWrap, caption)
    frame = page.adjusted(0, 0, 0, -_CAPTION_HEIGHT)
    frame.setRight(_paint_legend(painter, scenery, frame) - _MARGIN)
    if bounds := scenery.bounds(view):
        scale = min(frame.width() / bounds.width(), frame.height() / bounds.height())
        to_pixels = QTransform.fromTranslate(frame.center().x(), frame.center().y()).scale(scale, -scale)
        to_pixels.translate(-bounds.center().x(), -bounds.center().y())
        for layer in (scenery.words(), scenery.characters(), scenery.rings()):
            _paint_layer(painter, layer, to_pixels, frame)
        Labels(scenery, painter.font()).paint(painter, to_pixels, frame)


def _paint_legend(painter: QPainter, scenery: Scenery, frame: QRectF) -> float:
    """At the frame's right side. Returns where it begins."""
    groups = [scenery.groups[at] for at in np.unique(scenery.members[scenery.shown])]
    room = _LEGEND_ROWS * _MOST_LEGEND_COLUMNS
    entries = [
        (group.name, Look(group.shape, 11, group.colour, 0.35 if group.background else 1)) for group in groups
    ]
    if len(entries) > room:
        entries[room - 1 :] = [(f"and {len(entries) - room + 1:,} more", Look("o", 11))]
    left = frame.right() - _LEGEND_WIDTH * -(-len(entries) // _LEGEND_ROWS)
    for at, (name, look) in enumerate(entries):
        across, down = divmod(at, _LEGEND_ROWS)
        line = QRectF(left + across * _LEGEND_WIDTH, frame.top() + down * _LINE, _LEGEND_WIDTH, _LINE)
        painter.fillPath(_shape(look).translated(line.left() + _LINE / 2, line.center().y()), look.brush())
        painter.setPen(QColor(theme.colours().ink))
        name = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, _LEGEND_WIDTH - _LINE)
        painter.drawText(line.adjusted(_LINE, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, name)
    return left


def _paint_layer(painter: QPainter, layer: Layer, to_pixels: QTransform, frame: QRectF) -> None:
    styles = [(_shape(look), look.pen(), look.brush()) for look in layer.looks]
    for (x, y), kind in zip(layer.points.tolist(), layer.kinds.tolist(), strict=True):
        if frame.contains(place := to_pixels.map(QPointF(x, y))):
            shape, pen, brush = styles[kind]
            painter.setPen(pen)
            painter.setBrush(brush)
            painter.drawPath(shape.translated(place))


def _shape(look: Look) -> QPainterPath:
    return QTransform.fromScale(look.size, look.size).map(Symbols[look.shape])
