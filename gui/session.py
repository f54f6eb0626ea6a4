"""An open project as the window uses it: every edit, job and change passes through here."""

import sys
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication, QWidget
from shiboken6 import isValid

from engine.errors import Cancelled, Damaged, Problem, StorageProblem
from engine.jobs import Workers
from engine.project import Project
from gui.backing_up import BackingUp
from gui.dialogs.common import ask, tell
from gui.jobs import Job, Work, with_project
from gui.notice import Notice

Done = Callable[[Any], object]
_PATIENCE = 0.5  # seconds that the window may wait for a lock
_LONG_LOCK = 3  # seconds
_LOOK_EVERY, _LOOK_AGAIN, _RESCUE_AGAIN = 700, 15, 10_000  # milliseconds
_LOADING = "Opening"
_REST = 20  # times as long as showing the last change took


class Session(QObject):
    changed = Signal(set)  # topics, whether changed here, by a job or by another window
    announced = Signal(str)  # for the status bar
    noticed = Signal(object)  # a Notice, which stays until it is dismissed
    damaged = Signal(str)  # the file is, and this says so
    rescued = Signal()  # see `displaced_from`
    job_started = Signal(Job)
    job_ended = Signal()
    page_wanted = Signal(str)  # by title
    cast_wanted = Signal(int)  # of a novel
    tag_wanted = Signal(str)  # its search, by the id of the tag
    passage_wanted = Signal(int, int, int)  # novel, start, end

    def __init__(self, path: Path, window: QWidget, create: bool = False) -> None:
        self.project = Project(path, create=create, patience=_PATIENCE)
        super().__init__(window)
        self.window = window
        self.jobs: list[Job] = []
        self._quiet_jobs: list[Job] = []
        self.process = Workers()  # for each `gui.worker.Worker`
        # The novels that the Library has selected or, with fewer than two selected, shows.
        self.library_selection: Callable[[], list[int]] = lambda: list(self.project.novels.by_id())
        self._drafts: list[tuple[QWidget, Callable[[], bool]]] = []
        self._is_flushing = False
        self._stamps, self._last_read = self.project.stamps(), time.monotonic()
        self._watch = QTimer(self, interval=_LOOK_EVERY)
        self._watch.timeout.connect(self.look_for_changes)
        self._watch.start()
        # The project's own place, while the work goes on in a rescued copy.
        self.displaced_from: Path | None = None
        self._backing_up = BackingUp(self, self.project.path)
        self._backing_up.failed.connect(self._on_failed_backup)

    @property
    def front(self) -> QWidget:
        """The parent for a message."""
        return QApplication.activeModalWidget() or self.window

    def perform(self, edit: Callable[[], object]) -> bool:
        """Run a quick edit. Returns whether it is saved; if not, the user has been told why."""
        # What was typed before this edit must also be undone after it.
        if not self.flush():
            return False
        while True:
            try:
                self.rescue()
                edit()
            except StorageProblem as problem:
                if not ask(self.front, f"{problem}\n\nYour last change is not saved yet.", "Retry"):
                    return False
            except Problem as problem:
                self.report(problem)
                return False
            else:
                self.look_for_changes()
                return True

    def report(self, problem: Problem) -> None:
        if isinstance(problem, Damaged) and problem.path == self.project.path:
            self.damaged.emit(str(problem))
        else:
            tell(self.front, str(problem))

    def rescue(self) -> None:
        """If a sync client has replaced or deleted the file, this connection alone may hold the work."""
        if not self.project.is_displaced():
            return
        path = self.displaced_from or self.project.path
        try:
            self.project.rescue()
        except Problem as problem:
            raise StorageProblem(
                f"{path.name} is gone from its place, and could not be saved anew. {problem}"
            ) from problem
        self.displaced_from = path
        self.rescued.emit()

    def _try_rescue(self) -> bool:
        try:
            self.rescue()
        except Problem as problem:
            self.announced.emit(str(problem))
            return False
        return True

    def notice_damage(self, problem: Damaged) -> None:
        self.noticed.emit(Notice(str(problem), offer=("Restore…", partial(self.report, problem))))

    def _on_failed_backup(self, problem: Problem) -> None:
        if isinstance(problem, Damaged):
            self.notice_damage(problem)
        elif not self.displaced_from and not self.project.is_displaced():
            self.noticed.emit(Notice(f"No automatic backup could be made. {problem}"))

    def keep_draft(self, editor: QWidget, save: Callable[[], bool]) -> None:
        """`save` stores what is still being typed in the editor, and says whether that worked."""
        self._drafts.append((editor, save))

    def flush(self) -> bool:
        if self._is_flushing:
            return True
        self._is_flushing = True
        try:
            return all(save() for editor, save in self._drafts if isValid(editor))
        finally:
            self._is_flushing = False

    def run(self, title: str, work: Work, done: Done | None = None, owner: QObject | None = None) -> Job:
        """Run `work(project, progress)` in the background, then `done(result)` here, if it succeeded.

        If `done` touches a widget, name it as `owner`: `done` is then left out once the widget is gone.
        """
        self._try_rescue()
        job = Job(self, title, partial(with_project, self.project.path, work))
        self.jobs.append(job)
        self.job_started.emit(job)
        # Last, so that the job's bar is gone before any message about it.
        job.ended.connect(lambda: self._finish(job, work, done, owner))
        job.start()
        return job

    def run_quietly(self, work: Work, ended: Callable[[Job], object], owner: QObject) -> Job:
        """`run` for work that nobody has asked for: it shows no bar, and `ended` deals with a Problem."""
        job = Job(self, "", partial(with_project, self.project.path, work))

        def finish() -> None:
            if job in self._quiet_jobs:
                self._quiet_jobs.remove(job)
                job.deleteLater()
                if job.error and not isinstance(job.error, Problem):
                    raise job.error
                if isValid(owner):
                    ended(job)

        self._quiet_jobs.append(job)
        job.ended.connect(finish)
        job.start()
        return job

    def load(self, module: str, then: Callable[[], object], owner: QObject) -> None:
        """Call `then` once the module is imported. The plots alone take half a second, so a job does it."""
        if self.has_loaded(module):
            then()
        else:
            self.run(_LOADING, lambda *_: import_module(module), lambda _: then(), owner)

    def has_loaded(self, module: str) -> bool:
        # A module is listed from the start of its import.
        return module in sys.modules and all(job.title != _LOADING for job in self.jobs)

    def _finish(self, job: Job, work: Work, done: Done | None, owner: QObject | None) -> None:
        if job not in self.jobs:
            return
        self.jobs.remove(job)
        job.deleteLater()
        self.look_for_changes()
        self.job_ended.emit()
        if job.error is None:
            if done and (owner is None or isValid(owner)):
                done(job.result)
        elif isinstance(job.error, Cancelled):
            self.announced.emit(f"{job.title}: stopped. What was finished is kept.")
        elif isinstance(job.error, StorageProblem):
            if ask(self.front, str(job.error), "Retry"):
                self.run(job.title, work, done, owner)
        elif isinstance(job.error, Problem):
            self.report(job.error)
        else:
            raise job.error

    def cancel_jobs(self) -> None:
        for job in self.jobs:
            job.cancel()

    def look_for_changes(self) -> None:
        if not self._try_rescue():
            self._watch.start(_RESCUE_AGAIN)
            return
        if self.project.is_locked():
            # A job's lock is gone in a moment, and an edit just made must not wait for the next round.
            self._watch.start(_LOOK_AGAIN)
            if time.monotonic() - self._last_read > _LONG_LOCK and not self.jobs:
                self.announced.emit(f"{self.project.path.name} is in use by another program. Waiting for it…")
            return
        started = self._last_read = time.monotonic()
        with self.project.snapshot():
            before, self._stamps = self._stamps, self.project.stamps()
            if topics := {topic for topic, stamp in self._stamps.items() if before.get(topic) != stamp}:
                self.changed.emit(topics)
        # Showing a long import into a large project must leave most of the time to the user.
        self._watch.start(max(_LOOK_EVERY, round(_REST * 1000 * (time.monotonic() - started))))

    def review(self, novel: int, question: str | None = None) -> None:
        """Put the novel on the Review page."""
        if self.perform(lambda: self.project.review.open(novel, question)):
            self.page_wanted.emit("Review")

    def close(self, back_up: bool = True) -> None:
        self._watch.timeout.disconnect()
        self.blockSignals(True)
        jobs, self.jobs, self._quiet_jobs = self.jobs + self._quiet_jobs, [], []
        for job in jobs:
            job.cancel()
        for job in jobs:
            job.wait()
        self.process.close()
        self.project.close()
        self._backing_up.stop(back_up)
