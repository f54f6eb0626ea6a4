"""The Library: every novel in a table, and a search across their texts."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QSplitter, QStackedLayout

from engine.codebook.labels import BLIND
from engine.decisions import people
from engine.endings import endings
from engine.errors import StorageProblem
from engine.learning import review
from engine.learning.queues import SELECTION
from engine.library.novel import Novel
from engine.text.language import language
from engine.wording import counted
from gui import importing
from gui.focus import pass_focus
from gui.pages.library.dialogs import DetailsDialog, ExcludeDialog, JoinDialog
from gui.pages.library.hits import Hits
from gui.pages.library.rows import (
    ARC_COLUMN,
    SHOWN,
    SUGGESTION_COLUMN,
    ArcDelegate,
    Row,
    SuggestionDelegate,
    columns_for,
    rows_of,
)
from gui.pages.page import Page, after_a_frame
from gui.session import Session
from gui.table import Table
from gui.widgets import (
    STRETCH,
    EmptyState,
    Keys,
    action,
    button,
    choice,
    column,
    fill,
    label,
    menu_button,
    panel,
    row,
    search_box,
)

Chosen = list[Novel]
_NO_NOVELS = (
    "No novels yet",
    "Drop files or a folder on this window. Everafter reads plain text, TEI, EPUB and HTML.",
)
_MANY = 1000  # novels: reading them again and listing them would together hold the window
_BLIND = "Blind mode: suggestions and arcs appear once you have labelled a novel."


class LibraryPage(Page):
    topics = (*endings.INPUTS, endings.RESULTS, review.MODE, "remarks")

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._rows: list[Row] = []
        self._fields: list[str] = []
        self._conditions: dict[QAction, Callable[[Chosen], object]] = {}
        self.table = Table("Novels", columns_for([]), key=lambda each: each.novel.id)
        self.table.setItemDelegateForColumn(ARC_COLUMN, ArcDelegate(self))
        self._seen: set[int] = set()
        self._noting = QTimer(self, singleShot=True, interval=0)
        self._noting.timeout.connect(self._note_seen)
        self.table.setItemDelegateForColumn(SUGGESTION_COLUMN, SuggestionDelegate(self, self._on_shown))
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.table.opened.connect(lambda each: session.review(each.novel.id))
        self.table.selected.connect(self._on_selection)
        self._add_actions()
        pass_focus(self, self.table)

        self.filter, self.search = search_box("Filter by title, author, …"), search_box("Search in all texts")
        self.shown = choice("Show", {name: name for name in SHOWN}, lambda _: self._filter())
        self.language = choice("Language", {"": "All languages"}, lambda _: self._filter())
        self.filter.textChanged.connect(self._filter)
        self.hits = Hits(session)
        typing = QTimer(self, singleShot=True, interval=250)
        typing.timeout.connect(lambda: self.hits.search(self.search.text()))
        self.search.textChanged.connect(lambda: typing.start())
        action(self, "Filter the novels", self.filter.setFocus, QKeySequence.StandardKey.Find)
        action(self, "Search in all texts", self.search.setFocus, "Ctrl+Shift+F")

        adding = [
            action(self, "Novels…", lambda: importing.add_files(session)),
            action(self, "A folder of novels…", lambda: importing.add_folder(session)),
            action(self, "Details from a table…", lambda: importing.add_details(session)),
            action(self, "Labels from a table…", lambda: importing.add_labels(session)),
        ]
        self._menu = menu_button("Selected", self.table.actions())
        self.review = button("Review these", self._review, "primary", "Label the novels shown, in this order")
        self.count, self._mode = label("", "muted"), label("", "muted")
        tools = row(
            menu_button("Add", adding),
            self._menu,
            self.filter,
            self.shown,
            self.language,
            self.search,
            self.review,
        )
        split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        split.addWidget(panel(column(self.table, row(self.count, STRETCH, self._mode), spacing=4)))
        split.addWidget(self.hits)
        self._views = QStackedLayout(self)
        self._views.addWidget(panel(column(tools, split, margin=10, grow=split)))
        self._empty = EmptyState(
            *_NO_NOVELS,
            button("Add a folder…", lambda: importing.add_folder(session), "primary"),
            button("Add files…", lambda: importing.add_files(session)),
        )
        self._views.addWidget(self._empty)
        session.job_started.connect(self._say_why_empty)
        session.job_ended.connect(self._say_why_empty)
        session.library_selection = self._selection

    def _on_shown(self, novel: int) -> None:
        if novel not in self._seen:
            self._seen.add(novel)
            self._noting.start()

    def _note_seen(self) -> None:
        # Painting must not wait for the file. If it is locked, the next row that appears tries again.
        with suppress(StorageProblem):
            self.project.visibility.see_suggestions(self._seen)

    def _say_why_empty(self) -> None:
        jobs = self.session.jobs
        self._empty.say(
            *((f"{jobs[0].title}…", "The novels appear here in a moment.") if jobs else _NO_NOVELS)
        )

    def _add_actions(self) -> None:
        session, novels, labels = self.session, self.project.novels, self.project.labels

        def add(
            text: str, run: Callable[[Chosen], Any], condition: Callable[[Chosen], object], *keys: Keys
        ) -> None:
            self._conditions[action(self.table, text, lambda: run(self._chosen()), *keys)] = condition

        def edit(change: Callable[[list[int]], None]) -> Callable[[Chosen], bool]:
            return lambda chosen: session.perform(lambda: change([novel.id for novel in chosen]))

        def one(chosen: Chosen) -> bool:
            return len(chosen) == 1

        add("Open in Review", lambda chosen: session.review(chosen[0].id), one)
        add("Open in Characters", lambda chosen: session.cast_wanted.emit(chosen[0].id), one)
        add("Edit details…", lambda chosen: DetailsDialog(session, chosen).open(), bool, "F2")
        add(
            "Withdraw my label",
            edit(lambda ids: labels.withdraw(ids[0])),
            lambda chosen: one(chosen) and chosen[0].id in labels.mine(),
        )
        add(
            "Join as volumes…",
            lambda chosen: JoinDialog(session, chosen).open(),
            lambda chosen: len(chosen) > 1,
        )
        add(
            "Separate the volumes",
            edit(lambda ids: novels.split(ids[0])),
            lambda chosen: one(chosen) and len(chosen[0].volumes) > 1,
        )
        add("Replace the text…", lambda chosen: importing.replace_text(session, chosen[0].id), one)
        add("Exclude…", lambda chosen: ExcludeDialog(session, chosen).open(), bool)
        add(
            "Include again",
            edit(lambda ids: novels.exclude(ids, None)),
            lambda chosen: any(novel.exclusion for novel in chosen),
        )
        add("Remove from the project", self._remove, bool, QKeySequence.StandardKey.Delete)

    def _remove(self, chosen: Chosen) -> None:
        if self.session.perform(lambda: self.project.novels.remove([novel.id for novel in chosen])):
            self.session.announced.emit(
                f"Removed {counted(len(chosen), 'novel')}. Undo brings everything back."
            )

    def _chosen(self) -> Chosen:
        return [each.novel for each in self.table.selected_rows()]

    def _selection(self) -> list[int]:
        chosen = self.table.selected_rows()
        present = self.project.novels.by_id()
        return [
            each.novel.id
            for each in (chosen if len(chosen) > 1 else self.table.rows)
            if each.novel.id in present
        ]

    def _review(self) -> None:
        if self.session.perform(lambda: self.project.review.start(SELECTION, self._selection())):
            self.session.page_wanted.emit("Review")

    def _on_change(self, topics: set[str]) -> None:
        if len(self._rows) < _MANY:
            super()._on_change(topics)
        else:
            after_a_frame(self, partial(super()._on_change, topics))

    def refresh(self, changed: set[str]) -> None:
        if not changed.isdisjoint(people.TOPICS):
            self._seen.clear()  # What one person saw says nothing of the next.
        self._rows = rows_of(self.project)
        self._views.setCurrentIndex(0 if self._rows else 1)
        if (fields := self.project.novels.field_names()) != self._fields:
            self._fields = fields
            self.table.set_columns(columns_for(fields))
        codes = sorted({each.novel.language for each in self._rows} - {""})
        if codes != [self.language.itemData(at) for at in range(1, self.language.count())]:
            fill(self.language, {"": "All languages"} | {code: language(code).name for code in codes})
        self.language.setVisible(len(codes) > 1)
        self._mode.setText(_BLIND if self.project.review.mode() == BLIND else "")
        self._filter()

    def _filter(self) -> None:
        words, code, is_shown = (
            self.filter.text().casefold().split(),
            self.language.currentData(),
            SHOWN[self.shown.currentData()],
        )
        self.table.set_rows(
            [
                each
                for each in self._rows
                if is_shown(each)
                and code in ("", each.novel.language)
                and all(word in each.searchable for word in words)
            ]
        )
        self.review.setEnabled(bool(self.table.rows))
        self._on_selection()

    def _on_selection(self) -> None:
        chosen, shown = self._chosen(), len(self.table.rows)
        for each, condition in self._conditions.items():
            each.setEnabled(bool(condition(chosen)))
        self._menu.setEnabled(bool(chosen))
        part = "" if shown == len(self._rows) else f"{shown:,} of "
        selected = f", {len(chosen):,} selected" if len(chosen) > 1 else ""
        advice = "" if shown else ". Clear the filter to see them again."
        self.count.setText(f"{part}{counted(len(self._rows), 'novel')}{selected}{advice}")
