"""Use an installed Everafter as a newcomer would, with the network off. Run it away from the checkout."""

import os
import socket
import tempfile
import time
from collections.abc import Callable
from importlib.metadata import entry_points
from pathlib import Path
from typing import NoReturn

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

import engine
from engine.project import Project
from engine.sample import fill_with_sample
from gui import theme
from gui.dialogs.manual import ManualDialog
from gui.window import Window
from gui.workspace import PAGES


def no_network(*_: object, **__: object) -> NoReturn:
    raise AssertionError("Everafter tried to use the network.")


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "The window did not get there."
        QApplication.processEvents()
        time.sleep(0.01)


def check(folder: Path) -> None:
    with Project(folder / "sample.everafter", create=True) as project:
        fill_with_sample(project)
        assert project.cast.of(project.novels.all()[0].id).characters and project.maps.all()

        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
        theme.apply(QApplication([]))
        window = Window()
        window.show()
        assert window.open_project(project.path) and window.workspace and window.trainer
        for title in [*PAGES, "Review"]:
            window.workspace.show_page(title)
            wait_until(window.trainer.is_idle)
        window.workspace.page("Review").verdicts["happy"].click()
        wait_until(window.trainer.is_idle)
        assert "happy" in ManualDialog(window, "Review").browser.toPlainText()
        window.close()

        assert project.labels.progress() == (12, 16) and len(project.endings.predictions()) == 16
        project.exports.write(folder / "sample.jsonl", include_proposed=True)
        assert len((folder / "sample.jsonl").read_bytes().splitlines()) == 16


if __name__ == "__main__":
    assert "site-packages" in engine.__file__, "This is the checkout, not an installation."
    assert entry_points(name="everafter") and entry_points(name="everafter-window")
    socket.getaddrinfo = socket.create_connection = no_network
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["EVERAFTER_DATA"] = scratch
        check(Path(scratch))
    print("The installation works.")
