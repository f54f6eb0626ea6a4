"""Tell which language a novel is in."""

import re

from engine.readers.layout import layouts, words
from engine.text.language import UNDETERMINED
from engine.text.table_words import meanings, plain

# Each costs the loading of a dictionary, so they are tried only where frequent words do not decide.
_TRIED_LANGUAGES = ("en", "de", "fr", "es", "it", "pt", "nl", "sv", "da", "la")
_SAMPLE = 1500


def language_code(stated: str) -> str:
    """`en` for `en-GB`, `eng` or `English (UK)`; nothing for several languages or what is not understood."""
    if code := re.fullmatch(r"([a-z]{2})([-_][a-z0-9]+)*\.?", stated.strip().lower()):
        return code[1]
    named = {meanings("languages").get(word, "") for word in plain(stated).split()} - {""}
    return named.pop() if len(named) == 1 else ""


def novel_language(stated: str, text: str, start: int, end: int) -> str:
    """The header's, unless the story belies it: converters write their user's language into any book."""
    code = language_code(stated)
    if code and ("frequent_words" not in layouts().get(code, {}) or end - start < _SAMPLE):
        return code
    detected = detect_language(text, start, end)
    return code if code and detected == UNDETERMINED else detected


def detect_language(text: str, start: int, end: int) -> str:
    step = max((end - start) // 4, _SAMPLE)
    sample = " ".join(text[place : min(end, place + _SAMPLE)] for place in range(start, end, step))
    found = words(sample.lower())
    if not found:
        return UNDETERMINED
    for code, layout in layouts().items():
        frequent = set(layout.get("frequent_words", "").split())
        hits = [word for word in found if word in frequent]
        # Neighbouring languages share some of these words, but only a few.
        if len(hits) > len(found) * 0.15 and len(set(hits)) >= min(5, len(found) / 10):
            return code
    return _by_dictionary(sample)


def _by_dictionary(sample: str) -> str:
    from simplemma import in_target_language

    shares = {}
    for code in _TRIED_LANGUAGES:
        shares[code] = in_target_language(sample, code, low_memory=True)
        if shares[code] > 0.95:
            break
    best = max(shares, key=shares.__getitem__)
    return best if shares[best] > 0.6 else UNDETERMINED
