"""What lets each question have managers of its own, without each reading the whole file."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self

from engine.codebook.questions import ENDING, Question
from engine.manager import Manager
from store.decisions import Activity

if TYPE_CHECKING:
    from engine.project import Project

Values = dict[int, list[Any]]  # by annotator, earliest first
_FEW = 50  # texts that are quicker to read one by one


class PerQuestion(Manager):
    """The one that hangs off the project is the ending's, and `of` gives any other."""

    def __init__(self, project: Project, id: str = ENDING, family: dict[str, Any] | None = None) -> None:
        super().__init__(project)
        self.id = id
        self._family: dict[str, Any] = {id: self} if family is None else family

    @property
    def question(self) -> Question:
        return self.project.codebook.get(self.id)

    def of(self, question: Question | str) -> Self:
        """Takes a question, its id or its name."""
        id = self.project.codebook.get(question).id
        if id not in self._family:
            self._family[id] = type(self)(self.project, id, self._family)
        return self._family[id]


class Mirror:
    """The standing values of a kind whose subjects are questions. Only texts that changed are read again."""

    def __init__(self, project: Project, kind: str, make: Callable[[Any], Any]) -> None:
        self._project, self._kind, self._make = project, kind, make
        self._stamp: object = self
        self._activity: dict[int, Activity] = {}
        self._values: dict[str, dict[int, Values]] = defaultdict(dict)
        self._changes: Counter[str] = Counter()

    def of(self, question: str) -> dict[int, Values]:
        """By text."""
        self._catch_up()
        return self._values[question]

    def stamp(self, question: str) -> int:
        """It differs whenever that question's values do."""
        self._catch_up()
        return self._changes[question]

    def _catch_up(self) -> None:
        decisions, stamp = self._project.decisions, self._project.stamps().get(self._kind)
        if stamp == self._stamp:
            return
        with self._project.snapshot():
            activity = {one.text: one for one in decisions.activity([self._kind])}
            changed = {
                text for text in activity | self._activity if activity.get(text) != self._activity.get(text)
            }
            texts = [None] if len(changed) > _FEW else sorted(changed)
            read = [
                made for text in texts for made in decisions.read(self._kind, text) if made.text in changed
            ]
        fresh: dict[str, dict[int, Values]] = defaultdict(dict)
        for made in read:
            fresh[made.subject].setdefault(made.text, {}).setdefault(made.annotator, []).append(
                self._make(made.value)
            )
        for question in {*fresh, *self._values}:
            values, new = self._values[question], fresh[question]
            if {text: values.pop(text) for text in changed & values.keys()} != new:
                self._changes[question] += 1
            values |= new
        self._stamp, self._activity = stamp, activity
