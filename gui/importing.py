"""Bring novels and tables in, and say how it went."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from engine.codebook.labels import LabelImport
from engine.errors import LostEnding
from engine.jobs import Progress
from engine.project import Project
from engine.readers.files import SUFFIXES, TABLE_SUFFIXES, readable_name
from engine.wording import counted
from gui.dialogs.common import TABLES, choose, file_to_open, files_to_open, folder_to_open
from gui.notice import Notice
from gui.session import Session

if TYPE_CHECKING:
    from engine.transfer.importing import ImportReport
    from engine.transfer.replacing import Replacement

NOVELS = f"Novels ({' '.join(f'*{suffix}' for suffix in SUFFIXES)} *.jsonl);;All files (*)"
_LOST_ENDING = ("Replace, and keep its labels", "Replace, and label it anew")


def add_files(session: Session) -> None:
    add_paths(session, files_to_open(session.front, "Add novels", NOVELS))


def add_folder(session: Session) -> None:
    if folder := folder_to_open(session.front, "Add a folder of novels"):
        add_paths(session, [folder])


def add_paths(session: Session, paths: list[Path]) -> None:
    """A table among them is taken for the novels' details."""
    if paths:
        _add(session, paths, next((path for path in paths if path.suffix.lower() in TABLE_SUFFIXES), None))


def add_details(session: Session) -> None:
    if table := file_to_open(session.front, "Import details from a table", TABLES):
        _add(session, [], table)


def _add(session: Session, paths: list[Path], table: Path | None, **insisting: bool) -> None:
    session.page_wanted.emit("Library")
    session.run(
        "Adding novels",
        lambda project, progress: project.novels.add(paths, None, table, progress, **insisting),
        lambda report: _report(session, report, paths, table),
    )


def add_labels(session: Session, table: Path | None = None, overwrite: bool | None = None) -> None:
    """Rows that differ from a label or note given by hand are taken only when asked for."""
    chosen = table or file_to_open(session.front, "Import labels from a table", TABLES)
    if chosen is None:
        return

    def done(report: LabelImport) -> None:
        left_out = report.left_out
        parts = {
            f"Imported {counted(report.labelled, 'label')}.": True,
            f"Left out {counted(len(left_out), 'row')} that would replace a label or note.": left_out,
            f"The table has {counted(len(report.problems), 'problem')}.": report.problems,
        }
        lines = [*(("Left out", each) for each in left_out), *(("Problem", each) for each in report.problems)]
        offer = ("Replace with the table's", partial(add_labels, session, chosen, True)) if left_out else None
        _tell(session, Notice(" ".join(part for part in parts if parts[part]), lines, offer))

    session.run(
        "Importing labels",
        lambda project, _: project.codebook.import_table(chosen, overwrite=overwrite),
        done,
    )


def replace_text(session: Session, novel: int) -> None:
    if path := file_to_open(session.front, "Choose the better edition", NOVELS):
        _replace(session, novel, path, None)


def _replace(session: Session, novel: int, path: Path, same_ending: bool | None) -> None:
    def work(project: Project, progress: Progress) -> Replacement | LostEnding:
        try:
            return project.novels.replace_text(novel, path, progress, same_ending=same_ending)
        except LostEnding as lost:
            return lost

    def done(outcome: Replacement | LostEnding) -> None:
        if not isinstance(outcome, LostEnding):
            _tell(session, Notice(outcome.summary, outcome.unplaced))
        elif (choice := choose(session.front, str(outcome), _LOST_ENDING)) is not None:
            _replace(session, novel, path, choice == _LOST_ENDING[0])

    session.run("Replacing the text", work, done)


def _table_in(folders: list[Path]) -> Path | None:
    """If there is just one."""
    tables = [
        table for folder in folders for suffix in TABLE_SUFFIXES for table in folder.glob(f"[!.~]*{suffix}")
    ]
    return tables[0] if len(tables) == 1 else None


def _report(session: Session, report: ImportReport, paths: list[Path], details: Path | None) -> None:
    # It is only offered: a table that has lain there for months would replace newer details.
    if beside := None if details else _table_in(paths):
        report.refused = [each for each in report.refused if each[0] != readable_name(beside)]
    lines = [
        *(("Refused", f"{file}: {cause}") for file, cause in report.refused),
        *(("Duplicate", f"{file}: {remark}") for file, remark in report.duplicates),
        *(("Edition", f"{file}: {remark}") for file, remark in report.editions),
        *(("Removed", f"{file}: {remark}") for file, remark in report.removed),
        *(("Kept", kept) for kept in report.left_out),
        *(("Note", problem) for problem in report.table_problems),
    ]
    summary, offer = report.summary, None
    if report.table_problems:
        summary += f" See the {counted(len(report.table_problems), 'note')} under Details."
    if beside:
        summary += f" The folder also holds a table, {readable_name(beside)}."
        offer = ("Take the novels' details from it", partial(_add, session, [], beside))
    if report.removed:
        offer = ("Bring them back", partial(_add, session, paths, details, revive=True))
    if report.left_out:
        offer = ("Replace with the table's", partial(_add, session, [], details, overwrite=True))
    if table := report.label_table:
        summary += f" {table.name} also holds labels."
        offer = offer or ("Import them as labels", partial(add_labels, session, table))
    _tell(session, Notice(summary, lines, offer))


def _tell(session: Session, notice: Notice) -> None:
    if notice.lines or notice.offer:
        session.noticed.emit(notice)
    else:
        session.announced.emit(notice.summary)
