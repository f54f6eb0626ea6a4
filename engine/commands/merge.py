from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from engine.commands.shared import PATH, answer, json_option, opened, project_argument, show_progress, warn

if TYPE_CHECKING:
    from engine.transfer.identities import Doubt


@click.command()
@project_argument
@click.argument("other", type=PATH)
@click.option("--preview", is_flag=True, help="Only say what the merge would bring.")
@click.option("--same", metavar="NAME", multiple=True, help="Their NAME is the same person as the one here.")
@click.option(
    "--apart", metavar="NAME", multiple=True, help="Their NAME is another person than the one here."
)
@click.option(
    "--accept", is_flag=True, help="Accept their changes to bounds, details and other shared facts."
)
@json_option
def merge(
    path: Path, other: Path, preview: bool, accept: bool, same: tuple[str], apart: tuple[str], as_json: bool
) -> None:
    """Take in a colleague's work from the project OTHER, which is only read."""
    if set(same) & set(apart):
        raise click.UsageError("Give each name with either --same or --apart.")
    answers = dict.fromkeys(same, True) | dict.fromkeys(apart, False)
    with opened(path, read_only=preview) as project:
        team = project.team
        report = (
            team.preview(other, answers)
            if preview
            else team.merge(other, answers, show_progress, accept=accept)
        )
    warn(*(_assumption(doubt, preview) for doubt in report.doubts if doubt.name not in answers))
    closing = "Nothing was merged yet." if preview else f"Merged into {path.name}."
    if report.offers and not preview:
        closing += (
            " Their changes are accepted."
            if accept
            else " To accept their changes, use `everafter adjudicate --accept`."
        )
    answer(as_json, asdict(report), "\n".join(report.sentences() + [closing] * report.changed))


def _assumption(doubt: Doubt, preview: bool) -> str:
    if doubt.same:
        way_out = f'{"" if preview else "undo and "}merge with --apart "{doubt.name}"'
        return f"{doubt.reason} If two people worked under that name, {way_out}."
    way_out = f'merge with --same "{doubt.name}"' if preview else "use `everafter adjudicate --unite`"
    return f"{doubt.reason} They count as two people; if they are one, {way_out}."
