"""Names beside a map's points: as many as fit without touching, the most important first."""

from math import cos, pi, sin

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QTransform

from gui import theme
from gui.pages.wordmap.layers import Scenery

_MOST_TRIED = 500
# One label for this many square pixels leaves the points in sight.
_ROOM_PER_LABEL = 4500
_CELL = 4  # pixels
_GAP = 7  # between a point's centre and its label
# Where characters are shown by themselves, this many keep their points clear and get a label at a distance.
_LEADING, _DOT, _DISTANCES = 40, 10, (13, 28, 46, 66)


class _Room:
    """The view as a grid of cells. Each row is one integer, with a bit for each cell that is taken."""

    def __init__(self, width: float, height: float) -> None:
        self._width, self._height = width, height
        self._rows = [0] * (int(height) // _CELL + 1)

    def is_free(self, left: float, top: float, width: float, height: float) -> bool:
        if left < 0 or top < 0 or left + width > self._width or top + height > self._height:
            return False
        cells = _bits(left, width)
        return not any(self._rows[row] & cells for row in _cells(top, height))

    def take(self, left: float, top: float, width: float, height: float) -> None:
        for row in _cells(top, height):
            self._rows[row] |= _bits(left, width)


def _cells(start: float, length: float) -> range:
    return range(int(start) // _CELL, int(start + length) // _CELL + 1)


def _bits(start: float, length: float) -> int:
    cells = _cells(start, length)
    return (1 << cells.stop) - (1 << cells.start)


def _around(x: float, y: float, width: float, height: float) -> list[tuple[float, float]]:
    """Corners for a label on ever wider rings around a point."""
    turns = [(cos(eighths * pi / 4), sin(eighths * pi / 4)) for eighths in (0, 4, 6, 2, 7, 1, 5, 3)]
    return [
        (
            x + across * away + (round(across) - 1) * width / 2,
            y + down * away + (round(down) - 1) * height / 2,
        )
        for away in _DISTANCES
        for across, down in turns
    ]


class Labels:
    def __init__(self, scenery: Scenery, font: QFont) -> None:
        plain, strong = QFont(font), QFont(font)
        plain.setPointSizeF(0.9 * font.pointSizeF())
        strong.setPointSizeF(0.9 * font.pointSizeF())
        strong.setBold(True)
        self._fonts = {False: plain, True: strong}
        self._metrics = {bold: QFontMetricsF(each) for bold, each in self._fonts.items()}
        self._names, self._bold = scenery.word_map.labels, scenery.word_map.is_character
        self._order = scenery.label_order()
        self._points = scenery.points[self._order]
        self._stressed = {*scenery.selected, *scenery.related} if len(scenery.selected) == 1 else set()
        self._leading = set(self._order[:_LEADING].tolist()) if scenery.places is not None else set()
        self._leaders: list[QLineF] = []
        self._widths: dict[int, float] = {}
        self.placed: list[tuple[int, QRectF]] = []

    def paint(self, painter: QPainter, to_pixels: QTransform, view: QRectF) -> None:
        colours = theme.colours()
        self.placed = self._place(to_pixels, view)
        backing = theme.translucent(colours.paper, 0.72)
        painter.setPen(QColor(colours.muted))
        painter.drawLines(self._leaders)
        for term, box in self.placed:
            stressed = term in self._stressed
            painter.fillRect(box, QColor(colours.marker) if stressed else backing)
            painter.setFont(self._fonts[bool(self._bold[term])])
            painter.setPen(QColor(colours.ink))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, self._names[term])

    def _place(self, to_pixels: QTransform, view: QRectF) -> list[tuple[int, QRectF]]:
        scale = to_pixels.m11(), to_pixels.m22()
        pixels = self._points * scale + (to_pixels.dx() - view.x(), to_pixels.dy() - view.y())
        is_inside = ((pixels >= 0) & (pixels < (view.width(), view.height()))).all(1)
        inside = np.flatnonzero(is_inside)[:_MOST_TRIED]
        room, height = _Room(view.width(), view.height()), self._metrics[True].height()
        placed: list[tuple[int, QRectF]] = []
        points = list(zip(self._order[inside].tolist(), pixels[inside].tolist(), strict=True))
        self._leaders = []
        for term, (x, y) in points:
            if term in self._leading:
                room.take(max(x - _DOT / 2, 0), max(y - _DOT / 2, 0), _DOT, min(_DOT, view.height() - y))
        for term, (x, y) in points:
            width = self._width(term)
            corners = [(x + _GAP, y - height / 2), (x - _GAP - width, y - height / 2)]
            if term in self._stressed or self._bold[term]:
                corners += [(x - width / 2, y - _GAP - height), (x - width / 2, y + _GAP)]
            if term in self._leading:
                corners = _around(x, y, width, height)
            # A point under another's label gets none, and no later label covers a labelled point.
            if term in self._stressed or term in self._leading or room.is_free(x, y, 0, 0):
                for left, top in corners:
                    if room.is_free(left, top, width, height):
                        room.take(left, top, width, height)
                        room.take(x, y, 0, 0)
                        placed.append((term, QRectF(view.x() + left, view.y() + top, width, height)))
                        end = min(max(x, left), left + width), min(max(y, top), top + height)
                        if (leader := QLineF(x, y, *end)).length() > _DISTANCES[0] + _CELL:
                            self._leaders.append(leader.translated(view.topLeft()))
                        break
            if len(placed) * _ROOM_PER_LABEL >= view.width() * view.height():
                break
        return placed

    def _width(self, term: int) -> float:
        if term not in self._widths:
            metrics = self._metrics[bool(self._bold[term])]
            self._widths[term] = metrics.horizontalAdvance(self._names[term]) + 4
        return self._widths[term]
