import shutil
from pathlib import Path

import pytest

from engine.characters.model import CONFIRMED
from engine.project import Project
from tests.misread import KINDS, STORY, add_misread
from tests.stories import add_text


@pytest.mark.parametrize("kind", KINDS)
def test_a_misread_text_is_pointed_out_and_replaced_with_its_marks(project, everafter, kind):
    add_text(project, "Zoë’s café was shut, and São Paulo far away. " * 50, "sound.xml")
    novel = add_misread(project, kind)
    old = project.novels.text(novel)
    project.labels.set(novel, "happy")
    project.cast.mentions.give(novel, [(at := old.rindex("Tam"), at + 3)], "Tam")
    [misread] = project.novels.misread.all()
    assert misread.text == novel and kind in misread.cause
    assert f"misread {misread.file}" in everafter("check", project.path).stderr

    assert everafter("reread", project.path).stdout.startswith("Replaced 1 text")
    new = project.novels.all()[-1].id
    cast = project.cast.of(new)
    assert cast.text == STORY and project.labels.gold() == {new: "happy"}
    confirmed = cast.mentions.take(cast.mentions.status == CONFIRMED)
    assert confirmed.spans() == [(STORY.rindex("Tam"), STORY.rindex("Tam") + 3)]
    assert (cast.novel.title, cast.novel.language) == ("A", "en")
    assert not project.novels.misread.may_exist()
    project.history.undo()
    assert project.novels.misread.all() == [misread]


def test_a_project_of_format_1_is_looked_through_once(tmp_path):
    fixture = Path(__file__).parents[2] / "store" / "fixtures" / "format-1.everafter"
    with Project(shutil.copy(fixture, tmp_path)) as project:
        assert project.novels.misread.may_exist() and project.novels.misread.all() == []
        assert not project.novels.misread.may_exist()
