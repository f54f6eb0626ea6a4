"""Read TEI, such as the novels of ELTeC and the Deutsches Textarchiv."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from engine.errors import Problem
from engine.readers.document import Chapter, Document, MarkedName, Metadata
from engine.readers.layout import cue
from engine.readers.markup import Element, Gap, Role, Span, name_of, parse_xml, text_of, typeset
from engine.readers.tei_words import space_words

_XML = "{http://www.w3.org/XML/1998/namespace}"
_INCLUDE = "{http://www.w3.org/2001/XInclude}include"
_INLINE, _HIDDEN, _PARAGRAPH = Role(), Role(hidden=True), Role(Gap.PARAGRAPH)
_NOT_STORY = Role(Gap.PARAGRAPH, is_story=False, is_aside=True)
_SPACE, _LINE_END, _WITHIN_WORD = Role(Gap.SPACE), Role(Gap.SPACE, ends_line=True), Role(joins_word=True)
_NAME = Role(tracked=True)
_ROLES = {
    name: role
    for names, role in [
        ("p ab lg sp list table trailer opener closer salute signed dateline byline epigraph", _PARAGRAPH),
        ("argument postscript body text docTitle titlePart docImprint docEdition figure", _PARAGRAPH),
        ("l item row speaker", Role(Gap.LINE)),
        ("cell space milestone stage label", _SPACE),
        ("note fw del desc figDesc index teiHeader facsimile standOff sourceDoc", _HIDDEN),
        ("front back titlePage", _NOT_STORY),
        ("head", Role(Gap.PARAGRAPH, tracked=True)),
        ("persName", _NAME),
    ]
    for name in names.split()
}
_DIVISION = re.compile(r"div\d?")
_ASIDE_TYPE = re.compile(
    r"title_?page|(foot|end)?notes|contents|toc|imprint|imprimatur|errata", re.IGNORECASE
)
_NOT_STORY_TYPE = re.compile(
    _ASIDE_TYPE.pattern + r"|advert\w*|ads?|appendix|colophon|index|glossary|corrigenda|dedication|preface",
    re.IGNORECASE,
)
_NOTE_MARK = re.compile(r"[\[(]?(\d{1,4}|[*†‡§¶]+|[a-z](?=[\])]))[\])]?")
_PERSON_TYPE = re.compile("per(s|son)?|character", re.IGNORECASE)
_YEAR = re.compile(r"(?<!\d)(?:1[4-9]|20)\d\d(?!\d)")
_FIRST_E_TEXTS = 1971
_BETTER_READINGS = {"reg", "corr", "expan", "lem"}
_EDITION_NOTE = re.compile(r"\s*[:(\[]?\s*(?:\b\w+ )??ELTeC\b.*", re.IGNORECASE)


def tei_readers(data: bytes) -> Sequence[Callable[[], Document]]:
    """A function that reads each of the file's novels, of which a corpus has several."""
    root = parse_xml(data)
    outermost = [each for each in root.iter("{*}TEI", "{*}TEI.2") if _is_in_corpus(each)]
    return [partial(_read, novel) for novel in outermost or [root]]


def _is_in_corpus(novel: Element) -> bool:
    return all(name_of(outer) == "teiCorpus" for outer in novel.iterancestors())


def _read(root: Element) -> Document:
    # A TEI within a TEI is a part of the novel.
    if root.find("{*}text") is None and root.find("{*}TEI//{*}text") is None:
        raise Problem("This XML file is not a TEI text. Save the novel as TEI, plain text, HTML or EPUB.")
    for body in root.findall("{*}text") + root.findall("{*}TEI//{*}text"):
        if next(body.iter(_INCLUDE), None) is not None:
            raise Problem(
                "Parts of this text lie in other files (XInclude). Save it as one file and add that."
            )
        _keep_one_reading(body)
        space_words(body)
        _part_speeches(body)
    typesetter = typeset([(root, _PARAGRAPH)], _role)
    text, spans = typesetter.text(), typesetter.spans()
    chapters, names = tuple(_chapters(text, spans)), tuple(_names(text, spans, _people(root)))
    return Document(text, typesetter.story(), chapters, _metadata(root), names)


def _keep_one_reading(body: Element) -> None:
    for choice in list(body.iter("{*}choice", "{*}app", "{*}rdgGrp", "{*}subst")):
        readings = [each for each in choice if name_of(each) not in ("note", "wit", "witDetail", "del")]
        better = [each for each in readings if name_of(each) in _BETTER_READINGS or _has_lemma(each)]
        # Indentation between the readings is not a space in the word.
        choice.text, choice[:] = None, readings if name_of(choice) == "subst" else (better or readings)[:1]
        for reading in choice:
            reading.tail = None


def _part_speeches(body: Element) -> None:
    """Two speeches or sentences are never one word, even where their tags touch."""
    for element in body.iter("{*}said", "{*}q", "{*}s"):
        if not element.tail and (following := element.getnext()) is not None and following.tag == element.tag:
            element.tail = " "


def _has_lemma(reading: Element) -> bool:
    return name_of(reading) == "rdgGrp" and reading.find(".//{*}lem") is not None


def _role(element: Element) -> Role:
    name = name_of(element)
    if name == "p":
        return _PARAGRAPH
    if name in ("lb", "pb", "cb"):
        if breaks := element.get("break"):
            return _WITHIN_WORD if breaks == "no" else _SPACE
        return _LINE_END if name == "lb" else _INLINE
    if _DIVISION.fullmatch(name):
        kind = element.get("type", "")
        is_aside = bool(_ASIDE_TYPE.fullmatch(kind))
        return Role(Gap.PARAGRAPH, is_story=_is_story(kind), is_aside=is_aside, tracked=True)
    if name == "ref" and _is_note_mark(element):
        return _HIDDEN
    if name in ("name", "rs") and _PERSON_TYPE.fullmatch(element.get("type", "")):
        return _NAME
    if name == "figure" and not text_of(element):
        return _SPACE
    if name == "gap":
        # Lost letters lie within a word.
        return _HIDDEN if element.get("unit", "").startswith("char") else Role(Gap.SPACE, hidden=True)
    if name in ("quote", "label", "stage") and _DIVISION.fullmatch(name_of(element.getparent())):
        return _PARAGRAPH
    # A letter or a tale within the story may have front and back matter of its own.
    if name in ("front", "back") and name_of(element.getparent()) == "floatingText":
        return _PARAGRAPH
    return _ROLES.get(name, _INLINE)


def _is_note_mark(link: Element) -> bool:
    if link.get("type", "").lower() in ("noteanchor", "noteref"):
        return len(text_of(link)) <= 5
    return "#" in link.get("target", "") and bool(_NOTE_MARK.fullmatch(text_of(link)))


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
    # A corpus may list the people of all its texts.
    headers = [header for outer in root.iterancestors() for header in outer.iterfind("{*}teiHeader")]
    for person in (each for part in (*headers, root) for each in part.iter("{*}person")):
        name = next(person.iter("{*}persName", "{*}name"), None)
        if key := person.get(f"{_XML}id") or person.get("id"):
            people[key] = _spaced_text(name)
    return people


def _names(text: str, spans: list[Span], people: dict[str, str]) -> Iterator[MarkedName]:
    """The outermost marks that mean one person."""
    reached = 0
    for span in spans:
        mark, written = span.element, text[span.start : span.end]
        if name_of(mark) not in ("persName", "name", "rs") or span.start < reached:
            continue
        keys = [link.rpartition("#")[2] for link in mark.get("ref", "").split()] or [
            mark.get("key", "").strip()
        ]
        # `the miller` is nobody until the file says who.
        is_name = name_of(mark) != "rs" or keys[0] or written[0].isupper()
        if len(keys) == 1 and is_name:
            reached = span.end
            yield MarkedName(span.start, span.end, people.get(keys[0]) or keys[0] or written)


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
        if is_date or name_of(source) == "bibl" or source.get("type") == "firstEdition":
            dated = is_date or source.find(".//{*}date") is None
            loose_text = " ".join(source.xpath("text()")) if dated else ""
            years = [int(year) for year in _YEAR.findall(f"{source.get('when', '')} {loose_text}")[:1]]
            if "first" in kinds:
                first_editions += years
            else:
                is_printed = is_date and "digital" not in kinds
                others += [year for year in years if is_printed or year < _FIRST_E_TEXTS]
    # TextGrid names the first edition in a note, and as its source the collected works.
    for note in root.iterfind("{*}teiHeader/{*}fileDesc//{*}note"):
        if said := cue("front.first_published").search(text := text_of(note)):
            first_editions += map(int, _YEAR.findall(text, said.end())[:1])
    return min(first_editions or others, default="")


def _source(root: Element) -> str:
    for source in root.iterfind("{*}teiHeader//{*}sourceDesc/{*}*"):
        links = [link.get("target", "") for link in source.iter("{*}ref", "{*}ptr")]
        if description := " ".join(filter(None, [_spaced_text(source), *links[:1]])):
            return description
    return ""
