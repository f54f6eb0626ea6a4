"""A note that is typed while the text has the focus must label nothing."""

import time
from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from engine.errors import StorageProblem
from engine.learning.review import ReviewState
from gui.session import Session

_PAUSE = 700  # milliseconds between two keys that end a run
_LONGEST = 6  # letters: no note begins with more that are all keys, so such a run is quick labelling
_MOVES = set("SBQ")
_OPENERS = set("ETW")  # they mean something, but nobody presses them straight after another letter
_COMMANDS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.MetaModifier


def _letters(run: str) -> int:
    return sum(map(str.isalnum, run))


class StrayTyping(QObject):
    """Keys act at once, so that nobody waits. If a quick run of them turns out to be words, what they did
    is taken back, and `write` gets the words."""

    def __init__(
        self,
        page: QWidget,
        session: Session,
        answer_keys: Callable[[], set[str]],
        write: Callable[[str], None],
    ) -> None:
        super().__init__(page)
        self._session, self._answer_keys, self._write = session, answer_keys, write
        self._run, self._last, self._is_odd = "", 0.0, False
        self._start: tuple[int, ReviewState] | None = None  # the last step and the desk before the run
        self._rescuing = QTimer(self, singleShot=True, interval=0)
        self._rescuing.timeout.connect(self._rescue)
        page.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # This comes before any shortcut, and reaches the page only if no box to type in has the focus.
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        typed, now = event.text(), event.timestamp() or time.monotonic() * 1000
        if not typed or event.isAutoRepeat():
            return False
        if not self._rescuing.isActive():
            is_command = event.modifiers() & _COMMANDS or not typed.isprintable()
            if is_command or now - self._last > _PAUSE or _letters(self._run) > _LONGEST:
                self._run = ""
            if is_command:
                return False
            self._weigh(typed)
        self._run, self._last = self._run + typed, now
        if self._is_odd and self._start and _letters(self._run) > 1:
            self._rescuing.start()
            event.accept()
            return True
        return False

    def _weigh(self, typed: str) -> None:
        if not self._run:
            self._is_odd, self._start, project = False, None, self._session.project
            if not project.is_locked() and self._session.flush():
                with suppress(StorageProblem):
                    self._start = self._last_step(), project.review.desk()
        is_first = not self._run.strip()
        expected = self._answer_keys() | _MOVES | (_OPENERS if is_first else set())
        self._is_odd |= typed.isalpha() and typed.upper() not in expected

    def _last_step(self) -> int:
        step = self._session.project.history.next_undo()
        return step.id if step else 0

    def _rescue(self) -> None:
        words, self._run = self._run.lstrip(), ""
        if self._start is None:
            return
        (step, desk), project = self._start, self._session.project

        def take_back() -> None:
            while self._last_step() > step:
                project.history.undo()
            project.review.put(desk)

        if self._session.perform(take_back):
            self._write(words)
