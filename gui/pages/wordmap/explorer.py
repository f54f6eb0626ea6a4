"""The Map tab: one map, or two side by side with a linked selection."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QBoxLayout, QCheckBox, QSizePolicy, QSplitter, QWidget

from engine.embeddings.comparison import counterpart
from engine.embeddings.stability import NEIGHBOURS
from gui.pages.wordmap.canvas import Canvas
from gui.pages.wordmap.colouring import COLOURINGS, colour
from gui.pages.wordmap.inspector import Inspector
from gui.pages.wordmap.layers import Scenery
from gui.pages.wordmap.legend import Legend
from gui.pages.wordmap.opening import OpenMap
from gui.pages.wordmap.picture import SIZE, paint_picture
from gui.pages.wordmap.search import SearchBox
from gui.saving import PICTURES, painted, save_file
from gui.session import Session
from gui.widgets import STRETCH, button, choice, column, label, panel, row

_LAYOUTS = {"tsne": "Clusters (t-SNE)", "pca": "Broad view (PCA)"}


class Explorer(QWidget):
    def __init__(self, session: Session, check_seeds: Callable[[], object]) -> None:
        super().__init__()
        self._session = session
        self.maps: list[OpenMap] = []
        self.side, self.terms = 0, list[int]()
        self.canvases = [Canvas(), Canvas()]
        self._titles = [label(role="heading"), label(role="heading")]
        self._halves = [
            panel(column(title, canvas, spacing=2, grow=canvas))
            for title, canvas in zip(self._titles, self.canvases, strict=True)
        ]
        for side, canvas in enumerate(self.canvases):
            canvas.picked.connect(partial(self.select, side))
            self._titles[side].setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.legend, self.inspector = Legend(), Inspector(session, check_seeds)
        self.legend.filtered.connect(self._draw)
        self.inspector.wanted.connect(self.go_to)

        self.search = SearchBox()
        self.search.found.connect(self.go_to)
        self.search.missed.connect(session.announced)
        self.colouring = choice("Colour by", COLOURINGS, lambda _: self._recolour())
        self.projection = choice("Layout", _LAYOUTS, lambda _: self._rearrange())
        self.characters_only = QCheckBox("Characters only")
        self.characters_only.toggled.connect(self._rearrange)
        self.lasso = button(
            "Lasso", self._use_lasso, "switch", "Draw around points to list them (or hold Shift)"
        )
        self.lasso.setCheckable(True)
        fit = button("Show all", self.fit, tip="Bring all points into view (Home)")

        looks = label("Colour by"), self.colouring, self.projection, self.characters_only
        tools = row(self.search, *looks, STRETCH, self.lasso, fit, grow=self.search)
        halves = row(*self._halves, spacing=6)
        self._board = row(halves, self.legend, spacing=6, grow=halves)
        splitter = QSplitter(Qt.Orientation.Horizontal, childrenCollapsible=False, handleWidth=10)
        splitter.addWidget(panel(self._board))
        splitter.addWidget(self.inspector)
        splitter.setStretchFactor(0, 1)
        splitter.setSizes([700, 310])
        self.setLayout(column(tools, splitter, grow=splitter))

    def show_maps(self, maps: list[OpenMap]) -> None:
        """The selection moves over to the new maps, as far as they have its words."""
        before, self.maps = self.maps, maps
        moved = [counterpart(term, before[self.side].map, maps[0].map) for term in self.terms]
        self._halves[1].setVisible(len(maps) > 1)
        # One map leaves room beside it for the legend, and two leave room below.
        direction = QBoxLayout.Direction
        self._board.setDirection(direction.TopToBottom if len(maps) > 1 else direction.RightToLeft)
        self.legend.set_upright(len(maps) == 1)
        for title, canvas, each in zip(self._titles, self.canvases, maps, strict=False):
            title.setText(each.saved.name)
            title.setVisible(len(maps) > 1)
            canvas.setAccessibleName(f"Word map: {each.saved.name}")
        self.search.maps = [each.map for each in maps]
        self.side, self.terms = 0, [term for term in moved if term is not None]
        self._recolour()
        if [each.map for each in before] != [each.map for each in maps]:
            self.fit()
            # The canvases get their final size only in the next turn.
            QTimer.singleShot(0, self, self.fit)
        self.inspector.show_terms(maps, self.side, self.terms)

    def select(self, side: int, terms: list[int]) -> None:
        self.side, self.terms = side, terms
        self._mark()
        for canvas in self.canvases[: len(self.maps)]:
            if len(terms) == 1 and canvas.scenery.selected:
                canvas.reveal(canvas.scenery.selected[0])
        self.inspector.show_terms(self.maps, side, terms)

    def go_to(self, side: int, term: int) -> None:
        self.select(side, [term])

    def fit(self) -> None:
        for canvas in self.canvases[: len(self.maps)]:
            canvas.fit()

    def start_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def save_picture(self, side: int) -> None:
        canvas, name = self.canvases[side], self.maps[side].saved.name
        view = canvas.view.viewRect() if self.isVisible() else None
        caption = f"{self.maps[side].caption} · {self.projection.currentText()}"
        paint = partial(paint_picture, canvas.scenery, view, caption)

        def write(path: Path) -> None:
            painted(path, name, SIZE, paint)(path)

        save_file(self._session, f"{name}.png", PICTURES, lambda _: write)

    def _recolour(self) -> None:
        self._colouring = colour([each.map for each in self.maps], self.colouring.currentData())
        self.legend.set_groups(self._colouring.groups)
        self._draw()

    def _draw(self) -> None:
        groups, hidden = self._colouring.groups, self.legend.hidden_names()
        visible = np.array([group.name not in hidden for group in groups])
        for canvas, each, members in zip(self.canvases, self.maps, self._colouring.members, strict=False):
            shown = visible[members] & (each.map.is_character | (not self.characters_only.isChecked()))
            canvas.draw(Scenery(each.map, self.projection.currentData(), groups, members, shown.nonzero()[0]))
        self._mark()

    def _mark(self) -> None:
        """Ring the selection on each map, and a single term's neighbours there."""
        home = self.maps[self.side].map
        for canvas, each in zip(self.canvases, self.maps, strict=False):
            linked = (counterpart(term, home, each.map) for term in self.terms)
            there, near = [term for term in linked if term is not None], []
            if len(self.terms) == 1 and there:
                near = each.map.neighbours(there[0], NEIGHBOURS, self.characters_only.isChecked())
            canvas.select(there, [neighbour.term for neighbour in near])

    def _rearrange(self) -> None:
        self._draw()
        self.fit()

    def _use_lasso(self) -> None:
        for canvas in self.canvases:
            canvas.view.always_lasso = self.lasso.isChecked()
            canvas.setCursor(
                Qt.CursorShape.CrossCursor if self.lasso.isChecked() else Qt.CursorShape.ArrowCursor
            )
