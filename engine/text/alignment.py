"""Find the places of one edition of a text in another, word by word."""

from bisect import bisect_left
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from engine.text.language import Language
from engine.text.tokens import Tokens, code_points, tokenise, word_edges

Span = tuple[int, int]
_RUN = 4  # words that must agree to anchor the two texts to each other
_WIDEST_GAP = 2000  # words; comparing more one by one would take long, and they are rewritten anyway
_MOST_RESPELLED = 3  # words in a row
_AROUND_CUT = 5  # letters to either side, by which the place of a lost space is known


def _unique_runs(words: NDArray[np.uint64]) -> tuple[NDArray[np.uint64], NDArray[np.intp]]:
    runs = np.zeros(max(len(words) - _RUN + 1, 0), np.uint64)
    for shift in range(_RUN):
        runs = runs * np.uint64(1_000_003) + words[shift : shift + len(runs)]
    values, places, counts = np.unique(runs, return_index=True, return_counts=True)
    return values[counts == 1], places[counts == 1]


def _anchors(old: NDArray[np.uint64], new: NDArray[np.uint64]) -> list[Span]:
    """The longest series of runs that stand once in each text, and in the same order in both."""
    (old_runs, old_places), (new_runs, new_places) = _unique_runs(old), _unique_runs(new)
    _, in_old, in_new = np.intersect1d(old_runs, new_runs, assume_unique=True, return_indices=True)
    pairs = sorted(zip(old_places[in_old].tolist(), new_places[in_new].tolist(), strict=True))
    tails: list[int] = []
    lengths = []
    for _, place in pairs:
        lengths.append(length := bisect_left(tails, place))
        tails[length : length + 1] = [place]
    series: list[Span] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(tails) - len(series) - 1:
            series.append(pair)
    return series[::-1]


def _surroundings(text: str) -> tuple[NDArray[np.intp], NDArray[np.uint64]]:
    """The place of each character that is no space, and a hash of the characters around its start."""
    codes = code_points(text)
    places = np.flatnonzero(codes > ord(" "))
    padded, hashes = np.pad(codes[places], _AROUND_CUT), np.zeros(len(places), np.uint64)
    for shift in range(2 * _AROUND_CUT):
        hashes = hashes * np.uint64(1_000_003) + padded[shift : shift + len(places)]
    return places, hashes


def _cut_like(run_together: str, model: str) -> Tokens:
    """The words of a text that has lost its spaces, cut where the same letters are apart in the model."""
    (places, hashes), (model_places, model_hashes) = _surroundings(run_together), _surroundings(model)
    is_start = np.isin(model_places, word_edges(model)[0])
    cuts = places[np.isin(hashes, np.setdiff1d(model_hashes[is_start], model_hashes[~is_start]))]
    edges = [0, *cuts.tolist(), len(run_together)]
    tokens = tokenise(" ".join(run_together[start:end] for start, end in pairwise(edges)))
    added = np.searchsorted(cuts + np.arange(len(cuts)), tokens.starts)
    return replace(tokens, starts=tokens.starts - added, ends=tokens.ends - added)


class Alignment:
    def __init__(self, old: str, new: str, language: Language) -> None:
        self._texts, self.old, self.new = (old, new), tokenise(old), tokenise(new)
        if 2 * len(self.old) * len(new) < len(self.new) * len(old):
            self.old = _cut_like(old, new)
        numbers: dict[str, int] = {}
        before, after = (
            np.array(
                [numbers.setdefault(language.fold(form), len(numbers)) for form in tokens.forms], np.uint64
            )[tokens.ids]
            for tokens in (self.old, self.new)
        )
        # For each old word, the new word that it became, or -1.
        self.partner = np.full(len(before), -1)
        for (i, j), (next_i, next_j) in pairwise(
            [(0, 0), *_anchors(before, after), (len(before), len(after))]
        ):
            if next_i - i == next_j - j == 1:
                self.partner[i] = j
            elif max(next_i - i, next_j - j) <= _WIDEST_GAP:
                self._match(before[i:next_i].tolist(), after[j:next_j].tolist(), i, j)

    def _match(self, before: list[int], after: list[int], i: int, j: int) -> None:
        for change, first, last, new_first, new_last in SequenceMatcher(
            None, before, after, False
        ).get_opcodes():
            count = last - first
            if count == new_last - new_first and (change == "equal" or count <= _MOST_RESPELLED):
                for step in range(count):
                    if change == "equal" or self._are_alike(i + first + step, j + new_first + step):
                        self.partner[i + first + step] = j + new_first + step
            elif max(count, new_last - new_first) <= _MOST_RESPELLED:
                # `Orla 's` has become one word, or a garbled quotation mark no longer counts as one.
                free = range(j + new_first, j + new_last)
                for word in range(i + first, i + last):
                    if (alike := next((each for each in free if self._holds(word, each)), None)) is not None:
                        self.partner[word], free = alike, range(alike + 1, free.stop)

    def _holds(self, old: int, new: int) -> bool:
        """One word is the other with a letter or two before or after it."""
        forms = self.old.forms[self.old.ids[old]], self.new.forms[self.new.ids[new]]
        return min(forms, key=len) in max(reversed(forms), key=len) and self._are_alike(old, new)

    def _are_alike(self, old: int, new: int) -> bool:
        """A corrected spelling, and not another word."""
        forms = self.old.forms[self.old.ids[old]], self.new.forms[self.new.ids[new]]
        return SequenceMatcher(None, forms[0].lower(), forms[1].lower()).ratio() >= 0.65

    @property
    def shared(self) -> float:
        return float((self.partner >= 0).sum() / max(min(len(self.old), len(self.new)), 1))

    def _words_in(self, start: int, end: int) -> NDArray[np.intp]:
        return np.arange(
            np.searchsorted(self.old.ends, start, "right"), np.searchsorted(self.old.starts, end)
        )

    def name(self, start: int, end: int) -> Span | None:
        """The new place of a few words, if they are all still there, in a row."""
        words = self._words_in(start, end)
        partners = self.partner[words]
        if not len(words) or partners.min() < 0 or partners[-1] - partners[0] != len(words) - 1:
            return None
        old, new = self._texts
        at = new.find(old[start:end], self.new.starts[partners[0]], self.new.ends[partners[-1]])
        # The very same letters, unless they are now only a part of the name.
        if at >= 0 and not any(new[edge : edge + 1].isalnum() for edge in (at - 1, at + end - start)):
            return at, at + end - start
        return self._span(words[0], words[-1], start, end)

    def passage(self, start: int, end: int) -> Span | None:
        """The new place of a passage, if half of it is still there."""
        words = self._words_in(start, end)
        kept = words[self.partner[words] >= 0]
        return self._span(kept[0], kept[-1], start, end) if len(kept) > len(words) / 2 else None

    def _span(self, first: int, last: int, start: int, end: int) -> Span:
        """An edge may lie inside its word, as in a possessive, or take in the punctuation beside it."""
        old, new = self._texts
        old_start, old_end = int(self.old.starts[first]), int(self.old.ends[last])
        new_start, new_end = int(self.new.starts[self.partner[first]]), int(self.new.ends[self.partner[last]])
        lead, tail = old_start - start, end - old_end
        if lead > 0 and new[max(new_start - lead, 0) : new_start] != old[start:old_start]:
            lead = 0
        if tail > 0 and new[new_end : new_end + tail] != old[old_end:end]:
            tail = 0
        return new_start - lead, max(new_end + tail, new_start - lead + 1)
