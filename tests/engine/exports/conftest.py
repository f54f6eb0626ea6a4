import pytest

from engine.endings import analyses
from engine.project import Project
from engine.transfer import jsonl_import as dataset_import


@pytest.fixture(scope="module", autouse=True)
def without_workers(request):
    """Starting them takes a second each time, so only the command's tests go through them."""
    with pytest.MonkeyPatch.context() as patch:
        for module in [] if "command" in request.module.__name__ else [dataset_import, analyses]:
            patch.setattr(module, "in_parallel", lambda work, items, *_: (work(item) for item in items))
        yield


@pytest.fixture
def other(tmp_path):
    """A second empty project, in which Noa is labelling."""
    with Project(tmp_path / "other.everafter", create=True) as opened:
        opened.people.introduce("Noa")
        yield opened
