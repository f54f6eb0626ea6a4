"""Lines of words that can be clicked, or reached with Tab."""

import html
from collections.abc import Callable, Iterable
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from gui import theme
from gui.widgets import named, tooltip


class Link(NamedTuple):
    text: str
    run: Callable[[], object]
    tip: str = ""
    colour: str = ""  # otherwise that of all links
    underlined: bool = True


class WordLinks(QLabel):
    """Call `begin`, build markup from `link` and `plain`, and pass the lines to `finish`."""

    def __init__(self, name: str) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.links: list[Link] = []
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.LinksAccessibleByMouse | Qt.TextInteractionFlag.LinksAccessibleByKeyboard
        )
        self.linkActivated.connect(lambda place: self.links[int(place)].run())
        self.linkHovered.connect(
            lambda place: self.setToolTip(tooltip(self.links[int(place)].tip if place else ""))
        )
        named(self, name)

    def begin(self) -> None:
        self.links = []

    def link(self, link: Link) -> str:
        self.links.append(link)
        style = f"color: {link.colour or theme.colours().accent}" + "; text-decoration: none" * (
            not link.underlined
        )
        return f'<a href="{len(self.links) - 1}" style="{style}">{html.escape(link.text)}</a>'

    def listed(self, links: Iterable[Link]) -> str:
        return ", ".join(map(self.link, links))

    def finish(self, lines: Iterable[str]) -> None:
        self.setText("".join(f'<p style="margin: 0 0 3px 0">{line}</p>' for line in lines))
        self.setVisible(bool(self.text()))


def plain(text: str, colour: str = "", bold: bool = False) -> str:
    tag = "b" if bold else "span"
    return f'<{tag} style="color: {colour or theme.colours().ink}">{html.escape(text)}</{tag}>'
