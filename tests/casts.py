"""A little novel with fixed proposals, so that tests of the editor do not depend on the detector."""

import re

import numpy as np

from engine.characters import finding
from engine.characters.model import Proposals, ProposedCharacter
from engine.readers.document import Chapter, Document
from engine.transfer.importing import Importer
from engine.transfer.preparing import prepare

TEXT = """CHAPTER I

"Orla's  here," said Tam
Vey. The old man nodded, and I saw that Orla had come from Dover.

CHAPTER II

"I know," said Miss Quill, and I believed her. Tam gave the old man a coin. Quill laughed.

CHAPTER III

Lolly wrote to Orla 😀 from Dover, and Lolly was answered.
"""
ALIASES = {
    "Orla Quill": ["Orla", "Miss Quill", "Quill"],
    "Tam Vey": [r"Tam\sVey", "Tam"],
    "Lolly": ["Lolly"],
    "Dover": ["Dover"],
}


def propose(project, novel, aliases=ALIASES, doubtful=("Quill",)):
    """Store proposals as a run of the detector would."""
    pattern = "|".join(f"({'|'.join(forms)})" for forms in aliases.values())
    found = list(re.finditer(pattern, project.novels.text(novel)))
    proposals = Proposals(
        [ProposedCharacter(name, "female" if "Orla" in name else "") for name in aliases],
        np.array([match.start() for match in found], np.intp),
        np.array([match.end() for match in found], np.intp),
        np.array([match.lastindex - 1 for match in found], np.intp),
        np.array([match[0] in doubtful for match in found], bool),
    )
    finding.keep(project.store.cache, project.novels.get(novel), proposals)


def add_cast_novel(
    project, text=TEXT, title="The Coin", aliases=ALIASES, names=(), language="en", doubtful=("Quill",)
):
    chapters = tuple(Chapter(match[0], match.start()) for match in re.finditer("(?:CHAPTER|VOLUME) .*", text))
    document = Document(text, (0, len(text)), chapters, {"title": title, "language": language}, tuple(names))
    prepared = prepare(document, f"{title}.txt", project.endings.analyses.analyser())
    novel = Importer(project).add(prepared, project.path.with_name(f"{title}.txt"))
    if aliases:
        propose(project, novel, aliases, doubtful)
    return novel


_FILLER = "The rain went on, and nobody came to the door that day. " * 30 + "\n\n"
FAMILY = (
    ("Then Mr. Vey came in with Tam, and old Arthur drank with Tam. Soon Arthur slept. " + _FILLER) * 30
    + "He died, and was buried. The funeral was on the day that the baby was born. " * 5
    + ("With his hoop little Arthur ran to Orla. Then Orla kissed Arthur, and he laughed. " + _FILLER) * 30
)


def add_family_novel(project):
    """A father and then his son, both proposed as one Arthur."""
    aliases = {"Arthur Vey": ["Arthur", r"Mr\. Vey"], "Tam": ["Tam"], "Orla": ["Orla"]}
    return add_cast_novel(project, FAMILY, "The Veys", aliases)


def span(phrase, nth=0, text=TEXT):
    return list(re.finditer(re.escape(phrase), text))[nth].span()


def counts(project, novel):
    """Each name's mentions: how many in all, and how many confirmed."""
    return {one.name: (one.count, one.confirmed) for one in project.cast.of(novel).characters}
