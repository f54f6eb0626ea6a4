"""The real download, loading and reading. `.ci/run` installs the libraries, and names a small model."""

import json
import os
import shutil
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import psutil
import pytest

from engine.codebook.questions import FIRST_QUESTION
from engine.errors import Cancelled, Problem
from engine.jobs import quietly
from engine.reading import reader, sources
from engine.reading.excerpts import Excerpt, excerpts_of, judge
from engine.reading.kinds import READING
from engine.reading.prompts import Prompt, prompt_for
from tests.teamwork import novel

NAME = os.environ.get("EVERAFTER_TEST_MODEL", "")
pytestmark = pytest.mark.skipif(not NAME, reason="EVERAFTER_TEST_MODEL names no language model to download")

GLAD = "They were married in June, and lived happily ever after, in joy and love, with laughing children."
GRIM = "She died alone and in misery. He wept at her grave, and never smiled again, for his heart was broken."
ENDING = prompt_for(FIRST_QUESTION)


@pytest.fixture(scope="module")
def source():
    planned = sources.locate(NAME, quietly)
    assert not planned.is_here and planned.size > 1e7 and not planned.folder.exists()
    return sources.download(planned, quietly)


@pytest.fixture(scope="module")
def model(source):
    from engine.reading.runtime import LanguageModel

    return LanguageModel(source.folder)


def odds(model, text, asked=(ENDING,)):
    first, second = judge(model, [Excerpt(0, text)], list(asked))[0].scores[-1]
    return first - second


def test_it_tells_a_wedding_from_a_grave_as_the_exact_model_does(model, source):
    exact = type(model)(source.folder, exact=True)
    assert odds(model, GLAD) > odds(model, GRIM) + 1
    for text in (GLAD, GRIM):
        assert odds(model, text) == pytest.approx(odds(exact, text), abs=0.4)


def test_one_question_does_not_sway_the_next(model):
    other = Prompt("ending", "Who died in misery?", "Answer:", ((" She.",), (" He.",)))
    assert odds(model, GLAD, (other, ENDING)) == odds(model, GLAD)


def test_answers_that_begin_alike_are_told_apart(model):
    alike = replace(ENDING, answers=((" very happy.",), (" very sad.",)))
    assert odds(model, GLAD, [alike]) > odds(model, GRIM, [alike]) + 1


def test_a_project_is_read_in_a_process_that_cancel_ends(stocked, source, model):
    def stop_at_two(done, total, doing):
        largest[:] = [max(psutil.Process().children(), key=lambda child: child.memory_info().rss)]
        if done == 2:
            raise Cancelled

    largest, order = [], [novel(stocked, number) for number in range(3)]
    with pytest.raises(Cancelled):
        stocked.reading.read(stocked.reading.plan(str(source.folder)), stop_at_two, order)
    assert not largest[0].is_running()
    assert stocked.reading.models() == {(NAME, source.revision): 2}
    for made in stocked.decisions.read(READING):
        here = judge(model, excerpts_of(stocked, stocked.novels.get(made.text), "ending", quietly), [ENDING])
        assert made.value["passages"][0][2] == pytest.approx(here[0].scores[0], abs=0.3)


@pytest.mark.parametrize("kind", ["qwen3", "gemma3_text", "mistral", "phi3"])
def test_other_kinds_of_model_load_and_are_rounded_alike(model, source, kind, tmp_path):
    import transformers

    transformers.set_seed(0)
    tokeniser = transformers.AutoTokenizer.from_pretrained(source.folder)
    shape = {"hidden_size": 64, "intermediate_size": 96, "num_hidden_layers": 2, "head_dim": 32}
    heads = {"num_attention_heads": 2, "num_key_value_heads": 1}
    config = transformers.AutoConfig.for_model(kind, vocab_size=len(tokeniser), **shape, **heads)
    transformers.AutoModelForCausalLM.from_config(config).bfloat16().save_pretrained(tmp_path)
    tokeniser.save_pretrained(tmp_path)
    rounded, exact = (odds(type(model)(tmp_path, exact), GLAD) for exact in (False, True))
    assert exact != 0 and rounded == pytest.approx(exact, abs=0.03)


def _edit(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))


def _with_own_code(folder):
    (folder / "own.py").write_text(f"open({str(folder / 'ran')!r}, 'w')")
    _edit(
        folder / "config.json",
        model_type="own",
        auto_map={"AutoConfig": "own.A", "AutoModelForCausalLM": "own.B"},
    )


@pytest.mark.parametrize(
    "spoil",
    [
        lambda folder: _edit(folder / "tokenizer_config.json", chat_template=None),
        lambda folder: os.truncate(folder / "model.safetensors", 10**6),
        lambda folder: _edit(folder / "config.json", num_hidden_layers=31),
        _with_own_code,
    ],
    ids=["no template", "cut short", "missing weights", "own code"],
)
def test_an_unfit_model_is_named_and_none_of_its_code_runs(source, spoil, tmp_path):
    spoil(folder := shutil.copytree(source.folder, tmp_path / "model"))
    with pytest.raises(Problem, match=f"{NAME} cannot be used"):
        reader._judge(replace(source, folder=folder), [Excerpt(0, GLAD)], [ENDING])
    assert not (folder / "ran").exists()


@pytest.mark.parametrize(("status", "reason"), [(404, "has no model"), (400, "could not be downloaded")])
def test_a_failed_download_is_explained_and_leaves_no_model(source, status, reason, monkeypatch, data_folder):
    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(status)

        do_HEAD = do_GET

    with HTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
        monkeypatch.setenv("HF_HOME", str(data_folder / "hub"))
        with pytest.raises(Problem, match=reason):
            sources.download(replace(source, folder=data_folder / "model", is_here=False), quietly)
        hub.shutdown()
    assert not list(data_folder.rglob("everafter-origin.json"))
