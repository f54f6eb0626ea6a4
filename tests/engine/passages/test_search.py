import json

import numpy as np
import pytest
from click.testing import CliRunner
from sklearn.svm import LinearSVC

from engine.cli import cli
from engine.errors import Problem
from engine.passages import model, ranking
from engine.passages.labels import NO
from engine.project import Project
from tests.scenes import TYPICAL, add_novels, read_on, scene_of
from tests.stories import add_text
from tools.check_remainder import simulate


@pytest.fixture
def books(project):
    project.tags.create("death", "corpse dying")
    return add_novels(project)


def scenes(project, offered):
    return [scene_of(project, each) for each in offered]


def test_related_words_lead_and_every_passage_comes_once(project, books):
    search = project.passages.search("death")
    first = search.next()
    text = project.novels.text(first.novel)
    spoke = {text[start:end] for start, end in search.now().reasons(first, text)}
    assert spoke and spoke <= set(TYPICAL["death"].split())
    offered = read_on(project, search, 100)
    assert offered[0] == first and scenes(project, offered[:4]) == ["death"] * 4
    assert len(set(offered)) == len(offered) == 40 and search.next() is None
    done = search.tally()
    assert (done.found, done.read, done.remaining.high, done.can_stop) == (4, 40, 0, True)


def test_one_tagged_passage_is_enough_to_start_from(project, books):
    project.tags.create("meal")
    search = project.passages.search("meal")
    assert search.next().is_check and "at random" in search.now().notes()[0]
    start = project.novels.text(books[0]).index("pudding")
    project.tags.add("meal", books[0], start - 20, start + 20)
    offered = read_on(project, search, 3, "meal")
    assert scenes(project, offered) == ["meal"] * 3 and books[0] not in {each.novel for each in offered}


def test_answers_outweigh_words_that_mislead(project):
    add_novels(project, 12)
    project.tags.create("meal", "funeral supper")
    offered = scenes(project, read_on(project, project.passages.search("meal"), 24, "meal"))
    assert "death" in offered[:6] and "meal" not in offered[18:] and offered.count("meal") == 12


def test_a_search_goes_on_after_reopening_and_goes_back_with_undo(project, books):
    search = project.passages.search("death")
    offered = read_on(project, search, 3)
    with Project(project.path, read_only=True) as again:
        assert again.passages.search("death").next() == search.next()
    project.history.undo()
    assert search.next() == offered[-1]


def test_a_search_keeps_to_its_novels_and_its_part(project, books):
    project.novels.exclude(books[:1], "a fragment")
    offered = read_on(project, project.passages.search("death", books[:3], (0.8, 1)), 100)
    assert sorted(each.novel for each in offered) == [books[1]] * 2 + [books[2]] * 2
    assert sorted(scenes(project, offered)) == ["death", "death", "plain", "plain"]
    assert project.passages.search("death", []).next() is None
    with pytest.raises(Problem, match="from one share to a higher"):
        project.passages.search("death", part=(0.5, 0.5))


def test_edges_skips_and_second_thoughts(project, books):
    search = project.passages.search("death")
    found = search.next()
    search.answer(found, True, (found.start + 50, found.start + 90))
    project.tags.comment(project.tags.given("death")[0], "Kept.")
    search.answer(found, True, (found.start + 10, found.end))
    (given,) = project.tags.given("death")
    assert (given.span, given.comment) == ((found.start + 10, found.end), "Kept.")
    search.answer(found, True, (0, 40))
    assert [each.span for each in project.tags.given("death", NO)] == [found[1:3]]
    search.answer(skipped := search.next(), None)
    assert not {found, skipped} & set(read_on(project, search, 100))


def test_a_colleagues_answers_count_once_they_are_shown(project, books):
    with Project(project.path, annotator="Lee") as lee:
        theirs = read_on(lee, lee.passages.search("death"), 4)
    search = project.passages.search("death")
    assert search.next() == theirs[0]
    project.visibility.finish("death")
    assert (search.tally().found, scene_of(project, search.next()) == "death") == (4, False)


def test_a_novel_that_is_added_joins_the_search(project, books):
    search = project.passages.search("death")
    read_on(project, search, 5)
    added = add_text(project, "The corpse lay in its coffin, and Zyrrhan was dying too. " * 3)
    assert search.next().novel == added
    project.tags.create("named", "Zyrrhan")
    by_name = project.passages.search("named").now()
    assert by_name.next().novel == added and "Zyrrhan" in by_name.notes()[0]


@pytest.mark.parametrize(
    ("code", "plain", "scene", "word"),
    [
        (
            "fr",
            "La route longeait le champ et la maison.",
            "Le cercueil descendit dans la tombe.",
            "cercueil",
        ),
        ("zh", "他们沿着河边的小路走回家。", "母亲去世了大家都在灵前哭泣。", "去世"),
        ("", "Zol vara mek tino sabu rel.", "Zol gruna mek tino sabu rel.", "gruna"),
    ],
)
def test_any_language_is_searched(project, code, plain, scene, word):
    paragraphs = [" ".join([plain] * 17 + [scene] * (number == 13)) for number in range(20)]
    text = "\n\n".join(paragraphs)
    add_text(project, text, language=code)
    project.tags.create("death", word)
    found = project.passages.search("death").next()
    assert scene in text[found.start : found.end] and not found.is_check


def test_each_language_takes_its_own_words(project, books):
    plain, scene = "Er ging über die Straße zum Markt. ", "Der Sarg wurde ins Grab gesenkt. "
    german = add_text(project, "\n\n".join([plain * 16, plain * 14 + scene * 2]), language="de")
    search = project.passages.search("death", [german, books[0]])
    assert "German come last" in search.now().notes()[0]
    project.tags.set_words("death", "corpse dying Leiche sterben")
    offered = []
    for _ in range(2):
        offered.append(search.next())
        search.answer(offered[-1], True)
    assert {each.novel for each in offered} == {german, books[0]} and all(each.start for each in offered)


def test_the_model_goes_on_when_it_has_more_answers_than_it_keeps(project, books, monkeypatch):
    monkeypatch.setattr(model, "MOST_NO", 3)
    monkeypatch.setattr(model, "MOST_YES", 2)
    search = project.passages.search("death")
    read_on(project, search, 12)
    kept, fresh = (each.now()._model("en") for each in (search, project.passages.search("death")))
    assert np.allclose(kept.weights, fresh.weights, atol=0.02)


def test_a_corpus_too_large_to_score_at_each_answer_gives_the_same_passages(project, books, monkeypatch):
    project.tags.create("again", "corpse dying")
    whole = read_on(project, project.passages.search("death"), 12)
    monkeypatch.setattr(ranking, "SCORED_AT_ONCE", 10)
    assert read_on(project, project.passages.search("again"), 12) == whole


def test_the_solver_agrees_with_scikit_learn():
    chance = np.random.default_rng(0)
    features = chance.normal(size=(60, 5)).astype(np.float32)
    signs = np.sign(features[:, 0] + chance.normal(size=60) / 2).astype(np.float32)
    shares = model.solve(features @ features.T, np.ones((60, 1), np.float32), signs, np.zeros(60, np.float32))
    theirs = LinearSVC(C=model.COST / 2).fit(features, signs)
    assert np.allclose(shares @ features, theirs.coef_[0], atol=0.01)


def test_checks_are_mixed_in_and_count_only_where_they_left_no_gap(project):
    books = add_novels(project, 8)
    project.tags.create("death", "corpse")
    offered = read_on(project, project.passages.search("death", books[:1], check_every=3), 6)
    assert [each.is_check for each in offered] == [False, False, True] * 2
    narrow = project.passages.search("death", books[:4], check_every=1)
    read_on(project, narrow, 25)
    assert narrow.tally().remaining is not None
    assert project.passages.search("death").tally().remaining is None


def test_the_estimate_holds_the_truth_nine_times_in_ten():
    looks = [look for seed in range(40) for look in simulate(3000, 0.05, 800, 1.5, 3, seed)]
    assert np.mean([done.remaining.low <= left <= done.remaining.high for done, left in looks]) >= 0.9
    last = looks[7::8]
    assert np.mean([done.remaining.value for done, _ in last]) == pytest.approx(
        np.mean([left for _, left in last]), rel=0.3
    )
    assert np.mean([done.remaining.high for done, _ in last]) < 3 * np.mean([left for _, left in last])


def test_rates_keep_finds_and_estimates_apart(project, tmp_path):
    add_novels(project, 8, year=1851)
    project.tags.create("death", "corpse")

    def rates():
        arguments = [
            "shares",
            str(project.path),
            "--question",
            "death",
            "--json",
            "--csv",
            str(tmp_path / "t.csv"),
        ]
        return json.loads(CliRunner().invoke(cli, arguments, catch_exceptions=False).stdout)["languages"][
            "en"
        ]

    read_on(project, project.passages.search("death"), 4)
    (group,) = (found := rates())["groups"]
    assert (group["name"], group["found"], group["found_rate"], group["estimated_rate"]) == (
        "1850s",
        4,
        50,
        None,
    )
    assert [each["found"] for each in found["tenths"]] == [0] * 9 + [4] and "unfinished" in found["notes"][0]
    read_on(project, project.passages.search("death", check_every=1), 30)
    estimate = rates()["groups"][0]["estimated_rate"]
    assert 50 <= estimate["low"] <= 100 <= estimate["high"]
    assert "estimated per 1000" in (tmp_path / "t.csv").read_text("utf-8")
