"""Tags in a reader: shown in the text, in the margin and on the strip, and given by key."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QMenu, QToolTip

from engine.codebook.questions import Question
from engine.library.novel import Novel, Volume
from engine.passages import tags
from engine.passages.labels import OVERRULED, YES, PassageLabel, Span
from gui import theme
from gui.dialogs.tags import ask_comment, ask_new_tag, fill_tag_menu, tag_colours
from gui.pages.page import Page
from gui.reading.novel_map import NovelMap
from gui.reading.reader import Mark, Reader
from gui.session import Session
from gui.widgets import action, button, literal, row, tooltip


class TagButton(Page):
    """It acts on the selection or, without one, on the paragraph with the caret."""

    topics = tags.TOPICS

    def __init__(self, session: Session, reader: Reader, strip: NovelMap) -> None:
        super().__init__(session)
        self._reader, self._strip = reader, strip
        self._novel: int | None = None
        self._volumes: tuple[Volume, ...] = ()
        self._tags: dict[str, Question] = {}
        self._labels: list[PassageLabel] = []
        self._names: dict[int, str] = {}
        self._me, self._last = 0, ""
        self.menu = QMenu(self)
        self.button = button("Tag…", self.choose, "", "Tag the selected text (Ctrl+T)")
        self.setLayout(row(self.button))
        action(reader, "Tag the selection, or take a tag from it", self.choose, "Ctrl+T")
        action(reader, "Give the last tag again", self._repeat, "Ctrl+Shift+T")
        action(reader, "Comment on the tagged passage", self._comment_here, "Ctrl+Shift+C")
        reader.menu_opening.connect(self._extend_menu)
        reader.viewport().installEventFilter(self)

    def show_novel(self, novel: Novel) -> None:
        if (novel.id, novel.volumes) != (self._novel, self._volumes):
            self._novel, self._volumes = novel.id, novel.volumes
            self.refresh(set())

    def refresh(self, changed: set[str]) -> None:
        project, me = self.project, self.project.people.current()
        for id in self._tags:
            self._strip.set_ticks(f"tag {id}", [], "")
        self._tags = {tag.id: tag for tag in project.codebook.of_passages()}
        given = project.tags.in_novel(self._novel) if self._novel and self._tags else []
        self._labels = [each for each in given if each.label == YES and each.standing != OVERRULED]
        self._names = {id: person.name for id, person in project.people.all().items()}
        self._me, colours = me.id if me else 0, tag_colours(self._tags.values())
        marks = [
            Mark(start, end, theme.translucent(colours[tag], 0.16), caption=self._tags[tag].name)
            for start, end, tag in sorted({(*each.span, each.tag) for each in self._labels})
        ]
        self._reader.set_marks(
            "tags", lambda start, end: [m for m in marks if m.end > start and m.start < end]
        )
        for id, colour in colours.items():
            self._strip.set_ticks(
                f"tag {id}", [each.start for each in self._labels if each.tag == id], colour
            )

    def _own_at(self, span: Span) -> list[PassageLabel]:
        start, end = span
        return [
            each
            for each in self._labels
            if each.annotator == self._me and each.start <= start <= end <= each.end
        ]

    def _here(self) -> Span:
        return self._reader.selection() or (self._reader.caret(),) * 2

    def choose(self) -> None:
        if self._novel:
            self.menu.clear()
            self._fill(self.menu)
            self._reader.setFocus()
            below = self._reader.point_at(min(self._here()[1], self._reader.in_view()[1]))
            self.menu.popup(self._reader.viewport().mapToGlobal(below))

    def _extend_menu(self, menu: QMenu, offset: int) -> None:
        if not self._reader.selection():
            self._reader.select(offset, offset)
        self._fill(menu.addMenu("Tag"))

    def _fill(self, menu: QMenu) -> None:
        here = self._own_at(self._here())
        fill_tag_menu(menu, self._tags.values(), self._toggle, {each.tag for each in here})
        menu.addAction("New tag…", lambda: ask_new_tag(self.session, self._give))
        menu.addSeparator()
        for each in here:
            name = literal(self._tags[each.tag].name)
            menu.addAction(f"Comment on “{name}”…", partial(ask_comment, self.session, each))
        similar = menu.addMenu("More like this")
        fill_tag_menu(similar, self._tags.values(), self._find_more)
        similar.addAction("Under a new tag…", lambda: ask_new_tag(self.session, self._find_more))

    def _toggle(self, tag: Question) -> None:
        if given := [each for each in self._own_at(self._here()) if each.tag == tag.id]:
            self._perform(lambda: self.project.tags.remove(given), f"“{tag.name}” is taken from the passage.")
        else:
            self._give(tag)

    def _give(self, tag: Question) -> bool:
        novel, (start, end), self._last = self._novel or 0, self._reader.passage(), tag.id
        said = f"Tagged as “{tag.name}”. Ctrl+Shift+C adds a comment, and Ctrl+Shift+T gives the tag again."
        return self._perform(lambda: self.project.tags.add(tag, novel, start, end), said)

    def _perform(self, edit: Callable[[], object], said: str) -> bool:
        caret = (self._reader.selection() or self._here())[1]
        if is_done := self.session.perform(edit):
            self._reader.select(caret, caret)
            self.session.announced.emit(said)
        return is_done

    def _repeat(self) -> None:
        if self._last in self._tags:
            self._give(self._tags[self._last])
        else:
            self.choose()

    def _find_more(self, tag: Question) -> None:
        if any(each.tag == tag.id for each in self._own_at(self._here())) or self._give(tag):
            self.session.tag_wanted.emit(tag.id)

    def _comment_here(self) -> None:
        if here := self._own_at(self._here()):
            ask_comment(self.session, max(here, key=lambda each: each.rank))
        else:
            self.session.announced.emit(
                "No passage that you tagged is here. Click in one, or tag it with Ctrl+T."
            )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            offset = self._reader.offset_at(event.pos())
            if lines := [self._caption(each) for each in self._labels if each.start <= offset < each.end]:
                QToolTip.showText(event.globalPos(), tooltip("\n".join(lines)), self._reader)
                return True
        return False

    def _caption(self, given: PassageLabel) -> str:
        said = f"{self._tags[given.tag].name} ({self._names[given.annotator]})"
        return f"{said}: {given.comment}" if given.comment else said
