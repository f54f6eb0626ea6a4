"""Add people from another file, and tell apart those who share a name."""

import re
from collections import defaultdict
from collections.abc import Mapping

from store.annotators import Annotator
from store.cache import key_of
from store.project_file import ProjectFile

UNNAMED = "Colleague"


def tagged(name: str, uuid: str) -> str:
    return f"{name} ({uuid[:4]})"


def unnamed(uuid: str) -> str:
    """What a hand-out calls those who corrected its titles and bounds."""
    return tagged(UNNAMED, uuid)


def plain_name(person: Annotator) -> str:
    return person.name.removesuffix(tagged("", person.uuid))


def pseudonym(uuid: str) -> str:
    """The UUID in an anonymous export. Only a project that has the real one can recognise it."""
    return key_of("pseudonym", uuid)


def anonymous(number: int) -> str:
    """The name in an anonymous export."""
    return f"annotator {number}"


def is_anonymous(name: str) -> bool:
    return bool(re.fullmatch(r"annotator \d+", name))


def welcome(file: ProjectFile, names: Mapping[str, str]) -> dict[str, int]:
    """Add the people who are new, given as UUID to name. Returns everybody's id."""
    known = {person.uuid: person for person in file.annotators.all().values()}
    news = {uuid: unnamed(uuid) if name == UNNAMED else name for uuid, name in names.items()}
    news = {
        uuid: name
        for uuid, name in news.items()
        if uuid not in known or known[uuid].name == unnamed(uuid) != name
    }
    for uuid, name in news.items():
        if uuid in known:
            file.annotators.rename(known[uuid].id, name)
        else:
            known[uuid] = file.annotators.add(name, uuid)
    if news:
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
    residents = file.journal.residents() if untagged else set()
    for person in untagged:
        if person.id not in residents:
            file.annotators.rename(person.id, tagged(person.name, person.uuid))
