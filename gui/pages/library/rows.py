"""What the Library knows of each novel, and may show."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from engine.characters.kinds import DONE
from engine.codebook.questions import Question
from engine.learning.queues import Probabilities
from engine.library.inspections import Doubt
from engine.library.novel import Novel
from engine.project import Project
from engine.text.cleanliness import POOR
from engine.wording import counted

NOT_SETTLED = "not settled"


class Sheet:
    """What may be shown of one question, by novel."""

    def __init__(self, project: Project, question: Question) -> None:
        labels, me = project.labels.of(question), project.people.current()
        gold, visible, who = labels.gold(), project.visibility.labels(question), me.id if me else 0
        self.mine = {novel: given.label for novel, given in labels.mine().items()}
        self.gold = {novel: gold[novel] for novel in visible & gold.keys()}
        self.contested = (labels.contested() & visible) - gold.keys()
        self.others = {
            novel: by.keys() - {who} for novel, by in labels.all().items() if len(by) > (who in by)
        }
        self.suggested = project.review.suggested(question)
        self.notes = {novel: by[who].note for novel, by in labels.remarks().items() if who in by}
        self.volumes = project.visibility.earlier_volumes(question)

    @property
    def has_team(self) -> bool:
        """Could the gold label tell more than one's own?"""
        return bool(self.others) or self.gold != self.mine


@dataclass
class Row:
    novel: Novel
    sheets: dict[str, Sheet]  # by question
    arc: Any
    editions: int
    names: tuple[int, int] | None  # how many chapters' names are done, and of how many
    doubts: list[Doubt]
    cleanliness: float | None

    def label(self, question: Question) -> str | None:
        """One's own."""
        return self.sheets[question.id].mine.get(self.novel.id)

    def gold(self, question: Question) -> str | None:
        sheet = self.sheets[question.id]
        return NOT_SETTLED if self.novel.id in sheet.contested else sheet.gold.get(self.novel.id)

    def suggestion(self, question: Question) -> Probabilities | None:
        return self.sheets[question.id].suggested.get(self.novel.id)

    @property
    def is_poor_scan(self) -> bool:
        return self.cleanliness is not None and self.cleanliness < POOR

    @property
    def notes(self) -> str:
        return "; ".join(
            " ".join(note.split()) for one in self.sheets.values() if (note := one.notes.get(self.novel.id))
        )

    @cached_property
    def searchable(self) -> str:
        novel = self.novel
        details = [novel.title, novel.author, str(novel.year or ""), novel.file, self.notes]
        return " ".join([*details, *novel.fields.values()]).casefold()

    @property
    def remarks(self) -> str:
        sheets, id = self.sheets.values(), self.novel.id
        others = len({who for one in sheets for who in one.others.get(id, ())})
        remarks = {
            f"excluded: {self.novel.exclusion}": self.novel.exclusion,
            f"{len(self.novel.volumes)} volumes": len(self.novel.volumes) > 1,
            **{sentence.removesuffix("."): True for one in sheets for sentence in one.volumes.get(id, ())},
            **{f"{doubt.side} in doubt": True for doubt in self.doubts},
            f"one of {self.editions} editions ({self.novel.file})": self.editions > 1,
            f"labelled by {counted(others, 'colleague')}": others,
            self.notes: self.notes,
        }
        return "; ".join(remark for remark, holds in remarks.items() if holds)


def _names_done(project: Project) -> dict[int, tuple[int, int]]:
    if not (begun := {one.text for one in project.decisions.activity([DONE])}):
        return {}
    from engine.characters.sections import sections

    novels = (one for one in project.novels.all() if any(volume.id in begun for volume in one.volumes))
    parts = {novel.id: [part.done for part in sections(project, novel)] for novel in novels}
    return {novel: (sum(done), len(done)) for novel, done in parts.items() if any(done)}


def rows_of(project: Project, sheets: dict[str, Sheet]) -> list[Row]:
    novels, arcs, names = project.novels.all(), project.review.arcs(), _names_done(project)
    editions = Counter(novel.work for novel in novels)
    doubts, clean = project.novels.inspections.doubts(), project.novels.inspections.cleanliness()
    return [
        Row(
            one,
            sheets,
            arcs.get(one.id),
            editions[one.work],
            names.get(one.id),
            doubts.get(one.id, []),
            clean.get(one.id),
        )
        for one in novels
    ]
