"""TEI: the chapters that are done, with a `persName` for each mention and the cast as a `listPerson`.

Tagged passages may overlap, so they are quoted in the `back`, each in a `div` that points to its tag.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from engine.exports import passages, selecting
from engine.exports.corpus import Add, Corpus, Entry
from engine.exports.marked import MarkedText, Part
from engine.exports.names import Member
from engine.library.novel import Novel
from engine.xml_text import XML_DECLARATION, escaped

_NAMESPACE = 'xmlns="http://www.tei-c.org/ns/1.0"'
_CORPUS_HEADER = """<teiHeader><fileDesc>
<titleStmt><title>Novels with names and passages marked</title></titleStmt>
<publicationStmt><p>Exported from Everafter</p></publicationStmt>
<sourceDesc><p>Each novel's header names its source.</p></sourceDesc>
</fileDesc></teiHeader>
"""
_GAP = '<gap reason="sampling"><desc>Its names are not marked as done.</desc></gap>\n'
_TAG = re.compile("<[^>]*>")


def select(corpus: Corpus) -> list[Novel]:
    done, tagged = ({novel.id for novel in choose(corpus)} for choose in (selecting.done, passages.with_tags))
    corpus.note("TEI holds only the tagged passages of {}.", "novel", count=len(tagged - done))
    return [novel for novel in corpus.novels if novel.id in done or novel.id in tagged]


@contextmanager
def write(corpus: Corpus, path: Path, novels: Sequence[Novel]) -> Iterator[Add]:
    """Several novels make a `teiCorpus`, in which no id occurs twice."""
    is_corpus = len(novels) > 1
    numbers = {novel.id: number for number, novel in enumerate(novels, 1)}
    append = corpus.append

    def add(entry: Entry) -> None:
        members = {owner: one for owner, one in entry.names.members.items() if one.status == "confirmed"}
        prefix = f"n{numbers[entry.novel.id]}." if is_corpus else ""
        append(path, _document, entry.marked, members, passages.excerpts(corpus, entry.novel), prefix)

    append(path, str.encode, XML_DECLARATION + f"<teiCorpus {_NAMESPACE}>\n{_CORPUS_HEADER}" * is_corpus)
    yield add
    append(path, str.encode, "</teiCorpus>\n" * is_corpus)


def _document(
    marked: MarkedText, members: dict[int, Member], tagged: list[passages.Excerpt], prefix: str
) -> bytes:
    ids = {owner: f"{prefix}c{number}" for number, owner in enumerate(members, 1)}
    people = "".join(_person(ids[owner], member) for owner, member in members.items())
    body = "".join(_division(marked, part, ids) for part in marked.parts)
    tags = {tag: f"{prefix}t{number}" for number, tag in enumerate(sorted({one.tag for one in tagged}), 1)}
    header = _header(marked.novel, people, "".join(_category(id, *tag) for tag, id in tags.items()))
    back = "".join(_excerpt(marked.text, one, tags[one.tag]) for one in tagged)
    back = back and f"<back>\n{back}</back>"
    return f"<TEI {_NAMESPACE}>\n{header}<text><body>\n{body}</body>{back}</text>\n</TEI>\n".encode()


def _category(identifier: str, name: str, wording: str) -> str:
    description = f"<catDesc>{_element('term', name)} {escaped(wording)}</catDesc>"
    return f'<category xml:id="{identifier}">{description}</category>\n'


def _excerpt(text: str, excerpt: passages.Excerpt, tag: str) -> str:
    start, end, _, notes = excerpt
    content = [_element("note", note, f' type="{kind}"') for kind, note in notes.items()]
    content += [_element("p", line.strip()) for line in text[start:end].split("\n")]
    return "\n".join(
        [f'<div type="passage" ana="#{tag}" n="{start}-{end}">', *filter(None, content), "</div>\n"]
    )


def _division(marked: MarkedText, part: Part, ids: dict[int, str]) -> str:
    if not part.is_finished:
        return f'<div type="chapter">{_GAP}</div>\n'
    attributes = "" if part.title is None else f' type="chapter" n="{escaped(part.title)}"'
    return f"<div{attributes}>\n{_paragraphs(_marked_lines(marked, part, ids), part.title or '')}</div>\n"


def _marked_lines(marked: MarkedText, part: Part, ids: dict[int, str]) -> list[str]:
    """A pronoun refers to a person without naming one, which makes it an `rs`."""
    text, pieces, at, mentions = marked.text, [], part.start, marked.mentions
    own = mentions.touching(part.start, part.end)
    columns = (mentions.starts, mentions.ends, mentions.owners, marked.pronouns)
    for first, last, owner, is_pronoun in zip(*(column[own].tolist() for column in columns), strict=True):
        opening, closing = ('rs type="person"', "rs") if is_pronoun else ("persName", "persName")
        name = _content(text[first:last]).replace("\n", " ")
        pieces += [_content(text[at:first]), f'<{opening} ref="#{ids[owner]}">{name}</{closing}>']
        at = last
    lines = ("".join(pieces) + _content(text[at : part.end])).split("\n")
    return list(filter(None, map(str.strip, lines)))


def _content(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _paragraphs(lines: list[str], title: str) -> str:
    """The lines with which a chapter's title begins are its heads."""
    heads, rest = 0, _letters(_content(title))
    for line in lines[:-1]:
        letters = _letters(_TAG.sub("", line))
        if not letters or not rest.startswith(letters):
            break
        heads, rest = heads + 1, rest.removeprefix(letters)
    return "".join(
        [
            *(f"<head>{line}</head>\n" for line in lines[:heads]),
            *(f"<p>{line}</p>\n" for line in lines[heads:]),
        ]
    )


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()


def _element(name: str, content: object, attributes: str = "") -> str:
    return f"<{name}{attributes}>{escaped(content)}</{name}>" if content else ""


def _person(identifier: str, member: Member) -> str:
    roles = " ".join(role for role in ("protagonist", "narrator") if getattr(member, role))
    facts = {"xml:id": identifier, "sex": member.gender, "role": roles}
    attributes = "".join(f' {name}="{value}"' for name, value in facts.items() if value)
    aliases = (_element("persName", one, ' type="alias"') for one in member.aliases if one != member.name)
    notes = _element("note", member.figure, ' type="figure"') + _element("note", member.note)
    return f"<person{attributes}>{_element('persName', member.name)}{''.join(aliases)}{notes}</person>\n"


def _header(novel: Novel, people: str, tags: str) -> str:
    title, author = _element("title", novel.title), _element("author", novel.author)
    licence = _element("licence", novel.fields.get("licence"))
    availability = f"<availability>{licence}</availability>" if licence else ""
    source = _element("bibl", novel.fields.get("source"))
    dated = f'<bibl type="firstEdition">{title}{author}{_element("date", novel.year)}</bibl>'
    tongue = f'<langUsage><language ident="{escaped(novel.language)}"/></langUsage>' if novel.language else ""
    cast = f"<particDesc><listPerson>\n{people}</listPerson></particDesc>" if people else ""
    taxonomy = tags and f"<encodingDesc><classDecl><taxonomy>\n{tags}</taxonomy></classDecl></encodingDesc>\n"
    return f"""<teiHeader>
<fileDesc>
<titleStmt>{title}{author}</titleStmt>
<publicationStmt><authority>Exported from Everafter</authority>{availability}</publicationStmt>
<sourceDesc>{source}{dated}</sourceDesc>
</fileDesc>
{taxonomy}<profileDesc>{tongue}{cast}</profileDesc>
</teiHeader>
"""
