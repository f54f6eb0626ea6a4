"""A remembered result must name every stamp that it depends on."""

import random
from contextlib import suppress
from dataclasses import fields, is_dataclass

import numpy as np
import pytest

from engine.decisions.kinds import KINDS, Holder
from engine.errors import Problem
from engine.project import Project
from tests.edits import random_edit
from tests.teamwork import handed_to, label, novel, spans_of

READINGS = {
    "novels": lambda project: project.novels.all(),
    "people": lambda project: (project.people.all(), project.people.current()),
    "questions": lambda project: project.codebook.questions(),
    "guideline": lambda project: project.guideline.versions(),
    "labels": lambda project: [
        read()
        for labels in map(project.labels.of, project.codebook.of_novels())
        for read in (labels.standing, labels.mine, labels.first_blind, labels.remarks, labels.all_evidence)
    ],
    "gold": lambda project: (project.labels.gold(), project.labels.contested(), project.labels.rulings()),
    "visible": lambda project: (project.visibility.labels(), project.visibility.suggestions()),
    "queue": lambda project: project.review.queue(),
    "model": lambda project: (project.endings.settings(), project.endings.analyses.keys()),
    "cast": lambda project: [
        (cast.characters, cast.mentions.spans(), cast.sections)
        for cast in [project.cast.of(project.novels.all()[0].id)]
    ],
    "protagonists": lambda project: project.cast.protagonists(),
    "offers": lambda project: project.team.offers.all(),
    "disagreements": lambda project: project.team.disagreements(),
    "members": lambda project: project.team.members.all(),
}


def plain(value):
    if is_dataclass(value):
        return [plain(getattr(value, field.name)) for field in fields(value)]
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    return value.tolist() if isinstance(value, np.ndarray) else value


@pytest.mark.parametrize("seed", range(2))
def test_remembered_results_equal_fresh_ones_after_any_edit(stocked, seed):
    chance, project = random.Random(seed), stocked
    project.novels.remove([book.id for book in project.novels.all()[6:]])
    with handed_to(project, "Bo") as bo:
        label(bo, {0: "happy", 1: "unsure"})
        bo.novels.describe({novel(bo, 0): {"year": 1700}})
        bo.cast.mentions.give(novel(bo, 0), spans_of(bo, novel(bo, 0), "Tam"), "Thomas")

    def by_example(kind):
        with project.edit("Decide"):
            text = 0 if KINDS[kind].holder == Holder.PROJECT else project.novels.all()[0].id
            project.decide(kind, [(text, *KINDS[kind].example)])

    edits = [lambda kind=kind: by_example(kind) for kind in KINDS]
    edits += [lambda: random_edit(project, chance)] * 12 + [project.history.undo, project.history.redo] * 3
    edits += [lambda: project.team.merge(bo.path), project.team.offers.accept] * 2
    edits += [lambda name=name: project.people.introduce(name) for name in ("Cy", "Kim")]
    for edit in chance.sample(edits, len(edits)):
        with suppress(Problem):
            edit()
        with Project(project.path) as fresh:
            for name, read in READINGS.items():
                assert plain(read(project)) == plain(read(fresh)), name
