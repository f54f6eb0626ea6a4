"""Who was handed what, and what has come back."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from engine.errors import StorageProblem
from engine.library.lineage import Lineage
from engine.library.novel import Novel
from engine.library.shelf import linked_groups
from engine.team.kinds import CAME_BACK, HANDED_OUT, SAME_PERSON
from store.packing import now

if TYPE_CHECKING:
    from engine.project import Project

TOPICS = (f"state:{HANDED_OUT}", CAME_BACK, SAME_PERSON)


@dataclass(frozen=True)
class HandedOut:
    id: str
    file: str
    colleague: str  # empty while it is not known who got the file
    made_at: int
    novels: int  # that are still in the project
    labelled: int  # of those, by the colleague, for any question
    merged_at: int | None  # when work last came back


def enter(project: Project, handout: str, file: str, colleague: dict[str, str], novels: list[Novel]) -> None:
    """`colleague` is a UUID and its name, or empty."""
    state, texts = project.store.state, [novel.last.id for novel in novels]
    entry = {"id": handout, "file": file, "colleague": colleague, "made_at": now(), "texts": texts}
    # A read-only project can still be handed out.
    with suppress(StorageProblem), project.store.db.transaction():
        state.set(HANDED_OUT, [*state.get(HANDED_OUT, []), entry])


def forget(project: Project, handout: str) -> None:
    state = project.store.state
    with project.store.db.transaction():
        state.set(HANDED_OUT, [entry for entry in state.get(HANDED_OUT, []) if entry["id"] != handout])


def entries(project: Project) -> list[HandedOut]:
    store, people = project.store, project.people.all()
    if not (entered := store.state.get(HANDED_OUT, [])):
        return []
    merges = defaultdict(list)
    for (_, subject), moment in project.decisions.latest(CAME_BACK).items():
        handout, _, uuid = subject.partition(" ")
        merges[handout].append((uuid, moment))
    united = linked_groups((one, other) for (_, one), other in store.decisions.latest(SAME_PERSON).items())
    lineage, books = Lineage.of(project), project.novels.all()
    novel_of = {route.new: book.id for book in books for route in lineage.routes(book.last.id)}
    novel_of |= {book.last.id: book.id for book in books}
    given = [project.labels.of(question).all() for question in project.codebook.of_novels()]
    found = []
    for entry in entered:
        uuids = entry["colleague"].keys() | {uuid for uuid, _ in merges[entry["id"]]}
        groups = {united.get(uuid, uuid) for uuid in uuids}
        readers = {who.id for who in people.values() if united.get(who.uuid, who.uuid) in groups}
        names = sorted(people[who].name for who in readers if people[who].uuid in uuids)
        novels = [novel_of[text] for text in entry["texts"] if text in novel_of]
        found.append(
            HandedOut(
                entry["id"],
                entry["file"],
                ", ".join(names or entry["colleague"].values()),
                entry["made_at"],
                len(novels),
                sum(any(readers.intersection(labels.get(novel, ())) for labels in given) for novel in novels),
                max((moment for _, moment in merges[entry["id"]]), default=None),
            )
        )
    return found
