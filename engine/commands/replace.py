from dataclasses import asdict
from pathlib import Path

import click

from engine.commands.shared import PATH, answer, json_option, opened, project_argument, show_progress, warn
from engine.errors import LostEnding, Problem


@click.command()
@project_argument
@click.argument("novel")
@click.argument("file", type=PATH)
@click.option(
    "--same-ending/--other-ending", default=None, help="If FILE lacks the ending: do its labels still hold?"
)
@json_option
def replace(path: Path, novel: str, file: Path, same_ending: bool | None, as_json: bool) -> None:
    """Replace the text of NOVEL, a file name or title, with a better edition."""
    with opened(path) as project:
        try:
            book = project.novels.find(novel).id
            report = project.novels.replace_text(book, file, show_progress, same_ending=same_ending)
        except LostEnding as lost:
            raise Problem(
                f"{lost} Give --same-ending to keep them, or --other-ending to label it anew."
            ) from lost
    warn(*(f"{what}: {passage}" for what, passage in report.unplaced))
    answer(as_json, asdict(report), report.summary)
