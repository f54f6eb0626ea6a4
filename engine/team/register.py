"""Who was handed what, and what has come back."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from engine.errors import StorageProblem
from engine.library.kinds import SUCCESSOR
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
    labelled: int  # of those, by the colleague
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
    store, people, labels = project.store, project.people.all(), project.labels.all()
    if not (entered := store.state.get(HANDED_OUT, [])):
        return []
    merges = defaultdict(list)
    for (_, subject), moment in project.decisions.latest(CAME_BACK).items():
        handout, _, uuid = subject.partition(" ")
        merges[handout].append((uuid, moment))
    united = linked_groups((one, other) for (_, one), other in store.decisions.latest(SAME_PERSON).items())
    novel_of = {book.last.id: book.id for book in project.novels.all()}
    ids = {text.hash: text.id for text in store.texts.all().values()}
    replaced = project.decisions.latest(SUCCESSOR)
    works = linked_groups((old, ids[new]) for old, new in replaced if new in ids)
    novel_of |= {work: novel_of[text] for text, work in works.items() if text in novel_of}
    found = []
    for entry in entered:
        uuids = entry["colleague"].keys() | {uuid for uuid, _ in merges[entry["id"]]}
        groups = {united.get(uuid, uuid) for uuid in uuids}
        readers = {who.id for who in people.values() if united.get(who.uuid, who.uuid) in groups}
        names = sorted(people[who].name for who in readers if people[who].uuid in uuids)
        texts = (text if text in novel_of else works.get(text) for text in entry["texts"])
        novels = [novel_of[text] for text in texts if text in novel_of]
        found.append(
            HandedOut(
                entry["id"],
                entry["file"],
                ", ".join(names or entry["colleague"].values()),
                entry["made_at"],
                len(novels),
                sum(not readers.isdisjoint(labels.get(novel, ())) for novel in novels),
                max((moment for _, moment in merges[entry["id"]]), default=None),
            )
        )
    return found
