"""Characters who may be in the cast twice, under two names."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from engine.characters.contexts import Values
from engine.characters.detection.lexicon import FEMALE, MALE
from engine.characters.detection.model import chance
from engine.characters.detection.profiles import IMPOSSIBLE
from engine.characters.likely_errors.forms import MOST_RIVALS, SCENE, Doubt, Forms, unit
from engine.characters.likely_errors.twin_odds import is_wife
from engine.characters.model import PERSON, ROLE

_CHARACTERS_COMPARED = 40
_PLAUSIBLE, _IN_DISGUISE = 0.025, 0.06
_WORTH_OFFERING = 0.06  # the chance that a lesser twin needs, since it gets a check of its own
_WELL_KNOWN = 60  # mentions, beyond which a second name would hardly go unnoticed
_BESIDE = 2000  # characters


def second_names(forms: Forms) -> Iterator[Doubt]:
    """Detection has joined the names that agree. Those left apart are brides, nicknames and disguises."""
    characters, sizes = forms.cast.characters, [len(own) for own in forms.mentions]
    ranked = forms.ranked[: 2 * _CHARACTERS_COMPARED]
    is_person = [one.kind in (PERSON, ROLE) for one in characters]
    is_own = [("same", one.key) in forms.settled for one in characters]
    asked = [n for n, one in enumerate(ranked) if n and sizes[one] > 1 and is_person[one] and not is_own[one]]
    ranks = [
        (n, m)
        for n in asked
        for m, other in enumerate(ranked[: min(n, _CHARACTERS_COMPARED)])
        if is_person[other] and not (is_own[other] and 2 * sizes[ranked[n]] > sizes[other])
    ]
    pairs = [(ranked[n], ranked[m]) for n, m in ranks]
    together, circles = _presence(forms)
    decided = defaultdict(set)
    seen = forms.names.take(~forms.names.undecided)
    for owner, alias in set(zip(seen.owners.tolist(), seen.aliases.tolist(), strict=True)):
        decided[owner].add(alias)
    places = [
        forms.names.starts[own[len(own) // 10]] / len(forms.prose.text) if len(own) else 0
        for own in forms.mentions
    ]
    brides, meetings = _brides(forms, ranked, together), forms.company.meetings(forms.names.owners)
    twins: dict[int, dict[int, float]] = defaultdict(dict)
    for (one, other), rank, company in zip(pairs, ranks, forms.odds(forms.names.owners, pairs), strict=True):
        a, b = forms.profiles[one], forms.profiles[other]
        # One person's two names share a sentence only where the novel explains them.
        if meetings[frozenset((one, other))] > 2 + sizes[one] / 40:
            continue
        # One name gives way to another, among the same people.
        takes_over = sizes[one] >= 25 and together[rank] < 0.25 and circles[rank] > 0.4
        takes_over |= circles[rank] > 0.1 and (_weds(forms, one, other) or _weds(forms, other, one))
        is_wed = brides.get(one) == other or brides.get(other) == one
        is_named_wife = is_wed and bool(a.after_mrs or b.after_mrs)
        if _stays_unwed(forms, one, other) or _stays_unwed(forms, other, one):
            continue
        if is_named_wife or _returns_as(forms, one, other) or _returns_as(forms, other, one):
            twins[one][other] = _IN_DISGUISE
        is_stranger = company < -3 and not takes_over and a.words.isdisjoint(b.words)
        # Who gives one name to two characters has told them apart.
        is_apart = (
            "apart",
            "\t".join(sorted((characters[one].key, characters[other].key))),
        ) in forms.settled
        if is_apart or decided[one] & decided[other]:
            twins[one].pop(other, None)
            continue
        if is_stranger:
            continue
        if (odds := forms.compare.twin_odds(a, b, _order(places[one] - places[other]))) > IMPOSSIBLE:
            odds += 1.5 * is_wed
            by_company = chance(odds + (max(company, 0) * 0.7 + 1 if takes_over else 0.7 * company))
            twins[one][other] = max(by_company, twins[one].get(other, 0))
    lesser: dict[int, dict[int, float]] = defaultdict(dict)
    for one, chances in twins.items():
        for other, each in chances.items():
            if each > _WORTH_OFFERING:
                lesser[other][one] = each
    for one in (ranked[n] for n in asked):
        # Lesser twins are offered too, but what they would mend counts for their own check.
        chances = {other: each for other, each in (twins[one] | lesser[one]).items() if each > _PLAUSIBLE}
        rivals = sorted(chances, key=lambda other: -chances[other])[:MOST_RIVALS]
        rivals = [other for other in rivals if chances[other] > chances[rivals[0]] / 12]
        is_joined = characters[one].key in forms.joined
        is_none = np.prod([1 - twins[one].get(other, 0) for other in rivals]) * (
            1 - _unplaced(forms, one) * (not is_joined)
        )
        wrong = (
            float(1 - is_none) * sizes[one] * (0.25 if forms.may_be_nobody(one) else 0.7 if is_joined else 1)
        )
        yield Doubt("same", one, forms.mentions[one], rivals, wrong, wrong)


def _returns_as(forms: Forms, earlier: int, later: int) -> bool:
    """Whether somebody vanishes, a like figure appears, and the old name comes up only beside the new."""
    one, other = forms.profiles[earlier], forms.profiles[later]
    if not (25 <= one.count < 3 * other.count < 9 * one.count and one.gender == other.gender != ""):
        return False
    old, new = forms.names.starts[forms.mentions[earlier]], forms.names.starts[forms.mentions[later]]
    late = old[old > new[len(new) // 30] - _BESIDE]
    is_beside = np.searchsorted(new, late + _BESIDE) > np.searchsorted(new, late - _BESIDE)
    is_titled = bool(one.titles and other.titles and not other.givens)
    return is_titled and 2 <= len(late) < len(old) / 8 and is_beside.mean() > 0.7


def _presence(forms: Forms) -> tuple[Values, Values]:
    """For the leading characters: how far two are in the same scenes, and have the same circle."""
    leading = forms.ranked[: 2 * _CHARACTERS_COMPARED]
    scenes = forms.names.starts // SCENE
    seen = np.zeros((len(forms.mentions), scenes[-1] + 1))
    for character in leading:
        own = forms.mentions[character]
        seen[character] = np.sqrt(np.bincount(scenes[own], ~forms.company.spoken[own], seen.shape[1]))
    seen = unit(seen[leading])
    together = seen @ seen.T
    circles = together[:, :_CHARACTERS_COMPARED].copy()
    np.fill_diagonal(circles, 0)
    circles = unit(circles - circles.mean(0))
    return together, circles @ circles.T


def _stays_unwed(forms: Forms, maiden: int, wife: int) -> bool:
    """Whether she is still called `Miss` again and again once the wife is well established."""
    own, married = forms.as_maiden[maiden], forms.mentions[wife]
    return is_wife(forms.profiles[wife]) and (own > married[len(married) // 4]).sum() > 3 + len(own) / 6


def _weds(forms: Forms, bride: int, wife: int) -> bool:
    """Whether a maiden name all but ends where a married name begins."""
    if not (forms.profiles[bride].is_called("unmarried") and is_wife(forms.profiles[wife])):
        return False
    before, after = forms.mentions[bride], forms.mentions[wife]
    return (
        len(before) > 4 and 0 < after[len(after) // 6] - before[-1 - len(before) // 6] < len(forms.names) / 3
    )


def _brides(forms: Forms, ranked: list[int], together: Values) -> dict[int, int]:
    """For each `Mrs. Vey`, the woman of another name with whom a Mr. Vey is seen most."""
    profiles, brides = [forms.profiles[character] for character in ranked], {}
    women = [n for n, one in enumerate(profiles) if one.gender == FEMALE and one.givens and not is_wife(one)]
    for n, wife in enumerate(profiles):
        if not is_wife(wife) or wife.givens - wife.after_mrs:
            continue
        men = [m for m, one in enumerate(profiles) if one.gender == MALE and one.surnames & wife.surnames]
        men = [m for m in men if profiles[m].givens & wife.after_mrs] or men
        strangers = [
            m
            for m in women
            if not (profiles[m].surnames & wife.surnames and profiles[m].is_called("unmarried"))
        ]
        if strangers and men:
            brides[ranked[n]] = ranked[strangers[together[men[0], strangers].argmax()]]
    return brides


def _unplaced(forms: Forms, character: int) -> float:
    """The chance that somebody is in the cast twice although nothing says as whom."""
    profile, own = forms.profiles[character], forms.mentions[character]
    if is_wife(profile) and profile.after_mrs:
        base = 0.4  # `Mrs. John Vey` mostly has a name of her own too.
    elif profile.givens and profile.surnames:
        base = 0.03
    else:
        base = (
            0.2 if not profile.words or profile.is_called("kin") or profile.is_called("unmarried") else 0.08
        )
    # Who is spoken to is present, and so has another name if the narrator hardly uses this one.
    spoken, called = forms.company.spoken[own].mean(), forms.company.called[own].mean()
    is_absent = 1 - 0.6 * spoken**3 * min(1, called**2 if profile.surnames else 4 * called)
    # A lone given name that is often called out is a pet name, though the narrator may borrow it.
    is_absent = min(is_absent, 1 - 0.6 * called * bool(profile.givens and not profile.surnames))
    return (1 - (1 - base * (0.45 + 0.7 * spoken)) * is_absent) / (1 + (len(own) / _WELL_KNOWN) ** 2)


def _order(later: float) -> int:
    """1 if somebody comes into the novel clearly later than another, -1 if earlier, and else 0."""
    return int(later > 0.05) - int(later < -0.05)
