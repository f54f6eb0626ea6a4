"""The base of the small objects that hang off a Project, such as `project.novels`."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from engine.project import Project


class Manager:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.store = project.store
        self.memory: dict[Any, tuple[Any, Any]] = {}

    def stamps(self) -> dict[str, int]:
        """Those by which its results are remembered."""
        return self.project.stamps()


Method = TypeVar("Method", bound=Callable[..., Any])


def remembered(*topics: str) -> Callable[[Method], Method]:
    """Reuse a Manager method's last result until one of the topics changes, in any window or process.

    A topic is a kind of decision, or another stamp of the store. Callers must not alter the result.
    """

    def decorate(method: Any) -> Any:
        @wraps(method)
        def recall(self: Manager, *arguments: Any) -> Any:
            stamps = self.stamps()
            inputs = ([stamps.get(topic) for topic in topics], arguments)
            if method not in self.memory or self.memory[method][0] != inputs:
                self.memory[method] = (inputs, method(self, *arguments))
            return self.memory[method][1]

        return recall

    return decorate
