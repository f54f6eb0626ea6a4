"""The Map tab: one map, or two side by side with a linked selection."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QSplitter, QWidget

from engine.embeddings.comparison import counterpart
from engine.embeddings.projection import layouts_of_few
from engine.embeddings.stability import NEIGHBOURS
from engine.embeddings.vectors import Vectors
from gui import theme
from gui.jobs import Job
from gui.pages.wordmap.canvas import Canvas
from gui.pages.wordmap.choosing import cast_choices, chosen_cast
from gui.pages.wordmap.colouring import colour, colourings
from gui.pages.wordmap.inspector import Inspector
from gui.pages.wordmap.layers import Scenery
from gui.pages.wordmap.legend import Legend
from gui.pages.wordmap.opening import OpenMap
from gui.pages.wordmap.picture import SIZE, paint_picture
from gui.pages.wordmap.search import SearchBox
from gui.saving import PICTURES, painted, save_file
from gui.session import Session
from gui.widgets import STRETCH, button, choice, column, fill, label, panel, row, shrinkable, tooltip

_LAYOUTS = {"tsne": "Clusters", "pca": "Broad view"}
_METHODS = {"tsne": "t-SNE", "pca": "PCA"}
_ABOUT_LAYOUTS = (
    "Clusters (t-SNE) keeps close words together, but the gaps mean little.\n"
    "Broad view (PCA) shows the two directions in which words differ most."
)
_WORDS_TOO, _SELECTED = "words", "selected"
_LAYOUTS_KEPT = 8
_Cast = tuple[int, tuple[int, ...]]  # a saved map, and some of its terms


class Explorer(QWidget):
    def __init__(self, session: Session, check_seeds: Callable[[], object]) -> None:
        super().__init__()
        self._session = session
        self.maps: list[OpenMap] = []
        self.side, self.terms = 0, list[int]()
        self._picked: dict[int, list[int]] = {}  # for each saved map, when only the selected are shown
        self._layouts: dict[_Cast, dict[str, Vectors]] = {}
        self._laying_out: Job | None = None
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
        self.colouring = shrinkable(choice("Colour by", {}, lambda _: self._recolour()))
        self.projection = choice("Layout", _LAYOUTS, lambda _: self._rearrange())
        self.projection.setToolTip(tooltip(_ABOUT_LAYOUTS))
        self.which = shrinkable(choice("What is shown", {}, lambda _: self._choose()), 17)
        self.lasso = button(
            "Lasso", self._use_lasso, "switch", "Draw around points to list them (or hold Shift)"
        )
        self.lasso.setCheckable(True)
        fit = button("Show all", self.fit, tip="Bring all points into view (Home)")

        looks = label("Colour by"), self.colouring, self.projection
        tools = row(self.search, self.which, *looks, STRETCH, self.lasso, fit, grow=self.search)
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
        casts = cast_choices(self.search.maps)
        fill(self.which, {_WORDS_TOO: "Words and characters", _SELECTED: "Selected characters"} | casts)
        fill(self.colouring, colourings(self.search.maps))
        self._recolour()
        if [each.saved.id for each in before] != [each.saved.id for each in maps]:
            self.fit()
            # The canvases get their final size only in the next turn.
            QTimer.singleShot(0, self, self.fit)
        self.inspector.show_terms(maps, self.side, self.terms)

    def select(self, side: int, terms: list[int]) -> None:
        self.side, self.terms = side, terms
        self._mark()
        for canvas in self.canvases[: len(self.maps)]:
            if len(terms) == 1 and canvas.scenery.selected and not self.characters_only:
                canvas.reveal(canvas.scenery.selected[0])
        self.inspector.show_terms(self.maps, side, terms)

    @property
    def characters_only(self) -> bool:
        return self.which.currentData() != _WORDS_TOO

    def go_to(self, side: int, term: int) -> None:
        if self.characters_only and term not in self.canvases[side].scenery.shown:
            self.which.setCurrentIndex(0)
            self._choose()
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
        alone = f" of {len(canvas.scenery.shown):,} characters by themselves" * self.characters_only
        sizes = " · the larger a point, the more often named" * self.characters_only
        caption = (
            f"{self.maps[side].caption} · {_METHODS[self.projection.currentData()]} layout{alone}{sizes}"
        )
        paint = partial(paint_picture, canvas.scenery, view, caption)

        def write(path: Path) -> None:
            with theme.on_white_paper():
                painted(path, name, SIZE, paint)(path)

        save_file(self._session, f"{name}.png", PICTURES, lambda _: write)

    def _choose(self) -> None:
        if self.which.currentData() == _SELECTED:
            self._picked = {
                each.saved.id: [term for term in canvas.scenery.selected if term in each.map.characters]
                for canvas, each in zip(self.canvases, self.maps, strict=False)
            }
            if not any(self._picked.values()):
                self._session.announced.emit("Draw around some characters with the lasso first.")
                self.which.setCurrentIndex(0)
        if self.characters_only and self.colouring.currentData() == "class":
            by = "novel" if len(self.maps[0].map.novels) > 1 else "gender"
            self.colouring.setCurrentIndex(self.colouring.findData(by))
        self._recolour()
        self.fit()

    def _chosen(self, each: OpenMap) -> NDArray[np.bool_]:
        which = self.which.currentData()
        terms = self._picked.get(each.saved.id, []) if which == _SELECTED else chosen_cast(each.map, which)
        return np.isin(np.arange(len(each.map)), terms) | (which == _WORDS_TOO)

    def _recolour(self) -> None:
        maps, by = [each.map for each in self.maps], self.colouring.currentData()
        self._colouring = found = colour(maps, by, own_shapes=self.characters_only)
        used = [members[self._chosen(each)] for each, members in zip(self.maps, found.members, strict=True)]
        self.legend.set_groups([found.groups[at] for at in np.unique(np.concatenate(used))])
        self._draw()

    def _draw(self) -> None:
        groups, hidden, layout = (
            self._colouring.groups,
            self.legend.hidden_names(),
            self.projection.currentData(),
        )
        visible = np.array([group.name not in hidden for group in groups])
        for canvas, each, members in zip(self.canvases, self.maps, self._colouring.members, strict=False):
            shown = np.flatnonzero(visible[members] & self._chosen(each))
            places = self._own_layouts(each, shown).get(layout) if self.characters_only else None
            canvas.draw(Scenery(each.map, layout, groups, members, shown, places))
        self._mark()

    def _own_layouts(self, each: OpenMap, shown: NDArray[np.intp]) -> dict[str, Vectors]:
        """Of these characters by themselves. Until a job has made them, the map's own layout serves."""
        cast = each.saved.id, tuple(shown.tolist())

        def work(*_: object) -> dict[str, Vectors]:
            places = np.zeros((2, len(each.map), 2), np.float32)
            places[:, shown] = layouts_of_few(each.map.vectors[shown])
            return {"pca": places[0], "tsne": places[1]}

        def done(layouts: dict[str, Vectors]) -> None:
            self._layouts = dict(list(self._layouts.items())[-_LAYOUTS_KEPT:]) | {cast: layouts}
            self._rearrange()

        if cast not in self._layouts and self._laying_out not in self._session.jobs:
            self._laying_out = self._session.run("Laying out the characters", work, done, self)
        return self._layouts.get(cast, {})

    def _mark(self) -> None:
        """Ring the selection on each map, and a single term's neighbours there."""
        home = self.maps[self.side].map
        for canvas, each in zip(self.canvases, self.maps, strict=False):
            linked = (counterpart(term, home, each.map) for term in self.terms)
            there, near = [term for term in linked if term is not None], []
            if len(self.terms) == 1 and there:
                near = each.map.neighbours(there[0], NEIGHBOURS, self.characters_only)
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
