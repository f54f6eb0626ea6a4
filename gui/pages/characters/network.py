"""Who is named near whom, as a drawing. Importing this is slow."""

import math
from typing import Any

import networkx
import numpy as np
import pyqtgraph
from numpy.typing import NDArray
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QSpinBox, QStackedWidget

from engine.characters.network import DEFAULT_WINDOW, WIDEST_WINDOW, Network, network
from engine.project import Project
from gui import theme
from gui.focus import pass_focus
from gui.pages.characters.cast_state import CastState
from gui.pages.characters.passages import CHAPTER, Line
from gui.pages.characters.view import SlowView
from gui.plots import Plot
from gui.table import Column, Table
from gui.widgets import STRETCH, EmptyState, button, choice, column, fill, label, named, row, shrinkable

Edge = tuple[int, int]
_NEAR = 9  # pixels between a click and what it means
_EDGES_PER_CHARACTER = 4
_CURVE_POINTS = 80
_LARGEST_DOT = 26
_ROOMY = 480  # pixels of height
_ADVICE = "Find or mark the names of two characters, allow more words between them, or count proposals too."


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
        self.plot = Plot(casting.session, "Network of the cast")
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
        self.empty = EmptyState("", "")
        self._views = QStackedWidget()
        self._views.addWidget(self.plot)
        self._views.addWidget(self.empty)
        self._typing = QTimer(self, singleShot=True, interval=150)
        self._typing.timeout.connect(self.show_cast)
        for box in (self.window_size, self.most):
            box.valueChanged.connect(lambda: self._typing.start())
        self.proposed.toggled.connect(self.show_cast)
        controls = (label("Within"), self.window_size, self.most, self.proposed)
        top = row(*controls, STRETCH, button("Save…", self.plot.save_as, tip="As a picture or a table"))
        pairs = row(label("Passages of"), self.pair, grow=self.pair)
        self.setLayout(column(top, self._views, pairs, self.passages, grow=self._views))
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
        self.network = found = network(self.casting.cast, self.window_size.value(), self.proposed.isChecked())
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

    def resizeEvent(self, event: QResizeEvent) -> None:
        rows = 5 if self.height() > _ROOMY else 3
        self.passages.setFixedHeight(rows * self.passages.verticalHeader().defaultSectionSize())
        self._fit()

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
        if found:
            self._draw(found, self.edges[at] if self.edges else None)

    def _draw(self, found: Network, picked: Edge | None) -> None:
        colours, chosen = theme.colours(), self.casting.chosen
        self.plot.clear()
        for edge in reversed(self._drawn(picked)):
            strength = math.sqrt(found.edges[edge] / found.edges[self.edges[0]])
            is_own = not chosen or any(found.characters[node].key in chosen for node in edge)
            colour = theme.translucent(colours.muted, (0.2 + 0.45 * strength) * (1 if is_own else 0.3))
            pen = pyqtgraph.mkPen(
                QColor(colours.accent) if edge == picked else colour, width=1 + 7 * strength
            )
            self.plot.addItem(pyqtgraph.PlotCurveItem(*self.curve(edge).T, pen=pen, antialias=True))
        sizes = [
            8 + (_LARGEST_DOT - 8) * math.sqrt(found.counts[node] / max(found.counts)) for node in self._nodes
        ]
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
