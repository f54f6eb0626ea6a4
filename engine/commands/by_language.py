"""What the commands that report on each language's model have in common."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from engine.commands.shared import PATH, answer, force_option, is_forced, warn
from engine.errors import Problem

if TYPE_CHECKING:
    from engine.project import Project

ALL = "all"
language_option = click.option("--language", "code", metavar="CODE", help="Otherwise each of the project's.")


def csv_option(command: Callable[..., None]) -> Callable[..., None]:
    table = click.option(
        "--csv", "table", type=PATH, metavar="FILE", help="Also save the figures as a table."
    )
    return table(force_option(command))


def report_each(
    project: Project,
    code: str | None,
    work: Callable[[str], Any],
    lines: Callable[[Any], list[str]],
    table: Path | None,
    as_json: bool,
) -> None:
    """A language that cannot be reported on is a warning, as long as another can."""
    from engine.spreadsheets import write_csv
    from engine.text.language import checked_code, language

    codes = project.insights.languages()
    if code and code.lower() == ALL:
        codes = [ALL]
    elif code and (chosen := checked_code(code)) in codes:
        codes = [chosen]
    elif code:
        raise Problem(f"The project has no novel in the language “{code}”. Choose another, or add some.")
    results, notes = {}, []
    for each in codes:
        try:
            results[each] = work(each)
        except Problem as problem:
            notes.append(f"{each}: {problem}")
    if not results:
        raise Problem(" ".join(notes) or f"{project.path.name} has no novel of a known language. Add some.")
    warn(*notes)
    names = {each: "All languages" if each == ALL else language(each).name for each in results}
    answer(
        as_json,
        {"languages": {each: asdict(result) for each, result in results.items()}, "notes": notes},
        "\n\n".join("\n".join([names[each], *lines(result)]) for each, result in results.items()),
    )
    if table:
        tables = {each: result.table() for each, result in results.items()}
        header = ["language", *next(iter(tables.values()))[0]]
        with project.writing(table, is_forced()) as scratch:
            write_csv(scratch, [header, *([each, *row] for each, rows in tables.items() for row in rows[1:])])
