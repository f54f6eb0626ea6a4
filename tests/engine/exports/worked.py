"""Projects in which people have worked, for the tests of exports."""

import json
from pathlib import Path

import numpy as np

from engine.characters import finding
from engine.characters.model import Proposals, ProposedCharacter
from engine.readers.document import Chapter, Document
from engine.transfer.importing import Importer
from engine.transfer.preparing import prepare

TALE = """Front matter by Orla.

CHAPTER I

🌹 Orla wept. "Orla's  here," said Mr.
Tam Vey. She left <at> once & for all.

CHAPTER II

Tam met Orla by the mill, where the old miller kept his bees. Ned saw Tam.

Advertisement."""


def add_book(project, text=TALE, file="tale.txt", **metadata):
    """With a chapter at each `CHAPTER`. In the tale, the first and last paragraphs are no story."""
    chapters = [Chapter(text[at:].partition("\n")[0], at) for at, _ in spans(text, "CHAPTER")]
    story = (chapters[0].start, text.rindex("\n\n")) if text.startswith("Front") else (0, len(text))
    details = {"title": Path(file).stem.title(), "language": "en"} | metadata
    prepared = prepare(
        Document(text, story, tuple(chapters), details), file, project.endings.analyses.analyser()
    )
    return Importer(project).add(prepared, project.path.with_name(f"source of {file}"))


def spans(text, words):
    return [(at, at + len(words)) for at in range(len(text)) if text.startswith(words, at)]


def propose(project, novel, name):
    """As the detector would, for one name."""
    starts, ends = np.array(spans(project.novels.text(novel), name)).T
    found = Proposals([ProposedCharacter(name, "male")], starts, ends, starts * 0, starts < 0)
    finding.keep(project.store.cache, project.novels.get(novel), found)


def marked_tale(project, file="tale.txt", text=TALE, done=True):
    """Orla and Tam are confirmed, and so is one pronoun. Ned is only proposed."""
    novel = add_book(project, text, file, author="Vey, Ann", year=1850)
    propose(project, novel, "Ned")
    give = project.cast.mentions.give
    key = give(novel, spans(text, "Orla")[1:] + spans(text, "She"), "Orla Quill")
    give(novel, spans(text, "Mr.\nTam Vey") + spans(text, "Tam")[1:], "Tam Vey")
    project.cast.characters.describe(novel, key, gender="female", protagonist=True, note="the heroine")
    if done:
        project.cast.mentions.mark_done(novel)
    return novel


def read_lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def exported(project, name="out.jsonl", **options):
    project.exports.write(path := project.path.with_name(name), **options)
    return read_lines(path)


def write_lines(path, *lines):
    path.write_text("".join(f"{json.dumps(line)}\n" for line in lines), "utf-8")
    return path
