"""Find where a story ends.

A cue alone never cuts, since a story may quote an advertisement or call its last chapter `The End`:
what follows has to bear the cue out, and no chapter may come after it.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from engine.readers.advertisements import (
    is_advertising,
    opens_advertisement,
    publisher_cuts,
    starts_like_publisher,
)
from engine.readers.document import Chapter
from engine.readers.headings import Rank, heading
from engine.readers.layout import (
    ORNAMENTS,
    SPEECH,
    any_of,
    cue,
    has_sentence,
    is_heading,
    lines,
    plain_words,
    trim,
)

# All in characters.
_LONGEST_BACK = 120_000
_LONGEST_NOTE = 5000
_LONGEST_REMARKS = 20_000
_LONGEST_UNMARKED_NOTES = 2500

# These keep the work small on a file that is all cues.
_MOST_CUTS = 20
_MOST_CUES = 300
_HEADINGS = ("back.notes", "back.contents", "back.appendix")
_PAGE_FURNITURE = re.compile(r"\n[ \t]*(?:\d{1,3}|[* ]+|[-+=_]{10,}|\[Illustration[^\n]*\])\Z")


def story_end(text: str, start: int, end: int, chapters: Sequence[Chapter]) -> int:
    """Peels notes, advertisements and imprints off the end, for as long as there are any."""
    # A third of a book may be back matter, and more of a very short file.
    earliest = max(start, end - min(_LONGEST_BACK, max((end - start) // 3, _LONGEST_NOTE)))
    last_chapter = _last_chapter([chapter for chapter in chapters if start <= chapter.start < end], earliest)
    after_chapters = max(earliest, _past_title(text, last_chapter.start, end)) if last_chapter else earliest
    end = _before_notes_by_chapter(text, earliest, end)

    def follows_story(cut: int) -> bool:
        return has_sentence(text[max(start, cut - _LONGEST_NOTE) : cut])

    for _ in range(_MOST_CUTS):
        end = trim(text, start, end)[1]
        finders = (_headed_cuts, publisher_cuts, _unheaded_cuts)
        cut = min(next(filter(follows_story, find(text, after_chapters, end)), end) for find in finders)
        if cut >= end:
            break
        end = cut
    return trim(text, start, end)[1]


def _last_chapter(chapters: list[Chapter], tail: int) -> Chapter | None:
    """Numbered letters or notes in an appendix are no chapters of a book that has used other headings."""
    headed = [(chapter, parsed) for chapter in chapters if (parsed := heading(chapter.title))]
    used = {parsed.style for chapter, parsed in headed if chapter.start < tail}
    own = [
        chapter
        for chapter, parsed in headed
        if not used or parsed.style in used or parsed.rank < Rank.CHAPTER
    ]
    return own[-1] if own else None


def _past_title(text: str, chapter: int, end: int) -> int:
    """The line after a chapter's heading is its name or its first words, whatever it says."""
    following = lines(text, chapter, end)
    next(following, None)
    second = next(following, None)
    return second.start() + 1 if second else end


def _before_notes_by_chapter(text: str, start: int, end: int) -> int:
    """Notes may repeat the chapter headings. After the end mark, those are not chapters."""
    marks = [line for line in _cue_lines(text, start, end) if is_heading(line[0], "back.end_mark")]
    if marks and len(marks[-1][0].split()) <= 2:
        following = next(lines(text, marks[-1].end(), end), None)
        if following and is_heading(following[0], "back.notes"):
            return marks[-1].end()
    return end


def _headed_cuts(text: str, start: int, end: int) -> Iterator[int]:
    cue_lines = _cue_lines(text, start, end)[-_MOST_CUES:]
    # Earlier headings of notes may belong to earlier chapters.
    last_notes = [line for line in cue_lines if is_heading(line[0], "back.notes")][-1:]
    for line in cue_lines:
        if line in last_notes and _are_notes(line[0], text[line.end() : end]):
            yield line.start()
        elif is_heading(line[0], "back.end_mark") and _is_back_matter(text[line.end() : end]):
            yield line.end()
        elif _opens_back_matter(line[0], text[line.start() : end]):
            yield line.start()


def _unheaded_cuts(text: str, start: int, end: int) -> Iterator[int]:
    footnotes: list[int] = []
    while len(footnotes) < _MOST_CUES and (
        note := _last_footnote(text, max(start, end - _LONGEST_NOTE), end)
    ):
        footnotes.append(note)
        end = trim(text, start, note)[1]
    yield from reversed(footnotes)
    if furniture := _PAGE_FURNITURE.search(text, max(start, end - _LONGEST_NOTE), end):
        yield furniture.start()


@cache
def _cue_line() -> re.Pattern[str]:
    whole = "|".join(map(any_of, ("back.end_mark", *_HEADINGS)))
    return re.compile(
        rf"\n[{re.escape(ORNAMENTS)}]*+(?-i:(?![a-z]))(?:(?:{whole})[^\w\n]*_?$|{any_of('back.transcriber')}"
        rf"|(?=[^\n]{{1,100}}+$){any_of('back.advertisement')})[^\n]*",
        re.IGNORECASE | re.MULTILINE,
    )


def _cue_lines(text: str, start: int, end: int) -> list[re.Match[str]]:
    """The lines with a cue, unless they only carry on a wrapped sentence."""
    found = []
    for match in _cue_line().finditer(text, start, end):
        previous = text[max(0, match.start() - 200) : match.start()].rpartition("\n")[2].rstrip()
        if not (len(previous) > 50 and (previous[-1].islower() or previous[-1] == ",")):
            found.append(next(lines(text, *match.span())))
    return found


def _opens_back_matter(line: str, rest: str) -> bool:
    if is_heading(line, "back.appendix"):
        return True
    if is_heading(line, "back.contents"):
        entries = [entry[0] for entry in lines(rest, 0, _LONGEST_REMARKS)]
        sentences = sum(plain_words(entry) > 5 for entry in entries)
        return len(rest) < _LONGEST_REMARKS and sentences <= len(entries) / 10
    opening = line.lstrip(ORNAMENTS)
    if cue("back.transcriber").match(opening):
        # A remark in brackets may stand in the middle of the story.
        is_aside = line.startswith("[") and plain_words(rest.partition("]")[2]) > 0 and ":]" not in line
        return len(rest) < _LONGEST_REMARKS and not is_aside
    return opens_advertisement(line) and is_advertising(rest)


def _is_back_matter(after_end_mark: str) -> bool:
    first_lines = [line[0] for line in lines(after_end_mark, 0, 400)]
    return (
        any(is_heading(line, *_HEADINGS) or _note_mark().match(line) for line in first_lines[:3])
        or any(cue("back.transcriber").match(line.lstrip(ORNAMENTS)) for line in first_lines)
        or any(map(opens_advertisement, first_lines))
        or starts_like_publisher(after_end_mark)
    )


@cache
def _note_mark() -> re.Pattern[str]:
    word = any_of("back.note")
    marks = rf"\[?{word} ?\w{{1,3}}[.:\]]", r"[\[({]\w{1,3}[\])}]", r"[A-Z]?\d{1,3}[.):]?\s", r"[*†]+\)? ?\w"
    return re.compile(rf"^[ \t]*(?:{'|'.join(marks)})", re.IGNORECASE | re.MULTILINE)


def _are_notes(title: str, rest: str) -> bool:
    if len(rest) < _LONGEST_UNMARKED_NOTES and not title.endswith(":") and not SPEECH.search(rest):
        return True
    marks = [mark.start() for mark in _note_mark().finditer(rest)]
    return bool(marks) and marks[0] < 400 and len(rest) - marks[-1] < _LONGEST_NOTE


def _last_footnote(text: str, start: int, end: int) -> int | None:
    """Where a closing `[Footnote 3: …]` or `[3] …` begins, which needs no heading."""
    opening = text.rfind("\n[", start, end) + 1
    note = text[opening:end] if opening else ""
    is_wrapped = text.startswith("\n\n", opening - 2) and max(map(len, note.split("\n"))) < 100
    is_one_paragraph = "\n" not in note or (is_wrapped and "\n\n" not in note)
    is_closed = note.endswith("]") and note.count("]") == note.count("[") == 1
    return opening if _note_mark().match(note) and (is_closed or is_one_paragraph) else None
