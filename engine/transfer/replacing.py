"""Replace a text with a better edition, and carry everyone's work over to it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from engine.characters.kinds import MENTION
from engine.characters.model import CONFIRMED, DISPUTED, Section, inside
from engine.characters.sections import sections
from engine.decisions.editions import move_passage, read_span
from engine.decisions.kinds import KINDS
from engine.decisions.ledger import TABLE, value_of
from engine.errors import LostEnding, Problem
from engine.jobs import Progress, in_parallel
from engine.library.kinds import BOUNDS, METADATA, SUCCESSOR
from engine.library.novel import Novel, Volume
from engine.library.search import in_context
from engine.text.alignment import Alignment
from engine.text.language import is_known, language
from engine.transfer.importing import Importer
from engine.transfer.preparing import Prepared, prepare_file
from engine.transfer.remap_offsets import Carrier
from engine.wording import counted
from store.decisions import STANDING
from store.packing import decompress

if TYPE_CHECKING:
    from engine.project import Project

_LEAST_SHARED = 0.5
_ENDING_WORDS, _ENDING_SHARE = 500, 0.1  # the ending is the lesser of these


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
    prepared = prepare_file(analyser, code if is_known(code) else None, path)
    if isinstance(prepared, str):
        raise Problem(f"{path.name}: {prepared}")
    return prepared, Alignment(decompress(old_body), decompress(prepared.text.body), language(code))


def replace_text(
    project: Project, novel: Novel, path: Path, same_ending: bool | None, progress: Progress
) -> Replacement:
    """The file takes the place of each volume that it holds."""
    analyser, bodies = project.endings.analyses.analyser(), project.novels.bodies(novel.id)
    work = [(analyser, novel.language, path, body) for body in bodies]
    compared = list(in_parallel(_read, work, len(work), progress, "Comparing"))
    prepared, aligned = compared[0][0], _held(novel, [alignment for _, alignment in compared])
    if not aligned:
        raise Problem(
            f"{path.name} has too little in common with “{novel.title}”. Add it as a novel instead."
        )
    if any(volume.hash == prepared.text.hash for each in project.novels.all() for volume in each.volumes):
        raise Problem(
            f"{path.name} is in the Library already. Remove it there first, or choose another file."
        )
    first, last = min(aligned, key=novel.volumes.index), max(aligned, key=novel.volumes.index)
    if same_ending is None and last == novel.last and _lacks_ending(last, aligned[last]):
        raise LostEnding(f"{path.name} lacks the ending of “{novel.title}”, by which its labels were given.")

    placed, unplaced = _survey(project, novel, aligned)
    done = {
        volume: [p for p in sections(project, novel) if p.done and p.volume == volume.id]
        for volume in aligned
    }
    is_misread = any(each.text == novel.id for each in project.novels.misread.all())
    with project.edit(f"Replace the text of “{novel.title}”"):
        # Names that the new file marks itself must not contradict the ones that people marked.
        new = Importer(project).add(replace(prepared, names=()) if placed else prepared, path)
        project.decide(SUCCESSOR, [(*key, False) for key in project.decisions.latest(SUCCESSOR, new)])
        carrier = Carrier(project)
        for old, alignment in aligned.items():
            parts = {"opening": old == first, "ending": old == last and same_ending is not False}
            project.decide(SUCCESSOR, [(old.id, prepared.text.hash, parts)])
            carrier.alignments[old.id, new] = alignment
        carrier.follow_replacements()
        novel_id = new if first.id == novel.id else novel.id
        if not is_misread:  # Or else its title is as garbled as its text.
            _keep_details(project, novel, novel_id)
        for old, parts_done in done.items():
            reopened = _reopened(
                project, project.novels.get(novel_id), first.offset, old, parts_done, aligned[old]
            )
            unplaced += [("Names done", f"{part.title} has new or unchecked text.") for part in reopened]
    return Replacement(novel_id, placed, unplaced)


def _held(novel: Novel, alignments: list[Alignment]) -> dict[Volume, Alignment]:
    """The volumes that the new text holds, each in a part of its own."""
    taken, held = np.zeros(len(alignments[0].new), bool), {}
    for volume, alignment in sorted(
        zip(novel.volumes, alignments, strict=True), key=lambda pair: -pair[1].shared
    ):
        words = alignment.partner[alignment.partner >= 0]
        if alignment.shared >= _LEAST_SHARED and taken[words].mean() < _LEAST_SHARED:
            held[volume], taken[words] = alignment, True
    return held


def _lacks_ending(old: Volume, alignment: Alignment) -> bool:
    first, last = np.searchsorted(alignment.old.starts, old.story)
    count = max(min(_ENDING_WORDS, int(_ENDING_SHARE * (last - first))), 1)
    return bool((alignment.partner[last - count : last] >= 0).mean() < _LEAST_SHARED)


def _keep_details(project: Project, old: Novel, new: int) -> None:
    """Those that the old file gave. What people decided has been carried over."""
    decided = {field for _, field in project.decisions.latest(METADATA, new)}
    fields = {"title", "author", "year", *old.fields} - {"source", "licence"} - decided
    with project.edit("", source=TABLE):
        project.novels.describe(
            {new: {name: old.detail(name) for name in sorted(fields) if old.detail(name)}}
        )


def _reopened(
    project: Project, novel: Novel, offset: int, old: Volume, done: list[Section], alignment: Alignment
) -> Iterator[Section]:
    """Those of the old text's finished chapters whose middle does not lie in a finished one now."""
    finished = [(part.start, part.end) for part in sections(project, novel) if part.done]
    for part in done:
        words = np.searchsorted(alignment.old.starts, [part.start - old.offset, part.end - old.offset])
        partners = alignment.partner[slice(*words)]
        places = offset + alignment.new.starts[partners[partners >= 0]]
        if not len(places) or not inside(places, finished)[len(places) // 2]:
            yield part


def _survey(
    project: Project, novel: Novel, aligned: dict[Volume, Alignment]
) -> tuple[int, list[tuple[str, str]]]:
    """How many mentions have a place in the new text, and all that has none."""
    cast = project.cast.of(novel.id)
    mentions = cast.mentions.take((cast.mentions.status == CONFIRMED) | (cast.mentions.status == DISPUTED))
    placed, lost = 0, []
    for (start, end), owner in zip(mentions.spans(), mentions.owners.tolist(), strict=True):
        if (old := novel.volume_at(start)) not in aligned:
            continue
        if aligned[old].name(start - old.offset, end - old.offset):
            placed += 1
        else:
            lost.append((f"Mention of {cast.characters[owner].name}", start, end))
    for old, alignment in aligned.items():
        for row in project.store.decisions.rows(KINDS.keys() - {MENTION, BOUNDS}, [old.id], [STANDING]):
            if value := value_of(row):
                kind = KINDS[row.kind]
                spans = [read_span(row.subject)[0]] if kind.move is move_passage else kind.passages(value)
                gone = (span for span in spans if not alignment.passage(*span))
                lost += [(row.kind.capitalize(), old.offset + start, old.offset + end) for start, end in gone]
    hits = ((what, in_context(novel.id, cast.text, start, end)) for what, start, end in lost)
    return placed, [(what, f"…{hit.before}[{hit.match}]{hit.after}…") for what, hit in hits]
