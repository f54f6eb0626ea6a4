"""Names that may pass from a parent to a child."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from engine.characters.contexts import YOUNGER, Numbers, Prose, Values
from engine.characters.detection.model import chance
from engine.characters.likely_errors.forms import MIXED, SCENE, Doubt, Forms, unit
from engine.characters.model import ALLUSION, GROUP
from engine.characters.words import listed

_FEWEST_FOR_A_TURN, _TURNS_TRIED = 50, 30
_EVENTS = ("deaths", "births")


def turns(forms: Forms) -> Iterator[Doubt]:
    """Where a name may pass to a child. The mentions at stake are those after that place."""
    for character in forms.ranked[:10]:
        own, one = forms.mentions[character], forms.cast.characters[character]
        is_settled = ("turn", one.key) in forms.settled or one.kind in (GROUP, ALLUSION)
        if len(own) < _FEWEST_FOR_A_TURN or is_settled or forms.names.risks[own].mean() > MIXED:
            continue
        odds, cut = _best_turn(forms, own)
        ids = forms.form_ids[own]
        # A name that was all but dropped at the turn still means the earlier bearer.
        is_earlier = np.bincount(ids[:cut], minlength=ids.max() + 1) / cut > 4 * np.bincount(
            ids[cut:], minlength=ids.max() + 1
        ) / (len(own) - cut)
        later = own[cut:][~is_earlier[ids[cut:]] & forms.names.undecided[own[cut:]]]
        # A change of name is no turn: it takes one name that is borne before and after.
        sides = (
            np.bincount(forms.words[side], minlength=forms.words.max() + 1) for side in (own[:cut], later)
        )
        wrong = min(chance(odds), 0.5) * min(cut, len(later), 2 * np.minimum(*sides).sum())
        words = forms.profiles[character].words
        rivals = [
            other for other in forms.ranked if other != character and words & forms.profiles[other].givens
        ]
        if wrong:
            yield Doubt("turn", character, later, rivals[:1], wrong, wrong)


def _best_turn(forms: Forms, own: Numbers) -> tuple[float, int]:
    """The log odds of the likeliest turn, and how many of the mentions come before it."""
    names = forms.names
    starts, others = names.starts[own], names.owners != forms.owner_of(own)
    near = forms.prose.neighbours(starts, names.starts[others], names.owners[others])
    is_form = np.equal.outer(forms.form_ids[own], np.unique(forms.form_ids[own]))
    narrated = np.flatnonzero(~forms.company.spoken[own])
    gaps = np.zeros(len(own))
    gaps[narrated[1:]] = np.diff(starts[narrated]) / len(forms.prose.text)
    edge = max(len(own) // 25, 10)
    cuts = np.union1d(np.linspace(edge, len(own) - edge, _TURNS_TRIED).astype(int), np.argsort(-gaps)[:4])
    cuts = cuts[(edge <= cuts) & (cuts <= len(own) - edge)]

    def change(columns: Values) -> Values:
        before = np.cumsum(columns, axis=0)[cuts - 1]
        return 1 - (unit(before) * unit(columns.sum(0) - before)).sum(1)

    def rise(flags: Values) -> Values:
        before = np.cumsum(flags)[cuts - 1]
        return np.log((flags.sum() - before + 1) / (before * (len(own) - cuts) / cuts + 1)).clip(0, 2.5)

    def density(places: Numbers) -> Values:
        around = np.searchsorted(places, starts[cuts - 1] + SCENE) - np.searchsorted(
            places, starts[cuts - 1] - SCENE
        )
        return np.log((around + 2) / (len(places) * 2 * SCENE / len(forms.prose.text) + 2))

    deaths, births = (density(places).clip(0, 1.2) for places in _life_events(forms.prose))
    odds = (
        -8.3
        + 3.5 * change(near)
        + 3.0 * change(np.sqrt(is_form * 1.0)) ** 0.5
        + 6.0 * gaps[cuts].clip(max=0.25)
        + 0.7 * rise(forms.epithets[own] == YOUNGER)
        + 0.7 * (deaths + births)
        + 1.5 * np.minimum(deaths, births)
    )
    return float(odds.max()), int(cuts[odds.argmax()])


@lru_cache(1)
def _life_events(prose: Prose) -> list[Numbers]:
    """Where deaths are spoken of, and where births."""
    events = ([prose.phrases.find(word)[:, 0] for word in listed(kind, prose.language)] for kind in _EVENTS)
    return [np.sort(np.concatenate([np.zeros(0, np.int64), *places])) for places in events]
