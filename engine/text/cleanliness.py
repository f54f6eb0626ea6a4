"""Estimate how much of a text a scanner has misread."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from engine.text.language import language
from engine.text.tokens import Tokens, code_points

# Proofread texts are cleaner than this, unless they are full of dialect.
POOR = 0.995
# A word that a text has this often is taken as rightly spelt, such as a name.
_TRUSTED = 4
# Without a word list, a text must be this many words long to show what its language is like.
_FEWEST_WORDS = 10_000
_SLOTS = 1 << 20


def cleanliness(tokens: Tokens, code: str) -> float | None:
    """The share of words that are well formed, or None if that cannot be told.

    A rare word is ill formed if it has a capital or a digit after a small letter, or three characters in a
    row that neither the language's word list nor the text's frequent words have.
    """
    usual = _usual_triples(code)
    if not len(tokens) or (usual is None and len(tokens) < _FEWEST_WORDS):
        return None
    counts = np.bincount(tokens.ids, minlength=len(tokens.forms))
    spelt = f" {' '.join(tokens.forms)} "
    # One letter, the Turkish İ, is longer in lower case.
    codes, lowered = code_points(spelt), code_points(spelt.replace("İ", "I").lower())
    spaces, triples = np.flatnonzero(codes == ord(" ")), _triples(lowered)
    known = np.zeros(_SLOTS, bool) if usual is None else usual.copy()
    known[triples[np.repeat(counts >= _TRUSTED, np.diff(spaces))[:-1]]] = True
    is_capital, is_digit = codes != lowered, (codes >= ord("0")) & (codes <= ord("9"))
    is_mark = is_digit | (codes == ord("'")) | (codes == ord("’"))
    is_small = (codes >= ord("a")) & ~is_capital & ~is_mark
    is_unknown = ~known[triples] & (codes[1:-1] != ord(" ")) & ~(is_mark[:-2] | is_mark[1:-1] | is_mark[2:])
    is_mixed = is_small[:-2] & (is_capital | is_digit)[1:-1]
    unknown, mixed = (
        np.searchsorted(spaces, np.flatnonzero(odd), "right") - 1 for odd in (is_unknown, is_mixed)
    )
    if not language(code).capital_nouns:
        unknown = unknown[~is_capital[spaces[unknown] + 1]]  # a rare name
    ill_formed = counts[np.union1d(unknown, mixed)]
    return 1 - float(ill_formed[ill_formed < _TRUSTED].sum()) / len(tokens)


def _triples(codes: NDArray[np.uint32]) -> NDArray[np.integer]:
    return ((codes[:-2] * 1021 + codes[1:-1]) * 1021 + codes[2:]) & (_SLOTS - 1)


@cache
def _usual_triples(code: str) -> NDArray[np.bool_] | None:
    file = language(code).folder / "names-everyday.txt"
    if not file.exists():
        return None
    usual = np.zeros(_SLOTS, bool)
    usual[_triples(code_points(f" {' '.join(file.read_text('utf-8').split())} "))] = True
    return usual
