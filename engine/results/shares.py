"""The share of happy endings in groups of novels, and the mean arcs of the two kinds."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from engine.library.novel import Novel
from engine.results.discretion import SMALLEST_GROUP, countable
from engine.statistics import Floats, Share, share
from engine.text.language import language
from engine.wording import counted

DECADE, AUTHOR, LANGUAGE = STANDARD_FIELDS = ("decade", "author", "language")
FEWEST_ARCS = 2


class Ending(NamedTuple):
    """What is known of one novel's ending."""

    novel: Novel
    happy: float  # a label's 1 or 0, or else the model's probability
    is_labelled: bool
    hidden: bool


@dataclass(frozen=True)
class Group:
    name: str
    labelled: Share | None
    predicted: Share | None  # the mean probability of the novels without a label
    together: Share | None
    withheld: int  # left out so as not to give a label or a suggestion away

    @property
    def decade(self) -> int:
        """The first year, if the group is a decade."""
        return int(self.name.removesuffix("s"))


@dataclass(frozen=True)
class Shares:
    field: str
    groups: list[Group]  # decades in their order, anything else by size
    without_value: int

    def notes(self, way_out: str = "Assisted mode counts every suggestion.") -> list[str]:
        notes = []
        if self.without_value:
            lacking = "year" if self.field == DECADE else self.field
            notes.append(f"No {lacking} is known for {counted(self.without_value, 'novel')}.")
        if withheld := sum(group.withheld for group in self.groups):
            notes.append(
                f"Left out: {counted(withheld, 'novel')} that you have not labelled, in groups so small or "
                f"so alike that they would give an ending away. {way_out}"
            )
        return notes

    def table(self) -> list[list[Any]]:
        sources = ("labelled", "predicted", "together")
        figures = {"novels": "total", "happy": "hits", "share": "value", "low": "low", "high": "high"}
        header = [self.field, *(f"{source} {name}" for source in sources for name in figures), "withheld"]
        return [header] + [
            [
                group.name,
                *(
                    getattr(getattr(group, source), part, "")
                    for source in sources
                    for part in figures.values()
                ),
                group.withheld,
            ]
            for group in self.groups
        ]


def _value(novel: Novel, field: str) -> str:
    if field == DECADE:
        return "" if novel.year is None else f"{novel.year // 10 * 10}s"
    if field == LANGUAGE:
        return novel.language and language(novel.language).name
    return novel.author if field == AUTHOR else novel.fields.get(field, "")


def _one_a_work(endings: Iterable[Ending]) -> Iterable[Ending]:
    """Of several editions, one that the reader has labelled speaks for the work, or else any labelled one."""
    ranked = sorted(endings, key=lambda ending: (ending.is_labelled, not ending.hidden))
    return {ending.novel.work: ending for ending in ranked}.values()


def shares_by(field: str, endings: Iterable[Ending]) -> Shares:
    members: dict[str, list[Ending]] = defaultdict(list)
    for ending in _one_a_work(endings):
        members[_value(ending.novel, field).casefold()].append(ending)
    without_value = len(members.pop("", []))

    groups = [_group(_value(each[0].novel, field), each) for _, each in sorted(members.items())]
    if field == DECADE:
        groups.sort(key=lambda group: group.decade)
    else:
        groups.sort(key=lambda group: -group.together.total if group.together else 0)
    return Shares(field, groups, without_value)


def _group(name: str, endings: list[Ending]) -> Group:
    labelled = _counted([ending for ending in endings if ending.is_labelled])
    predicted = _counted([ending for ending in endings if not ending.is_labelled])
    both = labelled + predicted
    parts = (share(sum(values), len(values)) for values in (labelled, predicted, both))
    return Group(name, next(parts), next(parts), next(parts), len(endings) - len(both))


def _counted(endings: list[Ending]) -> list[float]:
    if not any(ending.hidden for ending in endings):
        return [ending.happy for ending in endings]
    happy, hidden = np.array([ending.happy for ending in endings]), np.array([e.hidden for e in endings])
    return happy[countable(hidden, happy >= 0.5)].tolist()


@dataclass(frozen=True)
class MeanArc:
    label: str
    novels: int
    mean: Floats
    reach: Floats  # of the 95% interval, to either side


def mean_arc(label: str, shown: list[Floats], hidden: list[Floats]) -> MeanArc | None:
    arcs = np.array(shown + hidden if len(hidden) >= SMALLEST_GROUP else shown)
    if len(arcs) < FEWEST_ARCS:
        return None
    error = arcs.std(axis=0, ddof=1) / np.sqrt(len(arcs))
    return MeanArc(label, len(arcs), arcs.mean(axis=0), _student(len(arcs) - 1) * error)


def _student(freedom: int) -> float:
    """Student's t for a 95% interval, within 2%. SciPy would take a second to load."""
    return 1.96 + 2.37 / freedom + 2.82 / freedom**2 + 2.56 / freedom**3 + 3 / freedom**4
