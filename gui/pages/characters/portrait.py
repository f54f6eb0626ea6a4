"""The Portrait view: the words near some characters' names, against those near others'."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QSpinBox, QSplitter, QStackedWidget, QWidget

from engine.characters.model import ALLUSION
from engine.characters.portrait import DEFAULT_WINDOW, WIDEST_WINDOW, WORD_CLASSES, KeyWord, Portrait, Side
from engine.characters.portraits import Who
from engine.characters.traits import OF_CHARACTER, novel_traits, trait_name
from engine.errors import Problem
from engine.jobs import Progress
from engine.library.novel import Novel
from engine.project import Project
from engine.text.language import language
from engine.text.tagging import tag_names
from engine.wording import counted
from gui import theme
from gui.concordance import hit_table
from gui.focus import pass_focus
from gui.jobs import Job
from gui.pages.characters.cast_state import CastState
from gui.pages.characters.view import View
from gui.saving import save_table
from gui.table import Column, Table
from gui.widgets import (
    STRETCH,
    Elided,
    EmptyState,
    button,
    card,
    choice,
    column,
    fill,
    label,
    named,
    panel,
    row,
    scrolling,
    shared,
    shrinkable,
    tooltip,
)

_HERE, _SAME, _SELECTED = "here", "same", "selected"
_LISTED, _MOST_NAMES, _MOST_VALUES = 100, 80, 60
_ABOUT = (
    "Choose a word to see its passages.\n\n"
    "Here and There count the word near this side's names and near the other's. Rate says how many times as "
    "common it is here, since the sides differ in size. Keyness says how sure that difference is: it is the "
    "log-likelihood, lowered for words that bunch in a few scenes or novels."
)
_STANDING_OUT = "● marks a word that stands out beyond chance. About 1 in 20 of these is a false alarm."
_ALL_CHANCE = "None of these words stands out beyond chance. Larger groups or more novels may show more."


class _WhoBox(QWidget):
    """One side: which novels, and who in them."""

    changed = Signal()

    def __init__(self, casting: CastState, is_second: bool) -> None:
        super().__init__()
        self._casting, self._is_second = casting, is_second
        self._scopes: dict[str, list[int]] = {}
        self._groups: dict[str, Who] = {}
        self._casts: dict[int, list[str]] = {}  # names in the other novels that have been chosen
        side = "Second side" if is_second else "First side"
        self.who = shrinkable(choice(f"{side}: who", {}, lambda _: self.changed.emit()))
        self.where = shrinkable(choice(f"{side}: in which novels", {}, lambda _: self._on_scope()))
        self.setLayout(shared(row(self.who, label("in"), self.where), 1, 0, 1))

    def offer(self, first: "_WhoBox | None" = None) -> None:
        """List what there is to choose from. The second side may follow the `first` one's novels."""
        project, here = self._casting.project, self._casting.cast.novel
        books = [book for book in project.novels.all() if book.language == here.language]
        counting = set(project.portraits.all_novels())
        included = [book for book in books if book.id in counting]
        options = {_SAME: "the same novels"} if first else {}
        options |= {_HERE: "this novel", "all": f"all {language(here.language).name} novels"}
        self._scopes = {_SAME: first.novels if first else [], _HERE: [here.id]}
        self._scopes["all"] = [book.id for book in included]
        for caption, members in _shelves(included).items():
            options[caption], self._scopes[caption] = caption, members
        for book in sorted(books, key=lambda book: book.title.casefold()):
            options[str(book.id)], self._scopes[str(book.id)] = book.title, [book.id]
        fill(self.where, options)
        self._offer_who()

    @property
    def novels(self) -> list[int]:
        return self._scopes[self.where.currentData()]

    @property
    def caption(self) -> str:
        return (
            self._casting.cast.novel.title
            if self.novels == [self._casting.novel]
            else self.where.currentText()
        )

    def chosen(self) -> Who:
        key, cast = self.who.currentData(), self._casting.cast
        if key == _SELECTED:
            names = [cast.get(each).name for each in self._casting.chosen]
            return Who(names or [one.name for one in cast.characters[:1]], self.novels)
        return replace(self._groups[key], novels=self.novels)

    def _on_scope(self) -> None:
        self._casts.clear()
        self._offer_who()
        self.changed.emit()

    def _offer_who(self) -> None:
        casting, project = self._casting, self._casting.project
        groups = {"all the others": Who()} if self._is_second else {}
        groups |= {
            "women": Who(having={"gender": "female"}),
            "men": Who(having={"gender": "male"}),
            "protagonists": Who(having={"protagonist": "yes"}),
        }
        if not self._is_second:
            groups["everybody"] = Who(title="everybody")
        for field, values in project.cast.fields().items():
            groups |= {f"{field}: {value}": Who(having={OF_CHARACTER + field: value}) for value in values}
        if len(self.novels) == 1:
            self._groups = groups | {f"\t{name}": Who(name) for name in self._names(self.novels[0])}
        else:
            figures = sorted(project.cast.figures())
            self._groups = groups | {
                f"\t{name}": Who(having={"figure": name}, title=name) for name in figures
            }
        follows = self.novels == [casting.novel] and not self._is_second
        options = {_SELECTED: "whoever is selected in the cast"} if follows else {}
        fill(self.who, options | {key: key.strip() for key in self._groups})

    def _names(self, novel: int) -> list[str]:
        def read(project: Project, progress: Progress) -> list[str]:
            project.cast.find([novel], progress, renew=False)
            return [one.name for one in project.cast.of(novel).characters if one.kind != ALLUSION]

        def done(names: list[str]) -> None:
            self._casts[novel] = names[:_MOST_NAMES]
            self._offer_who()
            if self.novels == [novel] and names and self.who.currentIndex() == 0:
                self.who.setCurrentIndex(self.who.findData(f"\t{names[0]}"))
                self.changed.emit()

        if novel == self._casting.novel:
            return [one.name for one in self._casting.cast.characters[:_MOST_NAMES]]
        if novel not in self._casts:
            self._casts[novel] = []
            if self.where.currentData() != _SAME:
                self._casting.session.run("Reading the names", read, done, self)
        return self._casts[novel]


def _shelves(books: list[Novel]) -> dict[str, list[int]]:
    """The novels by each value of each field, and by each author."""
    shelves: dict[str, dict[str, list[int]]] = {}
    for book in books:
        for trait, value in novel_traits(book).items():
            shelves.setdefault(trait, {}).setdefault(
                f"novels where {trait_name(trait)} is {value}", []
            ).append(book.id)
    authors: dict[str, list[int]] = {}
    for book in books:
        if book.author:
            authors.setdefault(f"novels by {book.author}", []).append(book.id)
    few = [shelf for _, shelf in sorted(shelves.items()) if len(shelf) <= _MOST_VALUES]
    return {caption: shelf[caption] for shelf in [*few, authors] for caption in sorted(shelf)}


@dataclass(frozen=True)
class _Request:
    who: Who
    against: Who
    window: int
    lemmas: bool
    pronouns: bool
    revision: str


def _paint(
    request: _Request, word_class: str, portrait: Portrait | None, project: Project, progress: Progress
) -> tuple[Portrait, list[list[KeyWord]]] | str:
    try:
        portrait = portrait or project.portraits.of(
            request.who, request.against, request.window, request.lemmas, request.pronouns, progress
        )
        return portrait, [portrait.words(side, word_class, _LISTED) for side in (0, 1)]
    except Problem as problem:
        if type(problem) is not Problem:  # Cancel, or trouble with the file.
            raise
        return str(problem)


def _word_table(side: int) -> Table:
    def times(word: KeyWord) -> str:
        ratio = 2 ** abs(word.log_ratio)
        return f"×{ratio:.{1 if ratio < 10 else 0}f}" if word.counts[1 - side] else "only"

    def figure(
        title: str, value: Callable[[KeyWord], Any], width: int, text: Callable[[KeyWord], str]
    ) -> Column:
        return Column(title, value, width, text, right=True)

    columns = [
        Column(
            "Word",
            lambda word: word.word,
            text=lambda word: word.word + " ●" * word.stands_out,
            colour=lambda word: theme.colours().accent if word.stands_out else None,
        ),
        figure("Here", lambda word: word.counts[side], 56, lambda word: f"{word.counts[side]:,}"),
        figure("There", lambda word: word.counts[1 - side], 58, lambda word: f"{word.counts[1 - side]:,}"),
        figure("Rate", lambda word: abs(word.log_ratio), 54, times),
        figure("Keyness", lambda word: word.keyness, 72, lambda word: f"{word.keyness:.1f}"),
    ]
    table = Table(f"Words near the {['first', 'second'][side]} side", columns, key=lambda word: word.word)
    table.setSelectionMode(Table.SelectionMode.SingleSelection)
    table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 7)
    return table


class PortraitView(View):
    def __init__(self, casting: CastState) -> None:
        super().__init__(casting)
        self.portrait: Portrait | None = None
        self._request: _Request | None = None
        self._asked: tuple[_Request, str] | None = None
        self._job: Job | None = None
        self._titles: dict[int, str] = {}
        self.first, self.second = _WhoBox(casting, False), _WhoBox(casting, True)
        self.window_size = named(
            QSpinBox(minimum=1, maximum=WIDEST_WINDOW, value=DEFAULT_WINDOW, suffix=" words"),
            "Most words between a name and a word near it",
        )
        self.word_class = choice("Word class", {}, lambda _: self._ask())
        self.lemmas, self.pronouns = QCheckBox("Dictionary forms"), QCheckBox("Pronouns")
        self.lemmas.setToolTip(tooltip("Count “said” and “says” as one word."))
        self.pronouns.setToolTip(tooltip("Marked pronouns, such as a narrator's “I”, count as names."))
        self._typing = QTimer(self, singleShot=True, interval=150)
        self._typing.timeout.connect(self._ask)
        self.window_size.valueChanged.connect(lambda: self._typing.start())
        self.first.changed.connect(lambda: self.second.offer(self.first))
        for signal in (self.first.changed, self.second.changed, self.lemmas.toggled, self.pronouns.toggled):
            signal.connect(self._ask)

        self.tables = [_word_table(0), _word_table(1)]
        self.heads, self.sizes = [Elided("heading"), Elided("heading")], [Elided("muted"), Elided("muted")]
        halves = []
        for side, table in enumerate(self.tables):
            table.selected.connect(partial(self._show_passages, side))
            halves.append(panel(column(self.heads[side], self.sizes[side], table, spacing=2, grow=table)))
        self.passages = hit_table("Passages", Column("Novel", lambda hit: self._titles.get(hit.novel), 110))
        self.passages.setColumnWidth(2, 100)
        self.passages.horizontalHeader().hide()
        self.passages.opened.connect(lambda hit: casting.session.passage_wanted.emit(*hit[:3]))
        self.note = Elided()
        self._results = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=8)
        self._results.addWidget(panel(row(*halves)))
        self._below = QStackedWidget()
        self._below.addWidget(scrolling(card(label(_ABOUT, "muted", wrap=True), STRETCH)))
        self._below.addWidget(self.passages)
        self._results.addWidget(panel(column(self.note, self._below, spacing=2, grow=self._below)))
        self._results.setSizes([340, 170])
        self.empty, self._views = EmptyState("", ""), QStackedWidget()
        self._views.addWidget(self.empty)
        self._views.addWidget(self._results)

        sides = QGridLayout()
        for line, (caption, box) in enumerate([("Words near", self.first), ("against", self.second)]):
            sides.addWidget(label(caption), line, 0)
            sides.addWidget(box, line, 1)
        sides.setColumnStretch(1, 1)
        self._save = button("Save…", self._save_table, tip="All the words with their figures, as a table")
        options = label("Within"), self.window_size, self.word_class, self.lemmas, self.pronouns
        tools = row(*options, STRETCH, self._save)
        self.setLayout(column(sides, tools, self._views, spacing=6, grow=self._views))
        pass_focus(self, self.first.who)

    def show_cast(self) -> None:
        self.first.offer()
        self.second.offer(self.first)
        classes = WORD_CLASSES if tag_names(self.casting.cast.novel.language) else ()
        fill(self.word_class, {"": "All words"} | {name: f"{name.capitalize()}s" for name in classes})
        self._ask()

    def show_choice(self) -> None:
        self._ask()

    def _ask(self) -> None:
        who, against = self.first.chosen(), self.second.chosen()
        if set(who.novels) != set(against.novels):
            who, against = (
                replace(each, title=f"{each.name} in {box.caption}")
                for each, box in ((who, self.first), (against, self.second))
            )
        settings = self.window_size.value(), self.lemmas.isChecked(), self.pronouns.isChecked()
        request = _Request(who, against, *settings, self.project.cast.revision(self.casting.novel))
        asked = request, self.word_class.currentData()
        if asked == self._asked and (self._job in self.casting.session.jobs or self._request == request):
            return
        self._asked = asked
        if self._job not in self.casting.session.jobs:
            self._start(asked)

    def _start(self, asked: tuple[_Request, str]) -> None:
        """One job at a time, since a run down the cast would start dozens."""
        self._results.setEnabled(False)
        if self.portrait is None:
            self.empty.say("", "Reading the words near the names…")
        work = partial(_paint, *asked, self.portrait if asked[0] == self._request else None)
        self._job = self.casting.session.run("Making the portrait", work, partial(self._show, asked), self)

    def _show(self, asked: tuple[_Request, str], outcome: tuple[Portrait, list[list[KeyWord]]] | str) -> None:
        if self._asked and asked != self._asked:
            self._start(self._asked)
            return
        self._request, self.portrait = asked[0], None if isinstance(outcome, str) else outcome[0]
        self._save.setEnabled(self.portrait is not None)
        self._views.setCurrentWidget(self._results if self.portrait else self.empty)
        if isinstance(outcome, str):
            self.empty.say("Nothing to compare", outcome)
            return
        self._results.setEnabled(True)
        self._titles = {book.id: book.title for book in self.project.novels.all()}
        self.passages.setColumnHidden(0, len({*asked[0].who.novels, *asked[0].against.novels}) == 1)
        for at, (side, words) in enumerate(zip(outcome[0].sides, outcome[1], strict=True)):
            self.heads[at].set_text(f"More near {side.name}")
            self.sizes[at].set_text(_size(side))
            self.tables[at].clearSelection()
            self.tables[at].set_rows(words)
            self.tables[at].scrollToTop()
        self.passages.set_rows([])
        self._below.setCurrentIndex(0)
        any_stands_out = any(word.stands_out for words in outcome[1] for word in words)
        self.note.set_text(_STANDING_OUT if any_stands_out else _ALL_CHANCE)

    def _show_passages(self, side: int) -> None:
        chosen, portrait = self.tables[side].selected_rows(), self.portrait
        if not chosen or portrait is None:
            return
        self.tables[1 - side].clearSelection()
        word = chosen[0]

        def show(hits: list[Any]) -> None:
            if self.tables[side].selected_rows() == [word]:
                self.passages.set_rows(hits)
                self.passages.scrollToTop()
                self._below.setCurrentWidget(self.passages)
                some = f"{len(hits)} of " * (len(hits) < word.counts[side])
                uses = f"{some}{counted(word.counts[side], 'time')}"
                self.note.set_text(
                    f"“{word.word}” near {portrait.sides[side].name}: {uses}. Double-click to read."
                )

        self.casting.session.run(
            "Reading the passages",
            lambda project, _: project.portraits.passages(portrait, word, side),
            show,
            self,
        )

    def _save_table(self) -> None:
        if self.portrait:
            name = " against ".join(side.name for side in self.portrait.sides)
            save_table(self.casting.session, name, self.portrait.table)


def _size(side: Side) -> str:
    who = f" of {side.characters:,} characters" * (side.characters > 1)
    unreviewed = f", {side.proposed / side.mentions:.0%} unconfirmed" * bool(side.proposed)
    return f"{counted(side.words, 'word')} near {counted(side.mentions, 'mention')}{who}{unreviewed}"
