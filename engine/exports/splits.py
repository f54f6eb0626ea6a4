"""Seeded train, validation and test splits that keep each author, and each work's editions, on one side."""

from collections.abc import Mapping, Sequence

import numpy as np

from engine.codebook.labels import HAPPY, NOT_HAPPY
from engine.learning.scores import author_groups
from engine.library.novel import Novel

SPLITS = ("train", "validation", "test")
_DRAWS = 300


def split(
    novels: Sequence[Novel],
    every: Sequence[Novel],
    gold: Mapping[int, str],
    shares: Sequence[float],
    seed: int,
) -> dict[int, str]:
    """Of many shuffles of the authors, the one whose novels and labels come closest to the shares.

    `every` novel of the project counts for the groups, since one that is left out can link two authors.
    The result does not depend on the order of import.
    """
    group_of = dict(zip((novel.id for novel in every), author_groups(every).tolist(), strict=True))
    numbers: dict[int, int] = {}
    for novel in sorted(novels, key=lambda novel: novel.last.hash):
        numbers.setdefault(group_of[novel.id], len(numbers))
    counts = np.zeros((len(numbers), 3))
    for novel in novels:
        counts[numbers[group_of[novel.id]]] += [
            1,
            gold.get(novel.id) == HAPPY,
            gold.get(novel.id) == NOT_HAPPY,
        ]

    # With too few authors for all three, a test split matters more than one for validation.
    filled = sorted([side for side in (0, 2, 1) if shares[side]][: len(counts)])
    wanted = np.array([shares[side] for side in filled]) / sum(shares[side] for side in filled)
    chance, best, least = np.random.default_rng(seed), [], np.inf
    for _ in range(_DRAWS):
        order = chance.permutation(len(counts))
        parts = np.split(order, _cuts(counts[order, 0], wanted))
        reached = np.array([counts[part].sum(axis=0) for part in parts])
        error = (np.abs(reached - np.outer(wanted, counts.sum(axis=0))) / wanted[:, None]).sum()
        if error < least:
            best, least = parts, error
    sides = {group: SPLITS[side] for side, part in zip(filled, best, strict=True) for group in part.tolist()}
    return {novel.id: sides[numbers[group_of[novel.id]]] for novel in novels}


def _cuts(sizes: np.ndarray, shares: np.ndarray) -> list[int]:
    """Where to cut a row of groups into parts of about these shares, none of them empty."""
    middles, cuts = (np.cumsum(sizes) - sizes / 2) / sizes.sum(), [0]
    for part, share in enumerate(np.cumsum(shares)[:-1], 1):
        cuts.append(
            int(np.clip(np.searchsorted(middles, share), cuts[-1] + 1, len(sizes) - len(shares) + part))
        )
    return cuts[1:]
