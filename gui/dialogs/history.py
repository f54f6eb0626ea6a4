"""The list of edits, and undo and redo."""

from datetime import datetime

from PySide6.QtWidgets import QDialogButtonBox

from engine.decisions.history import Step
from gui import theme
from gui.dialogs.common import Dialog
from gui.session import Session
from gui.table import Column, Table
from gui.widgets import button


def turn_history(session: Session, undo: bool) -> bool:
    project = session.project

    def turn() -> None:
        if step := project.history.undo() if undo else project.history.redo():
            session.announced.emit(f"{'Undone' if undo else 'Redone'}: {step.name}")

    return session.perform(turn)


def _faded(step: Step) -> str | None:
    return None if step.is_in_force else theme.colours().muted


def _when(step: Step) -> str:
    return f"{datetime.fromtimestamp(step.made_at / 1e6):%Y-%m-%d %H:%M}"


class HistoryDialog(Dialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session.front, "History")
        self._session, self._history = session, session.project.history
        columns = [
            Column("When", lambda step: step.id, 140, _when, _faded),
            Column("Edit", lambda step: step.name, colour=_faded),
            Column("Who", lambda step: step.annotator, 150, colour=_faded),
            Column("", lambda step: "" if step.is_in_force else "undone", 80, colour=_faded),
        ]
        self.table = Table("Edits", columns, key=lambda step: step.id)
        self.table.selected.connect(self._update_buttons)
        self._undo = button("Undo", lambda: turn_history(session, True))
        self._redo = button("Redo", lambda: turn_history(session, False))
        self.rewind = button(
            "Undo back to here", self._rewind, tip="Undo the selected edit and your later ones"
        )
        for each in (self._undo, self._redo, self.rewind):
            self.buttons.addButton(each, QDialogButtonBox.ButtonRole.ActionRole)
        self.buttons.addButton(QDialogButtonBox.StandardButton.Close)
        self.arrange(self.table, width=820, height=480)
        session.changed.connect(self._refresh)
        self._refresh({"history"})

    def _refresh(self, topics: set[str]) -> None:
        if "history" in topics:
            self.table.set_rows(self._history.steps())
            self._update_buttons()

    def _update_buttons(self) -> None:
        last, chosen = self._history.next_undo(), self.table.selected_rows()
        self._undo.setEnabled(last is not None)
        self._redo.setEnabled(self._history.next_redo() is not None)
        self.rewind.setEnabled(bool(last and chosen and chosen[0].id <= last.id))

    def _rewind(self) -> None:
        earliest = min(step.id for step in self.table.selected_rows())
        while (
            (step := self._history.next_undo()) and step.id >= earliest and turn_history(self._session, True)
        ):
            pass
