"""What a cast may lack: words with a capital that nobody has marked, and people known by a role."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.characters.contexts import Numbers, Prose
from engine.characters.detection.lexicon import lexicon
from engine.characters.detection.model import model
from engine.characters.detection.words import NameWords, Words
from engine.characters.model import NovelCast, Span, as_rows, inside, overlapping, tidy
from engine.characters.words import can_find, is_pronoun, listed
from engine.text.tokens import PUNCTUATION, code_points, tokenise

_FEWEST_OF_A_ROLE = 3
# Log odds below which a word is plainly a noun, where all nouns have capitals.
_PLAIN_NOUN = -3.0


class Unmarked(NamedTuple):
    wording: str
    is_role: bool
    spans: list[Span]


class _Found(NamedTuple):
    rows: Numbers  # of start and end
    groups: list[tuple[str, bool]]  # for each row: what it is listed under, and whether that is a role


def unmarked(cast: NovelCast, prose: Prose) -> list[Unmarked]:
    """The commonest first. Chapters that are done are left out, and so is whatever somebody has rejected."""
    rows, groups = _candidates(prose)
    is_free = inside(rows[:, 0], [(part.start, part.end) for part in cast.sections if not part.done])
    is_free &= ~overlapping(rows[:, 0], rows[:, 1], np.concatenate([cast.mentions.rows, cast.rejected_spans]))
    spans = defaultdict(list)
    for at, (start, end) in zip(np.flatnonzero(is_free).tolist(), rows[is_free].tolist(), strict=True):
        spans[groups[at]].append((start, end))
    rejected = {word for name in cast.rejected.values() for word in (name, *name.split())}
    found = [
        Unmarked(wording, is_role, own)
        for (wording, is_role), own in spans.items()
        if wording not in rejected and (len(own) >= _FEWEST_OF_A_ROLE or not is_role)
    ]
    return sorted(found, key=lambda one: (-len(one.spans), one.wording))


@lru_cache(1)
def _candidates(prose: Prose) -> _Found:
    found = _capitalised(prose) | _roles(prose)
    return _Found(as_rows(found), list(found.values()))


def _capitalised(prose: Prose) -> dict[Span, tuple[str, bool]]:
    """Runs of words that have a capital inside sentences too, and more often than not."""
    tokens = tokenise(prose.flowed)
    forms = [re.sub("['’]s$", "", form) for form in tokens.forms]
    before = code_points(f" {prose.flowed}")[tokens.starts]
    is_inner = (np.roll(tokens.pauses, 1) <= PUNCTUATION) & (before == ord(" "))
    inner: Counter[str] = Counter()
    for form, count in zip(
        forms, np.bincount(tokens.ids[is_inner], minlength=len(forms)).tolist(), strict=True
    ):
        inner[form] += count
    ordinary = _ordinary(prose)
    is_name = [
        len(form) > 1
        and form[0].isupper()
        and not form.isupper()
        and inner[form] > inner[form.lower()] / 3
        and form.lower() not in ordinary
        and not is_pronoun(re.split("['’]", form)[0], prose.language)
        for form in forms
    ]
    runs: list[list[int]] = []
    for word in np.flatnonzero(np.array(is_name, bool)[tokens.ids]).tolist():
        start = int(tokens.starts[word])
        end = start + len(forms[tokens.ids[word]])
        if runs and prose.flowed[runs[-1][1] : start] in (" ", "-"):
            runs[-1][1] = end
        else:
            runs.append([start, end])
    return {(start, end): (prose.flowed[start:end], False) for start, end in runs}


def _ordinary(prose: Prose) -> set[str]:
    """Words whose capital says nothing: titles, and in German the nouns."""
    if not can_find(prose.language):
        return set()
    words = Words(prose.text, [(0, len(prose.text))], prose.language)
    is_ordinary, fitted = words.title_keys | words.listed(words.lexicon.function_words), model(prose.language)
    if fitted.nouns:
        is_ordinary |= NameWords(words, fitted).odds < _PLAIN_NOUN
    return {words.keys[number] for number in np.flatnonzero(is_ordinary).tolist()}


def _roles(prose: Prose) -> dict[Span, tuple[str, bool]]:
    """`my aunt` counts only outside speech, where it is always the same person's."""
    if not can_find(prose.language):
        return {}
    known, roles = lexicon(prose.language), listed("roles", prose.language)
    endings = ["", *sorted(listed("case_endings", prose.language))]
    openers = "|".join(
        f"[{word[0].upper()}{word[0]}]{word[1:]}" for word in listed("role_openers", prose.language)
    )
    found: defaultdict[tuple[str, bool], dict[Span, str]] = defaultdict(dict)
    for match in re.finditer(rf"\b({openers}) (?=((?:old )?[^\W_]+)(-| of\b|\.? [A-ZÄÖÜ])?)", prose.flowed):
        opener, word, goes_on = match[1].lower(), match[2].lower(), match[3]
        if goes_on and (known.capitals_mark_names or goes_on == "-"):
            continue
        title = next(filter(None, (known.title(word.removesuffix(ending)) for ending in endings)), None)
        is_title = title is not None and not title.is_address and title.kind not in ("young", "knight")
        stems = [stem for ending in endings if (stem := word.removesuffix(ending)) in roles]
        is_own = is_pronoun(opener, prose.language)
        if not (stems or is_title) or not (known.capitals_mark_names or match[2][0].isupper()):
            continue
        if not (is_own and np.searchsorted(prose.speech, match.start(), "right") % 2):
            role = title.word if title and is_title else stems[0]
            found[role, is_own][match.start(), match.end(2)] = tidy(f"{opener} {match[2]}")
    usual = {group: Counter(spans.values()).most_common(1)[0][0] for group, spans in found.items()}
    return {span: (usual[group], True) for group, spans in found.items() for span in spans}
