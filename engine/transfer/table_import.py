"""Take labels, notes and details from tables. Unless told otherwise, a table replaces only what one wrote."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

from engine.codebook.kinds import LABEL, REMARKS
from engine.codebook.labels import IMPORTED, Label, LabelImport, Remarks
from engine.codebook.questions import Question
from engine.decisions.ledger import TABLE, value_of
from engine.decisions.namesakes import is_anonymous
from engine.library.kinds import METADATA
from engine.readers.novel_tables import TableLabel, read_labels
from engine.spreadsheets import CUT
from engine.wording import counted

if TYPE_CHECKING:
    from engine.project import Project


def import_labels(
    project: Project, path: Path, annotator: str | None, overwrite: bool | None, question: Question
) -> LabelImport:
    project.labels.of(question).check_is_of_novels()
    table = read_labels(path, project.novels.known(), project.codebook.scheme(question))
    answers, differences, left_out = project.labels.of(question), [], []
    copies = _anonymous_copies(project, question, table.labels)
    rows = [row for row in table.labels if row.annotator not in copies]
    problems = table.problems + [
        f"The labels of “{name}” are left out, since they are just those that {person} gave. If this is "
        "somebody else, give them a name in the table."
        for name, person in copies.items()
    ]
    with project.edit(f"Import {counted(len(rows), 'label')} from {path.name}", source=TABLE):
        project.store.state.add_origin(path)
        novels, labels, remarks = project.novels.by_id(), answers.standing(), answers.remarks()
        by_hand = {row[:4]: row for kind in (LABEL, REMARKS) for row in project.decisions.by_hand(kind)}
        for row in rows:
            name, book = row.annotator or annotator, novels[row.novel]
            who = project.people.named(name) if name else project.people.me()
            old = {given.label for given in labels.get(book.id, {}).get(who.id, [])}
            before = remarks.get(book.id, {}).get(who.id, Remarks())
            # A spreadsheet cell holds only the start of a very long note.
            is_cut = row.note.endswith(CUT) and before.note.startswith(row.note.removesuffix(CUT))
            note = row.note if row.note and not is_cut else before.note
            own = {kind: by_hand.get((kind, book.last.id, question.id, who.id)) for kind in (LABEL, REMARKS)}
            was_deleted = (
                (noted_by_hand := own[REMARKS]) and noted_by_hand.replaces and note and not before.note
            )
            differs = {
                LABEL: old != {row.label} and bool(old or own[LABEL]),
                REMARKS: before.note.strip() not in note or was_deleted,
            }
            if kinds := [kind for kind in differs if differs[kind]]:
                what = " and ".join("label" if kind == LABEL else "note" for kind in kinds)
                differences.append(f"“{book.title}”: the table differs from {who.name}'s {what}.")
                if overwrite is False or (overwrite is None and any(own[kind] for kind in kinds)):
                    left_out.append(differences[-1])
                    continue
            # An unchanged label keeps the record of how it was made.
            if old != {row.label}:
                answers.write(book.last.id, who.id, Label(row.label, IMPORTED))
            if note != before.note:
                # A note of one's own stays so when a table adds to it.
                with project.edit("", source="" if own[REMARKS] and before.note and not overwrite else TABLE):
                    noted = asdict(replace(before, note=note))
                    project.decisions.write(REMARKS, who.id, [(book.last.id, question.id, noted)])
    return LabelImport(len(rows) - len(left_out), problems, differences, left_out)


def _anonymous_copies(project: Project, question: Question, rows: Sequence[TableLabel]) -> dict[str, str]:
    """The readers of an anonymous export who are people of this project, since one reading counts once."""
    books, listed, given = project.novels.by_id(), defaultdict(set), defaultdict(set)
    for row in rows:
        if row.annotator and is_anonymous(row.annotator):
            listed[row.annotator].add((books[row.novel].last.id, row.label))
    # Earlier labels too, since the export may be an old one.
    for made in project.store.decisions.rows([LABEL]) if listed else ():
        if made.subject == question.id and made.value:
            person = project.people.all()[made.annotator].name
            given[person].add((made.text, question.current(value_of(made)["label"])))
    return {
        name: person
        for name, labels in listed.items()
        for person in given
        if labels <= given[person] and not labels <= given.get(name, set())
    }


def import_details(project: Project, fields: dict[int, dict[str, str | int]], overwrite: bool) -> list[str]:
    """Inside a step. Returns a sentence for each value that is left out."""
    # A second table's `GENRE` is the first one's `genre`.
    spelt = {name.casefold(): name for name in project.novels.field_names()}
    by_hand = set() if overwrite else {row[1:3] for row in project.decisions.by_hand(METADATA)}
    novels, taken, left_out = project.novels.by_id(), dict[int, dict[str, str | int]](), []
    for novel, own in fields.items():
        for name, value in own.items():
            name = spelt.get(name.casefold(), name)
            if (novel, name) not in by_hand:
                taken.setdefault(novel, {})[name] = value
            elif str(present := novels[novel].detail(name)) != str(value).strip():
                left_out.append(f"“{novels[novel].title}”: its {name} stays “{present}”, not “{value}”.")
    with project.edit("", source=TABLE):
        project.novels.describe(taken)
    return left_out
