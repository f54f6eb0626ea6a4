import os
import random

import pytest
from click.testing import CliRunner
from hypothesis import settings

from engine.cli import cli
from engine.project import Project
from tests.stories import write_corpus
from tests.teamwork import LEFT_OPEN

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["PYTHONWARNINGS"] = "error"  # in worker processes too
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def no_real_data_folder(tmp_path_factory):
    """For the fixtures that outlive a test."""
    os.environ["EVERAFTER_DATA"] = str(tmp_path_factory.mktemp("data"))


@pytest.fixture(autouse=True)
def data_folder(tmp_path_factory, monkeypatch):
    """Takes the place of the user's, also for the programs that a test starts."""
    folder = tmp_path_factory.mktemp("data")
    monkeypatch.setenv("EVERAFTER_DATA", str(folder))
    return folder


@pytest.fixture(autouse=True)
def close_colleagues_projects():
    with LEFT_OPEN:
        yield


@pytest.fixture
def project(tmp_path):
    """An empty project in which Kim is labelling."""
    with Project(tmp_path / "test.everafter", create=True) as opened:
        opened.people.introduce("Kim")
        yield opened


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """A folder with `novels/`, 24 little novels by 8 authors, and `novels.csv`, their details and labels."""
    return write_corpus(tmp_path_factory.mktemp("corpus"), random.Random(1))


@pytest.fixture(scope="session")
def stocked_file(corpus):
    with Project(corpus / "stocked.everafter", create=True) as opened:
        opened.people.introduce("Kim")
        opened.novels.add([corpus / "novels"], "en", corpus / "novels.csv")
    return corpus / "stocked.everafter"


@pytest.fixture
def stocked(stocked_file, tmp_path):
    """A project of its own that holds the corpus, without labels."""
    path = tmp_path / "stocked.everafter"
    path.write_bytes(stocked_file.read_bytes())
    with Project(path) as opened:
        yield opened


@pytest.fixture
def labelled(stocked, corpus):
    stocked.labels.import_table(corpus / "novels.csv")
    return stocked


@pytest.fixture
def everafter():
    """Runs the command line in this process."""
    return lambda *arguments: CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
