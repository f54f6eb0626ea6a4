"""The window's quick, repeated work, all of which one process does: each would take 150 MB."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from engine.errors import Cancelled
from gui.session import Session


class Worker(QObject):
    """Has the session's process do one thing at a time.

    The work of one that is `patient` takes `progress`. It stops for the others' work, and then begins again.
    """

    finished = Signal(Future)  # in the window's thread; read it with `engine.jobs.result_of`
    _returned = Signal(Future)

    def __init__(self, parent: QObject, session: Session, patient: bool = False) -> None:
        super().__init__(parent)
        self._session = session
        self._submit = session.process.submit_patiently if patient else session.process.submit
        self._begin: Callable[[], Future] | None = None
        self._returned.connect(self._finish, Qt.ConnectionType.QueuedConnection)

    @property
    def is_busy(self) -> bool:
        return self._begin is not None

    def run(self, work: Callable[..., Any], *inputs: Any) -> None:
        self._begin = partial(self._submit, work, *inputs)
        self._begin().add_done_callback(self._hand_over)

    def _hand_over(self, future: Future) -> None:
        # This runs on another thread, and the window may have been closed meanwhile.
        with suppress(RuntimeError):
            self._returned.emit(future)

    def _finish(self, future: Future) -> None:
        if not self._session.process.is_started:
            return  # The project is closed.
        if self._begin and isinstance(future.exception(), Cancelled):
            self._begin().add_done_callback(self._hand_over)
        else:
            self._begin = None
            self.finished.emit(future)
