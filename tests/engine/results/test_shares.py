import csv
import json
import re

import numpy as np
import pytest

from engine.codebook.labels import ASSISTED, HAPPY, NOT_HAPPY, UNSURE
from engine.errors import Problem
from tests.stories import add_text


def test_labels_are_counted_by_decade_in_order(labelled):
    novels = labelled.novels.all()
    labelled.novels.describe({novels[0].id: {"year": 990}, novels[1].id: {"year": ""}})
    shares = labelled.insights.shares("decade")
    counts = [(group.name, group.labelled.hits, group.labelled.total) for group in shares.groups]
    assert counts[:3] == [("990s", 1, 1), ("1800s", 1, 1), ("1810s", 1, 2)]
    assert shares.notes() == ["No year is known for 1 novel."]


def test_labels_and_predictions_are_told_apart(stocked):
    novels = stocked.novels.all()
    for novel, label in zip(novels, [HAPPY, HAPPY, HAPPY, NOT_HAPPY, UNSURE], strict=False):
        stocked.labels.set(novel.id, label)
    stocked.endings.train()
    group = next(each for each in stocked.insights.shares("Genre").groups if each.name == "romance")
    chances = [stocked.endings.predictions()[novel.id] for novel in novels[5:12]]
    assert (group.labelled.hits, group.labelled.total, group.predicted.total) == (3, 4, 7)
    assert group.predicted.value == pytest.approx(np.mean(chances))
    assert group.together.value == pytest.approx((3 + sum(chances)) / 11)


def test_blind_mode_withholds_small_and_unanimous_groups(stocked):
    novels = stocked.novels.all()
    stocked.novels.describe({novel.id: {"mood": ["glad", "grim"][at % 2]} for at, novel in enumerate(novels)})
    stocked.endings.train()
    for field in ("author", "mood"):
        shares = stocked.insights.shares(field)
        assert not any(group.together for group in shares.groups)
        assert "24 novels" in shares.notes()[0]
    stocked.review.set_mode(ASSISTED)
    assert [group.predicted.total for group in stocked.insights.shares("author").groups] == [3] * 8


def test_a_colleagues_labels_stay_hidden_in_small_groups_in_either_mode(labelled):
    labelled.people.introduce("Bo")
    labelled.review.set_mode(ASSISTED)
    assert not any(group.labelled for group in labelled.insights.shares("author").groups)
    assert [group.labelled.total for group in labelled.insights.shares("genre").groups] == [12, 12]


def test_editions_of_one_work_count_once(labelled):
    first = labelled.novels.all()[0]
    edition = add_text(labelled, labelled.novels.text(first.id) + "\nThe end.", "again.txt", year=first.year)
    labelled.labels.set(edition, HAPPY)
    assert labelled.novels.get(edition).work == labelled.novels.get(first.id).work
    assert sum(group.labelled.total for group in labelled.insights.shares("decade").groups) == 24


def test_an_unknown_field_names_the_known_ones(labelled):
    with pytest.raises(Problem, match="decade, author, language, year, genre"):
        labelled.insights.shares("colour")


def test_the_command_prints_and_saves_the_shares(labelled, everafter, tmp_path):
    result = everafter("shares", labelled.path, "--by", "genre", "--csv", tmp_path / "shares.csv")
    assert re.search(r"sea tale: 50% \(2.% to 7.%\) of 12 labelled", result.stdout)
    rows = list(csv.DictReader((tmp_path / "shares.csv").read_text("utf-8-sig").splitlines()))
    assert (rows[0]["language"], rows[0]["genre"], rows[0]["labelled happy"]) == ("en", "romance", "6")
    assert (
        json.loads(everafter("shares", labelled.path, "--json").stdout)["languages"]["en"]["field"]
        == "decade"
    )


def test_the_command_reveals_others_labels_only_when_asked(stocked, corpus, everafter):
    stocked.labels.import_table(corpus / "novels.csv", "Lee")
    hidden = everafter("shares", stocked.path).stdout
    assert "1800s: withheld" in hidden and "--reveal" in hidden
    assert "1800s: 67%" in everafter("shares", stocked.path, "--reveal").stdout
