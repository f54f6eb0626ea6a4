"""Colleagues' changes to shared facts, to accept or decline."""

from collections.abc import Callable

from PySide6.QtWidgets import QSizePolicy

from engine.team.offers import Offer
from gui.session import Session
from gui.table import Column, Table
from gui.widgets import STRETCH, Card, button, label, row

_HIGHEST = 290
_ABOUT = "None applies until you accept it. To judge one beside its novel, find it under Disagreements."


class OffersCard(Card):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._offers = session, session.project.team.offers
        columns = [
            Column("From", lambda offer: offer.annotator, 90),
            Column("What", lambda offer: offer.what[:1].upper() + offer.what[1:]),
            Column("Now", lambda offer: offer.before),
            Column("Offered", lambda offer: offer.after),
        ]
        self.table = Table("Changes offered", columns, key=lambda offer: offer.rows[0].id)
        self.table.wrap_text()
        self.table.setSizeAdjustPolicy(Table.SizeAdjustPolicy.AdjustToContents)
        self.table.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.table.setMaximumHeight(_HIGHEST)
        self.accept = button("Accept", lambda: self._decide(self._offers.accept))
        self.decline = button("Decline", lambda: self._decide(self._offers.decline))
        tip = "Except those on which colleagues differ"
        self.accept_all = button("Accept all", lambda: session.perform(self._offers.accept), "primary", tip)
        self.table.selected.connect(self._enable)
        heading = row(
            label("Changes offered", "heading"), STRETCH, self.accept, self.decline, self.accept_all
        )
        self.arrange(heading, label(_ABOUT, "muted", wrap=True), self.table)

    def refresh(self) -> None:
        self.table.set_rows(self._offers.all())
        self.setVisible(bool(self.table.rows))
        self._enable()

    def _enable(self) -> None:
        for each in (self.accept, self.decline):
            each.setEnabled(bool(self.table.selected_rows()))

    def _decide(self, decide: Callable[[list[Offer]], object]) -> None:
        chosen = self.table.selected_rows()
        self._session.perform(lambda: decide(chosen))
