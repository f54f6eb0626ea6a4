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


def test_the_share_of_happy_endings_takes_in_all_that_counts_as_happy(labelled):
    labelled.codebook.ask("ending", answers=["not happy", "happy", "bittersweet"])
    assert labelled.results.shares([]).measure.name == "happy"
    labelled.codebook.change_answer("ending", "bittersweet", counts_as="happy")
    labelled.labels.set(
        next(n for n, label in labelled.labels.gold().items() if label != "happy"), "bittersweet"
    )
    assert labelled.results.shares([]).groups[0].together.hits == 13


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


def test_the_command_takes_a_language_by_name_and_refuses_one_without_novels(labelled, everafter):
    assert (
        "of 24 labelled" in everafter("shares", labelled.path, "--by", "all", "--language", "English").stdout
    )
    assert "no novel in the language “fr”" in everafter("shares", labelled.path, "--language", "fr").stderr


def test_the_command_reveals_others_labels_only_when_asked(stocked, corpus, everafter):
    stocked.labels.import_table(corpus / "novels.csv", "Lee")
    hidden = everafter("shares", stocked.path).stdout
    assert "1800s: withheld" in hidden and "--reveal" in hidden
    assert "1800s: 67%" in everafter("shares", stocked.path, "--reveal").stdout


def test_a_result_counts_every_gold_label_or_is_withheld_whole(stocked, corpus):
    stocked.labels.import_table(corpus / "novels.csv", "Ann")
    for number, book in enumerate(stocked.novels.all()):
        if number % 2:
            stocked.labels.set(book.id, NOT_HAPPY)
    withheld = stocked.results.shares("decade")
    assert withheld.hidden == 12 and not withheld.shown and not withheld.sentence()
    assert not any(group.labelled or group.answers for group in withheld.groups)
    stocked.visibility.finish()
    assert sum(group.labelled.total for group in stocked.results.shares("decade").groups) == 24


def test_a_label_given_after_a_revealed_result_is_not_blind(stocked, corpus):
    stocked.labels.import_table(corpus / "novels.csv", "Ann")
    stocked.results.shares("author", reveal=True)
    stocked.review.label(HAPPY)
    assert not stocked.team.agreement().with_unsure.novels


def test_a_novel_of_which_colleagues_are_unsure_is_left_out(stocked):
    for name in ("Ann", "Bo"):
        stocked.people.introduce(name)
        stocked.labels.set(stocked.novels.all()[0].id, UNSURE)
    stocked.people.introduce("Kim")
    stocked.endings.train()
    shares = stocked.results.shares(())
    assert (shares.groups[0].predicted.total, shares.groups[0].together.total, shares.unsure) == (23, 23, 1)
    assert "Left out as undecidable: 1 novel" in shares.sentence()


def test_two_fields_with_periods_of_ones_own(labelled):
    shares = labelled.results.shares(["Year", "genre"], periods="late: 1840 – 1859; -1839")
    assert [(group.name, len(group.novels)) for group in shares.groups] == [
        ("up to 1839, romance", 10),
        ("late, romance", 2),
        ("late, sea tale", 3),
    ]
    assert shares.notes() == ["No year within the periods or genre is known for 9 novels."]
    [found] = shares.differences
    assert found.estimate.value == pytest.approx(1 / 2 - 2 / 3)
    assert "is −17 percentage points" in shares.sentence(found) and "includes zero" in shares.sentence(found)


@pytest.mark.parametrize(
    ("periods", "complaint"),
    [("1800-1850, 1850-", "overlap"), ("1850-70", "ends before"), ("early", "no period"), ("-", "no period")],
)
def test_periods_that_cannot_be_read_say_why(labelled, periods, complaint):
    with pytest.raises(Problem, match=complaint):
        labelled.results.shares("year", periods=periods)


def test_a_scale_has_a_mean_in_its_own_numbers_and_a_share_for_each_answer(stocked, everafter):
    stocked.codebook.ask("mood", "novel", answers=["-1", "0", "3"], scale=True)
    for book, answer in zip(stocked.novels.all(), ["-1", "0", "0", "3"] * 6, strict=True):
        stocked.labels.of("mood").set(book.id, answer)
    [group] = stocked.results.shares((), question="mood").groups
    assert -0.5 < group.together.low < group.together.value == pytest.approx(0.5)
    assert [each.value for each in group.answers.values()] == [0.25, 0.5, 0.25]
    printed = everafter(
        "shares", stocked.path, "--question", "mood", "--answer", "0", "--by", "all", "--corpus-only"
    )
    assert "All novels: 50% of 24 labelled" in printed.stdout
    assert (
        "Choose one of: -1, 0, 3, mean"
        in everafter("shares", stocked.path, "--question", "mood", "--answer", "2").stderr
    )


def test_only_labels_that_chance_picked_speak_for_the_others(stocked):
    for book in stocked.novels.all()[:6]:
        stocked.labels.set(book.id, HAPPY)
    assert stocked.results.shares(()).groups[0].basis == "guessed"
    assert stocked.results.shares((), at_random=True).groups[0].picks == 6
    stocked.review.start("random")
    for answer in [HAPPY, NOT_HAPPY] * 3:
        stocked.review.label(answer)
    [group] = stocked.results.shares(()).groups
    assert (group.basis, group.picks, group.together.value) == ("sampled", 6, (6 + 18 / 2) / 24)


def test_the_queue_gives_the_wanted_precision_and_is_no_sample_of_other_groups(stocked):
    choices = {"corpus_only": True, "within": 0.22}
    stocked.novels.describe({book.id: {"genre": "sea tale"} for book in stocked.novels.all()[:6]})
    planned = stocked.results.shares("genre", **choices)
    assert 10 <= len(planned.to_label()) < 20 and "For ±22 points, label about" in planned.plan()
    stocked.results.start_queue(planned)
    for turn in range(len(planned.to_label())):
        stocked.review.label([HAPPY, NOT_HAPPY][turn % 2])
    assert stocked.review.desk().novel is None
    done = stocked.results.shares("genre", **choices)
    assert [group.picks for group in done.groups] == [len(group.to_label) for group in planned.groups]
    assert done.plan() == "Every interval is within ±22 points."
    # The small genre was drawn more densely, so not all of its labels speak for the whole.
    assert stocked.results.shares(()).groups[0].picks < len(planned.to_label())
