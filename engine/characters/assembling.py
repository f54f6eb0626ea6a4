"""Lay people's decisions over the proposals."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.characters.contexts import prose_of
from engine.characters.model import (
    CONFIRMED,
    DISPUTED,
    DOUBTFUL,
    INSPECTED,
    PERSON,
    PROPOSED,
    SINGLY,
    WAYS,
    Character,
    Mentions,
    NovelCast,
    Proposals,
    ProposedCharacter,
    Section,
    alias_key,
    inside,
    overlapping,
    own_fields,
    tidy,
)
from engine.characters.roster import ANYBODY, Roster
from engine.characters.teaching import Offers, everywhere, is_name, redecide
from engine.characters.votes import ANNOTATOR, DETECTED, END, KEY, START, WAY, Tally, Votes
from engine.characters.words import is_pronoun
from engine.library.novel import Novel

# A character with any of these stays in the cast even without a mention.
_KEPT_FOR = ("name", "protagonist", "narrator", "note", "figure")
_UNKNOWN = ProposedCharacter("", "")


class Wording:
    """A novel's text, with a number for each alias in it. Spans are remembered between edits."""

    def __init__(self, text: str, language: str) -> None:
        self.text, self.prose = text, prose_of(text, language)
        self.aliases: list[str] = []
        self.numbers: dict[str, int] = {}
        self._spellings: dict[str, int] = {}
        self._spans = np.zeros(0, np.int64)
        self._span_aliases = np.zeros(0, np.int64)

    def number(self, starts: NDArray[np.int64], ends: NDArray[np.int64]) -> NDArray[np.int64]:
        spans = starts.astype(np.int64) << 32 | ends
        known = np.append(self._spans, -1)[np.searchsorted(self._spans, spans)] == spans
        if not known.all():
            new = spans[~known]
            numbers = [self._number(self.text[span >> 32 : span & 0xFFFFFFFF]) for span in new.tolist()]
            every = np.concatenate([self._spans, new])
            order = np.argsort(every, kind="stable")
            self._spans, self._span_aliases = every[order], np.append(self._span_aliases, numbers)[order]
        return self._span_aliases[np.searchsorted(self._spans, spans)]

    def _number(self, spelling: str) -> int:
        if spelling not in self._spellings:
            number = self._spellings[spelling] = self.numbers.setdefault(
                alias_key(spelling), len(self.numbers)
            )
            if number == len(self.aliases):
                self.aliases.append(tidy(spelling))
            elif sum(map(str.isupper, spelling)) < sum(map(str.isupper, self.aliases[number])):
                self.aliases[number] = tidy(spelling)
        return self._spellings[spelling]


class Proposed:
    """The proposals, with their characters under the keys that people's decisions use."""

    def __init__(self, found: Proposals, wording: Wording, roster: Roster) -> None:
        self.found = found
        self.aliases = wording.number(found.starts, found.ends)
        self._wording, self._roster = wording, roster
        self.keys = [character.name for character in found.characters]
        self._recognise()

    def _recognise(self) -> None:
        """Another run of the detector may call a character otherwise. Its commonest alias finds it again."""
        roster, present = self._roster, set(self.keys)
        lost = [key for key in roster.facts if key not in present]
        names = {alias_key(roster.name(key)): key for key in lost if not roster.fact(key, "rejected")}
        for key in lost:
            alias = self._wording.numbers.get(roster.fact(key, "anchor"))
            uses = np.bincount(self.found.owners[self.aliases == alias], minlength=1)
            # A passing alias of somebody else must not bring a rejection or a merge down on them.
            if uses.any() and 3 * uses.max() >= np.sum(self.found.owners == uses.argmax()):
                names.setdefault(alias_key(self.keys[uses.argmax()]), key)
        if names:
            self.keys = [key if key in roster.facts else names.get(alias_key(key), key) for key in self.keys]

    @cached_property
    def anchors(self) -> dict[str, str]:
        """Each character's commonest alias."""
        pairs, uses = np.unique(self.found.owners.astype(np.int64) << 32 | self.aliases, return_counts=True)
        aliases = self._wording.aliases
        rarest_first = pairs[np.argsort(uses, kind="stable")].tolist()
        return {self.keys[pair >> 32]: alias_key(aliases[pair & 0xFFFFFFFF]) for pair in rarest_first}

    def owners(self, numbers: dict[str, int]) -> NDArray[np.int64]:
        """Each proposal's character after merges and splits, as its entry in `numbers`, which grows."""

        def number(key: str) -> int:
            return numbers.setdefault(self._roster.follow(key), len(numbers))

        owners = np.array([number(key) for key in self.keys], np.int64)[self.found.owners]
        keys = np.array(self.keys, object)
        for (alias, origin), key in sorted(
            self._roster.rules.items(), key=lambda rule: rule[0][1] != ANYBODY
        ):
            moved = np.flatnonzero(self.aliases == self._wording.numbers.get(alias_key(alias), -1))
            if origin != ANYBODY:
                moved = moved[keys[self.found.owners[moved]] == origin]
            owners[moved] = number(key)
        return owners


class Elsewhere(NamedTuple):
    """What the project's other novels in this language teach."""

    added: frozenset[str] = frozenset()  # names that somebody had to add, since nothing proposed them
    rejected: frozenset[str] = frozenset()


def _offers(
    wording: Wording,
    proposed: Proposed,
    hints: Votes,
    decided: NDArray[np.int64],
    added: frozenset[str],
    numbers: dict[str, int],
    follow: Callable[[str], str],
) -> Offers:
    """The detector's proposals, with those that follow from answers and from names that people marked."""

    def number(key: str) -> int:
        return numbers.setdefault(follow(key), len(numbers))

    found, prose = proposed.found, wording.prose
    rows = np.column_stack([found.starts, found.ends, proposed.owners(numbers)]).astype(np.int64)
    offers = Offers.of(rows, found.doubtful, detected=True)
    marked = decided[np.isin(decided[:, WAY], [WAYS.index(SINGLY), WAYS.index(INSPECTED)])]
    marked = marked[~np.isin(marked[:, START] << 32 | marked[:, END], rows[:, 0] << 32 | rows[:, 1])]
    uses = Counter(zip(wording.number(marked[:, START], marked[:, END]), marked[:, KEY], strict=True))
    names = {wording.aliases[alias]: owner for (alias, owner), _ in reversed(uses.most_common())}
    if names := {name: owner for name, owner in names.items() if is_name(name, prose.language)}:
        offers = offers.beside(everywhere(prose, names))
    if added and len(rows):
        listed = sorted(added)
        others = everywhere(prose, {name: place for place, name in enumerate(listed)})
        others = others.take(~others.doubtful & ~overlapping(others.starts, others.ends, offers.rows))
        owners = [number(listed[place]) for place in others.owners.tolist()]
        offers = offers.under(Offers.of(np.column_stack([others.rows, owners]).astype(np.int64), True))
    hinted = hints.rows[:, [START, END, KEY]]
    hinted[:, 2] = np.array([number(key) for key in hints.keys], np.int64)[hinted[:, 2]]
    at = np.searchsorted(rows[:, 0], hinted[:, 0])
    is_detected = (np.append(rows, [[-1] * 3], axis=0)[at] == hinted).all(axis=1)
    return offers.under(Offers.of(hinted, detected=is_detected, hinted=True))


def assemble(
    novel: Novel,
    wording: Wording,
    roster: Roster,
    proposed: Proposed,
    votes: Votes,
    hints: Votes | None,
    elsewhere: Elsewhere,
    sections: list[Section],
    me: int,
    is_sample: bool,
) -> NovelCast:
    """Without `hints`, nothing is proposed."""
    votes = votes.followed(roster.follow)
    tally, found = Tally(votes, me), proposed.found
    numbers = {key: number for number, key in enumerate(votes.keys)}
    decided, offers = tally.shown, Offers.of(np.zeros(0, np.int64))
    if hints:
        offers = _offers(wording, proposed, hints, decided, elsewhere.added, numbers, roster.follow)
    for key in roster.facts:
        numbers.setdefault(roster.follow(key), len(numbers))
    keys = list(numbers)
    lessons = np.concatenate([decided[~tally.disputed], tally.objections])[:, [START, END, KEY]]
    alias_ids = wording.number(offers.starts, offers.ends)
    offers, risks = redecide(wording.prose, offers, wording.aliases, alias_ids, lessons)
    is_rejected = np.array([bool(roster.fact(key, "rejected")) for key in keys], bool)[offers.owners]
    suspects = elsewhere.rejected.intersection(keys[len(votes.keys) :]) - roster.facts.keys()
    is_suspect = np.isin(offers.owners, [numbers[key] for key in suspects])
    # In a chapter that is done, whatever nobody confirmed is no mention.
    is_open = inside(offers.starts, [(part.start, part.end) for part in sections if not part.done])
    is_open &= ~overlapping(offers.starts, offers.ends, votes.rows)
    turned_down = np.unique(offers.owners[is_open & is_rejected])
    is_open &= ~is_rejected

    waiting, blank = offers.take(is_open), np.zeros(is_open.sum(), np.int64)
    starts = np.concatenate([decided[:, START], waiting.starts])
    ends = np.concatenate([decided[:, END], waiting.ends])
    mentions = Mentions(
        starts,
        ends,
        np.concatenate([decided[:, KEY], waiting.owners]),
        wording.number(starts, ends),
        np.concatenate(
            [
                np.where(tally.disputed, DISPUTED, CONFIRMED),
                np.where(waiting.doubtful | is_suspect[is_open], DOUBTFUL, PROPOSED),
            ]
        ),
        np.concatenate([decided[:, WAY], blank - 1]),
        np.concatenate([decided[:, ANNOTATOR], blank]),
        np.concatenate([decided[:, DETECTED], waiting.detected]).astype(bool),
        np.concatenate([np.zeros(len(decided), bool), waiting.hinted]),
        np.concatenate([np.zeros(len(decided)), risks[is_open]]),
    ).take(np.argsort(starts, kind="stable"))

    guesses = dict(zip(proposed.keys, found.characters, strict=True))
    characters = _characters(keys, mentions, wording, roster, guesses, tally.contested)
    positions = np.zeros(len(keys), np.int64)
    positions[[numbers[character.key] for character in characters]] = range(len(characters))
    mentions.owners[:] = positions[mentions.owners]
    rejected = {keys[number]: roster.name(keys[number]) for number in turned_down}
    aliases = list(wording.aliases)
    objections = tally.objections[:, [START, END]]
    return NovelCast(
        novel,
        wording.text,
        characters,
        aliases,
        mentions,
        sections,
        rejected,
        objections,
        is_sample,
        set(suspects),
    )


def _characters(
    keys: list[str],
    mentions: Mentions,
    wording: Wording,
    roster: Roster,
    guesses: dict[str, ProposedCharacter],
    in_dispute: set[str],
) -> list[Character]:
    counts = np.bincount(mentions.owners, minlength=len(keys)).tolist()
    confirmed = np.bincount(mentions.owners[mentions.status == CONFIRMED], minlength=len(keys)).tolist()
    aliases: dict[str, dict[str, int]] = defaultdict(dict)
    pairs, uses = np.unique(mentions.owners << 32 | mentions.aliases, return_counts=True)
    for use, pair in sorted(zip((-uses).tolist(), pairs.tolist(), strict=True)):
        aliases[keys[pair >> 32]][wording.aliases[pair & 0xFFFFFFFF]] = -use
    for (alias, origin), key in roster.rules.items():
        own = aliases[roster.follow(key)]
        if origin == ANYBODY and alias_key(alias) not in map(alias_key, own):
            own[alias] = 0

    language = wording.prose.language
    pronouns = [
        sum(uses for alias, uses in aliases[key].items() if is_pronoun(alias, language)) for key in keys
    ]
    characters, taken = [], set()
    for number in sorted(
        range(len(keys)),
        key=lambda number: (pronouns[number] - counts[number], -counts[number], keys[number]),
    ):
        key = keys[number]
        facts = roster.facts.get(key, {})
        guess, fields = guesses.get(key, _UNKNOWN), own_fields(facts)
        is_described = bool(fields) or any(map(facts.get, _KEPT_FOR))
        is_kept = key in in_dispute or (is_described and not facts.get("rejected"))
        if not counts[number] and not is_kept:
            continue
        # Colleagues, or volumes that were joined, can give two characters one name.
        name, copy = roster.name(key), 1
        while alias_key(name) in taken:
            copy += 1
            name = f"{roster.name(key)} ({copy})"
        taken.add(alias_key(name))
        characters.append(
            Character(
                key,
                name,
                aliases[key],
                counts[number],
                confirmed[number],
                pronouns[number],
                is_proposed=not is_kept and not confirmed[number],
                gender=facts.get("gender", guess.gender),
                gender_is_proposed="gender" not in facts and bool(guess.gender),
                protagonist=bool(facts.get("protagonist")),
                narrator=bool(facts.get("narrator")),
                note=facts.get("note", ""),
                figure=facts.get("figure", ""),
                kind=facts.get("kind") or guess.kind,
                kind_is_proposed=not facts.get("kind") and guess.kind != PERSON,
                fields=fields,
            )
        )
    return characters
