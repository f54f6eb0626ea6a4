"""Choosing a tag, making one, and commenting on a tagged passage."""

from collections.abc import Callable, Collection, Iterable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QColor, QIcon, QKeyEvent, QPixmap
from PySide6.QtWidgets import QApplication, QLineEdit, QMenu

from engine.codebook.questions import Question
from engine.passages.labels import PassageLabel
from gui import theme
from gui.dialogs.common import Dialog
from gui.session import Session
from gui.widgets import label, literal, named


def tag_colours(tags: Iterable[Question]) -> dict[str, str]:
    return {tag.id: theme.CATEGORIES[place % len(theme.CATEGORIES)] for place, tag in enumerate(tags)}


def swatch(colour: str) -> QIcon:
    square = QPixmap(10, 10)
    square.fill(QColor(colour))
    return QIcon(square)


def fill_tag_menu(
    menu: QMenu, tags: Iterable[Question], choose: Callable[[Question], object], given: Collection[str] = ()
) -> None:
    """While the menu is open, each tag has a key: the first free letter of its name."""
    taken = set()
    for tag in tags:
        key = next((key for key in f"{tag.name.upper()}123456789" if key.isalnum() and key not in taken), "")
        taken.add(key)
        entry = menu.addAction(f"{literal(tag.name)}\t{key}", partial(choose, tag))
        entry.setCheckable(tag.id in given)
        entry.setChecked(tag.id in given)
        entry.setData(key)
    if not menu.findChild(_MenuKeys, options=Qt.FindChildOption.FindDirectChildrenOnly):
        menu.installEventFilter(_MenuKeys(menu))


class _MenuKeys(QObject):
    """Qt's own mnemonics are off on macOS, and a letter must never reach the page's keys below the menu."""

    def eventFilter(self, menu: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or not isinstance(menu, QMenu) or not event.text().isalnum():
            return False
        entry = next((each for each in menu.actions() if each.data() == event.text().upper()), None)
        if entry and event.type() == QEvent.Type.KeyPress:
            while popup := QApplication.activePopupWidget():
                popup.close()
            entry.trigger()
        event.accept()
        return True


def ask_new_tag(session: Session, then: Callable[[Question], object]) -> None:
    dialog, made = Dialog(session.front, "New tag"), []
    name = named(QLineEdit(placeholderText="deathbed"), "Name")
    words = named(QLineEdit(placeholderText="dying, pillow, breath, farewell"), "Typical words")

    def save() -> None:
        made.append(session.project.tags.create(name.text(), words.text()))

    dialog.confirm_with("Add", lambda: session.perform(save))
    dialog.accepted.connect(lambda: then(made[-1]))
    advice = label(
        "A few words that are typical of it give the search a start. They are optional.", wrap=True
    )
    dialog.arrange(label("Name"), name, advice, words)
    dialog.open()


def ask_comment(session: Session, given: PassageLabel) -> None:
    dialog, text = Dialog(session.front, "Comment"), named(QLineEdit(given.comment), "Comment")
    dialog.confirm_with(
        "Save", lambda: session.perform(lambda: session.project.tags.comment(given, text.text()))
    )
    dialog.arrange(text)
    dialog.open()
