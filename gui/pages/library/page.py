"""The Library: every novel in a table, and a search across their texts."""

from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from textwrap import shorten
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QPushButton, QSplitter, QStackedLayout

from engine.characters.kinds import DONE
from engine.codebook import visibility
from engine.codebook.kinds import QUESTION, REMARKS, SAW_SUGGESTION
from engine.codebook.questions import FIRST_QUESTION
from engine.decisions import people
from engine.endings import endings
from engine.errors import Problem, StorageProblem
from engine.learning import review
from engine.learning.queues import SELECTION
from engine.library import inspections
from engine.library.novel import Novel
from engine.wording import counted
from gui import importing, preferences
from gui.focus import pass_focus
from gui.pages.library.columns import Field, Sight, Watched, columns_for
from gui.pages.library.dialogs import DetailsDialog, ExcludeDialog, JoinDialog
from gui.pages.library.filters import NOTHING, kinds_of_novels, parse, term
from gui.pages.library.hits import Hits
from gui.pages.library.rows import Row, Sheet, rows_of
from gui.pages.page import Page, after_a_frame
from gui.session import Session
from gui.table import Table
from gui.widgets import (
    EmptyState,
    Keys,
    action,
    button,
    choice,
    column,
    label,
    literal,
    menu_button,
    panel,
    row,
    search_box,
    tooltip,
)

Chosen = list[Novel]
_NO_NOVELS = (
    "No novels yet",
    "Drop files or a folder on this window. Everafter reads text, TEI, EPUB, HTML, Word, ODT, PDF and ZIP.",
)
_MANY = 1000  # novels: reading them again and listing them would together hold the window
_BLIND = "You label blind: the model's suggestion for a novel appears once you have labelled it."
_FILTERING = (
    "Words are found from their start: “wed” finds wedding, and “*roman” finds Heimatroman.\n"
    'A field: gender:female, genre:"social novel", ending:happy, genre:none\n'
    "A range: 1860-1880, -1850, words:100000-"
)
_HIDDEN, _SHOWN = "hidden columns", "shown columns"  # by the user's choice
_MOST_VALUES = 40


def _menu(text: str, offer: Callable[[QMenu], None]) -> QPushButton:
    """Its entries are made as it opens."""
    made = menu_button(text, [])
    made.menu().aboutToShow.connect(lambda: offer(made.menu()))
    return made


def _decade(each: Row) -> str:
    return f"{each.novel.year // 10}0-{each.novel.year // 10}9" if each.novel.year else ""


class LibraryPage(Page):
    topics = (
        *endings.INPUTS,
        endings.RESULTS,
        *visibility.TOPICS,
        review.DESK,
        REMARKS,
        DONE,
        *inspections.TOPICS,
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._rows: list[Row] = []
        self._sheets: dict[str, Sheet] = {}
        self._layout: object = None
        self._columns: list[Field] = columns_for([], [FIRST_QUESTION], set())
        self._kinds, self._advice = kinds_of_novels([]), ""
        self._conditions: dict[QAction, Callable[[Chosen], object]] = {}
        self.table = Table("Novels", self._columns, key=lambda each: each.novel.id)
        self._seen: dict[Sight, set[int]] = defaultdict(set)
        self._unrecorded: dict[Sight, set[int]] = defaultdict(set)
        self._noting = QTimer(self, singleShot=True, interval=0)
        self._noting.timeout.connect(self._note_seen)
        self._watched = Watched(self, lambda: self._columns, self._on_shown)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.table.opened.connect(lambda each: session.review(each.novel.id))
        self.table.selected.connect(self._on_selection)
        self._add_actions()
        pass_focus(self, self.table)

        self.filter, self.search = (
            search_box("Filter: a word, 1860-1880, gender:female"),
            search_box("Search in all texts"),
        )
        self.shown = choice("Show", {name: name for name in self._kinds}, lambda _: self._filter())
        self.filter.setToolTip(tooltip(_FILTERING))
        self.by_field, self.columns = (
            _menu("Filter by", self._offer_filters),
            _menu("Columns", self._offer_columns),
        )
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
        self.count, self._mode = label("", "muted", wrap=True), label("", "muted")
        tools = row(
            menu_button("Add", adding),
            self._menu,
            self.filter,
            self.by_field,
            self.shown,
            self.columns,
            self.search,
            self.review,
        )
        split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        split.addWidget(panel(column(self.table, row(self.count, self._mode, grow=self.count), spacing=4)))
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

    def _on_shown(self, sight: Sight, novel: int) -> None:
        if novel not in self._seen[sight]:
            self._seen[sight].add(novel)
            self._unrecorded[sight].add(novel)
            self._noting.start()

    def _note_seen(self) -> None:
        seeing = self.project.visibility
        # Painting must not wait for the file. If it is locked, the next row that appears tries again.
        with suppress(StorageProblem):
            for (kind, question), novels in self._unrecorded.items():
                if kind == SAW_SUGGESTION:
                    seeing.see_suggestions(novels, question)
                else:
                    seeing.see_labels(novels & self._sheets[question].others.keys(), question)
            self._unrecorded.clear()

    def _offer_filters(self, menu: QMenu) -> None:
        """Each field with few values, and how many novels have each."""
        menu.clear()
        for field in self._columns:
            # Counting gold labels would show them unrecorded.
            if not field.name or field.sight or field.name in ("title", "words", "file"):
                continue
            counts = Counter(
                _decade(each) if field.name == "year" else field.shown(each) for each in self._rows
            )
            values = menu.addMenu(literal(field.title))
            for value, count in sorted(counts.most_common(_MOST_VALUES)):
                caption = literal(f"{shorten(value, 60, placeholder='…') or f'({NOTHING})'}  ({count:,})")
                values.addAction(caption, partial(self._add_term, term(field, value)))

    def _add_term(self, added: str) -> None:
        self.filter.setText(f"{self.filter.text()} {added}".strip())

    def _offer_columns(self, menu: QMenu) -> None:
        menu.clear()
        for place, field in enumerate(self._columns[1:], 1):
            option = menu.addAction(literal(field.title), partial(self._toggle_column, place))
            option.setCheckable(True)
            option.setChecked(not self.table.isColumnHidden(place))

    def _toggle_column(self, place: int) -> None:
        title = self._columns[place].title
        now, before = (_SHOWN, _HIDDEN) if self.table.isColumnHidden(place) else (_HIDDEN, _SHOWN)
        preferences.put(now, sorted({*preferences.get(now, []), title}))
        preferences.put(before, sorted({*preferences.get(before, [])} - {title}))
        self._hide_columns()

    def _hide_columns(self) -> None:
        hidden, shown = preferences.get(_HIDDEN, []), preferences.get(_SHOWN, [])
        for place, field in enumerate(self._columns):
            is_shown = field.title in shown or (field.title not in hidden and field.is_telling(self._rows))
            self.table.setColumnHidden(place, not is_shown)

    def _say_why_empty(self) -> None:
        jobs = self.session.jobs
        self._empty.say(
            *((f"{jobs[0].title}…", "The novels appear here in a moment.") if jobs else _NO_NOVELS)
        )

    def _add_actions(self) -> None:
        session, novels = self.session, self.project.novels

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
            "Withdraw my labels",
            edit(lambda ids: self._withdraw(ids[0])),
            lambda chosen: one(chosen) and any(chosen[0].id in sheet.mine for sheet in self._sheets.values()),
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

    def _withdraw(self, novel: int) -> None:
        with self.project.edit(f"Withdraw the labels of “{self.project.novels.get(novel).title}”"):
            for question in self.project.codebook.of_novels():
                self.project.labels.of(question).withdraw(novel)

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
        if not changed.isdisjoint((*people.TOPICS, QUESTION)):
            self._seen.clear()  # What one person saw says nothing of the next.
            self._unrecorded.clear()
        questions = self.project.codebook.of_novels()
        self._sheets = {question.id: Sheet(self.project, question) for question in questions}
        self._rows = rows_of(self.project, self._sheets)
        self._views.setCurrentIndex(0 if self._rows else 1)
        with_team = {id for id, sheet in self._sheets.items() if sheet.has_team}
        if (layout := (self.project.novels.field_names(), questions, with_team)) != self._layout:
            self._layout, self._columns, self._kinds = (
                layout,
                columns_for(*layout),
                kinds_of_novels(questions),
            )
            self.table.set_rows([])
            self.table.set_columns(self._columns)
            for place, field in enumerate(self._columns):
                self.table.setItemDelegateForColumn(
                    place, self._watched if field.sight else self.table.itemDelegate()
                )
        self._hide_columns()
        self._mode.setText(
            _BLIND if self.project.visibility.suggestions() != self.project.novels.by_id().keys() else ""
        )
        self._filter()

    def _filter(self) -> None:
        is_shown, self._advice = self._kinds[self.shown.currentData()], "Clear the filter to see them again"
        try:
            passes = parse(self.filter.text(), self._columns)
        except Problem as problem:
            self._advice, passes = str(problem), lambda _: False
        self.table.set_rows([each for each in self._rows if is_shown(each) and passes(each)])
        self.review.setEnabled(bool(self.table.rows))
        self._on_selection()

    def _on_selection(self) -> None:
        chosen, shown = self._chosen(), len(self.table.rows)
        for each, condition in self._conditions.items():
            each.setEnabled(bool(condition(chosen)))
        self._menu.setEnabled(bool(chosen))
        part = "" if shown == len(self._rows) else f"{shown:,} of "
        selected = f", {len(chosen):,} selected" if len(chosen) > 1 else ""
        advice = "" if shown else f". {self._advice}."
        self.count.setText(f"{part}{counted(len(self._rows), 'novel')}{selected}{advice}")
