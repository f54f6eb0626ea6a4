"""Starting models are fitted here on made-up novels, by the same script as the shipped ones."""

import csv
import hashlib
import random

import numpy as np
import pytest
from click.testing import CliRunner

from engine.endings.default import method, start
from engine.endings.default.svm import INPUTS
from engine.learning.scores import FOLDS
from engine.text.fingerprint import fingerprint
from engine.text.tokens import tokenise
from tests.stories import add_text
from tools import measure_endings, train_endings

NOVELS = 24
HAPPY = [number % 2 == 0 for number in range(NOVELS)]


def text_of(number):
    chance = random.Random(number)
    moods = ["joy", "wedding", "grief", "funeral"] + (["joy"] if HAPPY[number % NOVELS] else ["grief"])
    filler = ["".join(chance.choices("bdfglmnprst", k=5)) for _ in range(300)]
    return " ".join(f"{word} {chance.choice(moods)}." if chance.random() < 0.1 else word for word in filler)


def forget_resources():
    for cached in (start.starting_model, start.training_novels, method._resources_hash):
        cached.cache_clear()


@pytest.fixture
def train(tmp_path, monkeypatch):
    monkeypatch.setattr(start, "model_file", lambda code: tmp_path / "model.json")
    monkeypatch.setattr(start, "novels_file", lambda code: tmp_path / "novels.tsv")
    for tool in (train_endings, measure_endings):
        monkeypatch.setattr(tool, "languages", lambda: ["en"])
    (tmp_path / "en").mkdir()

    def run(labels):
        with (tmp_path / "en.csv").open("w", encoding="utf-8", newline="") as table:
            rows = csv.writer(table)
            rows.writerow(["file", "author", "title", "label"])
            for number, happy in enumerate(labels):
                (tmp_path / "en" / f"{number}.txt").write_text(text_of(number), "utf-8")
                rows.writerow(
                    [f"{number}.txt", f"Writer {number // 2}", number, "happy" if happy else "not happy"]
                )
        assert CliRunner().invoke(train_endings.main, [str(tmp_path)]).exit_code == 0
        forget_resources()

    yield run
    forget_resources()


def add_novels(project, numbers):
    # In another edition than the one that was trained on.
    texts = {number: text_of(number).replace("grief", "Grief") + " Finis" for number in numbers}
    return [add_text(project, text, f"{n}.txt", author=f"Writer{chr(97 + n)}") for n, text in texts.items()]


def test_no_prediction_rests_on_the_novels_own_training_label(train, project):
    train(HAPPY)
    novels = add_novels(project, [*range(12), NOVELS])
    for novel, happy in zip(novels[4:12], HAPPY[4:12], strict=True):
        project.labels.set(novel, "happy" if happy else "not happy")

    def predictions(labels):
        train(labels)
        [task] = project.endings.tasks()
        found = task.method.fit(*task.examples[:2]).own.model.log_odds(task.method.own_part(task.features))
        return dict(zip(task.novels.tolist(), found, strict=True))

    before, after = predictions(HAPPY), predictions([not HAPPY[0], *HAPPY[1:]])
    unmoved = [novel for novel in novels if after[novel] == before[novel]]
    assert novels[0] in unmoved and novels[1] in unmoved  # by the same author
    assert novels[-1] not in unmoved


def test_the_overlap_is_counted_and_scored_without_the_starts_labels(train, project):
    train([not happy for happy in HAPPY])
    numbers = [*range(12), NOVELS, NOVELS + 1]
    for novel, number in zip(add_novels(project, numbers), numbers, strict=True):
        project.labels.set(novel, "happy" if HAPPY[number % NOVELS] else "not happy")
    report = project.endings.evaluate()
    assert report["overlap"]["en"]["novels"] == 12
    assert report["overlap"]["en"]["score"]["auc"] > report["auc"]


def test_other_novels_have_no_overlap(labelled):
    assert labelled.endings.evaluate()["overlap"] == {}


def test_an_anthology_of_training_novels_is_judged_by_the_lexicon_alone(train, project):
    train(HAPPY)
    add_text(project, " ".join(map(text_of, (0, 2))))
    assert project.endings.tasks()[0].features[0, -1] == start.LEXICON_ONLY


def test_the_measurement_refits_the_start_without_the_tested_author(train, tmp_path):
    train(HAPPY)
    corpus = measure_endings.read_corpus(tmp_path, "en", with_reserved=True)
    before = measure_endings.default(corpus, 0, labels=0)
    corpus.happy[0] = not corpus.happy[0]
    moved = measure_endings.default(corpus, 0, labels=0) != before
    assert not moved[corpus.groups == corpus.groups[0]].any() and moved.any()


@pytest.mark.parametrize("code", train_endings.languages())
def test_each_shipped_novel_is_recognised_and_shares_its_version_with_its_author(code):
    novels = start.training_novels(code)
    assert all(start.version_for(novel.fingerprint, novels) == novel.version for novel in novels)
    assert len({(novel.author, novel.version) for novel in novels}) == len({novel.author for novel in novels})
    weights = start.starting_model(code).weights
    assert weights.shape == (start.FIRST_FOLD + FOLDS, len(INPUTS)) and np.isfinite(weights).all()


def test_fingerprints_are_still_made_as_the_shipped_ones_were():
    """If not, training novels go unrecognised: run tools/train_endings.py, then change the digest."""
    made = fingerprint(tokenise(" ".join(f"Thür {number} colour" for number in range(300))))
    assert hashlib.sha256(made).hexdigest().startswith("92dfedce93cb68e7")
