"""Mentions in their context, as rows of a table and as paragraphs."""

import html
import re
from functools import cached_property
from itertools import pairwise

from engine.characters.model import CONFIRMED, Character, NovelCast, Span
from engine.library.search import Hit, in_context
from gui import theme
from gui.table import Column


class Line:
    """A row of a concordance. Its words are cut from the text only when it comes into view."""

    def __init__(self, cast: NovelCast, start: int, end: int, status: int = CONFIRMED) -> None:
        self.cast, self.novel, self.start, self.end, self.status = cast, cast.novel.id, start, end, status

    @cached_property
    def _hit(self) -> Hit:
        return in_context(self.novel, self.cast.text, self.start, self.end)

    @property
    def before(self) -> str:
        return self._hit.before.replace("_", "")

    @property
    def match(self) -> str:
        return self._hit.match.replace("_", "")

    @property
    def after(self) -> str:
        return self._hit.after.replace("_", "")

    @property
    def owner(self) -> Character:
        mentions = self.cast.mentions
        return self.cast.characters[mentions.owners[mentions.touching(self.start, self.end).start]]

    @property
    def chapter(self) -> str:
        part = self.cast.section_at(self.start)
        return part.caption if part else ""

    def marked_up(self, colour: str, reach: int, is_link: bool = False) -> str:
        """As rich text, with whole words for up to `reach` characters either side."""
        text, start, end = self.cast.text, self.start, self.end
        before, after = text[max(start - reach, 0) : start], text[end : end + reach]
        before = re.sub(r"^\S*\s", "…\N{NO-BREAK SPACE}", before) if start > reach else before
        after = re.sub(r"\s\S*$", "\N{NO-BREAK SPACE}…", after) if end + reach < len(text) else after
        before, name, after = (
            html.escape(part.replace("_", "")) for part in (before, text[start:end], after)
        )
        return f"<qt>{before}{_marked(name, colour, is_link)}{after}</qt>"


def _marked(escaped: str, colour: str, is_link: bool = False) -> str:
    look = f"background: #{theme.translucent(colour, 0.38).rgba():08x}; color: {theme.colours().ink}"
    link = 'href="text"' * is_link
    return f'<a {link} style="{look}; text-decoration: none">{escaped}</a>'


def with_marks(text: str, passage: Span, spans: list[Span], colours: list[str]) -> str:
    """A passage as rich text, with some spans in colour."""
    edges = [passage[0], *(edge for span in spans for edge in span), passage[1]]
    parts = [html.escape(text[start:end].replace("_", "")) for start, end in pairwise(edges)]
    parts[1::2] = map(_marked, parts[1::2], colours)
    return "<qt>" + re.sub(r"\n\s*\n", "<br>", "".join(parts).strip()) + "</qt>"


def shortened(caption: str, letters: int) -> str:
    return caption if len(caption) <= letters else f"{caption[: letters - 1]}…"


def _number(line: Line) -> str:
    part = line.cast.section_at(line.start)
    if part is None:
        return ""
    return f"{part.book}: " * bool(part.book) + (part.number or part.title)


CHAPTER = Column("Chapter", lambda line: line.start, 80, _number, lambda _: theme.colours().muted)
