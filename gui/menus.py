"""The menu bar."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QDialog, QMenu

from engine.decisions import people
from gui import importing, preferences, theme, upkeep
from gui.dialogs.annotator import ask_annotator
from gui.dialogs.authors import AuthorsDialog
from gui.dialogs.blind import finish_blind
from gui.dialogs.common import tell
from gui.dialogs.history import HistoryDialog, turn_history
from gui.dialogs.manual import ManualDialog
from gui.dialogs.shortcuts import ShortcutsDialog
from gui.session import Session
from gui.widgets import Keys, action, literal
from gui.workspace import PAGES

if TYPE_CHECKING:
    from gui.window import Window

_KEYS = QKeySequence.StandardKey
_ABOUT = (
    "Label the endings and characters of novels. Everafter works offline, and is free software under the "
    "MIT licence.\n\nIt builds on the methods of Zehe and colleagues (2016) and Grayson and colleagues "
    "(2016). Its lexicons and sample stories are model-written."
)


def _later(module: str, name: str) -> Callable[[Session], Any]:
    """A function or dialog that is loaded only when asked for, to keep the start quick."""
    return lambda session: getattr(import_module(module), name)(session)


def _opened(dialog: Callable[[Session], QDialog]) -> Callable[[Session], None]:
    return lambda session: dialog(session).open()


class Menus(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._need_project: list[QAction] = []
        self._add_file_menu()
        self._add_edit_menu()
        self._add_view_menu()
        menu = window.menuBar().addMenu("&Help")
        self._add(menu, "&Manual", self._show_manual, "Shift+F1")
        self._add(menu, "&Keyboard shortcuts", lambda: ShortcutsDialog(window).open(), "F1")
        self._add(
            menu, "&About Everafter", lambda: tell(window, f"Everafter {version('everafter')}\n\n{_ABOUT}")
        )

    def _add(self, menu: QMenu, text: str, run: Callable[[], object], *keys: Keys) -> QAction:
        made = action(self._window, text, run, *keys)
        menu.addAction(made)
        return made

    def _add_for_project(
        self, menu: QMenu, text: str, run: Callable[[Session], object], *keys: Keys
    ) -> QAction:
        window = self._window
        made = self._add(
            menu, text, lambda: window.session and window.session.flush() and run(window.session), *keys
        )
        self._need_project.append(made)
        return made

    def _add_file_menu(self) -> None:
        window, menu = self._window, self._window.menuBar().addMenu("&File")
        self._add(menu, "&New project…", window.new_project, _KEYS.New)
        self._add(menu, "&Open project…", window.choose_project, _KEYS.Open)
        self._recent = menu.addMenu("Open &recent")
        self._recent.aboutToShow.connect(self._list_recent)
        self._add(menu, "Open the &sample project", window.open_sample)
        menu.addSeparator()
        self._add_for_project(menu, "&Add novels…", importing.add_files, "Ctrl+I")
        self._add_for_project(menu, "Add a &folder of novels…", importing.add_folder, "Ctrl+Shift+I")
        self._add_for_project(menu, "Import &details from a table…", importing.add_details)
        self._add_for_project(menu, "Import &labels from a table…", importing.add_labels)
        self._add_for_project(menu, "&Export…", self._export, "Ctrl+E")
        menu.addSeparator()
        self._add_for_project(
            menu, "&Hand out work…", _opened(_later("gui.pages.team.handout", "HandOutDialog"))
        )
        self._add_for_project(menu, "Send back…", _later("gui.pages.team.handout", "send_back"))
        self._add_for_project(
            menu, "&Merge a colleague's file…", _later("gui.pages.team.merge", "merge_files")
        )
        menu.addSeparator()
        self._add_for_project(menu, "&Back up…", upkeep.back_up)
        self._add(menu, "Restore a back&up…", partial(upkeep.choose_backup, window))
        self._add_for_project(menu, "Chec&k for damage", upkeep.check)
        self._add_for_project(menu, "Compac&t", upkeep.compact)
        self._add_for_project(menu, "&Purge deleted wording…", upkeep.purge)
        self._add_for_project(menu, "Cancel running &work", Session.cancel_jobs, "Ctrl+.")
        menu.addSeparator()
        self._add_for_project(menu, "&Close project", lambda _: window.close_project(), _KEYS.Close)
        self._add(menu, "&Quit", window.close, "Ctrl+Q")

    def _add_edit_menu(self) -> None:
        menu = self._window.menuBar().addMenu("&Edit")
        self.undo = self._add_for_project(menu, "&Undo", partial(turn_history, undo=True), _KEYS.Undo)
        self.redo = self._add_for_project(menu, "&Redo", partial(turn_history, undo=False), _KEYS.Redo)
        self._add_for_project(menu, "&History…", _opened(HistoryDialog), "Ctrl+Shift+H")
        menu.addSeparator()
        self._add_for_project(
            menu, "&Codebook…", _opened(_later("gui.dialogs.codebook", "CodebookDialog")), "Ctrl+B"
        )
        self._add_for_project(menu, "&Authors…", _opened(AuthorsDialog))
        menu.addSeparator()
        self._add_for_project(menu, "&Who is labelling…", ask_annotator)
        self._add_for_project(menu, "I have &finished labelling blind…", finish_blind)

    def _add_view_menu(self) -> None:
        menu = self._window.menuBar().addMenu("&View")
        for number, title in enumerate(PAGES, 1):
            self._add_for_project(menu, title, partial(_show_page, title), f"Ctrl+{number}")
        menu.addSeparator()
        appearances, group = menu.addMenu("&Appearance"), QActionGroup(self)
        for appearance in theme.APPEARANCES:
            option = group.addAction(self._add(appearances, appearance, partial(self._restyle, appearance)))
            option.setCheckable(True)
            option.setChecked(appearance == preferences.get("appearance", "System"))

    def _export(self, _: Session) -> None:
        if workspace := self._window.workspace:
            workspace.export()

    def _show_manual(self) -> None:
        workspace = self._window.workspace
        ManualDialog(self._window, workspace.title if workspace else "").show()

    def _restyle(self, appearance: str) -> None:
        preferences.put("appearance", appearance)
        self._window.restyle()

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in preferences.recent_projects():
            self._recent.addAction(literal(str(path)), partial(self._window.open_project, path))

    def update_all(self) -> None:
        for each in self._need_project:
            each.setEnabled(self._window.session is not None)
        self._recent.setEnabled(bool(preferences.recent_projects()))
        self.update_history({"history"})

    def update_history(self, topics: set[str]) -> None:
        if topics.isdisjoint({"history", *people.TOPICS}):
            return
        history = self._window.session.project.history if self._window.session else None
        steps = (history.next_undo(), history.next_redo()) if history else (None, None)
        for each, verb, step in zip((self.undo, self.redo), ("&Undo", "&Redo"), steps, strict=True):
            each.setText(f"{verb}: {literal(step.name)}" if step else verb)
            each.setEnabled(step is not None)


def _show_page(title: str, session: Session) -> None:
    session.page_wanted.emit(title)
