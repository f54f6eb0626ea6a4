"""How often the suggestions agree with the labels, where they do not, and how far their certainty holds."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton

from engine.codebook.questions import FIRST_QUESTION, Answer, Question, capitalised
from engine.errors import Problem
from engine.insights.performance import Performance
from engine.learning.models import describe_suggestion, suggested
from engine.learning.queues import UNCERTAIN
from engine.learning.scores import FEWEST_AUTHORS, FEWEST_OF_EACH, Score
from engine.statistics import Estimate
from engine.wording import counted
from gui import theme
from gui.pages.model.charts import Chart, ChartCard
from gui.pages.model.view import View
from gui.session import Session
from gui.table import Column, Table
from gui.widgets import STRETCH, Card, button, card, column, label, named, panel, row, say, scrolling, shared

_CELL, _MOST_ROWS = 38, 5  # its height in pixels; rows in view
_FAMILIAR = ("", "")
_FIGURES = {"precision": "Precision", "recall": "Recall", "f1": "F1"}
_ABOUT_CLASSES = (
    "Precision: how often that suggestion is right. Recall: how many such novels the model finds. F1 joins "
    "the two. The true figure probably (95%) lies in the range beneath."
)
_NO_LABELS = (
    f"The model is tested against your labels. Label some novels: a score takes {FEWEST_OF_EACH} each of "
    f"two answers, by {FEWEST_AUTHORS} authors or more."
)
_HARD_FIRST = "The queue brought you the hard novels first; see Progress for a fair estimate on the rest."
_ABOUT_CALIBRATION = (
    "Each dot is a batch of novels of like certainty. On the dashed line, the model is as sure as it "
    "should be: of its suggestions at 80%, 80% are right."
)


def _f1(score: Score) -> str:
    return Estimate(score.f1, *score.interval).text(".2f")


def _emptied(grid: QGridLayout) -> None:
    while item := grid.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


class ClassesCard(Card):
    def __init__(self) -> None:
        super().__init__()
        self._grid, self._answers = QGridLayout(), tuple[Answer, ...]()
        self.cells: dict[tuple[str, str], QLabel] = {}
        self.arrange(self._grid, label(_ABOUT_CLASSES, "muted", wrap=True))

    def _lay_out(self, answers: tuple[Answer, ...]) -> None:
        _emptied(self._grid)
        self._answers, self.cells = answers, {}
        for place, title in enumerate(_FIGURES.values(), 1):
            self._grid.addWidget(label(title, "heading"), 0, place, Qt.AlignmentFlag.AlignCenter)
        for line, answer in enumerate(answers, 1):
            self._grid.addWidget(label(capitalised(answer.name), "heading", wrap=True), line, 0)
            for place, figure in enumerate(_FIGURES, 1):
                cell = self.cells[answer.id, figure] = label()
                cell.setAlignment(Qt.AlignmentFlag.AlignCenter)
                self._grid.addWidget(cell, line, place)

    def show_for(self, performance: Performance, question: Question) -> None:
        if question.answers != self._answers:
            self._lay_out(question.answers)
        for scored in performance.classes:
            for figure in _FIGURES:
                found = getattr(scored, figure)
                text = f"{found.value:.2f}\n{found.low:.2f}–{found.high:.2f}" if found else "no cases"
                self.cells[scored.label, figure].setText(text)


class ConfusionCard(Card):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._project, self._question = session.project, FIRST_QUESTION
        self._chosen: tuple[str, str] | None = None
        # For each cell: the novels to list, and how many there are.
        self._novels: dict[tuple[str, str], tuple[list[int], int]] = {}
        self._suggestions: Mapping[int, Sequence[float]] = {}
        self.cells: dict[tuple[str, str], QPushButton] = {}
        self._grid = QGridLayout()
        self._matrix = scrolling(panel(self._grid, "card"))
        self._matrix.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        columns = [
            Column("Title", lambda novel: novel.title),
            Column("Author", lambda novel: novel.author),
            Column(
                "Suggestion",
                lambda novel: self._suggestions[novel.id][0],
                125,
                lambda novel: describe_suggestion(self._question, self._suggestions[novel.id]),
                lambda novel: theme.label_colour(suggested(self._question, self._suggestions[novel.id])),
            ),
        ]
        self.table = Table("The chosen cell's novels", columns, key=lambda novel: novel.id)
        self.table.opened.connect(lambda novel: session.review(novel.id, self._question.id))
        self.remark = label("", "muted", wrap=True)
        self.arrange(
            label("Where labels and suggestions differ", "heading"), self._matrix, self.table, self.remark
        )

    def _lay_out(self, question: Question) -> None:
        _emptied(self._grid)
        self.table.set_rows([])
        self._chosen, self.cells = None, {}
        for place, answer in enumerate(question.answers, 1):
            heading = label(f"Suggested {answer.name}", "muted", wrap=True)
            heading.setAlignment(Qt.AlignmentFlag.AlignCenter)
            self._grid.addWidget(heading, 0, place)
            self._grid.addWidget(label(f"Labelled {answer.name}", "muted", wrap=True), place, 0)
            for across, suggestion in enumerate(question.ids, 1):
                cell = self.cells[answer.id, suggestion] = button(
                    "", partial(self.choose, (answer.id, suggestion))
                )
                cell.setCheckable(True)
                cell.setMinimumHeight(_CELL)
                self._grid.addWidget(cell, place, across)
        self._matrix.setFixedHeight((min(len(question.answers), _MOST_ROWS) + 1) * (_CELL + 8) + 18)

    def show_for(self, performance: Performance, question: Question) -> None:
        if not self.cells or (question.id, question.names) != (self._question.id, self._question.names):
            self._lay_out(question)
        self._question, self._suggestions = question, self._project.models.predictions(question, unaided=True)
        self._novels = {_FAMILIAR: (performance.familiar_shown, performance.familiar)}
        for cell in performance.confusion:
            self._novels[cell.label, cell.suggestion] = (cell.novels, cell.count)
            shown, given = self.cells[cell.label, cell.suggestion], question.name_of(cell.label)
            verb = "agree" if cell.label == cell.suggestion else "differ"
            shown.setText(
                counted(cell.count, f"{verb}s", verb) if len(question.ids) == 2 else f"{cell.count:,}"
            )
            other = question.name_of(cell.suggestion)
            named(shown, f"{counted(cell.count, 'novel')} labelled {given}, suggested {other}")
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
            "The starting model learnt from these." if chosen == _FAMILIAR else None,
            "Double-click a novel to read it." if novels else "Choose a cell to see its novels.",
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
        self.chart = Chart(session, "Calibration", "Its certainty", "Right", key_columns=0)
        self.chart.percent_axis("left")
        self.chart.percent_axis("bottom", padding=0.14)
        self.calibration = ChartCard("Can its certainty be trusted?", self.chart, "")
        overall = card(self.headline, self.summary, self.method)
        figures = scrolling(panel(column(overall, self.classes, self.overlap_card, STRETCH)), "Scores")
        self.arrange(shared(row(figures, self.confusion, self.calibration), 8, 9, 7))

    def draw(self) -> None:
        performance = self.insights.performance(self.code, self.question)
        standing = self.project.models.of(self.question).standings()[self.code]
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
            "Each novel is judged by a model that saw nothing by its author, and no mark in its text.",
            _HARD_FIRST
            if any(
                given.order == UNCERTAIN for given in self.project.labels.of(self.question).mine().values()
            )
            else None,
            f"No author is known for {counted(standing.without_author, 'novel')}, which may flatter the "
            "score."
            if standing.without_author
            else None,
            withheld or None,
        )
        self.classes.show_for(performance, self.question)
        self.confusion.show_for(performance, self.question)
        self._show_overlap(performance)
        self._show_calibration(performance)

    def _show_overlap(self, performance: Performance) -> None:
        self.overlap_card.setVisible(performance.familiar > 0)
        others, unstarted = performance.unfamiliar_score, performance.unstarted_score
        say(
            self.overlap,
            f"Everafter comes with a starting model, which learnt from {performance.familiar:,} of these "
            f"novels. Each is judged by a version that never saw its author.",
            "As a check on the score above:" if others or unstarted else None,
            f"On the other {others.novels:,} novels, F1 is {_f1(others)}." if others else None,
            f"Without any of the starting model's labels, F1 is {_f1(unstarted)}." if unstarted else None,
        )

    def _show_calibration(self, performance: Performance) -> None:
        bins, colours, surer = performance.calibration, theme.colours(), performance.surer_half
        self.chart.wipe()
        self.chart.line([0, 1], [0, 1], colours.muted, dashed=True)
        self.chart.points([each.claimed for each in bins], [each.right for each in bins], colours.accent)
        self.chart.table = [("mean probability", "novels", "share right", "low", "high")] + [
            (each.claimed, each.right.total, each.right.value, each.right.low, each.right.high)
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
        f"The score to cite is F1 {_f1(score)}, in which every answer counts alike, however rare. 1 is "
        f"perfect, and always guessing the commonest answer gets {score.baseline:.2f}. Given a novel with an "
        f"answer and one without, the model picks the right one {score.auc:.0%} of the time (AUC)."
    )
