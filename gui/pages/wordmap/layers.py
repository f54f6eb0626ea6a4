"""What a view of a map is made of, for the screen and for saved pictures alike."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPen

from engine.embeddings.model import WordMap
from engine.embeddings.vectors import Vectors
from gui import theme
from gui.pages.wordmap.colouring import Group

Terms = NDArray[np.intp]
_SMALLEST_CHARACTER, _LARGEST_CHARACTER = 8, 16
# The commonest words are `the`, `of` and their like, which say least about a region of the map.
_SMALL_WORDS = 150
# In the turn for labels: the characters who go before any word, and how much later the rarely named come.
_LEADING_CHARACTERS, _RARE_DELAY = 100, 4


class Look(NamedTuple):
    shape: str
    size: float
    colour: str = "black"
    opacity: float = 0
    outline: float = 0

    def brush(self) -> QBrush:
        return QBrush(theme.translucent(self.colour, self.opacity))

    def pen(self) -> QPen:
        return QPen(QColor(theme.colours().ink), self.outline) if self.outline else QPen(Qt.PenStyle.NoPen)


class Layer(NamedTuple):
    """Points from the bottom up. Point i looks like `looks[kinds[i]]`."""

    points: Vectors
    looks: list[Look]
    kinds: NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Scenery:
    word_map: WordMap
    layout: str  # "tsne" or "pca"
    groups: list[Group]
    members: NDArray[np.intp]  # each term's position in `groups`
    shown: Terms
    # In place of the map's own layout: one that was made for the shown characters alone.
    places: Vectors | None = None
    selected: list[int] = field(default_factory=list)
    related: list[int] = field(default_factory=list)  # the neighbours of a term that is selected alone

    @property
    def points(self) -> Vectors:
        if self.places is not None:
            return self.places
        return self.word_map.tsne if self.layout == "tsne" else self.word_map.pca

    def bounds(self, within: QRectF | None = None) -> QRectF | None:
        """Around the points that are shown, or those of them within a rectangle."""
        points = self.points[self.shown]
        if within:
            points = points[(abs(points - within.center().toTuple()) <= (within.size() / 2).toTuple()).all(1)]
        if not len(points):
            return None
        low, size = points.min(0).tolist(), np.ptp(points, axis=0).tolist()
        # A cast's labels need room at the edges.
        margin = (0.04 if self.places is None else 0.09) * float(max(size) or np.ptp(self.points)) or 1
        return QRectF(*low, *size).adjusted(-margin, -margin, margin, margin)

    def words(self) -> Layer:
        # Frequent words go on top of rare ones, and the background behind both.
        words = self.shown[~self.word_map.is_character[self.shown]][::-1]
        behind = np.array([group.background for group in self.groups])
        words = words[np.argsort(~behind[self.members[words]], kind="stable")]
        size = float(np.clip(round(20 - 4 * np.log10(len(self.points))), 3, 8))

        def look(term: int) -> Look:
            group = self.groups[self.members[term]]
            return Look(group.shape, size, group.colour, 0.25 if group.background else 0.75)

        return self._layer(words, self._group_looks()[words], look)

    def characters(self) -> Layer:
        """The larger, the more often named. The rarely named are pale and have no outline."""
        cast, rare = self.shown[self.word_map.is_character[self.shown]][::-1], self.word_map.is_rare
        sizes = 2 * np.round(2.5 + 1.5 * np.log10(self.word_map.counts)).astype(np.intp)
        sizes = sizes.clip(_SMALLEST_CHARACTER, _LARGEST_CHARACTER)

        def look(term: int) -> Look:
            group = self.groups[self.members[term]]
            return Look(group.shape, int(sizes[term]), group.colour, *((0.5, 0) if rare[term] else (1, 1)))

        return self._layer(cast, ((self._group_looks() * _LARGEST_CHARACTER + sizes) * 2 + rare)[cast], look)

    def rings(self) -> Layer:
        related = self._shown_related()
        chosen = Look("o", 20, outline=3) if len(self.selected) == 1 else Look("o", 8, outline=1)
        selected = self._placed_selection()
        kinds = np.repeat([0, 1], [len(related), len(selected)])
        return Layer(self.points[related + selected], [Look("o", 11, outline=1.5), chosen], kinds)

    def label_order(self) -> Terms:
        """The selection and its neighbours. Then protagonists, and characters and words by frequency."""
        is_character, first = self.word_map.is_character, self._placed_selection() + self._shown_related()
        of_characters = np.cumsum(is_character) * np.where(self.word_map.is_rare, _RARE_DELAY, 1)
        of_characters[[term for term, one in self.word_map.characters.items() if one.protagonist]] = 0
        of_words = _LEADING_CHARACTERS + (np.cumsum(~is_character) - _SMALL_WORDS) % len(is_character)
        turns = np.where(is_character, of_characters, of_words)
        rest = self.shown[~np.isin(self.shown, first)]
        return np.r_[np.array(first, np.intp), rest[np.argsort(turns[rest], kind="stable")]]

    def _placed_selection(self) -> list[int]:
        return [term for term in self.selected if self.places is None or term in self.shown]

    def _shown_related(self) -> list[int]:
        return [term for term in self.related if term in self.shown]

    def _group_looks(self) -> NDArray[np.intp]:
        """A number for each term, which is the same if their groups look the same."""
        numbers: dict[object, int] = {}
        looks = [(group.shape, group.colour, group.background) for group in self.groups]
        return np.array([numbers.setdefault(look, len(numbers)) for look in looks])[self.members]

    def _layer(self, terms: Terms, alike: NDArray[np.intp], look: Callable[[int], Look]) -> Layer:
        _, examples, kinds = np.unique(alike, return_index=True, return_inverse=True)
        return Layer(self.points[terms], [look(term) for term in terms[examples].tolist()], kinds)
