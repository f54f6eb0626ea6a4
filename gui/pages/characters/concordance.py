"""Every mention of a character or an alias in its context, to be sorted out in bulk."""

from collections import Counter
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QStackedWidget

from engine.characters.model import (
    CONFIRMED,
    DISPUTED,
    DOUBTFUL,
    IN_BULK,
    INSPECTED,
    STATUS_NAMES,
    WAYS,
    Mentions,
    Span,
)
from engine.characters.occurrences import near_words
from engine.wording import counted
from gui import theme
from gui.concordance import hit_table
from gui.focus import pass_focus
from gui.pages.characters.cast_state import CastState
from gui.pages.characters.passages import CHAPTER, Line
from gui.pages.characters.picker import PickDialog, Picker
from gui.pages.characters.view import View
from gui.table import Column
from gui.widgets import (
    Elided,
    EmptyState,
    action,
    button,
    choice,
    column,
    fill,
    label,
    row,
    search_box,
    shared,
    shrinkable,
)

_SHOWN: dict[str, Callable[[Mentions], NDArray[np.bool_]]] = {
    "All mentions": lambda mentions: np.ones(len(mentions), bool),
    "Not yet confirmed": lambda mentions: mentions.status != CONFIRMED,
    "Doubtful": lambda mentions: mentions.status == DOUBTFUL,
    "Confirmed": lambda mentions: mentions.status == CONFIRMED,
    "Accepted in bulk": lambda mentions: mentions.ways == WAYS.index(IN_BULK),
    "Disputed": lambda mentions: mentions.status == DISPUTED,
}
_CONTEXT = 80  # characters on either side, in which the search looks
# More rows than fit on a screen cannot have been looked at together.
_MOST_INSPECTED = 30
_CHARACTER, _MATCH = 2, 4  # the columns
_ADVICE = (
    "Select rows with Shift or Ctrl, or all with Ctrl+A. A digit gives them to that character. "
    "Enter opens a row in the text."
)


class ConcordanceView(View):
    def __init__(self, casting: CastState) -> None:
        super().__init__(casting)
        self._edits = self.project.cast.mentions
        self.title, self.count = Elided("heading"), Elided("muted")
        self.alias = shrinkable(choice("Alias", {}, lambda _: self.show_cast()), 12)
        self.shown = choice("Mentions shown", {name: name for name in _SHOWN}, lambda _: self.show_cast())
        self.search = search_box("Words nearby")
        self.search.textChanged.connect(lambda: self.show_cast())
        self._only: tuple[int, str, list[Span]] | None = None
        self._whole = button("Show all", self.show_choice, "link")
        status = Column(
            "✓",
            lambda line: line.status,
            30,
            lambda line: ("", "?", "✓", "≠")[line.status],
            lambda _: theme.colours().accent,
            about="✓ confirmed, ? doubtful, ≠ disputed between annotators. The rest are proposals.",
        )
        self.table = hit_table(
            "Concordance", status, CHAPTER, Column("Character", lambda line: line.owner.name, 120)
        )
        self.empty, self._views = EmptyState("", ""), QStackedWidget()
        self._views.addWidget(self.table)
        self._views.addWidget(self.empty)
        self.context = label("", wrap=True)
        self.context.setTextFormat(Qt.TextFormat.RichText)
        self.context.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.context.setFixedHeight(4 * self.fontMetrics().lineSpacing())
        self._buttons = [
            self._command("Accept", "Accept the selected rows", self._accept, "A"),
            self._command("Give to…", "Give the selected rows to a character", self._choose, "G"),
            self._command("Remove", "Remove the selected rows", self._remove, "X", "Delete"),
        ]
        for digit in range(1, 10):
            action(
                self.table,
                f"Give the selection to character {digit}",
                partial(self._by_digit, digit),
                str(digit),
            )
        top = shared(row(self.title, self._whole, self.search, self.alias, self.shown, spacing=6), 3, 0, 2)
        action(
            self.search,
            "Go from the search to the concordance",
            self.table.setFocus,
            "Down",
            "Return",
            "Enter",
        )
        bottom = row(self.count, *self._buttons, spacing=6, grow=self.count)
        self.setLayout(column(top, self._views, self.context, bottom, grow=self._views))
        pass_focus(self, self.table)
        self.table.selected.connect(self._describe)
        self.table.opened.connect(lambda line: casting.passage_wanted.emit(line.start, line.end))

    def _command(self, caption: str, name: str, run: Callable[[], None], *keys: str) -> QPushButton:
        made = button(f"{caption} ({keys[0]})", run)
        action(self.table, name, made.click, *keys)
        return made

    def show_choice(self) -> None:
        self._only = None
        self._start_anew()

    def show_only(self, title: str, spans: list[Span]) -> None:
        """Just these mentions, whoever has them."""
        self._only = (self.casting.novel, title, spans)
        self.search.clear()
        self.shown.setCurrentIndex(0)
        self._start_anew()

    def _start_anew(self) -> None:
        fill(self.alias, {"": ""})
        self.show_cast()
        self.table.scrollToTop()

    def show_cast(self) -> None:
        cast, chosen = self.casting.cast, self.casting.chosen
        only = self._only if self._only and self._only[0] == cast.novel.id else None
        chosen = [] if only else chosen
        keys = chosen or list(cast.positions)
        self._whole.setVisible(only is not None)
        aliases: Counter[str] = Counter()
        for key in chosen:
            aliases.update(cast.get(key).aliases)
        fill(
            self.alias,
            {"": "All aliases"} | {alias: f"{alias} ({count:,})" for alias, count in aliases.most_common()},
        )
        self.alias.setVisible(bool(chosen))
        alias = self.alias.currentData()
        mentions = cast.mentions_of(keys, [alias] if alias else None)
        mentions = mentions.at(only[2]) if only else mentions
        mentions = mentions.take(_SHOWN[self.shown.currentData()](mentions))
        mentions = mentions.take(near_words(cast.text, mentions, self.search.text(), _CONTEXT))
        lines = zip(mentions.starts.tolist(), mentions.ends.tolist(), mentions.status.tolist(), strict=True)
        self.table.set_rows([Line(cast, *line) for line in lines])
        widths = [
            self.fontMetrics().horizontalAdvance(cast.aliases[at]) for at in np.unique(mentions.aliases)
        ]
        self.table.setColumnWidth(_MATCH, min(max([48, *widths]) + 24, 150))
        self.table.setColumnHidden(_CHARACTER, len(chosen) == 1)
        names = ", ".join(cast.get(key).name for key in chosen)
        self.title.set_text(only[1] if only else names or "All characters")
        self.empty.say(
            "No such mentions",
            "Choose another character on the right, clear the search, or show all mentions.",
        )
        self._views.setCurrentWidget(self.table if len(mentions) else self.empty)
        self._describe()

    def _describe(self) -> None:
        lines, total = self.table.selected_rows(), len(self.table.rows)
        self.count.set_text(f"{len(lines):,} of {total:,} selected" if lines else counted(total, "mention"))
        for each in self._buttons:
            each.setEnabled(bool(lines))
        self.context.setText(_ADVICE)
        if len(lines) == 1:
            line, owner = lines[0], lines[0].owner
            self.count.set_text(f"{owner.name} · {STATUS_NAMES[line.status]} · {line.chapter}")
            self.context.setText(line.marked_up(self.casting.colour(owner.key), self.width() // 4))

    def _decide(self, change: Callable[[int, list[Span], str], object]) -> bool:
        """Afterwards the next row is selected, so that one key after another works down the list."""
        lines, rows = self.table.selected_rows(), self.table.rows
        spans = [(line.start, line.end) for line in lines]
        how = INSPECTED if len(spans) <= _MOST_INSPECTED else IN_BULK
        following = rows[rows.index(lines[-1]) + 1 :][:1]
        if not self.casting.edit(lambda: change(self.casting.novel, spans, how)):
            return False
        self.table.select({(line.novel, line.start) for line in following})
        if following:
            self.table.scrollTo(self.table.currentIndex())
        self.table.setFocus()
        return True

    def _accept(self) -> None:
        self._decide(self._edits.accept)

    def _remove(self) -> None:
        self._decide(self._edits.remove)

    def _give(self, name: str) -> bool:
        return self._decide(lambda novel, spans, how: self._edits.give(novel, spans, name, how))

    def _by_digit(self, digit: int) -> None:
        if self.table.selected_rows() and (character := self.casting.with_digit(digit)):
            self._give(character.name)

    def _choose(self) -> None:
        question = f"Give {counted(len(self.table.selected_rows()), 'mention')} to whom?"
        PickDialog(self, question, Picker(self.casting, ""), "Give", self._give).open()
