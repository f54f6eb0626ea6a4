"""The features that one question's learner sees, made from the novels' profiles and what it was taught."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from engine.codebook import codebook
from engine.codebook.kinds import EVIDENCE
from engine.errors import StorageProblem
from engine.jobs import Progress
from engine.learning import word_vectors
from engine.learning.lens import Lens
from engine.learning.method import Clues
from engine.learning.profiles import Bag
from engine.learning.vectors import Vectors
from engine.library import novels
from engine.library.novel import Novel
from engine.manager import Manager, remembered
from engine.statistics import Floats
from engine.text.language import is_known
from engine.text.tokens import tokenise
from store.cache import key_of
from store.packing import Arrays

if TYPE_CHECKING:
    from engine.project import Project

_CACHE, _PASSAGES = "features", "evidence words"
_TEACHING = (EVIDENCE, *codebook.TOPICS, *novels.TOPICS)
TOPICS = (f"cache:{_CACHE}", *_TEACHING, *word_vectors.TOPICS)
# Raise it when profiles, the lens or the learner change, so that stored features and models are made again.
_VERSION = 2
FEWEST_WORDS = 50
_CLUE_RIDGE, _CLUE_WEIGHT, _HALF_TRUSTED = 0.3, 8, 30  # the last in novels


@dataclass(frozen=True)
class Sheet:
    """A row for each novel: the lens's columns, the topics of its evidence, then any clues."""

    key: str
    lens: Lens
    novels: list[int]
    features: Floats

    @property
    def unaided(self) -> Floats:
        """Evidence only teaches. No prediction reads it."""
        return self.features


def _steadied(scores: Floats, clues: Floats) -> Floats:
    """A few words are a noisy sign. Clues that go with them across the novels join in, as far as they do."""
    gram = clues.T @ clues + _CLUE_RIDGE * len(clues) * np.eye(clues.shape[1])
    foretold = clues @ np.linalg.solve(gram, clues.T @ scores)
    weight = _CLUE_WEIGHT * len(clues) / (len(clues) + _HALF_TRUSTED)
    joined = scores + weight * foretold.std(axis=0) * foretold
    return joined / np.maximum(joined.std(axis=0), 1e-6)


class Features(Manager):
    def __init__(self, project: Project, id: str) -> None:
        super().__init__(project)
        self.id = id
        self._sheets: dict[str, Sheet] = {}

    @remembered(*word_vectors.TOPICS)
    def readable(self) -> dict[str, list[int]]:
        """By language, the novels whose words can be read, in an order that does not depend on import."""
        found = defaultdict[str, list[int]](list)
        for novel in sorted(self.project.novels.included(), key=lambda novel: novel.last.hash):
            found[novel.language] += [novel.id] * (novel.words >= FEWEST_WORDS)
        return {
            code: found[code] for code in sorted(found) if found[code] and self.project.vectors.can_have(code)
        }

    def why_not(self, novel: Novel) -> str | None:
        if novel.words < FEWEST_WORDS:
            return f"The story is too short to judge: the model needs {FEWEST_WORDS} words."
        if not is_known(novel.language):
            return "The novel's language is not known. Set it in the novel's details."
        if not self.project.vectors.can_have(novel.language):
            return "There is too little text in its language to learn the words from. Add more novels."
        return None

    @remembered(EVIDENCE, *novels.TOPICS)
    def _evidence(self) -> dict[int, list[tuple[int, int]]]:
        marked = self.project.labels.of(self.id).all_evidence()
        return {
            novel: sorted({span for spans in by.values() for span in spans}) for novel, by in marked.items()
        }

    def is_taught(self) -> bool:
        """Has the scholar given more than plain labels, or more than two answers to choose from?"""
        answers = self.project.codebook.get(self.id).answers
        return len(answers) > 2 or any(answer.words for answer in answers) or bool(self._evidence())

    @remembered(*_TEACHING)
    def teaching(self) -> str:
        """It differs whenever the question's words or evidence do."""
        question = self.project.codebook.get(self.id)
        words = [answer.words for answer in question.answers]
        return key_of(_VERSION, question.about, words, question.struck, sorted(self._evidence().items()))

    @remembered(*word_vectors.TOPICS)
    def _stories(self) -> dict[str, str]:
        books, found = self.project.novels.by_id(), {}
        for code, ids in self.readable().items():
            found[code] = key_of(
                self.project.vectors.key(code), [(novel, books[novel].story_key) for novel in ids]
            )
        return found

    def _clues(self, code: str) -> Clues | None:
        question = self.project.codebook.get(self.id)
        found = (each.clues(question, code) for each in self.project.models.specialists_in(question))
        return next(filter(None, found), None)

    def _key(self, code: str) -> str:
        clues = self._clues(code)
        return key_of(self._stories()[code], self.teaching(), clues and clues.key)

    def sheet(self, code: str) -> Sheet | None:
        """None until `complete` has made the current one."""
        key = self._key(code)
        if code not in self._sheets or self._sheets[code].key != key:
            stored = self.store.cache.get(_CACHE, f"{code} {self.id}", key)
            if not stored or (vectors := self.project.vectors.of(code)) is None:
                return None
            arrays: dict[str, Any] = dict(stored[1])
            ids, features = arrays.pop("novels").tolist(), arrays.pop("features")
            self._sheets[code] = Sheet(key, Lens(stored[0], vectors, **arrays), ids, features)
        return self._sheets[code]

    def missing(self, codes: list[str]) -> dict[str, str]:
        return {code: self._key(code) for code in codes if not self.sheet(code)}

    def complete(self, codes: list[str], progress: Progress) -> None:
        for code in self.missing(codes):
            if code in self.project.vectors.missing():
                self.project.vectors.complete(progress)
            if vectors := self.project.vectors.of(code):
                self._make(code, vectors, progress)

    def _make(self, code: str, vectors: Vectors, progress: Progress) -> None:
        with self.project.snapshot():
            if not (ids := self.readable().get(code)) or not (
                question := self.project.codebook.find(self.id)
            ):
                return
            key, clues, evidence = self._key(code), self._clues(code), self._evidence()
            books = [self.project.novels.get(novel) for novel in ids]
        bags = self.project.models.profiles.bags(books, question.about, vectors, progress)
        lens, features = Lens.focus(question, vectors, bags)
        marked = np.zeros((len(ids), lens.topics.shape[1]))
        for row, book in enumerate(books):
            if book.id in evidence:
                progress(row, len(ids), "Reading the evidence")
                marked[row] = lens.topics_of(self._passages(book, evidence[book.id], vectors))
        lent, typical = clues.of(ids) if clues else np.zeros((len(ids), 0)), slice(len(question.answers))
        # A question's own method has counted its clues already.
        if clues and self.id not in self.project.models.specialists:
            features[:, typical] = _steadied(features[:, typical], lent)
        features = np.hstack([features, marked, lent]).astype(np.float32)
        self._sheets[code] = Sheet(key, lens, ids, features)
        arrays = {**lens.arrays(), "novels": np.array(ids), "features": features}
        self._keep(_CACHE, f"{code} {self.id}", key, lens.about, arrays)

    def _passages(self, novel: Novel, spans: list[tuple[int, int]], vectors: Vectors) -> Bag:
        owner, key = f"{novel.id} {self.id}", key_of(vectors.key, novel.story_key, spans)
        if stored := self.store.cache.get(_PASSAGES, owner, key):
            return Bag.stored(stored[1])
        text = self.project.novels.text(novel.id)
        words = tokenise(" ".join(text[start:end] for start, end in spans))
        arrays = Bag.of(vectors.rows(words.forms)[words.ids]).arrays()
        self._keep(_PASSAGES, owner, key, None, arrays)
        return Bag.stored(arrays)

    def _keep(self, kind: str, owner: str, key: str, info: Any, arrays: Arrays) -> None:
        # A read-only project can still be evaluated and exported.
        with suppress(StorageProblem):
            self.store.cache.put(kind, owner, key, info, arrays)
