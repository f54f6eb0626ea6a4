"""Everything that import computes from one file. Runs in workers, on plain inputs."""

from dataclasses import dataclass
from pathlib import Path

from engine.endings.analysis import Analyser, Analysis
from engine.endings.story import Hints
from engine.errors import Problem
from engine.learning.profiles import Profile, make_profile, profile_key
from engine.learning.vectors import is_shipped, shipped
from engine.library.inspections import Inspection
from engine.readers.document import Document, MarkedName
from engine.readers.files import Source, readable_name
from engine.readers.novel import read_novel, read_novels
from engine.text.fingerprint import fingerprint
from engine.text.paragraphs import flow
from engine.text.tokens import tokenise
from store.packing import compress, text_hash
from store.texts import NewText


@dataclass(frozen=True)
class Prepared:
    text: NewText
    analysis: Analysis
    names: tuple[MarkedName, ...]
    inspection: Inspection
    profile: Profile | None  # a language without shipped vectors gets them once it has its own


def prepare(document: Document, file: str, analyser: Analyser) -> Prepared:
    flowed = flow(document.text)
    tokens = tokenise(flowed)
    story = tokens.within([document.story])
    digest = text_hash(document.text)
    code = str(document.metadata.get("language", ""))
    text = NewText(
        hash=digest,
        file=file,
        length=len(document.text),
        words=len(story),
        story=document.story,
        metadata=document.metadata,
        chapters=[(chapter.title, chapter.start) for chapter in document.chapters],
        fingerprint=fingerprint(story),
        body=compress(document.text),
        vocabulary=" ".join(tokens.forms),
    )
    key = analyser.key(((digest, document.story),), code, Hints())
    analysis, profile = analyser.analyse(key, flowed, story, code, Hints(), text.fingerprint), None
    if is_shipped(code):
        profile = make_profile(
            profile_key(((digest, document.story),), shipped(code)), flowed, story, shipped(code)
        )
    return Prepared(text, analysis, document.names, Inspection.of(document, story), profile)


def prepare_file(analyser: Analyser, language: str | None, path: Path) -> Prepared | str:
    """The prepared file, or the reason why it is refused."""
    try:
        return prepare(read_novel(path, language), readable_name(path), analyser)
    except Exception as error:
        return _cause(error)


def prepare_source(
    analyser: Analyser, language: str | None, source: Source
) -> list[tuple[str, Prepared | str]]:
    """The name of each novel that the file holds, and the prepared novel or the reason why it is refused."""
    try:
        return [
            (name, str(read) if isinstance(read, Problem) else prepare(read, name, analyser))
            for name, read in read_novels(source, language)
        ]
    except Exception as error:
        return [(source.name, _cause(error))]


def _cause(error: Exception) -> str:
    if isinstance(error, Problem):
        return str(error)
    # Even a fault of ours must not cost the user the other files.
    return f"It could not be read ({type(error).__name__}: {error}). Try saving it as plain text."
