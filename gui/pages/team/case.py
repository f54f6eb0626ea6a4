"""One disagreement: the text, each side beside it, and the ways to settle it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from engine.codebook.questions import AT_ENDING
from engine.library.novel import Novel
from engine.team.disagreement import BOUNDS, DETAILS, NAMES, PASSAGES, Disagreement, Side, Span
from gui import theme
from gui.pages.team.ruling import RulingBar
from gui.pages.team.sides import MOST_KEYS, SideCard, side_colour
from gui.reading.pane import ReadingPane, marks_of
from gui.session import Session
from gui.widgets import (
    STRETCH,
    Elided,
    action,
    button,
    card,
    choice,
    column,
    fill,
    label,
    named,
    panel,
    row,
    scrolling,
    shrinkable,
)

_SIDE_WIDTH = 270
_HIDDEN = (
    "You have not labelled this novel, so your colleagues' labels are hidden. If you look at them first, a "
    "label that you give later will not count towards agreement."
)


class Case(QWidget):
    settled = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._team = session, session.project.team
        self.disagreement: Disagreement | None = None
        self.sides: list[SideCard] = []
        self._place, self._layers = 0, 0
        self.pane, self.title, self.question = ReadingPane(session), Elided("title"), Elided("muted")

        self.label_first = button("Label it first", self._label_first, "primary")
        self.reveal = button("Show their labels", lambda: self._reveal(every=False))
        self.reveal_all = button("Show them in all disagreements", lambda: self._reveal(every=True), "link")
        self.hidden = card(label(_HIDDEN, wrap=True), self.label_first, self.reveal, self.reveal_all)
        self.ruling, self.reopen = label("", "heading", wrap=True), button("Reopen", self._reopen, "link")
        self.why, self.guideline = label(wrap=True), label("", "muted", wrap=True)
        self._ruled = card(row(self.ruling, self.reopen, grow=self.ruling), self.why)
        self._guide = card(label("Guideline", "heading"), self.guideline)
        for long in (self.ruling, self.why, self.guideline):
            long.setMinimumWidth(1)
        self._cards = column()
        self.one_character = button(
            "Both mean one character", self._merge, tip="Their names are for the same character"
        )
        parts = (self.hidden, self._ruled, self._cards, self.one_character, self._guide, STRETCH)
        side = scrolling(panel(column(*parts)))
        side.setFixedWidth(_SIDE_WIDTH)

        self.answers = RulingBar(self)
        self.answers.chosen.connect(self._settle)
        self.answers.reason.returnPressed.connect(self._finish_reason)
        # Answers may have the same keys, so these are off while a label is in question.
        self._other_keys: list[QAction] = []
        self.nobody = self._key("No mention", "0", lambda: self._settle(None))
        self.next_mention = self._key("Next", "M", lambda: self._show_place(self._place + 1))
        self.scope = shrinkable(choice("Which mentions the ruling is for", {}))
        self.value = named(QLineEdit(placeholderText="Something else"), "Another value")
        self.value.returnPressed.connect(self._settle_typed)
        self._controls = {
            NAMES: panel(row(self.scope, self.next_mention, self.nobody, grow=self.scope)),
            DETAILS: panel(row(self.value, button("Use this", self._settle_typed), grow=self.value)),
        }
        for place in range(MOST_KEYS):
            take = partial(self._take, place)
            self._other_keys.append(action(self.pane.reader, f"Take side {place + 1}", take, str(place + 1)))

        heading = column(self.title, self.question, spacing=0)
        main = column(heading, self.pane, self.answers, *self._controls.values(), grow=self.pane)
        self.setLayout(row(main, side, spacing=10, grow=main))

    def _key(self, caption: str, key: str, run: Callable[[], object]) -> QPushButton:
        made = button(f"{caption}  ({key})", run)
        self._other_keys.append(action(self, caption, lambda: made.isVisible() and run(), key))
        return made

    def show_case(self, disagreement: Disagreement) -> None:
        before, self.disagreement = self.disagreement, disagreement
        novel = self._session.project.novels.get(disagreement.novel)
        self.pane.show_novel(self._session.project, _widest(novel, disagreement))
        self.title.set_text(novel.title)
        self.question.set_text(disagreement.question)
        self.hidden.setVisible(disagreement.is_hidden)
        self.label_first.setVisible(disagreement.topic != PASSAGES)
        self._ruled.setVisible(disagreement.ruling is not None and not disagreement.is_hidden)
        self.ruling.setText(f"Settled: {disagreement.ruling}")
        self.one_character.setVisible(len(disagreement.characters) > 1)
        self._show_question(disagreement)
        for topic, controls in self._controls.items():
            controls.setVisible(topic == disagreement.topic and not disagreement.is_hidden)
        if disagreement != before:
            self._show_sides(disagreement)
        is_other = before is None or before.id != disagreement.id
        if disagreement.topic == NAMES:
            self._offer_mentions(disagreement, is_other)
        elif is_other or (before and before.is_hidden != disagreement.is_hidden):
            self.value.clear()
            self.answers.reason.setText(disagreement.reason)
            self._go_to_issue(disagreement)

    def _show_question(self, disagreement: Disagreement) -> None:
        asked = disagreement.asked
        self.answers.offer(None if disagreement.is_hidden else asked)
        for key in self._other_keys:
            key.setEnabled(asked is None)
        self.reopen.setVisible(asked is not None)
        self.why.setText(disagreement.reason)
        self.why.setVisible(bool(disagreement.reason))
        self.guideline.setText(self._session.project.guideline.of(asked).current().text if asked else "")
        self._guide.setVisible(bool(self.guideline.text()))

    def _show_sides(self, disagreement: Disagreement) -> None:
        for old in self.sides:
            old.hide()
            old.deleteLater()
        self.sides = [
            SideCard(disagreement, place, self.pane.reader.text, self._settle, self._go_to)
            for place in range(len(disagreement.sides))
        ]
        for side in self.sides:
            self._cards.addWidget(side)
        self._layers = max(self._layers, len(self.sides))
        marked = dict(enumerate(_passages(disagreement)))
        for place in range(self._layers):
            self._mark(f"side {place}", marked.get(place, []), side_colour(place))
        self._mark("mentions", list(disagreement.places), theme.colours().happy)
        self.pane.reader.set_marks("mention", lambda start, end: [])

    def _mark(self, layer: str, spans: list[Span], colour: str) -> None:
        self.pane.reader.set_marks(layer, marks_of(spans, theme.translucent(colour, 0.25)))
        self.pane.map.set_ticks(layer, [start for start, _ in spans], colour)

    def _go_to_issue(self, disagreement: Disagreement) -> None:
        if disagreement.asked and disagreement.asked.about == AT_ENDING:
            self.pane.reader.go_to_ending()
        elif disagreement.topic == PASSAGES:
            self.pane.reader.go_to(disagreement.places[0][0], 0.2)
        elif disagreement.topic == BOUNDS:
            starts, ends = zip(*(side.passages[0] for side in disagreement.sides), strict=True)
            self.pane.reader.go_to(min(ends) if len(set(ends)) > 1 else max(starts), 0.4)
        else:
            story = self._session.project.novels.get(disagreement.novel).story
            self.pane.reader.go_to(story[0][0] if disagreement.asked else 0, 0.05)

    def _go_to(self, offset: int) -> None:
        self.pane.reader.go_to(offset, 0.4)
        self.pane.setFocus()

    def _offer_mentions(self, disagreement: Disagreement, is_other: bool) -> None:
        count = len(disagreement.places)
        fill(
            self.scope,
            {False: f"For all {count:,}", True: "For this one"},
            False if is_other else None,
        )
        self.scope.setVisible(count > 1)
        self.next_mention.setVisible(count > 1)
        self._show_place(0 if is_other else self._place)

    def _show_place(self, place: int) -> None:
        places = self.disagreement.places if self.disagreement else ()
        self._place = place % len(places)
        self.next_mention.setText(f"{self._place + 1:,} of {len(places):,}: next  (M)")
        colour = theme.translucent(theme.colours().marker, 1)
        self.pane.reader.set_marks("mention", marks_of([places[self._place]], colour))
        self.pane.reader.go_to(places[self._place][0], 0.4)

    def _take(self, place: int) -> None:
        if self.disagreement and place < len(self.disagreement.sides):
            self._settle(self.disagreement.sides[place])

    def _settle_typed(self) -> None:
        if self.value.text().strip():
            self._settle(self.value.text())

    def _finish_reason(self) -> None:
        """A ruling that stands takes the new reason. Otherwise it waits for the answer's key."""
        case, reason = self.disagreement, self.answers.reason.text().strip()
        if case and case.ruling is not None and reason != case.reason:
            self._settle(case.ruling)
        self.pane.setFocus()

    def _settle(self, ruling: Side | str | None) -> None:
        if (disagreement := self.disagreement) is None:
            return
        title = self.title.whole
        only = self._place if disagreement.topic == NAMES and self.scope.currentData() else None
        asked, reason = disagreement.asked, self.answers.reason.text()
        if self._session.perform(lambda: self._team.settle(disagreement, ruling, only, reason)):
            said = asked.name_of(ruling) if asked and isinstance(ruling, str) else ruling
            outcome = f" as {said}" if isinstance(said, str) and said else ""
            outcome = f", following {ruling.name}" if isinstance(ruling, Side) else outcome
            self._session.announced.emit(f"Settled: {disagreement.about} in “{title}”{outcome}.")
            self.settled.emit()

    def _merge(self) -> None:
        if (disagreement := self.disagreement) and self._session.perform(
            lambda: self._team.names.unite(disagreement)
        ):
            self.settled.emit()

    def _reopen(self) -> None:
        if disagreement := self.disagreement:
            self._session.perform(lambda: self._team.reopen(disagreement))

    def _label_first(self) -> None:
        if self.disagreement and self.disagreement.asked:
            self._session.review(self.disagreement.novel, self.disagreement.asked.id)

    def _reveal(self, every: bool) -> None:
        if self.disagreement and (asked := self.disagreement.asked):
            others = (
                [each.novel for each in self._team.disagreements(compare_names=False) if each.asked == asked]
                if every
                else []
            )
            novels = [self.disagreement.novel, *others]
            self._session.perform(lambda: self._team.reveal(novels, asked))
            self.pane.setFocus()


def _widest(novel: Novel, disagreement: Disagreement) -> Novel:
    """With all that any side counts as story, so that none of it is greyed."""
    if disagreement.topic != BOUNDS:
        return novel
    bounds = [side.value for side in disagreement.sides]
    story = min(each["start"] for each in bounds), max(each["end"] for each in bounds)
    volumes = (each._replace(story=story) if each.id == disagreement.text else each for each in novel.volumes)
    return replace(novel, volumes=tuple(volumes))


def _passages(disagreement: Disagreement) -> list[list[Span]]:
    """Each side's evidence, or the text that it counts as story and some other side does not."""
    if disagreement.topic != BOUNDS:
        return [list(side.passages) for side in disagreement.sides]
    stories = [side.passages[0] for side in disagreement.sides]
    first, last = max(start for start, _ in stories), min(end for _, end in stories)
    return [[(a, b) for a, b in ((start, first), (last, end)) if a < b] for start, end in stories]
