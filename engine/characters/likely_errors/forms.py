"""The names under which a cast's characters go, which each kind of doubt starts from."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cache, cached_property, lru_cache, partial
from typing import Literal, NamedTuple

import numpy as np

from engine.characters.contexts import Contexts, Numbers, Prose, Values
from engine.characters.detection.cooccurrence import Company
from engine.characters.detection.lexicon import lexicon
from engine.characters.detection.model import model
from engine.characters.detection.names import Name, parse_name
from engine.characters.detection.profiles import Profile, Roles, name_odds
from engine.characters.likely_errors.twin_odds import twin_odds
from engine.characters.model import DOUBTFUL, GROUP, NovelCast
from engine.characters.teaching import name_groups
from engine.characters.words import can_find

MOST_RIVALS = 3
# Corrections have shown a name to be mixed if they leave so much of it in doubt.
MIXED = 0.04
SCENE = 10_000  # characters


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


_parse = lru_cache(5000)(parse_name)


class _Comparisons:
    """What names alone say about two people. An answer changes a few of them, so the rest are remembered."""

    def __init__(self, roles: Roles) -> None:
        self.roles = roles
        self.profile = cache(self._profile)
        self.name_odds = cache(partial(name_odds, roles=roles))
        self.twin_odds = cache(partial(twin_odds, roles=roles))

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


class Forms:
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
        self.by_form = _indices_by(self.form_ids, len(forms))
        self.main_form = {
            self.owner_of(own): form for form, own in sorted(enumerate(self.by_form), key=_size)
        }
        self.epithets = prose.epithets(names.starts, names.ends)
        self.profiles = [Profile(character.gender) for character in cast.characters]
        self.form_names: list[Name] = []
        if len(names) and can_find(prose.language):
            self._read_names()

    def owner_of(self, mentions: Numbers) -> int:
        return int(self.names.owners[mentions[0]])

    def _read_names(self) -> None:
        names, known = self.names, lexicon(self.prose.language)
        self.company = _company(self.prose, names.starts.tobytes(), names.ends.tobytes())
        counts, narrated = Counter[Name](), Counter[Name]()
        for own in self.by_form:
            spelling = min((self.cast.aliases[alias] for alias in set(names.aliases[own].tolist())), key=len)
            name = _parse(spelling, known)
            is_group = self.cast.characters[self.owner_of(own)].kind == GROUP
            self.form_names.append(name._replace(is_family=is_group and bool(name.words)))
            counts[self.form_names[-1]] += len(own)
            narrated[self.form_names[-1]] += int((~self.company.spoken[own]).sum())
        self.compare = _comparisons(
            self.prose.language, frozenset(counts.items()), frozenset(narrated.items())
        )
        uses = defaultdict(list)
        for form, own in sorted(enumerate(self.by_form), key=_size, reverse=True):
            uses[self.owner_of(own)].append((self.form_names[form], len(own)))
        for character, own_names in uses.items():
            usual = own_names[0][0]
            gender = self.profiles[character].gender or gender_of(usual)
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

    def contexts(self, mentions: Numbers) -> Contexts:
        names, others = self.names, ~np.isin(self.words, self.words[mentions])
        return self.prose.contexts(
            names.starts[mentions], names.ends[mentions], names.starts[others], names.owners[others]
        )

    def odds(self, groups: Numbers, pairs: list[tuple[int, int]]) -> list[float]:
        return self.company.odds(groups, pairs, model(self.prose.language).same_person)

    def may_be_nobody(self, character: int) -> bool:
        return bool((self.names.status[self.mentions[character]] == DOUBTFUL).all())

    @cached_property
    def as_maiden(self) -> list[Numbers]:
        """Each character's mentions under a title such as `Miss`."""
        is_maiden = np.array([name.kind == "unmarried" for name in self.form_names])[self.form_ids]
        return [own[is_maiden[own]] for own in self.mentions]


def gender_of(name: Name) -> str:
    return name.title.gender if name.title else ""


def _size(form: tuple[int, Numbers]) -> int:
    return len(form[1])


def unit(rows: Values) -> Values:
    return rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9)
