from dataclasses import asdict
from pathlib import Path

import click

from engine.commands.shared import PATH, answer, json_option, opened, project_argument, show_progress, warn


@click.command()
@project_argument
@click.argument("places", metavar="[PATH]...", nargs=-1, type=PATH)
@click.option("--keep", is_flag=True, help="Leave the texts as they are, and point them out no more.")
@json_option
def reread(path: Path, places: tuple[Path, ...], keep: bool, as_json: bool) -> None:
    """Replace the texts that version 0.2.0 misread. Give a PATH if their files have moved."""
    with opened(path) as project:
        if keep:
            project.novels.misread.keep()
        report = project.novels.misread.replace(places, show_progress)
    warn(*(f"{what}: {remark}" for what, remark in report.remarks))
    answer(as_json, asdict(report), report.summary)
