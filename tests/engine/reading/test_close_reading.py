import json
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.codebook.labels import ASSISTED
from engine.endings.settings import PUBLISHED, Settings
from engine.errors import Cancelled, Problem
from engine.project import Project
from engine.reading import sources
from engine.reading.judgements import Comparison
from tests import stand_in
from tests.stories import add_text
from tests.teamwork import copy_of, label, novel


@pytest.fixture
def model(monkeypatch, tmp_path):
    return stand_in.install(monkeypatch, tmp_path / "small")


def read(project, model, **options):
    return project.reading.read(project.reading.plan(model.folder), **options)


def first_chances(project, question="ending"):
    """By file, of the first answer."""
    project.models.train(question)
    return {project.novels.get(id).file: row[0] for id, row in project.models.predictions(question).items()}


def right(chances):
    return sum((chance > 0.5) == (int(file[5:7]) % 2 == 0) for file, chance in chances.items())


def test_it_answers_a_question_from_its_wording_alone(stocked, model):
    stocked.codebook.ask("wedding", "ending", "Do they marry?", {"yes": None, "no": None})
    assert first_chances(stocked, "wedding") == {}
    assert read(stocked, model) == 24
    assert len(model.texts) == 24, "both questions are asked in one reading"
    assert right(first_chances(stocked, "wedding")) == 24
    assert stocked.models.of("wedding").sources("en") == {"reading": 1}


def test_answers_overrule_a_model_that_is_wrong(stocked, model):
    stocked.codebook.ask("wedding", "ending", "Do they marry?", {"yes": None, "no": None})
    model.sign = -1
    read(stocked, model)
    assert right(first_chances(stocked, "wedding")) == 0
    for number in range(20):
        stocked.labels.of("wedding").set(novel(stocked, number), ["yes", "no"][number % 2])
    assert right(first_chances(stocked, "wedding")) == 24


def test_it_moves_the_endings_that_it_read_unless_it_is_ignored(stocked, model):
    before, model.sign = first_chances(stocked), -1
    read(stocked, model, only=[novel(stocked, number) for number in range(12)])
    after = first_chances(stocked)
    assert after["novel00.txt"] < before["novel00.txt"] - 0.05
    assert after["novel01.txt"] > before["novel01.txt"] + 0.05
    assert after["novel20.txt"] == pytest.approx(before["novel20.txt"], abs=0.011)
    stocked.reading.use(False)
    assert first_chances(stocked) == before


def test_the_default_model_judges_an_ending_whatever_else_it_has_read(stocked, model):
    def judged():
        return stocked.reading.judgements(stocked.codebook.get(), "en").of([happy[0]]).features[0, 0]

    origin = {"name": sources.DEFAULT_MODEL, "revision": "1"}
    Path(model.folder, "everafter-origin.json").write_text(json.dumps(origin))
    happy = [novel(stocked, number) for number in range(0, 24, 2)]
    read(stocked, model, only=happy)
    among_the_happy = judged()
    read(stocked, model)
    assert judged() == among_the_happy > 0.5


def test_the_published_method_gets_no_help(labelled, model):
    labelled.endings.configure(Settings(PUBLISHED))
    before = first_chances(labelled)
    read(labelled, model)
    assert first_chances(labelled) == before != {}


def test_the_queue_comes_first_and_cancelling_keeps_what_was_read(stocked, model):
    def stop_at_three(done, total, doing):
        if done == 3:
            raise Cancelled

    stocked.review.start("selection", [novel(stocked, number) for number in (7, 19, 4)])
    step = stocked.history.next_undo()
    with pytest.raises(Cancelled):
        read(stocked, model, progress=stop_at_three)
    assert sorted(stocked.reading.judgements(stocked.codebook.get(), "en").novels) == sorted(
        stocked.review.queue()
    )
    assert (read(stocked, model), read(stocked, model), len(model.texts)) == (21, 0, 24)
    assert stocked.history.next_undo() == step


def test_only_what_has_changed_is_read_again(stocked, model):
    stocked.codebook.ask("wedding", "ending", "Do they marry?", {"yes": None, "no": None})
    read(stocked, model)
    stocked.codebook.keep_word("wedding", "bride", "yes")
    stocked.novels.move_story(novel(stocked, 3), end=4000)
    assert stocked.reading.plan(model.folder).novels == 1
    stocked.codebook.ask("wedding", None, "Does the heroine marry?")
    assert stocked.reading.judgements(stocked.codebook.get("wedding"), "en") is None
    assert len(stocked.reading.judgements(stocked.codebook.get(), "en").novels) == 23


def test_it_reads_the_last_page_and_whoever_is_missing_from_it(project, model):
    both = "Then Mrs. Vey spoke to Mr. Tamlin, and Mr. Tamlin answered Mrs. Vey. " * 30
    alone = "And Mrs. Vey walked by the _river_ all\nday. " * 200
    text = f"Preface.\n\n{both}\n\nAt last Mr. Tamlin was buried.\n\n{alone}So it ended.\n\nAdvertisement."
    book = add_text(project, text, story=(10, text.index("\n\nAdvert")))
    project.codebook.ask("voice", "opening", "Who speaks?", {"first": None, "third": None})
    read(project, model)
    ending, opening = model.texts
    page, _, earlier = ending.partition("\n\nEarlier")
    assert "Tamlin" in page.split("\n")[0] and page.endswith("by the river all day. So it ended.")
    assert "buried" in earlier and "buried" not in page and "Earlier" not in earlier
    assert opening.split("\n\n")[1].startswith("Then Mrs. Vey")

    assert project.reading.sways(book) is None, "blind"
    project.visibility.set_mode(ASSISTED)
    last_page, appearance = project.reading.sways(book)[1]
    assert text[last_page.start : last_page.end].endswith("So it ended.")
    assert "Tamlin was buried" in text[appearance.start : appearance.end]


def test_a_marked_outcome_silences_the_last_page_except_in_scores(stocked, model):
    read(stocked, model)
    stocked.endings.mark_ending(book := novel(stocked, 0), (100, 900))
    judged = stocked.reading.judgements(stocked.codebook.get(), "en").of([book])
    assert not judged.features.any() and judged.unaided.all()


def test_colleagues_need_no_model(stocked, model, tmp_path):
    with copy_of(stocked, "copy") as colleague:
        model.sign = -1
        read(stocked, model)
        colleague.team.merge(stocked.path)
        assert first_chances(colleague) == pytest.approx(first_chances(stocked))
    for assisted, with_work in ((True, False), (False, False), (False, True)):
        target = tmp_path / f"{assisted} {with_work}.everafter"
        stocked.team.hand_out(target, assisted=assisted, with_work=with_work)
        with Project(target) as handed:
            assert bool(handed.decisions.read("reading")) == assisted
            assert not assisted or first_chances(handed) == pytest.approx(first_chances(stocked))


def test_a_colleagues_trial_of_another_model_displaces_nothing(stocked, model, tmp_path):
    read(stocked, model)
    before = first_chances(stocked)
    with copy_of(stocked, "copy") as colleague:
        colleague.people.introduce("Ann")
        model.folder, model.sign = str(stand_in.model_folder(tmp_path / "other")), -1
        read(colleague, model, only=[novel(colleague, number) for number in range(6)])
        stocked.team.merge(colleague.path)
    assert {edition.name: count for edition, count in stocked.reading.models().items()} == {
        "small": 24,
        "other": 6,
    }
    assert first_chances(stocked) == before


def test_readings_fill_no_list_of_earlier_models(stocked, model):
    label(stocked, {0: "happy", 1: "not happy"})
    for number in range(3):
        read(stocked, model, only=[novel(stocked, number)])
        stocked.models.train()
    assert len(stocked.insights.history("en")) == 1


def test_the_command_reads_and_the_datasheet_names_the_model(stocked, model, everafter, tmp_path):
    result = everafter("read", stocked.path, "--model", model.folder, "--json")
    report = json.loads(result.stdout)
    assert (report["read"], report["model"]) == (24, "small") and "24 novels takes about" in result.stderr
    stocked.exports.write(tmp_path / "set", "dataset")
    sheet = "".join(path.read_text("utf-8") for path in (tmp_path / "set").glob("*.md"))
    assert f"language model small, revision {report['revision']}" in sheet
    assert everafter("read", stocked.path, "--ignore").exit_code == 0 and not stocked.reading.is_used()


def test_a_dataset_without_predictions_holds_no_readings(stocked, model, tmp_path):
    read(stocked, model)
    for predictions in (True, False):
        stocked.exports.write(tmp_path / f"{predictions}.jsonl", predictions=predictions)
        with Project(tmp_path / f"{predictions}.everafter", create=True) as other:
            other.novels.add([tmp_path / f"{predictions}.jsonl"])
            assert sum(other.reading.models().values()) == 24 * predictions


def test_a_file_that_cannot_be_written_says_so_before_any_reading(stocked, model):
    with Project(stocked.path, read_only=True) as project, pytest.raises(Problem):
        read(project, model)
    assert not model.texts


def test_each_obstacle_is_named(stocked, model, monkeypatch, tmp_path):
    for chosen, reason in (
        ("", "neither"),
        ("../a/b", "neither"),
        (str(tmp_path), "holds no language model"),
    ):
        with pytest.raises(Problem, match=reason):
            stocked.reading.plan(chosen)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=5e8))
    with pytest.raises(Problem, match=r"too little memory .* 0\.5 GB are free"):
        stocked.reading.plan(model.folder)
    monkeypatch.setattr(sources, "_LIBRARIES", ("a_library_that_is_missing",))
    with pytest.raises(Problem, match="extra reading"):
        stocked.reading.plan()


_SCORES = st.lists(st.floats(-100, 0), min_size=3, max_size=3)


@given(st.lists(st.lists(_SCORES, min_size=1, max_size=3), min_size=1, max_size=20))
def test_the_passages_sways_add_up_to_the_features(novels):
    compared = Comparison({id: {"passages": [(0, 1, each) for each in one]} for id, one in enumerate(novels)})
    for id, features in compared.features.items():
        assert compared.sways(id).sum(axis=0) == pytest.approx(features, abs=1e-9)
        assert np.abs(features).max() <= 3.001


def test_a_bundle_does_not_advise_installing_libraries_into_it(monkeypatch):
    monkeypatch.setattr("sys._MEIPASS", "bundle", raising=False)
    with pytest.raises(Problem, match="This copy of Everafter cannot do close reading"):
        sources.check_libraries()
