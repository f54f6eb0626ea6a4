"""Time every feature, and print the tables of docs/figures.md. Run it on an idle machine.

    python -m tools.benchmark DATA [--part PART]... [--size SIZE]... [--beside CHECKOUT] [--keep FOLDER]

DATA holds `novels/en`, `novels/de` and their tables `novels/en.csv` and `novels/de.csv`, and `twelve/texts`
with `twelve/novels.csv`. The large size needs 10 GB of disk.
"""

import compileall
import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click

from tools.benchmark.corpora import ROOT, SIZES, corpus_of


class Part(NamedTuple):
    function: str  # of this package
    sizes: tuple[str, ...] = SIZES
    is_old: bool = True  # version 0.2.0 can do it too


PARTS = {
    "import": Part("importing.measure", ("real",)),
    "desk": Part("desk.measure"),
    "questions": Part("questions.measure", is_old=False),
    "passages": Part("passages.measure", is_old=False),
    "characters": Part("characters.measure", ("real",), is_old=False),
    "map": Part("word_map.measure", ("real",)),
    "command": Part("features.by_command"),
    "api": Part("features.by_api"),
    "window": Part("features.by_window"),
    "exports": Part("exports.measure", ("real",)),
}
_FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)


def figures(*arguments: object) -> Iterator[tuple[str, str]]:
    """Each part has a fresh process, so that nothing is loaded or remembered from the one before."""
    command = [sys.executable, "-m", "tools.benchmark.part", *map(str, arguments)]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
        yield from map(json.loads, process.stdout or ())
    if process.returncode:
        yield "The part failed", "here"


def table(name: str, rows: dict[str, dict[str, str]]) -> str:
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    lines = [[name, *columns], ["---"] * (len(columns) + 1)]
    lines += [[title, *(row.get(column, "") for column in columns)] for title, row in rows.items()]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


@click.command(help=__doc__)
@click.argument("data", type=_FOLDER)
@click.option("--part", "parts", multiple=True, type=click.Choice(PARTS), default=list(PARTS))
@click.option("--size", "sizes", multiple=True, type=click.Choice(SIZES), default=SIZES)
@click.option("--beside", type=_FOLDER, help="An older checkout to time too. Install its dependencies first.")
@click.option("--keep", type=_FOLDER, help="Keep corpora and built projects here, for the next run.")
@click.option("--processor", is_flag=True, help="Count processor time, which a busy machine disturbs less.")
def main(
    data: Path, parts: list[str], sizes: list[str], beside: Path | None, keep: Path | None, processor: bool
) -> None:
    # As an installed program is, whatever the environment says.
    for checkout, package in product(filter(None, (ROOT, beside)), ("engine", "gui", "store")):
        compileall.compile_dir(checkout / package, quiet=1)
    with TemporaryDirectory() as folder:
        kept = keep or Path(folder)
        for name in parts:
            part, rows = PARTS[name], defaultdict[str, dict[str, str]](dict)
            checkouts = {"": ROOT} | ({", older": beside} if beside and part.is_old else {})
            for size in (size for size in sizes if size in part.sizes):
                corpus_of(size, data, kept)
                for suffix, checkout in checkouts.items():
                    for title, value in figures(checkout, part.function, size, data, kept, processor):
                        rows[title][size.capitalize() + suffix] = value
                        click.echo(f"{name}, {size}{suffix}: {title}: {value}", err=True)
            if rows:
                click.echo(table(name.capitalize(), rows))


if __name__ == "__main__":
    main()
