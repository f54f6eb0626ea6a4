"""Small pieces of phrasing that messages share."""

from collections.abc import Iterable


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def joined_notes(notes: Iterable[str], between: str = " / ") -> str:
    """Notes that were written apart, without any that another one holds whole."""
    distinct = list(dict.fromkeys(notes))
    return between.join(note for note in distinct if not any(note in other != note for other in distinct))
