"""The Model page: how good the suggestions are. The studies of method open in windows of their own."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, QTimer
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from engine.codebook import codebook
from engine.codebook.questions import ENDING
from engine.library import novels
from gui.dialogs.close_reading import CloseReadingDialog
from gui.dialogs.common import Dialog
from gui.dialogs.lexicons import LexiconsDialog
from gui.dialogs.settings import SettingsDialog
from gui.dialogs.words import WordsDialog
from gui.focus import pass_focus
from gui.pages.model.accuracy import AccuracyView
from gui.pages.model.earlier import EarlierView
from gui.pages.model.progress import ProgressView
from gui.pages.model.replay import ReplayView
from gui.pages.model.study import StudyView
from gui.pages.model.view import Subject, View
from gui.pages.page import Page
from gui.session import Session
from gui.widgets import STRETCH, EmptyState, action, button, column, menu_button, named, row

VIEWS: dict[str, Callable[[Session], View]] = {"Accuracy": AccuracyView, "Progress": ProgressView}
_PUBLISHED = "Repeat the published study"
STUDIES: dict[str, Callable[[Session], View]] = {
    "Earlier models": EarlierView,
    _PUBLISHED: StudyView,
    "Compare queue orders": ReplayView,
}
_LARGEST_STUDY = QSize(1200, 700)


class ModelPage(Page):
    topics = (*novels.TOPICS, *codebook.TOPICS)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.views: dict[str, View] = {}
        self.tabs, self._stack = named(QTabBar(expanding=False), "Views of the model"), QStackedWidget()
        for title in VIEWS:
            self.tabs.addTab(title)
        self.subject = Subject(self.project, self._show)
        self.empty = EmptyState(
            "", "", button("Go to the Library", lambda: session.page_wanted.emit("Library"))
        )
        self._stack.addWidget(QWidget())
        self._stack.addWidget(self.empty)
        self.words = button("Typical words…", self._open_words, tip="Teach the model, or strike words out")
        self.read = button(
            "Read closely…",
            lambda: CloseReadingDialog(session).open(),
            tip="Let a language model read the endings, for better suggestions",
        )
        settings = action(self, "Model settings…", lambda: SettingsDialog(session).open())
        lexicons = action(self, "Emotion lexicons…", lambda: LexiconsDialog(session).open())
        self.studies = {
            title: action(self, f"{title}…", partial(self.open_study, title)) for title in STUDIES
        }
        self._of_the_ending = (settings, self.studies[_PUBLISHED])
        method = menu_button("Method", [settings, lexicons, *self.studies.values()])
        bar = row(self.tabs, self.subject, STRETCH, self.words, self.read, method)
        self.setLayout(column(bar, self._stack, margin=10, grow=self._stack))
        pass_focus(self, self.tabs)
        self.tabs.currentChanged.connect(self._show)

    def show_view(self, title: str) -> View:
        self.tabs.setCurrentIndex(list(VIEWS).index(title))
        view = self._view(title)
        self._show()
        return view

    def open_study(self, title: str) -> View:
        """Beside the window, so that work can go on while it runs."""
        dialog, view = Dialog(self, title), STUDIES[title](self.session)
        view.show_for(*self.subject.chosen)
        size = _LARGEST_STUDY.boundedTo(self.window().size())
        dialog.arrange(view, grow=view, width=size.width(), height=size.height())
        dialog.show()
        return view

    def refresh(self, changed: set[str]) -> None:
        self.subject.refresh()
        for each in (self.words, self.read):
            each.setVisible(bool(self.subject.chosen[1]) and not self.project.visibility.is_locked())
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
        question, code = self.subject.chosen
        WordsDialog(self.session, self.project.codebook.get(question), code).open()

    def _view(self, title: str) -> View:
        if title not in self.views:
            self.views[title] = VIEWS[title](self.session)
            self._stack.addWidget(self.views[title])
        return self.views[title]

    def _show(self) -> None:
        (question, code), title = self.subject.chosen, list(VIEWS)[self.tabs.currentIndex()]
        for each in self.studies.values():
            each.setEnabled(bool(code))
        for each in self._of_the_ending:
            each.setVisible(question == ENDING)
        if not code:
            self._stack.setCurrentWidget(self.empty)
        elif title in self.views:
            self.views[title].show_for(question, code)
            self._stack.setCurrentWidget(self.views[title])
        else:
            # Building a view and filling it are two turns of the event loop, to keep each short.
            self._view(title)
            QTimer.singleShot(0, self, self._show)
