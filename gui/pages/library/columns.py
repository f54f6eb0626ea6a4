"""The Library's columns."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from engine.codebook.kinds import SAW_LABELS, SAW_SUGGESTION
from engine.codebook.questions import ENDING, Question, capitalised
from engine.text.language import language
from gui import theme
from gui.pages.library.rows import Row
from gui.reading.novel_map import paint_arc
from gui.table import ROW, Column, Index

ARC = "Emotion arc"
_OWN = "Your own answer to: "
_GOLD = "The final answer: the one that all annotators agree on, or that was ruled"
Sight = tuple[str, str]  # a kind of decision, and a question's id


@dataclass(frozen=True)
class Field(Column):
    name: str = ""  # what the filter calls it, if it can filter by it
    sight: Sight | None = None  # what to record when a cell with a value is on the screen
    is_telling: Callable[[list[Row]], bool] = lambda rows: True  # if not, it is shown only when asked for


def field_title(name: str) -> str:
    return "Author's gender" if name == "gender" else capitalised(name)


def _detail(name: str, row: Row) -> str:
    return row.novel.fields.get(name, "")


def _by_surname(row: Row) -> str:
    author = row.novel.author
    return author if "," in author else " ".join(reversed(author.rsplit(" ", 1)))


def _faded(row: Row) -> str | None:
    return theme.colours().muted if row.novel.exclusion else None


def _never(rows: list[Row]) -> bool:
    return False


def _names(row: Row) -> str:
    done, chapters = row.names or (0, 0)
    return "" if not done else "done" if done == chapters else f"{done} of {chapters}"


def _of_question(question: Question, has_team: bool) -> list[Field]:
    """One's own answer first. Answers sort in the codebook's order, as a scale must."""
    places = {id: place for place, id in enumerate(question.ids)}

    def colour(answer: str | None) -> str | None:
        if question.id == ENDING or answer not in places:
            return theme.answer_colour(question, answer or "")
        return None

    def answers(title: str, name: str, answer: Callable[[Row], str | None], sight: Sight | None) -> Field:
        return Field(
            title,
            lambda row: None if (id := answer(row)) is None else places.get(id, len(places)),
            max(92, 7 * max(map(len, [title, *question.names])) + 20),
            lambda row: question.name_of(answer(row) or ""),
            lambda row: colour(answer(row)),
            name=name,
            sight=sight,
        )

    def likeliest(row: Row) -> tuple[int, float] | None:
        odds = row.suggestion(question)
        return None if odds is None else (int(np.argmax(odds)), max(odds))

    def suggestion(row: Row) -> str:
        best = likeliest(row)
        return f"{question.names[best[0]]}, {min(best[1], 0.99):.0%}" if best else ""

    title = capitalised(question.name)
    own = replace(
        answers(title, question.name, lambda row: row.label(question), None), about=_OWN + question.wording
    )
    golden = answers(
        f"{title}: gold label",
        f"{question.name} gold",
        lambda row: row.gold(question),
        (SAW_LABELS, question.id),
    )
    return [
        own,
        *[replace(golden, about=_GOLD)] * has_team,
        Field(
            f"{title}: suggestion",
            likeliest,
            7 * len(title) + 105,
            suggestion,
            lambda row: colour(question.ids[best[0]]) if (best := likeliest(row)) else None,
            about="The answer that the model finds likeliest, and how sure it is",
            sight=(SAW_SUGGESTION, question.id),
            is_telling=lambda rows: question.id == ENDING and any(row.suggestion(question) for row in rows),
        ),
    ]


def columns_for(fields: list[str], questions: list[Question], with_team: set[str]) -> list[Field]:
    details = [Field(field_title(name), partial(_detail, name), 120, name=name) for name in fields]
    # Where a text came from is long and rarely looked at.
    origin = [one for one in details if one.name in ("source", "licence")]
    ending, *others = [_of_question(one, one.id in with_team) for one in questions]
    return [
        Field("Title", lambda row: row.novel.title, 270, colour=_faded, name="title"),
        Field("Author", _by_surname, 170, lambda row: row.novel.author, _faded, name="author"),
        Field("Year", lambda row: row.novel.year, 62, right=True, name="year"),
        Field(
            "Language",
            lambda row: language(row.novel.language).name,
            88,
            name="language",
            is_telling=lambda rows: any(
                not row.novel.language or row.novel.language != rows[0].novel.language for row in rows
            ),
        ),
        *ending,
        *(columns[0] for columns in others),
        *(one for one in details if one not in origin),
        *(column for columns in others for column in columns[1:]),
        Field(
            "Words",
            lambda row: row.novel.words,
            80,
            lambda row: f"{row.novel.words:,}",
            right=True,
            name="words",
        ),
        Field(
            ARC,
            lambda row: None if row.arc is None else float(row.arc[-1] - row.arc.mean()),
            120,
            lambda _: "",
            about="From the first page to the last: warm where the words are brighter than usual",
            sight=(SAW_SUGGESTION, ENDING),
            is_telling=lambda rows: any(row.arc is not None for row in rows),
        ),
        Field(
            "Names done",
            lambda row: row.names and row.names[0] / row.names[1],
            105,
            _names,
            about="The chapters that are marked as done on the Characters page",
            name="names",
            is_telling=lambda rows: any(row.names for row in rows),
        ),
        Field(
            "Scan quality",
            lambda row: row.cleanliness,
            105,
            lambda row: "" if row.cleanliness is None else f"{row.cleanliness:.1%}",
            right=True,
            about="The share of its words that do not look misread by a scanner",
            is_telling=lambda rows: any(row.is_poor_scan for row in rows),
        ),
        Field("Remarks", lambda row: row.remarks, 230, colour=lambda _: theme.colours().muted),
        *(replace(one, is_telling=_never) for one in origin),
        Field("File", lambda row: row.novel.file, 200, name="file", is_telling=_never),
    ]


class Watched(QStyledItemDelegate):
    """Tells of each suggestion and gold label that has really been on the screen, and paints the arcs."""

    def __init__(
        self, parent: QObject, columns: Callable[[], list[Field]], seen: Callable[[Sight, int], None]
    ) -> None:
        super().__init__(parent)
        self._columns, self._seen = columns, seen

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        row, column = index.data(ROW), self._columns()[index.column()]
        if column.sight is None or column.value(row) is None:
            return
        self._seen(column.sight, row.novel.id)
        if column.title == ARC:
            area = option.rect.adjusted(8, 3, -8, -3)
            along = np.linspace(area.left(), area.right(), len(row.arc[1::2])).tolist()
            painter.save()
            paint_arc(painter, row.arc[1::2], along, area.center().y(), area.height() / 2, upright=False)
            painter.restore()
