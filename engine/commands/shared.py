"""What the commands have in common."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from engine.project import Project

PATH = click.Path(path_type=Path, readable=False)
project_argument = click.argument("path", metavar="PROJECT", type=PATH)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON object.")
question_option = click.option("--question", metavar="NAME", default="ending", help="Otherwise the ending.")
model_option = click.option(
    "--model",
    type=click.Choice(["default", "published"]),
    help="Otherwise the one in the project's settings.",
)


def opened(path: Path, **options: Any) -> Project:
    from engine.project import Project

    return Project(path, **options)


def show_progress(done: int, total: int, doing: str) -> None:
    if sys.stderr.isatty():
        line = f"{doing}: {done} of {total}" if done < total else ""
        click.echo(f"\r{line:<60}\r", err=True, nl=False)


def warn(*lines: str) -> None:
    for line in lines:
        click.echo(line, err=True)


def answer(as_json: bool, result: dict[str, Any], sentence: str) -> None:
    click.echo(json.dumps(result) if as_json else sentence)
