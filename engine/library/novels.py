"""The project's novels: reading them, and the user's corrections."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import Problem
from engine.jobs import Progress, quietly
from engine.library.kinds import AUTHOR, BOUNDS, EXCLUSION, METADATA, PRESENT, VOLUME
from engine.library.misreadings import Misreadings
from engine.library.novel import LABEL_FIELDS, VOLUME_BREAK, Novel
from engine.library.search import Hit, search
from engine.library.shelf import Shelf
from engine.manager import Manager, remembered
from engine.readers.document import Chapter
from engine.text.language import checked_code
from engine.text.paragraphs import flow
from engine.text.tokens import word_starts
from engine.wording import counted
from store.cache import key_of
from store.packing import decompress

if TYPE_CHECKING:
    from engine.library.inspections import Inspections
    from engine.project import Project
    from engine.readers.novel_matching import Known
    from engine.transfer.importing import ImportReport
    from engine.transfer.replacing import Replacement

TOPICS = (PRESENT, VOLUME, BOUNDS, EXCLUSION, METADATA, AUTHOR)


def join_bodies(bodies: Iterable[bytes]) -> str:
    """A novel's text from `Novels.bodies`, as a worker makes it."""
    return VOLUME_BREAK.join(map(decompress, bodies))


class Novels(Manager):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._shelf = Shelf(project)
        self.misread = Misreadings(project)

    @cached_property
    def inspections(self) -> Inspections:
        from engine.library.inspections import Inspections

        return Inspections(self.project)

    @remembered(*TOPICS)
    def by_id(self) -> dict[int, Novel]:
        return {novel.id: novel for novel in self._shelf.assemble()}

    @remembered(*TOPICS)
    def of_volumes(self) -> dict[int, Novel]:
        """By the id of each source text in the Library."""
        return {volume.id: novel for novel in self.all() for volume in novel.volumes}

    def all(self) -> list[Novel]:
        return list(self.by_id().values())

    def included(self) -> list[Novel]:
        return [novel for novel in self.all() if novel.exclusion is None]

    def get(self, novel: int) -> Novel:
        if (found := self.by_id().get(novel)) is None:
            raise Problem("That novel is no longer in the project. Choose another.")
        return found

    def find(self, name: str) -> Novel:
        """The one novel with that file name or title."""
        wanted = name.strip().casefold()
        found = [novel for novel in self.all() if wanted in (novel.file.casefold(), novel.title.casefold())]
        if not found:
            near = get_close_matches(
                name, [each for novel in self.all() for each in (novel.title, novel.file)], 1, 0.4
            )
            hint = f"Did you mean “{near[0]}”?" if near else "Give its title or file name."
            raise Problem(f"No novel is called “{name}”. {hint}")
        if len(found) > 1:
            raise Problem(
                f"{len(found)} novels are called “{name}”. Give a file name, such as {found[0].file}."
            )
        return found[0]

    def bodies(self, novel: int) -> list[bytes]:
        return [self.store.texts.body(volume.id) for volume in self.get(novel).volumes]

    def text(self, novel: int) -> str:
        return join_bodies(self.bodies(novel))

    def chapters(self, novel: int) -> list[Chapter]:
        return [
            Chapter(title, volume.offset + start)
            for volume in self.get(novel).volumes
            for title, start in self.store.texts.chapters(volume.id)
        ]

    def field_names(self) -> list[str]:
        return sorted({name for novel in self.all() for name in novel.fields}, key=str.casefold)

    def known(self) -> list[Known]:
        """What a table's rows can be matched by."""
        from engine.readers.novel_matching import Known

        return [
            Known(
                novel.id,
                tuple(volume.file for volume in novel.volumes),
                novel.title,
                novel.author,
                novel.year,
            )
            for novel in self.all()
        ]

    def search(self, phrase: str) -> Iterator[list[Hit]]:
        """The hits of one novel after another. Case is ignored, and a word may end in `*`."""
        return search(self, phrase)

    def add(
        self,
        paths: Iterable[str | Path],
        language: str | None = None,
        metadata: str | Path | None = None,
        progress: Progress = quietly,
        *,
        overwrite: bool = False,
        revive: bool = False,
    ) -> ImportReport:
        """Import files and folders. A file that cannot be read is listed in the report, not raised.

        With `overwrite`, the table also replaces details that were set by hand. A novel that was removed
        comes back if its file is the only one given, or with `revive`.
        """
        table = Path(metadata) if metadata else None
        code = checked_code(language) if language else None
        return self.project.transfer.import_novels(
            list(map(Path, paths)), code, table, overwrite, revive, progress
        )

    def replace_text(
        self, novel: int, path: str | Path, progress: Progress = quietly, *, same_ending: bool | None = None
    ) -> Replacement:
        """Put a better edition in a novel's place. Labels, notes and mentions move over to it.

        If it lacks the ending, this raises `LostEnding`, unless `same_ending` says whether labels still hold.
        """
        return self.project.transfer.replace_text(self.get(novel), Path(path), same_ending, progress)

    def describe(self, changes: Mapping[int, Mapping[str, str | int | None]]) -> None:
        """Set metadata: novel id to field to value. An empty value clears the field."""
        novels = self.by_id()
        with self.project.edit(f"Edit the details of {self._name(list(changes))}"):
            rows = [
                (novel, field, checked)
                for novel, fields in changes.items()
                for field, value in fields.items()
                if (checked := _checked(field, value)) != novels[novel].detail(field)
            ]
            self.project.decide(METADATA, rows)

    def move_story(self, novel: int, start: int | None = None, end: int | None = None) -> None:
        """Move the start or end of the story, in the volume in which that offset of the novel lies."""
        book = self.get(novel)
        volume = book.volume_at(start if start is not None else (end or 0) - 1)
        start = volume.story[0] if start is None else max(start - volume.offset, 0)
        end = volume.story[1] if end is None else min(end - volume.offset, volume.length)
        words = len(word_starts(flow(self.store.texts.read(volume.id))[start:end])) if start < end else 0
        if not words:
            raise Problem("That would leave no story. Its start must come before its end.")
        with self.project.edit(f"Move the story bounds of “{book.title}”"):
            self.project.decide(BOUNDS, [(volume.id, "", {"start": start, "end": end, "words": words})])

    def join(self, novels: Sequence[int], title: str = "") -> None:
        """Make one novel of several, in this order, with the first's details and the last's label."""
        volumes = [volume for novel in dict.fromkeys(novels) for volume in self.get(novel).volumes]
        if len(set(novels)) < 2:
            raise Problem("Joining takes at least two volumes. Select them all first.")
        name = key_of([volume.hash for volume in volumes])
        with self.project.edit(f"Join {len(volumes)} volumes of “{self.get(novels[0]).title}”"):
            self.project.decide(
                VOLUME,
                [(volume.id, "", {"set": name, "position": at}) for at, volume in enumerate(volumes)],
            )
            if title.strip():
                self.describe({novels[0]: {"title": title}})

    def split(self, novel: int) -> None:
        book = self.get(novel)
        with self.project.edit(f"Separate the volumes of “{book.title}”"):
            self.project.decide(VOLUME, [(volume.id, "", False) for volume in book.volumes])

    def remove(self, novels: Sequence[int]) -> None:
        """Their labels stay in the file, and come back with undo or with another import of the text."""
        rows = [(volume.id, "", False) for novel in novels for volume in self.get(novel).volumes]
        with self.project.edit(f"Remove {self._name(novels)}"):
            self.project.decide(PRESENT, rows)

    def exclude(self, novels: Sequence[int], reason: str | None) -> None:
        """Leave novels out of labelling and training. A reason of None takes them in again."""
        if reason is not None and not reason.strip():
            raise Problem("An exclusion needs a reason, such as “a collection” or “a fragment”.")
        with self.project.edit(f"{'Exclude' if reason else 'Include'} {self._name(novels)}"):
            self.project.decide(EXCLUSION, [(self.get(novel).id, "", reason or False) for novel in novels])

    def _name(self, novels: Sequence[int]) -> str:
        return f"“{self.get(novels[0]).title}”" if len(novels) == 1 else counted(len(novels), "novel")


def _checked(field: str, value: str | int | None) -> str | int:
    if field.strip().casefold() in LABEL_FIELDS:
        raise Problem(f"A field cannot be called “{field}”: labels are given on the Review page.")
    text = "" if value is None else str(value).strip()
    if field == "year" and text:
        if not re.fullmatch(r"-?[0-9]{1,4}", text):
            raise Problem(f"“{text}” is not a year. Give one number, such as 1847.")
        return int(text)
    return checked_code(text) if field == "language" and text else text
