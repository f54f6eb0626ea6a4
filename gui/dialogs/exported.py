"""Files that are written whole or not at all, and what the user is told afterwards."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialogButtonBox

from engine.errors import Cancelled
from engine.jobs import Progress
from engine.project import Project
from gui.dialogs.common import Dialog
from gui.jobs import Work
from gui.session import Session
from gui.table import Table
from gui.widgets import button, label, scrolling

_WIDTH, _MOST_LINES = 680, 8


def run_whole(session: Session, title: str, work: Work, done: Callable[[Any], object]) -> None:
    """Like `session.run`, for a job of which nothing is kept if it is stopped."""

    def attempt(project: Project, progress: Progress) -> Any:
        try:
            return work(project, progress)
        except Cancelled:
            return None

    def finish(result: Any) -> None:
        if result is None:
            session.announced.emit(f"{title}: stopped, and nothing was written.")
        else:
            done(result)

    session.run(title, attempt, finish)


class ExportedDialog(Dialog):
    def __init__(
        self, session: Session, heading: str, place: Path, notes: list[str], table: Table | None = None
    ) -> None:
        super().__init__(session.front, "Saved")
        self.text, self.table = (
            label("\n".join(f"• {note}" if notes[1:] else note for note in notes), wrap=True),
            table,
        )
        remarks = scrolling(self.text, "Remarks")
        needed = self.text.heightForWidth(_WIDTH - 60) if notes else 0
        remarks.setFixedHeight(min(needed, _MOST_LINES * self.fontMetrics().lineSpacing()))
        remarks.setHidden(not notes)
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.place = label(str(place), "muted", wrap=True)
        for each in (self.text, self.place):
            each.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            each.setMinimumWidth(1)
        folder = QUrl.fromLocalFile(str(place if place.is_dir() else place.parent))
        show = button("Show the folder", lambda: QDesktopServices.openUrl(folder))
        self.buttons.addButton(show, QDialogButtonBox.ButtonRole.ActionRole)
        close = self.buttons.addButton(QDialogButtonBox.StandardButton.Close)
        close.setDefault(True)
        self.arrange(label(heading, "heading"), self.place, remarks, *filter(None, [table]), width=_WIDTH)
        close.setFocus()
