"""Trace inflected names (`Karls`, `Mariens`, `the Bennets`) to the names they come from."""

from collections import Counter

from engine.characters.detection.candidates import Candidate
from engine.characters.detection.lexicon import Lexicon
from engine.characters.detection.names import Name
from engine.characters.detection.words import Words


def remove_endings(candidates: list[Candidate], words: Words) -> None:
    """Changes each inflected candidate's name to the plain one, or to that of a family."""
    lexicon = words.lexicon
    named = [candidate for candidate in candidates if candidate.name.words]
    counts = Counter(word for candidate in named for word in candidate.name.words)
    surnames = {c.name.words[-1] for c in named if c.name.title or len(c.name.words) > 1}
    plain = {word: _uninflected(word, counts, lexicon) for word in counts}
    plurals = {
        name + ending: name for name in sorted(surnames) for ending in lexicon.plural_endings if name[2:]
    }

    def is_family(candidate: Candidate, last: str) -> bool:
        has_article = words.keys[words.ids[candidate.first - 1]] == lexicon.family_article
        if lexicon.case_endings:
            # Mostly a genitive: `die Frau Karls`.
            return has_article and not candidate.name.title and plurals[last] not in lexicon.given_names
        return has_article or not (last in surnames or last in lexicon.given_names)

    for candidate in named:
        title, (*others, last), _ = candidate.name
        if last in plurals and is_family(candidate, last):
            candidate.name = Name(title, (*others, plurals[last]), is_family=True)
        elif plain[last] != last:
            candidate.name = Name(title, (*others, plain[last]))


def _uninflected(word: str, counts: Counter[str], lexicon: Lexicon) -> str:
    stem = max(lexicon.uninflected(word), key=counts.__getitem__, default=word)
    # A plain s is a genitive far more often than part of the name.
    enough = counts[word] / 2 if word == stem + "s" else counts[word] + 1
    if stem in lexicon.given_names:
        enough = counts[word] / 8
    return stem if counts[stem] >= enough else word
