"""Gather a novel's names into people, from the fullest names to the barest."""

import math
from collections import defaultdict
from collections.abc import Callable

import numpy as np

from engine.characters.detection.alias_odds import Bearing
from engine.characters.detection.cooccurrence import Company, Numbers
from engine.characters.detection.model import Model
from engine.characters.detection.names import Name, is_wifes_name, likeness
from engine.characters.detection.profiles import IMPOSSIBLE, Profile, Roles, name_odds

# So many of the most mentioned people are compared with each other although they share no name.
_LEADING_PEOPLE = 40
_SMALL_CAST = 15


class Grouping:
    """`bearers[name]` maps the people who may bear a name to their log odds, its owner first."""

    def __init__(
        self, names: list[Name], genders: dict[Name, str], roles: Roles, company: Company, model: Model
    ) -> None:
        self.genders, self.roles, self.company, self.model = genders, roles, company, model
        self.counts, self.bearing = roles.counts, Bearing(genders, roles)
        self.numbers = {name: number for number, name in enumerate(self.counts)}
        self.name_ids = np.array([self.numbers[name] for name in names], np.intp)
        self.people: list[Profile] = []
        self.bearers: dict[Name, dict[Profile, float]] = {}

        ranked = [name for name, _ in self.counts.most_common()]
        self._found_families([name for name in ranked if name.is_family])
        self._found_full_names([name for name in ranked if len(name.words) > 1 and not name.is_family])
        single = [name for name in ranked if len(name.words) == 1 and not name.is_family]
        given = [name for name in single if roles.is_given(name)]
        surnames = [name for name in single if not roles.is_given(name)]
        self._attach([name for name in given if not name.title], self.bearing.given_name)
        self._attach([name for name in given if name.title], self.bearing.given_name)
        self._merge_twins()
        self._attach([name for name in surnames if name.title], self.bearing.titled_surname)
        self._merge_twins()
        self._attach([name for name in surnames if not name.title], self.bearing.surname)
        self._attach([name for name in ranked if not name.words], self.bearing.title)
        self._merge_twins()

    def _give(self, name: Name, bearers: dict[Profile, float]) -> Profile:
        """Gives a name to the likeliest of its bearers, or to somebody new if it has none."""
        if not bearers:
            self.people.append(Profile())
            bearers = {self.people[-1]: math.inf}
        self.bearers[name] = dict(sorted(bearers.items(), key=lambda item: -item[1]))
        owner = next(iter(self.bearers[name]))
        owner.add(name, self.counts[name], self.roles)
        owner.gender = owner.gender or self.genders[name]
        return owner

    def _found_families(self, names: list[Name]) -> None:
        families: dict[tuple[str, ...], dict[Profile, float]] = {}
        for name in names:
            families[name.words] = {self._give(name, families.get(name.words, {})): math.inf}

    def _found_full_names(self, names: list[Name]) -> None:
        sharing: defaultdict[str, list[Name]] = defaultdict(list)
        for name in names:
            others = dict.fromkeys(other for word in name.words for other in sharing[word][:_LEADING_PEOPLE])
            owners = [next(iter(self.bearers[other])) for other in others if self._is_variant(name, other)]
            fitting = [owner for owner in owners if self.bearing.fits(name, owner)]
            # Brothers may share a middle name as well as a surname.
            fitting.sort(key=lambda owner: (name.words[0] not in owner.givens, -owner.count))
            self._give(name, dict.fromkeys(fitting[:1], math.inf))
            for word in name.words:
                sharing[word].append(name)

    def _is_variant(self, one: Name, other: Name) -> bool:
        """`Tom Vey`, `T. Vey` and `Mr. Thomas Ash Vey` are variants of one full name."""
        lexicon = self.roles.lexicon
        if is_wifes_name(one, lexicon) != is_wifes_name(other, lexicon):
            return False
        # Tom Vey is rather the son of Sir Thomas Vey.
        if (one.kind == "knight") != (other.kind == "knight") and one.words[0] != other.words[0]:
            return False
        short, long = sorted((one.words, other.words), key=len)
        if short in (long[: len(short)], long[-len(short) :]):
            return True
        a, b = sorted((short[0], long[0]), key=len)
        middles_agree = len(short) == 2 or short[1][0] == long[1][0]
        alike = b.startswith(a) if len(a) == 1 else likeness(a, b, lexicon) > 0
        return short[-1] == long[-1] and alike and middles_agree

    def _groups(self) -> Numbers:
        """For each mention its owner's number or, beyond those, that of its still ownerless name."""
        numbers = {person: number for number, person in enumerate(self.people)}
        of_name = [
            numbers[next(iter(self.bearers[name]))] if name in self.bearers else len(numbers) + number
            for name, number in self.numbers.items()
        ]
        return np.array(of_name, np.intp)[self.name_ids]

    def _company_odds(self, pairs: list[tuple[int, int]]) -> list[float]:
        return self.company.odds(self._groups(), pairs, self.model.same_person)

    def _attach(self, names: list[Name], prior: Callable[[Name, Profile], float]) -> None:
        holders = defaultdict(list)
        for number, person in enumerate(self.people):
            if not person.is_family:
                for word in person.titles | person.words:
                    holders[word].append(number)
        # The leading people whose surname is never told may bear any.
        nameless = [n for n in self._ranked()[:_LEADING_PEOPLE] if self.people[n].lacks_surname]
        cases = [
            (name, number)
            for name in names
            for number in dict.fromkeys(
                holders[name.words[0] if name.words else name.title_word]
                + nameless * (self.counts[name] >= 8)
            )
            if prior(name, self.people[number]) > IMPOSSIBLE
        ]
        company = self._company_odds([(len(self.people) + self.numbers[name], n) for name, n in cases])
        evidence: defaultdict[Name, dict[Profile, float]] = defaultdict(dict)
        for (name, number), odds in zip(cases, company, strict=True):
            evidence[name][self.people[number]] = odds
        for name in names:
            odds_of = {person: odds + prior(name, person) for person, odds in evidence[name].items()}
            bearers = {p: odds + 0.7 * math.log(p.count) for p, odds in odds_of.items() if odds > 0}
            # Somebody who is not known to have the name either owns it or has no share in it.
            best = max(bearers, key=bearers.__getitem__, default=None)
            self._give(name, {p: odds for p, odds in bearers.items() if p is best or self._has(p, name)})

    def _has(self, person: Profile, name: Name) -> bool:
        return not name.words or name.words[0] in person.givens | person.surnames

    def _ranked(self) -> list[int]:
        return sorted(range(len(self.people)), key=lambda number: -self.people[number].count)

    def _merge_twins(self) -> None:
        """Joins people who turn out to be one: Lizzy and Elizabeth, or Mr. and Dr. Vey."""
        merged: dict[Profile, Profile] = {}

        def current(person: Profile) -> Profile:
            return current(merged[person]) if person in merged else person

        for small, twin in self._twins():
            large = current(twin)
            if small not in merged and small is not large and name_odds(small, large, self.roles) > -4:
                merged[small] = large
                large.gender = large.gender or small.gender
                for name, count in small.names.items():
                    large.add(name, count, self.roles)
        self.people = [person for person in self.people if person not in merged]
        for name, bearers in self.bearers.items():
            self.bearers[name] = {}
            for person, odds in bearers.items():
                # A possible bearer may since have turned out to be of the other gender.
                if not self.bearers[name] or self.bearing.fits(name, current(person)):
                    self.bearers[name].setdefault(current(person), odds)

    def _twins(self) -> list[tuple[Profile, Profile]]:
        """Pairs of people who are probably one, the less mentioned first, the surest pair first."""
        pairs = self._comparable()
        # In a small cast, names that are alike are seldom so by chance.
        needed = -1.0 if len(self.people) < _SMALL_CAST else 0.0
        twins = {}
        for (one, other), evidence in zip(pairs, self._company_odds(pairs), strict=True):
            small, large = self.people[one], self.people[other]
            if evidence < -1.5:
                continue
            odds = name_odds(small, large, self.roles)
            # Company alone can show who goes by a nickname, but not that a narrator's two names are one.
            if odds < -3 and sum(self.roles.narrated[name] for name in small.names) > small.count / 4:
                continue
            if odds + evidence > needed:
                twins[small, large] = odds + evidence + math.log(large.count) / 2
        return sorted(twins, key=twins.__getitem__, reverse=True)

    def _comparable(self) -> list[tuple[int, int]]:
        """The leading people with each other, and anybody with those who share a name or a nickname."""
        ranked = self._ranked()
        pairs = {(one, other) for n, one in enumerate(ranked[:_LEADING_PEOPLE]) for other in ranked[:n]}
        holders: defaultdict[str, list[int]] = defaultdict(list)
        for number in ranked:
            person = self.people[number]
            for word in person.surnames | self.roles.lexicon.nicknames(person.givens | person.loose):
                pairs.update((number, other) for other in holders[word][:5])
            for word in person.surnames | person.givens:
                holders[word].append(number)
        return sorted(pairs)
