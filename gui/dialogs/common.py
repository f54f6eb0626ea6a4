"""Messages, questions and file choosers, and the frame that every dialog shares."""

from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QMessageBox, QWidget

from engine.files import SUFFIX
from gui import preferences
from gui.widgets import Part, column, literal

PROJECTS = f"Everafter projects (*{SUFFIX})"
TABLES = "Tables (*.csv *.tsv *.xlsx *.txt);;All files (*)"
_TITLE_BAR = 48  # pixels


def _box(parent: QWidget | None, icon: QMessageBox.Icon, text: str, details: str = "") -> QMessageBox:
    box = QMessageBox(icon, "Everafter", text, parent=parent, textFormat=Qt.TextFormat.PlainText)
    box.setDetailedText(details)
    return box


def tell(parent: QWidget | None, text: str, details: str = "") -> None:
    box = _box(parent, QMessageBox.Icon.Information, text, details)
    box.exec()
    box.deleteLater()


def ask(parent: QWidget | None, question: str, yes: str) -> bool:
    return choose(parent, question, [yes]) is not None


def choose(parent: QWidget | None, question: str, answers: Sequence[str]) -> str | None:
    """None for Cancel."""
    box = _box(parent, QMessageBox.Icon.Question, question)
    buttons = {
        answer: box.addButton(literal(answer), QMessageBox.ButtonRole.AcceptRole) for answer in answers
    }
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(buttons[answers[-1]])
    box.exec()
    box.deleteLater()
    return next((answer for answer in answers if box.clickedButton() is buttons[answer]), None)


def _last_folder() -> Path:
    return Path(preferences.get("folder", str(Path.home())))


def _chosen(name: str) -> Path | None:
    if not name:
        return None
    preferences.put("folder", str(Path(name).parent))
    return Path(name)


def files_to_open(parent: QWidget, title: str, kinds: str) -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(parent, title, str(_last_folder()), kinds)
    return [path for name in names if (path := _chosen(name))]


def file_to_open(parent: QWidget, title: str, kinds: str) -> Path | None:
    return _chosen(QFileDialog.getOpenFileName(parent, title, str(_last_folder()), kinds)[0])


def folder_to_open(parent: QWidget, title: str) -> Path | None:
    return _chosen(QFileDialog.getExistingDirectory(parent, title, str(_last_folder())))


def folder_to_make(parent: QWidget, title: str, suggested: str) -> Path | None:
    """If a folder that exists is chosen, the new one goes into it."""
    chosen = _chosen(QFileDialog.getSaveFileName(parent, title, str(_last_folder() / suggested))[0])
    if chosen is None or not chosen.exists():
        return chosen
    folder = chosen if chosen.is_dir() else chosen.parent
    names = (f"{suggested} {copy}" if copy > 1 else suggested for copy in count(1))
    return next(folder / name for name in names if not (folder / name).exists())


def file_to_save(parent: QWidget, title: str, suggested: str, kinds: str) -> Path | None:
    """A name typed without one of the kinds' endings gets the chosen kind's."""
    name, kind = QFileDialog.getSaveFileName(parent, title, str(_last_folder() / suggested), kinds)
    path = _chosen(name)
    if path is None or (path.suffix and f"*{path.suffix.lower()}" in kinds):
        return path
    path = path.with_name(path.name + (kind or kinds).split("*")[1].split()[0].rstrip(");"))
    return path if not path.exists() or ask(parent, f"{path.name} exists already.", "Replace") else None


class Dialog(QDialog):
    """Content above a row of buttons. It closes only once `on_accept` has returned True."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.buttons = QDialogButtonBox()
        self.buttons.accepted.connect(self._try)
        self.buttons.rejected.connect(self.reject)
        self._on_accept: Callable[[], bool] = lambda: True
        self.finished.connect(self.deleteLater)

    def arrange(self, *parts: Part, grow: Part = None, width: int = 460, height: int = 0) -> None:
        if not self.buttons.buttons():
            self.buttons.addButton(QDialogButtonBox.StandardButton.Close)
        self.setLayout(column(*parts, self.buttons, margin=16, spacing=10, grow=grow))
        room = self.screen().availableSize().height() - _TITLE_BAR
        self.resize(width, max(min(height, room), self.heightForWidth(width)))

    def confirm_with(self, caption: str, on_accept: Callable[[], bool]) -> None:
        """Call it before `arrange`."""
        self._on_accept = on_accept
        self.confirm = self.buttons.addButton(literal(caption), QDialogButtonBox.ButtonRole.AcceptRole)
        self.confirm.setProperty("role", "primary")
        self.confirm.setDefault(True)
        self.buttons.addButton(QDialogButtonBox.StandardButton.Cancel)

    def _try(self) -> None:
        if self._on_accept():
            self.accept()
