"""What the commands have in common."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from engine.errors import Damaged, Problem, StorageProblem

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
force_option = click.option(
    "--force",
    is_flag=True,
    expose_value=False,
    callback=lambda context, _, given: context.meta.update(force=given),
    help="Replace a file that is not an unchanged export.",
)


def is_forced() -> bool:
    return click.get_current_context().meta.get("force", False)


@contextmanager
def opened(path: Path, **options: Any) -> Iterator[Project]:
    """The project is backed up before the command and after it, each time only if it has changed."""
    from engine.project import Project

    with _naming_backups(path, Problem):
        project = Project(path, **options)
    with _naming_backups(path, Damaged), project:
        can_back_up = _back_up(project)
        if misread := project.novels.misread.all(show_progress):
            others = f" and {len(misread) - 1:,} more" if misread[1:] else ""
            warn(f"Version 0.2.0 misread {misread[0].file}{others}. `everafter reread` replaces such texts.")
        try:
            yield project
        finally:
            if project.is_displaced() and not options.get("read_only"):
                _rescue(project)
        if can_back_up:
            _back_up(project)


@contextmanager
def _naming_backups(path: Path, trouble: type[Problem]) -> Iterator[None]:
    from engine.backups import Backups

    try:
        yield
    except trouble as problem:
        is_another = isinstance(problem, Damaged) and problem.path != path.resolve()
        if is_another or isinstance(problem, StorageProblem) or not Backups(path).all():
            raise
        raise Problem(f'{problem} This lists its backups: everafter restore "{path}"') from problem


def _back_up(project: Project) -> bool:
    try:
        project.backups.make()
    except Problem as problem:
        warn(f"No backup could be made. {problem}")
        return False
    return True


def _rescue(project: Project) -> None:
    from engine.project import put_back

    path, rescued = project.path, project.rescue()
    project.close()
    warn(put_back(rescued, path, show_progress))


def show_progress(done: int, total: int, doing: str) -> None:
    if sys.stderr.isatty():
        line = f"{doing}: {done} of {total}" if done < total else ""
        click.echo(f"\r{line:<60}\r", err=True, nl=False)


def warn(*lines: str) -> None:
    for line in lines:
        click.echo(line, err=True)


def answer(as_json: bool, result: dict[str, Any], sentence: str) -> None:
    click.echo(json.dumps(result) if as_json else sentence)
