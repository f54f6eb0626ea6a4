"""The words, the chapter and the place of a tagged passage."""

from __future__ import annotations

from bisect import bisect_right
from functools import lru_cache
from typing import TYPE_CHECKING

from engine.passages.labels import PassageLabel, position
from engine.readers.document import Chapter

if TYPE_CHECKING:
    from engine.project import Project

_OPENING = 200  # characters


class Quoter:
    """Remembers what it has read, so make a new one when the novels change."""

    def __init__(self, project: Project) -> None:
        self._novels, self._books = project.novels, project.novels.by_id()
        self._text = lru_cache(2)(project.novels.text)
        self._chapters: dict[int, list[Chapter]] = {}
        self._openings: dict[tuple[int, int, int], str] = {}

    def words(self, given: PassageLabel) -> str:
        return " ".join(self._text(given.novel)[given.start : given.end].split())

    def opening(self, given: PassageLabel) -> str:
        if given[:3] not in self._openings:
            self._openings[given[:3]] = self.words(given)[:_OPENING]
        return self._openings[given[:3]]

    def chapter(self, given: PassageLabel) -> str:
        if given.novel not in self._chapters:
            self._chapters[given.novel] = self._novels.chapters(given.novel)
        chapters = self._chapters[given.novel]
        passed = bisect_right(chapters, (given.start + given.end) // 2, key=lambda chapter: chapter.start)
        return chapters[passed - 1].title if passed else ""

    def position(self, given: PassageLabel) -> float:
        return float(position(self._books[given.novel], (given.start + given.end) // 2))
