"""Find the chapters of a text that has no markup."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import islice, pairwise
from statistics import median

from engine.readers.document import Chapter
from engine.readers.headings import ROMAN_STYLE, Heading, Rank, heading, possible_headings
from engine.readers.layout import ORNAMENTS, has_sentence, lines, plain_words

# A table of contents gives an entry no more characters than this.
_LONGEST_ENTRY = 600
_LONGEST_PAGE = 3500
_SHORT_LINE = re.compile(r"\n[ \t_]*+([A-ZÄÖÜ][^\n]{2,60}+)(?=\n\s*+[^\na-z][^\n]{55})")


@dataclass(frozen=True)
class _Found:
    heading: Heading
    start: int
    end: int


def numbered_chapters(text: str, start: int, end: int) -> list[Chapter]:
    """The parts, chapters, prologues and epilogues, without the entries of a table of contents."""
    found = []
    for match in possible_headings().finditer(f"\n{text[start:end]}"):
        line = next(lines(text, start + match.start(), start + match.end() - 1))
        if (parsed := heading(line[0])) and _begins_paragraph(text, line.start(), parsed):
            found.append(_Found(parsed, *line.span()))
    worded = [item for item in found if item.heading.rank != Rank.SECTION]
    chapters = [item for item in _without_contents(text, worded, end) if item.heading.rank == Rank.CHAPTER]
    if len(chapters) < 2 or chapters[-1].start - chapters[0].start < (end - start) / 4:
        worded = sorted(worded + _sections(found, end - start), key=lambda item: item.start)
    kept = _without_contents(text, worded, end)
    if len(kept) > 1 and kept[0].heading.rank == Rank.CLOSING and _is_empty(text, kept[0].end, kept[1].start):
        del kept[0]  # the last entry of the contents
    limits = [item.start for item in kept[1:]] + [end]
    return [Chapter(_title(text, item, limit), item.start) for item, limit in zip(kept, limits, strict=False)]


def titled_chapters(text: str, start: int, end: int) -> list[Chapter]:
    """Chapters that have only a title: a short line that stands apart and is no sentence."""
    chapters = []
    story = f"\n\n\n{text[start:end]}"
    for match in _SHORT_LINE.finditer(story):
        title, before = _tidy(match[1]), story[max(match.start() - 200, 0) : match.start()]
        spaced = before.endswith("\n\n") and story.startswith("\n\n", match.end())
        after_paragraph = "\n" not in before.rstrip() or (before.endswith("\n") and title.isupper())
        unpunctuated = title[-1:].isalpha() or (title.endswith(".") and not plain_words(title) and spaced)
        follows_sentence = not before.rstrip().endswith((",", ":")) and (spaced or after_paragraph)
        if follows_sentence and unpunctuated and (spaced or plain_words(title) < 3):
            chapters.append(Chapter(title, start + match.start(1) - 3))
    # One title over and over is a running head.
    counts = Counter(chapter.title for chapter in chapters)
    chapters = [chapter for chapter in chapters if counts[chapter.title] <= max(len(chapters) / 2, 2)]
    return chapters if len(chapters) > 2 else []


def _begins_paragraph(text: str, start: int, parsed: Heading) -> bool:
    """False where wrapping has put `Chapter IV.` or `I.` at the start of a line."""
    previous = text[max(start - 400, 0) : start].rpartition("\n")[0].rpartition("\n")[2].strip()
    runs_on = len(previous) > 50 and (previous[-1].islower() or previous[-1] in ",;")
    return not runs_on or (parsed.rank == Rank.CHAPTER and not parsed.name)


def _sections(found: list[_Found], length: int) -> list[_Found]:
    """Bare numbers are chapters if they count up through the book, unlike lists and footnotes."""
    styles = defaultdict(list)
    for item in found:
        if item.heading.rank == Rank.SECTION:
            styles[item.heading.style].append(item)
    series = {}
    for style, items in styles.items():
        steps = [(a, b) for a, b in pairwise(items) if 0 < b.heading.number - a.heading.number <= 2]
        gaps = [b.start - a.start for a, b in steps]
        are_pages = style != ROMAN_STYLE and len(gaps) > 60 and median(gaps) < _LONGEST_PAGE
        if sum(gaps) > length / 5 and not are_pages:
            series[style] = list(dict.fromkeys(item for step in steps for item in step))
    # Where both kinds occur, a few Roman numbers are parts, and many are chapters with numbered scenes.
    roman = series.pop(ROMAN_STYLE, [])
    return roman if len(roman) > 5 else roman + max(series.values(), key=len, default=[])


def _without_contents(text: str, found: list[_Found], end: int) -> list[_Found]:
    kept: list[_Found] = []
    run: list[_Found] = []
    for item, limit in zip(found, [item.start for item in found[1:]] + [end], strict=False):
        run.append(item)
        if not _is_empty(text, item.end, limit):
            kept += _real_headings(run, found[-1] is item)
            run = []
    return kept + (run if len(run) == 1 else [])


def _is_empty(text: str, start: int, end: int) -> bool:
    if end - start > _LONGEST_ENTRY:
        # A volume's entry may be followed by a long list of numbered titles.
        entries = [line[0] for line in islice(lines(text, start, min(end, start + _LONGEST_ENTRY)), 6)]
        return end - start < _LONGEST_PAGE and sum(bool(heading(entry)) for entry in entries) > 4
    body = text[start:end].strip()
    return len(body) < len(text) / 300 or not has_sentence(body)


def _real_headings(run: list[_Found], is_last: bool) -> list[_Found]:
    """Of headings that follow each other closely, those that lead into the text after them."""
    ranks = [item.heading.rank for item in run]
    if len(run) < 3 or len(set(ranks)) == len(ranks):
        return run
    last, previous = run[-1].heading, run[-2].heading
    counts_on = last.rank == previous.rank and last.number > previous.number
    if counts_on or (last.rank == Rank.CLOSING and not is_last):
        return []
    first = len(run) - 1
    while first and ranks[first - 1] < ranks[first] and ranks[first - 1] <= Rank.PART:
        first -= 1
    return run[first:]


def _title(text: str, item: _Found, limit: int) -> str:
    """The heading, with the chapter's name where that has a line of its own."""
    title = _tidy(text[item.start : item.end])
    following = list(islice(lines(text, item.end, min(limit, item.end + 1000)), 2))
    name = _tidy(following[0][0]) if following else ""
    if item.heading.name or not name or len(name) > 90 or heading(name):
        return title
    is_name = name[-1].isalnum() or (name[-1] in ".?'’" and not plain_words(name))
    if not name.isupper():
        # The first line of a paragraph or of a motto has more lines right below it.
        below = following[1] if len(following) > 1 else None
        runs_on = below and text.count("\n", following[0].end(), below.start()) == 1
        is_first_line = below and runs_on and (below[0][0].islower() or len(below[0]) < 55)
        is_name = is_name and len(name) < 55 and not is_first_line
    return Chapter.titled([title, name], item.start).title if is_name else title


def _tidy(line: str) -> str:
    bare = " ".join(re.sub(r"_|(?<=\w)\W*\[\d+\]$", "", line).strip(ORNAMENTS).split())
    return bare + "]" * (bare.count("[") > bare.count("]"))
