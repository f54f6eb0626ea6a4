"""A novel's cast as it stands: everyone's decisions laid over the proposals. Offsets are the novel's."""

from __future__ import annotations

import re
import textwrap
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.characters.words import is_pronoun
from engine.errors import Problem
from engine.library.novel import Novel
from engine.text.scans import whole_words

Span = tuple[int, int]

# A mention's status. The first two are the detector's, the others are people's.
PROPOSED, DOUBTFUL, CONFIRMED, DISPUTED = range(4)
STATUS_NAMES = ("proposed", "doubtful", "confirmed", "disputed")
# How a person decided on a mention.
SINGLY, INSPECTED, IN_BULK, IMPORTED, SETTLED = WAYS = ("singly", "inspected", "bulk", "imported", "settled")
GENDERS = ("female", "male", "other")
# What an entry in the cast is. A role is somebody known by no name, such as `my aunt`.
PERSON, ROLE, ALLUSION, ANIMAL, GROUP = ENTRY_KINDS = ("person", "role", "allusion", "animal", "group")
# Before its name, this marks a field of the project's own among a character's facts.
OWN_FIELD = "own "
LONGEST_NAME, LONGEST_MENTION = 200, 300
_NUMBERED = re.compile(r"(?:\w+\.? )?([0-9]+|[IVXLC]+)\b")


@dataclass(frozen=True)
class ProposedCharacter:
    """`name` is the definitive name, unique in the novel; `gender` is "female", "male" or ""."""

    name: str
    gender: str
    kind: str = PERSON


@dataclass(frozen=True, eq=False)
class Proposals:
    """What detection proposes. Mention i is `text[starts[i]:ends[i]]`, and names `characters[owners[i]]`.

    Mentions are sorted and never overlap. They include a title and leave out the possessive 's.
    A doubtful mention may well name somebody else, or nobody. The most mentioned character is first.
    """

    characters: list[ProposedCharacter]
    starts: NDArray[np.intp]
    ends: NDArray[np.intp]
    owners: NDArray[np.intp]
    doubtful: NDArray[np.bool_]


@dataclass(frozen=True)
class Character:
    key: str  # unchanged by renaming, and the same in every copy of the project
    name: str  # unique in the novel
    aliases: dict[str, int]  # how many mentions each has, most first
    count: int
    confirmed: int
    pronouns: int  # so many of the mentions
    is_proposed: bool  # nobody has named it or confirmed a mention of it
    gender: str
    gender_is_proposed: bool
    protagonist: bool
    narrator: bool
    note: str
    figure: str  # shared by its appearances in other novels; empty if it is not linked
    kind: str  # one of ENTRY_KINDS
    kind_is_proposed: bool
    fields: dict[str, str]  # the project's own, such as role or fate; only those that are filled


@dataclass(frozen=True, eq=False)
class Mentions:
    """Mention i is `text[starts[i]:ends[i]]`. They are sorted and never overlap."""

    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    owners: NDArray[np.int64]  # positions in the cast's `characters`
    aliases: NDArray[np.int64]  # positions in the cast's `aliases`
    status: NDArray[np.int64]
    ways: NDArray[np.int64]  # positions in WAYS; -1 for a proposal
    annotators: NDArray[np.int64]  # 0 for a proposal
    detected: NDArray[np.bool_]  # the detector proposed this span for this character
    hinted: NDArray[np.bool_]  # a proposal that an answer has covered
    risks: NDArray[np.float64]  # the chance that a proposal is wrong, as far as corrections tell

    def __len__(self) -> int:
        return len(self.starts)

    def take(self, chosen: Any) -> Mentions:
        """Some of the mentions, by a mask, a slice or their positions."""
        return Mentions(*(getattr(self, field.name)[chosen] for field in fields(self)))

    def spans(self) -> list[Span]:
        return list(zip(self.starts.tolist(), self.ends.tolist(), strict=True))

    @property
    def rows(self) -> NDArray[np.int64]:
        return np.column_stack([self.starts, self.ends])

    def at(self, spans: Iterable[Span]) -> Mentions:
        """Those that overlap any of the spans."""
        return self.take(overlapping(self.starts, self.ends, as_rows(spans)))

    def touching(self, start: int, end: int) -> slice:
        """The positions of the mentions that overlap a range."""
        return slice(int(np.searchsorted(self.ends, start, "right")), int(np.searchsorted(self.starts, end)))

    def within(self, ranges: Iterable[Span]) -> Mentions:
        return self.take(inside(self.starts, ranges))

    @property
    def undecided(self) -> NDArray[np.bool_]:
        return self.status < CONFIRMED


@dataclass(frozen=True)
class Section:
    """The story in one chapter: the unit that is marked as done."""

    title: str
    start: int
    end: int
    volume: int
    subject: str
    done: bool
    book: int = 0  # counted from 1, in a novel of several volumes or whose chapters' numbers start again

    @property
    def number(self) -> str:
        numbered = _NUMBERED.match(self.title)
        return numbered[1] if numbered else ""

    @property
    def caption(self) -> str:
        return f"Vol. {self.book}, {self.title}" if self.book else self.title

    @property
    def place(self) -> str:
        """The caption in few words."""
        short = f"Ch. {self.number}" if self.number else textwrap.shorten(self.title, 24, placeholder="…")
        return f"Vol. {self.book}, {short}" if self.book else short


@dataclass(frozen=True, eq=False)
class NovelCast:
    novel: Novel
    text: str
    characters: list[Character]  # the most often named first
    aliases: list[str]
    mentions: Mentions
    sections: list[Section]  # only the sampled ones, if `is_sample`
    rejected: dict[str, str]  # key to name, of proposed characters that a person turned down
    rejected_spans: NDArray[np.int64]  # rows of start and end that a person said are no mention
    is_sample: bool  # handed out to measure agreement: some chapters only, and no proposals
    suspects: set[str]  # the keys of proposed characters whose like somebody rejected in another novel

    @cached_property
    def positions(self) -> dict[str, int]:
        return {character.key: position for position, character in enumerate(self.characters)}

    def get(self, key: str) -> Character:
        if key not in self.positions:
            raise Problem(f"“{key}” is not in the cast of “{self.novel.title}”. Choose another character.")
        return self.characters[self.positions[key]]

    def named(self, name: str) -> Character | None:
        wanted = alias_key(name)
        return next((character for character in self.characters if alias_key(character.name) == wanted), None)

    def mentions_of(self, keys: str | Iterable[str], aliases: Iterable[str] | None = None) -> Mentions:
        """Those of one character or several, under any alias or the given ones."""
        wanted = [self.positions[self.get(key).key] for key in ([keys] if isinstance(keys, str) else keys)]
        chosen = np.isin(self.mentions.owners, wanted)
        if aliases is not None:
            forms = set(map(alias_key, aliases))
            chosen &= np.array([alias_key(alias) in forms for alias in self.aliases], bool)[
                self.mentions.aliases
            ]
        return self.mentions.take(chosen)

    @property
    def confirmed(self) -> Mentions:
        return self.mentions.take(self.mentions.status == CONFIRMED)

    def undisputed(self, include_proposed: bool) -> Mentions:
        return self.mentions.take(self.mentions.status != DISPUTED) if include_proposed else self.confirmed

    def pronouns(self, mentions: Mentions) -> NDArray[np.bool_]:
        """Which of these mentions are pronouns."""
        return self._pronoun_aliases[mentions.aliases]

    @cached_property
    def _pronoun_aliases(self) -> NDArray[np.bool_]:
        return np.array([is_pronoun(alias, self.novel.language) for alias in self.aliases], bool)

    @property
    def share_confirmed(self) -> float:
        """Of the names. A narrator's thousands of pronouns would hide how much is left to do."""
        status = self.mentions.status[~self.pronouns(self.mentions)]
        return float(np.mean(status == CONFIRMED)) if len(status) else 0.0

    def section_at(self, offset: int) -> Section | None:
        passed = bisect_right(self.sections, offset, key=lambda part: part.start)
        return self.sections[passed - 1] if passed else None

    def place_of(self, offset: int) -> str:
        part = self.section_at(offset)
        return part.place if part and len(self.sections) > 1 else f"{offset / len(self.text):.0%} of the text"

    @property
    def is_done(self) -> bool:
        """The whole novel is marked as done, and no mention is in dispute."""
        return not self.is_sample and 0 < len(self.finished()) == len(self.sections)

    def finished(self) -> list[Section]:
        """The sections that are marked as done and hold no dispute: there, every mention is confirmed."""
        mentions = self.mentions
        return [
            section
            for section in self.sections
            if section.done and DISPUTED not in mentions.status[mentions.touching(section.start, section.end)]
        ]


def own_fields(facts: Mapping[str, Any]) -> dict[str, str]:
    filled = ((field, value) for field, value in sorted(facts.items()) if field.startswith(OWN_FIELD))
    return {field.removeprefix(OWN_FIELD): str(value) for field, value in filled if value}


def tidy(name: str) -> str:
    """Without breaks in lines and words, double spaces and the underscores that mark italics."""
    return " ".join(whole_words(name).replace("_", " ").split())


@lru_cache(20_000)
def alias_key(alias: str) -> str:
    """What the spellings of an alias share: `MR.\\nDARCY` and `Mr. Darcy`."""
    return tidy(alias).replace("’", "'").casefold()


def as_rows(spans: Iterable[Span]) -> NDArray[np.int64]:
    return np.fromiter(chain.from_iterable(spans), np.int64).reshape(-1, 2)


def inside(starts: NDArray[Any], ranges: Iterable[Span]) -> NDArray[np.bool_]:
    """Which offsets lie in one of the ranges, which must not overlap."""
    edges = np.array(sorted(ranges), np.int64).ravel()
    return np.searchsorted(edges, starts, "right") % 2 == 1


def overlapping(starts: NDArray[Any], ends: NDArray[Any], others: NDArray[Any]) -> NDArray[np.bool_]:
    """Which spans overlap any of the others, given as rows of start and end in any order."""
    begun = np.searchsorted(np.sort(others[:, 0]), ends)
    return begun > np.searchsorted(np.sort(others[:, 1]), starts, "right")
