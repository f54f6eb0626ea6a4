"""Colours and type, in light and dark. Widgets take a look by their `role` property, not by own styles."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import asdict, dataclass, replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

from engine.codebook.labels import HAPPY, NOT_HAPPY
from engine.codebook.questions import Question
from engine.resources import RESOURCES
from gui import preferences

APPEARANCES = ("System", "Light", "Dark")
BOOK_FACES = ["Iowan Old Style", "Palatino Linotype", "Georgia", "Noto Serif", "DejaVu Serif"]
# After Okabe and Ito: readers with any common colour blindness can tell these apart.
CATEGORIES = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#b8a800", "#8b6bd1"]


@dataclass(frozen=True)
class Colours:
    window: str
    paper: str
    stripe: str
    line: str
    ink: str
    muted: str
    accent: str
    on_accent: str
    selection: str
    happy: str
    not_happy: str
    marker: str


LIGHT = Colours(
    "#f3f0ea", "#fffdf9", "#f9f6f0", "#d9d3c7", "#26231f", "#6d675d",
    "#1f6f6b", "#ffffff", "#c9e4e0", "#a35b00", "#3b5fa0", "#ffe28a",
)  # fmt: skip
DARK = Colours(
    "#1c1e20", "#25282a", "#292c2f", "#40454a", "#e6e2da", "#a3a099",
    "#5cbdb5", "#10201f", "#2f5654", "#f0ad4e", "#8fb1ee", "#6b5a1c",
)  # fmt: skip

_current = LIGHT
_for_print: ContextVar[Colours] = ContextVar("colours for print")


def colours() -> Colours:
    return _for_print.get(_current)


@contextmanager
def on_white_paper() -> Iterator[None]:
    """For this thread alone, so that a job can paint a picture while the window keeps its look."""
    before = _for_print.set(replace(LIGHT, paper="#ffffff"))
    try:
        yield
    finally:
        _for_print.reset(before)


def label_colour(label: str | None) -> str:
    return {HAPPY: _current.happy, NOT_HAPPY: _current.not_happy}.get(label or "", _current.muted)


def answer_colour(question: Question, answer: str) -> str:
    """Happy and not happy keep their own."""
    if answer in (HAPPY, NOT_HAPPY) or answer not in question.ids:
        return label_colour(answer)
    return CATEGORIES[question.ids.index(answer) % len(CATEGORIES)]


def translucent(colour: str, opacity: float) -> QColor:
    faded = QColor(colour)
    faded.setAlphaF(opacity)
    return faded


def book_font(points: float) -> QFont:
    font = QFont(BOOK_FACES)
    font.setStyleHint(QFont.StyleHint.Serif)
    font.setPointSizeF(points)
    return font


def apply(app: QApplication) -> None:
    global _current
    appearance = preferences.get("appearance", "System")
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    _current = DARK if appearance == "Dark" or (appearance == "System" and system_is_dark) else LIGHT

    role = QPalette.ColorRole
    palette = QPalette(QColor(_current.paper), QColor(_current.window))
    for roles, colour in [
        ([role.Base, role.ToolTipBase], _current.paper),
        ([role.AlternateBase], _current.stripe),
        ([role.Text, role.WindowText, role.ButtonText, role.ToolTipText, role.HighlightedText], _current.ink),
        ([role.PlaceholderText], _current.muted),
        ([role.Highlight], _current.selection),
        ([role.Link, role.Accent], _current.accent),
    ]:
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, translucent(_current.muted, 0.6))
    app.setStyle("Fusion")
    app.setPalette(palette)
    sheet = (RESOURCES / "style.qss").read_text("utf-8")
    faces = ", ".join(f'"{face}"' for face in BOOK_FACES)
    values = asdict(_current) | {"book": faces, "icons": (RESOURCES / "icons").as_posix()}
    for name, value in values.items():
        sheet = sheet.replace(f"<{name}>", value)
    app.setStyleSheet(sheet)
