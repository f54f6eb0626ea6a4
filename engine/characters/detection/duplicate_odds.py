"""The log odds that two characters whom detection kept apart are one person after all.

What the names say counts for little here. Detection has joined those that agree, so the people who
are left in two parts are those whose names disagree: brides, nicknames, false names, misspellings.
"""

from difflib import SequenceMatcher
from itertools import product

import numpy as np
from numpy.typing import NDArray

from engine.characters.detection.lexicon import FEMALE, Lexicon
from engine.characters.detection.profiles import IMPOSSIBLE, Profile, Roles, name_odds

Places = NDArray[np.float64]
_ALIKE = 0.7


def twin_odds(
    one: Profile, other: Profile, places: tuple[Places, Places], company: float, roles: Roles
) -> float:
    """`places` are where each is mentioned, as shares of the text."""
    names = name_odds(one, other, roles)
    if names <= IMPOSSIBLE:
        return IMPOSSIBLE
    marries = _may_marry(one, other, *places) or _may_marry(other, one, *reversed(places))
    return (
        -4.3
        + 0.7 * max(company, -3)
        + 0.25 * max(names, -9)
        + 2.0 * (not one.words.isdisjoint(other.words))
        + 2.5 * _are_alike(one, other, roles.lexicon)
        + 1.5 * marries
    )


def _may_marry(wife: Profile, bride: Profile, wifes: Places, brides: Places) -> bool:
    """A married name that takes over from a maiden name begins later in the novel."""
    if not _is_wife(wife) or _is_wife(bride) or bride.gender != FEMALE:
        return False
    return not bride.surnames or wifes[len(wifes) // 10] > brides[len(brides) // 10] + 0.05


def _is_wife(person: Profile) -> bool:
    return person.gender == FEMALE and person.kinds["married"] + person.kinds["noble"] > person.count / 2


def _are_alike(one: Profile, other: Profile, lexicon: Lexicon) -> bool:
    ones, others = (
        [name.words[0] for name, _ in each.names.most_common(2) if name.words] for each in (one, other)
    )
    return any(
        lexicon.is_nickname(a, b) or (a[0] == b[0] and SequenceMatcher(None, a, b).ratio() >= _ALIKE)
        for a, b in product(ones, others)
        if a != b
    )
