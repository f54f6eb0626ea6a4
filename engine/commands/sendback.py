from pathlib import Path

import click

from engine.commands.shared import PATH, answer, json_option, opened, project_argument


@click.command()
@project_argument
@click.argument("target", type=PATH)
@json_option
def sendback(path: Path, target: Path, as_json: bool) -> None:
    """Write a small file with the standing work done in PROJECT, for its leader to merge."""
    with opened(path, read_only=True) as project:
        project.team.send_back(target)
    answer(as_json, {"file": str(target)}, f"Wrote {target}. Send it to whoever handed out the work.")
