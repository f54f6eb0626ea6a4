"""The boxes in which one chooses one or two fields to group novels by, and periods."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from engine.project import Project
from engine.results.grouping import PERIODS_EXAMPLE, YEAR, Grouping
from gui.widgets import choice, fill, label, named, row, shrinkable, tooltip

_CAPTIONS = {YEAR: "own periods", "gender": "author's gender"}


class GroupingBar(QWidget):
    changed = Signal()

    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project = project
        self.first, self.second = (
            shrinkable(choice(name, {}, lambda _: self.changed.emit()), 11)
            for name in ("Group by", "Also group by")
        )
        self.years = named(QLineEdit(placeholderText=PERIODS_EXAMPLE), "Periods")
        self.years.setToolTip(tooltip(f"Your periods, with commas between, such as\n{PERIODS_EXAMPLE}"))
        self.years.editingFinished.connect(self.changed)
        room = row(self.years)
        self.setLayout(row(label("by"), self.first, label("and"), self.second, room, grow=room))
        policy = self.years.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.years.setSizePolicy(policy)

    def refresh(self, fields: list[str] | None = None) -> None:
        """Offer the project's fields, and choose these."""
        known = {name: _CAPTIONS.get(name, name) for name in self._project.results.fields()}
        chosen = [None, None] if fields is None else [*fields, "", ""]
        for box, field in zip((self.first, self.second), chosen, strict=False):
            fill(box, {"": "(nothing)"} | known, field)
        self.years.setVisible(YEAR in self.fields)

    @property
    def fields(self) -> list[str]:
        return [box.currentData() for box in (self.first, self.second) if box.currentData()]

    @property
    def periods(self) -> str:
        return self.years.text() if YEAR in self.fields else ""

    @property
    def grouping(self) -> Grouping:
        """Raises a Problem if the periods cannot be read."""
        return Grouping.of(self.fields, self.periods, self._project.results.fields())
