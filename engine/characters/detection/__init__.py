"""Propose the cast of a novel and every mention of its members. `docs/figures.md` has the method."""

from collections import Counter, defaultdict
from itertools import compress, pairwise

import numpy as np
from numpy.typing import NDArray

from engine.characters.detection.candidates import Candidate
from engine.characters.detection.cooccurrence import Company
from engine.characters.detection.genders import genders
from engine.characters.detection.grouping import Grouping
from engine.characters.detection.model import Model, model
from engine.characters.detection.naming import definitive_names
from engine.characters.detection.people import mentions_of_people
from engine.characters.detection.profiles import Profile, Roles
from engine.characters.detection.resolving import resolve
from engine.characters.detection.words import Words
from engine.characters.model import ALLUSION, GROUP, PERSON, ROLE, Proposals, ProposedCharacter

# Raise it with any change to what is proposed, so that stored proposals are made again.
VERSION = 18
# With more mentions, a Hamlet or a Johnson is rather somebody in the story.
_SELDOM = 12


def find_characters(text: str, story: list[tuple[int, int]], language: str) -> Proposals:
    """The named people inside the story ranges of a text."""
    return propose(Words(text, story, language), model(language))


def propose(words: Words, fitted: Model) -> Proposals:
    mentions, maybe_nobody = mentions_of_people(words, fitted)
    starts = np.array([mention.start for mention in mentions], np.intp)
    ends = np.array([mention.end for mention in mentions], np.intp)
    if not mentions:
        return Proposals([], starts, ends, np.zeros(0, np.intp), maybe_nobody)
    names = [mention.name for mention in mentions]
    company = Company(words.text, starts, ends, words.lexicon)
    roles = Roles(Counter(names), Counter(compress(names, ~company.spoken)), words.lexicon)
    grouping = Grouping(names, genders(mentions, company.called, words, roles), roles, company, fitted)
    people, maybe_another = resolve(grouping, starts)

    is_whole = ~_surnames_cut_off(
        words.text, mentions, [grouping.people[person] for person in people.tolist()]
    )
    ends = ends[np.append(is_whole[1:], True)]
    starts, people, doubtful = starts[is_whole], people[is_whole], (maybe_nobody | maybe_another)[is_whole]
    mentions = list(compress(mentions, is_whole))

    own: defaultdict[int, list[Candidate]] = defaultdict(list)
    for person, mention in zip(people.tolist(), mentions, strict=True):
        own[person].append(mention)
    ranked = sorted(own, key=lambda person: -len(own[person]))
    ranks = np.zeros(len(grouping.people), np.intp)
    ranks[ranked] = np.arange(len(ranked))
    characters = [
        ProposedCharacter(name, grouping.people[person].gender, _kind(own[person], roles))
        for person, name in zip(ranked, definitive_names([own[p] for p in ranked], roles), strict=True)
    ]
    return Proposals(characters, starts, ends, ranks[people], doubtful)


def _surnames_cut_off(text: str, mentions: list[Candidate], bearers: list[Profile]) -> NDArray[np.bool_]:
    """A surname after the given name of somebody who has it is theirs, and not their father's."""
    is_cut = np.zeros(len(mentions), bool)
    for at, (given, surname) in enumerate(pairwise(mentions), 1):
        if (
            surname.start == given.end + 1
            and text[given.end] == " "
            and not surname.name.title
            and len(surname.name.words) == 1
        ):
            bearer = bearers[at - 1]
            is_given = len(given.name.words) == 1 and given.name.words[0] in bearer.givens
            is_cut[at] = is_given and surname.name.words[0] in bearer.surnames
    return is_cut


def _kind(mentions: list[Candidate], roles: Roles) -> str:
    names = {mention.name for mention in mentions}
    if all(name.is_family for name in names):
        return GROUP
    if not any(name.words for name in names):
        return ROLE
    is_famous = all(name.words and name.words[-1] in roles.lexicon.well_known for name in names)
    is_addressed = any(name.title and name.title.is_address for name in names)
    return ALLUSION if is_famous and not is_addressed and len(mentions) < _SELDOM else PERSON
