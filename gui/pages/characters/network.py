"""Who is named near whom, as a drawing. Importing this is slow."""

import math
from functools import partial
from pathlib import Path
from typing import Any

import networkx
import numpy as np
import pyqtgraph
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QSpinBox, QStackedWidget, QTabBar

from engine.characters.network import DEFAULT_WINDOW, WIDEST_WINDOW, Centrality, Network, network
from engine.project import Project
from engine.wording import counted
from gui import theme
from gui.focus import pass_focus
from gui.jobs import Job
from gui.pages.characters.cast_state import CastState
from gui.pages.characters.passages import CHAPTER, Line
from gui.pages.characters.view import SlowView
from gui.plots import Plot
from gui.saving import Write, painted, save_table
from gui.table import Column, Table
from gui.widgets import (
    STRETCH,
    EmptyState,
    button,
    choice,
    column,
    fill,
    label,
    named,
    row,
    shared,
    shrinkable,
)

Edge = tuple[int, int]
_NEAR = 9  # pixels between a click and what it means
_EDGES_PER_CHARACTER = 4
_CURVE_POINTS = 80
_LARGEST_DOT, _KEY_HEIGHT = 26, 84
_ROOMY = 480  # pixels of height
_MEASURES = {"mentions": ",", "degree": ",", "meetings": ",", "betweenness": ".3f", "eigenvector": ".3f"}
_ABOUT_CENTRALITY = (
    "Degree: how many others a character meets. Betweenness: how often the shortest way between two others "
    "leads through them. Eigenvector: how often they meet others who are central."
)
_ABOUT_PASSAGES = "The thicker a line, the more often the two meet. Click one to see where."
_ADVICE = "Find or mark the names of two characters, allow more words between them, or count proposals too."


def _are_alike(one: Network, other: Network) -> bool:
    has_same_cast = (one.characters, one.counts) == (other.characters, other.counts)
    return has_same_cast and np.array_equal(one.meetings, other.meetings)


def _dot_size(share: float) -> float:
    return 8 + (_LARGEST_DOT - 8) * math.sqrt(share)


def _line_width(share: float) -> float:
    return 1 + 7 * math.sqrt(share)


def _centrality_table() -> Table:
    def figure(title: str, name: str, style: str) -> Column:
        return Column(
            title,
            lambda one: getattr(one, name),
            100,
            lambda one: f"{getattr(one, name):{style}}",
            right=True,
        )

    figures = [figure(name.capitalize(), name, style) for name, style in _MEASURES.items()]
    columns = [Column("Character", lambda one: one.character.name), *figures]
    return Table("Centrality", columns, key=lambda one: one.character.key)


class _Drawing(Plot):
    """It is saved whole, whatever is selected, and with a key."""

    def __init__(self, view: "NetworkView") -> None:
        super().__init__(view.casting.session, "Network of the cast")
        self._view = view

    def _writer(self, path: Path) -> Write:
        if path.suffix.lower() == ".csv":
            return super()._writer(path)
        self._view.draw(plainly=True)
        write = painted(path, self.title, self.size() + QSize(0, _KEY_HEIGHT), self._paint_with_key)
        self._view.draw()
        return write

    def _paint_with_key(self, painter: QPainter) -> None:
        self._paint(painter)
        colours, (caption, mentions, meetings) = theme.colours(), self._view.key()
        line, middle = QRectF(16, self.height(), self.width() - 32, _LARGEST_DOT), self.width() / 2
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.muted))
        painter.drawEllipse(QPointF(29, line.center().y()), _LARGEST_DOT / 2 - 1, _LARGEST_DOT / 2 - 1)
        painter.setPen(QPen(theme.translucent(colours.muted, 0.65), _line_width(1)))
        painter.drawLine(QPointF(middle, line.center().y()), QPointF(middle + 26, line.center().y()))
        painter.setPen(QColor(colours.ink))
        for left, text in (
            (36, f"named {counted(mentions, 'time')}"),
            (middle + 24, counted(meetings, "meeting")),
        ):
            painter.drawText(line.translated(left, 0), Qt.AlignmentFlag.AlignVCenter, text)
        painter.drawText(
            line.adjusted(0, _LARGEST_DOT + 4, 0, _KEY_HEIGHT), Qt.TextFlag.TextWordWrap, caption
        )


class NetworkView(SlowView):
    def __init__(self, casting: CastState) -> None:
        super().__init__(casting)
        self.network: Network | None = None
        self.edges: list[Edge] = []
        self._nodes: list[int] = []
        self.places = np.zeros((0, 2))
        self.window_size = named(
            QSpinBox(minimum=1, maximum=WIDEST_WINDOW, value=DEFAULT_WINDOW, singleStep=5, suffix=" words"),
            "Most words between two names that meet",
        )
        self.most = named(QSpinBox(minimum=2, maximum=80, value=16, suffix=" characters"), "Characters shown")
        self.proposed = QCheckBox("Proposals too")
        self.proposed.setChecked(True)
        self.plot = _Drawing(self)
        self.plot.hideAxis("left")
        self.plot.hideAxis("bottom")
        self.plot.setMouseEnabled(True, True)
        for part in (self.plot, self.plot.viewport()):  # The keyboard reaches the edges through the list.
            part.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plot.scene().sigMouseClicked.connect(self._on_click)
        self.pair = shrinkable(choice("Pair of characters", {}, lambda _: self._show_pair()), 30)
        self.passages = Table(
            "Passages",
            [CHAPTER, Column("Passage", lambda line: f"{line.match}{line.after.rpartition(' ')[0]} …")],
        )
        self.passages.horizontalHeader().hide()
        self.passages.opened.connect(lambda line: casting.passage_wanted.emit(line.start, line.end))
        self.first, self.last = (
            shrinkable(choice(f"{end} chapter", {}, partial(self._choose_chapter, end)))
            for end in ("First", "Last")
        )
        self._chapters: list[tuple[int, int]] = []  # the novel and start of each that is offered
        self.centralities = _centrality_table()
        self.centralities.opened.connect(lambda one: casting.choose([one.character.key]))
        self._measuring: Job | None = None
        self.lists, self._lists = named(QTabBar(expanding=False), "Lists"), QStackedWidget()
        for title, table in (("Passages", self.passages), ("Centrality", self.centralities)):
            self.lists.addTab(title)
            self._lists.addWidget(table)
        self._about = label(_ABOUT_PASSAGES, "muted", wrap=True)
        self._save_measures = button("Save table…", self._save_centralities)
        self._save_measures.hide()
        self.lists.currentChanged.connect(self._show_list)
        self.empty = EmptyState("", "")
        self._views = QStackedWidget()
        self._views.addWidget(self.plot)
        self._views.addWidget(self.empty)
        self._typing = QTimer(self, singleShot=True, interval=150)
        self._typing.timeout.connect(self.show_cast)
        for box in (self.window_size, self.most):
            box.valueChanged.connect(lambda: self._typing.start())
        self.proposed.toggled.connect(self.show_cast)
        controls = (label("Meet within"), self.window_size, self.most, self.proposed)
        top = row(*controls, STRETCH, button("Save…", self.plot.save_as, tip="As a picture or a table"))
        span = shared(row(label("From"), self.first, label("to"), self.last), 0, 1, 0, 1)
        pairs = row(self.lists, STRETCH, self.pair, self._save_measures, grow=self.pair)
        self.setLayout(
            column(top, span, self._views, pairs, self._about, self._lists, spacing=6, grow=self._views)
        )
        pass_focus(self, self.pair)

    @staticmethod
    def prepare(project: Project, novel: int) -> None:
        network(project.cast.of(novel), include_proposed=True)

    def show_waiting(self) -> None:
        self.network, self.edges = None, []
        self.pair.clear()
        self._show_pair()
        self.empty.say("", "Counting who meets whom…")
        self._views.setCurrentWidget(self.empty)

    def show_prepared(self) -> None:
        cast = self.casting.cast
        self._offer_chapters()
        chapters = cast.sections[self.first.currentIndex() : self.last.currentIndex() + 1]
        before, found = (
            self.network,
            network(cast, self.window_size.value(), self.proposed.isChecked(), chapters),
        )
        # A mere change of selection must not set off the measuring again.
        if before and _are_alike(before, found):
            found = before
        else:
            self.network = found
            self.centralities.set_rows([])
            self._measure()
        names, most = [one.name for one in found.characters], self.most.value()
        chosen = [at for at, one in enumerate(found.characters) if one.key in self.casting.chosen]
        shown = {*np.argsort(np.negative(found.counts), kind="stable")[:most].tolist(), *chosen[:most]}
        self.edges = sorted(
            (edge for edge in found.edges if shown.issuperset(edge)), key=lambda edge: -found.edges[edge]
        )
        self._nodes = sorted({node for edge in self.edges for node in edge})
        self.plot.table = [
            ("character", "other character", "meetings"),
            *((names[one], names[other], found.edges[one, other]) for one, other in self.edges),
        ]
        self._lay_out(found)
        self.empty.say("Nobody meets yet", _ADVICE)
        self._views.setCurrentWidget(self.plot if self.edges else self.empty)
        pairs = {f"{a} {b}": f"{names[a]} and {names[b]} ({found.edges[a, b]:,})" for a, b in self.edges}
        own = [f"{a} {b}" for a, b in self.edges if {a, b} & set(chosen)]
        fill(self.pair, pairs, own[0] if own and self.pair.currentData() not in own else None)
        self._show_pair()
        self._fit()

    def _offer_chapters(self) -> None:
        cast = self.casting.cast
        if (offered := [(cast.novel.id, part.start) for part in cast.sections]) != self._chapters:
            self._chapters, titles = offered, [part.caption for part in cast.sections]
            fill(self.first, dict(enumerate(titles)), 0)
            fill(self.last, dict(enumerate(titles)), len(titles) - 1)

    def _choose_chapter(self, end: str, chapter: int) -> None:
        if self.first.currentIndex() > self.last.currentIndex():
            (self.last if end == "First" else self.first).setCurrentIndex(chapter)
        self.show_cast()

    def _show_list(self, index: int) -> None:
        self._lists.setCurrentIndex(index)
        self._about.setText(_ABOUT_CENTRALITY if index else _ABOUT_PASSAGES)
        self.pair.setVisible(not index)
        self._save_measures.setVisible(bool(index))
        pass_focus(self, self.centralities if index else self.pair)
        self._set_list_height()
        self._measure()

    def _measure(self) -> None:
        found, session = self.network, self.casting.session
        self._save_measures.setEnabled(bool(self.centralities.rows))
        is_wanted = self.lists.currentIndex() and not self.centralities.rows

        def done(rows: list[Centrality]) -> None:
            if found is self.network:
                self.centralities.set_rows(rows)
            self._measure()

        if found and found.characters and is_wanted and self._measuring not in session.jobs:
            self._measuring = session.run(
                "Measuring the network", lambda *_: found.centralities(), done, self
            )

    def _save_centralities(self) -> None:
        span = self.first.currentText(), self.last.currentText()
        rows = [
            [one.character.name, *(round(getattr(one, name), 4) for name in _MEASURES), *span]
            for one in self.centralities.rows
        ]
        header = ["character", *_MEASURES, "first chapter", "last chapter"]
        save_table(
            self.casting.session, f"{self.casting.cast.novel.title} centrality", lambda: [header, *rows]
        )

    def key(self) -> tuple[str, int, int]:
        """A caption, and what the largest dot and the thickest line stand for."""
        found, first, last = self.network, self.first.currentText(), self.last.currentText()
        is_whole = self.last.currentIndex() - self.first.currentIndex() + 1 == self.first.count()
        span = "" if is_whole else f", {first}" if first == last else f", {first} to {last}"
        names = "Unreviewed proposals count too" if self.proposed.isChecked() else "Confirmed names only"
        caption = (
            f"{self.casting.cast.novel.title}{span}. Two characters meet where they are named within "
            f"{counted(self.window_size.value(), 'word')}. Each one's {_EDGES_PER_CHARACTER} strongest ties "
            f"are drawn. {names}."
        )
        if found is None or not self.edges:
            return caption, 0, 0
        return caption, max(found.counts), found.edges[self.edges[0]]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._set_list_height()
        self._fit()

    def _set_list_height(self) -> None:
        rows = (4, 8)[self.lists.currentIndex()] if self.height() > _ROOMY else 3
        self._lists.setFixedHeight(rows * self.passages.verticalHeader().defaultSectionSize())

    def _fit(self) -> None:
        """The ring takes the width that the names at its sides leave."""
        names = [self.network.characters[node].name for node in self._nodes] if self.network else []
        margin = max(map(self.fontMetrics().horizontalAdvance, names), default=0) + _LARGEST_DOT
        reach = 1.1 / max(1 - 2 * margin / self.width(), 0.25)
        self.plot.setRange(xRange=(-reach, reach), yRange=(-1.12, 1.12), padding=0)

    def _lay_out(self, found: Network) -> None:
        """On a ring, where no edge runs through a third character. Those who meet often are neighbours."""
        graph = networkx.Graph()
        graph.add_weighted_edges_from((*edge, found.edges[edge]) for edge in self.edges)
        circles = networkx.community.louvain_communities(graph, seed=1) if self.edges else []
        ring = [node for circle in sorted(circles, key=min) for node in sorted(circle)]
        # Even steps in height keep the names, which stand at the sides, clear of each other.
        heights = 1 - np.abs(np.linspace(-2, 2, len(ring), endpoint=False) + 1 / max(len(ring), 1))
        sides = np.where(np.arange(len(ring)) < len(ring) / 2, -1, 1)
        self.places = np.zeros((len(found.characters), 2))
        self.places[ring] = np.column_stack([sides * np.sqrt(1.15 - heights**2), heights])

    def curve(self, edge: Edge) -> NDArray[np.float64]:
        """Points along an edge, which bends towards the middle."""
        one, other = self.places[list(edge)]
        along = np.linspace(0, 1, _CURVE_POINTS)[:, None]
        # Neighbours' edges stay near the ring, and leave its middle to the others.
        pull = (one + other) / 2 * max(0.0, 0.9 - 0.7 * float(np.linalg.norm(one - other)))
        return (1 - along) ** 2 * one + 2 * along * (1 - along) * pull + along**2 * other

    def _show_pair(self) -> None:
        found, at = self.network, self.pair.currentIndex()
        spans = found.passages(*self.edges[at]) if found and self.edges else []
        self.passages.set_rows([Line(self.casting.cast, *span) for span in spans])
        self.passages.scrollToTop()
        self.draw()

    def draw(self, plainly: bool = False) -> None:
        """`plainly` leaves out what marks the selection."""
        if (found := self.network) is None:
            return
        picked = self.edges[self.pair.currentIndex()] if self.edges and not plainly else None
        colours, chosen = theme.colours(), [] if plainly else self.casting.chosen
        self.plot.clear()
        for edge in reversed(self._drawn(picked)):
            share = found.edges[edge] / found.edges[self.edges[0]]
            is_own = not chosen or any(found.characters[node].key in chosen for node in edge)
            colour = theme.translucent(
                colours.muted, (0.2 + 0.45 * math.sqrt(share)) * (1 if is_own else 0.3)
            )
            pen = pyqtgraph.mkPen(
                QColor(colours.accent) if edge == picked else colour, width=_line_width(share)
            )
            self.plot.addItem(pyqtgraph.PlotCurveItem(*self.curve(edge).T, pen=pen, antialias=True))
        sizes = [_dot_size(found.counts[node] / max(found.counts)) for node in self._nodes]
        brushes = [self.casting.colour(found.characters[node].key) for node in self._nodes]
        outline = pyqtgraph.mkPen(colours.paper, width=2)
        dots = pyqtgraph.ScatterPlotItem(pos=self.places[self._nodes], size=sizes, brush=brushes, pen=outline)
        for node in self._nodes:
            name = pyqtgraph.TextItem(
                found.characters[node].name, colours.ink, anchor=(int(self.places[node, 0] < 0), 0.5)
            )
            name.textItem.document().setDocumentMargin(_LARGEST_DOT / 2 + 3)
            name.setPos(*self.places[node])
            self.plot.addItem(name)
        self.plot.addItem(dots)

    def _drawn(self, picked: Edge | None) -> list[Edge]:
        """Each character's strongest edges. With all of them, nothing could be seen or clicked."""
        kept = {picked}
        for node in self._nodes:
            kept.update([edge for edge in self.edges if node in edge][:_EDGES_PER_CHARACTER])
        return [edge for edge in self.edges if edge in kept]

    def _on_click(self, event: Any) -> None:
        if self.network is None or not self.edges:
            return
        box = self.plot.getViewBox()
        click, pixel = box.mapSceneToView(event.scenePos()), np.array(box.viewPixelSize())

        def away(points: NDArray[np.float64]) -> NDArray[np.float64]:
            return np.linalg.norm((points - (click.x(), click.y())) / pixel, axis=1)

        distances = away(self.places[self._nodes])
        if distances.min() < 1.5 * _NEAR:
            self.casting.choose([self.network.characters[self._nodes[distances.argmin()]].key])
            return
        drawn = self._drawn(self.edges[self.pair.currentIndex()])
        distances = np.array([away(self.curve(edge)).min() for edge in drawn])
        if distances.min() < _NEAR:
            self.pair.setCurrentIndex(self.edges.index(drawn[distances.argmin()]))
            self._show_pair()
