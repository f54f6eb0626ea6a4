"""Small building blocks. Text given to them stays text: it is never read as markup or as a shortcut."""

import html
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence, QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QListWidget,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

STRETCH = None
Part = QWidget | QLayout | None
Widget = TypeVar("Widget", bound=QWidget)
Keys = str | QKeySequence.StandardKey


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Roles: display, title, figure, heading, muted."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    return made


def say(text: QLabel, *sentences: str | None, between: str = " ") -> None:
    """A label with nothing to say takes no room."""
    text.setText(between.join(filter(None, sentences)))
    text.setVisible(bool(text.text()))


def literal(text: str) -> str:
    """For buttons, tabs and menus, where `&` would mark a shortcut."""
    return text.replace("&", "&&")


def tooltip(text: str) -> str:
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def named(widget: Widget, name: str) -> Widget:
    """Give a widget without a caption the name that screen readers speak."""
    widget.setAccessibleName(name)
    return widget


def button(text: str, on_click: Callable[[], object], role: str = "", tip: str = "") -> QPushButton:
    """Roles: primary, link, switch, or a label."""
    made = QPushButton(literal(text), autoDefault=False)
    made.setToolTip(tooltip(tip))
    made.setProperty("role", role)
    made.clicked.connect(lambda: on_click())
    return made


def menu_button(text: str, actions: Iterable[QAction]) -> QPushButton:
    made = button(text, lambda: None, "menu")
    menu = QMenu(made)
    menu.addActions(list(actions))
    made.setMenu(menu)
    return made


def action(owner: QWidget, text: str, on_trigger: Callable[[], object], *keys: Keys) -> QAction:
    """Its keys work while the focus is inside `owner`. The sheet of shortcuts finds it by itself."""
    made = QAction(text, owner)
    made.setShortcuts([sequence for key in keys for sequence in _sequences(key)])
    made.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    made.setAutoRepeat(False)
    made.triggered.connect(lambda: on_trigger())
    owner.addAction(made)
    return made


def _sequences(key: Keys) -> list[QKeySequence]:
    return [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)


def choice(name: str, options: dict[Any, str], on_choice: Callable[[Any], object] | None = None) -> QComboBox:
    """A drop-down list of values and their captions. `on_choice` hears the user's choices only."""
    made = named(QComboBox(maxVisibleItems=20), name)
    fill(made, options)
    if on_choice:
        made.activated.connect(lambda: on_choice(made.currentData()))
    return made


def fill(box: QComboBox, options: dict[Any, str], chosen: Any = None) -> None:
    """Replace the options, and select `chosen` or else what was selected."""
    chosen = box.currentData() if chosen is None else chosen
    box.clear()
    for value, caption in options.items():
        box.addItem(caption, value)
    box.setCurrentIndex(list(options).index(chosen) if chosen in options else 0)


def typed_choice(name: str, suggestions: Iterable[str], placeholder: str) -> QComboBox:
    """An empty box to type in, with a list to pick from instead."""
    made = named(QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert), name)
    made.addItems(list(suggestions))
    made.setCurrentIndex(-1)
    if editor := made.lineEdit():
        editor.setPlaceholderText(placeholder)
    return made


def shrinkable(box: QComboBox, letters: int = 12) -> QComboBox:
    """Keep a long option from widening the window."""
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(letters)
    return box


def listing(name: str) -> QListWidget:
    made = named(QListWidget(), name)
    made.ensurePolished()  # or rows are measured without the style sheet's padding
    return made


def search_box(name: str) -> QLineEdit:
    return named(QLineEdit(placeholderText=name, clearButtonEnabled=True), name)


def _filled(layout: QBoxLayout, parts: Iterable[Part], margin: int, spacing: int, grow: Part) -> None:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, int(part is grow))
        else:
            layout.addWidget(part, int(part is grow))


def row(*parts: Part, margin: int = 0, spacing: int = 8, grow: Part = None) -> QHBoxLayout:
    layout = QHBoxLayout()
    _filled(layout, parts, margin, spacing, grow)
    return layout


def column(*parts: Part, margin: int = 0, spacing: int = 8, grow: Part = None) -> QVBoxLayout:
    layout = QVBoxLayout()
    _filled(layout, parts, margin, spacing, grow)
    return layout


def shared(layout: QBoxLayout, *shares: int) -> QBoxLayout:
    """Its parts divide the room in these proportions."""
    for place, share in enumerate(shares):
        layout.setStretch(place, share)
    return layout


def panel(layout: QLayout, role: str = "") -> QFrame:
    made = QFrame()
    made.setProperty("role", role)
    made.setLayout(layout)
    return made


class Card(QFrame):
    """The base of a card with behaviour of its own."""

    def arrange(self, *parts: Part) -> None:
        self.setProperty("role", "card")
        self.setLayout(column(*parts, margin=12, spacing=6))


def card(*parts: Part) -> Card:
    made = Card()
    made.arrange(*parts)
    return made


def scrolling(content: QWidget, name: str = "") -> QScrollArea:
    """Name it if the content takes no focus: Tab then reaches it, and the arrows scroll."""
    area = named(QScrollArea(widgetResizable=True), name)
    area.setFocusPolicy(Qt.FocusPolicy.TabFocus if name else Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    return area


class Elided(QLabel):
    """One line that ends in an ellipsis rather than widen the window."""

    def __init__(self, role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.whole = ""

    def set_text(self, text: str) -> None:
        self.whole = text
        self.setText(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, self.width()))
        self.setToolTip(tooltip(text) if self.text() != text else "")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.set_text(self.whole)


class EmptyState(QWidget):
    """Stands in for content that is not there yet, and says what to do next."""

    def __init__(self, title: str, advice: str, *buttons: QPushButton) -> None:
        super().__init__()
        self.title, self.advice = label(title, "title"), label(advice, "muted", wrap=True)
        self.advice.setFixedWidth(440)
        for text in (self.title, self.advice):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        advice_row, button_row = row(STRETCH, self.advice, STRETCH), row(STRETCH, *buttons, STRETCH)
        self.setLayout(column(STRETCH, self.title, advice_row, button_row, STRETCH, spacing=14))

    def say(self, title: str, advice: str) -> None:
        self.title.setText(title)
        self.advice.setText(advice)
