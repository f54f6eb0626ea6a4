import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import precision_recall_fscore_support

from engine.codebook.labels import HAPPY, NOT_HAPPY, UNSURE
from engine.errors import Cancelled
from engine.insights import trials
from engine.insights.experiments import STUDY
from engine.insights.study import ALL_FEATURES
from tests.stories import add_text


def test_the_study_runs_is_kept_and_goes_out_of_date(labelled, everafter, tmp_path):
    novels = labelled.novels.all()
    for novel in novels[:6:2]:
        labelled.labels.set(novel.id, NOT_HAPPY)
    (tmp_path / "places.csv").write_text("word,polarity\nroad,1\nriver,-1\nhouse,0.5\n", "utf-8")
    options = [
        "--repeats",
        1,
        "--lexicon",
        tmp_path / "places.csv",
        "--csv",
        tmp_path / "study.csv",
        "--json",
    ]
    printed = json.loads(everafter("study", labelled.path, *options).stdout)["languages"]["en"]

    study = labelled.insights.experiments.last_study("en")
    results = {result.name: result for result in study.results}
    assert [result["f1"] for result in printed["results"]] == [result.f1 for result in study.results]
    assert results[ALL_FEATURES].by_authors.value == pytest.approx(
        labelled.endings.evaluate("published")["f1"]
    )
    assert results[ALL_FEATURES].f1 == study.swept(75, 0.95).f1 > results["places.csv"].f1
    assert results[trials.LARGER_CLASS].accuracy == 15 / 24
    assert {*trials.OTHER_CLASSIFIERS, "Polarity alone", "Everafter's own model"} <= results.keys()
    assert "1 time" in " ".join(study.departures)
    assert len((tmp_path / "study.csv").read_text("utf-8-sig").splitlines()) == len(study.results) + 1
    assert not labelled.lexicons.imported()

    assert labelled.insights.experiments.is_current(STUDY, "en")
    labelled.labels.set(novels[0].id, HAPPY)
    assert not labelled.insights.experiments.is_current(STUDY, "en")
    labelled.history.undo()
    assert labelled.insights.experiments.is_current(STUDY, "en")


def test_a_label_given_during_the_study_leaves_its_experiments_whole(labelled):
    novel = labelled.novels.all()[0].id
    study = labelled.insights.study("en", repeats=1, progress=lambda *_: labelled.labels.set(novel, UNSURE))
    assert study.novels == 24
    assert "Everafter's own model" in {result.name for result in study.results}
    assert not labelled.insights.experiments.is_current(STUDY, "en")


def test_the_study_takes_one_edition_a_work_and_points_out_novels_without_an_author(labelled):
    first, second, *_ = labelled.novels.all()
    text = labelled.novels.text(first.id) + "\nThe end."
    labelled.labels.set(add_text(labelled, text, "again.txt", author=first.author), HAPPY)
    labelled.novels.describe({second.id: {"author": ""}})
    study = labelled.insights.study("en", repeats=1)
    assert study.novels == 24
    assert "Everafter's own model" in {result.name for result in study.results}
    assert "No author is known for 1 novel." in " ".join(study.departures)


def test_the_replay_points_out_novels_without_an_author(labelled):
    labelled.novels.describe({labelled.novels.all()[0].id: {"author": ""}})
    labelled.insights.replay("en", most_labels=2, repeats=1)
    assert "No author is known for 1 novel." in labelled.insights.experiments.last_replay("en").findings()[-1]


def run(happy, groups, repeats, trial):
    rounds = [trials.judge(happy, groups, (trial, number)) for number in range(repeats + 1)]
    return trials.figures(happy, groups, rounds)


def test_the_figures_are_those_of_scikit_learn():
    happy, *rounds = np.random.default_rng(0).random((4, 30)) < 0.6
    figures = trials.figures(happy, np.arange(30), np.array(rounds, float))
    expected = np.mean(
        [precision_recall_fscore_support(happy, each, average=None)[:3] for each in rounds[1:]], axis=0
    )
    assert np.c_[figures["not_happy"], figures["happy"]] == pytest.approx(expected)
    assert figures["f1"] == pytest.approx(expected[2].mean())


def test_plain_folds_reward_knowing_the_author_and_author_wise_folds_do_not():
    chance = np.random.default_rng(0)
    groups = np.arange(120) // 4
    style = chance.normal(size=(30, 20))[groups] + chance.normal(size=(120, 20)) / 10
    figures = run(groups % 2 == 0, groups, 2, ("k nearest neighbours", style))
    assert figures["f1"] > figures["by_authors"].value + 0.25


def test_one_author_gets_plain_folds_alone():
    happy = np.arange(10) < 5
    figures = run(happy, np.zeros(10, int), 1, (trials.SVM, happy[:, None] * 1.0))
    assert (figures["f1"], figures["by_authors"]) == (1, None)


@given(st.integers(5, 40), st.integers(5, 40), st.integers(1, 20))
def test_plain_folds_are_balanced(glad, grim, seed):
    happy = np.arange(glad + grim) < glad
    folds = trials.plain_folds(happy, seed)
    for part in (folds, folds[happy], folds[~happy]):
        assert np.ptp(np.bincount(part, minlength=min(10, glad, grim))) <= 1


def test_a_cancelled_study_keeps_nothing(labelled):
    def cancel(*_):
        raise Cancelled

    with pytest.raises(Cancelled):
        labelled.insights.study("en", progress=cancel)
    assert labelled.insights.experiments.last_study("en") is None


@pytest.mark.parametrize("command", ["study", "replay"])
def test_too_few_labels_are_refused_in_one_line(stocked, everafter, command):
    result = everafter(command, stocked.path)
    assert result.exit_code == 1
    assert result.stderr.count("\n") == 1
    assert "It takes 5 " in result.stderr
