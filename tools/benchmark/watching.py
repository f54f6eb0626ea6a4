"""A real window on a project, and how long it answers nothing."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from tools.benchmark import measuring
from tools.driving import pause, settle, start_window


class Watched:
    def __init__(self, path: Path, page: str = "Library") -> None:
        # Another checkout's window has its own types.
        self.window: Any = start_window(path.parent)
        self._clock = time.thread_time if measuring.counts_processor_time else time.perf_counter
        self._last, self._longest = self._clock(), 0.0
        self._timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._timer.start()
        self.opening = self.block(lambda: self.window.open_project(path, create=True))
        self.page = self.show(page)
        pause(2)  # as while the first ending is read

    @property
    def session(self) -> Any:
        return self.window.session

    def show(self, title: str) -> Any:
        self.window.workspace.show_page(title)
        settle(self.window)
        return self.window.workspace.page(title)

    def painted(self, change: Callable[[], object]) -> float:
        start = self._clock()
        change()
        self.window.repaint()
        return self._clock() - start

    def block(self, act: Callable[[], object]) -> float:
        """The longest during the act and all that follows from it."""
        settle(self.window)
        self._tick()
        self._longest = 0.0
        act()
        settle(self.window)
        longest = self._longest
        if dialog := QApplication.activeModalWidget():
            dialog.close()
        return longest

    def _tick(self) -> None:
        now = self._clock()
        self._longest, self._last = max(self._longest, now - self._last), now
