"""Names that may have been given to the wrong character, or may be nobody's."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from engine.characters.contexts import OLDER, PLAIN, YOUNGER, Numbers
from engine.characters.detection.lexicon import FEMALE
from engine.characters.detection.model import chance
from engine.characters.detection.names import Name
from engine.characters.detection.profiles import Profile, rivalry
from engine.characters.likely_errors.forms import MIXED, MOST_RIVALS, Doubt, Forms, gender_of
from engine.characters.model import DOUBTFUL, PERSON

# Chances that a proposed mention is wrong: with a name that somebody else has too, with an epithet that sets
# it apart, and where the detector doubts it.
_SHARED, _SET_APART, _DOUBTFUL = 0.06, 0.12, 0.25
_NOBODY, _NOBODY_ELSEWHERE = 0.25, 0.7
# What is left of those chances once an answer has covered a mention.
_LEFT_BY_ANSWER = 0.15
# The share of a mixed name's wrong mentions that one answer mends.
_MENDED = 0.6


def nobodies(forms: Forms) -> Iterator[Doubt]:
    for character in filter(forms.may_be_nobody, forms.ranked):
        own, is_suspect = (
            forms.mentions[character],
            forms.cast.characters[character].key in forms.cast.suspects,
        )
        is_likely = forms.cast.characters[character].kind != PERSON
        wrong = len(own) * (_NOBODY_ELSEWHERE if is_suspect else _NOBODY / (1 + 2 * is_likely))
        yield Doubt("person", character, own, [], wrong, wrong)


def mixed_names(forms: Forms) -> Iterator[Doubt]:
    """A form may be somebody else's altogether, or here and there."""
    names, misplaced = forms.names, _misplaced(forms) if forms.form_names else {}
    bearers = defaultdict(list)
    decided = np.column_stack([forms.words, forms.titles, names.owners])[~names.undecided]
    lessons = Counter(zip(*decided[:, :2].T.tolist(), strict=True))
    for word, title, owner in np.unique(decided, axis=0).tolist():
        bearers[word, title].append(owner)
    for form, own in enumerate(forms.by_form):
        waiting, owner = own[names.undecided[own]], forms.owner_of(own)
        if not len(waiting) or forms.may_be_nobody(owner):
            continue
        whole, rivals, sharers = misplaced.get(form, (0.0, [], 0))
        name = forms.words[own[0]], forms.titles[own[0]]
        known = bearers[name]
        rivals = [one for one in dict.fromkeys([*known, *rivals]) if one != owner][:MOST_RIVALS]
        hinted, seen = names.hinted[waiting], len(own) - len(waiting)
        # Somebody who is hardly named has no large share in a frequent name.
        shared = min(_SHARED, 0.3 * sharers / len(own))
        risks = np.where(names.status[waiting] == DOUBTFUL, _DOUBTFUL, shared)
        # What a person has looked at speaks for the rest.
        risks *= np.where(hinted, _LEFT_BY_ANSWER, 1) * 3 / (3 + seen)
        risks = np.maximum(risks, names.risks[waiting] * np.where(hinted, 0.5, 1))
        whole *= not (seen or hinted.any())
        wholly, scattered = whole * len(waiting), (1 - whole) * risks.sum()
        is_mixed = len(known) > 1 or names.risks[waiting].mean() > MIXED
        if wholly + scattered:
            # Each round on a mixed name mends less than the one before.
            gain = wholly + _MENDED * scattered / (1 + lessons[name] / 8) ** 1.5
            yield Doubt("who", owner, waiting, rivals, wholly + scattered, gain, is_mixed)
        if forms.epithets[waiting].any():
            yield from _set_apart(forms, waiting[~hinted], rivals, bool(sharers))


def _set_apart(forms: Forms, waiting: Numbers, rivals: list[int], is_shared: bool) -> Iterator[Doubt]:
    """`little Arthur` may be a son, above all where there is an `old Arthur` or a `Mr. Arthur Vey`."""
    if not len(waiting):
        return
    same_name, owner = forms.words == forms.words[waiting[0]], forms.owner_of(waiting)
    kinds = forms.profiles[owner].kinds
    is_grown = kinds["plain"] + kinds["married"] + kinds["knight"] > len(forms.mentions[owner]) / 4
    for epithet in set(forms.epithets[waiting].tolist()) - {PLAIN}:
        marked, opposed = (
            same_name & (forms.epithets == each) for each in (epithet, YOUNGER + OLDER - epithet)
        )
        apart = waiting[marked[waiting]]
        # Of `old Arthur` and `young Arthur`, one check is enough, and the younger is the newcomer.
        is_elder = epithet == OLDER and opposed.sum() > 2
        if len(apart) < len(waiting) and forms.names.undecided[marked].all() and not is_elder:
            signs = 3 * (opposed.sum() > 2) + is_shared + 2 * (is_grown and epithet == YOUNGER)
            wrong = len(apart) * _SET_APART * (0.5 + signs)
            # It may show that the plain name is mixed too.
            yield Doubt("who", owner, apart, rivals, wrong, wrong * (1 + (signs > 1)))


def _misplaced(forms: Forms) -> dict[int, tuple[float, list[int], int]]:
    """For each form: the chance that it is misplaced, its rivals, and the mentions of its sharers."""
    bearers, cases = defaultdict(list), {}
    families = {
        forms.profiles[one].names.most_common(1)[0][0].words: one
        for one in forms.ranked
        if forms.profiles[one].is_family
    }
    for character in forms.ranked:
        for word in forms.profiles[character].words | forms.profiles[character].titles:
            bearers[word].append(character)
    for form, own in enumerate(forms.by_form):
        name, owner = forms.form_names[form], forms.owner_of(own)
        if len(own) < 2 or name.is_family or not forms.names.undecided[own].any():
            continue
        is_given = bool(_alone(forms, name, "").givens)
        profile = _alone(forms, name, gender_of(name) or forms.profiles[owner].gender * is_given)
        sharing = {other for word in name.words or [name.title_word] for other in bearers[word][:6]}
        others = sharing.union(forms.ranked[: 8 * (len(own) >= 8 and form != forms.main_form[owner])])
        priors = {other: forms.compare.name_odds(profile, forms.profiles[other]) for other in sorted(others)}
        if profile.surnames and not (name.title or profile.givens):
            # Women seldom go by their surname alone.
            priors = {one: odds - 3 * (forms.profiles[one].gender == FEMALE) for one, odds in priors.items()}
        sharers = sum(len(forms.mentions[one]) for one in sharing - {owner} if priors[one] > -3)
        sharers *= len(name.words) < 2
        own_odds = _attested(forms, name, owner, sharers > len(own) / 20)
        if (reference := _reference(forms, form, owner)) != form:
            own_odds -= rivalry(profile, _alone(forms, forms.form_names[reference], profile.gender))
        priors = {one: odds for one, odds in priors.items() if odds > -6}
        cases[form] = priors | {owner: own_odds}, sharers
    pairs = [(form, _reference(forms, form, one)) for form, (priors, _) in cases.items() for one in priors]
    company, found = iter(forms.odds(forms.form_ids, pairs)), {}
    for form, (priors, sharers) in cases.items():
        odds = {character: prior + next(company) for character, prior in priors.items()}
        owner = forms.owner_of(forms.by_form[form])
        own_odds = odds.pop(owner)
        rivals = [one for one in sorted(odds, key=lambda one: -odds[one]) if odds[one] > -4]
        # Somebody who is not in the cast yet has even odds.
        whole = min(chance(max([0.0, *odds.values()]) - own_odds), 0.6)
        if form == _reference(forms, form, owner):
            whole = 0.1 * bool(sharers) * (forms.names.status[forms.by_form[form]] == DOUBTFUL).mean()
        elif form == forms.main_form[owner]:
            whole = min(
                whole, 0.25 if forms.form_names[form].title and forms.form_names[form].words else 0.02
            )
        name = forms.form_names[form]
        # Somebody who is not known by this name at all needs more to be offered for it.
        rivals = [
            one
            for one in rivals
            if odds[one] > -1.5 or not forms.profiles[one].words.isdisjoint(name.words) or not name.words
        ]
        if not name.title and name.words in families:
            rivals.insert(MOST_RIVALS - 1, families[name.words])
        found[form] = whole, rivals[:MOST_RIVALS], sharers
    return found


def _reference(forms: Forms, form: int, character: int) -> int:
    """The form of a character's to compare this with: their main one, or for that their given name.

    A `Mr. Vey` whose given name is never told is easily taken for his son `Tom`.
    """
    if form != forms.main_form[character] or _alone(forms, forms.form_names[form], "").givens:
        return forms.main_form[character]
    own = np.unique(forms.form_ids[forms.mentions[character]]).tolist()
    given = [
        other
        for other in own
        if len(forms.by_form[other]) >= 8 and _alone(forms, forms.form_names[other], "").givens
    ]
    return max(given, key=lambda other: len(forms.by_form[other]), default=form)


def _alone(forms: Forms, name: Name, gender: str) -> Profile:
    return forms.compare.profile(gender, (name, forms.compare.roles.counts[name]))


def _attested(forms: Forms, name: Name, owner: int, is_shared: bool) -> float:
    """The log odds that a name is that of the character to whom it was given."""
    full = [other for other in forms.profiles[owner].names if other.words[1:]]
    if not name.words:
        return 0.5
    if any(name.words[:1] == other.words[:1] for other in full):
        return 3.0 if is_shared else 5.5
    return 1.5 if is_shared else 4.0 if any(name.words[-1] == other.words[-1] for other in full) else 2.5
