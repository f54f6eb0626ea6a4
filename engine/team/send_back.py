"""A small file with a colleague's standing work alone, for the project's leader to merge."""

from __future__ import annotations

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from engine.decisions.kinds import KINDS
from engine.decisions.merging import travelling
from engine.library.kinds import PRESENT, SUCCESSOR
from engine.team.kinds import HANDOUT, SENT_BACK
from store import other_files
from store.decisions import STANDING, WHOLE_PROJECT
from store.project_file import ProjectFile

if TYPE_CHECKING:
    from engine.project import Project


def send_back(project: Project, target: Path) -> None:
    """It holds no history, deleted wording or paths, and only those texts that were added in this file."""
    store = project.store
    with project.writing(target) as scratch, project.snapshot():
        texts, rows = store.texts.all(), store.decisions.rows(KINDS)
        me = project.people.current()
        makers = store.journal.residents() | ({me.id} if me else set())
        presence = [row for row in rows if row.kind == PRESENT and row.state == STANDING and row.value]
        handed = {row.text for row in rows if row.kind == PRESENT and row.annotator not in makers}
        replaced = {row.text for row in rows if row.kind == SUCCESSOR and row.state == STANDING and row.value}
        own = {row.text for row in presence if row.value == "true" or row.text in replaced} - handed
        work = [
            row
            for row in travelling(rows)
            if row.annotator in makers and row.text in {WHOLE_PROJECT, *handed, *own}
        ]
        held = own | {row.text for row in work} - {WHOLE_PROJECT}
        work += [row for row in presence if row.text in held]
        file = ProjectFile(scratch.resolve(), "rwc", 0)
        with closing(file.db), file.db.transaction():
            other_files.copy_some_texts(store, file, [texts[text] for text in sorted(held)], own)
            other_files.copy_decisions(file, work, project.people.all())
            file.state.set(HANDOUT, store.state.get(HANDOUT, ""))
            file.state.set(SENT_BACK, sorted(project.people.all()[who].uuid for who in makers))
