"""Take the manual's pictures, from the sample project.

Usage: python -m tools.screenshots FOLDER [Light|Dark]
"""

import sys
import tempfile
from pathlib import Path

from engine.project import Project
from engine.sample import fill_with_sample
from gui.dialogs.export import ExportDialog
from gui.session import Session
from gui.workspace import PAGES
from tools.driving import pause, settle, start_window, wait_until

# The model-labelled endings of the stories that the sample leaves open, so that Results has more to count.
_THE_REST = {
    "An Inventory of Linen": "happy",
    "Ninety Days": "not happy",
    "The Evidence of a Governess": "not happy",
    "The Last Case of Inspector Crake": "happy",
    "The Man from the Diggings": "unsure",
}


def label_the_rest(session: Session) -> None:
    for title, answer in _THE_REST.items():
        session.project.labels.set(session.project.novels.find(title).id, answer)
    session.look_for_changes()


def take(folder: Path, scratch: Path, appearance: str) -> None:
    with Project(scratch / "Sample.everafter", create=True) as project:
        fill_with_sample(project)
        novel = project.novels.find("An Inventory of Linen").id
        project.review.set_mode("assisted")
        project.review.open(novel)
    window = start_window(scratch, appearance)
    folder.mkdir(parents=True, exist_ok=True)
    window.open_project(project.path)
    workspace, session = window.workspace, window.session
    assert workspace and session

    for title in PAGES:
        workspace.show_page(title)
        settle(window)
        page = workspace.page(title)
        if title == "Review":
            wait_until(page.suggestion.explanation.is_idle)
        elif title == "Passages":
            wait_until(lambda finding=page.finding: finding.found is not None)  # type: ignore[misc]
        elif title == "Characters":
            page.casting.choose([session.project.cast.of(novel).characters[0].key])
        elif title == "Results":
            label_the_rest(session)
        elif title == "Team":
            page.tabs.setCurrentIndex(1)
        settle(window)
        window.statusBar().clearMessage()
        window.grab().save(str(folder / f"{title.lower().replace(' ', '-')}.png"))

    dialog = ExportDialog(session)
    dialog.open()
    wait_until(lambda: dialog.is_up_to_date)
    pause(0.3)
    dialog.grab().save(str(folder / "export.png"))
    dialog.reject()
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        take(Path(sys.argv[1]), Path(temporary), sys.argv[2] if sys.argv[2:] else "Light")
