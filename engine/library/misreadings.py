"""The texts that version 0.2.0 misread. Stored texts never change, so their files must be read again."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from engine.errors import DamagedPart, Problem, StorageProblem
from engine.jobs import Progress, quietly
from engine.manager import Manager
from engine.wording import counted
from store.state import MISREAD

_SAMPLE = 60_000
# What Windows-1252 makes of the accents and quotation marks of UTF-8, the Mac and DOS.
_GARBLE = re.compile("[ÂÃÐÑÒÓÔÕŠŽŸšžƒˆ‰]|â€|[a-z][‚„”][a-z]")


class Misread(NamedTuple):
    text: int
    file: str
    cause: str


@dataclass
class Rereading:
    replaced: int = 0
    # Each pairs a kind of remark with the remark.
    remarks: list[tuple[str, str]] = field(default_factory=list)

    @property
    def summary(self) -> str:
        carried = ", and carried over labels, notes and mentions" if self.replaced else ""
        return f"Replaced {counted(self.replaced, 'text')}{carried}."


def misreading_of(text: str, file: str) -> str | None:
    sample = text[max(len(text) - _SAMPLE, 0) // 2 :][:_SAMPLE]
    if file.lower().endswith((".xml", ".tei")):
        # Chinese needs no spaces either.
        if 20 * (len(sample.split()) + 1) < len(sample.encode("ascii", "ignore")):
            return "Its words are run together."
        if 2 * (sample.count(" ,") + sample.count(" .")) > sample.count(",") + sample.count("."):
            return "Its punctuation and endings such as n't stand apart from their words."
    return "Its accents or quotation marks are garbled." if _is_garbled(text) else None


def _is_garbled(text: str) -> bool:
    """Whether the text was read as Windows-1252, but is in another encoding."""
    from engine.readers.decoding import decode

    try:
        return bool(_GARBLE.search(text)) and decode(text.encode("cp1252")) != text
    except UnicodeEncodeError:
        return False
    except Problem:
        return True


class Misreadings(Manager):
    def may_exist(self) -> bool:
        """Tells at once, where `all` may first have to read every text."""
        found = self.store.state.get(MISREAD)
        return found is True or bool(found and self.all())

    def all(self, progress: Progress = quietly) -> list[Misread]:
        found = self.store.state.get(MISREAD)
        volumes = [volume for novel in self.project.novels.all() for volume in novel.volumes] if found else []
        if found is True:
            found = {}
            for done, volume in enumerate(volumes):
                progress(done, len(volumes), "Checking the texts")
                with suppress(DamagedPart):  # That is for `check` to report.
                    if cause := misreading_of(self.store.texts.read(volume.id), volume.file):
                        found[volume.hash] = cause
            with suppress(StorageProblem):  # A read-only project is looked through each time.
                self.store.state.set(MISREAD, found)
        return [Misread(each.id, each.file, found[each.hash]) for each in volumes if each.hash in found]

    def keep(self) -> None:
        """Leave them as they are, and point them out no more."""
        self.store.state.set(MISREAD, {})

    def replace(self, paths: Iterable[str | Path] = (), progress: Progress = quietly) -> Rereading:
        """Each with the file of its name: in these files and folders, or else where it was added from."""
        from engine.readers.files import novel_files, readable_name

        given = novel_files(map(Path, paths))
        known = [path for path in self.store.state.origins() if path.is_file()]
        files = {readable_name(path): path for path in (*known, *given)}
        report, misread = Rereading(), self.all(progress)
        for done, each in enumerate(misread):
            progress(done, len(misread), "Replacing texts")
            if each.file not in files:
                report.remarks.append(("Not found", each.file))
                continue
            novel = self.project.novels.of_volumes()[each.text]
            try:
                replacement = self.project.novels.replace_text(novel.id, files[each.file])
            except StorageProblem:
                raise
            except Problem as problem:
                report.remarks.append(("Not replaced", str(problem)))
            else:
                report.replaced += 1
                report.remarks += [(what, f"{each.file}: {where}") for what, where in replacement.unplaced]
        return report
