"""A question's shares in groups of novels: the figure, the sentence, and how to make them more precise."""

from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QApplication, QCheckBox, QSpinBox, QStackedWidget, QWidget

from engine.codebook.labels import BLIND
from engine.codebook.questions import ENDING, capitalised
from engine.errors import Problem, StorageProblem
from engine.results import results
from engine.results.grouping import DECADE, read_periods
from engine.results.measures import measure_named, measures_of
from engine.results.shares import COUNTED, Group, Shares
from engine.text.language import language
from engine.wording import counted
from gui.dialogs.blind import finish_blind
from gui.fitted_table import FittedTable
from gui.jobs import Job
from gui.pages.page import Page
from gui.pages.results.figure import Figure
from gui.pages.results.grouping import GroupingBar
from gui.pages.results.shares_figure import content_of
from gui.session import Session
from gui.table import Column
from gui.widgets import (
    STRETCH,
    Card,
    EmptyState,
    button,
    card,
    choice,
    column,
    fill,
    label,
    named,
    panel,
    row,
    say,
    scrolling,
    shared,
    shrinkable,
    tooltip,
)

_CHOICES = "choices"  # no topic of the project
_EVERY_ANSWER = "\tevery"  # no answer has this name
_USUAL_PRECISION = 15
_AT_RANDOM = (
    "Tick this only if chance chose every labelled novel, as in a random sample that you imported. Novels "
    "that Review picked at random are known already. It does not cover labels that come later."
)
_HOW_TO_READ = (
    "Each line is an interval: the range in which the true figure probably (95%) lies. Click a row to see "
    "its novels."
)
_CORPUS_ONLY = "Otherwise the novels stand for others like them, by other authors too."


class SharesView(Page):
    topics = (*results.TOPICS, _CHOICES)
    novels_wanted = Signal(str, object)  # a question's id and a group

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.shares: Shares | None = None
        self._job: Job | None = None
        self._is_outdated = False
        self._vouched: dict[str, list[int]] = {}  # by question: the novels that are said to be a random draw
        self.question, self.answer, self.language = (
            shrinkable(choice(name, {}, lambda _: self._choose()), 10)
            for name in ("Question", "Answer", "Language")
        )
        self.grouping = GroupingBar(self.project)
        self.grouping.changed.connect(self._choose)
        self.figure = Figure(session, "Figure of the shares")
        self.figure.clicked.connect(self._list)
        self.save = button(
            "Save…", self.figure.save_as, "link", "As a PNG picture, an SVG drawing or a CSV table"
        )
        self.notes = label("", "muted", wrap=True)
        plot = scrolling(self.figure, "Figure of the shares")
        about = label(_HOW_TO_READ, "muted", wrap=True)
        hint = row(about, self.save, grow=about)
        left = card(column(plot, self.notes, hint, grow=plot))
        right = scrolling(panel(column(self._words(), self._precision(), STRETCH, spacing=10)))

        self.review = button("Label novels", lambda: session.page_wanted.emit("Review"), "primary")
        self.finish = button("I have finished labelling blind…", lambda: finish_blind(session))
        self.empty = EmptyState("", "", self.review, self.finish)
        self._views, self._result = QStackedWidget(), panel(shared(row(left, right, spacing=10), 3, 2))
        for view in (QWidget(), self.empty, self._result):
            self._views.addWidget(view)
        bar = row(self.question, self.answer, self.grouping, self.language, grow=self.grouping)
        self.setLayout(column(bar, self._views, grow=self._views))

    def _words(self) -> Card:
        self.one, self.other = (
            shrinkable(choice(name, {}, lambda _: self._say()), 6) for name in ("Compare", "Compare with")
        )
        self._compare = panel(shared(row(label("Compare"), self.one, label("with"), self.other), 0, 1, 0, 1))
        self.sentence = label(wrap=True)
        self.sentence.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.sentence.setMinimumWidth(1)
        self.copy = button("Copy", self._copy, "link")
        self.corpus_only = QCheckBox("Speak of this corpus alone, not of novels like these")
        self.corpus_only.setToolTip(tooltip(_CORPUS_ONLY))
        self.corpus_only.clicked.connect(self._choose)
        heading = row(label("In words", "heading"), STRETCH, self.copy)
        return card(heading, self._compare, self.sentence, self.corpus_only)

    def _precision(self) -> Card:
        self.at_random = QCheckBox("The novels labelled so far were drawn at random")
        self.at_random.setToolTip(tooltip(_AT_RANDOM))
        self.at_random.clicked.connect(self._vouch)
        self.within = named(QSpinBox(minimum=1, maximum=50, prefix="±", suffix=" %"), "Wanted precision")
        self.within.setToolTip("In percentage points or, for a mean, as a part of the scale's length")
        self.within.setKeyboardTracking(False)
        self.within.setValue(_USUAL_PRECISION)
        self.within.valueChanged.connect(self._choose)
        self.plan, self.queue = label(wrap=True), button("", self._start_queue, "primary")
        columns = [
            Column("Group", lambda group: group.name),
            Column("Novels", lambda group: len(group.novels), 66, right=True),
            Column("Labelled", lambda group: group.labelled.total if group.labelled else 0, 76, right=True),
            Column("To label", lambda group: len(group.to_label) or None, 76, right=True),
        ]
        self.table = FittedTable("Groups", columns, key=lambda group: group.key)
        self.table.opened.connect(self._list)
        heading = row(label("Wanted precision", "heading"), self.within, STRETCH, self.queue)
        return card(heading, self.plan, self.at_random, self.table)

    def _choose(self) -> None:
        self._keep(
            question=self.question.currentData(),
            fields=self.grouping.fields,
            periods=self.grouping.years.text(),
            corpus_only=self.corpus_only.isChecked(),
        )

    def _vouch(self, is_random: bool) -> None:
        question = self.question.currentData()
        self._vouched[question] = sorted(self.project.labels.of(question).all()) if is_random else []
        self._keep(at_random=self._vouched)

    def _keep(self, **choices: object) -> None:
        # They hold for now, also in a file that cannot be written.
        with suppress(StorageProblem):
            self.project.results.keep_choices(**choices)
        self._on_change({_CHOICES})

    def _offer_choices(self) -> None:
        is_first, kept = not self.question.count(), self.project.results.choices()
        questions = {each.id: capitalised(each.name) for each in self.project.codebook.of_novels()}
        fill(self.question, questions, kept.get("question", ENDING) if is_first else None)
        asked = self.project.codebook.get(self.question.currentData())
        measures = {each.name: each.name for each in measures_of(asked)}
        measures |= {_EVERY_ANSWER: "every answer"} if asked.answers[2:] else {}
        is_same = self.answer.property("question") == asked.id
        fill(self.answer, measures, None if is_same else measure_named(asked, None).name)
        self.answer.setProperty("question", asked.id)
        if is_first:
            self.grouping.years.setText(kept.get("periods", ""))
            self.corpus_only.setChecked(kept.get("corpus_only", False))
            self._vouched = kept.get("at_random", {})
        self.at_random.setChecked(bool(self._vouched.get(asked.id)))
        self.grouping.refresh(kept.get("fields", [DECADE]) if is_first else None)
        codes = sorted({novel.language for novel in self.project.novels.included()} - {""})
        fill(self.language, {"": "All languages"} | {code: language(code).name for code in codes})
        self.language.setVisible(len(codes) > 1)

    def refresh(self, changed: set[str]) -> None:
        self._offer_choices()
        if self._job:
            self._is_outdated = True
            return
        try:
            read_periods(self.grouping.periods)
        except Problem as problem:
            self._advise("The periods cannot be read", str(problem))
            return
        question, answer = self.question.currentData(), self.answer.currentData()
        by, code = self.grouping.fields, self.language.currentData() or None
        choices = {
            "question": question,
            "answer": None if answer == _EVERY_ANSWER else answer,
            "periods": self.grouping.periods,
            "at_random": self._vouched.get(question, []),
            "corpus_only": self.corpus_only.isChecked(),
            "within": self.within.value() / 100,
        }
        # A thousand authors take longer than the window may wait.
        self._job = self.session.run(
            "Counting", lambda project, _: project.results.shares(by, code, **choices)
        )
        self._job.ended.connect(self._take_result)

    def _take_result(self) -> None:
        job, self._job = self._job, None
        if self._is_outdated:
            self._is_outdated = False
            self._on_change({_CHOICES})
        elif job and job.result:
            self._present(job.result)

    def _present(self, shares: Shares) -> None:
        self.shares = shares
        if shares.hidden:
            advice = f"{shares.notes()[0]} Label them first, choose larger groups, or stop labelling blind."
            self._advise("Withheld while you label blind", advice, review=True, finish=True)
        elif shares.shown and (
            self.project.review.mode() != BLIND or any(each.labelled for each in shares.groups)
        ):
            self._show(shares)
        elif shares.without_value and not shares.groups:
            advice = "Give it in the novels' details in the Library, import a table, or choose another field."
            self._advise(shares.lacking, advice)
        else:
            advice = (
                "Label some novels on the Review page." if shares.groups else "Add novels in the Library."
            )
            self._advise("Nothing to count yet", advice, review=bool(shares.groups))

    def _advise(self, title: str, advice: str, review: bool = False, finish: bool = False) -> None:
        self.empty.say(title, advice)
        self.review.setVisible(review)
        self.finish.setVisible(finish and not self.project.visibility.is_locked())
        self._views.setCurrentWidget(self.empty)

    def _show(self, shares: Shares) -> None:
        content = content_of(shares, self.answer.currentData() == _EVERY_ANSWER)
        self.figure.show_content(content)
        say(self.notes, *(note for note in shares.notes() if note not in content.footnote))
        names = {group.name: group.name for group in shares.shown}
        if list(names) != [self.other.itemData(place) for place in range(self.other.count())]:
            usual = shares.differences if len(names) == 2 else ()
            fill(self.one, {"": "(nothing)"} | names, usual[0].one if usual else "")
            fill(self.other, names, list(names)[-1])
        self._compare.setVisible(len(names) > 1)
        self._say()
        self.plan.setText(shares.plan())
        self.table.set_rows(shares.groups)
        self.table.setVisible(bool(shares.to_label()))  # otherwise it only repeats the figure
        self.at_random.setVisible(any(group.basis != COUNTED for group in shares.groups))
        self.queue.setText(f"Label {counted(len(shares.to_label()), 'novel')}")
        self.queue.setVisible(bool(shares.to_label()))
        self._views.setCurrentWidget(self._result)

    def _say(self) -> None:
        one, other = self.one.currentData(), self.other.currentData()
        self.other.setEnabled(bool(one))
        if shares := self.shares:
            self.sentence.setText(
                shares.sentence(shares.compare(one, other) if one and one != other else None)
            )

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.sentence.text())
        self.session.announced.emit("The sentence is copied.")

    def _list(self, group: Group) -> None:
        if self.shares:
            self.novels_wanted.emit(self.project.codebook.get(self.shares.question).id, group)

    def _start_queue(self) -> None:
        if self.shares and self.session.perform(partial(self.project.results.start_queue, self.shares)):
            self.session.page_wanted.emit("Review")
