"""Choose the novels for a map or a study."""

from collections import Counter
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSpinBox, QWidget

from engine.embeddings.dataset import Dataset
from engine.errors import Problem
from engine.text.language import language
from engine.wording import counted
from gui.focus import pass_focus
from gui.session import Session
from gui.widgets import choice, column, fill, label, named, row, shrinkable

_ALL, _PERIOD, _SELECTION, _AUTHOR = "all", "period", "selection", "author:"
# Below this, word2vec has too little text for most words to find their place.
_FEW_WORDS = 300_000
_MANY_WORDS = 10_000_000


class DatasetChooser(QWidget):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.novels = shrinkable(choice("Novels", {}, lambda _: self._show()), 24)
        self.language = choice("Language", {}, lambda _: self._show())
        self.first_year, self.last_year = (
            named(QSpinBox(maximum=2999), name) for name in ("First year", "Last year")
        )
        self._to, self.summary = label("to"), label(role="muted", wrap=True)
        for year in (self.first_year, self.last_year):
            year.valueChanged.connect(lambda: self._show())
        boxes = row(self.novels, self.first_year, self._to, self.last_year, self.language, grow=self.novels)
        self.setLayout(column(boxes, self.summary, spacing=4))
        pass_focus(self, self.novels)

    def refresh(self) -> None:
        novels = self._session.project.novels.included()
        years = [novel.year for novel in novels if novel.year]
        authors = sorted({novel.author for novel in novels if novel.author}, key=str.casefold)
        options = {_ALL: "All novels", _SELECTION: "The Library's selection"} | (
            {_PERIOD: "A period"} if years else {}
        )
        fill(self.novels, options | {_AUTHOR + author: author for author in authors})
        if years and not self.last_year.value():
            self.first_year.setValue(min(years))
            self.last_year.setValue(max(years))
        self._show()

    def dataset(self) -> Dataset:
        return replace(self._in_any_language(), language=self.language.currentData() or "")

    def _in_any_language(self) -> Dataset:
        kind = self.novels.currentData()
        if kind == _PERIOD:
            return Dataset(first_year=self.first_year.value(), last_year=self.last_year.value())
        if kind == _SELECTION:
            # No novel has the id 0, so an empty selection does not turn into all novels.
            return Dataset(novels=tuple(self._session.library_selection()) or (0,))
        return Dataset(author=kind.removeprefix(_AUTHOR) if kind != _ALL else "")

    def _show(self) -> None:
        novels = self._session.project.novels.all()
        codes = Counter(novel.language for novel in self._in_any_language().among(novels))
        fill(self.language, {code: language(code).name for code, _ in codes.most_common()})
        self.language.setVisible(len(codes) > 1)
        for part in (self.first_year, self._to, self.last_year):
            part.setVisible(self.novels.currentData() == _PERIOD)
        try:
            chosen = self.dataset().require(novels)
        except Problem as problem:
            self.summary.setText(str(problem))
        else:
            words = sum(novel.words for novel in chosen)
            warning = " That is little text, so many neighbours will be chance." * (words < _FEW_WORDS)
            warning += " So much text takes long to train." * (words > _MANY_WORDS)
            self.summary.setText(f"{counted(len(chosen), 'novel')}, {counted(words, 'word')}.{warning}")
        self.changed.emit()
