from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from engine.commands.by_language import csv_option, language_option, report_each
from engine.commands.shared import (
    json_option,
    model_option,
    opened,
    project_argument,
    question_option,
    show_progress,
)

if TYPE_CHECKING:
    from engine.insights.replay import Replay


@click.command()
@project_argument
@language_option
@question_option
@model_option
@click.option("--labels", type=click.IntRange(1), default=80, show_default=True, help="Stop after so many.")
@click.option(
    "--repeats", type=click.IntRange(1, 100), default=5, show_default=True, help="With other folds."
)
@csv_option
@json_option
def replay(
    path: Path,
    code: str | None,
    question: str,
    model: str | None,
    labels: int,
    repeats: int,
    table: Path | None,
    as_json: bool,
) -> None:
    """Replay the project's labels under each queue order, and give the learning curves."""
    with opened(path) as project:
        project.models.of(question).variant(model)  # a wrong name is refused once, not for each language
        report_each(
            project,
            code,
            lambda each: project.insights.replay(each, model, labels, repeats, show_progress, question),
            _lines,
            table,
            as_json,
        )


def _lines(result: Replay) -> list[str]:
    def line(first: object, cells: list[str]) -> str:
        return f"{first:>6}" + "".join(f"{cell:>27}" for cell in cells)

    lines = ["Macro F1 on held-out authors, and the share of the queue that is still wrongly suggested:"]
    lines.append(line("labels", [curve.title for curve in result.curves]))
    for place, count in enumerate(result.labels):
        lines.append(
            line(count, [f"{curve.f1[place]:.3f} {curve.wrong[place]:6.1%}" for curve in result.curves])
        )
    lines.append("Against random order, on average:")
    lines.append(line("F1", [curve.f1_gain.text("+.3f") for curve in result.curves]))
    lines.append(line("wrong", [curve.wrong_gain.text("+.1%") for curve in result.curves]))
    return [*lines, *result.findings()]
