"""Tags in a team: the passages on which people differ, and how far each pair agrees."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container
from dataclasses import asdict, dataclass, field
from itertools import combinations
from statistics import fmean
from typing import TYPE_CHECKING, Any

from engine.codebook.questions import Question, capitalised
from engine.decisions.editions import span_subject
from engine.passages.labels import NO, SKIPPED, YES, PassageLabel, finder
from engine.statistics import Estimate
from engine.team.agreement import Names, describe
from engine.team.coefficients import cohens_kappa, raw_agreement
from engine.team.disagreement import PASSAGES, Disagreement, Side
from engine.wording import counted

if TYPE_CHECKING:
    from engine.project import Project


def disagreements(project: Project, tag: Question) -> list[Disagreement]:
    books, everyone, found = project.novels.by_id(), project.people.all(), []
    names = {YES: capitalised(tag.names[0]), NO: capitalised(tag.names[1]), SKIPPED: "Unsure"}
    for novel, tagging in sorted(project.tags.by_novel(tag).items()):
        visible = {each[:5] for each in tagging.visible}
        for span, labels, ruling, reason in tagging.disputes if books[novel].exclusion is None else ():
            volume = books[novel].volume_at(span[0])
            subject = span_subject(span[0] - volume.offset, span[1] - volume.offset, tag.id)
            is_hidden = any(each[:5] not in visible for each in labels)
            sides = [
                Side(
                    who,
                    everyone[who].name,
                    names[each.label],
                    tag.ids[each.label == NO],
                    each.comment,
                    (each.span,),
                )
                for each in labels
                for who in [each.annotator]
            ]
            found.append(
                Disagreement(
                    *(PASSAGES, novel, volume.id, subject, tag.name, tag.wording),
                    sides=() if is_hidden else tuple(sorted(sides, key=lambda side: side.name)),
                    ruling=ruling and ("Hidden" if is_hidden else names[ruling]),
                    places=(span,),
                    asked=tag,
                    reason="" if is_hidden else reason,
                    is_hidden=is_hidden,
                )
            )
    return found


@dataclass(frozen=True)
class TagPair:
    annotators: tuple[str, str]
    passages: int  # that both answered blind
    raw: Estimate | None
    kappa: Estimate | None
    both: int  # tagged by both
    only_one: int  # tagged by one, in a novel in which the other has answered too
    edges: float | None  # of the text that either marked in those tagged by both, the share that both did

    def sentence(self) -> str:
        edges = "" if self.edges is None else f" Where both did, their edges overlap by {self.edges:.0%}."
        return (
            f"{' and '.join(self.annotators)} both answered {counted(self.passages, 'passage')}: the same "
            f"answer {describe(self.raw, percent=True)}, Cohen's kappa {describe(self.kappa)}. In the "
            f"novels that both worked on, both tagged {self.both:,} and one only {self.only_one:,}.{edges}"
        )


@dataclass(frozen=True)
class TagAgreement:
    question: str
    pairs: list[TagPair]

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    def sentences(self) -> list[str]:
        nobody = f"No two people have answered “{self.question}” blind in the same novel yet."
        return [pair.sentence() for pair in self.pairs] or [nobody]


@dataclass
class _Compared:
    answers: list[tuple[str, str]] = field(default_factory=list)
    overlaps: list[float] = field(default_factory=list)
    tagged: int = 0

    def add(self, ones: list[PassageLabel], others: list[PassageLabel]) -> None:
        """Each label is matched with one of the other person's at most, and with one like it if possible."""
        find, taken = finder(others), set()
        for one in ones:
            if free := [each for each in find(one.span) if each not in taken]:
                taken.add(other := max(free, key=lambda each: (each.label == one.label, _overlap(one, each))))
                self.answers.append((one.label, other.label))
                self.overlaps += [_overlap(one, other)] * (one.label == other.label == YES)
        self.tagged += sum(each.label == YES for each in (*ones, *others))


def _overlap(one: PassageLabel, other: PassageLabel) -> float:
    starts, ends = (one.start, other.start), (one.end, other.end)
    return (min(ends) - max(starts)) / (max(ends) - min(starts))


def agreement(
    project: Project, tag: Question, novels: Container[int], names: Names | None = None
) -> TagAgreement:
    """Of what each said before seeing the other's answer."""
    names = names or {id: person.name for id, person in project.people.all().items()}
    compared: dict[tuple[str, str], _Compared] = defaultdict(_Compared)
    for novel, tagging in project.tags.by_novel(tag).items():
        by = defaultdict(list)
        for each in tagging.labels if novel in novels else ():
            if each.blind in (YES, NO):
                by[names[each.annotator]].append(each._replace(label=each.blind))
        for one, other in combinations(sorted(by), 2):
            compared[one, other].add(by[one], by[other])
    pairs = [
        TagPair(
            pair,
            len(found.answers),
            raw_agreement(found.answers, (YES, NO)),
            cohens_kappa(found.answers, (YES, NO)),
            len(found.overlaps),
            found.tagged - 2 * len(found.overlaps),
            fmean(found.overlaps) if found.overlaps else None,
        )
        for pair, found in sorted(compared.items())
    ]
    return TagAgreement(tag.name, pairs)
