"""The paragraphs at either edge of a book in numbers: their form, and how like the novel they are."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from operator import itemgetter
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from engine.readers.document import Chapter
from engine.readers.headings import Heading, Rank, heading
from engine.readers.layout import is_end_mark
from engine.text.paragraphs import flow
from engine.text.tokens import Tokens, code_points, tokenise

Side = Literal["start", "end"]
SIDES: tuple[Side, Side] = ("start", "end")
Numbers = NDArray[np.float32]
Numbered = list[tuple[int, Heading]]

# In characters: how far in a bound may lie, how much is always looked at, and how much stands for the novel.
_FARTHEST = 120_000
_NEAREST = 12_000
_SAMPLE = 24_000
# Keeps the work small on a file of very short lines.
_MOST_PARAGRAPHS = 4000
_LONGEST_TITLE = 8  # words
# Scans run a page's last sentence and what follows it together.
_RUN_IN = re.compile(r"[.!?](?<=[^\W\d]{2}.)[\"”“«]?(?=[A-ZÄÖÜ][^\W\d])")
_OTHER, _LOWER, _UPPER, _DIGIT, _SPACE, _STOP, _COMMA, _QUOTE, _BRACKET, _DASH = range(10)

COLUMNS = [
    "words",
    "title",
    "capitals",
    "capitalised",
    "digits",
    "symbols",
    "initials",
    "stops",
    "commas",
    "speech",
    "opens_speech",
    "opens_lower",
    "opens_digit",
    "opens_bracket",
    "closes_stop",
    "closes_speech",
    "closes_digit",
    "closes_comma",
    "names",
    "has_name",
    "strange",
    "strange_names",
    "frequent",
    "run_in",
    "close_up",
    "spaced",
    "ornament",
    "chapter",
    "first_chapter",
    "second_chapter",
    "opening",
    "closing",
    "entry",
    "end_mark",
]


@dataclass(frozen=True)
class Edge:
    """Paragraphs in the order of the text. `table` has a row for each, and `COLUMNS`."""

    side: Side
    starts: NDArray[np.intp]
    ends: NDArray[np.intp]
    table: Numbers
    # The distinct words in lower case, with blanks for names. For each word, which it is and its paragraph.
    vocabulary: list[str]
    words: NDArray[np.intp]
    owners: NDArray[np.intp]

    def column(self, name: str) -> Numbers:
        return self.table[:, COLUMNS.index(name)]


def numbered(chapters: Sequence[Chapter], start: int, end: int) -> Numbered:
    found = [(c.start, parsed) for c in chapters if start <= c.start < end and (parsed := heading(c.title))]
    # Scans read `I.` as `L`.
    if len(found) > 1 and found[0][1].number == 50 and found[1][1].number < 50:
        found[0] = found[0][0], replace(found[0][1], number=1)
    # Numbered letters or notes in an appendix are no chapters of a book that has used other headings.
    used = {each.style for at, each in found if at < end - (end - start) / 5 and each.rank >= Rank.CHAPTER}
    return [(at, each) for at, each in found if not used or each.style in used or each.rank < Rank.CHAPTER]


def edge_of(text: str, start: int, end: int, chapters: Numbered, side: Side) -> Edge | None:
    """None where there is not a word to describe."""
    first, last = _window(text, start, end, chapters, side)
    window = flow(text[first:last])
    sampled = _sample(start, end, side)
    tokens = tokenise(f"{window}\n{text[sampled]}")
    own = int(np.searchsorted(tokens.starts, len(window)))
    if not own:
        return None
    kinds = _kinds().take(code_points(window), mode="clip")
    starts, ends, gaps, ornaments = _paragraphs(window, kinds, tokens.starts[:own])
    owners = np.searchsorted(starts, tokens.starts[:own], "right") - 1
    lowered = " ".join(tokens.forms).lower().split(" ")
    numbers = {word: number for number, word in enumerate(dict.fromkeys(lowered))}
    words = np.fromiter(map(numbers.__getitem__, lowered), np.intp, len(lowered))[tokens.ids]
    at = tokens.starts[:own] + first
    columns = _form(kinds, starts, ends, np.bincount(owners))
    likeness, is_name = _likeness(tokens, words, owners, (at >= sampled.start) & (at < sampled.stop))
    columns |= likeness
    vocabulary = ["" if named else word for word, named in zip(numbers, is_name.tolist(), strict=True)]
    usual_gap = np.median(gaps[columns["title"] == 0]) if not columns["title"].all() else 2
    columns |= {"run_in": gaps == 0, "close_up": gaps < usual_gap, "spaced": gaps > usual_gap}
    columns |= {"ornament": ornaments, **_headings(text, starts + first, ends + first, chapters)}
    table = np.column_stack([columns[name] for name in COLUMNS]).astype(np.float32)
    kept = slice(_MOST_PARAGRAPHS) if side == "start" else slice(-_MOST_PARAGRAPHS, None)
    low, high, _ = kept.indices(len(starts))
    inside = (owners >= low) & (owners < high)
    spans = starts[kept] + first, ends[kept] + first
    return Edge(side, *spans, table[kept], vocabulary, words[:own][inside], owners[inside] - low)


def _window(text: str, start: int, end: int, chapters: Numbered, side: Side) -> tuple[int, int]:
    """From the edge to a little inside the outermost chapter that can be trusted."""
    if side == "start":
        firsts = [at for at, each in chapters if each.number <= 1 and at < start + _FARTHEST]
        reach = (firsts[-1] if firsts else start + _NEAREST) + _NEAREST // 2
        stop = text.find("\n", max(reach, start + _NEAREST), min(end, reach + _NEAREST))
        return start, stop if stop >= 0 else min(end, reach + _NEAREST)
    # Notes and the first pages of a sequel count their chapters afresh.
    restarts = [
        at
        for (at, one), (then, other) in pairwise(chapters)
        if other.number <= one.number and then > end - _FARTHEST
    ]
    anchor = restarts[0] if restarts else chapters[-1][0] if chapters else start
    reach = max(start, end - _FARTHEST, min(anchor - _NEAREST // 6, end - _NEAREST))
    return max(text.rfind("\n", max(start, reach - _NEAREST), reach) + 1 or reach - _NEAREST, start), end


def _sample(start: int, end: int, side: Side) -> slice:
    """Surely story, and near enough to the edge to have its people."""
    size = min(_SAMPLE, (end - start) * 2 // 5)
    inset = (end - start - size) * 2 // 5 if size < _SAMPLE else (end - start) // 4
    return (
        slice(start + inset, start + inset + size)
        if side == "start"
        else slice(end - inset - size, end - inset)
    )


@cache
def _kinds() -> NDArray[np.uint8]:
    by_category = {
        "Ll": _LOWER,
        "Lo": _LOWER,
        "Mn": _LOWER,
        "Lu": _UPPER,
        "Nd": _DIGIT,
        "Zs": _SPACE,
        "Cf": _LOWER,
    }
    kinds = np.array(
        [by_category.get(unicodedata.category(chr(code)), _OTHER) for code in range(0x2200)], np.uint8
    )
    marks = {" \t\n\f_": _SPACE, ".!?…": _STOP, ",;:": _COMMA, "\"'“”‘’„‚«»‹›": _QUOTE, "[](){}*†": _BRACKET}
    for characters, kind in (marks | {"-–—": _DASH}).items():
        kinds[code_points(characters)] = kind
    return kinds


def _paragraphs(
    window: str, kinds: NDArray[np.uint8], words: NDArray[np.intp]
) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.intp], NDArray[np.bool_]]:
    """The lines that hold a word; and before each, how many line ends, and whether stars or the like."""
    codes = code_points(window)
    line_ends = np.flatnonzero(codes == ord("\n"))
    run_in = np.array([match.end() for match in _RUN_IN.finditer(window)], np.intp)
    borders = np.unique(np.concatenate([[0], line_ends, run_in, [len(window)]]))
    printed = np.flatnonzero((kinds != _SPACE) | (codes == ord("_")))
    marks, counts = np.searchsorted(printed, borders), np.diff(np.searchsorted(words, borders))
    firsts, lasts = marks[:-1][counts > 0], marks[1:][counts > 0] - 1
    starts, ends = printed[firsts], printed[lasts] + 1
    gaps = np.diff(np.searchsorted(line_ends, starts), prepend=-2)
    return starts, ends, gaps, firsts - np.concatenate([[0], lasts[:-1] + 1]) > 0


def _form(
    kinds: NDArray[np.uint8], starts: NDArray[np.intp], ends: NDArray[np.intp], words: NDArray[np.intp]
) -> dict[str, NDArray[np.generic]]:
    rare = np.flatnonzero((kinds != _LOWER) & (kinds != _SPACE))
    owners = np.maximum(np.searchsorted(starts, rare, "right") - 1, 0)
    inside = (rare >= starts[owners]) & (rare < ends[owners])
    cells = np.bincount((owners * 10 + kinds[rare])[inside], minlength=len(starts) * 10).reshape(-1, 10).T
    length = ends - starts
    opens, closes = kinds[starts], kinds[ends - 1]
    return {
        "words": np.log(np.minimum(words, 200)),
        "title": (words <= _LONGEST_TITLE) & (closes != _QUOTE) & (opens != _LOWER),
        "capitals": cells[_UPPER] / length,
        "digits": np.sqrt(cells[_DIGIT] / length),
        "symbols": np.sqrt((cells[_OTHER] + cells[_BRACKET]) / length),
        "stops": np.minimum(cells[_STOP] / (words + 2), 1),
        "commas": np.minimum(cells[_COMMA] / (words + 2), 1),
        "speech": cells[_QUOTE] > 1,
        "opens_speech": opens == _QUOTE,
        "opens_lower": opens == _LOWER,
        "opens_digit": opens == _DIGIT,
        "opens_bracket": opens == _BRACKET,
        "closes_stop": closes == _STOP,
        "closes_speech": closes == _QUOTE,
        "closes_digit": closes == _DIGIT,
        "closes_comma": closes == _COMMA,
    }


def _likeness(
    tokens: Tokens, words: NDArray[np.intp], owners: NDArray[np.intp], in_sample: NDArray[np.bool_]
) -> tuple[dict[str, NDArray[np.generic]], NDArray[np.bool_]]:
    """Each paragraph's words against the sample's, which follow them in `tokens`; and the names."""
    own, size = len(owners), int(words.max()) + 1
    capitalised = np.frombuffer(bytes(map(str.isupper, map(itemgetter(0), tokens.forms))), bool)[tokens.ids]
    counts = np.bincount(words[own:], minlength=size)
    is_name = (counts > 1) & (np.bincount(words[own:], ~capitalised[own:], size) == 0)
    sampled = max(len(words) - own, 1)
    is_frequent = counts > max(sampled / 200, 1)
    # A word of the sample does not vouch for itself.
    is_strange = np.concatenate([counts[words[:own]] <= in_sample, counts[words[own:]] == 1])
    marks = {
        "capitalised": capitalised,
        "initials": tokens.ends - tokens.starts == 1,
        "names": is_name[words] & capitalised,
        "strange": is_strange,
        "strange_names": is_strange & capitalised,
        "frequent": is_frequent[words],
    }
    lengths = np.bincount(owners)
    found = {name: np.bincount(owners, marked[:own]) for name, marked in marks.items()}
    usual = {name: marked[own:].sum() / sampled for name, marked in marks.items()}
    # A short paragraph tells little, so it is drawn towards the usual.
    shares = {name: (found[name] - usual[name] * lengths) / (lengths + 3) for name in marks}
    return shares | {"has_name": found["names"] > 0}, is_name


def _headings(
    text: str, starts: NDArray[np.intp], ends: NDArray[np.intp], chapters: Numbered
) -> dict[str, NDArray[np.generic]]:
    columns = {name: np.zeros(len(starts), bool) for name in COLUMNS[COLUMNS.index("chapter") :]}
    for row in np.flatnonzero(ends - starts < 90).tolist():
        line = text[starts[row] : ends[row]]
        columns["end_mark"][row] = is_end_mark(line)
        columns["entry"][row] = heading(line) is not None
    for at, parsed in chapters:
        if starts[0] <= at < ends[-1]:
            row = int(np.searchsorted(ends, at, "right"))
            name = {Rank.OPENING: "opening", Rank.CLOSING: "closing"}.get(parsed.rank, "chapter")
            columns[name][row], columns["entry"][row] = True, False
            columns["first_chapter"][row] = parsed.number == 1
            columns["second_chapter"][row] = parsed.number == 2 and parsed.rank >= Rank.CHAPTER
    return dict(columns)
