"""Time portraits and who is who on one long novel, and count how often a word stands out by chance.

python -m tools.benchmark_portraits TWELVE/texts/bleak-house.txt
"""

import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import click
import numpy as np

from engine.characters import portrait
from engine.characters.keyness import q_values
from engine.characters.portraits import Who
from engine.characters.who_is_who import who_is_who
from engine.project import Project
from engine.text.language import language
from engine.text.tagging import tagger_for
from tools.benchmark_characters import timed


def time_portraits(path: Path, novel: int, name: str, times: dict[str, list[tuple[float, float]]]) -> None:
    """With a new connection and nothing remembered of the text, as the first portrait of a novel is made."""
    portrait._story_words.cache_clear()
    women, men, made = Who(having={"gender": "female"}), Who(having={"gender": "male"}), []
    steps: dict[str, Callable[[Project], object]] = {
        f"{name} against the rest, first time": lambda project: project.portraits.of(Who(name)).words(),
        "Then women against men": lambda project: made.append(project.portraits.of(women, men)),
        "Their 100 most key nouns, each side": lambda _: [made[0].words(side, "noun") for side in (0, 1)],
        "All their adjectives": lambda _: [made[0].words(side, "adjective", None) for side in (0, 1)],
        "A word's passages": lambda project: project.portraits.passages(made[0], made[0].all[0]),
        "Who is who": lambda project: who_is_who(project, novel),
    }
    for step, work in steps.items():
        with Project(path) as project:
            times[step].append(timed(lambda: work(project)))  # noqa: B023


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


@click.command()
@click.argument("novel_file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--runs", default=5)
@click.option("--trials", default=60)
def main(novel_file: Path, runs: int, trials: int) -> None:
    times: dict[str, list[tuple[float, float]]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "benchmark.everafter"
        with Project(path, create=True) as project:
            [novel] = project.novels.add([novel_file]).added
            project.cast.find()
            cast = project.cast.of(novel)
            click.echo(f"{cast.novel.title}: {cast.novel.words:,} words, {len(cast.mentions):,} mentions")
            times["Loading the tagger, once"].append(timed(lambda: tagger_for(cast.novel.language)))
            for _ in range(runs):
                language.cache_clear()
                time_portraits(path, novel, cast.characters[0].name, times)
            false_alarms(project, novel, trials)
    click.echo(f"{'Milliseconds':<52}{'median':>8}{'slowest':>9}{'processor':>11}")
    for name, taken in times.items():
        clock, processor = 1000 * np.array(taken).T
        click.echo(f"{name:<52}{np.median(clock):>8.0f}{clock.max():>9.0f}{np.median(processor):>11.0f}")


if __name__ == "__main__":
    main()
