"""Give a selected phrase to a character, here or elsewhere too, and a narrator's pronouns to the narrator."""

from functools import cache, partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QRadioButton, QWidget

from engine.characters.model import (
    IN_BULK,
    LONGEST_MENTION,
    SINGLY,
    Section,
    Span,
    alias_key,
    as_rows,
    inside,
    tidy,
)
from engine.characters.occurrences import Occurrences, first_person, markable, places
from engine.characters.words import is_pronoun
from engine.wording import counted
from gui.dialogs.common import Dialog
from gui.pages.characters.cast_state import CastState
from gui.pages.characters.picker import Picker
from gui.widgets import STRETCH, Elided, choice, column, label, named, row, shared, shrinkable


class ChapterList(QListWidget):
    """Chapters with a tick each. Space ticks or clears all that are selected."""

    def __init__(self, sections: list[Section], ticked: list[Section]) -> None:
        super().__init__()
        self.sections = sections
        named(self, "Chapters")
        self.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for section in sections:
            item = QListWidgetItem(section.caption, self)
            item.setCheckState(Qt.CheckState.Checked if section in ticked else Qt.CheckState.Unchecked)
        self.itemChanged.connect(self._spread)

    def ticked(self) -> list[Section]:
        checked = Qt.CheckState.Checked
        return [section for at, section in enumerate(self.sections) if self.item(at).checkState() == checked]

    def tick_all(self, is_on: bool) -> None:
        self.blockSignals(True)
        for at in range(self.count()):
            self.item(at).setCheckState(Qt.CheckState.Checked if is_on else Qt.CheckState.Unchecked)
        self.blockSignals(False)

    def _spread(self, changed: QListWidgetItem) -> None:
        self.blockSignals(True)
        for item in self.selectedItems() if changed.isSelected() else []:
            item.setCheckState(changed.checkState())
        self.blockSignals(False)


class GiveDialog(Dialog):
    def __init__(self, parent: QWidget, casting: CastState, span: Span, everywhere: bool = False) -> None:
        super().__init__(parent, "Give to a character")
        self._casting, self._span, cast = casting, span, casting.cast
        self._cast, phrase = cast, tidy(cast.text[slice(*span)])
        self._places = cache(partial(places, cast, phrase))
        self._spans: list[Span] = []
        is_a_pronoun = is_pronoun(phrase, cast.novel.language)
        self.picker = Picker(casting, "" if is_a_pronoun else phrase)
        self.here, self.some = QRadioButton("&This occurrence"), QRadioButton("In chosen &chapters")
        self.everywhere = QRadioButton("&Everywhere")
        current = [part for part in cast.sections if part.start <= span[0] < part.end]
        self.chapters = ChapterList(cast.sections, current)
        self.unquoted, self.any_case = (
            QCheckBox("Only outside &quotation marks"),
            QCheckBox("&Any letter case"),
        )
        self.overrule = QCheckBox("&Overrule earlier decisions")
        self.summary, heading = label("", "muted", wrap=True), Elided("title")
        self.summary.setMinimumHeight(2 * self.fontMetrics().height() + 4)
        heading.set_text(f"Who is “{phrase}”?")
        (self.everywhere if everywhere else self.here).setChecked(True)
        self._suggest(phrase, is_a_pronoun)

        self.confirm_with("Mark", self._give)
        scopes = (self.here, self.everywhere, self.some)
        options = (self.unquoted, self.any_case, self.overrule)
        where = column(*scopes, self.chapters, *options, spacing=6)
        sides = shared(row(self.picker, where, spacing=16), 3, 2)
        self.arrange(heading, sides, self.summary, grow=sides, width=820, height=480)
        self.chapters.setCurrentRow(cast.sections.index(current[0]) if current else 0)
        for switch in (*scopes, *options):
            switch.toggled.connect(self._count)
        self.chapters.itemChanged.connect(self._count)
        self.picker.changed.connect(self._count)
        self.picker.picked.connect(self.confirm.click)
        self._count()
        self.picker.setFocus()

    def _suggest(self, phrase: str, is_a_pronoun: bool) -> None:
        """Whoever has this mention, or is called so elsewhere; for a pronoun, else the narrator."""
        cast = self._cast
        likely = [cast.characters[owner] for owner in cast.mentions.at([self._span]).owners]
        likely += [one for one in cast.characters if alias_key(phrase) in map(alias_key, one.aliases)]
        likely += [one for one in cast.characters if one.narrator and is_a_pronoun]
        if likely:
            self.picker.choose(likely[0].name)

    def _count(self) -> None:
        cast, name, is_single = self._cast, self.picker.name(), self.here.isChecked()
        options = (self.unquoted.isChecked(), self.overrule.isChecked())
        spans = self._places(not self.any_case.isChecked())
        found = markable(cast, spans, name, *options)
        self.everywhere.setText(f"&Everywhere ({len(found.spans):,})")
        self._count_chapters(found.spans)
        if self.some.isChecked():
            ranges = [(part.start, part.end) for part in self.chapters.ticked()]
            found = markable(cast, spans[inside(spans[:, 0], ranges)], name, *options)
        self._spans = [self._span] if is_single else found.spans
        self.chapters.setEnabled(self.some.isChecked())
        for option in (self.unquoted, self.any_case, self.overrule):
            option.setEnabled(not is_single)
        self.summary.setText("" if is_single else _passed_over(found))
        self.confirm.setText(f"Mark {counted(len(self._spans), 'mention')}")
        self.confirm.setEnabled(bool(name and self._spans))

    def _count_chapters(self, spans: list[Span]) -> None:
        starts = as_rows(spans)[:, 0]
        self.chapters.blockSignals(True)
        for at, part in enumerate(self._cast.sections):
            count = np.searchsorted(starts, part.end) - np.searchsorted(starts, part.start)
            self.chapters.item(at).setText(f"({count:,})  {part.caption}")
        self.chapters.blockSignals(False)

    def _give(self) -> bool:
        how, mentions = SINGLY if self.here.isChecked() else IN_BULK, self._casting.project.cast.mentions
        return self._casting.edit(
            lambda: mentions.give(self._cast.novel.id, self._spans, self.picker.name(), how)
        )


class NarrationDialog(Dialog):
    def __init__(self, parent: QWidget, casting: CastState, name: str, here: Span) -> None:
        """`here` is where the narration starts, or all of it if it is longer than a mention."""
        super().__init__(parent, "Who narrates")
        self._casting, self._cast = casting, casting.cast
        parts, (start, end) = self._cast.sections, here
        starts = {part.start: f"the start of {part.caption}" for part in parts}
        ends = {part.end: f"the end of {part.caption}" for part in parts}
        self.first = shrinkable(choice("From", ({start: "here"} if start else {}) | starts), 24)
        is_stretch = end - start > LONGEST_MENTION
        self.last = shrinkable(
            choice("To", ({end: "the end of the selection"} if is_stretch else {}) | ends), 24
        )
        self.last.setCurrentIndex(0 if is_stretch else self.last.count() - 1)
        self.picker = Picker(casting, "")
        self.picker.choose(name or next((one.name for one in self._cast.characters if one.narrator), ""))
        self.confirm_with("Mark", self._give)
        stretch = row(label("From"), self.first, label("to"), self.last, STRETCH)
        advice = (
            "The narrator is given the “I”, “me” and “my” outside quotation marks, "
            "also those that an earlier narrator was given there."
        )
        parts_shown = (
            label("Who narrates?", "title"),
            stretch,
            self.picker,
            label(advice, "muted", wrap=True),
        )
        self.arrange(*parts_shown, grow=self.picker, width=640, height=460)
        for signal in (self.first.activated, self.last.activated, self.picker.changed):
            signal.connect(self._count)
        self.picker.picked.connect(self.confirm.click)
        self._count()
        self.picker.setFocus()

    def _count(self) -> None:
        name = self.picker.name()
        spans = first_person(self._cast, self.first.currentData() or 0, self.last.currentData() or 0, name)
        self.confirm.setText(f"Mark {counted(len(spans), 'pronoun')}")
        self.confirm.setEnabled(bool(name and spans))

    def _give(self) -> bool:
        narration = (
            self._cast.novel.id,
            self.first.currentData(),
            self.last.currentData(),
            self.picker.name(),
        )
        return self._casting.edit(lambda: self._casting.project.cast.mentions.narrate(*narration))


def _passed_over(found: Occurrences) -> str:
    reasons = {
        "confirmed already": found.own,
        "decided otherwise": found.decided,
        "part of a longer mention": found.in_longer,
        "inside quotation marks": found.quoted,
    }
    passed = [f"{count:,} {reason}" for reason, count in reasons.items() if count]
    return f"Left as they are: {', '.join(passed)}." if passed else ""
