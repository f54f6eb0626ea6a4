"""Read a colleague's file, and fill one for a colleague."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from store.annotators import Annotator
from store.copying import vocabularies
from store.decisions import Row
from store.errors import Problem
from store.packing import to_json
from store.project_file import ProjectFile
from store.texts import NewText, Text


@contextmanager
def only_reading(path: Path, patience: float = 30) -> Iterator[ProjectFile]:
    if not path.is_file():
        cause = "is a folder" if path.is_dir() else "does not exist"
        raise Problem(f"{path.name} {cause}. Choose the project file that your colleague sent.")
    file = ProjectFile(path, "ro", patience)
    with closing(file.db):
        yield file


def unindexed_texts(file: ProjectFile, texts: Iterable[int]) -> Iterator[NewText]:
    """As import made them, but for their vocabulary."""
    known, fingerprints = file.texts.all(), file.texts.fingerprints()
    for text in (known[each] for each in texts):
        yield NewText(
            hash=text.hash,
            file=text.file,
            length=text.length,
            words=text.words,
            story=text.story,
            metadata=text.metadata,
            chapters=file.texts.chapters(text.id),
            fingerprint=fingerprints[text.id],
            body=file.texts.body(text.id),
            vocabulary="",
        )


def copy_some_texts(
    source: ProjectFile, fresh: ProjectFile, texts: Sequence[Text], whole: Collection[int]
) -> None:
    """Under the same ids. Of those that are not to be `whole`, only what they are known by."""
    words = vocabularies(source.db, whole)
    for text in texts:
        if text.id in whole:
            # The next id is the one after the highest so far.
            fresh.db.run("DELETE FROM sqlite_sequence WHERE name = 'texts'")
            fresh.db.run("INSERT INTO sqlite_sequence VALUES ('texts', ?)", [text.id - 1])
            [new] = unindexed_texts(source, [text.id])
            fresh.texts.add(replace(new, vocabulary=words.get(text.id, "")), [])
        else:
            row = [*text[:5], *text.story, to_json({})]
            fresh.db.run("INSERT INTO texts VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)


def copy_decisions(fresh: ProjectFile, rows: Sequence[Row], people: Mapping[int, Annotator]) -> None:
    """With their makers, and without history."""
    makers = sorted({row.annotator for row in rows})
    ids = {who: fresh.annotators.add(people[who].name, people[who].uuid).id for who in makers}
    fresh.decisions.copy_in([row._replace(annotator=ids[row.annotator]) for row in rows])
