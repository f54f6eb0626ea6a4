"""A key that is held down must act once: a resting finger would otherwise label novel after novel."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent


class HeldKeys(QObject):
    """An event filter for a window's handle.

    Under X11 a repeat is a release and a press of the same moment, and a busy Qt takes some for new strokes.
    """

    _released: tuple[int, int] | None = None  # the key, and when

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent):
            return False
        stroke = event.key(), event.timestamp()
        if event.type() == QEvent.Type.KeyRelease:
            self._released = stroke
        elif event.type() == QEvent.Type.ShortcutOverride and stroke == self._released and event.timestamp():
            event.accept()
            return True
        return False
