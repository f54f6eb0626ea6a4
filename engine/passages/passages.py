"""`project.passages`: get the novels ready to be searched, and search them for a tag."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from weakref import WeakValueDictionary

from engine.codebook.codebook import Asked
from engine.errors import StorageProblem
from engine.jobs import Progress, in_parallel, quietly
from engine.library import novels
from engine.library.novel import Novel
from engine.manager import Manager, remembered
from engine.passages import tags
from engine.passages.index import Index, NovelPassages
from engine.passages.search import Search
from engine.passages.terms import VERSION, Terms, describe, terms_of
from store.cache import key_of

TOPICS = tags.TOPICS
_CACHE = "passages"
# By content, so that a job and the window share what one of them has loaded.
_LOADED: WeakValueDictionary[str, NovelPassages] = WeakValueDictionary()


class Passages(Manager):
    _index: Index | None = None

    def search(
        self,
        tag: Asked,
        novels: Sequence[int] | None = None,
        part: tuple[float, float] = (0, 1),
        check_every: int = 0,
    ) -> Search:
        """`part` (0.9, 1) is the last tenth of each story. `check_every` 5 draws every fifth at random."""
        search = Search(self.project, self.project.tags.get(tag).id, check_every)
        search.limit(novels, part)
        return search

    @remembered(*novels.TOPICS)
    def _wanted(self) -> str:
        return key_of([(book.id, book.language, book.story_key) for book in self.project.novels.included()])

    def is_ready(self) -> bool:
        """Would `index` return at once?"""
        return self._index is not None and self._index.key == self._wanted()

    def adopt(self, index: Index) -> None:
        """Use what a job has loaded."""
        self._index = index

    def index(self, progress: Progress = quietly) -> Index:
        """The passages of the included novels. Each novel is cut once, and kept in the project's cache."""
        if self._index is None or not self.is_ready():
            vectors = self.project.vectors
            vectors.complete(progress)
            with self.project.snapshot():
                key, books = self._wanted(), self.project.novels.included()
                terms = {code: terms_of(code, vectors.of(code)) for code in {book.language for book in books}}
            self._index = Index(key, books, self._parts(books, terms, progress), terms)
        return self._index

    def _parts(self, books: list[Novel], terms: dict[str, Terms], progress: Progress) -> list[NovelPassages]:
        keys = {book.id: key_of(VERSION, terms[book.language].key, book.story_key) for book in books}
        parts: dict[int, NovelPassages] = {}
        for done, book in enumerate(books):
            progress(done, len(books), "Loading passages")
            if (part := _LOADED.get(keys[book.id])) is not None:
                parts[book.id] = part
            elif stored := self.store.cache.get(_CACHE, str(book.id), keys[book.id]):
                parts[book.id] = _LOADED[keys[book.id]] = NovelPassages(stored[1])
        missing = [book for book in books if book.id not in parts]
        work = (
            (
                [self.store.texts.body(volume.id) for volume in book.volumes],
                book.story,
                terms[book.language].recipe,
            )
            for book in missing
        )
        described = in_parallel(describe, work, len(missing), progress, "Cutting novels into passages")
        for book, arrays in zip(missing, described, strict=True):
            parts[book.id] = _LOADED[keys[book.id]] = NovelPassages(arrays)
            # A read-only project can still be counted.
            with suppress(StorageProblem):
                self.store.cache.put(_CACHE, str(book.id), keys[book.id], None, arrays)
        return [parts[book.id] for book in books]
