"""The details of the selected character. Each is saved as soon as it is changed."""

from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from engine.characters.model import ENTRY_KINDS, GENDERS, LONGEST_NAME, Character, tidy
from engine.text.table_words import plain
from gui.dialogs.common import Dialog, ask
from gui.pages.characters.cast_state import CastState
from gui.pages.characters.passages import shortened
from gui.table import Column, Table
from gui.widgets import (
    STRETCH,
    Card,
    Elided,
    button,
    choice,
    fill,
    label,
    literal,
    named,
    row,
    tooltip,
    typed_choice,
)

_LONGEST_CAPTION = 12
_ON_FIGURES = (
    "Characters that are given the same figure are linked, as Holmes is through his adventures. "
    "Choose a figure below, or name a new one and choose it again in the next novel."
)
_ON_KINDS = (
    "A role is somebody without a name, such as “my aunt”. An allusion is only spoken of, as Milton is."
)
_ON_GUESSES = "One with a question mark is a proposal."
_ON_FIELDS = "A field of your own, such as role or fate, is offered for every character in the project."


class Details(Card):
    def __init__(self, casting: CastState) -> None:
        super().__init__()
        self._casting, self._edits = casting, casting.project.cast.characters
        self._novel = 0
        self._shown: Character | None = None
        self.name = named(QLineEdit(placeholderText="Name", maxLength=LONGEST_NAME), "Name of the character")
        self.note = named(QLineEdit(placeholderText="Note"), "Note on the character")
        self.aliases = named(Elided("muted"), "Aliases")
        self.gender = choice("Gender", {}, lambda gender: self._describe(gender=gender or ""))
        self.kind = choice("Kind of entry", {}, lambda kind: self._describe(kind=kind))
        self.gender.setToolTip(tooltip(f"Gender. {_ON_GUESSES}"))
        self.kind.setToolTip(tooltip(f"{_ON_KINDS} {_ON_GUESSES}"))
        self.own = named(Elided("muted"), "Own fields")
        self.fields = button("Fields…", self._edit_fields, "link", "Your own, such as role or fate")
        self.protagonist, self.narrator = QCheckBox("Protagonist"), QCheckBox("Narrator")
        self.figure = button("", self._link, "link", "Link this character to the same figure in other novels")
        self.protagonist.clicked.connect(lambda is_on: self._describe(protagonist=is_on))
        self.narrator.clicked.connect(self._narrate)
        self.name.editingFinished.connect(self.save)
        self.note.editingFinished.connect(self.save)
        roles = row(self.protagonist, self.narrator, STRETCH, self.kind)
        more = row(self.own, self.fields, self.figure, grow=self.own)
        self.arrange(row(self.name, self.gender, grow=self.name), self.aliases, roles, more, self.note)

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
        self.aliases.set_text("  ·  ".join(aliases))
        genders = {"": "Gender"} | {gender: gender for gender in GENDERS}
        if character and character.gender_is_proposed:
            genders[character.gender] += "?"
        fill(self.gender, genders, character.gender if character else "")
        kinds = {kind: kind for kind in ENTRY_KINDS}
        if character and character.kind_is_proposed:
            kinds[character.kind] += "?"
        fill(self.kind, kinds, character.kind if character else "")
        fields = character.fields if character else {}
        self.own.set_text("  ·  ".join(f"{name}: {value}" for name, value in fields.items()))
        self.fields.setVisible(character is not None)
        self.protagonist.setChecked(bool(character and character.protagonist))
        self.narrator.setChecked(bool(character and character.narrator))
        self.figure.setVisible(character is not None)
        figure = shortened(character.figure if character else "", _LONGEST_CAPTION)
        self.figure.setText(literal(f"Linked: {figure}" if figure else "In other novels…"))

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

    def _narrate(self, is_on: bool) -> None:
        self._describe(narrator=is_on)
        if is_on and self._shown and self._shown.narrator:
            self._casting.narration_wanted.emit(self._shown.name, 0)

    def _edit_fields(self) -> None:
        if self._shown:
            FieldsDialog(self, self._casting, self._shown).open()

    def _link(self) -> None:
        if self._shown:
            FigureDialog(self, self._casting, self._shown).open()


class FieldsDialog(Dialog):
    def __init__(self, parent: QWidget, casting: CastState, character: Character) -> None:
        super().__init__(parent, f"Fields of {character.name}")
        self._casting, self._novel, self._character = casting, casting.novel, character
        self.boxes, form = {}, QFormLayout()
        for name, values in casting.project.cast.fields().items():
            self.boxes[name] = typed_choice(name, values, "")
            self.boxes[name].setCurrentText(character.fields.get(name, ""))
            form.addRow(label(name), self.boxes[name])
        self.new_name = named(QLineEdit(placeholderText="New field"), "Name of a new field")
        self.new_value = named(QLineEdit(placeholderText="Its value"), "Value of the new field")
        form.addRow(self.new_name, self.new_value)
        self.confirm_with("Save", self._save)
        self.arrange(label(_ON_FIELDS, "muted", wrap=True), form)

    def _save(self) -> bool:
        typed = {name: box.currentText() for name, box in self.boxes.items()}
        if self.new_value.text().strip():
            typed[self.new_name.text()] = self.new_value.text()
        fields = {
            name: value for name, value in typed.items() if value != self._character.fields.get(name, "")
        }
        edits = self._casting.project.cast.characters
        return self._casting.edit(lambda: edits.describe(self._novel, self._character.key, fields=fields))


class FigureDialog(Dialog):
    def __init__(self, parent: QWidget, casting: CastState, character: Character) -> None:
        super().__init__(parent, f"Link {character.name} across novels")
        self._casting, self._novel, self._key = casting, casting.novel, character.key
        novels = casting.project.novels.by_id()
        figures = [
            (figure, "; ".join(novels[novel].title for novel, _ in appearances))
            for figure, appearances in casting.project.cast.figures().items()
        ]
        own = set(plain(character.name).split())
        figures.sort(key=lambda figure: (-len(own.intersection(plain(figure[0]).split())), figure[0]))
        columns = [
            Column("Figure", lambda figure: figure[0], 190),
            Column("Appears in", lambda figure: figure[1]),
        ]
        self.figures = Table("Linked figures", columns)
        self.figures.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.figures.set_rows(figures)
        self.figures.selected.connect(self._take_selected)
        self.name = named(QLineEdit(character.figure or character.name, maxLength=LONGEST_NAME), "Figure")
        self.confirm_with("Link", lambda: self._link(self.name.text()))
        self.figures.opened.connect(lambda _: self.confirm.click())
        if character.figure:
            unlink = button("Unlink", self._unlink)
            self.buttons.addButton(unlink, QDialogButtonBox.ButtonRole.ResetRole)
        self.arrange(
            label(_ON_FIGURES, wrap=True), self.name, self.figures, grow=self.figures, width=560, height=380
        )

    def _take_selected(self) -> None:
        for figure, _ in self.figures.selected_rows():
            self.name.setText(figure)

    def _unlink(self) -> None:
        if self._link(""):
            self.accept()

    def _link(self, figure: str) -> bool:
        edits = self._casting.project.cast.characters
        return self._casting.edit(lambda: edits.describe(self._novel, self._key, figure=figure))
