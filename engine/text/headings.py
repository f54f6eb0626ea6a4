"""Which of a text's words are chapter headings, and so no part of what is told."""

import re
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from engine.text.tokens import LINE_END, Tokens, lower_case

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")


def in_headings(words: Tokens, chapters: Iterable[tuple[str, int]]) -> NDArray[np.bool_]:
    """Of each chapter, given as title and start: the whole paragraphs at its start that spell its title."""
    found = np.zeros(len(words), bool)
    for title, start in chapters:
        first = int(np.searchsorted(words.starts, start))
        for at, wanted in zip(range(first, len(words)), _WORD.findall(lower_case(title)), strict=False):
            if lower_case(words.forms[words.ids[at]]) != wanted:
                break
            if words.pauses[at] == LINE_END:
                found[first : at + 1] = True
    return found
