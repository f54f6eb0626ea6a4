"""The manual stays true: its examples run, its links lead somewhere, and it quotes the window rightly."""

import ast
import re
import shlex
import shutil
from pathlib import Path

import pytest

from engine.cli import COMMANDS, cli
from engine.project import Project
from engine.resources import RESOURCES
from engine.sample import fill_with_sample
from gui.dialogs.manual import CHAPTERS, anchor_of

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    blocks = re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
    return [(kind, code) for kind, code in blocks if kind == "python" or re.search("^everafter ", code, re.M)]


@pytest.fixture(scope="session")
def sample_file(tmp_path_factory):
    with Project(tmp_path_factory.mktemp("sample") / "novels.everafter", create=True) as project:
        fill_with_sample(project)
    return project.path


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.stem)
def test_examples_run(page, sample_file, everafter, tmp_path, monkeypatch):
    shutil.copytree(RESOURCES / "sample", tmp_path, dirs_exist_ok=True)
    shutil.copy(sample_file, tmp_path)
    monkeypatch.chdir(tmp_path)
    names = {}
    for kind, code in examples(page):
        if kind == "python":
            exec(code, names)
        for line in re.findall("^everafter (.*)", code, re.M) if kind == "sh" else []:
            result = everafter(*shlex.split(line, comments=True))
            assert result.exit_code == 0, f"{line}\n{result.stderr}"


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_is_documented(name):
    assert cli.get_command(None, name).help
    assert f"`{name}`" in (ROOT / "docs" / "scripting.md").read_text("utf-8")


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
        target = page.parent / (file or page.name)
        assert target.exists()
        if anchor:
            assert anchor in map(anchor_of, re.findall("^#+ (.*)", target.read_text("utf-8"), re.M))


def test_the_readme_and_the_window_list_every_page():
    assert set(CHAPTERS) == {page.name for page in PAGES[1:]}
    assert [name for name in CHAPTERS if f"docs/{name}" not in PAGES[0].read_text("utf-8")] == []


def wordings(*patterns):
    return {
        node.value.replace("&", "")
        for pattern in patterns
        for file in ROOT.glob(pattern)
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    }


def test_what_is_bold_begins_a_wording_of_the_program():
    anywhere, in_menus = wordings("gui/**/*.py", "engine/**/*.py"), wordings("gui/menus.py")
    missing = [
        (page.name, label)
        for page in PAGES
        if page.stem not in ("architecture", "figures")  # where bold is for emphasis
        for bold in re.findall(r"\*\*(.+?)\*\*", " ".join(page.read_text("utf-8").split()))
        for label in bold.split(" → ")
        if not any(
            wording.startswith(label)
            for wording in (in_menus if bold.startswith(("File →", "Edit →")) else anywhere)
        )
    ]
    assert not missing, str(missing)
