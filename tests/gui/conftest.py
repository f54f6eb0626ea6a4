from importlib import import_module

import pytest
from PySide6.QtCore import QSettings, QStandardPaths, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from gui import theme, trainer
from gui.pages.review.who_is_who import WhoIsWhoCard
from gui.window import Window
from gui.workspace import PAGES


@pytest.fixture(scope="session", autouse=True)
def styled(qapp):
    theme.apply(qapp)
    # Otherwise a page would open at once or in the background, by the order of the tests.
    for module, _ in PAGES.values():
        import_module(module)


@pytest.fixture(autouse=True)
def own_preferences(tmp_path, monkeypatch):
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "preferences"))
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda _: str(tmp_path / "data"))


class Messages(list):
    """The texts of the message boxes shown. `answers` are the buttons to press in turn; then it is Cancel."""

    def __init__(self):
        self.answers = []

    def show(self, box):
        self.append(box.text())
        if self.answers:
            answer = self.answers.pop(0)
            caption = answer() if callable(answer) else answer
            next(button for button in box.buttons() if button.text() == caption).click()


@pytest.fixture(autouse=True)
def messages(monkeypatch):
    shown = Messages()
    monkeypatch.setattr(QMessageBox, "exec", lambda box: shown.show(box))
    return shown


@pytest.fixture
def choose_file(monkeypatch):
    """Makes the file choosers answer with a path."""

    def choose(path):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
        monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(path)], ""))
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(path))

    return choose


@pytest.fixture
def open_window(qtbot, monkeypatch):
    """Opens a real window on a project file. Live training is left off unless asked for, to save seconds."""
    windows, advance = [], trainer.Trainer._advance
    # Names are then looked for only once the panel is opened.
    monkeypatch.setattr(WhoIsWhoCard, "keep_up", lambda self: None)

    def open_on(path=None, page="Library", training=False):
        monkeypatch.setattr(trainer.Trainer, "_advance", advance if training else lambda self: None)
        windows.append(window := Window())
        window.resize(1280, 720)
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        if path:
            assert window.open_project(path)
            window.workspace.show_page(page)
        return window

    yield open_on
    for window in windows:
        window.close()
        window.deleteLater()


@pytest.fixture
def settle(qtbot):
    """Waits until a window's jobs and training are done."""

    def is_settled(window):
        # An edit that was made while a job held the file has not been noticed yet.
        window.session.look_for_changes()
        return window.trainer.is_idle()

    return lambda window: qtbot.waitUntil(lambda: is_settled(window), timeout=120_000)


@pytest.fixture
def press(qtbot):
    """Sends keys to whatever has the focus, as a keyboard does."""

    def send(*keys, modifier=Qt.KeyboardModifier.NoModifier):
        for key in keys:
            qtbot.keyClick(QApplication.focusWidget(), key, modifier)

    return send
