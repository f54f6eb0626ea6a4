"""Back up and compact the project file."""

from collections.abc import Callable
from datetime import datetime

from PySide6.QtWidgets import QProgressDialog

from engine.project import SUFFIX, Project
from gui.dialogs.common import PROJECTS, file_to_save
from gui.session import Session


def back_up(session: Session) -> None:
    suggested = f"{session.project.path.stem} backup {datetime.now():%Y-%m-%d %H%M}{SUFFIX}"
    if path := file_to_save(session.front, "Back up the project", suggested, PROJECTS):
        _run_alone(
            session, "Backing up", lambda project: project.back_up(path), lambda: f"Backed up to {path.name}."
        )


def compact(session: Session) -> None:
    def megabytes() -> str:
        return f"{session.project.path.stat().st_size / 1e6:,.1f} MB"

    before = megabytes()
    _run_alone(session, "Compacting", Project.compact, lambda: f"Compacted from {before} to {megabytes()}.")


def _run_alone(
    session: Session, title: str, work: Callable[[Project], None], report: Callable[[], str]
) -> None:
    """The work locks the file from start to end, so no edit is invited meanwhile."""
    waiting = QProgressDialog(f"{title}…", "", 0, 0, session.window)
    waiting.setWindowTitle("Everafter")
    waiting.setCancelButton(None)
    job = session.run(title, lambda project, _: work(project), lambda _: session.announced.emit(report()))
    job.ended.connect(waiting.deleteLater)
    waiting.open()
