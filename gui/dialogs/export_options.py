"""The settings of an export. Only those that bear on its format are shown."""

from contextlib import suppress
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QSpinBox, QWidget

from engine.characters.network import WIDEST_WINDOW
from engine.errors import StorageProblem
from engine.exports.formats import Format
from engine.exports.options import CREDITS, Options
from engine.wording import counted
from gui import preferences
from gui.session import Session
from gui.widgets import STRETCH, choice, column, label, named, panel, row, shrinkable, tooltip

_SWITCHES = {
    "predictions": ("Add the model's suggestions", "They stand apart from the labels that people gave."),
    "include_proposed": ("Add proposed names", "Names that nobody has confirmed, marked as proposals."),
    "texts": (
        "Leave out the texts",
        "For works in copyright. Notes go too, since they may quote the text.",
    ),
    "anonymous": (
        "Leave out annotators' names",
        "They become annotator 1, 2, …, and their notes are left out.",
    ),
    "names": ("Add annotators' names", "Otherwise they become annotator 1, 2, …"),
    "notes": ("Add annotators' notes", "They may be private, or quote the text."),
    "reserved_texts": ("Add texts in copyright", "Those whose licence reserves all rights."),
    "separate": ("A file for each novel", "The files go into a new folder."),
}
_SHARES = {
    "": "Not split",
    "80 10 10": "80 : 10 : 10",
    "70 15 15": "70 : 15 : 15",
    "60 20 20": "60 : 20 : 20",
    "80 0 20": "80 : 0 : 20",
}
_ABOUT_SPLIT = "For machine learning: parts to train, tune and test on. An author's novels stay together."
_PER_ROW = 3
_CREDITS = "credits of the dataset"
_CREDIT_HINTS = {
    "title": "Title of the dataset",
    "creators": "Its creators",
    "licence": "Its licence",
    "citation": "How to cite it",
}
_KEPT = ("texts", "anonymous")  # for each project, so that publishing again cannot give away more


class ExportOptions(QWidget):
    changed = Signal()

    def __init__(self, session: Session, novel: int | None) -> None:
        super().__init__()
        project, defaults = session.project, Options()
        selection, every = session.library_selection(), len(project.novels.all())
        self._scopes = {"selection": selection, "open": [novel]}
        self._preference = f"export/{project.path.as_uri().replace('/', ' ')}"
        scopes = {"all": f"All {counted(every, 'novel')}" if every != 1 else "The one novel"}
        if 0 < len(selection) < every:
            scopes["selection"] = f"The {counted(len(selection), 'novel')} chosen in the Library"
        if novel is not None and every > 1:
            scopes["open"] = f"Only “{project.novels.get(novel).title}”"
        self.scope = shrinkable(choice("Novels", scopes), 20)
        self.scope.setEnabled(len(scopes) > 1)
        self.scope.setToolTip(
            tooltip("To export some novels only, first select or filter them in the Library.")
        )
        self.model = choice("Model", {"default": "Everafter's own", "published": "Published method"})
        self._usual_model = project.endings.settings().model
        self.model.setCurrentIndex(self.model.findData(self._usual_model))
        self.shares = choice("Shares of train, validation and test", _SHARES)
        self.seed = named(QSpinBox(maximum=999_999, value=0), "Seed")
        self.reach = named(QSpinBox(minimum=1, maximum=WIDEST_WINDOW, suffix=" words"), "Names meet within")
        self.reach.setValue(defaults.window)
        for box in (self.scope, self.model, self.shares):
            box.currentIndexChanged.connect(self.changed)
        for number in (self.seed, self.reach):
            number.valueChanged.connect(self.changed)

        self.switches, kept = {}, preferences.get(self._preference, "").split()
        for name, (caption, tip) in _SWITCHES.items():
            self.switches[name] = switch = QCheckBox(caption, self)
            switch.setChecked(name in ("predictions", "separate", *kept))
            switch.setToolTip(tooltip(tip))
            switch.toggled.connect(self.changed)
        fields = {
            name: panel(row(label(caption), widget))
            for name, caption, widget in [
                ("model", "Model", self.model),
                ("shares", "Split for training a model", self.shares),
                ("seed", "Seed", self.seed),
                ("window", "Names meet within", self.reach),
            ]
        }
        self._bookmarks = project.bookmarks
        said, self.credits = self._bookmarks.get(_CREDITS) or {}, {}
        for name in CREDITS:
            line = self.credits[name] = QLineEdit(said.get(name, ""), placeholderText=_CREDIT_HINTS[name])
            named(line, f"The dataset's {name}").editingFinished.connect(self.changed)
        self.shares.setToolTip(tooltip(_ABOUT_SPLIT))
        self.seed.setToolTip("Another number gives another random split.")
        self.shares.currentIndexChanged.connect(lambda: self.show_for(self._format))
        self._parts: dict[str, QWidget] = {**fields, **self.switches, **self.credits}
        first = row(
            self.scope,
            fields["model"],
            fields["shares"],
            fields["seed"],
            fields["window"],
            STRETCH,
            spacing=16,
        )
        switches = QGridLayout()
        switches.setHorizontalSpacing(16)
        switches.setColumnStretch(_PER_ROW, 1)
        self._switch_grid = switches
        self.setLayout(column(first, row(*self.credits.values()), switches))

    def show_for(self, format: Format) -> None:
        self._format = format
        for place, name in enumerate(filter(format.heeds, self.switches)):
            self._switch_grid.addWidget(self.switches[name], *divmod(place, _PER_ROW))
        # Elsewhere the project's own setting chooses the model.
        applies = {"seed": bool(self.shares.currentData()), "model": format.name == "features"}
        for name, part in self._parts.items():
            part.setVisible(format.heeds(name) and applies.get(name, True))

    def chosen(self) -> dict[str, Any]:
        """As `project.exports` takes them."""
        values: dict[str, Any] = {name: switch.isChecked() for name, switch in self.switches.items()}
        values |= {
            "texts": not values["texts"],
            "model": self.model.currentData() if self._format.name == "features" else self._usual_model,
            "shares": tuple(map(float, self.shares.currentData().split())) or None,
            "seed": self.seed.value() if self.shares.currentData() else None,
            **{name: line.text().strip() for name, line in self.credits.items()},
            "window": self.reach.value(),
        }
        novels = self._scopes.get(self.scope.currentData())
        values = {name: value for name, value in values.items() if self._format.heeds(name)}
        if "names" in values:
            values["anonymous"] = not values.pop("names")
        return values | {"novels": novels}

    def remember(self) -> None:
        with suppress(StorageProblem):
            self._bookmarks.set(_CREDITS, {name: line.text().strip() for name, line in self.credits.items()})
        preferences.put(self._preference, " ".join(name for name in _KEPT if self.switches[name].isChecked()))
