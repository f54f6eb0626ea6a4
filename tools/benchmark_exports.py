"""Time every export of a corpus in which all novels are labelled and all names accepted and marked as done.

    python -m tools.benchmark_exports DATA [--keep FILE]

DATA and `--keep` are as for `tools.benchmark_team`. Commands are timed as a user runs them, start-up
included.
"""

import shutil
from pathlib import Path

from engine.project import Project
from tools.benchmark_team import EXPORT_TARGET, annotate, run, time_command
from tools.measuring import PeakMemory


def measure(title: str, *arguments: object, target: float | None = None) -> bool:
    with PeakMemory(count_self=False) as memory:
        met = time_command(title, *arguments, target=target)
    print(f"    {memory.megabytes:.0f} MB at most")
    return met


def measure_all(data: Path, prepared: Path, scratch: Path) -> bool:
    path = Path(shutil.copy(prepared, scratch / "corpus.everafter"))
    with Project(path) as project:
        project.endings.train()
    met = measure(
        "JSON Lines with proposals",
        "export",
        path,
        scratch / "a.jsonl",
        "--include-proposed",
        target=EXPORT_TARGET,
    )
    annotate(path, "Benchmark", data)
    met &= measure(
        "JSON Lines with confirmed mentions", "export", path, scratch / "b.jsonl", target=EXPORT_TARGET
    )
    for name in ("labels.xlsx", "names.conll", "names.xml", "named.txt", "network.graphml"):
        measure(name, "export", path, scratch / name)
        (scratch / name).unlink()
    met &= measure(
        "Dataset folder", "export", path, scratch / "dataset", "--format", "dataset", target=EXPORT_TARGET
    )
    measure(
        "Dataset folder without texts", "export", path, scratch / "bare", "--format", "dataset", "--no-texts"
    )
    return met


if __name__ == "__main__":
    run(__doc__, measure_all)
