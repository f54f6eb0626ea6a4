"""The kinds of decision that make novels of source texts."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypedDict

from engine.decisions.editions import stay
from engine.decisions.kinds import Holder, Kind, Scope, Wording, always, declare

if TYPE_CHECKING:
    from engine.decisions.editions import Editions
    from store.texts import Text

# A field of the user's own, such as "outcome", may give the ending away.
NEUTRAL_FIELDS = ("title", "author", "year", "language", "gender", "source", "licence")


class _Bounds(TypedDict):
    start: int
    end: int
    words: int


class _Place(TypedDict):
    set: str
    position: int


class _Parts(TypedDict):
    """Whether the old text's opening and ending are those of the new one."""

    opening: bool
    ending: bool


def _found_bounds(text: Text | None, _: str) -> Any:
    return text and {"start": text.story[0], "end": text.story[1], "words": text.words}


def _move_bounds(subject: str, bounds: Any, editions: Editions) -> list[tuple[str, Any]]:
    """Only a bound that somebody moved: the other is as the new text has it."""
    if bounds is None:
        return [(subject, None)]
    if not (moved := editions.alignment.passage(bounds["start"], bounds["end"])):
        return []
    old, new = editions.old.story, editions.new.story
    start = moved[0] if editions.shares_opening and bounds["start"] != old[0] else new[0]
    end = moved[1] if editions.shares_ending and bounds["end"] != old[1] else new[1]
    words = len(editions.alignment.new.within([(start, end)])) if start < end else 0
    is_moved = words and ((start, end) != new or (bounds["start"], bounds["end"]) == old)
    return [(subject, {"start": start, "end": end, "words": words})] if is_moved else []


def _nothing(*_: Any) -> None:
    return None


_FIRST, _ITS = Holder.FIRST_VOLUME, Holder.ITS_VOLUME

PRESENT = declare("present", Kind(Scope.LOCAL, _ITS, bool, ("", True), move=stay, handed_out=always))
SUCCESSOR = declare(  # its subject is the hash of the edition that took the text's place
    "successor",
    Kind(
        Scope.SHARED,
        _ITS,
        _Parts | bool,
        ("0" * 64, False),
        "another edition",
        move=stay,
        original=_nothing,
        caption=lambda _: "edition",
        in_words=lambda parts: "Replaced by another edition" if parts else "This edition",
        is_joint=True,
    ),
)
VOLUME = declare(
    "volume",
    Kind(
        Scope.SHARED,
        _FIRST,
        _Place | bool,
        ("", {"set": "a1", "position": 0}),
        "volumes",
        handed_out=always,
        original=_nothing,
        caption=lambda _: "volumes",
        in_words=lambda place: "Joined as volumes" if place else "Not joined",
        is_joint=True,
    ),
)
BOUNDS = declare(
    "bounds",
    Kind(
        Scope.SHARED,
        _ITS,
        _Bounds,
        ("", {"start": 17, "end": 900, "words": 150}),
        "story bounds",
        move=_move_bounds,
        handed_out=always,
        original=_found_bounds,
        caption=lambda _: "story bounds",
        in_words=lambda bounds: f"A story of {bounds['words']:,} words",
        passages=lambda bounds: [(bounds["start"], bounds["end"])],
    ),
)
BOUND_KEPT = declare(  # somebody looked at a doubtful `start` or `end`, and left it
    "bound kept", Kind(Scope.SHARED, _ITS, bool, ("end", True), move=stay, handed_out=always)
)
METADATA = declare(
    "metadata",
    Kind(
        Scope.SHARED,
        _FIRST,
        str | int,
        ("genre", "romance"),
        "details",
        handed_out=NEUTRAL_FIELDS.__contains__,
        wording=Wording.DETAIL,
        original=lambda text, field: text.metadata.get(field, "") if text else "",
        in_words=lambda value: str(value or "(empty)"),
    ),
)
EXCLUSION = declare(
    "exclusion",
    Kind(
        Scope.SHARED,
        _FIRST,
        str | bool,
        ("", "a fragment"),
        "details",
        handed_out=always,
        wording=Wording.DETAIL,
        original=_nothing,
        caption=lambda _: "exclusion",
        in_words=lambda reason: f"Excluded: {reason}" if reason else "Not excluded",
    ),
)
AUTHOR = declare(
    "author",
    Kind(
        Scope.SHARED,
        Holder.PROJECT,
        str,
        ("ELIOT, G.", "George Eliot"),
        "authors",
        handed_out=always,
        in_dataset=lambda spelling, cited: spelling in cited,
        original=lambda _, spelling: spelling,
        caption=lambda spelling: f"author spelt “{spelling}”",
    ),
)
