"""Real processes that edit one file at once."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.teamwork import handed_to, label, labels_of

EDITOR = """
import sys
from engine.codebook.labels import Remarks
from engine.project import Project
from tests.teamwork import novel, spans_of

path, name, half, colleague = sys.argv[1:]
with Project(path, annotator=name) as project:
    first = novel(project, 0)
    project.cast.of(first)
    print("ready", flush=True)
    input()
    for number in range(int(half), 24, 2):
        book = novel(project, number)
        project.labels.set(book, "unsure")
        project.labels.set(book, "happy")
        project.labels.remark(book, Remarks(f"note {number}"))
        project.cast.mentions.give(first, [spans_of(project, first, "Tam")[number]], "Tam")
        project.team.merge(colleague)
        if name != "Kim":
            project.labels.withdraw(book)
            project.history.undo()
"""


@pytest.mark.parametrize("names", [("Ann", "Cy"), ("Kim", "Kim")])
def test_neither_loses_an_edit(stocked, names):
    with handed_to(stocked, "Bo") as bo:
        label(bo, {0: "not happy"})
    editors = [
        subprocess.Popen(
            [sys.executable, "-c", EDITOR, stocked.path, name, str(half), bo.path],
            cwd=Path(__file__).parents[3],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        for half, name in enumerate(names)
    ]
    assert [editor.stdout.readline() for editor in editors] == ["ready\n"] * 2
    for editor in editors:
        print(file=editor.stdin, flush=True)
    for editor in editors:
        editor.communicate()
    assert [editor.returncode for editor in editors] == [0, 0]

    expected = {(number, names[number % 2]): "happy" for number in range(24)}
    assert labels_of(stocked) == expected | {(0, "Bo"): "not happy"}
    notes = {each.note for remarks in stocked.labels.remarks().values() for each in remarks.values()}
    assert notes == {f"note {number}" for number in range(24)}
    assert [(one.name, one.confirmed) for one in stocked.cast.of(1).characters] == [("Tam", 24)]
    assert sum(step.name.startswith("Merge") for step in stocked.history.steps()) == 1
    with closing(sqlite3.connect(stocked.path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
