"""What is known of the selected point: its nearest words and characters, and its passages."""

from collections.abc import Callable
from functools import partial
from itertools import zip_longest
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QTabWidget, QWidget

from engine.embeddings.comparison import counterpart, shared_neighbours
from engine.embeddings.model import Neighbour
from engine.embeddings.stability import NEIGHBOURS
from engine.wording import counted
from gui import theme
from gui.pages.wordmap.colouring import class_name
from gui.pages.wordmap.opening import OpenMap
from gui.pages.wordmap.passages import PassageList
from gui.session import Session
from gui.table import Column, Table
from gui.widgets import STRETCH, button, column, label, named, panel, row

_LISTED = 30
_ADVICE = (
    "Click a point, or search for a word, to see its nearest words and characters and the passages in "
    "which it occurs.\n\nDrag to move the map, and scroll to zoom. Hold Shift and draw around points to "
    "list them.\n\nA flat picture cannot keep all like words together. "
    "Trust the lists over the distances."
)
_SIMILARITY = "1 means that two words keep the same company (cosine similarity)."
_RARE = " †\N{NO-BREAK SPACE}marks what is too rare to trust."


class Inspector(QStackedWidget):
    wanted = Signal(int, int)  # side and term

    def __init__(self, session: Session, check_seeds: Callable[[], object]) -> None:
        super().__init__()
        self._maps: list[OpenMap] = []
        self._terms: list[int | None] = []
        self._side = 0
        self.title, self.facts = label(role="title", wrap=True), label(role="muted", wrap=True)
        self.warning, self.overlap = label(wrap=True), label(role="muted", wrap=True)
        self.warning.setStyleSheet(f"color: {theme.colours().happy}")
        self.words, self.characters = Table("Nearest words", []), Table("Nearest characters", [])
        self.passages, self._sample = PassageList(session), label(role="muted", wrap=True)
        self._check = button("Check for chance…", check_seeds, "link")
        self.tabs = named(QTabWidget(), "About the selected point")
        named(self.tabs.tabBar(), "About the selected point")
        self.tabs.addTab(self.words, "Words")
        self.tabs.addTab(self.characters, "Characters")
        self.tabs.addTab(panel(column(self.passages, self._sample, grow=self.passages)), "Passages")
        self.tabs.currentChanged.connect(self._explain)
        for table in (self.words, self.characters):
            table.opened.connect(partial(self._follow, table))
            table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 7)
        parts = self.title, self.facts, self.warning, self.tabs, self.overlap, row(self._check, STRETCH)
        self._one = panel(column(*parts, spacing=4, grow=self.tabs))

        self.lassoed, self._count = Table("Selected words", []), label(role="title")
        self.lassoed.opened.connect(lambda term: self.wanted.emit(self._side, term))
        self._many = panel(column(self._count, self.lassoed, grow=self.lassoed))
        self._none = panel(column(label(_ADVICE, "muted", wrap=True), STRETCH, margin=6))
        self.tabs.setMinimumHeight(90)
        for part in (self._none, self._one, self._many):
            self.addWidget(part)
        self.setMinimumSize(240, 200)

    def show_terms(self, maps: list[OpenMap], side: int, terms: list[int]) -> None:
        self._maps, self._side = maps, side
        shown: QWidget = [self._none, self._one, self._many][min(len(terms), 2)]
        if shown is self._one:
            self._show_one(terms[0])
        elif shown is self._many:
            word_map = maps[side].map
            self._count.setText(f"{len(terms):,} selected")
            counts = Column(
                "Count", word_map.counts.item, 70, lambda term: f"{word_map.counts[term]:,}", right=True
            )
            _fill(self.lassoed, [Column("Word or character", word_map.full_name), counts], terms)
        self.setCurrentWidget(shown)

    def _show_one(self, term: int) -> None:
        word_map = self._maps[self._side].map
        self._terms = [counterpart(term, word_map, each.map) for each in self._maps]
        sides = list(zip(self._maps, self._terms, strict=True))
        counts = [f"{each.map.counts[at]:,}" if at is not None else "not" for each, at in sides]
        times = counted(int(word_map.counts[term]), "time")
        novels = word_map.novels_of(term)
        kind = class_name(word_map, word_map.classes[term])
        self.title.setText(word_map.names[term])
        self.facts.setText(
            (novels[0].title if len(novels) == 1 else counted(len(novels), "novel") if novels else kind)
            + (f" · {times}" if len(sides) == 1 else " · {} on the left, {} on the right".format(*counts))
            + " · unreviewed" * any(novel.proposed for novel in novels)
        )
        self.warning.setText(f"{'Rarely named' if novels else 'A rare word'}: the neighbours may be chance.")
        self.warning.setVisible(any(at is not None and each.map.is_rare[at] for each, at in sides))
        for table in (self.words, self.characters):
            lists = [
                [] if at is None else each.map.neighbours(at, _LISTED, table is self.characters)
                for each, at in sides
            ]
            _fill(
                table,
                self._columns(term) if len(sides) == 1 else self._paired(lists),
                list(zip_longest(*lists)),
            )
        places = word_map.places(term)
        self.passages.show_places(places)
        self._sample.setText(f"{len(places)} of them, spread evenly over the novels.")
        self._sample.setVisible(bool(len(places) < word_map.counts[term]))
        self._explain()

    def _explain(self) -> None:
        stability, term = self._maps[0].stability, self._terms[self._side]
        if len(self._maps) > 1 and term is not None:
            one, other = self._maps[self._side].map, self._maps[1 - self._side].map
            shared = shared_neighbours(term, one, other, NEIGHBOURS)
            note = f"{len(shared)} of the {NEIGHBOURS} nearest words are the same. ● is in both lists."
        elif stability:
            note = "Recurs: in how many other trainings it is among the ten nearest."
        else:
            note = "Neighbours change from one training to the next."
        listing = self.tabs.currentWidget() in (self.words, self.characters)
        self.overlap.setText(note + _RARE)
        self.overlap.setVisible(listing)
        self._check.setVisible(listing and len(self._maps) == 1 and not stability)

    def _columns(self, term: int) -> list[Column]:
        stability = self._maps[0].stability
        columns = [
            Column("Nearest", lambda row: row[0].name, text=lambda row: self._name(0, row[0])),
            Column(
                "Similarity",
                lambda row: row[0].cosine,
                84,
                lambda row: f"{row[0].cosine:.2f}",
                right=True,
                about=_SIMILARITY,
            ),
        ]
        if stability:

            def recurs(row: tuple[Neighbour]) -> int:
                return stability.recurrence(term, row[0].term)

            columns.append(
                Column(
                    "Recurs", recurs, 66, lambda row: f"{recurs(row)} of {len(stability.runs)}", right=True
                )
            )
        return columns

    def _paired(self, lists: list[list[Neighbour]]) -> list[Column]:
        def side_column(side: int) -> Column:
            one, other = self._maps[side].map, self._maps[1 - side].map
            theirs = {neighbour.term for neighbour in lists[1 - side]}

            def shared(row: Any) -> bool:
                return bool(row[side]) and counterpart(row[side].term, one, other) in theirs

            def text(row: Any) -> str:
                return (
                    f"{row[side].cosine:.2f} {'● ' * shared(row)}{self._name(side, row[side])}"
                    if row[side]
                    else ""
                )

            title = ["Left map", "Right map"][side]
            accent = theme.colours().accent
            return Column(
                title,
                lambda row: row[side] and row[side].cosine,
                0,
                text,
                lambda row: accent if shared(row) else None,
            )

        return [side_column(0), side_column(1)]

    def _name(self, side: int, neighbour: Neighbour) -> str:
        return "† " * bool(self._maps[side].map.is_rare[neighbour.term]) + neighbour.name

    def _follow(self, table: Table, row: tuple[Neighbour | None, ...]) -> None:
        side = min(table.currentIndex().column(), len(row) - 1)
        if neighbour := row[side]:
            self.wanted.emit(side, neighbour.term)


def _fill(table: Table, columns: list[Column], rows: list[Any]) -> None:
    table.set_rows([])
    table.set_columns(columns)
    table.set_rows(rows)
    table.scrollToTop()
