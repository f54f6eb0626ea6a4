"""A novel's story as the ending models see it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.endings.lexicon import POLARITY, EmotionLexicon
from engine.text.fingerprint import fingerprint
from engine.text.language import Language
from engine.text.tokens import SPACE, Tokens

NEGATED = -0.5
ARC_POINTS = 100


@dataclass(frozen=True)
class Hints:
    """What the user has said about a novel, besides its label."""

    protagonists: tuple[str, ...] = ()  # their names and aliases
    ending: tuple[int, int] | None = None  # the passage that tells the outcome, if not the last


@dataclass(frozen=True)
class Story:
    text: str  # the whole novel, flowed
    tokens: Tokens  # of the story alone
    language: Language
    lexicon: EmotionLexicon
    hints: Hints = Hints()
    known_fingerprint: bytes | None = None  # import has made it already

    @property
    def fingerprint(self) -> bytes:
        return fingerprint(self.tokens) if self.known_fingerprint is None else self.known_fingerprint

    @cached_property
    def covered(self) -> tuple[NDArray[np.intp], NDArray[np.int32]]:
        """The positions of the words that the lexicon knows, and their rows in it."""
        rows = self.lexicon.rows(self.tokens.forms)[self.tokens.ids]
        positions = np.flatnonzero(rows >= 0)
        return positions, rows[positions]

    @cached_property
    def negated(self) -> NDArray[np.bool_]:
        """For each covered word: does a negator stand before it, with no punctuation between?"""
        is_negator = self.language.negating(self.tokens.forms)

        def last_before(marked: NDArray[np.bool_]) -> NDArray[np.intp]:
            places = np.flatnonzero(marked)
            return np.concatenate([[-1], places])[np.searchsorted(places, self.covered[0])]

        return last_before(is_negator[self.tokens.ids]) > last_before(self.tokens.pauses != SPACE)

    def segments(self, count: int, negation: bool = True) -> NDArray[np.float64]:
        """Segments by dimensions: the mean over a segment's covered words, or 0 if it has none."""
        positions, rows = self.covered
        values = self.lexicon.values[rows]
        if negation:
            values[self.negated] *= NEGATED
        segment = positions * count // len(self.tokens)
        sums = np.column_stack([np.bincount(segment, column, count) for column in values.T])
        return sums / np.maximum(np.bincount(segment, minlength=count), 1)[:, None]

    def arc(self) -> NDArray[np.float32]:
        """Polarity from start to end, smoothed. A lexicon without polarity lends its first dimension."""
        dimensions = self.lexicon.dimensions
        raw = self.segments(ARC_POINTS)[:, dimensions.index(POLARITY) if POLARITY in dimensions else 0]
        # A short story has few words a point, and needs more smoothing to show a shape.
        reach = np.clip(60 * ARC_POINTS / max(len(self.covered[0]), 1) / 4, 2, 7)
        points = np.arange(ARC_POINTS)
        weights = np.exp(-0.5 * ((points[:, None] - points) / reach) ** 2)
        return (weights @ raw / weights.sum(axis=1)).astype(np.float32)
