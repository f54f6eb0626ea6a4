"""Merge, export and back up a project in which two people have each confirmed every mention."""

import shutil

from engine.project import Project
from tools.benchmark.bench import Bench
from tools.benchmark.measuring import Figures, in_seconds

_FILES = ("all.jsonl", "labels.xlsx", "names.conll", "names.xml", "named.txt", "network.graphml")


def measure(bench: Bench) -> Figures:
    theirs = shutil.copyfile(bench.built(), bench.scratch / "theirs.everafter")
    for path, name in ((bench.path, "First"), (theirs, "Second")):
        with Project(path, annotator=name) as project:
            for novel in project.novels.all():
                project.cast.mentions.mark_done(novel.id, accept_rest=True)
    yield (
        "Export a first table, with the first backup",
        in_seconds(bench.command("export", theirs.with_suffix(".csv"))),
    )
    for file in _FILES:
        yield f"Export {file}", in_seconds(bench.command("export", bench.scratch / file))
    dataset = bench.scratch / "dataset"
    yield "Export a dataset folder", in_seconds(bench.command("export", dataset, "--format", "dataset"))
    yield "Merge the second person's work", in_seconds(bench.command("merge", theirs))
    yield "Agreement on endings and names", in_seconds(bench.command("agreement"))
