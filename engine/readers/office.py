"""Read Word's DOCX and LibreOffice's ODT: the running text as it stands once all changes are accepted.

Both keep headers and footers in other parts of the file, which are not opened.
"""

import re
from collections.abc import Iterator

from lxml import etree

from engine.errors import Problem
from engine.readers.document import Document
from engine.readers.files import WAY_OUT
from engine.readers.markup import Element, name_of, parse_xml, text_of
from engine.readers.packages import MAIN_PARTS, Package, locked, open_package, resolve
from engine.readers.typescript import Paragraph, typescript

_WORD, _WRITER = "Word document", "OpenDocument file"
_DOCX_LEFT_OUT = "del moveFrom drawing pict object AlternateContent rt pPrChange rPrChange"
_DOCX_SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_ODT_LEFT_OUT = "note annotation tracked-changes frame custom-shape g ruby-text number hidden-text script"
_ODT_SIGNS = {"tab": "\t", "line-break": "\n"}
_ODT_LISTINGS = ("{*}table-of-content", "{*}alphabetical-index", "{*}illustration-index", "{*}bibliography")
_SPACES = re.compile(r"[ \t\r\n]+")


def read_docx(data: bytes) -> Document:
    with open_package(data, _WORD) as package:
        main = _linked(package, "", "officeDocument")
        body = parse_xml(package.read(main)).find("{*}body")
        if body is None:
            raise Problem(f"This is a workbook or a presentation, not a {_WORD}. {WAY_OUT}")
        styles = _optional(package, _linked(package, main, "styles"))
        properties = _optional(package, _linked(package, "", "core-properties"))
    if next(body.iter("{*}altChunk"), None) is not None:
        raise Problem("Parts of this document are other files within it. Open it in Word and save it again.")
    _leave_out(body, _DOCX_LEFT_OUT)
    title, author = (text_of(properties.find(name)) for name in ("{*}title", "{*}creator"))
    return typescript(list(_docx_paragraphs(body, styles)), title, author)


def _linked(package: Package, part: str, relation: str) -> str:
    folder, _, name = part.rpartition("/")
    for link in _optional(package, f"{folder}/_rels/{name}.rels".lstrip("/")):
        if link.get("Type", "").endswith(f"/{relation}"):
            return resolve(part, link.get("Target", ""))
    return ""


def _optional(package: Package, path: str) -> Element:
    return parse_xml(package.read(path)) if path in package.parts else etree.Element("nothing")


def _leave_out(body: Element, names: str) -> None:
    etree.strip_elements(body, *(f"{{*}}{name}" for name in names.split()), with_tail=False)


def _attribute(element: Element | None, name: str) -> str | None:
    """In whichever namespace: Word has two."""
    items = [] if element is None else element.items()
    return next((value for key, value in items if key.rpartition("}")[2] == name), None)


def _docx_paragraphs(body: Element, styles: Element) -> Iterator[Paragraph]:
    # A style's id is in its user's language, but the built-in styles' names are always English.
    names = {
        _attribute(style, "styleId"): (_attribute(style.find("{*}name"), "val") or "").lower()
        for style in styles.iter("{*}style")
    }
    outlined = {
        _attribute(style, "styleId")
        for style in styles.iter("{*}style")
        if _is_outlined(style.find("{*}pPr"))
    }
    for mark in list(body.iter("{*}vanish", "{*}footnoteReference", "{*}endnoteReference")):
        run = mark.getparent().getparent() if name_of(mark) == "vanish" else mark.getparent()
        if run is not None and name_of(run) == "r" and _hides_its_run(mark):
            run.tag = "unseen"
    _leave_out(body, "unseen tabs")
    for paragraph in body.iter("{*}p"):
        text = "".join(
            _DOCX_SIGNS.get(name_of(piece)) or piece.text or ""
            for piece in paragraph.iter("{*}t", *(f"{{*}}{sign}" for sign in _DOCX_SIGNS))
        )
        layout = paragraph.find("{*}pPr")
        style = None if layout is None else _attribute(layout.find("{*}pStyle"), "val")
        name = names.get(style, (style or "").lower())
        is_heading = bool(re.fullmatch(r"heading ?\d", name)) or style in outlined or _is_outlined(layout)
        yield Paragraph(text, is_heading, not re.match(r"toc|index \d", name))


def _hides_its_run(mark: Element) -> bool:
    """A note's own sign, such as an asterisk, is the text of its run."""
    if name_of(mark) == "vanish":
        return _attribute(mark, "val") not in ("0", "false", "off")
    return _attribute(mark, "customMarkFollows") in ("1", "true", "on")


def _is_outlined(layout: Element | None) -> bool:
    """Level 9 is body text."""
    return layout is not None and _attribute(layout.find("{*}outlineLvl"), "val") not in (None, "9")


def read_odt(data: bytes) -> Document:
    with open_package(data, _WRITER) as package:
        if b"encryption-data" in package.read(MAIN_PARTS["odt"]):
            raise locked(_WRITER)
        body = parse_xml(package.read("content.xml")).find("{*}body/{*}text")
        properties = _optional(package, "meta.xml")
    if body is None:
        raise Problem(f"This {_WRITER} is a spreadsheet or a presentation, not a text. {WAY_OUT}")
    for section in list(body.iter("{*}section")):
        if _attribute(section, "display") == "none":
            section.clear(keep_tail=True)
    _leave_out(body, _ODT_LEFT_OUT)
    listed = {
        paragraph for listing in body.iter(*_ODT_LISTINGS) for paragraph in listing.iter("{*}p", "{*}h")
    }
    paragraphs = [
        Paragraph("".join(_odt_text(each)), name_of(each) == "h" and each not in listed, each not in listed)
        for each in body.iter("{*}p", "{*}h")
    ]
    title, author = (text_of(properties.find(f".//{{*}}{name}")) for name in ("title", "initial-creator"))
    return typescript(paragraphs, title, author)


def _odt_text(element: Element) -> Iterator[str]:
    yield _SPACES.sub(" ", element.text or "")
    for child in element:
        name = name_of(child)
        if name == "s":
            count = _attribute(child, "c") or "1"
            yield " " * int(count if count.isdecimal() and len(count) < 3 else 1)
        elif name in _ODT_SIGNS:
            yield _ODT_SIGNS[name]
        elif name not in ("p", "h"):
            yield from _odt_text(child)
        yield _SPACES.sub(" ", child.tail or "")
