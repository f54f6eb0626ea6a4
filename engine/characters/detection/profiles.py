"""What somebody's names say about them, and whether two sets of names can be one person's."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import product

from engine.characters.detection.lexicon import FEMALE, Lexicon
from engine.characters.detection.names import Name, is_wifes_name, likeness

IMPOSSIBLE = -20.0


class Roles:
    """How a novel uses its names: how often, how often outside speech, and which words as given names."""

    def __init__(self, names: Counter[Name], narrated: Counter[Name], lexicon: Lexicon) -> None:
        self.counts, self.narrated, self.lexicon = names, narrated, lexicon
        self.leading: Counter[str] = Counter()
        self.closing: Counter[str] = Counter()
        self.addressed: Counter[str] = Counter()
        self.maiden_names = {name.words[-1] for name in names if name.words and name.kind == "unmarried"}
        self.namesakes = Counter(words[-1] for words in {name.words for name in names} if len(words) > 1)
        for name, count in names.items():
            if len(name.words) > 1:
                self.leading[name.words[0]] += count
                self.closing[name.words[-1]] += count
            elif name.words and (name.kind in ("plain", "married", "rank") or name.is_family):
                self.addressed[name.words[0]] += count

    def is_given(self, name: Name) -> bool:
        """Whether a name of one word is a given name."""
        word = name.words[0]
        if len(word) == 1:
            return False
        listed = self.lexicon.given_names.get(word)
        leading, closing = self.leading[word], self.closing[word]
        if name.kind == "knight":
            return True
        if name.title and name.title.gender and listed and listed != name.title.gender:
            return name.kind in ("plain", "unmarried") and leading > 2 * closing
        if name.kind in ("plain", "married", "rank"):
            return leading > closing or (bool(listed) and not closing and name.kind != "rank")
        return leading + 2.5 * bool(listed) > closing + 0.2 * min(self.addressed[word], 5)


@dataclass(eq=False)
class Profile:
    gender: str = ""
    count: int = 0
    # How much the narrator, rather than the speakers, uses a given name or a titled one.
    # A bare surname goes with either.
    narrated: float = 0
    names: Counter[Name] = field(default_factory=Counter)
    words: set[str] = field(default_factory=set)
    givens: set[str] = field(default_factory=set)
    surnames: set[str] = field(default_factory=set)
    # The given names, her own or her husband's, that follow a married woman's title.
    after_mrs: set[str] = field(default_factory=set)
    # Single words that may be either.
    loose: set[str] = field(default_factory=set)
    kinds: Counter[str] = field(default_factory=Counter)
    titles: set[str] = field(default_factory=set)

    @property
    def is_family(self) -> bool:
        return next(iter(self.names)).is_family

    @property
    def lacks_surname(self) -> bool:
        """One full name among hundreds of mentions may well be that of somebody else."""
        told = sum(count for name, count in self.names.items() if self.surnames.intersection(name.words))
        is_known = bool(self.surnames) and told > min(2, self.count / 25)
        return not (is_known or self.is_family) and bool(self.givens or self.loose)

    @property
    def is_exalted(self) -> bool:
        return self.kinds["knight"] + self.kinds["noble"] > 0.7 * self.count

    def is_called(self, kind: str) -> bool:
        """Whether a kind of title is theirs more often than by a slip or in jest."""
        return kind in self.kinds and self.kinds[kind] > 0.1 * self.kinds.total()

    @classmethod
    def of(cls, name: Name, gender: str, roles: Roles) -> "Profile":
        profile = cls(gender)
        profile.add(name, roles.counts[name], roles)
        return profile

    def add(self, name: Name, count: int, roles: Roles) -> None:
        self.count += count
        if (name.title and name.words) or (len(name.words) == 1 and roles.is_given(name)):
            self.narrated += roles.narrated[name] ** 2 / max(roles.counts[name], 1)
        self.names[name] += count
        self.words.update(name.words)
        if name.title:
            self.kinds[name.kind] += count
            self.titles.add(name.title.word)
        if len(name.words) > 1:
            self.surnames.add(name.words[-1])
            if name.kind == "married":
                self.after_mrs.add(name.words[0])
            if len(name.words[0]) > 1 and not is_wifes_name(name, roles.lexicon):
                self.givens.add(name.words[0])
        elif name.words and roles.is_given(name):
            self.givens.add(name.words[0])
        elif name.words:
            is_surname = name.title or roles.closing[name.words[0]] or roles.addressed[name.words[0]]
            # The Earl of Vey is Lord Vey.
            (self.surnames if is_surname else self.loose).add(name.words[0].rpartition(" ")[2])


def name_odds(one: Profile, other: Profile, roles: Roles) -> float:
    """The log odds that two profiles are one person's, before looking at the company they keep."""
    if (one.gender and other.gender and one.gender != other.gender) or one.is_family or other.is_family:
        return IMPOSSIBLE
    if not (one.words and other.words):
        return 0.5 if one.titles & other.titles else -4.0
    lexicon = roles.lexicon
    pairs = list(product(one.givens | one.loose, other.givens | other.loose))
    pairs += [
        *product(_pet_names(one, roles), other.surnames),
        *product(_pet_names(other, roles), one.surnames),
    ]
    alike = max((likeness(a, b, lexicon) for a, b in pairs), default=0.0)
    odds = -4.0 + 4.4 * alike**0.5
    are_two_wives = one.after_mrs and other.after_mrs and not one.after_mrs & other.after_mrs
    if (are_two_wives or (one.givens and other.givens)) and not alike:
        odds -= 5.0 if one.surnames & other.surnames else 3.5
    marries = one.is_called("married") != other.is_called("married")
    if one.surnames & (other.surnames | other.loose) or one.loose & other.surnames:
        odds += 4.2 - _title_clash(one, other, roles) - _title_clash(other, one, roles)
    elif one.surnames and other.surnames:
        is_unsure = one.lacks_surname or other.lacks_surname
        odds -= 0.5 if marries and one.gender == other.gender else 2.0 if is_unsure else 4.5
    if one.is_exalted != other.is_exalted and one.givens and other.givens and lexicon.nobles_keep_titles:
        # Those close to Sir Thomas may call him Tom, but the narrator's Tom is somebody else.
        plain = other if one.is_exalted else one
        odds -= 3.0 if plain.narrated > plain.count / 20 or plain.count < 8 else 0.5
        odds -= 3.0 * bool(one.surnames & other.surnames and not one.givens & other.givens)
    return odds - rivalry(one, other)


def _pet_names(person: Profile, roles: Roles) -> set[str]:
    """A word that only the speakers use may be made from a surname, as `Fitz` is from `Fitzroy`."""
    if not person.loose or person.surnames or person.givens:
        return set()
    return person.loose if sum(roles.narrated[name] for name in person.names) < person.count / 4 else set()


def _title_clash(one: Profile, other: Profile, roles: Roles) -> float:
    """Log odds against the first one's titles being those of the other, who has the same surname."""
    if set(one.kinds) == {"kin"} and not one.givens and not other.givens:
        # Aunt Vey is most likely the Mrs. Vey of the novel, but Cousin Vey is rather not its Mr. Vey.
        return 2.0 if one.titles <= roles.lexicon.side_kin else -1.0
    if one.is_called("married") and not other.is_called("married"):
        if other.is_called("kin") or other.is_exalted:
            return 0.3
        return 0.3 + 1.5 * bool(one.surnames & roles.maiden_names) + 1.7 * other.is_called("unmarried")
    if one.is_exalted and not other.is_exalted and (other.kinds or other.gender == FEMALE):
        return 0.5 if other.is_called("married") else 1.5
    has_other_title = other.is_called("rank") or other.kinds["plain"] > 10 * one.kinds["rank"]
    return 0.7 * (one.is_called("rank") and has_other_title and not one.titles & other.titles)


def rivalry(one: Profile, other: Profile) -> float:
    """Log odds against a narrator's keeping two names for one person, such as `Mr. Vey` and `Tom`."""
    few, many = sorted((one.narrated, other.narrated))
    strength = few / (few + 8) * min(1.0, 12 * few / (many + 1))
    is_miss_or_mrs = FEMALE in (one.gender, other.gender) and not (one.givens and other.givens)
    return strength * (1.5 if is_miss_or_mrs else 3.5)
