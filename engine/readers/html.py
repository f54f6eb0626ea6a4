"""Read HTML: a page of its own, or the pages of an EPUB."""

import re
from collections.abc import Iterator
from functools import lru_cache

from engine.readers.document import Chapter, Document, Metadata
from engine.readers.headings import Rank, heading
from engine.readers.markup import Element, Gap, Role, Span, name_of, parse_html, text_of, typeset
from engine.readers.title_page import first_published

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = _HEADINGS | {
    *("p", "div", "section", "article", "blockquote", "header", "footer", "aside", "main", "nav", "hgroup"),
    *("ul", "ol", "dl", "table", "hr", "pre", "center", "figure", "figcaption", "address", "body", "html"),
}
_GAPS = {
    **dict.fromkeys(_BLOCKS, Gap.PARAGRAPH),
    **dict.fromkeys(("br", "li", "tr", "dt", "dd"), Gap.LINE),
    **dict.fromkeys(("td", "th"), Gap.SPACE),
}
_HIDDEN_TAGS = {
    "head",
    "title",
    "script",
    "style",
    "template",
    "svg",
    "rt",
    "select",
    "button",
    "noscript",
    "del",
}
# The words of `epub:type`, `role` and `class`. Word's start with `mso`, and LibreOffice's with `sd`.
_MARKS = {
    *("noteref", "pagebreak", "pagenum", "pageno", "fnanchor", "backlink"),
    *("msofootnotereference", "msoendnotereference", "msocommentreference", "sdfootnoteanc", "sdendnoteanc"),
}
_STORY = {"bodymatter", "chapter", "prologue", "epilogue", "conclusion"}
_NOTES = {
    *("endnotes", "endnote", "footnotes", "footnote", "rearnotes", "rearnote"),
    *("msofootnotetext", "msoendnotetext", "msocomtxt", "sdfootnote", "sdendnote"),
}
NOT_STORY = _NOTES | {
    *("frontmatter", "backmatter", "cover", "titlepage", "title-page", "halftitlepage", "imprint", "toc"),
    *("copyright-page", "dedication", "preface", "colophon", "appendix", "glossary", "index", "loi"),
    *("acknowledgments", "acknowledgements", "bibliography", "pg-boilerplate", "transnote", "tnote", "notes"),
}
_SITE_PARTS = re.compile(r"preface|afterword|endnotes\d*")
_HIDDEN, _ASIDE = Role(hidden=True), Role(Gap.PARAGRAPH, is_story=False, is_aside=True)
_UNSEEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)


def read_html(data: bytes) -> Document:
    root = parse_html(data)
    typesetter = typeset([(root, role(root))], role)
    text, (start, end) = typesetter.text(), typesetter.story()
    metadata = _metadata(root) | {"year": first_published(text[:start] + text[end:])}
    return Document(text, (start, end), tuple(headed_chapters(text, typesetter.spans())), metadata)


def role(element: Element) -> Role:
    if _is_story_sites_own(element):
        return _ASIDE
    telling = tuple(item for item in element.items() if item[0] not in ("id", "href", "name"))
    usual, is_mark = _role_by(element.tag, telling)
    # Converters leave whole paragraphs inside a page break's block.
    return _HIDDEN if is_mark and len(text_of(element)) < 20 else usual


@lru_cache(1000)
def _role_by(tag: str, attributes: tuple[tuple[str, str], ...]) -> tuple[Role, bool]:
    """The role, and whether it may be a page's number or a note's mark."""
    name, given = tag.rpartition("}")[2], dict(attributes)
    if name in _HIDDEN_TAGS or "hidden" in given or _UNSEEN.search(given.get("style", "")):
        return _HIDDEN, False
    meanings = {
        word.removeprefix("doc-")
        for key, value in attributes
        if key in ("class", "role") or key.endswith((":type", "}type"))
        for word in value.lower().split()
    }
    is_mark = bool(meanings & _MARKS)
    # A link's type is that of the place to which it leads.
    if name == "a":
        meanings = set()
    is_story = None
    if meanings & NOT_STORY or name == "nav":
        is_story = False
    # Project Gutenberg wraps any heading in class="chapter", and a part of a story may lie in back matter.
    if meanings & _STORY and not (meanings - {"frontmatter", "backmatter"}) & NOT_STORY:
        is_story = True
    usual = Role(
        _GAPS.get(name, Gap.NONE),
        is_story=is_story,
        keeps_lines=name == "pre",
        is_aside=name == "nav" or bool(meanings & _NOTES),
        tracked=name in _HEADINGS or name == "body",
    )
    return usual, is_mark


def _is_story_sites_own(element: Element) -> bool:
    """The tags, summaries and author's notes that the Archive of Our Own sets around each chapter."""
    if element.get("class") in ("toc-heading", "endnote-link"):
        return True
    if (own_id := element.get("id")) and _SITE_PARTS.fullmatch(own_id):
        return bool(element.xpath("*[@class='toc-heading' or @class='userstuff']"))
    # A chapter's notes stand below its heading, each under a line that says what it is.
    note = element.getnext() if name_of(element) == "p" else element
    return note is not None and note.get("class") == "userstuff" and name_of(note) == "blockquote"


def headed_chapters(text: str, spans: list[Span]) -> Iterator[Chapter]:
    """A heading without a number, right below another, is the name of the same chapter."""
    groups: list[list[Span]] = []
    for span in spans:
        if name_of(span.element) not in _HEADINGS:
            continue
        above = groups[-1][-1] if groups else None
        numbered = above and heading(text[above.start : above.end])
        is_name = above and span.start - above.end <= 2 and not heading(text[span.start : span.end])
        if is_name and numbered and not numbered.name and numbered.rank >= Rank.PART:
            groups[-1].append(span)
        else:
            groups.append([span])
    for group in groups:
        yield Chapter.titled([text[span.start : span.end] for span in group], group[0].start)


def _metadata(root: Element) -> Metadata:
    fields = {meta.get("name", "").lower(): meta.get("content", "") for meta in root.iter("meta")}
    title = re.sub(
        r"^The Project Gutenberg e-?Book of | \| Project Gutenberg$",
        "",
        text_of(root.find(".//title")),
        flags=re.I,
    )
    title, _, author = title.partition(", by ")
    # A story site's is `Title - author - fandom`.
    if (linked := text_of(root.find(".//a[@rel='author']"))) and f" - {linked}" in title:
        title, author = title.partition(f" - {linked}")[0], linked
    # A word processor's author is whoever typed or saved the file.
    if re.search("Word|Office", fields.get("generator", "")):
        fields.pop("author", None)
    return {
        "title": fields.get("dc.title") or title,
        "author": fields.get("dc.creator") or fields.get("author") or author,
        "language": fields.get("dc.language") or root.get("lang") or root.get("xml:lang", ""),
        "source": fields.get("dcterms.source") or fields.get("dc.source", ""),
        "licence": fields.get("dc.rights", ""),
    }
