"""The agreement figures, on endings and on names."""

from PySide6.QtWidgets import QApplication, QCheckBox

from engine.statistics import Estimate
from engine.team.agreement import Agreement, describe, describe_score
from engine.wording import counted
from gui.fitted_table import FittedTable
from gui.session import Session
from gui.table import Column
from gui.widgets import STRETCH, Card, button, column, label, panel, row

_ABOUT_ENDINGS = (
    "Of each person's first blind label, with 95% intervals. Alpha and kappa are 1 for full agreement, and 0 "
    "for no more than chance would give."
)
_WAITING = "Comparing…"
_UNDEFINED = " They are undefined where everybody gave one and the same label throughout."
_NO_ENDINGS = (
    "No novel has blind labels by two people yet. Hand out work with an overlap, and merge the files when "
    "they come back."
)
_ABOUT_NAMES = (
    "Span F1: did both mark the same words? B³: did they group those into the same characters? Mentions that "
    "both accepted from the detector are left out."
)
_NO_NAMES = (
    "No chapter is marked as done by two people yet. To measure agreement on names, hand out work with some "
    "chapters for names."
)


def _value(estimate: Estimate | None) -> float | None:
    return estimate.value if estimate else None


def _both(agreement: Agreement, pair: tuple[int, int]) -> str:
    return " and ".join(agreement.annotators[who] for who in pair)


class EndingsCard(Card):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._agreement: Agreement | None = None
        self.with_unsure = QCheckBox("Count unsure as a label")
        self.with_unsure.toggled.connect(self._show)
        self.alpha, self.raw, self.novels = (label("", "figure") for _ in range(3))
        captions = {"Krippendorff's alpha": self.alpha, "Raw agreement": self.raw, "Compared": self.novels}
        figures = (column(label(caption, "muted"), figure, spacing=0) for caption, figure in captions.items())
        self._figures = panel(row(*figures, STRETCH, spacing=28))
        self._figures.setContentsMargins(0, 4, 0, 4)
        self.table = FittedTable(
            "Agreement of each pair on endings",
            [
                Column("Pair", lambda row: row[0]),
                Column("Novels", lambda row: row[1].novels, 70, right=True),
                Column(
                    "Raw agreement",
                    lambda row: _value(row[1].raw),
                    160,
                    lambda row: describe(row[1].raw, True),
                    right=True,
                ),
                Column(
                    "Cohen's kappa",
                    lambda row: _value(row[1].kappa),
                    160,
                    lambda row: describe(row[1].kappa),
                    right=True,
                ),
            ],
            key=lambda row: row[0],
        )
        self.remark = label(_WAITING, "muted", wrap=True)
        self.copy = button("Copy all figures", self._copy, "link")
        heading = row(
            label("Agreement on endings", "heading"), STRETCH, self.with_unsure, self.copy, spacing=16
        )
        self.arrange(heading, self._figures, self.table, self.remark)
        self._show_figures(False)

    def show_agreement(self, agreement: Agreement) -> None:
        self._agreement = agreement
        self._show()

    def _show(self) -> None:
        if (agreement := self._agreement) is None:
            return
        found = agreement.with_unsure if self.with_unsure.isChecked() else agreement.without_unsure
        self.alpha.setText(describe(found.alpha))
        self.raw.setText(describe(found.raw, percent=True))
        self.novels.setText(counted(found.novels, "novel"))
        self.table.set_rows([(_both(agreement, pair.annotators), pair) for pair in found.pairs])
        is_known = agreement.with_unsure.novels > 0
        undefined = _UNDEFINED * any(pair.kappa is None for pair in found.pairs)
        self.remark.setText(_ABOUT_ENDINGS + undefined if is_known else _NO_ENDINGS)
        self._show_figures(is_known)

    def _show_figures(self, is_known: bool) -> None:
        for part in (self._figures, self.table, self.with_unsure, self.copy):
            part.setVisible(is_known)

    def _copy(self) -> None:
        if self._agreement:
            QApplication.clipboard().setText("\n".join(self._agreement.sentences()))
            self._session.announced.emit("The agreement figures are copied.")


class NamesCard(Card):
    def __init__(self) -> None:
        super().__init__()
        self.table = FittedTable(
            "Agreement of each pair on names",
            [
                Column("Pair", lambda row: row[0]),
                Column("Chapters", lambda row: row[1].chapters, 85, right=True),
                Column("Mentions", lambda row: row[1].shared + row[1].unshared, 85, right=True),
                Column("Left out", lambda row: row[1].accepted, 85, right=True),
                Column(
                    "Span F1",
                    lambda row: row[1].span_f1,
                    85,
                    lambda row: describe_score(row[1].span_f1),
                    right=True,
                ),
                Column(
                    "B³",
                    lambda row: row[1].b_cubed,
                    85,
                    lambda row: describe_score(row[1].b_cubed),
                    right=True,
                ),
            ],
            key=lambda row: row[0],
        )
        self.remark = label(_WAITING, "muted", wrap=True)
        self.table.hide()
        self.arrange(label("Agreement on names", "heading"), self.table, self.remark)

    def show_agreement(self, agreement: Agreement, is_waiting: bool) -> None:
        self.table.set_rows([(_both(agreement, pair), scores) for pair, scores in agreement.names.items()])
        self.table.setVisible(bool(agreement.names))
        self.remark.setText(_WAITING if is_waiting else _ABOUT_NAMES if agreement.names else _NO_NAMES)
