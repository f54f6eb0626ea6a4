"""Disagreements on endings, and who may see them."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache

from engine.characters.votes import span_of
from engine.codebook import labels
from engine.codebook.labels import ASSISTED, IMPORTED, LABELS, UNSURE, Label, Remarks
from engine.errors import Problem
from engine.library import novels
from engine.manager import Manager, remembered
from engine.team.disagreement import ENDING, Disagreement, Side
from engine.team.kinds import RULING, SAW_LABELS
from engine.wording import counted

TOPICS = (*labels.TOPICS, "first label", "remarks", "evidence", "guideline", SAW_LABELS)
_MODES = {ASSISTED: "with the model's suggestion in view", IMPORTED: "imported from a table"}


class Verdicts(Manager):
    def visible(self) -> set[int]:
        """The novels whose labels the current annotator may see."""
        me, seen = self.project.people.current(), self.project.labels.values(SAW_LABELS)
        return self.project.labels.mine().keys() | {novel for novel in seen if me and me.id in seen[novel]}

    def reveal(self, novels: Iterable[int]) -> None:
        books = [self.project.novels.get(novel) for novel in sorted(set(novels) - self.visible())]
        what = f"“{books[0].title}”" if len(books) == 1 else counted(len(books), "novel")
        with self.project.edit(f"Show others' labels of {what}"):
            me, was_made = self.project.people.me().id, self.project.decisions.was_made
            self.project.decide(
                SAW_LABELS,
                [(book.last.id, "", {"first": not was_made("label", book.last.id, me)}) for book in books],
            )

    def independent(self) -> dict[int, dict[int, str]]:
        """First blind labels, less those given after looking at other people's."""
        seen = self.project.labels.values(SAW_LABELS)
        return {
            novel: {
                who: given.label
                for who, given in first.items()
                if not any(sight["first"] for sight in seen.get(novel, {}).get(who, []))
            }
            for novel, first in self.project.labels.first_blind().items()
        }

    @remembered(*TOPICS)
    def disagreements(self) -> list[Disagreement]:
        people, gold, visible = self.project.people.all(), self.project.labels.gold(), self.visible()
        rulings, books, found = self.project.labels.rulings(), self.project.novels.by_id(), []
        sides_of = self._sides()
        for novel, given in sorted(self.project.labels.all().items()):
            book = books[novel]
            votes = {people[who].uuid: each.label for who, each in given.items() if each.label != UNSURE}
            is_settled = novel in rulings
            if book.exclusion is None and (is_settled or novel in self.project.labels.contested()):
                sides = sides_of(novel) if novel in visible else ()
                ruled = (gold[novel].capitalize() if sides else "Hidden") if is_settled else None
                question = "Is the ending happy?"
                found.append(
                    Disagreement(
                        ENDING, novel, book.last.id, "label", ENDING, question, sides, ruled, votes=votes
                    )
                )
        return found

    @remembered("label", "remarks", "evidence", "guideline", "annotators", *novels.TOPICS)
    def _sides(self) -> Callable[[int], tuple[Side, ...]]:
        """Gives a novel's. They outlast a ruling, since a long queue's take a while to make."""
        project = self.project
        people, given, remarks = project.people.all(), project.labels.all(), project.labels.remarks()
        older = {version.id: version.number for version in project.guideline.versions()[:-1]}
        books, evidence = project.novels.by_id(), defaultdict(list)
        for made in self.project.decisions.read("evidence"):
            if " " not in made.subject:
                evidence[made.text, made.annotator].append(made.subject)

        def side(novel: int, who: int, label: Label) -> Side:
            note = _note(label, remarks.get(novel, {}).get(who, Remarks()), older.get(label.guideline or ""))
            passages = (span_of(part, at) for part in books[novel].volumes for at in evidence[part.id, who])
            return Side(
                who, people[who].name, label.label.capitalize(), label.label, note, tuple(sorted(passages))
            )

        @cache
        def sides(novel: int) -> tuple[Side, ...]:
            return tuple(
                sorted((side(novel, *each) for each in given[novel].items()), key=lambda one: one.name)
            )

        return sides

    def settle(self, disagreement: Disagreement, label: object) -> None:
        if label not in LABELS:
            raise Problem(f"“{label}” is no label. Use happy, not happy or unsure.")
        title = self.project.novels.get(disagreement.novel).title
        with self.project.edit(f"Settle the ending of “{title}” as {label}"):
            self.project.decide(
                RULING, [(disagreement.text, "", {"label": label, "saw": disagreement.votes})]
            )

    def reopen(self, disagreement: Disagreement) -> None:
        with self.project.edit(f"Reopen the ending of “{self.project.novels.get(disagreement.novel).title}”"):
            self.project.decide(RULING, [(disagreement.text, "", False)])


def _note(label: Label, remarks: Remarks, older_version: int | None) -> str:
    outdated = f"under version {older_version} of the guideline" if older_version else ""
    circumstances = ", ".join(filter(None, [remarks.reason, remarks.basis, _MODES.get(label.mode), outdated]))
    return "\n".join(filter(None, [remarks.note, circumstances and f"({circumstances})"]))
