"""Choose where a story starts and ends, and keep the other places that may be right."""

import re
from collections import defaultdict

import numpy as np

from engine.readers.bounds_model import BoundsModel, shipped_model
from engine.readers.document import Places
from engine.readers.edges import Edge, Numbered, Side, edge_of
from engine.readers.layout import cue, lines

# What it costs to cut story, and to keep a few words that are none. To keep more costs 1.
_COST_OF_CUT, _COST_OF_FEW = {"start": 1.5, "end": 2.5}, 0.75
_LEAST_CHANCE, _NO_FAVOURITE = 0.01, 0.3
# In characters: so few make no difference.
_FEW = {"start": 400, "end": 100}
# A bound is in doubt if the places that would make a difference have this chance.
_DOUBT = 0.15
# In characters: room for a chapter's name and motto, and for the name of a part.
_LONGEST_MOTTO = 1000
_LONGEST_NAME = 300
_SAMPLE = 500  # characters, spread over the book
_DATELINE = re.compile(r"(?:[A-Z][^\d\n]{2,22}\s+1[6-9]\d\d(?:[-–]\d{2,4})?\.?\s*){1,2}")


def likely_places(
    text: str, start: int, end: int, chapters: Numbered, side: Side, model: BoundsModel | None = None
) -> Places:
    """Where between `start` and `end` the bound may lie."""
    outermost = start if side == "start" else end
    if not _has_capitals(text, start, end) or (edge := edge_of(text, start, end, chapters, side)) is None:
        return [(outermost, 1.0)]
    chances = (model or shipped_model()).chances(edge)
    found: defaultdict[int, float] = defaultdict(float)
    for row in np.flatnonzero(chances >= min(_LEAST_CHANCE, chances.max())).tolist():
        at = place_of(text, edge, row, chapters)
        # Marks that stand alone at the very edge, such as a quotation mark, belong to the story.
        is_outermost = (
            at == (edge.starts[0] if side == "start" else edge.ends[-1]) and abs(outermost - at) < 5
        )
        found[outermost if is_outermost else at] += float(chances[row])
    return sorted((at, round(chance / sum(found.values()), 3)) for at, chance in found.items())


def _has_capitals(text: str, start: int, end: int) -> bool:
    """The model goes by names and headings. In a script such as Chinese it would take story for matter."""
    letters = "".join(filter(str.isalpha, text[start : end : 1 + (end - start) // _SAMPLE]))
    return 2 * sum(letter.islower() or letter.isupper() for letter in letters) >= len(letters)


def safest(places: Places, side: Side) -> int:
    """The place at which a mistake costs least, or the outermost if none stands out."""
    outwards = 1 if side == "end" else -1
    if max(chance for _, chance in places) < _NO_FAVOURITE:
        return outwards * max(outwards * at for at, _ in places)

    def cost(kept: int) -> float:
        return _COST_OF_CUT[side] if kept < 0 else 1 if kept > _FEW[side] else _COST_OF_FEW * bool(kept)

    risks = {at: sum(chance * cost((at - true) * outwards) for true, chance in places) for at, _ in places}
    return min(risks, key=risks.__getitem__)


def other_place(places: Places, bound: int, side: Side) -> int | None:
    """The likeliest place that would make a difference, if the bound is in doubt."""
    others = [(chance, at) for at, chance in places if abs(at - bound) > _FEW[side]]
    return max(others)[1] if sum(chance for chance, _ in others) >= _DOUBT else None


def place_of(text: str, edge: Edge, row: int, chapters: Numbered) -> int:
    """The bound, if that paragraph is the story's first or last."""
    return (
        _with_heading(text, edge, row, chapters) if edge.side == "start" else _with_end_mark(text, edge, row)
    )


def _with_heading(text: str, edge: Edge, row: int, chapters: Numbered) -> int:
    """The story starts with its first paragraph's chapter and part, or else with the title above it."""
    at = int(edge.starts[row])
    above = [(start, parsed) for start, parsed in chapters if start < edge.ends[row]]
    if above and at - above[-1][0] < _LONGEST_MOTTO:
        at, inner = above.pop()
        while above and above[-1][1].rank < inner.rank and _is_name(text[above[-1][0] : at]):
            at, inner = above.pop()
        return at
    is_title = edge.column("title") > 0
    if row and not is_title[row] and is_title[row - 1] and not edge.column("digits")[row - 1]:
        # An author's name comes with the title above it.
        bylines = [
            bool(cue("front.by").fullmatch(text[start : start + 9].split()[0]))
            for start in edge.starts[:row][-2:]
        ]
        return int(edge.starts[row - 1 - bool(bylines == [False, True] and is_title[row - 2])])
    return at


def _is_name(heading_and_more: str) -> bool:
    """Of a part, rather than the rest of a title page."""
    return len(heading_and_more) < _LONGEST_NAME and len(list(lines(heading_and_more, 0, _LONGEST_NAME))) <= 3


def _with_end_mark(text: str, edge: Edge, row: int) -> int:
    """The story ends with its closing formula, or with the place and year of its writing."""
    rest = text[edge.ends[row] : edge.ends[-1]]
    if len(rest) < 100 and not edge.column("end_mark")[row] and _DATELINE.fullmatch(rest.strip()):
        return int(edge.ends[-1])
    is_marked = edge.column("end_mark")[row + 1 : row + 2].any()
    return int(edge.ends[row + is_marked])
