"""What people have decided about a novel's characters, apart from their mentions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

from engine.characters.kinds import ALIAS, CHARACTER, LINK, NOTE
from engine.library.novel import Novel
from engine.wording import joined_notes
from store.cache import key_of
from store.decisions import Decision

if TYPE_CHECKING:
    from engine.project import Project

FACTS = (CHARACTER, LINK, NOTE)
ANYBODY = ""
_DEFAULTS = "defaults"
_KIND_OF_FIELD = dict.fromkeys(("into", "rejected", "anchor", _DEFAULTS), LINK) | {"note": NOTE}
Fact = tuple[str, str, Any]  # a character's key, a field and its value


def standing(project: Project, kind: str, novel: Novel, annotator: int | None = None) -> list[Decision]:
    """The decisions in all of a novel's volumes, oldest first: everyone's, or one annotator's."""
    read = project.decisions.read if annotator is None else partial(project.decisions.made_by, annotator)
    return sorted(
        (made for volume in novel.volumes for made in read(kind, volume.id)), key=lambda made: made.rank
    )


def write_facts(project: Project, novel: Novel, facts: Iterable[Fact]) -> None:
    """Every volume gets a copy, so that separating them loses nothing."""
    rows: dict[str, list[tuple[int, str, Any]]] = defaultdict(list)
    for key, field, value in facts:
        rows[_KIND_OF_FIELD.get(field, CHARACTER)] += [
            (part.id, f"{field}:{key}", value) for part in novel.volumes
        ]
    for kind, decided in rows.items():
        project.decide(kind, decided)


def write_defaults(project: Project, novel: Novel, facts: Iterable[Fact]) -> None:
    """Facts that hold until one of `write_facts` says otherwise. Hundreds of them take one row."""
    defaults: dict[str, dict[str, Any]] = defaultdict(dict)
    for key, field, value in facts:
        defaults[key][field] = value
    if defaults:
        write_facts(project, novel, [(key_of(defaults), _DEFAULTS, defaults)])


def write_aliases(project: Project, novel: Novel, rules: Iterable[tuple[str, str, str]]) -> None:
    """Store (alias, proposed character or ANYBODY, key): such proposals are shown under that key."""
    rows = [
        (volume.id, f"{alias}\t{origin}", key) for alias, origin, key in rules for volume in novel.volumes
    ]
    project.decide(ALIAS, rows)


class Roster:
    def __init__(self, characters: Iterable[Decision], aliases: Iterable[Decision] = ()) -> None:
        facts: dict[str, dict[str, Any]] = defaultdict(dict)
        for made in characters:
            field, _, key = made.subject.partition(":")
            if field == _DEFAULTS:
                for key, defaults in made.value.items():
                    facts[key] = defaults | facts[key]
            elif field == "note":
                facts[key][field] = joined_notes([facts[key].get(field, ""), made.value or ""])
            else:
                facts[key][field] = made.value
        self.facts = dict(facts)
        self.rules: dict[tuple[str, str], str] = {}
        for made in aliases:
            alias, _, origin = made.subject.partition("\t")
            self.rules[alias, origin] = made.value

    @classmethod
    def of(cls, project: Project, novel: Novel, annotator: int | None = None) -> Roster:
        facts = [made for kind in FACTS for made in standing(project, kind, novel, annotator)]
        return cls(sorted(facts, key=lambda made: made.rank), standing(project, ALIAS, novel, annotator))

    def fact(self, key: str, field: str) -> Any:
        return self.facts.get(key, {}).get(field)

    def name(self, key: str) -> str:
        return self.fact(key, "name") or key

    def follow(self, key: str) -> str:
        """The character that this one was merged into, or itself."""
        path = [key]
        while into := self.fact(path[-1], "into"):
            if into in path:  # Colleagues merged the same characters in opposite directions.
                return min(path[path.index(into) :])
            path.append(into)
        return path[-1]

    def present(self) -> list[str]:
        """The keys that are neither merged away nor rejected."""
        return [key for key in self.facts if self.follow(key) == key and not self.fact(key, "rejected")]
