"""The project's labelling guideline, with every earlier version."""

from dataclasses import dataclass
from uuid import uuid4

from engine.errors import Problem
from engine.manager import Manager, remembered
from store.decisions import WHOLE_PROJECT

# Labels refer to this text as version 1 without storing it, so it must never change.
_FIRST = """\
An ending is happy if the main characters' situation improves towards the end, or is good throughout.

Judge by what happens to the main characters, not by the mood of the last page.

Choose Unsure if their fates are evenly mixed, or if you cannot tell."""


@dataclass(frozen=True)
class Version:
    id: str  # the same in every copy of the project, unlike the number
    number: int
    text: str


class Guideline(Manager):
    @remembered("guideline")
    def versions(self) -> list[Version]:
        decisions = self.project.decisions.read("guideline")
        return [Version("first", 1, _FIRST)] + [
            Version(decision.subject, number, decision.value) for number, decision in enumerate(decisions, 2)
        ]

    def current(self) -> Version:
        return self.versions()[-1]

    def revise(self, text: str) -> None:
        if not text.strip():
            raise Problem("The guideline cannot be empty. Say how an ending is to be judged.")
        if text.strip() != self.current().text:
            with self.project.edit("Revise the guideline"):
                self.project.decide("guideline", [(WHOLE_PROJECT, uuid4().hex[:12], text.strip())])
