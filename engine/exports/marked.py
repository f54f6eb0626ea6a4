"""What CoNLL and TEI need of a novel, small enough to send to another process."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from engine.characters.model import Mentions
from engine.library.novel import Novel
from engine.library.novels import join_bodies
from engine.text.paragraphs import unwrap
from engine.xml_text import printable


@dataclass(frozen=True)
class Part:
    title: str | None  # None for what comes before the first chapter
    start: int
    end: int
    is_finished: bool


@dataclass(frozen=True)
class MarkedText:
    novel: Novel
    bodies: tuple[bytes, ...]
    parts: list[Part]
    mentions: Mentions  # the confirmed ones
    pronouns: NDArray[np.bool_]  # which of them are

    @property
    def text(self) -> str:
        """With a line for each paragraph."""
        return _flowed(self.bodies)


@lru_cache(1)
def _flowed(bodies: tuple[bytes, ...]) -> str:
    return unwrap(printable(join_bodies(bodies)))
