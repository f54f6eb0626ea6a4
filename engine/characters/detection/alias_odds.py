"""The log odds, from spelling and titles alone, that a short name is that of somebody already known.

Somebody new has odds of 0. The numbers are set by judgement, not fitted.
"""

from engine.characters.detection.lexicon import FEMALE, MALE
from engine.characters.detection.names import Name
from engine.characters.detection.profiles import IMPOSSIBLE, Profile, Roles, rivalry

_BEFORE_GIVEN_NAME = {"": 4.0, "knight": -0.5, "noble": 1.0, "kin": 1.0, "married": 1.5, "rank": 0.5}


class Bearing:
    def __init__(self, genders: dict[Name, str], roles: Roles) -> None:
        self.genders, self.roles = genders, roles
        self._mens_surnames = {
            name.words[-1]
            for name, gender in genders.items()
            if gender == MALE and name.words and (name.title or name.words[1:])
        }

    def fits(self, name: Name, person: Profile) -> bool:
        return "" in (self.genders[name], person.gender) or self.genders[name] == person.gender

    def given_name(self, name: Name, person: Profile) -> float:
        if not self.fits(name, person) or name.words[0] not in person.givens:
            is_husbands = name.kind == "married" and any(n.words[0] == name.words[0] for n in person.names)
            return 2.0 if is_husbands and person.gender == FEMALE else IMPOSSIBLE
        if name.title_word in person.titles:
            return 5.0
        # Nobody calls Sir Thomas plain Thomas.
        if person.is_exalted and self.roles.lexicon.nobles_keep_titles:
            return -1.5 if name.kind in ("", "plain", "unmarried") else 1.0
        return _BEFORE_GIVEN_NAME.get(name.kind, 3.0)

    def titled_surname(self, name: Name, person: Profile) -> float:
        if not self.fits(name, person):
            return IMPOSSIBLE
        against = rivalry(Profile.of(name, self.genders[name], self.roles), person)
        if name.words[0] not in person.surnames:
            if name.kind == "married" and any(other.words[0] == name.words[0] for other in person.names):
                return 3.0 if "married" in person.kinds else IMPOSSIBLE
            if not person.lacks_surname or not person.gender or person.is_exalted:
                return IMPOSSIBLE
            return (-2.3 if name.kind == "unmarried" else -3.0) - against
        if name.title_word in person.titles:
            # A novel that keeps saying Mr. John Vey does so because there is another Mr. Vey.
            spelt_out = sum(
                n for other, n in person.names.items() if other.title == name.title and other.words[1:]
            )
            # Of sisters, the eldest is Miss Vey and the others are Miss Anne and Miss Jane.
            is_younger = name.kind == "unmarried" and any(
                other.title == name.title and other.words[0] in person.givens and count > 1
                for other, count in person.names.items()
            )
            against += 0.8 * (is_younger and self.roles.namesakes[name.words[0]] > 1)
            if name.kind in ("rank", "noble"):
                return 4.0 - against
            return (0.3 if spelt_out >= 10 and name.kind != "unmarried" else 2.0) - against
        if person.is_called("knight") or (person.is_called("noble") and name.kind != "noble"):
            return -1.0 if name.kind == "married" else -2.0
        # Of several who are hardly named, none is likely to be the one who is named on every page.
        often = (5 if name.kind == "married" else 15) * person.count
        if self.roles.namesakes[name.words[0]] > 2 and self.roles.counts[name] > often:
            against += 1.5
        if name.kind == "married":
            has_daughters = name.words[0] in self.roles.maiden_names
            return 0.5 - 1.7 * has_daughters - 1.7 * person.is_called("unmarried") - against
        if name.kind == "unmarried":
            return (-3.0 if person.is_called("married") else 2.0) - against
        if name.title_word in self.roles.lexicon.side_kin and self.roles.namesakes[name.words[0]] != 1:
            return -2.5 - against
        is_wife_or_mother = name.kind == "kin" or self.genders[name] == FEMALE
        return (1.0 if name.kind in ("plain", "young") else -0.7 if is_wife_or_mother else 0.2) - against

    def surname(self, name: Name, person: Profile) -> float:
        if name.words[0] not in person.surnames:
            return 1.0 if name.words[0] in person.words and self.fits(name, person) else IMPOSSIBLE
        if person.gender == FEMALE:
            # Women seldom go by their surname alone, least of all where a man has it.
            is_shared = name.words[0] in self._mens_surnames
            return {FEMALE: 3.0, "": 0.3, MALE: -2.0}[self.genders[name]] - 2.5 * is_shared
        return 2.0 if person.is_called("knight") or self.genders[name] == FEMALE else 4.0

    def title(self, name: Name, person: Profile) -> float:
        return 1.5 if name.title_word in person.titles else IMPOSSIBLE
