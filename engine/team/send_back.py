"""A small file with a colleague's standing work alone, for the project's leader to merge."""

from __future__ import annotations

from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from engine.codebook.visibility import HANDOUT
from engine.decisions.kinds import KINDS
from engine.decisions.merging import travelling
from engine.errors import Problem
from engine.files import whole
from engine.library.kinds import PRESENT, SUCCESSOR
from engine.library.lineage import outdated_copies
from engine.team.kinds import SENT_BACK
from store import other_files
from store.decisions import STANDING, WHOLE_PROJECT, Row
from store.project_file import ProjectFile

if TYPE_CHECKING:
    from engine.project import Project


def send_back(project: Project, target: Path) -> None:
    """It holds no history, deleted wording or paths, and only those texts that were added in this file."""
    store, people, me = project.store, project.people.all(), project.people.current()
    with project.snapshot():
        makers = store.journal.residents() | ({me.id} if me else set())
        state = {HANDOUT: store.state.get(HANDOUT, ""), SENT_BACK: sorted(people[who].uuid for who in makers)}
        with whole(target) if _was_sent_back(target, state) else project.writing(target) as scratch:
            rows, added = _work(project, makers)
            texts, held = store.texts.all(), sorted({row.text for row in rows} - {WHOLE_PROJECT})
            file = ProjectFile(scratch.resolve(), "rwc", 0)
            with closing(file.db), file.db.transaction():
                other_files.copy_some_texts(store, file, [texts[text] for text in held], added)
                other_files.copy_decisions(file, rows, people)
                for key, value in state.items():
                    file.state.set(key, value)


def _was_sent_back(target: Path, state: dict[str, object]) -> bool:
    """Is that file an earlier one of the same people from the same hand-out? The new one holds their work."""
    with suppress(Problem), other_files.only_reading(target.resolve()) as earlier:
        return all(earlier.state.get(key) == value for key, value in state.items())
    return False


def _work(project: Project, makers: set[int]) -> tuple[list[Row], set[int]]:
    """These people's decisions, and the texts that they added, which the leader lacks."""
    rows, outdated = project.store.decisions.rows(KINDS), set(outdated_copies(project))
    presence = [row for row in rows if row.kind == PRESENT and row.state == STANDING and row.value]
    handed = {row.text for row in rows if row.kind == PRESENT and row.annotator not in makers}
    replaced = {row.text for row in rows if row.kind == SUCCESSOR and row.state == STANDING and row.value}
    added = {row.text for row in presence if row.value == "true" or row.text in replaced} - handed
    known = {WHOLE_PROJECT, *handed, *added}
    work = [
        row
        for row in travelling(rows)
        if row.annotator in makers and row.text in known and row not in outdated
    ]
    held = added | {row.text for row in work}
    return work + [row for row in presence if row.text in held], added
