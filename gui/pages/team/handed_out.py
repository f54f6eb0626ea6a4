"""Who was handed what, and what has come back."""

from datetime import datetime

from engine.team.register import HandedOut
from gui.dialogs.common import ask
from gui.fitted_table import FittedTable
from gui.session import Session
from gui.table import Column
from gui.widgets import STRETCH, Card, button, label, row


def _day(moment: int | None) -> str:
    if moment is None:
        return "Not yet"
    day = datetime.fromtimestamp(moment / 1e6)
    return f"{day.day} {day:%b %Y}"


def _progress(each: HandedOut) -> str:
    earlier = " from earlier work" if each.labelled and each.merged_at is None else ""
    return f"{each.labelled:,} of {each.novels:,}{earlier}"


class HandedOutCard(Card):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._team = session, session.project.team
        columns = [
            Column("To", lambda each: each.colleague or each.file),
            Column("Handed out", lambda each: each.made_at, 115, lambda each: _day(each.made_at)),
            Column("Came back", lambda each: each.merged_at, 115, lambda each: _day(each.merged_at)),
            Column("Labelled", lambda each: each.labelled, 190, _progress, right=True),
        ]
        self.table = FittedTable("Work handed out", columns, key=lambda each: each.id)
        self.forget = button("Remove from this list…", self._forget, "link")
        self.table.selected.connect(lambda: self.forget.setEnabled(bool(self.table.selected_rows())))
        self.forget.setEnabled(False)
        self.arrange(row(label("Work handed out", "heading"), STRETCH, self.forget), self.table)

    def refresh(self) -> None:
        self.table.set_rows(self._team.handed_out())
        self.setVisible(bool(self.table.rows))

    def _forget(self) -> None:
        chosen: HandedOut = self.table.selected_rows()[0]
        question = f"Remove {chosen.file} from this list? Its work stays, and the file can still be merged."
        if ask(self, question, "Remove"):
            self._session.perform(lambda: self._team.forget_handout(chosen.id))
