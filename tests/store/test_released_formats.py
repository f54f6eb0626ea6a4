"""Files written by released versions. They are never written again, and must always open whole."""

import shutil
from pathlib import Path

import pytest

from engine.codebook.labels import Label, Remarks
from engine.endings.lexicon import load
from engine.endings.settings import Settings
from engine.project import Project
from tests.teamwork import readings

FIXTURES = Path(__file__).parent / "fixtures"


def test_format_1_opens_whole(tmp_path):
    path = shutil.copy(FIXTURES / "format-1.everafter", tmp_path)
    with Project(path, annotator="Kim") as project:
        ballast, fragment, letters, tales = project.novels.all()
        kim, lee = (project.people.find(name).id for name in ("Kim", "Lee"))
        assert (ballast.author, ballast.year, ballast.story[0][0]) == ("Model-written, Second", 1866, 100)
        assert (fragment.exclusion, letters.fields["genre"]) == ("a fragment", "courtship")
        assert [volume.file for volume in tales.volumes] == ["the-tenor-bell.txt", "the-grafted-pear.txt"]
        assert project.novels.text(letters.id).endswith("into the mist.\n")
        assert len(project.novels.chapters(tales.id)) == 6
        assert [hits[0].novel for hits in project.novels.search("Madame Roussel")] == [letters.id]

        labels, guideline = project.labels, project.guideline.current()
        assert (guideline.number, guideline.text) == (2, "Only the protagonists count.")
        assert labels.mine()[ballast.id] == Label("happy", "assisted", "uncertain", True, 0.9, guideline.id)
        assert labels.my_remarks(ballast.id) == Remarks("A note.", "", "read it")
        assert labels.evidence(ballast.id) == {kim: [(100, 140)]}
        assert {who: given.label for who, given in labels.first_blind()[letters.id].items()} == {
            kim: "happy",
            lee: "not happy",
        }
        assert labels.gold() == {ballast.id: "happy", letters.id: "not happy"}
        assert tales.id in labels.contested()  # one is unsure, and one is not

        cast = project.cast.of(letters.id)
        heroine = cast.characters[0]
        assert (heroine.name, heroine.protagonist, heroine.note) == ("Cecily Harbord", True, "The heroine.")
        assert [each.confirmed for each in cast.characters] == [11, 10, 2, 2, 1] and cast.is_done

        assert project.endings.settings() == Settings("published", 50, 47)
        assert project.endings.analyses.hints()[letters.id].ending == (3000, 4000)
        assert load(project.lexicons.source("en")).rows(["and", "not", "joy"]).tolist() == [0, 1, -1]
        assert [model.labels for model in project.insights.history("en")] == [2]
        [saved] = project.maps.all()
        assert (saved.name, project.maps.open(saved.id).neighbours("the")[0].name) == ("A small map", "not")

        assert len(project.history.steps()) == 19
        project.history.undo()
        assert labels.gold()[tales.id] == "unsure"


@pytest.fixture
def leader(tmp_path):
    """Kim has replaced one text, and merged Ann's hand-out. Ann went on working after that."""
    with Project(shutil.copy(FIXTURES / "format-1 team.everafter", tmp_path), annotator="Kim") as project:
        yield project


def test_a_hand_out_of_format_1_that_is_still_out_merges_and_stays_as_it_is(leader, tmp_path):
    assert readings(leader) == {(0, "Kim", "not happy"), (0, "Ann", "happy"), (1, "Ann", "happy")}
    [year] = leader.team.offers.disagreements()
    assert [(side.name, side.value) for side in year.sides] == [("Ann", 1860), ("Kim", 1850)]
    handout = Path(shutil.copy(FIXTURES / "format-1 hand-out.everafter", tmp_path))
    before = handout.read_bytes(), set(tmp_path.iterdir())
    report = leader.team.merge(handout)
    assert readings(leader) == {(0, "Kim", "not happy"), (0, "Ann", "unsure"), (2, "Ann", "not happy")}
    assert report.offers == ["Ann offers to change the year of “novel01”: 1800 → 1870"] and not report.doubts
    assert (handout.read_bytes(), set(tmp_path.iterdir())) == before
    Project(handout).close()
    assert not leader.team.merge(handout).changed


def test_a_hand_out_of_format_1_is_purged_and_sent_back_like_a_new_one(leader, tmp_path):
    with Project(shutil.copy(FIXTURES / "format-1 hand-out.everafter", tmp_path), annotator="Ann") as ann:
        ann.purge()
        ann.team.send_back(back := tmp_path / "back.everafter")
    before = readings(leader)
    leader.purge()
    assert readings(leader) == before
    leader.team.merge(back)
    assert readings(leader) == {(0, "Kim", "not happy"), (0, "Ann", "unsure"), (2, "Ann", "not happy")}
    assert not leader.team.merge(ann.path).changed


def test_steps_of_format_1_can_be_undone_and_tell_no_label(leader):
    assert not any("happy" in step.name for step in leader.history.steps())
    leader.history.undo()
    assert (readings(leader), leader.team.offers.all()) == ({(0, "Kim", "not happy")}, [])
    leader.history.undo()
    assert ([book.id for book in leader.novels.all()], leader.novels.get(1).year) == ([1, 2, 3], 1850)
    while leader.history.redo():
        pass
    assert (len(readings(leader)), leader.novels.get(1).year) == (3, 1860)


def test_a_dataset_of_format_1_brings_its_record(leader, project):
    project.novels.add([FIXTURES / "format-1.jsonl"])
    assert readings(project) == readings(leader) and project.novels.all()[0].year == 1860
    steps = leader.history.steps()
    leader.novels.add([FIXTURES / "format-1.jsonl"])
    assert leader.history.steps() == steps


def test_reading_format_1_does_not_upgrade_it(tmp_path):
    path = Path(shutil.copy(FIXTURES / "format-1.everafter", tmp_path))
    with Project(path, read_only=True) as project:
        assert len(project.labels.all()) == 3
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == (FIXTURES / path.name).read_bytes()


@pytest.fixture
def second(tmp_path):
    with Project(shutil.copy(FIXTURES / "format-2.everafter", tmp_path), annotator="Kim") as project:
        yield project


def check_format_2_work(project):
    ballast, letters = project.novels.all()
    closure = project.codebook.get("closure")
    assert (closure.names, closure.scale) == (["open", "half", "shut"], True)
    assert project.labels.gold() == {ballast.id: "happy", letters.id: "not happy"}
    assert project.labels.of("closure").gold() == {ballast.id: "shut"}
    [ruled] = project.team.disagreements(settled=True, compare_names=False)[:1]
    assert ruled.reason == "She stays abroad."
    [tagged] = project.tags.given("letter")
    assert (tagged.novel, tagged.start, tagged.end, tagged.comment) == (
        letters.id,
        200,
        400,
        "The first one.",
    )
    hero = project.cast.of(letters.id).characters[0]
    assert (hero.name, hero.confirmed, ballast.year) == ("Caleb Ashby", 11, 1866)


def test_format_2_opens_whole(second):
    check_format_2_work(second)
    assert second.codebook.get("closure").answers[0].words == ("perhaps",)
    assert second.guideline.of("closure").current().text == "Judge by the last page."
    assert list(second.reading.models().items()) == [(("a/b", "31b70e2"), 2)]
    [year] = second.team.offers.disagreements()
    assert [(side.name, side.value) for side in year.sides] == [("Kim", 1866), ("Lee", 1870)]
    assert len(second.history.steps()) == 12 and not second.check().faults


def test_a_file_that_was_sent_back_in_format_2_merges(second):
    second.team.merge(FIXTURES / "format-2 sent back.everafter")
    assert sorted(second.labels.of("closure").gold().values()) == ["open", "shut"]


def test_a_dataset_of_format_2_brings_its_record(project):
    project.people.introduce("Kim")
    project.novels.add([FIXTURES / "format-2.jsonl"])
    project.visibility.finish()
    check_format_2_work(project)
