"""The story cut at its chapters, and which of the parts are done."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from typing import TYPE_CHECKING

from engine.characters.kinds import DONE
from engine.characters.model import Section, Span
from engine.characters.roster import standing
from engine.library.novel import Novel

if TYPE_CHECKING:
    from engine.project import Project

# In the file's state: a text's hash to the ranges of it that were handed out, in the text's own offsets.
SAMPLE = "name sample"


def is_sample(project: Project, novel: Novel) -> bool:
    sampled = project.store.state.get(SAMPLE, {})
    return any(volume.hash in sampled for volume in novel.volumes)


def sections(project: Project, novel: Novel, annotator: int | None = None) -> list[Section]:
    """A mark holds the range that it covered, so text that joins the story later is not done."""
    ranges: dict[tuple[int, str], list[Span]] = defaultdict(list)
    for made in standing(project, DONE, novel, annotator):
        key = made.text, made.subject
        ranges[key] = [*ranges[key], made.value["range"]] if made.value else []
    sampled = project.store.state.get(SAMPLE) if is_sample(project, novel) else None
    found = []
    for volume in novel.volumes:
        titles = {start: title for title, start in project.store.texts.chapters(volume.id)}
        starts = sorted({0, *titles})
        for at, following in zip(starts, [*starts[1:], volume.length], strict=True):
            start, end = max(at, volume.story[0]), min(following, volume.story[1])
            if sampled is not None and not any(
                a < end and start < b for a, b in sampled.get(volume.hash, [])
            ):
                continue
            if start < end:
                done = _covers(ranges[volume.id, str(at)], start, end)
                title = titles.get(at) or ("Opening" if titles else "Whole text")
                found.append(
                    Section(title, volume.offset + start, volume.offset + end, volume.id, str(at), done)
                )
    return _with_books(found)


def _with_books(parts: list[Section]) -> list[Section]:
    """A new book begins with a volume, and where a chapter has the number of the book's first again.

    Headings of another sort, such as `Volume I`, are no chapters and need no book.
    """
    sorts = [part.title.partition(part.number)[0].casefold() if part.number else None for part in parts]
    usual = max(filter(lambda sort: sort is not None, dict.fromkeys(sorts)), key=sorts.count, default=None)
    books, book, first, volume = [], 0, "", None
    for part, sort in zip(parts, sorts, strict=True):
        number = part.number if sort == usual else ""
        if part.volume != volume or (number and number == first):
            book, first, volume = book + 1, "", part.volume
        first = first or number
        books.append(book if sort in (usual, None) else 0)
    return [replace(part, book=own) for part, own in zip(parts, books, strict=True)] if book > 1 else parts


def _covers(ranges: list[Span], start: int, end: int) -> bool:
    """Another edition may make one chapter of several."""
    for low, high in sorted(ranges):
        start = max(start, high) if low <= start else start
    return start >= end


def done_ranges(project: Project, text: int) -> dict[tuple[int, tuple[str, ...]], list[Span]]:
    """What is marked as done in a source text, by its marker and the UUIDs whose mentions they had seen."""
    ranges = defaultdict(list)
    for mark in project.decisions.read(DONE, text):
        if mark.value:
            ranges[mark.annotator, tuple(mark.value["saw"])].append(tuple(mark.value["range"]))
    return ranges
