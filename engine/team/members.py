"""`project.team.members`: the people whose work a project holds."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from engine.decisions.kinds import KINDS
from engine.decisions.ledger import value_of
from engine.decisions.people import checked_name
from engine.errors import Problem
from engine.manager import Manager
from engine.passages.kinds import TAG
from engine.team.kinds import SAME_PERSON
from engine.team.offers import SHARED
from store.decisions import STANDING, WHOLE_PROJECT


@dataclass(frozen=True)
class Member:
    id: int
    name: str
    is_me: bool
    labels: int
    shared: int  # of those, on novels that somebody else has labelled too
    names: int  # novels in which they have marked names


class Members(Manager):
    def all(self) -> list[Member]:
        """Those who have labelled novels, tagged passages or marked names, and the current annotator."""
        me, asked = self.project.people.current(), self.project.codebook.of_novels()
        given = [by for question in asked for by in self.project.labels.of(question).all().values()]
        labels = Counter(who for each in given for who in each)
        shared = Counter(who for each in given if len(each) > 1 for who in each)
        names = Counter(who for each in self.project.team.names.markers().values() for who in each)
        taggers = {who for each in self.project.decisions.activity([TAG]) for who in each.makers}
        return [
            Member(who.id, who.name, who == me, labels[who.id], shared[who.id], names[who.id])
            for who in sorted(self.project.people.all().values(), key=lambda who: who.name.casefold())
            if who == me or labels[who.id] or names[who.id] or who.id in taggers
        ]

    def rename(self, annotator: int, name: str) -> None:
        """In this file only. The person stays the same in every merge."""
        name = checked_name(name)
        with self.store.db.transaction():
            if (other := self.project.people.find(name)) and other.id != annotator:
                raise Problem(f"There is a {other.name} already. Choose another name, or unite the two.")
            self.store.annotators.rename(annotator, name)

    def unite(self, one: int, into: int) -> None:
        """Count two annotators as one person, in later merges too. Where they differ, both sides stay."""
        people = self.project.people.all()
        if one == into or not {one, into} <= people.keys():
            raise Problem("Uniting takes two annotators of this project. Choose both.")
        if one == self.project.people.me().id:
            one, into = into, one
        with self.project.edit(f"Count {people[one].name} as {people[into].name}"):
            leaving = [row for row in self.store.decisions.rows(KINDS) if row.annotator == one]
            self.store.decisions.merge([row._replace(annotator=into) for row in leaving], leaving)
            self.project.decide(SAME_PERSON, [(WHOLE_PROJECT, people[one].uuid, people[into].uuid)])
            self._renew_rulings(people[one].uuid, people[into].uuid)

    def _renew_rulings(self, old: str, new: str) -> None:
        """A ruling names by their UUIDs those whose work it saw, and would not hold against the new name."""
        for row in self.store.decisions.rows(SHARED, None, [STANDING]):
            if row.value and old in row.value and isinstance(ruling := value_of(row), dict):
                self.project.decide(row.kind, [(row.text, row.subject, _renamed(ruling, old, new))])


def _renamed(value: Any, old: str, new: str) -> Any:
    if isinstance(value, list):
        return [_renamed(part, old, new) for part in value]
    if not isinstance(value, dict):
        return new if value == old else value
    if old in value:  # the `saw` of a ruling on labels
        return value | {new: "\t".join(filter(None, (value.get(new), value[old])))}
    return {key: _renamed(part, old, new) for key, part in value.items()}
