from dataclasses import asdict
from pathlib import Path

import click

from engine.commands.shared import answer, json_option, opened, project_argument, show_progress, warn


@click.command()
@project_argument
@json_option
def check(path: Path, as_json: bool) -> None:
    """Check the whole project for damage, and mend its texts from the backups."""
    with opened(path) as project:
        report = project.check(show_progress)
    warn(*report.mended, *report.faults)
    answer(as_json, asdict(report), report.summary)
    if report.faults:
        raise click.exceptions.Exit(1)
