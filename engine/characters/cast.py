"""`project.cast`: find, read and edit the characters of the project's novels."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import closing
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from engine.characters import finding, sections
from engine.characters.assembling import Elsewhere, Proposed, Wording, assemble
from engine.characters.audit import CastAudit
from engine.characters.character_edits import CharacterEdits
from engine.characters.checks import CastReview
from engine.characters.contexts import Prose, prose_of
from engine.characters.kinds import ALIAS, ANSWER, AUDIT, DONE, HINT, MENTION, RULING
from engine.characters.mention_edits import MentionEdits
from engine.characters.model import NovelCast, Span, own_fields
from engine.characters.roster import FACTS, Roster
from engine.characters.teaching import Lesson, is_name, lesson
from engine.characters.votes import ANNOTATOR, Dispute, Tally, Votes, own_votes, read_hints, read_votes
from engine.characters.words import can_find
from engine.decisions import people
from engine.jobs import Progress, in_parallel, quietly
from engine.library import novels
from engine.library.novel import Novel
from engine.manager import Manager, remembered
from store.cache import key_of
from store.decisions import Decision

if TYPE_CHECKING:
    from engine.characters.unmarked import Unmarked
    from engine.project import Project
    from engine.readers.document import MarkedName

_SHAPING = (*FACTS, ALIAS, MENTION, HINT, RULING, DONE)
KINDS = (*_SHAPING, ANSWER, AUDIT)
_PROPOSAL_TOPICS = (f"cache:{finding.CACHE}", f"state:{sections.SAMPLE}", *novels.TOPICS)
TOPICS = (*KINDS, *_PROPOSAL_TOPICS, *people.TOPICS)
PROTAGONIST_TOPICS = (*FACTS, *novels.TOPICS)


class Cast(Manager):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self.characters = CharacterEdits(self)
        self.mentions = MentionEdits(self)
        self.review = CastReview(self)
        self.audit = CastAudit(self)

    @remembered(*_SHAPING, *_PROPOSAL_TOPICS, *people.TOPICS)
    def of(self, novel: int) -> NovelCast:
        """Everyone's decisions, with the proposals that are still open."""
        book, me = self.project.novels.get(novel), self.project.people.current()
        return self._assemble(
            book, self.roster(novel), self.proposed(novel), self.votes(novel), None, me.id if me else 0
        )

    def by(self, novel: int, annotator: int) -> NovelCast:
        """One annotator's own mentions, merges and done marks, without proposals or rulings."""
        book = self.project.novels.get(novel)
        roster, own = Roster.of(self.project, book, annotator), own_votes(self.project, book, annotator)
        nothing = Proposed(finding.NO_PROPOSALS, self._wording(book), roster)
        return self._assemble(book, roster, nothing, own, annotator, annotator)

    def _assemble(
        self, book: Novel, roster: Roster, proposed: Proposed, votes: Votes, only: int | None, me: int
    ) -> NovelCast:
        parts, is_sample = sections.sections(self.project, book, only), sections.is_sample(self.project, book)
        hints = None if is_sample or only is not None else self._hints(book.id)
        elsewhere = self._elsewhere(book) if hints else Elsewhere()
        wording = self._wording(book)
        return assemble(book, wording, roster, proposed, votes, hints, elsewhere, parts, me, is_sample)

    def prose(self, novel: int) -> Prose:
        return self._wording(self.project.novels.get(novel)).prose

    def unmarked(self, novel: int) -> list[Unmarked]:
        """Words with a capital that are in no mention, and people who are known by a role."""
        from engine.characters.unmarked import unmarked

        return unmarked(self.of(novel), self.prose(novel))

    def lesson(self, before: NovelCast, after: NovelCast) -> Lesson | None:
        """What the corrections between two calls of `of` did to the proposals."""
        return lesson(before, after, prose_of(after.text, after.novel.language))

    def keys_in_order(self, novel: int) -> list[str]:
        """As they were proposed or added. Unlike that of the cast, this order ignores the counts."""
        keys = (self.proposed(novel).keys, self.votes(novel).keys, self.roster(novel).facts)
        return list(dict.fromkeys(chain(*keys, self.of(novel).positions)))

    @remembered(HINT, *novels.TOPICS)
    def _hints(self, novel: int) -> Votes:
        return read_hints(self.project, self.project.novels.get(novel))

    def _elsewhere(self, book: Novel) -> Elsewhere:
        """Work on this novel leaves the other novels' checksums alone, so nothing is read again."""
        own = {volume.id for volume in book.volumes}
        checksums = [checksum for text, checksum in self._checksums() if text not in own]
        return self._taught_to(book.id, book.language, checksums)

    @remembered(*FACTS)
    def _checksums(self) -> list[tuple[int, object]]:
        return [(each.text, each.checksum) for each in self.project.decisions.activity(FACTS)]

    @remembered(*novels.TOPICS)
    def _taught_to(self, novel: int, language: str, checksums: list[object]) -> Elsewhere:
        taught = self._names_taught() if checksums else {}
        return Elsewhere(
            *(
                frozenset(
                    name for name, where in taught.get((language, is_added), {}).items() if where != [novel]
                )
                for is_added in (True, False)
            )
        )

    @remembered(*PROTAGONIST_TOPICS)
    def _names_taught(self) -> dict[tuple[str, bool], dict[str, list[int]]]:
        """By language and by whether they were added or rejected: names, with the novels where they were."""
        taught: dict[tuple[str, bool], dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        for novel, roster in self.rosters().items():
            language = self.project.novels.get(novel).language
            for key, facts in roster.facts.items():
                if facts.get("rejected"):
                    taught[language, False][key].append(novel)
                elif facts.get("added") and not facts.get("into") and is_name(key, language):
                    taught[language, True][key].append(novel)
        return taught

    def _wording(self, book: Novel) -> Wording:
        return self._wording_of(book.id, book.language, *(volume.hash for volume in book.volumes))

    @remembered()
    def _wording_of(self, novel: int, language: str, *hashes: str) -> Wording:
        return Wording(self.project.novels.text(novel), language)

    @remembered(*FACTS, ALIAS, *novels.TOPICS)
    def roster(self, novel: int) -> Roster:
        return Roster.of(self.project, self.project.novels.get(novel))

    @remembered(MENTION, RULING, DONE, *novels.TOPICS)
    def votes(self, novel: int) -> Votes:
        return read_votes(self.project, self.project.novels.get(novel))

    @remembered(*FACTS, ALIAS, *_PROPOSAL_TOPICS)
    def proposed(self, novel: int) -> Proposed:
        book = self.project.novels.get(novel)
        if sections.is_sample(self.project, book):
            found = finding.NO_PROPOSALS
        else:
            found = finding.load(self.store.cache, book)
        return Proposed(found, self._wording(book), self.roster(novel))

    def annotators(self, novel: int) -> list[int]:
        """Who has decided on any of the novel's mentions."""
        return np.unique(
            read_votes(self.project, self.project.novels.get(novel), False).rows[:, ANNOTATOR]
        ).tolist()

    def disputes(self, novel: int) -> list[Dispute]:
        """Where annotators disagree on a mention's character or edges, or on whether it is one."""
        return Tally(self.votes(novel).followed(self.roster(novel).follow), 0).disputes()

    def revision(self, novel: int, facts: bool = True) -> str:
        """A key that differs whenever the cast, or all but its roster's facts, changes. It reads no text."""
        shaping = [kind for kind in _SHAPING if facts or kind not in FACTS]
        book = self.project.novels.get(novel)
        activity = (self.project.decisions.activity(shaping, volume.id) for volume in book.volumes)
        decided = [[sum(each.checksum[part] for each in kinds) for part in (0, 1)] for kinds in activity]
        found = self._found().get(str(novel))
        added = self._names_taught().get((book.language, True), {}) if found and facts else {}
        return key_of(
            decided, book.story_key, found, *sorted(name for name in added if added[name] != [novel])
        )

    @remembered(f"cache:{finding.CACHE}")
    def _found(self) -> dict[str, str]:
        return self.store.cache.keys(finding.CACHE)

    def unsearched(self, novels: Iterable[int] | None = None) -> list[int]:
        """The novels in which names can be found, and whose proposals are missing or out of date."""
        books = self.project.novels.all() if novels is None else map(self.project.novels.get, novels)
        found = self._found()
        return [
            book.id
            for book in books
            if can_find(book.language)
            and found.get(str(book.id)) != finding.proposals_key(book)
            and not sections.is_sample(self.project, book)
        ]

    def find(
        self, novels: Iterable[int] | None = None, progress: Progress = quietly, renew: bool = True
    ) -> list[int]:
        """Propose characters for these novels, or for all. Returns those that needed it.

        Without `renew`, proposals that are out of date stay, since somebody may be in the middle of them.
        """
        books = [self.project.novels.get(novel) for novel in self.unsearched(novels)]
        books = [
            book for book in books if renew or finding.load(self.store.cache, book) is finding.NO_PROPOSALS
        ]
        work = ((self.project.novels.bodies(book.id), book.story, book.language) for book in books)
        with closing(in_parallel(finding.detect, work, len(books), progress, "Finding names")) as results:
            for book, found in zip(books, results, strict=True):
                finding.keep(self.store.cache, book, found)
        return [book.id for book in books]

    @remembered(*PROTAGONIST_TOPICS)
    def rosters(self) -> dict[int, Roster]:
        """For each novel that has decisions on characters. It reads no text and no mentions."""
        novel_of = {volume.id: book.id for book in self.project.novels.all() for volume in book.volumes}
        made: dict[int, list[Decision]] = defaultdict(list)
        facts = (decision for kind in FACTS for decision in self.project.decisions.read(kind))
        for decision in sorted(facts, key=lambda decision: decision.rank):
            if decision.text in novel_of:
                made[novel_of[decision.text]].append(decision)
        return {novel: Roster(decisions) for novel, decisions in made.items()}

    @remembered(*PROTAGONIST_TOPICS)
    def protagonists(self) -> dict[int, tuple[str, ...]]:
        """The names and aliases of those whom a person marked as protagonists."""
        found = {}
        for novel, roster in self.rosters().items():
            marked = [key for key in roster.present() if roster.fact(key, "protagonist")]
            names = [
                name
                for key in marked
                for name in (roster.name(key), *roster.fact(key, "protagonist")["aliases"])
            ]
            if names:
                found[novel] = tuple(sorted(set(names)))
        return found

    def figures(self) -> dict[str, list[tuple[int, str]]]:
        """Each linked figure's name, with its appearances as (novel, character's key)."""
        found = defaultdict(list)
        for novel, roster in self.rosters().items():
            for key in roster.present():
                if figure := roster.fact(key, "figure"):
                    found[figure].append((novel, key))
        return dict(found)

    @remembered(*PROTAGONIST_TOPICS)
    def fields(self) -> dict[str, list[str]]:
        """The names of the project's own fields for characters, each with the values in use."""
        found = defaultdict(set)
        for roster in self.rosters().values():
            for key in roster.present():
                for name, value in own_fields(roster.facts[key]).items():
                    found[name].add(value)
        return {name: sorted(values) for name, values in sorted(found.items())}

    def import_names(self, text: int, story: Span, names: Sequence[MarkedName]) -> None:
        """Make mentions of the names that a source text marks itself. Call it inside the import's step."""
        self.mentions.import_names(text, story, names)
