"""The novel on the Characters page, as all parts of the page share it."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from engine.characters.model import Character, NovelCast
from gui import theme
from gui.session import Session

# Neighbours in the cast get colours that lie far apart. The name is always shown too.
_COLOURS = [*theme.CATEGORIES, "#a0522d", "#6aa121", "#e0436b", "#5f7f8f"]
_DIGITS = 9
_PINS = "character keys"


class CastState(QObject):
    changed = Signal()  # the cast was read again
    chosen_changed = Signal()
    passage_wanted = Signal(int, int)
    concordance_wanted = Signal()  # of the chosen characters
    mentions_wanted = Signal(str, object)  # a concordance with this title, of just these spans
    narration_wanted = Signal(str, int)  # by the character of that name, if any, from that offset
    taught = Signal(object)  # a Lesson, or None after an edit that taught nothing
    finish_wanted = Signal()
    audit_wanted = Signal()

    cast: NovelCast

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.session, self.project = session, session.project
        self.novel = 0
        self.annotators: dict[int, str] = {}
        self.chosen: list[str] = []  # the keys of the characters selected in the cast
        self.digits: dict[str, int] = {}
        self.places: dict[str, int] = {}  # in an order that no correction changes

    def read(self, novel: int) -> None:
        self.cast = cast = self.project.cast.of(novel)
        self.annotators = {number: person.name for number, person in self.project.people.all().items()}
        if novel != self.novel:
            self.novel, self.chosen = novel, []
            self.taught.emit(None)
            self.digits = self.project.bookmarks.get(f"{_PINS} {novel}", {})
        self.chosen = [key for key in self.chosen if key in cast.positions]
        # Colours and digits stay with their characters while the counts change under the user's hands.
        self.places = {key: place for place, key in enumerate(self.project.cast.keys_in_order(novel))}
        self.digits = {key: digit for key, digit in self.digits.items() if key in cast.positions}
        free = [digit for digit in range(1, _DIGITS + 1) if digit not in self.digits.values()]
        self.digits |= zip((key for key in cast.positions if key not in self.digits), free, strict=False)
        self.changed.emit()

    def colour(self, key: str) -> str:
        return _COLOURS[self.places.get(key, 0) % len(_COLOURS)]

    def with_digit(self, digit: int) -> Character | None:
        return next((self.cast.get(key) for key, own in self.digits.items() if own == digit), None)

    def pin(self, key: str, digit: int) -> None:
        """Give a character that digit key. Whoever had it takes the character's old one."""
        old = self.digits.get(key)
        digits = {other: old if own == digit else own for other, own in self.digits.items()} | {key: digit}
        self.digits = {other: own for other, own in digits.items() if own}
        self.session.perform(lambda: self.project.bookmarks.set(f"{_PINS} {self.novel}", self.digits))
        self.changed.emit()

    def choose(self, keys: list[str]) -> None:
        if keys != self.chosen:
            self.chosen = keys
            self.chosen_changed.emit()

    def edit(self, change: Callable[[], object]) -> bool:
        """Make an edit, and say in the status bar what Undo would take back."""
        steps, cast = [], self.cast

        def make() -> None:
            # The digits are kept as they were in use, or coming back to the novel would deal them anew.
            if self.digits != self.project.bookmarks.get(f"{_PINS} {self.novel}", {}):
                self.project.bookmarks.set(f"{_PINS} {self.novel}", self.digits)
            before = self.project.history.next_undo()
            change()
            if (step := self.project.history.next_undo()) and step != before:
                steps.append(step.name)

        is_saved = self.session.perform(make)
        if is_saved and steps:
            self.session.announced.emit(f"Saved: {steps[0]}")
            self.taught.emit(
                self.project.cast.lesson(cast, self.cast) if cast.novel.id == self.novel else None
            )
        return is_saved
