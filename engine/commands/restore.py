from pathlib import Path

import click

from engine.commands.shared import PATH, answer, json_option, project_argument, show_progress
from engine.errors import Problem


@click.command()
@project_argument
@click.argument("number", type=int, required=False)
@click.option("--latest", is_flag=True, help="Restore the latest backup.")
@click.option("--to", type=PATH, metavar="FILE", help="Make a new project, and leave this one as it is.")
@json_option
def restore(path: Path, number: int | None, latest: bool, to: Path | None, as_json: bool) -> None:
    """List a project's automatic backups, or restore the one with that number."""
    from engine.backups import Backups

    backups = Backups(path)
    if not (found := backups.all()):
        raise Problem(f"This computer has no backup of {path.name}. If it was moved, give its earlier place.")
    if latest and number is not None:
        raise Problem("Give a backup's number or --latest, not both.")
    if number is None and not latest:
        if to:
            raise Problem("Give a backup's number or --latest along with --to.")
        listed = [
            {"number": each.number, "time": each.time.isoformat(), "texts": each.texts, "edits": each.edits}
            for each in found
        ]
        lines = [f"{each.number:>5}  {each.description}" for each in found]
        answer(as_json, {"backups": listed, "folder": str(backups.folder)}, "\n".join(lines))
        return
    backup = found[0] if number is None else backups.get(number)
    aside = backups.restore(backup, to, show_progress)
    answer(
        as_json,
        {"restored": backup.number, "project": str(to or path), "kept": aside and str(aside)},
        f"Restored {(to or path).name} as of {backup.description}."
        + (f" The file that was there is now {aside.name}." if aside else ""),
    )
