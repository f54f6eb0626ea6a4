from dataclasses import asdict
from pathlib import Path

import click

from engine.commands.shared import PATH, answer, json_option, opened, project_argument, warn
from engine.errors import Problem
from engine.wording import counted


@click.command()
@project_argument
@click.argument("table", type=PATH)
@click.option("--question", metavar="NAME", default="ending", help="Read the column NAME, or else “label”.")
@click.option("--annotator", metavar="NAME", help="Whose labels they are, if not yours.")
@click.option("--keep", is_flag=True, help="Leave out rows that differ from a label or note in the project.")
@json_option
def labels(path: Path, table: Path, question: str, annotator: str | None, keep: bool, as_json: bool) -> None:
    """Import labels from a CSV, TSV or XLSX table."""
    with opened(path) as project:
        report = project.labels.of(question).import_table(table, annotator, overwrite=not keep)
    outcome = "The row is left out." if keep else "The table's now stands; Undo takes that back."
    warn(*report.problems, *(f"{difference} {outcome}" for difference in report.differences))
    if not report.labelled and not report.differences:
        raise Problem(f"{table.name} holds no label that could be imported. Check its rows.")
    answer(as_json, asdict(report), f"Imported {counted(report.labelled, 'label')}.")
