"""Judge from the company that two names keep whether they are one person's.

Two people meet in a sentence, are joined by `and` and speak to each other. One person's two names
share scenes but seldom a sentence, and when one of them is called, the other answers.
"""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from engine.characters.detection.lexicon import Lexicon
from engine.characters.detection.model import Weights, log_odds
from engine.characters.quotations import quotations
from engine.text.tokens import code_points, is_one_of

Numbers = NDArray[np.intp]

_NEAR_MENTIONS = 8
_NEAR_CHARACTERS = 2000
_SENTENCE_CHARACTERS = 120
_STRANGER = 4.0


class Company:
    """Which mentions stand in which relation, as pairs of their indices."""

    def __init__(
        self, flowed: str, starts: Numbers, ends: Numbers, lexicon: Lexicon, speech: Numbers | None = None
    ) -> None:
        codes = code_points(f"{flowed}  ")
        speech = np.ravel(quotations(flowed)) if speech is None else speech
        self.spoken = np.searchsorted(speech, starts, "right") % 2 == 1
        line_ends = np.flatnonzero(codes == ord("\n"))
        paragraph = np.searchsorted(line_ends[codes[line_ends + 1] != ord("\n")], starts)
        stops = np.flatnonzero(is_one_of(codes, ".!?\n"))
        stop_between = np.searchsorted(stops, starts[1:]) > np.searchsorted(stops, ends[:-1])
        sentence = np.cumsum(np.append(False, stop_between | np.diff(self.spoken)))[: len(starts)]
        self.called = self.spoken & is_one_of(codes[ends], ",.!?;")
        self.called[self.called] = [
            _is_set_off(flowed[max(0, start - 12) : start], lexicon) for start in starts[self.called].tolist()
        ]

        one = np.repeat(np.arange(len(starts)), _NEAR_MENTIONS)
        other = one + np.tile(np.arange(1, _NEAR_MENTIONS + 1), len(starts))
        one, other = one[other < len(starts)], other[other < len(starts)]
        distance = starts[other] - ends[one]
        near = distance < _NEAR_CHARACTERS
        close = (sentence[one] == sentence[other]) & (distance < _SENTENCE_CHARACTERS)
        joined = close & (other == one + 1) & (distance < 8)
        joined[joined] = [
            flowed[start:end].strip(", ") in lexicon.conjunctions
            for start, end in zip(ends[one[joined]].tolist(), starts[other[joined]].tolist(), strict=True)
        ]
        # The first name in a paragraph's narration is mostly that of its speaker.
        narrated = np.flatnonzero(~self.spoken)
        leads = np.zeros(len(starts), bool)
        leads[narrated[np.unique(paragraph[narrated], return_index=True)[1]]] = True
        call = (self.called[one] & leads[other]) | (leads[one] & self.called[other])
        step = paragraph[other] - paragraph[one]
        relations = [
            near,
            close,
            joined,
            near & call & (step == 1),
            near & call & (step % 2 == 0) & (step <= 2),
            (step == 0) & ~close & ~self.spoken[one] & ~self.spoken[other],
            (step == 0) & ~close & self.spoken[one] & self.spoken[other],
            near & (other == one + 1) & ~close,
        ]
        self._relations = [(one[related], other[related]) for related in relations]
        self._in_one_sentence = one[close], other[close]

    def meetings(self, groups: Numbers) -> Counter[frozenset[int]]:
        """How often each two groups are named in one sentence."""
        ones, others = (groups[side].tolist() for side in self._in_one_sentence)
        return Counter(map(frozenset, zip(ones, others, strict=True)))

    def odds(self, groups: Numbers, pairs: list[tuple[int, int]], weights: Weights) -> list[float]:
        """For each pair of groups, the log odds that their company adds to their being one person."""
        if not pairs:
            return []
        ones, others = np.array(pairs).T
        counts = np.bincount(groups, minlength=max(ones.max(), others.max()) + 1)
        # A rare name, or any in a short story, keeps too little company to tell much.
        rarer = np.minimum(counts[ones], counts[others])
        trust = rarer / (rarer + 3) * len(groups) / (len(groups) + 60)
        features = self.features(groups, ones, others)
        # But a name that never comes near a frequent one is hardly the same person's.
        is_stranger = (features[:, 0] == 0) & (np.maximum(counts[ones], counts[others]) >= 20)
        return (log_odds(weights, features) * trust - _STRANGER * is_stranger).tolist()

    def features(self, groups: Numbers, ones: Numbers, others: Numbers) -> NDArray[np.float64]:
        """A row for each pair of groups. `groups` gives each mention's group."""
        size = int(max(groups.max(initial=0), ones.max(initial=0), others.max(initial=0))) + 1
        counts = np.bincount(groups, minlength=size)
        rare, common = np.where(counts[ones] <= counts[others], (ones, others), (others, ones))
        wanted = np.minimum(ones, others) * size + np.maximum(ones, others)
        columns: list[NDArray[np.float64]] = []
        for one, other in self._relations:
            a, b = groups[one], groups[other]
            pairs = np.sort(np.minimum(a, b) * size + np.maximum(a, b))
            seen = np.searchsorted(pairs, wanted, "right") - np.searchsorted(pairs, wanted)
            involved = np.bincount(a, minlength=size) + np.bincount(b, minlength=size)
            if not columns:
                near, near_involved = seen, involved
                expected = involved[rare] * involved[common] / (2 * len(one) + 1)
                columns.append(np.log1p(seen) / 3)
            else:
                expected = near * involved[rare] / (near_involved[rare] + 1)
            columns += [np.log((seen + 1) / (expected + 1)), seen / (involved[rare] + 2) * 3]
        for chosen in (self.spoken, self.called):
            share = (np.bincount(groups[chosen], minlength=size) + 0.5) / (counts + 1.5)
            columns += [share[rare], share[common]]
        return np.column_stack([*columns, np.log1p(counts[rare]) / 3, np.log1p(counts[common]) / 3])


def _is_set_off(before: str, lexicon: Lexicon) -> bool:
    """Whether a name stands apart as a call does: `Yes, Tom`, `my dear Tom`."""
    before = before.rstrip()
    return not before[-1:].isalpha() or before.rpartition(" ")[2].lower() in lexicon.epithets
