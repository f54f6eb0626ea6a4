"""What the Library's table shows of each novel."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from engine.codebook.labels import HAPPY, NOT_HAPPY, UNSURE, Remarks
from engine.endings.endings import describe_prediction, verdict
from engine.library.novel import Novel
from engine.project import Project
from engine.text.language import language
from engine.wording import counted
from gui import theme
from gui.reading.novel_map import paint_arc
from gui.table import ROW, Column, Index


@dataclass
class Row:
    novel: Novel
    label: str | None  # one's own
    gold: str | None  # hidden until one has labelled the novel
    others: int  # how many others have labelled it
    suggestion: float | None
    arc: Any
    editions: int
    note: str

    @cached_property
    def searchable(self) -> str:
        novel = self.novel
        details = [
            novel.title,
            novel.author,
            str(novel.year or ""),
            novel.file,
            self.note,
            *novel.fields.values(),
        ]
        return " ".join(details).casefold()

    @property
    def remarks(self) -> str:
        remarks = {
            f"the team's label is {self.gold or 'not settled'}": self.label and self.gold != self.label,
            f"excluded: {self.novel.exclusion}": self.novel.exclusion,
            f"{len(self.novel.volumes)} volumes": len(self.novel.volumes) > 1,
            f"one of {self.editions} editions ({self.novel.file})": self.editions > 1,
            f"labelled by {counted(self.others, 'colleague')}": self.others,
            " ".join(self.note.split()): self.note,
        }
        return "; ".join(remark for remark, holds in remarks.items() if holds)


SHOWN: dict[str, Callable[[Row], object]] = {
    "All novels": lambda row: True,
    "Not labelled yet": lambda row: row.label is None and not row.novel.exclusion,
    "Happy": lambda row: row.label == HAPPY,
    "Not happy": lambda row: row.label == NOT_HAPPY,
    "Unsure": lambda row: row.label == UNSURE,
    "With a note": lambda row: row.note,
    "Not settled": lambda row: row.label and not row.gold,
    "Without an author": lambda row: not row.novel.author,
    "In several editions": lambda row: row.editions > 1,
    "Excluded": lambda row: row.novel.exclusion,
}


def rows_of(project: Project) -> list[Row]:
    novels, labels, mine, gold = (
        project.novels.all(),
        project.labels.all(),
        project.labels.mine(),
        project.labels.gold(),
    )
    suggestions, arcs = project.review.suggestions(), project.review.arcs()
    me, remarks, nothing = project.people.current(), project.labels.remarks(), Remarks()
    editions = Counter(novel.work for novel in novels)
    return [
        Row(
            novel,
            mine[novel.id].label if novel.id in mine else None,
            gold.get(novel.id) if novel.id in mine else None,
            len(labels.get(novel.id, ())) - (novel.id in mine),
            suggestions.get(novel.id),
            arcs.get(novel.id),
            editions[novel.work],
            remarks.get(novel.id, {}).get(me.id if me else 0, nothing).note,
        )
        for novel in novels
    ]


def field_title(name: str) -> str:
    return "Author's gender" if name == "gender" else name[:1].upper() + name[1:]


def _field(name: str, row: Row) -> str:
    return row.novel.fields.get(name, "")


def _by_surname(row: Row) -> str:
    author = row.novel.author
    return author if "," in author else " ".join(reversed(author.rsplit(" ", 1)))


def _faded(row: Row) -> str | None:
    return theme.colours().muted if row.novel.exclusion else None


SUGGESTION_COLUMN, ARC_COLUMN = 6, 7


def columns_for(fields: list[str]) -> list[Column]:
    # Where a text came from is long and rarely looked at, so it stands last.
    fields = sorted(fields, key=lambda name: name in ("source", "licence"))
    return [
        Column("Title", lambda row: row.novel.title, 270, colour=_faded),
        Column("Author", _by_surname, 170, lambda row: row.novel.author, _faded),
        Column("Year", lambda row: row.novel.year, 62, right=True),
        Column("Language", lambda row: language(row.novel.language).name, 88),
        Column("Words", lambda row: row.novel.words, 80, lambda row: f"{row.novel.words:,}", right=True),
        Column("Label", lambda row: row.label, 92, colour=lambda row: theme.label_colour(row.label)),
        Column(
            "Suggestion",
            lambda row: row.suggestion,
            135,
            lambda row: "" if row.suggestion is None else describe_prediction(row.suggestion),
            lambda row: None if row.suggestion is None else theme.label_colour(verdict(row.suggestion)),
        ),
        Column(
            "Arc",
            lambda row: None if row.arc is None else float(row.arc[-1] - row.arc.mean()),
            120,
            lambda _: "",
        ),
        Column("Remarks", lambda row: row.remarks, 230, colour=lambda _: theme.colours().muted),
        *(Column(field_title(name), partial(_field, name), 130) for name in fields),
        Column("File", lambda row: row.novel.file, 200),
    ]


class SuggestionDelegate(QStyledItemDelegate):
    """Gathers the novels whose suggestion has really been on the screen."""

    def __init__(self, parent: QObject, shown: Callable[[int], None]) -> None:
        super().__init__(parent)
        self._shown = shown

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if (row := index.data(ROW)).suggestion is not None:
            self._shown(row.novel.id)


class ArcDelegate(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if (arc := index.data(ROW).arc) is not None:
            area = option.rect.adjusted(8, 3, -8, -3)
            along = np.linspace(area.left(), area.right(), len(arc[1::2])).tolist()
            painter.save()
            paint_arc(painter, arc[1::2], along, area.center().y(), area.height() / 2, upright=False)
            painter.restore()
