"""Choose the novels and the settings for a map or a study."""

from collections import Counter
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from engine.embeddings.dataset import Dataset
from engine.embeddings.settings import LIMITS, PRESETS, SPELLINGS, MapSettings
from engine.errors import Problem
from engine.text.language import language
from engine.wording import counted
from gui.dialogs.common import Dialog
from gui.session import Session
from gui.widgets import STRETCH, button, choice, column, fill, label, named, row, shrinkable, tooltip

_ALL, _PERIOD, _SELECTION, _AUTHOR = "all", "period", "selection", "author:"
_PRESETS = {
    "SG-5": "Topic (skip-gram, window 5)",
    "SG-2": "Grammar (skip-gram, window 2)",
    "CBOW-5": "Topic, quicker (CBOW, window 5)",
    "CBOW-2": "Grammar, quickest (CBOW, window 2)",
    "": "Own settings",
}
_NUMBERS = {
    "window": ("Window", "How many words on either side count as a word's company."),
    "dimensions": ("Dimensions", "The length of each word's vector."),
    "epochs": ("Epochs", "Passes over the novels. Automatic takes 5, and more for little text."),
    "negative": ("Negative samples", "Random words that each word is contrasted with."),
    "sample": ("Subsampling", "Words more frequent than this are thinned out."),
    "learning_rate": ("Learning rate", "The size of the first steps of training."),
    "perplexity": ("t-SNE perplexity", "About how many neighbours the layout tries to keep close."),
    "seed": ("Seed", "The start of the random numbers."),
    "min_count": ("Minimum count", "Words that occur less often are left out."),
}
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
        self.setFocusProxy(self.novels)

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


class NewMapDialog(Dialog):
    chosen = Signal(Dataset, MapSettings, str)

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "New word map")
        self._session = session
        self.dataset, self.name = (
            DatasetChooser(session),
            named(QLineEdit(placeholderText="Optional"), "Name"),
        )
        self.dataset.refresh()
        self.preset = choice("Group words by", _PRESETS, self._use_preset)
        self.architecture = choice("Architecture", {"sg": "Skip-gram (SG)", "cbow": "CBOW"})
        self.spelling = choice("Spelling", SPELLINGS)
        self.spelling.setToolTip("Folding counts Thür and Tür, or shew and show, as one word.")
        self.numbers = {name: _number_box(name) for name in _NUMBERS}
        self.numbers["epochs"].setSpecialValueText("Automatic")
        self.switches = {
            "link_figures": QCheckBox("One point for a figure who is linked across novels"),
            "pronouns": QCheckBox("Count marked pronouns (a narrator's “I”) as their character"),
            "repeatable": QCheckBox("Exactly repeatable (uses one core, so it takes longer)"),
        }
        self.architecture.currentIndexChanged.connect(self._name_preset)
        self.numbers["window"].valueChanged.connect(self._name_preset)

        form = QFormLayout()
        for caption, field in [
            ("Novels", self.dataset),
            ("Group words by", self.preset),
            ("Minimum count", self.numbers["min_count"]),
            ("Spelling", self.spelling),
            ("Name", self.name),
        ]:
            form.addRow(caption, field)
        self._more, forms = QWidget(visible=False), [QFormLayout(), QFormLayout()]
        forms[0].addRow("Architecture", self.architecture)
        for at, name in enumerate(name for name in _NUMBERS if name != "min_count"):
            forms[at >= 4].addRow(_NUMBERS[name][0], self.numbers[name])
        self._more.setLayout(row(*forms, spacing=20))
        self._link = button("All settings…", self._show_more, "link")
        self.confirm_with("Train", self._confirm)
        self.arrange(form, *self.switches.values(), row(self._link, STRETCH), self._more, STRETCH, width=560)

    def settings(self) -> MapSettings:
        values: dict[str, Any] = {name: box.value() for name, box in self.numbers.items()}
        values |= {name: switch.isChecked() for name, switch in self.switches.items()}
        return MapSettings(self.architecture.currentData(), spelling=self.spelling.currentData(), **values)

    def _use_preset(self, name: str) -> None:
        if not name:
            self._show_more()
            return
        self.architecture.setCurrentIndex(self.architecture.findData(PRESETS[name].architecture))
        self.numbers["window"].setValue(PRESETS[name].window)

    def _name_preset(self) -> None:
        name = self.settings().short_name
        self.preset.setCurrentIndex(self.preset.findData(name if name in PRESETS else ""))

    def _show_more(self) -> None:
        self._more.show()
        self.architecture.setFocus()
        self._link.hide()

    def _confirm(self) -> bool:
        dataset = self.dataset.dataset()
        if not self._session.perform(lambda: dataset.require(self._session.project.novels.all())):
            return False
        self.chosen.emit(dataset, self.settings(), self.name.text())
        return True


def _number_box(name: str) -> QSpinBox | QDoubleSpinBox:
    default, (caption, hint) = getattr(MapSettings, name), _NUMBERS[name]
    box: Any = QSpinBox() if isinstance(default, int) else QDoubleSpinBox(decimals=5, singleStep=0.001)
    box.setRange(*LIMITS[name])
    box.setValue(default)
    box.setToolTip(tooltip(hint))
    box.setAccessibleName(caption)
    return box
