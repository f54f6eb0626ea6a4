"""Cut a story into the passages that a search offers."""

import re
from functools import cache

import numpy as np
from numpy.typing import NDArray

from engine.text.language import Language, language
from engine.text.tokens import STOP, UNSPACED, Tokens, code_points, tokenise

Offsets = NDArray[np.int32]

FEWEST_WORDS, LONGEST_PARAGRAPH = 100, 250
_LONGEST_SENTENCE = 1000  # words; a text without punctuation must be cut somewhere
_REACH = 3000  # characters, within which the next sentence is looked for
_LAST_FEW = 20  # words, such as “The End”, which join the passage before them


@cache
def _is_space() -> NDArray[np.bool_]:
    return np.array([chr(code).isspace() for code in range(UNSPACED.start)])


def cut(flowed: str, story: list[tuple[int, int]], tokens: Tokens, speech: Language) -> Offsets:
    """A row of start and end for each passage. Words are counted between spaces, as a word processor does."""
    codes = code_points(flowed)
    sentences = tokens.starts[1:][speech.pauses(tokens)[:-1] >= STOP]
    volumes = [start + _cut_volume(codes[start:end], sentences - start) for start, end in story]
    return np.concatenate(volumes).astype(np.int32)


def _cut_volume(codes: NDArray[np.uint32], sentences: NDArray[np.intp]) -> NDArray[np.intp]:
    filled = np.r_[False, ~_is_space().take(codes, mode="clip"), False]
    parted = filled[1:] != filled[:-1]
    parted[:-1] |= (codes >= UNSPACED.start) & (codes < UNSPACED.stop)
    edges = np.flatnonzero(parted)
    starts, ends = edges[filled[1:][edges]], edges[filled[:-1][edges]]
    if not (count := len(starts)):
        return np.zeros((0, 2), np.intp)

    # From here on, a place is the number of the word that follows it.
    paragraphs = np.unique(np.r_[0, np.searchsorted(starts, np.flatnonzero(codes == ord("\n"))), count])
    sentences = np.searchsorted(ends, sentences[(sentences > 0) & (sentences < ends[-1])], "right")
    lengths = np.diff(paragraphs)[np.searchsorted(paragraphs, sentences, "right") - 1]
    places = np.union1d(paragraphs, sentences[lengths > LONGEST_PARAGRAPH])
    cuts = [0]
    while cuts[-1] < count:
        place = int(places[places.searchsorted(min(cuts[-1] + FEWEST_WORDS, count))])
        cuts.append(place if place - cuts[-1] <= _LONGEST_SENTENCE else cuts[-1] + LONGEST_PARAGRAPH)
    if len(cuts) > 2 and count - cuts[-2] < _LAST_FEW:
        del cuts[-2]
    return np.c_[starts[cuts[:-1]], ends[np.array(cuts[1:]) - 1]]


def nudged(flowed: str, code: str, offset: int, by: int, is_end: bool) -> int:
    """The start or end of a passage, moved to that of the next sentence (1) or the one before (-1)."""
    first = max(offset - _REACH, 0)
    near = flowed[first : offset + _REACH]
    tokens = tokenise(near)
    stops = np.flatnonzero(language(code).pauses(tokens)[:-1] >= STOP)
    edges = [len(near.rstrip()) if is_end else len(near) - len(near.lstrip())]
    for end, start in zip(tokens.ends[stops].tolist(), tokens.starts[stops + 1].tolist(), strict=True):
        # Closing marks stay with the sentence before, and opening ones with the next.
        gap = re.search(r"\s+|$", near[end:start])
        edges.append(end + gap.span()[not is_end] if gap else start)
    beyond = [first + edge for edge in edges if (first + edge - offset) * by > 0]
    return min(beyond, key=lambda edge: abs(edge - offset), default=offset)
