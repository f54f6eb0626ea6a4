import json
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from engine.codebook.questions import FIRST_QUESTION, UNSURE
from engine.errors import Problem
from engine.insights import replay
from engine.insights.experiments import REPLAY
from engine.insights.replay import Collection, Replay
from engine.learning.method import NO_ANSWER
from engine.learning.queues import DEFAULT_ORDER, RANDOM, RANDOM_EVERY, UNCERTAIN


class Fixed:
    """A method that reads its probability off the first feature, and notes what it was taught."""

    answers = 2

    def __init__(self):
        self.taught = []

    def fit(self, features, answers):
        self.taught.append(features[:, 1].astype(int))
        return self

    def probabilities(self, features):
        return np.c_[features[:, 0], 1 - features[:, 0]]


@pytest.fixture
def collection():
    """The doubtful novels are the ones that are suggested wrongly."""
    chances = np.random.default_rng(0).permutation(np.linspace(0.005, 0.985, 90))
    happy = (chances >= 0.5) ^ (abs(chances - 0.5) < 0.1)
    return Collection(
        FIRST_QUESTION, np.c_[chances, np.arange(90)], np.r_[NO_ANSWER, ~happy[1:]], np.arange(90) // 3
    )


def test_the_uncertain_queue_has_its_random_share(collection):
    steps = replay.label_in_order(Fixed(), collection, list(range(90)), UNCERTAIN)
    labelled, _ = next(islice(steps, 12, None))
    for turn, novel in enumerate(labelled):
        waiting = [other for other in range(90) if other not in labelled[:turn]]
        hardest = min(waiting, key=lambda other: abs(collection.features[other, 0] - 0.5))
        assert novel == (hardest if turn % RANDOM_EVERY else waiting[0])


def test_neither_held_out_authors_nor_unsure_novels_are_taught(collection):
    method, folds = Fixed(), replay.folds_of(collection, 0)
    fold = (folds[0] + 1) % replay.FOLDS
    replay.play(method, collection, [0, 72], (RANDOM, 0, fold))
    assert len(method.taught[-1]) == 71
    assert not set(collection.groups[method.taught[-1]]) & set(collection.groups[folds == fold])


def test_only_a_measured_saving_is_claimed(collection):
    counts, turns = replay.plan(collection, 30, 2)
    curves = replay.curves_from(
        collection, {turn: replay.play(Fixed(), collection, counts, turn) for turn in turns}
    )
    uncertain = next(curve for curve in curves if curve.order == UNCERTAIN)
    assert uncertain.wrong[0] == pytest.approx(np.mean(abs(collection.features[1:, 0] - 0.5) < 0.1))
    assert uncertain.wrong[-1] == 0
    learning, correcting = Replay("default", 90, 0, 2, counts, curves).findings()
    assert learning.startswith("No order")
    assert correcting.startswith("“Most uncertain first” leaves the fewest")


def test_one_author_cannot_be_held_out(collection):
    with pytest.raises(Problem, match="more authors"):
        replay.plan(replace(collection, groups=np.zeros(90, int)), 30, 1)


@pytest.mark.parametrize("model", ["default", "published"])
def test_the_command_gives_curves_and_changes_no_label(labelled, everafter, model):
    labelled.labels.set(labelled.novels.all()[0].id, UNSURE)
    before = labelled.labels.all()
    result = everafter("replay", labelled.path, "--model", model, "--labels", 6, "--repeats", 1, "--json")
    found = json.loads(result.stdout)["languages"]["en"]
    curves = {curve["order"]: curve["f1"] for curve in found["curves"]}
    assert found["labels"] == list(range(7))
    assert {DEFAULT_ORDER, RANDOM} <= curves.keys()
    assert curves[RANDOM][-1] > 0.7
    # Only the default model knows anything before the first label.
    assert (curves[RANDOM][0] > 0.9) == (model == "default")
    assert labelled.insights.experiments.is_current(REPLAY, "en") == (model == "default")
    assert labelled.labels.all() == before
