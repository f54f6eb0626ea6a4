"""Three people with wrong clocks edit copies, second hand-outs and replaced texts."""

import itertools
import random

import pytest

from engine.codebook.labels import LABELS, Label, Remarks
from engine.project import Project
from tests.stories import add_text, make_story
from tests.teamwork import copy_of

YEAR = 365 * 24 * 3600 * 10**6


def shown(project):
    """Every value that stands or is offered. Each is unique, since it holds the number of its edit."""
    [book] = project.novels.all()
    labels = [label.order for given in project.labels.standing().get(book.id, {}).values() for label in given]
    notes = [
        line
        for remarks in project.labels.remarks().get(book.id, {}).values()
        for line in remarks.note.split("\n")
    ]
    offered = [offer.after for offer in project.team.offers.all()]
    return {*labels, *notes, book.detail("source"), *offered}


@pytest.mark.parametrize("seed", range(4, 12))
def test_a_value_shows_until_somebody_who_saw_it_replaces_it(project, tmp_path, monkeypatch, seed):
    chance, numbers = random.Random(seed), itertools.count()
    monkeypatch.setattr("store.decisions.now", lambda: chance.randrange(40 * YEAR, 70 * YEAR))
    monkeypatch.setattr("store.journal.now", lambda: chance.randrange(40 * YEAR, 70 * YEAR))
    add_text(project, make_story(chance, True))
    files, given, replaced = [project], set(), set()

    def hand_out(name):
        target = tmp_path / f"{next(numbers)}.everafter"
        files.append(Project(project.team.hand_out(target, project.team.share_out([name]))[0]))

    for name in ("Ann", "Bo"):
        hand_out(name)
    for _ in range(40):
        file, value = chance.choice(files), f"value {next(numbers)}"
        book, me = file.novels.all()[0], file.people.me().id
        move = chance.choice(
            ["label", "note", "detail", "merge"] * 3 + ["copy", "hand out", "replace", "accept"]
        )
        if move == "label":
            replaced |= {label.order for label in file.labels.standing().get(book.id, {}).get(me, [])}
            file.labels.set(book.id, Label(chance.choice(LABELS), order=value))
        elif move == "note":
            replaced |= set(file.labels.my_remarks(book.id).note.split("\n"))
            file.labels.remark(book.id, Remarks(value))
        elif move == "detail":
            replaced.add(book.detail("source"))
            file.novels.describe({book.id: {"source": value}})
        elif move == "accept":
            if offers := file.team.offers.all():
                replaced.add((offer := chance.choice(offers)).before)
                file.team.offers.accept([offer])
        elif move == "merge":
            # Only one's own edit in another copy applies unasked.
            is_alone = sum(each.people.me().uuid == file.people.me().uuid for each in files) == 1
            file.team.merge(chance.choice([each for each in files if each is not file]).path)
            assert not is_alone or file.novels.get(book.id).detail("source") == book.detail("source")
        elif move == "copy":
            files.append(copy_of(file, value))
        elif move == "hand out":
            hand_out(chance.choice(["Ann", "Bo"]))
        else:
            (better := tmp_path / f"{value}.txt").write_text(
                f"{file.novels.text(book.id)}\n{value}\n", "utf-8"
            )
            file.novels.replace_text(book.id, better)
        given |= {value} if move in ("label", "note", "detail") else set()
    for file in chance.sample(files[1:], len(files) - 1):
        project.team.merge(file.path)
        file.close()
    assert given - replaced <= shown(project)
    personal = {value for value in replaced if value} - {project.novels.all()[0].detail("source")}
    assert not personal & shown(project) - {offer.after for offer in project.team.offers.all()}
