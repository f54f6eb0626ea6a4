from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from engine.commands.by_language import csv_option, language_option, report_each
from engine.commands.shared import json_option, opened, project_argument, show_progress

if TYPE_CHECKING:
    from engine.results.shares import Shares


@click.command()
@project_argument
@click.option(
    "--by", "field", default="decade", show_default=True, help="Or author, or any field of metadata."
)
@click.option("--reveal", is_flag=True, help="Count every novel, even where that gives an ending away.")
@language_option
@csv_option
@json_option
def shares(path: Path, field: str, reveal: bool, code: str | None, table: Path | None, as_json: bool) -> None:
    """Give the share of happy endings by decade, author or another field."""
    with opened(path) as project:
        project.endings.train(progress=show_progress)
        report_each(
            project, code, lambda each: project.insights.shares(field, each, reveal), _lines, table, as_json
        )


def _lines(result: Shares) -> list[str]:
    lines = []
    for group in result.groups:
        sources = {"labelled": group.labelled, "predicted": group.predicted}
        parts = [f"{part.text()} of {part.total:,} {name}" for name, part in sources.items() if part]
        lines.append(f"{group.name}: {'; '.join(parts) or 'withheld'}")
    return lines + result.notes("Add --reveal to count them.")
