"""Read TEI, such as the novels of ELTeC and the Deutsches Textarchiv."""

import re
from collections.abc import Iterator

from engine.errors import Problem
from engine.readers.document import Chapter, Document, MarkedName, Metadata
from engine.readers.layout import cue
from engine.readers.markup import Element, Gap, Role, Span, Typesetter, name_of, parse_xml, text_of

_XML = "{http://www.w3.org/XML/1998/namespace}"
_INCLUDE = "{http://www.w3.org/2001/XInclude}include"
_INLINE, _HIDDEN, _PARAGRAPH = Role(), Role(hidden=True), Role(Gap.PARAGRAPH)
_NOT_STORY = Role(Gap.PARAGRAPH, is_story=False)
_ROLES = {
    name: role
    for names, role in [
        ("p ab lg sp list table trailer opener closer salute signed dateline byline epigraph", _PARAGRAPH),
        ("argument postscript body text docTitle titlePart docImprint docEdition figure", _PARAGRAPH),
        ("l item row speaker", Role(Gap.LINE)),
        ("cell space milestone", Role(Gap.SPACE)),
        ("note fw del desc figDesc gap index teiHeader facsimile standOff sourceDoc", _HIDDEN),
        ("front back titlePage", _NOT_STORY),
        ("head", Role(Gap.PARAGRAPH, tracked=True)),
        ("persName", Role(tracked=True)),
    ]
    for name in names.split()
}
_DIVISION = re.compile(r"div\d?")
_NOT_STORY_TYPE = re.compile(
    r"titlepage|(foot|end)?notes|contents|toc|advert\w*|ads?|appendix|colophon|imprint|imprimatur|index"
    r"|glossary|errata|corrigenda|dedication|preface",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(?<!\d)(?:1[4-9]|20)\d\d(?!\d)")
_FIRST_E_TEXTS = 1971
_BETTER_READINGS = {"reg", "corr", "expan", "lem"}
_EDITION_NOTE = re.compile(r"\s*[:(\[]?\s*(?:\b\w+ )??ELTeC\b.*", re.IGNORECASE)


def read_tei(data: bytes) -> Document:
    root = parse_xml(data)
    if name_of(root) == "teiCorpus":
        novels = root.findall(".//{*}TEI")
        if len(novels) != 1:
            raise Problem(
                f"This TEI corpus holds {len(novels)} texts. Save each novel as a file of its own; if it "
                "comes from Everafter, export it again with “A file for each novel” (--separate)."
            )
        root = novels[0]
    if (body := root.find("{*}text")) is None:
        raise Problem("This XML file is not a TEI text. Save the novel as TEI, plain text, HTML or EPUB.")
    if next(body.iter(_INCLUDE), None) is not None:
        raise Problem("Parts of this text lie in other files (XInclude). Save it as one file and add that.")
    _keep_one_reading(body)
    typesetter = Typesetter(_role)
    typesetter.add(root)
    text, spans = typesetter.text(), typesetter.spans()
    people = _people(root)
    names = tuple(
        MarkedName(span.start, span.end, _character(span.element, people) or text[span.start : span.end])
        for span in spans
        if name_of(span.element) == "persName"
        and next(span.element.iterancestors("{*}persName"), None) is None
    )
    return Document(text, typesetter.story(), tuple(_chapters(text, spans)), _metadata(root), names)


def _keep_one_reading(body: Element) -> None:
    for choice in list(body.iter("{*}choice", "{*}app")):
        readings = [each for each in choice if name_of(each) in _BETTER_READINGS] or list(choice)
        # Indentation between the readings is not a space in the word.
        choice.text, choice[:] = None, readings[:1]
        for reading in choice:
            reading.tail = None


def _role(element: Element) -> Role:
    name = name_of(element)
    if name == "p":
        return _PARAGRAPH
    if name in ("lb", "pb", "cb"):
        if breaks := element.get("break"):
            return Role(joins_word=True) if breaks == "no" else Role(Gap.SPACE)
        return Role(Gap.SPACE, ends_line=True) if name == "lb" else _INLINE
    if _DIVISION.fullmatch(name):
        return Role(Gap.PARAGRAPH, is_story=_is_story(element.get("type", "")), tracked=True)
    is_note_mark = (
        name == "ref" and element.get("target", "").startswith("#") and not text_of(element).isalpha()
    )
    if is_note_mark and len(text_of(element)) <= 5:
        return _HIDDEN
    if name in ("quote", "label") and _DIVISION.fullmatch(name_of(element.getparent())):
        return _PARAGRAPH
    # A letter or a tale within the story may have front and back matter of its own.
    if name in ("front", "back") and name_of(element.getparent()) == "floatingText":
        return _PARAGRAPH
    return _ROLES.get(name, _INLINE)


def _is_story(kind: str) -> bool | None:
    """By a division's type. An epilogue may stand in the back matter."""
    return False if _NOT_STORY_TYPE.fullmatch(kind) else True if kind.lower() == "epilogue" else None


def _chapters(text: str, spans: list[Span]) -> Iterator[Chapter]:
    heads: dict[Element, list[str]] = {}
    for span in spans:
        if name_of(span.element) == "head":
            heads.setdefault(span.element.getparent(), []).append(text[span.start : span.end])
    divisions = [span for span in spans if _DIVISION.fullmatch(name_of(span.element))]
    for span in divisions:
        if span.element in heads:
            yield Chapter.titled(heads[span.element], span.start)
        elif span.element.get("type") == "chapter" and len(divisions) > 1:
            first_words = text[span.start : min(span.end, span.start + 50)].partition("\n")[0]
            yield Chapter(
                first_words if len(first_words) < 50 else f"{first_words.rsplit(' ', 1)[0]} …", span.start
            )


def _people(root: Element) -> dict[str, str]:
    people = {}
    for person in root.iter("{*}person"):
        name = next(person.iter("{*}persName", "{*}name"), None)
        people[person.get(f"{_XML}id") or person.get("id", "")] = _spaced_text(name)
    return people


def _character(mark: Element, people: dict[str, str]) -> str:
    key = (mark.get("ref") or mark.get("key") or "").strip().removeprefix("#")
    return key and (people.get(key) or key)


def _spaced_text(name: Element | None) -> str:
    """`<forename>` and `<surname>` often have no space between them."""
    return "" if name is None else " ".join(" ".join(name.itertext()).split()).replace(" ,", ",")


def _metadata(root: Element) -> Metadata:
    def find(path: str) -> Element | None:
        return root.find("{*}teiHeader//{*}" + path.replace("/", "/{*}"))

    def first(*elements: Element | None) -> Element | None:
        return next((element for element in elements if element is not None), None)

    def attribute(element: Element | None, name: str) -> str:
        return "" if element is None else element.get(name, "")

    title = first(find("titleStmt/title[@type='main']"), find("titleStmt/title"))
    author = first(find("titleStmt/author"), find("sourceDesc/*/author"))
    licence = first(find("licence"), find("availability"))
    return {
        "title": _EDITION_NOTE.sub("", text_of(title)),
        "author": _author(author),
        "year": _year(root),
        "language": attribute(find("language"), "ident")
        or attribute(root.find("{*}text"), f"{_XML}lang")
        or attribute(root, f"{_XML}lang"),
        "gender": attribute(find("authorGender"), "key") or attribute(author, "sex"),
        "source": _source(root),
        "licence": attribute(licence, "target") or text_of(licence),
    }


def _author(author: Element | None) -> str:
    if author is None:
        return ""
    surname, forenames = author.find(".//{*}surname"), author.findall(".//{*}forename")
    if surname is not None and forenames:
        return f"{text_of(surname)}, {' '.join(map(text_of, forenames))}"
    return text_of(author.find("{*}persName")) or text_of(author.find("{*}name")) or text_of(author)


def _year(root: Element) -> int | str:
    """The earliest year of a first edition, else of any source. The header's other dates tell of the file."""
    first_editions: list[int] = []
    others: list[int] = []
    for source in root.iterfind("{*}teiHeader//{*}sourceDesc//{*}*"):
        kinds = " ".join(element.get("type", "") for element in (source, *source.iterancestors())).lower()
        is_date = name_of(source) == "date"
        if is_date or source.get("type") == "firstEdition":
            dated = is_date or source.find(".//{*}date") is None
            loose_text = " ".join(source.xpath("text()")) if dated else ""
            years = [int(year) for year in _YEAR.findall(f"{source.get('when', '')} {loose_text}")[:1]]
            if "first" in kinds:
                first_editions += years
            else:
                others += [year for year in years if "digital" not in kinds or year < _FIRST_E_TEXTS]
    # TextGrid names the first edition in a note, and as its source the collected works.
    for note in root.iterfind("{*}teiHeader//{*}notesStmt/{*}note"):
        if said := cue("front.first_published").search(text := text_of(note)):
            first_editions += map(int, _YEAR.findall(text, said.end())[:1])
    return min(first_editions or others, default="")


def _source(root: Element) -> str:
    for source in root.iterfind("{*}teiHeader//{*}sourceDesc/{*}*"):
        links = [link.get("target", "") for link in source.iter("{*}ref", "{*}ptr")]
        if description := " ".join(filter(None, [_spaced_text(source), *links[:1]])):
            return description
    return ""
