"""The list of a tag's passages, with the selected one in its novel."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from engine.errors import Problem
from engine.passages import tags
from engine.passages.labels import DISPUTED, NO, OVERRULED, SKIPPED, WAITING, YES, PassageLabel
from engine.passages.quoting import Quoter
from engine.wording import counted
from gui import theme
from gui.dialogs.tags import ask_comment
from gui.focus import pass_focus
from gui.pages.page import Page
from gui.reading.pane import ReadingPane, marks_of
from gui.session import Session
from gui.table import Column, Table
from gui.widgets import STRETCH, action, button, choice, column, label, row

_ANSWERS = {YES: "Tagged", NO: "Turned down", SKIPPED: "Skipped"}
_STANDINGS = {WAITING: "needs more", DISPUTED: "not settled", OVERRULED: "overruled"}
_ABOUT_STANDING = "Empty if it counts. Otherwise it needs more annotators, or a colleague said otherwise."


class Tagged(Page):
    topics = tags.TOPICS

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._tag = ""
        self._quoter = Quoter(self.project)
        self._names: dict[int, str] = {}
        self._books = self.project.novels.by_id()
        self.answer = choice("Answer", _ANSWERS, lambda _: self.refresh(set()))
        self.summary, self.pane = label("", "muted"), ReadingPane(session)
        # Sorting by the words would read every novel, so passages go by length and chapters by place.
        columns = [
            Column("Novel", lambda each: self._books[each.novel].title, 170),
            Column("Year", lambda each: self._books[each.novel].year, 55, right=True),
            Column("Chapter", lambda each: each.start, 110, partial(self._quoted, Quoter.chapter)),
            Column(
                "At",
                lambda each: self._quoter.position(each),
                58,
                lambda each: f"{self._quoter.position(each):.0%}",
                right=True,
                about="How far through the story it stands",
            ),
            Column("Passage", lambda each: each.end - each.start, text=partial(self._quoted, Quoter.opening)),
            Column("By", lambda each: self._names[each.annotator], 90),
            Column("In the team", lambda each: _STANDINGS.get(each.standing, ""), 110, about=_ABOUT_STANDING),
            Column("Comment", lambda each: each.comment, 150),
        ]
        self.table = Table("Passages", columns, key=lambda each: each[:5])
        self.table.selected.connect(self._show_selected)
        self.table.opened.connect(lambda _: self.pane.setFocus())
        self.comment, self.remove = button("Comment…", self._comment), button("Take back", self._remove)
        action(self.table, "Take back the selected answers", self._remove, "Delete")
        halves = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        halves.addWidget(self.table)
        halves.addWidget(self.pane)
        halves.setSizes([1000, 1000])
        bar = row(self.answer, self.summary, STRETCH, self.comment, self.remove)
        self.setLayout(column(bar, halves, grow=halves))
        pass_focus(self, self.table)

    def _quoted(self, read: Callable[[Quoter, PassageLabel], str], given: PassageLabel) -> str:
        """Only the rows in view are read, since a tag may be in thousands of novels."""
        with suppress(Problem):
            if not self.project.is_locked():
                return read(self._quoter, given)
        return "…"

    def show_tag(self, tag: str) -> None:
        if tag != self._tag:
            self._tag = tag
            self.mark_stale()

    def refresh(self, changed: set[str]) -> None:
        project = self.project
        if self._books is not project.novels.by_id():
            self._books, self._quoter = project.novels.by_id(), Quoter(project)
        self._names = {id: person.name for id, person in project.people.all().items()}
        rows = (
            project.tags.given(self._tag, self.answer.currentData())
            if project.codebook.find(self._tag)
            else []
        )
        rows = sorted(rows, key=lambda each: self._books[each.novel].title.casefold())
        self.table.set_rows(rows)
        novels = counted(len({each.novel for each in rows}), "novel")
        self.summary.setText(f"{counted(len(rows), 'passage')} in {novels}" if rows else "None yet.")
        if rows and not self.table.selected_rows():
            self.table.select({self.table.rows[0][:5]})
        self._show_selected()

    def _show_selected(self) -> None:
        chosen: list[PassageLabel] = self.table.selected_rows()
        me = self.project.people.current()
        is_mine = bool(chosen) and all(me and each.annotator == me.id for each in chosen)
        self.remove.setEnabled(is_mine)
        self.comment.setEnabled(is_mine and len(chosen) == 1)
        self.pane.setVisible(bool(self.table.rows))
        if len(chosen) == 1 and not (
            self.pane.reader.hasFocus() and self.pane.novel == self._books[chosen[0].novel]
        ):
            self.pane.show_novel(self.project, self._books[chosen[0].novel])
            self.pane.reader.set_marks(
                "passage", marks_of([chosen[0].span], theme.translucent(theme.colours().marker, 0.4))
            )
            self.pane.reader.go_to(chosen[0].start, 0.15)

    def _comment(self) -> None:
        ask_comment(self.session, self.table.selected_rows()[0])

    def _remove(self) -> None:
        self.session.perform(lambda: self.project.tags.remove(self.table.selected_rows()))
