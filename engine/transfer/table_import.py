"""Take labels and notes from a table."""

from __future__ import annotations

from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

from engine.codebook.labels import IMPORTED, Label, LabelImport, Remarks
from engine.codebook.questions import Question
from engine.readers.novel_tables import read_labels
from engine.spreadsheets import CUT
from engine.wording import counted

if TYPE_CHECKING:
    from engine.project import Project


def import_labels(
    project: Project, path: Path, annotator: str | None, overwrite: bool, question: Question
) -> LabelImport:
    table, answers = (
        read_labels(path, project.novels.known(), project.codebook.scheme(question)),
        project.labels.of(question),
    )
    differences = []
    with project.edit(f"Import {counted(len(table.labels), 'label')} from {path.name}"):
        project.store.state.add_origin(path)
        novels, labels, remarks = project.novels.by_id(), answers.all(), answers.remarks()
        for row in table.labels:
            name, book = row.annotator or annotator, novels[row.novel]
            who = project.people.named(name) if name else project.people.me()
            old, before = labels.get(book.id, {}).get(who.id), remarks.get(book.id, {}).get(who.id, Remarks())
            # A spreadsheet cell holds only the start of a very long note.
            is_cut = row.note.endswith(CUT) and before.note.startswith(row.note.removesuffix(CUT))
            note = row.note if row.note and not is_cut else before.note
            differs = {"label": old and old.label != row.label, "note": before.note.strip() not in note}
            if any(differs.values()):
                what = " and ".join(part for part in differs if differs[part])
                differences.append(f"“{book.title}”: the table differs from {who.name}'s {what}.")
                if not overwrite:
                    continue
            # An unchanged label keeps the record of how it was made.
            if old is None or differs["label"]:
                answers.write(book.last.id, who.id, Label(row.label, IMPORTED))
            if note != before.note:
                noted = asdict(replace(before, note=note))
                project.decisions.write("remarks", who.id, [(book.last.id, question.id, noted)])
    return LabelImport(
        len(table.labels) - (0 if overwrite else len(differences)), table.problems, differences
    )
