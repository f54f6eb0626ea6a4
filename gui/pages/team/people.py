"""Who is in the team, and how far the gold standard has come."""

from PySide6.QtWidgets import QFormLayout, QLineEdit, QSpinBox

from engine.codebook.questions import ENDING
from engine.team.members import Member
from engine.team.team import MOST_FOR_GOLD
from engine.wording import counted
from gui.dialogs.common import Dialog
from gui.fitted_table import FittedTable
from gui.session import Session
from gui.table import Column
from gui.widgets import STRETCH, Card, button, choice, label, named, row

STATES = {
    "gold": "Gold labels",
    "disputed": "Not settled",
    "too few labels": "Waiting for more labels",
    "unsure": "Unsure",
    "unlabelled": "Not labelled",
}
_NEEDED = "Annotators needed for a gold label"
ABOUT_GOLD = (
    "A gold label is a novel's final answer, for the model, the results and exports. A novel has one when "
    "its annotators agree, or by a ruling. Those who are unsure do not count, as long as they are the "
    "fewer."
)
_ABOUT_UNITING = (
    "For one person who has worked under two names, or in two projects. Their work is put together, and "
    "later merges know it. Where they differ, the newer edit counts."
)


class PeopleCard(Card):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._members = session, session.project.team.members
        self.table = FittedTable(
            "Annotators",
            [
                Column("Name", lambda who: f"{who.name} (you)" if who.is_me else who.name),
                Column("Labels", lambda who: who.labels, 66, right=True),
                Column(
                    "Shared", lambda who: who.shared, 68, right=True, about="Labelled by somebody else too"
                ),
                Column(
                    "Names", lambda who: who.names, 64, right=True, about="Novels in which they marked names"
                ),
            ],
            key=lambda who: who.id,
        )
        self.rename = button("Rename…", self._rename, "link")
        self.unite = button("Same person as…", self._unite, "link")
        self.table.selected.connect(self._enable)
        self.arrange(row(label("Annotators", "heading"), STRETCH, self.rename, self.unite), self.table)

    def refresh(self) -> None:
        self.table.set_rows(self._members.all())
        if self.table.rows and not self.table.selected_rows():
            self.table.selectRow(0)
        self._enable()

    def _enable(self) -> None:
        self.rename.setEnabled(bool(self.table.selected_rows()))
        self.unite.setEnabled(bool(self.table.selected_rows()))
        self.unite.setVisible(len(self.table.rows) > 1)

    def _rename(self) -> None:
        who: Member = self.table.selected_rows()[0]
        dialog, name = Dialog(self, "Rename an annotator"), named(QLineEdit(who.name), "Name")
        dialog.confirm_with(
            "Rename", lambda: self._session.perform(lambda: self._members.rename(who.id, name.text()))
        )
        dialog.arrange(label("Their work stays theirs, and later merges still know them.", wrap=True), name)
        name.selectAll()
        dialog.open()

    def _unite(self) -> None:
        who: Member = self.table.selected_rows()[0]
        dialog = Dialog(self, "One person under two names")
        other = choice("The same person", {each.id: each.name for each in self.table.rows if each != who})
        dialog.confirm_with(
            "Unite", lambda: self._session.perform(lambda: self._members.unite(who.id, other.currentData()))
        )
        dialog.arrange(
            row(label(f"{who.name} is"), other, grow=other), label(_ABOUT_UNITING, "muted", wrap=True)
        )
        dialog.open()


class GoldCard(Card):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._team = session, session.project.team
        self.counts = {state: label("", "heading") for state in STATES}
        self.needed = QSpinBox(minimum=1, maximum=MOST_FOR_GOLD)
        self.needed.setKeyboardTracking(False)
        self.needed.valueChanged.connect(self._require)
        self.question = ENDING
        self.own_share = button("", self._review_own_share)
        form = QFormLayout(horizontalSpacing=16, verticalSpacing=4)
        for state, caption in STATES.items():
            form.addRow(caption, self.counts[state])
        form.addRow(_NEEDED, row(named(self.needed, _NEEDED), STRETCH))
        remark = label(ABOUT_GOLD, "muted", True)
        self.arrange(label("Gold standard", "heading"), form, remark, row(self.own_share, STRETCH))

    def refresh(self) -> None:
        for state, count in self._team.standing(self.question).items():
            self.counts[state].setText(f"{count:,}")
        self.needed.blockSignals(True)
        self.needed.setValue(self._session.project.labels.needed_for_gold())
        self.needed.blockSignals(False)
        waiting = len(self._team.own_share())
        self.own_share.setText(f"Review your share ({counted(waiting, 'novel')})")
        self.own_share.setVisible(waiting > 0)

    def _require(self, labels: int) -> None:
        if not self._session.perform(lambda: self._team.require_for_gold(labels)):
            self.refresh()

    def _review_own_share(self) -> None:
        if self._session.perform(self._team.review_own_share):
            self._session.page_wanted.emit("Review")
