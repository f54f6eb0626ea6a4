"""The stored analysis of each novel, made again when its story, lexicon or settings change."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from engine.endings.analysis import Analyser, Analysis
from engine.endings.story import Hints, Story
from engine.errors import StorageProblem
from engine.jobs import Progress, in_parallel, quietly
from engine.library import novels
from engine.manager import Manager, remembered
from engine.text.paragraphs import flow
from engine.text.tokens import tokenise
from store.packing import Arrays

if TYPE_CHECKING:
    from engine.project import Project

_CACHE, _BY_WORD = "analysis", "analysis by word"
_HINTS = ("ending", "character", *novels.TOPICS)
_INPUTS = ("settings", "lexicon", *_HINTS)
TOPICS = (f"cache:{_CACHE}", *_INPUTS)

Work = tuple[str, list[bytes], list[tuple[int, int]], str, Hints]


def _analyse(analyser: Analyser, work: Work) -> Analysis:
    key, bodies, ranges, code, hints = work
    flowed = flow(novels.join_bodies(bodies))
    return analyser.analyse(key, flowed, tokenise(flowed).within(ranges), code, hints)


class Analyses(Manager):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._loaded: dict[int, Analysis] = {}

    def analyser(self) -> Analyser:
        return Analyser(self.project.endings.settings(), self.project.lexicons.imported())

    @remembered(*_HINTS)
    def hints(self) -> dict[int, Hints]:
        passages = self.project.decisions.latest("ending")
        protagonists, hints = self.project.cast.protagonists(), {}
        for novel in self.project.novels.all():
            ending = None
            for volume in novel.volumes:
                if passage := passages.get((volume.id, "")):
                    ending = (volume.offset + passage[0], volume.offset + passage[1])
            hints[novel.id] = Hints(protagonists.get(novel.id, ()), ending)
        return hints

    @remembered(*_INPUTS)
    def keys(self) -> dict[int, str]:
        analyser, hints = self.analyser(), self.hints()
        return {
            novel.id: analyser.key(novel.story_key, novel.language, hints[novel.id])
            for novel in self.project.novels.all()
        }

    @remembered(*TOPICS)
    def current(self) -> dict[int, Analysis]:
        """The analyses that are up to date."""
        keys = self.keys()
        found = {novel: loaded for novel, loaded in self._loaded.items() if loaded.key == keys.get(novel)}
        lacking = {str(novel): key for novel, key in keys.items() if novel not in found}
        for owner, stored in self.store.cache.get_many(_CACHE, lacking).items():
            found[int(owner)] = self._loaded[int(owner)] = Analysis(lacking[owner], *stored)
        return found

    def missing(self) -> list[int]:
        return sorted(self.keys().keys() - self.current().keys())

    def story(self, novel: int) -> Story:
        book = self.project.novels.get(novel)
        return self.analyser().story(
            self.project.novels.text(novel), book.story, book.language, self.hints()[novel]
        )

    def keep(self, novel: int, analysis: Analysis) -> None:
        with self.store.db.transaction():
            self.store.cache.put(_CACHE, str(novel), analysis.key, analysis.reasons, analysis.arrays)
            self.store.cache.put(_BY_WORD, str(novel), analysis.key, None, analysis.by_word)

    def by_word(self, novels: list[int]) -> list[Arrays]:
        """Of current analyses. It is far larger than the rest, and needed only once a word is struck out."""
        current = self.current()
        lacking = {str(novel): current[novel].key for novel in novels if not current[novel].by_word}
        for owner, (_, arrays) in self.store.cache.get_many(_BY_WORD, lacking).items():
            current[int(owner)] = self._loaded[int(owner)] = replace(current[int(owner)], by_word=arrays)
        return [current[novel].by_word for novel in novels]

    def complete(self, progress: Progress = quietly) -> None:
        """Analyse the novels that lack a current analysis."""
        with self.project.snapshot():
            missing, keys, hints = self.missing(), self.keys(), self.hints()
            books = self.project.novels.by_id()
        work = (
            (
                keys[novel],
                self.project.novels.bodies(novel),
                books[novel].story,
                books[novel].language,
                hints[novel],
            )
            for novel in missing
        )
        analyses = in_parallel(
            partial(_analyse, self.analyser()), work, len(missing), progress, "Analysing novels"
        )
        for novel, analysis in zip(missing, analyses, strict=True):
            self._loaded[novel] = analysis
            # A read-only project can still be evaluated and exported.
            with suppress(StorageProblem):
                self.keep(novel, analysis)
        if missing:
            self.memory.clear()
