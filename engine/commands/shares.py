from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from engine.commands.by_language import ALL, csv_option, report_each
from engine.commands.shared import json_option, opened, project_argument, question_option, show_progress

if TYPE_CHECKING:
    from engine.results.shares import Shares


@click.command()
@project_argument
@question_option
@click.option("--answer", help="Otherwise the happy ones, the first answer, or a scale's mean.")
@click.option(
    "--by",
    "fields",
    metavar="FIELD",
    multiple=True,
    help="Decade unless given. Or year, author, any field of metadata, or “all”. Give it twice for two.",
)
@click.option("--periods", default="", help="Your own, such as “1800-1836, Victorian 1837-1901”.")
@click.option("--compare", type=(str, str), metavar="GROUP GROUP", help="Give the difference of these two.")
@click.option("--random", "at_random", is_flag=True, help="The labelled novels were drawn at random.")
@click.option("--corpus-only", is_flag=True, help="Speak of these very novels, not of others like them.")
@click.option(
    "--within", type=float, metavar="POINTS", help="Say how many more labels give ± so many in 100."
)
@click.option("--queue", is_flag=True, help="Put those novels on the Review page.")
@click.option("--reveal", is_flag=True, help="Count every novel, even where that gives an answer away.")
@click.option(
    "--language", "code", metavar="CODE", help="Or “all” together. Otherwise each of the project's."
)
@csv_option
@json_option
def shares(
    path: Path,
    fields: tuple[str, ...],
    compare: tuple[str, str] | None,
    within: float | None,
    queue: bool,
    code: str | None,
    table: Path | None,
    as_json: bool,
    **choices: Any,
) -> None:
    """Give the share of an answer by decade, author or other fields."""
    from dataclasses import replace

    from engine.results.grouping import DECADE, YEAR, Grouping
    from engine.results.tag_rates import TagRates, tag_rates

    if queue and within is None:
        raise click.UsageError("--queue needs --within.")
    by = [field for field in fields or [YEAR if choices["periods"] else DECADE] if field != ALL]
    results: list[Shares] = []

    def work(each: str) -> Shares:
        precision = None if within is None else within / 100
        found = project.results.shares(by, None if each == ALL else each, within=precision, **choices)
        results.append(found)
        return (
            replace(found, differences=[found.compare(*compare)]) if compare and not found.hidden else found
        )

    def rates(each: str) -> TagRates:
        grouping = Grouping.of(by, choices["periods"], project.results.fields())
        return tag_rates(project, choices["question"], grouping, None if each == ALL else each, show_progress)

    with opened(path) as project:
        if project.codebook.get(choices["question"]) in project.codebook.of_passages():
            if compare or within is not None or choices["answer"] or choices["at_random"]:
                raise click.UsageError("A tag's rates take no --answer, --compare, --random or --within.")
            if choices["reveal"]:
                project.visibility.finish(choices["question"])
            report_each(project, code, rates, TagRates.lines, table, as_json)
            return
        project.results.train(choices["question"], show_progress)
        report_each(project, code, work, _lines, table, as_json)
        if queue and any(each.to_label() for each in results):
            project.results.start_queue(*results)


def _lines(result: Shares) -> list[str]:
    from engine.results.shares import GUESSED

    lines = [f"{result.wording} {result.measure.title}{result.by}"]
    for group in result.groups:
        if not group.together:
            lines.append(f"{group.name}: {'withheld' if group.withheld else 'no labels'}")
        else:
            labelled, novels = group.labelled.total if group.labelled else 0, group.together.total
            part = "" if labelled == novels else f", {labelled:,}"
            more = " (a guess)" * (group.basis == GUESSED)
            more += f"; label {len(group.to_label):,} more" if group.to_label else ""
            lines.append(
                f"{group.name}: {result.measure.text(group.together)} of {novels:,}{part} labelled{more}"
            )
    said = [*map(result.describe, result.differences), result.method() if result.shown else ""]
    said += [*result.notes("Add --reveal to use them."), "Add --reveal to see it." * bool(result.hidden)]
    return lines + list(filter(None, [*said, result.plan()]))
