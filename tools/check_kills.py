"""Kill a process at random moments of its work, and check that the project has lost nothing.

Usage: python -m tools.check_kills [KILLS]
"""

import random
import re
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from itertools import count
from pathlib import Path

from engine.codebook.labels import LABELS
from engine.project import Project
from engine.resources import RESOURCES

ACTIVITIES = ("label", "mark", "import", "merge", "train", "back up")
_STORIES = RESOURCES / "sample" / "stories"
_BATCH = 6  # labels in one merge


def _the(project: Project, novel: int) -> list[tuple[int, int]]:
    return [match.span() for match in re.finditer(r"\b(the|and|of)\b", project.novels.text(novel))]


def work(path: Path, activity: str) -> None:
    """Repeat the activity for ever. After each round, print its number: that is showing it as done."""
    with Project(path) as project:
        novels = list(project.novels.by_id())
        for turn in count():
            label = LABELS[turn % 2]
            if activity in ("label", "train", "back up"):
                project.labels.set(novels[0], label)
            elif activity == "mark":
                project.cast.mentions.give(novels[0], _the(project, novels[0]), f"Person {turn}")
            elif activity == "import":
                (file := path.with_name(f"{turn}.txt")).write_text(f"Story number {turn}. " * 20_000, "utf-8")
                project.novels.add([file], "en")
            elif activity == "merge":
                with Project(path.with_name("colleague"), annotator="Lee") as other, other.edit("Label"):
                    for novel in novels[:_BATCH]:
                        other.labels.set(novel, label)
                project.team.merge(path.with_name("colleague"))
            if activity == "train":
                project.endings.train()
            elif activity == "back up":
                project.backups.make()
            print(turn, flush=True)


def check(path: Path, activity: str, shown: int, steps_before: int) -> None:
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    with Project(path) as project:
        rounds, novels = len(project.history.steps()) - steps_before, list(project.novels.by_id())
        assert shown <= rounds <= shown + 1, f"{shown} rounds were shown as done, but {rounds} are stored"
        label = LABELS[(rounds - 1) % 2]
        if activity in ("label", "train"):
            assert project.labels.mine()[novels[0]].label == label
        elif activity == "back up":
            project.backups.restore(project.backups.all()[0], path.with_name("restored"))
            with Project(path.with_name("restored")) as restored:
                assert len(restored.history.steps()) - steps_before >= shown and not restored.check().faults
        elif activity == "mark":
            marked = {
                each.name: each.confirmed for each in project.cast.of(novels[0]).characters if each.confirmed
            }
            assert marked == {f"Person {rounds - 1}": len(_the(project, novels[0]))}
        elif activity == "import":
            added = [project.novels.text(novel) for novel in novels[len(list(_STORIES.iterdir())) :]]
            assert added == [f"Story number {turn}. " * 20_000 for turn in range(rounds)]
        elif activity == "merge":
            lee = project.people.named("Lee").id
            assert [project.labels.all()[novel][lee].label for novel in novels[:_BATCH]] == [label] * _BATCH


def kill_and_check(folder: Path, kills: int, seed: int = 0) -> Counter[str]:
    """Returns how often each activity was killed, and how often in the middle of writing."""
    chance, tally = random.Random(seed), Counter[str]()
    with Project(start := folder / "start", create=True) as project:
        project.novels.add([_STORIES], metadata=_STORIES.with_suffix(".csv"))
        for number, novel in enumerate(list(project.novels.by_id())[1:]):
            project.labels.set(novel, LABELS[number % 2])
        steps = len(project.history.steps())
    for kill in range(kills):
        activity, path = ACTIVITIES[kill % len(ACTIVITIES)], folder / str(kill) / "project"
        path.parent.mkdir()
        for copy in (path, path.with_name("colleague")):
            copy.write_bytes(start.read_bytes())
        command = [sys.executable, "-m", "tools.check_kills", str(path), activity]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, cwd=RESOURCES.parent
        ) as worker:
            assert worker.stdout and worker.stdout.readline(), f"{activity} failed by itself"
            time.sleep(chance.uniform(0, 1.0 if activity == "import" else 0.3))
            assert worker.poll() is None, f"{activity} failed by itself"
            worker.kill()
            shown = 1 + worker.stdout.read().count(b"\n")
        tally[activity] += 1
        tally["while writing"] += path.with_name("project-journal").exists()
        check(path, activity, shown, steps)
    return tally


if __name__ == "__main__":
    if len(sys.argv) == 3:
        work(Path(sys.argv[1]), sys.argv[2])
    with tempfile.TemporaryDirectory() as scratch:
        print("Nothing lost:", dict(kill_and_check(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 200)))
