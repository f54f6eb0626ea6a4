"""What the printed page leaves in a scan: running heads, signatures and words broken at a line's end."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from statistics import median

from engine.resources import by_language
from engine.text.tokens import JOINER

Span = tuple[int, int]

# In characters.
_LONGEST_GAP = 15_000
_PROBE = 25_000
_FEWEST_HEADS = 3
_STOPS = tuple(".!?\"'”’«“")
# A short line with a blank one, or a page break, above it.
_LINE_APART = re.compile(r"\n(?:[ \t]*+\n|\f)[ \t\f]*+(?=[^\n]{1,64}+\n)([^\n]*\S)")
_PAGE_NUMBER = re.compile(r"^\W{0,2}(\d{1,3})\b|\b(\d{1,3})\W{0,2}$")
_NOT_LETTERS = re.compile(r"[\W\d_]+")
# A pattern for each hyphen is ten times faster than one for all.
_BREAKS = {mark: re.compile(rf"{mark}(?=[ \t]*+\n)(?<=[^\W\d_].)\s++(?=([^\W\d_]+))") for mark in "-¬⸗"}
_FIRST_HALF = re.compile(r"[^\W\d_]+\Z")
_COMPOUND = re.compile(r"-(?<=[^\W\d_]-)([^\W\d_]+)")


@dataclass(frozen=True)
class _Line:
    start: int
    end: int
    words: str
    key: str
    interrupts: bool  # the sentence goes on below it


def page_furniture(text: str) -> list[Span]:
    """The running heads, page numbers and printers' signatures, in order."""
    spans = {match.span() for match in _page_marker().finditer(text)}
    # Most texts are no scans, which a look at the middle tells.
    middle = max(len(text) - _PROBE, 0) // 2
    if _signature().search(text, max(middle - _PROBE, 0), middle + 2 * _PROBE):
        spans.update(match.span(1) for match in _signature().finditer(text))
    probe = _lines_apart(text, middle, middle + _PROBE)
    if sum(line.interrupts or bool(_PAGE_NUMBER.search(line.words)) for line in probe) >= _FEWEST_HEADS:
        spans.update(_heads(text, _lines_apart(text, 0, len(text))))
    return sorted(spans)


def broken_words(text: str) -> list[Span]:
    """From the hyphen to the second half, for each word that only the end of a line has parted."""
    breaks = [match for match in _breaks(text) if _may_go_on(text, match)]
    if breaks and len(breaks) >= max(text.count("\n") / 100, len(text) / 4000):
        compounds = {_halves(text, match) for match in _COMPOUND.finditer(text)}
        return [match.span() for match in breaks if _halves(text, match) not in compounds]
    # Somebody has joined the words and left the hyphens that belong, unless the word stands whole nearby.
    return [
        match.span()
        for match in breaks
        if text.find("".join(_halves(text, match)), max(match.start() - _PROBE, 0), match.end() + _PROBE) >= 0
    ]


def whole_words(phrase: str) -> str:
    """A few words of a text, flowed or not, as they are read: `Lady Mar- garet` gives `Lady Margaret`."""
    for match in reversed(_breaks(phrase) if "\n" in phrase else []):
        hyphen = "" if _may_go_on(phrase, match) else match[0][0]
        phrase = phrase[: match.start()] + hyphen + phrase[match.end() :]
    return phrase.replace(JOINER, "")


def _listed(table: str, *names: str) -> str:
    tables = [layout.get(table, {}) for layout in by_language("layout.toml").values()]
    return "|".join(pattern for found in tables for name in names for pattern in found.get(name, []))


@cache
def _signature() -> re.Pattern[str]:
    """`VOL. I. B` on a line of its own. Scans misread the numeral."""
    number = r"(?:[IVXLivxlnru1-9]{1,4}[.,] +|[IVXL]{1,4} +(?=[A-H]))"
    volume = _listed("headings", "volume")
    return re.compile(
        rf"\n[ \t]*+(?=[A-Zv][^\n]{{5,20}}+\n)((?i:{volume}),? ?{number}\S{{1,2}}(?: \S{{1,2}})?) *(?=\n)"
    )


@cache
def _page_marker() -> re.Pattern[str]:
    return re.compile(rf"\[(?i:{_listed('text', 'page')}) ?[\divxl]{{1,5}}\]")


@cache
def _heading_word() -> re.Pattern[str]:
    return re.compile(rf"\b(?:{_listed('headings', 'chapter', 'part')})(?![^\W\d])", re.IGNORECASE)


@cache
def _after_hyphen() -> re.Pattern[str]:
    return re.compile(_listed("text", "after_hyphen"))


def _lines_apart(text: str, start: int, end: int) -> list[_Line]:
    found = []
    for match in _LINE_APART.finditer(text, start, end):
        words, below = match[1], text[match.end() : match.end() + 20]
        stands_alone = not "".join(below.split("\n")[:2]).strip()
        if (stands_alone and _is_title(words)) or words.isupper() or words.isdecimal():
            key, above = (
                _NOT_LETTERS.sub("", words),
                text[max(match.start() - 20, 0) : match.start()].rstrip(),
            )
            interrupts = below.lstrip()[:1].islower() and not above.endswith(_STOPS)
            if key or _PAGE_NUMBER.search(words):
                found.append(_Line(*match.span(1), words, key, interrupts))
    return found


def _is_title(line: str) -> bool:
    """Rather than a short line of prose."""
    small = [word.islower() for word in line.split()]
    return _in_capitals(line) or (sum(small) < 3 and not small[0] and not small[-1])


def _in_capitals(line: str) -> bool:
    return sum(map(str.isupper, line)) > 1.5 * sum(map(str.islower, line))


def _head_keys(lines: list[_Line]) -> set[str]:
    """The letters of lines that come back page after page, and are no speakers, dates or numbered scenes."""
    repeats = defaultdict(list)
    for line in lines:
        repeats[line.key].append(line)
    return {
        key
        for key, same in repeats.items()
        if len(same) >= _FEWEST_HEADS
        and 200 < median(b.start - a.start for a, b in pairwise(same)) < _LONGEST_GAP
        and (sum(line.interrupts for line in same) > max(len(same) / 5, 1) or (key and _count_pages(same)))
    }


def _count_pages(lines: list[_Line]) -> bool:
    """Whether the numbers change sides from page to page, or stand on every other page."""
    found = filter(None, (_PAGE_NUMBER.search(line.words) for line in lines))
    numbers = [(int(match[1] or match[2]), match.lastindex) for match in found]
    turns = sum(b - a == (2 if side == other else 1) for (a, side), (b, other) in pairwise(numbers))
    return turns > max(len(lines) / 2, 1)


def _heads(text: str, lines: list[_Line]) -> list[Span]:
    keys = _head_keys(lines)
    if not keys:
        return []
    shapes = [_letter_pairs(key) for key in keys if len(key) > 3][:60]
    spans: list[Span] = []
    seen = set()
    for line in lines:
        has_number = any(map(str.isdecimal, line.words))
        in_capitals = _in_capitals(line.key)
        pairs = _letter_pairs(line.key) if in_capitals and line.key not in keys else set()
        is_misread = any(len(pairs & shape) > 0.45 * max(len(pairs), len(shape)) for shape in shapes)
        # A title stands once by right.
        is_repeated = (
            line.key in keys
            and (line.key in seen or has_number or line.interrupts)
            and (in_capitals or has_number or line.interrupts or " " in line.words)
        )
        is_like = in_capitals and (line.interrupts or (len(line.key) > 3 and line.words[-1].isdecimal()))
        seen.add(line.key)
        is_own = _heading_word().search(line.words) or (line.words.endswith(",") and not has_number)
        is_number = not line.key and bool(spans) and line.start - max(spans[-2:])[1] < 10
        if is_repeated or is_number or ((is_misread or is_like) and not is_own):
            spans += [(line.start, line.end), *_signature_above(text, line.start)]
    return spans


def _letter_pairs(key: str) -> set[tuple[str, str]]:
    return set(pairwise(key.upper()))


def _signature_above(text: str, head: int) -> list[Span]:
    """A letter or a number, or both, at the foot of the page before."""
    start = max(head - 30, 0)
    match = re.search(r"\n *((?:[A-Za-z] )?\d{1,3}|[A-HK-U](?: \S)?)\s*\Z", text[start:head])
    return [(start + match.start(1), start + match.end(1))] if match else []


def _breaks(text: str) -> list[re.Match[str]]:
    found = (match for mark, pattern in _BREAKS.items() if mark in text for match in pattern.finditer(text))
    return sorted(found, key=re.Match.start)


def _may_go_on(text: str, match: re.Match[str]) -> bool:
    """Not `Anglo-Irish`, nor `Haus- und Hoftür`."""
    in_capitals = text[match.start() - 1].isupper() and match[1].isupper() and match[0].count("\n") == 1
    return (match[1][0].islower() or in_capitals) and not _after_hyphen().fullmatch(match[1])


def _halves(text: str, match: re.Match[str]) -> tuple[str, str]:
    first = _FIRST_HALF.search(text[max(match.start() - 20, 0) : match.start()])
    return first[0] if first else "", match[1]
