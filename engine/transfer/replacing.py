"""Replace a text with a better edition, and carry everyone's work over to it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from engine.characters.model import CONFIRMED, DISPUTED, Section, inside
from engine.characters.sections import sections
from engine.errors import Problem
from engine.jobs import Progress, in_parallel
from engine.library.novel import Novel, Volume
from engine.library.search import in_context
from engine.text.alignment import Alignment
from engine.text.language import language
from engine.transfer.importing import Importer
from engine.transfer.preparing import Prepared, prepare_file
from engine.transfer.remap_offsets import Carrier
from engine.wording import counted
from store.merging import REPLACING
from store.packing import decompress

if TYPE_CHECKING:
    from engine.project import Project

_LEAST_SHARED = 0.5


@dataclass(frozen=True)
class Replacement:
    novel: int  # its id changes with its first volume
    mentions: int  # how many were carried over
    unplaced: list[tuple[str, str]]  # what found no place, and its passage in the old text

    @property
    def summary(self) -> str:
        left = f" {counted(len(self.unplaced), 'mark')} found no place." if self.unplaced else ""
        mentions = counted(self.mentions, "mention")
        return f"Replaced the text, and carried over its labels, notes, evidence and {mentions}.{left}"


def _read(work: tuple[Any, ...]) -> tuple[Prepared, Alignment]:
    analyser, code, path, old_body = work
    prepared = prepare_file(analyser, code or None, path)
    if isinstance(prepared, str):
        raise Problem(f"{path.name}: {prepared}")
    return prepared, Alignment(decompress(old_body), decompress(prepared.text.body), language(code))


def replace_text(project: Project, novel: Novel, path: Path, progress: Progress) -> Replacement:
    """Of several volumes, the one that the file has most in common with is replaced."""
    analyser, bodies = project.endings.analyses.analyser(), project.novels.bodies(novel.id)
    work = [(analyser, novel.language, path, body) for body in bodies]
    compared = zip(novel.volumes, in_parallel(_read, work, len(work), progress, "Comparing"), strict=True)
    old, (prepared, alignment) = max(compared, key=lambda pair: pair[1][1].shared)
    if alignment.shared < _LEAST_SHARED:
        raise Problem(
            f"{path.name} has too little in common with “{novel.title}”. Add it as a novel instead."
        )
    if any(volume.hash == prepared.text.hash for each in project.novels.all() for volume in each.volumes):
        raise Problem(
            f"{path.name} is in the Library already. Remove it there first, or choose another file."
        )

    placed, unplaced = _survey(project, novel, old, alignment)
    done = [part for part in sections(project, novel) if part.done and part.volume == old.id]
    with project.edit(f"{REPLACING} “{novel.title}”"):
        if known := project.store.texts.with_hash(prepared.text.hash):
            _withdraw_all(project, known)
        # Names that the new file marks itself must not contradict the ones that people marked.
        new = Importer(project).add(replace(prepared, names=()) if placed else prepared, path)
        project.decide("present", [(old.id, "", False)])
        Carrier(project, old.id, new, alignment).carry_all()
        novel_id = new if old.id == novel.id else novel.id
        details = ["title", "author", "year", *novel.fields.keys() - {"source", "licence"}]
        project.novels.describe(
            {novel_id: {name: novel.detail(name) for name in details if novel.detail(name)}}
        )
        reopened = _reopened(project, project.novels.get(novel_id), old, done, alignment)
        unplaced += [("Names done", f"{part.title} has new or unchecked text.") for part in reopened]
    return Replacement(novel_id, placed, unplaced)


def _reopened(
    project: Project, novel: Novel, old: Volume, done: list[Section], alignment: Alignment
) -> Iterator[Section]:
    """Those of the old text's finished chapters whose middle does not lie in a finished one now."""
    finished = [(part.start, part.end) for part in sections(project, novel) if part.done]
    for part in done:
        words = np.searchsorted(alignment.old.starts, [part.start - old.offset, part.end - old.offset])
        partners = alignment.partner[slice(*words)]
        # The new text starts where the old one did.
        places = old.offset + alignment.new.starts[partners[partners >= 0]]
        if not len(places) or not inside(places, finished)[len(places) // 2]:
            yield part


def _withdraw_all(project: Project, text: int) -> None:
    """An edition that was in the project before has work that has been revised since."""
    decisions = project.store.decisions
    for kind in set(decisions.kinds(text)) - {"present"}:
        for made in decisions.read(kind, text):
            decisions.write(kind, made.annotator, [(text, made.subject, None)])


def _survey(
    project: Project, novel: Novel, old: Volume, alignment: Alignment
) -> tuple[int, list[tuple[str, str]]]:
    """How many mentions have a place in the new text, and all that has none."""
    cast = project.cast.of(novel.id)
    mentions = cast.mentions.take((cast.mentions.status == CONFIRMED) | (cast.mentions.status == DISPUTED))
    marks: list[tuple[str, int, int, Callable[[int, int], object]]] = [
        (f"Mention of {cast.characters[owner].name}", start, end, alignment.name)
        for (start, end), owner in zip(mentions.spans(), mentions.owners.tolist(), strict=True)
    ]
    for passages in project.labels.evidence(novel.id).values():
        marks += [("Evidence", start, end, alignment.passage) for start, end in passages]
    if ending := project.endings.analyses.hints()[novel.id].ending:
        marks.append(("Ending", *ending, alignment.passage))
    placed, unplaced = 0, []
    for what, start, end, place in marks:
        if novel.volume_at(start) != old:
            continue
        if place(start - old.offset, end - old.offset):
            placed += place == alignment.name
        else:
            hit = in_context(novel.id, cast.text, start, end)
            unplaced.append((what, f"…{hit.before}[{hit.match}]{hit.after}…"))
    return placed, unplaced
