"""Run a job beside the window, with progress and Cancel."""

import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from engine.errors import Cancelled
from engine.jobs import Progress
from engine.project import Project
from gui.widgets import STRETCH, button, label, named, row

Work = Callable[[Project, Progress], Any]
_SECONDS_BETWEEN_REPORTS = 0.05


class Job(QObject):
    """The work gets a thread of its own, and must not touch any widget."""

    progressed = Signal(int, int, str)
    ended = Signal()  # always in the window's thread
    _returned = Signal()

    def __init__(self, parent: QObject, title: str, work: Callable[[Progress], Any]) -> None:
        super().__init__(parent)
        self._returned.connect(self.ended, Qt.ConnectionType.QueuedConnection)
        self.title = title
        self.result: Any = None
        self.error: Exception | None = None
        self._cancelled, self._reported = False, 0.0
        self._thread = threading.Thread(target=self._run, args=[work], daemon=True)

    def start(self) -> None:
        self._thread.start()

    def cancel(self) -> None:
        self._cancelled = True

    def wait(self) -> None:
        self._thread.join()

    def _progress(self, done: int, total: int, doing: str) -> None:
        if self._cancelled:
            raise Cancelled
        if time.monotonic() - self._reported > _SECONDS_BETWEEN_REPORTS:
            self._reported = time.monotonic()
            self.progressed.emit(done, total, doing)

    def _run(self, work: Callable[[Progress], Any]) -> None:
        try:
            self.result = work(self._progress)
        except Exception as error:
            self.error = error
        self._returned.emit()


def with_project(path: Path, work: Work, progress: Progress) -> Any:
    """A connection belongs to one thread, so a job opens its own."""
    with Project(path) as project:
        return work(project, progress)


def progress_text(done: int, total: int, doing: str) -> str:
    share = f"{done}%" if total == 100 else f"{done:,} of {total:,}"
    return f"{doing}: {share}" if total > 1 else doing


class JobBar(QWidget):
    def __init__(self, job: Job) -> None:
        super().__init__()
        self._text, self._bar = label(job.title), named(QProgressBar(maximum=0), job.title)
        self._bar.setFixedWidth(140)
        cancel = button("Cancel", job.cancel, "link")
        # If it could take the focus from a button that the job disables, the next Space would cancel.
        cancel.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(row(STRETCH, self._text, self._bar, cancel))
        job.progressed.connect(self._show)
        job.ended.connect(self.hide)
        job.destroyed.connect(self.deleteLater)

    def _show(self, done: int, total: int, doing: str) -> None:
        self._text.setText(progress_text(done, total, doing))
        self._bar.setRange(0, total if total > 1 else 0)
        self._bar.setValue(done)
