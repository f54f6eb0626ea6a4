"""Two editions of a text, and how the offsets in a decision move from one to the other."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from engine.text.alignment import Alignment, Span
    from store.texts import Text


@dataclass(frozen=True)
class Editions:
    old: Text
    new: Text
    old_chapters: list[int]  # their starts
    new_chapters: list[int]
    alignment: Alignment
    shares_opening: bool = True  # false for a later volume of what the new text holds whole
    shares_ending: bool = True


def span_subject(start: int, end: int, about: str = "") -> str:
    """The subject of a decision on a passage, such as `120-480 deathbed`."""
    return f"{start}-{end} {about}" if about else f"{start}-{end}"


def read_span(subject: str) -> tuple[Span, str]:
    span, _, about = subject.partition(" ")
    start, end = span.split("-")
    return (int(start), int(end)), about


def question_of_span(subject: str) -> str:
    return read_span(subject)[1]


def stay(subject: str, value: Any, editions: Editions) -> list[tuple[str, Any]]:
    """For kinds that are about one edition alone."""
    return []


def move_passage(subject: str, value: Any, editions: Editions) -> list[tuple[str, Any]]:
    """For kinds with a `span_subject`."""
    span, about = read_span(subject)
    moved = editions.alignment.passage(*span)
    return [(span_subject(*moved, about), value)] if moved else []
