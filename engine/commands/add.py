from pathlib import Path

import click

from engine.commands.shared import PATH, answer, json_option, opened, project_argument, show_progress, warn
from engine.errors import Problem


@click.command()
@project_argument
@click.argument("sources", metavar="PATH...", nargs=-1, type=PATH)
@click.option(
    "--language", metavar="CODE", help="The novels' language, such as en or de. Otherwise detected."
)
@click.option("--metadata", metavar="TABLE", type=PATH, help="A CSV, TSV or XLSX table of details.")
@click.option("--overwrite", is_flag=True, help="Let the table replace details that were set by hand.")
@click.option("--revive", is_flag=True, help="Bring back novels that were removed.")
@json_option
def add(
    path: Path,
    sources: tuple[Path],
    language: str | None,
    metadata: Path | None,
    overwrite: bool,
    revive: bool,
    as_json: bool,
) -> None:
    """Import novels from files and folders. Creates PROJECT if need be."""
    if not sources and not metadata:
        raise click.UsageError("Name the files or folders to add.")
    is_new = not path.exists()
    try:
        with opened(path, create=True) as project:
            report = project.novels.add(
                sources, language, metadata, show_progress, overwrite=overwrite, revive=revive
            )
        if report.refused and not report.added and not report.duplicates:
            *others, last = (f"{file}: {cause}" for file, cause in report.refused)
            warn(*others)
            raise Problem(last)
    except Problem:
        if is_new and path.exists():
            _remove_if_empty(path)
        raise
    warn(
        *(
            f"{file}: {remark}"
            for file, remark in report.refused + report.duplicates + report.removed + report.editions
        )
    )
    warn(*report.table_problems, *(f"{kept} Give --overwrite to take it." for kept in report.left_out))
    if report.label_table:
        warn(f"{report.label_table.name} also holds labels. Import them with `everafter labels`.")
    result = {
        "added": len(report.added),
        "duplicates": [file for file, _ in report.duplicates],
        "editions": [file for file, _ in report.editions],
        "refused": [{"file": file, "cause": cause} for file, cause in report.refused],
        "removed": [file for file, _ in report.removed],
        "left_out": report.left_out,
        "described": report.described,
    }
    answer(as_json, result, report.summary)


def _remove_if_empty(path: Path) -> None:
    with opened(path) as project:
        is_empty = not project.history.steps()
    if is_empty:
        path.unlink()
