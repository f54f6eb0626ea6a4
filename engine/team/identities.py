"""Who is who in a colleague's file."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from engine.errors import Problem
from engine.library.shelf import linked_groups
from engine.team.forks import Fork, Forks
from engine.team.kinds import APART, ASSUMED_SAME, LINE_OF_WORK, LINE_STEPS, SAME, SAME_PERSON
from engine.team.snapshot import Snapshot
from engine.wording import counted
from store import merging
from store.annotators import Annotator
from store.merging import Row
from store.project_file import ProjectFile

_UNNAMED = "Colleague"


def tagged(name: str, uuid: str) -> str:
    return f"{name} ({uuid[:4]})"


def unnamed(uuid: str) -> str:
    """What a hand-out calls those who corrected its titles and bounds."""
    return tagged(_UNNAMED, uuid)


def plain_name(person: Annotator) -> str:
    return person.name.removesuffix(tagged("", person.uuid))


@dataclass(frozen=True)
class Doubt:
    """Somebody in the other file who may be somebody here."""

    name: str
    reason: str
    same: bool  # as answered, or else the answer that loses nothing


@dataclass
class Identities:
    uuids: dict[int, str] = field(default_factory=dict)  # their annotator's id to the UUID used here
    apart: dict[Row, str] = field(default_factory=dict)  # rows that belong to a stand-in instead
    corrections: list[Row] = field(default_factory=list)  # where an earlier merge took two for one person
    names: dict[str, str] = field(default_factory=dict)  # by the UUID used here
    doubts: dict[str, Doubt] = field(default_factory=dict)  # by the name in their file
    remarks: list[str] = field(default_factory=list)
    answers: list[tuple[str, str, Any]] = field(default_factory=list)  # kind, subject, value to remember


class _Recogniser:
    def __init__(
        self, ours: Snapshot, theirs: Snapshot, me: Annotator | None, same: Mapping[str, bool]
    ) -> None:
        self.found = Identities()
        self._ours, self._theirs = ours, theirs
        self._same = {name.casefold(): answer for name, answer in same.items()}
        self._known = {who.uuid: who for who in ours.people.values() if who.id in ours.at_work or who == me}
        self._forks = Forks(ours, theirs)
        returning = self._forks.returning().items()
        self._groups = linked_groups([*ours.same_people, *theirs.same_people, *returning])

    def recognise(self, person: Annotator) -> None:
        uuid = self._known_as(person.uuid) or self._namesake(person) or person.uuid
        self.found.uuids[person.id] = uuid
        self.found.names.setdefault(uuid, plain_name(person))
        for fork in self._forks.of(person.id):
            if fork.steps:
                self.found.answers.append((LINE_STEPS, str(fork.line), fork.steps))
            if uuid == person.uuid:
                self._follow_fork(person, fork)
        if person.name not in self.found.doubts:
            self._check_answer(person)

    def _check_answer(self, person: Annotator) -> None:
        """An answer must not be ignored in silence because an earlier merge has settled the matter."""
        own = self.found.uuids[person.id]
        others = {uuid for row, uuid in self.found.apart.items() if row.annotator == person.id} - {own}
        known = self._known.get(person.uuid)
        is_apart = others or (known and known.name != plain_name(known) and self._namesakes(person))
        if self._same.get(person.name.casefold()) and is_apart:
            raise Problem(f"An earlier merge kept the two called {person.name} apart. Unite them instead.")

    def _known_as(self, uuid: str) -> str | None:
        if uuid in self._known:
            return uuid
        group = self._groups.get(uuid)
        return min((each for each in self._known if group and self._groups.get(each) == group), default=None)

    def _namesakes(self, person: Annotator) -> list[Annotator]:
        name = plain_name(person).casefold()
        strangers = (who for who in self._known.values() if who.uuid not in self._theirs.by_uuid)
        return [who for who in strangers if plain_name(who).casefold() == name]

    def _namesake(self, person: Annotator) -> str | None:
        name, namesakes = plain_name(person), self._namesakes(person)
        if not namesakes or name == _UNNAMED:
            return None
        is_same = self._same.get(person.name.casefold(), False)
        reason = f"Both files have an annotator called {name}, who was entered in each separately."
        self._doubt(Doubt(person.name, reason, is_same))
        if not is_same:
            return None
        if len(namesakes) > 1:
            raise Problem(f"Several people here are called {name}. Merge first, then unite the right two.")
        self.found.answers.append((SAME_PERSON, person.uuid, namesakes[0].uuid))
        return namesakes[0].uuid

    def _doubt(self, doubt: Doubt) -> None:
        """One for each name: that with most at stake."""
        if (known := self.found.doubts.get(doubt.name)) is None or known.same:
            self.found.doubts[doubt.name] = doubt

    def _follow_fork(self, person: Annotator, fork: Fork) -> None:
        earlier = answer = self._ours.lines.get(str(fork.line))
        lost = counted(fork.clashes, "decision")
        if answer in (None, ASSUMED_SAME):
            answer = ASSUMED_SAME
            if fork.has_rival:
                given = self._same.get(person.name.casefold())
                answer = {True: SAME, False: APART, None: APART if fork.clashes else ASSUMED_SAME}[given]
                reason = f"Somebody has worked as {person.name} in two copies of this project"
                clashes = f", and {lost} would be replaced" if fork.clashes else ""
                self._doubt(Doubt(person.name, f"{reason}{clashes}.", answer != APART))
        elif answer == SAME and fork.clashes and fork.steps:
            self.found.remarks.append(
                f"{person.name} has made {lost} in both copies. You said that they are one person's, so the "
                "newer edit counts."
            )
        if answer != earlier:
            self.found.answers.append((LINE_OF_WORK, str(fork.line), answer))
        if answer == APART:
            uuid = self._known_as(fork.line.stand_in) or fork.line.stand_in
            if uuid != person.uuid:
                self.found.corrections += self._forks.corrections(fork)
            self.found.apart |= dict.fromkeys(fork.rows, uuid)
            self.found.names.setdefault(uuid, plain_name(person))


def recognise(ours: Snapshot, theirs: Snapshot, me: Annotator | None, same: Mapping[str, bool]) -> Identities:
    """`same` answers doubts, by the name in their file."""
    names = {person.name.casefold() for person in theirs.people.values()}
    if unknown := [name for name in same if name.casefold() not in names]:
        raise Problem(f"The other file has no annotator called {unknown[0]}. Check the name.")
    recogniser = _Recogniser(ours, theirs, me, same)
    for annotator in sorted(theirs.at_work):
        recogniser.recognise(theirs.people[annotator])
    return recogniser.found


def welcome(file: ProjectFile, names: Mapping[str, str]) -> dict[str, int]:
    """Add the people who are new, given as UUID to name. Returns everybody's id."""
    known = {person.uuid: person for person in file.annotators.all().values()}
    for uuid, name in names.items():
        name = unnamed(uuid) if name == _UNNAMED else name
        if uuid not in known:
            known[uuid] = file.annotators.add(name, uuid)
        elif known[uuid].name == unnamed(uuid) != name:
            file.annotators.rename(known[uuid].id, name)
    _tell_apart(file)
    return {uuid: person.id for uuid, person in known.items()}


def _tell_apart(file: ProjectFile) -> None:
    """Every namesake who came by a merge gets a tag, so that it does not matter who came first."""
    by_name = defaultdict(list)
    for person in file.annotators.all().values():
        by_name[plain_name(person).casefold()].append(person)
    untagged = [
        who for group in by_name.values() if group[1:] for who in group if who.name == plain_name(who)
    ]
    residents = merging.residents(file) if untagged else set()
    for person in untagged:
        if person.id not in residents:
            file.annotators.rename(person.id, tagged(person.name, person.uuid))
