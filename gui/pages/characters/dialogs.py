"""Split a character, restore rejected ones, mark chapters as done, and import a cast list."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QRadioButton, QWidget

from engine.characters.cast_list import CastList, import_cast_list, matches
from engine.characters.model import Character, Section
from engine.wording import counted
from gui.dialogs.common import Dialog
from gui.pages.characters.cast_state import CastState
from gui.pages.characters.give import ChapterList
from gui.pages.characters.picker import Picker
from gui.table import Column, Table
from gui.widgets import STRETCH, button, column, label, named, row


class SplitDialog(Dialog):
    def __init__(self, parent: QWidget, casting: CastState, character: Character) -> None:
        super().__init__(parent, f"Split {character.name}")
        self._casting, self._novel, self._character = casting, casting.novel, character
        self.aliases, self.picker = named(QListWidget(), "Aliases"), Picker(casting, "", [character.key])
        for alias, count in character.aliases.items():
            QListWidgetItem(f"{alias}  ({count:,})", self.aliases).setCheckState(Qt.CheckState.Unchecked)
        self.aliases.setCurrentRow(0)
        self.confirm_with("Split", self._split)
        left = column(label("Which aliases are somebody else?", "heading"), self.aliases)
        right = column(label("Who?", "heading"), self.picker)
        sides = row(left, right, spacing=16, grow=right)
        self.arrange(sides, grow=sides, width=760, height=420)
        self.aliases.itemChanged.connect(self._offer_name)
        self.picker.changed.connect(self._count)
        self.picker.picked.connect(self.confirm.click)
        self._count()

    def _ticked(self) -> list[str]:
        aliases = enumerate(self._character.aliases)
        return [alias for at, alias in aliases if self.aliases.item(at).checkState() == Qt.CheckState.Checked]

    def _offer_name(self) -> None:
        self.picker.offer(next((alias for alias in self._ticked() if alias != self._character.name), ""))

    def _count(self) -> None:
        count = sum(self._character.aliases[alias] for alias in self._ticked())
        self.confirm.setText(f"Split off {counted(count, 'mention')}")
        self.confirm.setEnabled(bool(self._ticked() and self.picker.name()))

    def _split(self) -> bool:
        edits, key = self._casting.project.cast.characters, self._character.key
        return self._casting.edit(lambda: edits.split(self._novel, key, self._ticked(), self.picker.name()))


class RejectedDialog(Dialog):
    def __init__(self, parent: QWidget, casting: CastState) -> None:
        super().__init__(parent, "Rejected characters")
        self.table = Table("Rejected characters", [Column("Name", lambda rejected: rejected[1])])
        self.table.set_rows(sorted(casting.cast.rejected.items(), key=lambda rejected: rejected[1]))
        novel, edits = casting.novel, casting.project.cast.characters

        def restore() -> bool:
            return casting.edit(lambda: edits.restore(novel, [key for key, _ in self.table.selected_rows()]))

        self.confirm_with("Restore", restore)
        self.table.opened.connect(lambda _: self.confirm.click())
        self.table.selected.connect(lambda: self.confirm.setEnabled(bool(self.table.selected_rows())))
        self.table.selectRow(0)
        advice = label("These stay out of the cast when names are found again.", "muted", wrap=True)
        self.arrange(advice, self.table, grow=self.table, width=420, height=400)


class DoneDialog(Dialog):
    def __init__(self, parent: QWidget, casting: CastState, ticked: list[Section]) -> None:
        """`ticked` are offered as done, beside those that are."""
        super().__init__(parent, "Mark names as done")
        self._casting, self._cast = casting, casting.cast
        parts = self._cast.sections
        self.chapters = ChapterList(parts, [part for part in parts if part.done or part in ticked])
        self.accept_rest, self.drop_rest = (
            QRadioButton("&Accept them, recorded as accepted in bulk"),
            QRadioButton("&Leave them out: they are no mentions"),
        )
        self.accept_rest.setChecked(True)
        self.open_proposals = label("", wrap=True)
        advice = (
            "Tick the chapters in which every mention is marked. Only these go into exports of the marked "
            "text, such as TEI. Finishing the whole novel also confirms the genders and kinds in the cast."
        )
        ticks = row(
            button("All", lambda: self._tick(True)), button("None", lambda: self._tick(False)), STRETCH
        )
        self.confirm_with("Save", self._save)
        rest = (self.open_proposals, self.accept_rest, self.drop_rest)
        self.arrange(
            label(advice, wrap=True), self.chapters, ticks, *rest, grow=self.chapters, width=520, height=480
        )
        self.chapters.setCurrentRow(parts.index(ticked[0]) if ticked else 0)
        self.chapters.itemChanged.connect(self._count)
        self._count()

    def _tick(self, is_on: bool) -> None:
        self.chapters.tick_all(is_on)
        self._count()

    def _count(self) -> None:
        mentions = self._cast.mentions.within((part.start, part.end) for part in self.chapters.ticked())
        count = int(mentions.undecided.sum())
        self.open_proposals.setText(f"The ticked chapters have {counted(count, 'open proposal')}.")
        for option in (self.accept_rest, self.drop_rest):
            option.setEnabled(count > 0)

    def _save(self) -> bool:
        project, novel, ticked = self._casting.project, self._cast.novel, self.chapters.ticked()
        finished = [part for part in ticked if not part.done]
        reopened = [part for part in self._cast.sections if part.done and part not in ticked]

        def save() -> None:
            with project.edit(f"Mark which names are done in “{novel.title}”"):
                project.cast.mentions.mark_done(novel.id, False, reopened)
                project.cast.mentions.mark_done(novel.id, True, finished, self.accept_rest.isChecked())

        return self._casting.edit(save)


class CastListDialog(Dialog):
    def __init__(self, parent: QWidget, casting: CastState, cast_list: CastList) -> None:
        super().__init__(parent, f"Import {cast_list.path.name}")
        self._session, self._novel, self._list = casting.session, casting.novel, cast_list
        known = matches(casting.cast, cast_list)
        columns = [
            Column("Name", lambda listed: listed.name),
            Column("Aliases", lambda listed: "; ".join(listed.aliases)),
            Column(
                "In the cast so far",
                lambda listed: "; ".join(one.name for one in known[listed.name]) or "New",
            ),
        ]
        self.table = Table("Cast list", columns)
        self.table.set_rows(cast_list.characters)
        self.mark = QCheckBox("Also &confirm every occurrence of these names and aliases")
        self.mark.setChecked(not len(casting.cast.mentions))
        advice = (
            "Proposed mentions move to the listed characters. An alias listed for several is left as it is."
        )
        notes = [*cast_list.problems[:3], *["…"] * (len(cast_list.problems) > 3), advice]
        self.confirm_with(f"Import {counted(len(cast_list.characters), 'character')}", self._import)
        self.arrange(
            self.table,
            label("\n".join(notes), "muted", wrap=True),
            self.mark,
            grow=self.table,
            width=760,
            height=460,
        )

    def _import(self) -> bool:
        session, novel, cast_list, mark = self._session, self._novel, self._list, self.mark.isChecked()
        session.run(
            "Importing the cast list",
            lambda project, _: import_cast_list(project, novel, cast_list, mark),
            lambda _: session.announced.emit(f"Imported {counted(len(cast_list.characters), 'character')}."),
        )
        return True
