"""How often the suggestions agree with the labels, where they do not, and how far their certainty holds."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton

from engine.codebook.labels import HAPPY, NOT_HAPPY
from engine.endings.endings import describe_prediction, verdict
from engine.errors import Problem
from engine.learning.queues import UNCERTAIN
from engine.learning.scores import FEWEST_AUTHORS, FEWEST_OF_EACH, Score
from engine.results.performance import Performance
from engine.statistics import Estimate
from engine.wording import counted
from gui import theme
from gui.pages.model.charts import Chart, ChartCard
from gui.pages.model.view import View, say
from gui.session import Session
from gui.table import Column, Table
from gui.widgets import STRETCH, Card, button, card, column, label, named, panel, row, scrolling, shared

_SIDES = (HAPPY, NOT_HAPPY)
_FAMILIAR = ("", "")
_FIGURES = {"precision": "Precision", "recall": "Recall", "f1": "F1"}
_ABOUT_CLASSES = (
    "Precision: how often that suggestion is right. Recall: how many such endings the model finds. F1 joins "
    "the two. The true figure probably (95%) lies in the range beneath."
)
_NO_LABELS = (
    f"The model is tested against your labels. Label some novels: a score takes {FEWEST_OF_EACH} of each "
    f"kind, by {FEWEST_AUTHORS} authors or more."
)
_HARD_FIRST = "The queue brought you the hard novels first; see Progress for a fair estimate on the rest."
_ABOUT_CALIBRATION = (
    "Each dot is a batch of novels with a like suggestion. On the dashed line, the model is as sure as it "
    "should be: of the novels that it calls 80% happy, 80% are."
)


def _f1(score: Score) -> str:
    return Estimate(score.f1, *score.interval).text(".2f")


class ClassesCard(Card):
    def __init__(self) -> None:
        super().__init__()
        grid = QGridLayout()
        self.cells: dict[tuple[str, str], QLabel] = {}
        for place, title in enumerate(_FIGURES.values(), 1):
            grid.addWidget(label(title, "heading"), 0, place, Qt.AlignmentFlag.AlignCenter)
        for line, side in enumerate(_SIDES, 1):
            grid.addWidget(label(side.capitalize(), "heading"), line, 0)
            for place, figure in enumerate(_FIGURES, 1):
                cell = self.cells[side, figure] = label()
                cell.setAlignment(Qt.AlignmentFlag.AlignCenter)
                grid.addWidget(cell, line, place)
        self.arrange(grid, label(_ABOUT_CLASSES, "muted", wrap=True))

    def show_for(self, performance: Performance) -> None:
        for scored in performance.classes:
            for figure in _FIGURES:
                found = getattr(scored, figure)
                text = f"{found.value:.2f}\n{found.low:.2f}–{found.high:.2f}" if found else "no cases"
                self.cells[scored.label, figure].setText(text)


class ConfusionCard(Card):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._project = session.project
        self._chosen: tuple[str, str] | None = None
        # For each cell: the novels to list, and how many there are.
        self._novels: dict[tuple[str, str], tuple[list[int], int]] = {}
        self._suggestions: dict[int, float] = {}
        self.cells: dict[tuple[str, str], QPushButton] = {}
        grid = QGridLayout()
        for place, side in enumerate(_SIDES, 1):
            grid.addWidget(label(f"Suggested {side}", "muted"), 0, place, Qt.AlignmentFlag.AlignCenter)
            grid.addWidget(label(f"Labelled {side}", "muted"), place, 0)
            grid.setColumnStretch(place, 1)
            for across, suggestion in enumerate(_SIDES, 1):
                cell = self.cells[side, suggestion] = button("", partial(self.choose, (side, suggestion)))
                cell.setCheckable(True)
                cell.setMinimumHeight(44)
                grid.addWidget(cell, place, across)
        columns = [
            Column("Title", lambda novel: novel.title),
            Column("Author", lambda novel: novel.author),
            Column(
                "Suggestion",
                lambda novel: self._suggestions[novel.id],
                125,
                lambda novel: describe_prediction(self._suggestions[novel.id]),
                lambda novel: theme.label_colour(verdict(self._suggestions[novel.id])),
            ),
        ]
        self.table = Table("The chosen cell's novels", columns, key=lambda novel: novel.id)
        self.table.opened.connect(lambda novel: session.review(novel.id))
        self.remark = label("", "muted", wrap=True)
        self.arrange(label("Where labels and suggestions differ", "heading"), grid, self.table, self.remark)

    def show_for(self, performance: Performance) -> None:
        self._suggestions = self._project.review.suggestions()
        self._novels = {_FAMILIAR: (performance.familiar_shown, performance.familiar)}
        for cell in performance.confusion:
            self._novels[cell.label, cell.suggestion] = (cell.novels, cell.count)
            shown = self.cells[cell.label, cell.suggestion]
            verb = "agree" if cell.label == cell.suggestion else "differ"
            shown.setText(counted(cell.count, f"{verb}s", verb))
            named(shown, f"{counted(cell.count, 'novel')} labelled {cell.label}, suggested {cell.suggestion}")
        # The mistakes are what there is to learn from, so the list opens with them.
        first = max(
            performance.confusion, key=lambda cell: (cell.count * (cell.label != cell.suggestion), cell.count)
        )
        self._list(self._chosen or (first.label, first.suggestion))

    def choose(self, chosen: tuple[str, str]) -> None:
        self._chosen = chosen
        self._list(chosen)

    def _list(self, chosen: tuple[str, str]) -> None:
        novels, count = self._novels[chosen]
        for key, cell in self.cells.items():
            cell.setChecked(key == chosen)
        books = self._project.novels.by_id()
        self.table.set_rows([books[novel] for novel in novels if novel in books])
        unlisted = count - len(novels)
        say(
            self.remark,
            "These are among the starting model's training novels." if chosen == _FAMILIAR else None,
            "Double-click a novel to read its ending." if novels else "Choose a cell to see its novels.",
            f"Not listed: {unlisted:,} that only colleagues have labelled." if unlisted else None,
        )


class AccuracyView(View):
    lacking = "No score yet"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.headline, self.summary = label("", "figure", wrap=True), label("", wrap=True)
        self.method, self.overlap = label("", "muted", wrap=True), label("", wrap=True)
        self.classes, self.confusion = ClassesCard(), ConfusionCard(session)
        listing = button("List them", lambda: self.confusion.choose(_FAMILIAR), "link")
        self.overlap_card = card(
            row(label("Novels that it knew before", "heading"), STRETCH, listing), self.overlap
        )
        self.chart = Chart(session, "Calibration", "Suggested happy", "Labelled happy", key_columns=0)
        self.chart.percent_axis("left")
        self.chart.percent_axis("bottom", padding=0.14)
        self.calibration = ChartCard("Can its certainty be trusted?", self.chart, "")
        overall = card(self.headline, self.summary, self.method)
        figures = scrolling(panel(column(overall, self.classes, self.overlap_card, STRETCH)), "Scores")
        self.arrange(shared(row(figures, self.confusion, self.calibration), 8, 9, 7))

    def draw(self) -> None:
        performance = self.insights.performance(self.code)
        standing = self.project.endings.standings()[self.code]
        withheld = performance.withheld and (
            f"Left out until you label them too: {counted(performance.withheld, 'novel')} of colleagues."
        )
        if not performance.novels:
            raise Problem(withheld or _NO_LABELS)
        right = sum(cell.count for cell in performance.confusion if cell.label == cell.suggestion)
        self.headline.setText(f"Right on {right:,} of {counted(performance.novels, 'labelled novel')}")
        self.summary.setText(_summary(performance))
        say(
            self.method,
            "Each novel is judged by a model that saw nothing by its author.",
            _HARD_FIRST
            if any(given.order == UNCERTAIN for given in self.project.labels.mine().values())
            else None,
            f"No author is known for {counted(standing.without_author, 'novel')}, which may flatter the "
            "score."
            if standing.without_author
            else None,
            withheld or None,
        )
        self.classes.show_for(performance)
        self.confusion.show_for(performance)
        self._show_overlap(performance)
        self._show_calibration(performance)

    def _show_overlap(self, performance: Performance) -> None:
        self.overlap_card.setVisible(performance.familiar > 0)
        others, unstarted = performance.unfamiliar_score, performance.unstarted_score
        say(
            self.overlap,
            f"The built-in starting model was fitted on {performance.familiar:,} of these novels. Each is "
            "judged by a version fitted without its author.",
            f"On the other {others.novels:,} novels, F1 is {_f1(others)}." if others else None,
            f"Without any of the starting model's labels, F1 is {_f1(unstarted)}." if unstarted else None,
        )

    def _show_calibration(self, performance: Performance) -> None:
        bins, colours, surer = performance.calibration, theme.colours(), performance.surer_half
        self.chart.wipe()
        self.chart.line([0, 1], [0, 1], colours.muted, dashed=True)
        self.chart.points([each.claimed for each in bins], [each.happy for each in bins], colours.accent)
        self.chart.table = [("mean probability", "novels", "share happy", "low", "high")] + [
            (each.claimed, each.happy.total, each.happy.value, each.happy.low, each.happy.high)
            for each in bins
        ]
        say(
            self.calibration.about,
            _ABOUT_CALIBRATION,
            f"Of the surer half of its suggestions, {surer.text()} are right." if surer else None,
        )


def _summary(performance: Performance) -> str:
    if (score := performance.score) is None:
        return f"{performance.no_score} Until then, the figures here are only a first impression."
    return (
        f"F1 is {_f1(score)}, where 1 is perfect and always guessing the commoner ending gets "
        f"{score.baseline:.2f}. Given a happy novel and another, it picks the happy one {score.auc:.0%} of "
        "the time (AUC)."
    )
