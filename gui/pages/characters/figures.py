"""Link a character to the same figure in other novels."""

from PySide6.QtWidgets import QDialogButtonBox, QLineEdit, QWidget

from engine.characters.model import LONGEST_NAME, Character
from engine.text.table_words import plain
from gui.dialogs.common import Dialog
from gui.pages.characters.cast_state import CastState
from gui.table import Column, Table
from gui.widgets import button, label, named

_ADVICE = (
    "Characters that are given the same figure are linked, as Holmes is through his adventures. "
    "Choose a figure below, or name a new one and choose it again in the next novel."
)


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
            label(_ADVICE, wrap=True), self.name, self.figures, grow=self.figures, width=560, height=380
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
