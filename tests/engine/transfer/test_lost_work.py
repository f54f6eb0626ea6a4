"""Ways in which work could be overwritten, doubled or given away. Kim leads, and Ann is a colleague."""

import json
import random
import sqlite3
from contextlib import closing

import pytest

from engine.codebook.labels import Remarks
from engine.errors import LostEnding, Problem
from engine.project import Project
from tests.stories import add_text, make_story
from tests.teamwork import copy_of, for_this_test, handed_to, label, labels_of, novel, readings, spans_of

STORY = make_story(random.Random(5), True)
SEQUEL = make_story(random.Random(6), False).replace("Orla Vey told Tam of", "Ned wrote to Bess about")


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def ann(stocked):
    with handed_to(stocked, "Ann") as opened:
        yield opened


def again(project, name):
    return for_this_test(
        project.team.hand_out(project.path.with_name("again.everafter"), project.team.share_out([name]))[0]
    )


def test_work_on_both_editions_stays_when_one_replaces_the_other(project, write):
    first, second = add_text(project, STORY, "a.txt"), add_text(project, f"{STORY}\nFinis\n", "b.txt")
    project.labels.set(first, "happy")
    project.labels.set(second, "not happy")
    project.labels.remark(second, Remarks("Of the second."))
    for book, year in ((first, 1850), (second, 1860)):
        project.novels.describe({book: {"year": year}})
    text = project.novels.text(second)
    project.novels.remove([second])
    project.novels.replace_text(first, write("b.txt", text))
    assert project.labels.my_remarks(second).note == "Of the second."
    sides = [{side.value for side in each.sides} for each in project.team.disagreements()]
    assert sides == [{"happy", "not happy"}, {1850, 1860}]


def test_a_second_hand_out_replaces_nothing_that_was_not_in_it(stocked, ann):
    label(ann, {0: "happy"})
    ann.labels.remark(novel(ann, 0), Remarks("They marry."))
    stocked.team.merge(ann.path)
    with again(stocked, "Ann") as second:
        label(second, {0: "not happy"})
        second.labels.remark(novel(second, 0), Remarks(basis="knew it"))
        stocked.team.merge(second.path)
    book, who = novel(stocked, 0), stocked.people.find("Ann").id
    assert stocked.labels.remarks()[book][who] == Remarks("They marry.", "", "knew it")
    assert stocked.labels.first_blind()[book][who].label == "happy"
    assert readings(stocked) == {(0, "Ann", "happy"), (0, "Ann", "not happy")} and not stocked.labels.gold()


def test_a_clock_that_ran_ahead_holds_nothing_back(stocked, ann, monkeypatch):
    with monkeypatch.context() as ahead:
        ahead.setattr("store.decisions.now", lambda: 4 * 10**15)
        label(ann, {0: "happy"})
        stocked.guideline.revise("From the future.")
    stocked.team.merge(ann.path)
    with Project(ann.path) as later, Project(stocked.path) as home:
        label(later, {0: "unsure"})
        home.guideline.revise("From today.")
    stocked.team.merge(ann.path)
    assert (labels_of(stocked), stocked.guideline.current().text) == ({(0, "Ann"): "unsure"}, "From today.")


def test_two_notes_on_a_character_both_stay_and_two_genders_are_a_disagreement(stocked, ann):
    for each, note, gender in ((stocked, "A miller.", "male"), (ann, "In disguise.", "female")):
        book = novel(each, 0)
        each.cast.mentions.give(book, spans_of(each, book, "Tam"), "Tam")
        each.cast.characters.describe(book, "Tam", note=note, gender=gender)
    stocked.team.merge(ann.path)
    tam = stocked.cast.of(novel(stocked, 0)).get("Tam")
    assert (set(tam.note.split(" / ")), tam.gender) == ({"A miller.", "In disguise."}, "male")
    [genders] = stocked.team.disagreements()
    assert [(side.name, side.reading) for side in genders.sides] == [("Kim", "male"), ("Ann", "female")]


def test_a_colleagues_changes_wait_until_they_are_accepted(stocked, ann, everafter):
    label(stocked, {2: "happy"})
    ann.novels.move_story(novel(ann, 0), end=900)
    ann.novels.describe({novel(ann, 1): {"author": "Somebody Else"}})
    ann.guideline.revise("Weddings count.")
    ann.novels.join([novel(ann, 2), novel(ann, 3)])

    def facts(project):
        return [(each.story, each.author) for each in project.novels.all()], project.guideline.current().text

    before, preview = facts(stocked), stocked.team.preview(ann.path)
    assert len(preview.offers) == 4
    assert "Ann offers to change the author of “Novel 01”: Writera, Sample → Somebody Else" in preview.offers
    stocked.team.merge(ann.path)
    assert (facts(stocked), labels_of(stocked)) == (before, {(2, "Kim"): "happy"})
    assert everafter("adjudicate", stocked.path, "--accept").exit_code == 0
    assert facts(stocked) == facts(ann)
    stocked.history.undo()
    stocked.team.offers.decline(stocked.team.offers.all())
    assert not stocked.team.merge(ann.path).changed
    assert (facts(stocked), stocked.team.offers.all()) == (before, [])


def test_a_colleagues_undo_does_not_take_back_what_was_accepted(stocked, ann):
    ann.novels.describe({novel(ann, 0): {"year": 1700}})
    stocked.team.merge(ann.path, accept=True)
    ann.history.undo()
    stocked.team.merge(ann.path)
    assert stocked.novels.get(novel(stocked, 0)).year == 1700


def test_a_table_replaces_only_what_a_table_wrote(stocked, corpus, everafter, write):
    first, second, third = (novel(stocked, number) for number in range(3))
    stocked.novels.describe({first: {"author": "Vey, Orla"}})
    report = stocked.novels.add([], metadata=write("new.csv", "file,author\nnovel00.txt,A\nnovel01.txt,B\n"))
    assert [stocked.novels.get(book).author for book in (first, second)] == ["Vey, Orla", "B"]
    assert report.left_out == ["“Novel 00”: its author stays “Vey, Orla”, not “A”."]
    everafter("add", stocked.path, "--metadata", stocked.path.with_name("new.csv"), "--overwrite")
    assert stocked.novels.get(first).author == "A"

    rows = "".join(f"novel0{number}.txt,happy,Old.\n" for number in range(4))
    stocked.labels.import_table(old := write("old.csv", f"file,label,note\n{rows}"))
    stocked.labels.set(first, "unsure")
    stocked.labels.withdraw(second)
    stocked.labels.remark(third, Remarks())
    for options in ([], ["--keep"]):
        assert everafter("labels", stocked.path, old, *options).stderr.count("left out") == 3
        assert labels_of(stocked) == {(0, "Kim"): "unsure", (2, "Kim"): "happy", (3, "Kim"): "happy"}
        assert stocked.labels.my_remarks(third).note == ""
    stocked.labels.import_table(write("newer.csv", "file,label\nnovel03.txt,not happy\n"))
    assert labels_of(stocked)[3, "Kim"] == "not happy"
    everafter("labels", stocked.path, old, "--overwrite")
    assert set(labels_of(stocked).values()) == {"happy"} and stocked.labels.my_remarks(third).note == "Old."


def test_a_replacement_inside_another_edit_still_gets_later_work(stocked, ann, write):
    with stocked.edit("Tidy up"):
        book = novel(stocked, 0)
        stocked.novels.replace_text(book, write("novel00.txt", f"New.\n\n{stocked.novels.text(book)}"))
    label(ann, {0: "happy"})
    stocked.team.merge(ann.path)
    assert labels_of(stocked) == {(0, "Ann"): "happy"}


@pytest.mark.parametrize("is_edited", [False, True])
def test_ones_own_anonymous_export_is_no_second_reader(stocked, tmp_path, is_edited):
    label(stocked, {0: "happy"})
    stocked.team.require_for_gold(2)
    stocked.exports.write(path := tmp_path / "anonymous.jsonl", anonymous=True)
    path.write_text(path.read_text("utf-8").replace('"seal":"', '"seal":"' + "x" * is_edited), "utf-8")
    stocked.novels.add([path])
    assert (labels_of(stocked), stocked.labels.gold()) == ({(0, "Kim"): "happy"}, {})


def test_namesakes_who_disagree_give_one_result_by_file_and_by_dataset(stocked, tmp_path):
    label(stocked, {0: "happy"})
    with Project(tmp_path / "other.everafter", create=True, annotator="Kim") as other:
        other.labels.set(add_text(other, stocked.novels.text(novel(stocked, 0))), "not happy")
        other.exports.write(tmp_path / "other.jsonl")
    with copy_of(stocked, "twin") as twin:
        twin.team.merge(other.path)
        stocked.novels.add([tmp_path / "other.jsonl"])
        assert labels_of(stocked) == labels_of(twin) and len(labels_of(twin)) == 2
        assert stocked.labels.gold() == twin.labels.gold() == {}


def test_a_colleagues_edition_makes_no_second_novel(stocked, ann, write):
    label(stocked, {0: "happy"})
    better = write("better.txt", f"New.\n\n{ann.novels.text(novel(ann, 0))}")
    ann.labels.set(ann.novels.replace_text(novel(ann, 0), better).novel, "unsure")
    stocked.team.merge(ann.path)
    assert len(stocked.novels.all()) == 24
    assert labels_of(stocked) == {(0, "Kim"): "happy", (0, "Ann"): "unsure"}
    stocked.team.offers.accept()
    [book] = [each for each in stocked.novels.all() if each.file == "better.txt"]
    assert (len(stocked.novels.all()), len(stocked.labels.all()[book.id])) == (24, 2)


def test_adding_the_folder_again_revives_nothing(stocked, corpus, write):
    book = novel(stocked, 0)
    stocked.novels.replace_text(book, write("better.txt", f"New.\n\n{stocked.novels.text(book)}"))
    stocked.novels.remove([novel(stocked, 1)])
    report = stocked.novels.add([corpus / "novels"], "en")
    assert (len(stocked.novels.all()), [file for file, _ in report.removed]) == (23, ["novel01.txt"])
    for number, count in ((0, 23), (1, 24)):
        stocked.novels.add([corpus / "novels" / f"novel0{number}.txt"], "en")
        assert len(stocked.novels.all()) == count


def test_only_a_bound_that_was_moved_is_carried(project, write):
    book = add_text(project, STORY[: STORY.index("CHAPTER II")])
    project.novels.move_story(book, start=STORY.index("Then"))
    whole = project.novels.replace_text(book, write("whole.txt", STORY)).novel
    start, end = project.novels.get(whole).story[0]
    assert (start, STORY[:end].endswith("happily.")) == (STORY.index("Then"), True)


def test_one_file_replaces_both_volumes(project, write):
    first, second = add_text(project, STORY, "one.txt"), add_text(project, SEQUEL, "two.txt")
    project.novels.join([first, second], "Both")
    project.labels.set(first, "not happy")
    for name in ("Tam", "Bess"):
        project.cast.mentions.give(first, spans_of(project, first, name), name)
    whole = project.novels.replace_text(first, write("whole.txt", f"{STORY}\n{SEQUEL}")).novel
    [book] = project.novels.all()
    assert (book.title, [volume.file for volume in book.volumes]) == ("Both", ["whole.txt"])
    assert project.labels.gold() == {whole: "not happy"}
    marked = sorted(spans_of(project, whole, "Tam") + spans_of(project, whole, "Bess"))
    assert project.cast.of(whole).confirmed.spans() == marked


@pytest.mark.parametrize(("option", "labels"), [("--same-ending", 1), ("--other-ending", 0)])
def test_a_lost_ending_is_asked_about(project, write, everafter, option, labels):
    project.labels.set(book := add_text(project, STORY), "happy")
    cut = write("cut.txt", STORY[: int(0.6 * len(STORY))])
    with pytest.raises(LostEnding):
        project.novels.replace_text(book, cut)
    assert option in everafter("replace", project.path, "story", cut).stderr
    assert everafter("replace", project.path, "story", cut, option).exit_code == 0
    assert ([each.file for each in project.novels.all()], len(project.labels.gold())) == (["cut.txt"], labels)


def regret(project):
    """Leaves the word “regretted” in the history alone."""
    book = project.novels.all()[0].id
    project.cast.mentions.give(book, spans_of(project, book, "Tam"), "Tam")
    project.guideline.revise("A regretted rule.")
    project.guideline.revise("A kept rule.")
    for note in ("A regretted remark, at some length.", ""):
        project.cast.characters.describe(book, "Tam", note=note)
        project.novels.describe({book: {"comment": note}})
        project.labels.remark(book, Remarks(note))
    project.labels.set(book, "happy")


def test_a_dataset_holds_only_what_stands(project, tmp_path):
    add_text(project, STORY, comment="A regretted field of the file's.")
    regret(project)
    project.exports.write(tmp_path / "all.jsonl")
    written = (tmp_path / "all.jsonl").read_text("utf-8")
    assert "regretted" not in written and "A kept rule." in written


def test_what_is_sent_back_is_small_and_holds_the_standing_work_alone(stocked, ann, write, everafter):
    regret(ann)
    ann.guideline.revise("x")
    ann.history.undo()
    ann.labels.set(add_text(ann, STORY, "novel77.txt"), "unsure")
    ann.novels.add([write("private.txt", SEQUEL)], "en")
    ann.history.undo()
    back = stocked.path.with_name("back.everafter")
    assert everafter("sendback", ann.path, back).exit_code == 0
    for word in ("regretted remark", "private", back.parent.name):
        assert word.encode() not in back.read_bytes()
    with closing(sqlite3.connect(back)) as db:
        assert db.execute("SELECT count(*) FROM bodies").fetchone() == (1,)
    with pytest.raises(Problem, match="Merge it"):
        Project(back)
    stocked.team.merge(back)
    assert labels_of(stocked) == {(0, "Ann"): "happy", (77, "Ann"): "unsure"}
    assert stocked.novels.text(novel(stocked, 77)) == STORY
    assert stocked.team.handed_out()[0].merged_at and not stocked.team.merge(ann.path).changed


def test_purged_wording_is_gone_and_no_merge_brings_it_back(stocked, everafter):
    stocked.labels.remark(novel(stocked, 0), Remarks("A regretted remark, at first."))
    with copy_of(stocked, "older") as older:
        regret(stocked)
        assert everafter("purge", stocked.path).exit_code == 0
        assert not stocked.team.merge(older.path).changed
    assert b"regretted remark" not in stocked.path.read_bytes()
    assert (labels_of(stocked), stocked.history.undo()) == ({(0, "Kim"): "happy"}, None)


def test_a_field_that_came_with_a_dataset_stays_behind_in_a_hand_out(project, write):
    line = {"text": STORY, "title": "The Mill", "metadata": {"outcome": "they-marry", "licence": "CC0"}}
    project.novels.add([write("in.jsonl", json.dumps(line))])
    with handed_to(project, "Ann") as ann:
        assert ann.novels.all()[0].fields == {"licence": "CC0"}
    assert b"they-marry" not in ann.path.read_bytes()


def regret_in_a_second_edition(project, write):
    book = novel(project, 0)
    project.labels.remark(book, Remarks("A regretted remark."))
    better = write("better.txt", f"A new first line.\n\n{project.novels.text(book)}")
    project.labels.remark(project.novels.replace_text(book, better).novel, Remarks("A kept one."))


def test_purging_reaches_the_edition_that_was_replaced(stocked, corpus, write):
    regret_in_a_second_edition(stocked, write)
    stocked.purge()
    assert b"regretted remark" not in stocked.path.read_bytes()
    back = stocked.novels.replace_text(stocked.novels.find("better.txt").id, corpus / "novels/novel00.txt")
    assert stocked.labels.my_remarks(back.novel).note == "A kept one."


def test_nothing_deleted_is_sent_back_with_the_edition_that_was_replaced(stocked, ann, write, tmp_path):
    regret_in_a_second_edition(ann, write)
    ann.team.send_back(back := tmp_path / "back.everafter")
    assert b"regretted remark" not in back.read_bytes()
    stocked.team.merge(back)
    assert [each.note for each in stocked.labels.remarks()[novel(stocked, 0)].values()] == ["A kept one."]


def test_an_assistants_table_is_sent_back_after_a_purge_too(stocked, ann, write, tmp_path):
    ann.labels.import_table(write("cy.csv", "file,label\nnovel00.txt,happy\n"), "Cy")
    ann.purge()
    ann.team.send_back(back := tmp_path / "back.everafter")
    stocked.team.merge(back)
    assert labels_of(stocked) == {(0, "Cy"): "happy"}


def test_sending_back_again_replaces_ones_own_file_and_no_other(stocked, ann, tmp_path):
    for number in (0, 1):
        label(ann, {number: "happy"})
        ann.team.send_back(back := tmp_path / "back.everafter")
    with handed_to(stocked, "Bo") as bo:
        for target in (back, stocked.path, bo.path):
            with pytest.raises(Problem, match="never replaced"):
                bo.team.send_back(target)
    stocked.team.merge(back)
    assert len(labels_of(stocked)) == 2


def test_a_plain_line_on_a_replaced_text_brings_its_label_and_says_what_it_cannot(project, write):
    new = project.novels.replace_text(add_text(project, STORY), write("b.txt", f"A new line.\n\n{STORY}"))
    line = {"text": STORY, "label": "happy", "passages": [{"question": "meal", "start": 20, "end": 200}]}
    report = project.novels.add([write("in.jsonl", json.dumps(line))])
    assert project.labels.gold() == {new.novel: "happy"}
    assert any("passages" in remark for remark in report.table_problems)


def test_a_hand_out_counts_answers_to_any_question(stocked):
    stocked.labels.of(stocked.codebook.ask("marriage", "ending")).set(novel(stocked, 5), "yes")
    for seed in range(4):
        assert novel(stocked, 5) in stocked.team.share_out(["Ann"], overlap=0, keep_share=True, seed=seed).own
    with handed_to(stocked, "Ann") as ann:
        ann.labels.of("marriage").set(novel(ann, 0), "yes")
    stocked.team.merge(ann.path)
    assert stocked.team.handed_out()[0].labelled == 1


def test_a_label_of_the_first_volume_alone_does_not_become_the_whole_novels(project, write):
    volumes = [add_text(project, STORY, "one.txt"), add_text(project, SEQUEL, "two.txt")]
    mood = project.labels.of(project.codebook.ask("mood", "novel", answers=["dark", "bright"]))
    for volume, answer in zip(volumes, ("bright", "dark"), strict=True):
        mood.set(volume, answer)
    project.novels.join(volumes)
    whole = project.novels.replace_text(volumes[0], write("whole.txt", f"{STORY}\n\n{SEQUEL}")).novel
    assert mood.gold() == {whole: "dark"}


def test_a_merge_says_which_labels_are_not_of_the_new_edition(project, write):
    book = add_text(project, STORY)
    project.codebook.ask("mood", "novel")
    with handed_to(project, "Ann") as ann:
        ann.labels.set(book, "happy")
        ann.labels.of("mood").set(book, "yes")
    project.novels.replace_text(book, write("cut.txt", STORY[: int(0.6 * len(STORY))]), same_ending=False)
    [remark] = project.team.merge(ann.path).remarks
    assert "but for 1 label of" in remark
    assert (project.labels.all(), len(project.labels.of("mood").all())) == ({}, 1)
