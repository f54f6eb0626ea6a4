"""Time the passage search on a project, which is copied first and stays as it is.

python -m tools.benchmark_passages PROJECT [--answers 300] [--earlier 3000]
"""

import argparse
import gc
import re
import shutil
import statistics
import tempfile
import time
from functools import lru_cache
from pathlib import Path

from engine.passages.labels import NO, SEARCH, YES
from engine.project import Project
from tools.measuring import PeakMemory, seconds
from tools.passage_trials import WORDS

# Stands in for a reader.
_YES = re.compile(r"\b(died|dying|corpse|coffin|starb|gestorben|Leiche|Sarg)\b")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("--answers", type=int, default=300)
    parser.add_argument("--earlier", type=int, default=3000, help="answers to add before timing again")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, PeakMemory() as peak:
        path = Path(shutil.copy(given.project, folder))
        with Project(path) as project:
            took = seconds(project.passages.index)
            print(f"Ready in {took:.1f} s: {len(project.passages.index()):,} passages", flush=True)
        print(f"The file grew by {(path.stat().st_size - given.project.stat().st_size) / 1e6:.0f} MB")
        del project
        gc.collect()
        with Project(path) as project:
            print(f"Ready again in {seconds(project.passages.index):.1f} s")
            tag = project.tags.create(
                "benchmark", " ".join(word for tags in WORDS.values() for word in tags["death"])
            )
            _answer(project, tag.id, given.answers)
            _add_answers(project, tag.id, given.earlier)
            _answer(project, tag.id, given.answers // 3)
    print(f"Peak memory, with workers: {peak.megabytes:.0f} MB")


def _answer(project: Project, tag: str, count: int) -> None:
    search, text = project.passages.search(tag), lru_cache(1)(project.novels.text)
    before = search.now().answers
    print(f"After {before:,} answers, the first passage in {seconds(search.next):.2f} s")
    search.check_every = 5
    found, times, spent = search.next(), list[float](), 0.0
    while found and len(times) < count:
        has_tag = bool(_YES.search(text(found.novel)[found.start : found.end]))
        started, used = time.perf_counter(), time.thread_time()
        search.answer(found, has_tag)
        found = search.next()
        times.append(1000 * (time.perf_counter() - started))
        spent += 1000 * (time.thread_time() - used)
    print(
        f"  answer to next passage: median {statistics.median(times):.0f} ms, 95th percentile "
        f"{statistics.quantiles(times, n=20)[-1]:.0f} ms, longest {max(times):.0f} ms; "
        f"{spent / len(times):.0f} ms of CPU time. Estimate: {1000 * seconds(search.tally):.0f} ms",
        flush=True,
    )


def _add_answers(project: Project, tag: str, count: int) -> None:
    """Enough of both kinds to fill the model."""
    index, rows = project.passages.index(), []
    for turn, number in enumerate(range(0, len(index), max(1, len(index) // count))):
        place, at = index.locate(number)
        span = int(index.parts[place].starts[at]), int(index.parts[place].ends[at])
        rows.append((index.novels[place].id, span, NO if turn % 3 else YES, SEARCH))
    project.tags.write("Answer at random", project.tags.get(tag), rows)


if __name__ == "__main__":
    main()
