"""What two characters' names alone say about whether they are one person."""

from __future__ import annotations

from difflib import SequenceMatcher
from functools import cache
from itertools import product

from engine.characters.detection.lexicon import FEMALE, Lexicon
from engine.characters.detection.profiles import IMPOSSIBLE, Profile, Roles, name_odds

_ALIKE = 0.7


def twin_odds(one: Profile, other: Profile, later: int, roles: Roles) -> float:
    """`later` is 1 if the first enters the novel later, -1 if earlier, and else 0."""
    names = name_odds(one, other, roles)
    are_two_wives = one.after_mrs and other.after_mrs and one.after_mrs.isdisjoint(other.after_mrs)
    if names <= IMPOSSIBLE or (are_two_wives and is_wife(one) and is_wife(other)):
        return IMPOSSIBLE
    are_alike = _are_alike(one, other, roles.lexicon)
    # Brothers share a surname, and so do a mother and her daughter.
    are_kin = bool(one.surnames & other.surnames) and any(
        (is_wife(a) and b.is_called("unmarried"))
        or (a.givens and b.givens and a.givens.isdisjoint(b.givens) and not are_alike)
        for a, b in ((one, other), (other, one))
    )
    marries = not are_kin and (_may_marry(one, other, later) or _may_marry(other, one, -later))
    return (
        -4.3
        + 0.25 * max(names, -9)
        + 2.0 * (not one.words.isdisjoint(other.words) and not are_kin)
        + 2.5 * are_alike
        - 1.5 * are_kin
        + 1.5 * marries
    )


def _may_marry(wife: Profile, bride: Profile, later: int) -> bool:
    """A married name that takes over from a maiden name begins later in the novel."""
    return (
        is_wife(wife) and not is_wife(bride) and bride.gender == FEMALE and (not bride.surnames or later > 0)
    )


def is_wife(person: Profile) -> bool:
    return person.gender == FEMALE and person.kinds["married"] + person.kinds["noble"] > person.count / 2


def _are_alike(one: Profile, other: Profile, known: Lexicon) -> bool:
    ones, others = ([name.words[0] for name in list(each.names)[:2] if name.words] for each in (one, other))
    return any(known.is_nickname(a, b) or _are_spelt_alike(a, b) for a, b in product(ones, others) if a != b)


@cache
def _are_spelt_alike(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    is_clipped = len(short) > 1 and long.startswith(short)
    return is_clipped or (one[0] == other[0] and SequenceMatcher(None, one, other).ratio() >= _ALIKE)
