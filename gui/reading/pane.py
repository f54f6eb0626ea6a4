"""The reader with all that goes with it: chapter list, find, type size and the map."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from PySide6.QtCore import QTimer
from PySide6.QtGui import QColor, QKeySequence
from PySide6.QtWidgets import QFrame

from engine.library.novel import Novel
from engine.library.search import find
from engine.project import Project
from engine.readers.document import Chapter
from engine.text.paragraphs import unwrap
from gui import preferences, theme
from gui.focus import pass_focus
from gui.reading.novel_map import NovelMap
from gui.reading.reader import Mark, Marks, Reader
from gui.reading.tags import TagButton
from gui.session import Session
from gui.widgets import action, button, choice, column, fill, label, named, panel, row, search_box, shrinkable

_SMALLEST, _USUAL, _LARGEST = 9, 13, 28  # points
_KEYS = QKeySequence.StandardKey


def marks_of(spans: Sequence[tuple[int, int]], colour: QColor) -> Marks:
    return lambda start, end: [Mark(*span, colour) for span in spans if span[1] > start and span[0] < end]


class ReadingPane(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.novel: Novel | None = None
        self.chapters: list[Chapter] = []
        self.reader, self.map = Reader(), NovelMap()
        self.tags = TagButton(session, self.reader, self.map)
        self._hits: list[tuple[int, int]] = []
        self._contents = shrinkable(choice("Chapters", {}, self._open_chapter), 6)
        self.finder, self._found = search_box("Find in this novel"), label("", "muted")
        self.finder.setMaximumWidth(190)
        self._typing = QTimer(self, singleShot=True, interval=200)

        smaller = named(button("A−", lambda: self._resize_type(-1), tip="Smaller type"), "Smaller type")
        larger = named(button("A+", lambda: self._resize_type(1), tip="Larger type"), "Larger type")
        ending = button("Ending", self._show_ending, tip="Go to the end of the story (End)")
        self.tools = row(
            self._contents,
            ending,
            self.tags,
            self._found,
            self.finder,
            smaller,
            larger,
            margin=8,
            grow=self._contents,
        )
        self.setLayout(
            column(panel(self.tools, "bar"), row(self.reader, self.map, spacing=0), margin=2, spacing=0)
        )
        pass_focus(self, self.reader)

        self.reader.moved.connect(self._on_move)
        self.map.jumped.connect(self._jump)
        self.finder.textChanged.connect(lambda: self._typing.start())
        self.finder.returnPressed.connect(lambda: self._step(1))
        self._typing.timeout.connect(lambda: self._step(0))
        action(self, "Find in this novel", self._start_finding, _KEYS.Find)
        action(self, "Next hit", lambda: self._step(1), _KEYS.FindNext)
        action(self, "Previous hit", lambda: self._step(-1), _KEYS.FindPrevious)
        action(self.finder, "Leave the find box", self.reader.setFocus, "Escape")
        action(self, "Larger type", lambda: self._resize_type(1), "Ctrl++", "Ctrl+=")
        action(self, "Smaller type", lambda: self._resize_type(-1), "Ctrl+-")
        self._resize_type(0)

    def show_novel(self, project: Project, novel: Novel) -> bool:
        """Returns whether the text is another than before; the caller then says where to go in it."""
        before = self.novel
        is_new = before is None or [each.id for each in before.volumes] != [each.id for each in novel.volumes]
        if is_new:
            text, self.chapters = unwrap(project.novels.text(novel.id)), project.novels.chapters(novel.id)
            self.finder.clear()
            self._typing.stop()
            self._mark_hits([])
            self.reader.set_text(text, novel.story, [chapter.start for chapter in self.chapters])
            first = {0: "Beginning"} if not self.chapters or self.chapters[0].start else {}
            fill(self._contents, first | {chapter.start: chapter.title for chapter in self.chapters})
        elif before and before.story != novel.story:
            self.reader.set_story(novel.story)
        self.novel = novel
        self.map.set_novel(len(self.reader.text), novel.story, self.chapters)
        self.tags.show_novel(novel)
        return is_new

    def _on_move(self, first: int, last: int) -> None:
        self.map.set_view(first, last)
        passed = bisect_right([chapter.start for chapter in self.chapters], (first + last) // 2)
        self._contents.setCurrentIndex(
            self._contents.findData(self.chapters[passed - 1].start) if passed else 0
        )

    def _jump(self, offset: int, height: float = 0.4) -> None:
        self.reader.go_to(offset, height)
        self.reader.setFocus()

    def _open_chapter(self, start: int) -> None:
        self._jump(start, 0.08)

    def _show_ending(self) -> None:
        self.reader.go_to_ending()
        self.reader.setFocus()

    def _resize_type(self, by: int) -> None:
        points = min(max(preferences.get("type size", _USUAL) + by, _SMALLEST), _LARGEST)
        if by:
            preferences.put("type size", points)
            self.reader.setFocus()
        self.reader.set_type_size(points)

    def _start_finding(self) -> None:
        self.finder.setFocus()
        self.finder.selectAll()

    def _mark_hits(self, hits: list[tuple[int, int]]) -> None:
        self._hits = hits
        self.reader.set_marks("found", marks_of(hits, QColor(theme.colours().marker)))
        self.map.set_ticks("found", [start for start, _ in hits], theme.colours().ink)
        self._found.setText("Not found" if self.finder.text().strip() and not hits else "")

    def _step(self, by: int) -> None:
        """Go to the next or previous hit or, with 0, to the first from the top of the view."""
        if by == 0 or self._typing.isActive():
            self._typing.stop()
            self._mark_hits(find(self.finder.text(), self.reader.text))
            by = 0
        if not self._hits:
            return
        selection = self.reader.selection()
        if by and selection in self._hits:
            hit = (self._hits.index(selection) + by) % len(self._hits)
        else:
            hit = (bisect_left(self._hits, (self.reader.in_view()[0], 0)) - (by < 0)) % len(self._hits)
        self.reader.select(*self._hits[hit])
        self._found.setText(f"{hit + 1:,} of {len(self._hits):,}")
