"""Time the backups of a project of 3,000 short texts, and how long an edit waits for one.

Usage: python -m tools.benchmark_backups [DECISIONS]
"""

import random
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from engine.project import Project
from store.packing import compress, text_hash
from store.texts import NewText

TEXTS = 3000


def fill(project: Project, decisions: int) -> None:
    """Fingerprints and chapter lists are as large as a novel's."""
    chance = random.Random(0)
    chapters = [(f"Chapter {number} of the novel", number) for number in range(40)]
    with project.edit("Fill"):
        for number in range(TEXTS):
            text = chance.randbytes(8000).hex(" ", 4)
            new = NewText(
                text_hash(text), f"{number}.txt", len(text), 2000, (0, len(text)), {}, chapters,
                chance.randbytes(1024), compress(text), "",
            )  # fmt: skip
            added = project.store.texts.add(new, [])
            project.decide("present", [(added, "", True)])
            fields = range(decisions // TEXTS - 1)
            project.decide("metadata", [(added, f"field {n}", str(chance.random())) for n in fields])


def report(what: str, work: Callable[[], object]) -> None:
    started = time.process_time()
    work()
    print(f"{what}: {time.process_time() - started:.2f} s of processor time")


def measure(project: Project) -> None:
    def edit() -> float:
        time.sleep(0.2)
        started = time.perf_counter()
        with project.edit("Edit"):
            project.decide("metadata", [(1, "title", str(started))])
        return time.perf_counter() - started

    report("The first backup", project.backups.make)
    report("Nothing has changed", project.backups.make)
    alone = max(edit() for _ in range(10))
    report("After an edit", project.backups.make)
    print(f"It takes {project.backups.all()[0].file.stat().st_size / 1e6:.1f} MB")
    edit()
    (backing_up := Thread(target=project.backups.make)).start()
    beside = max(edit() for _ in range(10))
    backing_up.join()
    print(f"The slowest of 10 edits: {alone * 1000:.0f} ms alone, {beside * 1000:.0f} ms beside a backup")


if __name__ == "__main__":
    with TemporaryDirectory() as folder, Project(Path(folder, "large.everafter"), create=True) as made:
        fill(made, int(sys.argv[1]) if sys.argv[1:] else 12_000)
        measure(made)
