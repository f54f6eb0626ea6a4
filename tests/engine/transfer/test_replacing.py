import random
import re

import pytest

from engine.errors import Problem
from engine.project import Project
from engine.text.alignment import Alignment
from engine.text.language import language
from tests.stories import add_text, make_story

STORY = make_story(random.Random(7), True)


def marked(project, novel):
    cast = project.cast.of(novel)
    return [cast.text[start:end] for start, end in cast.mentions.spans()]


def test_labels_and_mentions_move_to_the_better_edition_and_back(project, everafter, tmp_path):
    old = f"Then Orla Vay's aunt left. {STORY} An editor thanks Orla Vey for this and for much else."
    novel = add_text(project, old, "old.txt", title="Orla", author="Vey, Sample")
    names = [match.span() for match in re.finditer("Orla V.y", old)]
    project.cast.mentions.give(novel, names, "Orla")
    project.labels.mark_evidence(novel, old.index("They were"), old.index("happily.") + 8)
    with Project(project.path, annotator="Lee") as lee:
        lee.labels.set(novel, "happy")
    (better := tmp_path / "better.txt").write_text(f"🌹 Then ORLA VEY's aunt left.\n\n{STORY}", "utf-8")

    result = everafter("replace", project.path, "old.txt", better)
    assert "1 mark found no place" in result.stdout and "thanks [Orla Vey] for" in result.stderr
    [new] = project.novels.all()
    assert (new.file, new.title, new.author) == ("better.txt", "Orla", "Vey, Sample")
    assert project.labels.gold() == {new.id: "happy"} and project.labels.mine() == {}
    assert marked(project, new.id) == ["ORLA VEY"] + ["Orla Vey"] * (len(names) - 2)
    [(start, end)] = project.labels.evidence(new.id)[1]
    assert project.novels.text(new.id)[start:end] == "They were married, and lived happily."

    project.history.undo()
    assert [each.id for each in project.novels.all()] == [novel] and len(marked(project, novel)) == len(names)


def test_a_chapter_with_new_text_is_no_longer_done(project, tmp_path):
    (file := tmp_path / "first.txt").write_text(STORY, "utf-8")
    [novel] = project.novels.add([file], "en").added
    project.cast.mentions.mark_done(novel)
    file.write_text(STORY.replace("They were", "Ann came by. " * 20 + "They were"), "utf-8")
    report = project.novels.replace_text(novel, file)
    first, second = project.cast.of(report.novel).sections
    assert (first.done, second.done) == (True, False)
    assert report.unplaced == [("Names done", f"{second.title} has new or unchecked text.")]


def test_a_chapter_that_was_never_done_is_not_reported_as_lost(project, tmp_path):
    (file := tmp_path / "first.txt").write_text(STORY, "utf-8")
    [novel] = project.novels.add([file], "en").added
    project.cast.mentions.mark_done(novel, parts=project.cast.of(novel).sections[:1])
    file.write_text(f"{STORY} The end.", "utf-8")
    report = project.novels.replace_text(novel, file)
    assert [section.done for section in project.cast.of(report.novel).sections] == [True, False]
    assert report.unplaced == []


def test_another_novel_is_refused(project, tmp_path):
    novel = add_text(project, STORY)
    (other := tmp_path / "other.txt").write_text("It rained on the town for a year and a day. " * 50, "utf-8")
    with pytest.raises(Problem, match="too little in common"):
        project.novels.replace_text(novel, other)
    assert len(project.history.steps()) == 1


@pytest.mark.parametrize("seed", range(5))
def test_after_random_corrections_a_word_is_found_again_or_not_at_all(seed):
    chance, words = random.Random(seed), STORY.split(" ")
    kept = [word if chance.random() > 0.05 else chance.choice(["", f"{word} indeed"]) for word in words]
    new = " ".join(kept)
    alignment = Alignment(STORY, new, language("en"))
    places = [alignment.name(*match.span()) for match in re.finditer("Tam", STORY)]
    assert {new[slice(*place)] for place in places if place} == {"Tam"}
    assert sum(map(bool, places)) == new.count("Tam")


def test_an_old_edition_that_returns_displaces_nothing_and_revives_nothing(project, tmp_path):
    first, second = add_text(project, "It begins.", "one.txt"), add_text(project, STORY, "two.txt")
    project.novels.join([first, second])
    project.labels.set(first, "happy")
    (old := tmp_path / "old.txt").write_text(STORY, "utf-8")
    (new := tmp_path / "new.txt").write_text(STORY.upper(), "utf-8")
    project.novels.replace_text(first, new)
    add_text(project, STORY, "two.txt")
    assert [volume.file for volume in project.novels.get(first).volumes] == ["one.txt", "new.txt"]
    project.history.undo()
    project.labels.withdraw(first)
    project.novels.replace_text(first, old)
    assert project.novels.get(first).last.id == second and project.labels.all() == {}
