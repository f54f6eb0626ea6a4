"""The agreement figures on tagged passages."""

from engine.team.agreement import describe
from engine.team.tag_disputes import TagAgreement
from gui.fitted_table import FittedTable
from gui.table import Column
from gui.widgets import Card, label

_ABOUT = (
    "Of what each said before seeing the other's answer. Kappa is of the passages that both answered. "
    "“One only” also counts those that the other has not read. Edges: how far their spans overlap where both "
    "tagged."
)


class TagsCard(Card):
    def __init__(self) -> None:
        super().__init__()
        columns = [
            Column("Tag", lambda row: row[0]),
            Column("Pair", lambda row: " and ".join(row[1].annotators)),
            Column("Answered", lambda row: row[1].passages, 80, right=True),
            Column(
                "Kappa",
                lambda row: row[1].kappa and row[1].kappa.value,
                150,
                lambda row: describe(row[1].kappa),
                right=True,
            ),
            Column("Both tagged", lambda row: row[1].both, 95, right=True),
            Column("One only", lambda row: row[1].only_one, 75, right=True),
            Column(
                "Edges",
                lambda row: row[1].edges,
                60,
                lambda row: f"{row[1].edges:.0%}" if row[1].edges else "",
                right=True,
            ),
        ]
        self.table = FittedTable(
            "Agreement of each pair on tags", columns, key=lambda row: (row[0], row[1].annotators)
        )
        self.arrange(label("Agreement on tags", "heading"), self.table, label(_ABOUT, "muted", wrap=True))
        self.hide()

    def show_agreement(self, found: list[TagAgreement]) -> None:
        self.table.set_rows([(each.question, pair) for each in found for pair in each.pairs])
        self.setVisible(bool(self.table.rows))
