"""`project.maps`: train word maps, keep them in the project, and check them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import count, groupby
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from engine.characters import cast
from engine.embeddings.casting import described, mentions_key, source_of, texts_key
from engine.embeddings.classes import word_classes
from engine.embeddings.corpus import build_corpus
from engine.embeddings.dataset import Dataset
from engine.embeddings.exports import Rows, write_vectors
from engine.embeddings.model import Place, WordMap
from engine.embeddings.settings import ARCHITECTURES, MapSettings
from engine.embeddings.silhouette import GridRow, Study, grid, score_model
from engine.embeddings.stability import SeedRun, Stability, train_seed
from engine.embeddings.training import make_map
from engine.embeddings.vectors import Sentences, require_words
from engine.errors import Problem
from engine.jobs import Progress, Workers, in_parallel, quietly
from engine.library.search import Hit, in_context
from engine.manager import Manager
from engine.spreadsheets import write_csv
from store.cache import key_of

if TYPE_CHECKING:
    from engine.embeddings.sources import Source
    from engine.library.novel import Novel

MAPS, SEEDS, STUDIES = "word-map", "word-map-seed", "silhouette-study"
STORED = (f"models:{MAPS}", f"models:{SEEDS}")
TOPICS = (*STORED, *cast.TOPICS)
# Maps of format 1 have only the first of these inputs, which any edit of a character changes.
_CHARACTERS, _MENTIONS = "the characters", "the characters' names"
_ALL, _DEFAULTS = Dataset(), MapSettings()


@dataclass(frozen=True)
class SavedMap:
    id: int
    name: str
    made_at: int
    dataset: Dataset
    settings: MapSettings
    inputs: dict[str, str]


class Maps(Manager):
    def all(self) -> list[SavedMap]:
        return [
            SavedMap(
                *model[:3],
                Dataset(**model.info["dataset"] | {"novels": tuple(model.info["dataset"]["novels"])}),
                MapSettings(**model.info["settings"]),
                model.info["inputs"],
            )
            for model in self.store.models.all(MAPS)
        ]

    def get(self, saved: int) -> SavedMap:
        for found in self.all():
            if found.id == saved:
                return found
        raise Problem("That map is no longer in the project. Choose another.")

    def open(self, saved: int) -> WordMap:
        return self.brought_up_to_date(WordMap.from_arrays(self.store.models.arrays(self.get(saved).id)))

    def brought_up_to_date(self, word_map: WordMap) -> WordMap:
        """With the characters' details as they are now. It is the same map if none has changed."""
        characters = described(self.project, word_map.characters)
        return word_map if characters == word_map.characters else replace(word_map, characters=characters)

    def train(
        self,
        dataset: Dataset = _ALL,
        settings: MapSettings = _DEFAULTS,
        name: str = "",
        progress: Progress = quietly,
    ) -> int:
        """Train, lay out and store a map, and return its id. Names are proposed first where need be."""
        novels = self._prepared(dataset, progress)
        inputs = self._map_inputs(novels, settings)
        with _enough_memory():
            word_map = make_map(
                self._sources(novels, settings, progress), novels[0].language, settings, progress
            )
            info = {"dataset": asdict(dataset), "settings": asdict(word_map.settings), "inputs": inputs}
            name = self._unused(name.strip() or _name(dataset.name(novels), settings))
            return self.store.models.add(MAPS, name, info, word_map.to_arrays())

    def rename(self, saved: int, name: str) -> None:
        if not name.strip():
            raise Problem("A map's name cannot be empty. Give a name.")
        if self.get(saved).name != name.strip():
            self.store.models.rename(saved, self._unused(name.strip()))

    def delete(self, saved: int) -> None:
        with self.store.db.transaction():
            for model in [self.get(saved).id, *self._seed_runs(saved).values()]:
                self.store.models.delete(model)

    def change(self, saved: int) -> str:
        """What has changed since a map was trained, such as "the story bounds". Empty if it is up to date."""
        found = self.get(saved)
        novels = found.dataset.among(self.project.novels.all())
        now = self._map_inputs(novels, found.settings) if _MENTIONS in found.inputs else self._inputs(novels)
        # The first is the cause: another choice of novels changes all the rest too.
        return next((what for what in now if now[what] != found.inputs[what]), "")

    def passages(self, places: list[Place]) -> list[Hit]:
        """The text around `WordMap.places`, less those in novels that have since been removed or rejoined."""
        novels, hits = self.project.novels.by_id(), []
        for novel, in_novel in groupby(places, lambda place: place.novel):
            if novel.id in novels and texts_key(novels[novel.id]) == novel.texts:
                text = self.project.novels.text(novel.id)
                hits += [in_context(novel.id, text, place.start, place.end) for place in in_novel]
        return hits

    def export_vectors(self, word_map: WordMap, target: str | Path, force: bool = False) -> None:
        with self.project.writing(target, force) as scratch:
            write_vectors(word_map, scratch)

    def export_table(self, rows: Rows, target: str | Path, force: bool = False) -> None:
        """Write one of the tables of `engine.embeddings.exports` as CSV."""
        with self.project.writing(target, force) as scratch:
            write_csv(scratch, rows)

    def check_seeds(self, saved: int, seeds: int = 5, progress: Progress = quietly) -> None:
        """Train the map again until there are runs with this many other seeds. Cancel keeps the finished."""
        found, word_map = self.get(saved), self.open(saved)
        wanted = [(found.settings.seed + step) % 2**31 for step in range(1, seeds + 1)]
        missing = [
            replace(found.settings, seed=seed) for seed in wanted if seed not in self._seed_runs(saved)
        ]
        if not missing:
            return
        novels = found.dataset.require(self.project.novels.all())
        with _enough_memory(), Workers(progress) as reader:
            sources = self._sources(novels, found.settings, progress)
            if _MENTIONS not in found.inputs:  # It was trained with the chapters' headings.
                sources = [replace(source, chapters=()) for source in sources]
            corpus = reader.run(build_corpus, sources, word_map.language, found.settings.spelling)
        size = corpus.size(found.settings.min_count)
        if corpus.keys[:size] != word_map.keys or not np.array_equal(corpus.counts[:size], word_map.counts):
            raise Problem(
                "The novels or their names have changed since this map was made. Train it again first."
            )
        work = partial(train_seed, Sentences.of(corpus), word_map.is_character)
        for at, run in enumerate(
            in_parallel(work, missing, len(missing), progress, "Training with other seeds")
        ):
            self.store.models.add(
                SEEDS, "", {"map": self.get(saved).id, "seed": missing[at].seed}, asdict(run)
            )

    def checked_seeds(self, saved: int) -> list[int]:
        return list(self._seed_runs(saved))

    def stability(self, saved: int) -> Stability | None:
        runs = self._seed_runs(saved)
        arrays = map(self.store.models.arrays, runs.values())
        return Stability(list(runs), [SeedRun(**each) for each in arrays]) if runs else None

    def study(self, dataset: Dataset = _ALL, settings: MapSettings = _DEFAULTS) -> Study:
        """The part of the silhouette study that has been run on the dataset."""
        novels = dataset.among(self.project.novels.all())
        owner = _study_owner(novels, settings)
        if not (stored := self.store.cache.get(STUDIES, owner, None)):
            return Study([])
        is_current = self.store.cache.keys(STUDIES).get(owner) == self._study_key(novels)
        return Study([GridRow(**row) for row in stored[0]], not is_current)

    def run_study(
        self, dataset: Dataset = _ALL, settings: MapSettings = _DEFAULTS, progress: Progress = quietly
    ) -> Study:
        """Train those of the grid's 24 models that are missing. Only scores are stored, each at once."""
        novels = self._prepared(dataset, progress)
        entry = STUDIES, _study_owner(novels, settings), self._study_key(novels)
        so_far = self.study(dataset, settings)
        rows = [] if so_far.out_of_date else so_far.rows
        before = {(row.short_name, row.min_count) for row in rows}
        missing = [model for model in grid(settings) if (model.short_name, model.min_count) not in before]
        if not missing:
            return Study(rows)
        with _enough_memory(), Workers(progress) as reader:
            sources = self._sources(novels, settings, progress)
            corpus = reader.run(build_corpus, sources, novels[0].language, settings.spelling)
            classes = reader.run(word_classes, corpus, require_words(corpus, 1))

        def resumed(done: int, total: int, doing: str) -> None:
            progress(len(before) + done, len(before) + total, doing)

        work = partial(score_model, Sentences.of(corpus), classes)
        for row in in_parallel(work, missing, len(missing), resumed, "Training the study's models"):
            rows.append(row)
            self.store.cache.put(*entry, [asdict(each) for each in rows], {})
        return Study(rows)

    def _prepared(self, dataset: Dataset, progress: Progress) -> list[Novel]:
        novels = dataset.require(self.project.novels.all())
        self.project.cast.find([novel.id for novel in novels], progress)
        return novels

    def _sources(self, novels: list[Novel], settings: MapSettings, progress: Progress) -> list[Source]:
        sources = []
        for done, novel in enumerate(novels):
            progress(done, len(novels), "Gathering the novels")
            sources.append(source_of(self.project, novel.id, settings))
        return sources

    def _inputs(self, novels: list[Novel]) -> dict[str, str]:
        return {
            "the choice of novels": _choice_key(novels),
            "the story bounds": key_of({novel.id: novel.story_key for novel in novels}),
            "the novels' details": key_of(
                {novel.id: [novel.title, novel.author, novel.language] for novel in novels}
            ),
            _CHARACTERS: key_of({novel.id: self.project.cast.revision(novel.id) for novel in novels}),
        }

    def _map_inputs(self, novels: list[Novel], settings: MapSettings) -> dict[str, str]:
        inputs = {what: key for what, key in self._inputs(novels).items() if what != _CHARACTERS}
        return inputs | {_MENTIONS: mentions_key(self.project, novels, settings.link_figures)}

    def _study_key(self, novels: list[Novel]) -> str:
        """Titles and authors do not change a silhouette."""
        languages = sorted({novel.language for novel in novels})
        return key_of(self._inputs(novels) | {"the novels' details": languages})

    def _seed_runs(self, saved: int) -> dict[int, int]:
        return {run.info["seed"]: run.id for run in self.store.models.all(SEEDS) if run.info["map"] == saved}

    def _unused(self, name: str) -> str:
        taken, stem = {found.name for found in self.all()}, re.sub(r" \(\d{1,2}\)$", "", name)
        names = (f"{stem} ({number})" if number > 1 else name for number in count(1))
        return next(each for each in names if each not in taken)


def _name(novels: str, settings: MapSettings) -> str:
    """`Austen`, or `Austen, window 2` for a model other than the usual one."""
    architecture = ARCHITECTURES[settings.architecture] * (settings.architecture != _DEFAULTS.architecture)
    window = f"window {settings.window}" * (settings.window != _DEFAULTS.window)
    return ", ".join(filter(None, [novels, architecture, window]))


def _choice_key(novels: list[Novel]) -> str:
    return key_of(sorted(novel.id for novel in novels))


def _study_owner(novels: list[Novel], settings: MapSettings) -> str:
    common = replace(grid(settings)[0], repeatable=True, perplexity=_DEFAULTS.perplexity)
    return key_of(_choice_key(novels), asdict(common))


@contextmanager
def _enough_memory() -> Iterator[None]:
    try:
        yield
    except MemoryError as error:
        raise Problem(
            "There is too little memory for this. Close other programs or choose fewer novels."
        ) from error
