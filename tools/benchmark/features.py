"""The long jobs, from an empty project on: as commands, through the Python API, and in the window."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from engine.embeddings.dataset import Dataset
from engine.project import Project
from tools.benchmark.bench import Bench
from tools.benchmark.measuring import Figures, in_ms, in_seconds, seconds


class Feature(NamedTuple):
    command: list
    call: Callable[[Project], object]


def features(bench: Bench) -> dict[str, Feature]:
    (texts, table, author), out = bench.corpus, bench.scratch
    colleague, sheet, lines = out / "project for Ann.everafter", out / "all.xlsx", out / "all.jsonl"
    once = ["--language", "en", "--repeats", 1]
    return {
        "Import": Feature(
            ["add", *texts, "--metadata", table], lambda p: p.novels.add(texts, metadata=table)
        ),
        "Import labels": Feature(["labels", table], lambda p: p.labels.import_table(table)),
        "Train and score": Feature(["evaluate"], lambda p: p.endings.evaluate()),
        "The same, published method": Feature(
            ["evaluate", "--model", "published"], lambda p: p.endings.evaluate("published")
        ),
        "Shares by decade": Feature(["shares"], lambda p: p.insights.shares("decade")),
        "Published study, one repeat": Feature(["study", *once], lambda p: p.insights.study("en", repeats=1)),
        "Replay, one repeat": Feature(["replay", *once], lambda p: p.insights.replay("en", repeats=1)),
        "Find names": Feature(["characters"], lambda p: p.cast.find()),
        "Word map of an author": Feature(
            ["embed", "--author", author], lambda p: p.maps.train(Dataset(author))
        ),
        "Hand out all novels": Feature(
            ["handout", out, "--to", "Ann"], lambda p: p.team.hand_out(out, p.team.share_out(["Ann"]))
        ),
        "Merge that hand-out": Feature(["merge", colleague], lambda p: p.team.merge(colleague)),
        "Agreement": Feature(["agreement"], lambda p: p.team.agreement()),
        "Export labels to Excel": Feature(["export", sheet], lambda p: p.exports.write(sheet)),
        "Export texts with proposed mentions": Feature(
            ["export", lines, "--include-proposed"], lambda p: p.exports.write(lines, include_proposed=True)
        ),
    }


def by_command(bench: Bench) -> Figures:
    for title, feature in features(bench).items():
        yield title, in_seconds(bench.command(*feature.command))


def by_api(bench: Bench) -> Figures:
    for title, feature in features(bench).items():
        with Project(bench.path, create=True) as project:
            yield title, in_seconds(seconds(partial(feature.call, project)))
        if title == "Train and score":
            yield "Project file so far", f"{bench.path.stat().st_size / 1e6:,.1f} MB"


def by_window(bench: Bench) -> Figures:
    """As a job beside the Library and the live model. The window's longest block is in brackets."""
    from tools.benchmark.watching import Watched
    from tools.driving import wait_until

    watched, times = Watched(bench.path), []

    def run(feature: Feature) -> None:
        job = watched.session.run("Timing", lambda project, _: feature.call(project))
        times.append(seconds(lambda: wait_until(lambda: job not in watched.session.jobs)))

    for title, feature in features(bench).items():
        block = watched.block(partial(run, feature))
        yield title, f"{in_seconds(times[-1])} ({in_ms(block)})"
        if title == "Find names":
            bench.keep_built()
    watched.window.close()
