"""What the window shows while no project is open."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QWidget

from engine.resources import RESOURCES
from gui import preferences
from gui.widgets import STRETCH, button, card, column, label, panel, row

if TYPE_CHECKING:
    from gui.window import Window


class WelcomePage(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        icon = label()
        icon.setPixmap(QIcon(str(RESOURCES / "icons" / "everafter.svg")).pixmap(96, 96))
        heads = [
            icon,
            label("Everafter", "display"),
            label(
                "Ask how novels end, or a question of your own, and let a model learn as you read.", "muted"
            ),
        ]
        self.sample = button("Try the sample project", window.open_sample, tip="Model-written short stories")
        start = button("New project…", window.new_project, "primary")
        buttons = row(STRETCH, start, button("Open a project…", window.choose_project), self.sample, STRETCH)
        hint = label("Or drop a folder of novels on this window.", "muted")
        for centred in (*heads, hint):
            centred.setAlignment(Qt.AlignmentFlag.AlignCenter)
        content = column(*heads, buttons, hint, spacing=14)
        recent = [
            button(path.stem, partial(window.open_project, path), "link", str(path))
            for path in preferences.recent_projects()
        ]
        if recent:
            content.addWidget(card(label("Recent projects", "heading"), *recent))
        self.setLayout(column(STRETCH, row(STRETCH, panel(content), STRETCH), STRETCH))
