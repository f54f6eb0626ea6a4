"""Choose a novel from a list, or by typing any part of its title or author."""

from collections import Counter

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QComboBox, QCompleter

from engine.library.novel import Novel
from gui.widgets import named, shrinkable


class NovelBox(QComboBox):
    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__(editable=True, maxVisibleItems=20, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        shrinkable(named(self, "Novel"), 28)
        self.listed: list[int] = []
        if completer := self.completer():
            completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
        self.activated.connect(lambda at: self.chosen.emit(self.listed[at]))
        if editor := self.lineEdit():
            editor.returnPressed.connect(self._choose_first_match)

    def _choose_first_match(self) -> None:
        typed = self.currentText()
        if (
            typed != self.itemText(self.currentIndex())
            and (at := self.findText(typed, Qt.MatchFlag.MatchContains)) >= 0
        ):
            self.setCurrentIndex(at)
            self.chosen.emit(self.listed[at])

    def list_novels(self, novels: list[Novel]) -> None:
        novels = sorted(novels, key=lambda novel: (bool(novel.exclusion), novel.title.casefold()))
        namesakes = Counter((novel.title, novel.author) for novel in novels)
        captions = []
        for novel in novels:
            file = novel.file if namesakes[novel.title, novel.author] > 1 else ""
            parts = [novel.title, novel.author, file, novel.exclusion and "excluded"]
            captions.append(" · ".join(filter(None, parts)))
        self.listed = [novel.id for novel in novels]
        self.clear()
        self.addItems(captions)

    def show_novel(self, novel: int) -> None:
        if self.currentIndex() != self.listed.index(novel):
            self.setCurrentIndex(self.listed.index(novel))
        if not self.hasFocus():
            self._show_caption()

    def start_typing(self) -> None:
        self.setFocus()
        if editor := self.lineEdit():
            editor.selectAll()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        """Letters that chose nothing must not pass for the title of the novel in view."""
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self._show_caption()

    def _show_caption(self) -> None:
        if editor := self.lineEdit():
            editor.setText(self.itemText(self.currentIndex()))
            editor.setCursorPosition(0)
