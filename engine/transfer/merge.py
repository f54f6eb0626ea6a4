"""Take a colleague's work in. Each decision is its maker's, and of two copies of it the newer stays."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import Problem
from engine.jobs import Progress
from engine.team import identities
from engine.team.incoming import Incoming, damaged
from engine.team.kinds import NEVER_MERGED
from engine.team.snapshot import Snapshot
from engine.text.fingerprint import same_work
from engine.transfer.merge_report import MergeReport, contribution
from engine.transfer.remap_offsets import Carrier, count_unplaced
from engine.wording import counted
from store import merging
from store.decisions import WHOLE_PROJECT
from store.merging import Key, Row
from store.project_file import ProjectFile

if TYPE_CHECKING:
    from engine.project import Project


class _Plan:
    """The rows to write. Texts and people that are new here have negative ids until they are added."""

    def __init__(
        self, project: Project, theirs: Snapshot, same: Mapping[str, bool], incoming: Incoming
    ) -> None:
        with project.snapshot():
            self.stamps, ours, me = _stamps(project), Snapshot.of(project.store), project.people.current()
        self.ours, self.theirs, self._incoming = ours, theirs, incoming
        self.who = identities.recognise(ours, theirs, me, same)
        self.texts = {text: -text for text in theirs.texts} | theirs.texts_in(ours)
        self.people = {
            uuid: ours.by_uuid[uuid].id if uuid in ours.by_uuid else -place
            for place, uuid in enumerate(self.who.names, 1)
        }
        self.rows: dict[Key, Row] = {row[:4]: row for row in self.who.corrections}
        for row in theirs.rows:
            self._consider(row)
        self.new_texts = sorted({-row.text for row in self.rows.values() if row.text < 0 and row.value})
        wanted = set(self.new_texts)
        self.rows = {key: row for key, row in self.rows.items() if row.text >= 0 or -row.text in wanted}
        worked_on = {row.text for row in self.rows.values()}
        self.replaced = {old: new for old, new in ours.successors.items() if old in worked_on}

    def _consider(self, row: Row) -> None:
        kind, text, subject = row.kind, self.texts[row.text], row.subject
        if kind in NEVER_MERGED:
            return
        # A merge adds novels, but neither removes one nor brings back one that was removed here.
        if kind == "present" and not (
            row.value == "true" and self.theirs.presence[row.text] and self.ours.presence.get(text, True)
        ):
            return
        key = (kind, text, subject, self.people[self.who.apart.get(row) or self.who.uuids[row.annotator]])
        if row.outranks(self.rows.get(key) or self.ours.by_key.get(key)):
            self.rows[key] = Row(*key, row.value, row.made_at, row.revision)

    def report(self, file: str) -> MergeReport:
        changes = defaultdict(list)
        for key, row in self.rows.items():
            changes[row.annotator].append((self.ours.by_key.get(key), row))
        work = (contribution(self._name(uuid), changes[person]) for uuid, person in self.people.items())
        own_ids = (self.texts[text] for text, present in self.theirs.presence.items() if present)
        theirs = {self.ours.successors.get(text, text) for text in own_ids}
        matched = {text for text in theirs if self.ours.presence.get(text)}
        added = {row.text for row in self.rows.values() if row.kind == "present" and row.value} - matched
        return MergeReport(
            file,
            bool(self.rows),
            self.ours.count_novels(matched),
            self.theirs.count_novels(text for text, own in self.texts.items() if own in added),
            sorted((each for each in work if each.summary), key=lambda each: each.annotator.casefold()),
            list(self.who.doubts.values()) if self.rows else [],
            list(self._remarks(added, theirs - matched - added)) if self.rows else [],
        )

    def _name(self, uuid: str) -> str:
        name, known = self.who.names[uuid], self.ours.by_uuid.get(uuid)
        if known and known.name != identities.unnamed(uuid):
            return known.name
        others = {identities.plain_name(who).casefold() for who in self.ours.people.values()}
        return identities.tagged(name, uuid) if name.casefold() in others else name

    def _remarks(self, added: set[int], removed_here: set[int]) -> Iterator[str]:
        yield from self.who.remarks
        if versions := sum(row.kind == "guideline" and bool(row.value) for row in self.rows.values()):
            yield f"It has {counted(versions, 'new version')} of the guideline. The most recent one applies."
        prints = (self.theirs.fingerprints[-text] for text in added if text < 0)
        if editions := sum(bool(same_work(each, self.ours.fingerprints)) for each in prints):
            yield (
                f"It has another edition of {counted(editions, 'novel')}. Labels stay with the edition that "
                "was read, and are not compared across editions."
            )
        if any(row.kind == "volume" for row in self.rows.values()):
            yield "It joins or separates volumes. A novel in several volumes has the labels of its last."
        reasons = (row.value for row in self.rows.values() if row.kind == "exclusion")
        if excluded := sum(reason not in (None, "false") for reason in reasons):
            yield f"It excludes {counted(excluded, 'novel')} from labelling; the Library shows why."
        if self.replaced:
            yield self._on_replaced_texts()
        if removed := self.ours.count_novels(removed_here):
            yield (
                f"What you removed stays removed: {counted(removed, 'novel')}. Their work on it is stored, "
                "and shows if you add that text again."
            )
        gone = [self.texts[text] for text, present in self.theirs.presence.items() if not present]
        if kept := sum(bool(self.ours.presence.get(text)) for text in gone):
            yield f"What they removed stays here: {counted(kept, 'novel')}."

    def _on_replaced_texts(self) -> str:
        files, lost = sorted(self.ours.texts[old].file for old in self.replaced), 0
        for old, new in self.replaced.items():
            rows = (row for row in self.rows.values() if row.text == old)
            lost += count_unplaced(rows, self._incoming.alignment(old, new))
        left = f", but for {counted(lost, 'mark')} on words that it lacks" if lost else ""
        return (
            f"They worked on {counted(len(files), 'text')} that you have since replaced: "
            f"{', '.join(files)}. That work is carried over to your edition{left}."
        )

    def carry_out(self, project: Project, progress: Progress) -> None:
        texts = {-old: new for old, new in self._incoming.add(self.new_texts).items()}
        writers = {row.annotator for row in self.rows.values()}
        names = {uuid: name for uuid, name in self.who.names.items() if self.people[uuid] in writers}
        ids = identities.welcome(project.store, names)
        people = {self.people[uuid]: ids[uuid] for uuid in names}
        rows = [
            Row(kind, texts.get(text, text), subject, people[annotator], value, made_at, revision)
            for kind, text, subject, annotator, value, made_at, revision in self.rows.values()
        ]
        progress(0, 1, "Merging")
        merging.put_rows(project.store, rows)
        for old, new in self.replaced.items():
            before = [row for row in self.ours.rows if row.text == old]
            Carrier(project, old, new, self._incoming.alignment(old, new)).carry_changes(before)
        for kind, subject, value in self.who.answers:
            project.decide(kind, [(WHOLE_PROJECT, subject, value)])


@contextmanager
def _other_file(project: Project, path: Path) -> Iterator[tuple[ProjectFile, Snapshot]]:
    if path.exists() and path.samefile(project.path):
        raise Problem(f"{path.name} is this very project. Choose the file that your colleague sent.")
    with merging.only_reading(path.resolve()) as file:
        with file.db.snapshot():
            if not merging.is_sound(file):
                raise damaged(path.name)
            snapshot = Snapshot.of(file)
        yield file, snapshot


def _stamps(project: Project) -> dict[str, int]:
    """Of all that a plan depends on."""
    return {topic: stamp for topic, stamp in project.stamps().items() if ":" not in topic}


def preview(project: Project, path: Path, same: Mapping[str, bool], progress: Progress) -> MergeReport:
    with _other_file(project, path) as (source, theirs):
        return _Plan(project, theirs, same, Incoming(source, project.store, progress)).report(path.name)


def merge(project: Project, path: Path, same: Mapping[str, bool], progress: Progress) -> MergeReport:
    """The project is locked only for writing, and for planning again if it was edited meanwhile."""
    with _other_file(project, path) as (source, theirs):
        incoming = Incoming(source, project.store, progress)
        plan = _Plan(project, theirs, same, incoming)
        report = plan.report(path.name)
        if not plan.rows:
            return report
        incoming.check(plan.new_texts)
        with project.store.db.transaction():
            if plan.stamps != _stamps(project):
                plan = _Plan(project, theirs, same, incoming)
                report = plan.report(path.name)
            with project.edit(f"Merge {path.name}", copied=True):
                plan.carry_out(project, progress)
                _check_readable(project, path)
        return report


def _check_readable(project: Project, path: Path) -> None:
    """A decision in the wrong shape must not get in, for the project could no longer be shown."""
    try:
        project.labels.gold()
        project.labels.first_blind()
        project.labels.remarks()
    except (TypeError, KeyError, ValueError, AttributeError) as error:
        raise damaged(path.name) from error
