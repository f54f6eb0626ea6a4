"""Who is who in a colleague's file or dataset."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from engine.decisions import namesakes
from engine.decisions.merging import clashes, is_personal
from engine.decisions.namesakes import UNNAMED, plain_name
from engine.errors import Problem
from engine.library.shelf import linked_groups
from engine.team.kinds import SAME_PERSON
from engine.wording import counted
from store.annotators import Annotator
from store.cache import key_of
from store.decisions import WHOLE_PROJECT, Row

if TYPE_CHECKING:
    from engine.project import Project


@dataclass(frozen=True)
class Doubt:
    """Somebody in the other file who may be somebody here."""

    name: str
    reason: str
    same: bool  # as answered, or else an answer that loses nothing


class Identities:
    """People who are new here have negative ids until `welcome` adds them."""

    def __init__(
        self,
        project: Project,
        people: Mapping[int, Annotator],
        theirs: Sequence[Row],
        ours: Sequence[Row],
        same: Mapping[str, bool],
    ) -> None:
        """Give the rows with this file's texts. `same` answers doubts, by the name in their file."""
        self._project, self._people = project, people
        self._same = {name.casefold(): answer for name, answer in same.items()}
        if unknown := [
            name for name in same if name.casefold() not in {who.name.casefold() for who in people.values()}
        ]:
            raise Problem(f"The other file has no annotator called {unknown[0]}. Check the name.")
        self._here = {who.uuid: who for who in project.people.all().values()}
        self._ours, self._holders = ours, {(row.text, row.id): row.annotator for row in ours}
        links = [(one, other) for (_, one), other in project.decisions.latest(SAME_PERSON).items()]
        links += [
            (row.subject, row.value.strip('"')) for row in theirs if row.kind == SAME_PERSON and row.value
        ]
        self._groups = linked_groups([*links, *((uuid, namesakes.pseudonym(uuid)) for uuid in self._here)])
        self._replaced = {one for one, _ in links}
        self.doubts: list[Doubt] = []
        self._united: list[tuple[str, str]] = []
        self.uuids = {  # by their annotator's id
            who: self._recognise(people[who], [row for row in theirs if row.annotator == who])
            for who in sorted({row.annotator for row in theirs})
        }
        self.ids = {
            uuid: self._here[uuid].id if uuid in self._here else -place
            for place, uuid in enumerate(dict.fromkeys(self.uuids.values()), 1)
        }
        self.names = {uuid: plain_name(people[who]) for who, uuid in reversed(self.uuids.items())}

    def translated(self, theirs: Iterable[Row]) -> list[Row]:
        """With this file's annotators."""
        renamed = {
            self._people[who].uuid: uuid for who, uuid in self.uuids.items() if self._people[who].uuid != uuid
        }
        rows = [row._replace(annotator=self.ids[self.uuids[row.annotator]]) for row in theirs]
        return [self._renamed(row, renamed) for row in rows] if renamed else rows

    def _renamed(self, row: Row, renamed: dict[str, str]) -> Row:
        """A ruling names those whom it saw. Work that is kept apart replaces and undoes only its own."""
        value = row.value
        for old, new in renamed.items():
            value = value and value.replace(f'"{old}"', f'"{new}"')
        if is_personal(row):
            own = (
                old
                for old in row.replaces.split()
                if self._holders.get((row.text, old), row.annotator) == row.annotator
            )
            is_own = self._holders.get((row.text, row.id), row.annotator) == row.annotator
            row = row._replace(replaces=" ".join(own), turns=row.turns * is_own)
        return row._replace(value=value)

    def welcome(self, rows: Sequence[Row]) -> list[Row]:
        """Inside a step: add the makers of these translated rows, and remember who is who."""
        makers = {row.annotator for row in rows}
        names = {uuid: name for uuid, name in self.names.items() if self.ids[uuid] in makers}
        added = namesakes.welcome(self._project.store, names)
        ids = {self.ids[uuid]: added[uuid] for uuid in names}
        self._project.decide(SAME_PERSON, [(WHOLE_PROJECT, one, other) for one, other in self._united])
        return [row._replace(annotator=ids.get(row.annotator, row.annotator)) for row in rows]

    def shown_name(self, annotator: int) -> str:
        """As it will be after the merge."""
        uuid = next((uuid for uuid, own in self.ids.items() if own == annotator), None)
        if uuid is None or (uuid in self._here and self._here[uuid].name != namesakes.unnamed(uuid)):
            return self._project.people.all()[annotator].name
        name, others = self.names[uuid], {plain_name(who).casefold() for who in self._here.values()}
        return namesakes.tagged(name, uuid) if name.casefold() in others else name

    def _recognise(self, person: Annotator, rows: list[Row]) -> str:
        answer, known = self._same.get(person.name.casefold()), self._known_as(person.uuid)
        # Whoever has this person's decisions here is that person: so an answer holds for later merges.
        holders = {
            self._holders.get((row.text, old))
            for row in rows
            if is_personal(row)
            for old in (row.id, *row.replaces.split())
        }
        others = sorted(who.uuid for who in self._here.values() if who.id in holders and who != known)
        if answer and (others or (known and known.name != plain_name(known) and self._namesakes(person))):
            raise Problem(f"An earlier merge kept the two called {person.name} apart. Unite them instead.")
        if others:
            return others[0]
        if known is None:
            return self._namesake(person, answer)
        news = [row._replace(annotator=known.id) for row in rows if (row.text, row.id) not in self._holders]
        if differing := clashes([row for row in self._ours if row.annotator == known.id], news):
            reason = (
                f"{person.name} has worked in two copies or hand-outs, which differ in "
                f"{counted(differing, 'decision')}. Both sides are kept."
            )
            self.doubts.append(Doubt(person.name, reason, answer is not False))
        return key_of(person.uuid, min(row.id for row in news)) if answer is False and news else known.uuid

    def _known_as(self, uuid: str) -> Annotator | None:
        group = self._groups.get(uuid)
        found = [
            who for who in self._here.values() if who.uuid == uuid or self._groups.get(who.uuid) == group
        ]
        at_work = {row.annotator for row in self._ours} if found[1:] else set()
        return min(
            found, key=lambda who: (who.uuid in self._replaced, who.id not in at_work, who.uuid), default=None
        )

    def _namesakes(self, person: Annotator) -> list[Annotator]:
        name, theirs = plain_name(person).casefold(), {who.uuid for who in self._people.values()}
        return [
            who
            for who in self._here.values()
            if plain_name(who).casefold() == name and who.uuid not in theirs
        ]

    def _namesake(self, person: Annotator, answer: bool | None) -> str:
        name, found = plain_name(person), self._namesakes(person)
        if not found or name == UNNAMED:
            return person.uuid
        self.doubts.append(
            Doubt(
                person.name,
                f"Both files have an annotator called {name}, who was entered in each separately.",
                bool(answer),
            )
        )
        if not answer:
            return person.uuid
        if found[1:]:
            raise Problem(f"Several people here are called {name}. Merge first, then unite the right two.")
        self._united.append((person.uuid, found[0].uuid))
        return found[0].uuid
