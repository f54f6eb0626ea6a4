"""How far annotators agree: on endings by their first blind labels, and on names."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from typing import Any

from engine.codebook.labels import HAPPY, LABELS, NOT_HAPPY
from engine.statistics import Estimate
from engine.team.coefficients import cohens_kappa, krippendorffs_alpha, raw_agreement
from engine.team.name_scores import NameScores
from engine.wording import counted

Names = Mapping[int, str]


def describe(estimate: Estimate | None, percent: bool = False) -> str:
    if estimate is None:
        return "undefined"
    value, low, high = (f"{each:.0%}" if percent else f"{each:z.2f}" for each in asdict(estimate).values())
    return f"{value} ({low} to {high})".replace("-", "−")


def describe_score(score: float | None) -> str:
    return "undefined" if score is None else f"{score:.2f}"


@dataclass(frozen=True)
class Pair:
    annotators: tuple[int, int]
    novels: int
    raw: Estimate | None
    kappa: Estimate | None


@dataclass(frozen=True)
class EndingAgreement:
    novels: int  # with two labels or more
    raw: Estimate | None
    alpha: Estimate | None
    pairs: list[Pair]


def ending_agreement(
    given: Iterable[Mapping[int, str]], labels: Sequence[str], names: Names
) -> EndingAgreement:
    """From each novel's labels by annotator. Any label that is not among `labels` counts as missing."""
    units = [{who: label for who, label in unit.items() if label in labels} for unit in given]
    units = [unit for unit in units if len(unit) > 1]
    met = Counter(pair for unit in units for pair in combinations(sorted(unit, key=names.__getitem__), 2))
    pairs = []
    for one, other in sorted(met, key=lambda pair: (names[pair[0]], names[pair[1]])):
        both = [(unit[one], unit[other]) for unit in units if one in unit and other in unit]
        pairs.append(Pair((one, other), len(both), raw_agreement(both, labels), cohens_kappa(both, labels)))
    values = [list(unit.values()) for unit in units]
    return EndingAgreement(
        len(units), raw_agreement(values, labels), krippendorffs_alpha(values, labels), pairs
    )


@dataclass(frozen=True)
class Agreement:
    """A figure is None where it is undefined."""

    annotators: Names
    with_unsure: EndingAgreement  # `unsure` is a third label
    without_unsure: EndingAgreement  # `unsure` is no label
    names: dict[tuple[int, int], NameScores]

    @classmethod
    def of(
        cls, given: Sequence[Mapping[int, str]], names: dict[tuple[int, int], NameScores], annotators: Names
    ) -> "Agreement":
        with_unsure = ending_agreement(given, LABELS, annotators)
        return cls(annotators, with_unsure, ending_agreement(given, (HAPPY, NOT_HAPPY), annotators), names)

    def sentences(self, names: Names | None = None) -> list[str]:
        """`names` replaces the annotators' names, by their ids."""

        def both(pair: tuple[int, int]) -> str:
            return " and ".join((names or self.annotators)[who] for who in pair)

        lines = []
        for title, found in (("with", self.with_unsure), ("without", self.without_unsure)):
            if found.novels:
                lines.append(
                    f"Endings, {title} unsure, on {counted(found.novels, 'novel')}: raw agreement "
                    f"{describe(found.raw, True)}, Krippendorff's alpha {describe(found.alpha)}."
                )
            lines += [
                f"{both(pair.annotators)}, {title} unsure, on {counted(pair.novels, 'novel')}: raw agreement "
                f"{describe(pair.raw, True)}, Cohen's kappa {describe(pair.kappa)}."
                for pair in found.pairs
            ]
        if lines:
            lines.append("These figures are of first blind labels, with 95% intervals.")
        else:
            lines.append("No novel has blind labels by two people, so agreement on endings is not known.")
        return lines + [
            f"Names, {both(pair)}, in {counted(scores.chapters, 'chapter')}: span F1 "
            f"{describe_score(scores.span_f1)}, B³ {describe_score(scores.b_cubed)}, leaving out "
            f"{counted(scores.accepted, 'mention')} that both accepted from the detector."
            for pair, scores in self.names.items()
        ]

    def as_dict(self, names: Names | None = None) -> dict[str, Any]:
        def both(pair: tuple[int, int]) -> dict[str, Any]:
            return {"annotators": [(names or self.annotators)[who] for who in pair]}

        def endings(found: EndingAgreement) -> dict[str, Any]:
            return asdict(found) | {"pairs": [asdict(pair) | both(pair.annotators) for pair in found.pairs]}

        return {
            "with_unsure": endings(self.with_unsure),
            "without_unsure": endings(self.without_unsure),
            "names": [both(pair) | scores.as_dict() for pair, scores in self.names.items()],
        }
