import pytest

from engine.project import Project


@pytest.fixture
def other(tmp_path):
    """A second empty project, in which Noa is labelling."""
    with Project(tmp_path / "other.everafter", create=True) as opened:
        opened.people.introduce("Noa")
        yield opened
