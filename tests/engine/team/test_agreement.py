import json

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from nltk.metrics.agreement import AnnotationTask
from sklearn.metrics import cohen_kappa_score

from engine.codebook.labels import ASSISTED, LABELS, Label
from engine.team.coefficients import cohens_kappa, krippendorffs_alpha, raw_agreement
from engine.team.name_scores import b_cubed_sums
from tests.teamwork import handed_to, label, novel, spans_of


def test_kappa_of_the_textbook_example_of_fifty_grant_proposals():
    pairs = ["yy"] * 20 + ["yn"] * 5 + ["ny"] * 10 + ["nn"] * 15
    kappa = cohens_kappa(pairs, "yn")
    assert (raw_agreement(pairs, "yn").value, kappa.value) == pytest.approx((0.7, 0.4))
    # The large-sample interval is 0.4 ± 1.96 × 0.127.
    assert (kappa.low, kappa.high) == pytest.approx((0.15, 0.65), abs=0.04)


@pytest.mark.parametrize(
    ("observers", "alpha"),
    [
        (["123321412...", "1233224125.3", ".3332342251.", "12332441251."], 0.743),
        ([".....34121133.3", "1.213343.......", "..21344.21133.4"], 0.691),
    ],
)
def test_alpha_of_krippendorffs_examples_with_missing_values(observers, alpha):
    units = ["".join(unit).replace(".", "") for unit in zip(*observers, strict=True)]
    assert krippendorffs_alpha(units, "12345").value == pytest.approx(alpha, abs=5e-4)


@pytest.mark.parametrize(
    ("key", "response", "recall", "precision"),
    [
        ("abbccc", "abcdef", 3 / 6, 1),
        ("abbccc", "aaaaaa", 1, (1 / 6 + 2 * 2 / 6 + 3 * 3 / 6) / 6),
        ("aaaaabbccccc", "aaaaabbbbbbb", 1, 16 / 21),
        ("aaaaabbccccc", "aaaaabbaaaaa", 1, 7 / 12),
    ],
)
def test_b_cubed_of_the_conll_reference_scorers_cases_a10_a11_d1_and_e1(key, response, recall, precision):
    sums = b_cubed_sums(list(zip(key, response, strict=True)))
    assert [each / len(key) for each in sums] == pytest.approx([recall, precision])


@given(st.lists(st.lists(st.sampled_from(LABELS), min_size=2, max_size=4), min_size=2, max_size=30))
def test_coefficients_equal_those_of_nltk_and_scikit_learn(units):
    pairs = [unit[:2] for unit in units]
    assume(len({each for pair in pairs for each in pair}) > 1)
    task = AnnotationTask([(who, at, each) for at, unit in enumerate(units) for who, each in enumerate(unit)])
    alpha, kappa = krippendorffs_alpha(units, LABELS), cohens_kappa(pairs, LABELS)
    assert alpha.value == pytest.approx(task.alpha())
    assert kappa.value == pytest.approx(cohen_kappa_score(*zip(*pairs, strict=True)))
    assert all(-1 <= each.low <= each.value <= each.high <= 1 + 1e-9 for each in (alpha, kappa))
    assert krippendorffs_alpha([unit[::-1] for unit in units[::-1]], LABELS) == alpha


def test_ordinal_alpha_of_krippendorffs_example():
    observers = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    units = ["".join(unit).replace(".", "") for unit in zip(*observers, strict=True)]
    assert krippendorffs_alpha(units, "12345", ordered=True).value == pytest.approx(0.815, abs=5e-4)


@given(st.lists(st.tuples(st.sampled_from("1234"), st.sampled_from("1234")), min_size=2, max_size=30))
def test_weighted_kappa_equals_scikit_learns(pairs):
    assume(len({each for pair in pairs for each in pair}) > 1)
    expected = cohen_kappa_score(*zip(*pairs, strict=True), labels=list("1234"), weights="quadratic")
    assert cohens_kappa(pairs, "1234", ordered=True).value == pytest.approx(expected)


def test_a_scale_has_its_own_agreement_and_a_table_of_who_confused_what(stocked, everafter):
    stocked.codebook.ask("closure", "ending", answers=["open", "half", "shut"], scale=True)
    for name, answers in (("Kim", "open open half shut shut"), ("Bo", "open half half half unsure")):
        stocked.people.introduce(name)
        for number, answer in enumerate(answers.split()):
            stocked.labels.of("closure").set(novel(stocked, number), answer)
    found = stocked.team.agreement(question="closure")
    [pair] = found.with_unsure.pairs
    assert pair.confusion == [[1, 0, 0, 0], [1, 1, 1, 0], [0, 0, 0, 0], [0, 0, 1, 0]]
    assert found.with_unsure.confusion()[:2] == [[1, 1, 0, 0], [1, 1, 1, 0]]
    assert found.without_unsure.pairs[0].kappa.value == pytest.approx(1 - 2 / (14 / 4))
    printed = everafter("agreement", stocked.path, "--question", "closure").stdout
    assert "without unsure, on 4 novels: raw agreement 50%" in printed and "ordinal alpha" in printed
    assert not stocked.team.agreement().with_unsure.novels

    stocked.people.introduce("Cy")
    stocked.team.reveal([novel(stocked, 0)], "closure")
    assert stocked.team.agreement(question="closure").with_unsure.confusion() is None


def test_full_agreement_on_few_novels_is_not_called_certain():
    few, many = (cohens_kappa(["yy", "nn"] * times, "yn") for times in (2, 100))
    assert few.value == many.value == 1
    assert few.low < 0.3 < 0.9 < many.low


def test_two_who_say_happy_throughout_agree_fully_and_kappa_is_undefined(stocked):
    for name in ("Kim", "Bo"):
        stocked.people.introduce(name)
        label(stocked, dict.fromkeys(range(5), "happy"))
    agreement = stocked.team.agreement()
    [pair] = agreement.without_unsure.pairs
    assert (pair.raw.value, pair.kappa, agreement.without_unsure.alpha) == (1, None, None)
    assert "raw agreement 100%" in agreement.sentences()[1]
    assert "kappa undefined" in agreement.sentences()[1]


def test_only_first_labels_made_blind_and_alone_count(stocked):
    label(stocked, {0: "happy", 1: "not happy", 2: "unsure", 3: "happy", 4: "happy", 5: "happy"})
    stocked.people.introduce("Bo")
    stocked.team.reveal([novel(stocked, 4)])
    label(stocked, {0: "happy", 1: "happy", 2: "happy", 3: Label("happy", ASSISTED), 4: "happy"})
    label(stocked, {1: "not happy", 3: Label("happy", ASSISTED)})
    agreement = stocked.team.agreement()
    assert (agreement.with_unsure.novels, agreement.with_unsure.raw.value) == (3, pytest.approx(1 / 3))
    assert (agreement.without_unsure.novels, agreement.without_unsure.raw.value) == (2, 0.5)
    assert stocked.team.agreement([novel(stocked, 0)]).with_unsure.novels == 1
    assert agreement.omissions() == [
        "Left out: 1 label given after seeing another label (Bo 1).",
        "Left out: 1 label given with the model's suggestion in view (Bo 1).",
    ]
    hidden = dict.fromkeys(agreement.annotators, "X")
    assert "Kim" not in json.dumps([agreement.as_dict(hidden), agreement.sentences(hidden)])


def test_one_annotator_has_no_agreement(labelled):
    assert labelled.team.agreement().sentences() == [
        "No novel has blind labels by two people, so agreement on endings is not known."
    ]


def test_names_are_compared_in_chapters_that_both_finished_whatever_they_call_the_characters(stocked):
    book, mentions = novel(stocked, 0), stocked.cast.mentions
    orla, tam = spans_of(stocked, book, "Orla Vey"), spans_of(stocked, book, "Tam")
    mentions.give(book, orla[:3] + orla[-1:], "Orla")
    mentions.give(book, tam[:2], "Tam")
    mentions.mark_done(book)
    stocked.people.introduce("Bo")
    mentions.give(book, orla[:2] + tam[:3], "Miss Vey")
    assert not stocked.team.agreement().names
    mentions.mark_done(book, parts=stocked.cast.of(book).sections[:1])
    [scores] = stocked.team.agreement().names.values()
    assert (scores.chapters, scores.shared, scores.unshared) == (1, 4, 2)
    assert (scores.span_f1, scores.b_cubed) == pytest.approx((0.8, 2 / 3))


def test_what_both_accepted_from_the_detector_is_left_out(stocked):
    with handed_to(stocked, "Bo", [novel(stocked, 0)]) as bo:
        for project, count in ((stocked, 1), (bo, 2)):
            book = novel(project, 0)
            project.cast.find([book])
            proposed = len(project.cast.of(book).mentions)
            project.cast.mentions.give(book, spans_of(project, book, "told")[:count], "The teller")
            project.cast.mentions.mark_done(book, accept_rest=True)
        stocked.team.merge(bo.path)
    [scores] = stocked.team.agreement().names.values()
    assert scores.accepted == proposed > 40
    assert scores.span_f1 == pytest.approx(2 / 3)
