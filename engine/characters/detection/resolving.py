"""Decide each mention of a name that fits several people from who else is named around it."""

import numpy as np
from numpy.typing import NDArray

from engine.characters.detection.cooccurrence import Numbers
from engine.characters.detection.grouping import Grouping

# How far before and after a mention to look, in characters, and how much each reach counts.
_REACHES = [(1200, 300, 0.3), (8000, 4000, 0.3), (50_000, 50_000, 0.25)]
_ANYWHERE = 0.15
# Of somebody who is seldom named otherwise, little is known: so many mentions count as being everywhere.
_UNSEEN = 4
_SURE = 0.8


def resolve(grouping: Grouping, starts: Numbers) -> tuple[Numbers, NDArray[np.bool_]]:
    """For each mention, its person's index in `grouping.people` and whether that is in doubt."""
    numbers = {person: number for number, person in enumerate(grouping.people)}
    bearers = [grouping.bearers[name] for name in grouping.numbers]
    usual = np.array([numbers[next(iter(people))] for people in bearers], np.intp)[grouping.name_ids]
    owners, doubtful = usual.copy(), np.zeros(len(starts), bool)
    for name_id, people in enumerate(bearers):
        if len(people) == 1:
            continue
        shared = grouping.name_ids == name_id
        choices = np.array([numbers[person] for person in people])
        anchors = [starts[(usual == one) & ~shared] for one in choices]
        presence = np.array([_presence(starts[shared], own, starts[-1] - starts[0] + 1) for own in anchors])
        # A name used hundreds of times is not, to any extent, that of somebody named once or twice.
        room = [1, *(min(1, len(own) / (2 + shared.sum() / 5)) for own in anchors[1:])]
        odds = np.minimum([*people.values()], 20)
        chances = _chances(presence, np.exp(odds - odds.max()) * room)
        owners[shared], doubtful[shared] = choices[chances.argmax(0)], chances.max(0) < _SURE
    return owners, doubtful


def _presence(places: Numbers, anchors: Numbers, length: int) -> NDArray[np.float64]:
    """How much denser than on average somebody's other mentions are around each place."""
    density = np.full(len(places), _ANYWHERE)
    for before, after, weight in _REACHES:
        near = np.searchsorted(anchors, places + after) - np.searchsorted(anchors, places - before)
        density += weight * (near * max(1, length / (before + after)) + _UNSEEN) / (len(anchors) + _UNSEEN)
    return density


def _chances(presence: NDArray[np.float64], expected: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each person's share of the name starts from their odds and is re-estimated from the mentions."""
    shares = expected = expected / expected.sum()
    for _ in range(4):
        chances = presence * shares[:, None]
        chances /= chances.sum(0)
        shares = 0.3 * chances.mean(1) + 0.7 * expected
    return chances
