"""People's judgements of endings, and the gold label that follows from them.

A label is stored with a novel's last volume, since that holds the ending.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from engine.decisions import people
from engine.errors import Problem
from engine.library import novels
from engine.manager import Manager, remembered
from store.decisions import WHOLE_PROJECT

HAPPY, NOT_HAPPY, UNSURE = LABELS = ("happy", "not happy", "unsure")
BLIND, ASSISTED, IMPORTED = "blind", "assisted", "imported"
BASES = ("read it", "reference work", "knew it")
_SLIP = 12  # characters that a typist may take back without meaning to delete
TOPICS = ("label", "ruling", "gold rule", *novels.TOPICS, *people.TOPICS)


@dataclass(frozen=True)
class Label:
    """A judgement, and how it was made."""

    label: str
    mode: str = BLIND
    order: str | None = None
    random_pick: bool = False
    prediction: float | None = None  # the probability of a happy ending at that moment, shown or not
    guideline: str | None = None
    revised: bool = False  # replaces the annotator's earlier label, so the suggestion may have been seen


@dataclass(frozen=True)
class Remarks:
    note: str = ""
    reason: str = ""  # for being unsure
    basis: str = ""


@dataclass(frozen=True)
class LabelImport:
    labelled: int
    problems: list[str]
    differences: list[str]  # rows that differ from what their annotator had given


class Labels(Manager):
    _typing: tuple[int, int] | None = None  # a novel, and the step that its note is being typed in

    @remembered("label", *novels.TOPICS)
    def all(self) -> dict[int, dict[int, Label]]:
        """Novel id to annotator id to label."""
        return self.by_novel("label", Label)

    def first_blind(self) -> dict[int, dict[int, Label]]:
        """Like `all`, but each annotator's first label made without the model, whatever followed it."""
        return self.by_novel("first label", Label)

    @remembered("remarks", *novels.TOPICS)
    def remarks(self) -> dict[int, dict[int, Remarks]]:
        return self.by_novel("remarks", Remarks)

    def by_novel(self, kind: str, make: type) -> dict[int, dict[int, Any]]:
        ending_of = {novel.last.id: novel.id for novel in self.project.novels.all()}
        found: dict[int, dict[int, Any]] = defaultdict(dict)
        for decision in self.project.decisions.read(kind):
            if decision.text in ending_of:
                found[ending_of[decision.text]][decision.annotator] = make(**decision.value)
        return dict(found)

    @remembered(*TOPICS)
    def mine(self) -> dict[int, Label]:
        me = self.project.people.current()
        return {novel: labels[me.id] for novel, labels in self.all().items() if me and me.id in labels}

    def my_remarks(self, novel: int) -> Remarks:
        me = self.project.people.current()
        return self.remarks().get(novel, {}).get(me.id if me else 0, Remarks())

    def needed_for_gold(self) -> int:
        return self.project.decisions.latest("gold rule").get((WHOLE_PROJECT, ""), 1)

    @remembered(*TOPICS)
    def gold(self) -> dict[int, str]:
        """The label of each novel on which people agree, or on which a ruling has settled."""
        needed, rulings = self.needed_for_gold(), self.project.decisions.latest("ruling")
        novel_of, everyone = self.project.novels.by_id(), self.project.people.all()
        gold = {}
        for novel, labels in self.all().items():
            votes = {
                everyone[who].uuid: given.label for who, given in labels.items() if given.label != UNSURE
            }
            ruling = rulings.get((novel_of[novel].last.id, "label"))
            # A ruling settles the labels that it saw. A later one against it opens the question again.
            if ruling and all(
                vote in (ruling["label"], ruling["saw"].get(who)) for who, vote in votes.items()
            ):
                gold[novel] = ruling["label"]
            elif not votes:
                gold[novel] = UNSURE
            elif len(set(votes.values())) == 1 and len(votes) >= needed:
                gold[novel] = next(iter(votes.values()))
        return gold

    def progress(self) -> tuple[int, int]:
        """How many novels the current annotator has labelled, and how many there are to label."""
        included, mine = self.project.novels.included(), self.mine()
        return sum(novel.id in mine for novel in included), len(included)

    def set(self, novel: int, label: str | Label) -> None:
        given = Label(label) if isinstance(label, str) else label
        if given.label not in LABELS:
            raise Problem(f"“{given.label}” is no label. Use happy, not happy or unsure.")
        book = self.project.novels.get(novel)
        with self.project.edit(f"Label “{book.title}” as {given.label}"):
            given = replace(given, guideline=self.project.guideline.current().id)
            self.write(book.last.id, self.project.people.me().id, given)

    def write(self, text: int, annotator: int, given: Label) -> None:
        """Inside a step: anybody's label of a last volume."""
        revised = given.revised or any(
            self.project.decisions.was_made(kind, text, annotator) for kind in ("label", "first label")
        )
        row = (text, "", asdict(replace(given, revised=revised)))
        self.project.decisions.write("label", annotator, [row])
        if given.mode != ASSISTED and not revised:
            self.project.decisions.write("first label", annotator, [row])

    def withdraw(self, novel: int) -> None:
        book = self.project.novels.get(novel)
        with self.project.edit(f"Withdraw the label of “{book.title}”"):
            self.project.decide("label", [(book.last.id, "", None)])

    def remark(self, novel: int, remarks: Remarks) -> None:
        book = self.project.novels.get(novel)
        last, deleted = self.project.history.next_undo(), len(self.my_remarks(novel).note) - len(remarks.note)
        # A note is saved as it is typed, but undone as a whole. Deleting is a step of its own.
        goes_on = last and self._typing == (novel, last.id) and deleted <= _SLIP
        with self.project.edit(
            f"Edit the note on “{book.title}”", last.id if last and goes_on else None
        ) as step:
            self._typing = (novel, step) if deleted <= _SLIP else None
            self.project.decide(
                "remarks", [(book.last.id, "", None if remarks == Remarks() else asdict(remarks))]
            )

    def evidence(self, novel: int) -> dict[int, list[tuple[int, int]]]:
        """Annotator id to the passages that they marked, as offsets in the novel's text."""
        passages = defaultdict(list)
        for volume in self.project.novels.get(novel).volumes:
            for decision in self.project.decisions.read("evidence", volume.id):
                start, end = map(int, decision.subject.split("-"))
                passages[decision.annotator].append((volume.offset + start, volume.offset + end))
        return {annotator: sorted(spans) for annotator, spans in passages.items()}

    def mark_evidence(self, novel: int, start: int, end: int, marked: bool = True) -> None:
        book = self.project.novels.get(novel)
        volume = book.volume_at(start)
        start, end = start - volume.offset, min(end - volume.offset, volume.length)
        if not 0 <= start < end:
            raise Problem("No passage is selected. Select some of the text first.")
        with self.project.edit(f"{'Mark' if marked else 'Remove'} evidence in “{book.title}”"):
            self.project.decide("evidence", [(volume.id, f"{start}-{end}", marked or None)])

    def import_table(
        self, path: str | Path, annotator: str | None = None, overwrite: bool = True
    ) -> LabelImport:
        """Labels for which the table names no annotator become `annotator`'s, or else one's own.

        Without `overwrite`, a row that differs from its annotator's label or note is left out.
        """
        from engine.transfer.table_import import import_labels

        return import_labels(self.project, Path(path), annotator, overwrite)
