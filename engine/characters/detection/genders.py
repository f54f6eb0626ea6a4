"""Guess the gender behind each name from its title, its given name and the pronouns that follow it."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from engine.characters.detection.candidates import Candidate
from engine.characters.detection.lexicon import FEMALE, MALE, Lexicon
from engine.characters.detection.names import Name
from engine.characters.detection.profiles import Roles
from engine.characters.detection.words import Words
from engine.text.tokens import LINE_END

_PRONOUN_REACH = 14
# How many pronouns it takes to outweigh an ending, the list of given names, or a title.
_ENDING, _LISTED, _TITLE = 2, 12, 16
_DECISIVE = 3


def genders(
    mentions: list[Candidate], called: NDArray[np.bool_], words: Words, roles: Roles
) -> dict[Name, str]:
    """Names that begin with the same given name have one gender, unless a title says otherwise."""
    subjects = {name: _subject(name, roles) for name in roles.counts}
    votes = defaultdict(list)
    for mention, sign in _pronouns(mentions, called, words):
        if not mention.name.title:
            votes[subjects[mention.name]].append(sign)
    # Lovers are followed by each other's pronouns, so a narrow lead says nothing.
    leanings = Counter(
        {key: sum(signs) for key, signs in votes.items() if abs(sum(signs)) >= 0.3 * len(signs)}
    )
    for (word, is_given), gender in {(subjects[name], _own_titles_gender(name)) for name in subjects}:
        leanings[word, is_given] += _TITLE * _sign(gender) * is_given
    for word, is_given in set(subjects.values()):
        leanings[word, is_given] += _spellings_leaning(word, words.lexicon) * is_given
    return {name: _gender(name, leanings[subject]) for name, subject in subjects.items()}


def _subject(name: Name, roles: Roles) -> tuple[str, bool]:
    """A name's first word, and whether that is a given name."""
    if not name.words:
        return name.title_word, False
    return name.words[0], len(name.words) > 1 or roles.is_given(name)


def _sign(gender: str) -> int:
    return {FEMALE: 1, MALE: -1}.get(gender, 0)


def _own_titles_gender(name: Name) -> str:
    """A wife's title may stand before her husband's given name."""
    is_wifes = name.title and name.title.gender == FEMALE and name.kind in ("married", "noble", "kin")
    return name.title.gender if name.title and not is_wifes else ""


def _spellings_leaning(given: str, lexicon: Lexicon) -> int:
    if given in lexicon.given_names:
        return _LISTED * _sign(lexicon.given_names[given])
    return sum(
        _ENDING * _sign(gender) for gender, ends in lexicon.gender_endings.items() if given.endswith(ends)
    )


def _pronouns(
    mentions: list[Candidate], called: NDArray[np.bool_], words: Words
) -> Iterator[tuple[Candidate, int]]:
    """The mentions that a pronoun follows soon and before any other name, with the pronoun's sign."""
    pronouns = words.lexicon.pronouns
    places = np.append(np.flatnonzero(words.among(pronouns)), len(words.ids) + _PRONOUN_REACH)
    lasts = np.array([mention.last for mention in mentions], np.intp)
    following = places[np.searchsorted(places, lasts, "right")]
    reached = following < np.minimum(lasts + _PRONOUN_REACH, np.append(lasts[1:], len(words.ids)))
    line = np.cumsum(words.pauses == LINE_END)
    # After a call comes the speaker's pronoun: `“Go, Tom,” she said`.
    for number in np.flatnonzero(reached & ~called).tolist():
        if line[following[number] - 1] == line[lasts[number] - 1]:
            yield mentions[number], _sign(pronouns[words.keys[words.ids[following[number]]]])


def _gender(name: Name, leaning: int) -> str:
    if name.is_family:
        return ""
    if name.title and name.title.gender:
        return name.title.gender
    return "" if abs(leaning) < _DECISIVE else FEMALE if leaning > 0 else MALE
