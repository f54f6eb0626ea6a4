"""The mean emotion arc of each answer's novels."""

import numpy as np

from engine.codebook.questions import capitalised
from engine.endings.story import ARC_POINTS
from engine.errors import Problem
from engine.insights.arcs import FEWEST_ARCS
from engine.statistics import SMALLEST_GROUP
from engine.wording import counted
from gui import theme
from gui.pages.model.charts import Chart, ChartCard
from gui.pages.model.view import Subject, View
from gui.session import Session
from gui.widgets import STRETCH, column, row

_ABOUT = (
    "Each line is the mean mood of the labelled novels' words, from the first page to the last: higher is "
    f"brighter. From {SMALLEST_GROUP} novels on, a band shows where the true mean probably (95%) lies. Where "
    "the bands part, the kinds of novel differ."
)


class ArcsView(View):
    lacking = "No arcs to compare yet"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.chart = Chart(
            session, "Mean emotion arcs", "Way through the story", "Mood (positive less negative)"
        )
        self.chart.percent_axis("bottom")
        self.arrange(column(ChartCard("Mean emotion arcs", self.chart, _ABOUT)))
        self.subject = Subject(self.project, self.mark_stale)
        self.body.insertLayout(0, row(self.subject, STRETCH))

    def draw(self) -> None:
        self.subject.refresh()
        question, self.code = self.subject.chosen
        self.question = self.project.codebook.get(question)
        if not self.code:
            raise Problem("Add novels in the Library, and give their language.")
        if not (arcs := self.insights.arcs(self.code, self.question)):
            raise Problem(f"Label at least {FEWEST_ARCS} novels with each answer.")
        way = (np.arange(ARC_POINTS) + 0.5) / ARC_POINTS
        table: list[tuple[object, ...]] = [
            ("label", "novels", "way through the story", "mean", "low", "high")
        ]
        self.chart.wipe()
        for arc in arcs:
            name, colour = self.question.name_of(arc.label), theme.answer_colour(self.question, arc.label)
            low, high = arc.mean - arc.reach, arc.mean + arc.reach
            # The band of two or three novels is so wide that it would flatten every line.
            if arc.novels >= SMALLEST_GROUP:
                self.chart.band(way, low, high, colour)
            self.chart.line(way, arc.mean, colour, f"{capitalised(name)} ({counted(arc.novels, 'novel')})")
            table += [(name, arc.novels, *point) for point in np.c_[way, arc.mean, low, high].tolist()]
        self.chart.table = table
