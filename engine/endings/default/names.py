"""A quick guess at whom a story is about. Finding its whole cast would take too long at import."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from engine.endings.default.themes import EndingLexicon, Role
from engine.text.tokens import SPACE, Tokens, tokenise

_FEWEST_MENTIONS = 5
_MOST_NAMES = 20
_MOST_AFTER_DETERMINER = 0.3
_PROTAGONISTS = 2


@dataclass(frozen=True)
class People:
    names: list[str]
    protagonists: list[str]


def find_people(tokens: Tokens, lexicon: EndingLexicon, chosen: tuple[str, ...] = ()) -> People:
    """A name keeps its capital inside a sentence, and seldom takes an article.

    Unless some are `chosen`, the protagonists are those named most in the last quarter.
    """
    size, ids, joined = len(tokens.forms), tokens.ids.astype(np.intp), tokens.pauses[:-1] == SPACE
    inside = np.bincount(ids[1:], joined, size)
    frequent = np.flatnonzero(inside >= _FEWEST_MENTIONS)
    forms = [tokens.forms[form] for form in frequent.tolist()]
    records, counts = lexicon.look_up(forms), np.bincount(ids)[frequent]

    is_determiner = np.zeros(size, bool)
    is_determiner[frequent] = Role.DETERMINERS.among(records)
    after_determiner = joined & is_determiner[ids[:-1]]
    after_determiner[1:] |= after_determiner[:-1] & joined[1:]  # an adjective may stand between
    determined = np.bincount(ids[1:], after_determiner, size)
    likely = (determined <= _MOST_AFTER_DETERMINER * inside)[frequent] & ~Role.NOT_NAMES.among(records)

    mentions = dict(zip(forms, counts.tolist(), strict=True))
    capitalised = filter(str.istitle, compress(forms, likely.tolist()))
    names = [form for form in capitalised if mentions[form] > mentions.get(form.lower(), 0)]
    names = sorted(names, key=lambda name: (-mentions[name], name))[:_MOST_NAMES]
    late = np.bincount(ids[-len(ids) // 4 :], minlength=size)[frequent]
    protagonists = sorted(names, key=lambda name: -late[forms.index(name)])[:_PROTAGONISTS]
    return People(names, _bare_names(chosen, lexicon) or protagonists)


def _bare_names(aliases: tuple[str, ...], lexicon: EndingLexicon) -> list[str]:
    forms = tokenise(" ".join(aliases)).forms
    return list(filter(str.istitle, compress(forms, ~Role.NOT_NAMES.among(lexicon.look_up(forms)))))
