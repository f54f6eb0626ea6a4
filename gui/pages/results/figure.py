"""A figure for a paper: dots with their intervals, told apart by shape, with title, counts and key."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from math import cos, pi, sin
from pathlib import Path
from typing import Any

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QWidget

from engine.spreadsheets import write_csv
from engine.statistics import Estimate
from gui import theme
from gui.saving import PICTURES, TABLE, Write, painted, save_file
from gui.session import Session

PERCENTS = {step / 4: f"{step / 4:.0%}" for step in range(5)}
_PRINT_WIDTH, _MARGIN, _GAP, _RADIUS = 760, 12, 10, 5
_PRINT = replace(theme.LIGHT, paper="#ffffff", ink="#000000", muted="#444444", line="#c8c8c8")
# Corners and turn of each shape. Every second series is hollow, so ten look different.
_SHAPES = ((24, 0), (4, pi / 4), (3, -pi / 2), (4, 0), (3, pi / 2))
_ALIGN = Qt.AlignmentFlag
_WRAP = Qt.TextFlag.TextWordWrap.value


@dataclass(frozen=True)
class Dot:
    name: str  # on the left. Empty under a dot of the same name
    estimate: Estimate
    counts: str  # on the right
    series: str = ""  # its shape, as the key explains
    dashed: bool = False
    about: Any = None  # what a click tells


@dataclass(frozen=True)
class Content:
    title: str = ""
    subtitle: str = ""
    dots: Sequence[Dot] = ()
    ticks: dict[float, str] = field(default_factory=lambda: PERCENTS)  # from one end of the axis to the other
    footnote: str = ""
    table: Iterable[Sequence[Any]] = ()  # a header and rows, to save as CSV


class Figure(QWidget):
    """As high as its dots need, so put it in a scroll area. It is saved in black on white."""

    clicked = Signal(object)  # a dot's `about`

    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self._session, self.content = session, Content()
        self.setAccessibleName(name)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_content(self, content: Content) -> None:
        self.content = content
        self.setAccessibleDescription(content.title)
        self._fit()
        self.update()

    def _sheet(self, width: int) -> "_Sheet":
        return _Sheet(self.content, self.font(), width)

    def _fit(self) -> None:
        self.setMinimumHeight(self._sheet(self.width()).height)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colours().paper))
            self._sheet(self.width()).paint(painter, theme.colours())

    def place_of(self, dot: int) -> QRect:
        return self._sheet(self.width()).rows[dot]

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        for dot, place in zip(self.content.dots, self._sheet(self.width()).rows, strict=True):
            if place.contains(event.position().toPoint()) and event.button() == Qt.MouseButton.LeftButton:
                self.clicked.emit(dot.about)

    def save_as(self) -> None:
        save_file(self._session, f"{self.content.title}.png", f"{PICTURES};;{TABLE}", self._writer)

    def _writer(self, path: Path) -> Write:
        content, sheet = self.content, self._sheet(_PRINT_WIDTH)
        if path.suffix.lower() == ".csv":
            return lambda target: write_csv(target, content.table)
        size = QSize(sheet.width, sheet.height)
        return painted(path, content.title, size, lambda painter: sheet.paint(painter, _PRINT))


class _Sheet:
    """Where everything stands at one width."""

    def __init__(self, content: Content, font: QFont, width: int) -> None:
        self.content, self.width, self.font, self.bold = content, width, font, QFont(font)
        self.bold.setBold(True)
        self.metrics, self.height = QFontMetrics(font), _MARGIN
        self.texts: list[tuple[QRect, str, QFont]] = []
        self._write(content.title, self.bold)
        self._write(content.subtitle, font)
        self.key = self._lay_key()
        names, counts = (self._widest(text) for text in (lambda dot: dot.name, lambda dot: dot.counts))
        self.left = _MARGIN + min(names, width // 4) + 2 * _GAP
        self.right = width - _MARGIN - min(counts, width * 2 // 5) - 2 * _GAP
        self.rows, self.top, line = [], self.height, self.metrics.height() + 5
        for dot in content.dots:
            self.height += _GAP * bool(dot.name)
            self.rows.append(QRect(0, self.height, width, line))
            self.height += line
        self.bottom = self.height + _GAP
        self.height = self.bottom + line + _GAP
        self._write(content.footnote, font)
        self.height += _MARGIN

    def _write(self, text: str, font: QFont) -> None:
        if text:
            room = QRect(_MARGIN, self.height, self.width - 2 * _MARGIN, 0)
            room.setHeight(QFontMetrics(font).boundingRect(room, _WRAP, text).height())
            self.texts.append((room, text, font))
            self.height += room.height() + 3

    def _widest(self, text: Callable[[Dot], str]) -> int:
        return max((self.metrics.horizontalAdvance(text(dot)) + 2 for dot in self.content.dots), default=0)

    def _lay_key(self) -> dict[str, QRect]:
        key: dict[str, QRect] = {}
        left, line = _MARGIN, self.metrics.height() + 6
        for series in dict.fromkeys(dot.series for dot in self.content.dots if dot.series):
            width = self.metrics.horizontalAdvance(series) + 4 * _GAP
            if key and left + width > self.width:
                left, self.height = _MARGIN, self.height + line
            key[series] = QRect(left, self.height, width, line)
            left += width
        self.height += line * bool(key) + 4
        return key

    def _x(self, value: float) -> float:
        low, high = min(self.content.ticks), max(self.content.ticks)
        return self.left + (self.right - self.left) * (min(max(value, low), high) - low) / (high - low)

    def paint(self, painter: QPainter, colours: theme.Colours) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(0, 0, self.width, self.height, QColor(colours.paper))
        for place, text, font in self.texts:
            painter.setFont(font)
            painter.setPen(QColor(colours.ink if font is self.bold else colours.muted))
            painter.drawText(place, _WRAP, text)
        painter.setFont(self.font)
        for value, caption in self.content.ticks.items():
            x = self._x(value)
            painter.setPen(QColor(colours.line))
            painter.drawLine(QPointF(x, self.top), QPointF(x, self.bottom))
            painter.setPen(QColor(colours.muted))
            painter.drawText(
                QRectF(x - 40, self.bottom + 2, 80, self.metrics.height()), _ALIGN.AlignCenter, caption
            )
        for series, place in self.key.items():
            self._mark(
                painter, colours, series, QPointF(place.left() + _RADIUS + 1, QRectF(place).center().y())
            )
            painter.drawText(place.adjusted(2 * _GAP, 0, 0, 0), _ALIGN.AlignVCenter, series)
        for dot, place in zip(self.content.dots, self.rows, strict=True):
            self._paint_dot(painter, colours, dot, place)

    def _paint_dot(self, painter: QPainter, colours: theme.Colours, dot: Dot, place: QRect) -> None:
        y, estimate = QRectF(place).center().y(), dot.estimate
        style = Qt.PenStyle.DotLine if dot.dashed else Qt.PenStyle.SolidLine
        painter.setPen(QPen(QColor(colours.ink), 1.5, style))
        painter.drawLine(QPointF(self._x(estimate.low), y), QPointF(self._x(estimate.high), y))
        self._mark(painter, colours, dot.series, QPointF(self._x(estimate.value), y))
        for text, left, right, colour in (
            (dot.name, _MARGIN, self.left - 2 * _GAP, colours.ink),
            (dot.counts, self.right + 2 * _GAP, self.width - _MARGIN, colours.muted),
        ):
            painter.setPen(QColor(colour))
            shown = self.metrics.elidedText(text, Qt.TextElideMode.ElideRight, right - left)
            painter.drawText(
                QRect(left, place.top(), right - left + _GAP, place.height()), _ALIGN.AlignVCenter, shown
            )

    def _mark(self, painter: QPainter, colours: theme.Colours, series: str, centre: QPointF) -> None:
        number = list(self.key).index(series) if series else 0
        corners, turn = _SHAPES[number % len(_SHAPES)]
        radius = _RADIUS * (1 + 1 / corners)
        angles = (turn + 2 * pi * corner / corners for corner in range(corners))
        painter.setPen(QPen(QColor(colours.ink), 1.2))
        painter.setBrush(QColor(colours.paper if number % 2 else colours.ink))
        painter.drawPolygon([centre + QPointF(cos(angle), sin(angle)) * radius for angle in angles])
