"""Take the work in a line of a dataset. It replaces no decision that its maker has not seen."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from engine.characters import cast
from engine.characters.model import ENTRY_KINDS, GENDERS, alias_key, tidy
from engine.characters.model import IMPORTED as IMPORTED_MENTION
from engine.characters.roster import ANYBODY, write_aliases, write_facts
from engine.characters.votes import write_votes
from engine.codebook.kinds import EVIDENCE, FIRST_LABEL, LABEL, REMARKS
from engine.codebook.labels import IMPORTED, Label, Remarks
from engine.codebook.questions import ENDING
from engine.decisions.kinds import KINDS, Scope
from engine.decisions.ledger import TABLE
from engine.decisions.merging import merged
from engine.decisions.namesakes import pseudonym
from engine.library.kinds import VOLUME
from engine.library.novel import Novel
from engine.transfer.identities import Identities
from engine.transfer.jsonl_passages import take_passages
from engine.transfer.jsonl_reading import GivenLabel, Line, Work
from engine.transfer.jsonl_record import Record
from engine.transfer.remap_offsets import Carrier
from engine.wording import counted
from store.annotators import Annotator
from store.decisions import OFFERED, WHOLE_PROJECT, Row

if TYPE_CHECKING:
    from engine.project import Project

_CHOICES = {"gender": GENDERS, "kind": ENTRY_KINDS}
_EDITED = (
    "It was changed after its export, so it is imported as it now reads, without evidence, first labels and "
    "the record of how each decision was made."
)
_UNKNOWN_ANSWERS = "Its answers to “{}” are not in the codebook. Add them there, then this file again."
_OWN_NAMES = "The project has its own work on this novel's names, so the dataset's is left out."
_OWN_VOLUMES = "The project has worked on these volumes apart, so they are not joined."
_NO_NOVEL = "Its text is no novel of the Library as it stands, so its names and passages are left out."


class LineMerger:
    def __init__(self, project: Project) -> None:
        self.project, self.store = project, project.store
        self._was_empty = not project.novels.all()
        self._texts, self._carrier = self.store.texts.all(), Carrier(project)
        self._uuids: dict[str, str] = {}

    def merge(self, line: Line, texts: list[int], new: set[int]) -> list[str]:
        """Inside a step, once the texts are stored. Returns remarks on what does not apply."""
        if line.record:
            return self._merge_record(line.record, texts, new)
        self._uuids = line.uuids
        with self.project.edit("", source=TABLE):
            remarks = self._take_work(line.work, texts, new == set(texts))
        if not new:
            self._carrier.pass_on(
                self.store.decisions.rows([LABEL, FIRST_LABEL, REMARKS], texts), lambda _: False
            )
        return [_EDITED] * line.was_edited + remarks

    def _merge_record(self, record: Record, texts: list[int], new: set[int]) -> list[str]:
        """As a colleague's file would be merged. An empty project also takes the rules and settings."""
        project, ids = self.project, [WHOLE_PROJECT, *texts]
        theirs = [
            row._replace(text=ids[row.text])
            for row in record.rows
            if self._was_empty or KINDS[row.kind].scope != Scope.LOCAL
        ]
        ours, me = self.store.decisions.rows(KINDS, ids), project.people.me()
        # Somebody who starts a project from their own dataset is the namesake in it.
        known = {who.uuid for who in project.people.all().values()}
        same = {
            who.name: True
            for who in record.people.values()
            if self._was_empty and who.name == me.name and who.uuid not in known
        }
        who = Identities(project, record.people, theirs, ours, same)

        def is_seen(row: Row) -> bool:
            return self._was_empty or row.text in new or row.annotator == me.id

        changes = merged(ours, who.translated(theirs), self._texts, is_seen)
        rows = who.welcome(changes.added)
        self.store.decisions.merge(rows, changes.removed)
        self._carrier.pass_on(rows, is_seen)
        remarks = [doubt.reason for doubt in who.doubts if doubt.name not in same and rows]
        if offered := sum(row.state == OFFERED for row in rows):
            remarks.append(f"It offers {counted(offered, 'change')}, which you can accept on the Team page.")
        return remarks

    def _take_work(self, work: Work, texts: list[int], is_new: bool) -> list[str]:
        has_names, remarks = self._has(cast.KINDS, texts), []
        if (
            len(texts) > 1
            and not self._has((LABEL, REMARKS, EVIDENCE), texts[:-1])
            and not self._has([VOLUME], texts)
        ):
            self.project.novels.join(texts)
        if work.exclusion and is_new:
            self.project.novels.exclude(texts[:1], work.exclusion)
        given = {ENDING: (work.gold, work.labels)}
        for name, gold, labels in work.answers:
            question = self.project.codebook.find(name) if name else None
            used = {label for label in (gold, *(one.label for one in labels)) if label}
            if question and all(map(question.find, used)):
                named = [one._replace(label=question.id_of(one.label)) for one in labels]
                given[question.id] = (gold and question.id_of(gold), named)
            elif used:
                remarks.append(_UNKNOWN_ANSWERS.format(name))
        for id, (gold, labels) in given.items():
            remarks += self._take_labels(gold, labels, texts[-1], id)
        has_marks = bool(work.cast or work.mentions or work.passages) or work.done != []
        # Putting the novels together for each line would make a long import quadratic.
        if len(texts) == 1 and not has_marks:
            return remarks
        if (novel := self._novel_of(texts)) is None:
            return remarks + [_OWN_VOLUMES] * (len(texts) > 1) + [_NO_NOVEL] * has_marks
        take_passages(self.project, novel, work.passages, self._annotator)
        if has_names:
            own = set(self.project.cast.of(novel.id).confirmed.spans())
            remarks += [_OWN_NAMES] * any(mention[:2] not in own for mention in work.mentions)
        elif work.cast or work.mentions or work.done != []:
            self._take_names(work, novel)
        return remarks

    def _has(self, kinds: Sequence[str], texts: list[int]) -> bool:
        return any(self.project.decisions.activity(kinds, text) for text in texts)

    def _novel_of(self, texts: list[int]) -> Novel | None:
        novel = self.project.novels.by_id().get(texts[0])
        return novel if novel and [volume.id for volume in novel.volumes] == texts else None

    def _annotator(self, name: str) -> Annotator:
        people, uuid = self.project.people, self._uuids.get(name)
        known = (who for who in people.all().values() if uuid in (who.uuid, pseudonym(who.uuid)))
        return next(known, None) or (people.named(name) if name else people.me())

    def _take_labels(self, gold: str | None, labels: list[GivenLabel], text: int, question: str) -> list[str]:
        """A gold label alone becomes the importer's own. One that the single labels lack is a ruling."""
        decisions, answers, remarks = self.project.decisions, self.project.labels.of(question), []
        earlier = {
            made.annotator: made.value["label"]
            for made in decisions.read(LABEL, text)
            if made.subject == question
        }
        for name, label, note in labels or ([GivenLabel("", gold, "")] if gold else []):
            who = self._annotator(name)
            if not decisions.was_made(LABEL, text, who.id, question):
                answers.write(text, who.id, Label(label, IMPORTED))
            elif earlier.get(who.id, label) != label:
                remarks.append(f"The project has another label by {who.name}, which stays.")
            if note and not decisions.was_made(REMARKS, text, who.id, question):
                decisions.write(REMARKS, who.id, [(text, question, asdict(Remarks(note)))])
        given = {label for _, label, _ in labels}
        if gold and labels and not earlier and given != {gold}:
            novel = next((book.id for book in self.project.novels.all() if book.last.id == text), None)
            if novel and answers.gold().get(novel) != gold:
                answers.rule(novel, gold)
        return remarks

    def _take_names(self, work: Work, novel: Novel) -> None:
        project, keys = self.project, dict[str, str]()

        def key(name: str) -> str:
            return keys.setdefault(alias_key(name), tidy(name))

        write_facts(project, novel, [(key(one.name), "name", key(one.name)) for one in work.cast])
        marks = defaultdict(list)
        for start, end, name, annotator in work.mentions:
            marks[annotator].append((start, end, key(name), False))
        for annotator, own in marks.items():
            for volume in novel.volumes:
                write_votes(project, volume, self._annotator(annotator).id, IMPORTED_MENTION, own)
        taken = project.cast.of(novel.id)
        rules = [
            (tidy(alias), ANYBODY, key(one.name))
            for one in work.cast
            for alias in one.aliases
            if tidy(alias) and alias_key(alias) not in map(alias_key, taken.get(key(one.name)).aliases)
        ]
        write_aliases(project, novel, rules)
        for name, _, details in work.cast:
            if usable := {field: one for field, one in details.items() if one in _CHOICES.get(field, [one])}:
                project.cast.characters.describe(novel.id, key(name), **usable)
        ranges = [(0, len(taken.text))] if work.done is None else work.done
        if parts := [
            one for one in taken.sections if any(a <= one.start and one.end <= b for a, b in ranges)
        ]:
            project.cast.mentions.mark_done(novel.id, parts=parts)
