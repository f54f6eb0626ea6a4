"""A question's labelling guideline, with every earlier version."""

from dataclasses import dataclass
from uuid import uuid4

from engine.codebook.kinds import GUIDELINE
from engine.codebook.per_question import PerQuestion
from engine.codebook.questions import ENDING
from engine.errors import Problem
from engine.manager import remembered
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


class Guideline(PerQuestion):
    @remembered(GUIDELINE)
    def versions(self) -> list[Version]:
        """Until one is written, a question of one's own has an empty guideline, with the number 0."""
        found = [Version("first", 1, _FIRST) if self.id == ENDING else Version("first", 0, "")]
        for decision in self.project.decisions.read(GUIDELINE):
            version, _, question = decision.subject.partition(" ")
            if question == self.id:
                found.append(Version(version, found[-1].number + 1, decision.value))
        # A dataset leaves out the wording of those that no label cites.
        return [found[0], *(version for version in found[1:] if version.text)]

    def current(self) -> Version:
        return self.versions()[-1]

    def revise(self, text: str) -> None:
        if not text.strip():
            raise Problem("The guideline cannot be empty. Say how the question is to be judged.")
        if text.strip() != self.current().text:
            subject = f"{uuid4().hex[:12]} {self.id}".strip()
            with self.project.edit("Revise the guideline"):
                self.project.decide(GUIDELINE, [(WHOLE_PROJECT, subject, text.strip())])
