from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from engine.commands.by_language import csv_option, language_option, report_each
from engine.commands.shared import PATH, json_option, opened, project_argument, show_progress
from engine.errors import Problem

if TYPE_CHECKING:
    from engine.insights.study import Study


@click.command()
@project_argument
@language_option
@click.option(
    "--lexicon",
    "lexicons",
    type=PATH,
    multiple=True,
    metavar="FILE",
    help="Compare this lexicon too, without importing it. May be repeated.",
)
@click.option(
    "--repeats", type=click.IntRange(1, 100), default=20, show_default=True, help="Of the ten folds."
)
@csv_option
@json_option
def study(
    path: Path, code: str | None, lexicons: tuple[Path, ...], repeats: int, table: Path | None, as_json: bool
) -> None:
    """Repeat the published study of happy endings on the project's labels."""
    with opened(path) as project:
        if lexicons and not code and len(project.insights.languages()) > 1:
            raise Problem("A lexicon is for one language. Name it with --language.")
        files = [[file] for file in lexicons]
        report_each(
            project,
            code,
            lambda each: project.insights.study(each, files, repeats, show_progress),
            _lines,
            table,
            as_json,
        )


def _lines(result: Study) -> list[str]:
    from engine.insights.trials import MAIN_SHARES, SEGMENT_COUNTS

    width = max(len(row.name) for row in result.comparisons)
    lines = [
        f"{'Macro F1':<{width}} {f'{result.folds} folds x {result.repeats}':<13} {'author-wise':<19} in the "
        "study"
    ]
    for row in result.comparisons:
        by_authors = row.by_authors.text(".2f") if row.by_authors else "too few authors"
        lines.append(f"{row.name:<{width}}  {row.f1:<13.2f}  {by_authors:<19}  {row.reported}".rstrip())
    lines += ["", "Ten-fold F1 by segments (n) and the main section's share:"]
    lines.append("    " + "".join(f"{share:>6.0%}" for share in MAIN_SHARES))
    for count in SEGMENT_COUNTS:
        lines.append(
            f"{count:>4}" + "".join(f"{result.swept(count, share).f1:>6.2f}" for share in MAIN_SHARES)
        )
    return [*lines, "", *result.departures]
