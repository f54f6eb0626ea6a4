"""The share of happy endings by decade, author or any other field."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QStackedWidget

from engine.errors import Problem
from engine.results.shares import DECADE, LANGUAGE, Group, Shares
from gui import theme
from gui.pages.model.charts import PERCENTS, Chart, ChartCard
from gui.pages.model.view import View, say
from gui.session import Session
from gui.table import Column, Table
from gui.widgets import EmptyState, button, card, choice, fill, label, row, scrolling, shared, shrinkable

_ABOUT = (
    "Larger dots hold more novels. Whiskers are 95% ranges: where they overlap widely, a difference may be "
    "chance. Predictions are the model's mean chance of a happy ending, and their ranges leave out its own "
    "bias. Unsure novels are left out, and editions of one work count once."
)
_MOST_ROWS, _ROW_HEIGHT, _MOST_DECADE_TICKS, _WIDEST_NAME = 60, 30, 12, 220


def _cell(source: str, group: Group) -> str:
    found = getattr(group, source)
    return f"{found.value:.0%} of {found.total:,}" if found else ""


def _value(source: str, group: Group) -> float | None:
    return getattr(getattr(group, source), "value", None)


def _columns(shares: Shares) -> list[Column]:
    """Those that have anything to show."""
    columns = [
        Column(source.capitalize(), partial(_value, source), 92, partial(_cell, source), right=True)
        for source in ("labelled", "predicted")
    ]
    columns.append(Column("Left out", lambda group: group.withheld or None, 72, right=True))
    filled = [column for column in columns if any(map(column.shown, shares.groups))]
    return [Column(shares.field.capitalize(), lambda group: group.name), *filled]


class SharesView(View):
    lacking = "Nothing to count yet"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.field = shrinkable(choice("Group by", {}, lambda _: self.redraw()), 9)
        self.all_languages = QCheckBox("All languages")
        self.all_languages.clicked.connect(self.redraw)
        self.combined = QCheckBox("Combine")
        self.combined.setToolTip("One share for each group, from its labels and its predictions together")
        self.combined.clicked.connect(self.redraw)
        self.chart = Chart(session, "Share of happy endings")
        self.no_groups = EmptyState(
            "", "", button("Go to the Library", lambda: session.page_wanted.emit("Library"))
        )
        self._holder = QStackedWidget()
        self._holder.addWidget(scrolling(self.chart, "Plot of the shares"))
        self._holder.addWidget(self.no_groups)
        tools = (self.field, self.all_languages, self.combined)
        self.card = ChartCard("Happy endings by", self.chart, _ABOUT, *tools, holder=self._holder)
        self.table = Table("Shares of happy endings", [], key=lambda group: group.name)
        self.notes = label("", "muted", wrap=True)
        figures = card(label("In figures", "heading"), self.table, self.notes)
        self.arrange(shared(row(self.card, figures), 2, 1))

    def draw(self) -> None:
        fields, several = self.insights.fields(), len(self.insights.languages()) > 1
        fill(self.field, {name: name for name in fields if several or name != LANGUAGE})
        field = self.field.currentData()
        self.all_languages.setVisible(several and field != LANGUAGE)
        everything = field == LANGUAGE or self.all_languages.isChecked()
        shares = self.insights.shares(field, None if everything else self.code)
        if not shares.groups and not shares.without_value:
            # If the language has no model, that is the reason to give.
            self.insights.task(self.code)
            raise Problem("No novel has a label or a suggestion yet. Label some on the Review page.")
        groups = [group for group in shares.groups if group.together]
        self.table.set_columns(_columns(shares))
        self.table.set_rows(shares.groups)
        self.combined.setVisible(any(group.labelled and group.predicted for group in groups))
        self.chart.table = shares.table()
        cut = field != DECADE and len(groups) > _MOST_ROWS
        say(self.notes, *shares.notes(), f"The plot has the {_MOST_ROWS} largest groups." if cut else None)
        self._holder.setCurrentIndex(0 if groups else 1)
        self.card.save.setEnabled(bool(groups))
        if groups:
            self._plot(groups[:_MOST_ROWS] if cut else groups, upright=field == DECADE)
        else:
            self.no_groups.say(*_advice(shares))

    def _plot(self, groups: list[Group], upright: bool) -> None:
        chart, colours = self.chart, theme.colours()
        chart.wipe()
        places = self._along_time(groups) if upright else self._down_the_side(groups)
        chart.showAxis("top", not upright)
        chart.invertY(not upright)
        for side, is_share in (("left", upright), ("bottom", not upright)):
            chart.setLabel(side, "Happy endings" if is_share else None)
        chart.percent_axis("left" if upright else "bottom")
        shift = 0.16 if any(group.labelled and group.predicted for group in groups) else 0
        series = [
            ("labelled", -shift, colours.happy, "Labelled"),
            ("predicted", shift, colours.accent, "Predicted by the model"),
        ]
        if shift and self.combined.isChecked():
            series = [("together", 0, colours.ink, "Labels, and predictions for the other novels")]
        for source, offset, colour, name in series:
            found = {
                place + offset: share
                for place, group in zip(places, groups, strict=True)
                if (share := getattr(group, source))
            }
            chart.points(list(found), list(found.values()), colour, name, source == "predicted", upright)

    def _along_time(self, groups: list[Group]) -> list[int]:
        places = [group.decade // 10 for group in groups]
        ticked = range(places[0], places[-1] + 1, (places[-1] - places[0]) // _MOST_DECADE_TICKS + 1)
        self.chart.ticks("bottom", {place: f"{place * 10}s" for place in ticked})
        self.chart.setXRange(places[0] - 0.7, places[-1] + 0.7, padding=0)
        self.chart.getAxis("left").setWidth(64)
        self.chart.setMinimumHeight(110)
        return places

    def _down_the_side(self, groups: list[Group]) -> list[int]:
        metrics = self.fontMetrics()
        names = [
            metrics.elidedText(group.name, Qt.TextElideMode.ElideRight, _WIDEST_NAME) for group in groups
        ]
        self.chart.ticks("left", dict(enumerate(names)))
        self.chart.ticks("top", PERCENTS)
        self.chart.setYRange(-0.6, len(groups) - 0.4, padding=0)
        self.chart.getAxis("left").setWidth(16 + max(map(metrics.horizontalAdvance, names)))
        self.chart.setMinimumHeight(120 + _ROW_HEIGHT * len(groups))
        return list(range(len(groups)))


def _advice(shares: Shares) -> tuple[str, str]:
    if shares.groups:
        return (
            "The groups are too small to show",
            "They would give away what you have not labelled yet. Label more novels, choose another field, "
            "or switch to assisted mode on the Review page.",
        )
    lacking = "year" if shares.field == DECADE else shares.field
    return (
        f"No {lacking} is known",
        "Give it in the novels' details in the Library, import a table of metadata, or choose another field.",
    )
