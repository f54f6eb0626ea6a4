"""The details of the selected character. Each is saved as soon as it is changed."""

from PySide6.QtWidgets import QCheckBox, QLineEdit

from engine.characters.model import GENDERS, LONGEST_NAME, Character, tidy
from gui.dialogs.common import ask
from gui.pages.characters.cast_state import CastState
from gui.pages.characters.figures import FigureDialog
from gui.pages.characters.passages import shortened
from gui.widgets import STRETCH, Card, Elided, button, choice, fill, literal, named, row

_LONGEST_CAPTION = 12


class Details(Card):
    def __init__(self, casting: CastState) -> None:
        super().__init__()
        self._casting, self._edits = casting, casting.project.cast.characters
        self._novel = 0
        self._shown: Character | None = None
        self.name = named(
            QLineEdit(placeholderText="Definitive name", maxLength=LONGEST_NAME), "Definitive name"
        )
        self.note = named(QLineEdit(placeholderText="Note"), "Note on the character")
        self.aliases = named(Elided("muted"), "Aliases")
        self.gender = choice("Gender", {}, lambda gender: self._describe(gender=gender or ""))
        self.protagonist, self.narrator = QCheckBox("Protagonist"), QCheckBox("Narrator")
        self.figure = button("", self._link, "link", "Link this character to the same figure in other novels")
        self.protagonist.clicked.connect(lambda is_on: self._describe(protagonist=is_on))
        self.narrator.clicked.connect(lambda is_on: self._describe(narrator=is_on))
        self.name.editingFinished.connect(self.save)
        self.note.editingFinished.connect(self.save)
        roles = row(self.protagonist, self.narrator, STRETCH, self.figure)
        self.arrange(row(self.name, self.gender, grow=self.name), self.aliases, roles, self.note)

    def show_character(self, character: Character | None) -> None:
        before = self._shown
        is_same = bool(
            before and character and before.key == character.key and self._novel == self._casting.novel
        )
        self._novel, self._shown = self._casting.novel, character
        self.setEnabled(character is not None)
        for box, text in [
            (self.name, character and character.name),
            (self.note, character and character.note),
        ]:
            # A change from elsewhere must not wipe what is being typed.
            if not (is_same and box.isModified()):
                box.setText(text or "")
                box.setCursorPosition(0)
        aliases = [f"{alias} ({count:,})" for alias, count in character.aliases.items()] if character else []
        self.aliases.set_text(
            "  ·  ".join(aliases) if character else "Select one character to see the details."
        )
        genders = {"": "Gender"} | {gender: gender for gender in GENDERS}
        if character and character.gender_is_proposed:
            genders[character.gender] += "?"
        fill(self.gender, genders, character.gender if character else "")
        self.protagonist.setChecked(bool(character and character.protagonist))
        self.narrator.setChecked(bool(character and character.narrator))
        self.figure.setVisible(character is not None)
        figure = shortened(character.figure if character else "", _LONGEST_CAPTION)
        self.figure.setText(literal(f"Linked: {figure}" if figure else "Link…"))

    def save(self) -> bool:
        """Store what was typed. Returns whether nothing is left unsaved."""
        shown, novel, is_saved = self._shown, self._novel, True
        name, note = (box.text() if box.isModified() else None for box in (self.name, self.note))
        self.name.setModified(False)
        self.note.setModified(False)
        if shown and note is not None and note != shown.note:
            is_saved = self._casting.edit(lambda: self._edits.describe(novel, shown.key, note=note))
            self.note.setModified(not is_saved)
        if shown and name is not None and tidy(name) != shown.name:
            self._rename(novel, shown, name)
            self.show_character(self._shown)
        return is_saved

    def _rename(self, novel: int, character: Character, name: str) -> None:
        other = self._casting.cast.named(name)
        if other is None or other.key == character.key:
            self._casting.edit(lambda: self._edits.rename(novel, character.key, name))
        elif ask(
            self, f"“{other.name}” is in the cast already. Is {character.name} the same person?", "Merge"
        ):
            self._casting.edit(lambda: self._edits.merge(novel, [character.key], other.key))
            self._casting.choose([other.key])

    def _describe(self, **details: str | bool) -> None:
        if shown := self._shown:
            self._casting.edit(lambda: self._edits.describe(self._novel, shown.key, **details))
            self.show_character(self._shown)

    def _link(self) -> None:
        if self._shown:
            FigureDialog(self, self._casting, self._shown).open()
