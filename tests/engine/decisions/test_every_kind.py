"""Whatever is declared must survive everything, without any other code knowing of it."""

import random

import msgspec
import pytest

from engine.decisions.kinds import KINDS, Holder, Scope
from engine.library.kinds import BOUND_KEPT, PRESENT, SUCCESSOR
from engine.project import Project
from tests.stories import add_text, make_story
from tests.teamwork import copy_of, standing

STORY = make_story(random.Random(3), True)
every_kind = pytest.mark.parametrize("kind", sorted(KINDS.keys() - {PRESENT}))


@pytest.fixture
def text(project):
    return add_text(project, STORY)


def decide(project, kind, text):
    place = 0 if KINDS[kind].holder == Holder.PROJECT else text
    with project.edit("Decide"):
        project.decide(kind, [(place, *KINDS[kind].example)])


def values(project, kind, text):
    place = 0 if KINDS[kind].holder == Holder.PROJECT else text
    return [(made.subject, made.value) for made in project.decisions.read(kind, place)]


@every_kind
def test_it_is_undone_and_redone(project, text, kind):
    before = standing(project)
    decide(project, kind, text)
    assert values(project, kind, text) == [KINDS[kind].example]
    project.history.undo()
    assert standing(project) == before
    project.history.redo()
    assert values(project, kind, text) == [KINDS[kind].example]


@every_kind
def test_it_merges_alike_in_either_order(project, text, kind):
    with copy_of(project, "ann") as ann, copy_of(project, "bo") as bo, copy_of(project, "twin") as twin:
        for colleague, name in ((ann, "Ann"), (bo, "Bo")):
            colleague.people.introduce(name)
            decide(colleague, kind, text)
        with copy_of(bo, "earlier") as earlier:
            bo.history.undo()
            for home, order in ((project, (ann, earlier, bo)), (twin, (bo, earlier, ann))):
                for other in order:
                    home.team.merge(other.path)
                home.team.offers.accept()
        assert standing(project) == standing(twin)
    assert values(project, kind, text) == [KINDS[kind].example] * (KINDS[kind].scope != Scope.LOCAL)


def test_all_move_to_another_edition(project, text, tmp_path):
    kinds = sorted(KINDS.keys() - {PRESENT, SUCCESSOR})
    for kind in kinds:
        decide(project, kind, text)
    (better := tmp_path / "better.txt").write_text(f"A new first line.\n\n{STORY}", "utf-8")
    new = project.novels.replace_text(text, better).novel
    for kind in kinds:
        moved = values(project, kind, new)
        holds_offsets = KINDS[kind].move is not None
        if kind == BOUND_KEPT:  # The new edition has bounds of its own, which nobody has looked at.
            assert not moved and values(project, kind, text)
            continue
        assert moved and (
            KINDS[kind].example not in moved if holds_offsets else KINDS[kind].example in moved
        ), kind


def test_all_travel_in_json_lines(project, text, tmp_path):
    cited = {KINDS[kind].example[0] for kind in ("guideline", "author", "word")}
    project.tags.create("deathbed")
    project.novels.describe({text: {"author": KINDS["author"].example[0]}})
    for kind in sorted(KINDS.keys() - {PRESENT}):
        decide(project, kind, text)
    project.exports.write(tmp_path / "all.jsonl")
    with Project(tmp_path / "other.everafter", create=True) as other:
        [new] = other.novels.add([tmp_path / "all.jsonl"]).added
        for name, kind in KINDS.items():
            travels = (
                kind.in_dataset(kind.example[0], cited) if kind.in_dataset else kind.scope != Scope.LOCAL
            )
            assert name == PRESENT or values(other, name, new) == values(project, name, text) * travels, name


def test_what_is_not_declared_cannot_be_written(project, text):
    with pytest.raises(ValueError, match="No kind"), project.edit("Invent"):
        project.decide("mood", [(text, "", "grim")])
    with pytest.raises(msgspec.ValidationError), project.edit("Mistype"):
        project.decide("label", [(text, "", 7)])
    assert len(project.history.steps()) == 1
