"""Where a cast, as it stands, is most likely to be wrong, and by how many mentions.

The chances are set by judgement, not fitted. `docs/figures.md` says how well they hold.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from difflib import SequenceMatcher
from functools import cache, cached_property, lru_cache, partial
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from engine.characters.contexts import OLDER, PLAIN, YOUNGER, Contexts, Numbers, Prose, Values
from engine.characters.detection.cooccurrence import Company
from engine.characters.detection.lexicon import FEMALE, MALE, Lexicon, lexicon
from engine.characters.detection.model import chance, model
from engine.characters.detection.names import Name, parse_name
from engine.characters.detection.profiles import IMPOSSIBLE, Profile, Roles, name_odds, rivalry
from engine.characters.model import ALLUSION, DOUBTFUL, GROUP, PERSON, ROLE, NovelCast
from engine.characters.teaching import name_groups
from engine.characters.words import can_find, listed

_CHARACTERS_COMPARED = 40
_MOST_RIVALS = 3
# Chances that a proposed mention is wrong: with nothing against it, with a name that somebody else has too,
# with an epithet that sets it apart, and where the detector doubts it.
_UNSUSPECTED, _SHARED, _SET_APART, _DOUBTFUL = 0.002, 0.06, 0.12, 0.25
_NOBODY, _NOBODY_ELSEWHERE = 0.25, 0.7
# What is left of those chances once an answer has covered a mention.
_LEFT_BY_ANSWER = 0.15
# The share of a mixed name's wrong mentions that one answer mends.
_MENDED = 0.6
# Corrections have shown a name to be mixed if they leave so much of it in doubt.
_MIXED = 0.04
_PLAUSIBLE, _IN_DISGUISE = 0.025, 0.06
_WORTH_OFFERING = 0.06  # the chance that a lesser twin needs, since it gets a check of its own
_WELL_KNOWN = 60  # mentions, beyond which a second name would hardly go unnoticed
_ALIKE = 0.7
_SCENE, _BESIDE = 10_000, 2000  # characters
_FEWEST_FOR_A_TURN, _TURNS_TRIED = 50, 30


class Doubt(NamedTuple):
    kind: Literal["same", "who", "turn", "person"]
    character: int
    mentions: Numbers  # those at stake, as positions among the names
    rivals: list[int]
    wrong: float  # how many mentions are expected to be wrong for this reason
    gain: float  # how many of them an answer should mend
    is_mixed: bool = False  # decisions have shown that the name means several people


@lru_cache(1)
def _company(prose: Prose, starts: bytes, ends: bytes) -> Company:
    """Most answers move mentions between characters and leave their places as they are."""
    first, last = (np.frombuffer(edge, np.int64) for edge in (starts, ends))
    return Company(prose.flowed, first, last, lexicon(prose.language), prose.speech)


@lru_cache(1)
def _life_events(prose: Prose) -> list[Numbers]:
    """Where deaths are spoken of, and where births."""
    events = ([prose.phrases.find(word)[:, 0] for word in listed(kind, prose.language)] for kind in _EVENTS)
    return [np.sort(np.concatenate([np.zeros(0, np.int64), *places])) for places in events]


_EVENTS = ("deaths", "births")
_parse = lru_cache(5000)(parse_name)


class _Comparisons:
    """What names alone say about two people. An answer changes a few of them, so the rest are remembered."""

    def __init__(self, roles: Roles) -> None:
        self.roles = roles
        self.profile = cache(self._profile)
        self.name_odds = cache(partial(name_odds, roles=roles))
        self.twin_odds = cache(partial(_twin_odds, roles=roles))

    def _profile(self, gender: str, *names: tuple[Name, int]) -> Profile:
        profile = Profile(gender)
        for name, count in names:
            profile.add(name, count, self.roles)
        return profile


@lru_cache(1)
def _comparisons(language: str, *uses: frozenset[tuple[Name, int]]) -> _Comparisons:
    counts, narrated = (Counter(dict(each)) for each in uses)
    return _Comparisons(Roles(counts, narrated, lexicon(language)))


def _indices_by(groups: Numbers, count: int) -> list[Numbers]:
    order = np.argsort(groups, kind="stable")
    return np.split(order, np.searchsorted(groups[order], np.arange(1, count)))[:count]


class Doubts:
    """`settled` pairs `same` or `turn` with a character of whom it is answered, and `apart` with two.

    The `joined` are those whom a person added, or merged with another.
    """

    def __init__(
        self, prose: Prose, cast: NovelCast, settled: Collection[tuple[str, str]], joined: Collection[str]
    ) -> None:
        self.prose, self.cast, self.settled, self.joined = prose, cast, settled, joined
        self.names = names = cast.mentions.take(~cast.pronouns(cast.mentions))
        self.mentions = _indices_by(names.owners, len(cast.characters))
        self.ranked = np.argsort([-len(own) for own in self.mentions], kind="stable").tolist()
        self.ranked = [character for character in self.ranked if len(self.mentions[character])]
        self.titles, self.words = name_groups(prose, cast.aliases, names.aliases)
        # A form is one character's name under one title, in all its spellings and cases.
        forms, self.form_ids = np.unique(
            names.owners << 40 | self.words << 16 | self.titles, return_inverse=True
        )
        self.forms = _indices_by(self.form_ids, len(forms))
        self.main_form = {self._owner(own): form for form, own in sorted(enumerate(self.forms), key=_size)}
        self.epithets = prose.epithets(names.starts, names.ends)
        self.profiles = [Profile(character.gender) for character in cast.characters]
        self.form_names: list[Name] = []
        if len(names) and can_find(prose.language):
            self._read_names()

    def _owner(self, mentions: Numbers) -> int:
        return int(self.names.owners[mentions[0]])

    def _read_names(self) -> None:
        names, known = self.names, lexicon(self.prose.language)
        self.company = _company(self.prose, names.starts.tobytes(), names.ends.tobytes())
        counts, narrated = Counter[Name](), Counter[Name]()
        for own in self.forms:
            spelling = min((self.cast.aliases[alias] for alias in set(names.aliases[own].tolist())), key=len)
            name = _parse(spelling, known)
            is_group = self.cast.characters[self._owner(own)].kind == GROUP
            self.form_names.append(name._replace(is_family=is_group and bool(name.words)))
            counts[self.form_names[-1]] += len(own)
            narrated[self.form_names[-1]] += int((~self.company.spoken[own]).sum())
        self.compare = _comparisons(
            self.prose.language, frozenset(counts.items()), frozenset(narrated.items())
        )
        uses = defaultdict(list)
        for form, own in sorted(enumerate(self.forms), key=_size, reverse=True):
            uses[self._owner(own)].append((self.form_names[form], len(own)))
        for character, own_names in uses.items():
            usual = own_names[0][0]
            gender = self.profiles[character].gender or _gender_of(usual)
            if not gender and usual.words and not usual.title:  # Somebody who was just added.
                gender = known.given_names.get(usual.words[0], "")
            gender = "" if self._is_pet_name(character, usual) else gender
            self.profiles[character] = self.compare.profile(gender, *own_names)

    def _is_pet_name(self, character: int, name: Name) -> bool:
        """Its gender is a guess from a list, in which `Jo` and `Sam` can have only one."""
        own = self.mentions[character]
        is_bare = not name.title and len(name.words) == 1 and len(set(self.form_ids[own].tolist())) == 1
        is_guessed = self.cast.characters[character].gender_is_proposed
        return is_bare and is_guessed and len(own) >= 8 and self.company.called[own].mean() > 0.25

    @cached_property
    def all(self) -> list[Doubt]:
        """The most worthwhile first."""
        doubts = [*self._nobodies(), *self._forms()]
        if self.form_names:
            doubts += [*self._twins(), *self._turns()]
        return sorted(doubts, key=lambda doubt: -doubt.gain)

    @property
    def wrong(self) -> float:
        """How many of the names are expected to be wrong in all."""
        return _UNSUSPECTED * self.names.undecided.sum() + sum(doubt.wrong for doubt in self.all)

    def contexts(self, mentions: Numbers) -> Contexts:
        names, others = self.names, ~np.isin(self.words, self.words[mentions])
        return self.prose.contexts(
            names.starts[mentions], names.ends[mentions], names.starts[others], names.owners[others]
        )

    def _odds(self, groups: Numbers, pairs: list[tuple[int, int]]) -> list[float]:
        return self.company.odds(groups, pairs, model(self.prose.language).same_person)

    def _may_be_nobody(self, character: int) -> bool:
        return bool((self.names.status[self.mentions[character]] == DOUBTFUL).all())

    def _nobodies(self) -> Iterator[Doubt]:
        for character in filter(self._may_be_nobody, self.ranked):
            own, is_suspect = (
                self.mentions[character],
                self.cast.characters[character].key in self.cast.suspects,
            )
            is_likely = self.cast.characters[character].kind != PERSON
            wrong = len(own) * (_NOBODY_ELSEWHERE if is_suspect else _NOBODY / (1 + 2 * is_likely))
            yield Doubt("person", character, own, [], wrong, wrong)

    def _forms(self) -> Iterator[Doubt]:
        """A form may be somebody else's altogether, or here and there."""
        names, misplaced = self.names, self._misplaced() if self.form_names else {}
        bearers = defaultdict(list)
        decided = np.column_stack([self.words, self.titles, names.owners])[~names.undecided]
        lessons = Counter(zip(*decided[:, :2].T.tolist(), strict=True))
        for word, title, owner in np.unique(decided, axis=0).tolist():
            bearers[word, title].append(owner)
        for form, own in enumerate(self.forms):
            waiting, owner = own[names.undecided[own]], self._owner(own)
            if not len(waiting) or self._may_be_nobody(owner):
                continue
            whole, rivals, sharers = misplaced.get(form, (0.0, [], 0))
            name = self.words[own[0]], self.titles[own[0]]
            known = bearers[name]
            rivals = [one for one in dict.fromkeys([*known, *rivals]) if one != owner][:_MOST_RIVALS]
            hinted, seen = names.hinted[waiting], len(own) - len(waiting)
            # Somebody who is hardly named has no large share in a frequent name.
            shared = min(_SHARED, 0.3 * sharers / len(own))
            risks = np.where(names.status[waiting] == DOUBTFUL, _DOUBTFUL, shared)
            # What a person has looked at speaks for the rest.
            risks *= np.where(hinted, _LEFT_BY_ANSWER, 1) * 3 / (3 + seen)
            risks = np.maximum(risks, names.risks[waiting] * np.where(hinted, 0.5, 1))
            whole *= not (seen or hinted.any())
            wholly, scattered = whole * len(waiting), (1 - whole) * risks.sum()
            is_mixed = len(known) > 1 or names.risks[waiting].mean() > _MIXED
            if wholly + scattered:
                # Each round on a mixed name mends less than the one before.
                gain = wholly + _MENDED * scattered / (1 + lessons[name] / 8) ** 1.5
                yield Doubt("who", owner, waiting, rivals, wholly + scattered, gain, is_mixed)
            if self.epithets[waiting].any():
                yield from self._set_apart(waiting[~hinted], rivals, bool(sharers))

    def _set_apart(self, waiting: Numbers, rivals: list[int], is_shared: bool) -> Iterator[Doubt]:
        """`little Arthur` may be a son, above all where there is an `old Arthur` or a `Mr. Arthur Vey`."""
        if not len(waiting):
            return
        same_name, owner = self.words == self.words[waiting[0]], self._owner(waiting)
        kinds = self.profiles[owner].kinds
        is_grown = kinds["plain"] + kinds["married"] + kinds["knight"] > len(self.mentions[owner]) / 4
        for epithet in set(self.epithets[waiting].tolist()) - {PLAIN}:
            marked, opposed = (
                same_name & (self.epithets == each) for each in (epithet, YOUNGER + OLDER - epithet)
            )
            apart = waiting[marked[waiting]]
            # Of `old Arthur` and `young Arthur`, one check is enough, and the younger is the newcomer.
            is_elder = epithet == OLDER and opposed.sum() > 2
            if len(apart) < len(waiting) and self.names.undecided[marked].all() and not is_elder:
                signs = 3 * (opposed.sum() > 2) + is_shared + 2 * (is_grown and epithet == YOUNGER)
                wrong = len(apart) * _SET_APART * (0.5 + signs)
                # It may show that the plain name is mixed too.
                yield Doubt("who", owner, apart, rivals, wrong, wrong * (1 + (signs > 1)))

    def _misplaced(self) -> dict[int, tuple[float, list[int], int]]:
        """For each form: the chance that it is misplaced, its rivals, and the mentions of its sharers."""
        bearers, cases = defaultdict(list), {}
        families = {
            self.profiles[one].names.most_common(1)[0][0].words: one
            for one in self.ranked
            if self.profiles[one].is_family
        }
        for character in self.ranked:
            for word in self.profiles[character].words | self.profiles[character].titles:
                bearers[word].append(character)
        for form, own in enumerate(self.forms):
            name, owner = self.form_names[form], self._owner(own)
            if len(own) < 2 or name.is_family or not self.names.undecided[own].any():
                continue
            is_given = bool(self._alone(name, "").givens)
            profile = self._alone(name, _gender_of(name) or self.profiles[owner].gender * is_given)
            sharing = {other for word in name.words or [name.title_word] for other in bearers[word][:6]}
            others = sharing.union(self.ranked[: 8 * (len(own) >= 8 and form != self.main_form[owner])])
            priors = {
                other: self.compare.name_odds(profile, self.profiles[other]) for other in sorted(others)
            }
            if profile.surnames and not (name.title or profile.givens):
                # Women seldom go by their surname alone.
                priors = {
                    one: odds - 3 * (self.profiles[one].gender == FEMALE) for one, odds in priors.items()
                }
            sharers = sum(len(self.mentions[one]) for one in sharing - {owner} if priors[one] > -3)
            sharers *= len(name.words) < 2
            own_odds = self._attested(name, owner, sharers > len(own) / 20)
            if (reference := self._reference(form, owner)) != form:
                own_odds -= rivalry(profile, self._alone(self.form_names[reference], profile.gender))
            priors = {one: odds for one, odds in priors.items() if odds > -6}
            cases[form] = priors | {owner: own_odds}, sharers
        pairs = [(form, self._reference(form, one)) for form, (priors, _) in cases.items() for one in priors]
        company, found = iter(self._odds(self.form_ids, pairs)), {}
        for form, (priors, sharers) in cases.items():
            odds = {character: prior + next(company) for character, prior in priors.items()}
            owner = self._owner(self.forms[form])
            own_odds = odds.pop(owner)
            rivals = [one for one in sorted(odds, key=lambda one: -odds[one]) if odds[one] > -4]
            # Somebody who is not in the cast yet has even odds.
            whole = min(chance(max([0.0, *odds.values()]) - own_odds), 0.6)
            if form == self._reference(form, owner):
                whole = 0.1 * bool(sharers) * (self.names.status[self.forms[form]] == DOUBTFUL).mean()
            elif form == self.main_form[owner]:
                whole = min(
                    whole, 0.25 if self.form_names[form].title and self.form_names[form].words else 0.02
                )
            name = self.form_names[form]
            # Somebody who is not known by this name at all needs more to be offered for it.
            rivals = [
                one
                for one in rivals
                if odds[one] > -1.5 or not self.profiles[one].words.isdisjoint(name.words) or not name.words
            ]
            if not name.title and name.words in families:
                rivals.insert(_MOST_RIVALS - 1, families[name.words])
            found[form] = whole, rivals[:_MOST_RIVALS], sharers
        return found

    def _reference(self, form: int, character: int) -> int:
        """The form of a character's to compare this with: their main one, or for that their given name.

        A `Mr. Vey` whose given name is never told is easily taken for his son `Tom`.
        """
        if form != self.main_form[character] or self._alone(self.form_names[form], "").givens:
            return self.main_form[character]
        own = np.unique(self.form_ids[self.mentions[character]]).tolist()
        given = [
            other
            for other in own
            if len(self.forms[other]) >= 8 and self._alone(self.form_names[other], "").givens
        ]
        return max(given, key=lambda other: len(self.forms[other]), default=form)

    def _alone(self, name: Name, gender: str) -> Profile:
        return self.compare.profile(gender, (name, self.compare.roles.counts[name]))

    def _attested(self, name: Name, owner: int, is_shared: bool) -> float:
        """The log odds that a name is that of the character to whom it was given."""
        full = [other for other in self.profiles[owner].names if other.words[1:]]
        if not name.words:
            return 0.5
        if any(name.words[:1] == other.words[:1] for other in full):
            return 3.0 if is_shared else 5.5
        return 1.5 if is_shared else 4.0 if any(name.words[-1] == other.words[-1] for other in full) else 2.5

    @cached_property
    def _presence(self) -> tuple[Values, Values]:
        """For the leading characters: how far two are in the same scenes, and have the same circle."""
        leading = self.ranked[: 2 * _CHARACTERS_COMPARED]
        scenes = self.names.starts // _SCENE
        seen = np.zeros((len(self.mentions), scenes[-1] + 1))
        for character in leading:
            own = self.mentions[character]
            seen[character] = np.sqrt(np.bincount(scenes[own], ~self.company.spoken[own], seen.shape[1]))
        seen = _unit(seen[leading])
        together = seen @ seen.T
        circles = together[:, :_CHARACTERS_COMPARED].copy()
        np.fill_diagonal(circles, 0)
        circles = _unit(circles - circles.mean(0))
        return together, circles @ circles.T

    def _twins(self) -> Iterator[Doubt]:
        """Detection has joined the names that agree. Those left apart are brides, nicknames and disguises."""
        characters, sizes = self.cast.characters, [len(own) for own in self.mentions]
        ranked = self.ranked[: 2 * _CHARACTERS_COMPARED]
        is_person = [one.kind in (PERSON, ROLE) for one in characters]
        is_own = [("same", one.key) in self.settled for one in characters]
        asked = [
            n for n, one in enumerate(ranked) if n and sizes[one] > 1 and is_person[one] and not is_own[one]
        ]
        ranks = [
            (n, m)
            for n in asked
            for m, other in enumerate(ranked[: min(n, _CHARACTERS_COMPARED)])
            if is_person[other] and not (is_own[other] and 2 * sizes[ranked[n]] > sizes[other])
        ]
        pairs = [(ranked[n], ranked[m]) for n, m in ranks]
        together, circles = self._presence
        decided = defaultdict(set)
        seen = self.names.take(~self.names.undecided)
        for owner, alias in set(zip(seen.owners.tolist(), seen.aliases.tolist(), strict=True)):
            decided[owner].add(alias)
        places = [
            self.names.starts[own[len(own) // 10]] / len(self.prose.text) if len(own) else 0
            for own in self.mentions
        ]
        brides, meetings = self._brides(ranked, together), self.company.meetings(self.names.owners)
        twins: dict[int, dict[int, float]] = defaultdict(dict)
        for (one, other), rank, company in zip(
            pairs, ranks, self._odds(self.names.owners, pairs), strict=True
        ):
            a, b = self.profiles[one], self.profiles[other]
            # One person's two names share a sentence only where the novel explains them.
            if meetings[frozenset((one, other))] > 2 + sizes[one] / 40:
                continue
            # One name gives way to another, among the same people.
            takes_over = sizes[one] >= 25 and together[rank] < 0.25 and circles[rank] > 0.4
            takes_over |= circles[rank] > 0.1 and (self._weds(one, other) or self._weds(other, one))
            is_wed = brides.get(one) == other or brides.get(other) == one
            is_named_wife = is_wed and bool(a.after_mrs or b.after_mrs)
            if self._stays_unwed(one, other) or self._stays_unwed(other, one):
                continue
            if is_named_wife or self._returns_as(one, other) or self._returns_as(other, one):
                twins[one][other] = _IN_DISGUISE
            is_stranger = company < -3 and not takes_over and a.words.isdisjoint(b.words)
            # Who gives one name to two characters has told them apart.
            is_apart = (
                "apart",
                "\t".join(sorted((characters[one].key, characters[other].key))),
            ) in self.settled
            if is_apart or decided[one] & decided[other]:
                twins[one].pop(other, None)
                continue
            if is_stranger:
                continue
            if (odds := self.compare.twin_odds(a, b, _order(places[one] - places[other]))) > IMPOSSIBLE:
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
            rivals = sorted(chances, key=lambda other: -chances[other])[:_MOST_RIVALS]
            rivals = [other for other in rivals if chances[other] > chances[rivals[0]] / 12]
            is_joined = characters[one].key in self.joined
            is_none = np.prod([1 - twins[one].get(other, 0) for other in rivals]) * (
                1 - self._unplaced(one) * (not is_joined)
            )
            wrong = (
                float(1 - is_none)
                * sizes[one]
                * (0.25 if self._may_be_nobody(one) else 0.7 if is_joined else 1)
            )
            yield Doubt("same", one, self.mentions[one], rivals, wrong, wrong)

    def _returns_as(self, earlier: int, later: int) -> bool:
        """Whether somebody vanishes, a like figure appears, and the old name comes up only beside the new."""
        one, other = self.profiles[earlier], self.profiles[later]
        if not (25 <= one.count < 3 * other.count < 9 * one.count and one.gender == other.gender != ""):
            return False
        old, new = self.names.starts[self.mentions[earlier]], self.names.starts[self.mentions[later]]
        late = old[old > new[len(new) // 30] - _BESIDE]
        is_beside = np.searchsorted(new, late + _BESIDE) > np.searchsorted(new, late - _BESIDE)
        is_titled = bool(one.titles and other.titles and not other.givens)
        return is_titled and 2 <= len(late) < len(old) / 8 and is_beside.mean() > 0.7

    @cached_property
    def _as_maiden(self) -> list[Numbers]:
        """Each character's mentions under a title such as `Miss`."""
        is_maiden = np.array([name.kind == "unmarried" for name in self.form_names])[self.form_ids]
        return [own[is_maiden[own]] for own in self.mentions]

    def _stays_unwed(self, maiden: int, wife: int) -> bool:
        """Whether she is still called `Miss` again and again once the wife is well established."""
        own, married = self._as_maiden[maiden], self.mentions[wife]
        return _is_wife(self.profiles[wife]) and (own > married[len(married) // 4]).sum() > 3 + len(own) / 6

    def _weds(self, bride: int, wife: int) -> bool:
        """Whether a maiden name all but ends where a married name begins."""
        if not (self.profiles[bride].is_called("unmarried") and _is_wife(self.profiles[wife])):
            return False
        before, after = self.mentions[bride], self.mentions[wife]
        return (
            len(before) > 4
            and 0 < after[len(after) // 6] - before[-1 - len(before) // 6] < len(self.names) / 3
        )

    def _brides(self, ranked: list[int], together: Values) -> dict[int, int]:
        """For each `Mrs. Vey`, the woman of another name with whom a Mr. Vey is seen most."""
        profiles, brides = [self.profiles[character] for character in ranked], {}
        women = [
            n for n, one in enumerate(profiles) if one.gender == FEMALE and one.givens and not _is_wife(one)
        ]
        for n, wife in enumerate(profiles):
            if not _is_wife(wife) or wife.givens - wife.after_mrs:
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

    def _unplaced(self, character: int) -> float:
        """The chance that somebody is in the cast twice although nothing says as whom."""
        profile, own = self.profiles[character], self.mentions[character]
        if _is_wife(profile) and profile.after_mrs:
            base = 0.4  # `Mrs. John Vey` mostly has a name of her own too.
        elif profile.givens and profile.surnames:
            base = 0.03
        else:
            base = (
                0.2
                if not profile.words or profile.is_called("kin") or profile.is_called("unmarried")
                else 0.08
            )
        # Who is spoken to is present, and so has another name if the narrator hardly uses this one.
        spoken, called = self.company.spoken[own].mean(), self.company.called[own].mean()
        is_absent = 1 - 0.6 * spoken**3 * min(1, called**2 if profile.surnames else 4 * called)
        # A lone given name that is often called out is a pet name, though the narrator may borrow it.
        is_absent = min(is_absent, 1 - 0.6 * called * bool(profile.givens and not profile.surnames))
        return (1 - (1 - base * (0.45 + 0.7 * spoken)) * is_absent) / (1 + (len(own) / _WELL_KNOWN) ** 2)

    def _turns(self) -> Iterator[Doubt]:
        """Where a name may pass to a child. The mentions at stake are those after that place."""
        for character in self.ranked[:10]:
            own, one = self.mentions[character], self.cast.characters[character]
            is_settled = ("turn", one.key) in self.settled or one.kind in (GROUP, ALLUSION)
            if len(own) < _FEWEST_FOR_A_TURN or is_settled or self.names.risks[own].mean() > _MIXED:
                continue
            odds, cut = self._best_turn(own)
            forms = self.form_ids[own]
            # A name that was all but dropped at the turn still means the earlier bearer.
            is_earlier = np.bincount(forms[:cut], minlength=forms.max() + 1) / cut > 4 * np.bincount(
                forms[cut:], minlength=forms.max() + 1
            ) / (len(own) - cut)
            later = own[cut:][~is_earlier[forms[cut:]] & self.names.undecided[own[cut:]]]
            # A change of name is no turn: it takes one name that is borne before and after.
            sides = (
                np.bincount(self.words[side], minlength=self.words.max() + 1) for side in (own[:cut], later)
            )
            wrong = min(chance(odds), 0.5) * min(cut, len(later), 2 * np.minimum(*sides).sum())
            words = self.profiles[character].words
            rivals = [
                other for other in self.ranked if other != character and words & self.profiles[other].givens
            ]
            if wrong:
                yield Doubt("turn", character, later, rivals[:1], wrong, wrong)

    def _best_turn(self, own: Numbers) -> tuple[float, int]:
        """The log odds of the likeliest turn, and how many of the mentions come before it."""
        names = self.names
        starts, others = names.starts[own], names.owners != self._owner(own)
        near = self.prose.neighbours(starts, names.starts[others], names.owners[others])
        forms = np.equal.outer(self.form_ids[own], np.unique(self.form_ids[own]))
        narrated = np.flatnonzero(~self.company.spoken[own])
        gaps = np.zeros(len(own))
        gaps[narrated[1:]] = np.diff(starts[narrated]) / len(self.prose.text)
        edge = max(len(own) // 25, 10)
        cuts = np.union1d(np.linspace(edge, len(own) - edge, _TURNS_TRIED).astype(int), np.argsort(-gaps)[:4])
        cuts = cuts[(edge <= cuts) & (cuts <= len(own) - edge)]

        def change(columns: Values) -> Values:
            before = np.cumsum(columns, axis=0)[cuts - 1]
            return 1 - (_unit(before) * _unit(columns.sum(0) - before)).sum(1)

        def rise(flags: Values) -> Values:
            before = np.cumsum(flags)[cuts - 1]
            return np.log((flags.sum() - before + 1) / (before * (len(own) - cuts) / cuts + 1)).clip(0, 2.5)

        def density(places: Numbers) -> Values:
            around = np.searchsorted(places, starts[cuts - 1] + _SCENE) - np.searchsorted(
                places, starts[cuts - 1] - _SCENE
            )
            return np.log((around + 2) / (len(places) * 2 * _SCENE / len(self.prose.text) + 2))

        deaths, births = (density(places).clip(0, 1.2) for places in _life_events(self.prose))
        odds = (
            -8.3
            + 3.5 * change(near)
            + 3.0 * change(np.sqrt(forms * 1.0)) ** 0.5
            + 6.0 * gaps[cuts].clip(max=0.25)
            + 0.7 * rise(self.epithets[own] == YOUNGER)
            + 0.7 * (deaths + births)
            + 1.5 * np.minimum(deaths, births)
        )
        return float(odds.max()), int(cuts[odds.argmax()])


def _gender_of(name: Name) -> str:
    return name.title.gender if name.title else ""


def _order(later: float) -> int:
    """1 if somebody comes into the novel clearly later than another, -1 if earlier, and else 0."""
    return int(later > 0.05) - int(later < -0.05)


def _size(form: tuple[int, Numbers]) -> int:
    return len(form[1])


def _unit(rows: Values) -> Values:
    return rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9)


def _twin_odds(one: Profile, other: Profile, later: int, roles: Roles) -> float:
    """From the names alone. `later` is their `_order`."""
    names = name_odds(one, other, roles)
    are_two_wives = one.after_mrs and other.after_mrs and one.after_mrs.isdisjoint(other.after_mrs)
    if names <= IMPOSSIBLE or (are_two_wives and _is_wife(one) and _is_wife(other)):
        return IMPOSSIBLE
    are_alike = _are_alike(one, other, roles.lexicon)
    # Brothers share a surname, and so do a mother and her daughter.
    are_kin = bool(one.surnames & other.surnames) and any(
        (_is_wife(a) and b.is_called("unmarried"))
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
        _is_wife(wife)
        and not _is_wife(bride)
        and bride.gender == FEMALE
        and (not bride.surnames or later > 0)
    )


def _is_wife(person: Profile) -> bool:
    return person.gender == FEMALE and person.kinds["married"] + person.kinds["noble"] > person.count / 2


def _are_alike(one: Profile, other: Profile, known: Lexicon) -> bool:
    ones, others = ([name.words[0] for name in list(each.names)[:2] if name.words] for each in (one, other))
    return any(known.is_nickname(a, b) or _are_spelt_alike(a, b) for a, b in product(ones, others) if a != b)


@cache
def _are_spelt_alike(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    is_clipped = len(short) > 1 and long.startswith(short)
    return is_clipped or (one[0] == other[0] and SequenceMatcher(None, one, other).ratio() >= _ALIKE)
