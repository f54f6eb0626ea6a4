"""The mean emotion arc of a kind of novel."""

from dataclasses import dataclass

import numpy as np

from engine.statistics import SMALLEST_GROUP, Floats

FEWEST_ARCS = 2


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
