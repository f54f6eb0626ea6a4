"""People's answers to a question, and the gold label that follows from them.

A label is stored with a novel's last volume, whatever it is about.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from engine.codebook.kinds import (
    EVIDENCE,
    FIRST_LABEL,
    GOLD_RULE,
    LABEL,
    QUESTION,
    REMARKS,
    RULING,
    SAW_LABELS,
    SAW_SUGGESTION,
)
from engine.codebook.per_question import Mirror, PerQuestion, Values
from engine.codebook.questions import ENDING, HAPPY, NOT_HAPPY, PASSAGE, UNSURE, Question
from engine.decisions import people
from engine.decisions.editions import read_span, span_subject
from engine.errors import Problem
from engine.library import novels
from engine.library.novel import Novel, Volume
from engine.manager import remembered
from store.decisions import WHOLE_PROJECT

LABELS = (HAPPY, NOT_HAPPY, UNSURE)
BLIND, ASSISTED, IMPORTED = "blind", "assisted", "imported"
BASES = ("read it", "reference work", "knew it")
_SLIP = 12  # characters that a typist may take back without meaning to delete
TOPICS = (LABEL, RULING, GOLD_RULE, QUESTION, *novels.TOPICS, *people.TOPICS)

Ids = set[int]
Answers = set[str]


@dataclass(frozen=True)
class Label:
    """A judgement, and how it was made."""

    label: str  # an answer's id, or UNSURE
    mode: str = BLIND
    order: str | None = None
    random_pick: bool = False
    prediction: float | None = None  # the probability of the first answer at that moment, shown or not
    guideline: str | None = None
    revised: bool = False  # it follows the annotator's earlier label, or a sight of other people's
    suggestion: str | None = None  # the id of the likeliest answer at that moment, shown or not


@dataclass(frozen=True)
class Remarks:
    note: str = ""
    reason: str = ""  # for being unsure
    basis: str = ""


@dataclass(frozen=True)
class Ruling:
    label: str
    saw: dict[str, str]  # by annotator's UUID, the answers that it weighed, with tabs between
    reason: str = ""


@dataclass(frozen=True)
class LabelImport:
    labelled: int
    problems: list[str]
    differences: list[str]  # rows that differ from what their annotator had given
    left_out: list[str]  # those of them that were not taken


class Labels(PerQuestion):
    _typing: tuple[int, int] | None = None  # a novel, and the step that its note is being typed in

    @cached_property
    def _mirrors(self) -> dict[str, Mirror]:
        if self.id != ENDING:
            return self._family[ENDING]._mirrors
        made: dict[str, Callable[[Any], Any]] = {
            LABEL: lambda value: Label(**value),
            FIRST_LABEL: lambda value: Label(**value),
            REMARKS: lambda value: Remarks(**value),
            SAW_LABELS: dict,
            SAW_SUGGESTION: bool,
        }
        return {kind: Mirror(self.project, kind, make) for kind, make in made.items()}

    def stamps(self) -> dict[str, int]:
        # An answer to one question must not make all the others work out their labels again.
        return super().stamps() | {LABEL: self._mirrors[LABEL].stamp(self.id)}

    @remembered(*novels.TOPICS)
    def _novel_of(self) -> dict[int, int]:
        return {novel.last.id: novel.id for novel in self.project.novels.all()}

    def values(self, kind: str) -> dict[int, Values]:
        """Novel id to annotator id to their standing values of a personal kind, earliest first."""
        by_text = self._mirrors[kind].of(self.id)
        return {novel: by_text[text] for text, novel in self._novel_of().items() if text in by_text}

    def _labels(self, kind: str) -> dict[int, dict[int, list[Label]]]:
        question, found = self.question, self.values(kind)
        if not any(answer.merged for answer in question.answers):
            return found

        def current(given: Label) -> Label:
            id = question.current(given.label)
            return given if id == given.label else replace(given, label=id)

        return {novel: {who: list(map(current, by[who])) for who in by} for novel, by in found.items()}

    @remembered(LABEL, QUESTION, *novels.TOPICS)
    def standing(self) -> dict[int, dict[int, list[Label]]]:
        """Like `all`, but with each label that somebody gave in copies that did not know of each other."""
        return self._labels(LABEL)

    @remembered(LABEL, QUESTION, *novels.TOPICS)
    def all(self) -> dict[int, dict[int, Label]]:
        """Novel id to annotator id to label."""
        return {novel: {who: by[who][-1] for who in by} for novel, by in self.standing().items()}

    @remembered(FIRST_LABEL, QUESTION, *novels.TOPICS)
    def first_blind(self) -> dict[int, dict[int, Label]]:
        """Like `all`, but each annotator's first label made without the model, whatever followed it."""
        return {novel: {who: by[who][0] for who in by} for novel, by in self._labels(FIRST_LABEL).items()}

    @remembered(LABEL, QUESTION, *novels.TOPICS)
    def of_earlier_volumes(self) -> dict[int, list[tuple[Volume, int, Label]]]:
        """By novel, labels of a volume that is not its last, with their annotators. They make no gold."""
        by_text, found = (
            self._mirrors[LABEL].of(self.id),
            defaultdict[int, list[tuple[Volume, int, Label]]](list),
        )
        for book in self.project.novels.all():
            for volume in book.volumes[:-1]:
                for who, labels in by_text.get(volume.id, {}).items():
                    found[book.id] += [(volume, who, given) for given in labels]
        return dict(found)

    def answers_in_use(self) -> Answers:
        texts = (by for kind in (LABEL, FIRST_LABEL) for by in self._mirrors[kind].of(self.id).values())
        given = {one.label for by in texts for labels in by.values() for one in labels}
        rulings = self.project.decisions.latest(RULING).items()
        ruled = {ruling["label"] for (_, subject), ruling in rulings if ruling and subject == self.id}
        return set(map(self.question.current, given | ruled))

    @remembered(REMARKS, *novels.TOPICS)
    def remarks(self) -> dict[int, dict[int, Remarks]]:
        return {novel: {who: _together(by[who]) for who in by} for novel, by in self.values(REMARKS).items()}

    @remembered(*TOPICS)
    def mine(self) -> dict[int, Label]:
        me = self.project.people.current()
        return {novel: labels[me.id] for novel, labels in self.all().items() if me and me.id in labels}

    def my_remarks(self, novel: int) -> Remarks:
        me = self.project.people.current()
        return self.remarks().get(novel, {}).get(me.id if me else 0, Remarks())

    def needed_for_gold(self) -> int:
        return self.project.decisions.latest(GOLD_RULE).get((WHOLE_PROJECT, ""), 1)

    @remembered(*TOPICS)
    def rulings(self) -> dict[int, Ruling]:
        """Those in force. A ruling settles the labels that it saw. A later one against it ends it."""
        novel_of, everyone, current = self._novel_of(), self.project.people.all(), self.question.current
        standing, found = self.standing(), dict[int, Ruling]()
        for (text, subject), value in self.project.decisions.latest(RULING).items():
            if subject != self.id or text not in novel_of:
                continue
            found.pop(novel_of[text], None)
            if value and all(
                given.label in map(current, (UNSURE, value["label"], *saw.split("\t")))
                for who, labels in standing.get(novel_of[text], {}).items()
                for saw in [value["saw"].get(everyone[who].uuid, "")]
                for given in labels
            ):
                found[novel_of[text]] = Ruling(**value | {"label": current(value["label"])})
        return found

    @remembered(*TOPICS)
    def contested(self) -> Ids:
        """The novels on which people differ, whether or not a ruling has settled it."""
        return {novel for novel, by in self.standing().items() if _is_contested(by)}

    @remembered(*TOPICS)
    def gold(self) -> dict[int, str]:
        """For each novel on which people agree or a ruling has settled: an answer's id, or UNSURE."""
        needed, contested, gold = self.needed_for_gold(), self.contested(), {}
        for novel, by in self.all().items():
            votes = [given.label for given in by.values() if given.label != UNSURE]
            if novel not in contested and (not votes or len(votes) >= needed):
                gold[novel] = votes[0] if votes else UNSURE
        gold |= {novel: ruling.label for novel, ruling in self.rulings().items()}
        known = {*self.question.ids, UNSURE}
        return {novel: label for novel, label in gold.items() if label in known}

    def happy_or_not(self) -> dict[int, str]:
        """The ending's gold labels, each as what it counts as: HAPPY, NOT_HAPPY or UNSURE."""
        counts_as = self.project.codebook.get(ENDING).counts_as
        return {novel: counts_as(label) for novel, label in self.of(ENDING).gold().items()}

    def progress(self, questions: Sequence[Question] = ()) -> tuple[int, int]:
        """How many novels one has labelled, for this question or all that are given, and of how many."""
        included = {novel.id for novel in self.project.novels.included()}
        answered = [self.of(question).mine() for question in questions] or [self.mine()]
        return len(included.intersection(*answered)), len(included)

    def _titled(self, book: Novel) -> str:
        """For a step's caption, which everybody can read, and so never holds the answer."""
        return f"“{book.title}”" if self.id == ENDING else f"“{book.title}” ({self.question.name})"

    def set(self, novel: int, label: str | Label) -> None:
        """Takes an answer's name or id."""
        given = Label(label) if isinstance(label, str) else label
        book, guideline = self.project.novels.get(novel), self.project.guideline.of(self.id).current()
        given = replace(given, label=self.question.id_of(given.label), guideline=guideline.id)
        with self.project.edit(f"Label {self._titled(book)}"):
            if self.project.visibility.has_seen(SAW_SUGGESTION, novel, self.id):
                given = replace(given, mode=ASSISTED)
            self.write(book.last.id, self.project.people.me().id, given)

    def check_is_of_novels(self) -> None:
        if self.question.about == PASSAGE:
            raise Problem(f"“{self.question.name}” is asked of passages, not of whole novels.")

    def write(self, text: int, annotator: int, given: Label) -> None:
        """Inside a step: anybody's label of a last volume."""
        self.check_is_of_novels()
        decisions = self.project.decisions
        revised = given.revised or any(
            decisions.was_made(kind, text, annotator, self.id) for kind in (LABEL, FIRST_LABEL, SAW_LABELS)
        )
        row = (text, self.id, asdict(replace(given, revised=revised)))
        decisions.write(LABEL, annotator, [row])
        if given.mode != ASSISTED and not revised:
            decisions.write(FIRST_LABEL, annotator, [row])

    def correct(self, novel: int, label: str) -> None:
        """Mend a slip in one's own label. If that was the first blind one, the correction is."""
        book, slip = self.project.novels.get(novel), self.mine()[novel]
        row = (book.last.id, self.id, asdict(replace(slip, label=self.question.id_of(label))))
        with self.project.edit(f"Label {self._titled(book)}"):
            if self.first_blind().get(novel, {}).get(self.project.people.me().id) == slip:
                self.project.decide(FIRST_LABEL, [row])
            self.project.decide(LABEL, [row])

    def withdraw(self, novel: int) -> None:
        book = self.project.novels.get(novel)
        with self.project.edit(f"Withdraw the label of {self._titled(book)}"):
            self.project.decide(LABEL, [(book.last.id, self.id, None)])

    def rule(self, novel: int, label: str | None, reason: str = "") -> None:
        """Settle any novel's gold label, in view of the labels that it has now. None takes that back."""
        book, everyone = self.project.novels.get(novel), self.project.people.all()
        saw = {
            everyone[who].uuid: "\t".join(sorted(votes))
            for who, labels in self.standing().get(novel, {}).items()
            if (votes := {given.label for given in labels} - {UNSURE})
        }
        ruling = label is not None and asdict(Ruling(self.question.id_of(label), saw, reason.strip()))
        with self.project.edit(f"{'Settle' if ruling else 'Reopen'} {self._titled(book)}"):
            self.project.decide(RULING, [(book.last.id, self.id, ruling)])

    def remark(self, novel: int, remarks: Remarks) -> None:
        book = self.project.novels.get(novel)
        last, deleted = self.project.history.next_undo(), len(self.my_remarks(novel).note) - len(remarks.note)
        # A note is saved as it is typed, but undone as a whole. Deleting is a step of its own.
        goes_on = last and self._typing == (novel, last.id) and deleted <= _SLIP
        with self.project.edit(
            f"Edit the note on {self._titled(book)}", last.id if last and goes_on else None
        ) as step:
            self._typing = (novel, step) if deleted <= _SLIP else None
            self.project.decide(
                REMARKS, [(book.last.id, self.id, None if remarks == Remarks() else asdict(remarks))]
            )

    @remembered(EVIDENCE, *novels.TOPICS)
    def all_evidence(self) -> dict[int, dict[int, list[tuple[int, int]]]]:
        """Novel id to annotator id to the passages that they marked, as offsets in the novel's text."""
        books = self.project.novels.of_volumes()
        found: dict[int, dict[int, list[tuple[int, int]]]] = {}
        for made in self.project.decisions.read(EVIDENCE):
            (start, end), question = read_span(made.subject)
            if question == self.id and made.text in books:
                novel, offset = books[made.text].id, books[made.text].volume(made.text).offset
                found.setdefault(novel, {}).setdefault(made.annotator, []).append(
                    (offset + start, offset + end)
                )
        return {novel: {who: sorted({*by[who]}) for who in by} for novel, by in found.items()}

    def evidence(self, novel: int) -> dict[int, list[tuple[int, int]]]:
        return self.all_evidence().get(self.project.novels.get(novel).id, {})

    def mark_evidence(self, novel: int, start: int, end: int, marked: bool = True) -> None:
        book = self.project.novels.get(novel)
        volume = book.volume_at(start)
        start, end = start - volume.offset, min(end - volume.offset, volume.length)
        if not 0 <= start < end:
            raise Problem("No passage is selected. Select some of the text first.")
        with self.project.edit(f"{'Mark' if marked else 'Remove'} evidence in {self._titled(book)}"):
            self.project.decide(EVIDENCE, [(volume.id, span_subject(start, end, self.id), marked or None)])

    def import_table(
        self, path: str | Path, annotator: str | None = None, overwrite: bool | None = None
    ) -> LabelImport:
        """Labels for which the table names no annotator become `annotator`'s, or else one's own.

        A row replaces only what a table wrote. With `overwrite` it replaces anything, and with False nothing.
        """
        return self.project.transfer.import_labels(Path(path), annotator, overwrite, self.question)


def _is_contested(by: dict[int, list[Label]]) -> bool:
    """The unsure abstain only while those who decided outnumber them."""
    given = [{one.label for one in labels} for labels in by.values()]
    decided = [answers for answers in given if answers != {UNSURE}]
    return len({answer for answers in decided for answer in answers}) > 1 or 0 < 2 * len(decided) <= len(
        given
    )


def _together(values: list[Remarks]) -> Remarks:
    """One person's remarks from copies that did not know of each other."""

    def distinct(field: str) -> list[str]:
        return list(dict.fromkeys(filter(None, (getattr(value, field) for value in values))))

    return Remarks("\n".join(distinct("note")), "; ".join(distinct("reason")), ["", *distinct("basis")][-1])
