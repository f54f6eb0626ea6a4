"""A question's result in groups of novels, as figures, as a table and in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nlargest
from itertools import combinations
from typing import Any

from engine.errors import Problem
from engine.results.estimation import FEWEST_PICKS, difference
from engine.results.grouping import Key
from engine.results.measures import Measure
from engine.statistics import Estimate, Share
from engine.wording import counted

# What a group's figure rests on.
COUNTED, SAMPLED, GUESSED = "counted", "sampled", "guessed"
_MOST_COMPARED, _MOST_IN_A_SENTENCE = 4, 6


@dataclass(frozen=True)
class Group:
    name: str
    key: Key
    novels: list[int]
    authors: int
    labelled: Share | None = None  # of the labelled novels alone
    predicted: Share | None = None  # the mean probability of the novels without a label
    together: Share | None = None  # the result: of all its novels
    answers: dict[str, Estimate] | None = None  # the same for each answer
    basis: str = GUESSED
    picks: int = 0  # labelled novels that were picked by chance
    withheld: int = 0  # labels or suggestions that are not used, since they would be given away
    to_label: list[int] | None = None  # for a wanted precision
    reach: float | None = None  # half the interval's likely width after that, as a part of the scale
    unchecked: Estimate | None = None  # for a guess: the least and the most that these very novels allow

    @property
    def counts(self) -> str:
        labelled, novels = self.labelled.total if self.labelled else 0, len(self.novels)
        return counted(novels, "novel") + (f", {labelled:,} labelled" if labelled < novels else "")


@dataclass(frozen=True)
class Difference:
    one: str
    other: str
    estimate: Estimate  # the one less the other


@dataclass(frozen=True)
class Shares:
    field: str  # or both, with a comma
    groups: list[Group]
    without_value: int
    question: str
    wording: str
    answers: list[str]
    measure: Measure
    fields: list[str]  # as headings
    lacking: str  # why a novel is in no group
    authors: int
    corpus_only: bool
    unsure: int  # left out
    unsettled: int  # with labels but no gold, so they count as unlabelled
    hidden: int = 0  # others' labels that one has not seen. If there are any, no group has figures
    labels_saved: int = 0  # by the predictions
    within: float | None = None  # the wanted precision
    differences: Sequence[Difference] = ()

    @property
    def shown(self) -> list[Group]:
        return [group for group in self.groups if group.together]

    @property
    def by(self) -> str:
        return f", by {' and '.join(self.fields)}" if self.fields else ""

    def group(self, name: str) -> Group:
        if found := [each for each in self.groups if each.name.casefold() == name.casefold()]:
            return found[0]
        names = "; ".join(group.name for group in self.groups[:_MOST_IN_A_SENTENCE])
        raise Problem(f"There is no group “{name}”. Name one such as: {names}.")

    def compare(self, one: str, other: str) -> Difference:
        first, second = self.group(one), self.group(other)
        if first is second or not (
            first.together and first.unchecked and second.together and second.unchecked
        ):
            raise Problem("A difference takes two groups that have figures. Choose others.")
        found = difference((first.together, second.together), (first.unchecked, second.unchecked))
        return Difference(first.name, second.name, found)

    def usual_differences(self) -> list[Difference]:
        """Between the values of the last field, if it has only a few. `compare` takes any two groups."""
        if len({group.key[-1:] for group in self.groups}) > _MOST_COMPARED:
            return []
        alike: dict[Key, list[str]] = {}
        for group in self.shown:
            alike.setdefault(group.key[:-1], []).append(group.name)
        return [self.compare(*pair) for names in alike.values() for pair in combinations(names, 2)]

    def describe(self, found: Difference) -> str:
        gap, unit = found.estimate, "" if self.measure.ends else " percentage points"
        value, low, high = map(self.measure.gap, (gap.value, gap.low, gap.high))
        text = f"The difference of “{found.one}” from “{found.other}” is {value}{unit}"
        if gap.low == gap.high:
            return f"{text}."
        verdict = "includes" if gap.low <= 0 <= gap.high else "excludes"
        return f"{text} ({low} to {high}); the interval {verdict} zero."

    def sentence(self, compared: Difference | None = None) -> str:
        """For a paper: the figures of two groups that are compared, or else of the largest few."""
        shown, among = self.shown, ""
        largest = {group.key for group in nlargest(_MOST_IN_A_SENTENCE, shown, lambda each: len(each.novels))}
        groups = [group for group in shown if group.key in largest]
        if compared:
            groups = [self.group(compared.one), self.group(compared.other)]
        elif len(groups) < len(shown):
            among = f" (the {len(groups)} largest of {len(self.groups):,} groups)"
        if not groups:
            return ""
        what = self.measure.title[0].lower() + self.measure.title[1:] + "," * bool(self.measure.ends)
        figures = ", ".join(self._in_words(group, group.together) for group in groups if group.together)
        first = f"On the question “{self.wording}”{self.by}{among}, the {what} is {figures}."
        return " ".join(
            filter(None, [first, self.describe(compared) if compared else "", self.method(groups)])
        )

    def _in_words(self, group: Group, found: Estimate) -> str:
        value, low, high = map(self.measure.figure, (found.value, found.low, found.high))
        details = [
            "a guess" * (group.basis == GUESSED),
            f"{low} to {high}" * (found.low < found.high),
            group.counts,
        ]
        return f"{value}{f' for “{group.name}”' * bool(group.key)} ({'; '.join(filter(None, details))})"

    def method(self, groups: list[Group] | None = None) -> str:
        bases = {group.basis for group in groups or self.shown}
        said = [
            "The figures are of this corpus alone, with 95% intervals where some novels are unlabelled."
            if self.corpus_only
            else "The 95% intervals treat an author's novels as related."
        ]
        if SAMPLED in bases:
            is_aided = any(group.predicted for group in groups or self.shown if group.basis == SAMPLED)
            how = "a model's predictions, corrected by " if is_aided else ""
            name = " (prediction-powered inference)" if is_aided else ""
            said.append(f"Unlabelled novels are estimated from {how}a random sample of labels{name}.")
        if GUESSED in bases:
            said.append(
                "Where no random sample is labelled, the figure is an unchecked guess, and its interval "
                "allows the unlabelled novels any answer."
            )
        if self.unsure:
            said.append(f"Left out as undecidable: {counted(self.unsure, 'novel')}.")
        return " ".join(said)

    def notes(self, way_out: str = "Assisted mode uses every suggestion.") -> list[str]:
        """What the reader should know, and can change."""
        if self.hidden:
            return [
                f"The result is withheld. It would give away your colleagues' labels of "
                f"{counted(self.hidden, 'novel')} that you have not labelled."
            ]
        notes = []
        if guessed := sum(group.basis == GUESSED for group in self.shown):
            where = f"In {counted(guessed, 'group')}, fewer" if self.fields else "Fewer"
            notes.append(f"{where} than {FEWEST_PICKS} labelled novels are known to be a random draw.")
        if self.without_value:
            notes.append(f"{self.lacking} for {counted(self.without_value, 'novel')}.")
        if self.unsettled:
            notes.append(
                f"Counted as unlabelled until they have a gold label: {counted(self.unsettled, 'novel')}."
            )
        if withheld := sum(group.withheld for group in self.groups):
            notes.append(
                f"The suggestions for {counted(withheld, 'novel')} are not used, in groups so small or so "
                f"alike that they would be given away. {way_out}"
            )
        if self.labels_saved:
            notes.append(f"The suggestions are worth about {counted(self.labels_saved, 'label')} more.")
        return notes

    def to_label(self) -> list[int]:
        return [novel for group in self.groups for novel in group.to_label or ()]

    def plan(self) -> str:
        """What the wanted precision takes."""
        if self.within is None or self.hidden or not self.groups:
            return ""
        wanted, waiting = f"±{self._points(self.within)}", [group for group in self.groups if group.to_label]
        short = [group for group in self.groups if group.reach and group.reach > self.within]
        said = [] if waiting or short else [f"Every interval is within {wanted}."]
        if waiting:
            where = f" in {counted(len(waiting), 'group')}" if self.fields else ""
            more = counted(len(self.to_label()), "more novel")
            said.append(f"For {wanted}, label about {more}{where}, drawn at random.")
        if short:
            widest = self._points(max(group.reach or 0 for group in short))
            who = counted(len(short), "interval")
            said.append(
                f"Even with every novel labelled, {who} would be wider, up to ±{widest}. That takes more "
                + ("gold labels." if self.corpus_only else "novels by other authors, or larger groups.")
            )
        return " ".join(said)

    def _points(self, part: float) -> str:
        ends = self.measure.ends
        return f"{part * (ends[1] - ends[0]):.2f}" if ends else f"{100 * part:.0f} points"

    def table(self) -> list[list[Any]]:
        sources, hits = ("labelled", "predicted", "together"), self.measure.name
        value = "mean" if self.measure.ends else "share"
        figures = {"total": "novels", "hits": "sum" if self.measure.ends else hits, "value": value}
        figures |= {"low": "low", "high": "high"}
        header = [*self.fields, *(f"{source} {name}" for source in sources for name in figures.values())]
        answers = self.answers
        parts = (
            [(answer, part) for answer in answers for part in ("value", "low", "high")] if answers[2:] else []
        )
        header += ["withheld", "basis", "random picks", "authors"]
        header += [f"{answer}: {part.replace('value', 'share')}" for answer, part in parts]
        return [header] + [
            [
                *group.key,
                *(getattr(getattr(group, source), part, "") for source in sources for part in figures),
                *(group.withheld, group.basis if group.together else "", group.picks, group.authors),
                *(getattr(group.answers[answer], part) if group.answers else "" for answer, part in parts),
            ]
            for group in self.groups
        ]
