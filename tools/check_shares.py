"""How often the 95% intervals of Results hold the true share, and how many labels the predictions save.

    python -m tools.check_shares PROJECT [RUNS]

PROJECT has its novels labelled, and each prediction comes from a model that saw no label of that author.
A run hides all labels but a part, and estimates the first answer's share from that part and the predictions.
The true share is that of all labels. For novels like these, a run first draws the authors anew, with
replacement. The difference is between the older and the newer half.
"""

from collections import defaultdict

import numpy as np

from engine.learning.queues import RANDOM_EVERY
from engine.results.estimation import Sample, bases, difference, kinship
from engine.statistics import Estimate, Flags

DESIGNS = {"20 random": (20, 0), "40 random": (40, 0), "80 random": (80, 0), "default queue, 60": (60, 1)}


def _of_other_authors(authors: np.ndarray, chance: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    known = np.unique(authors)
    shelves = [np.flatnonzero(authors == author) for author in chance.choice(known, len(known))]
    return np.concatenate(shelves), np.repeat(np.arange(len(shelves)), list(map(len, shelves)))


def _label(whole: Sample, count: int, by_queue: bool, chance: np.random.Generator) -> tuple[Flags, Flags]:
    """Which novels get a label, and which of those by chance."""
    labelled, picked = np.zeros((2, len(whole.authors)), bool)
    shuffled, uncertain = chance.permutation(len(labelled)), np.argsort(whole.guesses().max(1))
    for turn in range(min(count, len(labelled))):
        is_random = not by_queue or turn % RANDOM_EVERY == 0
        order = shuffled if is_random else uncertain
        novel = order[labelled[order].argmin()]
        labelled[novel], picked[novel] = True, is_random
    return labelled, picked


def _holds(estimate: Estimate, true: float) -> bool:
    return estimate.low - 1e-9 <= true <= estimate.high + 1e-9


def simulate(
    whole: Sample, is_newer: Flags, design: str, beyond: bool, runs: int, chance: np.random.Generator
) -> dict[str, float]:
    """In `whole`, a novel without an answer is one whose reader cannot tell. Labelling it takes it out."""
    first, found = whole.answers[:, 0], defaultdict(list)
    true, true_gap = np.nanmean(first), np.nanmean(first[is_newer]) - np.nanmean(first[~is_newer])
    for _ in range(runs):
        rows, authors = np.arange(len(first)), whole.authors
        if beyond:
            rows, authors = _of_other_authors(authors, chance)
        corpus = whole.take(rows)
        labelled, picked = _label(corpus, *DESIGNS[design], chance)
        answers = np.where(labelled[:, None], corpus.answers, np.nan)
        kept = np.flatnonzero(corpus.is_labelled | ~labelled)
        seen, newer = Sample(answers, corpus.predictions, picked, authors).take(kept), is_newer[rows][kept]
        alike = kinship(seen) if beyond else None
        basis = bases([seen], alike)[0][0]
        blind = Sample(seen.answers, seen.predictions * np.nan, seen.is_random, seen.authors)
        estimate, plain = basis.estimate(), bases([blind], alike)[0][0].estimate()
        halves = [each[0] for each in bases([seen.take(np.flatnonzero(x)) for x in (newer, ~newer)], alike)]
        gap = difference([half.estimate() for half in halves], [half.unchecked() for half in halves])
        found["share"].append(_holds(estimate, true))
        found["difference"].append(_holds(gap, true_gap))
        found["width"].append(estimate.high - estimate.low)
        found["without"].append(plain.high - plain.low)
        found["saved"].append(basis.labels_saved())
    return {name: float(np.mean(values)) for name, values in found.items()}
