"""The base of the managers of which each question has its own."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Self

from engine.codebook.questions import ENDING, Question
from engine.manager import Manager

if TYPE_CHECKING:
    from engine.project import Project


class PerQuestion(Manager):
    """The one that hangs off the project is the ending's, and `of` gives any other."""

    def __init__(self, project: Project, id: str = ENDING, family: dict[str, Any] | None = None) -> None:
        super().__init__(project)
        self.id = id
        self._family = {id: self} if family is None else family

    @property
    def question(self) -> Question:
        return self.project.codebook.get(self.id)

    def of(self, question: Question | str) -> Self:
        """Takes a question, its id or its name."""
        id = self.project.codebook.get(question).id
        if id not in self._family:
            self._family[id] = type(self)(self.project, id, self._family)
        return self._family[id]
