"""The failures that the Python API raises on purpose."""

from store.errors import Damaged, DamagedPart, Problem, StorageProblem

__all__ = ["Cancelled", "Damaged", "DamagedPart", "LostEnding", "Problem", "StorageProblem"]


class Cancelled(Exception):
    """Raised by a progress callback to stop a job. What the job had finished is kept."""


class LostEnding(Problem):
    """A new edition lacks the old one's ending. Say whether its labels still hold, and try again."""
