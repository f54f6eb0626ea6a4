"""Fit the built-in starting models, and write the lists of their training novels.

    python -m tools.train_endings FOLDER

For each language with a lexicon of endings, FOLDER holds a table such as `en.csv`, with the columns file,
author, title and label, and the novels in a folder such as `en/`.
"""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from engine.codebook.labels import HAPPY, NOT_HAPPY
from engine.endings.analysis import Analyser
from engine.endings.default import start
from engine.endings.default.features import read_ending
from engine.endings.default.start import FIRST_FOLD, StartingModel, TrainingNovel
from engine.endings.default.themes import lexicon_file
from engine.endings.settings import Settings
from engine.endings.story import Hints, Story
from engine.learning.scores import FOLDS, Groups, author_folds
from engine.readers.novel import read_novel
from engine.resources import RESOURCES
from engine.text.fingerprint import fingerprint

_HEADER = """\
# The novels that the starting model was fitted on. Their endings were model-labelled.
# author\ttitle\tthe version of the model that saw no novel by this author\tfingerprint
"""


class Example(NamedTuple):
    author: str
    title: str
    happy: bool
    story: Story


def languages() -> list[str]:
    return sorted(folder.name for folder in RESOURCES.iterdir() if lexicon_file(folder.name).is_file())


def examples(folder: Path, code: str) -> Iterator[Example]:
    """The novels labelled happy or not happy, read as an import reads them."""
    analyser = Analyser(Settings(), {})
    with (folder / f"{code}.csv").open(encoding="utf-8", newline="") as table:
        rows = [row for row in csv.DictReader(table) if row["label"] in (HAPPY, NOT_HAPPY)]
    for row in sorted(rows, key=lambda row: (row["author"], row["title"])):
        document = read_novel(folder / code / row["file"], code)
        story = analyser.story(document.text, [document.story], code, Hints())
        yield Example(row["author"], row["title"], row["label"] == HAPPY, story)


def numbered(authors: list[str]) -> Groups:
    return np.unique(authors, return_inverse=True)[1]


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    for code in languages():
        read = [
            (author, title, happy, read_ending(story).totals(), fingerprint(story.tokens))
            for author, title, happy, story in examples(folder, code)
        ]
        authors, titles, happy, features, fingerprints = map(list, zip(*read, strict=True))
        folds = author_folds(numbered(authors))
        model = StartingModel.fit(
            np.array(features), np.array(happy), [folds == fold for fold in range(FOLDS)]
        )
        novels = map(TrainingNovel, authors, titles, (folds + FIRST_FOLD).tolist(), fingerprints)
        start.model_file(code).write_text(model.to_json(), "utf-8", newline="\n")
        lines = _HEADER + "".join(novel.to_line() for novel in novels)
        start.novels_file(code).write_text(lines, "utf-8", newline="\n")
        click.echo(f"{code}: {len(happy)} novels by {len(set(authors))} authors")


if __name__ == "__main__":
    main()
