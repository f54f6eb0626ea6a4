"""Take in the work in a colleague's file."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from engine.decisions.kinds import KINDS
from engine.decisions.ledger import is_sound
from engine.decisions.merging import merged, travelling
from engine.errors import Problem
from engine.jobs import Progress
from engine.library.kinds import PRESENT, SUCCESSOR, VOLUME
from engine.library.lineage import Lineage
from engine.team.kinds import CAME_BACK
from engine.text.fingerprint import Works
from engine.transfer.identities import Identities
from engine.transfer.incoming import Incoming, damaged
from engine.transfer.merge_report import MergeReport, contributions
from engine.transfer.remap_offsets import Carrier
from engine.wording import counted
from store.decisions import WHOLE_PROJECT, Row
from store.other_files import only_reading
from store.packing import now

if TYPE_CHECKING:
    from engine.project import Project


class _Plan:
    """What to write. A text that is new here has its id in their file, negated, until it is added."""

    def __init__(
        self, project: Project, theirs: Incoming, same: Mapping[str, bool], carrier: Carrier
    ) -> None:
        self._project, self._theirs, self._carrier, store = project, theirs, carrier, project.store
        with project.snapshot():
            self.stamps, ours, self._texts = _stamps(project), store.decisions.rows(KINDS), store.texts.all()
            self._presence = {
                text: is_there for (text, _), is_there in project.decisions.latest(PRESENT).items()
            }
            self._sets, me = project.decisions.latest(VOLUME), project.people.current()
            known = {text.hash: text.id for text in self._texts.values()}
            self._ids = {text.id: known.get(text.hash, -text.id) for text in theirs.texts.values()}
            self._texts |= {own: theirs.texts[text] for text, own in self._ids.items() if own < 0}
            rows = [
                row._replace(text=self._ids.get(row.text, WHOLE_PROJECT)) for row in travelling(theirs.rows)
            ]
            self._lineage = Lineage([*ours, *rows], self._texts)
            self._choose_texts()
            rows = [row for row in rows if row.text >= 0 or -row.text in self.new_texts]
            self._who = Identities(project, theirs.people, rows, ours, same)
        self._me = me.id if me else None
        self.changes = merged(ours, self._who.translated(rows), self._texts, self._is_seen)
        if not all(map(is_sound, self.changes.added)):
            raise damaged(theirs.name)
        self.is_empty = not self.changes.added and not self._added

    def _choose_texts(self) -> None:
        """A merge adds novels, but never removes one, brings one back, or sets an edition beside its twin."""
        self._shown = {self._ids[text] for text, is_there in self._theirs.presence.items() if is_there}
        kin = {
            text: {text, *(route.new for route in self._lineage.routes(text))} for text in self._ids.values()
        }
        strange = {text for text in self._shown if kin[text].isdisjoint(self._presence)}
        self._lacking = {text for text in strange if text < 0 and -text not in self._theirs.fingerprints}
        self._added = strange - self._lacking
        self._matched = {own for text in self._shown for own in kin[text] if self._presence.get(own)}
        self._removed_here = {text for text in self._shown - strange if kin[text].isdisjoint(self._matched)}
        wanted = (text for text in kin if text in self._added or not kin[text].isdisjoint(self._presence))
        self.new_texts = {-text for text in wanted if -text in self._theirs.fingerprints}

    def _is_seen(self, row: Row) -> bool:
        """Nothing needs offering in a novel that is new here, or to the person who decided it."""
        is_new = row.text not in self._presence if row.text != WHOLE_PROJECT else not self._presence
        return is_new or row.annotator == self._me

    def report(self, file: str) -> MergeReport:
        self.offers = self._project.team.offers.among(self.changes, self._texts, self._who.shown_name)
        their_sets = {(self._ids[text], ""): place for (text, _), place in self._theirs.sets.items()}
        return MergeReport(
            file,
            not self.is_empty,
            _count_novels(self._matched, self._sets),
            _count_novels(self._added, their_sets),
            contributions(self.changes, self._who.shown_name),
            [] if self.is_empty else self._who.doubts,
            [] if self.is_empty and not self._lacking else list(self._remarks()),
            [offer.sentence for offer in self.offers],
        )

    def _remarks(self) -> Iterator[str]:
        prints = [self._theirs.fingerprints[-text] for text in self._added if text < 0]
        here = Works(self._project.store.texts.fingerprints() if prints else {})
        if editions := sum(bool(here.like(each)) for each in prints):
            yield (
                f"It has another edition of {counted(editions, 'novel')}. Labels stay with the edition that "
                "was read, and are not compared across editions."
            )
        yield from self._on_replaced_texts()
        if removed := _count_novels(self._removed_here, self._sets):
            yield (
                f"What you removed stays removed: {counted(removed, 'novel')}. Their work on it is stored, "
                "and shows if you add that text again."
            )
        gone = (self._ids[text] for text, is_there in self._theirs.presence.items() if not is_there)
        if kept := sum(self._presence.get(text, False) and text not in self._matched for text in gone):
            yield f"What they removed stays here: {counted(kept, 'novel')}."
        if self._lacking:
            yield (
                f"Their work on {counted(len(self._lacking), 'text')} that this project lacks is left out. "
                "Add those texts, then merge again."
            )

    def _on_replaced_texts(self) -> Iterator[str]:
        worked_on = {row.text for row in self.changes.added if row.kind != SUCCESSOR}
        routes = [
            route
            for text in sorted(worked_on)
            if self._presence.get(text) is False
            for route in self._lineage.routes(text)
            if self._presence.get(route.new)
        ]
        if files := sorted({self._texts[route.old].file for route in routes}):
            marks = labels = 0
            for route in routes:
                rows = [row for row in self.changes.added if row.text == route.old]
                marks += self._carrier.count_unplaced(rows, route)
                labels += self._carrier.count_left_labels(rows, route)
            lost = [f"{counted(marks, 'mark')} on words that it lacks"] * bool(marks)
            lost += [f"{counted(labels, 'label')} of another ending, or of one volume alone"] * bool(labels)
            left = f", but for {' and '.join(lost)}" if lost else ""
            yield (
                f"They worked on {counted(len(files), 'text')} that you have since replaced: "
                f"{', '.join(files)}. That work is carried over to your edition{left}."
            )

    def carry_out(self, accept: bool, progress: Progress) -> None:
        project = self._project
        texts = {
            -old: new for old, new in self._theirs.copy_texts(sorted(self.new_texts), project.store).items()
        }
        rows = [
            row._replace(text=texts.get(row.text, row.text)) for row in self._who.welcome(self.changes.added)
        ]
        progress(0, 1, "Merging")
        project.store.decisions.merge(rows, self.changes.removed)
        project.decide(PRESENT, [(texts.get(text, text), "", True) for text in sorted(self._added)])
        self._carrier.pass_on(rows, lambda row: row.annotator == self._me)
        if handout := self._theirs.handout:
            senders = {self._who.uuids[who] for who in self._theirs.residents & self._who.uuids.keys()}
            project.decide(CAME_BACK, [(WHOLE_PROJECT, f"{handout} {uuid}", now()) for uuid in senders])
        if accept:
            listed = {row.id for offer in self.offers for row in offer.rows}
            project.team.offers.accept([one for one in project.team.offers.all() if one.rows[0].id in listed])


def _count_novels(texts: Iterable[int], sets: Mapping[tuple[int, str], object]) -> int:
    return len({place["set"] if isinstance(place := sets.get((text, "")), dict) else text for text in texts})


def _stamps(project: Project) -> dict[str, int]:
    """Of all that a plan depends on."""
    return {topic: stamp for topic, stamp in project.stamps().items() if ":" not in topic}


def merge(
    project: Project, path: Path, same: Mapping[str, bool], progress: Progress, accept: bool, is_preview: bool
) -> MergeReport:
    """The project is locked only for writing, and for planning again if it was edited meanwhile."""
    if path.exists() and path.samefile(project.path):
        raise Problem(f"{path.name} is this very project. Choose the file that your colleague sent.")
    with only_reading(path.resolve()) as source:
        theirs, carrier = Incoming(source, progress), Carrier(project, progress)
        plan = _Plan(project, theirs, same, carrier)
        report = plan.report(path.name)
        if is_preview or plan.is_empty:
            return report
        theirs.check(plan.new_texts)
        with project.store.db.transaction():
            if plan.stamps != _stamps(project):
                plan = _Plan(project, theirs, same, carrier)
                report = plan.report(path.name)
            with project.edit(f"Merge {path.name}"):
                plan.carry_out(accept, progress)
        return report
