"""A worker process for the window's quick, repeated work."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from engine.jobs import Workers


class Worker(QObject):
    """Does one thing at a time. It starts on first use, again after a crash, and ends with its parent."""

    finished = Signal(Future)  # in the window's thread; read it with `engine.jobs.result_of`
    _returned = Signal(Future)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.is_busy = False
        self._process = process = Workers()
        self._returned.connect(self._finish, Qt.ConnectionType.QueuedConnection)
        self.destroyed.connect(lambda: process.close())

    def prepare(self, warm_up: Callable[[], None]) -> None:
        if not self._process.is_started:
            self._process.submit(warm_up)

    def run(self, work: Callable[..., Any], *inputs: Any) -> None:
        self.is_busy = True
        self._process.submit(work, *inputs).add_done_callback(self._hand_over)

    def stop(self) -> None:
        self.blockSignals(True)
        self._process.close()

    def _hand_over(self, future: Future) -> None:
        # This runs on another thread, and the window may have been closed meanwhile.
        with suppress(RuntimeError):
            self._returned.emit(future)

    def _finish(self, future: Future) -> None:
        self.is_busy = False
        self.finished.emit(future)
