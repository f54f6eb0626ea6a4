"""Turn XML or HTML into paragraphs of text, keeping track of where the elements land."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from html import unescape
from html.entities import html5
from typing import TypeAlias

from lxml import etree

from engine.errors import Problem
from engine.readers.decoding import decode
from engine.readers.layout import cue
from engine.readers.limits import DEEPEST_NESTING

Element: TypeAlias = etree._Element

_TOO_DEEP = (
    f"The markup is nested more than {DEEPEST_NESTING} levels deep, or passes another limit of the parser, "
    "such as 10 MB for one paragraph or picture. Save the novel as plain text and add that."
)
# Soft hyphens and joiners would split words.
_INVISIBLE = "\xad\u200b\u2060\ufeff"

_REFERENCE = re.compile(r"&([^\s&;]+);")
_TAG = re.compile("<[^<>]*>")
_BROKEN_WORD = re.compile(r"[^\W\d][-¬⸗]")


class Gap(IntEnum):
    NONE = 0
    SPACE = 1
    LINE = 2
    PARAGRAPH = 3


_GAP_TEXT = ("", " ", "\n", "\n\n")


@dataclass(frozen=True)
class Role:
    """What an element means for the text."""

    gap: Gap = Gap.NONE
    hidden: bool = False
    # None inherits from the element around it.
    is_story: bool | None = None
    joins_word: bool = False
    # The end of a printed line, which joins a word only after a hyphen.
    ends_line: bool = False
    keeps_lines: bool = False
    # A note or the like, which is moved behind the story if it stands within it.
    is_aside: bool = False
    # The element's place in the text is wanted.
    tracked: bool = False


@dataclass
class Span:
    element: Element
    start: int = -1
    end: int = -1


def parse_xml(data: bytes) -> Element:
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True, collect_ids=False
    )
    try:
        root = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        _check_limits(parser)
        cause = " ".join(str(error.msg).split())
        raise Problem(f"The XML is broken ({cause}). Repair it or get a new copy.") from error
    if root.getroottree().docinfo.doctype:
        _expand_entities(root)
    return root


def _expand_entities(root: Element) -> None:
    """No outside file is read: an entity means what the file declares or HTML does, or stays as written.

    The parser has refused entities that multiply beyond its limit.
    """
    dtd = root.getroottree().docinfo.internalDTD
    declared = {each.name: each.content for each in dtd.iterentities()} if dtd is not None else {}

    @cache
    def meaning(name: str) -> str:
        if name.startswith("#"):
            return unescape(f"&{name};")
        if (content := declared.get(name)) is None:
            return html5.get(f"{name};", f"&{name};")
        return _REFERENCE.sub(lambda inner: meaning(inner[1]), _TAG.sub("", content))

    for entity in root.iter(etree.Entity):
        entity.tail = meaning(entity.name) + (entity.tail or "")
    etree.strip_elements(root, etree.Entity, with_tail=False)


def parse_html(data: bytes) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", no_network=True, remove_comments=True)
    source = decode(data)
    # HTML reads `<title/>` as a title that never closes.
    source = re.sub(r"<(?:title|script|style)\b[^<>]*/>", "", source)
    # The parser drops what follows a closing tag that comes too early, as in pages pasted together.
    source = re.sub(r"(?i)</(?:body|html)\s*>", "", source)
    # Old pages open one in each paragraph and never close it.
    source = re.sub(r"(?i)</?font\b[^<>]*>", "", source)
    root = etree.fromstring(f"{source}<p>".encode(), parser)
    _check_limits(parser)
    return root if root is not None else etree.Element("html")


def _check_limits(parser: etree.XMLParser | etree.HTMLParser) -> None:
    if any(re.search("Excessive depth|XML_PARSE_HUGE|amplification", e.message) for e in parser.error_log):
        raise Problem(_TOO_DEEP)


def name_of(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def text_of(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


def typeset(parts: Sequence[tuple[Element, Role]], role_of: Callable[[Element], Role]) -> "Typesetter":
    """The text of a book's parts, each of which comes with its role.

    The story is one stretch of text, so the asides that interrupt it are set at the end instead.
    """
    typesetter = Typesetter(role_of)
    for part, role in parts:
        typesetter.add(part, role)
    if not (asides := typesetter.asides_within_story()):
        return typesetter
    gaps = {aside: Role(role_of(aside).gap, hidden=True) for aside in asides}
    typesetter = Typesetter(lambda element: gaps.get(element) or role_of(element))
    for part, role in parts:
        if part not in gaps:
            typesetter.add(part, role)
    for aside in asides:
        typesetter.add(aside, Role(Gap.PARAGRAPH, is_story=False))
    return typesetter


class Typesetter:
    """Collects the text of elements: paragraphs apart by a blank line, verse by a line end."""

    def __init__(self, role_of: Callable[[Element], Role]) -> None:
        self._role_of = role_of
        self._pieces: list[str] = []
        self._length = 0
        self._gap = Gap.NONE
        self._joining = False
        self._spans: list[Span] = []
        self._unplaced: list[Span] = []
        self._asides: list[Span] = []
        self._story = Span(etree.Element("story"))

    def text(self) -> str:
        return "".join(self._pieces)

    def story(self) -> tuple[int, int]:
        """From the first to the last word of story, or everything if nothing was story."""
        return (self._story.start, self._story.end) if self._story.start >= 0 else (0, self._length)

    def spans(self) -> list[Span]:
        """The tracked elements that hold text, in the order in which they open."""
        return [span for span in self._spans if 0 <= span.start < span.end]

    def asides_within_story(self) -> list[Element]:
        return [aside.element for aside in self._asides if aside.end < self._story.end]

    def add(self, element: Element, role: Role, is_story: bool = True, keeps_lines: bool = False) -> None:
        if role.hidden:
            self._gap = max(self._gap, role.gap)
            return
        before = self._length
        if role.is_story is not None:
            is_story = role.is_story
        if role.joins_word or (role.ends_line and self._ends_in_hyphen()):
            self._joining = True
        if role.gap > self._gap:
            self._gap = role.gap
        # Two line breaks in a row are how many pages end a paragraph.
        elif role.gap == self._gap == Gap.LINE and name_of(element) == "br":
            self._gap = Gap.PARAGRAPH
        if role.tracked:
            span = Span(element)
            self._spans.append(span)
            self._unplaced.append(span)
        keeps_lines |= role.keeps_lines
        write = self._write_lines if keeps_lines else self._write
        write(element.text, is_story)
        for child in element:
            if isinstance(child.tag, str):
                self.add(child, self._role_of(child), is_story, keeps_lines)
            write(child.tail, is_story)
        if role.tracked:
            span.end = self._length
        if role.is_aside and 0 <= self._story.end <= before < self._length:
            # It takes the asides that it holds along.
            while self._asides and self._asides[-1].start >= before:
                self._asides.pop()
            self._asides.append(Span(element, before, self._length))
        if role.gap > self._gap:
            self._gap = role.gap

    def _ends_in_hyphen(self) -> bool:
        return bool(_BROKEN_WORD.fullmatch("".join(self._pieces[-2:])[-2:]))

    def _write_lines(self, text: str | None, is_story: bool) -> None:
        for number, line in enumerate((text or "").split("\n")):
            if number:
                self._gap = Gap.PARAGRAPH if self._gap >= Gap.LINE else Gap.LINE
            self._write(line, is_story)

    def _write(self, text: str | None, is_story: bool) -> None:
        if not text or (self._gap and text.isspace()):
            return
        if not text.isascii():
            for character in _INVISIBLE:
                text = text.replace(character, "")
            text = unicodedata.normalize("NFC", text)
        if text[:1].isspace() and not self._gap:
            self._gap = Gap.SPACE
        piece = text.strip()
        if "  " in piece or not piece.isprintable():
            piece = " ".join(piece.split())
        if not piece:
            return
        if self._pieces:
            piece = self._attach(piece)
        self._pieces.append(piece)
        if self._unplaced:
            for span in self._unplaced:
                span.start = self._length
            self._unplaced = []
        if is_story and self._story.start < 0:
            self._story.start = self._length
        self._length += len(piece)
        if is_story:
            self._story.end = self._length
        self._gap = Gap.SPACE if text[-1].isspace() else Gap.NONE
        self._joining = False

    def _attach(self, piece: str) -> str:
        """Writes what stands between the text so far and the piece, and returns the rest of the piece."""
        last = self._pieces[-1]
        if self._joining and self._gap <= Gap.SPACE and not cue("text.after_hyphen").match(piece):
            self._replace_last(last.rstrip("-¬⸗") if piece[0].islower() else last)
        elif self._gap:
            self._pieces.append(_GAP_TEXT[self._gap])
            self._length += len(self._pieces[-1])
        elif unicodedata.combining(piece[0]):
            self._replace_last(unicodedata.normalize("NFC", last + piece[0]))
            return piece[1:]
        return piece

    def _replace_last(self, piece: str) -> None:
        self._length += len(piece) - len(self._pieces[-1])
        self._pieces[-1] = piece
