"""The box that finds a word or character on the open maps."""

from PySide6.QtCore import QStringListModel, Signal
from PySide6.QtWidgets import QCompleter, QLineEdit

from engine.embeddings.model import WordMap

_NAME = "Find a word or character"


class SearchBox(QLineEdit):
    found = Signal(int, int)  # side and term
    missed = Signal(str)  # a sentence that says so

    def __init__(self) -> None:
        super().__init__(placeholderText=_NAME, clearButtonEnabled=True)
        self.setAccessibleName(_NAME)
        self.maps: list[WordMap] = []
        self._suggestions = QStringListModel(self)
        self._completer = QCompleter(self._suggestions, self, maxVisibleItems=12)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.setWidget(self)
        self._completer.activated.connect(self._take)
        self.textEdited.connect(self._suggest)
        self.returnPressed.connect(self._take_first)

    def _matches(self) -> dict[str, tuple[int, int]]:
        matches: dict[str, tuple[int, int]] = {}
        for side, word_map in enumerate(self.maps):
            for term in word_map.search(self.text()):
                matches.setdefault(word_map.full_name(term), (side, term))
        return matches

    def _suggest(self) -> None:
        self._suggestions.setStringList(list(self._matches()))
        self._completer.complete()

    def _take(self, name: str) -> None:
        if match := self._matches().get(name):
            self.found.emit(*match)

    def _take_first(self) -> None:
        popup = self._completer.popup()
        if popup and popup.isVisible() and popup.currentIndex().isValid():
            return  # The completer takes the marked suggestion.
        if matches := self._matches():
            self.found.emit(*next(iter(matches.values())))
        elif wanted := self.text().strip():
            self.missed.emit(f"“{wanted}” is not on this map: it may be too rare.")
