"""Automatic backups while a project is open in the window."""

import threading
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from engine.backups import Backups
from engine.errors import Problem

_AFTER_OPENING, _EVERY = 3_000, 120_000  # milliseconds


class BackingUp(QObject):
    """It is no job: it has no bar, nothing waits for it, and the last backup outlives the window."""

    failed = Signal(Problem)  # once, until a backup has succeeded again

    def __init__(self, parent: QObject, path: Path) -> None:
        super().__init__(parent)
        self._backups, self._has_failed = Backups(path), False
        self._thread: threading.Thread | None = None
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._on_time)
        self._timer.start(_AFTER_OPENING)

    def stop(self, back_up: bool) -> None:
        self._timer.stop()
        self.blockSignals(True)
        if back_up:
            self._start()

    def _on_time(self) -> None:
        self._timer.start(_EVERY)
        if not (self._thread and self._thread.is_alive()):
            self._start()

    def _start(self) -> None:
        self._thread = threading.Thread(target=self._make, name="backup")
        self._thread.start()

    def _make(self) -> None:
        try:
            self._backups.make()
            self._has_failed = False
        except Problem as problem:
            if not self._has_failed:
                self._has_failed = True
                # The window may have been closed meanwhile.
                with suppress(RuntimeError):
                    self.failed.emit(problem)
