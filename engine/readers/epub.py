"""Read an EPUB: its pages in the order of the spine."""

import posixpath
import re
from collections.abc import Iterator

from engine.errors import Problem
from engine.readers.document import Chapter, Document, Metadata
from engine.readers.html import NOT_STORY, headed_chapters, role
from engine.readers.limits import MOST_PAGES
from engine.readers.markup import Element, Gap, Role, name_of, parse_html, parse_xml, text_of, typeset
from engine.readers.packages import MAIN_PARTS, Package, damaged, locked, open_package, resolve
from engine.readers.title_page import first_published

_KIND = "EPUB"
_OPF = "{http://www.idpf.org/2007/opf}"
_STORY = Role(Gap.PARAGRAPH)
_NOT_STORY = Role(Gap.PARAGRAPH, is_story=False)
_ASIDE = Role(Gap.PARAGRAPH, is_story=False, is_aside=True)
# Converters call any first page index.html.
_NAMES_OF_NO_STORY = NOT_STORY - {"index"} | {"about"}


def read_epub(data: bytes) -> Document:
    with open_package(data, _KIND) as package:
        return _Book(package).read()


class _Book:
    def __init__(self, files: Package) -> None:
        self._files = files
        # A book may also come as a PDF in the same file.
        roots = parse_xml(files.read(MAIN_PARTS["epub"])).iter("{*}rootfile")
        paths = [
            resolve("", root.get("full-path", ""))
            for root in roots
            if "pdf" not in root.get("media-type", "")
        ]
        self._package_path = paths[0] if paths else ""
        self._package = parse_xml(files.read(self._package_path))
        self._items = {item.get("id"): item for item in self._package.iterfind("{*}manifest/{*}item")}
        self._navigation = {
            path: self._page(path)
            for item in self._items.values()
            if (path := self._path(item)) in files.parts and (_is_navigation(item) or path.endswith(".ncx"))
        }

    def read(self) -> Document:
        pages = {path: (self._page(path), its_role) for path, its_role in self._spine().items()}
        paths = {body: path for path, (page, _) in pages.items() for body in page.iter("{*}body")}
        typesetter = typeset(list(pages.values()), role)
        text, spans = typesetter.text(), typesetter.spans()
        chapters = list(headed_chapters(text, spans))
        titles = self._page_titles()
        listed = [
            Chapter(titles[path], span.start)
            for span in spans
            if (path := paths.get(span.element, "")) in titles
        ]
        if len(chapters) < len(listed) / 2:
            chapters = listed
        start, end = typesetter.story()
        metadata = self._metadata()
        metadata["year"] = metadata["year"] or first_published(text[:start] + text[end:])
        return Document(text, (start, end), tuple(chapters), metadata)

    def _path(self, link: Element) -> str:
        return resolve(self._package_path, link.get("href", ""))

    def _page(self, path: str) -> Element:
        data = self._files.read(path)
        try:
            return parse_xml(data)
        except Problem as problem:
            # Some shops encrypt the pages without saying so in encryption.xml.
            if b"\0" in data and any(name.endswith("rights.xml") for name in self._files.parts):
                raise locked(_KIND) from problem
            return parse_html(data)

    def _landmarks(self) -> Iterator[tuple[str, str]]:
        """What the book says that its pages are. A link into a page says nothing about the rest of it."""
        guide = self._package.iterfind("{*}guide/{*}reference")
        links = [(self._package_path, link) for link in guide]
        links += [(path, link) for path, page in self._navigation.items() for link in page.iter("{*}a")]
        for base, link in links:
            if "#" not in (target := link.get("href", "#")):
                kinds = " ".join(value for key, value in link.items() if key.endswith("type"))
                yield from ((resolve(base, target), kind) for kind in kinds.split())

    def _spine(self) -> dict[str, Role]:
        """Each page's path and role."""
        landmarks = list(self._landmarks())
        marked = {path for path, kind in landmarks if kind in NOT_STORY}
        marked -= {path for path, kind in landmarks if kind == "bodymatter"}
        pages = {}
        for reference in self._package.iterfind("{*}spine/{*}itemref"):
            item = self._items.get(name := reference.get("idref", ""))
            is_extra = reference.get("linear") == "no"
            if item is None or (path := self._path(item)) not in self._files.parts:
                # A cover is often listed though it was taken out. Any other page may be the ending.
                if is_extra or re.search("cover|title|toc|nav|ncx", name, re.IGNORECASE):
                    continue
                raise damaged(_KIND)
            if item.get("media-type", "").startswith("image/"):
                continue
            is_named_so = posixpath.basename(path).partition(".")[0] in _NAMES_OF_NO_STORY
            if is_extra or _is_navigation(item):
                pages[path] = _ASIDE
            else:
                pages[path] = _NOT_STORY if is_named_so or path in marked else _STORY
        if len(pages) > MOST_PAGES:
            raise Problem(
                f"The EPUB has more than the limit of {MOST_PAGES:,} parts. Add the novel as plain text."
            )
        # Fonts are often encrypted in books that are not locked.
        if "meta-inf/encryption.xml" in self._files.parts:
            ciphers = parse_xml(self._files.read("meta-inf/encryption.xml")).iter("{*}CipherReference")
            if any(resolve("", cipher.get("URI", "")) in pages for cipher in ciphers):
                raise locked(_KIND)
        return pages

    def _page_titles(self) -> dict[str, str]:
        """What the book's own table of contents calls each page."""
        titles: dict[str, str] = {}
        for path, page in self._navigation.items():
            for link in page.iter("{*}a", "{*}content"):
                label = link if name_of(link) == "a" else link.getparent().find("{*}navLabel")
                titles.setdefault(resolve(path, link.get("href") or link.get("src", "")), text_of(label))
        return {path: title for path, title in titles.items() if title}

    def _metadata(self) -> Metadata:
        def field(name: str) -> list[Element]:
            return self._package.findall(f"{{*}}metadata//{{*}}{name}")

        def first(elements: list[Element]) -> str:
            return text_of(elements[0]) if elements else ""

        def said_of(element: Element, what: str) -> list[str]:
            """In EPUB 2's attribute, or in EPUB 3's refinements."""
            refined = (meta for meta in field("meta") if meta.get("refines") == f"#{element.get('id')}")
            own = element.get(f"{_OPF}{what}", "").split()
            return own + [text_of(meta) for meta in refined if meta.get("property") == what]

        titles = [title for title in field("title") if "main" in said_of(title, "title-type")]
        authors = [name for name in field("creator") if "aut" in (said_of(name, "role") or ["aut"])]
        # An unqualified date is that of the e-book.
        original = [date for date in field("date") if date.get(f"{_OPF}event", "").startswith("original")]
        year = re.match(r"\d{4}", first(original))
        return {
            "title": first(titles or field("title")),
            "author": first(authors),
            "year": int(year[0]) if year else "",
            "language": first(field("language")),
            "source": first(field("source")) or first(field("publisher")),
            "licence": first(field("rights")),
        }


def _is_navigation(item: Element) -> bool:
    return "nav" in item.get("properties", "").split()
