"""Make paragraphs of printed lines, less the running heads, page numbers and footnotes."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from engine.readers.headings import heading
from engine.readers.languages import detect_language
from engine.readers.layout import cue, plain_words
from engine.readers.typescript import Paragraph
from engine.text.language import language

_NEAR = 6  # pages to either side, among which a running head repeats
_NUMBER = re.compile(r"(?<!\d)\d{1,5}(?!\d)")
_BARE_NUMBER = re.compile(r"\W*\d{1,5}\W*")
_NOTE_LABEL = re.compile(r"[\[(]?(\d{1,4}|[*†‡§]+|[ivx]+(?=[ A-Z]))[\]).]? ?\W?[^\W\d]")
_STOP = re.compile(r"[.!?:…—–\"'”’“«»)\]*_]$|--$")
_ABBREVIATION = re.compile(r"\b(?:[A-Z]|Mrs?|Ms|Dr|St)\.$")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_LAST_PART = re.compile(r"(?<![^\W\d_])([^\W\d_]+)[-‐¬⸗\xad]$")
_FIRST_PART = re.compile(r"[^\W\d_]+")


@dataclass(eq=False)
class Line:
    """Measures are in points, from the page's lower left corner."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    # The raised signs, taken out of the text, that point to notes.
    marks: list[str] = field(default_factory=list)


Page = list[Line]


@dataclass(frozen=True)
class _Setting:
    """How most of the book is printed."""

    size: float
    leading: float
    width: float

    @classmethod
    def of(cls, pages: list[Page]) -> "_Setting":
        lines = [line for page in pages for line in page]
        size = float(np.median(np.repeat([line.size for line in lines], [len(line.text) for line in lines])))
        pairs = [pair for page in pages for pair in pairwise(page) if pair[1].size > 0.95 * size]
        steps = [step for above, below in pairs if (step := above.baseline - below.baseline) > 0.7 * size]
        leading = min(float(np.percentile(steps or [1.2 * size], 25)), 2.5 * size)
        return cls(size, leading, float(np.percentile([line.right - line.left for line in lines], 85)))

    def is_small(self, line: Line) -> bool:
        return line.size < 0.94 * self.size

    def is_large(self, line: Line) -> bool:
        return line.size > 1.12 * self.size


def paragraphs_of(pages: list[Page]) -> list[Paragraph]:
    """The footnotes follow the story, so that small print which was taken for one can still be read."""
    setting = _Setting.of(pages)
    # A head or a foot may have two lines.
    for edge in (max, min, max, min):
        outermost = [edge(page, key=lambda line: line.baseline, default=None) for page in pages]
        furniture = set(_furniture(pages, outermost, setting))
        pages = [[line for line in page if line not in furniture] for page in pages]
    bodies: list[Page] = []
    notes: list[Page] = []
    for page in pages:
        start = _start_of_notes(page, setting)
        if notes and notes[-1]:
            start = _start_of_rest(page, start, notes[-1][-1], setting)
        bodies.append(page[:start])
        notes.append(page[start:])
    hyphens = _Hyphens([line.text for page in bodies + notes for line in page])
    story = list(_flow(bodies, setting, hyphens))
    # Where the chapters are numbered, large type would only add the lines of the title page.
    if sum(len(each.text) < 100 and bool(heading(each.text)) for each in story) > 1:
        story = [Paragraph(each.text) for each in story]
    return story + [Paragraph(note.text, is_story=False) for note in _flow(notes, setting, hyphens)]


def _furniture(pages: list[Page], outermost: list[Line | None], setting: _Setting) -> Iterator[Line]:
    """Those of the pages' first or last lines that count the pages, or stand where the same words recur."""
    edges = {number: line for number, line in enumerate(outermost) if line}
    apart = {number for number, line in edges.items() if _stands_apart(line, pages[number], setting)}
    candidates = {
        number: line
        for number, line in edges.items()
        if line.size < 1.25 * setting.size and (number in apart or not _is_running_text(line, setting))
    }

    def near(number: int, lines: dict[int, Line]) -> list[tuple[int, Line]]:
        around = range(number - _NEAR, number + _NEAR + 1)
        return [(other, lines[other]) for other in around if other in lines and other != number]

    def is_level(line: Line, other: Line) -> bool:
        return abs(line.baseline - other.baseline) < 0.6 * setting.size

    def recurs(number: int, line: Line) -> bool:
        is_prose = _is_sentence(line.text) and not setting.is_small(line)
        return any(
            counts[number] & counts[other]
            or (line.text == each.text and is_level(line, each) and not is_prose)
            for other, each in near(number, candidates)
        )

    counts = {number: _counts(number, line) for number, line in candidates.items()}
    recurring = {number for number, line in candidates.items() if recurs(number, line)}
    for number, line in candidates.items():
        level = [number, *(other for other, each in near(number, edges) if is_level(line, each))]
        is_bare = bool(_BARE_NUMBER.fullmatch(line.text))
        # A chapter's first page has its number elsewhere than the others, and a scan's pages lie unevenly.
        is_counting = number in recurring and counts[number] and (is_bare or number in apart)
        is_at_foot = is_bare and line.baseline < pages[number][0].baseline - 20 * line.size
        if is_counting or is_at_foot or 2 * len(recurring.intersection(level)) > len(level):
            yield line


def _stands_apart(line: Line, page: Page, setting: _Setting) -> bool:
    gap = min((abs(line.baseline - other.baseline) for other in page if other is not line), default=np.inf)
    is_beside = gap < 0.5 * setting.size
    return gap > 1.25 * setting.leading or is_beside or setting.is_small(line)


def _is_running_text(line: Line, setting: _Setting) -> bool:
    is_full = line.right - line.left > 0.85 * setting.width
    return _is_sentence(line.text) or (is_full and plain_words(line.text) > 1)


def _is_sentence(text: str) -> bool:
    """A title may end in a stop too, but has few words in lower case."""
    return bool(re.search(r"[.!?…]\W{0,5}$", text)) and 4 * plain_words(text) >= len(text.split())


def _counts(page: int, line: Line) -> set[int]:
    """By how much each number in the line is ahead of the page's. Not in prose, a note or `Chapter 3`."""
    text = line.text
    if plain_words(text) > 4 or (_NOTE_LABEL.match(text) and _is_sentence(text)):
        return set()
    if (opening := re.match(r"[^\W\d]+\.? \d+", text)) and heading(opening[0]):
        text = text[opening.end() :]
    return {int(number) - page for number in _NUMBER.findall(text)}


def _start_of_notes(page: Page, setting: _Setting) -> int:
    """A note opens with a sign that the text above has raised, or with any sign if it is in small print."""
    marks: set[str] = set()
    for number, line in enumerate(page):
        if (label := _NOTE_LABEL.match(line.text)) and (
            all(map(setting.is_small, page[number:]))
            or (label[1] in marks and _is_below_gap(page, number, setting))
        ):
            return number
        marks.update(mark.rstrip(")") for mark in line.marks)
    return len(page)


def _start_of_rest(page: Page, start: int, last_note: Line, setting: _Setting) -> int:
    """The last page's note may run on at the foot of this one, above its own notes."""
    first = next((number for number in range(start - 1, 0, -1) if _is_below_gap(page, number, setting)), 0)
    if not first or page[-1].baseline > last_note.baseline + setting.leading:
        return start
    is_cut = not _STOP.search(last_note.text) and page[first].text[0].islower()
    return first if is_cut or all(map(setting.is_small, page[first:start])) else start


def _is_below_gap(page: Page, number: int, setting: _Setting) -> bool:
    return number > 0 and page[number - 1].baseline - page[number].baseline > 1.1 * setting.leading


class _Hyphens:
    """Tells `hap-py` from `well-known` at a line's end, by the book's own spelling or else a dictionary."""

    def __init__(self, lines: list[str]) -> None:
        broken = [parts for pair in pairwise(lines) if (parts := self.parts(*pair))]
        text = " ".join(lines)
        self._words = Counter(_WORD.findall(text.lower()))
        self._words.subtract(part.lower() for parts in broken for part in parts)
        leanings = [self._leaning(*parts) for parts in broken]
        self._divides_words = sum(each > 0 for each in leanings) > sum(each < 0 for each in leanings)
        self._language = language(detect_language(text, 0, len(text)) if self._divides_words else "")

    @staticmethod
    def parts(line: str, following: str) -> tuple[str, str] | None:
        last = _LAST_PART.search(line[-50:]) if line[-1] in "-‐¬⸗\xad" else None
        first = last and _FIRST_PART.match(following)
        return (last[1], first[0]) if last and first else None

    def _leaning(self, first: str, second: str) -> int:
        return self._words[f"{first}{second}".lower()] - self._words[f"{first}-{second}".lower()]

    def divides(self, first: str, second: str) -> bool:
        if leaning := self._leaning(first, second):
            return leaning > 0
        if not self._divides_words or (second[0].isupper() and not first.isupper()):
            return False
        return self._language.knows(first + second) or not (self._is_word(first) and self._is_word(second))

    def _is_word(self, part: str) -> bool:
        return len(part) > 2 and (self._words[part.lower()] > 0 or self._language.knows(part))


def _flow(pages: list[Page], setting: _Setting, hyphens: _Hyphens) -> Iterator[Paragraph]:
    placed = [(line, margin) for page in pages for line, margin in _with_margins(page, setting)]
    pieces: list[str] = []
    for (line, margin), after in zip(placed, [*placed[1:], None], strict=False):
        gap = _gap(line, margin, *after, setting) if after else None
        text = line.text
        if after and gap and (parts := hyphens.parts(text, after[0].text)):
            if not cue("text.after_hyphen").match(after[0].text):
                text, gap = text[:-1] + "-" * (text[-1] in "-‐⸗" and not hyphens.divides(*parts)), ""
        elif gap == " " and re.search(r"\S(—|--)$", text):
            gap = ""
        pieces += [text, gap or ""]
        if gap is None:
            yield Paragraph("".join(pieces), setting.is_large(line))
            pieces = []


def _with_margins(page: Page, setting: _Setting) -> Iterator[tuple[Line, float]]:
    """Each line with the left margin of its column."""
    columns: list[Page] = []
    for line in page:
        if not columns or line.baseline > columns[-1][-1].baseline + setting.leading:
            columns.append([])
        columns[-1].append(line)
    for column in columns:
        margin = sorted(line.left for line in column)[len(column) // 10]
        yield from ((line, margin) for line in column)


def _gap(line: Line, margin: float, following: Line, next_margin: float, setting: _Setting) -> str | None:
    """A space where the line only wraps, a line end in verse, and None where a paragraph ends."""
    step, width = line.baseline - following.baseline, line.right - margin
    is_finished = bool(_STOP.search(line.text)) and not _ABBREVIATION.search(line.text)
    is_short = width < 0.7 * setting.width or line.right - line.left < 0.5 * setting.width
    if following.text[0].islower() and not is_short and not (is_finished and step > 1.3 * setting.leading):
        return " "
    if step > 1.3 * setting.leading * max(line.size / setting.size, 1):
        return None
    if setting.is_large(line) or setting.is_large(following):
        return " " if abs(line.size - following.size) < 0.5 and step > 0 and not heading(line.text) else None
    if is_short:
        is_verse = following.text[0].islower() or not (is_finished or step <= 0 or heading(line.text))
        return "\n" if is_verse else None
    next_word = (
        (following.right - following.left) * (len(following.text.split()[0]) + 1) / len(following.text)
    )
    had_room = width + next_word + setting.size < setting.width
    is_indented = following.left - next_margin > line.left - margin + 0.5 * setting.size
    is_indented |= following.left - next_margin > 0.5 * setting.size and width < setting.width - setting.size
    is_heading = step <= 0 and len(following.text) < 50 and heading(following.text)
    return None if is_heading or (is_finished and (had_room or is_indented)) else " "
