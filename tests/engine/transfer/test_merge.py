import itertools
import random
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.codebook.labels import LABELS, Remarks
from engine.endings.settings import Settings
from engine.errors import Cancelled, Problem
from engine.project import Project
from tests.stories import add_text, make_story
from tests.teamwork import copy_of, for_this_test, handed_to, label, labels_of, novel, spans_of, standing


@pytest.fixture
def bo(stocked):
    with handed_to(stocked, "Bo") as opened:
        yield opened


def tamper(project, sql):
    with closing(sqlite3.connect(project.path)) as db, db:
        db.execute(sql)


def test_every_sort_of_work_arrives_under_its_makers_name(stocked, bo):
    theirs, ours = novel(bo, 3), novel(stocked, 3)
    stocked.labels.set(ours, "happy")
    bo.labels.set(theirs, "not happy")
    bo.labels.remark(theirs, Remarks("She dies."))
    bo.labels.mark_evidence(theirs, 20, 60)
    bo.novels.move_story(theirs, start=12)
    bo.novels.describe({theirs: {"year": 1901}})
    bo.guideline.revise("Judge by the heroine.")
    bo.cast.mentions.give(theirs, spans_of(bo, theirs, "Tam"), "Tam Vey")

    report = stocked.team.merge(bo.path, accept=True)

    who = stocked.people.find("Bo").id
    assert labels_of(stocked) == {(3, "Kim"): "happy", (3, "Bo"): "not happy"}
    assert stocked.labels.remarks()[ours][who].note == "She dies."
    assert stocked.labels.evidence(ours) == {who: [(20, 60)]}
    assert (stocked.novels.get(ours).story[0][0], stocked.novels.get(ours).year) == (12, 1901)
    assert stocked.guideline.current().text == "Judge by the heroine."
    assert stocked.cast.of(ours).mentions_of("Tam Vey").spans() == spans_of(stocked, ours, "Tam")
    assert report.sentences() == [
        "stocked for Bo.everafter has 24 novels of this project.",
        "Bo: 1 new label, details for 1 novel, evidence for 1 novel, names for 1 novel, notes for 1 novel, "
        "story bounds for 1 novel.",
        *report.offers,
    ]


def test_the_preview_says_the_same_changes_nothing_and_tells_no_label(stocked, bo):
    label(bo, {0: "happy", 1: "not happy"})
    before = stocked.path.read_bytes(), bo.path.read_bytes()
    preview = stocked.team.preview(bo.path)
    assert (stocked.path.read_bytes(), bo.path.read_bytes()) == before
    assert "happy" not in repr(preview)
    assert stocked.team.merge(bo.path) == preview
    assert bo.path.read_bytes() == before[1]


def test_merging_twice_changes_not_a_byte(stocked, bo):
    label(bo, {0: "happy"})
    stocked.team.merge(bo.path)
    before = stocked.path.read_bytes()
    assert not stocked.team.merge(bo.path).changed
    assert stocked.path.read_bytes() == before


def test_changed_withdrawn_and_undone_labels_update_and_an_older_file_does_not_bring_them_back(stocked, bo):
    label(bo, {0: "happy", 1: "happy", 2: "happy"})
    stocked.team.merge(bo.path)
    with copy_of(bo, "older") as older:
        bo.history.undo()
        bo.labels.withdraw(novel(bo, 1))
        label(bo, {0: "not happy"})
        report = stocked.team.merge(bo.path)
        assert report.contributions[0].summary == "1 changed label, 2 withdrawn labels"
        assert not report.doubts
        assert not stocked.team.merge(older.path).changed
    assert labels_of(stocked) == {(0, "Bo"): "not happy"}


def test_a_merge_is_one_undo_step_and_can_be_made_again(stocked, bo):
    label(bo, {0: "happy"})
    add_text(bo, make_story(random.Random(77), True), "novel77.txt")
    before = standing(stocked)
    stocked.team.merge(bo.path)
    after = standing(stocked)
    assert stocked.history.undo().name == "Merge stocked for Bo.everafter"
    assert standing(stocked) == before
    assert [member.name for member in stocked.team.members.all()] == ["Kim"]
    bo.team.merge(stocked.path)
    assert labels_of(bo) == {(0, "Bo"): "happy"}
    assert stocked.team.merge(bo.path).added == 1
    assert standing(stocked) == after


def test_a_novel_that_only_they_have_comes_along_whole(stocked, bo):
    text = make_story(random.Random(77), True) + "\nThe zeppelin's end, in Süderau.\n"
    bo.labels.set(add_text(bo, text, "novel77.txt"), "happy")
    add_text(bo, bo.novels.text(novel(bo, 5)) + "\nA printer's note.\n", "novel78.txt")
    report = stocked.team.merge(bo.path)
    assert (report.matched, report.added) == (24, 2)
    assert "another edition of 1 novel" in report.remarks[0]
    assert stocked.novels.text(novel(stocked, 77)) == text
    assert labels_of(stocked) == {(77, "Bo"): "happy"}
    assert [hits[0].novel for hits in stocked.novels.search("end in süderau")] == [novel(stocked, 77)]
    assert stocked.novels.get(novel(stocked, 78)).work == stocked.novels.get(novel(stocked, 5)).work


@pytest.mark.parametrize(
    "make", [lambda project: handed_to(project, "Bo"), lambda project: copy_of(project, "b")]
)
def test_removals_and_settings_stay_in_their_own_file(stocked, make):
    with make(stocked) as other:
        label(other, {0: "happy", 1: "happy"})
        other.novels.remove([novel(other, 0)])
        other.endings.configure(Settings(segments=50, main_segments=40))
        other.team.require_for_gold(3)
        stocked.novels.remove([novel(stocked, 1)])
        report = stocked.team.merge(other.path)
    assert {book.file for book in stocked.novels.all()} == {f"novel{n:02}.txt" for n in range(24) if n != 1}
    assert (stocked.endings.settings(), stocked.labels.needed_for_gold()) == (Settings(), 1)
    assert report.remarks == [
        "What you removed stays removed: 1 novel. "
        "Their work on it is stored, and shows if you add that text again.",
        "What they removed stays here: 1 novel.",
    ]


def replace_text(project, number, change):
    better = project.path.parent / "better" / f"novel{number:02}.txt"
    better.parent.mkdir(exist_ok=True)
    better.write_text(change(project.novels.text(novel(project, number))), "utf-8")
    return project.novels.replace_text(novel(project, number), better).novel


def test_work_on_a_text_that_was_replaced_since_is_carried_over(stocked, bo):
    theirs, text = novel(bo, 3), bo.novels.text(novel(bo, 3))
    label(bo, {3: "unsure"})
    stocked.team.merge(bo.path)
    label(bo, {3: "happy"})
    replace_text(stocked, 3, lambda old: old.replace("Tam", "Somebody", 1))
    ours = replace_text(stocked, 3, lambda old: f"🌹 {old}")
    bo.labels.remark(theirs, Remarks("They marry."))
    bo.labels.mark_evidence(theirs, len(text) - 60, len(text) - 20)
    bo.cast.mentions.give(theirs, spans_of(bo, theirs, "Tam"), "Tam Vey")
    bo.cast.mentions.mark_done(theirs)
    before = standing(stocked)

    report = stocked.team.preview(bo.path)
    assert stocked.team.merge(bo.path) == report
    assert report.matched == 24
    assert report.remarks == [
        "They worked on 1 text that you have since replaced: novel03.txt. That work is carried over to your "
        "edition, but for 1 mark on words that it lacks."
    ]
    who, cast = stocked.people.find("Bo").id, stocked.cast.of(ours)
    assert labels_of(stocked) == {(3, "Bo"): "happy"}
    assert stocked.labels.first_blind()[ours][who].label == "unsure"
    assert stocked.labels.remarks()[ours][who].note == "They marry."
    [(start, end)] = stocked.labels.evidence(ours)[who]
    assert cast.text[start:end].strip() == text[-60:-20].strip()
    assert cast.mentions_of("Tam Vey").spans() == spans_of(stocked, ours, "Tam")
    assert cast.is_done
    assert not stocked.team.merge(bo.path).changed
    stocked.history.undo()
    assert standing(stocked) == before

    stocked.history.redo()
    bo.labels.withdraw(theirs)
    bo.labels.mark_evidence(theirs, len(text) - 60, len(text) - 20, False)
    bo.cast.mentions.mark_done(theirs, False, bo.cast.of(theirs).sections[:1])
    stocked.team.merge(bo.path)
    assert (labels_of(stocked), stocked.labels.evidence(ours)) == ({}, {})
    assert [part.done for part in stocked.cast.of(ours).sections] == [False, True]


def test_older_work_on_the_old_edition_does_not_replace_newer_work_on_the_new(stocked, bo, tmp_path):
    label(bo, {3: "happy"})
    replace_text(stocked, 3, str.upper)
    with Project(stocked.team.hand_out(tmp_path / "again", stocked.team.share_out(["Bo"]))[0]) as again:
        label(again, {3: "not happy"})
        stocked.team.merge(again.path)
    stocked.team.merge(bo.path)
    assert labels_of(stocked) == {(3, "Bo"): "not happy"}


def test_the_project_can_be_edited_while_a_merge_gets_ready(stocked, bo):
    bo.labels.set(add_text(bo, make_story(random.Random(77), True), "novel77.txt"), "happy")
    label(bo, {0: "happy"})

    def edit(done, total, doing):
        if doing == "Checking novels":
            with Project(stocked.path, annotator="Bo", patience=0) as window:
                label(window, {1: "unsure"})

    stocked.team.merge(bo.path, progress=edit)
    assert sorted(labels_of(stocked).values()) == ["happy", "happy", "unsure"]
    assert len({name.casefold() for name in (who.name for who in stocked.people.all().values())}) == 3


def test_joined_volumes_count_as_one_novel(stocked, project):
    stocked.novels.join([novel(stocked, number) for number in range(3)])
    assert project.team.merge(stocked.path).added == 22
    assert project.team.preview(stocked.path).matched == 22


def test_a_cancelled_merge_leaves_no_trace(stocked, bo):
    bo.labels.set(add_text(bo, make_story(random.Random(77), True), "novel77.txt"), "happy")
    before = stocked.path.read_bytes()

    def cancel(done, total, doing):
        if doing == "Merging":
            raise Cancelled

    with pytest.raises(Cancelled):
        stocked.team.merge(bo.path, progress=cancel)
    assert stocked.path.read_bytes() == before
    assert stocked.people.find("Bo") is None


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE bodies SET body = x'00' WHERE text = 25",
        "UPDATE texts SET hash = 'other' WHERE id = 25",
        "DELETE FROM bodies WHERE text = 25",
        "UPDATE decisions SET value = '{' WHERE kind = 'label'",
        "UPDATE decisions SET value = '7' WHERE kind = 'label'",
        "DELETE FROM annotators WHERE name = 'Bo'",
    ],
)
def test_a_damaged_file_is_refused_and_leaves_no_trace(stocked, bo, damage):
    bo.labels.set(add_text(bo, make_story(random.Random(77), True), "novel77.txt"), "happy")
    tamper(bo, damage)
    before = stocked.path.read_bytes()
    with pytest.raises(Problem, match="is damaged"):
        stocked.team.merge(bo.path)
    assert stocked.path.read_bytes() == before


def test_what_is_no_colleagues_project_is_refused(stocked, bo, tmp_path):
    (tmp_path / "notes.txt").write_text("Not a project, but long enough to be looked at. " * 9, "utf-8")
    (tmp_path / "empty.everafter").touch()
    (tmp_path / "cut.everafter").write_bytes(bo.path.read_bytes()[:30_000])
    tamper(bo, "PRAGMA user_version = 99")
    files = set(tmp_path.iterdir())
    for path, cause in [
        (stocked.path, "this very project"),
        (tmp_path / "missing.everafter", "does not exist"),
        (tmp_path, "is a folder"),
        (tmp_path / "notes.txt", "not an Everafter project"),
        (tmp_path / "empty.everafter", "not an Everafter project"),
        (tmp_path / "cut.everafter", "is damaged"),
        (bo.path, "newer version"),
    ]:
        with pytest.raises(Problem, match=cause):
            stocked.team.merge(path)
    assert set(tmp_path.iterdir()) == files


def test_an_awkward_path_works_and_leaves_no_stray_file(stocked, tmp_path):
    folder = tmp_path / "Bücher 小説" / "#1 100% o'brien"
    folder.mkdir(parents=True)
    stocked.back_up(folder / "a&.everafter")
    with Project(folder / "a&.everafter") as ours, handed_to(ours, "Zoë O'Neil") as theirs:
        label(theirs, {0: "happy"})
        ours.team.merge(theirs.path)
        assert labels_of(ours) == {(0, "Zoë O'Neil"): "happy"}
    assert {path.name for path in folder.iterdir()} == {"a&.everafter", "a& for Zoë O'Neil.everafter"}


EDITS = {
    "label": lambda project, book, pick: project.labels.set(book, LABELS[pick]),
    "withdraw": lambda project, book, pick: project.labels.withdraw(book),
    "note": lambda project, book, pick: project.labels.remark(book, Remarks("x" * pick)),
    "year": lambda project, book, pick: project.novels.describe({book: {"year": 1700 + pick}}),
    "name": lambda project, book, pick: project.cast.mentions.give(book, [(17, 21)], f"Orla {pick}"),
}
MOVES = st.tuples(
    st.integers(0, 2),
    st.sampled_from([*EDITS, "label", "undo", "send", "meet"]),
    st.integers(0, 1),
    st.integers(0, 2),
)


@settings(max_examples=25)
@given(st.lists(MOVES, min_size=8, max_size=30), st.randoms(use_true_random=False))
def test_any_files_of_any_age_merge_to_one_result_in_any_order(tmp_path_factory, stocked_file, moves, chance):
    folder, copies = tmp_path_factory.mktemp("orders"), itertools.count()
    with Project(stocked_file, read_only=True) as stocked:
        stocked.back_up(folder / "home.everafter")
    home = for_this_test(folder / "home.everafter")
    team = [handed_to(home, name, [novel(home, 0), novel(home, 1)]) for name in ("Ann", "Bo", "Cy")]
    sent = []
    for who, move, number, pick in moves:
        project = team[who]
        if move == "undo":
            project.history.undo()
        elif move == "send":
            sent.append(copy_of(project, f"sent {next(copies)}"))
        elif move == "meet":
            project.team.merge(team[who - 1].path)
        else:
            EDITS[move](project, novel(project, number), pick)
    results = []
    for _ in range(2):
        with copy_of(home, f"result {next(copies)}") as result:
            for other in chance.sample(sent + team, len(sent + team)):
                assert not result.team.merge(other.path).doubts
            assert not any(result.team.merge(other.path).changed for other in sent + team)
            results.append((standing(result), labels_of(result)))
    assert results[0] == results[1]
    own = {
        key: given
        for each in team
        for key, given in labels_of(each).items()
        if key[1] == each.people.me().name
    }
    assert results[0][1] == own
    for project in [home, *team, *sent]:
        project.close()
