"""What the Library knows of each novel, and may show."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from engine.codebook.labels import Remarks
from engine.codebook.questions import Question
from engine.learning.queues import Probabilities
from engine.library.novel import Novel
from engine.project import Project
from engine.wording import counted


class Answered(NamedTuple):
    """One question about one novel."""

    label: str | None  # one's own
    gold: str | None  # only if it may be shown
    is_contested: bool  # likewise
    others: frozenset[int]  # who else has labelled it
    suggestion: Probabilities | None
    note: str


_NOTHING = Answered(None, None, False, frozenset(), None, "")


@dataclass
class Row:
    novel: Novel
    answered: dict[str, Answered]  # by question
    arc: Any
    editions: int
    volume_labels: list[str]

    def of(self, question: Question) -> Answered:
        return self.answered.get(question.id, _NOTHING)

    @property
    def notes(self) -> str:
        return "; ".join(" ".join(one.note.split()) for one in self.answered.values() if one.note)

    @cached_property
    def searchable(self) -> str:
        novel = self.novel
        details = [novel.title, novel.author, str(novel.year or ""), novel.file, self.notes]
        return " ".join([*details, *novel.fields.values()]).casefold()

    @property
    def remarks(self) -> str:
        others = len({who for one in self.answered.values() for who in one.others})
        remarks = {
            f"excluded: {self.novel.exclusion}": self.novel.exclusion,
            f"{len(self.novel.volumes)} volumes": len(self.novel.volumes) > 1,
            **{sentence.removesuffix("."): True for sentence in self.volume_labels},
            f"one of {self.editions} editions ({self.novel.file})": self.editions > 1,
            f"labelled by {counted(others, 'colleague')}": others,
            self.notes: self.notes,
        }
        return "; ".join(remark for remark, holds in remarks.items() if holds)


def _answered(project: Project, question: Question) -> dict[int, Answered]:
    labels, me = project.labels.of(question), project.people.current()
    given, mine, gold, remarks = labels.all(), labels.mine(), labels.gold(), labels.remarks()
    visible, suggested = project.visibility.labels(question), project.review.suggested(question)
    contested, who, silent = labels.contested() - gold.keys(), me.id if me else 0, Remarks()
    return {
        novel: Answered(
            mine[novel].label if novel in mine else None,
            gold.get(novel) if novel in visible else None,
            novel in contested and novel in visible,
            frozenset(given.get(novel, ())) - {who},
            suggested.get(novel),
            remarks.get(novel, {}).get(who, silent).note,
        )
        for novel in {*given, *gold, *suggested, *remarks}
    }


def rows_of(project: Project) -> list[Row]:
    novels, questions, arcs = project.novels.all(), project.codebook.of_novels(), project.review.arcs()
    answered = {question.id: _answered(project, question) for question in questions}
    volumes = [project.visibility.earlier_volumes(question) for question in questions]
    editions = Counter(novel.work for novel in novels)
    return [
        Row(
            novel,
            {id: by_novel[novel.id] for id, by_novel in answered.items() if novel.id in by_novel},
            arcs.get(novel.id),
            editions[novel.work],
            [sentence for by_novel in volumes for sentence in by_novel.get(novel.id, ())],
        )
        for novel in novels
    ]
