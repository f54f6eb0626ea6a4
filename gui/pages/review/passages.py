"""What can be marked in the text under review: evidence, the story's bounds, and an earlier ending."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

from engine.codebook.questions import ENDING
from engine.library.novel import Novel
from engine.wording import counted
from gui import theme
from gui.reading.pane import ReadingPane, marks_of
from gui.session import Session
from gui.widgets import action, menu_button


class Passages(QObject):
    """Each action works on the selection or, without one, on the paragraph with the caret."""

    def __init__(self, session: Session, pane: ReadingPane) -> None:
        super().__init__(pane)
        self._session, self._project, self._pane, self._reader = session, session.project, pane, pane.reader
        self._novel, self._labels = 0, session.project.labels
        self._evidence: list[tuple[int, int]] = []
        self._mark_as_ending = action(
            pane,
            "The model should read this as the ending",
            lambda: self._mark_ending(self._reader.passage()),
        )
        self._forget_ending = action(
            pane, "The model should read the last pages again", lambda: self._mark_ending(None)
        )
        self.actions = [
            action(pane, "Mark or unmark as evidence for my answer", self._toggle_evidence, "E"),
            action(
                pane, "The story starts here", lambda: self._move_story(start=self._reader.passage()[0]), "["
            ),
            action(pane, "The story ends here", lambda: self._move_story(end=self._reader.passage()[1]), "]"),
            self._mark_as_ending,
            self._forget_ending,
        ]
        pane.tools.insertWidget(2, menu_button("Mark", self.actions))
        self._reader.menu_opening.connect(self._extend_menu)

    def show_for(self, novel: Novel, question: str) -> None:
        self._novel, me, colours = novel.id, self._project.people.current(), theme.colours()
        self._labels = self._project.labels.of(question)
        self._evidence = self._labels.evidence(novel.id).get(me.id if me else 0, [])
        ending = self._project.endings.analyses.hints()[novel.id].ending
        afresh = ending is not None and novel.id not in self._project.review.revealed()
        if question != ENDING or (ending and self._project.visibility.hides("ending", novel.id, afresh)):
            ending = None
        self._mark_as_ending.setVisible(question == ENDING)
        self._forget_ending.setVisible(ending is not None)
        for layer, spans, colour in [
            ("ending", [ending] if ending else [], colours.accent),
            ("evidence", self._evidence, colours.happy),
        ]:
            self._reader.set_marks(layer, marks_of(spans, theme.translucent(colour, 0.2)))
            self._pane.map.set_ticks(layer, [start for start, _ in spans], colour)

    def _extend_menu(self, menu: QMenu, offset: int) -> None:
        if not self._reader.selection():
            self._reader.select(offset, offset)
        menu.addSeparator()
        menu.addActions(self.actions)

    def _toggle_evidence(self) -> None:
        (start, end), labels = self._reader.passage(shortest=3), self._labels
        marked = next((span for span in self._evidence if span[0] < end and start < span[1]), None)
        if self._session.perform(
            lambda: labels.mark_evidence(self._novel, *(marked or (start, end)), not marked)
        ):
            self._reader.select(end, end)
        self._reader.setFocus()

    def _move_story(self, **edge: int) -> None:
        novels = self._project.novels
        before = novels.get(self._novel).words
        if self._session.perform(lambda: novels.move_story(self._novel, **edge)):
            after = counted(novels.get(self._novel).words, "word")
            self._session.announced.emit(
                f"The story now has {after} instead of {before:,}. Undo takes that back."
            )

    def _mark_ending(self, passage: tuple[int, int] | None) -> None:
        self._session.perform(lambda: self._project.endings.mark_ending(self._novel, passage))
