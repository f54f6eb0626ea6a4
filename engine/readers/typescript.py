"""Make a document of the paragraphs that a word processor's file or a PDF holds."""

import re
import unicodedata
from itertools import accumulate, pairwise
from typing import NamedTuple

from lxml import etree

from engine.readers.document import Document, Metadata
from engine.readers.html import headed_chapters
from engine.readers.markup import Span
from engine.text.table_words import plain

_LONGEST_HEADING = 200
_TITLE_PAGES = 3000
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\xad\u200b\u2060\ufeff\ufffe\uffff]")
_LINE_END = re.compile("\r\n?|[\x0b\x0c\u2028\u2029]")
_NO_TITLE = re.compile(
    r".*\.\w{3,4}|Microsoft Word.*|untitled.*|unbenannt.*|(do[ck]ument)? ?\d*", re.IGNORECASE
)


class Paragraph(NamedTuple):
    text: str
    is_heading: bool = False
    is_story: bool = True


def typescript(paragraphs: list[Paragraph], title: str, author: str) -> Document:
    """`title` and `author` are the file's properties, which programs fill in by themselves."""
    paragraphs = [each._replace(text=_tidy(each.text)) for each in paragraphs]
    gap = "\n"
    if not _is_typed_line_by_line([each.text for each in paragraphs]):
        gap = "\n\n"
        paragraphs = [each._replace(text=each.text.strip()) for each in paragraphs if each.text]
    text = gap.join(each.text for each in paragraphs)
    starts = accumulate((len(each.text) + len(gap) for each in paragraphs), initial=0)
    placed = [(each, start, start + len(each.text)) for each, start in zip(paragraphs, starts, strict=False)]
    story = [(start, end) for each, start, end in placed if each.is_story and each.text] or [(0, len(text))]
    headings = [
        Span(etree.Element("h1"), start, end)
        for each, start, end in placed
        if each.is_heading and 0 < end - start < _LONGEST_HEADING
    ]
    metadata: Metadata = {
        "title": "" if _NO_TITLE.fullmatch(title.strip()) else title,
        # Otherwise it is whoever typed or saved the file.
        "author": author if _names(text[:_TITLE_PAGES], author) else "",
    }
    return Document(text, (story[0][0], story[-1][1]), tuple(headed_chapters(text, headings)), metadata)


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", _LINE_END.sub("\n", text))).rstrip()


def _is_typed_line_by_line(lines: list[str]) -> bool:
    """Plain text that was opened in a word processor has a paragraph for each line, blank ones too."""
    carried_on = sum(bool(line) and following[:1].islower() for line, following in pairwise(lines))
    return lines.count("") > len(lines) / 4 or carried_on > len(lines) / 4


def _names(text: str, author: str) -> bool:
    parts = plain(author).split()
    return len(parts) > 1 and set(parts) <= set(plain(text).split())
