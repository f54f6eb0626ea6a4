"""What the parts of the Characters page have in common."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from engine.errors import Problem
from engine.project import Project
from gui.jobs import Job
from gui.pages.characters.cast_state import CastState

_RETRY_AFTER = 1000  # milliseconds


class View(QWidget):
    """One way of looking at the cast. It is brought up to date only while it is in view."""

    def __init__(self, casting: CastState) -> None:
        super().__init__()
        self.casting, self.project = casting, casting.project
        self._is_stale = True
        casting.changed.connect(self._on_change)
        casting.chosen_changed.connect(self._follow_choice)

    def show_cast(self) -> None:
        raise NotImplementedError

    def show_choice(self) -> None:
        self.show_cast()

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def _on_change(self) -> None:
        self._is_stale = True
        self._catch_up()

    def _catch_up(self) -> None:
        if not (self._is_stale and self.isVisible() and self.casting.novel):
            return
        try:
            self.show_cast()
            self._is_stale = False
        except Problem as problem:  # The file is locked, or another window has just removed the novel.
            self.casting.session.announced.emit(str(problem))
            QTimer.singleShot(_RETRY_AFTER, self, self._catch_up)

    def _follow_choice(self) -> None:
        if self.isVisible():
            self.show_choice()
        else:
            self._is_stale = True


class SlowView(View):
    """Its first look at a long novel is slow, and the engine remembers it. So a job takes that look."""

    def __init__(self, casting: CastState) -> None:
        super().__init__(casting)
        self._prepared = 0
        self._preparing: Job | None = None

    @staticmethod
    def prepare(project: Project, novel: int) -> None:
        raise NotImplementedError

    def show_waiting(self) -> None:
        raise NotImplementedError

    def show_prepared(self) -> None:
        raise NotImplementedError

    def show_cast(self) -> None:
        novel, session = self.casting.novel, self.casting.session
        if novel == self._prepared:
            self.show_prepared()
            return
        self._prepared = 0
        self.show_waiting()

        def done(_: object) -> None:
            self._prepared = novel
            self._on_change()

        if self._preparing not in session.jobs:
            self._preparing = session.run(
                "Reading the names", lambda project, _: self.prepare(project, novel), done, self
            )

    def showEvent(self, event: QShowEvent) -> None:
        self._is_stale |= not self._prepared  # The job may have been cancelled.
        super().showEvent(event)
