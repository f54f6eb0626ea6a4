"""A question on which annotators differ. Offsets are the novel's."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from engine.codebook.questions import Question
from store.cache import key_of

Span = tuple[int, int]
# ANSWERS are to any question of the codebook but the first.
ENDING, ANSWERS, NAMES, BOUNDS, DETAILS = "ending", "answers", "names", "bounds", "details"
CHANGES, PASSAGES = "changes", "passages"
TOPICS = {
    ENDING: "endings",
    ANSWERS: "other questions",
    PASSAGES: "tagged passages",
    NAMES: "names",
    BOUNDS: "story bounds",
    DETAILS: "details",
    CHANGES: "other changes",
}


@dataclass(frozen=True)
class Side:
    annotator: int
    name: str
    reading: str  # what they say, in words
    value: Any = None
    note: str = ""
    passages: tuple[Span, ...] = ()  # their evidence, or the edges that they chose


@dataclass(frozen=True)
class Disagreement:
    topic: str
    novel: int
    text: int  # the volume in question
    subject: str
    about: str  # in a word or two
    question: str
    sides: tuple[Side, ...]  # none while they are hidden. One annotator may have several
    ruling: str | None = None  # how it was settled, in words
    # For names: every mention on which they differ in this way. For a tag: its passage.
    places: tuple[Span, ...] = ()
    votes: Any = field(default=None, repr=False)  # what a ruling records as seen
    asked: Question | None = field(default=None, repr=False)  # for labels: the codebook's question
    reason: str = ""  # for the ruling
    is_hidden: bool = False

    @cached_property
    def id(self) -> str:
        """Unchanged while other questions come and go."""
        return key_of(self.topic, self.text, self.subject)[:6]

    @property
    def characters(self) -> list[str]:
        """For names: the keys of the characters in question, if each side names one at most."""
        named = [side.value for side in self.sides if self.topic == NAMES]
        return (
            []
            if any(keys[1:] for keys in named)
            else list(dict.fromkeys(key for keys in named for key in keys))
        )
