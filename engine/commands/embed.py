from pathlib import Path
from typing import Any

import click

from engine.commands.shared import (
    PATH,
    answer,
    force_option,
    is_forced,
    json_option,
    opened,
    project_argument,
    show_progress,
    warn,
)
from engine.embeddings.settings import ARCHITECTURES, MOST_SEEDS, SPELLINGS, MapSettings
from engine.errors import Problem
from engine.wording import counted


def _setting(name: str, explanation: str, **options: Any) -> Any:
    default = getattr(MapSettings, name.replace("-", "_"))
    is_flag = isinstance(default, bool)
    return click.option(
        f"--{name}", default=default, show_default=not is_flag, is_flag=is_flag, help=explanation, **options
    )


@click.command()
@project_argument
@click.option("--author", default="", metavar="TEXT", help="Only novels whose author's name contains this.")
@click.option("--first-year", type=int, help="Only novels from this year on.")
@click.option("--last-year", type=int, help="Only novels up to this year.")
@click.option(
    "--language", default="", metavar="CODE", help="Only novels in this language, such as en or de."
)
@_setting("architecture", "Skip-gram or CBOW.", type=click.Choice(list(ARCHITECTURES), case_sensitive=False))
@_setting("window", "Words on either side that count as context.")
@_setting("min-count", "Leave out words that occur less often.")
@_setting("dimensions", "Length of the vectors.")
@_setting("epochs", "Passes over the novels. 0 chooses 5, or up to 40 for little text; the study takes 5.")
@_setting("negative", "Negative samples for each word.")
@_setting("sample", "Threshold for thinning out frequent words.")
@_setting("learning-rate", "At the start of training.")
@_setting("perplexity", "Of the t-SNE layout.")
@_setting("seed", "Of the random numbers.")
@_setting("repeatable", "Train on one core, so that a seed always gives the same map.")
@_setting("spelling", "Which forms count as one word.", type=click.Choice(list(SPELLINGS)))
@_setting("pronouns", "Count marked pronouns as their character.")
@_setting("link-figures", "One token for a figure who is linked across novels.")
@click.option("--name", default="", help="The map's name in the project.")
@click.option(
    "--seeds", type=click.IntRange(0, MOST_SEEDS), default=0, help="Check the map with this many other seeds."
)
@click.option(
    "--vectors", type=PATH, help="Write the vectors in word2vec format (binary if it ends in .bin)."
)
@click.option(
    "--table", type=PATH, help="Write the words with their places on the map, or the study, as CSV."
)
@click.option("--study", is_flag=True, help="Run the silhouette study's 24 models instead of making a map.")
@force_option
@json_option
def embed(
    path: Path,
    author: str,
    first_year: int | None,
    last_year: int | None,
    language: str,
    name: str,
    seeds: int,
    vectors: Path | None,
    table: Path | None,
    study: bool,
    as_json: bool,
    **settings: Any,
) -> None:
    """Train a word map of words and characters, lay it out and store it in the project."""
    from dataclasses import asdict

    from engine.embeddings import exports
    from engine.embeddings.dataset import Dataset
    from engine.embeddings.grouping import grouping_tests

    dataset, chosen = Dataset(author, first_year, last_year, language.lower()), MapSettings(**settings)
    if study and (name or seeds or vectors):
        raise Problem(
            "The study keeps no map, so --name, --seeds and --vectors do not apply. Leave them out."
        )
    with opened(path) as project:
        maps = project.maps
        if study:
            scores = maps.run_study(dataset, chosen, show_progress)
            rows, sensitivity = exports.study_table(scores), scores.sensitivity()
            result = {
                "distance": "cosine",
                "window_sensitivity": sensitivity,
                "models": asdict(scores)["rows"],
            }
            lines = [
                "\t".join(f"{cell:.4f}" if isinstance(cell, float) else str(cell or "–") for cell in row)
                for row in rows
            ]
            lines += [
                f"Window sensitivity of {model}, by cosine: {gap:.4f}" for model, gap in sensitivity.items()
            ]
        else:
            saved = maps.train(dataset, chosen, name, show_progress)
            maps.check_seeds(saved, seeds, show_progress)
            word_map = maps.open(saved)
            result = {"id": saved, "name": maps.get(saved).name, **word_map.summary()}
            lines = [f"Stored “{maps.get(saved).name}”: {word_map.description}"]
            if seeds:
                tests = grouping_tests(word_map, maps.stability(saved))
                result |= {"seeds": seeds, "grouping": [asdict(test) for test in tests]}
                lines += [
                    f"By {test.by}: {test.within:.3f} within, {test.between:.3f} between, p = {test.p:.3f}"
                    for test in tests
                ]
            if proposed := len(word_map.unreviewed):
                warn(f"In {counted(proposed, 'novel')}, the names include unreviewed proposals.")
            if word_map.is_undertrained:
                warn(f"Too little text: nearly all words are alike. Try --epochs {word_map.advised_epochs}.")
            if vectors:
                maps.export_vectors(word_map, vectors, is_forced())
            rows = exports.term_table(word_map) if table else []
        if table:
            maps.export_table(rows, table, is_forced())
    answer(as_json, result, "\n".join(lines))
