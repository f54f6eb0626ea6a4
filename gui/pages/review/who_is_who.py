"""Beside the text: the main characters, where they come in and go out, and who is missing at the end."""

import html
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QLabel, QStyledItemDelegate, QStyleOptionViewItem

from engine.errors import Problem
from engine.jobs import Progress
from engine.library.novel import Novel
from engine.project import Project
from engine.wording import counted
from gui import theme
from gui.jobs import Job
from gui.reading.pane import ReadingPane
from gui.reading.reader import Mark
from gui.session import Session
from gui.table import ROW, Column, Index, Table
from gui.widgets import STRETCH, Card, action, button, column, label, panel, row

if TYPE_CHECKING:
    from engine.characters.who_is_who import Appearance, MainCharacter, WhoIsWho

_BINS, _REMEMBERED, _LAYER = 40, 6, "who is who"
_LULL = 150  # milliseconds: the novel is painted first
_BY_CAPITALS = "Names cannot be detected in this language. Words with a capital stand in for them."
_NOBODY = "No names were found. You can mark them on the Characters page."


def _look_up(novel: int, project: Project, progress: Progress) -> "tuple[str, WhoIsWho]":
    found = import_module("engine.characters.who_is_who").who_is_who(project, novel, progress=progress)
    return project.cast.revision(novel), found


def _look_up_next(novel: int, known: set[int], project: Project, progress: Progress) -> dict[int, Any]:
    ahead = [place[0] for place in reversed(project.review.desk().ahead)]
    coming = [each for each in (*ahead, *project.review.queue()[:2]) if each != novel][:1]
    return {each: _look_up(each, project, progress) for each in coming if each not in known}


class _Strip(QStyledItemDelegate):
    """Where in the story a character is named, from left to right."""

    story = 0, 1

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        character, colours = index.data(ROW), theme.colours()
        counts = np.histogram(character.mentions[:, 0], _BINS, self.story)[0]
        box, colour = QRectF(option.rect.adjusted(3, 6, -3, -6)), colours.accent
        for at, count in enumerate(counts.tolist()):
            left, right = (round(box.left() + box.width() * edge / _BINS) for edge in (at, at + 1))
            shade = theme.translucent(colour, 0.3 + 0.7 * count / counts.max() if count else 0.05)
            painter.fillRect(QRectF(left, box.top(), right - left, box.height()), shade)


class WhoIsWhoCard(Card):
    """It tells nothing of any label or suggestion, so it is the same in blind mode."""

    def __init__(self, session: Session, pane: ReadingPane) -> None:
        super().__init__()
        self._session, self._pane = session, pane
        self._novel: Novel | None = None
        self._known: dict[int, tuple[str, WhoIsWho]] = {}  # with the cast's revision
        self._job: Job | None = None
        self._looked_ahead_from = 0
        self._trouble = ""
        self.shown: WhoIsWho | None = None
        self._soon = QTimer(self, singleShot=True, interval=_LULL)
        self._soon.timeout.connect(self._advance)

        self.switch = button(
            "Show  (W)", self.toggle, "link", "The main characters and their last appearances"
        )
        self.notice, self._about = label(wrap=True), label(role="muted", wrap=True)
        columns = [
            Column("Character", lambda one: one.name),
            Column("Appears", lambda one: one.words_left, 126, lambda _: ""),
        ]
        self.table = Table("Main characters", columns, key=lambda one: one.name)
        self._strip = _Strip(self.table)
        self.table.setItemDelegateForColumn(1, self._strip)
        self.table.horizontalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.table.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.table.selected.connect(self._show_character)
        self.table.opened.connect(lambda one: pane.reader.select(one.last[-1].start, one.last[-1].end))
        action(self.table, "Leave who is who", pane.setFocus, "Escape")
        self.passages = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.passages.setTextInteractionFlags(
            Qt.TextInteractionFlag.LinksAccessibleByMouse | Qt.TextInteractionFlag.LinksAccessibleByKeyboard
        )
        self.passages.setAccessibleName("First and last appearances")
        self.passages.linkActivated.connect(lambda span: pane.reader.select(*map(int, span.split("-"))))
        self.details = panel(column(self._about, self.table, self.passages, spacing=6))
        self.arrange(row(label("Who is who", "heading"), STRETCH, self.switch), self.notice, self.details)
        self.details.hide()
        self.notice.hide()

    def toggle(self) -> None:
        self.details.setVisible(self.details.isHidden())
        self.switch.setText("Show  (W)" if self.details.isHidden() else "Hide  (W)")
        self._show_character()
        (self.table if self.table.isVisible() else self._pane).setFocus()
        self._advance()

    def show_for(self, novel: Novel | None) -> None:
        """At once if it was looked up ahead. Anything slow waits for a lull."""
        if novel != self._novel:
            self._novel, self._trouble = novel, ""
            self._show()
        self.setVisible(novel is not None)
        self.keep_up()

    def keep_up(self) -> None:
        self._soon.start()

    def showEvent(self, event: Any) -> None:
        self.keep_up()  # The cast may have been edited meanwhile.

    def _advance(self) -> None:
        if self._job or not self._novel or self._trouble or not self.isVisible():
            return
        novel, known = self._novel.id, {id: revision for id, (revision, _) in self._known.items()}
        may_look_ahead, self._looked_ahead_from = self._looked_ahead_from != novel, novel

        def work(project: Project, progress: Progress) -> dict[int, Any]:
            if known.get(novel) != project.cast.revision(novel):
                return {novel: _look_up(novel, project, progress)}
            with suppress(Problem):  # It is told when that novel's turn comes.
                return _look_up_next(novel, set(known), project, progress) if may_look_ahead else {}
            return {}

        self._job = self._session.run_quietly(work, partial(self._take, novel), self)

    def _take(self, novel: int, job: Job) -> None:
        self._job, is_current = None, self._novel is not None and self._novel.id == novel
        if job.error:
            self._trouble = str(job.error) * is_current
        else:
            others = [item for item in self._known.items() if item[0] not in job.result]
            self._known = dict(others[-_REMEMBERED:]) | job.result
        self._show()
        if job.error or novel in job.result or not is_current:
            self._looked_ahead_from = 0
            self._advance()

    def _show(self) -> None:
        found = self._known[self._novel.id][1] if self._novel and self._novel.id in self._known else None
        characters = found.characters if found else []
        if found is None:
            self._about.setText(self._trouble or "Finding the names…")
        else:
            self._about.setText(_BY_CAPITALS * found.by_capitals if characters else _NOBODY)
        self._about.setVisible(bool(self._about.text()))
        self.notice.setText(_missing(found.missing) if found else "")
        self.notice.setVisible(bool(self.notice.text()))
        if self.table.hasFocus() and not characters:
            self._pane.setFocus()
        self.table.setVisible(bool(characters))
        if found is not self.shown:
            self.shown = found
            if self._novel:
                self._strip.story = self._novel.story[0][0], self._novel.story[-1][1]
            self.table.set_rows(characters)
            self.table.setFixedHeight(len(characters) * self.table.verticalHeader().defaultSectionSize() + 4)
            self.table.select({one.name for one in ((found and found.missing) or characters)[:1]})
            self._show_character()

    def _show_character(self) -> None:
        """Its passages here, and its names in the text and on the map."""
        chosen = [] if self.details.isHidden() else self.table.selected_rows()
        rows = chosen[0].mentions if chosen else np.zeros((0, 2), np.int64)
        self.passages.setText(_passages(chosen[0]) if chosen else "")
        colour = QColor(theme.colours().selection)

        def marks(start: int, end: int) -> list[Mark]:
            near = rows[(rows[:, 1] > start) & (rows[:, 0] < end)].tolist()
            return [Mark(first, last, colour) for first, last in near]

        self._pane.reader.set_marks(_LAYER, marks)
        self._pane.map.set_ticks(_LAYER, rows[:, 0].tolist(), theme.colours().accent)


def _missing(characters: "list[MainCharacter]") -> str:
    spans = [(one.name, one.words_left // 100 * 100 or one.words_left) for one in characters]
    parts = [f"{name} (for {counted(words, 'word')})" for name, words in spans]
    return f"Not named in the last pages: {', '.join(parts)}." if parts else ""


def _passages(character: "MainCharacter") -> str:
    """The very last comes first, since the ending is what is being read."""
    last, *earlier = reversed(character.last)
    parts = [("Last named", last), *(("Before that", each) for each in earlier)]
    parts = [part for part in parts if part[1] != character.introduction or part[1] is last]
    return "".join(_passage(*part) for part in [*parts, ("First named", character.introduction)])


def _passage(caption: str, one: "Appearance") -> str:
    chapter = one.chapter if len(one.chapter) < 30 else f"{one.chapter[:28]}…"
    head, before, name, after = map(
        html.escape, (" · ".join(filter(None, [caption, chapter])), one.before, one.match, one.after)
    )
    return (
        f'<p style="margin: 0 0 6px"><span style="color: {theme.colours().muted}">{head}</span><br>'
        f'{before}<a href="{one.start}-{one.end}">{name}</a>{after}</p>'
    )
