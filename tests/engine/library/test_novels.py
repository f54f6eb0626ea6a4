import os
import sys

import pytest

from engine.errors import Cancelled, Problem
from engine.library.search import find
from engine.library.volumes import in_volume_order, shared_title
from tests.stories import add_text


def test_a_cancelled_import_keeps_what_it_finished_and_can_go_on(project, corpus):
    def cancel_soon(done, total, doing):
        if done == 3:
            raise Cancelled

    with pytest.raises(Cancelled):
        project.novels.add([corpus / "novels"], "en", progress=cancel_soon)
    assert len(project.novels.all()) == 3
    assert len(project.novels.add([corpus / "novels"], "en").added) == 21


def test_a_table_gives_fields_but_never_labels(stocked, corpus):
    novel = stocked.novels.all()[1]
    assert (novel.title, novel.year, novel.fields) == ("Novel 01", 1804, {"genre": "romance"})
    assert stocked.labels.all() == {}
    assert stocked.novels.add([], metadata=corpus / "novels.csv").label_table == corpus / "novels.csv"


def test_volumes_join_in_order_and_separate_again(project):
    texts = {10: "Last. Notes", 1: "Title. First.", 2: "Middle."}
    bounds = {10: (0, 5), 1: (7, 13), 2: None}
    ids = {n: add_text(project, texts[n], f"Name_vol{n}.txt", bounds[n]) for n in texts}
    project.labels.set(ids[10], "happy")
    project.labels.mark_evidence(ids[10], 0, 4)
    ordered = in_volume_order(project.novels.all())
    project.novels.join([novel.id for novel in ordered], shared_title(ordered))

    [novel] = project.novels.all()
    text = project.novels.text(novel.id)
    assert (novel.title, novel.words) == ("Name", 3)
    assert [text[start:end] for start, end in novel.story] == ["First.", "Middle.", "Last."]
    assert project.labels.gold() == {novel.id: "happy"}
    assert [text[start:end] for start, end in project.labels.evidence(novel.id)[1]] == ["Last"]
    project.novels.split(novel.id)
    assert project.labels.gold() == {ids[10]: "happy"} and len(project.novels.all()) == 3


def test_a_removed_novel_comes_back_with_its_label(project):
    novel = add_text(project, "Orla wept.")
    project.labels.set(novel, "happy")
    project.novels.remove([novel])
    assert project.labels.gold() == {}
    assert project.labels.gold() == {} and add_text(project, "Orla wept.", "renamed.txt") == novel
    assert project.labels.gold() == {novel: "happy"}


def test_story_bounds_move_but_never_cross(project):
    novel = add_text(project, "Orla wept. Buy our books.")
    project.novels.move_story(novel, end=10)
    assert (project.novels.get(novel).story, project.novels.get(novel).words) == ([(0, 10)], 2)
    with pytest.raises(Problem, match="no story"):
        project.novels.move_story(novel, start=12)


def test_spellings_are_one_author_until_the_user_splits_them(project):
    for spelling in ["Eliot, George [pseud.] (1819-1880)", "George Eliot", "ELIOT, G.", ""]:
        add_text(project, f"By {spelling}.", author=spelling)
    assert [novel.author for novel in project.novels.all()] == ["Eliot, George"] * 3 + [""]
    project.authors.assign(["ELIOT, G."], "Eliot, Grace")
    assert {name: len(each) for name, each in project.authors.spellings().items()} == {
        "Eliot, George": 2,
        "Eliot, Grace": 1,
    }


@pytest.mark.parametrize(
    ("phrase", "found"),
    [
        ("mr darcy", ["Mr.\nDarcy"]),
        ("GLÜCK", ["Glück"]),
        ("glu\u0308ck*", ["Glück", "glücklich"]),
        ("orla's", ["Orla’s"]),
        ('" OR (darcy', []),
        ("near", ["NEAR"]),
        ("arcy", []),
        ("*", []),
    ],
)
def test_search_takes_the_users_words_as_words(project, phrase, found):
    text = "🌹 İlse, Mr.\nDarcy and Orla’s Glück: glücklich, Unglück NEAR."
    add_text(project, text)
    add_text(project, "Nothing here.")
    assert [text[hit.start : hit.end] for hits in project.novels.search(phrase) for hit in hits] == found
    assert [text[start:end] for start, end in find(phrase, text)] == found


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems allow no such name")
def test_a_file_name_in_another_encoding_is_imported(project, tmp_path):
    (file := tmp_path / os.fsdecode(b"M\xfcller.txt")).write_text("it rained all day, and then it stopped.")
    [novel] = project.novels.add([file], "en").added
    assert project.novels.get(novel).file == "M\ufffdller.txt"
