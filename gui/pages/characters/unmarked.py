"""Words with a capital that are in no mention, and people who are known by a role."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QStackedWidget

from engine.characters.model import ROLE
from engine.characters.unmarked import Unmarked
from engine.project import Project
from gui.concordance import hit_table
from gui.focus import pass_focus
from gui.pages.characters.cast_state import CastState
from gui.pages.characters.passages import CHAPTER, Line
from gui.pages.characters.picker import PickDialog, Picker
from gui.pages.characters.view import SlowView
from gui.table import Column, Table
from gui.widgets import Elided, EmptyState, action, button, choice, column, panel, row, shared

_SHOWN = {None: "Words and roles", False: "Words with a capital", True: "Roles"}


class UnmarkedView(SlowView):
    def __init__(self, casting: CastState) -> None:
        super().__init__(casting)
        self._edits = self.project.cast.mentions
        self.shown = choice("Unmarked words shown", _SHOWN, lambda _: self.show_cast())
        columns = [
            Column("Not marked", lambda one: one.wording),
            Column(
                "Kind",
                lambda one: ROLE * one.is_role,
                70,
                about="A role is somebody without a name, such as “my aunt”.",
            ),
            Column("Places", lambda one: len(one.spans), 70, right=True),
        ]
        self.table = Table("Unmarked words", columns, key=lambda one: one.wording)
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.places = hit_table("Their places", CHAPTER)
        self.places.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._buttons = [
            self._command("Add to the cast", "A", self._add),
            self._command("Give to…", "G", self._choose),
            self._command("Nobody", "X", self._dismiss),
        ]
        for digit in range(1, 10):
            action(
                self.table, f"Propose it for character {digit}", partial(self._by_digit, digit), str(digit)
            )
        advice = Elided("muted")
        advice.set_text("Are any of these people? What you add or give is proposed in all its places.")
        lists = shared(column(self.table, self.places), 1, 1)
        self.empty, self._views = EmptyState("", ""), QStackedWidget()
        self._views.addWidget(panel(column(lists, row(*self._buttons, spacing=6), grow=lists)))
        self._views.addWidget(self.empty)
        self.setLayout(column(row(advice, self.shown, grow=advice), self._views, grow=self._views))
        pass_focus(self, self.table)
        self.table.selected.connect(self._show_places)
        self.table.opened.connect(lambda one: casting.passage_wanted.emit(*one.spans[0]))
        self.places.opened.connect(lambda line: casting.passage_wanted.emit(line.start, line.end))

    def _command(self, caption: str, key: str, run: Callable[[Unmarked], object]) -> QPushButton:
        made = button(f"{caption} ({key})", lambda: [run(one) for one in self.table.selected_rows()])
        action(self.table, f"Of an unmarked word, {caption.lower()}", made.click, key)
        return made

    def show_choice(self) -> None:
        """The list does not depend on who is selected."""

    @staticmethod
    def prepare(project: Project, novel: int) -> None:
        project.cast.unmarked(novel)

    def show_waiting(self) -> None:
        self.table.set_rows([])
        self.empty.say("", "Reading the novel…")
        self._views.setCurrentWidget(self.empty)

    def show_prepared(self) -> None:
        at, roles = max(self.table.currentIndex().row(), 0), self.shown.currentData()
        found = [
            one for one in self.project.cast.unmarked(self.casting.novel) if roles in (None, one.is_role)
        ]
        self.table.set_rows(found)
        if found and not self.table.selected_rows():
            self.table.selectRow(min(at, len(found) - 1))
        self.empty.say("Nothing is left", "The chapters that are not done have no such words without a mark.")
        self._views.setCurrentIndex(0 if found else 1)
        self._show_places()
        if found and self.window().focusWidget() in (None, self, self.empty, self.shown):
            self.table.setFocus()

    def _show_places(self) -> None:
        chosen = self.table.selected_rows()
        self.places.set_rows([Line(self.casting.cast, *span) for one in chosen for span in one.spans])
        for each in self._buttons:
            each.setEnabled(bool(chosen))

    def _give(self, one: Unmarked, name: str) -> bool:
        novel, kind = self.casting.novel, ROLE if one.is_role else ""
        return self.casting.edit(lambda: self._edits.propose(novel, one.spans, name, kind))

    def _add(self, one: Unmarked) -> None:
        self._give(one, one.wording)

    def _choose(self, one: Unmarked) -> None:
        picker = Picker(self.casting, one.wording)
        PickDialog(self, f"Who is “{one.wording}”?", picker, "Propose", partial(self._give, one)).open()

    def _by_digit(self, digit: int) -> None:
        if character := self.casting.with_digit(digit):
            for one in self.table.selected_rows():
                self._give(one, character.name)

    def _dismiss(self, one: Unmarked) -> None:
        self.casting.edit(lambda: self._edits.dismiss(self.casting.novel, one.spans))
