"""Decide a novel's open proposals again from what people have decided. Nothing here is stored."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.characters.contexts import Contexts, Numbers, Prose, Values
from engine.characters.model import Mentions, NovelCast, Span, overlapping
from engine.characters.words import is_pronoun, listed, opens_description

NOBODY = -1
# How much a doubtful proposal counts for, beside a sure one's 1, and how far a lesson may be an exception.
_DOUBTFUL_WEIGHT, _NOISE = 0.55, 0.12
_MOST_LESSONS = 200
# By how much a proposal's character must lead the next.
_CLEAR_LEAD, _CLEARING_LEAD = 0.25, 0.7
_ALIKE, _MOST_ALIKE = 0.33, 30
_MOST_NAME_WORDS = 5
_BEFORE = re.compile(r"([^\W_]+)?([\W_]*)$")


@dataclass(frozen=True, eq=False)
class Offers:
    """Proposed mentions, sorted, of which none overlap."""

    starts: Numbers
    ends: Numbers
    owners: Numbers
    doubtful: NDArray[np.bool_]
    detected: NDArray[np.bool_]
    hinted: NDArray[np.bool_]

    @classmethod
    def of(cls, rows: Numbers, doubtful: Any = False, detected: Any = False, hinted: bool = False) -> Offers:
        """From rows of start, end and owner."""
        flags = (np.full(len(rows), flag, bool) for flag in (doubtful, detected, hinted))
        return cls(*rows.reshape(-1, 3).T, *flags)

    def take(self, chosen: Any) -> Offers:
        return Offers(*(getattr(self, field.name)[chosen] for field in fields(self)))

    @property
    def rows(self) -> Numbers:
        return np.column_stack([self.starts, self.ends])

    def under(self, others: Offers) -> Offers:
        """With the others in place of whatever they overlap."""
        if not len(others.starts):
            return self
        kept = self.take(~overlapping(self.starts, self.ends, others.rows))
        columns = (np.append(getattr(kept, one.name), getattr(others, one.name)) for one in fields(self))
        joined = Offers(*columns)
        return joined.take(np.argsort(joined.starts, kind="stable"))

    def beside(self, others: Offers) -> Offers:
        """With those of the others that are not part of one of these: `Tam Vey` beats `Tam` and `Vey`."""
        around = np.searchsorted(self.starts, others.starts, "right") - 1
        return self.under(others.take(np.append(self.ends, -1)[around] < others.ends))


def is_name(alias: str, language: str) -> bool:
    words = alias.split()
    return (
        0 < len(words) <= _MOST_NAME_WORDS
        and len(alias) > 1
        and words[-1][0].isupper()
        and not is_pronoun(alias, language)
        and not (len(words) > 1 and opens_description(words[0], language))
    )


def everywhere(prose: Prose, names: Mapping[str, int]) -> Offers:
    """The places of these names, also inflected, for their owners. Longer names go first."""
    forms = {form: owner for name, owner in names.items() for form in _inflected(name, prose.language)}
    forms |= names
    found = prose.phrases.longest_first(forms)
    rows = np.array([(*span, forms[form]) for span, form in found], np.int64)
    return Offers.of(rows, [_may_be_a_word(prose, *span) for span, _ in found])


def _inflected(name: str, language: str) -> list[str]:
    endings = listed("case_endings", language)
    # Only an s is mostly an ending: `Karls` is Karl's, but `Helen` is nobody's case.
    stem = name[:-1] if endings and name.endswith("s") and len(name) > 4 else name
    return [stem, *(stem + ending for ending in endings)]


def _may_be_a_word(prose: Prose, start: int, end: int) -> bool:
    """`der Stein`, or a `Will` that opens a sentence in a novel that has `will` too."""
    before = _BEFORE.search(prose.text[max(start - 16, 0) : start])
    word, gap = (before[1] or "", before[2]) if before else ("", "")
    if word and gap.isspace():
        return word.casefold() in listed("articles", prose.language)
    return prose.has_in_lower_case(prose.text[start:end])


class Taught(NamedTuple):
    offers: Offers
    risks: Values  # the chance that each is wrong, as far as corrections tell


def redecide(
    prose: Prose, offers: Offers, aliases: list[str], alias_ids: Numbers, decided: Numbers
) -> Taught:
    """`decided` has rows of start, end and owner. Each is a lesson for the proposals of the same name.

    It is Gaussian process regression on the difference between what was decided and what was proposed.
    """
    owners, doubtful, risks = offers.owners.copy(), offers.doubtful.copy(), np.zeros(len(offers.starts))
    if not len(decided) or not len(owners):
        return Taught(offers, risks)
    at = np.searchsorted(offers.ends, decided[:, 0], "right").clip(max=len(owners) - 1)
    meets = (offers.starts[at] < decided[:, 1]) & (decided[:, 0] < offers.ends[at])
    answers = np.full(len(owners), NOBODY - 1)
    np.maximum.at(answers, at[meets], decided[meets, 2])
    is_lesson = answers >= NOBODY
    if is_lesson.all():
        return Taught(offers, risks)
    standing = np.where(is_lesson, answers, owners)
    titles, names = name_groups(prose, aliases, alias_ids)
    for name in np.unique(names[is_lesson]).tolist():
        own = np.flatnonzero(names == name)
        lessons, waiting = is_lesson[own], own[~is_lesson[own]]
        taught = own[lessons]
        corrected = answers[taught] != offers.owners[taught]
        # `Mr. Vey` and `Mrs. Vey` are two people as a matter of course.
        kinds = Counter(zip(titles[taught].tolist(), answers[taught].tolist(), strict=True))
        commonest = {title: count for (title, _), count in reversed(kinds.most_common())}
        surprises = max(int(corrected.sum()), len(taught) - sum(commonest.values()))
        if not len(waiting) or not (surprises or offers.doubtful[taught].any()):
            continue
        others = (names != name) & (standing != NOBODY)
        contexts = prose.contexts(
            offers.starts[own], offers.ends[own], offers.starts[others], standing[others]
        )
        chosen = np.flatnonzero(lessons)[_thinned(corrected)]
        people, scores, spread = _scores(
            offers.take(own), titles[own], contexts, chosen, answers[own][chosen]
        )
        scores, spread = scores[~lessons], spread[~lessons]
        # That some are nobody makes the like of them doubtful. It removes none.
        best = np.where(people == NOBODY, -np.inf, scores).argmax(1)
        rows = np.arange(len(best))
        lead = scores[rows, best]
        scores[rows, best] = -np.inf
        lead -= scores.max(1, initial=0)
        owners[waiting] = people[best]
        doubtful[waiting] = lead < np.where(offers.doubtful[waiting], _CLEARING_LEAD, _CLEAR_LEAD)
        mixed = min(1.0, 2 * surprises / (min(len(taught), 12 * surprises) + 4)) + 1e-6
        odds = (1.7 * lead / np.sqrt(spread * mixed)).clip(-30, 30)
        # Under another title, or as somebody else's, a name is hardly touched.
        is_touched = np.isin(titles[waiting], titles[taught]) & np.isin(
            offers.owners[waiting], offers.owners[taught]
        )
        is_touched |= owners[waiting] != offers.owners[waiting]
        risks[waiting] = surprises / (surprises + 2) / (1 + np.exp(odds)) * np.where(is_touched, 1, 0.2)
    detected = offers.detected & (owners == offers.owners)
    return Taught(replace(offers, owners=owners, doubtful=doubtful, detected=detected), risks)


def name_groups(prose: Prose, aliases: list[str], alias_ids: Numbers) -> tuple[Numbers, Numbers]:
    """For each mention, a number for its title and one for its name without title or case ending."""
    used, places = np.unique(alias_ids, return_inverse=True)
    parsed = [prose.name_words(aliases[alias]) for alias in used.tolist()]
    known, endings = {words for _, words in parsed}, listed("case_endings", prose.language)
    stems = [
        min(known.intersection([words, *(words.removesuffix(ending) for ending in endings)]), key=len)
        for _, words in parsed
    ]
    titles = np.unique([title for title, _ in parsed], return_inverse=True)[1]
    return titles[places], np.unique(stems, return_inverse=True)[1][places]


def _thinned(corrected: NDArray[np.bool_]) -> Numbers:
    """The positions of no more lessons than can be weighed at once, spread evenly."""
    parts = (np.flatnonzero(corrected), np.flatnonzero(~corrected))
    return np.concatenate([part[:: 1 + 2 * len(part) // _MOST_LESSONS] for part in parts])


def _scores(
    offers: Offers, titles: Numbers, contexts: Contexts, lessons: Numbers, answers: Numbers
) -> tuple[Numbers, Values, Values]:
    """The people in question, each mention's score for each, and how much of it the lessons leave open."""
    people = np.union1d(offers.owners, answers)
    prior = (offers.owners[:, None] == people) * np.where(offers.doubtful, _DOUBTFUL_WEIGHT, 1.0)[:, None]
    same_title, same_owner = (
        titles[:, None] == titles[lessons],
        offers.owners[:, None] == offers.owners[lessons],
    )
    kernel = contexts.likeness(contexts.take(lessons))
    kernel *= 0.45 * same_title + 0.3 * same_owner + 0.25 * (same_title & same_owner)
    among = kernel[lessons]
    np.fill_diagonal(among, contexts.own_likeness[lessons] + _NOISE)
    weights = kernel @ np.linalg.inv(among)
    spread = (contexts.own_likeness - (weights * kernel).sum(1)).clip(0, 1) + _NOISE
    return people, prior + weights @ ((answers[:, None] == people) - prior[lessons]), spread


class Lesson(NamedTuple):
    """What followed from a correction."""

    character: str  # the key of the one to whom it gave mentions
    moved: list[Span]  # proposals that are now that character's too
    alike: list[Span]  # proposals that resemble the correction, but stayed with somebody else


def lesson(before: NovelCast, after: NovelCast, prose: Prose) -> Lesson | None:
    """Compares a cast before and after an edit. Confirming, merging and removing teach nothing to show."""
    old, new = before.mentions, after.mentions
    at = np.searchsorted(old.starts, new.starts)
    is_same_span = (np.append(old.starts, -1)[at] == new.starts) & (np.append(old.ends, -1)[at] == new.ends)
    renumbered = np.array([*(after.positions.get(one.key, NOBODY) for one in before.characters), NOBODY])
    is_changed = ~is_same_span | (renumbered[np.append(old.owners, -1)[at]] != new.owners)
    was_open = ~is_same_span | np.append(old.undecided, True)[at]
    by_merge = is_same_span & (was_open == new.undecided) & ~new.undecided
    by_merge &= renumbered[np.append(old.owners, -1)[at]] == NOBODY
    corrected = is_changed & ~new.undecided & ~by_merge & ~after.pronouns(new)
    if not corrected.any():
        return None
    owner = int(np.bincount(new.owners[corrected]).argmax())
    moved = new.take(is_changed & new.undecided & (new.owners == owner))
    alike = _alike(after, prose, corrected & (new.owners == owner), new.undecided & (new.owners != owner))
    return Lesson(after.characters[owner].key, moved.spans(), alike.spans())


def _alike(cast: NovelCast, prose: Prose, models: NDArray[np.bool_], among: NDArray[np.bool_]) -> Mentions:
    mentions = cast.mentions
    titles, names = name_groups(prose, cast.aliases, mentions.aliases)
    own = np.isin(names, names[models]) & np.isin(titles, titles[models])
    contexts = prose.contexts(
        mentions.starts[own], mentions.ends[own], mentions.starts[~own], mentions.owners[~own]
    )
    taught = np.flatnonzero(models[own])
    resemblance = contexts.resemblance(contexts.take(taught[:: 1 + len(taught) // _MOST_LESSONS])).max(1)
    resemblance[~among[own]] = 0
    best = np.argsort(-resemblance, kind="stable")[:_MOST_ALIKE]
    return mentions.take(np.flatnonzero(own)[np.sort(best[resemblance[best] > _ALIKE])])
