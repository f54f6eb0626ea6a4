"""Take a dataset's decisions into a project, without replacing any that the project has."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from engine.characters import cast
from engine.characters.model import GENDERS, alias_key, tidy
from engine.characters.model import IMPORTED as IMPORTED_MENTION
from engine.characters.roster import ANYBODY, write_aliases, write_facts
from engine.characters.votes import write_votes
from engine.codebook.labels import IMPORTED, UNSURE, Label, Remarks
from engine.exports.record import PERSONAL, PROJECT_RULES, with_strings_changed
from engine.library.novel import Novel
from engine.team.kinds import RULING
from engine.transfer.jsonl_reading import GivenLabel, Line, Work
from store.annotators import Annotator
from store.carried import Carried, add_carried, read_carried
from store.decisions import WHOLE_PROJECT

if TYPE_CHECKING:
    from engine.project import Project

_EDITED = (
    "It was changed after its export, so it is imported as it now reads, without evidence, first labels and "
    "the record of how each decision was made."
)
_OWN_NAMES = "The project has its own work on this novel's names, so the dataset's is left out."
_OWN_VOLUMES = "The project has worked on these volumes apart, so they are not joined."


class Adopter:
    def __init__(self, project: Project) -> None:
        self.project, self.store = project, project.store
        self._was_empty = not project.novels.all()
        self._own_guideline = self.project.decisions.read("guideline")[-1:]

    def adopt(self, line: Line, texts: list[int], is_new: bool) -> list[str]:
        """Inside a step, once the texts are present. Returns remarks on what was not taken."""
        names = self._standing(cast.KINDS, texts)
        may_join = not self._standing(("volume", *PERSONAL), texts[:-1]) and not self._standing(
            ["volume"], texts
        )
        remarks = [_EDITED] * line.was_edited + self._differing_labels(line.work.labels, texts[-1])
        if line.record:
            skipped = {*(cast.KINDS if names else []), *([] if may_join else ["volume"])}
            self._take_record(line.record, texts, skipped)
        else:
            self._take_work(line.work, texts, is_new, may_join, not names)
        if len(texts) > 1 and not may_join and not self._novel_of(texts):
            remarks.append(_OWN_VOLUMES)
        if names and (novel := self._novel_of(texts)):
            own = set(self.project.cast.of(novel.id).confirmed.spans())
            remarks += [_OWN_NAMES] * any(mention[:2] not in own for mention in line.work.mentions)
        return remarks

    def _standing(self, kinds: Sequence[str], texts: list[int]) -> bool:
        return any(read_carried(self.store.db, kinds, text) for text in texts)

    def _novel_of(self, texts: list[int]) -> Novel | None:
        novel = self.project.novels.by_id().get(texts[0])
        return novel if novel and [volume.id for volume in novel.volumes] == texts else None

    def _annotator(self, name: str) -> Annotator:
        return self.project.people.named(name) if name else self.project.people.me()

    def _labels(self, text: int) -> dict[int, str]:
        return {made.annotator: made.value["label"] for made in self.project.decisions.read("label", text)}

    def _differing_labels(self, labels: list[GivenLabel], text: int) -> list[str]:
        own = self._labels(text)
        return [
            f"The project has another label by {person.name}, which stays."
            for given in labels
            if (person := self.project.people.find(given.annotator))
            and own.get(person.id, given.label) != given.label
        ]

    def _take_record(self, record: dict[str, Any], texts: list[int], skipped: set[str]) -> None:
        """Somebody is known by their UUID, or else by their name, as in a table of labels."""
        known = {person.uuid: person for person in self.project.people.all().values()}
        people = {
            uuid: known.get(uuid) or self.project.people.find(name) or self.store.annotators.add(name, uuid)
            for uuid, name in record["annotators"]
        }
        ids, uuids = [one.id for one in people.values()], {uuid: one.uuid for uuid, one in people.items()}

        def take(text: int, rows: list[list[Any]], skipped: set[str]) -> None:
            decisions = [one for row in rows if (one := Carried(*row)).kind not in skipped]
            shared = sorted({one.kind for one in decisions} - set(PERSONAL))
            decided = {(one.kind, one.subject) for one in read_carried(self.store.db, shared, text)}
            missing = [
                one._replace(
                    annotator=ids[one.annotator],
                    value=with_strings_changed(one.value, lambda string: uuids.get(string, string)),
                    made_at=self._dated(one),
                )
                for one in decisions
                if (one.kind, one.subject) not in decided
            ]
            add_carried(self.store.db, text, missing)

        take(WHOLE_PROJECT, record["project"], set() if self._was_empty else set(PROJECT_RULES))
        for text, volume in zip(texts, record["volumes"], strict=True):
            take(text, volume["decisions"], skipped)

    def _dated(self, decision: Carried) -> int:
        """A guideline that the project has written for itself remains the current one."""
        if decision.kind == "guideline" and self._own_guideline:
            return min(decision.made_at, self._own_guideline[0].made_at - 1)
        return decision.made_at

    def _take_work(
        self, work: Work, texts: list[int], is_new: bool, may_join: bool, with_names: bool
    ) -> None:
        if len(texts) > 1 and may_join:
            self.project.novels.join(texts)
        if work.exclusion and is_new:
            self.project.novels.exclude(texts[:1], work.exclusion)
        self._take_labels(work, texts[-1])
        if (
            with_names
            and (work.cast or work.mentions or work.done != [])
            and (novel := self._novel_of(texts))
        ):
            self._take_names(work, novel)

    def _take_labels(self, work: Work, text: int) -> None:
        """A gold label alone becomes the importer's own. One that the single labels lack is a ruling."""
        write, earlier = self.project.decisions.write, self._labels(text)
        noted = {made.annotator for made in self.project.decisions.read("remarks", text)}
        for name, label, note in work.labels or ([GivenLabel("", work.gold, "")] if work.gold else []):
            who = self._annotator(name).id
            if who not in earlier:
                self.project.labels.write(text, who, Label(label, IMPORTED))
            if note and who not in noted:
                write("remarks", who, [(text, "", asdict(Remarks(note)))])
        people = self.project.people.all()
        votes = {people[who].uuid: label for who, label in self._labels(text).items() if label != UNSURE}
        if work.gold and not earlier and (set(votes.values()) or {UNSURE}) != {work.gold}:
            self.project.decide(RULING, [(text, "", {"label": work.gold, "saw": votes})])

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
            if usable := {
                field: one for field, one in details.items() if field != "gender" or one in GENDERS
            }:
                project.cast.characters.describe(novel.id, key(name), **usable)
        ranges = [(0, len(taken.text))] if work.done is None else work.done
        if parts := [
            one for one in taken.sections if any(a <= one.start and one.end <= b for a, b in ranges)
        ]:
            project.cast.mentions.mark_done(novel.id, parts=parts)
