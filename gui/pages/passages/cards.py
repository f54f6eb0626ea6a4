"""Beside the passage on offer: what the search starts from, where it looks, and how far it has come."""

from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QCheckBox, QLineEdit, QSpinBox

from engine.codebook.questions import Question
from engine.passages.remainder import Tally
from engine.wording import counted
from gui import theme
from gui.plots import Plot
from gui.session import Session
from gui.widgets import STRETCH, Card, button, choice, label, named, row, tooltip

_CHECKS = {0: "No random checks", 5: "Every fifth is a random check", 1: "Random checks only"}
_ABOUT_CHECKS = "A random check is a passage picked by chance. Such passages show how many are still to find."


class StartCard(Card):
    def __init__(self, session: Session, changed: Callable[[], None], done: Callable[[], None]) -> None:
        super().__init__()
        self._session, self._tag = session, ""
        self.words = named(QLineEdit(placeholderText="dying, pillow, breath, farewell"), "Typical words")
        self.words.editingFinished.connect(self._save)
        self.words.returnPressed.connect(done)
        session.keep_draft(self.words, self._save)
        self.notes = label("", "muted", wrap=True)
        self.filtered = QCheckBox("Only the novels chosen in the Library")
        self.filtered.clicked.connect(lambda: changed())
        self.filtered.clicked.connect(lambda: done())
        self.first, self.last = (
            named(
                QSpinBox(suffix="%", minimum=least, maximum=least + 99, singleStep=10),
                name,
            )
            for name, least in (("From this point of each novel", 0), ("To this point of each novel", 1))
        )
        self.last.setValue(100)
        self.first.valueChanged.connect(lambda value: self.last.setValue(max(self.last.value(), value + 1)))
        self.last.valueChanged.connect(lambda value: self.first.setValue(min(self.first.value(), value - 1)))
        for edge in (self.first, self.last):
            edge.setKeyboardTracking(False)
            edge.valueChanged.connect(lambda: changed())
        part = row(label("From"), self.first, label("to"), self.last, STRETCH)
        self.arrange(
            label("Typical words", "heading"),
            self.words,
            self.notes,
            label("Where to look", "heading"),
            self.filtered,
            label("Part of each novel", "muted"),
            part,
        )

    @property
    def novels(self) -> list[int] | None:
        return self._session.library_selection() if self.filtered.isChecked() else None

    @property
    def part(self) -> tuple[float, float]:
        return self.first.value() / 100, self.last.value() / 100

    def show_for(self, tag: Question) -> None:
        if tag.id != self._tag or not self.words.isModified():
            self.words.setText(", ".join(tag.answers[0].words))
        self._tag = tag.id

    def _save(self) -> bool:
        if not self.words.isModified():
            return True
        tags, tag, words = self._session.project.tags, self._tag, self.words.text()
        self.words.setModified(False)
        if not (is_saved := self._session.perform(lambda: tags.set_words(tag, words))):
            self.words.setModified(True)
        return is_saved


class ProgressCard(Card):
    def __init__(self, session: Session, changed: Callable[[], None]) -> None:
        super().__init__()
        self.counts, self.advice = label("", wrap=True), label("", wrap=True)
        self.plot = Plot(session, "Finds against passages read", "Read", "Found")
        self.plot.setFixedHeight(140)
        self._curve = self.plot.plot(pen={"color": theme.colours().accent, "width": 2})
        self.checks = choice("Random checks", _CHECKS, lambda _: changed())
        self.checks.setToolTip(tooltip(_ABOUT_CHECKS))
        heading = row(label("When to stop", "heading"), STRETCH, button("Save…", self.plot.save_as, "link"))
        self.arrange(heading, self.counts, self.plot, self.checks, self.advice)

    def show_tally(self, tally: Tally) -> None:
        self.counts.setText(
            f"{tally.found:,} found in {tally.read:,} read, of {counted(tally.passages, 'passage')}."
            + f" {counted(tally.checks, 'random check')}." * bool(tally.checks)
        )
        self.advice.setText(tally.advice())
        found = np.r_[0, np.cumsum(tally.finds)]
        self._curve.setData(np.arange(len(found)), found)
        self.plot.setRange(xRange=(0, max(tally.read, 10)), yRange=(0, max(tally.found, 5)))
        self.plot.table = [("read", "found"), *enumerate(found.tolist())]
