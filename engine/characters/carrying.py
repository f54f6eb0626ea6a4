"""Move the work on names from one edition of a text to another."""

from typing import Any

from engine.characters.votes import MENTION, RULING
from engine.text.alignment import Alignment


def moved_mentions(subject: str, edit: Any, alignment: Alignment) -> tuple[str, Any]:
    marks = []
    for key, detected, places in edit["marks"]:
        spans = (
            alignment.name(start, start + length)
            for start, length in zip(places[::2], places[1::2], strict=True)
        )
        marks.append(
            [key, detected, [number for span in spans if span for number in (span[0], span[1] - span[0])]]
        )
    return subject, edit | {"marks": marks}


def moved_ruling(subject: str, ruling: Any, alignment: Alignment) -> tuple[str, Any] | None:
    def moved(old: str) -> str | None:
        span = alignment.name(*map(int, old.split("-")))
        return f"{span[0]}-{span[1]}" if span else None

    if not (place := moved(subject)):
        return None
    if not ruling:  # It takes a colleague's ruling back.
        return place, ruling
    return place, ruling | {
        "saw": [[who, new, key] for who, old, key in ruling["saw"] if (new := moved(old))]
    }


MOVERS = {MENTION: moved_mentions, RULING: moved_ruling}
