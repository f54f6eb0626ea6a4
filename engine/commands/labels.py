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
@click.option(
    "--overwrite/--keep",
    default=None,
    help="Replace every label and note that differs, or none. Otherwise only what a table wrote is replaced.",
)
@json_option
def labels(
    path: Path, table: Path, question: str, annotator: str | None, overwrite: bool | None, as_json: bool
) -> None:
    """Import labels from a CSV, TSV or XLSX table."""
    with opened(path) as project:
        report = project.labels.of(question).import_table(table, annotator, overwrite)
    outcomes = dict.fromkeys(report.differences, "The table's now stands; Undo takes that back.")
    outcomes |= dict.fromkeys(report.left_out, "The row is left out; --overwrite takes it.")
    warn(*report.problems, *map(" ".join, outcomes.items()))
    if not report.labelled and not report.differences:
        raise Problem(f"{table.name} holds no label that could be imported. Check its rows.")
    answer(as_json, asdict(report), f"Imported {counted(report.labelled, 'label')}.")
