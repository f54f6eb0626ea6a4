"""Read an EPUB: its pages in the order of the spine."""

import io
import lzma
import posixpath
import re
import unicodedata
import zipfile
import zlib
from urllib.parse import quote, unquote

from engine.errors import Problem
from engine.readers.document import Chapter, Document, Metadata
from engine.readers.html import NOT_STORY, headed_chapters, role
from engine.readers.limits import LARGEST_FILE, MEGABYTES, MOST_PAGES
from engine.readers.markup import Element, Typesetter, name_of, parse_html, parse_xml, text_of
from engine.readers.title_page import first_published

_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError, NotImplementedError)
_DAMAGED = "The EPUB is damaged or incomplete. Get a new copy of it."
_LOCKED = "The EPUB is locked (DRM), so its text cannot be read. Use a copy without copy protection."
_OPF = "{http://www.idpf.org/2007/opf}"


def read_epub(data: bytes) -> Document:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _Book(archive).read()
    except _DAMAGE as error:
        raise Problem(_DAMAGED) from error


class _Book:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        # zipfile never unpacks more than an entry's stated size.
        if sum(entry.file_size for entry in archive.infolist()) > LARGEST_FILE:
            raise Problem(
                f"The EPUB unpacks to more than the limit of {MEGABYTES} MB. Add the novel as plain text."
            )
        self._archive = archive
        self._entries = {_resolve("", quote(entry.filename)): entry for entry in archive.infolist()}
        rootfile = parse_xml(self._bytes("meta-inf/container.xml")).find(".//{*}rootfile")
        self._package_path = _resolve("", "" if rootfile is None else rootfile.get("full-path", ""))
        self._package = parse_xml(self._bytes(self._package_path))
        self._items = {item.get("id"): item for item in self._package.iterfind("{*}manifest/{*}item")}

    def read(self) -> Document:
        typesetter = Typesetter(role)
        paths: dict[Element, str] = {}
        for path, is_story in self._spine().items():
            page = self._page(path)
            paths |= dict.fromkeys(page.iter("{*}body"), path)
            typesetter.add(page, is_story)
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

    def _bytes(self, path: str) -> bytes:
        entry = self._entries.get(path)
        if entry is None:
            raise Problem(_DAMAGED)
        if entry.flag_bits & 1:
            raise Problem(_LOCKED)
        return self._archive.read(entry)

    def _path(self, link: Element) -> str:
        return _resolve(self._package_path, link.get("href", ""))

    def _page(self, path: str) -> Element:
        data = self._bytes(path)
        try:
            return parse_xml(data)
        except Problem as problem:
            # Some shops encrypt the pages without saying so in encryption.xml.
            if b"\0" in data and any(name.endswith("rights.xml") for name in self._entries):
                raise Problem(_LOCKED) from problem
            return parse_html(data)

    def _spine(self) -> dict[str, bool]:
        """Each page's path, and whether it may be story."""
        guide = self._package.iterfind("{*}guide/{*}reference")
        # A link into a page says nothing about the rest of that page.
        aside = {
            self._path(link)
            for link in guide
            if link.get("type") in NOT_STORY and "#" not in link.get("href", "")
        }
        pages = {}
        for reference in self._package.iterfind("{*}spine/{*}itemref"):
            item = self._items.get(reference.get("idref"))
            if item is None:
                raise Problem(_DAMAGED)
            if not item.get("media-type", "").startswith("image/"):
                is_aside = reference.get("linear") == "no" or "nav" in item.get("properties", "").split()
                path = self._path(item)
                # Converters call any first page index.html.
                is_named_so = posixpath.basename(path).partition(".")[0] in NOT_STORY - {"index"}
                pages[path] = not (is_aside or is_named_so or path in aside)
        if len(pages) > MOST_PAGES:
            raise Problem(
                f"The EPUB has more than the limit of {MOST_PAGES:,} parts. Add the novel as plain text."
            )
        # Fonts are often encrypted in books that are not locked.
        if "meta-inf/encryption.xml" in self._entries:
            ciphers = parse_xml(self._bytes("meta-inf/encryption.xml")).iter("{*}CipherReference")
            if any(_resolve("", cipher.get("URI", "")) in pages for cipher in ciphers):
                raise Problem(_LOCKED)
        return pages

    def _page_titles(self) -> dict[str, str]:
        """What the book's own table of contents calls each page."""
        titles: dict[str, str] = {}
        for item in self._items.values():
            path = self._path(item)
            if path in self._entries and (
                "nav" in item.get("properties", "").split() or path.endswith(".ncx")
            ):
                for link in self._page(path).iter("{*}a", "{*}content"):
                    label = link if name_of(link) == "a" else link.getparent().find("{*}navLabel")
                    titles.setdefault(_resolve(path, link.get("href") or link.get("src", "")), text_of(label))
        return {path: title for path, title in titles.items() if title}

    def _metadata(self) -> Metadata:
        def field(name: str) -> list[Element]:
            return self._package.findall(f"{{*}}metadata//{{*}}{name}")

        def first(elements: list[Element]) -> str:
            return text_of(elements[0]) if elements else ""

        # An unqualified date is that of the e-book.
        original = [date for date in field("date") if date.get(f"{_OPF}event", "").startswith("original")]
        year = re.match(r"\d{4}", first(original))
        return {
            "title": first(field("title")),
            "author": first([name for name in field("creator") if name.get(f"{_OPF}role", "aut") == "aut"]),
            "year": int(year[0]) if year else "",
            "language": first(field("language")),
            "source": first(field("source")) or first(field("publisher")),
            "licence": first(field("rights")),
        }


def _resolve(base: str, link: str) -> str:
    """Books made on Windows or macOS are careless about case and accents."""
    path = posixpath.join(posixpath.dirname(base), unquote(link.partition("#")[0]))
    return unicodedata.normalize("NFC", posixpath.normpath(path)).lower()
