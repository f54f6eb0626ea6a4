"""Count how often a word stands out in a portrait by chance.

python -m tools.check_keyness TWELVE/texts/bleak-house.txt
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np

from engine.characters import portrait
from engine.characters.keyness import q_values
from engine.project import Project


def false_alarms(project: Project, novel: int, trials: int) -> None:
    """The same characters on both sides, whose chapters are dealt out at random: no word should stand out."""
    cast, random, found = project.cast.of(novel), np.random.default_rng(0), []
    chapters = np.searchsorted([part.start for part in cast.sections], cast.mentions.starts, "right") - 1
    for trial in range(trials):
        sitting = portrait.Sitting(cast.novel.language, portrait.DEFAULT_WINDOW, False, 1)
        sides = (random.random(len(cast.sections)) < (0.5, 0.8)[trial % 2]).astype(np.int64)
        sitting.add(cast, cast.mentions, sides[chapters])
        words = sitting.portrait(("one", "other")).all
        plain = q_values(np.array([word.log_likelihood for word in words])) <= portrait.FALSE_DISCOVERIES
        found.append((plain.sum(), sum(word.stands_out for word in words)))
    for name, counts in zip(("plain log-likelihood", "keyness"), np.array(found).T, strict=True):
        click.echo(
            f"False alarms by {name}: {counts.mean():.2f} words a portrait; "
            f"any in {np.count_nonzero(counts)} of {trials}"
        )


@click.command(help=__doc__)
@click.argument("novel_file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--trials", default=60)
def main(novel_file: Path, trials: int) -> None:
    with TemporaryDirectory() as scratch, Project(Path(scratch, "keyness.everafter"), create=True) as project:
        [novel] = project.novels.add([novel_file]).added
        project.cast.find()
        false_alarms(project, novel, trials)


if __name__ == "__main__":
    main()
