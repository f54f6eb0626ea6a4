"""The Passages page: the tags, each with its search and its list."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QTabBar

from engine.codebook import codebook
from engine.codebook.questions import Question
from engine.passages import tags
from engine.wording import counted
from gui.dialogs.codebook import CodebookDialog
from gui.dialogs.common import ask
from gui.dialogs.tags import ask_new_tag, swatch, tag_colours
from gui.focus import pass_focus
from gui.pages.page import Page
from gui.pages.passages.finding import Finding
from gui.pages.passages.tagged import Tagged
from gui.session import Session
from gui.widgets import (
    STRETCH,
    EmptyState,
    action,
    button,
    choice,
    column,
    fill,
    label,
    named,
    panel,
    row,
    shrinkable,
)

_INVITATION = (
    "Collect deathbeds, proposals or railway journeys. Name a tag and give a few typical words, and "
    "Everafter offers the likeliest passages. You can also select text in any novel and press Ctrl+T."
)


class PassagesPage(Page):
    topics = (*tags.TOPICS, *codebook.TOPICS)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._tags: list[Question] = []
        self._chosen = ""
        self.tag = shrinkable(choice("Tag", {}, self.show_tag), 18)
        self.finding, self.tagged = Finding(session), Tagged(session)
        self.tabs, self._views = named(QTabBar(expanding=False), "Views"), QStackedWidget()
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for number, (title, view) in enumerate([("Find more", self.finding), ("Tagged", self.tagged)], 1):
            self.tabs.setTabToolTip(self.tabs.addTab(title), f"Alt+{number}")
            self._views.addWidget(view)
            action(self, f"Show “{title}”", partial(self.tabs.setCurrentIndex, number - 1), f"Alt+{number}")
        self.tabs.currentChanged.connect(self._turn)
        self.hidden, self.reveal = label("", "muted"), button("Show them…", self._reveal, "link")

        edit = button("Edit…", lambda: CodebookDialog(session, self._chosen).open())
        bar = row(self.tabs, self.tag, edit, button("New tag…", self._add), STRETCH)
        self._withheld = panel(row(self.hidden, self.reveal, STRETCH))
        self._work = panel(column(bar, self._withheld, self._views, grow=self._views))
        self._first = button("New tag…", self._add, "primary")
        self._empty = EmptyState("No tags yet", _INVITATION, self._first)
        self.setLayout(column(self._work, self._empty, margin=10))

    @property
    def _view(self) -> Page:
        return self.tagged if self.tabs.currentIndex() else self.finding

    def _add(self) -> None:
        ask_new_tag(self.session, lambda tag: self.find_more(tag.id))

    def find_more(self, tag: str) -> None:
        self.show_tag(tag)
        self.tabs.setCurrentIndex(0)
        self.setFocus()

    def show_tag(self, tag: str) -> None:
        self._chosen = tag
        self.refresh(set())

    def _turn(self, place: int) -> None:
        self._views.setCurrentIndex(place)
        pass_focus(self, self._view)
        self.setFocus()

    def _reveal(self) -> None:
        question = (
            "You will see what other people have tagged, and your search will learn from it and leave out "
            "what they have read. Your answers to those passages will no longer count as independent."
        )
        if ask(self, question, "Show them"):
            self.session.perform(lambda: self.project.visibility.finish(self._chosen))

    def refresh(self, changed: set[str]) -> None:
        project = self.project
        self._tags = project.codebook.of_passages()
        ids, colours = [tag.id for tag in self._tags], tag_colours(self._tags)
        self._work.setVisible(bool(ids))
        self._empty.setVisible(not ids)
        pass_focus(self, self._view if ids else self._first)
        if not ids:
            return
        self._chosen = self._chosen if self._chosen in ids else ids[0]
        captions = {tag.id: f"{tag.name}  ({project.tags.count(tag):,})" for tag in self._tags}
        fill(self.tag, captions, self._chosen)
        for place, id in enumerate(ids):
            self.tag.setItemIcon(place, swatch(colours[id]))
        hidden = project.tags.hidden(self._chosen)
        self.hidden.setText(f"Hidden while you work blind: {counted(hidden, 'answer')} by other people.")
        self._withheld.setVisible(hidden > 0)
        self.reveal.setVisible(not project.visibility.is_locked())
        self.finding.show_tag(self._chosen)
        self.tagged.show_tag(self._chosen)
