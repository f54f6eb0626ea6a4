"""What a merge brings, in counts alone: it never tells anybody's label."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from engine.team import kinds
from engine.team.identities import Doubt
from engine.wording import counted
from store.merging import Row

_TOPICS = {
    "remarks": "notes",
    "evidence": "evidence",
    "ending": "evidence",
    "bounds": "bounds",
    "volume": "bounds",
    "metadata": "details",
    "author": "details",
    "exclusion": "details",
    kinds.RULING: "rulings",
    "mention ruling": "rulings",
}
_UNCOUNTED = {"present", "guideline", "first label", kinds.SAME_PERSON, kinds.SAW_LABELS}


@dataclass(frozen=True)
class Contribution:
    """For how many novels a person's work of each sort is new or different."""

    annotator: str
    new_labels: int = 0
    changed_labels: int = 0
    withdrawn_labels: int = 0
    notes: int = 0
    evidence: int = 0
    names: int = 0
    bounds: int = 0
    details: int = 0
    rulings: int = 0

    @property
    def summary(self) -> str:
        labels = {"new": self.new_labels, "changed": self.changed_labels, "withdrawn": self.withdrawn_labels}
        others = {
            "notes": self.notes,
            "evidence": self.evidence,
            "names": self.names,
            "story bounds": self.bounds,
            "details": self.details,
            "rulings": self.rulings,
        }
        parts = [counted(count, f"{how} label") for how, count in labels.items() if count]
        parts += [f"{what} for {counted(count, 'novel')}" for what, count in others.items() if count]
        return ", ".join(parts)


def contribution(annotator: str, changes: Iterable[tuple[Row | None, Row]]) -> Contribution:
    """From pairs of what is here and what replaces it."""
    texts: dict[str, set[int]] = defaultdict(set)
    for old, new in changes:
        before = kinds.substance(old)
        if before == kinds.substance(new) or new.kind in _UNCOUNTED:
            continue
        if new.kind == "label":
            topic = "new_labels" if before is None else "changed_labels" if new.value else "withdrawn_labels"
        else:
            topic = _TOPICS.get(new.kind, "names")
        texts[topic].add(new.text)
    return Contribution(annotator, **{topic: len(found - {0}) or 1 for topic, found in texts.items()})


@dataclass(frozen=True)
class MergeReport:
    file: str
    changed: bool  # false if the project already holds all that the file has
    matched: int  # novels that both have
    added: int  # novels that come along
    contributions: list[Contribution]
    doubts: list[Doubt]
    remarks: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        if not self.changed:
            return f"{self.file} holds nothing new."
        added = f" and {counted(self.added, 'novel')} that {'is' if self.added == 1 else 'are'} new here"
        return (
            f"{self.file} has {counted(self.matched, 'novel')} of this project{added if self.added else ''}."
        )

    def sentences(self) -> list[str]:
        work = [f"{each.annotator}: {each.summary}." for each in self.contributions]
        return [self.summary, *work, *self.remarks]
