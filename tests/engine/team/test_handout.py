import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.codebook.labels import Remarks
from engine.errors import Cancelled, Problem
from engine.project import Project
from tests.stories import add_text
from tests.teamwork import handed_to, label, labels_of, novel, spans_of


@pytest.fixture
def worked_on(stocked):
    book = novel(stocked, 0)
    stocked.people.introduce("Kimberley")
    stocked.labels.set(book, "not happy")
    stocked.labels.remark(book, Remarks("a private thought"))
    stocked.labels.mark_evidence(book, 20, 60)
    stocked.endings.mark_ending(book, (20, 60))
    stocked.cast.mentions.give(book, spans_of(stocked, book, "Tam"), "Tamerlane")
    stocked.novels.describe({book: {"title": "Hasty title", "outcome": "a shipwreck"}})
    stocked.novels.describe({book: {"title": "Better title"}})
    stocked.novels.move_story(book, start=12)
    stocked.novels.join([novel(stocked, 2), novel(stocked, 1)])
    stocked.novels.exclude([novel(stocked, 3)], "a fragment")
    stocked.guideline.revise("Judge by the heroine.")
    return stocked


def test_a_hand_out_has_the_groundwork_and_leaks_nothing(worked_on, tmp_path):
    [path] = worked_on.team.hand_out(tmp_path / "fresh.everafter")
    content = path.read_bytes()
    for secret in (
        "Kim",
        "not happy",
        "private",
        "Tamerlane",
        "Hasty",
        "shipwreck",
        "seat ",
        "file:",
        "novel03",
    ):
        assert secret.encode() in worked_on.path.read_bytes()
        assert secret.encode() not in content
    with closing(sqlite3.connect(path)) as db:
        for table in ("steps", "journal", "models", "cache", "origins", "lexicons"):
            assert db.execute(f"SELECT count(*) FROM {table}").fetchone() == (0,)
        kinds = {kind for (kind,) in db.execute("SELECT kind FROM decisions")}
    assert kinds == {"present", "metadata", "bounds", "volume", "guideline"}
    with Project(path) as fresh:
        first = fresh.novels.get(novel(fresh, 0))
        assert (first.title, first.story[0][0], len(fresh.novels.all())) == ("Better title", 12, 22)
        assert fresh.novels.text(novel(fresh, 2)) == worked_on.novels.text(novel(worked_on, 2))
        assert fresh.guideline.current() == worked_on.guideline.current()
        assert not fresh.people.is_introduced()
    assert not worked_on.team.merge(path).changed


def test_work_comes_along_only_when_asked_for(worked_on, tmp_path):
    [path] = worked_on.team.hand_out(tmp_path / "full.everafter", with_work=True)
    with Project(path) as full:
        assert labels_of(full) == {(0, "Kimberley"): "not happy"}
        assert full.cast.of(novel(full, 0)).characters[0].name == "Tamerlane"
        assert not full.history.steps()


def test_the_colleague_finds_their_name_set_and_learns_yours_by_merging(stocked):
    label(stocked, {0: "happy"})
    with handed_to(stocked, " Bo  Lind ") as bo:
        assert (bo.people.current().name, bo.people.is_introduced()) == ("Bo Lind", True)
        bo.team.merge(stocked.path)
        assert labels_of(bo) == {(0, "Kim"): "happy"}


@given(st.integers(2, 6), st.integers(0, 100), st.booleans(), st.integers(0, 3))
def test_shares_cover_every_novel_evenly_with_the_chosen_overlap(stocked_file, people, percent, keep, seed):
    with Project(stocked_file, read_only=True) as project:
        names = [f"Reader {number}" for number in range(people)]
        shares = project.team.share_out(names, overlap=percent / 100, keep_share=keep, seed=seed)
    hands = [*shares.colleagues.values(), *[shares.own] * keep]
    assert abs(len(shares.common) - 24 * percent / 100) < 1
    assert all(set(shares.common) <= set(hand) for hand in hands)
    dealt = [book for hand in hands for book in hand if book not in shares.common]
    assert sorted(dealt + shares.common) == list(range(1, 25))
    assert max(map(len, hands)) - min(map(len, hands)) <= 1


def test_your_own_share_keeps_what_you_labelled_and_waits_on_the_desk(stocked, tmp_path):
    label(stocked, {0: "happy", 1: "happy"})
    shares = stocked.team.share_out(["Bo"], overlap=0, keep_share=True)
    stocked.team.hand_out(tmp_path / "out", shares)
    assert (len(shares.own), len(shares.colleagues["Bo"])) == (13, 11)
    assert set(stocked.review.queue()) == set(shares.own) - {novel(stocked, 0), novel(stocked, 1)}


def test_everybody_gets_the_same_sampled_chapters_without_proposals(stocked, tmp_path):
    shares = stocked.team.share_out(["Ann", "Bo"], overlap=0.25, name_chapters=4)
    assert len({chapter.novel for chapter in shares.chapters} & set(shares.common)) == 4
    wanted = {stocked.novels.get(book).file: [(start, end)] for book, start, end in shares.chapters}
    for path in stocked.team.hand_out(tmp_path / "out", shares):
        with Project(path) as colleague:
            casts = [colleague.cast.of(book.id) for book in colleague.novels.all()]
            samples = [cast for cast in casts if cast.is_sample]
            assert {
                one.novel.file: [(part.start, part.end) for part in one.sections] for one in samples
            } == wanted
            assert not colleague.cast.unsearched(one.novel.id for one in samples)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"colleagues": ["Bo", "bo"]}, "same name"),
        ({"colleagues": [" "]}, "cannot be empty"),
        ({"novels": []}, "no novels"),
        ({"overlap": 20}, "overlap"),
        ({"colleagues": ["Ann", "Bo"], "novels": [1], "overlap": 0}, "too few"),
        ({"name_chapters": 49}, "48 chapters"),
    ],
)
def test_an_impossible_plan_says_why(stocked, options, cause):
    with pytest.raises(Problem, match=cause):
        stocked.team.share_out(**options)


def test_hand_outs_appear_all_or_not_at_all_and_never_replace_a_project(stocked, tmp_path):
    shares, calls = stocked.team.share_out(["Ann", "A/B"]), iter(range(2))

    def cancel_in_the_second(*_):
        if next(calls, None) is None:
            raise Cancelled

    with pytest.raises(Cancelled):
        stocked.team.hand_out(tmp_path / "out", shares, progress=cancel_in_the_second)
    assert not list((tmp_path / "out").iterdir())
    assert stocked.team.hand_out(tmp_path / "out", shares)[1].name == "stocked for A_B.everafter"
    for target, plan in [(tmp_path / "out", shares), (stocked.path, None)]:
        with pytest.raises(Problem, match="never replaced"):
            stocked.team.hand_out(target, plan)
    with pytest.raises(Problem, match="Name a folder"):
        stocked.team.hand_out(tmp_path / "one.everafter", shares)


def test_relative_paths_work(stocked, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stocked.team.hand_out("bo.everafter")
    assert stocked.team.merge("bo.everafter").matched == 24


@pytest.mark.parametrize("count", [3, 20])
def test_the_search_index_has_the_novels_handed_out_and_no_word_of_the_others(stocked, count):
    add_text(stocked, "An unpublished zeppelin.", "novel77.txt")
    kept = add_text(stocked, "A quagga in Süderau.", "novel78.txt")
    with handed_to(stocked, "Bo", [kept, *range(1, count)]) as bo:
        assert b"eppelin" in stocked.path.read_bytes() and b"eppelin" not in bo.path.read_bytes()
        assert bo.store.texts.containing(["the"]) == set(range(1, count))
        new = add_text(bo, "Another quagga.", "novel79.txt")
        assert [hits[0].novel for hits in bo.novels.search("quagga")] == [novel(bo, 78), new]
        bo.store.db.run("INSERT INTO search (search) VALUES ('integrity-check')")


def test_each_colleague_finds_their_own_novels_by_search_and_those_that_they_add(stocked, tmp_path):
    for path in stocked.team.hand_out(tmp_path / "out", stocked.team.share_out(["Ann", "Bo"], overlap=0)):
        with Project(path) as colleague:
            assert sum(map(bool, colleague.novels.search("the"))) == 12
            new = add_text(colleague, "A quagga.", "novel79.txt")
            assert new not in colleague.store.texts.containing(["the"])
            assert [hits[0].novel for hits in colleague.novels.search("quagga")] == [new]


def test_the_owner_sees_who_was_handed_what_and_what_has_come_back(stocked, tmp_path):
    def listed():
        return [
            (each.colleague, each.labelled, each.novels, bool(each.merged_at)) for each in team.handed_out()
        ]

    team = stocked.team
    ann, _ = team.hand_out(tmp_path / "out", team.share_out(["Ann", "Bo"], overlap=0.5))
    [anybody] = team.hand_out(tmp_path / "any.everafter")
    assert listed() == [("Ann", 0, 18, False), ("Bo", 0, 18, False), ("", 0, 24, False)]
    for path, name in ((ann, None), (anybody, "Cy")):
        with Project(path, annotator=name) as colleague:
            colleague.labels.set(colleague.novels.all()[0].id, "happy")
        team.merge(path)
    team.forget_handout(team.handed_out()[1].id)
    assert listed() == [("Ann", 1, 18, True), ("Cy", 1, 24, True)]
    stocked.history.undo()
    assert listed()[1] == ("", 0, 24, False)


def test_a_colleague_reads_the_message_above_the_task(stocked, everafter, tmp_path):
    everafter(
        "handout", stocked.path, path := tmp_path / "ann.everafter", "--message", " By Friday, please. "
    )
    with Project(path) as ann:
        assert ann.team.assignment().summary.startswith(
            "“By Friday, please.”\n\nStill to do: label the ending of 24"
        )
