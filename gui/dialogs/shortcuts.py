"""The sheet of keyboard shortcuts, gathered from the actions themselves."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from gui.dialogs.common import Dialog
from gui.table import Column, Table
from gui.workspace import PAGES, Workspace

if TYPE_CHECKING:
    from gui.window import Window

Lines = list[tuple[str, str]]  # what, and its keys

_READER = [
    ("Scroll", "Up, Down, Page Up, Page Down, Space"),
    ("Start or end of the story", "Home, End"),
    ("Select text", "Left, Right; with Shift"),
]


def _described(actions: list[QAction]) -> Lines:
    def keys(action: QAction) -> str:
        # Of a standard shortcut's bindings, the first is the usual one.
        return action.shortcut().toString(QKeySequence.SequenceFormat.NativeText).replace("Return", "Enter")

    named = {action.text().replace("&", "").split(":")[0].rstrip("…"): keys(action) for action in actions}
    return [(name, sequence) for name, sequence in named.items() if sequence]


class ShortcutsDialog(Dialog):
    def __init__(self, window: Window) -> None:
        super().__init__(window, "Keyboard shortcuts")
        columns = [
            Column("Where", lambda line: line[0], 110),
            Column("What", lambda line: line[1]),
            Column("Keys", lambda line: line[2], 260),
        ]
        self.table = Table("Keyboard shortcuts", columns)
        self.arrange(self.table, width=760, height=600)
        # The page in view comes first.
        self._places: dict[str, Lines] = {window.workspace.title: []} if window.workspace else {}
        self._places["Everywhere"] = _described(window.actions())
        self._add("Reading", _READER)
        if window.workspace:
            self._gather(window.workspace, list(PAGES))

    def _gather(self, workspace: Workspace, titles: list[str]) -> None:
        """A page a turn, since building them all at once would hold the window."""

        def add(page: QWidget) -> None:
            self._add(titles[0], _described(page.findChildren(QAction)))
            QTimer.singleShot(0, self, lambda: self._gather(workspace, titles[1:]))

        if titles:
            workspace.with_page(titles[0], add, self)

    def _add(self, place: str, lines: Lines) -> None:
        self._places[place] = lines
        self.table.set_rows([(place, *line) for place, lines in self._places.items() for line in lines])
