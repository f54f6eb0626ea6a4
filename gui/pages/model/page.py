"""The Model page: how good the suggestions are. One view a tab."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from engine.codebook import codebook
from engine.codebook.questions import ENDING, capitalised
from engine.library import novels
from engine.text.language import language
from gui.dialogs.close_reading import CloseReadingDialog
from gui.dialogs.settings import SettingsDialog
from gui.dialogs.words import WordsDialog
from gui.focus import pass_focus
from gui.pages.model.accuracy import AccuracyView
from gui.pages.model.arcs import ArcsView
from gui.pages.model.progress import ProgressView
from gui.pages.model.replay import ReplayView
from gui.pages.model.study import StudyView
from gui.pages.model.view import View
from gui.pages.page import Page
from gui.session import Session
from gui.widgets import STRETCH, EmptyState, button, choice, column, fill, named, row, shrinkable

_STUDY = "Published study"
VIEWS: dict[str, Callable[[Session], View]] = {
    "Accuracy": AccuracyView,
    "Progress": ProgressView,
    "Emotion arcs": ArcsView,
    _STUDY: StudyView,
    "Queue orders": ReplayView,
}


class ModelPage(Page):
    topics = (*novels.TOPICS, *codebook.TOPICS)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.views: dict[str, View] = {}
        self.tabs, self._stack = named(QTabBar(expanding=False), "Views of the model"), QStackedWidget()
        for title in VIEWS:
            self.tabs.addTab(title)
        self.question = shrinkable(choice("Question", {}, lambda _: self._show()))
        self.language = choice("Language", {}, lambda _: self._show())
        self.language.setToolTip("Each language has its own model.")
        self.empty = EmptyState(
            "", "", button("Go to the Library", lambda: session.page_wanted.emit("Library"))
        )
        self._stack.addWidget(QWidget())
        self._stack.addWidget(self.empty)
        self.words = button("Words…", self._open_words, tip="Give typical words, or strike words out")
        self.settings = button("Model settings…", lambda: SettingsDialog(session).open())
        self.read = button("Read closely…", lambda: CloseReadingDialog(session).open())
        bar = row(self.tabs, STRETCH, self.question, self.language, self.words, self.read, self.settings)
        self.setLayout(column(bar, self._stack, margin=10, grow=self._stack))
        pass_focus(self, self.tabs)
        self.tabs.currentChanged.connect(self._show)

    def show_view(self, title: str) -> View:
        self.tabs.setCurrentIndex(list(VIEWS).index(title))
        view = self._view(title)
        self._show()
        return view

    def refresh(self, changed: set[str]) -> None:
        codes = self.project.insights.languages()
        fill(self.language, {code: language(code).name for code in codes})
        self.language.setVisible(len(codes) > 1)
        fill(self.question, {one.id: capitalised(one.name) for one in self.project.codebook.of_novels()})
        self.question.setVisible(self.question.count() > 1)
        self.words.setVisible(bool(codes) and not self.project.visibility.is_locked())
        self.read.setVisible(not self.words.isHidden())
        if self.project.novels.included():
            self.empty.say(
                "No language is known", "Set the novels' language in their details, in the Library."
            )
        else:
            self.empty.say(
                "No novels to judge yet", "Add novels in the Library, or drop them on this window."
            )
        self._show()

    def _open_words(self) -> None:
        question = self.project.codebook.get(self.question.currentData())
        WordsDialog(self.session, question, self.language.currentData()).open()

    def _view(self, title: str) -> View:
        if title not in self.views:
            self.views[title] = VIEWS[title](self.session)
            self._stack.addWidget(self.views[title])
        return self.views[title]

    def _show(self) -> None:
        question = self.question.currentData() or ENDING
        self.settings.setVisible(question == ENDING)
        # Setting it twice would make Qt forget to close the gap.
        if self.tabs.isTabVisible(study := list(VIEWS).index(_STUDY)) != (question == ENDING):
            self.tabs.setTabVisible(study, question == ENDING)
        title, code = list(VIEWS)[self.tabs.currentIndex()], self.language.currentData()
        if not code:
            self._stack.setCurrentWidget(self.empty)
        elif title in self.views:
            self.views[title].show_for(question, code)
            self._stack.setCurrentWidget(self.views[title])
        else:
            # Building a view and filling it are two turns of the event loop, to keep each short.
            self._view(title)
            QTimer.singleShot(0, self, self._show)
