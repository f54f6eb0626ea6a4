"""Work for colleagues, built as fresh files so that nothing comes along unasked."""

from __future__ import annotations

from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import uuid4

from engine.characters import sections
from engine.codebook.kinds import WORD
from engine.codebook.visibility import BLIND_ONLY, HANDOUT
from engine.decisions import namesakes
from engine.decisions.kinds import KINDS, Scope
from engine.decisions.ledger import value_of
from engine.decisions.people import INVITED
from engine.errors import Problem
from engine.files import SUFFIX, safe_name
from engine.jobs import Progress
from engine.library.kinds import NEUTRAL_FIELDS
from engine.library.novel import Novel
from engine.readers.files import readable
from engine.team import register
from engine.team.allocation import Allocation, SampledChapter
from engine.team.kinds import MESSAGE, OWN_SHARE
from store import copying, other_files
from store.annotators import Annotator
from store.cache import key_of
from store.decisions import STANDING, WHOLE_PROJECT, Row
from store.project_file import ProjectFile

if TYPE_CHECKING:
    from engine.project import Project


@dataclass(frozen=True)
class _Parcel:
    """What goes into one colleague's file."""

    id: str
    colleague: dict[str, str]  # UUID to name; empty if they are to be asked
    novels: list[Novel]
    rows: list[Row]
    people: dict[int, Annotator]
    sample: dict[str, list[list[int]]]
    rank: int

    @property
    def texts(self) -> list[int]:
        return sorted(volume.id for novel in self.novels for volume in novel.volumes)


def file_name(project: Project, colleague: str) -> str:
    return f"{project.path.stem} for {safe_name(colleague) or 'a colleague'}{SUFFIX}"


def hand_out(
    project: Project,
    target: Path,
    shares: Allocation,
    with_work: bool,
    assisted: bool,
    message: str,
    progress: Progress,
) -> list[Path]:
    paths = _paths(project, target, list(shares.colleagues))
    with project.snapshot():
        parcels = _parcels(project, shares, with_work, assisted)
    total, before = sum(len(parcel.texts) for parcel in parcels), 0

    def on_copied(done: int) -> None:
        progress(before + done, total, "Copying novels")

    with ExitStack() as stack:
        scratches = [stack.enter_context(project.writing(path)).resolve() for path in paths]
        progress(0, 1, "Preparing the search")
        _start_files(project, scratches, {text for parcel in parcels for text in parcel.texts})
        for scratch, parcel in zip(scratches, parcels, strict=True):
            copying.copy_texts(project.path, scratch, parcel.texts, on_copied)
            _add_decisions(
                scratch, parcel, with_work, {BLIND_ONLY: not assisted, MESSAGE: readable(message).strip()}
            )
            before += len(parcel.texts)
        if shares.own:
            project.store.state.set(OWN_SHARE, shares.own)
            project.team.review_own_share()
    for path, parcel in zip(paths, parcels, strict=True):
        register.enter(project, parcel.id, path.name, parcel.colleague, parcel.novels)
    return paths


def _paths(project: Project, target: Path, colleagues: list[str]) -> list[Path]:
    if target.suffix.lower() == SUFFIX:
        if colleagues[1:]:
            raise Problem(f"Each colleague gets a file of their own. Name a folder instead of {target.name}.")
        return [target]
    paths = [target / file_name(project, name) for name in colleagues]
    if len({path.name.casefold() for path in paths}) < len(paths):
        raise Problem("Two of these names would give one file name. Make them differ in a letter.")
    try:
        target.mkdir(exist_ok=True)
    except OSError as error:
        raise Problem(
            f"{target.name} cannot be used as a folder ({error.strerror}). Choose another."
        ) from error
    return paths


def _parcels(project: Project, shares: Allocation, with_work: bool, assisted: bool) -> list[_Parcel]:
    rows = _travelling_rows(project, with_work, assisted)
    sample, rank = _sampled_ranges(project, shares.chapters), project.store.decisions.top_rank()
    people = {
        who.id: who if with_work else who._replace(name=namesakes.unnamed(who.uuid))
        for who in project.people.all().values()
    }
    return [
        _Parcel(
            uuid4().hex,
            _invitee(project, name),
            list(map(project.novels.get, ids)),
            rows,
            people,
            sample,
            rank,
        )
        for name, ids in shares.colleagues.items()
    ]


def _travelling_rows(project: Project, with_work: bool, assisted: bool) -> list[Row]:
    # Typical words may sway a blind reader of novels, but a search for passages starts from them.
    store, tags = project.store, tuple(f"{tag.id}\t" for tag in project.codebook.of_passages())

    def travels(row: Row) -> bool:
        kind = KINDS[row.kind]
        if not project.codebook.covers(row):
            return False
        if row.kind == WORD and (assisted or row.subject.startswith(tags)):
            return value_of(row) is not False
        if kind.is_suggestion:
            return assisted
        return kind.handed_out(row.subject) or (with_work and kind.scope != Scope.LOCAL)

    return [row for row in store.decisions.rows(KINDS, None, [STANDING]) if row.value and travels(row)]


def _sampled_ranges(project: Project, chapters: list[SampledChapter]) -> dict[str, list[list[int]]]:
    ranges: dict[str, list[list[int]]] = {}
    for novel, start, end in chapters:
        volume = project.novels.get(novel).volume_at(start)
        ranges.setdefault(volume.hash, []).append([start - volume.offset, end - volume.offset])
    return ranges


def _invitee(project: Project, name: str) -> dict[str, str]:
    """A colleague keeps one UUID over all hand-outs, even before any of them has come back."""
    if not name:
        return {}
    known, founder = project.people.find(name), project.people.all()[min(project.people.all())]
    return {known.uuid: known.name} if known else {key_of(founder.uuid, name.casefold()): name}


def _start_files(project: Project, paths: list[Path], texts: set[int]) -> None:
    """One search index serves all, since any colleague might have been dealt any of these texts."""
    for path in paths:
        ProjectFile(path, "rwc", 0).db.close()
    copying.copy_index(project.path, paths[0], only=texts)
    for path in paths[1:]:
        copying.copy_index(paths[0], path)


def _add_decisions(path: Path, parcel: _Parcel, with_work: bool, state: dict[str, object]) -> None:
    held = {WHOLE_PROJECT, *parcel.texts}
    rows = [row for row in parcel.rows if row.text in held]
    file = ProjectFile(path, "rw", 0)
    with closing(file.db), file.db.transaction():
        if not with_work:
            copying.keep_details(file.db, NEUTRAL_FIELDS)
        other_files.copy_decisions(file, rows, parcel.people)
        file.decisions.raise_rank(parcel.rank)
        for key, value in (state | {sections.SAMPLE: parcel.sample, HANDOUT: parcel.id}).items():
            file.state.set(key, value)
        for uuid in parcel.colleague:
            file.state.set(INVITED, namesakes.welcome(file, parcel.colleague)[uuid])
