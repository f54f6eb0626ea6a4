from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from engine.commands.shared import (
    PATH,
    answer,
    force_option,
    is_forced,
    json_option,
    model_option,
    opened,
    project_argument,
    show_progress,
    warn,
)
from engine.errors import Problem


@click.command()
@project_argument
@click.argument("file", type=PATH)
@click.option(
    "--format",
    metavar="NAME",
    help="xlsx, csv, single-labels, features, jsonl, passages, cast, graphml, tei, conll, text or dataset. "
    "Otherwise it follows the extension.",
)
@model_option
@click.option(
    "--include-proposed", is_flag=True, help="Add the names that nobody has confirmed, marked as such."
)
@click.option(
    "--novel", "named", metavar="NAME", multiple=True, help="Only this file or title. May be repeated."
)
@click.option("--author", metavar="TEXT", help="Only novels whose author's name holds this text.")
@click.option("--language", metavar="CODE", help="Only novels in this language.")
@click.option("--predictions/--no-predictions", default=True, help="The model's suggestions.")
@click.option("--texts/--no-texts", default=True, help="Leave the texts out for works in copyright.")
@click.option(
    "--anonymous/--with-names", default=None, help="The annotators' names. A dataset leaves them out."
)
@click.option(
    "--with-notes/--no-notes", "notes", default=None, help="Their notes. A dataset leaves them out."
)
@click.option(
    "--with-reserved-texts",
    "reserved_texts",
    is_flag=True,
    default=None,
    help="Put into a dataset even the texts whose licence reserves all rights.",
)
@click.option("--separate", is_flag=True, help="Make FILE a folder with a file for each novel.")
@click.option("--window", type=int, metavar="WORDS", help="How near two names are to meet in a network.")
@click.option("--seed", type=int, help="Split a dataset, and shuffle its authors by this number.")
@click.option(
    "--shares",
    type=float,
    nargs=3,
    metavar="TRAIN VALIDATION TEST",
    help="Split a dataset, such as 80 10 10.",
)
@click.option("--title", help="A dataset's own.")
@click.option("--creators", help="Who made the dataset.")
@click.option("--licence", help="Of the dataset's annotations, such as “CC BY 4.0”.")
@click.option("--citation", help="How the dataset is to be cited.")
@force_option
@json_option
def export(
    path: Path,
    file: Path,
    named: tuple[str, ...],
    author: str | None,
    language: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Export labels, names, or a dataset to publish."""
    from engine.readers.novel_matching import Catalogue

    with opened(path) as project:
        catalogue, wanted = Catalogue(project.novels.known() if named else []), set()
        for name in named:
            if not (found := catalogue.by_file(name) or catalogue.by_title(name)):
                raise Problem(f"{path.name} has no novel “{name}”. Give a file name or a title.")
            wanted |= {novel.id for novel in found}
        novels = [
            novel.id
            for novel in project.novels.all()
            if (not named or novel.id in wanted)
            and (author or "").casefold() in f"{novel.author}\n{novel.author_spelling}".casefold()
            and (language or novel.language).lower() == novel.language
        ]
        if not novels and project.novels.all():
            raise Problem(f"No novel in {path.name} fits that choice. Check the author and the language.")
        given = {name: value for name, value in options.items() if value is not None}
        report = project.exports.write(
            file, novels=novels, force=is_forced(), progress=show_progress, **given
        )
    warn(*report.notes)
    answer(as_json, asdict(report), report.summary)
