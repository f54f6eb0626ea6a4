"""Where a cast, as it stands, is most likely to be wrong."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.characters.detection.cooccurrence import Company, Numbers
from engine.characters.detection.duplicate_odds import twin_odds
from engine.characters.detection.lexicon import FEMALE, lexicon
from engine.characters.detection.model import chance, model
from engine.characters.detection.names import Name, parse_name
from engine.characters.detection.profiles import Profile, Roles, name_odds
from engine.characters.proposals import Proposals
from engine.characters.words import can_find
from engine.text.paragraphs import flow

_CHARACTERS_COMPARED = 40
_MOST_RIVALS = 4
_DOUBTFUL_WRONG, _MOST_LIKELY_WRONG = 0.25, 0.6
# Log odds below which a question is not worth asking.
_UNLIKELY = -6.0
# So many characters of text without an alias end a stretch of it.
_STRETCH_GAP = 40_000


class Twin(NamedTuple):
    character: int
    gain: float


class AliasDoubt(NamedTuple):
    spelling: str
    mentions: Numbers
    rivals: list[int]
    gain: float


class Reading:
    """What stays the same while a novel's cast changes."""

    def __init__(self, text: str, language: str) -> None:
        self.text, self.language = flow(text), language
        self.name = cache(lambda spelling: parse_name(spelling, lexicon(language)))
        self._spans = b""

    def follow(self, cast: Proposals) -> None:
        """Most answers move mentions between characters and leave their places as they are."""
        spans = cast.starts.tobytes() + cast.ends.tobytes()
        if spans != self._spans:
            self.spellings = [
                self.text[a:b] for a, b in zip(cast.starts.tolist(), cast.ends.tolist(), strict=True)
            ]
            numbers: dict[Name, int] = {}
            self.name_ids = np.array([numbers.setdefault(self.name(s), len(numbers)) for s in self.spellings])
            self.names = list(numbers)
            self.company = Company(self.text, cast.starts, cast.ends, lexicon(self.language))
            self._spans = spans


def _indices_by(groups: Numbers, count: int) -> list[Numbers]:
    order = np.argsort(groups, kind="stable")
    return np.split(order, np.searchsorted(groups[order], np.arange(1, count)))[:count]


class Doubts:
    def __init__(self, reading: Reading, cast: Proposals, confirmed: NDArray[np.bool_]) -> None:
        self.reading, self.cast, self.confirmed = reading, cast, confirmed
        self.mentions = _indices_by(cast.owners, len(cast.characters))
        # A character is known in keys by where their commonest name first stands.
        self.anchors = [int(cast.starts[own[0]]) if len(own) else -1 for own in self.mentions]
        self.profiles = [Profile(character.gender) for character in cast.characters]
        self.spoken = np.zeros(len(cast.starts), bool)
        self.alias_mentions: list[Numbers] = []
        self.main_alias: dict[int, int] = {}
        if len(cast.starts) and can_find(reading.language):
            self._read_names()
        self.ranked = sorted(self.main_alias, key=lambda character: -len(self.mentions[character]))

    def _read_names(self) -> None:
        reading, cast = self.reading, self.cast
        reading.follow(cast)
        self.spoken = reading.company.spoken
        counts = Counter(dict(zip(reading.names, np.bincount(reading.name_ids).tolist(), strict=True)))
        narrated = np.bincount(reading.name_ids[~self.spoken], minlength=len(counts)).tolist()
        self.roles = Roles(
            counts, Counter(dict(zip(reading.names, narrated, strict=True))), lexicon(reading.language)
        )
        aliases, self.alias_ids = np.unique(cast.owners * len(counts) + reading.name_ids, return_inverse=True)
        self.alias_mentions = _indices_by(self.alias_ids, len(aliases))
        for alias, own in sorted(enumerate(self.alias_mentions), key=lambda item: len(item[1])):
            owner = int(cast.owners[own[0]])
            name = reading.names[reading.name_ids[own[0]]]
            is_family = cast.characters[owner].name.startswith(f"{self.roles.lexicon.family_article} ")
            self.profiles[owner].add(
                name._replace(is_family=is_family and bool(name.words)), len(own), self.roles
            )
            self.main_alias[owner], self.anchors[owner] = alias, int(cast.starts[own[0]])

    def _company_odds(self, groups: Numbers, pairs: list[tuple[int, int]]) -> list[float]:
        if not pairs:
            return []
        return self.reading.company.odds(groups, pairs, model(self.reading.language).same_person)

    def twins(self) -> dict[int, list[Twin]]:
        """For each character, the more mentioned ones who may be the same person, likeliest gain first."""
        ranked = [c for c in self.ranked[: 2 * _CHARACTERS_COMPARED] if len(self.mentions[c]) > 1]
        pairs = [
            (one, other) for n, one in enumerate(ranked) for other in ranked[: min(n, _CHARACTERS_COMPARED)]
        ]
        sizes = [len(own) for own in self.mentions]
        places = [self.cast.starts[own] / len(self.reading.text) for own in self.mentions]
        twins = defaultdict(list)
        for (one, other), company in zip(pairs, self._company_odds(self.cast.owners, pairs), strict=True):
            a, b = self.profiles[one], self.profiles[other]
            if company < _UNLIKELY / 2 and a.words.isdisjoint(b.words):
                continue
            odds = twin_odds(a, b, (places[one], places[other]), company, self.roles)
            if odds > _UNLIKELY:
                twins[one].append(Twin(other, chance(odds) * 2 / (1 / sizes[one] + 1 / sizes[other])))
        return {one: sorted(found, key=lambda twin: -twin.gain) for one, found in twins.items()}

    def aliases(self) -> Iterator[AliasDoubt]:
        """The aliases, or stretches of one, that may be somebody else's."""
        cases = list(self._open_aliases())
        pairs = [(alias, self.main_alias[one]) for alias, _, priors in cases for one in priors]
        company = iter(self._company_odds(self.alias_ids, pairs) if pairs else [])
        for alias, undecided, priors in cases:
            odds = {character: prior + next(company) for character, prior in priors.items()}
            owner = int(self.cast.owners[undecided[0]])
            own_odds = odds.pop(owner)
            rivals = [c for c in sorted(odds, key=lambda c: -odds[c]) if odds[c] > _UNLIKELY][:_MOST_RIVALS]
            # Somebody who is not in the cast yet has even odds.
            against = max([0.0, *odds.values()]) - own_odds
            wrong = 0.0 if alias == self.main_alias[owner] else min(chance(against), _MOST_LIKELY_WRONG)
            doubtful = undecided[self.cast.doubtful[undecided]] if rivals else undecided[:0]
            breaks = np.flatnonzero(np.diff(self.cast.starts[doubtful]) > _STRETCH_GAP) + 1
            for stretch in np.split(doubtful, breaks) if len(doubtful) else []:
                yield self._doubt(stretch, rivals, _DOUBTFUL_WRONG)
            if wrong:
                yield self._doubt(undecided, rivals, wrong)

    def _open_aliases(self) -> Iterator[tuple[int, Numbers, dict[int, float]]]:
        """Each alias with unconfirmed mentions, and the odds that its spelling gives its possible bearers."""
        bearers = defaultdict(list)
        for character in self.ranked:
            for word in self.profiles[character].words:
                bearers[word].append(character)
        for alias, own in enumerate(self.alias_mentions):
            undecided, owner = own[~self.confirmed[own]], int(self.cast.owners[own[0]])
            if len(undecided) < 2 or (alias == self.main_alias[owner] and not self.cast.doubtful[own].any()):
                continue
            name = self.reading.names[self.reading.name_ids[own[0]]]
            profile = Profile.of(name, name.title.gender if name.title else "", self.roles)
            others = [character for word in name.words for character in bearers[word][:6]]
            others += self.ranked[: 8 * (len(own) >= 8)]
            priors = {other: name_odds(profile, self.profiles[other], self.roles) for other in others}
            if profile.surnames and not (name.title or profile.givens):
                # Women seldom go by their surname alone.
                priors = {
                    one: odds - 3 * (self.profiles[one].gender == FEMALE) for one, odds in priors.items()
                }
            # A full name is seldom misplaced, and neither is the given name in it.
            is_attested = any(
                other.words[1:] and name.words[:1] == other.words[:1] for other in self.profiles[owner].names
            )
            priors[owner] = 5.5 if is_attested else 3.0
            yield alias, undecided, {one: odds for one, odds in priors.items() if odds > _UNLIKELY}

    def _doubt(self, mentions: Numbers, rivals: list[int], wrong: float) -> AliasDoubt:
        spelling = " ".join(self.reading.spellings[mentions[len(mentions) // 2]].split())
        return AliasDoubt(spelling, mentions, rivals, wrong * len(mentions))

    def telling(self, mentions: Numbers, count: int) -> list[int]:
        """Some of the mentions, spread over the novel, and if possible in speech and not doubtful."""
        spoken = self.spoken[mentions]
        for preferred in (spoken & ~self.cast.doubtful[mentions], spoken):
            if preferred.sum() >= count:
                mentions = mentions[preferred]
                break
        return np.unique(mentions[((np.arange(count) + 0.5) * len(mentions) / count).astype(int)]).tolist()
