"""The dialog that asks for a new map's novels and settings."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QFormLayout, QLineEdit, QSpinBox, QTabWidget, QWidget

from engine.embeddings.dataset import Dataset
from engine.embeddings.settings import LIMITS, PRESETS, SPELLINGS, MapSettings
from gui.dialogs.common import Dialog
from gui.pages.wordmap.dataset import DatasetChooser
from gui.session import Session
from gui.widgets import STRETCH, button, choice, column, label, named, panel, row, tooltip

_PRESETS = {
    "SG-5": "Topic: five words on either side count",
    "SG-2": "Grammar: two words on either side count",
    "CBOW-5": "Topic, quicker but rougher",
    "CBOW-2": "Grammar, quicker but rougher",
    "": "Your own settings",
}
_FOR_EXPERTS = (
    "The settings of word2vec, which learns the words, and of t-SNE, which draws them. "
    "Rest the mouse on one to see what it does."
)
_NUMBERS = {
    "window": ("Window", "How many words on either side count as a word's company."),
    "dimensions": ("Dimensions", "The length of each word's vector."),
    "epochs": ("Epochs", "Passes over the novels. Automatic takes 5, and more for little text."),
    "negative": ("Negative samples", "Random words that each word is contrasted with."),
    "sample": ("Subsampling", "Words more frequent than this are thinned out."),
    "learning_rate": ("Learning rate", "The size of the first steps of training."),
    "perplexity": ("t-SNE perplexity", "About how many neighbours the layout tries to keep close."),
    "seed": ("Seed", "The start of the random numbers."),
    "min_count": ("Keep words with at least", "Words that occur less often are left out."),
}


class NewMapDialog(Dialog):
    chosen = Signal(Dataset, MapSettings, str)
    study_wanted = Signal()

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
        self.architecture.setToolTip(
            tooltip("Skip-gram guesses a word's company from the word, and CBOW the word from its company.")
        )
        self.spelling = choice("Spelling", SPELLINGS)
        self.spelling.setToolTip(
            "Such as Thür and Tür, or shew and show. Dictionary forms also join said and says."
        )
        self.numbers = {name: _number_box(name) for name in _NUMBERS}
        self.numbers["epochs"].setSpecialValueText("Automatic")
        self.numbers["min_count"].setSuffix(" occurrences")
        self.switches = {
            "link_figures": QCheckBox("One point for a character who is linked across novels"),
            "pronouns": QCheckBox("Count marked pronouns (a narrator's “I”) as their character"),
            "repeatable": QCheckBox("Give exactly the same map each time (slower)"),
        }
        self.architecture.currentIndexChanged.connect(self._name_preset)
        self.numbers["window"].valueChanged.connect(self._name_preset)

        form = QFormLayout()
        for caption, field in [
            ("Novels", self.dataset),
            ("Group words by", self.preset),
            ("Keep words with at least", self.numbers["min_count"]),
            ("Spelling", self.spelling),
            ("Name", self.name),
        ]:
            form.addRow(caption, field)
        forms = [QFormLayout(), QFormLayout()]
        forms[0].addRow("Architecture", self.architecture)
        for at, name in enumerate(name for name in _NUMBERS if name != "min_count"):
            forms[at >= 4].addRow(_NUMBERS[name][0], self.numbers[name])
        self.tabs = named(QTabWidget(), "Settings")
        named(self.tabs.tabBar(), "Settings")
        self.tabs.addTab(panel(column(form, *self.switches.values(), STRETCH, margin=8)), "Map")
        self.study = button("Compare settings: the silhouette study…", self._open_study, "link")
        experts = label(_FOR_EXPERTS, "muted", wrap=True), row(*forms, spacing=20), row(self.study, STRETCH)
        self.tabs.addTab(panel(column(*experts, STRETCH, margin=8)), "For experts")
        self.confirm_with("Train", self._confirm)
        self.arrange(self.tabs, width=600)
        self.dataset.setFocus()

    def settings(self) -> MapSettings:
        values: dict[str, Any] = {name: box.value() for name, box in self.numbers.items()}
        values |= {name: switch.isChecked() for name, switch in self.switches.items()}
        return MapSettings(self.architecture.currentData(), spelling=self.spelling.currentData(), **values)

    def _use_preset(self, name: str) -> None:
        if not name:
            self.tabs.setCurrentIndex(1)
            return
        self.architecture.setCurrentIndex(self.architecture.findData(PRESETS[name].architecture))
        self.numbers["window"].setValue(PRESETS[name].window)

    def _name_preset(self) -> None:
        name = self.settings().short_name
        self.preset.setCurrentIndex(self.preset.findData(name if name in PRESETS else ""))

    def _open_study(self) -> None:
        self.reject()
        self.study_wanted.emit()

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
