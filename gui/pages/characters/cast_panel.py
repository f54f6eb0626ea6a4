"""The cast beside the text, and what can be done to whole characters."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QSizePolicy, QStackedWidget

from engine.characters.model import ENTRY_KINDS, Character
from engine.wording import counted
from gui.dialogs.common import ask
from gui.pages.characters.cast_state import CastState
from gui.pages.characters.cast_table import CastTable
from gui.pages.characters.details import Details
from gui.pages.characters.dialogs import SplitDialog
from gui.pages.characters.picker import PickDialog, Picker, matching
from gui.pages.characters.view import View
from gui.widgets import STRETCH, action, button, card, choice, column, label, row, search_box

_NARROWEST = 380  # pixels, which leave room for a name
_STEPS = (
    "Each name in the text is a proposal until you confirm it.\n"
    "1. Answer the Checks.\n"
    "2. Look under Unmarked for names that were missed.\n"
    "3. Select characters here, to merge or describe them.\n"
    "4. Choose Done, above."
)
_WHEN_DONE = "This novel is done. Select a character to see the details."


def _is_of_kind(kind: str, character: Character) -> bool:
    return character.kind == kind


_FILTERS: dict[str, Callable[[Character], bool]] = {
    "All": lambda one: True,
    "To check": lambda one: one.confirmed < one.count,
    "Confirmed": lambda one: one.confirmed == one.count,
    **{f"{kind.capitalize()}s": partial(_is_of_kind, kind) for kind in ENTRY_KINDS},
}


class CastPanel(View):
    def __init__(self, casting: CastState, find_names: Callable[[], None]) -> None:
        super().__init__(casting)
        self._edits = self.project.cast.characters
        self._novel, self._order = 0, list[str]()
        self.table, self.details = CastTable(casting), Details(casting)
        self.search = search_box("Find a character")
        self.filter = choice("Characters shown", {name: name for name in _FILTERS}, lambda _: self._list())
        self.advice, self.start = label("", "muted", wrap=True), button("Find names", find_names, "primary")
        self.advice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._lists = QStackedWidget()
        self._lists.addWidget(self.table)
        self._lists.addWidget(card(STRETCH, self.advice, row(STRETCH, self.start, STRETCH), STRETCH))
        self._steps, self._below = label(_STEPS, "muted", wrap=True), QStackedWidget()
        self._below.addWidget(card(self._steps, STRETCH))
        self._below.addWidget(self.details)
        self._below.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        commands = {
            "Accept": (self._accept, "A", "Confirm all proposed mentions of the selected characters"),
            "Reject": (self._reject, "X", "This is nobody: take it out of the cast"),
            "Merge…": (self._merge, "M", "This is the same person as another"),
            "Split…": (self._split, "S", "Some of these aliases are somebody else"),
        }
        self.buttons = {
            name: button(name, run, tip=f"{tip} ({key})") for name, (run, key, tip) in commands.items()
        }
        self._menu = QMenu(self)
        for name, (_, key, _) in commands.items():
            keys = [key, "Delete"] if name == "Reject" else [key]
            caption = name.replace("…", " the character…") if "…" in name else f"{name} the character"
            self._menu.addAction(action(self.table, caption, partial(self._press, name), *keys))
        self._menu.addAction(action(self.table, "Rename the character", self._rename, "F2", "R"))
        self._menu.addAction(action(self.table, "Concordance", casting.concordance_wanted.emit, "C"))
        for digit in range(1, 10):
            action(self.table, f"Give the character the key {digit}", partial(self._pin, digit), str(digit))
        action(self.search, "Go from the find box to the cast", self.enter, "Down", "Return", "Enter")
        action(self.details, "Leave the details", self.table.setFocus, "Escape")

        top = row(self.search, self.filter, grow=self.search, spacing=6)
        buttons = row(*self.buttons.values(), spacing=6)
        self.setLayout(column(top, self._lists, self._below, buttons, grow=self._lists))
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.table.customContextMenuRequested.connect(self._open_menu)
        self.table.selected.connect(self._on_select)
        self.table.opened.connect(lambda one: self._go_to(one.key, 0))
        self.table.place_clicked.connect(self._go_to)
        self.search.textChanged.connect(self._list)
        self.details.name.returnPressed.connect(self.table.setFocus)
        self.nothing_yet = ""
        self.setMinimumWidth(_NARROWEST)

    def show_cast(self) -> None:
        # Rows keep their places while counts change. Newcomers go after whoever is above them by count.
        cast = self.casting.cast
        is_same = self._novel == cast.novel.id and 2 * len(cast.positions.keys() & self._order) > len(
            cast.positions
        )
        order = [key for key in self._order if key in cast.positions] if is_same else []
        known = set(order)
        for place, one in enumerate(cast.characters):
            if one.key not in known:
                order.insert(place, one.key)
        self._novel, self._order = cast.novel.id, order
        self.table.measure()
        self._list()

    def _list(self) -> None:
        characters = list(map(self.casting.cast.get, self._order))
        keep = _FILTERS[self.filter.currentData()]
        found = matching(characters, self.search.text()) if self.search.text() else characters
        shown = [one for one in found if keep(one)]
        self.table.blockSignals(True)
        self.table.set_rows(shown)
        self.table.blockSignals(False)
        self._lists.setCurrentIndex(0 if shown else 1)
        self.advice.setText(
            "No character fits. Clear the box above, or show all." if characters else self.nothing_yet
        )
        self._show_selection(scroll=False)

    def show_choice(self) -> None:
        self._show_selection(scroll=True)

    def _show_selection(self, scroll: bool) -> None:
        cast, chosen = self.casting.cast, self.casting.chosen
        if {one.key for one in self.table.selected_rows()} != set(chosen):
            self.table.blockSignals(True)
            self.table.select(set(chosen))
            self.table.blockSignals(False)
            if scroll and self.table.selected_rows():
                self.table.scrollTo(self.table.currentIndex())
        characters = [cast.get(key) for key in chosen]
        self.details.show_character(characters[0] if len(characters) == 1 else None)
        self._below.setCurrentIndex(len(characters) == 1)
        self._below.setVisible(bool(cast.characters))
        self._steps.setText(_WHEN_DONE if cast.is_done else _STEPS)
        self.buttons["Accept"].setEnabled(any(one.confirmed < one.count for one in characters))
        self.buttons["Reject"].setEnabled(bool(characters))
        self.buttons["Merge…"].setEnabled(bool(characters) and len(cast.characters) > 1)
        self.buttons["Split…"].setEnabled(len(characters) == 1 and len(characters[0].aliases) > 1)

    def _on_select(self) -> None:
        self.casting.choose([one.key for one in self.table.selected_rows()])

    def _press(self, name: str) -> None:
        self.buttons[name].click()

    def _open_menu(self, point: QPoint) -> None:
        if self.casting.chosen:
            self._menu.popup(self.table.viewport().mapToGlobal(point))

    def enter(self) -> None:
        """Put the focus on the cast, with a row selected."""
        if not self.table.selected_rows():
            self.casting.choose([one.key for one in self.table.rows[:1]])
        (self.table if self.table.rows else self.start if self.start.isVisible() else self.search).setFocus()

    def _go_to(self, key: str, offset: int) -> None:
        mentions = self.casting.cast.mentions_of(key)
        if len(mentions):
            self.casting.passage_wanted.emit(*mentions.spans()[np.abs(mentions.starts - offset).argmin()])

    def _pin(self, digit: int) -> None:
        if len(self.casting.chosen) == 1:
            self.casting.pin(self.casting.chosen[0], digit)

    def _rename(self) -> None:
        self.details.name.setFocus()
        self.details.name.selectAll()

    def _and_go_on(self, change: Callable[[int, list[str]], None]) -> None:
        """Select the next row afterwards, so that one key after another works down the cast."""
        keys, order = self.casting.chosen, [one.key for one in self.table.rows]
        last = max((order.index(key) for key in keys if key in order), default=len(order))
        if self.casting.edit(lambda: change(self.casting.novel, keys)):
            self.casting.choose([key for key in order[last + 1 :] if key in self.casting.cast.positions][:1])
            self.table.setFocus()

    def _accept(self) -> None:
        self._and_go_on(self._edits.accept)

    def _reject(self) -> None:
        confirmed = sum(self.casting.cast.get(key).confirmed for key in self.casting.chosen)
        if not confirmed or ask(
            self, f"This also removes {counted(confirmed, 'confirmed mention')}.", "Reject"
        ):
            self._and_go_on(self._edits.reject)

    def _merge(self) -> None:
        casting, cast, keys = self.casting, self.casting.cast, self.casting.chosen

        def merge(name: str) -> bool:
            into = cast.named(name)
            if into is None or not casting.edit(
                lambda: self._edits.merge(cast.novel.id, keys, into.key, len(keys) == 1)
            ):
                return False
            casting.choose([into.key])
            return True

        if len(keys) == 1:
            question, without = (
                f"Merge {cast.get(keys[0]).name} with whom? The fuller name is kept.",
                set(keys),
            )
        else:
            question, without = f"Which name should these {len(keys)} share?", cast.positions.keys() - keys
        PickDialog(self, question, Picker(casting, None, without), "Merge", merge).open()

    def _split(self) -> None:
        SplitDialog(self, self.casting, self.casting.cast.get(self.casting.chosen[0])).open()
