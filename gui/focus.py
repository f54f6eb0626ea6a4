"""Hand the keyboard to the part of a page that should have it."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QWidget


class _FocusPasser(QObject):
    target: QWidget

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn:
            self.target.setFocus()
        return False


def pass_focus(container: QWidget, target: QWidget) -> None:
    """Focus given to the container goes to the target. Qt's focus proxy would make Tab skip its siblings."""
    passer = container.findChild(_FocusPasser, options=Qt.FindChildOption.FindDirectChildrenOnly)
    if passer is None:
        container.installEventFilter(passer := _FocusPasser(container))
    passer.target = target
