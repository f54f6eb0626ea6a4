"""How far annotators agree: on a question by their first blind labels, and on names."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np

from engine.codebook.labels import ASSISTED
from engine.codebook.questions import ENDING, UNSURE, Question, capitalised
from engine.statistics import Estimate, can_hide
from engine.team.coefficients import cohens_kappa, krippendorffs_alpha, raw_agreement
from engine.team.name_scores import NameScores
from engine.wording import counted

if TYPE_CHECKING:
    from engine.project import Project

Names = Mapping[int, str]
Given = Mapping[int, Mapping[int, str]]  # by novel and annotator
_SAW_OTHERS, _UNKNOWN = "after other labels", "unknown answer"
_REASONS = {
    ASSISTED: "given with the model's suggestion in view",
    _SAW_OTHERS: "given after seeing another label",
    _UNKNOWN: "with an answer that your codebook lacks",
}


def describe(estimate: Estimate | None, percent: bool = False) -> str:
    if estimate is None:
        return "undefined"
    value, low, high = (f"{each:.0%}" if percent else f"{each:z.2f}" for each in asdict(estimate).values())
    return f"{value} ({low} to {high})".replace("-", "−")


def describe_score(score: float | None) -> str:
    return "undefined" if score is None else f"{score:.2f}"


def name_sentences(scores: Mapping[tuple[int, int], NameScores], names: Names) -> list[str]:
    return [
        f"Names, {names[one]} and {names[other]}, in {counted(found.chapters, 'chapter')}: span F1 "
        f"{describe_score(found.span_f1)}, B³ {describe_score(found.b_cubed)}, leaving out "
        f"{counted(found.accepted, 'mention')} that both accepted from the detector."
        for (one, other), found in scores.items()
    ]


Table = list[list[int]]  # how many novels got the row's label from one reader and the column's from another


@dataclass(frozen=True)
class Pair:
    annotators: tuple[int, int]
    novels: int
    raw: Estimate | None
    kappa: Estimate | None
    confusion: Table | None  # the first annotator has the rows. None if it would give hidden labels away


@dataclass(frozen=True)
class LabelAgreement:
    novels: int  # with two labels or more
    raw: Estimate | None
    alpha: Estimate | None
    pairs: list[Pair]
    labels: list[str]  # the names of the tables' rows and columns
    ordered: bool  # a near miss counts for more than a far one

    @property
    def alpha_name(self) -> str:
        return f"Krippendorff's {'ordinal ' * self.ordered}alpha"

    @property
    def kappa_name(self) -> str:
        return f"Cohen's {'weighted ' * self.ordered}kappa"

    def confusion(self) -> Table | None:
        """Of all pairs, whoever gave which label: the same on both sides of the diagonal."""
        tables = [pair.confusion for pair in self.pairs if pair.confusion]
        if not tables or len(tables) < len(self.pairs):
            return None
        total = np.sum(tables, 0)
        return (total + total.T - np.diag(total.diagonal())).tolist()

    def most_confused(self) -> str:
        table = self.confusion() or []
        mixed = [(table[one][other], one, other) for one, other in combinations(range(len(table)), 2)]
        times, one, other = max(mixed, key=lambda each: each[0], default=(0, 0, 0))
        if not times:
            return ""
        return (
            f"Most often confused: “{self.labels[one]}” and “{self.labels[other]}”, {counted(times, 'time')}."
        )


def _label_agreement(
    given: Given, question: Question, labels: Sequence[str], names: Names, visible: Container[int]
) -> LabelAgreement:
    """Any label that is not among `labels` counts as missing."""
    units = {novel: {who: by[who] for who in by if by[who] in labels} for novel, by in given.items()}
    units = {novel: unit for novel, unit in units.items() if len(unit) > 1}
    met = {pair for unit in units.values() for pair in combinations(sorted(unit, key=names.__getitem__), 2)}
    # Unsure has no place on a scale.
    ordered, pairs = question.scale and UNSURE not in labels, []
    for one, other in sorted(met, key=lambda pair: (names[pair[0]], names[pair[1]])):
        both = {novel: (by[one], by[other]) for novel, by in units.items() if one in by and other in by}
        counts, shared = Counter(both.values()), list(both.values())
        table = [[counts[row, column] for column in labels] for row in labels]
        is_safe = can_hide(both[novel] for novel in both if novel not in visible)
        figures = raw_agreement(shared, labels), cohens_kappa(shared, labels, ordered)
        pairs.append(Pair((one, other), len(both), *figures, table if is_safe else None))
    values = [list(unit.values()) for unit in units.values()]
    figures = raw_agreement(values, labels), krippendorffs_alpha(values, labels, ordered)
    return LabelAgreement(len(units), *figures, pairs, list(map(question.name_of, labels)), ordered)


@dataclass(frozen=True)
class Agreement:
    """A figure is None where it is undefined."""

    annotators: Names
    question: Question
    with_unsure: LabelAgreement  # `unsure` is a further label
    without_unsure: LabelAgreement  # `unsure` is no label
    left_out: dict[str, Counter[int]]  # by reason and annotator: labels of shared novels that do not count
    names: dict[tuple[int, int], NameScores]

    @classmethod
    def of(
        cls, project: Project, question: Question, novels: set[int], names: dict[tuple[int, int], NameScores]
    ) -> Agreement:
        people = {person.id: person.name for person in project.people.all().values()}
        independent, visible = project.visibility.independent(question), project.visibility.labels(question)
        given = {novel: by for novel, by in independent.items() if novel in novels}
        left_out: dict[str, Counter[int]] = defaultdict(Counter)
        for novel, by in project.labels.of(question).all().items():
            first = given.get(novel, {})
            for who, label in by.items() if novel in novels and len(by.keys() | first.keys()) > 1 else ():
                if who not in first:
                    left_out[ASSISTED if label.mode == ASSISTED else _SAW_OTHERS][who] += 1
                elif first[who] not in (*question.ids, UNSURE):
                    left_out[_UNKNOWN][who] += 1
        with_unsure, without = (
            _label_agreement(given, question, labels, people, visible)
            for labels in ([*question.ids, UNSURE], question.ids)
        )
        return cls(people, question, with_unsure, without, dict(sorted(left_out.items())), names)

    def omissions(self, names: Names | None = None) -> list[str]:
        said = []
        for reason, counts in self.left_out.items():
            whose = sorted(f"{(names or self.annotators)[who]} {count:,}" for who, count in counts.items())
            said.append(
                f"Left out: {counted(counts.total(), 'label')} {_REASONS[reason]} ({', '.join(whose)})."
            )
        return said

    def sentences(self, names: Names | None = None) -> list[str]:
        """`names` replaces the annotators' names, by their ids."""

        def both(pair: tuple[int, int]) -> str:
            return " and ".join((names or self.annotators)[who] for who in pair)

        lines, subject = [], "endings" if self.question.id == ENDING else f"“{self.question.name}”"
        heading = capitalised(subject)
        for title, found in (("with", self.with_unsure), ("without", self.without_unsure)):
            if found.novels:
                lines.append(
                    f"{heading}, {title} unsure, on {counted(found.novels, 'novel')}: "
                    f"raw agreement {describe(found.raw, True)}, {found.alpha_name} {describe(found.alpha)}."
                )
            lines += [
                f"{both(pair.annotators)}, {title} unsure, on {counted(pair.novels, 'novel')}: raw agreement "
                f"{describe(pair.raw, True)}, {found.kappa_name} {describe(pair.kappa)}."
                for pair in found.pairs
            ]
        if lines:
            lines.append("These figures are of first blind labels, with 95% intervals.")
        else:
            lines.append(f"No novel has blind labels by two people, so agreement on {subject} is not known.")
        lines += filter(None, [self.with_unsure.most_confused(), *self.omissions(names)])
        return lines + name_sentences(self.names, names or self.annotators)

    def as_dict(self, names: Names | None = None) -> dict[str, Any]:
        def both(pair: tuple[int, int]) -> dict[str, Any]:
            return {"annotators": [(names or self.annotators)[who] for who in pair]}

        def labels(found: LabelAgreement) -> dict[str, Any]:
            return asdict(found) | {"pairs": [asdict(pair) | both(pair.annotators) for pair in found.pairs]}

        return {
            "question": self.question.name,
            "with_unsure": labels(self.with_unsure),
            "without_unsure": labels(self.without_unsure),
            "left_out": {reason: counts.total() for reason, counts in self.left_out.items()},
            "names": [both(pair) | scores.as_dict() for pair, scores in self.names.items()],
        }
