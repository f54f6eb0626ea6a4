"""The agreement figures, on a question and on names."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QApplication, QCheckBox

from engine.statistics import Estimate
from engine.team.agreement import Agreement, LabelAgreement, describe, describe_score
from engine.wording import counted
from gui.fitted_table import FittedTable
from gui.session import Session
from gui.table import Column
from gui.widgets import STRETCH, Card, Elided, button, choice, column, fill, label, panel, row, shrinkable

_ABOUT_ANSWERS = (
    "Each person's first blind label counts. Alpha and kappa allow for luck: 1 is full agreement, and 0 is "
    "no more than chance would give. The true figure probably (95%) lies in the range in brackets."
)
_ON_A_SCALE = " On this scale, a near miss counts as partial agreement."
_WITHHELD = "This table would give away labels of novels that you have not labelled."
_WAITING = "Comparing…"
_UNDEFINED = " They are undefined where everybody gave one and the same label throughout."
_NO_ANSWERS = (
    "No novel has blind labels by two people yet. Hand out work with an overlap, and merge the files when "
    "they come back."
)
_ABOUT_NAMES = (
    "Span F1: did both mark the same words? B³: did they group those into the same characters? Mentions that "
    "both accepted from the detector are left out."
)


def _value(estimate: Estimate | None) -> float | None:
    return estimate.value if estimate else None


def _both(agreement: Agreement, pair: tuple[int, int]) -> str:
    return " and ".join(agreement.annotators[who] for who in pair)


def _count(place: int, row: tuple[str, list[int]]) -> int | None:
    return row[1][place] or None


def _pair_columns(found: LabelAgreement) -> list[Column]:
    def figure(title: str, name: str) -> Column:
        def text(row: Any) -> str:
            return describe(getattr(row[1], name), percent=name == "raw")

        return Column(title, lambda row: _value(getattr(row[1], name)), 175, text, right=True)

    counts = [Column("Pair", lambda row: row[0]), Column("Novels", lambda row: row[1].novels, 70, right=True)]
    return [*counts, figure("Same answer", "raw"), figure(found.kappa_name, "kappa")]


class AnswersCard(Card):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._agreement: Agreement | None = None
        self.with_unsure = QCheckBox("Count unsure as a label")
        self.with_unsure.toggled.connect(self._show)
        self.alpha, self.raw, self.novels = (label("", "figure") for _ in range(3))
        captions = [label(text, "muted") for text in ("Same answer", "", "Compared")]
        self._alpha_name = captions[1]
        pairs = zip(captions, (self.raw, self.alpha, self.novels), strict=True)
        figures = (column(*pair, spacing=0) for pair in pairs)
        self._figures = panel(row(*figures, STRETCH, spacing=28))
        self._figures.setContentsMargins(0, 4, 0, 4)
        self.table = FittedTable("Agreement of each pair", [], key=lambda row: row[0])
        self.remark, self.mixed_up = label(_WAITING, "muted", wrap=True), label("", "muted", wrap=True)
        self.copy = button("Copy all figures", self._copy, "link")
        self.readers = shrinkable(choice("Whose answers are compared", {}, lambda _: self._show()), 18)
        self.confusion = FittedTable("Who confused what", [], key=lambda row: row[0])
        top = row(label("Who confused what", "heading"), self.readers, STRETCH)
        self._confusions = panel(column(top, self.confusion, self.mixed_up, spacing=6))
        self.heading = Elided("heading")
        self.heading.set_text("Agreement")
        top = row(self.heading, self.with_unsure, self.copy, spacing=16, grow=self.heading)
        self.arrange(top, self._figures, self.table, self.remark, self._confusions)
        self._show_figures(False)

    def show_agreement(self, agreement: Agreement) -> None:
        self._agreement = agreement
        self._show()

    def _show(self) -> None:
        if (agreement := self._agreement) is None:
            return
        found = agreement.with_unsure if self.with_unsure.isChecked() else agreement.without_unsure
        self.heading.set_text(f"Agreement: {agreement.question.wording}")
        self._alpha_name.setText(found.alpha_name)
        self.alpha.setText(describe(found.alpha))
        self.raw.setText(describe(found.raw, percent=True))
        self.novels.setText(counted(found.novels, "novel"))
        self.table.set_columns(_pair_columns(found))
        self.table.set_rows([(_both(agreement, pair.annotators), pair) for pair in found.pairs])
        is_known = agreement.with_unsure.novels > 0
        undefined = _UNDEFINED * any(pair.kappa is None for pair in found.pairs)
        about = _ABOUT_ANSWERS + _ON_A_SCALE * found.ordered + undefined if is_known else _NO_ANSWERS
        self.remark.setText("\n".join([about, *agreement.omissions()]))
        self._show_figures(is_known)
        self._show_confusion(agreement)

    def _show_confusion(self, agreement: Agreement) -> None:
        found = agreement.with_unsure
        pairs = {place: _both(agreement, pair.annotators) for place, pair in enumerate(found.pairs)}
        was_chosen = self.readers.count() > 1
        fill(
            self.readers, {-1: "All pairs"} | pairs if len(pairs) != 1 else pairs, None if was_chosen else -1
        )
        table, said = found.confusion(), found.most_confused()
        if (place := self.readers.currentData()) >= 0:
            one, other = (agreement.annotators[who] for who in found.pairs[place].annotators)
            table, said = (
                found.pairs[place].confusion,
                f"{one}'s answers are the rows, {other}'s the columns.",
            )
        counts = [Column(name, partial(_count, place), right=True) for place, name in enumerate(found.labels)]
        self.confusion.set_columns([Column("", lambda row: row[0], 130), *counts])
        self.confusion.set_rows(list(zip(found.labels, table or [], strict=False)))
        self.confusion.setVisible(table is not None)
        self.mixed_up.setText(_WITHHELD if table is None else said)

    def _show_figures(self, is_known: bool) -> None:
        for part in (self._figures, self.table, self.with_unsure, self.copy, self._confusions):
            part.setVisible(is_known)

    def _copy(self) -> None:
        if self._agreement:
            QApplication.clipboard().setText("\n".join(self._agreement.sentences()))
            self._session.announced.emit("The agreement figures are copied.")


def _score_column(title: str, name: str) -> Column:
    def score(row: Any) -> float | None:
        return getattr(row[1], name)

    return Column(title, score, 85, lambda row: describe_score(score(row)), right=True)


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
                _score_column("Span F1", "span_f1"),
                _score_column("B³", "b_cubed"),
            ],
            key=lambda row: row[0],
        )
        self.remark = label(_WAITING, "muted", wrap=True)
        self.hide()
        self.arrange(label("Agreement on names", "heading"), self.table, self.remark)

    def show_agreement(self, agreement: Agreement, is_waiting: bool) -> None:
        self.table.set_rows([(_both(agreement, pair), scores) for pair, scores in agreement.names.items()])
        self.table.setVisible(bool(agreement.names))
        self.remark.setText(_WAITING if is_waiting else _ABOUT_NAMES)
        self.setVisible(is_waiting or bool(agreement.names))
