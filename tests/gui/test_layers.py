import re
from pathlib import Path


def test_the_window_never_reaches_the_store():
    """Import-linter sees imports only, and `project.store` needs none."""
    files = list((Path(__file__).parents[2] / "gui").rglob("*.py"))
    assert files and [file for file in files if re.search(r"\.store\b", file.read_text("utf-8"))] == []
