"""Back up, check, restore and compact the project file."""

from __future__ import annotations

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressDialog, QWidget

from engine.backups import Backup, Backups
from engine.checking import CheckReport
from engine.errors import Cancelled, Problem
from engine.files import SUFFIX
from engine.jobs import Progress
from engine.project import Project, put_back
from gui.dialogs.common import PROJECTS, Dialog, ask, file_to_open, file_to_save, tell
from gui.jobs import Job, Work, progress_text
from gui.notice import Notice
from gui.session import Session
from gui.widgets import label, listing

if TYPE_CHECKING:
    from gui.window import Window


def back_up(session: Session) -> None:
    suggested = f"{session.project.path.stem} backup {datetime.now():%Y-%m-%d %H%M}{SUFFIX}"
    if path := file_to_save(session.front, "Back up the project", suggested, PROJECTS):
        _run_alone(
            session,
            "Backing up",
            lambda project, _: project.back_up(path, force=True),
            lambda _: session.announced.emit(f"Backed up to {path.name}."),
        )


def compact(session: Session) -> None:
    def megabytes() -> str:
        return f"{session.project.path.stat().st_size / 1e6:,.1f} MB"

    before = megabytes()
    _run_alone(
        session,
        "Compacting",
        lambda project, _: project.compact(),
        lambda _: session.announced.emit(f"Compacted from {before} to {megabytes()}."),
    )


def purge(session: Session) -> None:
    question = (
        "Erase all that was deleted or replaced, such as earlier notes, from this file?\n\n"
        "All that stands is kept. But earlier edits can no longer be undone, and older backups go."
    )
    if ask(session.front, question, "Erase"):
        _run_alone(
            session,
            "Purging",
            lambda project, _: project.purge(),
            lambda _: session.announced.emit("Erased."),
        )


def check(session: Session) -> None:
    def show(report: CheckReport) -> None:
        lines = [("Damaged", line) for line in report.faults] + [("Mended", line) for line in report.mended]
        session.noticed.emit(Notice(report.summary, lines))

    _run_alone(session, "Checking", Project.check, show, can_stop=True)


def choose_backup(window: Window) -> None:
    """Of the open project, or else of a project that the user points to."""
    path = window.session.project.path if window.session else None
    if path := path or file_to_open(window, "Choose the project to restore", f"{PROJECTS};;All files (*)"):
        RestoreDialog(window, path).open()


def offer_backup(window: Window, path: Path, trouble: str) -> None:
    if not Backups(path).all():
        tell(window, trouble)
    elif ask(window, f"{trouble}\n\nThis computer has backups of it.", "Choose a backup…"):
        RestoreDialog(window, path).open()


class RestoreDialog(Dialog):
    def __init__(self, window: Window, path: Path) -> None:
        super().__init__(window, "Restore a backup")
        self._window, self._backups = window, Backups(path)
        self._listed = self._backups.all()
        if not self._listed:
            self.arrange(label(f"This computer has no backup of {path.name} yet.", wrap=True))
            return
        self.list = listing("Backups")
        self.list.addItems([backup.description for backup in self._listed])
        self.list.setCurrentRow(0)
        self.confirm_with("Restore", lambda: True)
        self.accepted.connect(lambda: _restore(window, self._backups, self._listed[self.list.currentRow()]))
        self.arrange(
            label(f"Take {path.name} back to how it was at one of these times.", wrap=True),
            self.list,
            label(
                "Nothing is lost: the present file stays beside it, under another name.", "muted", wrap=True
            ),
            grow=self.list,
            height=380,
        )


def _restore(window: Window, backups: Backups, backup: Backup) -> None:
    def report(aside: Path | None) -> str:
        kept = f" The file as it was is kept beside it, as {aside.name}." if aside else ""
        return f"Restored the backup of {backup.description}.{kept}"

    # One more backup now could push the chosen one out.
    if window.close_project(back_up=False):
        _run_closed(
            window,
            "Restoring",
            backups.path,
            backups.path,
            lambda progress: report(backups.restore(backup, progress=progress)),
        )


def take_back(window: Window, path: Path) -> None:
    """The session has gone on in a rescued copy, since its file was taken from under it."""
    assert window.session
    rescued = window.session.project.path
    if window.close_project(back_up=False):
        _run_closed(
            window, "Saving your work", path, rescued, lambda progress: put_back(rescued, path, progress)
        )


def _run_closed(
    window: Window, title: str, path: Path, otherwise: Path, work: Callable[[Progress], str]
) -> None:
    """Do the work with no project open. Then open `path` and show the work's report, or else `otherwise`."""

    def finish() -> None:
        job.deleteLater()
        if job.error is None:
            if window.open_project(path) and window.session:
                window.session.noticed.emit(Notice(job.result))
            return
        if isinstance(job.error, Problem):
            tell(window, str(job.error))
        if otherwise.exists():
            window.open_project(otherwise)
        if not isinstance(job.error, Problem | Cancelled):
            raise job.error

    job = Job(window, title, work)
    _wait_for(job, window, can_stop=True)
    job.ended.connect(finish)
    job.start()


def _run_alone(
    session: Session, title: str, work: Work, done: Callable[[Any], object], can_stop: bool = False
) -> None:
    """The work locks the file for long, so no edit is invited meanwhile."""
    _wait_for(session.run(title, work, done), session.window, can_stop)


def _wait_for(job: Job, window: QWidget, can_stop: bool) -> None:
    waiting = QProgressDialog(f"{job.title}…", "Cancel", 0, 0, window)
    waiting.setWindowTitle("Everafter")
    waiting.setWindowModality(Qt.WindowModality.WindowModal)
    if can_stop:
        waiting.canceled.connect(job.cancel)
    else:
        waiting.setCancelButton(None)
    job.progressed.connect(lambda *report: waiting.setLabelText(progress_text(*report)))
    job.ended.connect(waiting.reset)
    job.ended.connect(waiting.deleteLater)
    waiting.open()
