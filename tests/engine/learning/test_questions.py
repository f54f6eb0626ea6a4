import json
import random
import re

import numpy as np
import pytest

from engine.errors import Problem
from engine.project import Project
from tests.asking import SETTINGS, add_settings, passage, share_right
from tests.stories import add_text

WORDS = {"sea": ["boats"], "farm": ["cows"], "town": ["streets", "shops"]}


@pytest.fixture
def truth(project):
    return add_settings(project)


def answer(project, truth, count, question="setting"):
    for novel in list(truth)[:count]:
        project.labels.of(question).set(novel, truth[novel])
    project.models.train(question)


def test_one_related_word_an_answer_is_enough_to_start(project, truth):
    project.codebook.ask("setting", "novel", answers=WORDS)
    project.models.train()
    assert share_right(project, "setting", truth) == 1
    assert all(sum(row) == pytest.approx(1) for row in project.models.predictions("setting").values())


def test_without_words_it_says_what_it_needs_and_then_learns_from_answers(project, truth):
    project.codebook.ask("setting", "novel", answers=list(SETTINGS))
    answer(project, truth, 1)
    assert project.models.predictions("setting") == {}
    assert "typical words" in project.models.why_no_prediction("setting", max(truth))
    answer(project, truth, 12)
    assert share_right(project, "setting", dict(list(truth.items())[12:])) == 1
    leaning = project.models.of("setting").leaning("en")
    assert all(next(one.word for one in leaning if one.answer == at) for at in range(3))
    assert {one.word for one in leaning if one.answer == 0} & set(SETTINGS["sea"])


def test_answers_overrule_misleading_words(project, truth):
    project.codebook.ask(
        "setting", "novel", answers={"sea": ["cows"], "farm": ["streets"], "town": ["boats"]}
    )
    answer(project, truth, 0)
    assert share_right(project, "setting", truth) == 0
    answer(project, truth, 24)
    assert share_right(project, "setting", truth) > 0.9


def test_a_run_of_one_answer_does_not_spoil_good_words(project, truth):
    project.codebook.ask("setting", "novel", answers=WORDS)
    answer(project, {novel: place for novel, place in truth.items() if place == "farm"}, 10)
    found = project.models.predictions("setting")
    at_sea = sorted(truth, key=lambda novel: -found[novel][0])[:10]
    assert {truth[novel] for novel in at_sea} == {"sea"}


def test_a_scale_finds_its_middle_from_words_for_its_ends(project):
    mixed = {"low": SETTINGS["farm"], "middle": SETTINGS["farm"] + SETTINGS["sea"], "high": SETTINGS["sea"]}
    truth = add_settings(project, places=mixed)
    project.codebook.ask(
        "salt", "novel", answers={"low": ["cows"], "middle": [], "high": ["boats"]}, scale=True
    )
    answer(project, truth, 9, "salt")
    assert share_right(project, "salt", truth) > 0.85


@pytest.mark.parametrize("about", ["opening", "ending"])
def test_a_question_reads_the_part_that_it_is_about(project, about):
    chance, truth = random.Random(0), {}
    for number in range(6):
        first, last = ("sea", "farm")[:: 1 if number % 2 else -1]
        text = f"{passage(chance, SETTINGS[first], 150)} {passage(chance, SETTINGS[last], 150)}"
        truth[add_text(project, text, f"{number}.txt")] = first if about == "opening" else last
    project.codebook.ask("where", about, answers={"sea": ["ship"], "farm": ["barn"]})
    project.models.train()
    assert share_right(project, "where", truth) == 1


@pytest.mark.parametrize("quotes", ["“{}”", "'{}'", '"{}"', "»{}«", "„{}“"])
def test_a_characters_i_is_not_the_narrators(project, quotes):
    spoken = quotes.format("I don't know, and I lost my hat myself.")
    told = add_text(project, f"{'I walked to the mill. He sat by the door. ' * 40}", "first.txt")
    talk = add_text(project, f"{spoken} He sat by the door. " * 40, "third.txt")
    project.codebook.ask("narrator", "novel", answers={"first": ["I", "my"], "third": []})
    project.models.train()
    assert share_right(project, "narrator", {told: "first", talk: "third"}) == 1


def test_a_struck_word_counts_for_nothing(project):
    plain = passage(random.Random(0), ["house"])
    gulls, ships = (add_text(project, f"{plain} {word * 9}", f"{word}.txt") for word in ("sail ", "anchor "))
    add_text(project, f"{plain} {'cup ' * 9}", "plain.txt")
    project.codebook.ask("sea", "novel", answers={"yes": ["ship"]})
    project.models.train()
    before = project.models.predictions("sea")
    project.codebook.strike_word("sea", "Sails")
    project.models.train()
    after = project.models.predictions("sea")
    assert before[gulls][0] > 0.5 > after[gulls][0] and after[ships][0] > 0.5
    assert "sail" not in [one.word for one in project.models.of("sea").leaning("en")]


def test_evidence_tells_the_model_what_an_answer_rests_on(project):
    """The answered novels differ in two ways, and only the evidence says which one matters."""
    chance, weather = random.Random(0), {True: ["rain", "storm", "thunder"], False: ["sun", "summer", "warm"]}

    def add(number, place, is_wet):
        text = f"{passage(chance, SETTINGS[place])} {passage(chance, weather[is_wet])}"
        return add_text(project, text, f"{number}.txt", author=chr(97 + number) * 6)

    taught = {add(at, place, place == "sea"): place for at, place in enumerate(["sea", "farm"] * 3)}
    crossed = {add(at, place, place != "sea"): place for at, place in enumerate(["sea", "farm"] * 3, 6)}
    project.codebook.ask("setting", "novel", answers=["sea", "farm"])

    def margin():
        answer(project, taught, 6)
        found = project.models.predictions("setting")
        return np.mean([found[novel][place != "sea"] for novel, place in crossed.items()])

    before = margin()
    for novel in taught:
        project.labels.of("setting").mark_evidence(novel, 0, 500)
    assert margin() > before + 0.05


def test_no_prediction_rests_on_the_novels_own_answer_or_evidence(project, truth):
    project.codebook.ask("setting", "novel", answers=WORDS)
    novel, labels = next(iter(truth)), project.labels.of("setting")
    answer(project, truth, 30)
    before = project.models.predictions("setting")
    labels.set(novel, "town")
    labels.mark_evidence(novel, 0, 300)
    project.models.train("setting")
    after = project.models.predictions("setting")
    assert after[novel] == pytest.approx(before[novel]) and after != before


def test_changed_answers_drop_the_old_predictions(project, truth):
    project.codebook.ask("setting", "novel", answers=WORDS)
    answer(project, truth, 30)
    project.codebook.merge_answers("setting", "town", "farm")
    assert project.models.predictions("setting") == {}
    project.models.train()
    assert (
        share_right(project, "setting", {n: "sea" if p == "sea" else "farm" for n, p in truth.items()}) == 1
    )


def test_another_language_learns_its_words_from_the_project(project):
    def spell(text):
        return " ".join(word[::-1].lower() for word in text.replace(".", "").split())

    truth = add_settings(project, spell=spell, language="eo")
    project.codebook.ask("setting", "novel", answers={at: [words[0][::-1]] for at, words in SETTINGS.items()})
    project.models.train()
    assert share_right(project, "setting", truth) > 0.9
    for novel, place in truth.items():
        project.labels.set(novel, "happy" if place == "sea" else "not happy")
    assert project.endings.evaluate()["auc"] > 0.9
    with Project(project.path) as reopened:
        assert reopened.vectors.missing() == [] and not reopened.models.of("setting").missing()


def test_a_read_only_project_is_trained_too(project, truth):
    project.codebook.ask("setting", "novel", answers=WORDS)
    with Project(project.path, read_only=True) as opened:
        opened.models.train()
        assert share_right(opened, "setting", truth) == 1


def test_an_explanation_points_at_the_telling_words(project, truth):
    project.codebook.ask("setting", "novel", answers=WORDS)
    answer(project, truth, 12)
    novel = next(iter(truth))
    found, text = project.insights.explain(novel, "setting"), project.novels.text(novel)
    assert found.sides[0] == "sea" and found.words[0].text in SETTINGS["sea"]
    assert found.probability == pytest.approx(project.models.predictions("setting")[novel][0])
    assert all(text[push.start : push.end] == push.text for push in found.words + found.passages)
    with pytest.raises(Problem, match="blind"):
        project.insights.explain(max(truth), "setting")


def test_the_curve_starts_at_the_model_without_answers(project, truth):
    project.codebook.ask("setting", "novel", answers=list(SETTINGS))
    answer(project, truth, 30)
    curve = project.insights.learning_curve("en", "setting")
    assert (curve.answers[0], curve.right[0], curve.auc[0]) == (0, pytest.approx(1 / 3), 0.5)
    assert curve.right[-1] > 0.95


def test_the_commands_take_a_question(project, truth, everafter):
    project.codebook.ask("setting", "novel", answers=WORDS)
    answer(project, truth, 24)
    found = json.loads(everafter("evaluate", project.path, "--question", "Setting", "--json").stdout)
    assert (found["question"], found["auc"], found["novels"]) == ("setting", 1, 24)
    assert found["languages"]["en"]["answers"] == {"sea": 8, "farm": 8, "town": 8}
    replayed = everafter("replay", project.path, "--question", "setting", "--labels", 3, "--repeats", 1)
    assert "Most likely farm" in replayed.stdout
    for command in ("evaluate", "replay"):
        assert "no question “plot”" in everafter(command, project.path, "--question", "plot").stderr
        refused = everafter(command, project.path, "--question", "setting", "--model", "published")
        assert refused.exit_code and "cannot answer" in refused.stderr


def test_making_a_question_a_scale_trains_it_anew(project, truth):
    project.codebook.ask("setting", "novel", answers=WORDS)
    answer(project, truth, 24)
    before, experiments = project.models.predictions("setting"), project.insights.experiments
    experiments.replay("en", most_labels=1, repeats=1, question="setting")
    assert experiments.is_current("replay", "en", "setting")
    project.codebook.ask("setting", scale=True)
    project.models.train("setting")
    assert project.models.predictions("setting") != before
    assert not experiments.is_current("replay", "en", "setting")


@pytest.mark.parametrize(("count", "word", "why"), [(1, "ship", "only one"), (4, "xqzzy", "None of")])
def test_words_that_cannot_help_are_not_asked_for_again(project, count, word, why):
    novel = min(add_settings(project, count))
    project.codebook.ask("sea", "novel", answers={"yes": [word]})
    project.models.train("sea")
    assert why in project.models.why_no_prediction("sea", novel)


def test_a_script_without_spaces_is_learnt_and_searched(project):
    signs = {}

    def spell(text):
        def two_signs(word):
            number = signs.setdefault(word[0].strip(), len(signs))
            return chr(0x4E00 + 2 * number) + chr(0x4E01 + 2 * number)

        return re.sub(r"[a-z]+ ?", two_signs, text).replace(". ", "。")

    truth = add_settings(project, 12, spell=spell, language="zh")
    project.codebook.ask(
        "setting", "novel", answers={at: [spell(words[0])] for at, words in SETTINGS.items()}
    )
    project.models.train("setting")
    assert share_right(project, "setting", truth) > 0.9
    found = {hit.novel for hits in project.novels.search(spell("ship")) for hit in hits}
    assert {truth[novel] for novel in found} == {"sea"}


def test_a_random_pick_is_drawn_from_all_novels_that_any_question_lacks(project, truth):
    """Results takes it to speak for the unlabelled novels of each question that is answered on it."""
    project.codebook.ask("setting", "novel", answers=list(SETTINGS))
    project.review.start("random")
    shuffled = project.review.queue()
    for novel in shuffled[:20]:
        project.labels.set(novel, "happy")
    project.review.start("random")
    for novel in shuffled[:3]:
        desk = project.review.desk()
        assert (desk.novel, desk.question, desk.random_pick) == (novel, "setting", True)
        project.review.label(truth[novel])
