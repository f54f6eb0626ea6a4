"""A tag's rate in groups of novels, or along the story. Finds are drawn apart from estimates."""

from math import ceil, floor, log10

from PySide6.QtWidgets import QStackedWidget

from engine.errors import Problem
from engine.jobs import Progress
from engine.passages import tags
from engine.passages.index import Index
from engine.project import Project
from engine.results.grouping import DECADE
from engine.results.tag_rates import PER, Rate, TagRates, tag_rates
from engine.statistics import Estimate
from engine.text.language import language
from gui.jobs import Job
from gui.pages.page import Page
from gui.pages.results.figure import Content, Dot, Figure
from gui.pages.results.grouping import GroupingBar
from gui.session import Session
from gui.widgets import (
    STRETCH,
    EmptyState,
    button,
    card,
    choice,
    column,
    fill,
    panel,
    row,
    scrolling,
    shared,
    shrinkable,
)

_MOST_GROUPS = 60
_FOUND, _ESTIMATED = "found so far", "estimated from random checks, with its 95% interval"


class TagsView(Page):
    topics = tags.TOPICS

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.rates: TagRates | None = None
        self._job: Job | None = None
        self._is_behind = False
        self.tag, self.language = (
            shrinkable(choice(name, {}, lambda _: self.mark_stale()), 10) for name in ("Tag", "Language")
        )
        self.grouping = GroupingBar(self.project)
        self.grouping.refresh([DECADE])
        self.grouping.changed.connect(self.mark_stale)
        self.groups, self.tenths = Figure(session, "Rates by group"), Figure(session, "Rates along the story")
        cards = [
            card(scrolling(each, each.accessibleName()), row(STRETCH, button("Save…", each.save_as, "link")))
            for each in (self.groups, self.tenths)
        ]
        self.empty = EmptyState(
            "", "", button("Go to Passages", lambda: session.page_wanted.emit("Passages"))
        )
        self._views = QStackedWidget()
        self._views.addWidget(self.empty)
        self._views.addWidget(panel(shared(row(*cards, spacing=10), 1, 1)))
        bar = row(self.tag, self.grouping, self.language, grow=self.grouping)
        self.setLayout(column(bar, self._views, grow=self._views))

    def refresh(self, changed: set[str]) -> None:
        codes = self.project.insights.languages()
        fill(self.tag, {tag.id: tag.name for tag in self.project.codebook.of_passages()})
        fill(self.language, {"": "All languages"} | {code: language(code).name for code in codes})
        self.language.setVisible(len(codes) > 1)
        self.grouping.refresh()
        self._is_behind = self._job is not None
        if not self.tag.count():
            self._advise(
                "No tags yet", "Tag passages, such as deathbeds, and this shows how common they are."
            )
        elif not self._job:
            self._count()

    def _count(self) -> None:
        try:
            asked = self.tag.currentData(), self.grouping.grouping, self.language.currentData() or None
        except Problem as problem:
            self._advise("The periods cannot be read", str(problem))
            return

        def work(project: Project, progress: Progress) -> tuple[TagRates, Index]:
            return tag_rates(project, *asked, progress), project.passages.index()

        if not self.rates:
            self._advise("Counting…", "The first time, the novels are cut into passages.")
        self._job = self.session.run("Counting passages", work)
        self._job.ended.connect(self._take)

    def _take(self) -> None:
        job, self._job = self._job, None
        if self._is_behind:
            self.mark_stale()
        elif job and job.result:
            self.rates, index = job.result
            self.project.passages.adopt(index)
            self._show(job.result[0])
        else:
            self._advise("Not counted", "Choose the tag again to go on.")

    def _advise(self, title: str, advice: str) -> None:
        self.rates = None
        self.empty.say(title, advice)
        self._views.setCurrentWidget(self.empty)

    def _show(self, rates: TagRates) -> None:
        by = f" by {rates.by}" * bool(rates.by)
        self.groups.show_content(_content(rates, f"“{rates.question}”{by}", rates.groups))
        self.tenths.show_content(_content(rates, f"“{rates.question}” along the story", rates.tenths))
        self._views.setCurrentIndex(1)


def _content(rates: TagRates, title: str, rows: list[Rate]) -> Content:
    dots = []
    for rate in rows[:_MOST_GROUPS]:
        found = Estimate(*[rate.found_rate] * 3)
        dots.append(
            Dot(rate.name, found, f"{rate.found:,} found, {rate.read:,} of {rate.passages:,} read", _FOUND)
        )
        if rate.estimated_rate and rate.read < rate.passages:
            dots.append(Dot("", rate.estimated_rate, f"from {rate.checks:,} checks", _ESTIMATED, dashed=True))
    more = [f"The first {_MOST_GROUPS} groups are drawn; the CSV table has all."] * (len(rows) > _MOST_GROUPS)
    ticks = _ticks(max((dot.estimate.high for dot in dots), default=0))
    return Content(
        title,
        f"How many of every {PER:,} passages have the tag",
        dots,
        ticks,
        " ".join(rates.notes + more),
        rates.table(),
    )


def _ticks(highest: float) -> dict[float, str]:
    highest = highest or 1
    unit = 10 ** floor(log10(highest / 4))
    step = next(unit * times for times in (1, 2, 5, 10) if 4 * unit * times >= highest)
    return {step * number: f"{step * number:g}" for number in range(ceil(highest / step) + 1)}
