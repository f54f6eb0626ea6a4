from pathlib import Path

import click

from engine.commands.shared import answer, json_option, opened, project_argument, show_progress, warn
from engine.wording import counted


@click.command()
@project_argument
@json_option
def characters(path: Path, as_json: bool) -> None:
    """Find names and store the proposals. What people have decided is kept."""
    from engine.characters.words import can_find

    with opened(path) as project:
        novels = project.novels.all()
        searched = project.cast.find(progress=show_progress)
    skipped = [novel.file for novel in novels if not can_find(novel.language)]
    warn(*(f"{file}: Names cannot be found in its language. Mark them in the window." for file in skipped))
    unchanged = len(novels) - len(searched) - len(skipped)
    sentence = f"Found the names in {counted(len(searched), 'novel')}."
    if unchanged:
        sentence += f" {counted(unchanged, 'novel')} needed no new search."
    answer(as_json, {"searched": len(searched), "unchanged": unchanged, "skipped": skipped}, sentence)
