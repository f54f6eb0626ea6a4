"""A novel whose end is in doubt, whatever the bounds model has learnt."""

from pathlib import Path

from engine.readers.document import Document
from engine.transfer.importing import Importer
from engine.transfer.preparing import prepare
from tests.engine.readers.novel_samples import novel, prose

STORY = f"{prose(60)}\n\n{novel()}"
AFTER = f"\n\nAFTERWORD\n\n{prose(1)}"


def add_doubtful(project, before=""):
    text = before + STORY + AFTER
    places = {"start": [(0, 1.0)], "end": [(len(before + STORY), 0.4), (len(text), 0.6)]}
    document = Document(
        text, (0, len(text)), metadata={"title": f"{before}Salt", "language": "en"}, places=places
    )
    return Importer(project).add(
        prepare(document, "salt.txt", project.endings.analyses.analyser()), Path("salt.txt")
    )
