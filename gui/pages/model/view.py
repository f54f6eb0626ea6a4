"""What the views of a model share: a question, a language, and advice where nothing can be shown yet."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QHBoxLayout, QLayout, QStackedWidget

from engine.codebook import visibility
from engine.codebook.questions import ENDING, FIRST_QUESTION, capitalised
from engine.endings import endings
from engine.errors import Problem, StorageProblem
from engine.project import Project
from engine.text.language import language
from gui.dialogs.lexicons import LexiconsDialog
from gui.jobs import Work
from gui.pages.page import Page
from gui.session import Done, Session
from gui.widgets import EmptyState, Part, button, choice, column, fill, label, panel, row, say, shrinkable


class Subject(QHBoxLayout):
    """The lists in which one chooses a question and a language. Each shows only if there is a choice."""

    def __init__(self, project: Project, changed: Callable[[], object]) -> None:
        super().__init__()
        self._project = project
        self.question = shrinkable(choice("Question", {}, lambda _: changed()))
        self.language = choice("Language", {}, lambda _: changed())
        self.language.setToolTip("Each language is counted apart.")
        self.addWidget(self.question)
        self.addWidget(self.language)

    def refresh(self) -> None:
        fill(self.question, {one.id: capitalised(one.name) for one in self._project.codebook.of_novels()})
        fill(self.language, {code: language(code).name for code in self._project.insights.languages()})
        for each in (self.question, self.language):
            each.setVisible(each.count() > 1)

    @property
    def chosen(self) -> tuple[str, str]:
        """A question's id and a language's code, which is empty if no novel has one."""
        return self.question.currentData() or ENDING, self.language.currentData() or ""


class View(Page):
    topics: tuple[str, ...] = (*endings.INPUTS, endings.RESULTS, *visibility.TOPICS)
    lacking = ""  # the title over the advice

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.code, self.insights = "", session.project.insights
        self.question = FIRST_QUESTION
        self._review = button("Label novels", lambda: session.page_wanted.emit("Review"), "primary")
        self._lexicon = button("Import a lexicon…", lambda: LexiconsDialog(session).open(), "primary")
        self.empty = EmptyState("", "", self._review, self._lexicon)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.empty)
        self.body = column(self._stack, grow=self._stack)
        self.setLayout(self.body)

    def arrange(self, content: QLayout) -> None:
        self._content = panel(content)
        self._stack.addWidget(self._content)

    def draw(self) -> None:
        """Raises a Problem that says what to do next, if there is nothing to show."""
        raise NotImplementedError

    def show_for(self, question: str, code: str) -> None:
        if (question, code) != (self.question.id, self.code):
            self.question, self.code = self.project.codebook.get(question), code
            self.mark_stale()

    def refresh(self, changed: set[str]) -> None:
        self.question = self.project.codebook.find(self.question) or self.project.codebook.get(ENDING)
        try:
            self.draw()
        except StorageProblem:
            raise
        except Problem as problem:
            lacks_lexicon = "lexicon" in str(problem) and self.project.lexicons.source(self.code) is None
            self._review.setVisible(not lacks_lexicon)
            self._lexicon.setVisible(lacks_lexicon)
            self.empty.say(self.lacking, str(problem))
            self._stack.setCurrentWidget(self.empty)
        else:
            self._stack.setCurrentWidget(self._content)


class ExperimentView(View):
    """The result of a long job, which is kept and may have gone out of date."""

    def __init__(self, session: Session, kind: str, caption: str, invitation: str) -> None:
        super().__init__(session)
        self._kind, self._caption = kind, caption
        self.start = button("Run again", self.run)
        self.first_start = button(caption, self.run, "primary")
        self.invitation = EmptyState("", invitation, self.first_start)
        self.status, self._outdated = label("", "muted", wrap=True), label("Out of date", "heading")
        self._results = QStackedWidget()
        self._results.addWidget(self.invitation)
        session.job_started.connect(self._show_running)
        session.job_ended.connect(self._show_running)

    def arrange_result(self, title: str, result: Part, tools: Sequence[Part] = ()) -> None:
        self.invitation.title.setText(title)
        bar = row(self._outdated, self.status, *tools, self.start, grow=self.status)
        self._results.addWidget(panel(column(bar, result, grow=result)))
        self.arrange(column(self._results))

    def run(self) -> None:
        raise NotImplementedError

    def _job_title(self) -> str:
        return f"{self._caption} ({self.question.name}, {language(self.code).name})"

    def launch(self, work: Work, done: Done | None = None) -> None:
        self.setFocus()  # A button that is disabled would hand the focus out of the page.
        self.session.run(self._job_title(), work, done, owner=self)

    def set_running(self, is_running: bool) -> None:
        for each, caption in ((self.start, "Run again"), (self.first_start, self._caption)):
            each.setEnabled(not is_running)
            each.setText("Running…" if is_running else caption)

    def _show_running(self) -> None:
        is_running = bool(self.code) and any(job.title == self._job_title() for job in self.session.jobs)
        self.set_running(is_running)
        if self.hasFocus() and not is_running:
            (self.start if self._results.currentIndex() else self.first_start).setFocus()

    def show_status(self, has_result: bool) -> None:
        """Raises a Problem if there is no result, and can be none yet."""
        if not has_result:
            self.insights.experiments.check_labels(self._kind, self.code, self.question)
        self._results.setCurrentIndex(int(has_result))
        self._show_running()

    def summarise(self, *summary: str | None) -> None:
        is_current = self.insights.experiments.is_current(self._kind, self.code, self.question)
        self._outdated.setVisible(not is_current)
        say(self.status, None if is_current else "Labels, novels or settings have changed since.", *summary)
