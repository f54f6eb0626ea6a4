import sys
from pathlib import Path

import click

from engine.commands.shared import answer, json_option, opened, project_argument, show_progress, warn
from engine.reading.sources import DEFAULT_MODEL
from engine.wording import counted


@click.command()
@project_argument
@click.option(
    "--model",
    metavar="NAME_OR_FOLDER",
    default=DEFAULT_MODEL,
    show_default=True,
    help="An instruction-tuned language model: its name on the Hugging Face hub, or its folder.",
)
@click.option("--yes", is_flag=True, help="Download without asking. Only at a terminal is there a question.")
@click.option("--ignore", is_flag=True, help="Read nothing, and keep the readings out of the suggestions.")
@json_option
def read(path: Path, model: str, yes: bool, ignore: bool, as_json: bool) -> None:
    """Have a language model on this computer read the novels closely, for better suggestions."""
    with opened(path) as project:
        if ignore:
            project.reading.use(False)
            answer(as_json, {"read": 0, "used": False}, "The close readings are kept, but ignored.")
            return
        plan = project.reading.plan(model, show_progress)
        warn(plan.summary)
        if plan.novels and not plan.source.is_here and not yes and sys.stdin.isatty():
            click.confirm("Download it?", abort=True, err=True)
        count = project.reading.read(plan, show_progress)
        project.reading.use(True)
    result = {"read": count, "used": True, "model": plan.source.name, "revision": plan.source.revision}
    answer(as_json, result, f"Read {counted(count, 'novel')} closely.")
