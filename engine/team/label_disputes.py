"""Disagreements on the answers to the codebook's questions, and each novel's labels side by side."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from engine.codebook import visibility
from engine.codebook.kinds import EVIDENCE, FIRST_LABEL, GUIDELINE, LABEL, QUESTION, REMARKS
from engine.codebook.labels import ASSISTED, IMPORTED, Label, Remarks
from engine.codebook.per_question import PerQuestion
from engine.codebook.questions import ENDING as FIRST
from engine.codebook.questions import UNSURE, capitalised
from engine.decisions import people
from engine.errors import StorageProblem
from engine.library import novels
from engine.library.novel import Novel
from engine.manager import remembered
from engine.team.disagreement import ANSWERS, ENDING, Disagreement, Side

_OF_SIDES = (LABEL, QUESTION, REMARKS, EVIDENCE, GUIDELINE, *people.TOPICS, *novels.TOPICS)
TOPICS = (*visibility.TOPICS, FIRST_LABEL, *_OF_SIDES)
_MODES = {ASSISTED: "with the model's suggestion in view", IMPORTED: "imported from a table"}
GOLD, DISPUTED, TOO_FEW, UNLABELLED = "gold", "disputed", "too few labels", "unlabelled"
STATES = (GOLD, DISPUTED, TOO_FEW, UNSURE, UNLABELLED)


class Readings(NamedTuple):
    """What is said of one novel. While it is hidden, only who has answered is given."""

    novel: Novel
    is_hidden: bool
    answers: dict[int, str]  # by annotator
    gold: str = ""
    state: str = ""
    reason: str | None = None  # of a ruling, if there is one


class LabelDisputes(PerQuestion):
    """Whatever hands out other people's labels records that they were seen."""

    @remembered(*TOPICS)
    def disagreements(self) -> list[Disagreement]:
        given, books = self.project.labels.of(self.id), self.project.novels.by_id()
        make, differing = self._cases(), sorted(given.contested() | given.rulings().keys())
        self._record_sight(differing)
        return [make(novel) for novel in differing if books[novel].exclusion is None]

    def case(self, novel: int) -> Disagreement:
        """Any novel, to rule on, even if nobody differs."""
        self._record_sight([self.project.novels.get(novel).id])
        return self._cases()(novel)

    def rule(self, case: Disagreement, label: str, reason: str) -> None:
        if not case.is_hidden:
            # One may rule on a novel that nobody has labelled, and must then see that ruling.
            self.project.visibility.see_labels([case.novel], self.id)
        self.project.labels.of(self.id).rule(case.novel, label, reason)

    def _record_sight(self, novels: Iterable[int]) -> None:
        """Also of novels that one has labelled, since that label may be undone and given anew."""
        read, me = self.project.labels.of(self.id).all(), self.project.people.current()
        shown = self.project.visibility.labels(self.id).intersection(novels)
        others = [novel for novel in shown if me and read.get(novel, {}).keys() - {me.id}]
        # A file that cannot be written takes no label either.
        with suppress(StorageProblem):
            self.project.visibility.see_labels(others, self.id)

    def _cases(self) -> Callable[[int], Disagreement]:
        question, books, sides = self.question, self.project.novels.by_id(), self._sides()
        given, visible = self.project.labels.of(question), self.project.visibility.labels(question)
        rulings, read = given.rulings(), given.all()
        topic, subject = (ENDING, "label") if question.id == FIRST else (ANSWERS, question.id)

        def make(novel: int) -> Disagreement:
            ruling = rulings.get(novel)
            is_hidden = novel not in visible and (novel in read or ruling is not None)
            ruled = capitalised(question.name_of(ruling.label)) if ruling else None
            return Disagreement(
                *(topic, novel, books[novel].last.id, subject, question.name, question.wording),
                sides=() if is_hidden else sides(novel),
                ruling="Hidden" if ruled and is_hidden else ruled,
                asked=question,
                reason=ruling.reason if ruling and not is_hidden else "",
                is_hidden=is_hidden,
            )

        return make

    @remembered(*_OF_SIDES)
    def _sides(self) -> Callable[[int], tuple[Side, ...]]:
        """Gives a novel's. They outlast a ruling, since a long queue's take a while to make."""
        question, everyone, given = self.question, self.project.people.all(), self.project.labels.of(self.id)
        standing, remarks, evidence = given.standing(), given.remarks(), given.all_evidence()
        older = {version.id: version.number for version in self.project.guideline.of(self.id).versions()[:-1]}

        @cache
        def sides(novel: int) -> tuple[Side, ...]:
            found = []
            for who, labels in standing.get(novel, {}).items():
                distinct = {label.label: label for label in labels}
                said, marked = (
                    remarks.get(novel, {}).get(who, Remarks()),
                    evidence.get(novel, {}).get(who, ()),
                )
                for id, label in distinct.items():
                    note = _note(label, said, older.get(label.guideline or ""), len(distinct))
                    reading = capitalised(question.name_of(id))
                    found.append(Side(who, everyone[who].name, reading, id, note, tuple(marked)))
            return tuple(sorted(found, key=lambda side: (side.name, side.reading)))

        return sides

    def states(self) -> dict[int, str]:
        """One of STATES for each novel that is not excluded."""
        given = self.project.labels.of(self.id)
        states = dict.fromkeys(given.all(), TOO_FEW) | dict.fromkeys(given.contested(), DISPUTED)
        states |= {novel: UNSURE if label == UNSURE else GOLD for novel, label in given.gold().items()}
        return {novel.id: states.get(novel.id, UNLABELLED) for novel in self.project.novels.included()}

    def readings(self) -> list[Readings]:
        """For each novel that is not excluded."""
        given, name_of = self.project.labels.of(self.id), self.question.name_of
        standing, gold, rulings = given.standing(), given.gold(), given.rulings()
        hidden, states, found = self.project.visibility.hidden(self.id), self.states(), []
        self._record_sight(states)
        for book in self.project.novels.included():
            by = standing.get(book.id, {})
            if book.id in hidden:
                found.append(Readings(book, True, dict.fromkeys(by, "")))
                continue
            answers = {who: " / ".join(sorted({name_of(one.label) for one in by[who]})) for who in by}
            reason = rulings[book.id].reason if book.id in rulings else None
            found.append(
                Readings(book, False, answers, name_of(gold.get(book.id, "")), states[book.id], reason)
            )
        return found


def _note(label: Label, remarks: Remarks, older_version: int | None, labels: int) -> str:
    outdated = f"under version {older_version} of the guideline" if older_version else ""
    copies = f"one of {labels} labels given in different files" if labels > 1 else ""
    said = [remarks.reason, remarks.basis, _MODES.get(label.mode), outdated, copies]
    circumstances = ", ".join(filter(None, said))
    return "\n".join(filter(None, [remarks.note, circumstances and f"({circumstances})"]))
