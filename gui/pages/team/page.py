"""The Team page: who has labelled what, how far they agree, and the disagreements to settle."""

from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QPushButton, QStackedWidget, QTabBar, QWidget

from engine.codebook import visibility
from engine.codebook.kinds import FIRST_LABEL, RULING
from engine.codebook.questions import capitalised
from engine.jobs import Progress
from engine.passages.kinds import TAG
from engine.project import Project
from engine.team import team
from engine.team.agreement import Agreement
from engine.team.names import Comparison
from engine.team.tag_disputes import TagAgreement
from gui.jobs import Job
from gui.pages.page import Page, after_a_frame
from gui.pages.team.adjudication import Adjudication
from gui.pages.team.agreement import AnswersCard, NamesCard
from gui.pages.team.handed_out import HandedOutCard
from gui.pages.team.handout import HandOutDialog, send_back
from gui.pages.team.merge import merge_files
from gui.pages.team.offers import OffersCard
from gui.pages.team.people import GoldCard, PeopleCard
from gui.pages.team.tags import TagsCard
from gui.session import Session
from gui.widgets import (
    STRETCH,
    EmptyState,
    button,
    choice,
    column,
    fill,
    named,
    panel,
    row,
    scrolling,
    shrinkable,
)

_ALONE = (
    "Hand out a copy of the novels to each colleague, and merge their files when they come back. This page "
    "then shows how far you agree, and lets you settle your differences. It takes no server, only files."
)
_LEFT_WIDTH = 360
_AGREEMENT_TOPICS = {FIRST_LABEL, TAG, *visibility.TOPICS} - {RULING}
_NEWS = "news"  # no topic of the project: the page has something of its own to show


class TeamPage(Page):
    topics = (*team.TOPICS, _NEWS)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._job: Job | None = None
        self._on_labels: Agreement | None = None
        self._are_labels_outdated = True
        self.adjudication = Adjudication(session)
        self._organise = self._buttons("primary")
        self._take_part = [
            button("Label novels", lambda: session.page_wanted.emit("Review"), "primary"),
            button("Mark names", lambda: session.cast_wanted.emit(self._unmarked[0])),
            button("Send back…", lambda: send_back(session)),
        ]
        self._unmarked: list[int] = []
        self.empty = EmptyState("", "", *self._take_part, *self._organise)

        self.tabs = named(QTabBar(expanding=False), "Parts of the Team page")
        self.tabs.addTab("Overview")
        self.tabs.addTab("Disagreements")
        self.tabs.currentChanged.connect(self._open_section)
        # Arrow keys keep the focus on the tabs. After a click, the section's own keys must work.
        self.tabs.tabBarClicked.connect(lambda: QTimer.singleShot(0, self, self._pass_focus))
        self._sections, self._views = QStackedWidget(), QStackedWidget()
        self.question = shrinkable(choice("Question", {}, lambda _: self._on_change({FIRST_LABEL})))
        bar = row(self.tabs, self.question, STRETCH, *self._buttons())
        self._teamwork = panel(column(bar, self._sections, margin=10, grow=self._sections))
        for view in (QWidget(), self._teamwork, self.empty):
            self._views.addWidget(view)
        self.setLayout(column(self._views))
        # Here the sheet of shortcuts finds its keys, even if the page is never shown.
        self.adjudication.setParent(self)
        self.adjudication.hide()

    def _arrange(self) -> None:
        """Qt styles a widget again for each parent that it gains, so the large parts go in last."""
        session = self.session
        self.people, self.gold = PeopleCard(session), GoldCard(session)
        self.handed_out, self.answers, self.names = HandedOutCard(session), AnswersCard(session), NamesCard()
        self.offers, self.tags, overview = OffersCard(session), TagsCard(), QWidget()
        self._sections.addWidget(scrolling(overview, "Overview"))
        self._sections.addWidget(self.adjudication)
        left = column(self.gold, self.people, STRETCH, spacing=10)
        right = column(self.offers, self.answers, self.tags, self.names, self.handed_out, STRETCH, spacing=10)
        overview.setLayout(row(left, right, spacing=10, grow=right))
        for card in (self.gold, self.people):
            card.setFixedWidth(_LEFT_WIDTH)

    def _buttons(self, role: str = "") -> list[QPushButton]:
        return [
            button("Hand out work…", lambda: HandOutDialog(self.session).open(), role),
            button("Merge a colleague's file…", lambda: merge_files(self.session)),
        ]

    def _open_section(self, index: int) -> None:
        is_on_tabs = self.tabs.hasFocus()
        self._sections.setCurrentIndex(index)
        self._offer_questions()
        if not is_on_tabs:
            self._pass_focus()

    def _offer_questions(self) -> None:
        """The overview is of one question, and the disagreements are of all."""
        self.question.setVisible(self.question.count() > 1 and self.tabs.currentIndex() == 0)

    def focusInEvent(self, event: QFocusEvent) -> None:
        # With a focus proxy, Tab would circle inside the open disagreement.
        self._pass_focus()

    def _pass_focus(self) -> None:
        places = [self.adjudication.case.pane, self.tabs, *self._take_part, *self._organise]
        if place := next((each for each in places if each.isVisible()), None):
            place.setFocus()

    def refresh(self, changed: set[str]) -> None:
        if not self._sections.count():
            # Arranging and filling the page would together keep the window waiting.
            self._arrange()
            after_a_frame(self, lambda: self._on_change({_NEWS}))
            return
        work = self.project.team
        self._are_labels_outdated |= bool(changed & _AGREEMENT_TOPICS)
        fill(self.question, {each.id: capitalised(each.name) for each in self.project.codebook.of_novels()})
        self._offer_questions()
        self.gold.question = self.question.currentData()
        for card in (self.people, self.gold, self.offers, self.handed_out):
            card.refresh()
        # The next key must find the queue as the last ruling left it. Other novels can wait for a job.
        work.names.compare(self.adjudication.novels_in_hand() & work.names.compared.keys())
        waiting, settled = work.disagreements(compare_names=False), work.disagreements(settled=True)
        self.tabs.setTabText(1, f"Disagreements ({len(waiting):,})" if waiting else "Disagreements")
        self.adjudication.show_queue(waiting, settled, is_whole=not work.names.outdated())

        is_handout = self._invite()
        # A rule that keeps labels from being gold must stay within reach.
        has_rule = self.project.labels.needed_for_gold() > 1
        has_others = len(self.people.table.rows) > 1 or self.handed_out.table.rows or work.own_share()
        is_team = (
            has_others or has_rule or self.offers.table.rows or ((waiting or settled) and not is_handout)
        )
        had_focus = self.hasFocus()
        self._views.setCurrentWidget(self._teamwork if is_team else self.empty)
        if had_focus:
            self._pass_focus()
        if is_team:
            self._show_agreement()

    def _invite(self) -> bool:
        """Say what a person who is alone in the file can do next. Returns whether it is a hand-out."""
        task = self.project.team.assignment()
        self._unmarked = task.unmarked if task else []
        if task:
            self.empty.say("Work handed out to you", task.summary)
        else:
            self.empty.say("Label as a team", _ALONE)
        self._take_part[0].setVisible(bool(task and task.unlabelled))
        self._take_part[1].setVisible(bool(self._unmarked))
        self._take_part[2].setVisible(task is not None)
        for each in self._organise:
            each.setVisible(task is None)
        return task is not None

    def _show_agreement(self) -> None:
        names = self.project.team.names
        uncompared = names.outdated()
        if self._job is None and (uncompared or self._are_labels_outdated):
            # The labels take a moment and the names may take a while, so each has a job of its own.
            self._measure([] if self._are_labels_outdated else uncompared)
        if self._on_labels:
            included = {novel.id for novel in self.project.novels.included()}
            agreement = replace(self._on_labels, names={} if uncompared else names.scores(included))
            self.answers.show_agreement(agreement)
            self.names.show_agreement(agreement, is_waiting=bool(uncompared))

    def _measure(self, uncompared: list[int]) -> None:
        question = self.question.currentData()

        def work(
            project: Project, progress: Progress
        ) -> tuple[Agreement, list[TagAgreement], dict[int, Comparison]]:
            project.team.names.compare(uncompared, progress)
            on_tags = list(map(project.team.tag_agreement, project.codebook.of_passages()))
            return (
                project.team.agreement(with_names=False, question=question),
                on_tags,
                project.team.names.compared,
            )

        self._are_labels_outdated = False
        self._job = self.session.run("Measuring agreement", work)
        self._job.ended.connect(self._take_figures)

    def _take_figures(self) -> None:
        job, self._job = self._job, None
        if job and job.result:
            self._on_labels, on_tags, compared = job.result
            self.tags.show_agreement(on_tags)
            self.project.team.names.compared |= compared
            self._on_change({_NEWS})
        else:
            self._are_labels_outdated = True
