"""Tell the names of people from those of places, ships, months and everything else."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from engine.characters.detection.candidates import Candidate, find_candidates, mark_families, remove_endings
from engine.characters.detection.model import Model, chance, log_odds
from engine.characters.detection.names import Name
from engine.characters.detection.usage import Usage, is_speaking, neighbours, person_features
from engine.characters.detection.words import NameWords, Words
from engine.text.tokens import lower_case

# Chances. A name that recurs is worth a question to the scholar sooner than a single one.
_POSSIBLE, _LIKELY_IF_RECURRING, _LIKELY, _SURE = 0.1, 0.42, 0.6, 0.7
# Log odds.
_CLEAR, _NEVER = 3.0, 20.0


def mentions_of_people(words: Words, model: Model) -> tuple[list[Candidate], NDArray[np.bool_]]:
    """The candidates that name a person, and for each whether that is in doubt."""
    parts = NameWords(words, model)
    found = find_candidates(words, parts)
    remove_endings(found, words)
    named = [candidate for candidate in found if candidate.name.words]
    chosen = [(candidate, False) for candidate in _titles_used_as_names(found, words)]
    if model.nouns:
        chosen += _among_nouns(named, words, parts)
    elif named:
        usage = Usage(named, words, model)
        odds = log_odds(model.person, person_features(named, words, parts, usage, model))
        verdicts = {name: _verdict(name, words, usage, model) for name in {c.name for c in named}}
        chances = 1 / (1 + np.exp(-odds - [verdicts[candidate.name] for candidate in named]))
        # A name is a person's throughout a novel or not at all; its single mentions need less.
        numbers: dict[Name, int] = {}
        ids = np.array([numbers.setdefault(candidate.name, len(numbers)) for candidate in named])
        overall = (np.bincount(ids, chances) / np.bincount(ids))[ids]
        needed = np.where(np.bincount(ids) > 1, _LIKELY_IF_RECURRING, _LIKELY)[ids]
        kept = np.flatnonzero(
            (overall > needed) & (chances > _POSSIBLE) & ~_begin_places(named, words)
        ).tolist()
        chosen += [(named[number], overall[number] < _SURE) for number in kept]
    chosen.sort(key=lambda pair: pair[0].start)
    mentions = [candidate for candidate, _ in chosen]
    before = [mention.name for mention in mentions]
    mark_families(mentions, words)
    # The doubt was whether `a Vey` is one person.
    doubts = [doubt and mention.name == name for (mention, doubt), name in zip(chosen, before, strict=True)]
    return mentions, np.array(doubts, bool)


def _begin_places(named: list[Candidate], words: Words) -> NDArray[np.bool_]:
    """`Lincoln's Inn` is not Lincoln's, though `Mr. Vey's Academy` is Mr. Vey's."""
    is_thing = words.among(words.lexicon.thing_words) & words.capital & ~words.opening
    precedes_thing = np.roll(is_thing & words.follows_on, -1)
    return np.array(
        [
            precedes_thing[one.last] and not one.name.title and words.text.startswith(("'s", "’s"), one.end)
            for one in named
        ]
    )


def _among_nouns(named: list[Candidate], words: Words, parts: NameWords) -> Iterator[tuple[Candidate, bool]]:
    """The words were judged before they were joined, so only the names of things are left to drop."""
    things = words.lexicon.thing_words
    follows_thing = words.after(words.among(things) & words.capital)
    for candidate in named:
        own = candidate.name.words
        # The `Villa Vey` is a house, but `das Haus Annas` is Anna's.
        is_label = follows_thing[candidate.first] and lower_case(candidate.spelling).endswith(own[-1])
        is_thing = is_label or own[0] in things or (len(own) > 1 and own[-1] in things)
        if candidate.name.title or not is_thing:
            odds = parts.odds[words.ids[candidate.first : candidate.last + 1]].max()
            yield candidate, not candidate.name.title and chance(odds) < _SURE


def _verdict(name: Name, words: Words, usage: Usage, model: Model) -> float:
    """Log odds to add for what a whole novel shows; weights fitted on short samples make too little of it."""
    lexicon, own = words.lexicon, name.words
    count, cue = usage.counts[own], usage.mean_cue(own)
    if name.is_family:
        return _CLEAR if usage.addressed[own[-1]] or usage.in_full_name[own[-1]] else 0.0
    if name.title:
        return _CLEAR / 2 if name.title.is_address or count > 2 else 0.0
    has_article = usage.articles[own] >= max(2, 0.6 * usage.untitled[own])
    is_listed = all(word in lexicon.not_people for word in own)
    if usage.speaks(own) or (own[-1] not in lexicon.thing_words and usage.speaks(own[:1])):
        return -_NEVER if is_listed and has_article else _CLEAR
    if is_listed:
        is_named = usage.addressed[own[-1]] > 1 or usage.in_full_name[own[0]]
        return 0.0 if is_named else _CLEAR if count >= 50 and cue > 1 and usage.speaking[own] else -_NEVER
    if len(own) == 1 and own[0] in lexicon.well_known and (count < 20 or cue > 0):
        return _CLEAR
    is_given = own[0] in usage.given_names
    is_place = len(own) > 1 and own[0] in lexicon.thing_words
    is_titled = usage.addressed[own[-1]] or usage.titled[own[-1]]
    is_noun = lexicon.has_noun_ending(own[-1]) and not is_titled
    if has_article or ((is_place or is_noun) and not is_given):
        return -_CLEAR
    if is_given and own[-1] not in lexicon.thing_words:
        return _CLEAR / 2
    if _has_nothing_for_it(own, words, usage, model):
        return -_NEVER
    is_surname = usage.addressed[own[-1]] + usage.in_full_name[own[-1]] > 2 and cue > -0.2
    return _CLEAR / 2 * is_surname + 2 * max(0.0, cue - 0.3) * min(count, 8) / 8


def _has_nothing_for_it(own: tuple[str, ...], words: Words, usage: Usage, model: Model) -> bool:
    """A word that has its capital only where it opens a sentence."""
    if any(usage.addressed[word] or usage.titled[word] or usage.in_full_name[word] for word in own):
        return False
    if model.reputations.get(own[-1], 0.0) > 0.5:
        return False
    inner = words.inner_capital_counts
    only_opens = any(word in words.numbers and not inner[words.numbers[word]] for word in own)
    return only_opens and (usage.counts[own] < 2 or usage.mean_cue(own) <= 1)


def _titles_used_as_names(candidates: list[Candidate], words: Words) -> list[Candidate]:
    """`the Duchess` and `the Colonel`, where the novel keeps giving them a capital."""
    bare = [
        candidate
        for candidate in candidates
        if not candidate.name.words and words.marked[candidate.first]
        if candidate.name.kind in ("noble", "rank", "kin")
        and candidate.name.title_word not in words.lexicon.not_people
    ]
    around = [neighbours(candidate, words) for candidate in bare]
    # Without an article, `Mother` is whoever's mother is meant.
    kept = [
        (c, cues)
        for c, (cues, has_article) in zip(bare, around, strict=True)
        if has_article or c.name.kind != "kin"
    ]
    counts = Counter(candidate.name for candidate, _ in kept)
    speaking = Counter(candidate.name for candidate, cues in kept if is_speaking(cues, words.lexicon))
    often = max(12, len(words.ids) / 8000)
    return [c for c, _ in kept if speaking[c.name] >= 3 or counts[c.name] >= often]
