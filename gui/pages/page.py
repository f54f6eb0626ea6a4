"""What every page, and every part of one that shows the project, has in common."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from engine.errors import Damaged, DamagedPart, StorageProblem
from gui.session import Session
from gui.widgets import EmptyState, column, panel

_FRAME, _RETRY_AFTER = 10, 1000  # milliseconds


def after_a_frame(owner: QObject, then: Callable[[], object]) -> None:
    """Parts two long steps, so that keys and painting get a turn. With no delay at all they would not."""
    QTimer.singleShot(_FRAME, owner, then)


def in_steps(owner: QObject, *steps: Callable[[], object]) -> None:
    """Each after a frame of its own."""

    def take() -> None:
        steps[0]()
        in_steps(owner, *steps[1:])

    if steps:
        after_a_frame(owner, take)


class Page(QWidget):
    """`refresh` is called when one of `topics` has changed, but only while the page is in view."""

    topics: tuple[str, ...] = ()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.project = session, session.project
        self._stale = set(self.topics)
        self._cover: QFrame | None = None
        session.changed.connect(self._on_change)

    def refresh(self, changed: set[str]) -> None:
        raise NotImplementedError

    def mark_stale(self) -> None:
        """Something other than the project has changed what the page should show."""
        self._on_change(set(self.topics))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._catch_up()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._cover:
            self._cover.resize(self.size())

    def _on_change(self, topics: set[str]) -> None:
        self._stale |= topics.intersection(self.topics)
        self._catch_up()

    def _catch_up(self) -> None:
        if not self._stale or not self.isVisible():
            return
        if self.project.is_locked():
            after_a_frame(self, self._catch_up)
            return
        changed, self._stale = self._stale, set()
        try:
            with self.project.snapshot():
                self.refresh(changed)
        except StorageProblem as problem:
            self.session.announced.emit(str(problem))
            self._stale |= changed
            QTimer.singleShot(_RETRY_AFTER, self, self._catch_up)
        except (Damaged, DamagedPart) as problem:
            self._stale |= changed
            if isinstance(problem, Damaged) and not self._cover:
                self.session.notice_damage(problem)
            self._cover_with(str(problem))
        else:
            self._cover_with(None)

    def _cover_with(self, trouble: str | None) -> None:
        """A half-refreshed page may show one novel and take labels for another."""
        if self._cover:
            self._cover.hide()
            self._cover.deleteLater()
            self._cover = None
            self.setEnabled(True)
            if not trouble:
                self.setFocus()
        if trouble:
            self._cover = panel(column(EmptyState("This cannot be shown", trouble)), "card")
            self._cover.setParent(self)
            self._cover.resize(self.size())
            self._cover.show()
            self.setEnabled(False)
