"""Tell the line ends that close a paragraph from those that only wrap it."""

import re
from functools import cache

import numpy as np
from numpy.typing import NDArray

from engine.resources import RESOURCES
from engine.text.language import language
from engine.text.scans import Span, broken_words, page_furniture
from engine.text.tokens import JOINER, code_points

# No typewriter or e-text wraps at more columns than this.
_WIDEST_WRAP = 130
# Few lines of verse are longer than this.
_LONGEST_VERSE = 60
_STOPS = tuple(".!?:…\"'”’“«»)]_*—–-")
_OPENING_QUOTES = tuple("\"'“‘„»«")
_WHITE = re.compile(r"\s*")


def flow(text: str) -> str:
    """The text as every analysis reads it: unwrapped, without running heads, and with broken words whole.

    Offsets stay the same.
    """
    furniture = page_furniture(text)
    bare = _filled(text, furniture, " ")
    flowed = _filled(unwrap(bare), _turns_in_sentences(bare, furniture), " ")
    return _filled(flowed, broken_words(bare), JOINER)


def without_furniture(text: str) -> str:
    """With spaces in place of running heads, page numbers and signatures."""
    return _filled(text, page_furniture(text), " ")


def unwrap(text: str) -> str:
    """The text as it is shown and exported, with each wrapping line end turned into a space.

    A blank line ends a paragraph unless the text also has wider gaps. Text made from markup has none.
    """
    raw = text.split("\n")
    stripped = list(map(str.strip, raw))
    filled = np.flatnonzero(np.fromiter(map(bool, stripped), bool, len(raw)))
    if len(filled) < 2:
        return text
    lengths = np.fromiter(map(len, raw), np.intp, len(raw))
    lines = list(filter(None, stripped))
    # These arrays describe the break after each line but the last.
    widths, blanks = lengths[filled[:-1]], np.diff(filled) - 1
    in_lower_case = np.fromiter((line[0].islower() for line in lines[1:]), bool, len(widths))
    unfinished = np.fromiter((line[-1].islower() for line in lines[:-1]), bool, len(widths))
    has_wide_gaps = bool((blanks > 1).any())

    def holds_the_text(breaks: NDArray[np.bool_]) -> bool:
        return bool(
            widths[breaks & (in_lower_case | unfinished) & (widths <= _WIDEST_WRAP)].sum()
            > 0.2 * widths.sum()
        )

    is_double_spaced = has_wide_gaps and not holds_the_text(blanks == 0) and holds_the_text(blanks == 1)
    continued = blanks <= int(is_double_spaced)
    wrapped = continued & in_lower_case & (widths > _LONGEST_VERSE)
    if has_wide_gaps:
        # A scanned page often ends in the middle of a sentence.
        wrapped |= in_lower_case & unfinished & (widths > _LONGEST_VERSE)
    if holds_the_text(continued):
        width = np.percentile(widths[continued & (widths <= _WIDEST_WRAP)], 95)
        marks_paragraphs = bool((~continued).mean() > 0.02)
        wrapped |= continued & (in_lower_case | (unfinished & (widths > 0.8 * width)))
        wrapped |= in_lower_case & unfinished & (widths > 0.8 * width) & has_wide_gaps
        for i in np.flatnonzero(
            continued & ~wrapped & (widths > 0.6 * width) & (widths <= _WIDEST_WRAP)
        ).tolist():
            wrapped[i] = _is_wrapped(raw[filled[i]], raw[filled[i + 1]], float(width), marks_paragraphs)
    for i in np.flatnonzero(continued & ~wrapped).tolist():
        wrapped[i] = lines[i].rpartition(" ")[2].lstrip("\"'“‘„»(") in _titles()
    if not wrapped.any():
        return text

    line_ends = np.cumsum(lengths + 1) - 1
    codes = code_points(text).copy()
    codes[line_ends[filled[:-1][wrapped]]] = ord(" ")
    for i in np.flatnonzero(wrapped & (blanks > 0)).tolist():
        codes[line_ends[filled[i] : filled[i + 1]]] = ord(" ")
    return codes.tobytes().decode("utf-32-le")


def _filled(text: str, spans: list[Span], filler: str) -> str:
    pieces, at = [], 0
    for start, end in spans:
        if end > at:
            pieces += [text[at:start], filler * (end - max(start, at))]
            at = end
    return "".join([*pieces, text[at:]]) if pieces else text


def _turns_in_sentences(bare: str, furniture: list[Span]) -> list[Span]:
    """The gaps between pages that a sentence runs across."""
    turns: list[Span] = []
    for start, end in furniture:
        before = bare[max(start - 100, 0) : start]
        last, gap = before.rstrip()[-1:], _WHITE.match(bare, end)
        if last and gap and (bare[gap.end() : gap.end() + 1].islower() or last.islower() or last in ",;"):
            turns.append((start - len(before) + len(before.rstrip()), gap.end()))
    return turns


def _is_wrapped(line: str, following: str, width: float, marks_paragraphs: bool) -> bool:
    """For a longish line before one that starts with a capital or a quotation mark."""
    words, next_words = line.strip(), following.lstrip()
    indent, next_indent = len(line) - len(line.lstrip()), len(following) - len(next_words)
    is_full = len(line.rstrip()) + 1 + len(next_words.partition(" ")[0]) > width - 3
    if marks_paragraphs:
        is_verse = indent > 0 and next_indent > 0 and not words[0].islower()
        return is_full or not is_verse
    if not words.endswith(_STOPS):
        return is_full or len(line) > 0.8 * width
    new_speaker = words[-1] in "\"'”’“«»" and next_words.startswith(_OPENING_QUOTES)
    return is_full and next_indent <= indent and not new_speaker


@cache
def _titles() -> frozenset[str]:
    """`Mr.` and its like never end a paragraph."""
    codes = [file.parent.name for file in RESOURCES.glob("*/language.toml")]
    return frozenset(f"{word.capitalize()}." for code in codes for word in language(code).abbreviations)
