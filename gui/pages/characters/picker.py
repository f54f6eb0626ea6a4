"""Choose a character by typing a few letters of any name or alias."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from engine.characters.model import Character, tidy
from engine.text.table_words import plain
from gui import theme
from gui.dialogs.common import Dialog
from gui.focus import pass_focus
from gui.pages.characters.cast_state import CastState
from gui.table import Column, Table
from gui.widgets import column, label, named

_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


def matching(characters: list[Character], typed: str) -> list[Character]:
    """Those with a word that starts with each typed word. A whole name comes first, then parts of one."""
    wanted, found = plain(typed), []
    for character in characters:
        name = plain(character.name)
        for rank, words in enumerate([f" {name}", " ".join(["", name, *map(plain, character.aliases)])]):
            if all(f" {word}" in words for word in wanted.split()):
                found.append((-1 if name == wanted else rank, character))
                break
    return [character for _, character in sorted(found, key=lambda pair: pair[0])]


class _Option(NamedTuple):
    name: str
    remark: str
    mentions: int | None


class _Box(QLineEdit):
    def __init__(self, options: Table) -> None:
        super().__init__(placeholderText="Type a name or an alias")
        self._options = options

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _LIST_KEYS:
            QApplication.sendEvent(self._options, event)
        else:
            super().keyPressEvent(event)


class Picker(QWidget):
    changed = Signal()
    picked = Signal()

    def __init__(self, casting: CastState, new_name: str | None, without: Collection[str] = ()) -> None:
        """`new_name` is offered for a new character until something is typed. With None, none is offered."""
        super().__init__()
        self._cast, self._new_name = casting.cast, new_name
        self._characters = [one for one in casting.cast.characters if one.key not in without]
        columns = [
            Column("Name", lambda option: option.name),
            Column("Aliases", lambda option: option.remark, colour=lambda _: theme.colours().muted),
            Column("Mentions", lambda option: option.mentions, 64, right=True),
        ]
        self.options = Table("Characters", columns, key=lambda option: option.name)
        self.options.horizontalHeader().hide()
        self.options.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.options.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.box = named(_Box(self.options), "Character")
        self.box.textChanged.connect(self._filter)
        self.options.selected.connect(self.changed)
        self.options.doubleClicked.connect(self.picked)
        self.setLayout(column(self.box, self.options, spacing=4))
        pass_focus(self, self.box)
        self._filter()

    def name(self) -> str:
        return next((option.name for option in self.options.selected_rows()), "")

    def choose(self, name: str) -> None:
        self.options.select({name})
        self.options.scrollTo(self.options.currentIndex())

    def offer(self, new_name: str) -> None:
        self._new_name = new_name
        self._filter()

    def _filter(self) -> None:
        typed = tidy(self.box.text())
        options = [
            _Option(one.name, ", ".join(alias for alias in one.aliases if alias != one.name), one.count)
            for one in matching(self._characters, typed)
        ]
        name = typed or self._new_name
        if self._new_name is not None and name and not self._cast.named(name):
            options.insert(len(options) if typed else 0, _Option(name, "Add as a new character", None))
        self.options.set_rows(options)
        # Nobody is chosen for the user merely for being first in the cast.
        self.choose(options[0].name if typed and options else name or "")
        self.changed.emit()


class PickDialog(Dialog):
    """`on_pick` gets a name, and says whether its edit is saved."""

    def __init__(
        self,
        parent: QWidget,
        question: str,
        picker: Picker,
        caption: str,
        on_pick: Callable[[str], bool],
    ) -> None:
        super().__init__(parent, caption)
        self.picker = picker
        self.confirm_with(caption, lambda: on_pick(picker.name()))
        picker.picked.connect(self.confirm.click)
        picker.changed.connect(self._enable)
        self.arrange(label(question, "heading", wrap=True), picker, grow=picker, width=520, height=420)
        self._enable()
        picker.setFocus()

    def _enable(self) -> None:
        self.confirm.setEnabled(bool(self.picker.name()))
