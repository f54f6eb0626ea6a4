"""The kinds of decision on characters and their names, and how they move to another edition."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any, Literal, NotRequired, TypedDict

import numpy as np
from msgspec import Meta

from engine.decisions.editions import read_span, span_subject
from engine.decisions.kinds import Holder, Kind, Scope, Wording, declare

if TYPE_CHECKING:
    from engine.decisions.editions import Editions

# A chapter with more new words than this may hold names that nobody has marked.
_MOST_NEW_WORDS = 0.01


class _Edit(TypedDict):
    how: str
    marks: list[tuple[str | None, bool, list[int]]]  # key, whether detected, and start and length in turn
    over: NotRequired[list[str]]  # its maker's latest edits until then; without it, all earlier ones


class _Hint(TypedDict):
    marks: list[tuple[str, bool, list[int]]]


class _Audited(TypedDict):
    of: Literal["mention", "passage"]
    right: Annotated[int, Meta(ge=0)]  # of a passage: the names that were marked
    wrong: Annotated[int, Meta(ge=0)]  # of a passage: those that were not


class _Ruling(TypedDict):
    character: str | None
    saw: list[tuple[str, str, str | None]]  # UUID, span and key


class _Done(TypedDict):
    range: tuple[int, int]
    saw: list[str]


def _move_mentions(subject: str, edit: Any, editions: Editions) -> list[tuple[str, Any]]:
    if edit is None:
        return [(subject, None)]
    marks = []
    for key, detected, places in edit["marks"]:
        pairs = zip(places[::2], places[1::2], strict=True)
        spans = (editions.alignment.name(start, start + length) for start, length in pairs)
        marks.append([key, detected, [at for span in spans if span for at in (span[0], span[1] - span[0])]])
    return [(subject, edit | {"marks": marks})]


def _mentioned(edit: Any) -> list[tuple[int, int]]:
    pairs = (zip(places[::2], places[1::2], strict=True) for key, _, places in edit["marks"] if key)
    return [(start, start + length) for each in pairs for start, length in each]


def _move_ruling(subject: str, ruling: Any, editions: Editions) -> list[tuple[str, Any]]:
    def moved(old: str) -> str | None:
        span = editions.alignment.name(*read_span(old)[0])
        return span_subject(*span) if span else None

    if ruling:
        ruling = ruling | {"saw": [[who, new, key] for who, old, key in ruling["saw"] if (new := moved(old))]}
    return [(place, ruling)] if (place := moved(subject)) else []


def _move_audit(subject: str, verdict: Any, editions: Editions) -> list[tuple[str, Any]]:
    span = editions.alignment.passage(*read_span(subject)[0])
    return [(span_subject(*span), verdict)] if span else []


def _move_done(subject: str, mark: Any, editions: Editions) -> list[tuple[str, Any]]:
    """A mark goes to each new chapter that has its words, with the range that they fill there."""
    alignment, start = editions.alignment, int(subject)
    following = min((at for at in editions.old_chapters if at > start), default=editions.old.length)
    partners = alignment.partner[
        slice(*np.searchsorted(alignment.old.starts, mark["range"] if mark else [start, following]))
    ]
    partners, moved = partners[partners >= 0], []
    starts = sorted({0, *editions.new_chapters})
    edges = np.searchsorted(alignment.new.starts, [*starts, editions.new.length])
    for place in np.unique(np.searchsorted(edges, partners, "right") - 1).tolist():
        first, last = edges[place : place + 2].tolist()
        words = partners[(first <= partners) & (partners < last)]
        slack, low, high = _MOST_NEW_WORDS * (last - first), int(words[0]), int(words[-1]) + 1
        if len(words) <= slack:
            continue
        is_whole = mark and high - low - len(words) <= slack
        span = [
            starts[place] if low - first <= slack else int(alignment.new.ends[low - 1]),
            [*starts, editions.new.length][place + 1]
            if last - high <= slack
            else int(alignment.new.starts[high]),
        ]
        moved.append((str(starts[place]), mark | {"range": span} if is_whole else mark and False))
    return moved


def _field(subject: str) -> str:
    field, _, key = subject.partition(":")
    return f"{field} of {key}"


def _fact(value: Any) -> str:
    return value if value and isinstance(value, str) else "Yes" if value else "(none)"


def _own_name(_: Any, subject: str) -> str:
    field, _, key = subject.partition(":")
    return key if field == "name" else ""


_ITS, _FACT = Holder.ITS_VOLUME, str | bool | dict[str, Any]

# The subject of these three is `field:key`, and every volume holds a copy.
CHARACTER = declare(
    "character",
    Kind(
        Scope.SHARED,
        _ITS,
        _FACT,
        ("gender:Orla", "female"),
        "names",
        wording=Wording.NAMES,
        original=_own_name,
        caption=_field,
        in_words=_fact,
        is_joint=True,
    ),
)
LINK = declare(
    "character link",
    Kind(
        Scope.SHARED,
        _ITS,
        _FACT,
        ("into:Miss Vey", "Orla"),
        "names",
        wording=Wording.NAMES,
        caption=lambda subject: f"character {subject.partition(':')[2]}",
        in_words=lambda link: (
            f"The same as {link}" if isinstance(link, str) else "Rejected" if link else "Kept"
        ),
        is_joint=True,
    ),
)
NOTE = declare(
    "character note",
    Kind(Scope.PERSONAL, _ITS, str | bool, ("note:Orla", "A widow."), "names", wording=Wording.NOTE),
)
ALIAS = declare(
    "alias",
    Kind(
        Scope.SHARED,
        _ITS,
        str,
        ("Miss Vey\t", "Orla"),
        "names",
        wording=Wording.NAMES,
        caption=lambda subject: "bearer of the name " + subject.partition("\t")[0],
        is_joint=True,
    ),
)
MENTION = declare(
    "mention",
    Kind(
        Scope.PERSONAL,
        _ITS,
        _Edit,
        ("5f0c2a", {"how": "singly", "marks": [["Orla", False, [17, 4]]], "over": []}),
        "names",
        move=_move_mentions,
        wording=Wording.NAMES,
        passages=_mentioned,
    ),
)
# What an answer makes likely, though nobody has looked at it. These mentions stay proposals.
HINT = declare(
    "mention hint",
    Kind(
        Scope.PERSONAL,
        _ITS,
        _Hint,
        ("5f0c2a", {"marks": [["Orla", False, [17, 4]]]}),
        move=_move_mentions,
        wording=Wording.NAMES,
    ),
)
AUDIT = declare(
    "name audit",
    Kind(
        Scope.PERSONAL, _ITS, _Audited, ("17-21", {"of": "mention", "right": 1, "wrong": 0}), move=_move_audit
    ),
)
RULING = declare(
    "mention ruling",
    Kind(
        Scope.SHARED,
        _ITS,
        _Ruling | bool,
        ("17-21", {"character": "Orla", "saw": []}),
        "rulings",
        move=_move_ruling,
        wording=Wording.NAMES,
        caption=lambda _: "ruling on a mention",
        in_words=lambda ruling: (ruling["character"] or "No mention") if ruling else "No ruling",
    ),
)
DONE = declare("names done", Kind(Scope.PERSONAL, _ITS, _Done | bool, ("0", False), "names", move=_move_done))
ANSWER = declare(
    "name answer",
    Kind(Scope.PERSONAL, Holder.FIRST_VOLUME, bool, ("a1", True), "names", wording=Wording.NAMES),
)
