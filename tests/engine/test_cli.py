import json
import subprocess
import sys

import pytest

from main import main


def test_from_a_folder_to_a_score(everafter, corpus, tmp_path):
    project, table = tmp_path / "new.everafter", corpus / "novels.csv"
    added = everafter("add", project, corpus / "novels", "--metadata", table, "--json")
    assert json.loads(added.stdout)["added"] == 24 and "everafter labels" in added.stderr
    assert json.loads(everafter("evaluate", project, "--json").stdout)["f1"] is None
    assert everafter("labels", project, table, "--annotator", "Lee").stdout == "Imported 24 labels.\n"
    (lexicon := tmp_path / "nrc.txt").write_bytes(
        b"joy\tpositive\t1\r\njoy\tnegative\t0\r\ngrief\tnegative\t1\r\n"
    )
    assert "Imported 2 words" in everafter("lexicon", project, lexicon, "--language", "en").stdout
    result = json.loads(everafter("evaluate", project, "--model", "published", "--json").stdout)
    low, high = result["languages"]["en"]["interval"]
    assert result["novels"] == 24 and low < result["f1"] <= high and result["auc"] > 0.5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["evaluate", "missing.everafter"], "missing.everafter does not exist"),
        (["labels", "test.everafter", "missing.csv"], "missing.csv"),
        (["add", "new.everafter", "missing.txt"], "missing.txt"),
        (["add", "new.everafter", ".", "--language", "Klingon"], "Klingon"),
    ],
)
def test_a_failure_is_one_line_and_leaves_no_file(everafter, project, monkeypatch, arguments, cause):
    monkeypatch.chdir(project.path.parent)
    result = everafter(*arguments)
    assert result.exit_code == 1 and result.stdout == ""
    assert len(result.stderr.splitlines()) == 1 and cause in result.stderr
    assert list(project.path.parent.iterdir()) == [project.path]


@pytest.mark.parametrize(
    "start", ["import gui.window, gui.pages.library.page, gui.pages.review.page", "import main; main.main()"]
)
def test_help_and_the_first_window_load_no_heavy_library(start):
    report = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    ran = subprocess.run(
        [sys.executable, "-c", f"{report}; {start}", "--help"], capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stderr
    assert not {"sklearn", "gensim", "nltk", "scipy", "pyqtgraph", "simplemma"} & set(ran.stderr.split())


def test_files_dropped_on_the_program_open_the_window_but_a_mistyped_command_does_not(corpus, monkeypatch):
    files = [str(file) for file in (corpus / "novels").iterdir()]
    monkeypatch.setattr("gui.launch.launch", lambda *names: len(names))
    monkeypatch.setattr("signal.signal", lambda *_: None)
    for arguments, code in ((files, 24), (["exprot", files[0]], 2)):
        monkeypatch.setattr(sys, "argv", ["everafter", *arguments])
        with pytest.raises(SystemExit, match=f"^{code}$"):
            main()


def test_names_that_the_system_cannot_decode_and_languages_by_name(stocked):
    with stocked.edit("Import T\udcfc.csv"):
        stocked.novels.describe({1: {"language": "German"}, 2: {"language": "deu"}})
    assert stocked.history.next_undo().name == "Import T\ufffd.csv"
    assert [stocked.novels.get(novel).language for novel in (1, 2)] == ["de", "de"]
    assert stocked.people.named("Zoe\u0308") == stocked.people.named("zoë")
