"""What can be counted of a question: an answer's share, that of several together, or a scale's mean."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from math import isfinite

from engine.codebook.questions import HAPPY, Answer, Question, id_of
from engine.errors import Problem
from engine.statistics import Estimate

MEAN = "mean"


@dataclass(frozen=True)
class Measure:
    name: str
    title: str
    weights: tuple[float, ...]  # what each answer counts for, from 0 to 1
    ends: tuple[float, float] | None = None  # of a scale whose mean this is

    def on_its_scale(self, part: Estimate) -> Estimate:
        low, high = self.ends or (0, 1)
        return Estimate(*(low + (high - low) * each for each in (part.value, part.low, part.high)))

    def figure(self, value: float) -> str:
        return f"{value:z.2f}".replace("-", "−") if self.ends else f"{value:.0%}"

    def gap(self, value: float) -> str:
        """A difference of shares is in percentage points."""
        value, digits = (value, 2) if self.ends else (100 * value, 0)
        # Whether an interval ends just above or just below zero must show.
        digits += bool(value) and not round(value, digits)
        return f"{value:+.{digits}f}".replace("-", "−")

    def text(self, estimate: Estimate) -> str:
        value, low, high = map(self.figure, (estimate.value, estimate.low, estimate.high))
        return value if estimate.low == estimate.high else f"{value} ({low} to {high})"


def measures_of(question: Question) -> list[Measure]:
    """Those of the single answers come first, in their order."""
    answers = question.answers
    found = [_share_of([one], answers) for one in answers]
    if len(happy := [one for one in answers if one.counts_as == HAPPY]) > 1:
        found.append(_share_of(happy, answers))
    if question.scale:
        low, *_, high = points = _points(question)
        name = "mean of the scale" if question.find(MEAN) else MEAN
        first, last = (
            f"{points[end]:g}" + f" ({answers[end].name})" * (f"{points[end]:g}" != answers[end].name)
            for end in (0, -1)
        )
        weights = tuple((each - low) / (high - low) for each in points)
        found.append(Measure(name, f"Mean answer, from {first} to {last}", weights, (low, high)))
    return found


def _share_of(counted: Sequence[Answer], answers: Sequence[Answer]) -> Measure:
    name = " or ".join(one.name for one in counted)
    return Measure(name, f"Share answered “{name}”", tuple(float(one in counted) for one in answers))


def _points(question: Question) -> list[float]:
    """The answers' own numbers if they are rising numbers, and otherwise 1, 2, 3 and so on."""
    with suppress(ValueError):
        points = [float(name.replace("−", "-")) for name in question.names]
        if all(map(isfinite, points)) and all(one < other for one, other in pairwise(points)):
            return points
    return list(range(1, len(question.answers) + 1))


def measure_named(question: Question, name: str | None) -> Measure:
    """Without a name: a scale's mean, all that counts as happy, or else the first answer."""
    known = measures_of(question)
    if name is None:
        happy = tuple(float(one.counts_as == HAPPY) for one in question.answers)
        return known[-1] if question.scale else next((one for one in known if one.weights == happy), known[0])
    wanted = id_of(question.name_of(question.find(name) or name))
    if found := next((each for each in known if id_of(each.name) == wanted), None):
        return found
    names = ", ".join(each.name for each in known)
    raise Problem(f"“{name}” cannot be counted for “{question.name}”. Choose one of: {names}.")
