from pathlib import Path

import click

from engine.commands.shared import answer, json_option, opened, project_argument
from engine.wording import counted


@click.command()
@project_argument
@json_option
def purge(path: Path, as_json: bool) -> None:
    """Erase deleted and replaced wording from PROJECT and its backups. That ends Undo."""
    with opened(path) as project:
        erased = project.purge()
    answer(
        as_json, {"erased": erased}, f"Erased {counted(erased, 'earlier value')}. All that stands is kept."
    )
