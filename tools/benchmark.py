"""Time every feature through the command line, the Python API and the window, on three sizes of project.

    python -m tools.benchmark DATA [--size small|real|large]... [--way command|api|window]...

DATA holds `novels/en`, `novels/de` and their tables `novels/en.csv` and `novels/de.csv`. Run it on an
idle machine. The large size needs 10 GB of disk, and about a quarter of an hour for each way.
"""

import csv
import json
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from engine.embeddings.dataset import Dataset
from engine.project import Project
from engine.readers.novel import novel_files, read_novel
from engine.resources import RESOURCES
from engine.text.tokens import tokenise
from tools.large_corpus import write_large_corpus
from tools.measuring import PeakMemory, command, plain_lemmas, plain_sentences, seconds

SIZES, WAYS = ("small", "real", "large"), ("command", "api", "window")
LARGE = 3000


@dataclass(frozen=True)
class Corpus:
    texts: list[Path]
    table: Path  # their details, and labels for some
    author: str  # of a few novels, for the word map


@dataclass(frozen=True)
class Feature:
    title: str
    command: list[Any]  # its name, then what follows the project
    call: Callable[[Project], object]


def corpus_of(size: str, data: Path, scratch: Path) -> Corpus:
    novels = data / "novels"
    if size == "small":
        return Corpus(
            [RESOURCES / "sample" / "stories"], RESOURCES / "sample" / "stories.csv", "Model-written"
        )
    if size == "large":
        write_large_corpus(novels / "en", novels / "en.csv", scratch, LARGE)
        return Corpus([scratch / "texts"], scratch / "novels.csv", "MixAaa")
    rows: list[dict[str, str]] = []
    for code in ("en", "de"):
        with (novels / f"{code}.csv").open(encoding="utf-8", newline="") as file:
            rows += csv.DictReader(file)
    for row in rows[::4]:
        row["label"] = ""  # for the window to label
    with (table := scratch / "novels.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return Corpus([novels / "en", novels / "de"], table, "Austen")


def features(corpus: Corpus, out: Path) -> list[Feature]:
    texts, table, author, colleague = (
        corpus.texts,
        corpus.table,
        corpus.author,
        out / "project for Ann.everafter",
    )
    return [
        Feature(
            "Import", ["add", *texts, "--metadata", table], lambda p: p.novels.add(texts, metadata=table)
        ),
        Feature("Import labels", ["labels", table], lambda p: p.labels.import_table(table)),
        Feature("Train and score", ["evaluate"], lambda p: p.endings.evaluate()),
        Feature(
            "The same, published method",
            ["evaluate", "--model", "published"],
            lambda p: p.endings.evaluate("published"),
        ),
        Feature("Shares by decade", ["shares"], lambda p: p.insights.shares("decade")),
        Feature(
            "Published study",
            ["study", "--language", "en", "--repeats", 1],
            lambda p: p.insights.study("en", repeats=1),
        ),
        Feature(
            "Replay",
            ["replay", "--language", "en", "--repeats", 1],
            lambda p: p.insights.replay("en", repeats=1),
        ),
        Feature("Find names", ["characters"], lambda p: p.cast.find()),
        Feature(
            "Word map of an author", ["embed", "--author", author], lambda p: p.maps.train(Dataset(author))
        ),
        Feature(
            "Hand out",
            ["handout", out, "--to", "Ann"],
            lambda p: p.team.hand_out(out, p.team.share_out(["Ann"])),
        ),
        Feature("Merge", ["merge", colleague], lambda p: p.team.merge(colleague)),
        Feature("Agreement", ["agreement"], lambda p: p.team.agreement()),
        Feature("Export labels", ["export", out / "all.xlsx"], lambda p: p.exports.write(out / "all.xlsx")),
        Feature(
            "Export texts and mentions",
            ["export", out / "all.jsonl", "--include-proposed"],
            lambda p: p.exports.write(out / "all.jsonl", include_proposed=True),
        ),
    ]


def by_command(path: Path, feature: Feature) -> str:
    return f"{seconds(partial(command, feature.command[0], path, *feature.command[1:])):.1f} s"


def by_api(path: Path, feature: Feature) -> str:
    with Project(path, create=True) as project:
        return f"{seconds(partial(feature.call, project)):.1f} s"


def by_window(path: Path, feature: Feature) -> str:
    """As the job that the window's button starts, with the Library in view and the model retraining."""
    from tools.benchmark_window import Stalls
    from tools.driving import settle, start_window, wait_until

    window = start_window(path.parent)
    window.open_project(path, create=True)
    settle(window)
    session = window.session
    assert session
    stalls, job = Stalls(), session.run(feature.title, lambda project, _: feature.call(project))
    took = seconds(lambda: wait_until(lambda: job not in session.jobs))
    longest = stalls.take()
    window.close()
    return f"{took:.1f} s, longest stall {longest * 1000:.0f} ms"


def compare_import(data: Path, scratch: Path) -> None:
    """The plain pipeline gets every tenth English novel, already read, and is spared its start-up."""
    folder, path = data / "novels" / "en", scratch / "english.everafter"
    texts = [read_novel(file).text for file in novel_files([folder])[::10]]
    plain_lemmas(plain_sentences("Loaded."))
    plain = sum(map(len, map(tokenise, texts))) / sum(seconds(partial(_plainly, text)) for text in texts)
    with PeakMemory(count_self=False) as memory:
        took = seconds(partial(command, "add", path, folder))
    with Project(path) as project:
        assert not project.endings.analyses.missing()
        ours = sum(novel.words for novel in project.novels.all()) / took
    print(
        f"Import of the English novels: {took:.1f} s, {ours:,.0f} words a second, {memory.megabytes:.0f} MB"
    )
    print(f"Plain pipeline: {plain:,.0f} words a second. Ratio: {ours / plain:.1f}", flush=True)


def _plainly(text: str) -> None:
    plain_lemmas(plain_sentences(text))


def measure(size: str, ways: tuple[str, ...], data: Path, scratch: Path) -> None:
    corpus = corpus_of(size, data, scratch)
    path = scratch / "work" / "project.everafter"
    for way in ways:
        shutil.rmtree(path.parent, ignore_errors=True)
        path.parent.mkdir()
        for feature in features(corpus, path.parent):
            took = {"command": by_command, "api": by_api, "window": by_window}[way](path, feature)
            print(f"{size:<7}{way:<9}{feature.title:<30}{took}", flush=True)
            if feature.title == "Train and score":
                sizes = path.stat().st_size, sum(file.stat().st_size for file in novel_files(corpus.texts))
    print(f"{size:<7}project file {sizes[0] / 1e6:,.1f} MB, from {sizes[1] / 1e6:,.1f} MB of novels")
    desk = subprocess.run(
        [sys.executable, "-m", "tools.benchmark_window", path], check=True, stdout=subprocess.PIPE
    )
    for title, value in json.loads(desk.stdout).items():
        print(f"{size:<7}{'desk':<9}{title:<46}{value:,}", flush=True)


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--size", "sizes", multiple=True, type=click.Choice(SIZES), default=SIZES)
@click.option("--way", "ways", multiple=True, type=click.Choice(WAYS), default=WAYS)
def main(data: Path, sizes: tuple[str, ...], ways: tuple[str, ...]) -> None:
    for size in sizes:
        with TemporaryDirectory() as scratch:
            if size == "real":
                compare_import(data, Path(scratch))
            measure(size, ways, data, Path(scratch))


if __name__ == "__main__":
    main()
