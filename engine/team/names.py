"""Annotators' names compared, novel by novel. A novel is compared again only when its cast has changed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

from engine.characters.cast import KINDS
from engine.characters.model import NovelCast, tidy
from engine.characters.roster import Roster
from engine.characters.sections import DONE
from engine.characters.votes import MENTION, RULING, Dispute
from engine.errors import Problem
from engine.jobs import Progress, quietly
from engine.library import novels
from engine.manager import Manager, remembered
from engine.team.disagreement import NAMES, Disagreement, Side
from engine.team.name_scores import NameScores, compare
from engine.wording import counted
from store.decisions import Activity

if TYPE_CHECKING:
    from engine.project import Project

_MARKS = tuple(kind for kind in KINDS if kind != RULING)
Reading = tuple[tuple[str, str], ...]  # the words and the character's key of each mention in a dispute


class _Inputs(NamedTuple):
    """What a comparison depends on. The scores do not depend on rulings."""

    marks: object
    rulings: object


@dataclass(frozen=True)
class Comparison:
    inputs: _Inputs
    scores: dict[tuple[int, int], NameScores]
    disagreements: list[Disagreement]


class Names(Manager):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        # The window adds those that a job has made.
        self.compared: dict[int, Comparison] = {}

    def _activity(self, kinds: Iterable[str]) -> dict[int, list[Activity]]:
        novel_of, found = self.project.novels.of_volumes(), defaultdict(list)
        for each in self.project.decisions.activity(kinds):
            if each.text in novel_of:
                found[novel_of[each.text].id].append(each)
        return dict(sorted(found.items()))

    @remembered(*_MARKS, *novels.TOPICS)
    def _marks(self) -> dict[int, list[Activity]]:
        return self._activity(_MARKS)

    @remembered(*_MARKS, *novels.TOPICS)
    def markers(self) -> dict[int, set[int]]:
        """For each novel, who has marked names in it."""
        return {
            novel: {who for each in activity if each.kind in (MENTION, DONE) for who in each.makers}
            for novel, activity in self._marks().items()
        }

    @remembered(*KINDS, "annotators", *novels.TOPICS)
    def _inputs(self) -> dict[int, _Inputs]:
        """For each novel in which several people have marked names."""
        books, people, markers = self.project.novels.by_id(), self.project.people.all(), self.markers()
        rulings = self._activity([RULING])
        return {
            novel: _Inputs((books[novel].story_key, people, marks), rulings.get(novel))
            for novel, marks in self._marks().items()
            if len(markers[novel]) > 1
        }

    def outdated(self) -> list[int]:
        return [
            novel
            for novel, inputs in self._inputs().items()
            if novel not in self.compared or self.compared[novel].inputs != inputs
        ]

    def compare(self, novels: Collection[int], progress: Progress = quietly) -> None:
        """Bring these novels' comparisons up to date."""
        waiting = [novel for novel in self.outdated() if novel in novels]
        for done, novel in enumerate(waiting):
            progress(done, len(waiting), "Comparing names")
            with self.project.snapshot():
                if inputs := self._inputs().get(novel):
                    old = self.compared.get(novel)
                    scores = old.scores if old and old.inputs.marks == inputs.marks else self._scores(novel)
                    self.compared[novel] = Comparison(inputs, scores, self._disagreements(novel))

    def _current(self) -> dict[int, Comparison]:
        outdated = set(self.outdated())
        return {novel: self.compared[novel] for novel in self._inputs() if novel not in outdated}

    def scores(self, novels: Collection[int]) -> dict[tuple[int, int], NameScores]:
        """Of those that are compared."""
        total: dict[tuple[int, int], NameScores] = defaultdict(NameScores)
        for novel, comparison in self._current().items():
            for pair, scores in comparison.scores.items() if novel in novels else ():
                total[pair] += scores
        people = self.project.people.all()
        return dict(sorted(total.items(), key=lambda item: [people[who].name for who in item[0]]))

    def disagreements(self) -> list[Disagreement]:
        """In the novels that are compared."""
        return [each for found in self._current().values() for each in found.disagreements]

    def _by_name(self, annotators: Collection[int]) -> list[int]:
        return sorted(annotators, key=lambda who: self.project.people.all()[who].name)

    def _scores(self, novel: int) -> dict[tuple[int, int], NameScores]:
        casts = {
            who: self.project.cast.by(novel, who) for who in self._by_name(self.markers().get(novel, ()))
        }
        scores = {(one, other): compare(casts[one], casts[other]) for one, other in combinations(casts, 2)}
        return {pair: found for pair, found in scores.items() if found.chapters}

    def _disagreements(self, novel: int) -> list[Disagreement]:
        """Mentions on which the same people differ in the same way make one question, the largest first."""
        disputes = self.project.cast.disputes(novel)
        if not disputes:
            return []
        cast, alike = self.project.cast.of(novel), defaultdict(list)
        for dispute in disputes:
            words = tidy(cast.text[dispute.start : dispute.end])
            annotators = self._by_name({vote.annotator for vote in dispute.votes})
            alike[words, tuple((who, _reading(cast, dispute, who)) for who in annotators)].append(dispute)
        voters = {who for _, readings in alike for who, _ in readings}
        rosters = {who: Roster.of(self.project, cast.novel, who) for who in voters}
        return [
            Disagreement(
                NAMES,
                novel,
                novel,
                repr((words, readings)),
                f"“{words}”",
                f"Who is “{words}”?" + (f" ({counted(len(group), 'mention')})" if group[1:] else ""),
                tuple(self._side(cast, rosters[who], who, reading, words) for who, reading in readings),
                places=tuple((dispute.start, dispute.end) for dispute in group),
                votes=group,
            )
            for (words, readings), group in sorted(alike.items(), key=lambda item: -len(item[1]))
        ]

    def _side(self, cast: NovelCast, own: Roster, annotator: int, reading: Reading, words: str) -> Side:
        parts = [
            cast.get(key).name if marked == words else f"“{marked}” is {cast.get(key).name}"
            for marked, key in reading
        ]
        keys = tuple(key for _, key in reading)
        note = "\n".join(filter(None, (own.fact(key, "note") for key in keys)))
        return Side(
            annotator, self.project.people.all()[annotator].name, "; ".join(parts) or "No mention", keys, note
        )

    def unite(self, disagreement: Disagreement) -> None:
        """The sides mean one character by different names. The first side's name stays."""
        keys = disagreement.characters
        if not keys[1:]:
            raise Problem("The sides do not name different characters. Take one of them instead.")
        self.project.cast.characters.merge(disagreement.novel, keys, keys[0])

    def settle(self, disagreement: Disagreement, side: Side | None, only: int | None) -> None:
        disputes = disagreement.votes if only is None else [disagreement.votes[only]]
        who = side.annotator if side else None
        self.project.cast.mentions.settle(
            disagreement.novel,
            [
                (each, [vote for vote in each.votes if vote.annotator == who and vote.character])
                for each in disputes
            ],
        )


def _reading(cast: NovelCast, dispute: Dispute, annotator: int) -> Reading:
    return tuple(
        (tidy(cast.text[vote.start : vote.end]), vote.character)
        for vote in dispute.votes
        if vote.annotator == annotator and vote.character
    )
