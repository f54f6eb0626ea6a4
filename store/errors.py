"""Failures that are circumstances, not bugs. Their messages are shown to the user as they are."""

from pathlib import Path


class Problem(Exception):
    """Something cannot be done. The message names the cause and the way out."""


class StorageProblem(Problem):
    """The project file is locked, read-only, or on a full or missing disk. Trying again may work."""


class Damaged(Problem):
    """The project file itself is damaged, and only a backup helps."""

    def __init__(self, path: Path, how: str = "is damaged") -> None:
        super().__init__(f"{path.name} {how}. Restore a backup, or use another copy of it.")
        self.path = path


class DamagedPart(Problem):
    """A stored text or model is damaged. The rest of the project can be used."""
